//! From a decision to the ask that reviewers see: masked, and cut to size.

use std::time::SystemTime;

use callgate_engine::session::{CallScope, Decided};
use callgate_engine::{Principal, Request, RuleRef, Step, Suggestion, Verdict};

use super::ask::{Ask, AskStep};
use super::input::{ShownInput, start_of};
use crate::service::masking::{CredentialWords, MASK, MASKABLE_BYTES, Masker, blank, merged};

/// A reason, an action's subject, a rule or a path.
const TEXT_BYTES: usize = 8 << 10;
const TRACE_BYTES: usize = 128 << 10;
const SUGGESTIONS_BYTES: usize = 64 << 10;

// These go in the reason, where a call cannot forge or remove them.
const MASKED_SYNTAX: &str =
    " What is masked as *** holds spaces or shell syntax, so it may be more than a credential.";
const TRACE_IS_CUT: &str = " It has too many actions to list them all.";
const UNREAD: &str = "This call is too large to show, and needs approval.";

/// About how much text [`ask`] goes through.
pub fn bytes_to_mask(request: &Request<'_>, decided: &Decided) -> usize {
    let decision = &decided.decision;
    let mut bytes = request.input_json.len() + decision.reason.len();
    for step in &decision.trace {
        bytes += step.subject.len() + step.rule.as_ref().map_or(0, RuleRef::size);
    }
    bytes + request.principal.map_or(0, Principal::size)
}

/// The ask for a decided call.
pub fn ask(
    masker: &Masker,
    scope: &CallScope<'_>,
    request: &Request<'_>,
    decided: &Decided,
    (created, expires): (SystemTime, SystemTime),
) -> Ask {
    let decision = &decided.decision;
    let input = ShownInput::new(masker, request.input_json);
    let credentials = CredentialWords::new(&input.credentials);
    let mut texts = Texts { masker, credentials, has_masked: !input.credentials.is_empty() };

    // These quote the input, and may hold credentials of a part that was not read.
    let (mut reason, mut trace, mut suggestions) = (UNREAD.to_owned(), Vec::new(), Vec::new());
    if !input.has_unread_text {
        reason = texts.quotation(&decision.reason, 0);
        trace = texts.trace(&decision.trace);
        suggestions = texts.suggestions(&decision.suggestions);
        if trace.len() < decision.trace.len() {
            reason.push_str(TRACE_IS_CUT);
        }
    }
    if input.has_masked_syntax {
        reason.push_str(MASKED_SYNTAX);
    }
    Ask {
        decision_id: decided.id.clone(),
        session: scope.name.session.into(),
        profile: scope.profile.into(),
        agent: scope.agent.into(),
        principal: request.principal.map(|principal| texts.principal(principal)),
        workspace: request.context.workspace.into(),
        cwd: request.context.cwd.into(),
        tool: request.tool.into(),
        cause: decision.cause,
        reason,
        rule: decision.rule.as_ref().map(|rule| texts.rule(rule)),
        trace,
        suggestions,
        input_json: input.json,
        input_cut: input.is_cut,
        input_masked: texts.has_masked,
        created,
        expires,
    }
}

/// Masks the texts that go with an input.
struct Texts<'a> {
    masker: &'a Masker,
    /// Those of the input.
    credentials: CredentialWords,
    has_masked: bool,
}

impl Texts<'_> {
    /// Text that quotes the input, and may have dropped what marks a credential as one. Its first
    /// `plain_bytes` are masked only if they look like a credential by themselves.
    fn quotation(&mut self, text: &str, plain_bytes: usize) -> String {
        let read = start_of(text, MASKABLE_BYTES);
        let mut secrets = self.masker.find(read);
        for quoted in self.credentials.find(read.split_at(plain_bytes.min(read.len())).1) {
            secrets.push(quoted.start + plain_bytes..quoted.end + plain_bytes);
        }
        self.has_masked |= !secrets.is_empty();
        let shown = start_of(text, TEXT_BYTES);
        let ellipsis = if shown.len() < text.len() { "…" } else { "" };
        blank(shown, 0, &merged(secrets)) + ellipsis
    }

    /// Text that is not from the input.
    fn plain(&mut self, text: &str) -> String {
        self.quotation(text, text.len())
    }

    /// As many steps as fit, in order. Those that need approval get room first.
    fn trace(&mut self, steps: &[Step]) -> Vec<AskStep> {
        let mut by_need = Vec::from_iter(steps.iter().enumerate());
        by_need.sort_by_key(|(_, step)| step.verdict == Verdict::Allow);
        let (mut kept, mut bytes) = (Vec::new(), 0);
        for (place, step) in by_need {
            let shown = self.step(step);
            bytes += shown.bytes();
            if bytes > TRACE_BYTES {
                break;
            }
            kept.push((place, shown));
        }
        kept.sort_by_key(|(place, _)| *place);
        kept.into_iter().map(|(_, step)| step).collect()
    }

    fn step(&mut self, step: &Step) -> AskStep {
        // A program keeps its name, or a call could hide a command by passing it off as a password.
        let program = match step.subject.split(' ').next() {
            Some(word) if step.action == "run" && !word.contains('=') => word,
            _ => "",
        };
        AskStep {
            action: step.action.into(),
            subject: self.quotation(&step.subject, program.len()),
            verdict: step.verdict,
            cause: step.cause,
            rule: step.rule.as_ref().map(|rule| self.rule(rule)),
        }
    }

    /// All of them or none: one that was masked or cut would not match, and the rest would not do.
    fn suggestions(&self, suggestions: &[Suggestion]) -> Vec<Suggestion> {
        let mut bytes = 0;
        for pattern in suggestions.iter().flat_map(|each| [&each.pattern, &each.narrow_pattern]) {
            bytes += pattern.len();
            if bytes > SUGGESTIONS_BYTES
                || !self.masker.find(pattern).is_empty()
                || !self.credentials.find(pattern).is_empty()
            {
                return Vec::new();
            }
        }
        suggestions.to_vec()
    }

    /// A grant's pattern may have been made from a command.
    fn rule(&mut self, rule: &RuleRef) -> RuleRef {
        let (file, location) = (rule.file.clone(), self.plain(&rule.location));
        RuleRef { file, location, text: self.plain(&rule.text) }
    }

    fn principal(&mut self, principal: &Principal) -> Principal {
        let mut shown = principal.clone();
        for (name, value) in &mut shown.attributes {
            if self.masker.names_a_credential(name) {
                self.has_masked = true;
                *value = MASK.into();
            } else {
                *value = self.plain(value);
            }
        }
        shown
    }
}

//! The format of the audit log. Keys and events may be added; any other change is a new version.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::{Not, Range};
use std::time::SystemTime;

use callgate_engine::session::{CallScope, Decided, Name};
use callgate_engine::{Cause, Mode, Request, RuleRef, Seen, Verdict};
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::Formatter;

use super::contents::reason_within;
use super::cut::{
    Cutter, ENTRY_BYTES, RESOLVED_PATHS_BYTES, SHADOW_BYTES, SUBJECT_BYTES, TEXT_BYTES, value_size,
};
use super::fields::{self, LoggedFields};
use super::redact::Redactor;
use super::{AuditedInput, Author, PolicyChange};

const VERSION: u32 = 1;

/// One line.
#[derive(Serialize)]
pub struct AuditEntry<'a> {
    version: u32,
    time: String,
    #[serde(skip_serializing_if = "str::is_empty")]
    tenant: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    session: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    caller: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    actor: &'a str,
    #[serde(flatten)]
    event: AuditEvent<'a>,
    #[serde(skip_serializing_if = "Not::not")]
    truncated: bool,
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum AuditEvent<'a> {
    Decision(&'a DecisionEntry<'a>),
    Approval {
        id: &'a str,
        approved: bool,
        #[serde(skip_serializing_if = "str::is_empty")]
        note: Cow<'a, str>,
        /// The caller reports it, after the call has run.
        #[serde(skip_serializing_if = "Not::not")]
        ran: bool,
    },
    Grant {
        id: &'a str,
        tool: &'a str,
        pattern: Cow<'a, str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        ttl_ms: Option<u64>,
        #[serde(skip_serializing_if = "Not::not")]
        masked: bool,
    },
    Revocation {
        id: &'a str,
    },
    TurnReset {
        #[serde(skip_serializing_if = "str::is_empty")]
        agent: &'a str,
    },
    SessionStart,
    SessionEnd,
    Policy {
        change: PolicyChange,
        #[serde(skip_serializing_if = "str::is_empty")]
        revision: &'a str,
        #[serde(skip_serializing_if = "str::is_empty")]
        policy_revision: &'a str,
        #[serde(skip_serializing_if = "BTreeMap::is_empty")]
        profile_revisions: BTreeMap<&'a str, &'a str>,
    },
    /// Entries of this tenant are missing before this one.
    Gap {
        dropped: u64,
    },
}

#[derive(Serialize)]
pub struct DecisionEntry<'a> {
    id: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    profile: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    agent: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    turn: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    call_id: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    request_id: &'a str,
    tool: &'a str,
    subject: Value,
    #[serde(skip_serializing_if = "Not::not")]
    masked: bool,
    #[serde(flatten)]
    fields: Option<LoggedFields>,
    context: Context<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    seen: Vec<&'a Seen>,
    mode: Mode,
    #[serde(skip_serializing_if = "Not::not")]
    headless: bool,
    #[serde(skip_serializing_if = "Not::not")]
    dry_run: bool,
    verdict: Verdict,
    cause: Cause,
    reason: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<Rule<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shadow: Option<Shadow<'a>>,
    revision: &'a str,
    #[serde(skip_serializing_if = "Not::not")]
    degraded: bool,
}

#[derive(Serialize)]
struct Context<'a> {
    #[serde(skip_serializing_if = "str::is_empty")]
    workspace: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    cwd: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    home: &'a str,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    resolved_paths: BTreeMap<&'a str, &'a str>,
}

#[derive(Serialize)]
struct Rule<'a> {
    file: &'a str,
    location: &'a str,
    text: Cow<'a, str>,
}

#[derive(Serialize)]
struct Shadow<'a> {
    verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<Rule<'a>>,
    reason: Cow<'a, str>,
}

impl<'a> Rule<'a> {
    fn new(rule: &'a RuleRef, redactor: &mut Redactor<'_>) -> Self {
        Self {
            file: redactor.cutter.name(&rule.file),
            location: redactor.cutter.name(&rule.location),
            // A grant's pattern may have been made from a command.
            text: redactor.text(&rule.text, TEXT_BYTES),
        }
    }
}

impl<'a> AuditEntry<'a> {
    /// `cutter` has cut the parts of `event`.
    pub fn new(by: Author<'a>, name: Name<'a>, event: AuditEvent<'a>, mut cutter: Cutter) -> Self {
        Self {
            version: VERSION,
            time: humantime::format_rfc3339_micros(SystemTime::now()).to_string(),
            tenant: name.tenant,
            session: cutter.name(name.session),
            caller: cutter.name(by.caller),
            actor: cutter.name(by.actor),
            event,
            truncated: cutter.truncated,
        }
    }

    /// The entry as one line of JSON, with its newline.
    pub fn line(&self) -> io::Result<Vec<u8>> {
        let mut line = Vec::with_capacity(1000);
        serde_json::to_writer(&mut line, self)?;
        // One look at the whole line costs less than `Visible`'s look at each string.
        if line.iter().copied().fold(0, u8::max) > b'~' {
            line.clear();
            self.serialize(&mut serde_json::Serializer::with_formatter(&mut line, Visible))?;
        }
        line.push(b'\n');
        if line.len() > ENTRY_BYTES {
            return Err(io::Error::other(format!("it is over the limit of {ENTRY_BYTES} bytes")));
        }
        Ok(line)
    }
}

impl<'a> DecisionEntry<'a> {
    pub fn new(
        scope: &CallScope<'a>,
        request: &Request<'a>,
        input: AuditedInput,
        decided: &'a Decided,
        revision: &'a str,
        redactor: &mut Redactor<'_>,
    ) -> Self {
        let (AuditedInput { essential, fields }, decision) = (input, &decided.decision);
        redactor.cutter.truncated |= !essential.is_exact;
        let without_contents = |reason: &'a str, quotations: &[Range<usize>]| -> Cow<'a, str> {
            if !essential.has_cuts {
                return reason.into();
            }
            reason_within(reason, quotations, &essential.value, &request.context).into()
        };
        let reason = without_contents(&decision.reason, &decision.quotations);
        let shadow = decision.shadow.as_ref();
        let shadow = shadow.map(|it| (it, without_contents(&it.reason, &it.quotations)));

        // The subject has first call on the room that it shares with the fields and the shadow.
        let id = request.principal.map(|principal| principal.id.as_str());
        let has_fields = id.is_some() || !fields.names.is_empty();
        let mut room = SUBJECT_BYTES;
        room -= if has_fields { fields::LEAST_BYTES } else { 0 };
        room -= if shadow.is_some() { SHADOW_BYTES } else { 0 };
        let subject = redactor.subject(essential.value, room);
        let masked = redactor.has_masked();
        let fields = has_fields.then(|| {
            LoggedFields::new(id, fields, room.saturating_sub(value_size(&subject)), redactor)
        });

        // A reason comes after all that it may quote.
        let rule = decision.rule.as_ref().map(|rule| Rule::new(rule, redactor));
        let shadow = shadow.map(|(shadow, reason)| Shadow {
            verdict: shadow.verdict,
            rule: shadow.rule.as_ref().map(|rule| Rule::new(rule, redactor)),
            reason: masked_reason(reason, redactor),
        });
        let reason = masked_reason(reason, redactor);
        let cutter = &mut redactor.cutter;
        let resolved_paths = request.context.resolved_paths.iter().copied();
        Self {
            id: &decided.id,
            profile: cutter.name(scope.profile),
            agent: cutter.name(scope.agent),
            turn: cutter.name(scope.turn),
            call_id: cutter.name(scope.call_id),
            request_id: cutter.name(scope.request_id),
            tool: cutter.name(request.tool),
            subject,
            masked,
            fields,
            context: Context {
                workspace: cutter.text(request.context.workspace, TEXT_BYTES),
                cwd: cutter.text(request.context.cwd, TEXT_BYTES),
                home: cutter.text(request.context.home, TEXT_BYTES),
                resolved_paths: cutter.pairs(resolved_paths, RESOLVED_PATHS_BYTES),
            },
            seen: cutter.answers(request.context.disk.seen()),
            mode: request.mode,
            headless: request.headless,
            dry_run: scope.dry_run,
            verdict: decided.decision.verdict,
            cause: decided.decision.cause,
            reason,
            rule,
            shadow,
            revision,
            degraded: decided.degraded,
        }
    }
}

fn masked_reason<'a>(reason: Cow<'a, str>, redactor: &mut Redactor<'_>) -> Cow<'a, str> {
    match reason {
        Cow::Borrowed(reason) => redactor.reason(reason),
        Cow::Owned(reason) => redactor.reason(&reason).into_owned().into(),
    }
}

/// Also escapes what JSON allows in a string but a terminal or a line splitter would act on.
pub struct Visible;

impl Formatter for Visible {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        let mut rest = text;
        while let Some((at, hidden)) = rest.char_indices().find(|&(_, each)| !is_visible(each)) {
            out.write_all(rest.split_at(at).0.as_bytes())?;
            for unit in hidden.encode_utf16(&mut [0; 2]) {
                write!(out, "\\u{unit:04x}")?;
            }
            rest = rest.split_at(at + hidden.len_utf8()).1;
        }
        out.write_all(rest.as_bytes())
    }
}

/// Whether a character is written as itself, rather than as a `\u` escape.
pub fn is_visible(character: char) -> bool {
    matches!(character, ' '..='~') || character.escape_debug().len() == 1
}

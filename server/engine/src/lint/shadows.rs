//! Rules that others keep from ever deciding, and tables that leave calls undecided.

use super::samples::{self, FILLERS};
use super::{Linter, Placed};
use crate::format::Problem;
use crate::pattern::Pattern;
use crate::rule::{Effect, Filter, Rule};
use crate::{Cause, Step, Verdict};

const MOVE_IT: &str = "the last match wins: move this rule below that one, or remove it";

/// A rule that a later one cancels, or an allow that something stronger always beats.
pub fn never_decides(linter: &Linter<'_>, rule: &Rule) -> Option<Problem> {
    let policy = if rule.effect == Effect::Allow { linter.policy } else { linter.file_alone };
    let tool = samples::tool(rule, linter.budget)?;
    let verdict = verdict_of(rule.effect);
    let mut problem = None;
    for filler in FILLERS {
        for subject in samples::subjects(rule, filler, linter.budget) {
            let Some(decision) = linter.decide_by(policy, &tool, subject.trim()) else { continue };
            let is_this = |step: &Step| {
                let own = step.rule.as_ref().and_then(|named| linter.own(named));
                own.is_some_and(|(own, _)| {
                    (&own.location, &own.text) == (&rule.location, &rule.text)
                })
            };
            if decision.trace.iter().any(is_this) {
                return None;
            }
            // An empty filler may leave no subject at all, so it can only show that a rule lives.
            if !filler.is_empty() {
                let mut steps =
                    decision.trace.iter().filter(|step| step.verdict == decision.verdict);
                let mut beaten = steps.find_map(|step| beaten_by(linter, rule, step));
                // A deny is lost even if the call then asks for another action, such as its path.
                if beaten.is_none() && rule.effect == Effect::Deny {
                    beaten = decision.trace.iter().find_map(|step| beaten_by(linter, rule, step));
                }
                problem.get_or_insert(beaten.filter(|_| decision.verdict != verdict)?);
            }
        }
    }
    problem
}

/// A rule such as `*.env.example` that loses `.env.example` itself, to a later rule that was not
/// written as an exception to it.
pub fn loses_its_plainest_match(linter: &Linter<'_>, rule: &Rule) -> Option<Problem> {
    let Filter::Subject(glob) = &rule.filter else { return None };
    let plainest = glob.text.strip_prefix('*').filter(|rest| rest.starts_with('.'))?;
    let plainest = Some(plainest).filter(|rest| !rest.contains(['*', '?']))?;
    let tool = samples::tool(rule, linter.budget)?;
    let decision = linter.decide_by(linter.file_alone, &tool, plainest)?;
    let named = decision.rule.filter(|_| decision.verdict != verdict_of(rule.effect))?;
    let (later, _) = linter.own(&named).filter(|(own, _)| own.rank > rule.rank)?;
    let pattern = Pattern::new(glob, linter.budget);
    let names_it = |sample: &String| pattern.matches(sample.as_str().into(), linter.budget);
    let is_exception = samples::subjects(later, FILLERS[0], linter.budget).iter().all(names_it);
    // `*.md` is about files that end so, and no file is called `.md`.
    if is_exception || plainest.matches('.').count() < 2 {
        return None;
    }
    let message =
        format!("`{}` is cancelled for `{plainest}` by {}", rule.text, linter.name(&named));
    Some(Problem::warning(message).help(MOVE_IT))
}

/// Whether either of those is true of a rule.
pub fn is_cancelled(linter: &Linter<'_>, rule: &Rule) -> bool {
    never_decides(linter, rule).is_some() || loses_its_plainest_match(linter, rule).is_some()
}

fn beaten_by(linter: &Linter<'_>, rule: &Rule, step: &Step) -> Option<Problem> {
    let named = step.rule.as_ref()?;
    if linter.unsampled.contains(&(&*named.file, &*named.location)) {
        return None;
    }
    let (text, winner) = (&rule.text, linter.name(named));
    let own = linter.own(named).map(|(own, _)| own);
    let problem = match own {
        Some(own) if own.rank > rule.rank => {
            Problem::warning(format!("`{text}` is cancelled by {winner}")).help(MOVE_IT)
        }
        Some(own) if own.rank < rule.rank => return None,
        _ if rule.effect != Effect::Allow => return None,
        _ if step.cause == Cause::Guard => {
            Problem::warning(format!("`{text}` never allows: the guard refuses {winner}"))
                .help("remove it; only the baseline's callgate.yaml can exempt a tenant")
        }
        // A soft ask in another file yields to this allow, or tightens it on purpose.
        _ if step.verdict == Verdict::Deny
            || own.is_some_and(|own| own.effect == Effect::FirmAsk) =>
        {
            Problem::warning(format!("`{text}` never allows: {winner} beats it"))
                .help("narrow that rule, or remove this one")
        }
        _ => return None,
    };
    Some(problem)
}

/// An ordered table that leaves unmatched calls to a rule that nobody wrote.
pub fn no_catch_all(linter: &Linter<'_>, table: &[Placed<'_>]) -> Option<Problem> {
    let written = || table.iter().filter_map(|&(rule, at)| Some((rule, at?)));
    let (first, at) = written().next()?;
    let key = first.location.strip_prefix("permission.")?;
    if written().any(|(rule, _)| rule.filter == Filter::Any) {
        return None;
    }
    let outcome = if table.iter().any(|(_, at)| at.is_none()) {
        "asks, and the tool's built-in default no longer applies"
    } else {
        // opencode's tables fall through, and one that lists allows is not meant to allow the rest.
        written().find(|(rule, _)| rule.effect == Effect::Allow)?;
        let other = linter.decide(&samples::tool(first, linter.budget)?, FILLERS[0])?;
        let (_, None) = linter.own(&other.rule?)? else { return None };
        "is allowed by opencode's defaults"
    };
    let message = format!("`{key}` has no `*` entry, so a call that no pattern matches {outcome}");
    Some(Problem::warning(message).at(at).help(r#"start the table with one, such as `"*": "ask"`"#))
}

fn verdict_of(effect: Effect) -> Verdict {
    match effect {
        Effect::Allow | Effect::Mark => Verdict::Allow,
        Effect::Deny => Verdict::Deny,
        Effect::AskUnlessAllowed | Effect::SoftAsk | Effect::FirmAsk => Verdict::Ask,
        Effect::Misspelt | Effect::Untestable => Verdict::Ask,
    }
}

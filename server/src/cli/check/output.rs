//! A decision, for a person or a program.

use std::io::{self, Write};

use callgate_engine::{Cause, Escaped, Suggestion, Verdict};
use serde::Serialize;
use serde_json::{Value, json};

use crate::cli::print::{self, plain};
use crate::cli::reply::{Reply, ReplyStep};

/// The verdict, then each action and what decided it. The call's text never starts a line.
pub fn text(out: &mut impl Write, decision: &Reply) -> io::Result<()> {
    writeln!(out, "{}: {}", decision.verdict.name(), Escaped(&decision.reason))?;
    for step in &decision.trace {
        let (action, subject) = (Escaped(&step.action), Escaped(&step.subject));
        writeln!(out, "  {:5}  {action} {subject}", word(step.verdict))?;
        writeln!(out, "         {}", grounds(step))?;
    }
    if let Some(shadow) = &decision.shadow {
        writeln!(out, "shadow: would {}: {}", word(shadow.verdict), Escaped(&shadow.reason))?;
        if let Some(rule) = &shadow.rule {
            writeln!(out, "         {}", print::rule(rule))?;
        }
    }
    for message in &decision.messages {
        writeln!(out, "message: {}", Escaped(message))?;
    }
    for Suggestion { tool, pattern, narrow_pattern } in &decision.suggestions {
        write!(out, "grant to allow: {} `{}`", Escaped(tool), Escaped(pattern))?;
        if narrow_pattern != pattern {
            write!(out, ", or just `{}`", Escaped(narrow_pattern))?;
        }
        writeln!(out)?;
    }
    if decision.verdict == Verdict::Ask && !decision.id.is_empty() {
        writeln!(out, "decision: {}", Escaped(&decision.id))?;
    }
    if decision.degraded {
        writeln!(out, "degraded: the session store did not answer, so no grant was assumed")?;
    }
    Ok(())
}

fn grounds(step: &ReplyStep) -> String {
    let cause = word(step.cause).replace('_', " ");
    match (&step.rule, step.cause) {
        (Some(rule), _) => format!("{cause}: {}", print::rule(rule)),
        (None, Some(Cause::Default | Cause::Rule)) if step.verdict == Some(Verdict::Allow) => {
            "needs no rule".into()
        }
        (None, _) => cause,
    }
}

/// The fields of `DecideResponse` on one line, with verdicts and causes as plain words.
pub fn json(out: &mut impl Write, decision: &Reply) -> io::Result<()> {
    let trace = decision.trace.iter().map(|step| {
        json!({
            "action": step.action,
            "subject": step.subject,
            "verdict": word(step.verdict),
            "cause": word(step.cause),
            "rule": step.rule,
        })
    });
    let shadow = decision.shadow.as_ref().map(|shadow| {
        json!({"verdict": word(shadow.verdict), "rule": shadow.rule, "reason": shadow.reason})
    });
    let report = json!({
        "verdict": decision.verdict.name(),
        "cause": word(decision.cause),
        "reason": decision.reason,
        "rule": decision.rule,
        "messages": decision.messages,
        "suggestions": decision.suggestions,
        "decision_id": decision.id,
        "policy_revision": decision.policy_revision,
        "trace": Value::from_iter(trace),
        "degraded": decision.degraded,
        "shadow": shadow,
        "deferrable": decision.deferrable,
    });
    print::json_line(out, &report)
}

/// A verdict or a cause, which may be one that this release does not know.
fn word(value: Option<impl Serialize>) -> String {
    value.map_or_else(|| "unspecified".into(), |known| plain(&known))
}

//! A decision, for a person or a program.

use std::io::{self, Write};

use callgate_client::{Cause, Decision, Verdict, v1};
use callgate_engine::Escaped;
use serde::Serialize;
use serde_json::{Serializer, Value, json};

use crate::audit::Visible;

/// The verdict, then each action and what decided it. The call's text never starts a line.
pub fn text(out: &mut impl Write, decision: &Decision) -> io::Result<()> {
    writeln!(out, "{}: {}", verdict(decision.verdict), Escaped(&decision.reason))?;
    for step in &decision.trace {
        let (action, subject) = (Escaped(&step.action), Escaped(&step.subject));
        writeln!(out, "  {:5}  {action} {subject}", word(step.verdict().as_str_name()))?;
        writeln!(out, "         {}", Escaped(&grounds(step)))?;
    }
    for message in &decision.messages {
        writeln!(out, "message: {}", Escaped(message))?;
    }
    for v1::Suggestion { tool, pattern, narrow_pattern } in &decision.suggestions {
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

fn grounds(step: &v1::Step) -> String {
    let cause = word(step.cause().as_str_name()).replace('_', " ");
    match (&step.rule, step.cause()) {
        (Some(v1::Rule { file, location, text }), _) => {
            format!("{cause}: {text}  ({file}, {location})")
        }
        (None, Cause::Default | Cause::Rule) if step.verdict() == v1::Verdict::Allow => {
            "needs no rule".into()
        }
        (None, _) => cause,
    }
}

/// The fields of `DecideResponse` on one line, with verdicts and causes as plain words.
pub fn json(out: &mut impl Write, decision: &Decision) -> io::Result<()> {
    let suggestions = decision.suggestions.iter().map(|each| {
        json!({"tool": each.tool, "pattern": each.pattern, "narrow_pattern": each.narrow_pattern})
    });
    let trace = decision.trace.iter().map(|step| {
        json!({
            "action": step.action,
            "subject": step.subject,
            "verdict": word(step.verdict().as_str_name()),
            "cause": word(step.cause().as_str_name()),
            "rule": step.rule.as_ref().map(rule),
        })
    });
    let report = json!({
        "verdict": verdict(decision.verdict),
        "cause": word(decision.cause.as_str_name()),
        "reason": decision.reason,
        "rule": decision.rule.as_ref().map(rule),
        "messages": decision.messages,
        "suggestions": Value::from_iter(suggestions),
        "decision_id": decision.id,
        "policy_revision": decision.policy_revision,
        "trace": Value::from_iter(trace),
        "degraded": decision.degraded,
    });
    report.serialize(&mut Serializer::with_formatter(&mut *out, Visible))?;
    writeln!(out)
}

fn rule(rule: &v1::Rule) -> Value {
    json!({"file": rule.file, "location": rule.location, "text": rule.text})
}

fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Allow => "allow",
        Verdict::Ask => "ask",
        Verdict::Deny => "deny",
    }
}

/// `misspelt_rule` for `CAUSE_MISSPELT_RULE`.
fn word(name: &str) -> String {
    name.split_once('_').map_or(name, |(_, word)| word).to_lowercase()
}

//! A decision as a command shows it, whether it was made here or by a server.

use callgate_client::v1;
use callgate_engine::{Cause, Decision, RuleRef, Suggestion, Verdict};
use serde::de::DeserializeOwned;

/// A `cause` or a step's or shadow's `verdict` is none where the server's is newer than this release.
pub struct Reply {
    pub verdict: Verdict,
    pub cause: Option<Cause>,
    pub reason: String,
    pub rule: Option<RuleRef>,
    pub messages: Vec<String>,
    pub suggestions: Vec<Suggestion>,
    pub deferrable: bool,
    /// Empty with no server, since there is then nobody to name it to.
    pub id: String,
    pub policy_revision: String,
    pub trace: Vec<ReplyStep>,
    pub degraded: bool,
    pub shadow: Option<ReplyShadow>,
}

pub struct ReplyShadow {
    pub verdict: Option<Verdict>,
    pub rule: Option<RuleRef>,
    pub reason: String,
}

pub struct ReplyStep {
    pub action: String,
    pub subject: String,
    pub verdict: Option<Verdict>,
    pub cause: Option<Cause>,
    pub rule: Option<RuleRef>,
}

impl Reply {
    /// One that a hook gives by itself, with no policy behind it.
    pub fn of_hook(verdict: Verdict, reason: String) -> Self {
        Self {
            verdict,
            cause: Some(Cause::Guard),
            reason,
            rule: None,
            messages: Vec::new(),
            suggestions: Vec::new(),
            deferrable: false,
            id: String::new(),
            policy_revision: String::new(),
            trace: Vec::new(),
            degraded: false,
            shadow: None,
        }
    }

    pub fn from_engine(from: Decision, policy_revision: &str) -> Self {
        let trace = from.trace.into_iter().map(|step| ReplyStep {
            action: step.action.into(),
            subject: step.subject,
            verdict: Some(step.verdict),
            cause: Some(step.cause),
            rule: step.rule,
        });
        Self {
            verdict: from.verdict,
            cause: Some(from.cause),
            reason: from.reason,
            rule: from.rule,
            messages: from.messages,
            suggestions: from.suggestions,
            deferrable: from.deferrable,
            id: String::new(),
            policy_revision: policy_revision.into(),
            trace: trace.collect(),
            degraded: false,
            shadow: from.shadow.map(|shadow| ReplyShadow {
                verdict: Some(shadow.verdict),
                rule: shadow.rule,
                reason: shadow.reason,
            }),
        }
    }

    pub fn from_server(from: callgate_client::Decision) -> Self {
        let rule = |v1::Rule { file, location, text }| RuleRef { file, location, text };
        let suggestion = |v1::Suggestion { tool, pattern, narrow_pattern }| Suggestion {
            tool,
            pattern,
            narrow_pattern,
        };
        let trace = from.trace.into_iter().map(|step| ReplyStep {
            verdict: same_named(step.verdict().as_str_name()),
            cause: same_named(step.cause().as_str_name()),
            action: step.action,
            subject: step.subject,
            rule: step.rule.map(rule),
        });
        Self {
            verdict: match from.verdict {
                callgate_client::Verdict::Allow => Verdict::Allow,
                callgate_client::Verdict::Ask => Verdict::Ask,
                callgate_client::Verdict::Deny => Verdict::Deny,
            },
            cause: same_named(from.cause.as_str_name()),
            reason: from.reason,
            rule: from.rule.map(rule),
            messages: from.messages,
            suggestions: from.suggestions.into_iter().map(suggestion).collect(),
            deferrable: from.deferrable,
            id: from.id,
            policy_revision: from.policy_revision,
            trace: trace.collect(),
            degraded: from.degraded,
            shadow: from.shadow.map(|shadow| ReplyShadow {
                verdict: same_named(shadow.verdict().as_str_name()),
                rule: shadow.rule.map(rule),
                reason: shadow.reason,
            }),
        }
    }
}

/// The engine's `misspelt_rule` for the API's `CAUSE_MISSPELT_RULE`.
fn same_named<T: DeserializeOwned>(api_name: &str) -> Option<T> {
    let (_, word) = api_name.split_once('_')?;
    serde_json::from_value(word.to_lowercase().into()).ok()
}

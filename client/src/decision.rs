//! What the server answers, with a verdict that is sure to be one of the three.

use crate::{Cause, Error, v1};

/// The answer, ordered so that `max` gives the strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    /// Run the call.
    Allow,
    /// Run it only if a person agrees.
    Ask,
    /// Do not run it.
    Deny,
}

/// A verdict with its grounds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// The answer.
    pub verdict: Verdict,
    /// The step that settled it; `Unspecified` if it is newer than this client.
    pub cause: Cause,
    /// One sentence, fit for a person or a model.
    pub reason: String,
    /// The rule, default or guard entry behind it.
    pub rule: Option<v1::Rule>,
    /// Reminders for the model, from the matching rules.
    pub messages: Vec<String>,
    /// Grants that together would allow the call. Empty unless grants can lift this ask.
    pub suggestions: Vec<v1::Suggestion>,
    /// The ask may be left to the agent's own prompt, rules and modes: nothing was found in the call.
    pub deferrable: bool,
    /// Names this decision to [`Session::resolve`](crate::Session::resolve) and in the audit log.
    pub id: String,
    /// A hash of the policy content that applied.
    pub policy_revision: String,
    /// Each action and what decided it, when the call asked to explain.
    pub trace: Vec<v1::Step>,
    /// The server's session store did not answer, so no grant, approval or mode lifted an ask.
    pub degraded: bool,
    /// What the shadow rules would have made of the call, if it is another verdict.
    pub shadow: Option<v1::Shadow>,
}

/// What became of a call given to [`Session::run`](crate::Session::run).
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub enum Outcome<T> {
    /// It was allowed, and the tool returned this.
    Ran(T, Decision),
    /// It did not run, and may if a person agrees.
    Ask(Decision),
    /// It did not run.
    Deny(Decision),
}

impl TryFrom<v1::DecideResponse> for Decision {
    type Error = Error;

    fn try_from(reply: v1::DecideResponse) -> Result<Self, Error> {
        let verdict = match reply.verdict() {
            v1::Verdict::Allow => Verdict::Allow,
            v1::Verdict::Ask => Verdict::Ask,
            v1::Verdict::Deny => Verdict::Deny,
            v1::Verdict::Unspecified => {
                return Err(Error::BadReply(format!("unknown verdict {}", reply.verdict)));
            }
        };
        Ok(Self {
            verdict,
            cause: reply.cause(),
            reason: reply.reason,
            rule: reply.rule,
            messages: reply.messages,
            suggestions: reply.suggestions,
            deferrable: reply.deferrable,
            id: reply.decision_id,
            policy_revision: reply.policy_revision,
            trace: reply.trace,
            degraded: reply.degraded,
            shadow: reply.shadow,
        })
    }
}

impl TryFrom<v1::BatchResult> for Decision {
    type Error = Error;

    fn try_from(item: v1::BatchResult) -> Result<Self, Error> {
        match item.result {
            Some(v1::batch_result::Result::Decision(reply)) => reply.try_into(),
            Some(v1::batch_result::Result::Error(v1::BatchError { code, message })) => {
                Err(Error::Refused { code: code.into(), message })
            }
            None => Err(Error::BadReply("a batch item has no result".into())),
        }
    }
}

//! From a call or an operation to the event that records it, and from there to a decision.

use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::call::{CallKind, HashedCall};
use super::grants::first_lapse;
use super::secret::{AskId, nonce, random_id};
use super::stakes::Stakes;
use super::{Applied, CallScope, Decided, Grant, Limits, Operation, Secret, SessionError, size};
use crate::{Cause, Grants, InvalidGrant, Judgement, Verdict};

/// The most bytes in a grant's tool or pattern: room for the longest path.
const MAX_GRANT_TEXT: usize = 8 * 1024;
const MAX_NOTE: usize = 1024;
const MAX_TTL: Duration = Duration::from_secs(100 * 365 * 24 * 60 * 60);

/// One step of a session, with all that is needed to apply it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Event {
    pub(super) id: u64,
    pub(super) time: SystemTime,
    pub(super) limits: Limits,
    pub(super) change: Change,
    /// For a call that rules about the past concern.
    pub(super) stakes: Option<Box<Stakes>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Change {
    /// As a session's first event, it says that there was none before.
    Start,
    /// A call that a rule or the guard denies. It only keeps its session and turn up to date.
    Denied {
        agent: u64,
        turn: Option<u64>,
    },
    DeniedDryRun,
    Call(HashedCall),
    DryRun(HashedCall),
    /// Follows a call that has an approval. It is an event of its own so that a call whose reply
    /// from a shared store is lost has spent nothing.
    Spend(HashedCall),
    /// Follows a call that was neither counted nor marked, for want of its verdict, and is not denied.
    Settle {
        call: HashedCall,
        /// Of the session that the call was decided in.
        first_event: u64,
    },
    /// The spend `event` allowed nothing, since its reply was lost.
    CancelSpend {
        call: u64,
        event: u64,
    },
    /// A [`CallKind::DoubtfulEdit`] was let through after all.
    Progress {
        agent: u64,
    },
    ResetTurn {
        agent: u64,
    },
    /// Only does what every event does first: drops the grants that have lapsed.
    DropLapsed,
    Grant(Vec<Grant>),
    Revoke {
        grant_id: String,
    },
    Resolve {
        ask: AskId,
        /// The note of a rejection, which may be empty. None for an approval.
        rejection: Option<String>,
    },
    /// An approval that is spent as it is given.
    RecordRun {
        ask: AskId,
    },
}

impl Event {
    /// The event for a judged call.
    pub fn call(
        secret: &Secret,
        scope: &CallScope<'_>,
        judgement: &Judgement<'_>,
        limits: Limits,
        time: SystemTime,
    ) -> Self {
        let (id, mut stakes) = (nonce(), None);
        let change = if judgement.is_denied() && scope.dry_run {
            Change::DeniedDryRun
        } else if judgement.is_denied() {
            let turn = secret.hash_if_given(scope.turn);
            Change::Denied { agent: secret.hash(scope.agent), turn }
        } else {
            let call = HashedCall::new(secret, scope, judgement);
            stakes = Stakes::new(secret, scope.profile, judgement, call.call_id.unwrap_or(id));
            if scope.dry_run { Change::DryRun(call) } else { Change::Call(call) }
        };
        Self { id, time, limits, change, stakes }
    }

    /// The event for an operation, if it is well formed.
    pub fn operation(
        secret: &Secret,
        operation: &Operation<'_>,
        limits: Limits,
        time: SystemTime,
    ) -> Result<Self, SessionError> {
        let change = match *operation {
            Operation::Start => Change::Start,
            Operation::Grant { grants, ttl, actor } => {
                let expires = ttl.map(|ttl| expiry(time, ttl)).transpose()?;
                Change::Grant(new_grants(grants, expires, actor, limits)?)
            }
            Operation::Revoke { grant_id } => Change::Revoke { grant_id: grant_id.into() },
            Operation::Resolve { decision_id, approved, note } => {
                if note.len() > MAX_NOTE {
                    return Err(SessionError::Invalid(format!(
                        "note: {} bytes is over the limit of {MAX_NOTE}",
                        note.len()
                    )));
                }
                let ask = secret.open(decision_id).ok_or_else(SessionError::unknown_ask)?;
                // An escape such as `\n` would join the next word, and hide a credential from masking.
                let rejection = (!approved).then(|| note.replace(char::is_control, " "));
                Change::Resolve { ask, rejection }
            }
            Operation::RecordRun { decision_id } => Change::RecordRun {
                ask: secret.open(decision_id).ok_or_else(SessionError::unknown_ask)?,
            },
            Operation::ResetTurn { agent } => Change::ResetTurn { agent: secret.hash(agent) },
        };
        Ok(Self { id: nonce(), time, limits, change, stakes: None })
    }

    /// The event that has an idle session drop its lapsed grants.
    pub fn drop_lapsed(limits: Limits, time: SystemTime) -> Self {
        Self { id: nonce(), time, limits, change: Change::DropLapsed, stakes: None }
    }

    /// The event that must be applied before this one's call can have `verdict`, if there is one.
    /// It spends an approval, or counts and marks a call that was left unsettled.
    pub(super) fn confirmation(
        &self,
        judgement: &Judgement<'_>,
        applied: &Applied,
        verdict: Verdict,
    ) -> Option<Self> {
        let Change::Call(call) = self.change else { return None };
        let change = match verdict {
            Verdict::Deny => return None,
            _ if applied.has_approval => Change::Spend(call),
            _ if applied.is_unsettled => Change::Settle { call, first_event: applied.first_event },
            _ => return None,
        };
        let seen = self.stakes.as_ref().zip(applied.state.past.as_ref());
        let stakes = seen.map(|(stakes, past)| stakes.after(judgement, past, verdict));
        Some(Self { stakes, ..self.then(change) })
    }

    /// Whether its call may take a second event, which must come before the session's next call.
    pub fn may_need_another(&self, applied: &Applied) -> bool {
        let Change::Call(call) = &self.change else { return false };
        let needs_confirming = applied.has_approval || applied.is_unsettled;
        !applied.is_denied && (needs_confirming || may_be_progress(call, applied))
    }

    /// Whether it spends an approval.
    pub fn is_spend(&self) -> bool {
        matches!(self.change, Change::Spend(_))
    }

    /// The event that undoes this one, if it is a spend.
    pub fn cancellation(&self) -> Option<Self> {
        let Change::Spend(call) = self.change else { return None };
        Some(self.then(Change::CancelSpend { call: call.identity, event: self.id }))
    }

    /// Whether it creates a session that does not exist yet. Others are applied to an empty one,
    /// which is then thrown away.
    pub fn creates_session(&self) -> bool {
        matches!(
            self.change,
            Change::Start | Change::Call(_) | Change::Denied { .. } | Change::Grant(_)
        )
    }

    /// Whether it changes nothing, and so need not be stored.
    pub fn is_dry_run(&self) -> bool {
        matches!(self.change, Change::DryRun(_) | Change::DeniedDryRun)
    }

    /// The most bytes that it can add to its session. With none, it needs no room.
    pub fn growth(&self) -> usize {
        let of_stakes = self.stakes.as_ref().map_or(0, |stakes| stakes.growth());
        match &self.change {
            Change::Call(_) => size::of_turn(1, 1) + of_stakes,
            Change::Spend(_) | Change::Settle { .. } => of_stakes,
            Change::Grant(grants) => size::of_grants(grants),
            Change::Resolve { rejection, .. } => {
                size::ANSWER_TABLE + size::of_answer(rejection.as_deref().unwrap_or(""))
            }
            Change::RecordRun { .. } => size::ANSWER_TABLE + size::of_answer(""),
            _ => 0,
        }
    }

    /// When the first of the grants that it makes lapses.
    pub fn next_lapse(&self) -> Option<SystemTime> {
        let Change::Grant(grants) = &self.change else { return None };
        first_lapse(grants)
    }

    /// Decides the call that this event was made from. An event that comes with the decision is
    /// to be applied next: it records what could not be known beforehand.
    pub(super) fn conclude(
        &self,
        secret: &Secret,
        judgement: &Judgement<'_>,
        applied: &Applied,
    ) -> (Decided, Option<Self>) {
        let decision = judgement.conclude(&applied.state);
        let degraded = applied.state.degraded;
        let Change::Call(call) = &self.change else {
            return (Decided { decision, id: random_id(), degraded }, None);
        };
        let id = if decision.verdict == Verdict::Ask || decision.cause == Cause::Headless {
            secret.seal(AskId {
                number: call.call_id.or(applied.earlier_ask_number).unwrap_or(self.id),
                call: call.identity,
                place: call.place,
                agent: call.call_id.is_none().then_some(call.agent),
                first_event: applied.first_event,
            })
        } else {
            random_id()
        };
        let progressed = may_be_progress(call, applied) && decision.verdict != Verdict::Deny;
        let follow_up = progressed.then(|| self.then(Change::Progress { agent: call.agent }));
        (Decided { decision, id, degraded }, follow_up)
    }

    /// Another event of the same request.
    fn then(&self, change: Change) -> Self {
        Self { id: nonce(), change, stakes: None, ..*self }
    }
}

fn may_be_progress(call: &HashedCall, applied: &Applied) -> bool {
    call.kind == CallKind::DoubtfulEdit && applied.is_new
}

fn expiry(now: SystemTime, ttl: Duration) -> Result<SystemTime, SessionError> {
    now.checked_add(ttl).filter(|_| !ttl.is_zero() && ttl <= MAX_TTL).ok_or_else(|| {
        SessionError::Invalid("ttl: must be above zero and at most 100 years".into())
    })
}

fn new_grants(
    pairs: &[(&str, &str)],
    expires: Option<SystemTime>,
    actor: &str,
    limits: Limits,
) -> Result<Vec<Grant>, SessionError> {
    if pairs.is_empty() {
        return Err(SessionError::Invalid("grants: at least one is required".into()));
    }
    if pairs.len() > limits.grants {
        return Err(SessionError::too_many_grants(limits.grants));
    }
    for (index, (tool, pattern)) in pairs.iter().enumerate() {
        for (field, text) in [("tool", tool), ("pattern", pattern)] {
            if text.len() > MAX_GRANT_TEXT {
                let problem = format!("over the limit of {MAX_GRANT_TEXT} bytes");
                return Err(SessionError::Invalid(
                    InvalidGrant { index, field, problem }.to_string(),
                ));
            }
        }
    }
    Grants::new(pairs.iter().copied()).map_err(|error| SessionError::Invalid(error.to_string()))?;
    let grant = |&(tool, pattern): &(&str, &str)| Grant {
        id: random_id(),
        tool: tool.into(),
        pattern: pattern.into(),
        actor: actor.into(),
        expires,
    };
    Ok(pairs.iter().map(grant).collect())
}

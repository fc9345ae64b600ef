//! From a call or an operation to the event that records it, and from its outcome to a decision.

use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::fingerprint::fingerprint;
use super::secret::{Ticket, nonce, random_id};
use super::{CallScope, Decided, Grant, Limits, Operation, Outcome, Refusal, Secret};
use crate::{Cause, Grants, InvalidGrant, Judgement, SessionState, Verdict};

/// The most bytes in a grant's tool or pattern: room for the longest path.
const MAX_GRANT_TEXT: usize = 8 * 1024;
const MAX_TTL: Duration = Duration::from_secs(100 * 365 * 24 * 60 * 60);

/// One step of a session, with all that is needed to apply it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Event {
    pub(super) id: u64,
    pub(super) time: SystemTime,
    pub(super) limits: Limits,
    pub(super) change: Change,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Change {
    /// A call that a rule or the guard denies. It only keeps its session and turn up to date.
    Denied {
        agent: u64,
        turn: Option<u64>,
    },
    Call(Call),
    DryRun(Call),
    /// A [`Role::DoubtfulEdit`] was let through after all.
    Progress {
        agent: u64,
    },
    ResetTurn {
        agent: u64,
    },
    Grant(Vec<Grant>),
    Revoke {
        grant_id: String,
    },
    Resolve {
        ticket: Ticket,
        approved: bool,
    },
}

/// A call, as keyed hashes.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Call {
    pub agent: u64,
    pub turn: Option<u64>,
    /// The tool and its input: what a repeat has in common.
    pub content: u64,
    /// Those with the context and the profile: what an approval is for.
    pub binding: u64,
    /// Those with the `call_id`: what a retry has in common.
    pub attempt: Option<u64>,
    pub role: Role,
}

/// How the repeat guard takes a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Role {
    /// Never counted.
    Poll,
    /// Counted until the next new edit.
    Plain,
    /// Counted through the turn. A new one is progress.
    Edit,
    /// An edit that is denied, and so is no progress, unless a grant or an approval lifts it.
    DoubtfulEdit,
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
        let agent = secret.hash(scope.agent);
        let turn = (!scope.turn.is_empty()).then(|| secret.hash(scope.turn));
        let change = if judgement.is_denied() {
            Change::Denied { agent, turn: turn.filter(|_| !scope.dry_run) }
        } else {
            let request = judgement.request();
            let content = secret.hash((judgement.tool(), fingerprint(secret, request.input_json)));
            let context = &request.context;
            let mut links = SmallVec::<[_; 4]>::from_slice(context.resolved_paths);
            links.sort_unstable();
            let place = (context.workspace, context.cwd, context.home, links.as_slice());
            let binding = secret.hash((content, scope.profile, place));
            let attempt =
                (!scope.call_id.is_empty()).then(|| secret.hash((binding, scope.call_id)));
            let call = Call { agent, turn, content, binding, attempt, role: Role::of(judgement) };
            if scope.dry_run { Change::DryRun(call) } else { Change::Call(call) }
        };
        Self { id: nonce(), time, limits, change }
    }

    /// The event for an operation, if it is well formed.
    pub fn operation(
        secret: &Secret,
        operation: &Operation<'_>,
        limits: Limits,
        time: SystemTime,
    ) -> Result<Self, Refusal> {
        let change = match *operation {
            Operation::Grant { grants, ttl, actor } => {
                let expires = ttl.map(|ttl| expiry(time, ttl)).transpose()?;
                Change::Grant(new_grants(grants, expires, actor, limits)?)
            }
            Operation::Revoke { grant_id } => Change::Revoke { grant_id: grant_id.into() },
            Operation::Resolve { decision_id, approved } => {
                let ticket = secret.open(decision_id).ok_or_else(Refusal::unknown_ask)?;
                Change::Resolve { ticket, approved }
            }
            Operation::ResetTurn { agent } => Change::ResetTurn { agent: secret.hash(agent) },
        };
        Ok(Self { id: nonce(), time, limits, change })
    }

    /// Whether it starts a session that does not exist yet. Others are applied to an empty one,
    /// which is then thrown away.
    pub fn starts_session(&self) -> bool {
        matches!(self.change, Change::Call(_) | Change::Grant(_))
    }

    /// Whether it changes nothing, and so need not be stored.
    pub fn is_dry_run(&self) -> bool {
        matches!(self.change, Change::DryRun(_))
    }

    /// Decides the call that this event was made from. An event that comes with the decision is
    /// to be applied next: it records what could not be known beforehand.
    pub fn conclude(
        &self,
        secret: &Secret,
        judgement: &Judgement<'_>,
        outcome: &Outcome,
    ) -> (Decided, Option<Self>) {
        let decision = judgement.conclude(&outcome.standing);
        let Change::Call(call) = &self.change else {
            return (Decided { decision, id: random_id(), degraded: false }, None);
        };
        let id = if decision.verdict == Verdict::Ask || decision.cause == Cause::Headless {
            secret.seal(Ticket { ask: self.id, binding: call.binding, birth: outcome.birth })
        } else {
            random_id()
        };
        let progressed =
            call.role == Role::DoubtfulEdit && outcome.is_new && decision.verdict != Verdict::Deny;
        let sequel = progressed.then(|| Self {
            id: nonce(),
            change: Change::Progress { agent: call.agent },
            ..*self
        });
        (Decided { decision, id, degraded: false }, sequel)
    }
}

impl Decided {
    /// Decides a call that has no session.
    pub fn alone(judgement: &Judgement<'_>) -> Self {
        Self {
            decision: judgement.conclude(&SessionState::default()),
            id: random_id(),
            degraded: false,
        }
    }
}

impl Role {
    fn of(judgement: &Judgement<'_>) -> Self {
        if judgement.is_poll() {
            Self::Poll
        } else if !judgement.writes() || judgement.repeats_across_edits() {
            Self::Plain
        } else if judgement.is_unanswerable() {
            Self::DoubtfulEdit
        } else {
            Self::Edit
        }
    }
}

fn expiry(now: SystemTime, ttl: Duration) -> Result<SystemTime, Refusal> {
    now.checked_add(ttl)
        .filter(|_| !ttl.is_zero() && ttl <= MAX_TTL)
        .ok_or_else(|| Refusal::Invalid("ttl: must be above zero and at most 100 years".into()))
}

fn new_grants(
    pairs: &[(&str, &str)],
    expires: Option<SystemTime>,
    actor: &str,
    limits: Limits,
) -> Result<Vec<Grant>, Refusal> {
    if pairs.is_empty() {
        return Err(Refusal::Invalid("grants: at least one is required".into()));
    }
    if pairs.len() > limits.grants {
        return Err(Refusal::too_many_grants(limits.grants));
    }
    for (index, (tool, pattern)) in pairs.iter().enumerate() {
        for (field, text) in [("tool", tool), ("pattern", pattern)] {
            if text.len() > MAX_GRANT_TEXT {
                let problem = format!("over the limit of {MAX_GRANT_TEXT} bytes");
                return Err(Refusal::Invalid(InvalidGrant { index, field, problem }.to_string()));
            }
        }
    }
    Grants::new(pairs.iter().copied()).map_err(|error| Refusal::Invalid(error.to_string()))?;
    let grant = |&(tool, pattern): &(&str, &str)| Grant {
        id: random_id(),
        tool: tool.into(),
        pattern: pattern.into(),
        actor: actor.into(),
        expires,
    };
    Ok(pairs.iter().map(grant).collect())
}

//! Sessions: grants, answers to asks, repeat counts, and the counts and marks of rules.
//!
//! A call or an [`Operation`] becomes an [`Event`], which holds keyed hashes in place of the call's
//! text. A [`Session`] is the fold of its events and nothing else, so it is the same whether a
//! [`Store`] applies them as they come or several replicas replay them from a shared log.

mod answers;
mod book;
mod call;
mod event;
mod fingerprint;
mod grants;
mod ledger;
mod receipts;
mod recorded;
mod secret;
mod size;
mod stakes;
mod state;
mod store;
#[cfg(test)]
mod tests;
mod turn;
mod usage;

use std::time::{Duration, SystemTime};

pub use event::Event;
pub use recorded::RecordedCall;
pub use secret::Secret;
use serde::{Deserialize, Serialize};
pub use state::{Applied, Session};
pub use store::Store;
pub use usage::{Charge, Usage};

use crate::Decision;

/// Names a session.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Name<'a> {
    /// Its tenant. Empty for the baseline alone.
    pub tenant: &'a str,
    /// Its id within the tenant. Empty for a call that has no session.
    pub session: &'a str,
}

/// Where a call stands in its session. Empty means not given.
#[derive(Clone, Copy, Debug, Default)]
pub struct CallScope<'a> {
    /// The session.
    pub name: Name<'a>,
    /// The profile that the call was judged under.
    pub profile: &'a str,
    /// The subagent, which has its own turn and counts.
    pub agent: &'a str,
    /// The turn. A new value clears the agent's counts.
    pub turn: &'a str,
    /// The tool call, which may be decided many times and is one call for all of them.
    pub call_id: &'a str,
    /// This decision. Only a resend has the same.
    pub request_id: &'a str,
    /// Leave the session as it is.
    pub dry_run: bool,
}

/// A change to a session that is not a call.
#[derive(Clone, Copy, Debug)]
pub enum Operation<'a> {
    /// Says that a session has no past. On one that exists it does nothing.
    Start,
    /// Adds grants, all or none. One that is already there keeps its id and its later expiry.
    Grant {
        /// `(tool, pattern)` pairs.
        grants: &'a [(&'a str, &'a str)],
        /// How long they last, if not as long as the session.
        ttl: Option<Duration>,
        /// Who said so.
        actor: &'a str,
    },
    /// Withdraws a grant.
    Revoke {
        /// The grant.
        grant_id: &'a str,
    },
    /// Answers an ask. Giving the same answer again changes nothing.
    Resolve {
        /// The ask.
        decision_id: &'a str,
        /// Whether its call may run, once.
        approved: bool,
        /// Why not, for the reason that a rejected call is given.
        note: &'a str,
    },
    /// Notes that an ask was approved where its call was made, and that the call has run.
    RecordRun {
        /// The ask.
        decision_id: &'a str,
    },
    /// Clears an agent's repeat counts.
    ResetTurn {
        /// The subagent.
        agent: &'a str,
    },
}

/// A decision with its id.
#[derive(Clone, Debug)]
pub struct Decided {
    /// The decision.
    pub decision: Decision,
    /// Names it to [`Operation::Resolve`] and in logs.
    pub id: String,
    /// It was made without the shared session store.
    pub degraded: bool,
}

/// What a session knows of an ask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AskStatus {
    /// It is the session's, and can be answered.
    Unanswered,
    /// Whether or not the approval has been spent.
    Approved,
    /// With or without a note.
    Rejected,
    /// It is not the session's, or the session has ended.
    Unknown,
}

/// A grant in a session.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grant {
    /// Names it to [`Operation::Revoke`].
    pub id: String,
    /// The tool.
    pub tool: String,
    /// The pattern.
    pub pattern: String,
    /// Who granted it.
    pub actor: String,
    /// When it lapses, if before the session does.
    pub expires: Option<SystemTime>,
}

/// What a session may hold. Each event carries the limits that it was made under, so replicas
/// that are set differently still agree on what was refused.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    /// Live sessions in one tenant.
    pub sessions: usize,
    /// Bytes in all of one tenant's sessions.
    pub bytes: usize,
    /// Live grants in one session.
    pub grants: usize,
    /// Answered asks in one session.
    pub answers: usize,
    /// Agents with a turn under way in one session.
    pub agents: usize,
    /// Distinct calls in one agent's turn.
    pub turn_calls: usize,
}

impl Limits {
    /// Far above real use, so that only a runaway caller meets them.
    pub const DEFAULT: Self = Self {
        sessions: 2_000_000,
        bytes: 256 << 20,
        grants: 1_000,
        answers: 10_000,
        agents: 10_000,
        turn_calls: 100_000,
    };
}

/// Why a session did not take a call or an operation. Nothing was changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SessionError {
    /// The operation is malformed.
    #[error("{0}")]
    Invalid(String),
    /// It names a grant or an ask that the session does not have.
    #[error("{0}")]
    NotFound(String),
    /// The ask has the opposite answer.
    #[error("decision_id: this ask was already answered the other way")]
    AlreadyAnswered,
    /// A limit is reached.
    #[error("{0}")]
    Limit(String),
}

impl SessionError {
    /// The tenant has no room for another session.
    pub fn too_many_sessions(limit: usize) -> Self {
        Self::Limit(format!(
            "the tenant is at its limit of {limit} live sessions; end those that are finished"
        ))
    }

    /// The tenant's sessions have no room for more.
    pub fn too_many_bytes(limit: usize) -> Self {
        Self::Limit(format!(
            "the tenant's sessions would pass their limit of {} MiB; \
             end those that are finished, revoke grants or reset turns",
            limit >> 20
        ))
    }

    fn unknown_grant() -> Self {
        Self::NotFound("grant_id: no such grant in this session".into())
    }

    fn too_many_grants(limit: usize) -> Self {
        Self::Limit(format!("a session holds at most {limit} grants; revoke some first"))
    }

    fn unknown_ask() -> Self {
        Self::NotFound("decision_id: not an ask of this session, or the session has ended".into())
    }
}

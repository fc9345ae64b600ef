//! The sessions that recorded calls are decided in again, for their counts and marks.

use callgate_engine::session::{CallScope, Name, Operation};
use callgate_engine::{Decision, Policy};

use super::entry::LogLine;
use crate::service::{Error, Offline};

/// Stands in for the session of a call that has none.
const ALONE: &str = "\0";

/// Those of one policy folder.
pub struct Sessions(Offline);

impl Sessions {
    pub fn new() -> Self {
        Self(Offline::for_replay())
    }

    /// Decides a call after the earlier ones of its session, which starts with its first.
    pub fn decide(
        &self,
        entry: &LogLine<'_>,
        [tenant, profile]: [&str; 2],
        policy: &Policy,
    ) -> Result<Decision, Error> {
        let Self(offline) = self;
        if !policy.needs_past() {
            return entry.decide(offline, policy, &CallScope::default());
        }
        let session = if entry.session.is_empty() { ALONE } else { &entry.session };
        let name = Name { tenant, session };
        offline.run(name, &Operation::Start)?;
        let decision = entry.decide(offline, policy, &entry.scope(name, profile));
        if session == ALONE {
            offline.end(name)?;
        } else {
            // So that no call is a repeat.
            offline.run(name, &Operation::ResetTurn { agent: "" })?;
        }
        decision
    }

    pub fn end(&self, name: Name<'_>) -> Result<(), Error> {
        self.0.end(name)
    }
}

//! One agent's turn: how often each call was made, and what each `call_id` was told.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Refusal;
use super::event::{Call, Role};

/// Its numbers are 16 bits wide, since these maps are most of a session's memory.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Turn {
    pub agent: u64,
    name: Option<u64>,
    /// New edits so far. Moving it on clears the counts of plain calls without visiting them.
    edits: u16,
    counts: BTreeMap<u64, Count>,
    attempts: BTreeMap<u64, Attempt>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Count {
    times: u16,
    /// [`Turn::edits`] when the call was last made.
    edits: u16,
}

/// What a call was told, and its retries are told again.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Attempt {
    pub repeats: u16,
    pub approved: bool,
}

impl Turn {
    pub fn new(agent: u64, name: Option<u64>) -> Self {
        Self { agent, name, ..Self::default() }
    }

    /// Whether a call that names its turn so is in this one.
    pub fn includes(&self, name: Option<u64>) -> bool {
        name.is_none() || name == self.name
    }

    /// The attempt that `call` is a retry of.
    pub fn retried(&self, call: &Call) -> Option<Attempt> {
        self.attempts.get(&call.attempt?).copied()
    }

    /// How often `call` will have been made once it is counted.
    pub fn repeats(&self, call: &Call) -> u16 {
        let earlier = self.counts.get(&call.content);
        let standing = match call.role {
            Role::Poll => return 0,
            Role::Plain => earlier.filter(|count| count.edits == self.edits),
            Role::Edit | Role::DoubtfulEdit => earlier,
        };
        standing.map_or(1, |count| count.times.saturating_add(1))
    }

    /// Counts a call that is not a retry.
    pub fn count(&mut self, call: &Call, limit: usize) -> Result<(), Refusal> {
        if call.role == Role::Poll {
            return Ok(());
        }
        if self.counts.len() >= limit && !self.counts.contains_key(&call.content) {
            return Err(Refusal::Limit(format!(
                "a turn holds at most {limit} distinct calls; start a new turn"
            )));
        }
        let times = self.repeats(call);
        if call.role == Role::Edit && times == 1 {
            self.progress();
        }
        self.counts.insert(call.content, Count { times, edits: self.edits });
        Ok(())
    }

    /// Keeps what `call` was told, for its retries.
    pub fn remember(&mut self, call: &Call, attempt: Attempt, limit: usize) {
        let Some(key) = call.attempt else { return };
        // Forgetting only tightens: a late retry counts as a repeat, and has no approval.
        if self.attempts.len() >= limit.saturating_mul(2) {
            self.attempts.clear();
        }
        self.attempts.insert(key, attempt);
    }

    pub fn progress(&mut self) {
        self.edits = self.edits.wrapping_add(1);
    }
}

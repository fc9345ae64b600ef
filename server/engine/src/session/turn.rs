//! Each agent's turn: how often each call was made, and what a retry of it is told.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::call::{CallKind, HashedCall};
use super::{Limits, SessionError, size};

/// The turns that are under way in a session.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Turns {
    /// Sorted by agent.
    turns: Vec<Turn>,
    bytes: usize,
}

/// Its numbers are 16 bits wide, since these maps are most of a session's memory.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Turn {
    agent: u64,
    name: Option<u64>,
    /// Tells it from the agent's other turns, named or not.
    pub first_event: u64,
    /// New edits so far. Moving it on clears the counts of plain calls without visiting them.
    edits: u16,
    counts: BTreeMap<u64, Repeats>,
    attempts: BTreeMap<u64, Attempt>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Repeats {
    times: u16,
    /// [`Turn::edits`] when the call was last made.
    edits: u16,
}

/// How things stood when a call was first made, which is how its retries are taken.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Attempt {
    pub repeats: u16,
    pub had_approval: bool,
}

impl Turns {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The agent's turn, unless `name` starts another.
    pub fn current(&self, agent: u64, name: Option<u64>) -> Option<&Turn> {
        self.turns.get(self.place(agent).ok()?).filter(|turn| turn.includes(name))
    }

    /// Moves an agent that has a turn on to the one called `name`, if that is another.
    pub fn follow(&mut self, agent: u64, name: Option<u64>, event: u64) {
        self.change(agent, |turn| {
            if !turn.includes(name) {
                *turn = Turn::new(agent, name, event);
            }
        });
    }

    /// Counts a call, unless it is a retry. Also says whether it is new in its turn.
    pub fn record(
        &mut self,
        call: &HashedCall,
        had_approval: bool,
        event: u64,
        limits: Limits,
    ) -> Result<(Attempt, bool), SessionError> {
        if let Err(place) = self.place(call.agent)
            && self.turns.len() < limits.agents
        {
            // Most sessions have one agent, and a Vec would make room for four.
            if self.turns.is_empty() {
                self.turns.reserve_exact(1);
            }
            let turn = Turn::new(call.agent, call.turn, event);
            self.bytes += turn.bytes();
            self.turns.insert(place, turn);
        }
        match self.change(call.agent, |turn| turn.record(call, had_approval, limits.turn_calls)) {
            Some(recorded) => recorded,
            None => Err(SessionError::Limit(format!(
                "a session holds at most {} agents; reset the turns of those that are finished",
                limits.agents
            ))),
        }
    }

    /// The count that [`record`](Self::record) would give a call.
    pub fn repeats(&self, call: &HashedCall) -> u16 {
        let fresh = Turn::default();
        let turn = self.current(call.agent, call.turn).unwrap_or(&fresh);
        turn.retried(call).map_or_else(|| turn.repeats(call), |attempt| attempt.repeats)
    }

    pub fn progress(&mut self, agent: u64) {
        self.change(agent, Turn::progress);
    }

    pub fn reset(&mut self, agent: u64) {
        if let Ok(place) = self.place(agent) {
            self.bytes -= self.turns.remove(place).bytes();
            self.turns.shrink_to(2 * self.turns.len());
        }
    }

    /// Changes the agent's turn, if it has one, and keeps the count of bytes true.
    fn change<T>(&mut self, agent: u64, change: impl FnOnce(&mut Turn) -> T) -> Option<T> {
        let place = self.place(agent).ok()?;
        let turn = self.turns.get_mut(place)?;
        self.bytes -= turn.bytes();
        let result = change(turn);
        self.bytes += turn.bytes();
        Some(result)
    }

    fn place(&self, agent: u64) -> Result<usize, usize> {
        self.turns.binary_search_by_key(&agent, |turn| turn.agent)
    }
}

impl Turn {
    fn new(agent: u64, name: Option<u64>, first_event: u64) -> Self {
        Self { agent, name, first_event, ..Self::default() }
    }

    /// The attempt that `call` is a retry of.
    pub fn retried(&self, call: &HashedCall) -> Option<Attempt> {
        self.attempts.get(&call.retry_key()?).copied()
    }

    /// Whether a call that names its turn so is in this one.
    fn includes(&self, name: Option<u64>) -> bool {
        name.is_none() || name == self.name
    }

    fn bytes(&self) -> usize {
        size::of_turn(self.counts.len(), self.attempts.len())
    }

    fn record(
        &mut self,
        call: &HashedCall,
        had_approval: bool,
        limit: usize,
    ) -> Result<(Attempt, bool), SessionError> {
        if let Some(attempt) = self.retried(call) {
            return Ok((attempt, false));
        }
        let attempt = Attempt { repeats: self.repeats(call), had_approval };
        self.count(call, attempt.repeats, limit)?;
        if let Some(key) = call.retry_key() {
            // After this a late retry counts as a repeat, which only holds more.
            if self.attempts.len() >= limit.saturating_mul(2) {
                self.attempts.clear();
            }
            self.attempts.insert(key, attempt);
        }
        Ok((attempt, attempt.repeats == 1))
    }

    /// How often `call` will have been made once it is counted.
    fn repeats(&self, call: &HashedCall) -> u16 {
        let earlier = self.counts.get(&call.content);
        let earlier = match call.kind {
            CallKind::Poll => return 0,
            CallKind::Plain => earlier.filter(|count| count.edits == self.edits),
            CallKind::Edit | CallKind::DoubtfulEdit => earlier,
        };
        earlier.map_or(1, |count| count.times.saturating_add(1))
    }

    fn count(&mut self, call: &HashedCall, times: u16, limit: usize) -> Result<(), SessionError> {
        if call.kind == CallKind::Poll {
            return Ok(());
        }
        if self.counts.len() >= limit && !self.counts.contains_key(&call.content) {
            return Err(SessionError::Limit(format!(
                "a turn holds at most {limit} distinct calls; start a new turn"
            )));
        }
        if call.kind == CallKind::Edit && times == 1 {
            self.progress();
        }
        self.counts.insert(call.content, Repeats { times, edits: self.edits });
        Ok(())
    }

    fn progress(&mut self) {
        self.edits = self.edits.wrapping_add(1);
    }
}

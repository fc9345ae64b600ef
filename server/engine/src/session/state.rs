//! The state machine: a session, and what each event does to it.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::consent::Consent;
use super::event::{Call, Change};
use super::turn::{Attempt, Turn};
use super::{Event, Grant, Limits, Refusal};
use crate::SessionState;

/// One session. The default has had no event.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Session {
    /// Its first event, which tells it from an earlier session of the same name.
    birth: Option<u64>,
    /// Sorted by agent.
    turns: Vec<Turn>,
    /// Boxed, since most sessions have none.
    consent: Option<Box<Consent>>,
}

/// What came of an event.
#[derive(Debug, Default)]
pub struct Outcome {
    /// The ids of the grants that it made.
    pub grant_ids: Vec<String>,
    pub(super) standing: SessionState,
    pub(super) birth: u64,
    /// The call was not made before in this turn.
    pub(super) is_new: bool,
}

impl Session {
    /// Takes the next event. The result depends on the events alone, never on a clock or setting.
    pub fn apply(&mut self, event: &Event) -> Result<Outcome, Refusal> {
        let &Event { id, time, limits, ref change } = event;
        let mut outcome = Outcome::default();
        if !event.is_dry_run() {
            outcome.birth = *self.birth.get_or_insert(id);
        }
        match change {
            Change::Call(call) => {
                let (attempt, is_new) = self.record(call, limits)?;
                outcome.standing = self.standing(attempt, time);
                outcome.is_new = is_new;
            }
            Change::DryRun(call) => outcome.standing = self.standing(self.foresee(call), time),
            Change::Denied { agent, turn } => {
                if let Some(current) = self.turn(*agent).filter(|current| !current.includes(*turn))
                {
                    *current = Turn::new(*agent, *turn);
                }
            }
            Change::Progress { agent } => {
                if let Some(turn) = self.turn(*agent) {
                    turn.progress();
                }
            }
            Change::ResetTurn { agent } => self.turns.retain(|turn| turn.agent != *agent),
            Change::Grant(grants) => {
                outcome.grant_ids = self.consent().grant(grants, limits.grants, time)?;
            }
            Change::Revoke { grant_id } => self.consent().revoke(grant_id, time)?,
            Change::Resolve { ticket, approved } if ticket.birth == outcome.birth => {
                self.consent().answer(*ticket, *approved, limits.answers)?;
            }
            Change::Resolve { .. } => return Err(Refusal::unknown_ask()),
        }
        Ok(outcome)
    }

    /// The live grants, oldest first.
    pub fn grants(&self, now: SystemTime) -> Vec<Grant> {
        self.consent.iter().flat_map(|consent| consent.grants(now)).cloned().collect()
    }

    /// Counts a call and spends its approval. Also says whether it is new in its turn.
    fn record(&mut self, call: &Call, limits: Limits) -> Result<(Attempt, bool), Refusal> {
        let place = self.place(call.agent).or_else(|place| {
            (self.turns.len() < limits.agents).then(|| self.add_turn(place, call)).ok_or(())
        });
        let Some(turn) = place.ok().and_then(|place| self.turns.get_mut(place)) else {
            return Err(Refusal::Limit(format!(
                "a session holds at most {} agents; reset the turns of those that are finished",
                limits.agents
            )));
        };
        if !turn.includes(call.turn) {
            *turn = Turn::new(call.agent, call.turn);
        }
        let retried = turn.retried(call);
        let mut attempt =
            retried.unwrap_or(Attempt { repeats: turn.repeats(call), approved: false });
        if retried.is_none() {
            turn.count(call, limits.turn_calls)?;
        }
        if !attempt.approved {
            attempt.approved = self.consent.as_mut().is_some_and(|given| given.spend(call.binding));
        }
        turn.remember(call, attempt, limits.turn_calls);
        Ok((attempt, retried.is_none() && attempt.repeats == 1))
    }

    /// What [`record`](Self::record) would tell a call.
    fn foresee(&self, call: &Call) -> Attempt {
        let fresh = Turn::default();
        let turn = self.place(call.agent).ok().and_then(|place| self.turns.get(place));
        let turn = turn.filter(|turn| turn.includes(call.turn)).unwrap_or(&fresh);
        let mut attempt =
            turn.retried(call).unwrap_or(Attempt { repeats: turn.repeats(call), approved: false });
        attempt.approved |= self.consent.as_ref().is_some_and(|given| given.approves(call.binding));
        attempt
    }

    fn standing(
        &mut self,
        Attempt { repeats, approved }: Attempt,
        now: SystemTime,
    ) -> SessionState {
        let grants = self.consent.as_mut().and_then(|consent| consent.compiled(now));
        // A count that has saturated is past any limit.
        let repeats = if repeats == u16::MAX { u32::MAX } else { repeats.into() };
        SessionState {
            grants,
            repeats,
            answer: approved.then_some(crate::Answer::Approved),
            degraded: false,
        }
    }

    fn add_turn(&mut self, place: usize, call: &Call) -> usize {
        // Most sessions have one agent, and a Vec would make room for four.
        if self.turns.is_empty() {
            self.turns.reserve_exact(1);
        }
        self.turns.insert(place, Turn::new(call.agent, call.turn));
        place
    }

    fn place(&self, agent: u64) -> Result<usize, usize> {
        self.turns.binary_search_by_key(&agent, |turn| turn.agent)
    }

    fn turn(&mut self, agent: u64) -> Option<&mut Turn> {
        self.place(agent).ok().and_then(|place| self.turns.get_mut(place))
    }

    fn consent(&mut self) -> &mut Consent {
        self.consent.get_or_insert_default()
    }
}

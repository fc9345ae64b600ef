//! The state machine: a session, and what each event does to it.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::answers::{Answers, Query};
use super::call::HashedCall;
use super::event::Change;
use super::grants::GrantList;
use super::turn::{Attempt, Turns};
use super::{AskStatus, Event, Grant, Secret, SessionError, size};
use crate::{Answer, SessionState};

/// One session. The default has had no event.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Session {
    /// Tells it from an earlier session of the same name.
    first_event: Option<u64>,
    /// Its first event was a start, so it holds all that its agents have done.
    is_started: bool,
    turns: Turns,
    // Boxed, since most sessions have neither.
    grants: Option<Box<GrantList>>,
    answers: Option<Box<Answers>>,
}

/// What came of an event.
#[derive(Debug, Default)]
pub struct Applied {
    /// The ids of the grants that it made.
    pub grant_ids: Vec<String>,
    pub(super) state: SessionState,
    pub(super) first_event: u64,
    /// The call was not made before in this turn.
    pub(super) is_new: bool,
    /// The call has an approval, which does not count until it is spent.
    pub(super) has_approval: bool,
}

impl Session {
    /// Takes the next event. The result depends on the events alone, never on a clock or setting.
    pub fn apply(&mut self, event: &Event) -> Result<Applied, SessionError> {
        let &Event { id, time, limits, ref change } = event;
        let mut applied = Applied::default();
        let is_first = self.first_event.is_none();
        if !event.is_dry_run() {
            applied.first_event = *self.first_event.get_or_insert(id);
            self.drop_lapsed_grants(time);
        }
        match change {
            Change::Start => self.is_started |= is_first,
            Change::Call(call) => {
                self.turns.follow(call.agent, call.turn, id);
                let answer = self.answer(call);
                if answer.as_ref().is_some_and(denies) {
                    applied.state.answer = answer;
                    return Ok(applied);
                }
                applied.has_approval = answer.is_some();
                let (attempt, is_new) =
                    self.turns.record(call, applied.has_approval, id, limits)?;
                applied.state = self.state(attempt.repeats, None, time);
                applied.is_new = is_new;
            }
            Change::DryRun(call) => {
                applied.state = self.state(self.turns.repeats(call), self.answer(call), time);
            }
            Change::Spend(call) => {
                let query = self.query(call);
                applied.state.answer = self.answers.as_mut().and_then(|all| all.spend(query, id));
            }
            Change::CancelSpend { call, event } => {
                if let Some(answers) = &mut self.answers {
                    answers.cancel(*call, *event);
                }
            }
            Change::Denied { agent, turn } => self.turns.follow(*agent, *turn, id),
            Change::Progress { agent } => self.turns.progress(*agent),
            Change::ResetTurn { agent } => self.turns.reset(*agent),
            Change::DeniedDryRun | Change::DropLapsed => {}
            Change::Grant(new) => {
                applied.grant_ids = self.grants.get_or_insert_default().add(new, limits.grants)?;
            }
            Change::Revoke { grant_id } => {
                self.grants.as_mut().ok_or_else(SessionError::unknown_grant)?.revoke(grant_id)?;
            }
            Change::Resolve { ask, rejection } => {
                if ask.first_event != applied.first_event {
                    return Err(SessionError::unknown_ask());
                }
                let turn = ask.agent.and_then(|agent| self.turns.current(agent, None));
                let turn = turn.map(|turn| turn.first_event);
                let answers = self.answers.get_or_insert_default();
                answers.add(*ask, rejection.as_deref(), turn, limits.answers)?;
            }
        }
        Ok(applied)
    }

    /// The live grants, oldest first.
    pub fn grants(&self, now: SystemTime) -> Vec<Grant> {
        self.grants.iter().flat_map(|grants| grants.live(now)).cloned().collect()
    }

    /// What it knows of the ask with this id, which was made with `secret`.
    pub fn ask_status(&self, secret: &Secret, decision_id: &str) -> AskStatus {
        let ask = secret.open(decision_id).filter(|ask| Some(ask.first_event) == self.first_event);
        match (ask, &self.answers) {
            (None, _) => AskStatus::Unknown,
            (Some(_), None) => AskStatus::Unanswered,
            (Some(ask), Some(answers)) => answers.status(ask),
        }
    }

    /// When the first of its grants lapses.
    pub fn next_lapse(&self) -> Option<SystemTime> {
        self.grants.as_ref()?.next_lapse()
    }

    /// The memory that it counts for.
    pub fn bytes(&self) -> usize {
        let grants = self.grants.as_ref().map_or(0, |grants| grants.bytes());
        let answers = self.answers.as_ref().map_or(0, |answers| answers.bytes());
        size::SESSION + self.turns.bytes() + grants + answers
    }

    /// The bytes of grants that the next call has to go through, since they have changed.
    pub fn stale_bytes(&self, now: SystemTime) -> usize {
        self.grants
            .as_ref()
            .filter(|grants| grants.is_stale(now))
            .map_or(0, |grants| grants.bytes())
    }

    /// The answer that denies the event's call, if it is a call and one does.
    pub fn denial(&self, event: &Event) -> Option<Answer> {
        match &event.change {
            Change::Call(call) | Change::DryRun(call) => self.answer(call).filter(denies),
            _ => None,
        }
    }

    pub(super) fn drop_lapsed_grants(&mut self, now: SystemTime) {
        if let Some(grants) = &mut self.grants {
            grants.drop_lapsed(now);
        }
    }

    fn answer(&self, call: &HashedCall) -> Option<Answer> {
        self.answers.as_ref()?.peek(self.query(call))
    }

    fn query<'c>(&self, call: &'c HashedCall) -> Query<'c> {
        let turn = self.turns.current(call.agent, call.turn);
        // A `call_id` that was made before the approval is another call, which waits for its own.
        let earlier = turn.filter(|_| call.call_id.is_some()).and_then(|turn| turn.retried(call));
        Query {
            call,
            turn: turn.map(|turn| turn.first_event),
            takes_any_approval: earlier.is_none_or(|Attempt { had_approval, .. }| had_approval),
        }
    }

    fn state(&mut self, repeats: u16, answer: Option<Answer>, now: SystemTime) -> SessionState {
        let grants = self.grants.as_mut().and_then(|grants| grants.compiled(now));
        // A count that has saturated is past any limit.
        let repeats = if repeats == u16::MAX { u32::MAX } else { repeats.into() };
        SessionState { grants, repeats, answer, degraded: false }
    }
}

fn denies(answer: &Answer) -> bool {
    *answer != Answer::Approved
}

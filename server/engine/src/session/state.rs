//! The state machine: a session, and what each event does to it.

use std::num::NonZero;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::answers::{Answers, Lookup};
use super::call::HashedCall;
use super::event::Change;
use super::grants::GrantList;
use super::ledger::{Assessment, Ledger};
use super::receipts::Claim;
use super::stakes::Stakes;
use super::turn::{Attempt, Turns};
use super::{AskStatus, Event, Grant, Secret, SessionError, size};
use crate::decide::Prospect;
use crate::{Answer, SessionState};

/// One session. The default has had no event.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Session {
    first_event: Option<FirstEvent>,
    turns: Turns,
    // Boxed, since most sessions have none of these.
    grants: Option<Box<GrantList>>,
    answers: Option<Box<Answers>>,
    ledger: Option<Box<Ledger>>,
}

/// Tells a session from an earlier one of the same name. It is the event's id but for two bits, so
/// that it is one word in every session.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct FirstEvent(NonZero<u64>);

impl FirstEvent {
    const IS_START: u64 = 0b10;

    fn new(event: &Event) -> Self {
        let kind = if matches!(event.change, Change::Start) { Self::IS_START } else { 0 };
        Self(NonZero::<u64>::MIN | (event.id & !Self::IS_START) | kind)
    }

    /// Whether the session holds all that its agents have done.
    fn is_start(self) -> bool {
        self.0.get() & Self::IS_START != 0
    }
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
    /// The call would count or mark, and has not, since that depends on its verdict.
    pub(super) is_unsettled: bool,
    /// The session's past denies the call, whatever else is said of it.
    pub(super) is_denied: bool,
    /// The number of the ask that the same request was given before.
    pub(super) earlier_ask_number: Option<u64>,
}

impl Applied {
    fn note(&mut self, assessment: Assessment<'_>) {
        self.earlier_ask_number = assessment.earlier_ask_number;
        self.is_denied = assessment.prospect == Prospect::Denied;
        self.state.past = Some(Box::new(assessment.past));
    }

    /// Notes a call whose counts and marks, if it has any, must wait for its verdict.
    fn leave_unsettled(&mut self, assessment: Assessment<'_>) {
        self.is_unsettled = assessment.stakes.would_write();
        self.note(assessment);
    }
}

impl Session {
    /// Takes the next event. The result depends on the events alone, never on a clock or setting.
    pub fn apply(&mut self, event: &Event) -> Result<Applied, SessionError> {
        let &Event { id, time, limits, ref change, ref stakes } = event;
        let stakes = stakes.as_deref();
        let mut applied = Applied::default();
        if !event.is_dry_run() {
            let first = self.first_event.get_or_insert_with(|| FirstEvent::new(event));
            applied.first_event = first.0.get();
            self.drop_lapsed_grants(time);
        }
        match change {
            Change::Call(call) => self.take_call(event, call, &mut applied)?,
            Change::DryRun(call) => {
                applied.state = self.state(self.turns.repeats(call), self.answer(call), time);
                if let Some(stakes) = stakes {
                    applied.note(self.assess(stakes, self.claim(call, stakes)));
                }
            }
            Change::Spend(call) => self.spend(event, call, &mut applied)?,
            Change::Settle { call, first_event } => {
                // In another session of the same name it learns no past, and so is held.
                if let Some(stakes) = stakes.filter(|_| *first_event == applied.first_event) {
                    let claim = Claim { approval: None, ..self.claim(call, stakes) };
                    let assessment = self.assess(stakes, claim);
                    self.enter_unless_denied(event, assessment, claim, &mut applied)?;
                }
            }
            Change::CancelSpend { call, event } => {
                if let Some(answers) = &mut self.answers {
                    answers.cancel(*call, *event);
                }
            }
            Change::Denied { agent, turn } => self.turns.follow(*agent, *turn, id),
            Change::Progress { agent } => self.turns.progress(*agent),
            Change::ResetTurn { agent } => self.turns.reset(*agent),
            Change::Start | Change::DeniedDryRun | Change::DropLapsed => {}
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
                if let Some(ledger) = self.ledger.as_mut().filter(|_| rejection.is_some()) {
                    ledger.give_back(ask.key());
                }
            }
            Change::RecordRun { ask } => {
                if ask.first_event != applied.first_event {
                    return Err(SessionError::unknown_ask());
                }
                self.answers.get_or_insert_default().add_run(*ask, limits.answers)?;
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
        let first_event = self.first_event.map(|first| first.0.get());
        let ask = secret.open(decision_id).filter(|ask| Some(ask.first_event) == first_event);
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
        let ledger = self.ledger.as_ref().map_or(0, |ledger| ledger.bytes());
        size::SESSION + self.turns.bytes() + grants + answers + ledger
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

    fn take_call(
        &mut self,
        event: &Event,
        call: &HashedCall,
        applied: &mut Applied,
    ) -> Result<(), SessionError> {
        self.turns.follow(call.agent, call.turn, event.id);
        let answer = self.answer(call);
        let stakes = event.stakes.as_deref();
        let claim = stakes.map(|stakes| self.claim(call, stakes));
        let assessment = stakes.zip(claim).map(|(stakes, claim)| self.assess(stakes, claim));
        if answer.as_ref().is_some_and(denies) {
            applied.state.answer = answer;
            if let Some(assessment) = assessment {
                applied.note(assessment);
            }
            return Ok(());
        }
        applied.has_approval = answer.is_some();

        // Like any call that a rule denies, one that the past denies is no repeat and no progress.
        let mut repeats = 0;
        if assessment.as_ref().is_none_or(|assessment| assessment.prospect != Prospect::Denied) {
            let (attempt, is_new) =
                self.turns.record(call, applied.has_approval, event.id, event.limits)?;
            (repeats, applied.is_new) = (attempt.repeats, is_new);
        }
        applied.state = self.state(repeats, None, event.time);

        let (Some(stakes), Some(claim), Some(mut assessment)) = (stakes, claim, assessment) else {
            return Ok(());
        };
        if applied.has_approval {
            // The spend enters it.
            applied.leave_unsettled(assessment);
            return Ok(());
        }
        let is_held = applied.state.repeats >= stakes.repeat_limit;
        if is_held || (assessment.prospect == Prospect::SoftAsk && applied.state.grants.is_none()) {
            assessment.prospect = assessment.prospect.max(Prospect::Asks);
        }
        if assessment.prospect == Prospect::SoftAsk
            && call.call_id.is_some()
            && stakes.would_write()
        {
            // A call that waits counts once, and only its verdict says whether a grant covers it.
            applied.leave_unsettled(assessment);
            return Ok(());
        }
        self.enter_unless_denied(event, assessment, claim, applied)
    }

    fn spend(
        &mut self,
        event: &Event,
        call: &HashedCall,
        applied: &mut Applied,
    ) -> Result<(), SessionError> {
        if let Some(stakes) = event.stakes.as_deref() {
            let claim = self.claim(call, stakes);
            let assessment = self.assess(stakes, claim);
            applied.is_unsettled = stakes.would_write();
            if claim.approval.is_none() {
                applied.note(assessment);
            } else if assessment.prospect >= Prospect::MayBeDenied {
                // The past has changed since the call was decided. No approval is spent on a deny.
                applied.has_approval = true;
                applied.state.answer = Some(Answer::Approved);
                applied.note(assessment);
                return Ok(());
            } else {
                self.enter(event, assessment, claim, applied)?;
            }
        }
        let lookup = self.lookup(call);
        applied.state.answer = self.answers.as_mut().and_then(|all| all.spend(lookup, event.id));
        Ok(())
    }

    fn claim<'c>(&self, call: &'c HashedCall, stakes: &Stakes) -> Claim<'c> {
        let approval = self.answers.as_ref().and_then(|all| all.approval(self.lookup(call)));
        Claim { call, ask: (call.identity, stakes.ask_number, call.place), approval }
    }

    fn assess<'s>(&self, stakes: &'s Stakes, claim: Claim<'_>) -> Assessment<'s> {
        let is_started = self.first_event.is_some_and(FirstEvent::is_start);
        self.ledger.as_deref().unwrap_or(&Ledger::default()).assess(stakes, claim, is_started)
    }

    fn enter_unless_denied(
        &mut self,
        event: &Event,
        assessment: Assessment<'_>,
        claim: Claim<'_>,
        applied: &mut Applied,
    ) -> Result<(), SessionError> {
        let stakes = assessment.stakes;
        if assessment.prospect >= Prospect::MayBeDenied
            || (stakes.headless && assessment.prospect > Prospect::Runs)
        {
            applied.leave_unsettled(assessment);
            return Ok(());
        }
        self.enter(event, assessment, claim, applied)
    }

    fn enter(
        &mut self,
        event: &Event,
        assessment: Assessment<'_>,
        claim: Claim<'_>,
        applied: &mut Applied,
    ) -> Result<(), SessionError> {
        if assessment.stakes.growth() > 0 {
            self.ledger.get_or_insert_default().enter(&assessment, claim, event.id)?;
        }
        applied.is_unsettled = false;
        applied.note(assessment);
        Ok(())
    }

    fn answer(&self, call: &HashedCall) -> Option<Answer> {
        self.answers.as_ref()?.peek(self.lookup(call))
    }

    fn lookup<'c>(&self, call: &'c HashedCall) -> Lookup<'c> {
        let turn = self.turns.current(call.agent, call.turn);
        // A `call_id` that was made before the approval is another call, which waits for its own.
        let earlier = turn.filter(|_| call.call_id.is_some()).and_then(|turn| turn.retried(call));
        Lookup {
            call,
            turn: turn.map(|turn| turn.first_event),
            takes_any_approval: earlier.is_none_or(|Attempt { had_approval, .. }| had_approval),
        }
    }

    fn state(&mut self, repeats: u16, answer: Option<Answer>, now: SystemTime) -> SessionState {
        let grants = self.grants.as_mut().and_then(|grants| grants.compiled(now));
        // A count that has saturated is past any limit.
        let repeats = if repeats == u16::MAX { u32::MAX } else { repeats.into() };
        SessionState { grants, repeats, answer, ..SessionState::default() }
    }
}

fn denies(answer: &Answer) -> bool {
    *answer != Answer::Approved
}

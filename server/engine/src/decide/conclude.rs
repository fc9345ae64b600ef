//! From a judgement and its session to the decision: grants → mode → holds → answers → headless.

use std::sync::Arc;

use bumpalo::collections::Vec as List;
use callgate_model::{Arena, Certainty, Role, Scratch};
use foldhash::HashSet;

use super::past::{Past, UnknownPast};
use super::roles::Need;
use super::ruling::{Basis, Outcome, RuledAction, Ruling};
use super::{Grants, Judgement, reason, suggest};
use crate::decision::{Cause, Decision, RuleRef, Step, Verdict};
use crate::matcher::MatchContext;
use crate::request::Mode;
use crate::rule::Effect;

/// What a byte of the reply costs: it is copied, encoded and sent. A share pays for some 3 MB.
const REPLY_STEPS: usize = 16;
/// What a step of the trace weighs, besides its text.
const STEP_BYTES: usize = 64;

/// What a call's session adds to its judgement. The default is no session.
#[derive(Clone, Debug, Default)]
pub struct SessionState {
    /// The session's live grants.
    pub grants: Option<Arc<Grants>>,
    /// How many times this call has been made in this turn, this time included.
    pub repeats: u32,
    /// What a person's answer means for this call.
    pub answer: Option<Answer>,
    /// The session could not be read. A person may have rejected the call, so no mode lifts an ask.
    pub degraded: bool,
    /// The session's counts and marks, if it was asked for them and has answered.
    pub past: Option<Box<Past>>,
}

/// What a person's answer to an ask means for a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// The approval is spent on this request.
    Approved,
    /// The approval was spent on another request.
    AlreadyRun,
    /// The call was rejected.
    Rejected {
        /// What the person said, if anything.
        note: Arc<str>,
    },
}

impl Judgement<'_> {
    /// Applies the session's past, grants, the mode, holds, a person's answer and headless.
    pub fn conclude(&self, session: &SessionState) -> Decision {
        let mut decision = match self.concerns() {
            Some(concerns) => self.conclude_by_past(&concerns.all, session),
            None => self.conclude_as_judged(session, None),
        };
        self.add_shadow(&mut decision, session);
        decision
    }

    /// The strictest outcome that no grant lifts, whatever the mode.
    pub(super) fn outcome_after_grants(&self, session: &SessionState) -> Outcome {
        let arena = Arena::new();
        let context = &self.match_context(&arena);
        // No mode lifts an ask in a degraded session.
        let grants = session.grants.clone();
        let session = &SessionState { grants, degraded: true, ..SessionState::default() };
        let outcomes = self.lifted(session, context).iter().map(|each| each.ruling.outcome);
        outcomes.fold(Outcome::Allow, Outcome::max)
    }

    pub(super) fn conclude_as_judged(
        &self,
        session: &SessionState,
        unknown_past: Option<UnknownPast<'_>>,
    ) -> Decision {
        self.budget.next_share();
        let arena = Arena::new();
        let context = &self.match_context(&arena);
        let actions = self.lifted(session, context);
        let trace = if self.request.explain { self.trace(actions) } else { Vec::new() };
        let mut deciding = self.deciding(actions, session, unknown_past.as_ref());
        let mut decision = self.reply(&deciding, actions);
        // Running out over the reply holds the call, as it does anywhere else.
        if self.budget.ran_out() && deciding.ruling.outcome < Outcome::Hold {
            deciding = self.deciding(actions, session, unknown_past.as_ref());
            decision = self.reply(&deciding, actions);
        }
        decision.trace = trace;

        if decision.verdict == Verdict::Ask && self.request.headless {
            (decision.verdict, decision.cause) = (Verdict::Deny, Cause::Headless);
            decision.reason.push_str(" Nobody can be asked in a headless run, so it is denied.");
        } else if deciding.ruling.outcome == Outcome::SoftAsk {
            decision.suggestions = suggest::for_call(self, actions, context);
            decision.deferrable = self.is_deferrable(actions, context, session);
        }
        decision
    }

    fn reply(&self, deciding: &RuledAction<'_>, actions: &[RuledAction<'_>]) -> Decision {
        let verdict = deciding.ruling.outcome.verdict();
        let missed = self.notes.missed_by(deciding.action);
        let (reason, quotations) = reason::of_call(deciding, missed, actions, self.tool);
        let rule = deciding.rule();
        // These two are given even if they cannot be paid for.
        let _ = self
            .budget
            .charge(REPLY_STEPS * (reason.len() + rule.as_ref().map_or(0, RuleRef::size)));
        let messages = self.messages(verdict);
        Decision {
            quotations,
            rule,
            messages,
            ..Decision::new(verdict, deciding.ruling.cause(), reason)
        }
    }

    /// For a caller that has offered to look at its disk, the reply that asks it to, if what is
    /// there could matter. It is a deny, in case it is taken for a decision.
    pub fn request_to_look(&self) -> Option<Decision> {
        if self.looks.is_empty() || self.is_denied() {
            return None;
        }
        let reason = "This call is not decided yet, because that depends on what is on the disk.";
        let undecided = Decision::new(Verdict::Deny, Cause::Unreadable, reason.into());
        Some(Decision { looks: self.looks.clone(), ..undecided })
    }

    /// Whether the call is sure to end as a headless deny, unless a grant or approval lifts it.
    pub(crate) fn is_unanswerable(&self) -> bool {
        let is_left = |each: &RuledAction<'_>| {
            each.ruling.outcome > Outcome::Allow && !self.mode_lifts(each.ruling.outcome)
        };
        self.request.headless && (self.budget.ran_out() || self.actions.iter().any(is_left))
    }

    fn match_context<'s>(&'s self, arena: &'s Arena) -> MatchContext<'s> {
        MatchContext {
            scratch: Scratch { arena, budget: self.budget },
            home: self.home,
            commands: self.commands,
            programs: self.policy.programs(),
        }
    }

    pub(super) fn mode_lifts(&self, outcome: Outcome) -> bool {
        self.request.mode != Mode::Standard
            && matches!(outcome, Outcome::SoftAsk | Outcome::FirmAsk)
    }

    /// The actions, with their rulings after grants and the mode.
    fn lifted<'s>(
        &'s self,
        session: &'s SessionState,
        context: &'s MatchContext<'s>,
    ) -> &'s [RuledAction<'s>] {
        if session.grants.is_none() && self.request.mode == Mode::Standard {
            return self.actions;
        }
        let mut actions = List::from_iter_in(self.actions.iter().copied(), context.scratch.arena);
        for each in &mut actions {
            let grants =
                session.grants.as_deref().filter(|_| each.ruling.outcome == Outcome::SoftAsk);
            if let Some(grant) = grants.and_then(|grants| grants.lifting(each, self.tool, context))
            {
                each.ruling = Ruling::new(Outcome::Allow, Basis::Grant(grant));
            } else if self.mode_lifts(each.ruling.outcome) && !session.degraded {
                each.ruling = Ruling::new(Outcome::Allow, Basis::Mode);
            }
        }
        actions.into_bump_slice()
    }

    /// The ruling that decides the call, on the action that it is about.
    fn deciding<'s>(
        &'s self,
        actions: &[RuledAction<'s>],
        session: &'s SessionState,
        unknown_past: Option<&'s UnknownPast<'s>>,
    ) -> RuledAction<'s> {
        let strictest = actions
            .iter()
            .copied()
            .reduce(|best, next| if weight(&next) > weight(&best) { next } else { best });
        let mut deciding = strictest.unwrap_or_else(|| RuledAction::unread(self.tool));
        let hold = |basis| Ruling::new(Outcome::Hold, basis);
        let mut ruling = deciding.ruling;
        if let Some(unknown) = unknown_past {
            ruling = hold(Basis::UnknownPast(unknown)).or_stricter(ruling);
        }
        if self.budget.ran_out() {
            ruling = ruling.or_stricter(hold(Basis::Unreadable("it is too large to judge")));
        }
        if session.repeats >= self.policy.repeat_limit() {
            ruling = ruling.or_stricter(hold(Basis::Repeat(session.repeats)));
        }
        deciding.ruling = match (ruling.outcome.verdict(), &session.answer) {
            (Verdict::Deny, _) | (_, None) | (Verdict::Allow, Some(Answer::Approved)) => ruling,
            (Verdict::Ask, Some(Answer::Approved)) => Ruling::new(Outcome::Allow, Basis::Approval),
            (_, Some(Answer::AlreadyRun)) => Ruling::new(Outcome::Deny, Basis::AlreadyRun),
            (_, Some(Answer::Rejected { note })) => {
                Ruling::new(Outcome::Deny, Basis::Rejected(note))
            }
        };
        deciding
    }

    /// The messages of the matching rules that share the verdict.
    fn messages(&self, verdict: Verdict) -> Vec<String> {
        let effect = match verdict {
            _ if self.reminders.is_empty() || self.request.mode == Mode::Bypass => {
                return Vec::new();
            }
            Verdict::Ask => Effect::FirmAsk,
            Verdict::Allow => Effect::Allow,
            Verdict::Deny => Effect::Deny,
        };
        let (mut messages, mut seen) = (Vec::new(), HashSet::default());
        for (_, rule) in self.reminders.iter().filter(|(_, rule)| rule.effect == effect) {
            // The bucket format sends none with an ask.
            let is_sent = effect != Effect::FirmAsk || rule.conditions().is_some();
            let Some(message) = rule.message.as_deref().filter(|_| is_sent) else { continue };
            if self.budget.charge(REPLY_STEPS * message.len()).is_err() {
                break;
            }
            if seen.insert(message) {
                messages.push(message.into());
            }
        }
        messages
    }

    fn trace(&self, actions: &[RuledAction<'_>]) -> Vec<Step> {
        let (mut steps, mut seen) = (Vec::new(), HashSet::default());
        for each in actions {
            // A path that needs nothing is worth showing only where it decided something.
            let is_command = each.action.subject.command().is_some()
                && each.action.certainty != Certainty::Guess;
            if each.duty.need == Need::Nothing
                && !is_command
                && each.ruling.outcome == Outcome::Free
            {
                continue;
            }
            let step = each.step(self.tool);
            let bytes =
                STEP_BYTES + step.subject.len() + step.rule.as_ref().map_or(0, |rule| rule.size());
            if self.budget.charge(REPLY_STEPS * bytes).is_err() {
                break;
            }
            if seen.insert(step.clone()) {
                steps.push(step);
            }
        }
        steps
    }
}

/// Of equally strict rulings, the one that tells most is cited.
fn weight(ruled: &RuledAction<'_>) -> (Outcome, u8, bool) {
    let RuledAction { action, ruling, .. } = ruled;
    let telling = match ruling.basis {
        Basis::Unreadable(_) => 3,
        _ if action.certainty == Certainty::Guess => 0,
        Basis::Guard(_) | Basis::Mode => 2,
        Basis::Grant(_) => 1,
        _ => 0,
    };
    let is_central = matches!(action.role, Role::Main | Role::Helper);
    (ruling.outcome, telling, ruling.outcome > Outcome::Allow || is_central)
}

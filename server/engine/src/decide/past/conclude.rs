//! Concludes a call by what its session's past turns out to be.

use std::sync::Arc;

use callgate_model::{Arena, Escaped, Scratch};

use super::{Concern, Past};
use crate::condition::Limit;
use crate::condition::values::Decimal;
use crate::decide::judgement::Premises;
use crate::decide::ruling::Outcome;
use crate::decide::{Judgement, SessionState};
use crate::decision::{Decision, Verdict};
use crate::policy::Cited;
use crate::rule::Effect;

/// Why a call is held: its session's past is not known, or cannot be added to.
#[derive(Clone, Copy, Debug)]
pub(in crate::decide) struct UnknownPast<'a> {
    /// A rule that needs it.
    pub cited: Cited<'a>,
    /// Completes "…, and".
    pub why: &'static str,
}

/// What a past says of one concern.
#[derive(Clone, Default)]
pub(crate) struct Recalled {
    /// The session's part of the rule holds.
    pub holds: bool,
    /// A mark that passes the rule's test, if one does.
    pub label: Option<Arc<str>>,
    total: Decimal,
}

impl<'a> Judgement<'a> {
    /// What a past says of each concern. One of a shadow rule says nothing.
    pub(crate) fn recall_concerns(&self, past: &Past) -> Vec<Recalled> {
        self.concerns().map_or(Vec::new(), |concerns| self.recall(&concerns.all, past))
    }

    /// Concludes a call that these rules about the past match.
    pub(in crate::decide) fn conclude_by_past(
        &self,
        concerns: &[Concern<'a>],
        session: &SessionState,
    ) -> Decision {
        self.budget.next_share();
        let recalled = self.recall(concerns, session.past.as_deref().unwrap_or(&Past::default()));
        let unknown = self.unknown_past(concerns, session);
        let holding = holding(concerns, &recalled);
        let mut decision = self.judged_with(&holding, |it| it.conclude_as_judged(session, unknown));
        if unknown.is_none() && decision.verdict != Verdict::Allow {
            self.add_grounds(&mut decision, concerns, &recalled);
        }
        // An ask that a mark has brought back, or may have, does not come from a default alone.
        let is_known = session.past.as_ref().is_some_and(|past| past.is_started);
        for (concern, recalled) in concerns.iter().zip(&recalled) {
            if self.enforces(concern) && concern.can_stop() && (recalled.holds || !is_known) {
                decision.deferrable = false;
            }
        }
        decision
    }

    fn recall(&self, concerns: &[Concern<'_>], past: &Past) -> Vec<Recalled> {
        let scratch = Scratch { arena: &Arena::new(), budget: self.budget };
        let shadow_marks = if self.enforces_shadows { past.shadow_marks.as_slice() } else { &[] };
        let mut all = Vec::with_capacity(concerns.len());
        for (index, concern) in concerns.iter().enumerate() {
            let mut recalled = Recalled::default();
            if self.enforces(concern) {
                recalled.total = past.totals.get(index).copied().unwrap_or(Decimal::ZERO);
                let mut marks = past.marks.iter().chain(shadow_marks);
                recalled.label = marks.find(|mark| concern.is_met_by(mark, scratch)).cloned();
                recalled.holds = (concern.needed_labels.is_none() || recalled.label.is_some())
                    && concern.count.is_none_or(|count| count.is_past_limit(recalled.total));
            }
            all.push(recalled);
        }
        all
    }

    fn enforces(&self, concern: &Concern<'_>) -> bool {
        self.enforces_shadows || !concern.conditions.shadow
    }

    /// Shows `look` the call as it is judged if the session's part of these rules holds.
    fn judged_with<T>(
        &self,
        holding: &[&Concern<'_>],
        look: impl FnOnce(&Judgement<'_>) -> T,
    ) -> T {
        if holding.is_empty() {
            return look(self);
        }
        let scratch = Scratch { arena: &Arena::new(), budget: self.budget };
        let conditions = holding.iter().map(|concern| concern.conditions);
        let premises = Premises::new(self.enforces_shadows, conditions);
        match Judgement::judge(scratch, self.policy, &self.request, &premises) {
            Ok(judged) => look(&judged),
            // It was read before, so this cannot be. With its budget spent, the call is held.
            Err(_) => {
                let _ = self.budget.charge(usize::MAX);
                look(self)
            }
        }
    }

    /// Why the call is held for want of its session, if it is.
    fn unknown_past(
        &self,
        concerns: &[Concern<'a>],
        session: &SessionState,
    ) -> Option<UnknownPast<'a>> {
        let why = match &session.past {
            Some(past) if past.is_started => return None,
            Some(_) => "the session was not started with StartSession, or has been lost since",
            None if session.degraded => {
                "the store of the sessions that StartSession began does not answer"
            }
            None => "the call has no session that was started with StartSession",
        };
        let enforced = || concerns.iter().filter(|concern| self.enforces(concern));
        let unrecorded = enforced().find(|it| session.past.is_none() && it.would_write());
        if let Some(concern) = unrecorded {
            return Some(UnknownPast { cited: concern.cited, why });
        }

        // The verdict depends on the past if the best past and the worst differ in it.
        let if_clean = self.recall(concerns, &Past::default());
        let mut open = concerns.iter().zip(&if_clean).filter(|(_, recalled)| !recalled.holds);
        let (first, _) = open.find(|(concern, _)| concern.can_stop() && self.enforces(concern))?;
        let outcome = |judged: &Judgement<'_>| judged.outcome_after_grants(session);
        let best: Outcome = self.judged_with(&holding(concerns, &if_clean), outcome);
        let all = Vec::from_iter(enforced().filter(|concern| concern.can_stop()));
        (self.judged_with(&all, outcome) > best).then_some(UnknownPast { cited: first.cited, why })
    }

    /// Adds to a reason what in the past made the deciding rule apply, or else ended an allow.
    fn add_grounds(&self, decision: &mut Decision, concerns: &[Concern<'_>], all: &[Recalled]) {
        let holding = || concerns.iter().zip(all).filter(|(_, recalled)| recalled.holds);
        let is_cited = |concern: &Concern<'_>| {
            let Cited { file, rule, .. } = concern.cited;
            decision
                .rule
                .as_ref()
                .is_some_and(|it| it.file == file && it.location == *rule.location)
        };
        let deciding = holding().find(|(concern, _)| is_cited(concern));
        let ended = || holding().find(|(concern, _)| concern.cited.rule.effect == Effect::Allow);
        let Some((concern, Recalled { label, total, .. })) = deciding.or_else(ended) else {
            return;
        };
        let reason = &mut decision.reason;
        if let Some(label) = label {
            let ends = if deciding.is_none() { ", which ends an allow for this call" } else { "" };
            reason.push_str(&format!(" The session is marked `{}`{ends}.", Escaped(label)));
        }
        let Some(count) = concern.count else { return };
        match (count.amount, &concern.conditions.limit) {
            (None, Some(Limit::Sum { field, .. })) => reason.push_str(&format!(
                " `{:.120}` is missing, negative or not a number, which is past any limit.",
                Escaped(&field.to_string()).to_string()
            )),
            _ => reason.push_str(&format!(" The session has used {total} of {}.", count.max)),
        }
    }
}

/// The concerns that can stop a call, and whose session's part holds.
fn holding<'c, 'a>(concerns: &'c [Concern<'a>], recalled: &[Recalled]) -> Vec<&'c Concern<'a>> {
    let both = concerns.iter().zip(recalled);
    both.filter(|(concern, it)| it.holds && concern.can_stop())
        .map(|(concern, _)| concern)
        .collect()
}

//! What shadow rules would do. A call that one may be about is judged a second time, with them
//! enforced and on a budget of its own, so that they can change nothing by what they cost either.

use callgate_model::Scratch;
use callgate_model::sets::Look;

use super::judgement::Premises;
use super::ruling::Basis;
use super::{Judgement, SessionState};
use crate::decision::{Decision, Shadow, Step};
use crate::request::InvalidRequest;

impl<'a> Judgement<'a> {
    /// Judges the call again, if it has met a shadow rule.
    pub(super) fn judge_shadow(&mut self, scratch: Scratch<'a>) -> Result<(), InvalidRequest> {
        if !self.notes.met_shadow {
            return Ok(());
        }
        let budget = &*scratch.arena.alloc(self.budget.beside());
        let (scratch, premises) = (Scratch { budget, ..scratch }, &Premises::new(true, []));
        let shadow = Self::judge(scratch, self.policy, &self.request, premises)?;
        self.budget.account_for(budget);
        for look in &shadow.looks {
            if self.looks.len() < Look::MAX_PER_CALL && !self.looks.contains(look) {
                self.looks.push(look.clone());
            }
        }
        self.shadow = Some(Box::new(shadow));
        Ok(())
    }

    /// Adds what the verdict would have been if that differs, and to a trace what each shadow rule
    /// would have decided.
    pub(super) fn add_shadow(&self, decision: &mut Decision, session: &SessionState) {
        let Some(shadow) = &self.shadow else { return };
        let concerns = self.concerns().map_or(&[][..], |concerns| &concerns.all);
        let Decision { verdict, rule, reason, quotations, trace, .. } =
            shadow.conclude_by_past(concerns, session);
        self.budget.account_for(shadow.budget);
        if verdict != decision.verdict {
            decision.shadow = Some(Shadow { verdict, rule, reason, quotations });
        }
        let mut by_shadow_rules = foldhash::HashSet::default();
        for ruled in shadow.actions.iter().filter(|_| !trace.is_empty()) {
            let basis = match ruled.ruling.basis {
                Basis::InSet(set) => set.ruling.basis,
                basis => basis,
            };
            if let Basis::Rule(cited) = basis
                && cited.rule.is_shadow()
            {
                by_shadow_rules.insert((cited.file, &*cited.rule.location));
            }
        }
        for noted in shadow.notes.session_rules.iter().filter(|_| !trace.is_empty()) {
            if noted.cited.rule.is_shadow() {
                by_shadow_rules.insert((noted.cited.file, &*noted.cited.rule.location));
            }
        }
        for step in trace {
            let place = step.rule.as_ref().map(|rule| (&*rule.file, &*rule.location));
            if place.is_some_and(|place| by_shadow_rules.contains(&place)) {
                decision.trace.push(Step { action: "shadow", ..step });
            }
        }
    }
}

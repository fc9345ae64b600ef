//! What shadow rules would do. A call that one may be about is judged a second time, with them
//! enforced and on a budget of its own, so that they can change nothing by what they cost either.

use callgate_model::Scratch;
use callgate_model::sets::Look;
use foldhash::HashSet;

use super::judgement::Premises;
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
        if trace.is_empty() {
            return;
        }
        let ruling = shadow.actions.iter().filter_map(|each| each.ruling.cited());
        let noted = shadow.notes.session_rules.iter().map(|noted| noted.cited);
        let shadow_rules = ruling.chain(noted).filter(|cited| cited.rule.is_shadow());
        let by_shadow_rules =
            HashSet::from_iter(shadow_rules.map(|it| (it.file, &*it.rule.location)));
        for step in trace {
            let place = step.rule.as_ref().map(|rule| (&*rule.file, &*rule.location));
            if place.is_some_and(|place| by_shadow_rules.contains(&place)) {
                decision.trace.push(Step { action: "shadow", ..step });
            }
        }
    }
}

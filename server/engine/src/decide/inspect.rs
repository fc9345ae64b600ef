//! A judgement action by action, for a caller that draws its own conclusion.

use callgate_model::Action;
use callgate_model::sets::Look;

use super::Judgement;
use super::ruling::Outcome;
use crate::decision::Verdict;
use crate::rule::Rule;

impl<'a> Judgement<'a> {
    /// All that the call does or may do, by the row of any layer. An action may come twice.
    pub fn actions(&self) -> impl Iterator<Item = &'a Action<'a>> {
        self.outer_actions.iter().copied().chain(self.actions.iter().map(|each| each.action))
    }

    /// Each action that a rule denies or holds, with that rule and the verdict.
    pub fn stopped_actions(&self) -> Vec<(&'a Action<'a>, &'a Rule, Verdict)> {
        let mut stopped = Vec::new();
        for each in self.actions.iter().filter(|each| each.ruling.outcome >= Outcome::Hold) {
            if let Some(cited) = each.ruling.cited() {
                stopped.push((each.action, cited.rule, each.ruling.outcome.verdict()));
            }
        }
        stopped
    }

    /// What a caller that has offered to look at its disk should look for.
    pub fn looks(&self) -> &[Look] {
        &self.looks
    }

    /// Whether some action may not have been put to every rule.
    pub fn is_over_budget(&self) -> bool {
        self.budget.ran_out()
    }
}

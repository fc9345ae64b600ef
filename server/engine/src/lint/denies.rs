//! The denies of a layer that can still decide a call.

use super::{Linter, SAMPLE_STEPS, shadows};
use crate::format::Source;
use crate::policy::Cited;
use crate::rule::{Effect, Rule};
use crate::{Budget, Policy, RuleRef};

/// The denies of the innermost layer, but for those that the linter finds cancelled by a later rule.
/// One that the budget cannot pay to look at counts as live.
pub fn live_denies(policy: &Policy, budget: &Budget) -> Vec<RuleRef> {
    let mut live = Vec::new();
    for (file, rules) in policy.innermost_files() {
        let linter = Linter {
            policy,
            file_alone: &policy.with_only_file(file),
            source: Source::new(file, ""),
            budget,
            unsampled: Default::default(),
            by_name: rules.iter().map(|&rule| (name_of(rule), (rule, None))).collect(),
        };
        let others = rules.iter().filter(|rule| rule.effect != Effect::Deny);
        let last_other_rank = others.map(|rule| rule.rank).max();
        for entry in rules.chunk_by(|a, b| name_of(a) == name_of(b)) {
            let Some(&rule) =
                entry.iter().find(|rule| rule.effect == Effect::Deny && !rule.is_shadow())
            else {
                continue;
            };
            let is_cancelled = last_other_rank > Some(rule.rank)
                && budget.charge(SAMPLE_STEPS + 4 * rule.text.len()).is_ok()
                && shadows::is_cancelled(&linter, rule);
            if !is_cancelled {
                live.push(Cited::new(file, rule).to_ref());
            }
        }
    }
    live
}

fn name_of(rule: &Rule) -> (&str, &str) {
    (&rule.location, &rule.text)
}

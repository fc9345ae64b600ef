//! Gathers the rules about the past that match a call, and what the call would add to each.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::ptr;
use std::sync::Arc;

use callgate_model::text::fold_case;
use callgate_model::{Branch, Budget, Scratch};
use foldhash::HashMap;

use super::count::count_of;
use super::{Count, Prospect};
use crate::call::MAX_LAYERS;
use crate::condition::values::Decimal;
use crate::condition::{Check, Conditions, Field, Limit, Literal};
use crate::decide::Judgement;
use crate::decide::judgement::Premises;
use crate::decide::ruling::Outcome;
use crate::evaluator::Evaluator;
use crate::policy::Cited;
use crate::rule::Effect;

/// What a concern, and each of its labels, costs to send to a session and to fold there.
const CONCERN_STEPS: usize = 1000;
const LABEL_STEPS: usize = 200;

/// A rule with a limit, a label or a test of marks, which matches an action but for the session's part.
#[derive(Clone, Copy, Debug)]
pub(in crate::decide) struct SessionRule<'a> {
    /// That of its layer.
    pub depth: usize,
    pub cited: Cited<'a>,
    pub evaluator: &'a Evaluator,
    pub counted: Counted,
    pub branch: Option<&'a Branch<'a>>,
    /// What the action adds to the rule's `sum`. None if that is negative or in doubt.
    pub amount: Option<Decimal>,
    /// The action is neither a guess nor a file that a set only may have.
    pub is_sure: bool,
}

/// What counts as one, however often it is put to a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::decide) struct Counted {
    /// Each pass reads the same call anew.
    pub pass: usize,
    /// That of an action or of a set of files. None for the whole call.
    pub address: Option<usize>,
}

/// The rules about the past that match a call.
#[derive(Debug, Default)]
pub(crate) struct Concerns<'a> {
    pub all: Vec<Concern<'a>>,
    /// Where an enforced rule tests marks by a pattern, the labels that were put to it.
    pub tried_labels: Option<Vec<Arc<str>>>,
}

/// One such rule.
#[derive(Debug)]
pub(crate) struct Concern<'a> {
    depth: usize,
    pub(super) cited: Cited<'a>,
    evaluator: &'a Evaluator,
    pub conditions: &'a Conditions,
    /// If it tests marks, the labels that are known to pass, sorted.
    pub needed_labels: Option<Vec<Arc<str>>>,
    /// Its test of marks is a pattern, so other labels may pass too.
    has_pattern: bool,
    pub count: Option<Count>,
    /// The label that it puts on the session.
    pub label: Option<Arc<str>>,
    /// What becomes of the call if the session's part holds.
    pub prospect: Prospect,
}

impl<'a> Judgement<'a> {
    /// None if no rule about the past matches the call.
    pub(crate) fn concerns(&self) -> Option<&Concerns<'a>> {
        self.concerns.as_deref()
    }

    /// What becomes of the call as it was judged.
    pub(crate) fn prospect(&self) -> Prospect {
        let mut prospect = if self.budget.ran_out() { Prospect::Asks } else { Prospect::Runs };
        for each in self.actions {
            prospect = prospect.max(self.prospect_of(each.ruling.outcome));
        }
        prospect
    }

    /// The repeat count from which the call is held.
    pub(crate) fn repeat_limit(&self) -> u32 {
        self.policy.repeat_limit()
    }

    /// Turns the notes of this judgement, and of its shadow, into concerns.
    pub(in crate::decide) fn gather_concerns(&mut self, scratch: Scratch<'a>) {
        let shadow = self.shadow.as_deref().filter(|it| !it.notes.session_rules.is_empty());
        if (self.notes.session_rules.is_empty() && shadow.is_none()) || self.is_denied() {
            return;
        }
        let mut all = self.own_concerns(scratch);
        let has_pattern = all.iter().any(|concern| concern.has_pattern);
        let mut tried_labels = has_pattern.then(|| self.policy.labels().cloned().collect());
        if self.budget.ran_out() {
            // Some may not have been tried.
            tried_labels = tried_labels.map(|_| Vec::new());
        }
        self.weigh_allows(scratch, &mut all);
        if let Some(shadow) = shadow {
            all.extend(shadow.own_concerns(Scratch { budget: shadow.budget, ..scratch }));
            self.budget.account_for(shadow.budget);
        }
        self.concerns = Some(Box::new(Concerns { all, tried_labels }));
    }

    /// Those of the shadow rules, if this judgement enforces them, or else those of the others.
    fn own_concerns(&self, scratch: Scratch<'_>) -> Vec<Concern<'a>> {
        self.budget.next_share();
        let (mut by_rule, mut places) = (Vec::<Vec<SessionRule<'a>>>::new(), HashMap::default());
        for noted in &self.notes.session_rules {
            if noted.evaluator.conditions.shadow != self.enforces_shadows {
                continue;
            }
            let place = *places.entry(ptr::from_ref(noted.evaluator)).or_insert(by_rule.len());
            match by_rule.get_mut(place) {
                Some(matches) => matches.push(*noted),
                None => by_rule.push(vec![*noted]),
            }
        }
        by_rule.iter().filter_map(|matches| self.concern_of(matches, scratch)).collect()
    }

    /// The concern of one rule, from each time that it matched.
    fn concern_of(&self, matches: &[SessionRule<'a>], scratch: Scratch<'_>) -> Option<Concern<'a>> {
        let &SessionRule { depth, cited, evaluator, .. } = matches.first()?;
        let conditions = &*evaluator.conditions;
        // It is kept even if it cannot be paid for, since a person may approve the call.
        let _ = scratch.charge(CONCERN_STEPS);
        let mut concern = Concern {
            depth,
            cited,
            evaluator,
            conditions,
            needed_labels: None,
            has_pattern: false,
            count: conditions.limit.as_ref().map(|limit| count_of(limit, matches)),
            label: conditions.label.as_deref().map(|label| fold_case(label).into()),
            prospect: matches.iter().map(|noted| self.prospect_by(noted)).max()?,
        };
        if let Some(marks) = conditions.all().find(|each| each.field == Field::Marks) {
            let mut labels = plain_labels(&marks.test.checks, scratch.budget);
            if labels.is_none() {
                let known =
                    self.policy.labels().take_while(|_| scratch.charge(LABEL_STEPS).is_ok());
                let passing = known.filter(|it| concern.passes(it, scratch)).cloned();
                labels = Some(BTreeSet::from_iter(passing).into_iter().collect());
                concern.has_pattern = true;
            }
            concern.needed_labels = labels;
        }
        Some(concern)
    }

    /// What becomes of the call if a rule applies to an action.
    fn prospect_by(&self, noted: &SessionRule<'_>) -> Prospect {
        match noted.cited.rule.effect {
            Effect::Deny if noted.is_sure && !noted.cited.only_holds() => Prospect::Denied,
            Effect::Deny | Effect::Allow => Prospect::MayAsk,
            Effect::Mark => Prospect::Runs,
            _ => self.prospect_of(Outcome::FirmAsk),
        }
    }

    fn prospect_of(&self, outcome: Outcome) -> Prospect {
        match outcome {
            _ if self.mode_lifts(outcome) => Prospect::Runs,
            Outcome::Free | Outcome::Allow => Prospect::Runs,
            Outcome::SoftAsk => Prospect::SoftAsk,
            Outcome::FirmAsk | Outcome::Hold => Prospect::Asks,
            Outcome::Deny => Prospect::Denied,
        }
    }

    /// Finds what is left of the call without the allows that a mark would end. It matters only to
    /// a call that counts or marks.
    fn weigh_allows(&self, scratch: Scratch<'a>, concerns: &mut [Concern<'a>]) {
        let is_allow = |concern: &Concern<'_>| concern.cited.rule.effect == Effect::Allow;
        let allows = Vec::from_iter(concerns.iter().filter(|concern| is_allow(concern)));
        if allows.is_empty() || !concerns.iter().any(Concern::would_write) {
            return;
        }
        let premises = Premises::new(false, allows.iter().map(|allow| allow.conditions));
        let without = Self::judge(scratch, self.policy, &self.request, &premises);
        let prospect = match without.map_or(Prospect::MayBeDenied, |it| it.prospect()) {
            prospect if allows.len() == 1 => prospect,
            // A mark may end only some of them.
            Prospect::Runs => Prospect::Runs,
            Prospect::SoftAsk | Prospect::MayAsk | Prospect::Asks => Prospect::MayAsk,
            Prospect::MayBeDenied | Prospect::Denied => Prospect::MayBeDenied,
        };
        for allow in concerns.iter_mut().filter(|concern| is_allow(concern)) {
            allow.prospect = prospect;
        }
    }
}

impl Concerns<'_> {
    /// The least that becomes of the call in a session that was not started.
    pub fn prospect_if_not_started(&self) -> Prospect {
        let mut least = Prospect::Runs;
        for concern in self.all.iter().filter(|it| it.can_stop() && !it.conditions.shadow) {
            let is_held = matches!(concern.prospect, Prospect::Asks | Prospect::Denied);
            least = least.max(if is_held { Prospect::Asks } else { Prospect::MayAsk });
        }
        least
    }
}

impl Concern<'_> {
    /// What tells its total from a session's others, in a call under `profile`.
    pub fn name_of_total(&self, profile: &str) -> impl Hash {
        let Conditions { id, sorted_text, limit, .. } = self.conditions;
        let layer = (self.depth, (self.depth + 1 == MAX_LAYERS).then_some(profile));
        let summed = match limit {
            Some(Limit::Sum { field, .. }) => Some(field.to_string()),
            _ => None,
        };
        (layer, id.as_deref().ok_or(sorted_text), summed)
    }

    /// Whether the session's part of it can change the verdict.
    pub(super) fn can_stop(&self) -> bool {
        self.label.is_none()
    }

    pub(super) fn would_write(&self) -> bool {
        self.count.is_some() || self.label.is_some()
    }

    /// Whether its test of marks holds in a session with this label.
    pub(super) fn is_met_by(&self, label: &Arc<str>, scratch: Scratch<'_>) -> bool {
        let Some(needed) = &self.needed_labels else { return false };
        needed.binary_search(label).is_ok() || (self.has_pattern && self.passes(label, scratch))
    }

    fn passes(&self, label: &str, scratch: Scratch<'_>) -> bool {
        self.evaluator.is_met_by_marks(&[label], scratch) || scratch.budget.is_empty()
    }
}

/// The labels that a test of marks lists, in lower case and sorted, if that is all it does.
fn plain_labels(checks: &[Check], budget: &Budget) -> Option<Vec<Arc<str>>> {
    let [Check::Is(literals)] = checks else { return None };
    budget.charge(LABEL_STEPS * literals.len()).ok()?;
    let mut labels = Vec::with_capacity(literals.len());
    for literal in literals {
        match literal {
            Literal::Text(glob) if glob.is_literal() => labels.push(fold_case(&glob.text).into()),
            _ => return None,
        }
    }
    labels.sort_unstable();
    Some(labels)
}

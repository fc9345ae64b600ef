//! Tries a rule's `when` and `unless` together.

use std::sync::Arc;

use callgate_model::program::{CommandEffect, Programs};
use callgate_model::{Budget, Scratch};

use super::action::Tried;
use super::condition::{CompiledCondition, values_of};
use super::facts::Facts;
use super::patterns::Patterns;
use crate::condition::values::number::Decimal;
use crate::condition::{ActionKind, Conditions, Doubt, Field, Limit, Side, Truth, Why};
use crate::format::replaces_default;
use crate::rule::{Effect, Filter};

/// The [`Conditions`] of a rule, compiled.
#[derive(Debug)]
pub(crate) struct Evaluator {
    pub conditions: Arc<Conditions>,
    allows: bool,
    when: Box<[CompiledCondition]>,
    unless: Box<[CompiledCondition]>,
    /// Those of its paths for which the default deny on credentials gives way, as in a bucket file.
    credentials: Option<Patterns>,
}

impl Evaluator {
    /// If the budget runs out, it is not whole and must not be used.
    pub fn new(
        effect: Effect,
        conditions: &Arc<Conditions>,
        programs: Option<&Programs>,
        budget: &Budget,
    ) -> Self {
        let allows = effect == Effect::Allow;
        let (side_of_when, side_of_unless) = Side::of_rule(allows);
        let read = conditions.test_in_when(&Field::FileRead).into_iter().flat_map(|it| it.globs());
        let credentials = Vec::from_iter(
            read.filter(|path| replaces_default(effect, path)).cloned().map(Filter::Subject),
        );
        Self {
            conditions: conditions.clone(),
            allows,
            when: CompiledCondition::all(&conditions.when, side_of_when, allows, programs, budget),
            unless: CompiledCondition::all(
                &conditions.unless,
                side_of_unless,
                allows,
                programs,
                budget,
            ),
            credentials: Patterns::of_filters(
                credentials,
                &Field::FileRead,
                side_of_when,
                None,
                budget,
            ),
        }
    }

    /// Whether its `when` holds and its `unless` fails, given whether any test of `session.marks`
    /// holds. With no action, a test of one is in doubt.
    pub fn truth<'a: 's, 's>(
        &'a self,
        facts: &Facts<'a, 's>,
        tried: Option<Tried<'_, 's>>,
        is_marked: bool,
    ) -> Truth<Doubt<'a>> {
        let when = all_hold(&self.when, facts, tried, is_marked);
        if when == Truth::Fails {
            return when;
        }
        let mut unless = match *self.unless {
            [] => Truth::Fails,
            _ => all_hold(&self.unless, facts, tried, is_marked),
        };
        let mut allowed = Truth::Holds;
        let assignments = tried.and_then(|it| it.action.subject.command()).map(|it| it.assignments);
        let steps = assignments.map_or(0, |all| all.len() + self.when.len() + self.unless.len());
        if facts.scratch.charge(steps).is_err() || tried.is_some_and(Tried::has_risky_assignment) {
            if self.allows {
                allowed = spells_out_assignments(&self.when, &self.unless);
            } else {
                unless = unless.and(spells_out_assignments(&self.unless, &[]));
            }
        }
        when.and(unless.opposite()).and(allowed)
    }

    /// Whether its test of `session.marks` counts against a call of a session with these marks.
    /// A rule with no such test is about any session.
    pub fn is_met_by_marks(&self, marks: &[&str], scratch: Scratch<'_>) -> bool {
        let mut tests = self.when.iter().chain(&self.unless).filter(|it| it.field == Field::Marks);
        tests.all(|test| test.of_marks(marks, scratch) != Truth::Fails)
    }

    /// What a call, or an action, adds to a `sum`. None if that is negative or in doubt.
    pub fn amount<'a: 's, 's>(
        &self,
        facts: &Facts<'a, 's>,
        tried: Tried<'_, 's>,
    ) -> Option<Decimal> {
        let Some(Limit::Sum { field, .. }) = &self.conditions.limit else { return None };
        let by_form = values_of(field, facts, Some(tried), Side::Tightens, false);
        let [values] = by_form.as_slice() else { return None };
        let mut sum = Decimal::ZERO;
        for value in values {
            let amount = value.number(facts.scratch.budget)?.ok().filter(|it| !it.is_negative())?;
            sum = sum.checked_add(amount)?;
        }
        Some(sum)
    }

    /// Whether it names the credentials that an action reads.
    pub fn replaces_default(&self, tried: Tried<'_, '_>) -> bool {
        self.credentials.as_ref().is_some_and(|it| it.truth(tried) == Truth::Holds)
    }

    /// Whether an allow that holds names the action's path by an absolute or `~` pattern.
    pub fn opens_path(&self, tried: Tried<'_, '_>) -> bool {
        if tried.action.subject.path().is_none() {
            return false;
        }
        let (prepared, budget) = (tried.subject, tried.subject.context.scratch.budget);
        self.patterns_in_when().any(|patterns| {
            patterns.any_strict_match(prepared, |it| it.names_path(prepared.subject, budget))
        })
    }

    /// Whether an allow that holds is about more than a form of the command that only reads.
    pub fn covers_writes(&self, tried: Tried<'_, '_>) -> bool {
        let prepared = tried.subject;
        let Some(spelt) = prepared.spellings.as_ref().filter(|it| it.command.is_given_write) else {
            return true;
        };
        if self.conditions.test_in_when(&Field::Effect).is_some() {
            return spelt.meaning().effect() != Some(CommandEffect::Read);
        }
        let leaves_it_out = |patterns: &Patterns| {
            patterns.any_strict_match(prepared, |it| it.leaves_out_write(prepared))
        };
        !self.patterns_in_when().any(leaves_it_out)
    }

    fn patterns_in_when(&self) -> impl Iterator<Item = &Patterns> {
        self.when.iter().filter_map(|condition| condition.patterns.as_ref())
    }
}

fn all_hold<'a: 's, 's>(
    conditions: &'a [CompiledCondition],
    facts: &Facts<'a, 's>,
    tried: Option<Tried<'_, 's>>,
    is_marked: bool,
) -> Truth<Doubt<'a>> {
    // A command's effect is known already, and may spare compiling its patterns.
    if conditions.iter().filter_map(|it| it.patterns.as_ref()).any(Patterns::are_deferred)
        && let Some(effect) = conditions.iter().find(|it| it.field == Field::Effect)
        && effect.truth(facts, tried) == Truth::Fails
    {
        return Truth::Fails;
    }
    let mut truth = Truth::Holds;
    for condition in conditions {
        truth = truth.and(match condition.field {
            Field::Marks => is_marked.into(),
            _ => condition.truth(facts, tried).of(&condition.field),
        });
        if truth == Truth::Fails {
            break;
        }
    }
    truth
}

/// A variable such as `LD_PRELOAD` can make a command do anything, so what is said of the command
/// in `loosening` or in `others` is in doubt, unless a pattern for the whole of it spells that out.
fn spells_out_assignments<'a>(
    loosening: &'a [CompiledCondition],
    others: &'a [CompiledCondition],
) -> Truth<Doubt<'a>> {
    if loosening.iter().any(|it| it.field == Field::Command && it.patterns.is_some()) {
        return Truth::Holds;
    }
    let mut fields = loosening.iter().chain(others).map(|condition| &condition.field);
    match fields.find(|field| field.action_kind() == Some(ActionKind::Command)) {
        Some(field @ Field::Effect) => Truth::Doubt(Doubt { field, why: Why::UnknownEffect }),
        Some(field) => Truth::Doubt(Doubt { field, why: Why::Assignment }),
        None => Truth::Holds,
    }
}

//! Tries one field against its test.

use callgate_model::program::Programs;
use callgate_model::{Arena, Budget, Certainty, Scratch, Text};
use smallvec::smallvec;

use super::action::{Tried, ValuesByForm};
use super::check::{CheckContext, CompiledCheck};
use super::facts::Facts;
use super::input::{is_raw_text, values_at};
use super::patterns::Patterns;
use super::value::{Tally, Value, Values};
use crate::condition::{Check, Condition, Field, Side, Truth, Why};

/// What a condition costs to keep, and to try on one value, besides its patterns.
const COMPILE_STEPS: usize = 400;
const VALUE_STEPS: usize = 32;
/// What it costs to look through a tool's rows, and to remember a truth.
const INPUT_STEPS: usize = 200;

/// A [`Condition`], compiled.
#[derive(Debug)]
pub(super) struct CompiledCondition {
    pub field: Field,
    /// That of its `same_as`.
    other_field: Option<Field>,
    side: Side,
    /// It is an allow's, which raw text can never help.
    allows: bool,
    optional: bool,
    /// Its `is`, if the field has a pattern language of its own.
    pub patterns: Option<Patterns>,
    /// The rest of its test.
    checks: Box<[CompiledCheck]>,
}

impl CompiledCondition {
    /// Compiles the conditions of a `when` or an `unless`.
    pub fn all(
        table: &[Condition],
        side: Side,
        allows: bool,
        programs: Option<&Programs>,
        budget: &Budget,
    ) -> Box<[Self]> {
        let program = table.iter().find(|each| each.field == Field::Program).map(|it| &it.test);
        let mut all = Vec::with_capacity(table.len());
        for condition @ Condition { field, test } in table {
            if budget.charge(COMPILE_STEPS).is_err() {
                break;
            }
            let patterns = Patterns::new(condition, program, side, programs, budget);
            let is_left = |check: &&Check| patterns.is_none() || !matches!(check, Check::Is(_));
            let checks = test.checks.iter().filter(is_left);
            all.push(Self {
                field: field.clone(),
                other_field: test.other_field().cloned(),
                side,
                allows,
                optional: test.optional,
                checks: checks.map(|check| CompiledCheck::new(check, budget)).collect(),
                patterns,
            });
        }
        all.into()
    }

    /// With no action, one that is about an action is in doubt.
    pub fn truth<'a: 's, 's>(
        &self,
        facts: &Facts<'a, 's>,
        tried: Option<Tried<'_, 's>>,
    ) -> Truth<Why<'a>> {
        let mut fields = [&self.field].into_iter().chain(&self.other_field);
        let truth = if fields.any(|field| field.action_kind().is_some()) {
            self.of_fields(facts, tried)
        } else {
            let address = std::ptr::from_ref(self).addr();
            let remembered = facts.remembered.borrow().get(&address).copied();
            remembered.unwrap_or_else(|| {
                let truth = self.of_fields(facts, None);
                if !facts.scratch.budget.is_empty() {
                    facts.remembered.borrow_mut().insert(address, truth);
                }
                truth
            })
        };
        let is_guess = tried.is_some_and(|tried| tried.action.certainty == Certainty::Guess);
        match truth {
            // Doubt within a guess stops nothing.
            Truth::Doubt(why) if is_guess && why.is_unknown() => self.side.for_the_call(),
            truth => truth,
        }
    }

    fn of_fields<'a: 's, 's>(
        &self,
        facts: &Facts<'a, 's>,
        tried: Option<Tried<'_, 's>>,
    ) -> Truth<Why<'a>> {
        let by_patterns = match (&self.patterns, tried) {
            (None, _) => Truth::Holds,
            (Some(patterns), Some(tried)) => patterns.truth(tried),
            (Some(_), None) => Truth::Doubt(Why::UnknownWord),
        };
        if by_patterns == Truth::Fails || self.checks.is_empty() {
            return by_patterns;
        }
        let as_flag = self.checks.iter().all(CompiledCheck::is_about_flag);
        let mut context = self.context(facts.scratch, facts.arena);
        let mut others = Values::new();
        if let Some(other) = &self.other_field {
            others.extend(values_of(other, facts, tried, self.side, false).into_iter().flatten());
            (context.others, context.others_are_set) = (&others, other.is_set());
        }

        let by_form = values_of(&self.field, facts, tried, self.side, as_flag);
        let mut tally = Tally::default();
        for values in &by_form {
            tally.add(self.of_values(values, context));
        }
        let truth = by_patterns.and(tally.total(self.side, Why::SeveralReadings));
        let has_value = by_form.iter().flatten().any(|value| !value.is_absent());
        if has_value { self.unless_raw(truth, facts) } else { truth }
    }

    /// Its truth for a session with these marks.
    pub fn of_marks<'s>(&self, marks: &[&str], scratch: Scratch<'s>) -> Truth<Why<'s>> {
        let values = Values::from_iter(marks.iter().map(|mark| Value::Text(Text::new(mark))));
        self.of_values(&values, self.context(scratch, scratch.arena))
    }

    fn context<'a, 's>(&self, scratch: Scratch<'s>, arena: &'a Arena) -> CheckContext<'s, 'a, 's> {
        CheckContext { scratch, arena, side: self.side, others: &[], others_are_set: false }
    }

    fn of_values<'a>(
        &self,
        values: &[Value<'_>],
        context: CheckContext<'_, 'a, '_>,
    ) -> Truth<Why<'a>> {
        if self.field.is_set() {
            return self.of_set(values, context);
        }
        let mut tally = Tally::default();
        for value in values {
            if context.scratch.budget.is_empty() {
                return Truth::Doubt(Why::TooLarge);
            }
            tally.add(self.of_value(*value, context));
        }
        tally.total(self.side, Why::SomeItems)
    }

    /// It holds if any member passes. One that cannot be read as the test needs does not.
    fn of_set<'a>(
        &self,
        members: &[Value<'_>],
        context: CheckContext<'_, 'a, '_>,
    ) -> Truth<Why<'a>> {
        if members.is_empty() {
            return self.of_value(Value::SurelyAbsent, context);
        }
        let mut truth = Truth::Fails;
        for member in members {
            match self.of_value(*member, context) {
                Truth::Holds => return Truth::Holds,
                Truth::Fails | Truth::Doubt(Why::WrongType | Why::Unreadable(_)) => {}
                doubt @ Truth::Doubt(_) => truth = truth.or(doubt),
            }
        }
        truth
    }

    fn of_value<'a>(&self, value: Value<'_>, context: CheckContext<'_, 'a, '_>) -> Truth<Why<'a>> {
        if context.scratch.charge(VALUE_STEPS).is_err() {
            return Truth::Doubt(Why::TooLarge);
        }
        if value.is_absent() {
            return self.of_absent(value);
        }
        let mut truth = Truth::Holds;
        for check in &self.checks {
            truth = truth.and(check.truth(value, context));
            if truth == Truth::Fails {
                break;
            }
        }
        truth
    }

    fn of_absent<'a>(&self, value: Value<'_>) -> Truth<Why<'a>> {
        for check in &self.checks {
            if let CompiledCheck::Present(wanted) = check {
                return (!wanted).into();
            }
        }
        match value {
            _ if self.optional => self.side.for_the_call(),
            Value::SurelyAbsent => Truth::Fails,
            _ => Truth::Doubt(Why::Missing),
        }
    }

    /// A test of the raw text of a command, a path or a URL never holds, and never helps an allow.
    fn unless_raw<'a>(&self, truth: Truth<Why<'a>>, facts: &Facts<'_, '_>) -> Truth<Why<'a>> {
        let is_raw = |field: &Field| match field {
            Field::Input(path) => {
                facts.scratch.charge(INPUT_STEPS).is_err() || is_raw_text(facts.tool, path)
            }
            _ => false,
        };
        let is_at_stake =
            truth == Truth::Holds || (truth == Truth::Fails && self.helps_by_failing());
        if is_at_stake && [&self.field].into_iter().chain(&self.other_field).any(is_raw) {
            return Truth::Doubt(Why::RawText);
        }
        truth
    }

    /// Whether it is in an allow's `unless`.
    fn helps_by_failing(&self) -> bool {
        self.allows && self.side == Side::Tightens
    }
}

/// A field's values, in each form of a command. Only a set may have none.
pub(super) fn values_of<'a: 's, 's>(
    field: &Field,
    facts: &Facts<'a, 's>,
    tried: Option<Tried<'_, 's>>,
    side: Side,
    as_flag: bool,
) -> ValuesByForm<'s> {
    let text = |text: &'s String| match Text::new(text) {
        text if text.is_known() => Value::Text(text),
        _ => Value::Opaque(Why::Unreadable("holds a NUL character")),
    };
    let values = match (field, facts.principal) {
        (Field::Input(path), _) => values_at(facts.scratch, facts.input, path),
        (Field::PrincipalId | Field::Roles | Field::Attribute(_), None) => {
            smallvec![Value::Doubtful(Why::NoPrincipal)]
        }
        (Field::PrincipalId, Some(principal)) if principal.id.is_empty() => {
            smallvec![Value::Missing]
        }
        (Field::PrincipalId, Some(principal)) => smallvec![text(&principal.id)],
        (Field::Roles, Some(principal)) => principal.roles.iter().map(text).collect(),
        (Field::Attribute(name), Some(principal)) => {
            smallvec![principal.attributes.get(&**name).map_or(Value::Missing, text)]
        }
        _ => match tried {
            Some(tried) => return tried.values(field, side, as_flag),
            None => smallvec![Value::Doubtful(Why::UnknownWord)],
        },
    };
    smallvec![values]
}

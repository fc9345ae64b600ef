//! All that a `callgate/1` rule says, besides its verb and its tools.

use super::values::number::Decimal;
use super::{ActionKind, Field, Test};

/// What narrows a `callgate/1` rule. A rule with several tools is one [`Rule`](crate::rule::Rule)
/// for each, and they share this.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Conditions {
    /// The rule is about a call for which all of these hold, in the order of their fields.
    pub when: Vec<Condition>,
    /// It is not, if there are some of these and all hold.
    pub unless: Vec<Condition>,
    /// The actions that it is tried on. None if it covers the whole call.
    pub action_kind: Option<ActionKind>,
    /// It applies only to a call that would take the session past this.
    pub limit: Option<Limit>,
    /// The `as` of a `mark`.
    pub label: Option<Box<str>>,
    /// The name that its author gave it, which no other rule of its layer has.
    pub id: Option<Box<str>>,
    /// Its tools, `when` and `unless` as text that is the same in whatever order they are written.
    /// It is kept for a rule with a limit, whose count it names if there is no `id`.
    pub sorted_text: Box<str>,
    /// It is not enforced.
    pub shadow: bool,
}

/// A field and its test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    /// What is looked at.
    pub field: Field,
    /// What is asked of it.
    pub test: Test,
}

/// How much a session may do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Limit {
    /// So many matching calls, or actions.
    Calls(u64),
    /// So much of an amount, in all.
    Sum {
        /// The amount.
        field: Field,
        /// Its greatest total.
        max: Decimal,
    },
}

impl Conditions {
    /// Those of `when`, and then those of `unless`.
    pub fn all(&self) -> impl Iterator<Item = &Condition> {
        self.when.iter().chain(&self.unless)
    }

    /// Every field that it reads, those of `same_as` and `sum` included.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        let summed = match &self.limit {
            Some(Limit::Sum { field, .. }) => Some(field),
            _ => None,
        };
        self.all().flat_map(Condition::fields).chain(summed)
    }

    /// The test that `when` has for a field.
    pub fn test_in_when(&self, field: &Field) -> Option<&Test> {
        self.when.iter().find(|each| each.field == *field).map(|each| &each.test)
    }

    /// Whether its `when` narrows it to some commands, by more than a pattern that starts with `*`.
    pub fn names_command(&self) -> bool {
        self.when.iter().any(|Condition { field, test }| {
            field.action_kind() == Some(ActionKind::Command)
                && !test.globs().any(|glob| glob.text.starts_with('*'))
        })
    }

    /// Whether it sets a mark, or whether it applies depends on what the session has done.
    pub fn needs_session(&self) -> bool {
        self.limit.is_some()
            || self.label.is_some()
            || self.all().any(|each| each.field == Field::Marks)
    }
}

impl Condition {
    /// Its field, and that of any `same_as`.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        [&self.field].into_iter().chain(self.test.other_field())
    }
}

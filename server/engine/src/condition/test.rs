//! What a condition asks of a field's value.

use std::sync::Arc;

use super::Field;
use super::values::number::Decimal;
use super::values::regex::Regex;
use crate::pattern::Glob;

/// Checks that one value must all pass.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Test {
    /// At least one.
    pub checks: Vec<Check>,
    /// The field's absence counts for the call.
    pub optional: bool,
}

/// One key of a test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Check {
    /// It is any of these.
    Is(Vec<Literal>),
    /// It is a number on this side of a bound.
    Compare(Comparison, Decimal),
    /// It matches whole.
    Regex(Arc<Regex>),
    /// It is an address that matches any of these.
    Email(Vec<Glob>),
    /// It is a URL or a host that matches any of these.
    Host(Vec<Glob>),
    /// It is SQL that only reads.
    SqlRead,
    /// It equals another field.
    SameAs(Field),
    /// It is there, or it is not.
    Present(bool),
}

/// A value that is written in a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Literal {
    /// Text, as a pattern.
    Text(Glob),
    /// A number.
    Number(Decimal),
    /// `true` or `false`.
    Boolean(bool),
}

/// `gt`, `gte`, `lt` or `lte`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// `gt`.
    Above,
    /// `gte`.
    AtLeast,
    /// `lt`.
    Below,
    /// `lte`.
    AtMost,
}

impl Test {
    /// The patterns of its `is`.
    pub fn globs(&self) -> impl Iterator<Item = &Glob> {
        let literals = self.checks.iter().flat_map(|check| match check {
            Check::Is(literals) => literals.as_slice(),
            _ => &[],
        });
        literals.filter_map(|literal| match literal {
            Literal::Text(glob) => Some(glob),
            _ => None,
        })
    }

    /// The field of its `same_as`.
    pub fn other_field(&self) -> Option<&Field> {
        self.checks.iter().find_map(|check| match check {
            Check::SameAs(other) => Some(other),
            _ => None,
        })
    }
}

impl Comparison {
    /// Whether `value` is on its side of `bound`.
    pub fn holds(self, value: &Decimal, bound: &Decimal) -> bool {
        match self {
            Self::Above => value > bound,
            Self::AtLeast => value >= bound,
            Self::Below => value < bound,
            Self::AtMost => value <= bound,
        }
    }
}

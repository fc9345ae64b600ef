//! One value of a field, and what a list of them comes to.

use callgate_model::{Budget, Text};
use smallvec::SmallVec;

use crate::condition::values::Unreadable;
use crate::condition::values::number::{self, Decimal};
use crate::condition::{Side, Truth, Why};

/// What a field has: never nothing, since absence is a value too.
pub(super) type Values<'v> = SmallVec<[Value<'v>; 2]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Value<'v> {
    /// It is missing, null or an empty list.
    Missing,
    /// An option that the command is sure not to have.
    SurelyAbsent,
    /// That of a command may have gaps.
    Text(Text<'v>),
    /// A JSON number, as it was sent.
    Number(&'v str),
    Boolean(bool),
    /// It is there, and every other test of it is in doubt.
    Opaque(Why<'static>),
    /// Even whether it is there is in doubt.
    Doubtful(Why<'static>),
}

impl Value<'_> {
    pub fn is_absent(self) -> bool {
        matches!(self, Self::Missing | Self::SurelyAbsent)
    }

    /// None if it is neither a number nor known text.
    pub fn number(self, budget: &Budget) -> Option<Result<Decimal, Unreadable>> {
        match self {
            Self::Number(text) => Some(number::from_json(budget, text)),
            Self::Text(text) => Some(number::from_text(budget, text.known()?)),
            _ => None,
        }
    }
}

/// Gathers the truths of a list's items.
#[derive(Default)]
pub(super) struct Tally<'a> {
    some_hold: bool,
    some_fail: bool,
    doubt: Option<Why<'a>>,
}

impl<'a> Tally<'a> {
    pub fn add(&mut self, truth: Truth<Why<'a>>) {
        match truth {
            Truth::Holds => self.some_hold = true,
            Truth::Fails => self.some_fail = true,
            Truth::Doubt(why) if self.doubt.is_none_or(Why::is_unknown) => self.doubt = Some(why),
            Truth::Doubt(_) => {}
        }
    }

    /// What they agree on. If they differ, that is a doubt for the reason `mixed`.
    pub fn total(self, side: Side, mixed: Why<'a>) -> Truth<Why<'a>> {
        // One item that counts against the call does so whatever an unknown word turns out to be.
        let one_is_against = if side == Side::Tightens { self.some_hold } else { self.some_fail };
        match self.doubt {
            _ if self.some_hold && self.some_fail => Truth::Doubt(mixed),
            Some(why) if why.is_unknown() && one_is_against => Truth::Doubt(mixed),
            Some(why) => Truth::Doubt(why),
            None if self.some_hold || self.some_fail => self.some_hold.into(),
            None => Truth::Doubt(Why::TooLarge),
        }
    }
}

//! Tries one value against one key of a test.

use std::sync::Arc;

use callgate_model::text::fold_case;
use callgate_model::{Arena, Budget, Scratch, Text};

use super::value::{Tally, Value};
use crate::condition::values::number::Decimal;
use crate::condition::values::regex::Regex;
use crate::condition::values::{Unreadable, email, host, sql};
use crate::condition::{Check, Comparison, Literal, Side, Truth, Why};
use crate::pattern::{Glob, Pattern};

/// A [`Check`], compiled.
#[derive(Debug)]
pub(super) enum CompiledCheck {
    Is(Literals),
    Compare(Comparison, Decimal),
    Regex(Arc<Regex>),
    /// These two are in lower case.
    Email(Box<[Pattern]>),
    Host(Box<[Pattern]>),
    SqlRead,
    SameAs,
    Present(bool),
}

/// The values of an `is`, by their type.
#[derive(Debug, Default)]
pub(super) struct Literals {
    /// Each as it is written, and in lower case.
    texts: Vec<(Pattern, Pattern)>,
    numbers: Vec<Decimal>,
    booleans: Vec<bool>,
}

/// What a check needs besides its value.
#[derive(Clone, Copy)]
pub(super) struct CheckContext<'c, 'a, 's> {
    pub scratch: Scratch<'s>,
    /// Keeps the words of a doubt.
    pub arena: &'a Arena,
    pub side: Side,
    /// The values of the field of a `same_as`.
    pub others: &'c [Value<'s>],
    pub others_are_set: bool,
}

impl CompiledCheck {
    pub fn new(check: &Check, budget: &Budget) -> Self {
        let all_folded = |globs: &[Glob]| globs.iter().map(|glob| folded(glob, budget)).collect();
        match check {
            Check::Is(literals) => Self::Is(Literals::new(literals, budget)),
            Check::Compare(comparison, bound) => Self::Compare(*comparison, *bound),
            Check::Regex(regex) => Self::Regex(regex.clone()),
            Check::Email(globs) => Self::Email(all_folded(globs)),
            Check::Host(globs) => Self::Host(all_folded(globs)),
            Check::SqlRead => Self::SqlRead,
            Check::SameAs(_) => Self::SameAs,
            Check::Present(wanted) => Self::Present(*wanted),
        }
    }

    /// Whether it says nothing of a value but `true`, `false`, or that there is one.
    pub fn is_about_flag(&self) -> bool {
        match self {
            Self::Is(literals) => literals.texts.is_empty() && literals.numbers.is_empty(),
            other => matches!(other, Self::Present(_)),
        }
    }

    /// Its truth for a value that is not absent.
    pub fn truth<'a>(&self, value: Value<'_>, context: CheckContext<'_, 'a, '_>) -> Truth<Why<'a>> {
        let scratch = context.scratch;
        let truth = match (self, value) {
            (_, Value::Doubtful(why)) => Ok(Truth::Doubt(why)),
            (Self::Present(wanted), _) => Ok((*wanted).into()),
            (_, Value::Opaque(why)) => Ok(Truth::Doubt(why)),
            (Self::Is(literals), _) => literals.truth(value, scratch),
            (_, Value::Text(text)) if !text.is_known() => Ok(Truth::Doubt(Why::UnknownWord)),
            (Self::SameAs, _) => Ok(same_as(value, context)),
            (Self::Compare(comparison, bound), _) => match value.number(scratch.budget) {
                Some(number) => number.map(|number| comparison.holds(&number, bound).into()),
                None => Ok(Truth::Doubt(Why::WrongType)),
            },
            (_, Value::Text(text)) if let Some(text) = text.known() => self.of_text(text, context),
            _ => Ok(Truth::Doubt(Why::WrongType)),
        };
        truth.unwrap_or_else(|why| {
            let words = why.to_string();
            match scratch.charge(256 + 4 * words.len()) {
                Ok(()) => Truth::Doubt(Why::Unreadable(context.arena.alloc_str(&words))),
                Err(_) => Truth::Doubt(Why::TooLarge),
            }
        })
    }

    fn of_text<'a>(
        &self,
        text: &str,
        context: CheckContext<'_, 'a, '_>,
    ) -> Result<Truth<Why<'a>>, Unreadable> {
        let (scratch, budget) = (context.scratch, context.scratch.budget);
        let any_matches = |patterns: &[Pattern], text: &str| {
            patterns.iter().any(|pattern| pattern.matches(text.into(), budget))
        };
        Ok(match self {
            Self::Regex(regex) => {
                if regex.matches(budget, text)? {
                    Truth::Holds
                } else if regex.matches_loosely(budget, text)? {
                    Truth::Doubt(if text.contains('\n') { Why::LineBreak } else { Why::LetterCase })
                } else {
                    Truth::Fails
                }
            }
            Self::Email(patterns) => {
                let mut tally = Tally::default();
                for address in email::addresses(budget, text)? {
                    tally.add(any_matches(patterns, &address).into());
                }
                tally.total(context.side, Why::SomeItems)
            }
            Self::Host(patterns) => any_matches(patterns, host::read(scratch, text)?).into(),
            Self::SqlRead => sql::only_reads(budget, text)?.into(),
            _ => Truth::Doubt(Why::WrongType),
        })
    }
}

impl Literals {
    fn new(literals: &[Literal], budget: &Budget) -> Self {
        let mut all = Self::default();
        for literal in literals {
            match literal {
                Literal::Text(glob) => {
                    all.texts.push((Pattern::new(glob, budget), folded(glob, budget)))
                }
                Literal::Number(number) => all.numbers.push(*number),
                Literal::Boolean(boolean) => all.booleans.push(*boolean),
            }
        }
        all.numbers.sort_unstable();
        all.booleans.sort_unstable();
        all.booleans.dedup();
        all
    }

    /// A value is of the wrong type only if none of them has its type.
    fn truth<'a>(
        &self,
        value: Value<'_>,
        scratch: Scratch<'_>,
    ) -> Result<Truth<Why<'a>>, Unreadable> {
        let by_text = match value {
            Value::Boolean(boolean) if !self.booleans.is_empty() => {
                return Ok(self.booleans.contains(&boolean).into());
            }
            Value::Text(text) if !self.texts.is_empty() => Some(self.of_text(text, scratch)),
            _ => None,
        };
        if self.numbers.is_empty() {
            return Ok(by_text.unwrap_or(Truth::Doubt(why_unread(value))));
        }
        let by_number = match (value.number(scratch.budget), by_text) {
            (Some(Ok(number)), _) => self.numbers.binary_search(&number).is_ok().into(),
            (Some(Err(why)), None) => return Err(why),
            (Some(Err(_)), Some(_)) => Truth::Fails,
            (None, _) => Truth::Doubt(why_unread(value)),
        };
        Ok(by_number.or(by_text.unwrap_or(Truth::Fails)))
    }

    fn of_text<'a>(&self, text: Text<'_>, scratch: Scratch<'_>) -> Truth<Why<'a>> {
        let budget = scratch.budget;
        if self.texts.iter().any(|(exact, _)| exact.matches(text, budget)) {
            return Truth::Holds;
        }
        if budget.charge(text.len()).is_err() {
            return Truth::Doubt(Why::TooLarge);
        }
        let lower = text.folded(scratch);
        if self.texts.iter().any(|(_, folded)| folded.matches(lower, budget)) {
            return Truth::Doubt(Why::LetterCase);
        }
        if !lower.is_known() && self.texts.iter().any(|(_, it)| it.could_match(lower, budget)) {
            return Truth::Doubt(Why::UnknownWord);
        }
        Truth::Fails
    }
}

fn folded(glob: &Glob, budget: &Budget) -> Pattern {
    Pattern::of_text(&fold_case(&glob.text), glob.syntax, budget)
}

/// Why a value cannot be compared with those of another type.
fn why_unread(value: Value<'_>) -> Why<'static> {
    match value {
        Value::Text(text) if !text.is_known() => Why::UnknownWord,
        _ => Why::WrongType,
    }
}

fn same_as<'a>(value: Value<'_>, context: CheckContext<'_, 'a, '_>) -> Truth<Why<'a>> {
    let (mut tally, mut of_any) = (Tally::default(), Truth::Fails);
    for other in context.others {
        let truth = equals(value, *other, context.scratch);
        if context.scratch.charge(32).is_err() {
            return Truth::Doubt(Why::TooLarge);
        }
        tally.add(truth);
        of_any = of_any.or(truth);
    }
    if context.others_are_set { of_any } else { tally.total(context.side, Why::SomeItems) }
}

fn equals<'a>(value: Value<'_>, other: Value<'_>, scratch: Scratch<'_>) -> Truth<Why<'a>> {
    let budget = scratch.budget;
    let as_numbers = || match (value.number(budget), other.number(budget)) {
        (Some(Ok(first)), Some(Ok(second))) => Some(first == second),
        _ => None,
    };
    match (value, other) {
        (_, Value::Missing | Value::SurelyAbsent) => Truth::Doubt(Why::OtherMissing),
        (_, Value::Opaque(why) | Value::Doubtful(why)) => Truth::Doubt(why),
        (_, Value::Text(text)) if !text.is_known() => Truth::Doubt(Why::UnknownWord),
        (Value::Boolean(first), Value::Boolean(second)) => (first == second).into(),
        (Value::Text(first), Value::Text(second)) => {
            if budget.charge(2 * (first.len() + second.len())).is_err() {
                Truth::Doubt(Why::TooLarge)
            } else if first == second {
                Truth::Holds
            } else if first.folded(scratch) == second.folded(scratch) {
                Truth::Doubt(Why::LetterCase)
            } else if as_numbers() == Some(true) {
                // `007` and `7` are one amount, and two names.
                Truth::Doubt(Why::Spelling)
            } else {
                Truth::Fails
            }
        }
        _ => as_numbers().map_or(Truth::Doubt(Why::WrongType), Truth::from),
    }
}

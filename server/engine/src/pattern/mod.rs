//! Every pattern language, compiled to one compact form with one matcher.
//!
//! A policy may hold a great many patterns and a server a great many policies, so a compiled
//! pattern is just its own text, with each wildcard replaced by a byte that UTF-8 never uses.
//!
//! Compiling and matching are charged to a budget. Once that has run out nothing matches, and
//! whoever owns the budget refuses the policy or holds the call.

mod compile;
mod glob;
mod matcher;
mod once;
mod ops;
mod path;
mod place;
mod sample;
#[cfg(test)]
mod tests;
mod text;
mod url;
mod words;

use callgate_model::{Budget, Text};

pub use glob::{Glob, Syntax};
pub(crate) use once::compile_once;
use ops::{EachAlternative, Ops};
pub(crate) use path::PathPattern;
pub(crate) use place::{
    Anchor, Exclusion, FILLER, Piece, Place, matches_segments, outline, pieces_of_glob, sample,
};
pub(crate) use text::TextPattern;
pub(crate) use url::UrlPattern;
pub(crate) use words::{STAR, is_wildcard};

/// Any text.
const ANY: u8 = 0xFF;
/// Any text with no `/`.
const SEGMENT: u8 = 0xFE;
/// Any number of whole directories, each with its `/`.
const DIRECTORIES: u8 = 0xFD;
/// One character.
const ONE: u8 = 0xFC;
/// One character other than `/`.
const ONE_IN_SEGMENT: u8 = 0xFB;
/// Encloses the text of a class, which narrows the `ONE` or `ONE_IN_SEGMENT` before it.
const CLASS: u8 = 0xFA;
/// Matches nothing.
const NEVER: u8 = 0xF9;

/// How a rule takes its pattern. Doubt never allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strictness {
    /// As an allow: only what it plainly says.
    Strict,
    /// As a deny or an ask: through any spelling.
    Generous,
}

/// A compiled pattern: one or more alternatives.
#[derive(Clone, Debug)]
pub(crate) struct Pattern(Ops);

/// One alternative of a pattern, or the end of one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Alternative<'p>(&'p [u8]);

impl Pattern {
    /// Compiles a pattern whose `*` crosses `/`.
    pub fn new(glob: &Glob, budget: &Budget) -> Self {
        Self::from_alternatives(compile::alternatives(&glob.text, glob.syntax, false, budget))
    }

    /// Compiles a part of a pattern.
    pub fn of_text(text: &str, syntax: Syntax, budget: &Budget) -> Self {
        Self::from_alternatives(compile::alternatives(text, syntax, false, budget))
    }

    fn from_alternatives(alternatives: compile::Alternatives) -> Self {
        match alternatives.as_slice() {
            [] => Self(Ops::of_one(&[NEVER])),
            [only] => Self(Ops::of_one(only)),
            all => Self(Ops::of_several(all)),
        }
    }

    /// Its size in bytes, which is what one pass over its alternatives costs.
    #[inline]
    pub fn size(&self) -> usize {
        self.0.size()
    }

    #[inline]
    pub fn alternatives(&self) -> EachAlternative<'_> {
        self.0.alternatives()
    }

    /// Its alternatives, if the budget pays for a pass over them.
    #[inline]
    pub fn paid_alternatives(&self, budget: &Budget) -> EachAlternative<'_> {
        match budget.charge(2 * self.size()) {
            Ok(()) => self.alternatives(),
            Err(_) => EachAlternative::default(),
        }
    }

    pub fn matches(&self, text: Text<'_>, budget: &Budget) -> bool {
        self.paid_alternatives(budget).any(|each| each.matches(text, budget))
    }

    /// Whether it might match if the gaps of a text turned out so, going by how both start and end.
    pub fn could_match(&self, text: Text<'_>, budget: &Budget) -> bool {
        self.paid_alternatives(budget).any(|each| each.could_match(text))
    }

    /// Whether it matches every text, and so a subject that is missing too.
    pub fn matches_anything(&self, budget: &Budget) -> bool {
        self.paid_alternatives(budget).any(|each| each.0 == [ANY])
    }
}

impl<'p> Alternative<'p> {
    pub fn exactly(text: &'p str) -> Self {
        Self(text.as_bytes())
    }

    pub fn size(self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn matches(self, text: Text<'_>, budget: &Budget) -> bool {
        // Most tries end at the first byte or the last.
        let may_be = |op: Option<&u8>, byte| op.is_none_or(|op| *op >= NEVER || Some(op) == byte);
        let (ops, text) = (self.0, text.encoded());
        may_be(ops.first(), text.first())
            && may_be(ops.last(), text.last())
            && matcher::matches(ops, text, budget)
    }

    /// Like `matches`, but a trailing ` *` also stands for no arguments.
    pub fn matches_command(self, text: Text<'_>, budget: &Budget) -> bool {
        let bare = || self.0.strip_suffix(&[b' ', ANY]).map(Self);
        self.matches(text, budget) || bare().is_some_and(|bare| bare.matches(text, budget))
    }

    fn could_match(self, text: Text<'_>) -> bool {
        let (start, known_start) = (self.prefix(), text.known_start());
        let end = self.0.rsplit(|&op| op >= NEVER).next().unwrap_or(self.0);
        let known_end = text.known_end().as_bytes();
        (start.starts_with(known_start) || known_start.starts_with(start))
            && (end.ends_with(known_end) || known_end.ends_with(end))
    }

    /// The text before its first wildcard.
    pub fn prefix(self) -> &'p str {
        let end = self.0.iter().position(|&op| op >= NEVER).unwrap_or(self.0.len());
        Self(self.0.split_at(end).0).literal().unwrap_or("")
    }

    /// Whether it has no text before its first wildcard.
    pub fn starts_with_wildcard(self) -> bool {
        self.0.first().is_none_or(|op| *op >= NEVER)
    }

    /// Its text, if it has no wildcard.
    pub fn literal(self) -> Option<&'p str> {
        str::from_utf8(self.0).ok()
    }

    /// Its first word up to any wildcard, and what follows if that is a space.
    pub fn split_word(self) -> (&'p str, Option<Self>) {
        let end = self.0.iter().position(|&op| op == b' ' || op >= NEVER).unwrap_or(self.0.len());
        let (word, rest) = self.0.split_at(end);
        (Self(word).literal().unwrap_or(""), rest.strip_prefix(b" ").map(Self))
    }

    /// Whether it spells out one of these characters.
    #[inline]
    pub fn holds_any<const N: usize>(self, characters: &[u8; N]) -> bool {
        self.0.iter().any(|op| characters.iter().any(|character| character == op))
    }

    /// Whether it spells out this text.
    pub fn holds(self, text: Text<'_>, budget: &Budget) -> bool {
        budget.charge(SEARCH_STEPS + self.size() + text.len()).is_ok()
            && memchr::memmem::find(self.0, text.encoded()).is_some()
    }

    /// What is left of it from each place, after its first word, where it spells out `word`, and
    /// whether all before that is spelt out too.
    pub fn tails_from(self, word: Text<'_>) -> impl Iterator<Item = (Self, bool)> {
        const ENDINGS: [&[u8]; 5] = [b" +", b" \\;", b" ';'", b"'", b"\""];
        let literal_bytes = self.prefix().len();
        memchr::memmem::find_iter(self.0, word.encoded()).filter_map(move |at| {
            let (before, tail) = self.0.split_at_checked(at)?;
            let starts = matches!(before.last(), Some(b' ' | b'\'' | b'"'));
            let ends =
                matches!(tail.get(word.len()), None | Some(&(b' ' | b'\'' | b'"' | b';' | ANY)));
            let tail = ENDINGS.iter().find_map(|ending| tail.strip_suffix(*ending)).unwrap_or(tail);
            (starts && ends).then_some((Self(tail), at < literal_bytes))
        })
    }

    /// Whether a word of it is a flag.
    pub fn has_flag(self) -> bool {
        self.0.starts_with(b"-") || self.0.windows(2).any(|pair| matches!(pair, [b' ' | ANY, b'-']))
    }

    /// Bytes that every match holds in this order, with `None` where other text may stand.
    pub fn outline(self) -> impl Iterator<Item = Option<u8>> {
        let mut in_class = false;
        self.0.iter().map(move |&op| {
            in_class ^= op == CLASS;
            (op < NEVER && !in_class).then_some(op)
        })
    }
}

/// What it costs to set up a search for a substring.
const SEARCH_STEPS: usize = 64;

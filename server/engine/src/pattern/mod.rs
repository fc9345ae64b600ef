//! Every pattern language, compiled to one compact form with one matcher.
//!
//! A policy may hold a great many patterns and a server a great many policies, so a compiled
//! pattern is just its own text, with each wildcard replaced by a byte that UTF-8 never uses.

mod compile;
mod glob;
mod matcher;
mod path;
mod sample;
#[cfg(test)]
mod tests;
mod url;

pub use glob::{Glob, Syntax};
pub(crate) use path::PathPattern;
pub(crate) use url::UrlPattern;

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
/// Separates alternatives.
const OR: u8 = 0xF9;
/// Matches nothing.
const NEVER: u8 = 0xF8;

/// How a rule reads its pattern. Doubt never allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reading {
    /// As an allow: only what it plainly says.
    Strict,
    /// As a deny or an ask: through any spelling.
    Generous,
}

/// A compiled pattern over plain text: one or more alternatives.
#[derive(Clone, Debug)]
pub(crate) struct Pattern(Box<[u8]>);

/// One alternative of a pattern, or the end of one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Alternative<'p>(&'p [u8]);

impl Pattern {
    /// Compiles a pattern whose `*` crosses `/`.
    pub fn new(glob: &Glob) -> Self {
        Self::from_alternatives(compile::alternatives(glob, false))
    }

    /// Compiles a pattern in which only `*` and `?` are special.
    pub fn wildcard(text: &str) -> Self {
        Self::new(&Glob::new(text, Syntax::Wildcard))
    }

    fn from_alternatives(alternatives: Vec<Vec<u8>>) -> Self {
        Self(alternatives.join(&OR).into())
    }

    pub fn alternatives(&self) -> impl Iterator<Item = Alternative<'_>> + Clone {
        self.0.split(|&op| op == OR).map(Alternative)
    }

    pub fn matches(&self, text: &str) -> bool {
        self.alternatives().any(|each| each.matches(text))
    }

    /// Whether it matches every text, and so a subject that is missing too.
    pub fn matches_anything(&self) -> bool {
        self.alternatives().any(|each| each.0 == [ANY])
    }
}

impl<'p> Alternative<'p> {
    pub fn exactly(text: &'p str) -> Self {
        Self(text.as_bytes())
    }

    pub fn matches(self, text: &str) -> bool {
        matcher::matches(self.0, text.as_bytes())
    }

    /// Like `matches`, but a trailing ` *` also stands for no arguments.
    pub fn matches_command(self, text: &str) -> bool {
        self.matches(text)
            || self.0.strip_suffix(&[b' ', ANY]).is_some_and(|bare| Self(bare).matches(text))
    }

    /// The text before its first wildcard.
    pub fn prefix(self) -> &'p str {
        self.text_before(|op| op >= NEVER)
    }

    fn text_before(self, ends: impl Fn(u8) -> bool) -> &'p str {
        let text = self.0.split(|&op| ends(op)).next().unwrap_or_default();
        str::from_utf8(text).unwrap_or_default()
    }

    /// Its text, if it has no wildcard.
    pub fn literal(self) -> Option<&'p str> {
        str::from_utf8(self.0).ok()
    }

    /// Its first word up to any wildcard, and what follows if that is a space.
    pub fn split_word(self) -> (&'p str, Option<Self>) {
        let word = self.text_before(|op| op == b' ' || op >= NEVER);
        (word, self.0.get(word.len()..).and_then(|rest| rest.strip_prefix(b" ")).map(Self))
    }

    /// Whether it spells out this text.
    pub fn holds(self, text: &str) -> bool {
        memchr::memmem::find(self.0, text.as_bytes()).is_some()
    }

    /// What is left of it from each place, after its first word, where it spells out `word`, and
    /// whether all before that is spelt out too.
    pub fn tails_from(self, word: &str) -> impl Iterator<Item = (Self, bool)> {
        memchr::memmem::find_iter(self.0, word.as_bytes()).filter_map(move |at| {
            let (before, tail) = self.0.split_at_checked(at)?;
            let starts = matches!(before.last(), Some(b' ' | b'\'' | b'"'));
            let ends =
                matches!(tail.get(word.len()), None | Some(&(b' ' | b'\'' | b'"' | b';' | ANY)));
            let endings: [&[u8]; 5] = [b" +", b" \\;", b" ';'", b"'", b"\""];
            let tail = endings.iter().find_map(|ending| tail.strip_suffix(*ending)).unwrap_or(tail);
            (starts && ends).then_some((Self(tail), at < self.prefix().len()))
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

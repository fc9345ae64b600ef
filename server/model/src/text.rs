//! Text from a call, parts of which may not be known.

use std::fmt;

use bumpalo::collections::String as ArenaString;
use icu_normalizer::ComposingNormalizerBorrowed;

use crate::Scratch;
use crate::bytes::{self, BLOCK};

/// How a gap is stored. No word of a command and no path can hold this character.
pub(crate) const GAP: char = '\0';

/// What starts a wildcard in a glob.
pub const WILDCARDS: &[char] = &['*', '?', '['];

/// Text that may have gaps: parts whose value cannot be known, such as what `$X` expands to.
///
/// It is not a `str`, so that no gap can be taken for text. Its tests (`starts_with`, `contains`,
/// `==`) say what is known to be so; a gap is never equal to any text.
///
/// ```
/// # use callgate_model::{Arena, Budget, Scratch, Text};
/// # let (arena, budget) = (Arena::new(), Budget::for_request());
/// # let scratch = Scratch { arena: &arena, budget: &budget };
/// let path = Text::concat(scratch, [Text::UNKNOWN, Text::new("/.env")]);
/// assert_eq!(path.known(), None);
/// assert!(path.ends_with(".env"));
/// assert_eq!(path.to_string(), "…/.env");
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text<'a>(pub(crate) &'a str);

impl<'a> Text<'a> {
    /// One gap, and nothing else.
    pub const UNKNOWN: Self = Self("\0");
    /// What stands for a gap in [`Self::encoded`].
    pub const GAP_BYTE: u8 = GAP as u8;
    /// What a scanner of characters is shown for a gap. No language gives it a meaning.
    pub const GAP_CHAR: char = char::REPLACEMENT_CHARACTER;

    /// Text as it was given. A NUL in it, which no program could be passed, becomes a gap.
    pub const fn new(text: &'a str) -> Self {
        Self(text)
    }

    /// Joins pieces. What the budget cannot pay for is unknown.
    pub fn concat(
        scratch: Scratch<'a>,
        pieces: impl IntoIterator<Item = Self, IntoIter: Clone>,
    ) -> Self {
        Self::join(scratch, pieces, "")
    }

    /// Joins the pieces that are not empty, and borrows if there is only one.
    pub fn join(
        scratch: Scratch<'a>,
        pieces: impl IntoIterator<Item = Self, IntoIter: Clone>,
        separator: &str,
    ) -> Self {
        let mut pieces = pieces.into_iter().filter(|piece| !piece.is_empty());
        let Some(first) = pieces.next() else { return Self::default() };
        let more: usize = pieces.clone().map(|piece| piece.len() + separator.len()).sum();
        if more == 0 {
            return first;
        }
        if scratch.charge(first.len() + more).is_err() {
            return Self::UNKNOWN;
        }
        let mut text = ArenaString::with_capacity_in(first.len() + more, scratch.arena);
        text.push_str(first.0);
        for piece in pieces {
            text.push_str(separator);
            text.push_str(piece.0);
        }
        Self(text.into_bump_str())
    }

    /// The `text` of each item, empty ones included, with one space between each two.
    pub fn spaced<T>(scratch: Scratch<'a>, items: &[T], text: impl Fn(&T) -> Self) -> Self {
        let length = match items {
            [] => return Self::default(),
            [only] => return text(only),
            _ => items.iter().map(|item| text(item).len() + 1).sum(),
        };
        if scratch.charge(length + 8 * items.len()).is_err() {
            return Self::UNKNOWN;
        }
        let mut spaced = ArenaString::with_capacity_in(length, scratch.arena);
        for item in items {
            spaced.push_str(text(item).0);
            spaced.push(' ');
        }
        spaced.pop();
        Self(spaced.into_bump_str())
    }

    /// The text, if it has no gap.
    pub fn known(self) -> Option<&'a str> {
        self.is_known().then_some(self.0)
    }

    /// Whether it has no gap.
    pub fn is_known(self) -> bool {
        !bytes::has(self.encoded(), Self::GAP_BYTE)
    }

    /// The text, if it is all printable ASCII.
    #[inline]
    pub fn printable(self) -> Option<&'a str> {
        // With no early exit, this is vectorised.
        let is_printable = |so_far, byte| so_far & matches!(byte, b' '..=b'~');
        self.0.bytes().fold(true, is_printable).then_some(self.0)
    }

    /// What stands before, between and after its gaps.
    pub fn known_parts(self) -> impl DoubleEndedIterator<Item = &'a str> + Clone {
        self.0.split(GAP)
    }

    /// What stands before its first gap.
    pub fn known_start(self) -> &'a str {
        self.split_once(GAP).map_or(self.0, |(start, _)| start.0)
    }

    /// What stands after its last gap.
    pub fn known_end(self) -> &'a str {
        self.rsplit_once(GAP).map_or(self.0, |(_, end)| end.0)
    }

    /// Its bytes for a matcher or a scanner, with [`Self::GAP_BYTE`] for each gap.
    pub fn encoded(self) -> &'a [u8] {
        self.0.as_bytes()
    }

    /// Its length in bytes, with one for each gap.
    pub fn len(self) -> usize {
        self.0.len()
    }

    /// Whether it is known to be empty.
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// Whether it starts with a gap.
    pub fn starts_unknown(self) -> bool {
        self.0.starts_with(GAP)
    }

    /// Whether it is known to start so.
    #[inline]
    pub fn starts_with(self, prefix: &str) -> bool {
        self.0.starts_with(prefix)
    }

    /// Whether it is known to start with one of these.
    #[inline]
    pub fn starts_with_any(self, characters: &[char]) -> bool {
        self.0.starts_with(|first| is_among(first, characters))
    }

    /// Whether it is known to end so.
    #[inline]
    pub fn ends_with(self, suffix: &str) -> bool {
        self.0.ends_with(suffix)
    }

    /// Whether its known parts hold `part`.
    #[inline]
    pub fn contains(self, part: &str) -> bool {
        match *part.as_bytes() {
            [] => true,
            [only] => bytes::has(self.encoded(), only),
            [first, second, ref more @ ..] => {
                bytes::has_pair(self.encoded(), first, second)
                    && (more.is_empty() || self.0.contains(part))
            }
        }
    }

    /// Whether its known parts hold one of these.
    #[inline]
    pub fn contains_any(self, characters: &[char]) -> bool {
        characters.iter().any(|character| self.contains(character.encode_utf8(&mut [0; 4])))
    }

    /// Whether its known parts hold white space.
    pub fn has_whitespace(self) -> bool {
        let may_be_space = |byte: u8| (byte <= b' ') | !byte.is_ascii();
        bytes::any(self.encoded(), may_be_space) && self.0.contains(char::is_whitespace)
    }

    /// What follows `prefix`.
    #[inline]
    pub fn strip_prefix(self, prefix: &str) -> Option<Self> {
        self.0.strip_prefix(prefix).map(Self)
    }

    /// What comes before `suffix`.
    #[inline]
    pub fn strip_suffix(self, suffix: &str) -> Option<Self> {
        self.0.strip_suffix(suffix).map(Self)
    }

    /// Without any of these at its start.
    #[inline]
    pub fn trim_start_matches(self, characters: &[char]) -> Self {
        Self(self.0.trim_start_matches(|each| is_among(each, characters)))
    }

    /// Without any of these at its end.
    #[inline]
    pub fn trim_end_matches(self, characters: &[char]) -> Self {
        Self(self.0.trim_end_matches(|each| is_among(each, characters)))
    }

    /// What stands before and after the byte at this offset, if a character starts there.
    pub fn split_at(self, at: usize) -> Option<(Self, Self)> {
        self.0.split_at_checked(at).map(|(before, after)| (Self(before), Self(after)))
    }

    /// What stands before and after the first `separator`.
    #[inline]
    pub fn split_once(self, separator: char) -> Option<(Self, Self)> {
        let at = match separator.is_ascii() {
            true => bytes::find(self.encoded(), separator as u8),
            false => self.0.find(separator),
        };
        self.split_around(at?, separator)
    }

    /// What stands before and after the last `separator`.
    #[inline]
    pub fn rsplit_once(self, separator: char) -> Option<(Self, Self)> {
        let at = match separator.is_ascii() {
            true => self.0.bytes().rposition(|byte| byte == separator as u8),
            false => self.0.rfind(separator),
        };
        self.split_around(at?, separator)
    }

    fn split_around(self, at: usize, separator: char) -> Option<(Self, Self)> {
        Some((Self(self.0.get(..at)?), Self(self.0.get(at + separator.len_utf8()..)?)))
    }

    /// What stands before the first of these, or all of it.
    #[inline]
    pub fn before_first(self, separators: &[char]) -> Self {
        let at = match separators.iter().all(char::is_ascii) {
            true => bytes::position(self.encoded(), |byte| is_among(byte.into(), separators)),
            false => self.0.find(separators),
        };
        at.and_then(|at| self.0.get(..at)).map_or(self, Self)
    }

    /// What stands after the last of these, or all of it.
    #[inline]
    pub fn after_last(self, separators: &[char]) -> Self {
        self.0.rsplit_once(|each| is_among(each, separators)).map_or(self, |(_, after)| Self(after))
    }

    /// The pieces between any of these.
    pub fn split(
        self,
        separators: &'static [char],
    ) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.0.split(move |each| is_among(each, separators)).map(Self)
    }

    /// The pieces between runs of ASCII white space.
    pub fn split_whitespace(self) -> impl Iterator<Item = Self> {
        self.0.split_ascii_whitespace().map(Self)
    }

    /// Without white space at its start.
    pub fn trim_start(self) -> Self {
        Self(self.0.trim_start())
    }

    /// Its first character, which is [`Self::GAP_CHAR`] for a gap, and the rest.
    #[inline]
    pub fn split_first(self) -> Option<(char, Self)> {
        let mut characters = self.0.chars();
        let first = characters.next()?;
        Some((shown_to_scanner(first), Self(characters.as_str())))
    }

    /// What stands before the first character that `ends` it, and the rest. Gaps are given to
    /// `ends` as [`Self::GAP_CHAR`].
    pub fn split_before(self, mut ends: impl FnMut(char) -> bool) -> (Self, Self) {
        let at = self.0.find(|character| ends(shown_to_scanner(character)));
        let (before, rest) = self.0.split_at(at.unwrap_or(self.len()));
        (Self(before), Self(rest))
    }

    /// Whether it holds `part`, with gaps in the same places.
    pub fn includes(self, part: Text<'_>) -> bool {
        self.contains(part.0)
    }

    /// With `to` in place of each `from`, which is not empty.
    pub fn replace<'f>(
        self,
        scratch: Scratch<'a>,
        from: impl Into<Text<'f>>,
        to: Text<'_>,
    ) -> Self {
        let Text(from) = from.into();
        if scratch.charge(SEARCH_STEPS * (self.len() + from.len())).is_err() {
            return Self::UNKNOWN;
        }
        if from.bytes().next().is_none_or(|first| !bytes::has(self.encoded(), first)) {
            return self;
        }
        let finder = memchr::memmem::Finder::new(from);
        let count = finder.find_iter(self.encoded()).count();
        if count == 0 {
            return self;
        }
        if scratch.charge(self.len() + count * (to.len() + MATCH_STEPS)).is_err() {
            return Self::UNKNOWN;
        }
        let length = self.len() + count * to.len() - count * from.len();
        let (mut text, mut start) = (ArenaString::with_capacity_in(length, scratch.arena), 0);
        for at in finder.find_iter(self.encoded()) {
            text.push_str(self.0.split_at(at).0.split_at(start).1);
            text.push_str(to.0);
            start = at + from.len();
        }
        text.push_str(self.0.split_at(start).1);
        Self(text.into_bump_str())
    }

    /// With `stand_in` in place of each gap.
    pub fn fill_gaps(self, scratch: Scratch<'a>, stand_in: &str) -> Self {
        if self.is_known() { self } else { self.replace(scratch, Self::UNKNOWN.0, Text(stand_in)) }
    }

    /// With `_` for each dash that starts a word, so that none looks like an option.
    pub fn without_leading_dashes(self, scratch: Scratch<'a>) -> Self {
        let mut text = ArenaString::with_capacity_in(self.len(), scratch.arena);
        let mut is_in_word = false;
        for character in self.0.chars() {
            text.push(if character == '-' && !is_in_word { '_' } else { character });
            is_in_word = character.is_alphanumeric();
        }
        Self(text.into_bump_str())
    }

    /// In lower case and with accents composed. It borrows if it is so already.
    pub fn folded(self, scratch: Scratch<'a>) -> Self {
        if !bytes::any(self.encoded(), |byte| byte.is_ascii_uppercase() | !byte.is_ascii()) {
            return self;
        }
        // For short text, this is quicker than `is_ascii`.
        if !bytes::any(self.encoded(), |byte| byte > b'~') && scratch.charge(self.len()).is_ok() {
            let folded = scratch.arena.alloc_str(self.0);
            make_lowercase(folded);
            return Self(folded);
        }
        match scratch.charge(FOLD_STEPS * self.len()) {
            Ok(()) => Self(scratch.arena.alloc_str(&fold_case(self.0))),
            Err(_) => Self::UNKNOWN,
        }
    }
}

/// What it costs to fold a byte of text that is not ASCII.
const FOLD_STEPS: usize = 32;
/// What it costs to search a byte of text, and to replace one match.
const SEARCH_STEPS: usize = 2;
const MATCH_STEPS: usize = 24;

#[inline]
fn is_among(character: char, characters: &[char]) -> bool {
    characters.iter().fold(false, |found, each| found | (*each == character))
}

/// For ASCII text. Only a block of a fixed size is vectorised, so the last one overlaps.
fn make_lowercase(text: &mut str) {
    let Some(last) = text.len().checked_sub(BLOCK) else { return text.make_ascii_lowercase() };
    for number in 0..text.len().div_ceil(BLOCK) {
        let start = last.min(number * BLOCK);
        if let Some(block) = text.get_mut(start..start + BLOCK) {
            block.make_ascii_lowercase();
        }
    }
}

fn shown_to_scanner(character: char) -> char {
    if character == GAP { Text::GAP_CHAR } else { character }
}

impl<'a> From<&'a str> for Text<'a> {
    fn from(text: &'a str) -> Self {
        Self::new(text)
    }
}

impl PartialEq<&str> for Text<'_> {
    fn eq(&self, other: &&str) -> bool {
        self.0 == *other
    }
}

/// Shows each gap as `…`.
impl fmt::Display for Text<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_known() {
            return out.write_str(self.0);
        }
        for (index, part) in self.known_parts().enumerate() {
            if index > 0 {
                out.write_str("…")?;
            }
            out.write_str(part)?;
        }
        Ok(())
    }
}

impl fmt::Debug for Text<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.to_string(), out)
    }
}

/// One spelling for all that some file systems take to be the same name: in lower case whatever
/// a letter's neighbours, and with accents composed.
pub fn fold_case(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut lower = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            _ if character.is_ascii() => lower.push(character.to_ascii_lowercase()),
            // Greek has two small sigmas for one capital.
            'ς' => lower.push('σ'),
            _ => lower.extend(character.to_lowercase()),
        }
    }
    ComposingNormalizerBorrowed::new_nfc().normalize(&lower).into_owned()
}

/// Whether the text could name a shell variable.
pub fn is_name(text: &str) -> bool {
    !text.is_empty()
        && !text.starts_with(|first: char| first.is_ascii_digit())
        && text.bytes().all(|byte| is_in_name(byte.into()))
}

/// Whether the character may stand in the name of a variable.
#[inline]
pub fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// The characters of a name that `text` starts with, and the rest.
#[inline]
pub fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().position(|byte| !is_in_name(byte.into())).unwrap_or(text.len()))
}

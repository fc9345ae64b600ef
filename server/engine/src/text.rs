//! Text that came from a caller.

use std::fmt::{self, Write};
use std::ops::Range;

use bumpalo::Bump;
use icu_normalizer::ComposingNormalizerBorrowed;

/// Stands for a part of a word whose value cannot be known. No real word holds it.
pub(crate) const UNKNOWN: char = '\0';

/// Shows text on one line, with the characters that could move a cursor or hide text escaped.
#[derive(Clone, Copy, Debug)]
pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rest = self.0;
        if rest.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~')) {
            return out.write_str(rest);
        }
        while let Some((before, hidden, after)) = split_at_hidden(rest) {
            out.write_str(before)?;
            hidden.escape_default().try_for_each(|each| out.write_char(each))?;
            rest = after;
        }
        out.write_str(rest)
    }
}

fn split_at_hidden(text: &str) -> Option<(&str, char, &str)> {
    let (at, hidden) = text.char_indices().find(|&(_, each)| is_hidden(each))?;
    Some((text.get(..at)?, hidden, text.get(at + hidden.len_utf8()..)?))
}

/// Controls, and the invisible characters that break lines or reorder text.
fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
}

/// Joins the pieces that are not empty. It borrows when there is only one.
pub(crate) fn join<'a>(
    arena: &'a Bump,
    pieces: impl IntoIterator<Item = &'a str, IntoIter: Clone>,
    separator: &str,
) -> &'a str {
    let mut pieces = pieces.into_iter().filter(|piece| !piece.is_empty());
    let first = pieces.next().unwrap_or_default();
    let more: usize = pieces.clone().map(|piece| piece.len() + separator.len()).sum();
    if more == 0 {
        return first;
    }
    let mut text = bumpalo::collections::String::with_capacity_in(first.len() + more, arena);
    text.push_str(first);
    for piece in pieces {
        text.push_str(separator);
        text.push_str(piece);
    }
    text.into_bump_str()
}

/// `text` with `filler` in place of each range. The ranges come in order.
pub(crate) fn splice<'a>(
    arena: &'a Bump,
    text: &str,
    ranges: impl IntoIterator<Item = Range<usize>>,
    filler: &str,
) -> &'a str {
    let (mut spliced, mut done) =
        (bumpalo::collections::String::with_capacity_in(text.len(), arena), 0);
    for range in ranges {
        spliced.push_str(text.get(done..range.start).unwrap_or_default());
        spliced.push_str(filler);
        done = done.max(range.end);
    }
    spliced.push_str(text.get(done..).unwrap_or_default());
    spliced.into_bump_str()
}

/// `text` without those of the `pieces` that are borrowed from it, or that it holds just once.
pub(crate) fn without<'a>(arena: &'a Bump, text: &str, pieces: &[&str]) -> &'a str {
    let mut searches = 0..16;
    let range = |piece: &&str| {
        let borrowed = piece.as_ptr().addr().checked_sub(text.as_ptr().addr());
        let start = borrowed.filter(|start| start + piece.len() <= text.len()).or_else(|| {
            searches.next()?;
            text.find(piece).filter(|&first| text.rfind(piece) == Some(first))
        })?;
        Some(start..start + piece.len())
    };
    let mut cuts: Vec<_> = pieces.iter().filter_map(range).collect();
    cuts.sort_unstable_by_key(|cut| cut.start);
    splice(arena, text, cuts, "")
}

/// The text in lower case, borrowed if it already is.
pub(crate) fn fold<'a>(arena: &'a Bump, text: &'a str) -> &'a str {
    if !text.is_ascii() {
        return arena.alloc_str(&lowercase(text));
    } else if !text.bytes().fold(false, |found, byte| found | byte.is_ascii_uppercase()) {
        return text;
    }
    let folded = arena.alloc_str(text);
    folded.make_ascii_lowercase();
    folded
}

/// One spelling for all that some file systems take to be the same name: in lower case whatever
/// a letter's neighbours, and with accents composed.
pub(crate) fn lowercase(text: &str) -> String {
    let lower = text.chars().flat_map(char::to_lowercase);
    if text.is_ascii() {
        lower.collect()
    } else {
        ComposingNormalizerBorrowed::new_nfc().normalize_iter(lower).collect()
    }
}

/// Whether the text could name a shell variable.
pub(crate) fn is_name(text: &str) -> bool {
    !text.is_empty()
        && !text.starts_with(|first: char| first.is_ascii_digit())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_what_could_forge_a_line_and_keeps_other_scripts() {
        let shown = Escaped("a\n\u{1b}[2J\u{202e}é日").to_string();
        assert_eq!(shown, r"a\n\u{1b}[2J\u{202e}é日");
    }
}

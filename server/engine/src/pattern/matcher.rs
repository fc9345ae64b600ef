//! Matches one compiled alternative, with no allocation and no recursion.
//!
//! Only the latest star of each kind is ever retried: the earliest place for what stands before a
//! star is always the best one.

use super::{ANY, CLASS, DIRECTORIES, NEVER, ONE, ONE_IN_SEGMENT, SEGMENT};
use crate::text::UNKNOWN;

/// A star that may yet take more text.
#[derive(Clone, Copy)]
struct Star<'a> {
    kind: u8,
    ops: &'a [u8],
    text: &'a [u8],
}

pub(super) fn matches<'a>(mut ops: &'a [u8], mut text: &'a [u8]) -> bool {
    let (mut crossing, mut within): (Option<Star<'_>>, Option<Star<'_>>) = (None, None);
    loop {
        let advanced = match ops {
            [ANY] => return true,
            [] if text.is_empty() => return true,
            [] => None,
            [kind @ (ANY | DIRECTORIES), rest @ ..] => {
                (crossing, within) = (Some(Star { kind: *kind, ops: rest, text }), None);
                Some((rest, text))
            }
            [SEGMENT, rest @ ..] => {
                within = Some(Star { kind: SEGMENT, ops: rest, text });
                Some((rest, text))
            }
            [kind @ (ONE | ONE_IN_SEGMENT), rest @ ..] => one_character(*kind, rest, text),
            // Text never holds the byte of a wildcard, so this stops at one.
            _ => match ops.iter().zip(text).take_while(|(op, byte)| op == byte).count() {
                0 => None,
                same => ops.get(same..).zip(text.get(same..)),
            },
        };
        (ops, text) = match advanced {
            Some(next) => next,
            None => match lengthen(&mut within).or_else(|| lengthen(&mut crossing)) {
                Some(star) => (star.ops, star.text),
                None => return false,
            },
        };
    }
}

/// Lets a star take text up to the next place where what follows it could start.
fn lengthen<'a>(slot: &mut Option<Star<'a>>) -> Option<Star<'a>> {
    let star = slot.take()?;
    let next = star.text.get(1..)?;
    let taken = match (star.kind, star.ops.first()) {
        (DIRECTORIES, _) => memchr::memchr(b'/', star.text)? + 1,
        (SEGMENT, _) if star.text.starts_with(b"/") => return None,
        (ANY, Some(&byte)) if byte < NEVER => memchr::memchr(byte, next)? + 1,
        _ => next.iter().take_while(|&&byte| byte & 0xC0 == 0x80).count() + 1,
    };
    *slot = Some(Star { text: star.text.get(taken..)?, ..star });
    *slot
}

fn one_character<'a>(kind: u8, ops: &'a [u8], text: &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
    let character = text.get(..4).unwrap_or(text).utf8_chunks().next()?.valid().chars().next()?;
    if character == UNKNOWN || (character == '/' && kind == ONE_IN_SEGMENT) {
        return None;
    }
    let text = text.get(character.len_utf8()..)?;
    let Some(class) = ops.strip_prefix(&[CLASS]) else { return Some((ops, text)) };
    let class = class.utf8_chunks().next()?.valid();
    in_class(class, character).then_some((ops.get(class.len() + 2..)?, text))
}

fn in_class(class: &str, character: char) -> bool {
    let negated = class.strip_prefix(['!', '^']);
    let mut members = negated.unwrap_or(class).chars();
    while let Some(low) = members.next() {
        let mut ahead = members.clone();
        let high = match (ahead.next(), ahead.next()) {
            (Some('-'), Some(high)) => {
                members = ahead;
                high
            }
            _ => low,
        };
        if (low..=high).contains(&character) {
            return negated.is_none();
        }
    }
    negated.is_some()
}

//! Matches one compiled alternative, with no allocation and no recursion.
//!
//! Only the latest star of each kind is ever retried: the earliest place for what stands before a
//! star is always the best one.

use callgate_model::{Budget, Text};

use super::{ANY, CLASS, DIRECTORIES, NEVER, ONE, ONE_IN_SEGMENT, SEGMENT};

/// What one turn of the matcher's loop costs, besides the bytes that it passes.
const TURN_STEPS: usize = 8;
/// How many steps it takes on credit, so that a short match is charged once.
const CREDIT: usize = 4096;

/// A star that may yet take more text.
#[derive(Clone, Copy)]
struct Star<'a> {
    kind: u8,
    ops: &'a [u8],
    text: &'a [u8],
}

/// Nothing matches once the budget has run out.
pub(super) fn matches<'a>(mut ops: &'a [u8], mut text: &'a [u8], budget: &Budget) -> bool {
    let (mut crossing, mut within): (Option<Star<'_>>, Option<Star<'_>>) = (None, None);
    let mut steps = 0;
    let is_match = loop {
        steps += TURN_STEPS;
        if steps > CREDIT && budget.charge(std::mem::take(&mut steps)).is_err() {
            return false;
        }
        let advanced = match ops {
            [ANY] => break true,
            [] if text.is_empty() => break true,
            [] => None,
            [kind @ (ANY | DIRECTORIES), rest @ ..] => {
                (crossing, within) = (Some(Star { kind: *kind, ops: rest, text }), None);
                Some((rest, text))
            }
            [SEGMENT, rest @ ..] => {
                within = Some(Star { kind: SEGMENT, ops: rest, text });
                Some((rest, text))
            }
            [kind @ (ONE | ONE_IN_SEGMENT), rest @ ..] => {
                one_character(*kind, rest, text, &mut steps)
            }
            // Text never holds the byte of a wildcard, so this stops at one.
            _ => {
                let same = ops.iter().zip(text).take_while(|(op, byte)| op == byte).count();
                steps += same;
                let is_past_literal = ops.get(same).is_none_or(|op| same > 0 && *op >= NEVER);
                ops.get(same..).zip(text.get(same..)).filter(|_| is_past_literal)
            }
        };
        (ops, text) = match advanced {
            Some(next) => next,
            None if within.is_none() && crossing.is_none() => break false,
            None => match lengthen(&mut within, &mut steps)
                .or_else(|| lengthen(&mut crossing, &mut steps))
            {
                Some(star) => (star.ops, star.text),
                None => break false,
            },
        };
    };
    budget.charge(steps).is_ok() && is_match
}

/// Lets a star take text up to the next place where what follows it could start.
fn lengthen<'a>(slot: &mut Option<Star<'a>>, steps: &mut usize) -> Option<Star<'a>> {
    let star = slot.take()?;
    let next = star.text.get(1..)?;
    let taken = match (star.kind, star.ops.first()) {
        (DIRECTORIES, _) => memchr::memchr(b'/', star.text),
        (SEGMENT, _) if star.text.starts_with(b"/") => return None,
        (ANY, Some(&byte)) if byte < NEVER => memchr::memchr(byte, next),
        _ => Some(next.iter().take_while(|&&byte| byte & 0xC0 == 0x80).count()),
    };
    // memchr passes many bytes in a step.
    *steps += TURN_STEPS + taken.unwrap_or(next.len()) / 16;
    *slot = Some(Star { text: star.text.get(taken? + 1..)?, ..star });
    *slot
}

fn one_character<'a>(
    kind: u8,
    ops: &'a [u8],
    text: &'a [u8],
    steps: &mut usize,
) -> Option<(&'a [u8], &'a [u8])> {
    let character = match *text.first()? {
        Text::GAP_BYTE => return None,
        b'/' if kind == ONE_IN_SEGMENT => return None,
        byte if byte.is_ascii() => char::from(byte),
        _ => text.get(..4).unwrap_or(text).utf8_chunks().next()?.valid().chars().next()?,
    };
    let text = text.get(character.len_utf8()..)?;
    let Some(class) = ops.strip_prefix(&[CLASS]) else { return Some((ops, text)) };
    let class = class.utf8_chunks().next()?.valid();
    *steps += 4 * class.len();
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

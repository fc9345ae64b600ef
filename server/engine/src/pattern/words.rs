//! A pattern as text in which each wildcard is a character, so that it can be read as a command.

use smallvec::SmallVec;

use super::{ANY, Alternative, NEVER, Ops, Pattern};

/// Added to a wildcard's byte, this gives a character for private use.
const FIRST_STAND_IN: u32 = 0xF800;
/// What stands for `*`.
pub(crate) const STAR: char = '\u{F8FF}';
const _: () = assert!(STAR as u32 == FIRST_STAND_IN + ANY as u32);

impl Alternative<'_> {
    /// Its text with a stand-in for each wildcard. None if it spells out a stand-in itself.
    pub fn with_stand_ins(self) -> Option<String> {
        let mut text = String::with_capacity(self.0.len() + 4);
        for chunk in self.0.utf8_chunks() {
            if chunk.valid().contains(is_wildcard) {
                return None;
            }
            text.push_str(chunk.valid());
            for op in chunk.invalid() {
                text.push(char::from_u32(FIRST_STAND_IN + u32::from(*op))?);
            }
        }
        Some(text)
    }
}

impl Pattern {
    /// The pattern of a text, in which stand-ins are wildcards again.
    pub fn from_stand_ins(text: &str) -> Self {
        let (mut ops, mut start) = (SmallVec::<[u8; 64]>::new(), 0);
        for (at, character) in text.char_indices() {
            let Some(op) = wildcard(character) else { continue };
            ops.extend_from_slice(text.split_at(at).0.split_at(start).1.as_bytes());
            ops.push(op);
            start = at + character.len_utf8();
        }
        ops.extend_from_slice(text.split_at(start).1.as_bytes());
        Self(Ops::of_one(&ops))
    }
}

/// Whether a character is the stand-in for a wildcard.
pub(crate) fn is_wildcard(character: char) -> bool {
    wildcard(character).is_some()
}

fn wildcard(character: char) -> Option<u8> {
    let op = u8::try_from(u32::from(character).checked_sub(FIRST_STAND_IN)?).ok()?;
    (op >= NEVER).then_some(op)
}

//! Cuts the parts of an entry to size. Every size here is in bytes as written, escapes included.

use std::collections::BTreeMap;
use std::mem;

use callgate_engine::Seen;
use serde_json::{Map, Value};

/// A whole line. The parts below add up to less.
pub const ENTRY_BYTES: usize = 64 << 10;
/// A subject with its fields and its shadow, a grant's pattern, or the revisions of a tenant's profiles.
pub const SUBJECT_BYTES: usize = 32 << 10;
pub const RESOLVED_PATHS_BYTES: usize = 6 << 10;
/// What a caller saw on its disk.
const SEEN_BYTES: usize = 2 << 10;
pub const REASON_BYTES: usize = 4 << 10;
/// Each path of a context, and a rule's text.
pub const TEXT_BYTES: usize = 2 << 10;
/// Each name or id. The longest that a request may have fits, unless it has control characters.
pub const NAME_BYTES: usize = 1 << 10;
/// A shadow's reason and rule, with their keys.
pub const SHADOW_BYTES: usize = REASON_BYTES + TEXT_BYTES + 2 * NAME_BYTES + 128;

/// A control character is written as `\u0000`.
const MOST_BYTES_FOR_ONE: usize = 6;
/// Room for any number, or for the start of a string.
const SMALLEST_VALUE_BYTES: usize = 32;

/// Cuts the parts of one entry.
#[derive(Default)]
pub struct Cutter {
    /// Whether anything was cut.
    pub truncated: bool,
}

impl Cutter {
    pub fn name<'a>(&mut self, name: &'a str) -> &'a str {
        self.text(name, NAME_BYTES)
    }

    /// As much of the start of `text` as fits in `room`.
    pub fn text<'a>(&mut self, text: &'a str, room: usize) -> &'a str {
        if text.len() <= room / MOST_BYTES_FOR_ONE {
            return text;
        }
        let mut size = 0;
        for (offset, character) in text.char_indices() {
            size += character_size(character);
            if size > room {
                self.truncated = true;
                return text.split_at(offset).0;
            }
        }
        text
    }

    /// As many whole pairs as fit in `room`.
    pub fn pairs<'a>(
        &mut self,
        pairs: impl IntoIterator<Item = (&'a str, &'a str)>,
        room: usize,
    ) -> BTreeMap<&'a str, &'a str> {
        let mut kept = BTreeMap::new();
        let mut size = 0;
        for (key, value) in pairs {
            size += string_size(key) + string_size(value) + ":,".len();
            if size > room {
                self.truncated = true;
                break;
            }
            kept.insert(key, value);
        }
        kept
    }

    /// As many whole answers to looks as fit.
    pub fn answers<'a>(&mut self, answers: &'a [Seen]) -> Vec<&'a Seen> {
        let (mut kept, mut size) = (Vec::new(), 0);
        for seen in answers {
            size += r#"{"id":,"found":{},"complete":false},"#.len() + string_size(&seen.id);
            for (path, target) in &seen.found {
                size += string_size(path) + string_size(target) + ":,".len();
            }
            if size > SEEN_BYTES {
                self.truncated = true;
                break;
            }
            kept.push(seen);
        }
        kept
    }

    /// Shortens the strings and lists in `value` until it fits in `room`.
    pub fn value(&mut self, value: &mut Value, room: usize) {
        if fits(value, room) {
            return;
        }
        self.truncated = true;
        let room = room.saturating_sub("[]".len());
        match value {
            Value::String(text) => *text = self.text(text, room).to_owned(),
            Value::Array(items) => self.items(items, room),
            Value::Object(members) => self.members(members, room),
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }

    fn items(&mut self, items: &mut Vec<Value>, mut room: usize) {
        for mut item in mem::take(items) {
            if room <= SMALLEST_VALUE_BYTES {
                break;
            }
            self.value(&mut item, room - ",".len());
            room = room.saturating_sub(value_size(&item) + ",".len());
            items.push(item);
        }
    }

    /// The smallest go first, and none takes more than its share, so a large one hides no other.
    fn members(&mut self, members: &mut Map<String, Value>, mut room: usize) {
        let mut waiting = Vec::from_iter(mem::take(members));
        waiting.sort_by_cached_key(|(_, value)| std::cmp::Reverse(value_size(value)));
        while let Some((key, mut value)) = waiting.pop() {
            let share = room / (waiting.len() + 1);
            let key_size = string_size(&key) + ":,".len();
            if share >= key_size + SMALLEST_VALUE_BYTES {
                self.value(&mut value, share - key_size);
                room = room.saturating_sub(key_size + value_size(&value));
                members.insert(key, value);
            }
        }
    }
}

/// Most values are seen to fit without a look at their characters.
pub fn fits(value: &Value, room: usize) -> bool {
    size_by(value, |text| 2 + MOST_BYTES_FOR_ONE * text.len()) <= room || value_size(value) <= room
}

pub fn value_size(value: &Value) -> usize {
    size_by(value, string_size)
}

fn size_by(value: &Value, string_size: fn(&str) -> usize) -> usize {
    let size = |value| size_by(value, string_size);
    let member_size = |(key, value): (&String, _)| string_size(key) + size(value) + 2;
    match value {
        Value::String(text) => string_size(text),
        Value::Array(items) => 2 + items.iter().map(|item| size(item) + 1).sum::<usize>(),
        Value::Object(members) => 2 + members.iter().map(member_size).sum::<usize>(),
        Value::Null | Value::Bool(_) | Value::Number(_) => value.to_string().len(),
    }
}

pub fn string_size(text: &str) -> usize {
    2 + text.chars().map(character_size).sum::<usize>()
}

fn character_size(character: char) -> usize {
    match character {
        '"' | '\\' | '\n' | '\r' | '\t' => 2,
        _ if super::entry::is_visible(character) => character.len_utf8(),
        _ => r"\u0000".len() * character.len_utf16(),
    }
}

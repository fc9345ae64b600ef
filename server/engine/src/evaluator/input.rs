//! Finds a field's values in the tool's input.
//!
//! callgate is not the last to read that input, so it finds every value that another reader might
//! take for the field: under a key that is given twice, in another letter case, or with dots in it.

use callgate_model::{Scratch, Text};

use super::value::{Value, Values};
use crate::call::{Fields, Input, Json, Members, Tool, ToolRow, Within};
use crate::condition::Why;

/// What it costs to compare a key with a path, besides its bytes.
const KEY_STEPS: usize = 16;
/// What it costs to keep a value, and to try a test on it besides reading it.
const VALUE_STEPS: usize = 64;

/// The values at a path such as `files.path`, where a list on the way stands for its items.
pub(super) fn values_at<'s>(scratch: Scratch<'s>, input: Input<'s>, path: &str) -> Values<'s> {
    let mut search = Search { scratch, found: Values::new() };
    if let Some(members) = input.members {
        search.in_object(members, path);
    }
    if input.members.is_none() || scratch.budget.is_empty() {
        search.found.push(Value::Doubtful(Why::TooLarge));
    }
    search.found
}

/// Whether some row of the tool reads the input at this path as a command, a path or a URL.
pub(super) fn is_raw_text(tool: &Tool<'_>, path: &str) -> bool {
    tool.all_rows().flat_map(ToolRow::action_fields).any(|fields| is_read_by(fields, path))
}

/// Whether one of a row's fields is, or holds, the input at this path.
pub(crate) fn is_read_by(fields: &Fields, path: &str) -> bool {
    fields.iter().any(|field| match (path.strip_prefix(&*field.key), &field.within) {
        (None, _) => false,
        (Some(rest), Within::Whole | Within::EachItem) => rest.is_empty() || rest.starts_with('.'),
        (Some(rest), Within::Member(name) | Within::MemberOfEach(name)) => {
            rest.strip_prefix('.') == Some(name)
        }
    })
}

struct Search<'s> {
    scratch: Scratch<'s>,
    found: Values<'s>,
}

impl<'s> Search<'s> {
    fn in_object(&mut self, members: Members<'s>, path: &str) {
        let mut has_exact_key = false;
        for (key, json) in members {
            if self.scratch.charge(KEY_STEPS + 4 * key.len().min(path.len())).is_err() {
                return;
            }
            let Some(rest) = after_key(path, key) else { continue };
            let rest = match rest.strip_prefix('.') {
                Some(rest) => Some(rest),
                None if rest.is_empty() => None,
                None => continue,
            };
            has_exact_key |= path.starts_with(key);
            self.in_value(*json, rest);
        }
        if !has_exact_key {
            self.add(Value::Missing);
        }
    }

    /// Follows what is left of the path, if anything is. The input's depth is limited, and so is this.
    fn in_value(&mut self, json: Json<'s>, path: Option<&str>) {
        match (json, path) {
            (Json::Raw("null"), _) => self.add(Value::Missing),
            (Json::Raw(raw), _) if raw.starts_with('[') => match json.items(self.scratch) {
                Some([]) => self.add(Value::Missing),
                Some(items) => items.iter().for_each(|item| self.in_value(*item, path)),
                None => self.add(Value::Doubtful(Why::WrongType)),
            },
            (_, Some(path)) => match json.members(self.scratch) {
                Some(members) => self.in_object(members, path),
                None => self.add(Value::Doubtful(Why::WrongType)),
            },
            (_, None) => self.add(scalar(json)),
        }
    }

    fn add(&mut self, value: Value<'s>) {
        if self.scratch.charge(VALUE_STEPS).is_ok() {
            self.found.push(value);
        }
    }
}

fn scalar(json: Json<'_>) -> Value<'_> {
    match json {
        Json::String(text) if Text::new(text).is_known() => Value::Text(Text::new(text)),
        // Some readers end the text there.
        Json::String(_) => Value::Opaque(Why::Unreadable("holds a NUL character")),
        Json::Raw("true") => Value::Boolean(true),
        Json::Raw("false") => Value::Boolean(false),
        Json::Raw(raw) if raw.starts_with('"') => Value::Opaque(Why::Unreadable("is not Unicode")),
        Json::Raw(raw) if raw.starts_with('{') => Value::Opaque(Why::WrongType),
        Json::Raw(raw) => Value::Number(raw),
    }
}

/// What is left of a path that starts with `key`, in any letter case.
pub(crate) fn after_key<'p>(path: &'p str, key: &str) -> Option<&'p str> {
    // Through upper case, so that `ſ` is an `s`, as it is to Go.
    let folded = |letter: char| letter.to_uppercase().flat_map(char::to_lowercase);
    let mut rest = path.chars();
    for letter in key.chars() {
        let wanted = rest.next()?;
        let is_same = match letter.is_ascii() && wanted.is_ascii() {
            true => letter.eq_ignore_ascii_case(&wanted),
            false => folded(letter).eq(folded(wanted)),
        };
        if !is_same {
            return None;
        }
    }
    Some(rest.as_str())
}

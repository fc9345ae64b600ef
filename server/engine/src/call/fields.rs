//! Finds the subjects that a tool's row names in its input.

use smallvec::SmallVec;

use super::MAX_SUBJECT;
use super::input::{Value, split_field};
use super::read::Reader;
use crate::text::UNKNOWN;

/// Whether a field may hold a list of texts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lists {
    Allowed,
    Refused,
}

impl<'a> Reader<'a> {
    /// What these fields hold. If that is not one clear value the call is held, and all that can
    /// be read is still judged, since a deny beats a hold.
    pub fn values(&mut self, fields: &str, lists: Lists) -> SmallVec<[Value<'a>; 1]> {
        let mut values = SmallVec::new();
        for field in fields.split_ascii_whitespace() {
            let Some(value) = self.input.value(self.actions.site.arena, field) else { continue };
            let Ok(value) = value else {
                self.actions.hold(format_args!("its `{field}` is not text"));
                continue;
            };
            if matches!(value, Value::Many(_))
                && lists == Lists::Refused
                && split_field(field).1.is_none()
            {
                self.actions.hold(format_args!("its `{field}` is a list, not text"));
            }
            if self.is_fit(field, value.as_slice()) && !values.contains(&value) {
                values.push(value);
            }
            if values.len() > 1 {
                self.actions.hold(format_args!(
                    "its `{field}` differs from another field that means the same"
                ));
            }
        }
        values
    }

    fn is_fit(&mut self, field: &str, texts: &[&str]) -> bool {
        // A patch carries file contents, of which only the markers are read.
        if !self.row.patch.is_empty() && self.row.patch.split(' ').any(|each| each == field) {
            return !texts.is_empty();
        } else if texts.iter().map(|text| text.len() + 1).sum::<usize>() > MAX_SUBJECT + 1 {
            self.invalid = Some(format!("`{field}` is longer than {MAX_SUBJECT} bytes"));
        } else if texts.iter().any(|text| text.contains(UNKNOWN)) {
            self.actions.hold(format_args!("its `{field}` holds a NUL character"));
        } else {
            return !texts.is_empty();
        }
        false
    }

    /// The same, for a subject that a call must have unless its row says otherwise.
    pub fn required(&mut self, fields: &str, lists: Lists) -> SmallVec<[Value<'a>; 1]> {
        let values = self.values(fields, lists);
        if values.is_empty()
            && !self.row.optional
            && let Some(name) = fields.split_whitespace().next()
        {
            self.actions.hold(format_args!("it has no `{name}`"));
        }
        values
    }

    /// Calls `add` with each text of a required subject.
    pub fn each(&mut self, fields: &str, add: impl Fn(&mut Self, &'a str)) {
        if !fields.is_empty() {
            let values = self.required(fields, Lists::Refused);
            values.iter().flat_map(Value::as_slice).for_each(|text| add(self, text));
        }
    }

    /// The text of a field that only qualifies a subject.
    pub fn text(&mut self, fields: &str) -> Option<&'a str> {
        self.values(fields, Lists::Refused).first()?.as_slice().first().copied()
    }
}

//! Finds the values that a tool's row names in its input.

use callgate_model::{Actions, Scratch, Text};
use smallvec::SmallVec;

use super::input::{Input, Json};
use super::row::{Fields, InputField, Within};

/// The longest command, pattern or other subject, in bytes.
const MAX_SUBJECT_BYTES: usize = 256 * 1024;

/// What a field is meant to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Expected {
    /// One string.
    String,
    /// One string of any length, which carries file contents.
    Patch,
    /// A string, or a list of them.
    Strings,
    /// A string, a number or a boolean, or a list of those.
    Scalars,
}

/// What one field holds, whatever its shape.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct FieldValue<'a> {
    /// Each string, number and boolean in it, at any depth.
    pub scalars: SmallVec<[Json<'a>; 1]>,
    pub is_list: bool,
    /// It has something else in it too: an object, a null, a list in a list.
    is_mixed: bool,
}

/// Looks fields up, and holds the call if one is not as expected. All that can be read of it is still
/// given, since a deny beats a hold.
pub(super) struct FieldReader<'a> {
    pub input: Input<'a>,
    pub actions: Actions<'a>,
    /// Why the request is refused. It completes "input_json: …".
    pub invalid: Option<String>,
}

impl<'a> FieldReader<'a> {
    /// The different values that these fields have. More than one holds the call.
    pub fn values(&mut self, fields: &Fields, expected: Expected) -> SmallVec<[FieldValue<'a>; 1]> {
        let mut values = SmallVec::<[FieldValue<'a>; 1]>::new();
        let Self { input, actions: Actions { scratch, .. }, .. } = *self;
        if scratch.charge(fields.iter().len() * input.lookup_steps()).is_err() {
            return values;
        }
        // A row lists each agent's name for a field, and a call has one of those.
        for field in fields.iter().filter(|field| input.get(&field.key).is_some()) {
            let Some(value) = look_up(scratch, input, field) else { continue };
            let bytes: usize = value.texts().map(|text| text.len() + 1).sum();
            if expected != Expected::Patch && bytes > MAX_SUBJECT_BYTES + 1 {
                self.invalid = Some(format!("`{field}` is longer than {MAX_SUBJECT_BYTES} bytes"));
                break;
            }
            if let Some(problem) = value.problem(field, expected) {
                self.actions.hold(format_args!("its `{field}` {problem}"));
            }
            let is_paid = scratch.charge(bytes * (values.len() + 1)).is_ok();
            if !is_paid {
                break;
            }
            if value.scalars.is_empty() || values.contains(&value) {
                continue;
            }
            if !values.is_empty() {
                self.actions.hold(format_args!(
                    "its `{field}` differs from another field that means the same"
                ));
            }
            values.push(value);
        }
        values
    }

    /// Each text of these fields.
    pub fn texts(&mut self, fields: &Fields, expected: Expected) -> SmallVec<[&'a str; 1]> {
        self.values(fields, expected).iter().flat_map(FieldValue::texts).collect()
    }

    /// The text of a field that only qualifies a subject.
    pub fn text(&mut self, fields: &Fields) -> Option<&'a str> {
        if fields.is_empty() {
            return None;
        }
        self.values(fields, Expected::String).first()?.texts().next()
    }
}

/// What stands at a field.
#[derive(Default)]
pub(super) struct Found<'a> {
    /// The JSON, whatever its shape.
    pub json: SmallVec<[Json<'a>; 1]>,
    /// The field is a member of each item of a list.
    is_list: bool,
    /// The way to it is not as the field says: no list, or a member that is missing or repeated.
    is_misshapen: bool,
}

/// What stands at a field, if it is there.
pub(super) fn found_at<'a>(
    scratch: Scratch<'a>,
    input: Input<'a>,
    field: &InputField,
) -> Option<Found<'a>> {
    scratch.charge(input.lookup_steps()).ok()?;
    let json = input.get(&field.key)?;
    let mut found = Found::default();
    match &field.within {
        Within::Whole | Within::EachItem => found.json.push(json),
        Within::Member(name) => {
            found.json = members_named(scratch, json, name);
            found.json.first()?;
            found.is_misshapen = found.json.len() > 1;
        }
        Within::MemberOfEach(name) => {
            let items = json.items(scratch);
            (found.is_list, found.is_misshapen) = (true, items.is_none());
            for &item in items.unwrap_or(&[json]) {
                let members = members_named(scratch, item, name);
                found.is_misshapen |= members.len() != 1;
                found.json.extend(members);
            }
        }
    }
    Some(found)
}

/// What a field holds, if it is there.
pub(super) fn look_up<'a>(
    scratch: Scratch<'a>,
    input: Input<'a>,
    field: &InputField,
) -> Option<FieldValue<'a>> {
    let Found { json, is_list, is_misshapen } = found_at(scratch, input, field)?;
    let mut value = FieldValue { scalars: SmallVec::new(), is_list, is_mixed: is_misshapen };
    for each in json {
        value.add(scratch, each);
    }
    Some(value)
}

/// The values of an object's members of this name, which may be given more than once.
pub(super) fn members_named<'a>(
    scratch: Scratch<'a>,
    object: Json<'a>,
    name: &str,
) -> SmallVec<[Json<'a>; 1]> {
    let members = object.members(scratch).into_iter().flatten();
    members
        .filter(|(key, value)| *key == name && !value.is_null())
        .map(|(_, value)| *value)
        .collect()
}

impl<'a> FieldValue<'a> {
    /// Each scalar as text.
    pub fn texts(&self) -> impl Iterator<Item = &'a str> {
        self.scalars.iter().map(|(Json::String(text) | Json::Raw(text))| *text)
    }

    fn add(&mut self, scratch: Scratch<'a>, json: Json<'a>) {
        match json {
            Json::String(_) => self.scalars.push(json),
            Json::Raw(raw) if !raw.starts_with(['[', '{', '"', 'n']) => self.scalars.push(json),
            Json::Raw(_) => match json.items(scratch) {
                Some(items) => {
                    self.is_mixed |= self.is_list;
                    self.is_list = true;
                    items.iter().for_each(|item| self.add(scratch, *item));
                }
                None => {
                    self.is_mixed = true;
                    let members = json.members(scratch).into_iter().flatten();
                    members.for_each(|(_, member)| self.add(scratch, *member));
                }
            },
        }
    }

    /// Completes "its `field` …", if it is not as expected.
    fn problem(&self, field: &InputField, expected: Expected) -> Option<&'static str> {
        let has_other_scalar = self.scalars.iter().any(|scalar| matches!(scalar, Json::Raw(_)));
        let may_be_list = matches!(expected, Expected::Strings | Expected::Scalars)
            || matches!(field.within, Within::MemberOfEach(_) | Within::EachItem);
        if self.is_mixed || (has_other_scalar && expected != Expected::Scalars) {
            Some("is not text")
        } else if self.is_list && !may_be_list {
            Some("is a list, not text")
        } else if expected != Expected::Patch
            && self.texts().any(|text| !Text::new(text).is_known())
        {
            Some("holds a NUL character")
        } else {
            None
        }
    }
}

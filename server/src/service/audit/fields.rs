//! Masks the fields that rules read, and fits them into an entry.
//!
//! A value is left out whole, never shortened, and each that is not as it was sent is named. So a
//! replay knows which rules it can try again, and the rest of the entry is still of use to it.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use callgate_engine::RuleFields;
use serde::Serialize;
use serde_json::{Map, Value};

use super::cut::{NAME_BYTES, fits, string_size, value_size};
use super::redact::Redactor;
use crate::service::masking::MASK;

/// The most for each of the two lists of names, and for a principal's roles and attributes.
const NAMES_BYTES: usize = 2 << 10;
const PRINCIPAL_BYTES: usize = 8 << 10;
/// Texts longer than each of these in turn are left out, until the rest fits.
const LONG_TEXT_BYTES: [usize; 3] = [8 << 10, 1 << 10, 128];
/// What the parts need when nothing fits: their keys, an id, and `input` and `principal` as altered.
pub const LEAST_BYTES: usize = NAME_BYTES + 256;

/// The keys of a decision's entry that are for `callgate/1` rules.
#[derive(Serialize)]
pub struct LoggedFields {
    #[serde(skip_serializing_if = "Option::is_none")]
    principal: Option<Map<String, Value>>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    arguments: Map<String, Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fields: Vec<String>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    altered: BTreeSet<String>,
}

impl LoggedFields {
    /// `id` is that of the principal, if there is one. It takes `room` and [`LEAST_BYTES`] at most.
    pub fn new(
        id: Option<&str>,
        read: RuleFields,
        room: usize,
        redactor: &mut Redactor<'_>,
    ) -> Self {
        let RuleFields { mut names, input, principal, altered } = read;
        let mut fitter = Fitter { redactor, altered };
        let names_room = NAMES_BYTES.min(room / 8);
        let mut room = room - 2 * names_room;

        let principal = id.map(|id| {
            let mut logged = fitter.object(principal, "principal", PRINCIPAL_BYTES.min(room / 2));
            room = room.saturating_sub(logged.iter().map(member_size).sum());
            if !id.is_empty() {
                logged.insert("id".into(), fitter.id(id));
            }
            logged
        });
        let arguments = fitter.object(input, "input", room);

        // To name fewer fields as logged, or more as altered, claims less.
        let mut size = 0;
        names.retain(|name| {
            size += string_size(name) + 1;
            size <= names_room
        });
        let mut altered = fitter.altered;
        if altered.iter().map(|name| string_size(name) + 1).sum::<usize>() > names_room {
            altered =
                altered.iter().filter_map(|it| it.split('.').next()).map(String::from).collect();
        }
        Self { principal, arguments, fields: names, altered }
    }
}

struct Fitter<'r, 'm> {
    redactor: &'r mut Redactor<'m>,
    altered: BTreeSet<String>,
}

impl Fitter<'_, '_> {
    fn id(&mut self, id: &str) -> Value {
        let mut id = Value::from(id);
        self.mask(&mut id, "principal.id");
        if !fits(&id, NAME_BYTES) {
            self.leave_out(&mut id, "principal.id");
        }
        id
    }

    /// Masks the object that is the field `name`, and fits it in `room`.
    fn object(
        &mut self,
        object: Map<String, Value>,
        name: &str,
        room: usize,
    ) -> Map<String, Value> {
        if object.is_empty() {
            return object;
        }
        // Only what fits is worth masking, and a mask may be longer than what it hides.
        let mut value = Value::Object(object);
        self.shorten(&mut value, name, room);
        self.mask(&mut value, name);
        self.shorten(&mut value, name, room);
        if let Value::Object(object) = value { object } else { Map::new() }
    }

    fn shorten(&mut self, value: &mut Value, name: &str, room: usize) {
        for longest in LONG_TEXT_BYTES {
            if fits(value, room) {
                return;
            }
            self.leave_out_texts(value, name, longest);
        }
        let mut size = value_size(value);
        let Value::Object(members) = value else { return };
        let mut by_size = Vec::from_iter(members.iter().map(|it| (member_size(it), it.0.clone())));
        by_size.sort_by_key(|(size, _)| Reverse(*size));
        for (own_size, key) in by_size {
            if size > room {
                size -= own_size;
                members.remove(&key);
                self.altered.insert(inner_name(name, &key));
            }
        }
    }

    fn leave_out_texts(&mut self, value: &mut Value, name: &str, longest: usize) {
        match value {
            Value::String(text) if text.len() > longest => self.leave_out(value, name),
            Value::Array(items) => {
                for item in items {
                    self.leave_out_texts(item, name, longest);
                }
            }
            Value::Object(members) => {
                for (key, member) in members {
                    self.leave_out_texts(member, &inner_name(name, key), longest);
                }
            }
            _ => {}
        }
    }

    fn leave_out(&mut self, value: &mut Value, name: &str) {
        *value = RuleFields::LEFT_OUT.into();
        self.altered.insert(name.into());
    }

    fn mask(&mut self, value: &mut Value, name: &str) {
        match value {
            Value::Object(members) => self.mask_members(members, name),
            Value::Array(items) => {
                for item in items.iter_mut().filter(|item| !item.is_string()) {
                    self.mask(item, name);
                }
                // Its texts are masked as one line, since an option and its value may be apart.
                if items.iter().any(Value::is_string) {
                    self.mask_texts(value, name);
                }
            }
            _ => self.mask_texts(value, name),
        }
    }

    fn mask_texts(&mut self, value: &mut Value, name: &str) {
        if self.redactor.mask_value(value) {
            self.altered.insert(name.into());
        }
    }

    fn mask_members(&mut self, members: &mut Map<String, Value>, name: &str) {
        let masker = self.redactor.masker;
        let count = members.len();
        members.retain(|key, _| masker.find(key).is_empty());
        if members.len() < count {
            self.altered.insert(name.into());
        }
        // As in `{"name": "API_KEY", "value": "…"}`.
        let mut labels = ["name", "key"].iter().filter_map(|key| members.get(*key)?.as_str());
        let is_secret_pair = labels.any(|label| masker.names_a_credential(label));
        for (key, member) in members {
            let name = inner_name(name, key);
            let is_secret = masker.names_a_credential(key) || (is_secret_pair && key == "value");
            if is_secret && !member.is_null() && !member.is_boolean() {
                self.redactor.note_credential(member);
                *member = MASK.into();
                self.altered.insert(name);
            } else {
                self.mask(member, &name);
            }
        }
    }
}

/// The name of a member. One that is too long to log goes by the name of what it is in.
fn inner_name(name: &str, key: &str) -> String {
    if name.len() + key.len() < NAME_BYTES { format!("{name}.{key}") } else { name.into() }
}

pub fn member_size((key, value): (&String, &Value)) -> usize {
    string_size(key) + value_size(value) + ":,".len()
}

//! A tool's JSON input, parsed once. What is nested in it stays as text until a row asks for it.

use std::borrow::Cow;
use std::fmt;

use bumpalo::collections::Vec as List;
use callgate_model::table::first_repeated;
use callgate_model::{Escaped, Scratch};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use smallvec::SmallVec;

const MAX_DEPTH: usize = 64;
/// What it costs to keep, or later to hash, one member or item.
const VALUE_STEPS: usize = 64;

/// The members of a JSON object.
pub(crate) type Members<'a> = &'a [(&'a str, Json<'a>)];

/// A call's input.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Input<'a> {
    /// None if the budget could not pay for reading them.
    pub members: Option<Members<'a>>,
}

/// One JSON value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Json<'a> {
    /// A string, decoded.
    String(&'a str),
    /// Any other value, or a string that is not Unicode, as it was sent.
    Raw(&'a str),
}

impl<'a> Input<'a> {
    /// An error completes "input_json …".
    pub fn parse(scratch: Scratch<'a>, json: &'a str) -> Result<Self, String> {
        let members = match parse_object(scratch, json) {
            Ok(members) => members,
            Err(_) if scratch.budget.is_empty() => return Ok(Self { members: None }),
            // serde's own message would quote the input.
            Err(error) if error.is_data() => return Err("is not a JSON object".into()),
            Err(error) => return Err(format!("is not a JSON object: {error}")),
        };
        let mut keys: SmallVec<[&str; 8]> = members.iter().map(|(key, _)| *key).collect();
        if let Some(key) = first_repeated(&mut keys) {
            return Err(format!("has the key `{}` twice", Escaped(&format!("{key:.80}"))));
        }
        for (_, value) in members {
            let (depth, values) = value.measure();
            if depth >= MAX_DEPTH {
                return Err(format!("is nested more than {MAX_DEPTH} deep"));
            }
            if scratch.charge(values * VALUE_STEPS).is_err() {
                return Ok(Self { members: None });
            }
        }
        Ok(Self { members: Some(members) })
    }

    /// The value of a member, unless that is missing or null.
    pub fn get(self, key: &str) -> Option<Json<'a>> {
        let (_, value) = self.members?.iter().find(|(name, _)| *name == key)?;
        Some(*value).filter(|value| !value.is_null())
    }

    /// What one look at its members costs.
    pub fn lookup_steps(self) -> usize {
        16 + 4 * self.members.map_or(0, <[_]>::len)
    }
}

impl<'a> Json<'a> {
    fn new(scratch: Scratch<'a>, raw: &'a RawValue) -> Self {
        let raw = raw.get();
        let Some(inner) = raw.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
            return Self::Raw(raw);
        };
        if memchr::memchr(b'\\', inner.as_bytes()).is_none() {
            return Self::String(inner);
        }
        let decoded = serde_json::Deserializer::from_str(raw).deserialize_str(Decoded(scratch));
        decoded.map_or(Self::Raw(raw), Self::String)
    }

    pub fn string(self) -> Option<&'a str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// Its number, if it is one whose digits a JSON reader keeps.
    pub fn number(self) -> Option<serde_json::Number> {
        let Self::Raw(raw) = self else { return None };
        let digits = raw.bytes().filter(u8::is_ascii_digit).count();
        let number: serde_json::Number = raw.parse().ok()?;
        (!number.is_f64() || digits <= 15).then_some(number)
    }

    pub fn is_null(self) -> bool {
        self == Self::Raw("null")
    }

    /// Its items, if it is a list and the budget pays for them.
    pub fn items(self, scratch: Scratch<'a>) -> Option<&'a [Self]> {
        let Self::Raw(raw) = self else { return None };
        if !raw.starts_with('[') || scratch.charge(raw.len()).is_err() {
            return None;
        }
        serde_json::Deserializer::from_str(raw).deserialize_seq(Items(scratch)).ok()
    }

    /// Its members, if it is an object and the budget pays for them.
    pub fn members(self, scratch: Scratch<'a>) -> Option<Members<'a>> {
        match self {
            Self::Raw(raw) if raw.starts_with('{') => parse_object(scratch, raw).ok(),
            _ => None,
        }
    }

    /// How deep it nests, and about how many values it holds. serde_json skips a value of any
    /// depth, but whoever reads this input next may not.
    fn measure(self) -> (usize, usize) {
        let (mut depth, mut deepest, mut values) = (0_usize, 0, 0);
        let (mut in_string, mut is_escaped) = (false, false);
        let nested = match self {
            Self::Raw(raw) if raw.starts_with(['[', '{']) => raw,
            _ => "",
        };
        for byte in nested.bytes() {
            match byte {
                _ if is_escaped => is_escaped = false,
                b'\\' => is_escaped = true,
                b'"' => in_string = !in_string,
                _ if in_string => {}
                b'[' | b'{' => {
                    (depth, deepest, values) = (depth + 1, deepest.max(depth + 1), values + 1)
                }
                b']' | b'}' => depth = depth.saturating_sub(1),
                b',' | b':' => values += 1,
                _ => {}
            }
        }
        (deepest, values)
    }
}

fn parse_object<'a>(scratch: Scratch<'a>, json: &'a str) -> serde_json::Result<Members<'a>> {
    scratch.charge(json.len()).map_err(de::Error::custom)?;
    let mut parser = serde_json::Deserializer::from_str(json);
    let members = parser.deserialize_map(Object(scratch))?;
    parser.end().map(|()| members)
}

/// A key, which is borrowed unless it has escapes.
#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

struct Object<'a>(Scratch<'a>);
struct Items<'a>(Scratch<'a>);
struct Decoded<'a>(Scratch<'a>);

impl<'a> Visitor<'a> for Object<'a> {
    type Value = Members<'a>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let Self(scratch) = self;
        let mut members = List::with_capacity_in(4, scratch.arena);
        while let Some((Key(key), value)) = map.next_entry()? {
            scratch.charge(4 * VALUE_STEPS).map_err(de::Error::custom)?;
            let key = match key {
                Cow::Borrowed(key) => key,
                Cow::Owned(key) => scratch.arena.alloc_str(&key),
            };
            members.push((key, Json::new(scratch, value)));
        }
        Ok(members.into_bump_slice())
    }
}

impl<'a> Visitor<'a> for Items<'a> {
    type Value = &'a [Json<'a>];

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let Self(scratch) = self;
        let mut items = List::new_in(scratch.arena);
        while let Some(item) = list.next_element()? {
            scratch.charge(4 * VALUE_STEPS).map_err(de::Error::custom)?;
            items.push(Json::new(scratch, item));
        }
        Ok(items.into_bump_slice())
    }
}

impl<'a> Visitor<'_> for Decoded<'a> {
    type Value = &'a str;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a string")
    }

    fn visit_str<E>(self, text: &str) -> Result<&'a str, E> {
        Ok(self.0.arena.alloc_str(text))
    }
}

//! A tool's JSON input. Only the fields that hold subjects are ever decoded.

use std::borrow::Cow;
use std::fmt;

use bumpalo::Bump;
use serde::de::{DeserializeSeed, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use smallvec::SmallVec;

use crate::Escaped;
use crate::table::first_repeated;

const MAX_DEPTH: usize = 64;

/// The fields of a JSON object, each still as its JSON text.
#[derive(Clone, Copy, Debug)]
pub(super) struct Input<'a>(&'a [(&'a str, &'a str)]);

/// What a subject field holds.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Value<'a> {
    One(&'a str),
    Many(Vec<&'a str>),
}

/// A field that holds neither text nor a list of texts.
pub(super) struct NotText;

impl<'a> Value<'a> {
    pub fn as_slice(&self) -> &[&'a str] {
        match self {
            Self::One(text) => std::slice::from_ref(text),
            Self::Many(texts) => texts,
        }
    }
}

impl<'a> Input<'a> {
    pub fn parse(arena: &'a Bump, json: &'a str) -> Result<Self, String> {
        let mut reader = serde_json::Deserializer::from_str(json);
        let fields =
            Fields(arena).deserialize(&mut reader).and_then(|all| reader.end().map(|()| all));
        let fields = fields.map_err(|error| match error.is_data() {
            // serde's own message would quote the input.
            true => "is not a JSON object".into(),
            false => format!("is not a JSON object: {error}"),
        })?;
        let mut keys: SmallVec<[&str; 8]> = fields.iter().map(|(key, _)| *key).collect();
        if let Some(key) = first_repeated(&mut keys) {
            return Err(format!("has the key `{:.80}` twice", Escaped(key).to_string()));
        }
        if fields.iter().any(|(_, value)| is_too_deep(value)) {
            return Err(format!("is nested more than {MAX_DEPTH} deep"));
        }
        Ok(Self(fields))
    }

    /// What a field holds, if it is there.
    pub fn value(self, arena: &'a Bump, field: &str) -> Option<Result<Value<'a>, NotText>> {
        let (key, member) = split_field(field);
        Some(decode(arena, self.get(key)?, member).ok_or(NotText))
    }

    pub fn get(self, key: &str) -> Option<&'a str> {
        let (_, json) = self.0.iter().find(|(name, _)| *name == key)?;
        (*json != "null").then_some(json)
    }
}

/// The top-level key of a field, and the member of each item for one like `files[].path`.
pub(super) fn split_field(name: &str) -> (&str, Option<&str>) {
    match name.bytes().position(|byte| byte == b'[').and_then(|at| name.split_at_checked(at)) {
        Some((key, rest)) => (key, Some(rest.trim_start_matches(['[', ']', '.']))),
        None => (name, None),
    }
}

fn decode<'a>(arena: &'a Bump, json: &'a str, member: Option<&str>) -> Option<Value<'a>> {
    if !json.starts_with('[') {
        return string(arena, json).filter(|_| member.is_none()).map(Value::One);
    }
    let items: Vec<&RawValue> = serde_json::from_str(json).ok()?;
    let texts = items.into_iter().map(RawValue::get).map(|item| match member {
        Some(member) => string(arena, Input::parse(arena, item).ok()?.get(member)?),
        None => string(arena, item),
    });
    texts.collect::<Option<_>>().map(Value::Many)
}

fn string<'a>(arena: &'a Bump, json: &'a str) -> Option<&'a str> {
    let inner = json.strip_prefix('"')?.strip_suffix('"')?;
    match memchr::memchr(b'\\', inner.as_bytes()) {
        Some(_) => serde_json::from_str::<Text<'a>>(json).ok().map(|text| text.keep(arena)),
        None => Some(inner),
    }
}

/// serde_json skips a value of any depth, but whoever reads this input next may not.
fn is_too_deep(json: &str) -> bool {
    let (mut depth, mut in_string, mut escaped) = (0, false, false);
    json.starts_with(['[', '{'])
        && json.bytes().any(|byte| {
            match byte {
                _ if escaped => escaped = false,
                b'\\' => escaped = true,
                b'"' => in_string = !in_string,
                b'[' | b'{' if !in_string => depth += 1,
                b']' | b'}' if !in_string => depth -= 1,
                _ => {}
            }
            depth >= MAX_DEPTH
        })
}

/// A string that is borrowed unless it has escapes.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Text<'a> {
    fn keep(self, arena: &'a Bump) -> &'a str {
        match self.0 {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => arena.alloc_str(&text),
        }
    }
}

struct Fields<'a>(&'a Bump);

impl<'a> DeserializeSeed<'a> for Fields<'a> {
    type Value = &'a [(&'a str, &'a str)];

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'a> Visitor<'a> for Fields<'a> {
    type Value = &'a [(&'a str, &'a str)];

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut fields = bumpalo::collections::Vec::with_capacity_in(4, self.0);
        while let Some((key, value)) = map.next_entry::<Text<'a>, &RawValue>()? {
            fields.push((key.keep(self.0), value.get()));
        }
        Ok(fields.into_bump_slice())
    }
}

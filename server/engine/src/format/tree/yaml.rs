//! YAML, with anchors and merge keys.
//!
//! serde tells a visitor neither where a value stands nor how a number was spelt. Places come from
//! the strings that the parser borrows from the text, and spellings from a second pass that asks
//! for each number as a string.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, Visitor};

use super::{Entry, Fault, Node, Value, screen};

/// Aliases may expand a file to this many times its size, and by this many bytes besides.
const GROWTH: usize = 8;
const HEADROOM: usize = 4 << 20;
/// What a value counts for, besides its text.
const NODE_SIZE: usize = 8;

pub fn parse(text: &str) -> Result<Node<'_>, Fault> {
    screen::brackets(text)?;
    screen::anchors(text)?;
    let (root, literals) = Builder::run(text, Vec::new())?;
    // Most files have one number, the version, whose spelling is of no account.
    let version = root.get("version").filter(|node| matches!(node.value, Value::Literal(_)));
    if literals.len() == usize::from(version.is_some()) {
        return Ok(root);
    }
    Ok(Builder::run(text, literals)?.0)
}

struct Builder<'a> {
    text: &'a str,
    /// The offset of the last value whose place is known.
    at: usize,
    /// How many values have been met.
    count: usize,
    /// Which of them, by count, are numbers or booleans.
    literals: Vec<usize>,
    /// How much more the tree may hold.
    room: usize,
}

impl<'a> Builder<'a> {
    fn run(text: &'a str, literals: Vec<usize>) -> Result<(Node<'a>, Vec<usize>), Fault> {
        let room = text.len().saturating_mul(GROWTH).saturating_add(HEADROOM);
        let mut builder = Self { text, at: 0, count: 0, literals, room };
        match builder.deserialize(serde_yaml::Deserializer::from_str(text)) {
            Ok(root) => Ok((root, builder.literals)),
            Err(error) => Err(explain(text, &error)),
        }
    }

    fn node<E: de::Error>(&mut self, at: usize, value: Value<'a>) -> Result<Node<'a>, E> {
        let length = if let Value::Text(text) = &value { text.len() } else { 0 };
        let room = self.room.checked_sub(NODE_SIZE + length);
        self.room = room.ok_or_else(|| E::custom("aliases repeat too much of the file"))?;
        Ok(Node { at, value })
    }

    fn literal<E: de::Error>(&mut self, value: impl ToString) -> Result<Node<'a>, E> {
        self.literals.push(self.count);
        self.node(self.at, Value::Literal(value.to_string().into()))
    }
}

impl<'a> DeserializeSeed<'a> for &mut Builder<'a> {
    type Value = Node<'a>;

    fn deserialize<D: Deserializer<'a>>(self, yaml: D) -> Result<Node<'a>, D::Error> {
        self.count += 1;
        if self.literals.binary_search(&self.count).is_err() {
            return yaml.deserialize_any(self);
        }
        Ok(match yaml.deserialize_str(self)? {
            Node { at, value: Value::Text(text) } => Node { at, value: Value::Literal(text) },
            other => other,
        })
    }
}

macro_rules! visit_literals {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E: de::Error>(self, value: $type) -> Result<Node<'a>, E> {
            self.literal(value)
        }
    )*};
}

impl<'a> Visitor<'a> for &mut Builder<'a> {
    type Value = Node<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text, a list or a table")
    }

    visit_literals!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64);
    visit_literals!(visit_i128: i128, visit_u128: u128);

    fn visit_unit<E: de::Error>(self) -> Result<Node<'a>, E> {
        self.node(self.at, Value::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<Node<'a>, E> {
        self.visit_unit()
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node<'a>, E> {
        self.node(self.at, Value::Text(Cow::Owned(text.into())))
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'a str) -> Result<Node<'a>, E> {
        let offset = text.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        if let Some(before) = self.text.get(..offset) {
            self.at = before.strip_suffix(['"', '\'']).unwrap_or(before).len();
        }
        self.node(self.at, Value::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Node<'a>, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(&mut *self)? {
            items.push(item);
        }
        self.node(items.first().map_or(self.at, |first| first.at), Value::List(items))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Node<'a>, A::Error> {
        let mut entries = Vec::new();
        while let Some(Node { at, value }) = map.next_key_seed(&mut *self)? {
            let (Value::Text(key) | Value::Literal(key)) = value else {
                return Err(de::Error::custom("a key is not text; put it in quotes"));
            };
            entries.push(Entry { key, at, node: map.next_value_seed(&mut *self)? });
        }
        let at = entries.first().map_or(self.at, |first| first.at);
        if entries.iter().any(|entry| entry.key == "<<") {
            entries = merge(entries)
                .ok_or_else(|| de::Error::custom("`<<` takes tables, with no key given twice"))?;
        }
        self.node(at, Value::Map(entries))
    }

    fn visit_enum<A: EnumAccess<'a>>(self, _: A) -> Result<Node<'a>, A::Error> {
        Err(de::Error::custom("tags are not supported"))
    }
}

/// Puts the entries of each `<<` in its place. An entry that overrides one keeps that one's place.
fn merge(written: Vec<Entry<'_>>) -> Option<Vec<Entry<'_>>> {
    let mut entries = Vec::new();
    // For each key, its index while it can still be overridden.
    let mut seen = HashMap::new();
    for entry in written {
        if entry.key != "<<" {
            let inherited = seen.insert(entry.key.clone(), None).flatten();
            match inherited.and_then(|index: usize| entries.get_mut(index)) {
                Some(inherited) => *inherited = entry,
                None => entries.push(entry),
            }
            continue;
        }
        let tables = match entry.node.value {
            Value::List(tables) => tables,
            _ => vec![entry.node],
        };
        for table in tables {
            // A key given twice would otherwise vanish here unreported.
            table.entries().ok()?;
            let Value::Map(inherited) = table.value else { return None };
            for entry in inherited {
                seen.entry(entry.key.clone()).or_insert_with(|| {
                    entries.push(entry);
                    Some(entries.len() - 1)
                });
            }
        }
    }
    Some(entries)
}

/// The parser's error, with the usual cause where the line shows one.
fn explain(text: &str, error: &serde_yaml::Error) -> Fault {
    let message = error.to_string();
    let problem = message.split(" at line ").next().unwrap_or_default();
    let fault = Fault::error(format!("invalid YAML: {problem}"));
    let Some(at) = error.location().map(|location| location.index()) else { return fault };
    let (before, after) = text.split_at_checked(at).unwrap_or_default();
    let before = before.rsplit('\n').next().unwrap_or_default();
    if before.contains('\t') || after.starts_with('\t') {
        fault.at(at).help("YAML does not allow a tab here; indent with spaces")
    } else if text.contains('\u{a0}') {
        fault.at(at).help("the file holds a no-break space, which YAML does not take for a space")
    } else if before.ends_with('*') || after.starts_with(['*', '!', '@', '`', '%']) {
        fault.at(at).help("put a pattern that starts with a symbol in quotes, as in \"*.env\"")
    } else {
        fault.at(at)
    }
}

//! Reads any serde type from a tree, giving each error its place and its likely fix.

use std::borrow::Cow;
use std::{fmt, slice};

use serde::de::value::{CowStrDeserializer, MapAccessDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, Expected, Unexpected, Visitor};

use super::{Node, Pair, Problem, Value, boolean, number};

impl de::Error for Problem {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::error(message.to_string())
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let found: &dyn fmt::Display = match found {
            Unexpected::Unit => &"nothing",
            Unexpected::Seq => &"a list",
            Unexpected::Map => &"a table",
            _ => &found,
        };
        Self::error(format!("expected {expected}, found {found}"))
    }

    fn unknown_variant(word: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("word", word, known)
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("key", key, known)
    }

    fn missing_field(key: &'static str) -> Self {
        Self::error(format!("key `{key}` is missing"))
    }
}

impl<'de> Deserializer<'de> for &'de Node<'de> {
    type Error = Problem;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        match &self.value {
            Value::Null => visitor.visit_unit(),
            Value::Text(text) => visitor.visit_borrowed_str(text),
            Value::Literal(text) => match (boolean(text), number(text)) {
                (Some(boolean), _) => visitor.visit_bool(boolean),
                (_, Some(number)) => number.deserialize_any(visitor).map_err(de::Error::custom),
                _ => visitor.visit_borrowed_str(text),
            },
            Value::List(_) => self.deserialize_seq(visitor),
            Value::Table(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        match &self.value {
            Value::Literal(text) => visitor.visit_borrowed_str(text),
            // A type that takes text or a table, as a matcher does, knows that table's keys.
            Value::Table(_) => Pairs::read(self, Keys::Names, |pairs| visitor.visit_map(pairs)),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        match self.value {
            Value::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        let mut items = Items(self.items()?.iter());
        let value = visitor.visit_seq(&mut items)?;
        items.0.next().map_or(Ok(value), |extra| Err(extra.mismatch("the end of the list")))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        Pairs::read(self, Keys::AsTyped, |pairs| visitor.visit_map(pairs))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Problem> {
        Pairs::read(self, Keys::Names, |pairs| visitor.visit_map(pairs))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Problem> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Problem> {
        match self.value {
            Value::Table(_) => Pairs::read(self, Keys::Names, |map| {
                visitor.visit_enum(MapAccessDeserializer::new(map))
            }),
            _ => visitor.visit_enum(CowStrDeserializer::new(self.name()?)),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char bytes byte_buf unit unit_struct
        tuple tuple_struct identifier ignored_any
    }
}

struct Items<'de>(slice::Iter<'de, Node<'de>>);

impl<'de> de::SeqAccess<'de> for Items<'de> {
    type Error = Problem;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Problem> {
        let item = self.0.next();
        item.map(|node| seed.deserialize(node).map_err(|problem| problem.at(node.at))).transpose()
    }
}

/// The pairs of a table that are still to be read.
struct Pairs<'de> {
    rest: &'de [Pair<'de>],
    keys: Keys,
}

/// Whether a table's keys are the user's own text, or names that the type knows.
#[derive(Clone, Copy)]
enum Keys {
    AsTyped,
    Names,
}

impl<'de> Pairs<'de> {
    fn read<T>(
        table: &'de Node<'de>,
        keys: Keys,
        visit: impl FnOnce(&mut Self) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let mut pairs = Self { rest: table.pairs()?, keys };
        let value = visit(&mut pairs)?;
        pairs.rest.first().map_or(Ok(value), |Pair { key, at, .. }| {
            Err(Problem::error(format!("key `{key}` is one too many: this table takes one"))
                .at(*at))
        })
    }
}

impl<'de> de::MapAccess<'de> for Pairs<'de> {
    type Error = Problem;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Problem> {
        let Some(pair) = self.rest.first() else { return Ok(None) };
        let key = match self.keys {
            Keys::AsTyped => Cow::Borrowed(&*pair.key),
            Keys::Names => pair.name(),
        };
        let key = seed.deserialize(CowStrDeserializer::<Problem>::new(key));
        key.map(Some).map_err(|problem| problem.at(pair.at))
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Problem> {
        let pair =
            self.rest.split_off_first().ok_or_else(|| Problem::error("a value has no key"))?;
        seed.deserialize(&pair.node).map_err(|problem| problem.at(pair.node.at))
    }
}

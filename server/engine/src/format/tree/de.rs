//! Reads any serde type from a tree, giving each error its place and its likely fix.

use std::{fmt, slice};

use serde::de::value::{BorrowedStrDeserializer, MapAccessDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, Expected, Unexpected, Visitor};

use super::{Entry, Fault, Node, Value};

impl de::Error for Fault {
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
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match &self.value {
            Value::Null => visitor.visit_unit(),
            Value::Text(text) => visitor.visit_borrowed_str(text),
            Value::Literal(text) => match serde_yaml::from_str::<serde_yaml::Value>(text) {
                Ok(serde_yaml::Value::Bool(value)) => visitor.visit_bool(value),
                Ok(serde_yaml::Value::Number(number)) => {
                    number.deserialize_any(visitor).map_err(de::Error::custom)
                }
                _ => visitor.visit_borrowed_str(text),
            },
            Value::List(_) => self.deserialize_seq(visitor),
            Value::Map(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match &self.value {
            Value::Literal(text) => visitor.visit_borrowed_str(text),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.value {
            Value::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let mut items = Items(self.items()?.iter());
        let value = visitor.visit_seq(&mut items)?;
        items.0.next().map_or(Ok(value), |extra| Err(extra.mismatch("the end of the list")))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        Entries::read(self, |entries| visitor.visit_map(entries))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.deserialize_map(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.value {
            Value::Map(_) => {
                Entries::read(self, |map| visitor.visit_enum(MapAccessDeserializer::new(map)))
            }
            _ => visitor.visit_enum(BorrowedStrDeserializer::new(self.text()?)),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char bytes byte_buf unit unit_struct
        tuple tuple_struct identifier ignored_any
    }
}

struct Items<'de>(slice::Iter<'de, Node<'de>>);

impl<'de> de::SeqAccess<'de> for Items<'de> {
    type Error = Fault;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Fault> {
        let item = self.0.next();
        item.map(|node| seed.deserialize(node).map_err(|fault| fault.at(node.at))).transpose()
    }
}

/// The entries of a table that are still to be read.
struct Entries<'de>(&'de [Entry<'de>]);

impl<'de> Entries<'de> {
    fn read<T>(
        table: &'de Node<'de>,
        visit: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let mut entries = Self(table.entries()?);
        let value = visit(&mut entries)?;
        entries.0.first().map_or(Ok(value), |Entry { key, at, .. }| {
            Err(Fault::error(format!("key `{key}` is one too many: this table takes one")).at(*at))
        })
    }
}

impl<'de> de::MapAccess<'de> for Entries<'de> {
    type Error = Fault;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Fault> {
        let Some(Entry { key, at, .. }) = self.0.first() else { return Ok(None) };
        let key = seed.deserialize(BorrowedStrDeserializer::<Fault>::new(key));
        key.map(Some).map_err(|fault| fault.at(*at))
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Fault> {
        let entry = self.0.split_off_first().ok_or_else(|| Fault::error("a value has no key"))?;
        seed.deserialize(&entry.node).map_err(|fault| fault.at(entry.node.at))
    }
}

//! The form that knowledge about tools and programs is written in.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::{DeserializeOwned, Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// A map that keeps the order of its rows, and refuses a key given twice.
#[derive(Clone, Debug)]
pub struct Table<T>(pub Vec<(String, T)>);

/// Reads the value that `json` starts with, which a build script has made from the YAML of `data/`.
#[expect(clippy::panic, reason = "the tests read all of this data, so a fault cannot be released")]
pub fn built_in<T: DeserializeOwned>(json: &str) -> T {
    T::deserialize(&mut serde_json::Deserializer::from_str(json))
        .unwrap_or_else(|error| panic!("faulty built-in data: {error}, in {json:.200}"))
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Table<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Rows(PhantomData))
    }
}

struct Rows<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Rows<T> {
    type Value = Table<T>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Table<T>, A::Error> {
        let mut rows: Vec<(String, T)> = Vec::new();
        while let Some(row) = map.next_entry()? {
            rows.push(row);
        }
        match first_repeated(rows.iter().map(|(key, _)| key.as_str()).collect::<Vec<_>>().as_mut())
        {
            Some(key) => Err(A::Error::custom(format!("the key `{key}` is given twice"))),
            None => Ok(Table(rows)),
        }
    }
}

/// A key that is given twice, if any is. It sorts them.
pub fn first_repeated<'k>(keys: &mut [&'k str]) -> Option<&'k str> {
    keys.sort_unstable();
    keys.array_windows().find(|[first, second]| first == second).map(|[key, _]| *key)
}

impl<T: JsonSchema> JsonSchema for Table<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        BTreeMap::<String, T>::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        BTreeMap::<String, T>::json_schema(generator)
    }
}

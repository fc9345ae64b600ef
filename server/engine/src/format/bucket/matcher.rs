//! The ways that a bucket file spells one pattern, or several.

use std::fmt;
use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::format::{Fault, pattern};
use crate::rule::{Glob, Syntax};

/// A bare string, which is a glob if it holds glob characters.
pub fn bare(text: &str) -> Result<Glob, Fault> {
    pattern(text, if text.contains(['*', '?', '[', '{']) { Syntax::Glob } else { Syntax::Exact })
}

/// Text, which is a glob if it holds `*`, `?`, `[` or `{`; or `{exact: …}`; or `{glob: …}`.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "Shape<NoList, Explicit>")]
#[schemars(with = "Shape<NoList, Explicit>")]
pub struct Matcher {
    pub glob: Glob,
    pub is_bare_star: bool,
}

/// One matcher, or a list with one for each word.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "Shape<NonEmpty<Matcher>, Explicit>")]
#[schemars(with = "Shape<NonEmpty<Matcher>, Explicit>")]
pub struct Words(pub Vec<Glob>);

/// One flag, a list of them, or a list under `contains` or `excludes`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(try_from = "Shape<NonEmpty<Matcher>, KeyedFlags>")]
#[schemars(with = "Shape<NonEmpty<Matcher>, KeyedFlags>")]
pub struct Flags {
    pub present: Vec<Glob>,
    pub absent: Vec<Glob>,
}

/// A list of one or more.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "Vec<T>")]
#[schemars(inline, extend("minItems" = 1))]
pub struct NonEmpty<T>(pub Vec<T>);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Explicit {
    Exact(String),
    Glob(String),
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum KeyedFlags {
    Exact(String),
    Glob(String),
    Contains(NonEmpty<Matcher>),
    Excludes(NonEmpty<Matcher>),
}

#[derive(Deserialize, JsonSchema)]
#[serde(expecting = "one pattern")]
enum NoList {}

impl Explicit {
    fn glob(self) -> Result<Glob, Fault> {
        match self {
            Self::Exact(text) => pattern(&text, Syntax::Exact),
            Self::Glob(text) => pattern(&text, Syntax::Glob),
        }
    }
}

impl NonEmpty<Matcher> {
    fn globs(self) -> Vec<Glob> {
        self.0.into_iter().map(|matcher| matcher.glob).collect()
    }
}

impl<T> TryFrom<Vec<T>> for NonEmpty<T> {
    type Error = &'static str;

    fn try_from(items: Vec<T>) -> Result<Self, Self::Error> {
        if items.is_empty() { Err("this list needs at least one item") } else { Ok(Self(items)) }
    }
}

impl TryFrom<Shape<NoList, Explicit>> for Matcher {
    type Error = Fault;

    fn try_from(shape: Shape<NoList, Explicit>) -> Result<Self, Fault> {
        Ok(match shape {
            Shape::Text(text) => Self { glob: bare(&text)?, is_bare_star: text == "*" },
            Shape::Table(explicit) => Self { glob: explicit.glob()?, is_bare_star: false },
        })
    }
}

impl TryFrom<Shape<NonEmpty<Matcher>, Explicit>> for Words {
    type Error = Fault;

    fn try_from(shape: Shape<NonEmpty<Matcher>, Explicit>) -> Result<Self, Fault> {
        Ok(Self(match shape {
            // No subcommand has a space in it, so `pr merge` is two words.
            Shape::Text(text) if text.trim().contains(' ') => {
                text.split_whitespace().map(bare).collect::<Result<_, _>>()?
            }
            Shape::Text(text) => vec![bare(&text)?],
            Shape::List(words) => words.globs(),
            Shape::Table(explicit) => vec![explicit.glob()?],
        }))
    }
}

impl TryFrom<Shape<NonEmpty<Matcher>, KeyedFlags>> for Flags {
    type Error = Fault;

    fn try_from(shape: Shape<NonEmpty<Matcher>, KeyedFlags>) -> Result<Self, Fault> {
        let present = match shape {
            Shape::Text(text) => vec![bare(&text)?],
            Shape::Table(KeyedFlags::Exact(text)) => vec![pattern(&text, Syntax::Exact)?],
            Shape::Table(KeyedFlags::Glob(text)) => vec![pattern(&text, Syntax::Glob)?],
            Shape::List(flags) | Shape::Table(KeyedFlags::Contains(flags)) => flags.globs(),
            Shape::Table(KeyedFlags::Excludes(flags)) => {
                return Ok(Self { present: Vec::new(), absent: flags.globs() });
            }
        };
        Ok(Self { present, absent: Vec::new() })
    }
}

/// A value told by its shape. serde's `untagged` would lose the place and the cause of an error.
#[derive(JsonSchema)]
#[schemars(untagged, inline)]
enum Shape<L, T> {
    Text(String),
    List(L),
    Table(T),
}

impl<'de, L: Deserialize<'de>, T: Deserialize<'de>> Deserialize<'de> for Shape<L, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(ShapeVisitor(PhantomData))
    }
}

struct ShapeVisitor<L, T>(PhantomData<(L, T)>);

impl<'de, L: Deserialize<'de>, T: Deserialize<'de>> Visitor<'de> for ShapeVisitor<L, T> {
    type Value = Shape<L, T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a pattern")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Shape::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        L::deserialize(SeqAccessDeserializer::new(list)).map(Shape::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(table)).map(Shape::Table)
    }
}

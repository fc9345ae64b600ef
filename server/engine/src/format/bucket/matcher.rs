//! The ways that a bucket file spells one pattern, or several. They are checked in `readings`.

use std::fmt;
use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::format::pasted;
use crate::rule::{Glob, Syntax};

/// A bare string, which is a glob if it holds glob characters.
pub fn bare(text: &str) -> Glob {
    Glob::new(text, if text.contains(['*', '?', '[', '{']) { Syntax::Glob } else { Syntax::Exact })
}

/// Text, which is a glob if it holds `*`, `?`, `[` or `{`; or `{exact: …}`; or `{glob: …}`.
#[derive(Deserialize, JsonSchema)]
#[serde(from = "Shape<NoList, Explicit>")]
#[schemars(with = "Shape<NoList, Explicit>")]
pub struct Matcher {
    pub glob: Glob,
    pub is_bare_star: bool,
}

/// One matcher, or a list with one for each word.
#[derive(Deserialize, JsonSchema)]
#[serde(from = "Shape<NonEmpty<Matcher>, Explicit>")]
#[schemars(with = "Shape<NonEmpty<Matcher>, Explicit>")]
pub struct Words(pub Vec<Glob>);

/// One flag, a list of them, or a list under `contains` or `excludes`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(from = "Shape<NonEmpty<Matcher>, KeyedFlags>")]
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
    fn glob(self) -> Glob {
        match self {
            Self::Exact(text) => Glob::new(&text, Syntax::Exact),
            Self::Glob(text) => Glob::new(&text, Syntax::Glob),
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

impl From<Shape<NoList, Explicit>> for Matcher {
    fn from(shape: Shape<NoList, Explicit>) -> Self {
        match shape {
            Shape::Text(text) => {
                Self { glob: bare(&text), is_bare_star: pasted::plain(&text) == "*" }
            }
            Shape::Table(explicit) => Self { glob: explicit.glob(), is_bare_star: false },
        }
    }
}

impl From<Shape<NonEmpty<Matcher>, Explicit>> for Words {
    fn from(shape: Shape<NonEmpty<Matcher>, Explicit>) -> Self {
        Self(match shape {
            Shape::Text(text) => vec![bare(&text)],
            Shape::List(words) => words.globs(),
            Shape::Table(explicit) => vec![explicit.glob()],
        })
    }
}

impl From<Shape<NonEmpty<Matcher>, KeyedFlags>> for Flags {
    fn from(shape: Shape<NonEmpty<Matcher>, KeyedFlags>) -> Self {
        let present = match shape {
            Shape::Text(text) => vec![bare(&text)],
            Shape::Table(KeyedFlags::Exact(text)) => vec![Glob::new(&text, Syntax::Exact)],
            Shape::Table(KeyedFlags::Glob(text)) => vec![Glob::new(&text, Syntax::Glob)],
            Shape::List(flags) | Shape::Table(KeyedFlags::Contains(flags)) => flags.globs(),
            Shape::Table(KeyedFlags::Excludes(flags)) => {
                return Self { present: Vec::new(), absent: flags.globs() };
            }
        };
        Self { present, absent: Vec::new() }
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

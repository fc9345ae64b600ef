//! JSON and YAML as one tree that keeps order, places and the spelling of numbers.

mod de;
mod json;
mod mend;
#[cfg(test)]
mod tests;
mod yaml;

use std::borrow::Cow;
use std::fmt;
use std::rc::Rc;

use callgate_model::{Budget, OverBudget};
use smallvec::SmallVec;

use super::diagnostic::{Problem, Source};
use super::{cost, pasted};
use mend::Mended;

/// A value, and the byte offset where it is written. A clone shares its lists and tables.
#[derive(Clone, Debug)]
pub struct Node<'a> {
    pub at: usize,
    pub value: Value<'a>,
}

#[derive(Clone, Debug)]
pub enum Value<'a> {
    Null,
    Text(Cow<'a, str>),
    /// A number or a boolean as written, since `chmod 777` and `python 3.10` are words to a rule.
    Literal(Cow<'a, str>),
    List(Rc<[Node<'a>]>),
    Table(Table<'a>),
}

#[derive(Clone, Debug)]
pub struct Table<'a> {
    pairs: Rc<[Pair<'a>]>,
    /// The index of a pair that repeats a key. That is an error only in a table that is read.
    repeated: Option<usize>,
}

/// A key as typed, the byte offset where it is written, and its value.
#[derive(Clone, Debug)]
pub struct Pair<'a> {
    pub key: Cow<'a, str>,
    pub at: usize,
    pub node: Node<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Language {
    Json,
    Yaml,
}

/// Parses JSON (with comments and trailing commas) or YAML, and hands its root to `read`.
pub fn parse<T>(
    source: &Source<'_>,
    budget: &Budget,
    read: impl FnOnce(&Node<'_>) -> Result<T, Problem>,
) -> Result<T, Problem> {
    budget.charge(source.text.len() * cost::BYTE)?;
    let named_yaml = source.file.ends_with(".yaml") || source.file.ends_with(".yml");
    let start =
        source.text.trim_start_matches(|c: char| c.is_whitespace() || pasted::is_invisible(c));
    let is_json = !named_yaml && start.starts_with(['{', '[', '/']);
    let language = if is_json { Language::Json } else { Language::Yaml };
    let mended = Mended::new(source.text, language, budget)?;
    let root = match language {
        Language::Json => json::parse(&mended, budget)?,
        Language::Yaml => yaml::parse(&mended, budget)?,
    };
    read(&root)
}

impl<'a> Table<'a> {
    pub fn new(pairs: Vec<Pair<'a>>) -> Self {
        let mut keys: SmallVec<[(&str, usize); 8]> =
            pairs.iter().enumerate().map(|(index, pair)| (&*pair.key, index)).collect();
        keys.sort_unstable();
        let twice = keys.array_windows().find(|[(first, _), (second, _)]| first == second);
        let repeated = twice.map(|&[_, (_, index)]| index);
        drop(keys);
        Self { pairs: pairs.into(), repeated }
    }
}

impl Pair<'_> {
    /// The key as a keyword or a name, in which no pasted punctuation is meant.
    pub fn name(&self) -> Cow<'_, str> {
        pasted::plain(&self.key)
    }

    pub fn given_twice(&self) -> Problem {
        Problem::error(format!("key `{}` is given twice", self.name()))
            .at(self.at)
            .help("join the two, or remove one: one of them would be ignored")
    }
}

impl<'a> Node<'a> {
    /// The pair with this name, if this is a table that has one.
    pub fn pair(&self, name: &str) -> Option<&Pair<'a>> {
        match &self.value {
            Value::Table(table) => table.pairs.iter().find(|pair| pair.name() == name),
            _ => None,
        }
    }

    pub fn get(&self, name: &str) -> Option<&Self> {
        self.pair(name).map(|pair| &pair.node)
    }

    /// Its text as typed.
    pub fn text(&self) -> Result<&str, Problem> {
        match &self.value {
            Value::Text(text) | Value::Literal(text) => Ok(text),
            _ => Err(self.mismatch("text")),
        }
    }

    /// Its text as a keyword or a name, in which no pasted punctuation is meant.
    pub fn name(&self) -> Result<Cow<'_, str>, Problem> {
        self.text().map(pasted::plain)
    }

    /// The items of a list. A key with nothing after it is an empty list.
    pub fn items(&self) -> Result<&[Self], Problem> {
        match &self.value {
            Value::List(items) => Ok(items),
            Value::Null => Ok(&[]),
            _ => Err(self.mismatch("a list")),
        }
    }

    /// The pairs of a table, none of which may repeat a key.
    pub fn pairs(&self) -> Result<&[Pair<'a>], Problem> {
        let table = match &self.value {
            Value::Table(table) => table,
            Value::Null => return Ok(&[]),
            _ => return Err(self.mismatch("a table")),
        };
        match table.repeated.and_then(|index| table.pairs.get(index)) {
            Some(repeated) => Err(repeated.given_twice()),
            None => Ok(&table.pairs),
        }
    }

    /// The offset of the first text within it that is `wanted`.
    pub fn find_text(&self, wanted: &str) -> Option<usize> {
        match &self.value {
            Value::Null => None,
            Value::Text(text) | Value::Literal(text) => {
                (text == wanted || pasted::plain(text) == wanted).then_some(self.at)
            }
            Value::List(items) => items.iter().find_map(|item| item.find_text(wanted)),
            Value::Table(table) => table.pairs.iter().find_map(|pair| pair.node.find_text(wanted)),
        }
    }

    /// Says that this is not what was `expected` here.
    pub fn mismatch(&self, expected: impl fmt::Display) -> Problem {
        let found = match &self.value {
            Value::Null => "nothing".into(),
            Value::Text(text) | Value::Literal(text) => format!("`{text}`"),
            Value::List(_) => "a list".into(),
            Value::Table(_) => "a table".into(),
        };
        Problem::error(format!("expected {expected}, found {found}")).at(self.at)
    }

    /// Appends the value on one line, as YAML without pasted punctuation.
    pub fn write(&self, line: &mut String, budget: &Budget) -> Result<(), OverBudget> {
        let length_before = line.len();
        match &self.value {
            Value::Null => line.push_str("null"),
            Value::Literal(text) => line.push_str(text),
            Value::Text(text) => {
                let text = pasted::likeliest(text);
                if needs_no_quotes(&text) {
                    line.push_str(&text);
                } else {
                    line.push_str(&quoted(&text));
                }
                budget.charge((line.len() - length_before) * cost::BYTE)?;
            }
            Value::List(items) => {
                line.push('[');
                for (index, item) in items.iter().enumerate() {
                    line.push_str(if index == 0 { "" } else { ", " });
                    item.write(line, budget)?;
                }
                line.push(']');
            }
            Value::Table(table) => {
                line.push('{');
                for (index, pair) in table.pairs.iter().enumerate() {
                    line.extend([if index == 0 { "" } else { ", " }, &pair.name(), ": "]);
                    pair.node.write(line, budget)?;
                }
                line.push('}');
            }
        }
        Ok(())
    }
}

/// `text` as a JSON string.
pub fn quoted(text: &str) -> String {
    if text.bytes().any(|byte| byte < b' ' || byte == b'"' || byte == b'\\') {
        return serde_json::Value::from(text).to_string();
    }
    ["\"", text, "\""].concat()
}

fn needs_no_quotes(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c))
}

pub fn boolean(word: &str) -> Option<bool> {
    match word {
        "true" | "True" | "TRUE" => Some(true),
        "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

fn number(word: &str) -> Option<serde_yaml::Number> {
    let may_be_one = word.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '-' | '.'));
    if may_be_one { word.parse().ok() } else { None }
}

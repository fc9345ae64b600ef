//! JSON and YAML as one tree that keeps order, places and the spelling of numbers.

mod de;
mod json;
mod screen;
mod yaml;

use std::borrow::Cow;
use std::fmt;

use smallvec::SmallVec;

use super::diagnostic::{Fault, Source};

/// A value, and the byte offset where it is written.
#[derive(Debug)]
pub struct Node<'a> {
    pub at: usize,
    pub value: Value<'a>,
}

#[derive(Debug)]
pub enum Value<'a> {
    Null,
    Text(Cow<'a, str>),
    /// A number or a boolean as written, since `chmod 777` and `python 3.10` are words to a rule.
    Literal(Cow<'a, str>),
    List(Vec<Node<'a>>),
    Map(Vec<Entry<'a>>),
}

/// A key, the byte offset where it is written, and its value.
#[derive(Debug)]
pub struct Entry<'a> {
    pub key: Cow<'a, str>,
    pub at: usize,
    pub node: Node<'a>,
}

/// Parses JSON (with comments and trailing commas) or YAML.
pub fn parse<'a>(source: &Source<'a>) -> Result<Node<'a>, Fault> {
    let named_yaml = source.file.ends_with(".yaml") || source.file.ends_with(".yml");
    if !named_yaml && source.text.trim_start().starts_with(['{', '[', '/']) {
        json::parse(source.text)
    } else {
        yaml::parse(source.text)
    }
}

impl<'a> Node<'a> {
    /// The entry for `key`, if this is a table that has one.
    pub fn entry(&self, key: &str) -> Option<&Entry<'a>> {
        match &self.value {
            Value::Map(entries) => entries.iter().find(|entry| entry.key == key),
            _ => None,
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entry(key).map(|entry| &entry.node)
    }

    pub fn text(&self) -> Result<&str, Fault> {
        match &self.value {
            Value::Text(text) | Value::Literal(text) => Ok(text),
            _ => Err(self.mismatch("text")),
        }
    }

    /// The items of a list. A key with nothing after it is an empty list.
    pub fn items(&self) -> Result<&[Self], Fault> {
        match &self.value {
            Value::List(items) => Ok(items),
            Value::Null => Ok(&[]),
            _ => Err(self.mismatch("a list")),
        }
    }

    /// The entries of a table, none of which may repeat a key.
    pub fn entries(&self) -> Result<&[Entry<'a>], Fault> {
        let entries = match &self.value {
            Value::Map(entries) => entries,
            Value::Null => return Ok(&[]),
            _ => return Err(self.mismatch("a table")),
        };
        let mut keys: SmallVec<[_; 8]> = entries.iter().map(|e| (&*e.key, e.at)).collect();
        keys.sort_unstable();
        match keys.array_windows().find(|[(first, _), (second, _)]| first == second) {
            Some(&[_, (key, at)]) => Err(Fault::error(format!("key `{key}` is given twice"))
                .at(at)
                .help("join the two, or remove one: one of them would be ignored")),
            None => Ok(entries),
        }
    }

    /// Says that this is not what was `expected` here.
    pub fn mismatch(&self, expected: impl fmt::Display) -> Fault {
        let found = match &self.value {
            Value::Null => "nothing".into(),
            Value::Text(text) | Value::Literal(text) => format!("`{text}`"),
            Value::List(_) => "a list".into(),
            Value::Map(_) => "a table".into(),
        };
        Fault::error(format!("expected {expected}, found {found}")).at(self.at)
    }

    /// Appends the value on one line, as YAML.
    pub fn write(&self, line: &mut String) {
        match &self.value {
            Value::Null => line.push_str("null"),
            Value::Literal(text) => line.push_str(text),
            Value::Text(text) if is_plain(text) => line.push_str(text),
            Value::Text(text) => line.push_str(&quoted(text)),
            Value::List(items) => write_all(line, ['[', ']'], items, Self::write),
            Value::Map(entries) => write_all(line, ['{', '}'], entries, |entry, line| {
                line.extend([&entry.key, ": "]);
                entry.node.write(line);
            }),
        }
    }
}

/// `text` as a JSON string.
pub fn quoted(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}

fn is_plain(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c))
}

fn write_all<T>(line: &mut String, [open, close]: [char; 2], all: &[T], f: fn(&T, &mut String)) {
    line.push(open);
    for (index, each) in all.iter().enumerate() {
        line.push_str(if index == 0 { "" } else { ", " });
        f(each, line);
    }
    line.push(close);
}

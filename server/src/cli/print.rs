//! Values as the commands print them, safe for a terminal.

use std::io::{self, Write};
use std::path::Path;

use callgate_engine::{Escaped, RuleRef};
use serde::Serialize;
use serde_json::Serializer;

use crate::service::audit::Visible;

/// A path on one line.
pub fn shown(path: &Path) -> String {
    Escaped(&path.to_string_lossy()).to_string()
}

/// A rule on one line, with its place.
pub fn rule(RuleRef { file, location, text }: &RuleRef) -> String {
    Escaped(&format!("{text}  ({file}, {location})")).to_string()
}

/// A value as JSON has it, and a word such as a verdict without its quotes.
pub fn plain(value: &impl Serialize) -> String {
    let text = match serde_json::to_value(value) {
        Ok(serde_json::Value::String(word)) => word,
        Ok(other) => other.to_string(),
        Err(error) => error.to_string(),
    };
    Escaped(&text).to_string()
}

/// `1 rule`, `2 rules`.
pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Writes a value as one line of JSON.
pub fn json_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut Serializer::with_formatter(&mut *out, Visible))?;
    writeln!(out)
}

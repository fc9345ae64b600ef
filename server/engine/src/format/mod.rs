//! One reader for each file format, all of which give [`Rule`](crate::rule::Rule)s.
//!
//! ```text
//! text → tree (JSON or YAML) → callgate, ordered, bucket, claude_code or opencode → Document
//! ```

mod bucket;
mod callgate;
mod claude_code;
mod cost;
mod diagnostic;
mod document;
mod opencode;
mod ordered;
mod pasted;
mod settings;
#[cfg(test)]
mod tests;
mod tree;

use callgate_model::Budget;
use schemars::{Schema, schema_for};
use serde::de::DeserializeOwned;

pub use diagnostic::{Diagnostic, Severity};
pub(crate) use diagnostic::{Problem, Source, nearest};
pub use document::Document;
pub(crate) use document::replaces_default;
use document::{DocumentBuilder, names_credentials, pattern, tool_name, tools};
pub use pasted::is_invisible;
use tree::{Node, Pair, Value};

/// Reads a policy file in whichever format its content and name show.
///
/// When `budget` runs out, the only error says so.
pub fn read(file: &str, text: &str, budget: &Budget) -> Result<Document, Vec<Diagnostic>> {
    let source = Source::new(file, text);
    let mut out = DocumentBuilder::new(&source, budget);
    let read = tree::parse(&source, budget, |root| match format_of(file, root, budget)? {
        Format::Callgate => callgate::read(root, &mut out),
        Format::Ordered => ordered::read(root, &mut out),
        Format::Bucket => bucket::read(root, &mut out),
        Format::ClaudeCode => claude_code::read(root, &mut out),
        Format::Opencode => opencode::read(root, &mut out),
        Format::NoRules => Ok(()),
    });
    out.finish(read)
}

/// Whether the file at this path holds settings rather than rules.
pub fn is_settings_file(path: &str) -> bool {
    matches!(file_name(path), "callgate.yaml" | "callgate.yml")
}

fn file_name(path: &str) -> &str {
    path.rsplit_once(['/', '\\']).map_or(path, |(_, name)| name)
}

/// Reads any type from YAML or JSON, as leniently as a policy and with errors as helpful.
///
/// Pasted punctuation is taken out of a settings file. Other files' text is as typed.
pub fn deserialize<T: DeserializeOwned>(
    file: &str,
    text: &str,
    budget: &Budget,
) -> Result<T, Diagnostic> {
    let source = Source::new(file, text);
    let read = tree::parse(&source, budget, |root| {
        let value = match is_settings_file(file) {
            true => T::deserialize(&settings::straightened(root, budget)?),
            false => T::deserialize(root),
        };
        value.map_err(|problem| problem.at(root.at))
    });
    read.map_err(|problem| source.report(problem))
}

/// The JSON Schema of the `callgate/1` format.
pub fn rules_schema() -> Schema {
    callgate::schema()
}

/// The JSON Schema of the ordered format.
pub fn ordered_schema() -> Schema {
    schema_for!(ordered::File)
}

/// The JSON Schema of the bucket format.
pub fn bucket_schema() -> Schema {
    schema_for!(bucket::File)
}

enum Format {
    Callgate,
    Ordered,
    Bucket,
    ClaudeCode,
    Opencode,
    /// A bare `{}`, which says so on purpose.
    NoRules,
}

/// The top-level keys that hold rules. All but the first two are the bucket format's.
const RULE_KEYS: [&str; 7] =
    ["permission", "permissions", "allow", "ask", "ask-unless-allowed", "deny", "filesystem"];

/// Tells the format by the top-level keys that hold its rules.
fn format_of(file: &str, root: &Node<'_>, budget: &Budget) -> Result<Format, Problem> {
    let no_rules = || {
        Problem::error("no rules in a known format").help(
            "a policy has `format: callgate/1` and `rules`, or a `permission` table, \
             or `version: 2` and buckets such as `allow`, \
             or Claude Code's `permissions`; write `{}` for a file with no rules",
        )
    };
    if !matches!(root.value, Value::Table(_)) {
        return Err(no_rules());
    }
    let pairs = root.pairs()?;
    if pairs.is_empty() {
        return Ok(Format::NoRules);
    }
    if callgate::claims(root) {
        return Ok(Format::Callgate);
    }
    // Two keys that differ as typed may be the same without their pasted punctuation.
    if let Some(again) = pairs.iter().filter(|pair| pair.name() == "tools").nth(1) {
        return Err(again.given_twice());
    }

    let is_bucket = |pair: &Pair<'_>| !pair.name().starts_with("permission");
    let mut holders = pairs.iter().filter(|pair| RULE_KEYS.contains(&&*pair.name()));
    if let Some(first) = holders.next() {
        if let Some(other) = holders.find(|other| !is_bucket(first) || !is_bucket(other)) {
            if first.name() == other.name() {
                return Err(other.given_twice());
            }
            let (first, second) = (first.name(), other.name());
            return Err(Problem::error(format!(
                "`{first}` and `{second}` belong to different formats"
            ))
            .at(other.at)
            .help("give each format a file of its own"));
        }
        if is_bucket(first) {
            return Ok(Format::Bucket);
        }
        not_blank(first)?;
        return Ok(match &*first.name() {
            "permissions" => Format::ClaudeCode,
            _ if opencode::claims(file, root) => Format::Opencode,
            _ => Format::Ordered,
        });
    }

    for pair in pairs {
        budget.charge(cost::PROBLEM)?;
        if nearest(&pair.name(), RULE_KEYS).is_some() {
            return Err(Problem::unknown("key", &pair.name(), &RULE_KEYS).at(pair.at));
        }
    }
    if root.get("tools").is_some() && opencode::claims(file, root) {
        return Ok(Format::Opencode);
    }
    if root.get("rules").is_some_and(|rules| matches!(rules.value, Value::List(_))) {
        return Ok(Format::Callgate);
    }
    if root.get("version").is_some() && pairs.len() == 1 {
        return Ok(Format::Bucket);
    }
    Err(no_rules())
}

/// A key with nothing after it may have lost its entries to the level above, where they would mean
/// something else or nothing.
fn not_blank(pair: &Pair<'_>) -> Result<(), Problem> {
    match pair.node.value {
        Value::Null => Err(Problem::error(format!("`{}` has nothing under it", pair.name()))
            .at(pair.at)
            .help("indent its entries with spaces, or write `{}` if it has none")),
        _ => Ok(()),
    }
}

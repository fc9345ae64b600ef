//! One reader for each file format, all lowering to [`Rule`]s.

mod bucket;
mod claude_code;
mod diagnostic;
mod opencode;
mod ordered;
#[cfg(test)]
mod tests;
mod tree;

use callgate_model::Budget;
use schemars::{Schema, schema_for};
use serde::de::DeserializeOwned;

pub use diagnostic::{Diagnostic, Severity};
pub(crate) use diagnostic::{Fault, Source, nearest};
use tree::{Entry, Node, Value};

use crate::rule::{Effect, Filter, Glob, Rule, Syntax, Target};

/// A file's rules in file order, and what it says that was not honoured as written.
#[derive(Clone, Debug, Default)]
pub struct Document {
    /// The rules.
    pub rules: Vec<Rule>,
    /// Faults that did not refuse the file.
    pub warnings: Vec<Diagnostic>,
    /// For each rule, the offset where it is written. None for one that the format implies.
    pub(crate) offsets: Vec<Option<usize>>,
}

impl Document {
    /// The rules that stand in the file, by offset, without those that its format only implies.
    pub fn written(&self) -> impl Iterator<Item = (usize, &Rule)> {
        self.rules.iter().zip(&self.offsets).filter_map(|(rule, at)| at.zip(Some(rule)))
    }
}

/// Reads a policy file in whichever format its content and name show.
pub fn read(file: &str, text: &str, budget: &Budget) -> Result<Document, Vec<Diagnostic>> {
    budget.charge(text.len()).map_err(|over| vec![Diagnostic::new(file, over.to_string())])?;
    let mut out =
        Lowering { source: Source::new(file, text), document: Document::default(), errors: vec![] };
    let lowered =
        tree::parse(&out.source).and_then(|root| reader_for(file, &root)?(&root, &mut out));
    out.check(lowered);
    if out.errors.is_empty() { Ok(out.document) } else { Err(out.errors) }
}

/// Whether the file at this path holds settings rather than rules.
pub fn is_settings_file(path: &str) -> bool {
    matches!(path.rsplit(['/', '\\']).next(), Some("callgate.yaml" | "callgate.yml"))
}

/// Reads any type from YAML or JSON, as leniently as a policy and with errors as helpful.
pub fn deserialize<T: DeserializeOwned>(
    file: &str,
    text: &str,
    budget: &Budget,
) -> Result<T, Diagnostic> {
    budget.charge(text.len()).map_err(|over| Diagnostic::new(file, over.to_string()))?;
    let source = Source::new(file, text);
    tree::parse(&source)
        .and_then(|root| T::deserialize(&root).map_err(|fault| fault.at(root.at)))
        .map_err(|fault| source.report(fault))
}

/// The JSON Schema of the ordered format.
pub fn ordered_schema() -> Schema {
    schema_for!(ordered::File)
}

/// The JSON Schema of the bucket format.
pub fn bucket_schema() -> Schema {
    schema_for!(bucket::File)
}

type Reader = fn(&Node<'_>, &mut Lowering<'_>) -> Result<(), Fault>;

/// The top-level keys that hold rules. All but the first two are the bucket format's.
const RULE_KEYS: [&str; 7] =
    ["permission", "permissions", "allow", "ask", "ask-unless-allowed", "deny", "filesystem"];

/// Tells the format by the top-level keys that hold its rules.
fn reader_for(file: &str, root: &Node<'_>) -> Result<Reader, Fault> {
    let entries = if matches!(root.value, Value::Map(_)) { root.entries()? } else { &[] };
    let mut holders = entries.iter().filter(|entry| RULE_KEYS.contains(&&*entry.key));
    let first = holders.next().map(|entry| &*entry.key);
    let is_bucket = |key: &str| !key.starts_with("permission");
    if let Some(first) = first
        && let Some(other) = holders.find(|other| !is_bucket(first) || !is_bucket(&other.key))
    {
        let message = format!("`{first}` and `{}` belong to different formats", other.key);
        return Err(Fault::error(message).at(other.at).help("give each format a file of its own"));
    }
    if let Some(entry) = first.filter(|key| !is_bucket(key)).and_then(|key| root.entry(key)) {
        not_blank(entry)?;
    }
    let slip = || entries.iter().find(|entry| nearest(&entry.key, RULE_KEYS).is_some());
    match first {
        Some("permission") if opencode::claims(file, root) => Ok(opencode::read),
        Some("permission") => Ok(ordered::read),
        Some("permissions") => Ok(claude_code::read),
        Some(_) => Ok(bucket::read),
        // A bare `{}` says on purpose that there are no rules.
        None if matches!(root.value, Value::Map(_)) && entries.is_empty() => Ok(|_, _| Ok(())),
        None if let Some(slip) = slip() => {
            Err(Fault::unknown("key", &slip.key, &RULE_KEYS).at(slip.at))
        }
        None if root.get("tools").is_some() && opencode::claims(file, root) => Ok(opencode::read),
        None if root.get("version").is_some() && entries.len() == 1 => Ok(bucket::read),
        None => Err(Fault::error("no rules in a known format").help(
            "a policy has a `permission` table, or `version: 2` and buckets such as `allow`, \
             or Claude Code's `permissions`; write `{}` for a file with no rules",
        )),
    }
}

/// A key with nothing after it may have lost its entries to the level above, where they would mean
/// something else or nothing.
fn not_blank(entry: &Entry<'_>) -> Result<(), Fault> {
    match entry.node.value {
        Value::Null => Err(Fault::error(format!("`{}` has nothing under it", entry.key))
            .at(entry.at)
            .help("indent its entries with spaces, or write `{}` if it has none")),
        _ => Ok(()),
    }
}

/// A document in the making. Readers go on after a fault where they can, to report them all.
struct Lowering<'a> {
    source: Source<'a>,
    document: Document,
    errors: Vec<Diagnostic>,
}

impl Lowering<'_> {
    fn push(&mut self, rule: Rule, at: Option<usize>) {
        self.document.rules.push(rule);
        self.document.offsets.push(at);
    }

    /// Reports a fault that does not refuse the file.
    fn warn(&mut self, fault: Fault) {
        self.document.warnings.push(self.source.report(fault));
    }

    /// Refuses the file if `result` is a fault.
    fn check<T>(&mut self, result: Result<T, Fault>) -> Option<T> {
        result.map_err(|fault| self.errors.push(self.source.report(fault))).ok()
    }
}

/// A rule of the lowest rank, with no message.
fn rule(effect: Effect, target: Target, filter: Filter, location: &str, text: &str) -> Rule {
    let (location, text) = (location.into(), text.into());
    Rule { effect, target, filter, rank: 0, replaces_default: false, message: None, location, text }
}

/// A pattern that is sure to compile.
fn pattern(text: &str, syntax: Syntax) -> Result<Glob, Fault> {
    if text.is_empty() {
        return Err(Fault::error("an empty name or pattern matches nothing"));
    }
    let glob = Glob::new(text, syntax);
    glob.check(&Budget::for_policy())
        .map_err(|problem| Fault::error(format!("invalid pattern `{text}`: {problem}")))?;
    Ok(glob)
}

/// A tool's name, or a pattern of names.
fn tool_name(name: &str, syntax: Syntax) -> Result<Glob, Fault> {
    if name.contains([' ', '(']) {
        return Err(Fault::error(format!("`{name}` is not a tool's name"))
            .help("name the tool alone, and put what narrows it underneath"));
    }
    pattern(name, syntax)
}

/// The tools that `name` stands for: `mcp__server` is all of that server's.
fn tools(name: &str, syntax: Syntax) -> Result<Glob, Fault> {
    let glob = tool_name(name, syntax)?;
    let is_server = name.strip_prefix("mcp__").is_some_and(|server| !server.contains("__"));
    if is_server && glob.is_literal() { pattern(&format!("{name}__*"), syntax) } else { Ok(glob) }
}

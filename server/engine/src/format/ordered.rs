//! shiro-neko's `permission` tables, in which the last matching pattern wins.

use std::collections::BTreeMap;

use schemars::JsonSchema;

use super::tree::{Entry, Node, Value, quoted};
use super::{Fault, Lowering, not_blank, pattern, rule, tool_name};
use crate::Verdict;
use crate::rule::{Effect, Filter, Rule, Syntax, Target};

/// The rank of an exact tool key's fallback: above every wildcard key, below every exact entry.
const EXACT: u32 = 1 << 31;

/// A callgate policy in the ordered format.
#[derive(JsonSchema)]
#[schemars(title = "Ordered policy")]
#[expect(dead_code, reason = "a schema only: the reader must outlast a misspelt decision")]
pub struct File {
    /// For each tool name or wildcard, what to do with its calls.
    permission: BTreeMap<String, Table>,
}

#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "part of `File`")]
enum Table {
    /// One decision for every call.
    Plain(Verdict),
    /// A decision for each pattern. The last that matches wins.
    Patterns(BTreeMap<String, Verdict>),
}

pub fn read(root: &Node<'_>, out: &mut Lowering<'_>) -> Result<(), Fault> {
    if let Some(bare @ Node { value: Value::Text(_), .. }) = root.get("permission") {
        let help = "write `{\"*\": DECISION}`, or if this is opencode's, name it opencode.json";
        return Err(bare.mismatch("a table of tools").help(help));
    }
    let mut order = 0;
    for table in root.get("permission").map_or(Ok(&[][..]), Node::entries)? {
        let tool = tool_name(&table.key, Syntax::Wildcard).map_err(|fault| fault.at(table.at))?;
        let base = if tool.is_literal() { EXACT } else { 0 };
        let location = format!("permission.{}", table.key);
        let ranked = |effect, filter, text: &str, rank| Rule {
            rank,
            replaces_default: true,
            ..rule(effect, Target::Tool(tool.clone()), filter, &location, text)
        };
        let lines = lines(table, out);
        if lines.iter().any(|line| line.effect != Effect::Hold) {
            order += 1;
            let rank = if base == EXACT { EXACT } else { order };
            out.push(
                ranked(Effect::AskUnlessAllowed, Filter::Any, "no pattern matched", rank),
                None,
            );
        }
        for Line { effect, filter, text, at } in lines {
            order += 1;
            out.push(ranked(effect, filter, &text, base + order), Some(at));
        }
    }
    Ok(())
}

/// A pattern with its decision, or a tool's plain decision.
pub struct Line {
    pub effect: Effect,
    pub filter: Filter,
    pub text: String,
    pub at: usize,
}

/// What is written under one tool key.
pub fn lines(table: &Entry<'_>, out: &mut Lowering<'_>) -> Vec<Line> {
    let entries = match table.node.value {
        Value::Text(_) => return Vec::from_iter(line(table, "*", out)),
        Value::Map(_) | Value::Null => not_blank(table).and_then(|()| table.node.entries()),
        Value::List(_) if DECISIONS.contains(&&*table.key) => Err(table
            .node
            .mismatch("a decision or a table of patterns")
            .help("Claude Code's lists go under `permissions`, with an s")),
        _ => Err(table.node.mismatch("a decision or a table of patterns")),
    };
    let entries = out.check(entries).unwrap_or_default();
    entries.iter().filter_map(|entry| line(entry, &entry.key, out)).collect()
}

const DECISIONS: [&str; 3] = ["allow", "ask", "deny"];

fn line(entry: &Entry<'_>, subject: &str, out: &mut Lowering<'_>) -> Option<Line> {
    let Entry { key, at, node } = entry;
    let filter = match subject {
        "*" => Ok(Filter::Any),
        _ => pattern(subject, Syntax::Wildcard).map(Filter::Subject).map_err(|fault| fault.at(*at)),
    };
    let filter = out.check(filter)?;
    let Value::Text(decision) = &node.value else {
        return out.check(Err(node.mismatch("`allow`, `ask` or `deny`")));
    };
    let effect = match &**decision {
        "allow" => Effect::Allow,
        "ask" if filter == Filter::Any => Effect::SoftAsk,
        "ask" => Effect::FirmAsk,
        "deny" => Effect::Deny,
        _ => {
            out.warn(Fault::unknown("decision", decision, &DECISIONS).at(node.at));
            Effect::Hold
        }
    };
    Some(Line { effect, filter, text: format!("{}: {}", quoted(key), quoted(decision)), at: *at })
}

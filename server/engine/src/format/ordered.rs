//! shiro-neko's `permission` tables, in which the last matching pattern wins.

use std::collections::BTreeMap;

use schemars::JsonSchema;

use super::tree::{Node, Pair, Value, quoted};
use super::{DocumentBuilder, Problem, cost, not_blank, pasted, pattern, tool_name};
use crate::decision::Verdict;
use crate::rule::{Effect, Filter, Rule, Syntax, Target};

/// The rank of an exact tool key's fallback: above every wildcard key, below every exact entry.
const EXACT: u32 = 1 << 31;

/// A callgate policy in the ordered format.
#[derive(JsonSchema)]
#[schemars(title = "Ordered policy")]
#[expect(dead_code, reason = "a schema only: the reader must outlast a misspelt decision")]
pub struct File {
    /// For each tool name or wildcard, what to do with its calls.
    permission: BTreeMap<String, ToolTable>,
}

#[derive(JsonSchema)]
#[schemars(untagged, rename = "Table")]
#[expect(dead_code, reason = "part of `File`")]
enum ToolTable {
    /// One decision for every call.
    Plain(Verdict),
    /// A decision for each pattern. The last that matches wins.
    Patterns(BTreeMap<String, Verdict>),
}

pub fn read(root: &Node<'_>, out: &mut DocumentBuilder<'_>) -> Result<(), Problem> {
    if let Some(bare @ Node { value: Value::Text(_), .. }) = root.get("permission") {
        let help = "write `{\"*\": DECISION}`, or if this is opencode's, name it opencode.json";
        return Err(bare.mismatch("a table of tools").help(help));
    }
    let mut order = 0;
    for table in root.get("permission").map_or(Ok(&[][..]), Node::pairs)? {
        let tool = tool_name(&table.key, Syntax::Wildcard, out.budget);
        let tool = tool.map_err(|problem| problem.at(table.at))?;
        let base = if tool.is_literal() { EXACT } else { 0 };
        let location = format!("permission.{}", tool.text);
        let ranked = |effect, filter, text: &str, rank| Rule {
            rank,
            replaces_default: true,
            ..Rule::new(effect, Target::Tool(tool.clone()), filter, &location, text)
        };
        let written = written_rules(table, out)?;
        if written.iter().any(|each| each.effect != Effect::Misspelt) {
            order += 1;
            let rank = if base == EXACT { EXACT } else { order };
            let fallback =
                ranked(Effect::AskUnlessAllowed, Filter::Any, "no pattern matched", rank);
            out.push(fallback, None)?;
        }
        for WrittenRule { effect, filter, text, at } in written {
            order += 1;
            out.push(ranked(effect, filter, &text, base + order), Some(at))?;
        }
    }
    Ok(())
}

/// One reading of a pattern with its decision, or a tool's plain decision.
pub struct WrittenRule {
    pub effect: Effect,
    pub filter: Filter,
    pub text: String,
    pub at: usize,
}

const DECISIONS: [&str; 3] = ["allow", "ask", "deny"];

/// What is written under one tool key.
pub fn written_rules(
    table: &Pair<'_>,
    out: &mut DocumentBuilder<'_>,
) -> Result<Vec<WrittenRule>, Problem> {
    let mut written = Vec::new();
    let pairs = match table.node.value {
        Value::Text(_) => {
            add_readings(table, "*", &mut written, out)?;
            return Ok(written);
        }
        Value::Table(_) | Value::Null => not_blank(table).and_then(|()| table.node.pairs()),
        Value::List(_) if DECISIONS.contains(&&*table.name()) => Err(table
            .node
            .mismatch("a decision or a table of patterns")
            .help("Claude Code's lists go under `permissions`, with an s")),
        _ => Err(table.node.mismatch("a decision or a table of patterns")),
    };
    for pair in out.check(pairs)?.into_iter().flatten() {
        add_readings(pair, &pair.key, &mut written, out)?;
    }
    Ok(written)
}

/// Adds a rule for each reading of `subject`, with the decision that `pair` gives.
fn add_readings(
    pair: &Pair<'_>,
    subject: &str,
    written: &mut Vec<WrittenRule>,
    out: &mut DocumentBuilder<'_>,
) -> Result<(), Problem> {
    let Pair { key, at, node } = pair;
    let Value::Text(decision) = &node.value else {
        out.check::<()>(Err(node.mismatch("`allow`, `ask` or `deny`")))?;
        return Ok(());
    };
    let decision = pasted::plain(decision);
    let readings = pasted::readings(subject, decision == "allow", out.budget)?;
    let is_catch_all = readings.first().is_some_and(|likeliest| likeliest == "*");
    let effect = match &*decision {
        "allow" => Effect::Allow,
        "ask" if is_catch_all => Effect::SoftAsk,
        "ask" => Effect::FirmAsk,
        "deny" => Effect::Deny,
        _ => {
            out.warn(Problem::unknown("decision", &decision, &DECISIONS).at(node.at))?;
            Effect::Misspelt
        }
    };
    let text = [&quoted(&pasted::likeliest(key)), ": ", &quoted(&decision)].concat();
    for reading in readings {
        out.budget.charge(cost::NODE + text.len() * cost::BYTE)?;
        if is_catch_all {
            written.push(WrittenRule { effect, filter: Filter::Any, text, at: *at });
            break;
        }
        let glob = pattern(&reading, Syntax::Wildcard, out.budget);
        let Some(glob) = out.check(glob.map_err(|problem| problem.at(*at)))? else { break };
        let filter = Filter::Subject(glob);
        written.push(WrittenRule { effect, filter, text: text.clone(), at: *at });
    }
    Ok(())
}

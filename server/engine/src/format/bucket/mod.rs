//! Polytoken's version 2 files, in which the strongest bucket wins.

mod args;
mod matcher;
mod readings;

use callgate_model::OverBudget;
use schemars::JsonSchema;
use serde::Deserialize;

use super::tree::Node;
use super::{DocumentBuilder, Problem, pasted, replaces_default, tools};
use crate::rule::{Access, Effect, Filter, Rule, Syntax, Target};
use args::Narrowing;
use matcher::NonEmpty;
pub use matcher::bare;

/// A callgate policy in the bucket format.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "Bucket policy")]
pub struct File {
    /// The format's version.
    #[serde(rename = "version")]
    #[schemars(with = "u8", extend("const" = 2))]
    _version: String,
    /// Where an editor finds this schema.
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    /// Calls that run unasked.
    allow: Option<Vec<ToolRule>>,
    /// Calls that always ask, whatever is allowed or granted.
    ask: Option<Vec<ToolRule>>,
    /// Calls that ask where no allow rule or grant covers them.
    ask_unless_allowed: Option<Vec<ToolRule>>,
    /// Calls that are refused.
    deny: Option<Vec<ToolRule>>,
    /// Rules on paths, whichever tool or command touches them.
    filesystem: Option<Filesystem>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Filesystem {
    /// Access that is given unasked.
    allow: Option<Vec<PathRule>>,
    /// Access that always asks.
    ask: Option<Vec<PathRule>>,
    /// Access that asks where no allow rule or grant covers it.
    ask_unless_allowed: Option<Vec<PathRule>>,
    /// Access that is refused.
    deny: Option<Vec<PathRule>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ToolRule {
    /// A tool's name, a glob, or `mcp__SERVER` for all of one server's tools.
    tool: String,
    /// Conditions that must all hold. Without any, the rule covers every call of the tool.
    args: Option<Narrowing>,
    /// A reminder for the model, sent when this rule's allow or deny is the verdict.
    message: Option<Box<str>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PathRule {
    /// The kinds of access that the rule is about.
    access: NonEmpty<Access>,
    /// A path or a glob. `dir{,/**}` is a directory and all that it holds.
    path: String,
}

pub fn read(root: &Node<'_>, out: &mut DocumentBuilder<'_>) -> Result<(), Problem> {
    // First, as another version's keys would be misreported as slips.
    if let Some(version) =
        root.get("version").filter(|v| !matches!(v.name().as_deref(), Ok("2" | "2.0")))
    {
        return Err(version.mismatch("version 2"));
    }
    if root.get("version").is_none() {
        let help =
            "add `version: 2`; or, if these are Claude Code's lists, put them under `permissions`";
        return Err(Problem::error("key `version` is missing").at(root.at).help(help));
    }
    let file = File::deserialize(root).map_err(|problem| problem.at(root.at))?;
    let buckets = [file.allow, file.ask, file.ask_unless_allowed, file.deny];
    each_rule(root, "", buckets, |written, effect, location, node| {
        let tool = tools(&written.tool, Syntax::Glob, out.budget)?;
        let mut filter = written.args.map_or(Filter::Any, |narrowing| narrowing.0);
        let mut text = pasted::plain(&written.tool).into_owned();
        let args = node.get("args").filter(|_| filter != Filter::Any);
        if let Some(args) = args {
            text.push(' ');
            args.write(&mut text, out.budget)?;
            readings::split_subcommand(&mut filter, args, out.budget)?;
        }
        for filter in readings::filters(filter, effect, args.unwrap_or(node), out.budget)? {
            let rule = Rule::new(effect, Target::Tool(tool.clone()), filter, location, &text);
            push(Rule { message: written.message.clone(), ..rule }, node, out)?;
        }
        Ok(())
    })?;

    let Some((paths, node)) = file.filesystem.zip(root.get("filesystem")) else { return Ok(()) };
    let buckets = [paths.allow, paths.ask, paths.ask_unless_allowed, paths.deny];
    each_rule(node, "filesystem.", buckets, |written, effect, location, node| {
        let typed = Filter::Subject(bare(&written.path));
        let mut text = String::new();
        node.write(&mut text, out.budget)?;
        for filter in readings::filters(typed, effect, node, out.budget)? {
            for &access in &written.access.0 {
                let rule =
                    Rule::new(effect, Target::Access(access), filter.clone(), location, &text);
                push(rule, node, out)?;
            }
        }
        Ok(())
    })
}

const BUCKETS: [(&str, Effect); 4] = [
    ("allow", Effect::Allow),
    ("ask", Effect::FirmAsk),
    ("ask-unless-allowed", Effect::AskUnlessAllowed),
    ("deny", Effect::Deny),
];

/// Visits the rules of `buckets`, which are in the order of [`BUCKETS`], in the order of the file.
fn each_rule<T>(
    table: &Node<'_>,
    prefix: &str,
    mut buckets: [Option<Vec<T>>; 4],
    mut visit: impl FnMut(T, Effect, &str, &Node<'_>) -> Result<(), Problem>,
) -> Result<(), Problem> {
    for pair in table.pairs()? {
        let bucket = BUCKETS.iter().zip(&mut buckets).find(|((name, _), _)| *name == pair.name());
        let Some(((name, effect), rules)) = bucket else { continue };
        let rules = rules.take().into_iter().flatten().zip(pair.node.items()?);
        for (index, (rule, node)) in rules.enumerate() {
            let location = format!("{prefix}{name}[{index}]");
            visit(rule, *effect, &location, node).map_err(|problem| problem.at(node.at))?;
        }
    }
    Ok(())
}

fn push(rule: Rule, node: &Node<'_>, out: &mut DocumentBuilder<'_>) -> Result<(), OverBudget> {
    let path = match &rule.filter {
        Filter::Subject(path) => Some(path),
        Filter::Arguments(arguments) => arguments.path.as_ref(),
        Filter::Any | Filter::Command(_) | Filter::Conditions(_) => None,
    };
    let replaces_default = path.is_some_and(|path| replaces_default(rule.effect, path));
    out.push(Rule { replaces_default, ..rule }, Some(node.at))
}

//! Claude Code's `permissions`, in which deny beats ask and ask beats allow.

mod defaults;
mod parameters;
mod paths;
mod specifier;

use super::tree::{Node, Pair};
use super::{DocumentBuilder, Problem, nearest, pasted};
use crate::rule::{Effect, Filter, Rule, Target};

const KEYS: [&str; 7] = [
    "allow",
    "ask",
    "deny",
    "additionalDirectories",
    "defaultMode",
    "disableBypassPermissionsMode",
    "disableAutoMode",
];

/// Settings beside `permissions` that restrict an agent too.
const LEFT_TO_THE_HOST: [&str; 3] =
    ["sandbox", "allowManagedPermissionRulesOnly", "ignorePatterns"];

pub fn read(root: &Node<'_>, out: &mut DocumentBuilder<'_>) -> Result<(), Problem> {
    let pairs = root.get("permissions").map_or(Ok(&[][..]), Node::pairs)?;
    let is_claude_code = pairs.iter().any(|pair| KEYS.contains(&&*pair.name()));
    for pair in pairs {
        match &*pair.name() {
            "allow" => each_item(pair, out, |item, out| add(Effect::Allow, item, out))?,
            "ask" => each_item(pair, out, |item, out| add(Effect::FirmAsk, item, out))?,
            "deny" => each_item(pair, out, |item, out| add(Effect::Deny, item, out))?,
            "additionalDirectories" => each_item(pair, out, add_directory)?,
            "defaultMode" => default_mode(&pair.node, out)?,
            "disableBypassPermissionsMode" => out.warn(
                Problem::unhonoured("`disableBypassPermissionsMode`")
                    .at(pair.at)
                    .help("write `modes: []` in callgate.yaml"),
            )?,
            key if !KEYS.contains(&key) && nearest(key, KEYS).is_some() => {
                return Err(Problem::unknown("key", key, &KEYS).at(pair.at));
            }
            key if is_claude_code => {
                out.warn(Problem::unhonoured(format!("`{key}`")).at(pair.at))?
            }
            key => {
                let help = "a table for each tool goes under `permission`, with no s";
                return Err(Problem::unknown("key", key, &KEYS).at(pair.at).help(help));
            }
        }
    }
    for pair in LEFT_TO_THE_HOST.iter().filter_map(|key| root.pair(key)) {
        out.warn(Problem::unhonoured(format!("`{}`", pair.name())).at(pair.at))?;
    }
    defaults::add(out)
}

/// One string of a list.
struct ListItem<'a> {
    text: &'a str,
    location: &'a str,
    at: Option<usize>,
}

impl ListItem<'_> {
    fn rule(&self, effect: Effect, target: Target, filter: Filter) -> Rule {
        let is_bash = matches!(&target, Target::Tool(tool) if tool.text == "Bash");
        Rule {
            covers_monitor: is_bash && effect == Effect::Allow,
            ..Rule::new(effect, target, filter, self.location, &pasted::likeliest(self.text))
        }
    }

    fn place(&self, problem: Problem) -> Problem {
        self.at.into_iter().fold(problem, Problem::at)
    }
}

fn each_item(
    list: &Pair<'_>,
    out: &mut DocumentBuilder<'_>,
    visit: impl Fn(&ListItem<'_>, &mut DocumentBuilder<'_>) -> Result<(), Problem>,
) -> Result<(), Problem> {
    for (index, node) in list.node.items()?.iter().enumerate() {
        let location = &format!("permissions.{}[{index}]", list.name());
        let at = Some(node.at);
        let added = node.text().and_then(|text| visit(&ListItem { text, location, at }, out));
        out.check(added.map_err(|problem| problem.at(node.at)))?;
    }
    Ok(())
}

/// Adds `Tool` or `Tool(specifier)`. An allow that cannot be honoured is skipped, as Claude Code
/// skips it; a deny or ask never is.
fn add(effect: Effect, item: &ListItem<'_>, out: &mut DocumentBuilder<'_>) -> Result<(), Problem> {
    match specifier::rules(effect, item, out) {
        Ok(rules) => {
            for rule in rules {
                out.push(rule, item.at)?;
            }
        }
        Err(problem) if effect == Effect::Allow => out.warn(item.place(problem.skipped()))?,
        Err(problem) => return Err(problem),
    }
    Ok(())
}

fn add_directory(item: &ListItem<'_>, out: &mut DocumentBuilder<'_>) -> Result<(), Problem> {
    for path in pasted::readings(item.text, true, out.budget)? {
        let filter = Filter::Subject(paths::directory(&path, out.budget)?);
        out.push(item.rule(Effect::Allow, Target::Outside, filter), item.at)?;
    }
    Ok(())
}

fn default_mode(node: &Node<'_>, out: &mut DocumentBuilder<'_>) -> Result<(), Problem> {
    const MODES: [&str; 7] =
        ["default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"];
    let mode = node.name()?;
    let help = match &*mode {
        "default" | "manual" => return Ok(()),
        "acceptEdits" => return defaults::accept_edits(out),
        "plan" => "deny `Edit`, in a profile if only some agents plan",
        "dontAsk" => "have the caller send `headless`",
        "auto" | "bypassPermissions" => "a mode comes with each request, as `mode`",
        _ => return Err(Problem::unknown("mode", &mode, &MODES).at(node.at)),
    };
    out.warn(Problem::unhonoured(format!("the default mode `{mode}`")).at(node.at).help(help))?;
    Ok(())
}

//! Claude Code's `permissions`, in which deny beats ask and ask beats allow.

mod defaults;
mod paths;
mod specifier;

use super::tree::{Entry, Node};
use super::{Fault, Lowering, nearest, rule};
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

pub fn read(root: &Node<'_>, out: &mut Lowering<'_>) -> Result<(), Fault> {
    let entries = root.get("permissions").map_or(Ok(&[][..]), Node::entries)?;
    let is_claude_code = entries.iter().any(|entry| KEYS.contains(&&*entry.key));
    for entry in entries {
        match &*entry.key {
            "allow" => each_item(entry, out, |item, out| add(Effect::Allow, item, out))?,
            "ask" => each_item(entry, out, |item, out| add(Effect::FirmAsk, item, out))?,
            "deny" => each_item(entry, out, |item, out| add(Effect::Deny, item, out))?,
            "additionalDirectories" => each_item(entry, out, add_directory)?,
            "defaultMode" => default_mode(&entry.node, out)?,
            "disableBypassPermissionsMode" => out.warn(
                Fault::unhonoured("`disableBypassPermissionsMode`")
                    .at(entry.at)
                    .help("write `modes: []` in callgate.yaml"),
            ),
            key if !KEYS.contains(&key) && nearest(key, KEYS).is_some() => {
                return Err(Fault::unknown("key", key, &KEYS).at(entry.at));
            }
            key if is_claude_code => out.warn(Fault::unhonoured(format!("`{key}`")).at(entry.at)),
            key => {
                let help = "a table for each tool goes under `permission`, with no s";
                return Err(Fault::unknown("key", key, &KEYS).at(entry.at).help(help));
            }
        }
    }
    for entry in LEFT_TO_THE_HOST.iter().filter_map(|key| root.entry(key)) {
        out.warn(Fault::unhonoured(format!("`{}`", entry.key)).at(entry.at));
    }
    defaults::add(out);
    Ok(())
}

/// One string of a list.
struct Item<'a> {
    text: &'a str,
    location: &'a str,
    at: Option<usize>,
}

impl Item<'_> {
    fn rule(&self, effect: Effect, target: Target, filter: Filter) -> Rule {
        rule(effect, target, filter, self.location, self.text)
    }

    fn place(&self, fault: Fault) -> Fault {
        self.at.into_iter().fold(fault, Fault::at)
    }
}

fn each_item(
    list: &Entry<'_>,
    out: &mut Lowering<'_>,
    visit: impl Fn(&Item<'_>, &mut Lowering<'_>) -> Result<(), Fault>,
) -> Result<(), Fault> {
    for (index, node) in list.node.items()?.iter().enumerate() {
        let location = &format!("permissions.{}[{index}]", list.key);
        let at = Some(node.at);
        let added = node.text().and_then(|text| visit(&Item { text, location, at }, out));
        out.check(added.map_err(|fault| fault.at(node.at)));
    }
    Ok(())
}

/// Adds `Tool` or `Tool(specifier)`. An allow that cannot be honoured is skipped, as Claude Code
/// skips it; a deny or ask never is.
fn add(effect: Effect, item: &Item<'_>, out: &mut Lowering<'_>) -> Result<(), Fault> {
    match specifier::lower(effect, item, out) {
        Ok(rules) => rules.into_iter().for_each(|rule| out.push(rule, item.at)),
        Err(fault) if effect == Effect::Allow => out.warn(item.place(fault.skipped())),
        Err(fault) => return Err(fault),
    }
    Ok(())
}

fn add_directory(item: &Item<'_>, out: &mut Lowering<'_>) -> Result<(), Fault> {
    let filter = Filter::Subject(paths::directory(item.text)?);
    out.push(item.rule(Effect::Allow, Target::Outside, filter), item.at);
    Ok(())
}

fn default_mode(node: &Node<'_>, out: &mut Lowering<'_>) -> Result<(), Fault> {
    const MODES: [&str; 7] =
        ["default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"];
    let mode = node.text()?;
    let help = match mode {
        "default" | "manual" => return Ok(()),
        "acceptEdits" => return defaults::accept_edits(out),
        "plan" => "deny `Edit`, in a profile if only some agents plan",
        "dontAsk" => "have the caller send `headless`",
        "auto" | "bypassPermissions" => "a mode comes with each request, as `mode`",
        _ => return Err(Fault::unknown("mode", mode, &MODES).at(node.at)),
    };
    out.warn(Fault::unhonoured(format!("the default mode `{mode}`")).at(node.at).help(help));
    Ok(())
}

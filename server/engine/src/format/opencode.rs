//! opencode's `permission`: one list over permissive defaults, in which the last match wins.

use super::ordered::{Line, lines};
use super::tree::{Entry, Node, Value, quoted};
use super::{Fault, Lowering, pattern, rule, tool_name};
use crate::rule::{Access, ArgumentFilter, Effect, Filter, Glob, Rule, Syntax, Target};

/// Whether a file is opencode's, which its `permission` table alone does not show.
pub fn claims(file: &str, root: &Node<'_>) -> bool {
    let schema = root.get("$schema").and_then(|schema| schema.text().ok());
    let name = file.rsplit(['/', '\\']).next().unwrap_or_default();
    schema.is_some_and(|schema| schema.contains("opencode.ai"))
        || name.rsplit('.').take(2).eq(["json", "opencode"])
        || name.rsplit('.').take(2).eq(["jsonc", "opencode"])
}

pub fn read(root: &Node<'_>, out: &mut Lowering<'_>) -> Result<(), Fault> {
    // Its other defaults, on `.env` files and on repeats, are callgate's own.
    let every_tool = Target::Tool(Glob::new("*", Syntax::Wildcard));
    for (effect, target, text) in [
        (Effect::Allow, every_tool, r#""*": "allow""#),
        (Effect::AskUnlessAllowed, Target::Outside, r#""external_directory": "ask""#),
    ] {
        out.push(rule(effect, target, Filter::Any, "opencode's defaults", text), None);
    }

    for switch in root.get("tools").map_or(Ok(&[][..]), Node::entries)? {
        let key = if EDITORS.contains(&&*switch.key) { "edit" } else { &switch.key };
        add(key, &format!("tools.{}", switch.key), legacy_line(switch)?, out)?;
    }
    match root.entry("permission") {
        Some(all) if matches!(all.node.value, Value::Text(_)) => {
            table("*", "permission", all, out)?
        }
        Some(each) => each.node.entries()?.iter().try_for_each(|entry| {
            table(&entry.key, &format!("permission.{}", entry.key), entry, out)
        })?,
        None => {}
    }
    report_agents(root, out);
    Ok(())
}

const EDITORS: [&str; 5] = ["edit", "write", "patch", "apply_patch", "multiedit"];

/// A switch in the older `tools` table.
fn legacy_line(switch: &Entry<'_>) -> Result<Line, Fault> {
    let (effect, state) = match switch.node.text() {
        Ok(on @ "true") => (Effect::Allow, on),
        Ok(off @ "false") => (Effect::Deny, off),
        _ => return Err(switch.node.mismatch("`true` or `false`")),
    };
    let text = format!("{}: {state}", quoted(&switch.key));
    Ok(Line { effect, filter: Filter::Any, text, at: switch.at })
}

fn table(
    key: &str,
    location: &str,
    entry: &Entry<'_>,
    out: &mut Lowering<'_>,
) -> Result<(), Fault> {
    lines(entry, out).into_iter().try_for_each(|line| add(key, location, line, out))
}

fn add(key: &str, location: &str, line: Line, out: &mut Lowering<'_>) -> Result<(), Fault> {
    let Line { effect, filter, text, at } = line;
    let subject = match &filter {
        Filter::Subject(glob) => Some(&*glob.text),
        _ => None,
    };
    if subject.is_some_and(|subject| subject.contains("{env:") || subject.contains("{file:")) {
        let fault = Fault::error("`{env:…}` and `{file:…}` are not filled in").at(at);
        let fault = fault.help("write the value itself, with `~` for the home directory");
        if effect != Effect::Allow {
            return Err(fault);
        }
        out.warn(fault.skipped());
        return Ok(());
    }
    let filter = filter.clone();
    let tool = Target::Tool(tool_name(key, Syntax::Wildcard).map_err(|fault| fault.at(at))?);
    let matches = match (key, subject) {
        ("doom_loop", _) => {
            if matches!(effect, Effect::Allow | Effect::Deny) {
                let help = "a repeated call always asks; callgate.yaml sets the limit";
                out.warn(Fault::unhonoured("this `doom_loop`").at(at).help(help));
            }
            // Misspelt, it is kept for `validate` to see; it names no real tool.
            Vec::from_iter((effect == Effect::Hold).then_some((tool, Filter::Any)))
        }
        ("*", _) => vec![(tool, filter.clone()), (Target::Outside, filter)],
        ("edit", _) => vec![(Target::Access(Access::Write), filter)],
        ("external_directory", _) => {
            // opencode puts a directory to these patterns as `directory/*`.
            let directory = subject.and_then(|s| s.strip_suffix("/*").or(s.strip_suffix("/**")));
            let directory = directory.and_then(|path| pattern(path, Syntax::Wildcard).ok());
            let filters = [filter].into_iter().chain(directory.map(Filter::Subject));
            filters.map(|filter| (Target::Outside, filter)).collect()
        }
        ("task", Some(agent)) => {
            let agent = Some(Glob::new(agent, Syntax::Wildcard));
            vec![(
                tool,
                Filter::Arguments(Box::new(ArgumentFilter { agent, ..Default::default() })),
            )]
        }
        _ => vec![(tool, filter)],
    };
    let rank = u32::try_from(out.document.rules.len()).unwrap_or(u32::MAX);
    for (target, filter) in matches {
        let rule = rule(effect, target, filter, location, &text);
        out.push(Rule { rank, replaces_default: true, ..rule }, Some(at));
    }
    Ok(())
}

/// Agents' own rules apply to one agent, which only a profile can say.
fn report_agents(root: &Node<'_>, out: &mut Lowering<'_>) {
    let tables = ["agent", "mode"].into_iter().filter_map(|key| root.get(key)?.entries().ok());
    for agent in tables.flatten() {
        for rules in ["permission", "tools"].iter().filter_map(|key| agent.node.entry(key)) {
            let what = format!("the `{}` of agent `{}`", rules.key, agent.key);
            let help = "put one agent's rules in a profile, and name it in that agent's requests";
            out.warn(Fault::unhonoured(what).at(rules.at).help(help));
        }
    }
}

//! opencode's `permission`: one list over permissive defaults, in which the last match wins.

use callgate_model::Budget;

use super::ordered::{WrittenRule, written_rules};
use super::tree::{Node, Pair, Value, quoted};
use super::{DocumentBuilder, Problem, file_name, pattern, tool_name};
use crate::pattern::Pattern;
use crate::rule::{Access, ArgumentFilter, Effect, Filter, Glob, Rule, Syntax, Target};

/// Whether a file is opencode's, which its `permission` table alone does not show.
pub fn claims(file: &str, root: &Node<'_>) -> bool {
    let schema = root.get("$schema").and_then(|schema| schema.text().ok());
    let name = file_name(file);
    schema.is_some_and(|schema| schema.contains("opencode.ai"))
        || name.rsplit('.').take(2).eq(["json", "opencode"])
        || name.rsplit('.').take(2).eq(["jsonc", "opencode"])
}

pub fn read(root: &Node<'_>, out: &mut DocumentBuilder<'_>) -> Result<(), Problem> {
    // Its other defaults, on `.env` files and on repeats, are callgate's own.
    let every_tool = Target::Tool(Glob::new("*", Syntax::Wildcard));
    for (effect, target, text) in [
        (Effect::Allow, every_tool, r#""*": "allow""#),
        (Effect::AskUnlessAllowed, Target::Outside, r#""external_directory": "ask""#),
    ] {
        out.push(Rule::new(effect, target, Filter::Any, "opencode's defaults", text), None)?;
    }

    for switch in root.get("tools").map_or(Ok(&[][..]), Node::pairs)? {
        let name = switch.name();
        let key = if EDITORS.contains(&&*name) { "edit" } else { &name };
        add(key, &format!("tools.{name}"), legacy_switch(switch)?, out)?;
    }
    match root.pair("permission") {
        Some(all) if matches!(all.node.value, Value::Text(_)) => {
            table("*", "permission", all, out)?
        }
        Some(each) => {
            for pair in each.node.pairs()? {
                let name = pair.name();
                table(&name, &format!("permission.{name}"), pair, out)?;
            }
        }
        None => {}
    }
    report_agents(root, out)
}

const EDITORS: [&str; 5] = ["edit", "write", "patch", "apply_patch", "multiedit"];

/// A switch in the older `tools` table.
fn legacy_switch(switch: &Pair<'_>) -> Result<WrittenRule, Problem> {
    let (effect, state) = match switch.node.name().as_deref() {
        Ok("true") => (Effect::Allow, true),
        Ok("false") => (Effect::Deny, false),
        _ => return Err(switch.node.mismatch("`true` or `false`")),
    };
    let text = format!("{}: {state}", quoted(&switch.name()));
    Ok(WrittenRule { effect, filter: Filter::Any, text, at: switch.at })
}

fn table(
    key: &str,
    location: &str,
    pair: &Pair<'_>,
    out: &mut DocumentBuilder<'_>,
) -> Result<(), Problem> {
    for written in written_rules(pair, out)? {
        add(key, location, written, out)?;
    }
    Ok(())
}

fn add(
    key: &str,
    location: &str,
    written: WrittenRule,
    out: &mut DocumentBuilder<'_>,
) -> Result<(), Problem> {
    let WrittenRule { effect, filter, text, at } = written;
    let subject = match &filter {
        Filter::Subject(glob) => Some(&*glob.text),
        _ => None,
    };
    if subject.is_some_and(|subject| subject.contains("{env:") || subject.contains("{file:")) {
        let problem = Problem::error("`{env:…}` and `{file:…}` are not filled in").at(at);
        let problem = problem.help("write the value itself, with `~` for the home directory");
        if effect != Effect::Allow {
            return Err(problem);
        }
        out.warn(problem.skipped())?;
        return Ok(());
    }
    let filter = filter.clone();
    let tool = Target::Tool(
        tool_name(key, Syntax::Wildcard, out.budget).map_err(|problem| problem.at(at))?,
    );
    let matches = match (key, subject) {
        ("doom_loop", _) => {
            if matches!(effect, Effect::Allow | Effect::Deny) {
                let help = "a repeated call always asks; callgate.yaml sets the limit";
                out.warn(Problem::unhonoured("this `doom_loop`").at(at).help(help))?;
            }
            // Misspelt, it is kept for `validate` to see; it names no real tool.
            Vec::from_iter((effect == Effect::Misspelt).then_some((tool, Filter::Any)))
        }
        ("*", _) => vec![(tool, filter.clone()), (Target::Outside, filter)],
        ("edit", _) => vec![(Target::Access(Access::Write), filter)],
        ("external_directory", _) => outside(&filter, out.budget),
        ("task", Some(agent)) => {
            let agent = Some(Glob::new(agent, Syntax::Wildcard));
            vec![(
                tool,
                Filter::Arguments(Box::new(ArgumentFilter { agent, ..Default::default() })),
            )]
        }
        _ => {
            // A wildcard also covers the keys that are no tool's name.
            let keys = Pattern::of_text(key, Syntax::Wildcard, out.budget);
            let mut matches = vec![(tool, filter.clone())];
            if keys.matches("edit".into(), out.budget) {
                matches.push((Target::Access(Access::Write), filter.clone()));
            }
            if keys.matches("external_directory".into(), out.budget) {
                matches.extend(outside(&filter, out.budget));
            }
            matches
        }
    };
    let rank = u32::try_from(out.rule_count()).unwrap_or(u32::MAX);
    for (target, filter) in matches {
        let rule = Rule::new(effect, target, filter, location, &text);
        out.push(Rule { rank, replaces_default: true, ..rule }, Some(at))?;
    }
    Ok(())
}

/// What a rule of `external_directory` is about. opencode puts a directory to it as `directory/*`.
fn outside(filter: &Filter, budget: &Budget) -> Vec<(Target, Filter)> {
    let mut matches = vec![(Target::Outside, filter.clone())];
    if let Filter::Subject(glob) = filter
        && let Some(directory) = glob.text.strip_suffix("/*").or(glob.text.strip_suffix("/**"))
        && let Ok(directory) = pattern(directory, Syntax::Wildcard, budget)
    {
        matches.push((Target::Outside, Filter::Subject(directory)));
    }
    matches
}

/// Agents' own rules apply to one agent, which only a profile can say.
fn report_agents(root: &Node<'_>, out: &mut DocumentBuilder<'_>) -> Result<(), Problem> {
    let tables = ["agent", "mode"].into_iter().filter_map(|key| root.get(key)?.pairs().ok());
    for agent in tables.flatten() {
        for rules in ["permission", "tools"].iter().filter_map(|key| agent.node.pair(key)) {
            let what = format!("the `{}` of agent `{}`", rules.name(), agent.name());
            let help = "put one agent's rules in a profile, and name it in that agent's requests";
            out.warn(Problem::unhonoured(what).at(rules.at).help(help))?;
        }
    }
    Ok(())
}

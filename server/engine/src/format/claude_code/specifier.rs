//! One of Claude Code's rules: `Tool` or `Tool(specifier)`.

use super::{Item, defaults, paths};
use crate::format::{Fault, Lowering, pattern, tools};
use crate::rule::{Access, ArgumentFilter, Effect, Filter, Glob, Rule, Syntax, Target};

pub fn lower(effect: Effect, item: &Item<'_>, out: &mut Lowering<'_>) -> Result<Vec<Rule>, Fault> {
    let (name, specifier) = split(item.text.trim())?;
    let allows = effect == Effect::Allow;
    let tool = tools(name, Syntax::Wildcard)?;
    if allows && !tool.is_literal() && !names_one_server(&tool.text) {
        return Err(Fault::error(format!("`{name}` is too wide for an allow"))
            .help("an allow takes a wildcard only after `mcp__SERVER__`"));
    }
    let on_tool = |filter| item.rule(effect, Target::Tool(tool.clone()), filter);
    let filters = match (name, specifier.as_deref()) {
        ("Read", None) => return Ok(vec![item.rule(effect, READ, Filter::Any)]),
        ("Edit", None) => return Ok(vec![item.rule(effect, WRITE, Filter::Any)]),
        (_, None) => vec![Filter::Any],
        (_, Some(specifier)) if !allows && is_parameter(name, specifier) => vec![],
        ("Read" | "Edit", Some(path)) => return on_path(effect, name == "Edit", path, item),
        ("Write" | "MultiEdit" | "NotebookEdit" | "Glob" | "Grep" | "LS", Some(path)) => {
            let edits = !matches!(name, "Glob" | "Grep" | "LS");
            if !allows {
                return on_path(effect, edits, path, item);
            }
            return Err(Fault::error(format!("Claude Code never consults a path on `{name}`"))
                .help(format!("write `{}({path})`", if edits { "Edit" } else { "Read" })));
        }
        ("Bash", Some("find *" | "find:*")) if allows => vec![defaults::find()],
        ("Bash", Some(command)) => vec![Filter::Subject(starred(&prefix_as_star(command))?)],
        ("WebFetch", Some(specifier)) => domain(specifier, allows)?,
        ("Agent" | "Task", Some(specifier)) => vec![agent(specifier, allows)?],
        ("Skill", Some(skill)) => skills(skill)?,
        (_, Some(_)) => vec![],
    };
    if !filters.is_empty() {
        return Ok(filters.into_iter().map(on_tool).collect());
    }
    let problem = format!("callgate cannot tell which calls `{}` is about", item.text);
    if allows {
        return Err(Fault::error(problem));
    }
    out.warn(item.place(Fault::warning(format!("{problem}, so every `{name}` call asks"))));
    Ok(vec![Rule { effect: Effect::FirmAsk, ..on_tool(Filter::Any) }])
}

const READ: Target = Target::Access(Access::Read);
const WRITE: Target = Target::Access(Access::Write);

/// The tool's name, and its specifier unless it has none or just `*`.
fn split(text: &str) -> Result<(&str, Option<String>), Fault> {
    let parts = match text.split_once('(') {
        Some((name, rest)) => rest
            .strip_suffix(')')
            .filter(|it| !it.trim().is_empty())
            .map(|specifier| (name.trim(), specifier)),
        None => Some((text, "")),
    };
    let Some((name, specifier)) = parts.filter(|(name, _)| !name.contains([' ', ')'])) else {
        return Err(Fault::error(format!("`{text}` is not a rule"))
            .help("write `Tool` or `Tool(specifier)`, as in `Bash(npm test *)`"));
    };
    let specifier = specifier.trim().replace("\\(", "(").replace("\\)", ")");
    Ok((name, Some(specifier).filter(|specifier| !matches!(&**specifier, "" | "*"))))
}

fn names_one_server(tool: &str) -> bool {
    let server = tool.strip_prefix("mcp__").and_then(|rest| rest.split_once("__"));
    server.is_some_and(|(server, _)| !server.contains(['*', '?']))
}

/// Whether `specifier` is `parameter:value`, on a parameter that is not one of callgate's subjects.
fn is_parameter(tool: &str, specifier: &str) -> bool {
    let Some((key, value)) = specifier.split_once(':') else { return false };
    match (tool, key.trim()) {
        ("Bash", "timeout" | "command") => value != "*",
        ("Bash", key) => {
            ["run_in_background", "dangerouslyDisableSandbox", "description"].contains(&key)
        }
        ("Agent" | "Task", key) => {
            ["isolation", "run_in_background", "mode", "name"].contains(&key)
        }
        _ => false,
    }
}

fn on_path(effect: Effect, edits: bool, path: &str, item: &Item<'_>) -> Result<Vec<Rule>, Fault> {
    let allows = effect == Effect::Allow;
    let is_outside = path.starts_with("//") || path.starts_with('~');
    // What may not be read may not be edited, and what may be edited may be read.
    let targets: &[Target] = match (edits, effect) {
        (false, Effect::Deny) => &[READ, WRITE],
        (true, Effect::Allow) if is_outside => &[WRITE, READ],
        (true, _) => &[WRITE],
        (false, _) => &[READ],
    };
    let replaces_default = allows && !edits && !path.contains(['*', '?', '[']);
    let mut rules = Vec::new();
    for glob in paths::globs(path, !allows)? {
        let rule = |target: &Target, glob| item.rule(effect, target.clone(), Filter::Subject(glob));
        rules.extend(targets.iter().map(|target| rule(target, glob.clone())));
        // Naming a file opens it even if it holds credentials; naming its directory does not.
        if let Some(file) = glob.text.strip_suffix("{,/**}").filter(|_| replaces_default) {
            let file = rule(&READ, Glob::new(file, Syntax::Glob));
            rules.insert(0, Rule { replaces_default, ..file });
        }
    }
    Ok(rules)
}

fn prefix_as_star(command: &str) -> String {
    command.strip_suffix(":*").map_or(command.into(), |prefix| format!("{} *", prefix.trim_end()))
}

/// A pattern in which only `*` is special, and `\*` is a star.
fn starred(text: &str) -> Result<Glob, Fault> {
    if !text.contains('?') && !text.contains("\\*") {
        return pattern(text, Syntax::Wildcard);
    }
    let escape = |part| paths::escape(part, &['?', '[', ']', '{', '}', '\\']);
    pattern(&text.split("\\*").map(escape).collect::<Vec<_>>().join("\\*"), Syntax::Glob)
}

fn domain(specifier: &str, allows: bool) -> Result<Vec<Filter>, Fault> {
    let Some(("domain", host)) = specifier.split_once(':').map(|(k, v)| (k.trim(), v.trim()))
    else {
        return Ok(vec![]);
    };
    let host = host.trim_end_matches('.').to_lowercase();
    if host == "*" {
        return Ok(vec![Filter::Any]);
    }
    // Elsewhere than in front, Claude Code's star stops at a dot, and a glob's does not.
    let too_wide = allows && host.strip_prefix("*.").unwrap_or(&host).contains('*');
    if too_wide || host.is_empty() || host.contains(['/', '?', '{', '}', '[', '\\', ' ']) {
        return Ok(vec![]);
    }
    let urls = ["https", "http"].map(|scheme| format!("{scheme}://{host}{{,:*}}/**"));
    urls.iter().map(|url| pattern(url, Syntax::Glob).map(Filter::Subject)).collect()
}

fn agent(specifier: &str, allows: bool) -> Result<Filter, Fault> {
    let mut filter = ArgumentFilter::default();
    match specifier.split_once(':').map(|(key, value)| (key.trim(), value.trim())) {
        Some(("model", model)) if !allows => filter.model = Some(starred(model)?),
        Some(("subagent_type", agent)) if !allows => filter.agent = Some(starred(agent)?),
        _ => filter.agent = Some(starred(specifier)?),
    }
    Ok(Filter::Arguments(Box::new(filter)))
}

/// A skill's arguments are no part of its subject. `name:*` is also a plugin's every skill.
fn skills(skill: &str) -> Result<Vec<Filter>, Fault> {
    let names = [Some(skill.strip_suffix(" *").unwrap_or(skill)), skill.strip_suffix(":*")];
    names.into_iter().flatten().map(|name| starred(name).map(Filter::Subject)).collect()
}

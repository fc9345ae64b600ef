//! One of Claude Code's rules: `Tool` or `Tool(specifier)`.

use std::borrow::Cow;

use callgate_model::Budget;

use super::parameters::is_parameter;
use super::{ListItem, defaults, paths};
use crate::format::{DocumentBuilder, Problem, cost, names_credentials, pasted, pattern, tools};
use crate::rule::{Access, ArgumentFilter, Effect, Filter, Glob, Rule, Syntax, Target};

/// The rules that one item of a list stands for.
pub fn rules(
    effect: Effect,
    item: &ListItem<'_>,
    out: &mut DocumentBuilder<'_>,
) -> Result<Vec<Rule>, Problem> {
    let (name, specifier) = split(pasted::unwrapped(item.text.trim()).trim())?;
    let allows = effect == Effect::Allow;
    let tool = tools(&name, Syntax::Wildcard, out.budget)?;
    if allows && !tool.is_literal() && !names_one_server(&tool.text) {
        return Err(Problem::error(format!("`{name}` is too wide for an allow"))
            .help("an allow takes a wildcard only after `mcp__SERVER__`"));
    }
    let Some(specifier) = specifier else {
        let target = match &*name {
            "Read" => READ,
            "Edit" => WRITE,
            _ => Target::Tool(tool),
        };
        return Ok(vec![item.rule(effect, target, Filter::Any)]);
    };

    let mut rules = Vec::new();
    for reading in pasted::readings(&specifier, allows, out.budget)? {
        out.budget.charge(item.text.len() * cost::BYTE * 2)?;
        match narrowed(effect, &name, &tool, &reading, item, out.budget) {
            Ok(more) => rules.extend(more),
            // The value of a parameter need not be a valid path.
            Err(_) if !allows && is_parameter(&name, &reading) => {}
            Err(problem) => return Err(problem),
        }
    }
    if !rules.is_empty() && (allows || !is_parameter(&name, &pasted::plain(&specifier))) {
        return Ok(rules);
    }

    let message = format!("callgate cannot tell which calls `{}` is about", item.text);
    if allows {
        return Err(Problem::error(message));
    }
    out.warn(item.place(Problem::warning(format!("{message}, so every `{name}` call asks"))))?;
    // yolo lifts an ask, and must not lift what was written as a deny.
    let effect = if effect == Effect::Deny { Effect::Untestable } else { Effect::FirmAsk };
    rules.insert(0, item.rule(effect, Target::Tool(tool), Filter::Any));
    Ok(rules)
}

/// The rules for one reading of a specifier, or none if callgate cannot match it.
fn narrowed(
    effect: Effect,
    name: &str,
    tool: &Glob,
    specifier: &str,
    item: &ListItem<'_>,
    budget: &Budget,
) -> Result<Vec<Rule>, Problem> {
    let allows = effect == Effect::Allow;
    let filters = match name {
        "Read" | "Edit" => return on_path(effect, name == "Edit", specifier, item, budget),
        "Write" | "MultiEdit" | "NotebookEdit" | "Glob" | "Grep" | "LS" => {
            let edits = !matches!(name, "Glob" | "Grep" | "LS");
            if !allows {
                return on_path(effect, edits, specifier, item, budget);
            }
            return Err(Problem::error(format!("Claude Code never consults a path on `{name}`"))
                .help(format!("write `{}({specifier})`", if edits { "Edit" } else { "Read" })));
        }
        "Bash" if allows && matches!(specifier, "find *" | "find:*") => vec![defaults::find()],
        "Bash" => vec![Filter::Subject(starred(&prefix_as_star(specifier), budget)?)],
        "PowerShell" => powershell(&prefix_as_star(specifier), budget)?,
        "WebFetch" => domain(specifier, allows, budget)?,
        "Agent" | "Task" => vec![agent(specifier, allows, budget)?],
        "Skill" => skills(specifier, allows, budget)?,
        _ => vec![],
    };
    let on_tool = |filter| item.rule(effect, Target::Tool(tool.clone()), filter);
    Ok(filters.into_iter().map(on_tool).collect())
}

const READ: Target = Target::Access(Access::Read);
const WRITE: Target = Target::Access(Access::Write);

/// The tool's name, and its specifier unless it has none or just `*`.
fn split(text: &str) -> Result<(Cow<'_, str>, Option<String>), Problem> {
    let parts = match text.split_once('(') {
        Some((name, rest)) => rest
            .strip_suffix(')')
            .filter(|it| !it.trim().is_empty())
            .map(|specifier| (name.trim(), specifier)),
        None => Some((text, "")),
    };
    let parts = parts.map(|(name, specifier)| (pasted::plain(name), specifier));
    let Some((name, specifier)) = parts.filter(|(name, _)| !name.contains([' ', ')'])) else {
        return Err(Problem::error(format!("`{text}` is not a rule"))
            .help("write `Tool` or `Tool(specifier)`, as in `Bash(npm test *)`"));
    };
    let specifier = specifier.trim().replace("\\(", "(").replace("\\)", ")");
    let covers_all = specifier.is_empty() || pasted::plain(&specifier) == "*";
    Ok((name, (!covers_all).then_some(specifier)))
}

fn names_one_server(tool: &str) -> bool {
    let server = tool.strip_prefix("mcp__").and_then(|rest| rest.split_once("__"));
    server.is_some_and(|(server, _)| !server.contains(['*', '?']))
}

fn on_path(
    effect: Effect,
    edits: bool,
    path: &str,
    item: &ListItem<'_>,
    budget: &Budget,
) -> Result<Vec<Rule>, Problem> {
    let allows = effect == Effect::Allow;
    let is_outside = path.starts_with("//") || path.starts_with('~');
    // What may not be read may not be edited, and what may be edited may be read.
    let targets: &[Target] = match (edits, effect) {
        (false, Effect::Deny) => &[READ, WRITE],
        (true, Effect::Allow) if is_outside => &[WRITE, READ],
        (true, _) => &[WRITE],
        (false, _) => &[READ],
    };
    let replaces_default = match effect {
        Effect::Allow => !edits && !path.contains(['*', '?', '[']),
        Effect::FirmAsk => !edits && names_credentials(path),
        _ => false,
    };
    let mut rules = Vec::new();
    for glob in paths::globs(path, !allows, budget)? {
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

/// A last `:*` stands for any arguments, unless it is a word that starts with a colon: after a star,
/// or where `git push REMOTE :BRANCH` has one.
fn prefix_as_star(command: &str) -> String {
    let Some(prefix) = command.strip_suffix(":*") else { return command.into() };
    let mut words = prefix.split_whitespace();
    let follows_remote = words.next() == Some("git")
        && words.skip_while(|word| *word != "push").skip(1).any(|word| !word.starts_with('-'));
    if prefix.ends_with("* ") || (prefix.ends_with(' ') && follows_remote) {
        return command.into();
    }
    format!("{} *", prefix.trim_end())
}

/// A command as it is written, and with the cmdlet that its first word stands for.
fn powershell(command: &str, budget: &Budget) -> Result<Vec<Filter>, Problem> {
    let (name, rest) = command.split_at(command.find([' ', '*']).unwrap_or(command.len()));
    let mut filters = vec![Filter::Subject(starred(command, budget)?)];
    if let Some(cmdlet) = callgate_shell::cmdlet_name(name).filter(|cmdlet| *cmdlet != name) {
        filters.push(Filter::Subject(starred(&format!("{cmdlet}{rest}"), budget)?));
    }
    Ok(filters)
}

/// A pattern in which only `*` is special, and `\*` is a star.
fn starred(text: &str, budget: &Budget) -> Result<Glob, Problem> {
    if !text.contains('?') && !text.contains("\\*") {
        return pattern(text, Syntax::Wildcard, budget);
    }
    let escape = |part| Glob::escape(part, "?[]{}\\");
    pattern(&text.split("\\*").map(escape).collect::<Vec<_>>().join("\\*"), Syntax::Glob, budget)
}

fn domain(specifier: &str, allows: bool, budget: &Budget) -> Result<Vec<Filter>, Problem> {
    let Some(("domain", host)) = specifier.split_once(':').map(|(k, v)| (k.trim(), v.trim()))
    else {
        return Ok(vec![]);
    };
    let host = pasted::plain(without_quotes(host));
    let host = host.trim_end_matches('.').to_lowercase();
    if host == "*" {
        return Ok(vec![Filter::Any]);
    }
    let host = ipv6_address(&host).unwrap_or(host);
    // Elsewhere than in front, Claude Code's star stops at a dot, and a glob's does not.
    let too_wide = allows && host.strip_prefix("*.").unwrap_or(&host).contains('*');
    let is_odd =
        host.contains(['/', '?', '{', '}', '[', '\\', ' ']) && ipv6_address(&host).is_none();
    if too_wide || host.is_empty() || is_odd {
        return Ok(vec![]);
    }
    let host = Glob::escape(&host, "[]");
    let urls = ["https", "http"].map(|scheme| format!("{scheme}://{host}{{,:*}}/**"));
    urls.iter().map(|url| pattern(url, Syntax::Glob, budget).map(Filter::Subject)).collect()
}

/// An IPv6 address as a URL spells it, with any port. It may be written without its brackets.
fn ipv6_address(host: &str) -> Option<String> {
    let (address, port) = match host.strip_prefix('[') {
        Some(rest) => rest.split_once(']')?,
        None => (host, ""),
    };
    let is_port = port.bytes().all(|byte| byte == b':' || byte.is_ascii_digit());
    let address = url::Host::parse(&format!("[{address}]")).ok().filter(|_| is_port)?;
    Some(format!("{address}{port}"))
}

fn agent(specifier: &str, allows: bool, budget: &Budget) -> Result<Filter, Problem> {
    let mut filter = ArgumentFilter::default();
    match specifier.split_once(':').map(|(key, value)| (key.trim(), value.trim())) {
        Some(("model", model)) if !allows => {
            filter.model = Some(starred(without_quotes(model), budget)?)
        }
        Some(("subagent_type", agent)) if !allows => {
            filter.agent = Some(starred(without_quotes(agent), budget)?)
        }
        _ => filter.agent = Some(starred(specifier, budget)?),
    }
    Ok(Filter::Arguments(Box::new(filter)))
}

/// A skill's arguments are no part of its subject. `name:*` is also a plugin's every skill.
fn skills(specifier: &str, allows: bool, budget: &Budget) -> Result<Vec<Filter>, Problem> {
    let mut names = vec![specifier.strip_suffix(" *").unwrap_or(specifier)];
    names.extend(specifier.strip_suffix(":*"));
    if !allows
        && let Some((parameter, name)) = specifier.split_once(':')
        && parameter.trim() == "skill"
    {
        names.push(without_quotes(name.trim()));
    }
    let names = names.into_iter().filter(|name| !name.is_empty());
    names.map(|name| starred(name, budget).map(Filter::Subject)).collect()
}

/// The value after a colon, which is no shell word, so that quotes around it are no part of it.
fn without_quotes(value: &str) -> &str {
    for quote in ['"', '\''] {
        if let Some(inner) = value.strip_prefix(quote).and_then(|rest| rest.strip_suffix(quote)) {
            return inner;
        }
    }
    value
}

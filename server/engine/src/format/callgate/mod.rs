//! callgate's own format, `callgate/1`, in which the strongest verb wins.
//!
//! ```text
//! mod          a file, and its rules
//! conditions   `when` and `unless`: fields, and how they may be combined
//! test         what is asked of a field
//! limit        `limit`
//! schema       the same for an editor
//! ```

mod conditions;
mod limit;
mod schema;
mod test;

use std::sync::Arc;

use callgate_model::Budget;
pub use schema::schema;

use super::tree::{Node, Pair, Value, boolean};
use super::{DocumentBuilder, Problem, cost, not_blank, tools};
use crate::condition::{Conditions, Side};
use crate::rule::{Effect, Filter, Glob, Rule, Syntax, Target};

const FORMAT: &str = "callgate/1";
const FILE_KEYS: [&str; 3] = ["format", "rules", "$schema"];
const VERBS: [(&str, Effect); 4] = [
    ("allow", Effect::Allow),
    ("ask", Effect::FirmAsk),
    ("deny", Effect::Deny),
    ("mark", Effect::Mark),
];
const RULE_KEYS: [&str; 11] =
    ["allow", "ask", "deny", "mark", "when", "unless", "limit", "as", "id", "message", "shadow"];
/// The keys that follow the verb in a rule's text: those that change what it does.
const SHOWN_KEYS: [&str; 5] = ["when", "unless", "limit", "as", "shadow"];
/// The longest `id` or label, in bytes. A session keeps them.
const MAX_NAME_BYTES: usize = 128;

/// Whether a file says that it is in some version of this format.
pub fn claims(root: &Node<'_>) -> bool {
    let format = root.get("format").and_then(|format| format.name().ok());
    format.is_some_and(|format| format.to_ascii_lowercase().starts_with("callgate"))
}

pub fn read(root: &Node<'_>, out: &mut DocumentBuilder<'_>) -> Result<(), Problem> {
    // First, as another version's keys would be misreported as slips.
    let Some(format) = root.get("format") else {
        let help = format!("add `format: {FORMAT}`");
        return Err(Problem::error("key `format` is missing").at(root.at).help(help));
    };
    if format.name()? != FORMAT {
        let problem = Problem::error(format!("unknown format `{}`", format.name()?));
        return Err(problem.at(format.at).help(format!("this callgate reads `{FORMAT}`")));
    }
    for pair in root.pairs()? {
        if RULE_KEYS.contains(&&*pair.name()) {
            let problem = Problem::error(format!("`{}` is not in a rule", pair.name()));
            return Err(problem.at(pair.at).help("rules are a list under `rules`"));
        }
    }
    known_pairs(root, "key", &FILE_KEYS)?;
    let Some(rules) = root.pair("rules") else {
        let help = "write `rules: []` if there are none";
        return Err(Problem::error("key `rules` is missing").at(root.at).help(help));
    };
    not_blank(rules)
        .map_err(|problem| problem.help("list them, or write `[]` if there are none"))?;
    let nodes = rules.node.items().map_err(|problem| problem.help("start each rule with `- `"))?;
    for (index, node) in nodes.iter().enumerate() {
        let read = read_rule(node, index, out).map_err(|problem| problem.at(node.at));
        out.check(read)?;
    }
    Ok(())
}

fn read_rule(node: &Node<'_>, index: usize, out: &mut DocumentBuilder<'_>) -> Result<(), Problem> {
    let budget = out.budget;
    if !matches!(node.value, Value::Table(_)) {
        return Err(node.mismatch("a rule, such as `allow: read_file`"));
    }
    let (verb, effect) = verb_of(known_pairs(node, "key", &RULE_KEYS)?)?;
    let mut tools = Vec::new();
    for name in one_or_more(verb)? {
        tools.push((tool(name, budget).map_err(|problem| problem.at(name.at))?, name));
    }

    let conditions = conditions_of(node, effect, &tools, budget)?;
    let location = match &conditions.id {
        Some(id) => format!("rules[{id}]"),
        None => format!("rules[{index}]"),
    };
    let message = match node.get("message") {
        Some(message) => Some(Box::from(message.text()?)),
        None => None,
    };
    if let Some(pair) = node.pair("message").filter(|_| effect == Effect::Mark) {
        out.warn(Problem::unhonoured("the `message` of a `mark`").at(pair.at))?;
    }
    let mut rest = String::new();
    for key in SHOWN_KEYS.into_iter().filter(|key| *key != "shadow" || conditions.shadow) {
        if let Some(value) = node.get(key) {
            rest.extend([", ", key, ": "]);
            value.write(&mut rest, budget)?;
        }
    }

    let conditions = Arc::new(conditions);
    for (tool, name) in tools {
        let mut text = format!("{}: ", verb.name());
        name.write(&mut text, budget)?;
        text.push_str(&rest);
        let filter = Filter::Conditions(conditions.clone());
        let rule = Rule::new(effect, Target::Tool(tool), filter, &location, &text);
        out.push(Rule { message: message.clone(), ..rule }, Some(node.at))?;
    }
    Ok(())
}

fn verb_of<'p, 'a>(pairs: &'p [Pair<'a>]) -> Result<(&'p Pair<'a>, Effect), Problem> {
    let mut found: Option<(&Pair<'_>, Effect)> = None;
    for pair in pairs {
        let Some((name, effect)) = VERBS.into_iter().find(|(name, _)| *name == pair.name()) else {
            continue;
        };
        if let Some((first, _)) = found {
            let message = format!("this rule has two verbs, `{}` and `{name}`", first.name());
            let help = "give each verb a rule of its own, which starts with `- `";
            return Err(Problem::error(message).at(pair.at).help(help));
        }
        found = Some((pair, effect));
    }
    found.ok_or_else(|| {
        Problem::error("this rule has no verb").help(
            "start it with `allow`, `ask`, `deny` or `mark`; \
             or, if it belongs to the rule above, remove its `-`",
        )
    })
}

fn tool(name: &Node<'_>, budget: &Budget) -> Result<Glob, Problem> {
    let text = name.text().map_err(|_| name.mismatch("a tool's name or a glob"))?;
    if text.contains(',') && !text.contains('{') {
        return Err(Problem::error(format!("`{text}` is not a tool's name"))
            .help("list several tools in brackets, as in `[refund, send_email]`"));
    }
    tools(text, Syntax::Glob, budget)
}

fn conditions_of(
    node: &Node<'_>,
    effect: Effect,
    tools: &[(Glob, &Node<'_>)],
    budget: &Budget,
) -> Result<Conditions, Problem> {
    let (side_of_when, side_of_unless) = Side::of_rule(effect == Effect::Allow);
    let mut reader = conditions::Reader::new(budget);
    let mut all = Conditions::default();
    if let Some(when) = node.pair("when") {
        all.when = reader.table(when, side_of_when)?;
    }
    if let Some(unless) = node.pair("unless") {
        all.unless = reader.table(unless, side_of_unless)?;
    }
    if let Some(pair) = node.pair("limit") {
        if !matches!(effect, Effect::Deny | Effect::FirmAsk) {
            let help = "keep this rule without it, and add a `deny` or an `ask` with the limit";
            let problem = Problem::error("only a `deny` or an `ask` can have a `limit`");
            return Err(problem.at(pair.at).help(help));
        }
        all.limit = Some(limit::read(pair, &mut reader)?);
        all.sorted_text = sorted_text(node, tools, budget)?.into();
    }
    all.action_kind = reader.action_kind();
    all.label = label_of(node, effect)?;
    all.id = node.pair("id").map(short_name).transpose()?;
    all.shadow = node.get("shadow").map(flag).transpose()? == Some(true);
    Ok(all)
}

fn label_of(node: &Node<'_>, effect: Effect) -> Result<Option<Box<str>>, Problem> {
    match (node.pair("as"), effect) {
        (Some(label), Effect::Mark) => short_name(label).map(Some),
        (None, Effect::Mark) => {
            Err(Problem::error("this `mark` has no label").help("add one, such as `as: untrusted`"))
        }
        (Some(label), _) => Err(Problem::error("only a `mark` has an `as`")
            .at(label.at)
            .help("to label the session too, add a `mark` rule beside this one")),
        (None, _) => Ok(None),
    }
}

/// A rule's tools and conditions, each in a fixed order.
fn sorted_text(
    node: &Node<'_>,
    tools: &[(Glob, &Node<'_>)],
    budget: &Budget,
) -> Result<String, Problem> {
    let mut lines = Vec::from_iter(tools.iter().map(|(tool, _)| tool.text.to_string()));
    for key in ["when", "unless"] {
        let Some(table) = node.get(key) else { continue };
        for pair in table.pairs()? {
            for check in test::checks_as_text(pair, budget)? {
                budget.charge(cost::NODE + cost::BYTE * (pair.key.len() + check.len()))?;
                lines.push(format!("{key} {} {check}", pair.name()));
            }
        }
    }
    lines.sort_unstable();
    lines.dedup();
    Ok(lines.join("\n"))
}

/// The pairs of a table, each of whose keys must be one of the `known` words of its `kind`.
fn known_pairs<'n, 'a>(
    table: &'n Node<'a>,
    kind: &str,
    known: &[&str],
) -> Result<&'n [Pair<'a>], Problem> {
    let pairs = table.pairs()?;
    let mut seen = Vec::new();
    for pair in pairs {
        let name = pair.name();
        if !known.contains(&&*name) {
            return Err(unknown_key(kind, &name, known).at(pair.at));
        }
        // Two keys that differ as typed may be the same without their pasted punctuation.
        if seen.contains(&name) {
            return Err(pair.given_twice());
        }
        seen.push(name);
    }
    Ok(pairs)
}

fn unknown_key(kind: &str, name: &str, known: &[&str]) -> Problem {
    let problem = Problem::unknown(kind, name, known);
    if known.contains(&"when") && crate::condition::Field::named(name).is_some() {
        return problem.help("a field goes under `when` or `unless`, indented further");
    }
    match name.split_once(':') {
        Some((key, value)) if known.contains(&key) => {
            problem.help(format!("put a space after the colon: `{key}: {value}`"))
        }
        _ => problem,
    }
}

/// The items of a pair's list, or its one value.
fn one_or_more<'p, 'a>(pair: &'p Pair<'a>) -> Result<&'p [Node<'a>], Problem> {
    match &pair.node.value {
        Value::List(items) if items.is_empty() => {
            Err(Problem::error("this list needs at least one item").at(pair.node.at))
        }
        Value::List(items) => Ok(items),
        Value::Null => {
            Err(Problem::error(format!("`{}` has nothing after it", pair.name())).at(pair.at))
        }
        _ => Ok(std::slice::from_ref(&pair.node)),
    }
}

fn flag(node: &Node<'_>) -> Result<bool, Problem> {
    let word = node.name().ok();
    word.and_then(|word| boolean(&word)).ok_or_else(|| node.mismatch("`true` or `false`"))
}

fn short_name(pair: &Pair<'_>) -> Result<Box<str>, Problem> {
    let name = pair.node.name()?;
    if name.is_empty() || name.len() > MAX_NAME_BYTES || name.contains(char::is_control) {
        let message = format!("`{}` must be one line of 1 to {MAX_NAME_BYTES} bytes", pair.name());
        return Err(Problem::error(message).at(pair.node.at));
    }
    Ok(name.into())
}

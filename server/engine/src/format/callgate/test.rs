//! Reads what is asked of one field.

use std::sync::Arc;

use callgate_model::braces::Braces;
use callgate_model::{Arena, Budget, Scratch};

use super::conditions::Reader;
use super::{flag, known_pairs, one_or_more};
use crate::condition::values::host;
use crate::condition::values::number::{self, Decimal};
use crate::condition::values::regex::Regex;
use crate::condition::{Check, Comparison, EFFECTS, Field, Literal, Side, Test};
use crate::format::bucket::bare;
use crate::format::tree::{Node, Pair, Value, boolean};
use crate::format::{Problem, cost, pasted, pattern};
use crate::rule::{Glob, Syntax};

const KEYS: [&str; 12] = [
    "is", "gt", "gte", "lt", "lte", "regex", "email", "host", "sql", "same_as", "present",
    "optional",
];

pub fn read(
    pair: &Pair<'_>,
    field: &Field,
    side: Side,
    reader: &mut Reader<'_>,
) -> Result<Test, Problem> {
    let budget = reader.budget;
    if !matches!(pair.node.value, Value::Table(_)) {
        return Ok(Test { checks: vec![is(pair, field, side, budget)?], optional: false });
    }
    let mut test = Test { checks: Vec::new(), optional: false };
    for key in known_pairs(&pair.node, "test", &KEYS).map_err(|it| with_nested_help(it, pair))? {
        let node = &key.node;
        budget.charge(cost::NODE)?;
        test.checks.push(match &*key.name() {
            "optional" => {
                test.optional = flag(node)?;
                continue;
            }
            "is" => is(key, field, side, budget)?,
            "gt" => Check::Compare(Comparison::Above, number(node, budget)?),
            "gte" => Check::Compare(Comparison::AtLeast, number(node, budget)?),
            "lt" => Check::Compare(Comparison::Below, number(node, budget)?),
            "lte" => Check::Compare(Comparison::AtMost, number(node, budget)?),
            "regex" => Check::Regex(regex(node, budget)?),
            "email" => Check::Email(each_glob(key, |node| globs(node, None, side, budget))?),
            "host" => Check::Host(each_glob(key, |node| host_globs(node, budget))?),
            "sql" if node.name()? == "read" => Check::SqlRead,
            "sql" => return Err(node.mismatch("`read`")),
            "same_as" => Check::SameAs(other_field(node, reader).map_err(|it| it.at(node.at))?),
            _ => Check::Present(flag(node)?),
        });
    }
    check_whole(&test, field).map_err(|problem| problem.at(pair.node.at))?;
    Ok(test)
}

/// Each value of each key of a test as a line of text, such as `is main`.
pub fn checks_as_text(pair: &Pair<'_>, budget: &Budget) -> Result<Vec<String>, Problem> {
    let is_table = matches!(pair.node.value, Value::Table(_));
    let keys = if is_table { pair.node.pairs()? } else { std::slice::from_ref(pair) };
    let mut lines = Vec::new();
    for key in keys {
        for value in one_or_more(key)? {
            let mut line = if is_table { format!("{} ", key.name()) } else { "is ".into() };
            value.write(&mut line, budget)?;
            lines.push(line);
        }
    }
    Ok(lines)
}

pub fn number(node: &Node<'_>, budget: &Budget) -> Result<Decimal, Problem> {
    let text = node.name().map_err(|_| node.mismatch("a number"))?;
    let read = number::from_text(budget, &text);
    read.or_else(|why| number::from_json(budget, &text).map_err(|_| why)).map_err(|why| {
        Problem::error(format!("`{text}` {why}")).at(node.at).help("write it as `1000` or `99.5`")
    })
}

/// A table of tables is most likely a field that was written in steps.
fn with_nested_help(problem: Problem, pair: &Pair<'_>) -> Problem {
    let inner = pair.node.pairs().ok().and_then(|pairs| pairs.first());
    match inner
        .filter(|it| matches!(it.node.value, Value::Table(_)) && !KEYS.contains(&&*it.name()))
    {
        Some(inner) => problem.help(format!("did you mean `{}.{}`?", pair.name(), inner.name())),
        None => problem,
    }
}

/// Refuses keys that make no sense together.
fn check_whole(test: &Test, field: &Field) -> Result<(), Problem> {
    let asks_for_presence = test.checks.iter().any(|check| matches!(check, Check::Present(_)));
    if test.checks.is_empty() {
        let help = "add a test such as `is`, `gt` or `present`";
        Err(Problem::error(format!("nothing is asked of `{field}`")).help(help))
    } else if *field == Field::Marks && test.other_field().is_some() {
        Err(marks_are_not_compared())
    } else if *field == Field::Marks && test.checks.contains(&Check::Present(false)) {
        let help = "name the marks that should stop a call, as in `session.marks: untrusted`";
        Err(Problem::error("a mark can only tighten, and here it would loosen").help(help))
    } else if asks_for_presence && test.optional {
        let help = "keep one: each says what it means that the field is missing";
        Err(Problem::error("`present` and `optional` do not go together").help(help))
    } else if test.checks.len() > 1 && test.checks.contains(&Check::Present(false)) {
        let help = "to let the field be missing, write `optional: true`";
        Err(Problem::error("what is not present can pass no other test").help(help))
    } else {
        Ok(())
    }
}

fn is(pair: &Pair<'_>, field: &Field, side: Side, budget: &Budget) -> Result<Check, Problem> {
    let mut literals = Vec::new();
    for node in one_or_more(pair)? {
        budget.charge(cost::NODE)?;
        if let Some(typed) = typed_literal(node, budget).filter(|_| field.has_types()) {
            literals.push(typed);
            continue;
        }
        node.text().map_err(|_| node.mismatch("text, a number or a boolean"))?;
        let globs = match field {
            Field::Command => command_patterns(node, side, budget),
            Field::Effect => effect(node),
            Field::Host => host_globs(node, budget),
            Field::Url if side == Side::Tightens => urls_and_beneath(node, budget),
            // An input may well be empty, where no path or name can be.
            _ if field.has_types() && node.text()?.is_empty() => Ok(vec![bare("")]),
            _ => globs(node, None, side, budget),
        };
        literals.extend(globs.map_err(|it| it.at(node.at))?.into_iter().map(Literal::Text));
    }
    Ok(Check::Is(literals))
}

/// A number or a boolean that is written without quotes.
fn typed_literal(node: &Node<'_>, budget: &Budget) -> Option<Literal> {
    let Value::Literal(text) = &node.value else { return None };
    let number = || number::from_json(budget, text).ok().map(Literal::Number);
    boolean(text).map(Literal::Boolean).or_else(number)
}

fn each_glob(
    pair: &Pair<'_>,
    read: impl Fn(&Node<'_>) -> Result<Vec<Glob>, Problem>,
) -> Result<Vec<Glob>, Problem> {
    let mut all = Vec::new();
    for node in one_or_more(pair)? {
        all.extend(read(node).map_err(|problem| problem.at(node.at))?);
    }
    Ok(all)
}

/// The patterns that a text may stand for. With no `syntax`, it is a glob if it looks like one.
fn globs(
    node: &Node<'_>,
    syntax: Option<Syntax>,
    side: Side,
    budget: &Budget,
) -> Result<Vec<Glob>, Problem> {
    let mut globs = Vec::new();
    for reading in pasted::readings(node.text()?, side == Side::Loosens, budget)? {
        globs.push(pattern(&reading, syntax.unwrap_or(bare(&reading).syntax), budget)?);
    }
    Ok(globs)
}

/// Ordered patterns, one for each choice among its `{a,b}` groups. Braces may also be a command's
/// own, as in awk code, so the pattern as written is kept too.
fn command_patterns(node: &Node<'_>, side: Side, budget: &Budget) -> Result<Vec<Glob>, Problem> {
    let mut patterns = Vec::new();
    for written in globs(node, Some(Syntax::Wildcard), side, budget)? {
        let text = &*written.text;
        let marks = Vec::from_iter(text.match_indices(['{', ',', '}']).map(|(at, _)| at));
        let choices = Braces { text, marks: &marks, lone: |_| None, budget }.expand();
        let too_many = |_| Problem::error("its braces stand for too many alternatives");
        let choices = choices.map_err(too_many)?;
        patterns.reserve(choices.iter().len() + 1);
        for choice in choices.iter() {
            if choice != text {
                patterns.push(pattern(choice.trim(), Syntax::Wildcard, budget)?);
            }
        }
        patterns.push(written);
    }
    Ok(patterns)
}

/// Patterns whose last `*` crosses a `/`, or to refuse `/admin/*` would let `/admin/users/7` pass.
fn urls_and_beneath(node: &Node<'_>, budget: &Budget) -> Result<Vec<Glob>, Problem> {
    let mut patterns = globs(node, None, Side::Tightens, budget)?;
    for glob in &mut patterns {
        let Some(start) = glob.text.strip_suffix('*') else { continue };
        if !start.ends_with(['*', '\\']) {
            *glob = pattern(&format!("{start}**"), glob.syntax, budget)?;
        }
    }
    Ok(patterns)
}

fn effect(node: &Node<'_>) -> Result<Vec<Glob>, Problem> {
    let (name, known) = (node.name()?, EFFECTS.map(|(name, _)| name));
    if !known.contains(&&*name) {
        return Err(Problem::unknown("effect", &name, &known));
    }
    Ok(vec![bare(&name)])
}

/// A pattern over hosts, normalised as they are.
fn host_globs(node: &Node<'_>, budget: &Budget) -> Result<Vec<Glob>, Problem> {
    let name = node.name()?;
    let not_a_host = |help: &str| Problem::error(format!("`{name}` is not a host")).help(help);
    let is_address = name.matches(':').count() > 1 && !name.contains("]:");
    if name.contains(['/', '@']) || (name.contains(':') && !is_address) {
        return Err(not_a_host("leave out any scheme, user, port and path, or test `url`"));
    }
    if name.starts_with('.') {
        return Err(not_a_host(&format!("for its subdomains, write `*{name}`")));
    }
    let scratch = Scratch { arena: &Arena::new(), budget };
    let normalised = |text: &str| {
        host::read(scratch, text).map_err(|_| not_a_host("write one such as `*.acme.example`"))
    };
    if is_address || bare(&name).is_literal() {
        return Ok(vec![pattern(normalised(&name)?, Syntax::Exact, budget)?]);
    }
    let mut labels = Vec::new();
    for label in name.trim_end_matches('.').split('.') {
        labels.push(if label.is_ascii() { label } else { normalised(label)? });
    }
    Ok(vec![pattern(&labels.join(".").to_ascii_lowercase(), Syntax::Glob, budget)?])
}

fn regex(node: &Node<'_>, budget: &Budget) -> Result<Arc<Regex>, Problem> {
    let text = pasted::likeliest(node.text()?);
    match Regex::compile(budget, &text) {
        Ok(compiled) => Ok(Arc::new(compiled)),
        Err(why) => Err(Problem::error(format!("`{text}` {why}")).at(node.at)),
    }
}

fn other_field(node: &Node<'_>, reader: &mut Reader<'_>) -> Result<Field, Problem> {
    match reader.field(&node.name()?)? {
        Field::Marks => Err(marks_are_not_compared()),
        field => Ok(field),
    }
}

fn marks_are_not_compared() -> Problem {
    Problem::error("`session.marks` cannot be compared with a field")
        .help("test it by itself, as in `session.marks: untrusted`")
}

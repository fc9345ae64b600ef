//! Rules that miss the tool, or the tools, that they are meant for.

use super::Linter;
use super::samples::{self, FILLERS};
use crate::Verdict;
use crate::call::{Fields, Tool, ToolRow};
use crate::format::{Problem, nearest};
use crate::rule::{Effect, Filter, Rule, Target};

const WRITERS: [&str; 4] = ["write_file", "edit_file", "multi_edit", "apply_patch"];

fn exact_name(rule: &Rule) -> Option<&str> {
    match &rule.target {
        Target::Tool(name) if name.is_literal() => Some(&name.text),
        _ => None,
    }
}

/// A name that no tool has, and one tool nearly has.
pub fn unknown_name(linter: &Linter<'_>, rule: &Rule) -> Option<Problem> {
    let name = exact_name(rule).filter(|name| linter.policy.canonical_tool(name).is_none())?;
    let names = linter.policy.tool_names();
    let near = nearest(
        name,
        names.take_while(|other| linter.budget.charge(96 + 4 * name.len() * other.len()).is_ok()),
    )?;
    Some(Problem::warning(format!("unknown tool `{name}`")).help(format!("did you mean `{near}`?")))
}

/// A condition on something that the tool's calls do not have.
pub fn nothing_to_match(linter: &Linter<'_>, rule: &Rule) -> Option<Problem> {
    let Some(name) = exact_name(rule) else { return nothing_to_match_by_wildcard(linter, rule) };
    let no_row = &ToolRow::default();
    let missing = missing_from(linter.policy.tool(name).row().unwrap_or(no_row), rule)?;
    let help = match linter.policy.canonical_tool(name) {
        Some(_) => "decide for the whole tool, or name a tool that has one",
        None => "decide for the whole tool, or describe its input under `tools` in callgate.yaml",
    };
    let message = format!("`{}` never matches: `{name}` has no {missing}", rule.text);
    Some(Problem::warning(message).help(help))
}

/// The same, of every tool that a wildcard stands for.
fn nothing_to_match_by_wildcard(linter: &Linter<'_>, rule: &Rule) -> Option<Problem> {
    let Target::Tool(names) = &rule.target else { return None };
    let mut missing = missing_from(&ToolRow::default(), rule)?;
    for row in linter.tools_matching(rule)?.iter().filter_map(Tool::row) {
        missing = missing_from(row, rule)?;
    }
    let message = format!(
        "`{}` never matches: the tools named `{}` have no {missing}",
        rule.text, names.text
    );
    let help = "decide for whole tools, or describe their input under `tools` in callgate.yaml";
    Some(Problem::warning(message).help(help))
}

/// What a rule has a condition on, and a row does not read.
fn missing_from(row: &ToolRow, rule: &Rule) -> Option<&'static str> {
    let lacks =
        |fields: &[&Fields]| row.by.is_empty() && fields.iter().all(|field| field.is_empty());
    match &rule.filter {
        Filter::Any | Filter::Conditions(_) => None,
        Filter::Subject(_) => {
            (row.by.is_empty() && row.input_for("").is_none()).then_some("subject")
        }
        Filter::Command(_) => lacks(&[&row.command, &row.lines]).then_some("command"),
        Filter::Arguments(filter) => [
            (filter.path.is_some() && lacks(&row.paths()) && lacks(&[&row.search]), "path"),
            (filter.url.is_some() && lacks(&[&row.url]), "URL"),
            (filter.pattern.is_some() && lacks(&[&row.pattern, &row.glob]), "search pattern"),
            (filter.include.is_some() && lacks(&[&row.include]), "`include`"),
            (filter.model.is_some() && lacks(&[&row.model]), "model"),
        ]
        .into_iter()
        .find_map(|(is_missing, what)| is_missing.then_some(what)),
    }
}

/// A path that is denied to one tool that writes, and allowed to another.
pub fn open_to_another_writer(linter: &Linter<'_>, rule: &Rule) -> Option<Problem> {
    let name = exact_name(rule).filter(|_| rule.effect == Effect::Deny)?;
    let tool = linter.policy.canonical_tool(name).filter(|tool| WRITERS.contains(tool))?;
    let path = samples::subjects(rule, FILLERS[0], linter.budget).pop()?;
    let gets = |tool, verdict| linter.decide(tool, &path).is_some_and(|d| d.verdict == verdict);
    let open = Vec::from_iter(WRITERS.into_iter().filter(|other| gets(other, Verdict::Allow)));
    if open.is_empty() || !gets(tool, Verdict::Deny) {
        return None;
    }
    let open = open.join("`, `");
    let message = format!("`{}` stops `{name}`, but `{open}` may write the same files", rule.text);
    Some(Problem::warning(message).help(format!("give `{open}` the same deny")))
}

//! `callgate/1` conditions that can never hold, or that test the wrong field.

use super::tiers::{Written, is_empty_range, table_implies};
use super::{Linter, NAME_STEPS};
use crate::call::{Fields, Tool, ToolRow};
use crate::condition::{ActionKind, Check, Condition, Field};
use crate::evaluator::is_read_by;
use crate::format::{Problem, nearest};
use crate::pattern::Pattern;
use crate::rule::{Access, Effect, Rule, Target};

/// The first thing that is wrong with a rule's conditions.
pub fn fault(linter: &Linter<'_>, written: Written<'_>, labels: &[&str]) -> Option<Problem> {
    let conditions = written.conditions;
    let needs_rows =
        |field: &Field| field.action_kind().is_some() || matches!(field, Field::Input(_));
    let tools = match conditions.fields().any(needs_rows) {
        true => known_tools(linter, written.rules)?,
        false => Vec::new(),
    };
    raw_text(linter, written, &tools)
        .or_else(|| no_such_action(written, &tools))
        .or_else(|| conditions.all().find_map(never_holds))
        .or_else(|| excepts_all(linter, written))
        .or_else(|| conditions.all().find_map(|each| unset_mark(linter, each, labels)))
}

/// The tools that a rule is about and that some table has. None if the budget runs out.
fn known_tools<'a>(linter: &Linter<'a>, rules: &[&'a Rule]) -> Option<Vec<Tool<'a>>> {
    let mut tools = Vec::new();
    for rule in rules {
        let Target::Tool(name) = &rule.target else { continue };
        if name.is_literal() {
            tools.push(linter.policy.tool(&name.text));
        } else {
            tools.extend(linter.tools_matching(rule)?);
        }
    }
    tools.retain(Tool::is_known);
    Some(tools)
}

/// An `input` test on what a row reads as a command, a path or a URL.
fn raw_text(linter: &Linter<'_>, written: Written<'_>, tools: &[Tool<'_>]) -> Option<Problem> {
    for condition in written.conditions.all() {
        // What is absent is not read as anything.
        if condition.test.checks == [Check::Present(false)] {
            continue;
        }
        for field in condition.fields() {
            let Field::Input(path) = field else { continue };
            for tool in tools {
                linter.budget.charge(NAME_STEPS).ok()?;
                let Some(better) = tool.all_rows().find_map(|row| field_to_use(row, path)) else {
                    continue;
                };
                let message = format!(
                    "`{field}` is raw text that callgate reads for `{}`, so this test is at best in doubt",
                    tool.sent
                );
                return Some(Problem::warning(message).help(format!("test {better} instead")));
            }
        }
    }
    None
}

fn field_to_use(row: &ToolRow, path: &str) -> Option<&'static str> {
    let has = |all: &[&Fields]| all.iter().any(|fields| is_read_by(fields, path));
    if has(&[&row.command, &row.lines]) {
        Some("`command` or `command.program`")
    } else if has(&[&row.url, &row.urls_in]) {
        Some("`url` or `url.host`")
    } else if has(&[&row.write, &row.edit, &row.patch, &row.rename, &row.r#move]) {
        Some("`file.write`")
    } else if has(&[&row.directory]) {
        Some("`file.read` or `file.write`")
    } else {
        row.action_fields().any(|fields| is_read_by(fields, path)).then_some("`file.read`")
    }
}

/// A rule on a kind of action that none of its tools is known to take.
fn no_such_action(written: Written<'_>, tools: &[Tool<'_>]) -> Option<Problem> {
    let kind = written.conditions.action_kind?;
    let field = written.conditions.fields().find(|field| field.action_kind().is_some())?;
    let allows = written.effect() == Effect::Allow;
    let takes_it = |row: &ToolRow| match kind {
        _ if !row.by.is_empty() => true,
        ActionKind::Command => row.runs_commands(),
        ActionKind::Url if !row.url.is_empty() || !row.urls_in.is_empty() => true,
        ActionKind::Url => row.runs_commands() && !allows,
        ActionKind::File(Access::Write) => {
            let written = [&row.write, &row.edit, &row.patch, &row.r#move];
            row.runs_commands() || written.iter().any(|fields| !fields.is_empty())
        }
        ActionKind::File(_) => {
            let read = [&row.read, &row.list, &row.edit, &row.patch, &row.r#move, &row.search];
            row.runs_commands() || read.iter().any(|fields| !fields.is_empty())
        }
    };
    let rows = || tools.iter().flat_map(Tool::all_rows);
    if rows().any(takes_it) {
        return None;
    }
    let text = written.text();
    let problem = if rows().any(ToolRow::runs_commands) {
        Problem::warning(format!("`{text}` allows nothing: what a command fetches needs no allow"))
            .help("allow the command, and add a `deny` with these hosts under `unless`")
    } else if !tools.is_empty() {
        Problem::warning(format!("`{text}` never matches: its tools have no `{field}`"))
            .help("test their `input`, or name a tool that has one")
    } else {
        let what = if allows { "never matches" } else { "never matches but as a guess" };
        Problem::warning(format!("`{text}` {what}: no row gives its tools a `{field}`"))
            .help("test their `input`, or describe it under `tools` in callgate.yaml")
    };
    Some(problem)
}

/// A test that no value of its field can pass.
fn never_holds(Condition { field, test }: &Condition) -> Option<Problem> {
    let warning = |why: &str, help: &str| {
        Some(Problem::warning(format!("the test of `{field}` can never hold: {why}")).help(help))
    };
    if is_empty_range(&test.checks) {
        return warning("no number passes all of it", "give each range a rule of its own");
    }
    let is_name_or_place = field.action_kind().is_some() && !field.has_types();
    for check in &test.checks {
        match check {
            Check::Compare(..) | Check::Email(_) | Check::SqlRead if is_name_or_place => {
                return warning("it is no number, address or SQL", "match it with a pattern");
            }
            Check::Present(false) if is_name_or_place && *field != Field::Subcommand => {
                let help = "remove it: the rule is tried only on such actions";
                return warning("each action of its kind has one", help);
            }
            Check::Email(globs) => {
                let lacks_name = |text: &str| !text.contains(['@', '*']) || text.starts_with('@');
                if let Some(glob) = globs.iter().find(|glob| lacks_name(&glob.text)) {
                    let help = format!("write `*@{}`", glob.text.trim_start_matches('@'));
                    return warning(&format!("`{}` is not an address", glob.text), &help);
                }
            }
            _ => {}
        }
    }
    let spaced = test.globs().find(|glob| glob.text.contains(' ') && !glob.text.contains('/'));
    let spaced = spaced.filter(|_| *field == Field::Program)?;
    let help = "put the words after the program under `command.subcommand`, or test `command`";
    warning(&format!("`{}` is more than a program", spaced.text), help)
}

/// An `unless` that holds wherever the `when` does.
fn excepts_all(linter: &Linter<'_>, written: Written<'_>) -> Option<Problem> {
    let (when, unless) = (&written.conditions.when, &written.conditions.unless);
    if unless.is_empty() || !table_implies(when, unless, linter.budget) {
        return None;
    }
    let message = format!("the `unless` of `{}` holds whenever its `when` does", written.text());
    Some(Problem::warning(message).help("narrow the `unless`, or remove the rule"))
}

/// A test of `session.marks` for a label that no rule sets.
fn unset_mark(linter: &Linter<'_>, condition: &Condition, labels: &[&str]) -> Option<Problem> {
    if condition.field != Field::Marks {
        return None;
    }
    let budget = linter.budget;
    let unset = condition.test.globs().find(|glob| {
        let pattern = Pattern::new(glob, budget);
        !labels.iter().any(|label| pattern.matches((*label).into(), budget)) && !budget.is_empty()
    })?;
    let paid = labels.iter().copied().take_while(|it| budget.charge(128 * it.len()).is_ok());
    let help = match nearest(&unset.text, paid) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("add a `mark` rule with `as: {}`", unset.text),
    };
    Some(Problem::warning(format!("no `mark` rule sets the mark `{}`", unset.text)).help(help))
}

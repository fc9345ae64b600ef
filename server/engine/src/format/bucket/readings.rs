//! From a bucket rule's patterns as typed to the checked filters that they stand for.

use callgate_model::Budget;

use super::matcher::bare;
use crate::format::tree::{Node, Value};
use crate::format::{Problem, cost, pasted, pattern};
use crate::rule::{ArgumentFilter, CommandFilter, Effect, Filter, Glob};

/// No subcommand has a space in it, so a bare `pr merge` is two words.
pub fn split_subcommand(
    filter: &mut Filter,
    args: &Node<'_>,
    budget: &Budget,
) -> Result<(), Problem> {
    if let Filter::Command(command) = filter
        && let Some(Node { value: Value::Text(text), .. }) = args.get("subcommand")
        && pasted::plain(text).trim().contains(' ')
    {
        command.subcommand.clear();
        for word in pasted::unwrapped(text).split_whitespace() {
            budget.charge(cost::PATTERN * 2)?;
            command.subcommand.push(bare(word));
        }
    }
    Ok(())
}

/// A filter for each way to read the patterns of `typed`, the likeliest first. They are written
/// within `node`.
pub fn filters(
    mut typed: Filter,
    effect: Effect,
    node: &Node<'_>,
    budget: &Budget,
) -> Result<Vec<Filter>, Problem> {
    let allows = effect == Effect::Allow;
    let checked = |text: &str, syntax| {
        let place = || node.find_text(text).unwrap_or(node.at);
        pattern(text, syntax, budget).map_err(|problem| problem.at(place()))
    };
    let read = |glob: &Glob, text: &str, allows| -> Result<Vec<Glob>, Problem> {
        let readings = pasted::readings(text, allows, budget)?;
        readings.iter().map(|reading| checked(reading, glob.syntax)).collect()
    };

    // A flag that must be absent works the other way: each reading of it narrows the rule.
    let mut steps_to_copy = cost::RULE;
    if let Filter::Command(command) = &mut typed {
        for flag in std::mem::take(&mut command.excluded_flags) {
            for reading in read(&flag, &flag.text, !allows)? {
                steps_to_copy += cost::PATTERN + reading.text.len();
                command.excluded_flags.push(reading);
            }
        }
    }

    let mut globs = patterns(&mut typed);
    if globs.iter().all(|glob| glob.text.is_ascii()) {
        for glob in &mut globs {
            **glob = checked(&glob.text, glob.syntax)?;
        }
        return Ok(vec![typed]);
    }

    // Quotes around a pattern are taken as typed on all patterns or on none. Otherwise a rule with
    // every word in curly quotes would double with each.
    let mut choices = Vec::new();
    let mut has_quotes = false;
    for glob in globs {
        let inner = Some(pasted::unwrapped(&glob.text)).filter(|inner| !inner.is_empty());
        let inner = inner.unwrap_or(&glob.text);
        has_quotes |= inner != &*glob.text;
        choices.push(read(glob, inner, allows)?);
        steps_to_copy += cost::PATTERN + glob.text.len();
    }
    let count = choices.iter().fold(1, |count: usize, each| count.saturating_mul(each.len()));
    budget.charge((count - 1).saturating_mul(steps_to_copy))?;

    let mut filters = Vec::new();
    for mut number in 0..count {
        let mut filter = typed.clone();
        for (glob, readings) in patterns(&mut filter).into_iter().zip(&choices) {
            if let Some(reading) = readings.get(number % readings.len()) {
                glob.clone_from(reading);
            }
            number /= readings.len();
        }
        filters.push(filter);
    }
    if has_quotes && !allows && patterns(&mut typed).iter().all(|glob| glob.check(budget).is_ok()) {
        filters.push(typed);
    }
    Ok(filters)
}

/// The patterns that a call must match.
fn patterns(filter: &mut Filter) -> Vec<&mut Glob> {
    match filter {
        Filter::Any | Filter::Conditions(_) => Vec::new(),
        Filter::Subject(glob) => vec![glob],
        Filter::Command(filter) => {
            let CommandFilter { command, executable, subcommand, tokens, flags, .. } =
                &mut **filter;
            command
                .iter_mut()
                .chain(executable)
                .chain(subcommand)
                .chain(tokens)
                .chain(flags)
                .collect()
        }
        Filter::Arguments(filter) => {
            let ArgumentFilter { path, url, pattern, include, model, agent } = &mut **filter;
            [path, url, pattern, include, model, agent].into_iter().flatten().collect()
        }
    }
}

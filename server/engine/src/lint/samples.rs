//! Calls that a rule matches.

use callgate_model::Budget;

use crate::condition::{Check, Condition, Conditions, Field};
use crate::pattern::Pattern;
use crate::rule::{Access, ArgumentFilter, CommandFilter, Filter, Glob, Rule, Target};

/// What stands for a star: words that no rule names, so that only another star matches them.
pub const FILLERS: [&str; 3] = ["qzx", "qzx/qzy qzw", ""];

/// A tool that `rule` is about.
pub fn tool(rule: &Rule, budget: &Budget) -> Option<String> {
    match &rule.target {
        Target::Tool(name) => fill(name, FILLERS[0], budget).into_iter().next(),
        Target::Access(Access::Read) => Some("read_file".into()),
        Target::Access(Access::Write) => Some("write_file".into()),
        Target::Outside => Some("list_dir".into()),
        Target::Access(Access::Chdir) => None,
    }
}

/// Subjects that `rule` matches, one for each alternative. None if one subject cannot stand for it.
pub fn subjects(rule: &Rule, filler: &str, budget: &Budget) -> Vec<String> {
    match &rule.filter {
        Filter::Any if rule.target == Target::Outside => vec![format!("/{filler}")],
        Filter::Any => vec![filler.into()],
        Filter::Conditions(_) if !can_stand_for(rule) => Vec::new(),
        Filter::Conditions(conditions) => of_conditions(conditions, filler, budget),
        Filter::Subject(glob) => fill(glob, filler, budget),
        Filter::Command(filter) => commands(filter, filler, budget),
        Filter::Arguments(filter) => match &**filter {
            ArgumentFilter {
                path,
                url,
                pattern: None,
                include: None,
                model: None,
                agent: None,
            } => path.iter().chain(url).flat_map(|glob| fill(glob, filler, budget)).collect(),
            _ => Vec::new(),
        },
    }
}

/// Whether a call with only a subject shows what a rule does. It has no other input, and no
/// principal or session.
pub fn can_stand_for(rule: &Rule) -> bool {
    let Some(conditions) = rule.conditions() else { return true };
    let is_pattern = |Condition { field, test }: &Condition| {
        field.action_kind().is_some()
            && !matches!(field, Field::Effect | Field::Option(_))
            && matches!(test.checks.as_slice(), [Check::Is(_)])
    };
    !conditions.shadow
        && !conditions.needs_session()
        && conditions.unless.is_empty()
        && conditions.when.iter().all(is_pattern)
}

fn of_conditions(conditions: &Conditions, filler: &str, budget: &Budget) -> Vec<String> {
    let texts = |condition: &Condition| {
        Vec::from_iter(condition.test.globs().flat_map(|glob| fill(glob, filler, budget)))
    };
    match conditions.when.as_slice() {
        [] => vec![filler.into()],
        [only] if only.field == Field::Subcommand => Vec::new(),
        [only] if only.field == Field::Program => {
            texts(only).iter().map(|program| format!("{program} {filler}")).collect()
        }
        [only] => texts(only),
        [first, second]
            if (&first.field, &second.field) == (&Field::Program, &Field::Subcommand) =>
        {
            let (programs, subcommands) = (texts(first), texts(second));
            let lines = programs.iter().flat_map(|program| {
                subcommands.iter().map(move |subcommand| format!("{program} {subcommand} {filler}"))
            });
            lines.take_while(|line| budget.charge(64 + 8 * line.len()).is_ok()).collect()
        }
        _ => Vec::new(),
    }
}

fn fill(glob: &Glob, filler: &str, budget: &Budget) -> Vec<String> {
    let samples: Option<Vec<_>> =
        Pattern::new(glob, budget).alternatives().map(|a| a.sample(filler)).collect();
    samples.into_iter().flatten().collect()
}

fn commands(filter: &CommandFilter, filler: &str, budget: &Budget) -> Vec<String> {
    let CommandFilter { command, executable, subcommand, tokens, more_tokens, flags, .. } = filter;
    let (mut words, open_ended) = match (command, executable) {
        (Some(command), _) => return fill(command, filler, budget),
        _ if !tokens.is_empty() => (Vec::from_iter(tokens), *more_tokens),
        (None, Some(program)) => (Vec::from_iter([program].into_iter().chain(subcommand)), true),
        (None, None) => return Vec::new(),
    };
    words.extend(flags);
    let choices = Vec::from_iter(words.into_iter().map(|word| fill(word, filler, budget)));
    // Every alternative of every word appears in some line, though not in every combination.
    let lines = (0..choices.iter().map(Vec::len).max().unwrap_or(0)).map(|index| {
        let words = choices.iter().map(|word| word.get(index).or(word.last()).map(String::as_str));
        let words: Option<Vec<_>> = words.chain(open_ended.then_some(Some(filler))).collect();
        Some(words?.join(" "))
    });
    let paid = lines.flatten().take_while(|line| budget.charge(8 * line.len()).is_ok());
    paid.collect()
}

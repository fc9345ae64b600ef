//! The grants that would lift a soft ask. Each is offered only once the real matcher has passed it.

use callgate_model::path::is_absolute;
use callgate_model::{Access, Command, FilePath, Subject, Word};

use super::Judgement;
use super::grants::would_cover;
use super::ruling::{Outcome, RuledAction, shell_cover};
use crate::decision::Suggestion;
use crate::matcher::{MatchContext, PreparedSubject};

const MAX_WORD_BYTES: usize = 256;
/// More than a person could weigh at one prompt.
const MAX_SUGGESTIONS: usize = 256;
/// How many words after the program a narrow pattern may spell.
const MAX_NARROW_WORDS: usize = 8;
/// What a suggestion costs to make, and to compare with the others.
const SUGGESTION_STEPS: usize = 2000;

/// The usual pattern for an action, and a narrower one.
struct Patterns {
    usual: String,
    narrow: String,
}

/// A grant for each soft ask, without duplicates. None at all, if one of them has none.
pub(super) fn for_call<'s>(
    call: &Judgement<'_>,
    actions: &[RuledAction<'s>],
    context: &'s MatchContext<'s>,
) -> Vec<Suggestion> {
    let mut all = Vec::<Suggestion>::new();
    for ruled in actions.iter().filter(|each| each.ruling.outcome == Outcome::SoftAsk) {
        let is_paid = context.scratch.charge(SUGGESTION_STEPS).is_ok();
        let Some(next) = is_paid.then(|| for_action(call, ruled, context)).flatten() else {
            return Vec::new();
        };
        // Those for one program on several files become one, since a grant for each file would be
        // of no further use.
        let is_on_files =
            || ruled.action.subject.command().is_some_and(|command| !command.has_subcommand());
        let is_twin = |kept: &&mut Suggestion| {
            (&kept.tool, &kept.pattern) == (&next.tool, &next.pattern)
                && (kept.narrow_pattern == next.narrow_pattern || is_on_files())
        };
        match all.iter_mut().find(is_twin) {
            Some(kept) if kept.narrow_pattern != next.narrow_pattern => {
                kept.narrow_pattern = next.pattern
            }
            Some(_) => {}
            None => all.push(next),
        }
        if all.len() > MAX_SUGGESTIONS {
            return Vec::new();
        }
    }
    all
}

fn for_action<'s>(
    call: &Judgement<'_>,
    ruled: &RuledAction<'s>,
    context: &'s MatchContext<'s>,
) -> Option<Suggestion> {
    let mut must_name_path = ruled.ruling.is_outside;
    let mut subject = ruled.action.subject;
    let any = |narrow: String| Patterns { usual: "*".into(), narrow };
    let Patterns { usual, narrow } = match subject {
        Subject::Command(command) => for_command(command)?,
        Subject::Path(Access::Chdir, _) => {
            (subject, must_name_path) = (shell_cover(ruled.action), false);
            for_directory(subject.command()?)?
        }
        Subject::Path(_, path) if must_name_path => for_outside(path)?,
        Subject::Path(_, path) => any(for_inside(path).unwrap_or_else(|| "*".into())),
        Subject::Url(url) => any(format!("{}/*", url.origin)),
        Subject::Arguments(arguments) => any(arguments
            .text
            .filter(|text| (1..MAX_WORD_BYTES).contains(&text.len()))
            .unwrap_or("*")
            .into()),
        // For a shell tool this would allow every command, for the sake of a line that has none.
        Subject::Tool if call.runs_commands => return None,
        // So would the one grant that lifts this.
        Subject::Caution(_) => return None,
        Subject::Tool | Subject::Hazard(_) => any("*".into()),
    };
    let prepared = PreparedSubject::new(subject, context);
    if !would_cover(&usual, &prepared, must_name_path) {
        return None;
    }
    let is_narrow_fit = narrow == usual || would_cover(&narrow, &prepared, must_name_path);
    let narrow_pattern = if is_narrow_fit { narrow } else { usual.clone() };

    let tool = ruled.tool.unwrap_or(call.tool);
    let name = if tool.case.is_some() { tool.name() } else { tool.sent };
    (!name.contains(['*', '?'])).then(|| Suggestion {
        tool: name.into(),
        pattern: usual,
        narrow_pattern,
    })
}

/// `git *` and `git status *`, after any assignments that must be spelt out.
fn for_command(command: &Command<'_>) -> Option<Patterns> {
    let mut start = String::with_capacity(64);
    for assignment in command.risky_assignments() {
        match literal(&assignment.word).filter(|text| !text.contains(['\'', '"', '\\'])) {
            Some(text) => start.extend([text, " "]),
            None => start.extend([assignment.name.known()?, "=* "]),
        }
    }
    let Some(program) = command.words.first() else {
        return Some(Patterns { usual: start.trim_end().into(), narrow: start.trim_end().into() });
    };
    let name = if program.text.has_whitespace() { program.typed } else { program.text }.known()?;
    // A pattern cannot quote its wildcards, and must not cover another program.
    if !(1..=MAX_WORD_BYTES).contains(&name.len()) || name.contains(['*', '?', '$', '`']) {
        return None;
    }
    start.push_str(name);
    if !command.exports.is_empty() {
        return for_export(start, command);
    }

    let usual = [&start, " *"].concat();
    let operands =
        command.words.iter().skip(command.first_operand).filter(|_| program.text == name);
    // Up to the first word that is neither an option nor the value of one.
    let mut is_value = false;
    for operand in operands.take(MAX_NARROW_WORDS) {
        let Some(text) = literal(operand) else { break };
        start.extend([" ", text]);
        if !is_value && !operand.is_option() {
            break;
        }
        is_value = !is_value && command.takes_next(operand.text) == Some(true);
    }
    Some(Patterns { usual, narrow: start + " *" })
}

/// The whole command, since an allow must spell out each variable.
fn for_export(mut pattern: String, command: &Command<'_>) -> Option<Patterns> {
    for operand in command.arguments() {
        match literal(operand) {
            Some(text) => pattern.extend([" ", text]),
            None => pattern.extend([
                " ",
                literal(&operand.part(operand.text.split_once('=')?.0))?,
                "=*",
            ]),
        }
    }
    Some(Patterns { usual: pattern.clone(), narrow: pattern })
}

/// `cd *`, and the `cd` itself.
fn for_directory(cd: &Command<'_>) -> Option<Patterns> {
    let patterns = for_command(cd)?;
    let is_literal =
        cd.assignments.is_empty() && cd.words.iter().all(|word| literal(word).is_some());
    match cd.text.known().filter(|_| is_literal) {
        Some(text) => Some(Patterns { narrow: text.into(), ..patterns }),
        None => Some(patterns),
    }
}

/// The text of a word that can stand in a pattern as itself.
fn literal<'a>(word: &Word<'a>) -> Option<&'a str> {
    let is_special = |character: char| character.is_whitespace() || matches!(character, '*' | '?');
    let text = word.text.known().filter(|text| (1..MAX_WORD_BYTES).contains(&text.len()))?;
    (word.is_known() && !text.contains(is_special)).then_some(text)
}

/// The file's directory, or the file where that is the workspace itself.
fn for_inside(path: &FilePath<'_>) -> Option<String> {
    let path = path.exact.in_workspace?;
    let looks_anchored = path.is_empty() || path.starts_with_any(&['~', '$']) || is_absolute(path);
    let start = if looks_anchored { "./" } else { "" };
    Some(match path.rsplit_once('/') {
        Some((directory, _)) => format!("{start}{directory}/*"),
        None => format!("{start}{path}"),
    })
}

/// The file's directory and the file, or the file twice where its directory is too much to offer.
fn for_outside(path: &FilePath<'_>) -> Option<Patterns> {
    let file = path.exact.full.known()?;
    let is_near_home = path.exact.in_home.is_some_and(|rest| !rest.contains("/"));
    let usual = match file.rsplit_once('/') {
        Some((directory, _)) if directory.contains('/') && !is_near_home => {
            format!("{directory}/*")
        }
        _ => file.into(),
    };
    Some(Patterns { usual, narrow: file.into() })
}

//! The grants that would lift a soft ask.

use crate::Suggestion;
use crate::call::{Action, Place, Subject, is_absolute};
use crate::shell::{Arg, Command, Doubt};
use crate::text::{UNKNOWN, is_name};

const MAX_WORD: usize = 256;
/// More than a person could weigh at one prompt.
const MAX_SUGGESTIONS: usize = 256;

/// The usual and the narrow grant for an action, if a grant could lift it.
fn suggest(action: &Action<'_>, is_confined: bool) -> Option<Suggestion> {
    let any = || "*".to_owned();
    let (pattern, narrow_pattern) = match action.subject {
        Subject::Command(command) => for_command(command)?,
        Subject::Directory(_, command) => {
            let (pattern, narrow) = for_command(command)?;
            let is_exact = command.assignments.is_empty() && command.words.iter().all(is_literal);
            (pattern, if is_exact { command.text.into() } else { narrow })
        }
        Subject::Path(_, place) if is_confined => for_outside(place)?,
        Subject::Path(_, place) => (any(), for_inside(place).unwrap_or_else(any)),
        Subject::Url(address) => (any(), format!("{}/*", address.origin)),
        Subject::Text(text) if (1..MAX_WORD).contains(&text.len()) => (any(), text.into()),
        // For a shell tool this would allow every command, for the sake of a line that has none.
        Subject::None if action.tool.row().is_some_and(|row| !row.command.is_empty()) => {
            return None;
        }
        Subject::Text(_) | Subject::None | Subject::Hazard(_) => (any(), any()),
    };
    let tool =
        if action.tool.chooser.is_some() { action.tool.canonical() } else { action.tool.sent };
    (!tool.contains(['*', '?'])).then(|| Suggestion { tool: tool.into(), pattern, narrow_pattern })
}

/// The suggestions for these actions, without duplicates. Those for one program on several files
/// become one, since a grant for each file would be of no further use.
pub(super) fn suggest_all<'a>(
    asks: impl Iterator<Item = (&'a Action<'a>, bool)>,
) -> Option<Vec<Suggestion>> {
    let mut all = Vec::<Suggestion>::new();
    for (action, is_confined) in asks {
        let next = suggest(action, is_confined)?;
        let is_on_files = action.command().is_some_and(|command| !command.has_subcommand());
        let is_twin = |kept: &&mut Suggestion| {
            (&kept.tool, &kept.pattern) == (&next.tool, &next.pattern)
                && (is_on_files || kept.narrow_pattern == next.narrow_pattern)
        };
        match all.iter_mut().find(is_twin) {
            Some(kept) if kept.narrow_pattern != next.narrow_pattern => {
                kept.narrow_pattern = next.pattern
            }
            Some(_) => {}
            None => all.push(next),
        }
        if all.len() > MAX_SUGGESTIONS {
            return None;
        }
    }
    Some(all)
}

/// `git *` and `git status *`, after any assignments that must be spelt out.
fn for_command(command: &Command<'_>) -> Option<(String, String)> {
    let mut start = String::new();
    for assignment in command.weighty_assignments() {
        match is_literal(&assignment.word) && !assignment.word.text.contains(['\'', '"', '\\']) {
            // `env` takes names that no pattern can assign to.
            _ if !is_name(assignment.name) => return None,
            true => start.extend([assignment.word.text, " "]),
            false => start.extend([assignment.name, "=* "]),
        }
    }
    let Some((program, operands)) = command.words.split_first() else {
        return Some((start.trim_end().into(), start.trim_end().into()));
    };
    // A name with a space matches only in its quotes, and so not in a line with an unknown word.
    let name = match program.text.contains(char::is_whitespace) {
        true if program.typed == program.text => return None,
        true => operands.iter().all(Arg::is_known).then_some(program.typed)?,
        false => program.text,
    };
    // A pattern cannot quote its wildcards, and must not cover another program.
    if name.is_empty() || name.len() > MAX_WORD || name.contains(['*', '?', '=', '$', '`', UNKNOWN])
    {
        return None;
    }
    start.push_str(name);
    if !command.spelt_out.is_empty() && !program.text.contains('/') {
        for operand in operands {
            match operand.text.split_inclusive('=').next() {
                _ if is_literal(operand) => start.extend([" ", operand.text]),
                Some(name) if name.ends_with('=') && is_literal(&operand.part(name)) => {
                    start.extend([" ", name, "*"])
                }
                _ => return None,
            }
        }
        let is_spelt_out = command.spelt_out.iter().all(|text| start.contains(text));
        return is_spelt_out.then(|| (start.clone(), start));
    }

    let pattern = format!("{start} *");
    let operands = operands
        .get(command.first_operand - 1..)
        .filter(|_| name == program.text)
        .unwrap_or_default();
    // Up to the first word that is neither an option nor the value of one.
    let mut is_value = false;
    for operand in operands.iter().take(8).take_while(|operand| is_literal(operand)) {
        start.extend([" ", operand.text]);
        if !is_value && !operand.is_option() {
            break;
        }
        is_value = !is_value && command.takes_next(operand.text) == Some(true);
    }
    Some((pattern, start + " *"))
}

/// Whether a word can stand in a pattern as itself.
fn is_literal(word: &Arg<'_>) -> bool {
    let is_special = |character: char| character.is_whitespace() || matches!(character, '*' | '?');
    word.doubt == Doubt::None
        && (1..MAX_WORD).contains(&word.text.len())
        && !word.text.contains(is_special)
}

/// The file's directory, or the file where that is the workspace itself.
fn for_inside(place: &Place<'_>) -> Option<String> {
    let path = place.exact.in_workspace.filter(|path| place.known && !path.contains('\\'))?;
    let start = if path.is_empty() || path.starts_with(['~', '$']) || is_absolute(path) {
        "./"
    } else {
        ""
    };
    Some(match path.rsplit_once('/') {
        Some((directory, _)) => format!("{start}{directory}/*"),
        None => format!("{start}{path}"),
    })
}

/// The file's directory and the file, or the file twice where its directory is too much to offer.
fn for_outside(place: &Place<'_>) -> Option<(String, String)> {
    let (file, in_home) = (place.exact.full, place.exact.in_home);
    if !place.known || file.contains('\\') || !(is_absolute(file) || in_home.is_some()) {
        return None;
    }
    let directory = file
        .rsplit_once('/')
        .map(|(directory, _)| directory)
        .filter(|directory| directory.contains('/'));
    let is_near_home = in_home.is_some_and(|rest| !rest.contains('/'));
    let pattern = directory
        .filter(|_| !is_near_home)
        .map_or_else(|| file.into(), |directory| format!("{directory}/*"));
    Some((pattern, file.into()))
}

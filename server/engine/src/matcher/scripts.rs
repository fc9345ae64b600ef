//! Paths in a command: a script is the same file by any path, and a star stays in its folder.

use bumpalo::collections::Vec as List;
use callgate_model::{Budget, Command, FilePath, Scratch, Text, Word};

use super::cursor::pass_steps;
use crate::pattern::{Alternative, is_wildcard};

/// A command, respelt with another path to the script that it runs, or as its twin.
pub(super) struct Respelt<'a> {
    pub command: &'a Command<'a>,
    /// It is surely the same command, so that an allow may believe it.
    pub is_sure: bool,
}

/// The command by each other path to its program and its script, that script as a program, and its twin.
pub(super) fn by_other_paths<'a>(
    scratch: Scratch<'a>,
    command: &'a Command<'a>,
) -> List<'a, Respelt<'a>> {
    let mut all = List::new_in(scratch.arena);
    if !command.twin.is_empty() {
        let (words, text) = (command.twin, Command::text_of(scratch, command.twin));
        let twin = Command { words, text, first_operand: 1, scripts: &[], twin: &[], ..*command };
        all.push(Respelt { command: scratch.arena.alloc(twin), is_sure: false });
    }
    for script in command.scripts {
        let Some(typed) = command.words.get(script.at) else { continue };
        // After a symlink, `..` leads elsewhere.
        let mut segments =
            typed.text.split(&['/', '\\']).skip_while(|it| *it == ".." || *it == ".");
        let is_sure = !script.is_indirect && script.file.is_known && segments.all(|it| it != "..");
        for path in paths_to(scratch, script.file) {
            if scratch.charge(2 * size_of_val(command.words) + size_of::<Command<'_>>()).is_err() {
                return all;
            }
            let mut words = List::from_iter_in(command.words.iter().copied(), scratch.arena);
            words.iter_mut().skip(script.at).take(1).for_each(|word| *word = typed.part(path));
            let words = words.into_bump_slice();
            // With no slash, a program is looked for in `PATH`.
            let is_file = path.contains("/");
            if path != typed.text && (is_file || script.at > 0) {
                let same = Command {
                    words,
                    text: Command::text_of(scratch, words),
                    scripts: &[],
                    ..*command
                };
                all.push(Respelt { command: scratch.arena.alloc(same), is_sure });
            }
            if is_file && script.at > 0 {
                let alone = as_program(scratch, command, words.split_at(script.at).1);
                all.push(Respelt { command: scratch.arena.alloc(alone), is_sure: false });
            }
        }
    }
    all
}

fn as_program<'a>(
    scratch: Scratch<'a>,
    interpreter: &Command<'a>,
    words: &'a [Word<'a>],
) -> Command<'a> {
    let Command { assignments, redirects, position, .. } = *interpreter;
    Command { assignments, redirects, position, ..Command::new(scratch, words) }
}

fn paths_to<'a>(
    scratch: Scratch<'a>,
    file: &FilePath<'a>,
) -> impl Iterator<Item = Text<'a>> + use<'a> {
    let below = |start: &'static str, rest| Text::concat(scratch, [Text::new(start), rest]);
    let (inside, in_home) = (file.exact.in_workspace, file.exact.in_home);
    let full = Some(file.exact.full).filter(|full| Some(*full) != inside);
    [inside, inside.map(|it| below("./", it)), full, in_home.map(|it| below("~/", it))]
        .into_iter()
        .flatten()
}

/// Whether a word of the command has `..` where the pattern has a wildcard in a path.
pub(super) fn climbs(pattern: Alternative<'_>, command: &Command<'_>, budget: &Budget) -> bool {
    if !pattern.holds_any(b"/\\") || !command.text.contains("..") {
        return false;
    }
    let Some(text) = pattern.with_stand_ins() else { return true };
    let parents = |text: Text<'_>| text.split(&['/', '\\', '=']).filter(|it| *it == "..").count();
    let words = text.split([' ', '\'', '"']);
    words.filter(|word| word.contains(['/', '\\']) && word.contains(is_wildcard)).any(|path| {
        let literals = path.trim_start_matches('~').trim_start_matches("$HOME").split(is_wildcard);
        let is_covered =
            |word: &&Word<'_>| literals.clone().all(|literal| word.text.contains(literal));
        budget.charge(pass_steps(command) * literals.clone().count()).is_err()
            || command
                .words
                .iter()
                .filter(is_covered)
                .any(|word| parents(word.text) > parents(Text::new(path)))
    })
}

/// Whether a pattern spells the relative path of a script, which leads to another file from where
/// the command runs. `./gradlew` is a project's own tool in any folder of the workspace.
pub(super) fn names_another_file<'p>(
    mut patterns: impl Iterator<Item = Alternative<'p>>,
    command: &Command<'_>,
    budget: &Budget,
) -> bool {
    let moved = moved_scripts(command);
    !moved.is_empty()
        && patterns.any(|pattern| {
            let Some(text) = pattern.with_stand_ins() else { return true };
            budget.charge(text.len() * moved.len()).is_err()
                || text.split(' ').any(|word| moved.contains(&word.trim_start_matches("./")))
        })
}

/// The relative paths of a command's scripts that lead elsewhere from the top of the workspace.
pub(super) fn moved_scripts<'a>(command: &Command<'a>) -> Vec<&'a str> {
    let mut moved = Vec::new();
    for script in command.scripts.iter().filter(|script| !script.is_indirect) {
        let Some(typed) = command.words.get(script.at).and_then(|it| it.text.known()) else {
            continue;
        };
        let (path, file) = (typed.trim_start_matches("./"), script.file.exact);
        let is_from_top =
            [file.in_workspace, file.through_worktree].contains(&Some(Text::new(path)));
        let is_relative = file.full.strip_suffix(path).is_some_and(|it| it.ends_with("/"));
        if is_relative && !is_from_top && path.contains('/') {
            moved.push(path);
        }
    }
    moved
}

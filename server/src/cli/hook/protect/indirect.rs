//! Ways to change a protected file with no write that names it: through a folder above it, a new
//! link, or a path that the line works out.
//!
//! The engine finds what moves, copies or removes a folder with all that it holds.

use std::path::Path;
use std::{env, ptr};

use callgate_engine::rule::Access;
use callgate_engine::{Action, Command, FilePath, Judgement, Role, Subject, Survey};

use super::Stop;
use super::files::Protected;
use super::key::expands;

/// What these do to a folder, or to a link to one, can put all that is below it out of reach.
const ACCESS_CHANGERS: [&str; 5] = ["chmod", "chown", "chgrp", "chattr", "setfacl"];
const REMOVERS: [&str; 3] = ["rm", "rmdir", "unlink"];
/// These print where a program is.
const LOCATORS: [&str; 4] = ["which", "command", "type", "whereis"];

/// How sure it is that an action changes a protected file.
#[derive(PartialEq)]
enum Reach {
    Sure,
    Possible,
}

/// Whether it is part of `chmod +x` or `chmod u+w`, which hide no file and open none to others.
pub fn only_adds_access(action: &Action<'_>) -> bool {
    let Some(command) = action.parent.and_then(Subject::command) else { return false };
    if command.name != "chmod" || action.role == Role::Output {
        return false;
    }
    let mut words = command.arguments().iter().filter(|word| word.text != "-R");
    let mode = words.next().and_then(|word| word.text.known());
    let Some((whose, added)) = mode.and_then(|mode| mode.split_once('+')) else { return false };
    let harmless = match whose {
        "u" => "rwxX",
        "" | "a" => "xX",
        _ => return false,
    };
    // A later word such as `-r` is a mode too.
    added.chars().all(|letter| harmless.contains(letter)) && !words.any(|word| word.is_option())
}

/// Whether a glob picks what the call changes the access to, so that it may be a folder.
pub fn changes_access_by_glob(call: &Survey<'_>) -> bool {
    call.actions().filter_map(|action| action.subject.command()).any(|command| {
        ACCESS_CHANGERS.iter().any(|program| command.name == *program)
            && command.words.iter().any(|word| word.is_glob)
    })
}

pub fn find(call: &Judgement<'_>, files: &[Protected]) -> Option<Stop> {
    for action in call.actions() {
        let Subject::Path(access, path) = action.subject else { continue };
        if only_adds_access(action) {
            continue;
        }
        let command = action.parent.and_then(Subject::command);
        for file in files {
            let protected = file.path.to_lowercase();
            let reach = match access {
                Access::Write => through_folder(call, action, path, &protected),
                Access::Read if command.is_some_and(makes_links) => {
                    through_link(call, action, path, &protected)
                }
                _ => None,
            };
            if let Some(reach) = reach {
                let is_sure = reach == Reach::Sure;
                return Some(Stop::on_file(Access::Write, &file.path, file.what, is_sure));
            }
        }
    }
    None
}

/// Whether a write to `path` reaches `protected`.
fn through_folder(
    call: &Judgement<'_>,
    write: &Action<'_>,
    path: &FilePath<'_>,
    protected: &str,
) -> Option<Reach> {
    let Some(folder) = path.folded.full.known() else {
        let may_be = could_be_named(path, protected) || could_be_worked_out(call, path, protected);
        return may_be.then_some(Reach::Possible);
    };
    if !is_above(folder, protected) {
        return None;
    }
    let Some(command) = write.parent.and_then(Subject::command) else { return Some(Reach::Sure) };
    let program = command.name.known()?;
    let is_moved = program == "mv" && is_read_by(call, command, folder);
    // Whatever is put where a folder is missing may bring the protected file with it.
    let is_missing = !Path::new(path.exact.full.known()?).exists();
    let is_replaced = is_missing && program != "mkdir";
    let is_changed = ACCESS_CHANGERS.contains(&program) || REMOVERS.contains(&program);
    (is_changed || is_moved || is_replaced).then_some(Reach::Sure)
}

/// The same for a link that is made to `path`.
fn through_link(
    call: &Judgement<'_>,
    read: &Action<'_>,
    path: &FilePath<'_>,
    protected: &str,
) -> Option<Reach> {
    let source = path.folded.full.known()?;
    if source == protected || is_above(protected, source) {
        return Some(Reach::Sure);
    }
    if !is_above(source, protected) {
        return None;
    }
    let command = read.parent.and_then(Subject::command)?;
    if command.name == "cp" {
        return Some(Reach::Sure);
    }
    // A later call's paths are resolved through the link, but this call's cannot be.
    let writes_too = |other: &Action<'_>| {
        matches!(other.subject, Subject::Path(Access::Write, _))
            && !is_part_of(other, command)
            && other.parent.and_then(Subject::command).is_none_or(|it| it.name != "mkdir")
    };
    call.actions().any(writes_too).then_some(Reach::Possible)
}

/// Whether a path with an unknown name, such as `~/.claude/$X`, is in the folder that holds
/// `protected`. The workspace and the home folder hold too much else for that to mean anything.
fn could_be_named(path: &FilePath<'_>, protected: &str) -> bool {
    let Some((folder, _)) = path.folded.full.rsplit_once('/') else { return false };
    let is_at_top = [path.folded.in_workspace, path.folded.in_home]
        .into_iter()
        .flatten()
        .any(|relative| !relative.contains("/"));
    let is_in_folder = protected.rsplit_once('/').is_some_and(|(own, _)| folder == own);
    !is_at_top
        && is_in_folder
        && protected.starts_with(path.folded.full.known_start())
        && protected.ends_with(path.folded.full.known_end())
}

/// Whether a path with an unknown start leads to `protected`, as `$CODEX_HOME/hooks.json` and
/// `$(which callgate)` do. The hook has the agent's environment.
fn could_be_worked_out(call: &Judgement<'_>, path: &FilePath<'_>, protected: &str) -> bool {
    if !path.folded.full.starts_unknown() {
        return false;
    }
    for (name, value) in env::vars_os() {
        let (name, value) = (name.to_string_lossy(), value.to_string_lossy().to_lowercase());
        let named = [value.trim_end_matches('/'), path.folded.full.known_end()].concat();
        if (named == protected || is_above(protected, &named))
            && expands(call.request().input_json, &name)
        {
            return true;
        }
    }
    let name = protected.rsplit('/').next();
    call.actions().filter_map(|action| action.subject.command()).any(|command| {
        LOCATORS.iter().any(|program| command.name == *program)
            && command.arguments().iter().any(|word| word.text.known() == name)
    })
}

fn makes_links(command: &Command<'_>) -> bool {
    let is_link_option = |word: &str| match word.strip_prefix("--") {
        Some(name) => name.starts_with('l') || name.starts_with("sy"),
        None => word.starts_with('-') && word.contains(['l', 's']),
    };
    let mut words = command.arguments().iter().filter_map(|word| word.text.known());
    command.name == "ln"
        || command.name == "link"
        || (command.name == "cp" && words.any(is_link_option))
}

fn is_above(folder: &str, path: &str) -> bool {
    path.strip_prefix(folder.trim_end_matches('/')).is_some_and(|rest| rest.starts_with('/'))
}

fn is_read_by(call: &Judgement<'_>, command: &Command<'_>, folder: &str) -> bool {
    call.actions().any(|action| {
        matches!(action.subject, Subject::Path(Access::Read, path) if path.folded.full == folder)
            && is_part_of(action, command)
    })
}

pub fn is_part_of(action: &Action<'_>, command: &Command<'_>) -> bool {
    action.parent.and_then(Subject::command).is_some_and(|parent| ptr::addr_eq(parent, command))
}

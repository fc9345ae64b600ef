//! Git commands that make a repository, and so may move the workspace. No word of theirs names the
//! `.git` that they write.

use std::path::{Path, PathBuf};

use callgate_engine::rule::Access;
use callgate_engine::{Command, Role, Subject, Survey};

use super::Stop;
use super::files::{Protected, WORKSPACE};
use super::indirect::is_part_of;
use crate::cli::hook::workspace::MARKER;

/// Each makes a repository of the folder that it is given to write.
const MAKERS: [&str; 4] = ["init", "clone", "worktree", "submodule"];

/// The folders that the call would make repositories of, as far as they are known.
pub fn made_by(call: &Survey<'_>) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for command in call.actions().filter_map(|action| action.subject.command()) {
        let Some(maker) = git_subcommand(command).filter(|it| MAKERS.contains(it)) else {
            continue;
        };
        let mut given = Vec::new();
        for action in call.actions() {
            if let Subject::Path(Access::Write, path) = action.subject
                && action.role != Role::Output
                && is_part_of(action, command)
            {
                given.push(path.exact.full);
            }
        }
        // The folder of `--separate-git-dir` is written too, but is not the root.
        let is_separate = command.text.contains(" --sep");
        if maker == "init" && (given.is_empty() || is_separate) {
            given.push(command.directory);
        }
        folders.extend(given.iter().filter_map(|folder| folder.known()).map(PathBuf::from));
    }
    folders
}

/// Whether a new repository in one of these folders would move the workspace.
pub fn stop(folders: &[PathBuf], files: &[Protected]) -> Option<Stop> {
    for folder in folders {
        // One that is not there yet is not above the agent.
        let Ok(folder) = folder.canonicalize() else { continue };
        let marker = folder.join(MARKER);
        if let Some(file) = files.iter().find(|file| Path::new(&file.path) == marker) {
            return Some(Stop::on_file(Access::Write, &file.path, WORKSPACE, true));
        }
    }
    None
}

fn git_subcommand<'a>(command: &Command<'a>) -> Option<&'a str> {
    if command.name != "git" || command.is_elsewhere {
        return None;
    }
    let mut words = command.arguments().iter();
    while let Some(word) = words.next() {
        if !word.is_option() {
            return word.text.known();
        }
        if command.takes_next(word.text) == Some(true) {
            words.next();
        }
    }
    None
}

//! Which folder is the workspace, where `--workspace` does not say.

use std::path::{self, Path, PathBuf};
use std::{env, fs, io};

use super::agent::Agent;
use super::settings::variable;

/// The workspace of an agent whose event gives `cwd`.
pub fn of(agent: Agent, cwd: &Path) -> io::Result<PathBuf> {
    // An event's `cwd` may follow a `cd`, even into another repository. These stay put.
    let start = match agent {
        Agent::ClaudeCode => variable("CLAUDE_PROJECT_DIR"),
        Agent::Gemini => variable("GEMINI_PROJECT_DIR"),
        Agent::Codex | Agent::Opencode => None,
    };
    around(start.as_deref().unwrap_or(cwd))
}

/// The root of the repository that `start` is in, or else `start` itself.
pub fn around(start: &Path) -> io::Result<PathBuf> {
    let start = path::absolute(start)?;
    Ok(repository(&start).unwrap_or(&start).into())
}

/// The root of the nearest repository. One of dotfiles, which holds the whole home folder, is none.
pub fn repository(start: &Path) -> Option<&Path> {
    for folder in start.ancestors() {
        // In a worktree or a submodule it is a file.
        if folder.join(".git").exists() {
            return (!holds_home(folder)).then_some(folder);
        }
        // What is written before `..` is not above it.
        if folder.ends_with("..") {
            break;
        }
    }
    None
}

fn holds_home(folder: &Path) -> bool {
    let resolved = |path: &Path| fs::canonicalize(path).unwrap_or_else(|_| path.into());
    env::home_dir().is_some_and(|home| resolved(&home).starts_with(resolved(folder)))
}

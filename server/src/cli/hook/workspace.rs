//! Which folder is the workspace.

use std::path::{self, Path, PathBuf};
use std::{env, fs, io};

/// What makes a folder a repository's root. In a worktree or a submodule it is a file.
pub const MARKER: &str = ".git";

/// The folder that `--workspace` names, or the root of the repository that `start` is in, or else
/// `start` itself.
pub fn find(named: Option<&Path>, start: &Path) -> io::Result<PathBuf> {
    if let Some(named) = named {
        return Ok(named.into());
    }
    let start = path::absolute(start)?;
    Ok(repository(&start).unwrap_or(&start).into())
}

/// Each [`MARKER`] that would move the workspace if it were made or removed. `start` is absolute.
pub fn deciding_markers(start: &Path) -> Vec<PathBuf> {
    let outer = start.parent().and_then(repository);
    let mut markers = Vec::new();
    // With no repository around it, `start` is the workspace whether it is one or not.
    if outer.is_some() {
        markers.push(start.join(MARKER));
    }
    if start.join(MARKER).exists() {
        return markers;
    }
    for folder in start.ancestors().skip(1) {
        if holds_home(folder) {
            break;
        }
        markers.push(folder.join(MARKER));
        if Some(folder) == outer {
            break;
        }
    }
    markers
}

/// The root of the nearest repository. One of dotfiles, which holds the whole home folder, is none.
pub fn repository(start: &Path) -> Option<&Path> {
    any_repository(start).filter(|root| !holds_home(root))
}

/// The root of the nearest repository, whatever it holds.
pub fn any_repository(start: &Path) -> Option<&Path> {
    for folder in start.ancestors() {
        if folder.join(MARKER).exists() {
            return Some(folder);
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

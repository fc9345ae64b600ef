//! Which folder is the workspace, where `--workspace` does not say.

use std::path::{self, Path, PathBuf};
use std::{env, fs, io};

/// The root of the repository that `start` is in, or else `start` itself.
pub fn around(start: &Path) -> io::Result<PathBuf> {
    let start = path::absolute(start)?;
    Ok(repository(&start).unwrap_or(&start).into())
}

/// The root of the nearest repository. One of dotfiles, which holds the whole home folder, is none.
pub fn repository(start: &Path) -> Option<&Path> {
    any_repository(start).filter(|root| !holds_home(root))
}

/// The root of the nearest repository, whatever it holds.
pub fn any_repository(start: &Path) -> Option<&Path> {
    for folder in start.ancestors() {
        // In a worktree or a submodule it is a file.
        if folder.join(".git").exists() {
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

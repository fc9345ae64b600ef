//! Paths, normalised without looking at a disk.

mod normalise;
mod resolver;
mod twins;

pub(crate) use normalise::has_drive;
pub use normalise::{below, fold_dots, is_absolute};
pub use resolver::{AddedDirectories, NotAbsolute, PathResolver};

use crate::Text;
use crate::disk::Disk;

/// The caller's view of its disk, which callgate never looks at. Empty means not given.
#[derive(Clone, Copy, Debug, Default)]
pub struct Context<'a> {
    /// The project's root, absolute.
    pub workspace: &'a str,
    /// The working directory; the workspace when empty.
    pub cwd: &'a str,
    /// What `~` stands for, absolute.
    pub home: &'a str,
    /// Paths (files or directories) and what each resolves to through symlinks.
    pub resolved_paths: &'a [(&'a str, &'a str)],
    /// What is there, in the folders that a call goes through.
    pub disk: Disk<'a>,
}

/// A path that a call touches, normalised.
#[derive(Clone, Copy, Debug)]
pub struct FilePath<'a> {
    /// In the letter case that it was given in.
    pub exact: PathForms<'a>,
    /// In lower case.
    pub folded: PathForms<'a>,
    /// It has no gap.
    pub is_known: bool,
    /// A search looks in it, so what is said of all below it is said of it.
    pub is_searched: bool,
    /// The path with its `..` left in, if it had any: after a symlink, `..` leads elsewhere.
    pub with_dots: Option<Text<'a>>,
}

/// A path, from each place that a pattern may be relative to.
#[derive(Clone, Copy, Debug)]
pub struct PathForms<'a> {
    /// Absolute, where the context allows.
    pub full: Text<'a>,
    /// Its other name on macOS, where `/tmp` is `/private/tmp`. The folded forms, which denies go by,
    /// have it wherever the caller is. The exact ones have it only if the context shows macOS.
    pub twin: Option<Text<'a>>,
    /// From the workspace, if it is inside; or from the agent's managed worktree that it is in.
    pub in_workspace: Option<Text<'a>>,
    /// From the workspace itself, if it is in a managed worktree.
    pub through_worktree: Option<Text<'a>>,
    /// From the home directory, if it is inside.
    pub in_home: Option<Text<'a>>,
    /// The workspace, by the name that this path has for it.
    pub workspace: Text<'a>,
}

impl FilePath<'_> {
    /// Whether it is known to be inside the workspace.
    pub fn is_inside(&self) -> bool {
        self.is_known && self.exact.in_workspace.is_some()
    }
}

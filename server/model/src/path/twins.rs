//! Places that go by two names: macOS's `/private` folders, and the worktrees that agents manage.

use super::normalise::below;
use crate::{Scratch, Text};

/// On macOS each is a link to its namesake in `/private`.
const LINKED_FOLDERS: [&str; 3] = ["/tmp", "/var", "/etc"];
/// A path in one of these shows that the caller is on macOS.
const MACOS_FOLDERS: [&str; 4] = ["/Users/", "/Volumes/", "/private/", "/var/folders/"];
/// Where agents keep their worktrees, from the top of a checkout.
const WORKTREE_FOLDERS: [&str; 8] = [
    ".claude/worktrees/",
    ".codex/worktrees/",
    ".cursor/worktrees/",
    ".gemini/worktrees/",
    ".kilo/worktrees/",
    ".kilocode/worktrees/",
    ".qwen/worktrees/",
    ".worktrees/",
];

/// The other name that macOS has for a normalised path, if it has one.
pub(super) fn private_twin<'a>(scratch: Scratch<'a>, path: Text<'a>) -> Option<Text<'a>> {
    let is_linked = |path| LINKED_FOLDERS.iter().any(|it| below(path, Text::new(it)).is_some());
    match path.strip_prefix("/private") {
        Some(short) => is_linked(short).then_some(short),
        None => is_linked(path).then(|| Text::concat(scratch, [Text::new("/private"), path])),
    }
}

pub(super) fn shows_macos(path: Text<'_>) -> bool {
    MACOS_FOLDERS.iter().any(|folder| path.starts_with(folder))
}

/// A path from the top of the workspace, as seen from the innermost managed worktree that it is in.
pub(super) fn in_checkout(mut path: Text<'_>) -> Text<'_> {
    while path.starts_with(".")
        && let Some(named) = WORKTREE_FOLDERS.iter().find_map(|folder| path.strip_prefix(folder))
    {
        path = named.split_once('/').map_or(Text::default(), |(_name, rest)| rest);
    }
    path
}

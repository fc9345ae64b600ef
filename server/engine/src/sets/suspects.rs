//! With no view of the disk: the paths of a set at which a rule says that a file is.

use callgate_model::path::below;
use callgate_model::sets::FileSet;
use callgate_model::{Budget, PathResolver, Text};

use super::names;
use crate::pattern::{Anchor, FILLER, Piece, Place, pieces_of_glob, sample};

/// What it costs to make a path, besides its text.
const PATH_STEPS: usize = 128;

/// Makes the paths that are worth trying for one set. Not all of them are in it.
pub(crate) struct Suspects<'s, 'a> {
    set: &'s FileSet<'a>,
    paths: &'s PathResolver<'a>,
    /// The segments of its glob.
    glob: Vec<Vec<Piece>>,
    /// What its filters say that the names of its files are like.
    names: Vec<Vec<Piece>>,
}

impl<'s, 'a> Suspects<'s, 'a> {
    pub fn new(set: &'s FileSet<'a>, paths: &'s PathResolver<'a>) -> Self {
        let budget = paths.scratch().budget;
        let mut glob = Vec::new();
        for segment in set.glob.split('/').filter(|segment| !segment.is_empty()) {
            glob.extend(pieces_of_glob(segment, budget).pop());
        }
        let names = names::asked_for(set.walk.picks, budget);
        Self { set, paths, glob, names }
    }

    /// The paths for one place, each from the top of the set.
    pub fn at(&self, place: &Place) -> Vec<String> {
        let mut found = Vec::new();
        if place.is_unlikely && (self.glob.is_empty() || !place.plainest.starts_with('.')) {
            return found;
        }
        let top = self.set.top();
        let workspace =
            if top.exact.workspace.is_empty() { self.dot() } else { top.exact.workspace };
        match place.anchor {
            Anchor::Root => self.add_from(Text::default(), place, &mut found),
            Anchor::Home => self.add_from(self.paths.home(), place, &mut found),
            Anchor::Workspace(parents) => {
                let up = self.paths.scratch().arena.alloc_str(&"../".repeat(parents.into()));
                self.add_from(self.paths.join(workspace, Text::new(up)), place, &mut found);
                if let Some(worktree) = self.worktree().filter(|_| parents == 0) {
                    self.add_from(worktree, place, &mut found);
                }
            }
            Anchor::Anywhere => {
                for base in [workspace, self.paths.home()].into_iter().chain(self.worktree()) {
                    let folder = Text::new(if place.is_ssh_key() { ".ssh" } else { "" });
                    self.add_from(self.paths.join(base, folder), place, &mut found);
                }
                self.add_around_top(place, &mut found);
            }
        }
        found
    }

    /// The top of the managed worktree that the set is in, from which rules hold afresh.
    fn worktree(&self) -> Option<Text<'a>> {
        let top = self.set.top().exact;
        let within = top.through_worktree.and(top.in_workspace)?;
        let (worktree, _) = top.full.split_at(top.full.len().checked_sub(within.len())?)?;
        Some(worktree.trim_end_matches(&['/']))
    }

    /// What the working directory is called where there is no workspace.
    fn dot(&self) -> Text<'a> {
        let here = Text::new(".");
        self.paths.locate(here, Text::default()).first().map_or(here, |path| path.exact.full)
    }

    /// A place that may be anywhere is tried in the folder of a glob, and where the set's own path
    /// spells its start: `~/.aws` for `*.aws/credentials`.
    fn add_around_top(&self, place: &Place, found: &mut Vec<String>) {
        let mut base = self.set.top().exact.full;
        for _ in place.plainest.matches('/') {
            let Some((parent, _)) = base.rsplit_once('/') else { break };
            base = parent;
            self.add_from(base, place, found);
        }
        // Globs such as `*` and `*.*` ask for no name in particular.
        let asks_for_name = |glob: &Vec<Piece>| {
            glob.first() != Some(&Piece::Star) || sample(glob, "").contains(char::is_alphanumeric)
        };
        let needs_name = place.is_ssh_key() || place.only_asks;
        let has_glob = self.glob.last().is_some_and(|it| !needs_name || asks_for_name(it));
        if !has_glob && (place.folder.is_some() || !self.names.iter().any(asks_for_name)) {
            return;
        }
        let mut folder = String::new();
        self.add_within(&folder, place, found);
        for segment in self.glob.iter().take(self.glob.len().saturating_sub(1)) {
            folder = joined(&folder, &sample(segment, FILLER));
            self.add_within(&folder, place, found);
        }
    }

    /// Tries a place from the directory `base`, or from the root if that is empty.
    fn add_from(&self, base: Text<'a>, place: &Place, found: &mut Vec<String>) {
        let (scratch, top) = (self.paths.scratch(), self.set.top());
        if scratch.charge(PATH_STEPS + base.len() + top.exact.full.len()).is_err() {
            return;
        }
        // Nearly always the set is the base or is within it, so no path need be made to tell.
        let base = if base == "." { Text::default() } else { base.folded(scratch) };
        let top = if top.folded.full == "." { Text::default() } else { top.folded.full };
        if let Some(within) = inside(base, top) {
            let rest = within.to_string();
            return self.add_within(&rest, place, found);
        }
        let Some(start) = inside(top, base).and_then(Text::known) else { return };
        let start = start.trim_end_matches('/');
        let Some(head) = place.plainest.get(..start.len()) else { return };
        if head.eq_ignore_ascii_case(start) {
            let mut all = Vec::new();
            self.add_within("", place, &mut all);
            for path in all {
                let rest = path.get(start.len()..).and_then(|rest| rest.strip_prefix('/'));
                found.extend(rest.or((path.len() == start.len()).then_some("")).map(String::from));
            }
        }
    }

    /// Adds the paths of a place from `base`, which is itself given from the top of the set.
    fn add_within(&self, base: &str, place: &Place, found: &mut Vec<String>) {
        let scratch = self.paths.scratch();
        let mut add = |path: String| {
            let steps = PATH_STEPS + (4 + found.len() / 16) * path.len() + 2 * found.len();
            if scratch.charge(steps).is_ok() && !found.contains(&path) {
                found.push(path);
            }
            !scratch.budget.is_empty()
        };
        let plainest = joined(base, &place.plainest);
        if let Some(folder) = &place.folder {
            // Any name will do there, so it may be one that the set asks for.
            let (folder, mut tail) = (joined(base, folder), String::new());
            for segment in self.glob.iter().rev() {
                tail = joined(&sample(segment, FILLER), &tail);
                if !add(joined(&folder, &tail)) {
                    return;
                }
            }
            // An ask on `.git/**` is no reason to suspect a `*.pyc` there.
            for name in self.names.iter().filter(|_| place.is_literal && !place.only_asks) {
                add(joined(&folder, &sample(name, FILLER)));
            }
        }
        let (folder, name) = plainest.rsplit_once('/').unwrap_or(("", &plainest));
        for glob in self.glob.last().into_iter().chain(&self.names) {
            if scratch.charge(glob.len() * (4 + name.len())).is_err() {
                return;
            }
            for name in overlaid(glob, name, scratch.budget) {
                add(joined(folder, &name));
            }
        }
        add(plainest);
    }
}

/// What is left of `path` below `folder`, where an empty one is the start of every path.
fn inside<'p>(path: Text<'p>, folder: Text<'_>) -> Option<Text<'p>> {
    if !folder.is_empty() {
        return below(path, folder).filter(|_| !path.is_empty());
    }
    Some(path)
}

fn joined(folder: &str, rest: &str) -> String {
    match (folder, rest) {
        ("", only) | (only, "") => only.into(),
        _ => format!("{}/{rest}", folder.trim_end_matches('/')),
    }
}

/// The names that a glob gives with its stars empty, if its other wildcards help to spell `name`:
/// `server.pem` for `server.pe?` and `.pem`.
fn overlaid(glob: &[Piece], name: &str, budget: &Budget) -> Vec<String> {
    let mut names = Vec::new();
    if !glob.iter().any(|piece| matches!(piece, Piece::One(_))) {
        return names;
    }
    let fixed = Vec::from_iter(glob.iter().copied().filter(|piece| *piece != Piece::Star));
    let length = name.chars().count();
    // A star does not match a leading dot.
    let start = if glob.first() == Some(&Piece::Star) { FILLER } else { "" };
    for (at, window) in fixed.windows(length.max(1)).enumerate() {
        let fits = |(piece, wanted): (&Piece, char)| match piece {
            Piece::Literal(character) => character.eq_ignore_ascii_case(&wanted),
            _ => true,
        };
        if window.iter().zip(name.chars()).all(fits)
            && budget.charge(PATH_STEPS + 4 * glob.len()).is_ok()
        {
            let (before, rest) = fixed.split_at(at);
            let after = rest.split_at(window.len()).1;
            names.push([start, &sample(before, ""), name, &sample(after, "")].concat());
        }
    }
    names
}

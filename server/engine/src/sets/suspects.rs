//! With no view of the disk: the paths of a set at which a rule says that a file is.

use bumpalo::collections::Vec as List;
use callgate_model::path::below;
use callgate_model::sets::FileSet;
use callgate_model::{Budget, PathResolver, Text};

use super::leads::Demands;
use super::names;
use super::places::{Lead, Places, Shape, levels};
use crate::pattern::{Anchor, FILLER, Piece, Place, pieces_of_glob, sample};

/// What it costs to make a path, besides its text.
const PATH_STEPS: usize = 128;
/// What it costs to find a place by a lead, and to put it in order.
const FOUND_STEPS: usize = 16;

/// Makes the paths that are worth trying for one set. Not all of them are in it.
pub(crate) struct Suspects<'s, 'a> {
    set: &'s FileSet<'a>,
    paths: &'s PathResolver<'a>,
    /// The segments of its glob.
    glob: Vec<Vec<Piece>>,
    /// What its filters say that the names of its files are like.
    names: Vec<Vec<Piece>>,
    demands: Demands<'s, 'a>,
}

/// Where the path of a place starts, as seen from the top of a set.
#[derive(Clone, Copy)]
pub(crate) enum Start<'a> {
    /// In this folder of the set.
    Within(&'a str),
    /// Above the set, which this leads down to.
    Above(&'a str),
}

impl<'s, 'a> Suspects<'s, 'a> {
    pub fn new(set: &'s FileSet<'a>, paths: &'s PathResolver<'a>) -> Self {
        let budget = paths.scratch().budget;
        let mut glob = Vec::new();
        for segment in set.glob.split('/').filter(|segment| !segment.is_empty()) {
            glob.extend(pieces_of_glob(segment, budget).pop());
        }
        let names = names::asked_for(set.walk.picks, budget);
        let changes_names = glob.last().into_iter().chain(&names).any(|it| can_be_overlaid(it));
        Self { set, paths, glob, names, demands: Demands::new(set, changes_names, budget) }
    }

    /// The places that the set may have, in order, each with where it is to be tried.
    pub fn among<'p>(
        &self,
        places: &'p Places,
    ) -> impl Iterator<Item = (&'p Place, &'a [Start<'a>])> + use<'p, 'a> {
        let budget = self.paths.scratch().budget;
        let mut found = Vec::new();
        for group in &places.groups {
            let starts = self.starts(group.shape);
            let mut find = |lead| {
                let before = found.len();
                if budget.charge(group.steps(lead)).is_ok() {
                    group.find(lead, |number| found.push((number, starts)));
                    let _ = budget.charge(FOUND_STEPS * (found.len() - before));
                }
            };
            for start in starts {
                match *start {
                    Start::Above(down) => find(Lead::Starts(down)),
                    Start::Within(folder) => {
                        self.demands
                            .leads(group.shape, levels(folder))
                            .into_iter()
                            .for_each(&mut find);
                    }
                }
            }
        }
        found.sort_by_key(|(number, _)| *number);
        found.dedup_by_key(|(number, _)| *number);
        found.into_iter().filter_map(|(number, starts)| Some((places.all.get(number)?, starts)))
    }

    /// The paths for one place, each from the top of the set.
    pub fn at(&self, place: &Place, starts: &[Start<'_>]) -> Vec<String> {
        let mut found = Vec::new();
        for start in starts {
            match *start {
                Start::Within(folder) => self.add_within(folder, place, &mut found),
                Start::Above(down) => self.add_above(down, place, &mut found),
            }
        }
        found
    }

    /// Where places of this shape are tried.
    pub(super) fn starts(&self, shape: Shape) -> &'a [Start<'a>] {
        if shape.is_unlikely && (self.glob.is_empty() || !shape.is_hidden) {
            return &[];
        }
        let (top, arena) = (self.set.top(), self.paths.scratch().arena);
        let workspace =
            if top.exact.workspace.is_empty() { self.dot() } else { top.exact.workspace };
        let mut starts = List::new_in(arena);
        match shape.anchor {
            Anchor::Root => starts.extend(self.start_at(Text::default())),
            Anchor::Home => starts.extend(self.start_at(self.paths.home())),
            Anchor::Workspace(parents) => {
                let up = arena.alloc_str(&"../".repeat(parents.into()));
                starts.extend(self.start_at(self.paths.join(workspace, Text::new(up))));
                if let Some(worktree) = self.worktree().filter(|_| parents == 0) {
                    starts.extend(self.start_at(worktree));
                }
            }
            Anchor::Anywhere => {
                for base in [workspace, self.paths.home()].into_iter().chain(self.worktree()) {
                    let folder = Text::new(if shape.is_ssh_key { ".ssh" } else { "" });
                    starts.extend(self.start_at(self.paths.join(base, folder)));
                }
                self.add_starts_around_top(shape, &mut starts);
            }
        }
        starts.into_bump_slice()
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
    fn add_starts_around_top(&self, shape: Shape, starts: &mut List<'a, Start<'a>>) {
        let mut base = self.set.top().exact.full;
        for _ in 0..shape.slashes {
            let Some((parent, _)) = base.rsplit_once('/') else { break };
            base = parent;
            starts.extend(self.start_at(base));
        }
        // Globs such as `*` and `*.*` ask for no name in particular.
        let asks_for_name = |glob: &Vec<Piece>| {
            glob.first() != Some(&Piece::Star) || sample(glob, "").contains(char::is_alphanumeric)
        };
        let needs_name = shape.is_ssh_key || shape.only_asks;
        let has_glob = self.glob.last().is_some_and(|it| !needs_name || asks_for_name(it));
        if !has_glob && (shape.is_open || !self.names.iter().any(asks_for_name)) {
            return;
        }
        let (scratch, mut folder) = (self.paths.scratch(), "");
        starts.push(Start::Within(folder));
        for segment in self.glob.iter().take(self.glob.len().saturating_sub(1)) {
            if scratch.charge(PATH_STEPS + 4 * folder.len() + segment.len()).is_err() {
                return;
            }
            folder = scratch.arena.alloc_str(&joined(folder, &sample(segment, FILLER)));
            starts.push(Start::Within(folder));
        }
    }

    /// Where the directory `base` is, or the root if that is empty. None if it is beside the set.
    fn start_at(&self, base: Text<'a>) -> Option<Start<'a>> {
        let (scratch, top) = (self.paths.scratch(), self.set.top());
        scratch.charge(PATH_STEPS + base.len() + top.exact.full.len()).ok()?;
        let base = if base == "." { Text::default() } else { base.folded(scratch) };
        let top = if top.folded.full == "." { Text::default() } else { top.folded.full };
        if let Some(within) = inside(base, top) {
            let shown = || &*scratch.arena.alloc_str(&within.to_string());
            return Some(Start::Within(within.known().unwrap_or_else(shown)));
        }
        Some(Start::Above(inside(top, base)?.known()?.trim_end_matches('/')))
    }

    /// Adds the paths of a place that go `down` to the top of the set, from there on.
    fn add_above(&self, down: &str, place: &Place, found: &mut Vec<String>) {
        let Some(head) = place.plainest.get(..down.len()) else { return };
        if head.eq_ignore_ascii_case(down) {
            let mut all = Vec::new();
            self.add_within("", place, &mut all);
            for path in all {
                let rest = path.get(down.len()..).and_then(|rest| rest.strip_prefix('/'));
                found.extend(rest.or((path.len() == down.len()).then_some("")).map(String::from));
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
        _ => [folder.trim_end_matches('/'), "/", rest].concat(),
    }
}

fn can_be_overlaid(glob: &[Piece]) -> bool {
    glob.iter().any(|piece| matches!(piece, Piece::One(_)))
}

/// The names that a glob gives with its stars empty, if its other wildcards help to spell `name`:
/// `server.pem` for `server.pe?` and `.pem`.
fn overlaid(glob: &[Piece], name: &str, budget: &Budget) -> Vec<String> {
    let mut names = Vec::new();
    if !can_be_overlaid(glob) {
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

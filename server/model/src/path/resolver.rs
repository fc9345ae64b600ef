//! Finds where a path leads, from a request's context.

use bumpalo::collections::Vec as List;
use smallvec::SmallVec;

use super::normalise::{below, fold_below, from_windows, has_drive, is_absolute, is_normal};
use super::twins::{in_checkout, private_twin, shows_macos};
use super::{Context, FilePath, PathForms};
use crate::{Scratch, Text};

/// What a path costs to place, besides its text.
const PATH_STEPS: usize = 256;
/// What each of its bytes costs: it is scanned, compared and copied several times.
const BYTE_STEPS: usize = 8;
/// The same, where it has to be taken apart into segments.
const FOLD_STEPS: usize = 16;

const HERE: Text<'static> = Text::new(".");

/// A request's context, normalised.
#[derive(Clone, Copy, Debug)]
pub struct PathResolver<'a> {
    scratch: Scratch<'a>,
    /// Its name is empty when not given. Relative paths then stay relative.
    workspace: Root<'a>,
    /// Its name is `~` when not given.
    home: Root<'a>,
    cwd: Text<'a>,
    /// What `.` stands for when there is no workspace, if the caller said.
    dot: Option<Text<'a>>,
    is_windows: bool,
    is_macos: bool,
    added: Option<&'a dyn AddedDirectories>,
    /// Paths and what they resolve to, sorted.
    links: &'a [(Text<'a>, Text<'a>)],
}

/// The directories that a policy has judged like the workspace.
pub trait AddedDirectories: std::fmt::Debug {
    /// Whether the path is in one of them.
    fn cover(&self, path: &FilePath<'_>) -> bool;
}

/// The workspace or the home directory.
#[derive(Clone, Copy, Debug, Default)]
struct Root<'a> {
    name: Text<'a>,
    folded: Text<'a>,
    /// What it resolves to. It is the same directory by those names.
    targets: &'a [Text<'a>],
}

/// This field of a context is not an absolute path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NotAbsolute(pub &'static str);

impl<'a> PathResolver<'a> {
    /// Normalises a context.
    pub fn new(scratch: Scratch<'a>, context: &Context<'a>) -> Result<Self, NotAbsolute> {
        let Context { workspace, cwd, home, resolved_paths, .. } = *context;
        let is_windows =
            [workspace, cwd].iter().any(|path| has_drive(path) || path.starts_with(r"\\"));
        let mut this = Self {
            scratch,
            workspace: Root::default(),
            home: Root { name: Text("~"), folded: Text("~"), targets: &[] },
            cwd: HERE,
            dot: None,
            is_windows,
            is_macos: [workspace, cwd, home].into_iter().map(Text).any(shows_macos),
            added: None,
            links: &[],
        };
        if !home.is_empty() {
            this.home = this.root("context.home", home)?;
        }
        if workspace.is_empty() {
            let cwd = this.join(HERE, Text(cwd));
            if is_absolute(cwd) { this.dot = Some(cwd) } else { this.cwd = cwd }
        } else {
            this.workspace = this.root("context.workspace", workspace)?;
            let is_at_top = cwd == workspace;
            this.cwd = this.join(this.workspace.name, Text(if is_at_top { "" } else { cwd }));
        }
        if !resolved_paths.is_empty() {
            this.read_links(resolved_paths);
        }
        Ok(this)
    }

    /// This context, with more directories that count as its workspace.
    pub fn with_added(self, added: &'a dyn AddedDirectories) -> Self {
        Self { added: Some(added), ..self }
    }

    fn root(&self, field: &'static str, path: &'a str) -> Result<Root<'a>, NotAbsolute> {
        let name = self.join(HERE, Text(path));
        let is_fit = is_absolute(name) && name.is_known();
        // A name that the budget could not pay for is no fault of the caller's. The call is held.
        if !is_fit && !self.scratch.budget.is_empty() {
            return Err(NotAbsolute(field));
        }
        Ok(Root { name, folded: name.folded(self.scratch), targets: &[] })
    }

    fn read_links(&mut self, resolved_paths: &[(&'a str, &'a str)]) {
        let mut links = List::new_in(self.scratch.arena);
        for &(path, target) in resolved_paths {
            if self.scratch.charge(PATH_STEPS + FOLD_STEPS * path.len()).is_err() {
                break;
            }
            let path = self.in_full(self.join(self.cwd, Text(path)));
            let target = self.join(self.cwd, Text(target));
            self.is_macos |= private_twin(self.scratch, path) == Some(target);
            links.push((path, target));
        }
        links.sort_unstable();
        links.dedup();
        self.links = links.into_bump_slice();
        let targets =
            |root: Root<'a>| &*self.scratch.arena.alloc_slice_copy(&self.resolve(root.name));
        (self.workspace.targets, self.home.targets) = (targets(self.workspace), targets(self.home));
    }

    /// Whether the caller is on Windows.
    pub fn is_windows(&self) -> bool {
        self.is_windows
    }

    /// The memory and the budget that it works with.
    pub fn scratch(&self) -> Scratch<'a> {
        self.scratch
    }

    /// Where a call starts: absolute, or relative when there is no workspace.
    pub fn cwd(&self) -> Text<'a> {
        self.cwd
    }

    /// The home directory, or `~` when it is not given.
    pub fn home(&self) -> Text<'a> {
        self.home.name
    }

    /// Whether a call starts at the top of its workspace.
    pub fn starts_at_top(&self) -> bool {
        self.cwd == self.workspace.name || self.cwd == HERE
    }

    /// `path`, as seen from the normalised `directory`, normalised.
    pub fn join(&self, directory: Text<'a>, mut path: Text<'a>) -> Text<'a> {
        if path.is_empty() {
            return directory;
        }
        let steps = if self.is_windows { 4 * FOLD_STEPS } else { BYTE_STEPS };
        if self.scratch.charge(steps * path.len()).is_err() {
            return Text::UNKNOWN;
        }
        if self.is_windows {
            path = Text(self.scratch.arena.alloc_str(&from_windows(path.0)));
        }
        let (base, rest) = self.split_base(directory, path);
        // The usual `./src` and `src/` need not be taken apart.
        let name = rest.strip_prefix("./").unwrap_or(rest);
        let name = name.strip_suffix("/").unwrap_or(name);
        if (name.is_empty() || name == HERE) && !base.is_empty() {
            return base;
        }
        if is_normal(name.0) {
            return match base.0 {
                "." => name,
                "/" if path.starts_with("/") && name.len() + 1 == path.len() => path,
                _ => Text::join(
                    self.scratch,
                    [base, name],
                    if base.ends_with("/") { "" } else { "/" },
                ),
            };
        }
        match self.scratch.charge(FOLD_STEPS * (base.len() + rest.len())) {
            Ok(()) => Text(self.scratch.arena.alloc_str(&fold_below(base.0, rest.0))),
            Err(_) => Text::UNKNOWN,
        }
    }

    /// The normalised directory that `path` starts from, and the rest of it.
    fn split_base(&self, directory: Text<'a>, path: Text<'a>) -> (Text<'a>, Text<'a>) {
        if let Some(rest) = path.strip_prefix("/") {
            return (Text("/"), rest);
        }
        if self.is_windows
            && has_drive(path.0)
            && let Some(drive_and_rest) = path.split_at("C:/".len())
        {
            return drive_and_rest;
        }
        if !path.starts_with("~") && !path.starts_unknown() {
            return (directory, path);
        }
        match path.split_once('/') {
            None if path == "~" => (self.home.name, Text::default()),
            None if path.starts_unknown() => (path, Text::default()),
            None => (directory, path),
            Some((Text("~"), rest)) => (self.home.name, rest),
            Some((first, rest)) if first.starts_unknown() => (first, rest),
            // Another user's home.
            Some((_, rest)) => (Text::UNKNOWN, rest),
        }
    }

    /// Where `path` leads from `directory`: as spelt, and then through each symlink that is known.
    /// Nowhere, if the budget has run out.
    pub fn locate(&self, directory: Text<'a>, path: Text<'a>) -> SmallVec<[&'a FilePath<'a>; 2]> {
        let mut found = SmallVec::<[&FilePath<'_>; 2]>::new();
        let Some(spelt) = self.place(self.join(directory, path)) else { return found };
        if path.contains("..") && path.split(&['/']).any(|segment| segment == "..") {
            let (base, rest) = self.split_base(directory, path);
            spelt.with_dots = Some(Text::join(self.scratch, [base, rest], "/"));
        }
        let spelt = &*spelt;
        found.push(spelt);
        if !self.links.is_empty() {
            let targets = self.resolve(spelt.exact.full).into_iter();
            found.extend(targets.filter_map(|target| Some(&*self.place(target)?)));
        }
        found
    }

    /// Whether `path` is known to stay inside the workspace or a directory that is added to it, by
    /// every name that it has.
    pub fn is_inside(&self, directory: Text<'a>, path: Text<'a>) -> bool {
        let places = self.locate(directory, path);
        let is_added = |place| self.added.is_some_and(|added| added.cover(place));
        !places.is_empty()
            && places.iter().all(|place| place.is_inside() || (place.is_known && is_added(place)))
    }

    /// A normalised path in each of its forms.
    fn place(&self, path: Text<'a>) -> Option<&'a mut FilePath<'a>> {
        let roots = 1 + self.workspace.targets.len() + self.home.targets.len();
        self.scratch.charge(PATH_STEPS + roots * BYTE_STEPS * path.len()).ok()?;
        let full = self.in_full(path);
        let (mut workspace, mut home) = (self.workspace, self.home);
        if roots > 1 || self.is_windows {
            (workspace, home) = (self.as_named_by(workspace, path), self.as_named_by(home, path));
        }
        let folded_full = full.folded(self.scratch);
        let folded = if is_relative(path) { path.folded(self.scratch) } else { folded_full };
        let twin = if self.is_macos { private_twin(self.scratch, full) } else { None };
        let folded_twin = private_twin(self.scratch, folded_full);
        Some(self.scratch.arena.alloc_with(|| FilePath {
            exact: forms(path, full, twin, workspace.name, home.name),
            folded: forms(folded, folded_full, folded_twin, workspace.folded, home.folded),
            is_known: full.is_known(),
            is_searched: false,
            with_dots: None,
        }))
    }

    /// A normalised path, made absolute if the context allows.
    fn in_full(&self, path: Text<'a>) -> Text<'a> {
        match self.dot {
            Some(dot) if is_relative(path) => self.join(dot, path),
            _ => path,
        }
    }

    /// `root` by the name that `path` has for it: through a link, or on Windows in another case.
    fn as_named_by(&self, root: Root<'a>, path: Text<'a>) -> Root<'a> {
        if below(path, root.name).is_some() {
            return root;
        }
        let start = path.split_at(root.name.len()).map(|(start, _)| start);
        let recased = start.filter(|it| self.is_windows && it.0.eq_ignore_ascii_case(root.name.0));
        let linked = root.targets.iter().copied().find(|target| below(path, *target).is_some());
        match recased.or(linked) {
            Some(name) => Root { name, folded: name.folded(self.scratch), ..root },
            None => root,
        }
    }

    /// What a path resolves to, by the entries for it or else for its nearest directory.
    fn resolve(&self, path: Text<'a>) -> Vec<Text<'a>> {
        let mut targets = Vec::new();
        let mut next = Some(path);
        while let Some(link) = next
            && targets.is_empty()
            && self.scratch.charge(PATH_STEPS + link.len()).is_ok()
        {
            let first = self.links.partition_point(|(other, _)| *other < link);
            let entries = self.links.iter().skip(first).take_while(|(other, _)| *other == link);
            let Some(rest) = below(path, link) else { break };
            for &(_, target) in entries {
                if self.scratch.charge(PATH_STEPS + link.len()).is_err() {
                    break;
                }
                targets.push(self.join(target, rest));
            }
            next = link.rsplit_once('/').map(|(directory, _)| directory);
        }
        targets
    }
}

fn forms<'a>(
    path: Text<'a>,
    full: Text<'a>,
    twin: Option<Text<'a>>,
    workspace: Text<'a>,
    home: Text<'a>,
) -> PathForms<'a> {
    let stays_below = |rest: &Text<'_>| below(*rest, Text("..")).is_none();
    let within = |root| below(full, root).or_else(|| below(twin?, root));
    let from_top = match path {
        _ if !workspace.is_empty() => within(workspace),
        HERE => Some(Text::default()),
        _ => Some(path).filter(|path| is_relative(*path) && stays_below(path)),
    };
    let in_workspace = from_top.map(in_checkout);
    PathForms {
        full,
        twin,
        in_workspace,
        through_worktree: from_top
            .filter(|_| from_top.map(Text::len) != in_workspace.map(Text::len)),
        in_home: within(home).filter(stays_below),
        workspace,
    }
}

fn is_relative(path: Text<'_>) -> bool {
    !is_absolute(path) && !path.starts_with("~") && !path.starts_unknown()
}

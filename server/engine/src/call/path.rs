//! Paths, normalised without looking at a disk.

use bumpalo::Bump;
use bumpalo::collections::String as Text;
use smallvec::SmallVec;

use crate::text::{UNKNOWN, fold};
use crate::{Context, InvalidRequest};

/// A request's context, normalised.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub arena: &'a Bump,
    /// Empty when not given. Relative paths then stay relative.
    workspace: &'a str,
    /// Where a call starts: absolute, or `.` when there is no workspace.
    pub cwd: &'a str,
    /// What `.` stands for when there is no workspace, if the caller said.
    dot: &'a str,
    /// `~` when not given.
    pub home: &'a str,
    windows: bool,
    /// Paths and what they resolve to, sorted.
    links: &'a [(&'a str, &'a str)],
}

/// A path, in each form that a pattern may be relative to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place<'a> {
    pub exact: Spelling<'a>,
    /// In lower case.
    pub folded: Spelling<'a>,
    /// No part of it is unknown.
    pub known: bool,
    /// A search looks in it, so what is said of all below it is said of it.
    pub is_searched: bool,
    /// The path with its `..` left in, if it had any: after a symlink, `..` leads elsewhere.
    pub winding: Option<&'a str>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Spelling<'a> {
    /// Absolute, where the context allows.
    pub full: &'a str,
    pub in_workspace: Option<&'a str>,
    pub in_home: Option<&'a str>,
    pub workspace: &'a str,
}

impl Place<'_> {
    pub fn is_inside(&self) -> bool {
        self.known && self.exact.in_workspace.is_some()
    }
}

impl<'a> Site<'a> {
    pub fn new(arena: &'a Bump, context: &Context<'a>) -> Result<Self, InvalidRequest> {
        let Context { workspace, cwd, home, resolved_paths } = *context;
        let windows =
            [workspace, cwd].iter().any(|path| has_drive(path) || path.starts_with(r"\\"));
        let mut site =
            Self { arena, workspace: "", cwd: ".", dot: "", home: "~", windows, links: &[] };
        if !home.is_empty() {
            site.home = site.absolute("context.home", home)?;
        }
        if !workspace.is_empty() {
            site.workspace = site.absolute("context.workspace", workspace)?;
            site.cwd = site.join(site.workspace, cwd);
        } else if is_absolute(site.join(".", cwd)) {
            site.dot = site.join(".", cwd);
        } else {
            site.cwd = site.join(".", cwd);
        }
        let links = arena.alloc_slice_fill_iter(resolved_paths.iter().map(|(path, target)| {
            (site.locate(site.cwd, path).exact.full, site.join(site.cwd, target))
        }));
        links.sort_unstable();
        Ok(Self { links, ..site })
    }

    fn absolute(&self, field: &'static str, path: &'a str) -> Result<&'a str, InvalidRequest> {
        let path = self.join(".", path);
        let problem = || InvalidRequest { field, problem: "must be an absolute path".into() };
        (is_absolute(path) && !path.contains(UNKNOWN)).then_some(path).ok_or_else(problem)
    }

    /// Whether a call starts at the top of its workspace.
    pub fn starts_at_root(&self) -> bool {
        self.cwd == self.workspace || self.cwd == "."
    }

    /// `path`, as seen from the normalised `directory`, normalised.
    pub fn join(&self, directory: &'a str, mut path: &'a str) -> &'a str {
        if path.is_empty() {
            return directory;
        }
        if self.windows {
            path = self.arena.alloc_str(&from_windows(path));
        }
        let (base, rest) = self.split_base(directory, path);
        match base {
            _ if !is_normal(rest) => {}
            "/" => return path,
            "." => return rest,
            _ if !base.ends_with('/') => return crate::text::join(self.arena, [base, rest], "/"),
            _ => {}
        }
        let mut full = Text::with_capacity_in(base.len() + rest.len() + 1, self.arena);
        full.push_str(if base == "." { "" } else { base });
        for segment in rest.split('/').filter(|segment| !matches!(*segment, "" | ".")) {
            let start = if segment == ".." { full.rfind('/').map_or(0, |at| at + 1) } else { 0 };
            let last = full.get(start..).unwrap_or_default();
            if segment == ".." && last.is_empty() && start > 0 {
                continue;
            } else if segment == ".." && !matches!(last, "" | ".." | "~") && !last.contains(UNKNOWN)
            {
                let root =
                    if is_absolute(&full) { full.find('/').map_or(0, |at| at + 1) } else { 0 };
                full.truncate(start.saturating_sub(1).max(root));
            } else {
                if !full.is_empty() && !full.ends_with('/') {
                    full.push('/');
                }
                full.push_str(segment);
            }
        }
        if full.is_empty() { "." } else { full.into_bump_str() }
    }

    /// The normalised directory that `path` starts from, and the rest of it.
    fn split_base(&self, directory: &'a str, path: &'a str) -> (&'a str, &'a str) {
        let (first, rest) = path.split_once(['/']).unwrap_or((path, ""));
        match first {
            "" => ("/", rest),
            "~" => (self.home, rest),
            _ if first.starts_with(UNKNOWN) => (first, rest),
            _ if self.windows && has_drive(path) => path.split_at_checked(3).unwrap_or((path, "")),
            // Another user's home.
            _ if first.starts_with('~') && path.contains('/') => ("\0", rest),
            _ => (directory, path),
        }
    }

    pub fn locate(&self, directory: &'a str, path: &'a str) -> &'a Place<'a> {
        let winds = !is_normal(path.trim_start_matches('/'))
            && path.split('/').any(|segment| segment == "..");
        let winding = winds.then(|| {
            let (base, rest) = self.split_base(directory, path);
            crate::text::join(self.arena, [base, rest], "/")
        });
        self.arena.alloc(Place { winding, ..self.place(self.join(directory, path)) })
    }

    fn place(&self, path: &'a str) -> Place<'a> {
        // A workspace or home that is reached through a link is the same by either name.
        let [workspace, home] = [self.workspace, self.home].map(|top| {
            let real = self.resolve(top).find(|real| below(path, real).is_some());
            let recased =
                path.get(..top.len()).filter(|it| self.windows && it.eq_ignore_ascii_case(top));
            recased.or(real).filter(|_| below(path, top).is_none()).unwrap_or(top)
        });
        let unrooted = !is_absolute(path) && !path.starts_with(['~', UNKNOWN]);
        let full = if unrooted && !self.dot.is_empty() { self.join(self.dot, path) } else { path };
        let spell = |path: &'a str, full: &'a str, workspace: &'a str, home: &'a str| {
            let in_workspace = match path {
                _ if !workspace.is_empty() => below(full, workspace),
                "." => Some(""),
                _ => (unrooted && below(path, "..").is_none()).then_some(path),
            };
            let in_home = below(full, home).filter(|rest| below(rest, "..").is_none());
            Spelling { full, in_workspace, in_home, workspace }
        };
        let lower = |text| fold(self.arena, text);
        let folded = lower(full);
        let folded_path = if unrooted { lower(path) } else { folded };
        Place {
            exact: spell(path, full, workspace, home),
            folded: spell(folded_path, folded, lower(workspace), lower(home)),
            known: !full.contains(UNKNOWN),
            is_searched: false,
            winding: None,
        }
    }

    /// The place, and each place that the caller says it resolves to.
    pub fn ends(&self, place: &'a Place<'a>) -> SmallVec<[&'a Place<'a>; 2]> {
        let mut ends: SmallVec<[&Place<'_>; 2]> = smallvec::smallvec![place];
        for target in self.resolve(place.exact.full) {
            ends.push(self.arena.alloc(self.place(target)));
        }
        ends
    }

    /// What a path resolves to, by the entries for it or else for its nearest directory.
    fn resolve(&self, path: &'a str) -> impl Iterator<Item = &'a str> {
        let entries = |key: &'a str| {
            let first = self.links.partition_point(|(link, _)| *link < key);
            self.links.iter().skip(first).take_while(move |(link, _)| *link == key)
        };
        let start = (!self.links.is_empty()).then_some(path);
        let mut ancestors = std::iter::successors(start, |path| Some(path.rsplit_once('/')?.0));
        let nearest = ancestors.find(|key| entries(key).next().is_some());
        let found = nearest.into_iter().flat_map(entries);
        found.map(move |(link, target)| self.join(target, below(path, link).unwrap_or_default()))
    }
}

/// What is left of `path` below `directory`: nothing for the directory itself.
pub(crate) fn below<'p>(path: &'p str, directory: &str) -> Option<&'p str> {
    let rest = path.strip_prefix(directory)?;
    if rest.is_empty() || directory.ends_with('/') { Some(rest) } else { rest.strip_prefix('/') }
}

/// Whether a path plainly has no empty, `.` or `..` segment, as nearly all have none.
fn is_normal(path: &str) -> bool {
    let bytes = path.as_bytes();
    let is_odd = |at: usize| {
        let rest = bytes.get(at..).unwrap_or_default();
        matches!(rest, [] | [b'/', ..] | [b'.'] | [b'.', b'/' | b'.', ..])
    };
    !is_odd(0) && !bytes.iter().enumerate().any(|(at, &byte)| byte == b'/' && is_odd(at + 1))
}

pub(crate) fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || has_drive(path)
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic())
}

/// One spelling for the many that Windows takes to mean the same file.
fn from_windows(path: &str) -> String {
    let path = path.strip_prefix(r"\\?\").unwrap_or(path);
    let segments = path.split(['/', '\\']).enumerate().map(|(index, segment)| match segment {
        "." | ".." => segment.to_owned(),
        _ if index == 0 && segment.len() == 2 && segment.ends_with(':') => segment.to_uppercase(),
        // What follows a colon names a stream of the file.
        _ => segment.split(':').next().unwrap_or_default().trim_end_matches(['.', ' ']).to_owned(),
    });
    segments.collect::<Vec<_>>().join("/")
}

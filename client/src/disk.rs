//! Looks at this machine's disk for a server, which never looks at one itself.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use ignore::overrides::{Override, OverrideBuilder};
use ignore::{DirEntry, Walk, WalkBuilder};

use crate::v1::{Look, Seen};

/// All the looks of one call go through this many names at most, in this much time.
const MAX_ENTRIES: usize = 200_000;
const MAX_TIME: Duration = Duration::from_secs(2);
/// The most paths that a server takes in one answer, and the longest.
const MAX_FOUND: usize = 256;
const MAX_PATH_BYTES: usize = 4096;

/// Answers the looks of one call. It reads names and ignore files, and no other file's content.
/// For a folder that is given to git, it asks `git ls-files` what is tracked there.
///
/// [`Client::decide`](crate::Client::decide) calls this for a request that has `can_look`.
pub fn look(looks: &[Look]) -> Vec<Seen> {
    let mut bound = Bound { entries_left: MAX_ENTRIES, deadline: Instant::now() + MAX_TIME };
    let mut answers = Vec::new();
    for look in looks {
        let seen = Seen { id: look.id.clone(), complete: true, ..Seen::default() };
        let mut search = Search { look, bound: &mut bound, seen };
        let got_to_end = search.run().is_some();
        answers.push(Seen { complete: got_to_end && search.seen.complete, ..search.seen });
    }
    answers
}

struct Bound {
    entries_left: usize,
    deadline: Instant,
}

/// One look. Each method gives `None` if the look has to stop short.
struct Search<'s> {
    look: &'s Look,
    bound: &'s mut Bound,
    seen: Seen,
}

impl Search<'_> {
    fn run(&mut self) -> Option<()> {
        let root = PathBuf::from(&self.look.root);
        // An earlier command of the line may make a root that is not there yet.
        root.try_exists().ok().filter(|exists| *exists)?;
        let mut starts = vec![root];
        for step in &self.look.steps {
            starts = self.step(&starts, step)?;
        }
        for start in starts {
            self.walk_from(&start)?;
        }
        Some(())
    }

    fn count_entry(&mut self) -> Option<()> {
        self.bound.entries_left = self.bound.entries_left.checked_sub(1)?;
        (Instant::now() < self.bound.deadline).then_some(())
    }

    /// What is in these folders and has a name that matches, as with one segment of a shell's glob.
    fn step(&mut self, folders: &[PathBuf], pattern: &str) -> Option<Vec<PathBuf>> {
        let mut matching = Vec::new();
        for folder in folders.iter().filter(|folder| folder.is_dir()) {
            let Ok(entries) = fs::read_dir(folder) else {
                self.seen.complete = false;
                continue;
            };
            for entry in entries {
                self.count_entry()?;
                let entry = entry.ok()?;
                if matches(pattern, &entry.file_name().to_string_lossy().to_lowercase()) {
                    matching.push(entry.path());
                }
            }
        }
        Some(matching)
    }

    fn walk_from(&mut self, start: &Path) -> Option<()> {
        if self.look.stops_at_links && start.is_symlink() {
            let real = fs::canonicalize(start.parent()?).ok()?.join(start.file_name()?);
            return self.note(start, &real, false);
        }
        let real_start = fs::canonicalize(start).unwrap_or_else(|_| start.into());
        let is_folder = start.is_dir();
        self.note(start, &real_start, is_folder)?;
        if !is_folder || self.look.depth == 0 {
            return Some(());
        }
        if self.look.takes_tracked && self.note_tracked(start, &real_start).is_none() {
            self.seen.complete = false;
        }
        // Where each folder on the way down really is.
        let mut real_folders = vec![real_start];
        for entry in self.walker(start)? {
            self.count_entry()?;
            let entry = match entry {
                Ok(entry) if entry.depth() == 0 => continue,
                Ok(entry) => entry,
                Err(error) => {
                    // A link that dangles or loops hides nothing.
                    let kind = error.io_error().map(std::io::Error::kind);
                    self.seen.complete &= kind.is_none_or(|kind| kind == ErrorKind::NotFound);
                    continue;
                }
            };
            real_folders.truncate(entry.depth());
            let mut real = real_folders.last()?.join(entry.file_name());
            let mut is_folder = is_dir(&entry);
            if entry.path_is_symlink() && (self.look.follows_links || self.look.opens_links) {
                real = fs::canonicalize(&real).unwrap_or(real);
                is_folder = real.is_dir();
            }
            let (name, names) =
                (entry.file_name().to_string_lossy().to_lowercase(), &self.look.names);
            if names.is_empty() || names.iter().any(|pattern| matches(pattern, &name)) {
                self.note(entry.path(), &real, is_folder)?;
            }
            real_folders.push(real);
        }
        Some(())
    }

    /// Notes the files that were committed before they were ignored, which a walk passes over.
    fn note_tracked(&mut self, start: &Path, real_start: &Path) -> Option<()> {
        self.count_entry()?;
        // A repository's own settings could name a program to run as its monitor.
        let mut git = Command::new("git");
        git.args(["-c", "core.fsmonitor=", "-C"]).arg(start);
        git.args(["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"]);
        let listed = git.output().ok().filter(|output| output.status.success())?;
        for name in String::from_utf8_lossy(&listed.stdout).split_terminator('\0') {
            self.count_entry()?;
            self.note(&start.join(name), &real_start.join(name), false)?;
        }
        Some(())
    }

    fn walker(&self, start: &Path) -> Option<Walk> {
        let look = self.look;
        let mut walker = WalkBuilder::new(start);
        walker.standard_filters(false).hidden(look.skips_hidden).follow_links(look.follows_links);
        walker.max_depth(usize::try_from(look.depth).ok()).parents(!look.ignore_files.is_empty());
        for file in &look.ignore_files {
            match file.as_str() {
                ".gitignore" => walker.git_ignore(true).git_exclude(true).git_global(true),
                ".ignore" => walker.ignore(true),
                other => walker.add_custom_ignore_filename(other),
            };
        }
        if look.names_override {
            walker.overrides(overrides(start, &look.names)?);
        }
        let skipped = look.skipped_folders.clone();
        walker.filter_entry(move |entry| {
            let name = entry.file_name().to_string_lossy();
            !is_dir(entry) || !skipped.iter().any(|pattern| matches(pattern, &name))
        });
        Some(walker.build())
    }

    /// Adds a path to the answer if it is wanted, by its own name or by its `real` one.
    fn note(&mut self, path: &Path, real: &Path, is_folder: bool) -> Option<()> {
        let look = self.look;
        let mut from_root = with_slashes(path.strip_prefix(&look.root).ok()?);
        let root = if look.root_alias.is_empty() { &look.root } else { &look.root_alias };
        let called = [root.trim_end_matches('/'), &from_root].join("/");
        let target = if real == path { String::new() } else { with_slashes(real) };
        let is_wanted = |path: &str| {
            let path = path.trim_end_matches('/').to_lowercase();
            !path.is_empty() && look.wanted.iter().any(|pattern| matches(pattern, &path))
        };
        if !is_wanted(&called) && !is_wanted(&target) {
            return Some(());
        }
        if is_folder {
            from_root.push('/');
        }
        if self.seen.found.len() == MAX_FOUND || from_root.len().max(target.len()) > MAX_PATH_BYTES
        {
            return None;
        }
        self.seen.found.insert(from_root, target);
        Some(())
    }
}

fn is_dir(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_dir())
}

fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Takes in these names even where they are hidden or ignored.
fn overrides(start: &Path, names: &[String]) -> Option<Override> {
    let mut builder = OverrideBuilder::new(start);
    builder.case_insensitive(true).ok()?;
    for name in names {
        builder.add(&format!("**/{}", name.replace(['[', ']', '{', '}', '\\', ' '], "?"))).ok()?;
    }
    builder.build().ok()
}

/// Whether `text` matches a pattern in which `*` is any text, and nothing else is special.
fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let Some(mut text) = text.strip_prefix(start).and_then(|it| it.strip_suffix(end)) else {
        return false;
    };
    for part in middle.split('*') {
        let Some((_, after)) = text.split_once(part) else { return false };
        text = after;
    }
    true
}

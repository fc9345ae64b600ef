//! How each kind of program picks files and leaves them out, by its own manual.

use callgate_model::path::below;
use callgate_model::program::Kind;
use callgate_model::sets::{Filter, Hidden, Links, Manner, Overrides, Walk};
use callgate_model::{Command, Scratch, Text, Word};

use super::{find, pathspecs};
use crate::reading::Reading;

/// What a filter costs to make, besides its text.
const FILTER_STEPS: usize = 200;

/// The filters of one command, as they are read.
struct Filters<'a, 'r> {
    scratch: Scratch<'a>,
    command: &'r Command<'a>,
    reading: &'r Reading<'a>,
    picks: Filter<'a>,
    prunes: Filter<'a>,
    overrides: Overrides,
}

/// The walk that a command makes, and whether that is all that picks its files.
pub(super) fn walk_of<'a>(
    scratch: Scratch<'a>,
    command: &Command<'a>,
    reading: &Reading<'a>,
) -> (Walk<'a>, bool) {
    let walk = unfiltered(command, reading);
    let is_exact = reading.habit(|it| it.exact) != Some(false);
    let bytes = command.text.len() + FILTER_STEPS * command.words.len();
    let is_filter = |(kind, _): &&(Kind, Word<'_>)| {
        use Kind::{Exclude, ExcludeFolder, Extension, FileType, Name, Regex};
        matches!(kind, Name | Exclude | ExcludeFolder | Extension | FileType | Regex)
    };
    let count = reading.values().iter().filter(is_filter).count();
    if scratch.charge(bytes).is_err() || count > Filter::MAX_TESTS {
        return (walk, false);
    }
    let (picks, prunes) = (Filter::Always, Filter::Never);
    let mut filters =
        Filters { scratch, command, reading, picks, prunes, overrides: Overrides::Nothing };
    match walk.manner {
        Manner::Plain | Manner::Tool => return (walk, is_exact),
        Manner::Find => return find::walk_of(scratch, command, walk),
        Manner::Grep => filters.grep(),
        Manner::Rg => filters.rg(),
        Manner::Fd => filters.fd(),
        Manner::Ag | Manner::Diff => filters.by_name(),
        Manner::Tar => filters.tar(),
        Manner::Zip => filters.zip(),
        Manner::Rsync => filters.rsync(),
        Manner::Git => filters.git(),
    }
    let (picks, prunes) = (scratch.arena.alloc(filters.picks), scratch.arena.alloc(filters.prunes));
    (Walk { picks, prunes, overrides: filters.overrides, ..walk }, is_exact)
}

/// The walk that the table gives a command, before its filters.
fn unfiltered(command: &Command<'_>, reading: &Reading<'_>) -> Walk<'static> {
    let manner = reading.habit(|it| it.manner).unwrap_or(Manner::Plain);
    let given = reading.all(Kind::Depth).last().and_then(|it| it.text.known()?.parse::<u32>().ok());
    let depth = match reading.has_habit(|it| it.recurses) {
        // ag counts from 0.
        true if manner == Manner::Ag => given.map(|depth| depth.saturating_add(1)),
        true => given.or(reading.habit(|it| it.depth)),
        false => Some(0),
    };
    let skips_ignored = reading.has_habit(|it| it.skips_ignored);
    let ignore_files: &[&str] = match manner {
        _ if !skips_ignored => &[],
        Manner::Rg => &[".gitignore", ".ignore", ".rgignore"],
        Manner::Fd => &[".gitignore", ".ignore", ".fdignore"],
        Manner::Ag => &[".gitignore", ".ignore"],
        _ => &[".gitignore"],
    };
    let is_unrestricted = manner == Manner::Rg && !skips_ignored && times_unrestricted(command) > 1;
    let skips_hidden = reading.has_habit(|it| it.skips_hidden) && !is_unrestricted;
    Walk {
        depth: depth.unwrap_or(u32::MAX),
        hidden: if skips_hidden { Hidden::Skipped } else { Hidden::Taken },
        ignore_files,
        links: if reading.has_habit(|it| it.follows_links) {
            Links::Followed
        } else {
            Links::Skipped
        },
        stops_at_links: reading.has_sure_habit(command, |it| it.stops_at_links),
        filters_operands: !matches!(manner, Manner::Rg | Manner::Fd | Manner::Ag | Manner::Diff),
        manner,
        ..Walk::NONE
    }
}

/// ripgrep's second `-u` takes in hidden files.
fn times_unrestricted(command: &Command<'_>) -> usize {
    let times = |word: &Word<'_>| match word.text.encoded() {
        b"--unrestricted" => 1,
        [b'-', b'-', ..] => 0,
        [b'-', letters @ ..] => letters.iter().filter(|letter| **letter == b'u').count(),
        _ => 0,
    };
    command.arguments().iter().map(times).sum()
}

pub(super) fn leaves_some_out(walk: &Walk<'_>) -> bool {
    *walk.picks != Filter::Always || *walk.prunes != Filter::Never || walk.hidden != Hidden::Taken
}

/// How a program spells, to its own filters, the folder that was `typed` in `cwd`.
pub(super) fn spelling<'a>(
    manner: Manner,
    typed: Text<'a>,
    full: Text<'a>,
    cwd: Text<'a>,
) -> Text<'a> {
    match manner {
        Manner::Git => below(full, cwd).unwrap_or(typed),
        Manner::Rg => below(typed, cwd).unwrap_or(typed),
        Manner::Zip | Manner::Fd if typed == "." || typed == "./" => Text::default(),
        Manner::Zip => typed.strip_prefix("./").unwrap_or(typed),
        Manner::Fd => Text::UNKNOWN,
        Manner::Rsync => typed.after_last(&['/']),
        _ => typed,
    }
}

/// A glob whose braces stand for themselves, as most programs take them. None if it has a gap.
pub(super) fn quote_braces<'a>(scratch: Scratch<'a>, glob: Text<'a>) -> Option<&'a str> {
    if !glob.contains_any(&['{', '}']) {
        return glob.known();
    }
    glob.replace(scratch, "{", "[{]".into()).replace(scratch, "}", "[}]".into()).known()
}

impl<'a> Filters<'a, '_> {
    fn test(&self, glob: Text<'a>, test: fn(&'a str) -> Filter<'a>) -> Filter<'a> {
        quote_braces(self.scratch, glob).map_or(Filter::Unknown, test)
    }

    fn any_of(&self, kind: Kind, test: impl Fn(Text<'a>) -> Filter<'a>) -> Option<Filter<'a>> {
        self.reading.all(kind).map(|it| test(it.text)).reduce(|all, it| all.or(self.scratch, it))
    }

    fn require(&mut self, test: Option<Filter<'a>>) {
        self.picks = self.picks.and(self.scratch, test.unwrap_or(Filter::Always));
    }

    fn leave_out_files(&mut self, test: Filter<'a>) {
        self.require(Some(test.negated(self.scratch)));
    }

    /// Leaves out a file, or a folder with all that is in it.
    fn leave_out(&mut self, test: Filter<'a>) {
        self.leave_out_files(test);
        self.prunes = self.prunes.or(self.scratch, test);
    }

    fn joined(&self, parts: &[Text<'a>]) -> Text<'a> {
        Text::concat(self.scratch, parts.iter().copied())
    }

    /// The last option that matches wins. If none does, a file is in unless the first includes.
    fn grep(&mut self) {
        let mut is_first = true;
        for (kind, word) in self.reading.values() {
            match kind {
                Kind::Name => {
                    let others = if is_first { Filter::Never } else { self.picks };
                    self.picks = self.included_by_grep(word.text).or(self.scratch, others);
                }
                Kind::Exclude => self.leave_out_files(self.test(word.text, Filter::Name)),
                Kind::ExcludeFolder => {
                    let test = self.test(word.text.trim_end_matches(&['/']), Filter::Name);
                    self.prunes = self.prunes.or(self.scratch, test);
                }
                _ => {}
            }
            is_first &= !matches!(kind, Kind::Name | Kind::Exclude);
        }
    }

    /// On an operand, `--include` is tried on each end of the path, and not only on the name.
    fn included_by_grep(&self, glob: Text<'a>) -> Filter<'a> {
        let (scratch, by_name) = (self.scratch, self.test(glob, Filter::Name));
        if !self.reading.all(Kind::Read).any(|operand| operand.is_glob) {
            return by_name;
        }
        let later = self.test(self.joined(&["*/".into(), glob]), Filter::Path);
        let by_path = self.test(glob, Filter::Path).or(scratch, later);
        by_name.or(scratch, Filter::MinDepth(1).negated(scratch).and(scratch, by_path))
    }

    fn rg(&mut self) {
        let globs = Vec::from_iter(self.reading.all(Kind::Name).map(|word| word.text));
        let walk = Walk::NONE.with_ripgrep_globs(self.scratch, &globs);
        (self.picks, self.prunes) = (*walk.picks, *walk.prunes);
        self.overrides = walk.overrides;
        // A glob that includes has the last word, whatever the types.
        if walk.overrides == Overrides::Nothing && self.reading.has(Kind::FileType) {
            self.require(self.any_of(Kind::FileType, |name| self.of_type(name)));
            self.overrides = Overrides::Hidden;
        }
    }

    /// The files of a type. Those of one that the table does not list may be any that are not hidden.
    fn of_type(&self, name: Text<'a>) -> Filter<'a> {
        let types = self.reading.habit(|it| it.types.as_ref());
        let listed = name.known().and_then(|name| types?.get(name));
        let Some(glob) = listed else {
            let visible =
                Filter::Name(".*").negated(self.scratch).and(self.scratch, Filter::Unknown);
            return self.with_extension(name).or(self.scratch, visible);
        };
        Filter::Name(glob)
    }

    fn with_extension(&self, extension: Text<'a>) -> Filter<'a> {
        let glob = self.joined(&["*.".into(), extension.trim_start_matches(&['.'])]);
        self.test(glob, Filter::Name)
    }

    fn fd(&mut self) {
        let scratch = self.scratch;
        let with_braces = |glob: Text<'a>| glob.known().map_or(Filter::Unknown, Filter::Name);
        self.require(self.any_of(Kind::Regex, |it| self.of_regex(it).in_any_case(scratch)));
        self.require(self.any_of(Kind::Name, |it| with_braces(it).in_any_case(scratch)));
        self.require(
            self.any_of(Kind::Extension, |it| self.with_extension(it).in_any_case(scratch)),
        );
        self.require(self.any_of(Kind::FileType, |name| match name.encoded() {
            b"f" | b"file" => Filter::IsFolder.negated(scratch),
            b"d" | b"dir" | b"directory" => Filter::IsFolder,
            _ => Filter::Unknown,
        }));
        self.require(Some(Filter::MinDepth(1)));
        for glob in self.reading.all(Kind::Exclude) {
            let test = glob.text.known().map(|glob| Filter::of_ignore_glob(scratch, glob));
            self.leave_out(test.unwrap_or(Filter::Unknown));
        }
    }

    /// The test of a regular expression on a name, if it is plain enough to be a glob.
    fn of_regex(&self, regex: Text<'a>) -> Filter<'a> {
        let Some(regex) = regex.known() else { return Filter::Unknown };
        let (start, regex) = regex.strip_prefix('^').map_or(("*", regex), |rest| ("", rest));
        let (end, regex) = regex.strip_suffix('$').map_or(("*", regex), |rest| ("", rest));
        let (mut glob, mut characters) = (String::from(start), regex.chars().peekable());
        let mut is_in_group = false;
        while let Some(character) = characters.next() {
            match character {
                '.' if characters.next_if_eq(&'*').is_some() => glob.push('*'),
                '.' => glob.push('?'),
                '\\' if characters.next_if_eq(&'.').is_some() => glob.push('.'),
                '(' | ')' if is_in_group == (character == ')') => {
                    is_in_group = !is_in_group;
                    glob.push(if is_in_group { '{' } else { '}' });
                }
                '|' if is_in_group => glob.push(','),
                _ if character.is_alphanumeric() || "-_ ".contains(character) => {
                    glob.push(character)
                }
                _ => return Filter::Unknown,
            }
        }
        match glob + end {
            glob if glob == "*?*" || glob.bytes().all(|byte| byte == b'*') => Filter::Always,
            glob => Filter::Name(self.scratch.arena.alloc_str(&glob)),
        }
    }

    fn by_name(&mut self) {
        for (kind, word) in self.reading.values() {
            match kind {
                Kind::Exclude => self.leave_out(self.test(word.text, Filter::Name)),
                Kind::ExcludeFolder => {
                    self.prunes = self.prunes.or(self.scratch, self.test(word.text, Filter::Name));
                }
                // It is tried on the whole path, so only its end is sure to be about the name.
                Kind::Regex if word.text.ends_with("$") => {
                    self.require(Some(self.of_regex(word.text)))
                }
                Kind::Regex => self.require(Some(Filter::Unknown)),
                _ => {}
            }
        }
    }

    /// A pattern may match from any `/` on. To GNU tar it applies only to the operands after it.
    fn tar(&mut self) {
        let words = self.command.arguments();
        let last_place = |text: Text<'_>| words.iter().rposition(|word| word.text == text);
        let first_operand = self.reading.all(Kind::Read).filter_map(|it| last_place(it.text)).min();
        let before = words.split_at(first_operand.unwrap_or(words.len())).0;
        let in_time = before.iter().filter(|word| word.text.before_first(&['=']) == "--exclude");
        for glob in self.reading.all(Kind::Exclude).take(in_time.count()) {
            let test = if glob.text.contains_any(&['/', '*']) {
                let later = self.test(self.joined(&["*/".into(), glob.text]), Filter::Path);
                self.test(glob.text, Filter::Path).or(self.scratch, later)
            } else {
                self.test(glob.text, Filter::Name)
            };
            self.leave_out(test);
        }
    }

    /// A pattern is for the whole name in the archive, and no folder is pruned.
    fn zip(&mut self) {
        let of_path = |it: Text<'a>| self.test(it.strip_prefix("./").unwrap_or(it), Filter::Path);
        let (included, excluded) =
            (self.any_of(Kind::Name, of_path), self.any_of(Kind::Exclude, of_path));
        self.require(included);
        self.leave_out_files(excluded.unwrap_or(Filter::Never));
    }

    /// The first rule that matches wins, for a file and for each folder above it.
    fn rsync(&mut self) {
        let (scratch, mut excluded) = (self.scratch, Filter::Never);
        for (kind, word) in self.reading.values().iter().rev() {
            let (excludes, test) = match kind {
                Kind::Exclude => (true, self.of_rsync_pattern(word.text)),
                Kind::Name => (false, self.of_rsync_pattern(word.text)),
                Kind::Regex if let Some(pattern) = word.text.strip_prefix("- ") => {
                    (true, self.of_rsync_pattern(pattern))
                }
                Kind::Regex => (false, Filter::Unknown),
                _ => continue,
            };
            excluded = match excludes {
                true => test.or(scratch, excluded),
                false => test.negated(scratch).and(scratch, excluded),
            };
        }
        self.leave_out(excluded);
    }

    fn of_rsync_pattern(&self, pattern: Text<'a>) -> Filter<'a> {
        let has_folder = pattern.trim_end_matches(&['/']).contains("/");
        let start = if has_folder && !pattern.starts_with("/") { "**/" } else { "" };
        match quote_braces(self.scratch, self.joined(&[start.into(), pattern])) {
            Some(glob) if !glob.contains("***") => Filter::of_ignore_glob(self.scratch, glob),
            _ => Filter::Unknown,
        }
    }

    fn git(&mut self) {
        let scratch = self.scratch;
        let words = self.command.arguments().iter();
        for test in
            words.filter_map(|it| pathspecs::excluded_by(scratch, it.text)).take(Filter::MAX_TESTS)
        {
            self.leave_out_files(test);
        }
    }
}

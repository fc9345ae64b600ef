//! The sets of files that a command touches: globs, folders that it goes through, and what another
//! command has found for it.

mod filters;
mod find;
mod finders;
mod pathspecs;

use callgate_model::path::fold_dots;
use callgate_model::program::{Kind, Prints};
use callgate_model::sets::{FileSet, Links, Manner, Walk};
use callgate_model::text::WILDCARDS;
use callgate_model::{Access, Command, Subject, Text, Unknown, Word};
use smallvec::SmallVec;

use super::Interpreter;
use super::files::is_file;
use super::run::Process;
use super::scope::Stream;
pub(super) use finders::Finder;

/// Ends a working directory that stands for any folder below it, as with `find -execdir`.
pub(super) const ANY_FOLDER: &str = "/**";

/// What a set costs to make, besides its text.
const SET_STEPS: usize = 400;

type Sets<'a> = SmallVec<[FileSet<'a>; 2]>;

impl<'a> Interpreter<'a, '_> {
    /// Adds the sets among a command's operands and options.
    pub(super) fn add_sets(&mut self, process: &Process<'a, '_>) {
        let Process { command, reading, cwd, .. } = *process;
        let recurses =
            reading.has_habit(|it| it.recurses) || reading.has_habit(|it| it.in_every_folder);
        let stands_for_many = |word: &Word<'_>| word.is_glob || word.found.is_some();
        if recurses || command.words.iter().any(stands_for_many) || cwd.ends_with(ANY_FOLDER) {
            self.add_walks(process);
        }
    }

    #[inline(never)]
    fn add_walks(&mut self, process: &Process<'a, '_>) {
        let Process { command, reading, cwd, .. } = *process;
        if reading.edits() && reading.prints() == Some(Prints::Paths) {
            for set in self.found_sets(command, reading, cwd) {
                // To delete a link leaves its target alone.
                let links =
                    if set.walk.links == Links::Opened { Links::Skipped } else { set.walk.links };
                let walk = Walk { links, ..set.walk };
                self.add_set(process, FileSet { access: Access::Write, walk, ..set });
            }
        }

        let (walk, is_exact) = filters::walk_of(self.scratch, command, reading);
        let shows_content = !reading.has_habit(|it| it.only_names);
        for (kind, word) in reading.values() {
            let Some(file) = self.named_file(process, *kind, word.text) else { continue };
            let path = word.part(file.path);
            for &access in file.accesses.iter().filter(|it| shows_content || **it != Access::Read) {
                let sets = match (kind, walk.manner) {
                    (Kind::Maybe | Kind::Object, Manner::Git) => {
                        self.pathspec_sets(access, cwd, word, &path, walk)
                    }
                    (Kind::Read, _) if reading.has_habit(|it| it.in_every_folder) => {
                        self.sets_in_every_folder(cwd, &path)
                    }
                    (Kind::Read | Kind::Write | Kind::Edit, _) => {
                        self.sets_at(access, cwd, &path, walk)
                    }
                    _ => self.sets_at(access, cwd, &path, Walk::NONE),
                };
                for set in sets {
                    self.add_set(process, FileSet { is_sure: set.is_sure && is_exact, ..set });
                }
            }
            if self.is_over_budget() {
                return;
            }
        }
        if let Some(path) = self.implied_operand(process, walk).filter(|_| shows_content) {
            let is_exact = is_exact && !reading.has(Kind::Read);
            for set in self.sets_at(Access::Read, cwd, &path, walk) {
                self.add_set(process, FileSet { is_sure: set.is_sure && is_exact, ..set });
            }
        }
        if let Some(target) = reading.all(Kind::Target).next() {
            self.add_copies(process, target, walk);
        }
    }

    /// What a path's last name matches in its folder and in each below, as `findstr /s` takes it.
    fn sets_in_every_folder(&mut self, cwd: Text<'a>, path: &Word<'a>) -> Sets<'a> {
        let text = path.text.replace(self.scratch, "\\", "/".into());
        let name = text.after_last(&['/']);
        let folder = text.split_at(text.len() - name.len()).map_or(Text::default(), |it| it.0);
        // To Windows, this matches a name with no dot too.
        let name = if name == "*.*" || name == "." { "*".into() } else { name };
        let glob = path.part(Text::concat(self.scratch, [folder, "**/".into(), name]));
        let mut sets = self.sets_at(Access::Read, cwd, &Word { is_glob: true, ..glob }, Walk::NONE);
        sets.iter_mut().for_each(|set| set.glob_matches_hidden = true);
        sets
    }

    /// Adds the set that a word such as a redirect's target stands for, if it is one.
    pub(super) fn add_glob_sets(&mut self, access: Access, cwd: Text<'a>, target: &Word<'a>) {
        for set in self.sets_at(access, cwd, target, Walk::NONE) {
            self.actions.add_set(set);
        }
    }

    /// If `path` is a glob, notes that the actions from `first_action` on stand for what it matches.
    pub(super) fn tie_to_glob(&mut self, first_action: usize, cwd: Text<'a>, path: &Word<'a>) {
        if !path.is_glob || self.actions.may_change_disk || self.shell.is_of_windows() {
            return;
        }
        // A set is only near to what is meant by a gap, a `..` or a word that may yet be split.
        if !path.is_known() || path.text.contains("..") || path.text.has_whitespace() {
            return;
        }
        let sets = match path.found {
            Some(_) => self.sets_found_for(Access::Read, path, Walk::NONE),
            None => Some(self.sets_at(Access::Read, cwd, path, Walk::NONE)),
        };
        if let Some(sets) = sets {
            self.actions.set_stands_for(first_action, &sets);
        }
    }

    /// Adds all that may be in a folder, as where it is mounted or unpacked onto. As with git and
    /// build tools, the whole project is no set.
    pub(super) fn add_folder_set(
        &mut self,
        process: &Process<'a, '_>,
        access: Access,
        folder: &Word<'a>,
    ) {
        let walk = Walk { depth: u32::MAX, ..Walk::NONE };
        for set in self.sets_at(access, process.cwd, folder, walk) {
            if !set.folder.exact.in_workspace.is_some_and(Text::is_empty) {
                self.add_set(process, FileSet { is_sure: false, ..set });
            }
        }
    }

    /// Notes a command after which a `*` may match a leading dot.
    pub(super) fn note_glob_options(&mut self, command: &Command<'a>) {
        let names_option = |word: &Word<'a>| {
            let text = word.text.folded(self.scratch);
            ["dotglob", "globdots", "glob_dots", "globignore"].iter().any(|it| text.contains(it))
        };
        let sets_options = matches!(
            command.name.encoded(),
            b"shopt" | b"setopt" | b"set" | b"bash" | b"zsh" | b"export" | b"declare" | b"env"
        );
        self.globs_match_hidden |= (sets_options && command.words.iter().any(names_option))
            || command.risky_assignments().any(|assignment| names_option(&assignment.word));
    }

    fn add_set(&mut self, process: &Process<'a, '_>, set: FileSet<'a>) {
        let is_sure = set.is_sure && !process.scope.is_only_possible;
        let parent = Some(Subject::Command(process.command));
        self.actions.add_set(FileSet { is_sure, parent, ..set });
    }

    /// What a program goes through though no word names it: the working directory of a search, or
    /// the paths on the input of an archiver.
    fn implied_operand(&self, process: &Process<'a, '_>, walk: Walk<'a>) -> Option<Word<'a>> {
        let Process { reading, scope, .. } = *process;
        if walk.depth == 0 || !reading.opens_operands() {
            return None;
        }
        let has_input = scope.is_piped || !scope.input.is_empty();
        match (walk.manner, scope.input) {
            (Manner::Tar | Manner::Zip | Manner::Rsync, Stream::Paths(paths)) => {
                paths.first().copied()
            }
            (Manner::Tar | Manner::Zip | Manner::Rsync, Stream::Rewritten(_)) => {
                Some(scope.input.line())
            }
            _ if !reading.all(Kind::Read).all(|it| may_be_absent(it, scope.wrapper)) => None,
            (Manner::Grep, _) => Some(Word::known(".")),
            (Manner::Rg | Manner::Ag, _) if !has_input => Some(Word::known(".")),
            _ => None,
        }
    }

    /// The sets that a walk from `path` makes. There are none if it stands for just one file.
    fn sets_at(
        &mut self,
        access: Access,
        cwd: Text<'a>,
        path: &Word<'a>,
        walk: Walk<'a>,
    ) -> Sets<'a> {
        if let Some(found) = self.sets_found_for(access, path, walk) {
            return found;
        }
        let is_in_any_folder = cwd.ends_with(ANY_FOLDER) && !path.text.starts_with_any(&['/', '~']);
        if (!path.is_glob && walk.depth == 0 && !is_in_any_folder) || !is_file(path.text) {
            return Sets::new();
        }
        match cwd.strip_suffix(ANY_FOLDER).filter(|_| is_in_any_folder) {
            Some(top) => {
                let text = Text::concat(self.scratch, ["**/".into(), path.text]);
                let mut sets =
                    self.walks_from(access, top, &Word { text, is_glob: true, ..*path }, walk);
                sets.iter_mut().for_each(|set| set.glob_matches_hidden = true);
                sets
            }
            None => self.walks_from(access, cwd, path, walk),
        }
    }

    /// A set for each name that the folder of `path` has.
    fn walks_from(
        &mut self,
        access: Access,
        cwd: Text<'a>,
        path: &Word<'a>,
        walk: Walk<'a>,
    ) -> Sets<'a> {
        if !self.pay(SET_STEPS + 16 * path.text.len()) {
            return Sets::new();
        }
        let (start, glob) = if path.is_glob { self.split_glob(path.text) } else { (path.text, "") };
        // To Windows' shells a leading dot hides nothing.
        let glob_matches_hidden = self.globs_match_hidden || self.shell.is_of_windows();
        // No name that grep is told to leave out matches an operand that ends in a slash.
        let filters_operands =
            walk.filters_operands && !(walk.manner == Manner::Grep && path.text.ends_with("/"));
        // A `/` after a link leads through it, and a gap may end in one.
        let stops_at_links = walk.stops_at_links
            && !glob.is_empty()
            && path.is_known()
            && !path.text.ends_with("/")
            && !path.text.ends_with(".");
        let walk = Walk { filters_operands, stops_at_links, ..walk };
        let mut sets = Sets::new();
        for folder in self.actions.locate(cwd, start) {
            let spelling = filters::spelling(walk.manner, start, folder.exact.full, cwd);
            let set = FileSet::new(access, folder, Walk { spelling, ..walk });
            sets.push(FileSet { glob, glob_matches_hidden, ..set });
        }
        sets
    }

    /// The folder that a glob spells out, and the rest of it, in which a gap is one more star.
    fn split_glob(&self, path: Text<'a>) -> (Text<'a>, &'a str) {
        let start = path.before_first(WILDCARDS).rsplit_once('/').map_or(0, |(it, _)| it.len() + 1);
        let Some((folder, glob)) = path.split_at(start) else { return (path, "") };
        let glob = glob.fill_gaps(self.scratch, "*").known().unwrap_or("*");
        if glob.bytes().all(|byte| !matches!(byte, b'/' | b'{' | b'}' | b'\\')) {
            return (folder, glob);
        }
        let segments = fold_dots(glob.split('/'));
        let (parents, rest) =
            segments.split_at(segments.iter().take_while(|it| **it == "..").count());
        let parents = Text::new(self.scratch.arena.alloc_str(&"../".repeat(parents.len())));
        let end = if glob.ends_with('/') && !rest.is_empty() { "/" } else { "" };
        let glob =
            self.scratch.arena.alloc_str(&(rest.join("/").replace(['{', '}', '\\'], "?") + end));
        (Text::concat(self.scratch, [folder, parents]), glob)
    }

    /// The files that `cp` and its like make in their target.
    #[cold]
    fn add_copies(&mut self, process: &Process<'a, '_>, target: &Word<'a>, walk: Walk<'a>) {
        let Process { reading, cwd, .. } = *process;
        if target.is_glob {
            for set in self.sets_at(Access::Write, cwd, target, walk) {
                self.add_set(process, FileSet { is_sure: false, ..set });
            }
            return;
        }
        for source in reading.all(Kind::Read).chain(reading.all(Kind::Edit)) {
            let name = source.text.trim_end_matches(&['/']).after_last(&['/']);
            let merges = name == "."
                || reading.has_habit(|it| it.merges)
                || (walk.manner == Manner::Rsync && source.text.ends_with("/"));
            let within = if merges { *target } else { self.path_in(target, &source.part(name)) };
            for set in self.sets_at(Access::Write, cwd, source, walk) {
                if source.found.is_some() || set.glob.trim_end_matches('/').contains('/') {
                    // They are gathered from several folders, so what is in the target counts.
                    for gathered in self.walks_from(Access::Write, cwd, &within, walk) {
                        self.add_set(process, FileSet { is_sure: false, ..gathered });
                    }
                } else if !set.glob.is_empty() {
                    self.add_copy(process, set, target);
                } else {
                    self.add_copy(process, set, &within);
                    // A target that is not there yet becomes the copy.
                    let is_folder = target.text.ends_with("/") || target.text.ends_with(".");
                    if !merges && !is_folder && !name.contains(".") {
                        self.add_copy(process, FileSet { is_sure: false, ..set }, target);
                    }
                }
            }
            if reading.has_habit(|it| it.clears) {
                for set in self.walks_from(Access::Write, cwd, &within, walk) {
                    self.add_set(process, FileSet { is_sure: false, ..set });
                }
            }
            if self.is_over_budget() {
                return;
            }
        }
    }

    fn add_copy(&mut self, process: &Process<'a, '_>, set: FileSet<'a>, to: &Word<'a>) {
        for copied_to in self.actions.locate(process.cwd, to.text) {
            self.add_set(process, FileSet { copied_to: Some(copied_to), ..set });
        }
    }
}

/// Whether an operand is there only if a finder finds something: in `$(find …)`, or from an `xargs`
/// that runs its command even with no input.
fn may_be_absent(operand: &Word<'_>, wrapper: Option<&Command<'_>>) -> bool {
    let needs_input = |word: &Word<'_>| {
        let is_letters = word.is_option() && !word.text.starts_with("--");
        word.text == "--no-run-if-empty" || (is_letters && word.text.contains_any(&['r', 'I', 'i']))
    };
    match wrapper.filter(|wrapper| wrapper.name == "xargs") {
        _ if operand.found.is_none() => false,
        Some(xargs) => {
            let is_own = |word: &&Word<'_>| word.text.starts_with_any(&['-', '{']);
            !xargs.arguments().iter().take_while(is_own).any(needs_input)
        }
        None => operand.unknown == Unknown::Words,
    }
}

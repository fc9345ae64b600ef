//! The actions of a search: the search itself, and a read of each place where it looks.

use callgate_model::braces::Braces;
use callgate_model::path::below;
use callgate_model::sets::{FileSet, Hidden, Manner, Walk};
use callgate_model::{
    Access, Action, Arguments, Certainty, FilePath, Purpose, Role, Subject, Text,
};

use super::fields::Expected;
use super::read::RowReader;

/// What it costs to look at one glob for one place, besides its text.
const GLOB_STEPS: usize = 64;

impl<'a> RowReader<'a> {
    /// With `is_glob`, the pattern is itself a glob for paths.
    pub fn search(&mut self, pattern: &'a str, is_glob: bool) {
        let (paths, row) = (self.fields.actions.paths, self.row);
        let include = self.fields.text(&row.include).filter(|include| !include.is_empty());
        let globs = if is_glob { self.expand_braces(pattern) } else { Vec::new() };
        let includes = include.map_or(Vec::new(), |include| self.expand_braces(include));
        let output = self.fields.text(&row.output);
        let shows_content = !is_glob && !matches!(output, Some("files_with_matches" | "count"));
        let mut places = self.fields.texts(&row.search, Expected::Strings);
        if places.is_empty() {
            places.push("");
        }
        for place in places.into_iter().map(Text::new) {
            let mut search = None;
            for path in self.fields.actions.locate(paths.cwd(), place) {
                let folder = path;
                // A search of the whole workspace names no path.
                let path = (!place.is_empty() || !paths.starts_at_top()).then_some(path);
                let arguments =
                    Arguments { text: Some(pattern), path, include, ..Arguments::default() };
                let subject = Subject::Arguments(self.scratch().arena.alloc(arguments));
                self.fields.actions.push(Action::new(subject, Role::Main));
                search = Some(subject);
                if shows_content {
                    self.add_searched_set(folder, &includes, search);
                }
                if let Some(path) = path {
                    self.look_in(path, search);
                }
            }
            if self
                .look_by_globs(paths.join(paths.cwd(), place), &globs, &includes, search)
                .is_none()
            {
                return;
            }
        }
    }

    /// The files whose lines a search prints. Agents' tools run ripgrep, some with `--hidden`.
    fn add_searched_set(
        &mut self,
        folder: &'a FilePath<'a>,
        includes: &[Text<'a>],
        search: Option<Subject<'a>>,
    ) {
        let scratch = self.scratch();
        let mut globs = Vec::new();
        for glob in includes.iter().flat_map(|globs| globs.split(&[' ', ','])) {
            if scratch.charge(GLOB_STEPS + glob.len()).is_err() {
                return;
            }
            // A glob with a `/` may be from the workspace or from where the search looks.
            let is_anywhere = glob.contains("/") && !glob.starts_with("!");
            let start = Text::new(if is_anywhere { "**/" } else { "" });
            let glob = glob.strip_prefix("./").unwrap_or(glob);
            globs.extend((!glob.is_empty()).then(|| Text::concat(scratch, [start, glob])));
        }
        let (full, cwd) = (folder.exact.full, self.fields.actions.paths.cwd());
        let walk = Walk {
            depth: u32::MAX,
            hidden: Hidden::Either,
            ignore_files: &[".gitignore", ".ignore", ".rgignore"],
            filters_operands: false,
            spelling: below(full, cwd).unwrap_or(full),
            manner: Manner::Tool,
            ..Walk::NONE
        };
        let set = FileSet::new(Access::Read, folder, walk.with_ripgrep_globs(scratch, &globs));
        self.fields.actions.add_set(FileSet { parent: search, ..set });
    }

    /// None once the budget has run out.
    fn look_by_globs(
        &mut self,
        directory: Text<'a>,
        globs: &[Text<'a>],
        includes: &[Text<'a>],
        search: Option<Subject<'a>>,
    ) -> Option<()> {
        let scratch = self.scratch();
        let pay = |glob: Text<'_>| scratch.charge(GLOB_STEPS + 4 * glob.len()).ok();
        for &glob in globs {
            pay(glob)?;
            self.look_below(directory, glob, search);
        }
        // Hosts take a list here too, and `!` leaves files out.
        for glob in includes.iter().flat_map(|globs| globs.split(&[' ', ','])) {
            pay(glob)?;
            if glob.is_empty() || glob.starts_with("!") {
                continue;
            }
            self.look_below(directory, glob, search);
            let purpose =
                Purpose { role: Role::Searched, certainty: Certainty::Possible, parent: search };
            self.fields.actions.touch(Access::Read, directory, glob, purpose);
            self.fields.actions.touch_known_parts(Access::Read, directory, glob, purpose);
        }
        pay(directory)
    }

    fn look_in(&mut self, path: &FilePath<'a>, search: Option<Subject<'a>>) {
        let path = self.scratch().arena.alloc(FilePath { is_searched: true, ..*path });
        let read = Action::new(Subject::Path(Access::Read, path), Role::Searched);
        self.fields.actions.push(Action { parent: search, ..read });
    }

    /// Looks in the directory that a glob starts with, if it names one.
    fn look_below(&mut self, directory: Text<'a>, glob: Text<'a>, search: Option<Subject<'a>>) {
        let top = match glob.before_first(&['*', '?', '[']).rsplit_once('/') {
            _ if glob.contains("../") => glob,
            Some((top, _)) if top.is_empty() => Text::new("/"),
            Some((top, _)) => Text::concat(self.scratch(), [top, "/".into()]),
            None => return,
        };
        for path in self.fields.actions.locate(directory, top) {
            self.look_in(path, search);
        }
    }

    /// What a glob's braces stand for.
    fn expand_braces(&mut self, glob: &'a str) -> Vec<Text<'a>> {
        let marks = Vec::from_iter(glob.match_indices(['{', ',', '}']).map(|(at, _)| at));
        if marks.is_empty() {
            return vec![Text::new(glob)];
        }
        let scratch = self.scratch();
        let lone = |item: &str| Some(vec![item.into()]);
        let Ok(texts) =
            (Braces { text: glob, marks: &marks, lone, budget: scratch.budget }).expand()
        else {
            self.fields.actions.hold("a glob's braces stand for too many names");
            return Vec::new();
        };
        let paid = texts.iter().take_while(|text| scratch.charge(text.len()).is_ok());
        paid.map(|text| Text::new(scratch.arena.alloc_str(text))).collect()
    }
}

//! Turns the subjects that a tool's row names into actions.

use super::input::{Input, Value};
use super::{
    Action, Actions, Address, Arguments, MAX_SUBJECT, Need, Origin, Row, Subject, ToolName, patch,
};
use crate::braces::Braces;
use crate::policy::rule::Access;
use crate::shell::{self, Programs};
use crate::text::{UNKNOWN, without};

/// Why a call's subjects could not be read.
pub(super) enum Fault {
    /// The call is held.
    Unreadable(String),
    /// The request is refused.
    Invalid(String),
}

pub(super) struct Reader<'a> {
    pub input: Input<'a>,
    pub tool: ToolName<'a>,
    pub row: &'a Row,
    pub programs: Option<&'a Programs>,
    pub actions: Actions<'a>,
    /// The command, or its words, without the file contents in it. Empty if it has none.
    pub bare_command: &'a [&'a str],
}

impl<'a> Reader<'a> {
    /// Whether the call types nothing into a running program.
    pub fn is_idle(&self) -> bool {
        matches!(self.text(&self.row.keys), Ok(None | Some("")))
    }

    pub fn read(&mut self) -> Result<(), Fault> {
        let row = self.row;
        if let Some(command) = self.required(&row.command)? {
            let directory = self.text(&row.directory)?.unwrap_or_default();
            let line = match &command {
                Value::One(text) => shell::Line::Text(text),
                Value::Many(words) => shell::Line::Words(words),
            };
            shell::read(line, directory, self.tool, self.programs, &mut self.actions);
            if !self.actions.contents.is_empty() {
                let (arena, contents) = (self.actions.site.arena, &self.actions.contents);
                let texts = command.as_slice().iter().map(|text| without(arena, text, contents));
                self.bare_command = arena.alloc_slice_fill_iter(texts);
            }
        }
        self.each(&row.read, |this, path| this.file(Access::Read, path))?;
        self.each(&row.list, |this, path| this.file(Access::Read, path))?;
        self.each(&row.edit, Self::edit)?;
        self.each(&row.r#move, Self::move_away)?;
        self.each(&row.write, |this, path| this.file(Access::Write, path))?;
        self.each(&row.patch, Self::patch)?;
        self.each(&row.url, Self::fetch)?;
        if !row.text.is_empty() {
            self.described()?;
        }
        for (fields, is_glob) in [(&row.pattern, false), (&row.glob, true)] {
            for pattern in self.required(fields)?.iter().flat_map(Value::as_slice) {
                self.search(pattern, is_glob)?;
            }
        }
        Ok(())
    }

    fn value(&self, fields: &str) -> Result<Option<Value<'a>>, Fault> {
        if fields.is_empty() {
            return Ok(None);
        }
        let value = self.input.value(self.actions.site.arena, fields).map_err(Fault::Unreadable)?;
        let texts = value.as_ref().map_or(&[][..], Value::as_slice);
        let name = || fields.split_whitespace().next().unwrap_or_default();
        // A patch carries file contents, of which only the markers are read.
        if fields != self.row.patch
            && texts.iter().map(|text| text.len() + 1).sum::<usize>() > MAX_SUBJECT + 1
        {
            return Err(Fault::Invalid(format!("`{}` is longer than {MAX_SUBJECT} bytes", name())));
        }
        if fields != self.row.patch && texts.iter().any(|text| text.contains(UNKNOWN)) {
            return Err(Fault::Unreadable(format!("`{}` holds a NUL character", name())));
        }
        Ok(value)
    }

    fn required(&self, fields: &str) -> Result<Option<Value<'a>>, Fault> {
        match self.value(fields)?.filter(|value| !value.as_slice().is_empty()) {
            None if !self.row.optional
                && let Some(name) = fields.split_whitespace().next() =>
            {
                Err(Fault::Unreadable(format!("it has no `{name}`")))
            }
            value => Ok(value),
        }
    }

    fn text(&self, fields: &str) -> Result<Option<&'a str>, Fault> {
        match self.value(fields)? {
            Some(Value::Many(_)) => {
                Err(Fault::Unreadable("a list stands where text should".into()))
            }
            Some(Value::One(text)) => Ok(Some(text)),
            None => Ok(None),
        }
    }

    fn each(&mut self, fields: &str, add: fn(&mut Self, &'a str)) -> Result<(), Fault> {
        for &subject in self.required(fields)?.iter().flat_map(Value::as_slice) {
            if !subject.is_empty() {
                add(self, subject);
            } else if !self.row.optional {
                self.actions.hold("its subject is empty");
            }
        }
        Ok(())
    }

    fn file(&mut self, access: Access, path: &'a str) {
        for place in self.actions.places(self.actions.site.cwd, path) {
            self.actions.push(Action::new(self.tool, Subject::Path(access, place)));
        }
    }

    fn edit(&mut self, path: &'a str) {
        for place in self.actions.places(self.actions.site.cwd, path) {
            let [write, read] = [Access::Write, Access::Read]
                .map(|access| Action::new(self.tool, Subject::Path(access, place)));
            self.actions.push(write);
            self.actions.push(Action { need: Need::Named, origin: Origin::Edit, ..read });
        }
    }

    /// A file that may not be read may not be given another name either.
    fn move_away(&mut self, path: &'a str) {
        self.edit(path);
        self.actions.touch(
            Access::Read,
            self.actions.site.cwd,
            path,
            Need::Nothing,
            Origin::Search,
        );
    }

    fn patch(&mut self, patch: &'a str) {
        let mut markers = patch::markers(patch).peekable();
        if markers.peek().is_none() {
            self.actions
                .hold("the patch has no `*** Add File:`, `Update File:` or `Delete File:` line");
        }
        for marker in markers {
            match marker.path {
                path if path.is_empty() || path.contains(UNKNOWN) => {
                    self.actions.hold("a marker of the patch names no file")
                }
                path if marker.edits => self.edit(path),
                path => self.file(Access::Write, path),
            }
        }
    }

    fn fetch(&mut self, url: &'a str) {
        let site = self.actions.site;
        let Some(address) = Address::parse(site.arena, url) else {
            return self.actions.hold("its URL does not parse");
        };
        self.actions.push(Action::new(self.tool, Subject::Url(site.arena.alloc(address))));
        if address.origin.starts_with("file:") {
            let path = address.url.get(address.origin.len()..).unwrap_or_default();
            let path = path.split('?').next().unwrap_or_default();
            self.actions.touch(Access::Read, site.cwd, path, Need::Named, Origin::Search);
        }
    }

    /// A tool whose subject is plain text.
    fn described(&mut self) -> Result<(), Fault> {
        let (model, agent) = (self.text(&self.row.model)?, self.text(&self.row.agent)?);
        let arguments = Some(&*self.actions.site.arena.alloc(Arguments {
            model,
            agent,
            ..Arguments::default()
        }));
        let value = self.required(&self.row.text)?;
        let texts = value.iter().flat_map(Value::as_slice).map(|text| Subject::Text(text));
        for subject in texts.chain(value.is_none().then_some(Subject::None)) {
            self.actions.push(Action { arguments, ..Action::new(self.tool, subject) });
        }
        Ok(())
    }

    fn search(&mut self, pattern: &'a str, is_glob: bool) -> Result<(), Fault> {
        let site = self.actions.site;
        let include = self.text(&self.row.include)?.filter(|include| !include.is_empty());
        let given = self.value(&self.row.search)?.filter(|value| !value.as_slice().is_empty());
        for &path in given.as_ref().map_or(&[""][..], Value::as_slice) {
            for place in self.actions.places(site.cwd, path) {
                // A search of the whole workspace names no path.
                let named = (!path.is_empty() || !site.starts_at_root()).then_some(place);
                let arguments = Arguments { path: named, include, ..Arguments::default() };
                let search = Action::new(self.tool, Subject::Text(pattern));
                self.actions
                    .push(Action { arguments: Some(site.arena.alloc(arguments)), ..search });
                if named.is_some() {
                    self.actions.push(Action::effect(
                        Access::Read,
                        place,
                        Need::Named,
                        Origin::Search,
                    ));
                }
            }
            let directory = site.join(site.cwd, path);
            if is_glob {
                for glob in self.spellings(pattern) {
                    let fixed = glob.split(['*', '?', '[']).next().unwrap_or_default();
                    let top = if glob.contains("../") {
                        Some(glob)
                    } else {
                        fixed.rfind('/').and_then(|at| fixed.get(..=at))
                    };
                    if let Some(top) = top {
                        self.actions.touch(
                            Access::Read,
                            directory,
                            top,
                            Need::Named,
                            Origin::Search,
                        );
                    }
                }
            }
            for glob in include.map(|include| self.spellings(include)).unwrap_or_default() {
                // Hosts take a list here too, and `!` leaves files out.
                for glob in
                    glob.split([' ', ',']).filter(|glob| !glob.is_empty() && !glob.starts_with('!'))
                {
                    self.actions.touch(
                        Access::Read,
                        directory,
                        glob,
                        Need::Nothing,
                        Origin::Search,
                    );
                    self.actions.touch_known_parts(Access::Read, directory, glob, Origin::Search);
                }
            }
        }
        Ok(())
    }

    /// What a glob's braces stand for.
    fn spellings(&mut self, glob: &'a str) -> Vec<&'a str> {
        let marks: Vec<usize> = glob.match_indices(['{', ',', '}']).map(|(at, _)| at).collect();
        let expanded =
            Braces { text: glob, marks: &marks, lone: |item| Some(vec![item.into()]) }.expand();
        let arena = self.actions.site.arena;
        let texts = expanded.unwrap_or_else(|_| {
            self.actions.hold("a glob's braces stand for too many names");
            Vec::new()
        });
        texts.iter().map(|text| &*arena.alloc_str(text)).collect()
    }
}

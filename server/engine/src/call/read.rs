//! Turns the subjects that a tool's row names into actions.

use super::fields::Lists;
use super::input::{Input, Value};
use super::{
    Action, Actions, Address, Arguments, Need, Origin, Place, Row, Subject, ToolName, patch,
};
use crate::rule::Access;
use crate::shell::{self, Programs};
use crate::text::{UNKNOWN, without};

pub(super) struct Reader<'a> {
    pub input: Input<'a>,
    pub tool: ToolName<'a>,
    pub row: &'a Row,
    pub programs: Option<&'a Programs>,
    pub actions: Actions<'a>,
    /// The command, or its words, without the file contents in it. Empty if it has none.
    pub bare_command: &'a [&'a str],
    /// Why the request is refused.
    pub invalid: Option<String>,
}

impl<'a> Reader<'a> {
    /// Whether the call types nothing into a running program.
    pub fn is_idle(&mut self) -> bool {
        self.text(&self.row.keys).is_none_or(str::is_empty)
    }

    pub fn read(&mut self) {
        let row = self.row;
        for command in self.required(&row.command, Lists::Allowed) {
            self.command(&command);
        }
        for fields in [&row.read, &row.list] {
            self.each(fields, |this, path| this.file(Access::Read, path));
        }
        self.each(&row.edit, Self::edit);
        self.each(&row.r#move, Self::move_away);
        self.each(&row.write, |this, path| this.file(Access::Write, path));
        self.each(&row.patch, Self::patch);
        self.each(&row.url, Self::fetch);
        self.each(&row.pattern, |this, pattern| this.search(pattern, false));
        self.each(&row.glob, |this, pattern| this.search(pattern, true));
        if !row.text.is_empty() {
            self.described();
        }
    }

    fn command(&mut self, command: &Value<'a>) {
        let directory = self.text(&self.row.directory).unwrap_or_default();
        let line = match command {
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

    /// Where a path that is the tool's subject leads.
    fn places(&mut self, path: &'a str) -> impl Iterator<Item = &'a Place<'a>> + use<'a> {
        if path.is_empty() && !self.row.optional {
            self.actions.hold("its path is empty");
        }
        let places = (!path.is_empty()).then(|| self.actions.places(self.actions.site.cwd, path));
        places.into_iter().flatten()
    }

    fn file(&mut self, access: Access, path: &'a str) {
        for place in self.places(path) {
            self.actions.push(Action::new(self.tool, Subject::Path(access, place)));
        }
    }

    fn edit(&mut self, path: &'a str) {
        for place in self.places(path) {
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
    fn described(&mut self) {
        let (model, agent) = (self.text(&self.row.model), self.text(&self.row.agent));
        let arguments = Arguments { model, agent, ..Arguments::default() };
        let arguments = Some(&*self.actions.site.arena.alloc(arguments));
        let values = self.required(&self.row.text, Lists::Refused);
        let texts = values.iter().flat_map(Value::as_slice).map(|text| Subject::Text(text));
        for subject in texts.chain(values.is_empty().then_some(Subject::None)) {
            self.actions.push(Action { arguments, ..Action::new(self.tool, subject) });
        }
    }
}

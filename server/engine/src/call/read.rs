//! Turns the subjects that a tool's row names into actions.

use callgate_model::patch::{self, Change};
use callgate_model::program::Programs;
use callgate_model::sets::FileSet;
use callgate_model::text::is_name;
use callgate_model::{
    Access, Action, Actions, Arguments, Certainty, Dialect, FilePath, PathResolver, Purpose, Role,
    Scratch, Subject, Text, Url, address,
};
use callgate_shell::Line;
use smallvec::SmallVec;

use super::fields::{Expected, FieldReader, FieldValue, found_at, look_up};
use super::input::{Input, Json};
use super::row::Fields;
use super::{Tool, ToolRow, ToolTables};
use crate::request::InvalidRequest;

/// A call, as one row reads it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RowReading<'a> {
    /// The call's tool, with any tool that the row picked.
    pub tool: &'a Tool<'a>,
    /// The row, or that of the tool that it picked.
    pub row: Option<&'a ToolRow>,
    /// Never empty.
    pub actions: &'a [Action<'a>],
    /// The files that it touches without naming each.
    pub sets: &'a [FileSet<'a>],
    /// What its globs and name filters match, by the numbers that its actions give.
    pub matches: &'a [&'a [FileSet<'a>]],
    /// Why they may not be all that the call does. The last action then stands for the rest.
    pub unreadable: Option<&'a str>,
}

pub(super) struct RowReader<'a> {
    pub fields: FieldReader<'a>,
    pub row: &'a ToolRow,
    programs: Option<&'a Programs>,
    /// Some subject of the row was found.
    has_subject: bool,
}

/// Reads a call by one row. With no row, all that is known is that the tool is used, and the rest
/// is guessed.
pub(crate) fn read<'a>(
    input: Input<'a>,
    mut tool: &'a Tool<'a>,
    mut row: Option<&'a ToolRow>,
    tables: ToolTables<'a>,
    programs: Option<&'a Programs>,
    paths: &'a PathResolver<'a>,
) -> Result<RowReading<'a>, InvalidRequest> {
    let mut fields = FieldReader { input, actions: Actions::new(paths), invalid: None };
    let arena = paths.scratch().arena;
    if row.is_none() && !tool.is_described_built_in() {
        super::guess::guess(tool.sent, input, programs, &mut fields.actions);
    }
    if let Some((chooser, by)) = row.zip(row.and_then(|row| row.by.iter().next())) {
        match fields.text(&chooser.by).and_then(|value| chooser.cases.get(value)) {
            Some(name) => {
                let case = &*arena.alloc(tables.tool(name));
                (tool, row) = (arena.alloc(tool.picking(case)), case.first_row_with_fields());
            }
            None => fields.actions.hold(format_args!("its `{by}` is not one that the tool has")),
        }
    }
    if let Some(row) = row {
        let mut reader = RowReader { fields, row, programs, has_subject: false };
        reader.read();
        fields = reader.fields;
    }
    if let Some(problem) = fields.invalid {
        return Err(InvalidRequest { field: "input_json", problem });
    }

    let (sets, matches) = (fields.actions.take_sets(), fields.actions.take_matches());
    let (mut actions, unreadable) = fields.actions.finish();
    let is_own = |action: &Action<'_>| {
        matches!(action.role, Role::Main | Role::Helper) && action.certainty == Certainty::Sure
    };
    if unreadable.is_some() || !actions.iter().any(is_own) {
        actions.push(Action::new(Subject::Tool, Role::Main));
    }
    Ok(RowReading { tool, row, actions: actions.into_bump_slice(), sets, matches, unreadable })
}

/// Whether a call types nothing into a running program.
pub(crate) fn is_idle<'a>(scratch: Scratch<'a>, input: Input<'a>, row: &ToolRow) -> bool {
    let mut typed = row.keys.iter().filter_map(|field| look_up(scratch, input, field));
    typed.all(|value| value.texts().all(str::is_empty))
}

impl<'a> RowReader<'a> {
    fn read(&mut self) {
        let row = self.row;
        for command in self.subject(&row.command, Expected::Strings) {
            self.command(&command);
        }
        for lines in self.subject(&row.lines, Expected::Strings) {
            self.lines(&lines);
        }
        self.each_path(&row.read, |this, path| this.file(Access::Read, path));
        self.each_path(&row.list, |this, path| this.file(Access::Read, path));
        let new_name = self.fields.text(&row.rename);
        self.each_path(&row.edit, |this, path| this.edit_or_rename(path, new_name));
        self.each_path(&row.r#move, |this, path| {
            this.edit(path);
            this.give_another_name(path);
        });
        self.each_path(&row.write, |this, path| this.file(Access::Write, path));
        self.each(&row.patch, Expected::Patch, Self::patch);
        if self.has_any(&row.urls_in) && !self.has_any(&row.url) {
            self.each(&row.urls_in, Expected::String, Self::fetch_each_url);
        } else {
            let lone_url = row.lone_url(self.fields.input);
            self.each(lone_url.as_ref().unwrap_or(&row.url), Expected::String, Self::fetch);
        }
        self.each(&row.pattern, Expected::String, |this, pattern| this.search(pattern, false));
        self.each(&row.glob, Expected::String, |this, pattern| this.search(pattern, true));
        if !row.text.is_empty() {
            self.plain_text();
        }
        self.fields.text(&row.keys);
        if row.any_subject && !self.has_subject {
            row.subjects().for_each(|fields| self.hold_for_missing(fields));
        }
    }

    fn has_any(&self, fields: &Fields) -> bool {
        fields.iter().any(|field| self.fields.input.get(&field.key).is_some())
    }

    /// The values of a subject, which a call must have unless its row says otherwise.
    fn subject(&mut self, fields: &Fields, expected: Expected) -> SmallVec<[FieldValue<'a>; 1]> {
        if fields.is_empty() {
            return SmallVec::new();
        }
        let values = self.fields.values(fields, expected);
        self.has_subject |= !values.is_empty();
        if values.is_empty() && !self.row.any_subject {
            self.hold_for_missing(fields);
        }
        values
    }

    fn hold_for_missing(&mut self, fields: &Fields) {
        if let Some(field) = fields.iter().next().filter(|_| !self.row.optional) {
            self.fields.actions.hold(format_args!("it has no `{field}`"));
        }
    }

    fn each(&mut self, fields: &Fields, expected: Expected, add: impl Fn(&mut Self, &'a str)) {
        if !fields.is_empty() {
            let values = self.subject(fields, expected);
            values.iter().flat_map(FieldValue::texts).for_each(|text| add(self, text));
        }
    }

    fn each_path(&mut self, fields: &Fields, add: impl Fn(&mut Self, Text<'a>)) {
        self.each(fields, Expected::String, |this, path| match path {
            "" if this.row.optional => {}
            "" => this.fields.actions.hold("its path is empty"),
            _ => add(this, Text::new(path)),
        });
    }

    pub fn scratch(&self) -> Scratch<'a> {
        self.fields.actions.scratch
    }

    fn run(&mut self, line: Line<'a>) {
        if self.scratch().budget.is_empty() {
            return;
        }
        let directory = self.fields.text(&self.row.directory).unwrap_or("");
        let line = match (line, self.row.dialect) {
            (Line::Text(text), Some(dialect)) => Line::In(dialect, text),
            _ => line,
        };
        let line = self.in_environment(line);
        callgate_shell::read(line, directory, self.programs, &mut self.fields.actions);
    }

    fn command(&mut self, command: &FieldValue<'a>) {
        match command.scalars.as_slice() {
            [Json::String(line)] if !command.is_list => self.run(Line::Text(line)),
            _ => {
                let words = Vec::from_iter(command.texts());
                self.run(Line::Words(self.scratch().arena.alloc_slice_copy(&words)));
            }
        }
    }

    /// The line, run by `env` with the variables that the call gives beside it, if there are any.
    fn in_environment(&mut self, line: Line<'a>) -> Line<'a> {
        let scratch = self.scratch();
        let mut assignments = Vec::new();
        for field in self.row.environment.iter() {
            let Some(found) = found_at(scratch, self.fields.input, field) else { continue };
            for object in found.json {
                let variables = object.members(scratch);
                if variables.is_none() {
                    self.fields.actions.hold(format_args!("its `{field}` is not an object"));
                }
                for (name, Json::String(value) | Json::Raw(value)) in
                    variables.into_iter().flatten()
                {
                    let assignment = &*scratch.arena.alloc_str(&format!("{name}={value}"));
                    if is_name(name) && Text::new(value).is_known() {
                        assignments.push(assignment);
                    } else {
                        self.fields.actions.hold(format_args!("its `{field}` has an odd variable"));
                    }
                }
            }
        }
        if assignments.is_empty() {
            return line;
        }
        let command = match line {
            Line::Words(words) => words,
            Line::Text(text) | Line::In(Dialect::Bash | Dialect::Login, text) => {
                &["bash", "-c", text]
            }
            Line::In(..) => {
                self.fields.actions.hold("it sets variables for a shell that is not bash");
                return line;
            }
        };
        Line::Words(scratch.arena.alloc_slice_copy(&[&["env"], &*assignments, command].concat()))
    }

    /// Each line may have a shell of its own, or all may share one.
    fn lines(&mut self, lines: &FieldValue<'a>) {
        for line in lines.texts() {
            self.run(Line::Text(line));
        }
        if lines.scalars.len() > 1 {
            let script = Vec::from_iter(lines.texts()).join("\n");
            self.run(Line::Text(self.scratch().arena.alloc_str(&script)));
        }
    }

    fn locate(&mut self, path: Text<'a>) -> SmallVec<[&'a FilePath<'a>; 2]> {
        let actions = &mut self.fields.actions;
        actions.locate(actions.paths.cwd(), path)
    }

    fn touch(&mut self, access: Access, path: Text<'a>, purpose: Purpose<'a>) {
        let actions = &mut self.fields.actions;
        actions.touch(access, actions.paths.cwd(), path, purpose);
    }

    fn file(&mut self, access: Access, path: Text<'a>) {
        self.touch(
            access,
            path,
            Purpose { role: Role::Main, certainty: Certainty::Sure, parent: None },
        );
        self.show_to_file_rules(access, path);
    }

    fn show_to_file_rules(&mut self, access: Access, path: Text<'a>) {
        if self.row.file_rules {
            let purpose = Purpose { role: Role::Implied, certainty: Certainty::Sure, parent: None };
            self.touch(access, path, purpose);
        }
    }

    fn edit(&mut self, path: Text<'a>) {
        for path in self.locate(path) {
            let write = Subject::Path(Access::Write, path);
            let read = Action::new(Subject::Path(Access::Read, path), Role::Edited);
            self.fields.actions.push(Action::new(write, Role::Main));
            self.fields.actions.push(Action { parent: Some(write), ..read });
        }
        self.show_to_file_rules(Access::Write, path);
    }

    fn edit_or_rename(&mut self, path: Text<'a>, new_name: Option<&'a str>) {
        self.edit(path);
        if let Some(new_name) = new_name.filter(|name| !name.is_empty()) {
            self.file(Access::Write, Text::new(new_name));
            self.give_another_name(path);
        }
    }

    /// Under its new name a file can be read, so one that may not be read may not be moved.
    fn give_another_name(&mut self, path: Text<'a>) {
        let purpose =
            Purpose { role: Role::Searched, certainty: Certainty::Possible, parent: None };
        self.touch(Access::Read, path, purpose);
    }

    fn patch(&mut self, patch: &'a str) {
        let mut has_marker = false;
        for marker in patch::markers(Text::new(patch)) {
            has_marker = true;
            if self.scratch().charge(64 + marker.line.len()).is_err() {
                break;
            }
            match marker.change {
                _ if marker.path.is_empty() || !marker.path.is_known() => {
                    self.fields.actions.hold("a marker of the patch names no file");
                }
                Change::Write => self.file(Access::Write, marker.path),
                Change::Edit => self.edit(marker.path),
                Change::MoveFrom(source) => {
                    self.file(Access::Write, marker.path);
                    self.give_another_name(source);
                }
            }
        }
        if !has_marker {
            let why = "the patch has no `*** Add File:`, `Update File:` or `Delete File:` line";
            self.fields.actions.hold(why);
        }
    }

    fn fetch(&mut self, text: &'a str) {
        let scratch = self.scratch();
        let Some(url) = Url::parse(scratch, text) else {
            return self.fields.actions.hold("its URL does not parse");
        };
        // A browser ends the host at a backslash, and other clients read on to an `@`.
        if text.contains('\\')
            && let Some(other) = Url::parse(scratch, &text.replace('\\', "%5C"))
            && other.host != url.host
        {
            let fetch = Subject::Url(scratch.arena.alloc(other));
            self.fields.actions.push(Action::new(fetch, Role::Main));
        }
        let fetch = Subject::Url(scratch.arena.alloc(url));
        self.fields.actions.push(Action::new(fetch, Role::Main));
        // A shell tool that connects by itself answers to `web_fetch`, as its commands do.
        if self.row.runs_commands() {
            for url in address::urls(scratch, Text::new(text)) {
                let contact = Subject::Url(scratch.arena.alloc(url));
                self.fields.actions.push(Action::new(contact, Role::Implied));
            }
        }
        if let Some(path) = callgate_model::url::file_path(scratch, Text::new(url.text)) {
            let purpose =
                Purpose { role: Role::Searched, certainty: Certainty::Sure, parent: Some(fetch) };
            self.touch(Access::Read, path, purpose);
        }
    }

    /// Fetches the URLs in a sentence.
    fn fetch_each_url(&mut self, text: &'a str) {
        let words = text.split(|it: char| it.is_whitespace() || "<>\"`".contains(it));
        let mut urls = words.filter(|word| word.contains("://")).peekable();
        if urls.peek().is_none() {
            self.fields.actions.hold("its text names no URL");
        }
        for word in urls {
            let before = word.split_once("://").map_or(word, |(before, _)| before);
            let start = before.trim_end_matches(|it: char| it.is_ascii_alphabetic()).len();
            self.fetch(
                word.split_at(start).1.trim_end_matches(['.', ',', ';', '!', '?', ')', '\'']),
            );
        }
    }

    /// A tool whose subject is plain text.
    fn plain_text(&mut self) {
        let (row, arena) = (self.row, self.scratch().arena);
        let model = self.fields.text(&row.model);
        let agent = self.fields.text(&row.agent).filter(|agent| !agent.is_empty());
        let arguments = Arguments {
            model,
            agent: agent.or(row.default_agent.as_deref()),
            ..Arguments::default()
        };
        let values = self.subject(&row.text, Expected::Scalars);
        let mut add = |text, certainty| {
            let subject = Subject::Arguments(arena.alloc(Arguments { text, ..arguments }));
            self.fields.actions.push(Action { certainty, ..Action::new(subject, Role::Main) });
        };
        if values.is_empty() {
            add(None, Certainty::Sure);
        }
        for scalar in values.iter().flat_map(|value| &value.scalars) {
            let (text, other) = match *scalar {
                Json::String(text) => (text, None),
                Json::Raw(raw) => spell_number(raw, |text| arena.alloc_str(text)),
            };
            add(Some(text), Certainty::Sure);
            if other.is_some() {
                add(other, Certainty::Possible);
            }
        }
    }
}

/// The text of a number, and any other that a deny should try. `5e5` is `500000` to an allow too,
/// or `5??` would cover it.
fn spell_number<'a>(raw: &'a str, keep: impl Fn(&str) -> &'a str) -> (&'a str, Option<&'a str>) {
    let is_plain = !raw.contains(['.', 'e', 'E']);
    let Some(number) = raw.parse::<f64>().ok().filter(|_| !is_plain) else { return (raw, None) };
    let decimal = keep(&number.clamp(f64::MIN, f64::MAX).to_string());
    match raw.contains(['e', 'E']) {
        true => (decimal, Some(raw)),
        false => (raw, Some(decimal).filter(|decimal| *decimal != raw)),
    }
}

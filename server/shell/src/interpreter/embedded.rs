//! Guesses at the paths and the shell text that stand inside a larger value.

use bumpalo::collections::Vec as List;
use callgate_model::program::{Kind, Language};
use callgate_model::{Access, Text, Word};

use super::Interpreter;
use super::guess::Suspect;
use super::run::Process;
use super::scope::Stream;
use crate::code::console;

/// What a byte of a value costs to look over, and what each piece of it costs besides.
const BYTE_STEPS: usize = 16;
const PIECE_STEPS: usize = 200;
/// The fields of a secret that name no file.
const OTHER_FIELDS: [&str; 3] = ["type", "id", "env"];
/// How a value says that the rest of it is a path.
const FILE_PREFIXES: [&str; 3] = ["file://", "fileb://", "file:"];

impl Process<'_, '_> {
    /// Whether one of its values may have a path or shell text inside it.
    pub(super) fn may_embed(&self) -> bool {
        let Self { command, reading, .. } = *self;
        reading.has_any(&[Kind::Parts, Kind::Mount, Kind::Labelled])
            || reading.language() == Some(Language::Console)
            || (reading.has(Kind::Host) && command.name == "socat")
            || (!reading.subcommand.is_empty() && command.text.contains("://"))
    }
}

impl<'a> Interpreter<'a, '_> {
    #[cold]
    pub(super) fn guess_embedded(&mut self, process: &Process<'a, '_>, suspect: Suspect<'a, '_>) {
        let Process { command, reading, scope, .. } = *process;
        if !self.pay(BYTE_STEPS * command.text.len()) {
            return;
        }
        for value in reading.all(Kind::Parts).chain(reading.all(Kind::Labelled)) {
            for path in value.text.split(&[',']).filter_map(path_in_field) {
                self.guess_mention(suspect, Kind::Read, &value.part(path));
            }
        }
        for mount in reading.all(Kind::Mount) {
            self.guess_mounted(process, suspect, mount);
        }
        for word in command.arguments() {
            if let Some(path) = loaded_file(word.text) {
                self.guess_mention(suspect, Kind::Read, &word.part(path));
            }
        }
        for address in reading.all(Kind::Host).filter(|_| command.name == "socat") {
            // `A!!B` reads from one address and writes to another.
            for half in address.text.split(&['!']) {
                if let Some((kind, text)) = self.in_socat_address(half) {
                    self.guess_mention(suspect, kind, &address.part(text));
                }
            }
        }
        if reading.language() == Some(Language::Console) {
            // Editors also take a command as `+COMMAND`.
            let after_plus = command.arguments().iter().filter(|word| word.text.starts_with("+"));
            for code in reading.all(Kind::Code).chain(after_plus) {
                self.guess_from_console(suspect, code);
            }
            if let Stream::Text(code) = scope.input {
                self.guess_from_console(suspect, code);
            }
            for code in self.substituted_code(reading) {
                self.guess_from_console(suspect, code);
            }
        }
    }

    /// What is mounted may be read, and the command's paths below the target are paths below it.
    fn guess_mounted(
        &mut self,
        process: &Process<'a, '_>,
        suspect: Suspect<'a, '_>,
        mount: &Word<'a>,
    ) {
        let Some((source, target)) = ends_of_mount(mount.text) else { return };
        let source = mount.part(source);
        self.guess_mention(suspect, Kind::Read, &source);
        // Any other source is the name of a volume.
        if !source.text.starts_with(".") && !source.text.contains_any(&['/', '\\']) {
            return;
        }
        self.add_folder_set(process, Access::Read, &source);

        let target = target.trim_end_matches(&['/']);
        let folder = self.actions.paths.join(process.cwd, source.text);
        let mut words = List::new_in(self.scratch.arena);
        for word in process.reading.command {
            if target.is_empty() || !self.pay(PIECE_STEPS + BYTE_STEPS * word.text.len()) {
                return;
            }
            words.push(word.part(word.text.replace(self.scratch, target, folder)));
        }
        if words.iter().zip(process.reading.command).any(|(ours, its)| ours.text != its.text) {
            self.guess(false, |this| this.guess_command(suspect, words.into_bump_slice()));
        }
    }

    fn guess_from_console(&mut self, suspect: Suspect<'a, '_>, code: &Word<'a>) {
        let pieces = code.text.split(&['\n', ';', '|', '\\', '\'', '"', '`']).count();
        if !self.pay(BYTE_STEPS * code.text.len() + PIECE_STEPS * pieces) {
            return;
        }
        for line in code.text.split(&['\n']) {
            for (kind, text) in console::mentions(line.trim_end_matches(&['\r'])) {
                self.guess_mention(suspect, kind, &code.part(text));
            }
        }
    }

    fn guess_mention(&mut self, suspect: Suspect<'a, '_>, kind: Kind, word: &Word<'a>) {
        if !self.pay(PIECE_STEPS) {
            return;
        }
        self.guess(kind == Kind::Script, |this| match kind {
            Kind::Script => {
                let scope = suspect.inside().fed(Stream::Empty);
                this.run_in_new_shell(word, None, suspect.state, &scope);
            }
            Kind::Write => this.guess_place(suspect, word, &[Access::Write]),
            _ => this.guess_place(suspect, word, &[Access::Read]),
        });
    }

    /// The command or the file in `TYPE:VALUE,OPTIONS`. A bare path is a file too.
    fn in_socat_address(&self, address: Text<'a>) -> Option<(Kind, Text<'a>)> {
        let address = address.before_first(&[',']);
        let Some((name, value)) = address.split_once(':') else {
            return address.contains("/").then_some((Kind::Read, address));
        };
        let value = match value.split_first() {
            Some((quote @ ('\'' | '"'), inside)) => inside.before_first(&[quote]),
            _ => value,
        };
        match name.folded(self.scratch).known()? {
            "exec" | "system" | "shell" => Some((Kind::Script, value)),
            "file" | "open" | "gopen" => Some((Kind::Read, value)),
            "create" | "creat" => Some((Kind::Write, value)),
            _ => None,
        }
    }
}

/// The source and the target in `SOURCE:TARGET[:OPTIONS]` or `source=SOURCE,target=TARGET`.
fn ends_of_mount(mount: Text<'_>) -> Option<(Text<'_>, Text<'_>)> {
    let field = |names: &[&str]| {
        let mut fields = mount.split(&[',']).filter_map(|field| field.split_once('='));
        fields.find(|(name, _)| names.iter().any(|it| *name == *it)).map(|(_, value)| value)
    };
    if let Some(source) = field(&["source", "src"]) {
        return Some((source, field(&["target", "dst", "destination"]).unwrap_or(Text::new(""))));
    }
    let (source, rest) = split_after_path(mount)?;
    Some((source, rest.before_first(&[':'])))
}

/// The two sides of the first colon that is not a Windows drive's.
fn split_after_path(text: Text<'_>) -> Option<(Text<'_>, Text<'_>)> {
    let has_drive = matches!(text.encoded(), [b'A'..=b'Z', b':', ..] | [_, b':', b'\\', ..]);
    let (_, after_drive) = text.split_at(if has_drive { 2 } else { 0 })?;
    let (_, rest) = after_drive.split_once(':')?;
    Some((text.split_at(text.len() - rest.len() - 1)?.0, rest))
}

/// The path in `[NAME=][file:]PATH[#LABEL]`.
fn path_in_field(field: Text<'_>) -> Option<Text<'_>> {
    let field = field.before_first(&['#']);
    let value = match field.split_once('=') {
        Some((name, _)) if OTHER_FIELDS.iter().any(|other| name == *other) => return None,
        Some((name, value)) if !name.contains_any(&['/', ':']) => value,
        _ => field,
    };
    let path = FILE_PREFIXES.iter().find_map(|prefix| value.strip_prefix(prefix)).unwrap_or(value);
    Some(split_after_path(path).map_or(path, |(path, _)| path))
}

/// The path in `[NAME=]file://PATH` or `fileb://PATH`, which may be relative, unlike a URL's.
fn loaded_file(word: Text<'_>) -> Option<Text<'_>> {
    let value = word.after_last(&['=']);
    value.strip_prefix("file://").or(value.strip_prefix("fileb://"))
}

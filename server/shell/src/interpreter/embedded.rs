//! Guesses at the paths and the shell text that stand inside a larger value.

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
/// The fields of a mount or a secret that name nothing on this machine.
const OTHER_FIELDS: [&str; 6] = ["type", "id", "env", "target", "dst", "destination"];
/// How a value says that the rest of it is a path.
const FILE_PREFIXES: [&str; 3] = ["file://", "fileb://", "file:"];

impl Process<'_, '_> {
    /// Whether one of its values may have a path or shell text inside it.
    pub(super) fn may_embed(&self) -> bool {
        let Self { command, reading, .. } = *self;
        reading.has(Kind::Parts)
            || reading.has(Kind::Labelled)
            || reading.language() == Some(Language::Console)
            || (reading.has(Kind::Host) && command.name == "socat")
            || (!reading.subcommand.is_empty() && command.text.contains("://"))
    }
}

impl<'a> Interpreter<'a, '_> {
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

/// The path in `[NAME=][file:]PATH[:TARGET][#LABEL]`.
fn path_in_field(field: Text<'_>) -> Option<Text<'_>> {
    let field = field.before_first(&['#']);
    let value = match field.split_once('=') {
        Some((name, _)) if OTHER_FIELDS.iter().any(|other| name == *other) => return None,
        Some((name, value)) if !name.contains_any(&['/', ':']) => value,
        _ => field,
    };
    let path = FILE_PREFIXES.iter().find_map(|prefix| value.strip_prefix(prefix)).unwrap_or(value);
    // The colon of a Windows drive ends nothing.
    let has_drive = matches!(path.encoded(), [b'A'..=b'Z', b':', ..] | [_, b':', b'\\', ..]);
    let (_, after_drive) = path.split_at(if has_drive { 2 } else { 0 })?;
    let target = after_drive.split_before(|it| it == ':').1;
    Some(path.split_at(path.len() - target.len())?.0)
}

/// The path in `[NAME=]file://PATH` or `fileb://PATH`, which may be relative, unlike a URL's.
fn loaded_file(word: Text<'_>) -> Option<Text<'_>> {
    let value = word.after_last(&['=']);
    value.strip_prefix("file://").or(value.strip_prefix("fileb://"))
}

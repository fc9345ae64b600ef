//! What a tool with no row is suspected to do, by the names of its fields.

use callgate_model::program::Programs;
use callgate_model::{
    Access, Action, Actions, Certainty, Purpose, Role, Scratch, Subject, Text, address, url,
};
use callgate_shell::Line;

use super::input::{Input, Json, Members};

/// What a byte of a field's name costs to split into words.
const NAME_STEPS: usize = 16;
/// Last words of a field's name, without any plural's `s`.
const PATH_WORDS: [&str; 15] = [
    "path",
    "filepath",
    "pathname",
    "file",
    "filename",
    "dir",
    "directory",
    "directorie",
    "folder",
    "source",
    "src",
    "destination",
    "dest",
    "dst",
    "target",
];
const URL_WORDS: [&str; 7] = ["url", "uri", "href", "link", "endpoint", "host", "hostname"];
const COMMAND_WORDS: [&str; 6] = ["command", "cmd", "commandline", "cmdline", "script", "argv"];
/// Words of a tool's name which say that it changes files.
const WRITING_WORDS: [&str; 27] = [
    "write",
    "edit",
    "create",
    "update",
    "delete",
    "remove",
    "rm",
    "move",
    "mv",
    "rename",
    "replace",
    "insert",
    "append",
    "patch",
    "save",
    "put",
    "push",
    "modify",
    "overwrite",
    "apply",
    "mkdir",
    "touch",
    "truncate",
    "unlink",
    "copy",
    "download",
    "format",
];
/// Words which say that it shows no file's content, though it writes.
const BLIND_WORDS: [&str; 9] =
    ["write", "create", "delete", "remove", "rm", "save", "mkdir", "touch", "unlink"];

/// What a field is named like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Likeness {
    Path,
    /// A path that is only read, such as the source of a copy.
    Source,
    Url,
    Command,
}

struct Guesser<'a, 'c> {
    actions: &'c mut Actions<'a>,
    programs: Option<&'a Programs>,
    tool: &'a str,
}

/// Adds the guesses about a call of `tool`.
pub(super) fn guess<'a>(
    tool: &'a str,
    input: Input<'a>,
    programs: Option<&'a Programs>,
    actions: &mut Actions<'a>,
) {
    let start = actions.checkpoint();
    if let Some(members) = input.members {
        Guesser { actions, programs, tool }.object(members);
    }
    actions.make_guesses(start);
}

/// What the field `name` is taken for. `siblings` are the members of its object.
pub(super) fn likeness(
    scratch: Scratch<'_>,
    name: &str,
    siblings: Members<'_>,
) -> Option<Likeness> {
    scratch.charge(NAME_STEPS * (name.len() + 8)).ok()?;
    let words = words_of(name);
    let (last, before) = words.split_last()?;
    let word = match (last.strip_suffix('s').unwrap_or(last), before.last()) {
        // As in `file_name` and `command_line`.
        ("name" | "line" | "list", Some(word)) if word != "source" && word != "target" => word,
        (word, _) => word,
    };
    if PATH_WORDS.contains(&word) {
        let is_source = words.iter().any(|it| matches!(&**it, "source" | "src" | "input"));
        Some(if is_source { Likeness::Source } else { Likeness::Path })
    } else if URL_WORDS.contains(&word) {
        Some(Likeness::Url)
    } else if COMMAND_WORDS.contains(&word)
        || (is_arguments(name) && program_in(scratch, siblings).is_some())
    {
        Some(Likeness::Command)
    } else {
        None
    }
}

impl<'a> Guesser<'a, '_> {
    fn object(&mut self, members: Members<'a>) {
        let scratch = self.actions.scratch;
        for (name, value) in members {
            let likeness = likeness(scratch, name, members);
            let program = if is_arguments(name) { program_in(scratch, members) } else { None };
            match program.and_then(|program| Some((program, strings_in(scratch, *value)?))) {
                Some((program, words)) => self.run_words(&[&[program], &*words].concat()),
                None => self.value(*value, likeness),
            }
        }
    }

    fn value(&mut self, value: Json<'a>, likeness: Option<Likeness>) {
        let scratch = self.actions.scratch;
        if let Some((text, likeness)) = value.string().zip(likeness) {
            return self.text(text, likeness);
        }
        if let Some(members) = value.members(scratch) {
            return self.object(members);
        }
        if likeness == Some(Likeness::Command)
            && let Some(words) = strings_in(scratch, value)
        {
            self.run_words(&words);
            // Or else each is a line.
            if words.first().is_some_and(|first| !first.contains(' ')) {
                return;
            }
        }
        for item in value.items(scratch).into_iter().flatten() {
            self.value(*item, likeness);
        }
    }

    fn text(&mut self, text: &'a str, likeness: Likeness) {
        let (scratch, place) = (self.actions.scratch, Text::new(text));
        if likeness == Likeness::Command {
            return callgate_shell::read(Line::Text(text), "", self.programs, self.actions);
        }
        if scratch.charge(4 * text.len()).is_err() || text.is_empty() || is_free_text(text) {
            return;
        }
        if let Some(path) = url::file_path(scratch, place) {
            self.touch(path, likeness);
        } else if likeness == Likeness::Url || address::is_spelt_as_url(place) {
            for url in address::urls(scratch, place) {
                self.actions
                    .push(Action::new(Subject::Url(scratch.arena.alloc(url)), Role::Implied));
            }
        } else {
            self.touch(place, likeness);
        }
    }

    fn touch(&mut self, path: Text<'a>, likeness: Likeness) {
        // The name of its server says nothing of what it does.
        let words = words_of(self.tool.rsplit("__").next().unwrap_or(self.tool));
        let says = |list: &[&str]| words.iter().any(|word| list.contains(&&**word));
        let is_source = likeness == Likeness::Source;
        let writes = says(&WRITING_WORDS) && (!is_source || says(&["move", "mv", "rename"]));
        let reads = !writes || is_source || !says(&BLIND_WORDS);
        let purpose = Purpose { role: Role::Implied, certainty: Certainty::Guess, parent: None };
        let cwd = self.actions.paths.cwd();
        for (access, applies) in [(Access::Read, reads), (Access::Write, writes)] {
            if applies {
                self.actions.touch(access, cwd, path, purpose);
                self.actions.touch_known_parts(access, cwd, path, purpose);
            }
        }
    }

    fn run_words(&mut self, words: &[&'a str]) {
        let words = self.actions.scratch.arena.alloc_slice_copy(words);
        callgate_shell::read(Line::Words(words), "", self.programs, self.actions);
    }
}

/// Whether a field holds content, though it is named like a place: a `source` may be code.
pub(super) fn is_free_text(text: &str) -> bool {
    text.contains('\n') || text.len() > 4096 || text.starts_with("data:")
}

fn is_arguments(name: &str) -> bool {
    matches!(name, "args" | "arguments")
}

/// The program that an `args` beside it belongs to.
fn program_in<'a>(scratch: Scratch<'_>, members: Members<'a>) -> Option<&'a str> {
    scratch.charge(8 * members.len()).ok()?;
    members.iter().find(|(name, _)| matches!(*name, "command" | "cmd"))?.1.string()
}

fn strings_in<'a>(scratch: Scratch<'a>, list: Json<'a>) -> Option<Vec<&'a str>> {
    list.items(scratch)?.iter().map(|item| item.string()).collect()
}

/// The words of `relative_path`, `filePath` or `base-URL`, in lower case.
fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(name.len() + 4);
    let mut is_after_lower = false;
    for character in name.chars() {
        if character.is_ascii_uppercase() && is_after_lower {
            spaced.push(' ');
        }
        is_after_lower = character.is_ascii_lowercase();
        spaced.push(if character.is_ascii_alphabetic() {
            character.to_ascii_lowercase()
        } else {
            ' '
        });
    }
    spaced.split_whitespace().map(String::from).collect()
}

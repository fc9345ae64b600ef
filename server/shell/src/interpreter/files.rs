//! The files that a command touches.

use callgate_model::patch::{self, Change};
use callgate_model::program::{Kind, Language, Prints, Stdin};
use callgate_model::{Access, Certainty, Purpose, Role, Text, Word, url};

use super::Interpreter;
use super::builtins::is_variable_name;
use super::expand::PIPE_FILE;
use super::found_paths::has_extension;
use super::run::Process;
use super::scope::Stream;

const READ: &[Access] = &[Access::Read];
const WRITE: &[Access] = &[Access::Write];
const EDIT: &[Access] = &[Access::Read, Access::Write];
const STREAMS: [&str; 8] =
    ["null", "stdin", "stdout", "stderr", "tty", "zero", "random", "urandom"];

/// What it costs to look at a path before it is placed, besides its text.
const PATH_STEPS: usize = 64;
/// What a byte of a path or of a patch costs to scan.
const BYTE_STEPS: usize = 8;
const UNKNOWN_PATCH: &str = "it is not known which files its patch changes";

/// A file that an operand or an option's value names.
pub(super) struct NamedFile<'a> {
    pub path: Text<'a>,
    pub accesses: &'static [Access],
    certainty: Certainty,
}

impl<'a> Process<'a, '_> {
    fn purpose(&self, role: Role, certainty: Certainty) -> Purpose<'a> {
        let purpose = self.scope.purpose(role, certainty, Some(self.command));
        // The allow of a launcher, such as `uv run`, says nothing of where a build tool is pointed.
        if self.scope.is_launched && !self.scope.is_elsewhere && self.reading.is_build_tool() {
            return Purpose { role, ..purpose };
        }
        purpose
    }

    fn operand(&self, certainty: Certainty) -> Purpose<'a> {
        self.purpose(Role::Operand, certainty)
    }
}

impl<'a> Interpreter<'a, '_> {
    /// Adds the actions on the file at `path`, unless that is a stream.
    pub(super) fn touch(
        &mut self,
        access: Access,
        cwd: Text<'a>,
        path: &Word<'a>,
        mut purpose: Purpose<'a>,
    ) {
        if !self.pay(PATH_STEPS + BYTE_STEPS * path.text.len() + cwd.len()) {
            return;
        }
        if !(is_file(path.text) || (access == Access::Write && reopens_file(path.text))) {
            return;
        }
        // The root of a search is more likely a folder, for whose files another word stands.
        if path.found.is_some() && path.is_known() && !path.is_glob && !has_extension(path.text) {
            purpose.certainty = Certainty::Guess;
        }
        self.actions.touch(access, cwd, path.text, purpose);
        if path.is_glob || !path.is_known() || !cwd.is_known() {
            if purpose.role == Role::Output {
                purpose.role = Role::Operand;
            }
            self.actions.touch_known_parts(access, cwd, path.text, purpose);
        }
    }

    /// Adds the effects of a command's operands and options. Says whether any names a file.
    pub(super) fn touch_files(&mut self, process: &Process<'a, '_>) -> bool {
        let Process { reading, cwd, .. } = *process;
        let mut names_file = false;
        for (kind, word) in reading.values() {
            if self.is_over_budget() {
                return names_file;
            }
            let first_action = self.actions.count();
            match kind {
                Kind::Text => continue,
                Kind::Tree => {
                    let purpose = process.purpose(Role::Listed, Certainty::Sure);
                    self.actions.touch(Access::Read, cwd, word.text, purpose);
                }
                Kind::Project => self.touch_project(process, word),
                Kind::Archive if word.text != "-" => self.touch_archive(process, word),
                Kind::Target => self.touch_target(process, word),
                Kind::Patch => self.touch_patched(process, word),
                _ => {
                    let Some(file) = self.named_file(process, *kind, word.text) else { continue };
                    names_file |= is_file(file.path);
                    let is_only_counted = *kind == Kind::Read
                        && reading.has_sure_habit(process.command, |it| it.only_counts)
                        && self.actions.paths.is_inside(cwd, file.path);
                    let role = if is_only_counted { Role::Listed } else { Role::Operand };
                    let (path, purpose) =
                        (word.part(file.path), process.purpose(role, file.certainty));
                    for access in file.accesses {
                        self.touch(*access, cwd, &path, purpose);
                    }
                }
            }
            // A program with subcommands may match a glob elsewhere, as git does in its history.
            if matches!(kind, Kind::Read | Kind::Tree) && reading.subcommand.is_empty() {
                self.tie_to_glob(first_action, cwd, word);
            }
        }
        if reading.stdin() == Some(Stdin::Patch) {
            if let Stream::Text(input) = process.scope.input {
                self.touch_patched(process, input);
            } else if reading.all(Kind::Patch).next().is_none() {
                self.hold(UNKNOWN_PATCH);
            }
        }
        if reading.takes_project() {
            self.touch_passed(process);
        }
        let (first_filter, start) = (self.actions.count(), self.actions.checkpoint());
        self.touch_found(process);
        self.add_sets(process);
        // Where a `..` leads after a symlink, a set does not show.
        if self.actions.count() > first_filter
            && reading.subcommand.is_empty()
            && !process.command.text.contains("..")
        {
            let searched = self.actions.sets_since(start).to_vec();
            self.actions.set_stands_for(first_filter, &searched);
        }
        names_file
    }

    pub(super) fn named_file(
        &self,
        process: &Process<'a, '_>,
        kind: Kind,
        text: Text<'a>,
    ) -> Option<NamedFile<'a>> {
        use Certainty::{Possible, Sure};
        let reading = process.reading;
        let (path, accesses, certainty) = match kind {
            Kind::Read if reading.language() == Some(Language::Awk) && is_assignment(text) => {
                return None;
            }
            Kind::Read | Kind::Source => (text, if reading.edits() { EDIT } else { READ }, Sure),
            Kind::File | Kind::Urls => (text, READ, Sure),
            Kind::Write => (text, WRITE, Sure),
            Kind::Edit => (text, EDIT, Sure),
            Kind::Maybe => {
                (path_in_pathspec(text)?, if reading.edits() { WRITE } else { READ }, Possible)
            }
            // Given a path outside the repository, git reads the disk.
            Kind::Object if text.starts_with("/") || text.starts_with("../") => (text, READ, Sure),
            Kind::Object => (path_in_object(text)?, READ, Possible),
            Kind::Keyed if let Some(path) = text.strip_prefix("if=") => (path, READ, Sure),
            Kind::Keyed => (text.strip_prefix("of=")?, WRITE, Sure),
            Kind::Upload => (uploaded_file(text)?, READ, Sure),
            Kind::Url => (url::file_path(self.scratch, text)?, READ, Sure),
            _ => return None,
        };
        (path != "-").then_some(NamedFile { path, accesses, certainty })
    }

    /// The files that a command picks by name, or deletes as it finds them.
    fn touch_found(&mut self, process: &Process<'a, '_>) {
        let reading = process.reading;
        let (access, certainty) = if reading.edits() && reading.prints() == Some(Prints::Paths) {
            (Access::Write, Certainty::Sure)
        } else if reading.has(Kind::Name)
            && reading.opens_operands()
            && !reading.has_habit(|it| it.only_names)
        {
            // The names pick what is searched. With a tree they only pick what is listed.
            (Access::Read, Certainty::Possible)
        } else {
            return;
        };
        for path in self.found_paths(reading, false) {
            self.touch(access, process.cwd, path, process.operand(certainty));
        }
    }

    /// A build tool may work on anything in the workspace, but is asked about outside it.
    #[cold]
    fn touch_project(&mut self, process: &Process<'a, '_>, path: &Word<'a>) {
        let is_inside = self.actions.paths.is_inside(process.cwd, path.text);
        let role = if is_inside { Role::Listed } else { Role::Operand };
        self.touch(Access::Read, process.cwd, path, process.purpose(role, Certainty::Sure));
        // It may quote a file that it is handed, as `gcc -E .env` does.
        if is_inside && path.is_known() && !path.is_glob {
            self.touch(Access::Read, process.cwd, path, process.operand(Certainty::Guess));
        }
    }

    /// A path outside the workspace, among the words that a project's script is passed or in an
    /// option of a build tool that the table does not list.
    #[cold]
    fn touch_passed(&mut self, process: &Process<'a, '_>) {
        let Process { command, reading, cwd, .. } = *process;
        if !command.text.contains_any(&['/', '\\', '.']) {
            return;
        }
        let mut paths = Vec::new();
        for operand in reading.given_operands.iter().filter(|it| it.kind == Kind::Passed) {
            let before = command.words.get(operand.at.saturating_sub(1));
            let option = before.filter(|it| it.is_option() && !it.text.contains("="));
            let (option, path) = match operand.word.text.split_once('=') {
                Some((name, value)) if name.starts_with("-") => (name, value),
                _ => (option.map_or(Text::default(), |it| it.text), operand.word.text),
            };
            paths.push((option, operand.word.part(path)));
        }
        for given in reading.options.iter().filter(|given| given.switch.is_none()) {
            paths.extend(given.value.map(|value| (given.spelt, value)));
        }
        for (option, path) in paths {
            if self.pay(PATH_STEPS + BYTE_STEPS * (option.len() + path.text.len()))
                && leads_elsewhere(path.text)
                && !takes_pattern(option.folded(self.scratch))
                && !self.actions.paths.is_inside(cwd, path.text)
            {
                self.touch_project(process, &path);
            }
        }
    }

    /// The file that `tar` packs its operands into, or unpacks into its directory.
    #[cold]
    fn touch_archive(&mut self, process: &Process<'a, '_>, archive: &Word<'a>) {
        let (reading, purpose) = (process.reading, process.operand(Certainty::Sure));
        let access = if reading.opens_operands() { Access::Write } else { Access::Read };
        self.touch(access, process.start, archive, purpose);
        if reading.edits() && !reading.has(Kind::Write) {
            self.touch(Access::Write, process.cwd, &Word::known("."), purpose);
            self.add_folder_set(process, Access::Write, &Word::known("."));
        }
    }

    /// The last operand of `cp` and its like, which may be a file or a directory.
    #[cold]
    fn touch_target(&mut self, process: &Process<'a, '_>, target: &Word<'a>) {
        let Process { reading, cwd, .. } = *process;
        let is_directory = target.text.ends_with("/") || target.text == ".";
        if !is_directory {
            self.touch(Access::Write, cwd, target, process.operand(Certainty::Sure));
        }
        if !self.pay(4 * reading.values().len()) {
            return;
        }
        let certainty = if is_directory { Certainty::Sure } else { Certainty::Possible };
        for source in reading.all(Kind::Read).chain(reading.all(Kind::Edit)) {
            if !self.pay(source.text.len()) {
                return;
            }
            let name = source.part(source.text.trim_end_matches(&['/']).after_last(&['/']));
            let path = self.path_in(target, &name);
            self.touch(Access::Write, cwd, &path, process.operand(certainty));
        }
    }

    #[cold]
    fn touch_patched(&mut self, process: &Process<'a, '_>, patch: &Word<'a>) {
        if !self.pay(BYTE_STEPS * patch.text.len()) {
            return;
        }
        if let Some(trace) = &mut self.trace {
            trace.add_patch(patch);
        }
        if !patch.text.is_known() {
            self.hold(UNKNOWN_PATCH);
        }
        let (cwd, changed) = (process.cwd, process.purpose(Role::Output, Certainty::Sure));
        for marker in patch::markers(patch.text) {
            if self.is_over_budget() {
                return;
            }
            let path = patch.part(marker.path);
            if marker.change == Change::Edit {
                self.touch(Access::Read, cwd, &path, changed);
            }
            self.touch(Access::Write, cwd, &path, changed);
            if let Change::MoveFrom(source) = marker.change {
                let moved = process.operand(Certainty::Possible);
                self.touch(Access::Read, cwd, &patch.part(source), moved);
            }
        }
    }

    pub(super) fn path_in(&self, directory: &Word<'a>, name: &Word<'a>) -> Word<'a> {
        let separator = Text::new(if directory.text.ends_with("/") { "" } else { "/" });
        directory.and(name).part(Text::concat(self.scratch, [directory.text, separator, name.text]))
    }
}

/// Whether a path names a file, rather than a stream or a descriptor.
pub(super) fn is_file(path: Text<'_>) -> bool {
    let Some(device) = path.strip_prefix("/dev/").and_then(Text::known) else {
        return !path.is_empty();
    };
    let is_descriptor = device.strip_prefix("fd/").is_some_and(|it| it.parse::<u32>().is_ok());
    !is_descriptor && !STREAMS.contains(&device)
}

pub(super) fn is_stdin(path: Text<'_>) -> bool {
    matches!(path.known(), Some("-" | "/dev/stdin" | "/dev/fd/0" | "/proc/self/fd/0"))
}

/// To write to another descriptor is to open again whatever file it was given.
fn reopens_file(path: Text<'_>) -> bool {
    (path == "/dev/stdin" || path.starts_with("/dev/fd/"))
        && !matches!(path.known(), Some("/dev/fd/1" | "/dev/fd/2" | PIPE_FILE))
}

/// Whether a word is spelt as a path that does not start in the working directory.
fn leads_elsewhere(word: Text<'_>) -> bool {
    let has_drive = matches!(word.encoded(), [_, b':', b'/' | b'\\', ..]);
    let is_path = has_drive || word.starts_with("/") || word.split(&['/']).any(|it| it == "..");
    is_path && !word.has_whitespace()
}

/// Whether an option's name says that its value is a pattern or a route, as in `--grep /api/`.
fn takes_pattern(option: Text<'_>) -> bool {
    ["-t", "-g", "-k", "--base"].iter().any(|name| option == *name)
        || ["grep", "pattern", "filter", "match", "url", "route"]
            .iter()
            .any(|it| option.contains(it))
}

fn is_assignment(text: Text<'_>) -> bool {
    text.split_once('=').is_some_and(|(name, _)| is_variable_name(name))
}

/// The file in `@file`, `name=@file`, `name@file` or `name=<file`.
fn uploaded_file(value: Text<'_>) -> Option<Text<'_>> {
    let (_name, rest) = value.split_before(|it| !it.is_alphanumeric() && !"_-.[]".contains(it));
    let path = rest.strip_prefix("=@").or(rest.strip_prefix("=<")).or(rest.strip_prefix("@"))?;
    Some(path.before_first(&[';']))
}

/// The path in one of git's pathspecs, as in `:/a` and `:(top)a`. One that excludes has none.
fn path_in_pathspec(text: Text<'_>) -> Option<Text<'_>> {
    let Some(rest) = text.strip_prefix(":") else { return Some(text) };
    if rest.starts_with("(") {
        let (magic, path) = rest.split_once(')')?;
        return (!magic.contains("exclude") && !path.is_empty()).then_some(path);
    }
    let path = rest.trim_start_matches(&['/', ':']);
    (!path.is_empty() && !path.starts_with_any(&['!', '^'])).then_some(path)
}

/// The path that a word may name where git takes a revision or a pathspec, as in `HEAD:a` and `a`.
fn path_in_object(text: Text<'_>) -> Option<Text<'_>> {
    let text = path_in_pathspec(text)?;
    // A colon after a bracket is in a glob, as in `[[:alpha:]]*`.
    let revision = text.before_first(&['[']).rsplit_once(':');
    let (_, path) = text.split_at(revision.map_or(0, |(revision, _)| revision.len() + 1))?;
    (!path.is_empty()).then_some(path)
}

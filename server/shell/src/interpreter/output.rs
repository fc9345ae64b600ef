//! What is known of a command's output.

use bumpalo::collections::Vec as List;
use callgate_model::program::{Kind, Prints};
use callgate_model::{Command, Found, Text, Unknown, Word};
use smallvec::SmallVec;

use super::Interpreter;
use super::expand::PIPE_FILE;
use super::run::Process;
use super::scope::{Scope, Stream};
use crate::reading::{Reading, joined};

/// What a found path costs, besides its text.
const PATH_STEPS: usize = 3 * size_of::<Word<'_>>();
/// What a byte of a format costs, each time that it is used.
const PIECE_STEPS: usize = 32;

impl<'a> Interpreter<'a, '_> {
    pub(super) fn output(&mut self, process: &Process<'a, '_>, names_file: bool) -> Stream<'a> {
        let Process { command, reading, scope, .. } = *process;
        if !scope.output_is_used {
            return Stream::Empty;
        }
        match reading.prints() {
            Some(Prints::Download) => Stream::Download,
            _ if is_given_download(command, scope) => Stream::Download,
            Some(Prints::Word) => Stream::Names,
            Some(Prints::Paths) => {
                Stream::Paths(self.paths_of_finder(command, reading, process.cwd))
            }
            Some(Prints::Input) if !names_file && let Stream::Paths(paths) = scope.input => {
                Stream::Paths(self.filtered(paths))
            }
            Some(Prints::Input) if !names_file && scope.input == Stream::Names => Stream::Names,
            Some(Prints::Arguments) => Stream::Text(self.alloc(self.echoed(command))),
            Some(Prints::Name | Prints::Folder | Prints::Operands)
                if reading.all(Kind::Text).any(|it| it.is_known() || it.found.is_some()) =>
            {
                self.listing(process)
            }
            _ if reading.lists_files() && !reading.reads_only_input() => self.listing(process),
            _ => self.output_without_row(command, scope),
        }
    }

    /// Names can be cut out of a listing such as that of `ls -la`, and its input may be in it too.
    fn listing(&mut self, process: &Process<'a, '_>) -> Stream<'a> {
        let own =
            Stream::Paths(self.paths_of_finder(process.command, process.reading, process.cwd));
        Stream::made_of(Found::either(own.found(), process.scope.input.found()))
    }

    pub(super) fn output_without_row(
        &self,
        command: &Command<'a>,
        scope: &Scope<'a>,
    ) -> Stream<'a> {
        match scope.input {
            _ if !scope.output_is_used => Stream::Empty,
            _ if is_given_download(command, scope) => Stream::Download,
            Stream::Paths(_) if command.name == "tee" => scope.input,
            Stream::Text(_) if command.name == "cat" || command.name == "tee" => scope.input,
            input => {
                let pipes = command.arguments().iter().filter(|word| word.text == PIPE_FILE);
                Stream::made_of(pipes.map(|pipe| pipe.found).fold(input.found(), Found::either))
            }
        }
    }

    /// What `echo` or `printf` prints. A gap at its end says that it is only nearly that.
    #[cold]
    fn echoed(&self, command: &Command<'a>) -> Word<'a> {
        let operands = command.arguments();
        let options = operands.iter().take_while(|word| word.is_option()).count();
        let (options, operands) = operands.split_at(options);
        let mut printed = joined(self.scratch, operands);
        let mut is_exact = true;
        if command.name == "printf"
            && let Some((format, values)) = operands.split_first()
        {
            is_exact = !format.text.replace(self.scratch, "%s", Text::default()).contains("%");
            printed.text = self.formatted(format.text, values);
        } else if !options.iter().any(|option| option.text.contains("n")) {
            printed.text = Text::concat(self.scratch, [printed.text, Text::new("\n")]);
        }
        if printed.text.contains("\\") {
            printed.text = printed.text.replace(self.scratch, r"\n", Text::new("\n"));
            printed.text = printed.text.replace(self.scratch, r"\t", Text::new("\t"));
            let starts_code = |it: char| it.is_ascii_digit() || "xuUc".contains(it);
            let mut escapes = printed.text.split(&['\\']).skip(1).filter_map(Text::split_first);
            is_exact &= !escapes.any(|(first, _)| starts_code(first));
        }
        if !is_exact {
            printed.text = Text::concat(self.scratch, [printed.text, Text::UNKNOWN]);
            printed.unknown = printed.unknown.max(Unknown::Word);
        }
        printed.part(printed.text)
    }

    /// A format with these values for its `%s` and the like. It is used again while any are left.
    fn formatted(&self, format: Text<'a>, values: &[Word<'a>]) -> Text<'a> {
        let mut values = values.iter().map(|value| value.text).peekable();
        let mut pieces = Vec::new();
        while self.pay(PIECE_STEPS * (format.len() + 1)) {
            let mut parts = format.split(&['%']);
            pieces.extend(parts.next());
            for part in parts {
                pieces.extend(values.next());
                pieces.extend(part.split_first().map(|(_conversion, rest)| rest));
            }
            if values.peek().is_none() || !format.contains("%") {
                break;
            }
        }
        Text::concat(self.scratch, pieces.iter().copied())
    }

    /// Globs that stand for the paths that a command finds. A root that looks like a folder is one of
    /// them only where they `are_passed_on` as words.
    pub(super) fn found_paths(&self, reading: &Reading<'a>, are_passed_on: bool) -> &'a [Word<'a>] {
        let mut roots = roots_of(reading);
        for root in &mut roots {
            // What is found is one word, and starts as its root does.
            root.unknown = root.unknown.min(Unknown::Name);
        }
        let mut names = SmallVec::<[_; 4]>::new();
        for name in reading.all(Kind::Name).filter(|name| !name.text.starts_with("!")) {
            names.push(Word { is_glob: true, unknown: name.unknown.min(Unknown::Name), ..*name });
        }
        for extension in reading.all(Kind::Extension).filter(|it| it.is_known()) {
            let parts = [Text::new("*."), extension.text.trim_start_matches(&['.'])];
            names.push(Word { is_glob: true, ..extension.part(Text::concat(self.scratch, parts)) });
        }
        if names.is_empty() {
            names.push(Word { is_glob: true, ..Word::known("*") });
        }

        if !self.pay(roots.len().saturating_mul(names.len() + 1).saturating_mul(PATH_STEPS)) {
            return &[];
        }
        let mut found = List::with_capacity_in(roots.len() * (names.len() + 1), self.scratch.arena);
        for root in &roots {
            if has_extension(root.text) || (are_passed_on && self.may_find_root(reading, root)) {
                found.push(*root);
            }
            found.extend(names.iter().map(|name| self.path_in(root, name)));
            if self.is_over_budget() {
                return &[];
            }
        }
        found.into_bump_slice()
    }

    /// Whether a root may pass the tests itself, as in `find push | xargs git`.
    fn may_find_root(&self, reading: &Reading<'a>, root: &Word<'a>) -> bool {
        let Some(name) = root.text.folded(self.scratch).known() else { return false };
        if name.ends_with(['.', '/'])
            || !self.pay(16 * reading.options.len() + 16 * reading.values().len())
        {
            return false;
        }
        let has = |name: &str| reading.options.iter().any(|option| option.spelt == name);
        let may_match = |test: &Word<'a>| {
            let text = test.text.after_last(&['/']).folded(self.scratch);
            Word { text, is_glob: true, ..*test }.may_be(name.rsplit('/').next().unwrap_or(name))
        };
        !reading.has(Kind::Name)
            || has("-o")
            || has("-or")
            || reading.all(Kind::Name).any(may_match)
    }
}

/// The paths that a command which prints paths starts from.
pub(super) fn roots_of<'a>(reading: &Reading<'a>) -> SmallVec<[Word<'a>; 4]> {
    let operands = reading.all(Kind::Text);
    match reading.prints() {
        Some(Prints::Operands) => return operands.copied().collect(),
        Some(Prints::Folder) => return operands.map(|it| it.part(split_path(it.text).0)).collect(),
        Some(Prints::Name) => return last_names(reading),
        _ => {}
    }
    let is_operator = |root: &Word<'_>| matches!(root.text.encoded(), b"(" | b")" | b"!" | b",");
    let given = reading.all(Kind::Tree).chain(reading.all(Kind::Read));
    let mut roots = SmallVec::from_iter(given.filter(|root| !is_operator(root)).copied());
    if roots.is_empty() {
        roots.push(Word::known("."));
    }
    roots
}

/// The last name in each operand, with and without the suffix that `basename` may be given.
fn last_names<'a>(reading: &Reading<'a>) -> SmallVec<[Word<'a>; 4]> {
    let suffix = reading.options.iter().rev().find_map(|given| given.value);
    let suffix = suffix.as_ref().or(reading.all(Kind::Text).nth(1)).and_then(|it| it.text.known());
    let mut names = SmallVec::new();
    for operand in reading.all(Kind::Text) {
        let (_, name) = split_path(operand.text);
        let stem = suffix.and_then(|suffix| name.strip_suffix(suffix)).filter(|it| !it.is_empty());
        names.extend([name].into_iter().chain(stem).map(|it| operand.part(it)));
    }
    names
}

/// A path's folder and its last name.
fn split_path(path: Text<'_>) -> (Text<'_>, Text<'_>) {
    let path = path.trim_end_matches(&['/']);
    match path.rsplit_once('/') {
        Some((folder, name)) => (if folder.is_empty() { "/".into() } else { folder }, name),
        None => (if path.is_known() { ".".into() } else { Text::UNKNOWN }, path),
    }
}

/// A path with one is likely to be a file.
pub(super) fn has_extension(path: Text<'_>) -> bool {
    path.after_last(&['/']).trim_end_matches(&['.']).contains(".")
}

fn is_given_download(command: &Command<'_>, scope: &Scope<'_>) -> bool {
    scope.input.is_download() || command.arguments().iter().any(|word| word.is_download)
}

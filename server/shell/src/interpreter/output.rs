//! What is known of a command's output.

use bumpalo::collections::Vec as List;
use callgate_model::program::{Kind, Prints};
use callgate_model::{Command, Text, Unknown, Word};
use smallvec::SmallVec;

use super::Interpreter;
use super::run::Process;
use super::scope::{Scope, Stream};
use crate::reading::{Reading, joined};

/// What a found path costs, besides its text.
const PATH_STEPS: usize = 3 * size_of::<Word<'_>>();

impl<'a> Interpreter<'a, '_> {
    pub(super) fn output(&self, process: &Process<'a, '_>, names_file: bool) -> Stream<'a> {
        let Process { command, reading, scope, .. } = *process;
        if !scope.output_is_used {
            return Stream::Empty;
        }
        match reading.prints() {
            Some(Prints::Download) => Stream::Download,
            _ if is_given_download(command, scope) => Stream::Download,
            Some(Prints::Word) => Stream::Names,
            Some(Prints::Paths) => Stream::Paths(self.found_paths(reading)),
            Some(Prints::Input)
                if !names_file && matches!(scope.input, Stream::Paths(_) | Stream::Names) =>
            {
                scope.input
            }
            Some(Prints::Arguments) => Stream::Text(self.alloc(self.echoed(command))),
            _ => self.output_without_row(command, scope),
        }
    }

    pub(super) fn output_without_row(
        &self,
        command: &Command<'a>,
        scope: &Scope<'a>,
    ) -> Stream<'a> {
        match scope.input {
            _ if !scope.output_is_used => Stream::Empty,
            _ if is_given_download(command, scope) => Stream::Download,
            Stream::Text(_) if command.name == "cat" || command.name == "tee" => scope.input,
            _ => Stream::Unknown,
        }
    }

    /// Nearly what `echo` or `printf` prints. A shell that is piped it is held all the same.
    fn echoed(&self, command: &Command<'a>) -> Word<'a> {
        let operands = command.arguments();
        let options = operands.iter().take_while(|word| word.is_option()).count();
        let text = joined(self.scratch, operands.split_at(options).1);
        if !text.text.contains(r"\n") {
            return text;
        }
        text.part(text.text.replace(self.scratch, r"\n", Text::new("\n")))
    }

    /// Globs that stand for the paths that a command finds.
    pub(super) fn found_paths(&self, reading: &Reading<'a>) -> &'a [Word<'a>] {
        let mut roots = SmallVec::<[_; 4]>::new();
        for root in reading.all(Kind::Tree).chain(reading.all(Kind::Read)) {
            if !matches!(root.text.encoded(), b"(" | b")" | b"!" | b",") {
                // What is found is one word, and starts as its root does.
                roots.push(Word { unknown: root.unknown.min(Unknown::Name), ..*root });
            }
        }
        if roots.is_empty() {
            roots.push(Word::known("."));
        }
        let mut names = SmallVec::<[_; 4]>::new();
        for name in reading.all(Kind::Name).filter(|name| !name.text.starts_with("!")) {
            names.push(Word { is_glob: true, unknown: name.unknown.min(Unknown::Name), ..*name });
        }
        if names.is_empty() {
            names.push(Word { is_glob: true, ..Word::known("*") });
        }

        if !self.pay(roots.len().saturating_mul(names.len() + 1).saturating_mul(PATH_STEPS)) {
            return &[];
        }
        let mut found = List::with_capacity_in(roots.len() * (names.len() + 1), self.scratch.arena);
        for root in &roots {
            // A root with an extension is likely to be a file, which is found itself.
            if root.text.after_last(&['/']).trim_end_matches(&['.']).contains(".") {
                found.push(*root);
            }
            found.extend(names.iter().map(|name| self.path_in(root, name)));
            if self.is_over_budget() {
                return &[];
            }
        }
        found.into_bump_slice()
    }
}

fn is_given_download(command: &Command<'_>, scope: &Scope<'_>) -> bool {
    scope.input.is_download() || command.arguments().iter().any(|word| word.is_download)
}

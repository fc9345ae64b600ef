//! The commands that `find -exec`, `xargs` and `parallel` run on each path or word that they have.

use std::slice;

use bumpalo::collections::Vec as List;
use callgate_model::program::Kind;
use callgate_model::sets::Manner;
use callgate_model::{Text, Unknown, Word};

use super::Interpreter;
use super::expand::PIPE_FILE;
use super::files::is_stdin;
use super::run::Process;
use super::scope::Stream;
use super::sets::ANY_FOLDER;
use super::state::ShellState;
use super::wrap::Inside;

/// How many of the words that are known to be on the input of `xargs` are followed.
const MAX_KNOWN_ITEMS: usize = 32;

impl<'a> Interpreter<'a, '_> {
    /// The commands of `find -exec`.
    pub(super) fn run_on_found_paths(
        &mut self,
        finder: &Process<'a, '_>,
        inside: &Inside<'a, '_>,
    ) -> Stream<'a> {
        let mut output = Stream::Empty;
        if inside.reading.commands_per_path.is_empty() {
            return output;
        }
        for path in self.paths_of_finder(finder.command, inside.reading, finder.cwd) {
            for words in &inside.reading.commands_per_path {
                if self.is_over_budget() {
                    return output;
                }
                // Where no word has a placeholder, fd adds the path at the end.
                let is_added = inside.reading.habit(|it| it.manner) == Some(Manner::Fd)
                    && !words.iter().any(|word| word.text.contains("{}"));
                let placeholder = (!is_added).then_some(Text::new("{}"));
                let words = self.with_placeholder_filled(words, placeholder, path);
                output = output.then(self.run_words(words, inside, &inside.scope));
            }
        }
        if finder.command.words.iter().any(|it| it.text == "-execdir" || it.text == "-okdir") {
            self.run_where_found(inside);
        }
        output
    }

    /// `find -execdir` runs its command in any folder below its roots.
    fn run_where_found(&mut self, inside: &Inside<'a, '_>) {
        let here = Word::known(".");
        let roots = inside.reading.all(Kind::Tree);
        for root in roots.chain((!inside.reading.has(Kind::Tree)).then_some(&here)) {
            let root = self.actions.paths.join(inside.state.cwd, root.text);
            let cwd = Text::concat(self.scratch, [root, ANY_FOLDER.into()]);
            let inside =
                Inside { state: self.alloc(ShellState { cwd, ..*inside.state }), ..*inside };
            for words in &inside.reading.commands_per_path {
                if self.is_over_budget() {
                    return;
                }
                // What `{}` stands for has been followed already.
                let words = self.with_placeholder_filled(
                    words,
                    Some("{}".into()),
                    &Word::known("/dev/null"),
                );
                self.run_words(words, &inside, &inside.scope.only_possible());
            }
        }
    }

    /// The command of `xargs`.
    pub(super) fn run_on_input(
        &mut self,
        xargs: &Process<'a, '_>,
        inside: &Inside<'a, '_>,
    ) -> Stream<'a> {
        let given = inside.reading.all(Kind::Read).last().filter(|file| !is_stdin(file.text));
        let redirect = xargs.command.redirects.iter().rfind(|redirect| redirect.operator == "<");
        let input = match given {
            Some(file) if may_be_input(file) => inside.scope.input.then(Stream::Unknown),
            Some(_) => Stream::Unknown,
            None => inside.scope.input,
        };
        let mut output = Stream::Empty;
        if let Some(list) = given.or(redirect.map(|redirect| &redirect.target)) {
            for content in self.contents_of(xargs.start, list) {
                if self.pay(content.steps()) && content != input && content != Stream::Unknown {
                    output = output.then(self.run_on_items(content, inside));
                }
            }
        }
        output.then(self.run_on_items(input, inside))
    }

    fn run_on_items(&mut self, input: Stream<'a>, inside: &Inside<'a, '_>) -> Stream<'a> {
        let reading = inside.reading;
        let placeholder = reading.all(Kind::Placeholder).last().map(|word| word.text);
        let scope = inside.scope.fed(Stream::Empty);
        let mut output = Stream::Empty;

        // How it splits its input is not followed, so each known word is only a possible item.
        if let Stream::Text(text) = input {
            if let Some(trace) = &mut self.trace {
                trace.add_needed(text.text);
            }
            for item in text.text.split_whitespace().take(MAX_KNOWN_ITEMS) {
                let words =
                    self.with_placeholder_filled(reading.command, placeholder, &text.part(item));
                output = output.then(self.run_words(words, inside, &scope.only_possible()));
            }
        }

        let mut any_item = input.line();
        if any_item.unknown == Unknown::Word && placeholder.is_none() {
            any_item.unknown = Unknown::Words;
        }
        let items = match input {
            Stream::Paths(paths) => paths,
            _ => slice::from_ref(&any_item),
        };
        for item in items {
            if self.is_over_budget() {
                break;
            }
            let words = self.with_placeholder_filled(reading.command, placeholder, item);
            output = output.then(self.run_words(words, inside, &scope));
        }
        output
    }

    /// The command of `parallel`, on the paths that a finder pipes to it.
    pub(super) fn run_parallel_on_paths(&mut self, inside: &Inside<'a, '_>) {
        let Inside { reading, scope, .. } = *inside;
        let Some(line) = reading.all(Kind::Line).next().filter(|_| scope.input.found().is_some())
        else {
            return;
        };
        if !self.pay(size_of::<Word<'_>>() * line.text.len()) {
            return;
        }
        let words = Vec::from_iter(line.text.split_whitespace().map(|it| line.part(it)));
        let placeholder = reading.all(Kind::Placeholder).last().map_or("{}".into(), |it| it.text);
        let placeholder = line.text.includes(placeholder).then_some(placeholder);
        let path = Word { unknown: Unknown::Name, ..scope.input.line() };
        let words = self.with_placeholder_filled(&words, placeholder, &path);
        self.guess(false, |this| {
            this.run_words(words, inside, &scope.fed(Stream::Empty).only_possible());
        });
    }

    /// The words with `item` in place of the placeholder, or after them if there is none.
    fn with_placeholder_filled(
        &self,
        words: &[Word<'a>],
        placeholder: Option<Text<'a>>,
        item: &Word<'a>,
    ) -> &'a [Word<'a>] {
        if !self.pay(2 * size_of_val(words)) {
            return &[];
        }
        let mut filled = List::with_capacity_in(words.len() + 1, self.scratch.arena);
        filled.extend_from_slice_copy(words);
        let Some(placeholder) = placeholder else {
            filled.push(Word { is_from_input: true, ..*item });
            return filled.into_bump_slice();
        };
        for word in &mut filled {
            if !self.pay(2 * (word.text.len() + placeholder.len())) {
                return &[];
            }
            if !placeholder.is_empty() && word.text.includes(placeholder) {
                let text = word.text.replace(self.scratch, placeholder, item.text);
                *word = Word { text, ..word.and(item) };
            }
        }
        filled.into_bump_slice()
    }
}

/// Whether a file may be the standard input by another name, as `/dev/fd/3` is after `3<&0`.
fn may_be_input(file: &Word<'_>) -> bool {
    let is_device = file.text.contains("dev/") || file.text.contains("proc/");
    !file.is_known() || (is_device && file.text != PIPE_FILE)
}

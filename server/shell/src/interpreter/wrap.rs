//! What a wrapper runs: commands, shell text, or its input.

use std::slice;

use bumpalo::collections::Vec as List;
use callgate_model::program::{Kind, Language, Stdin, Wrapper};
use callgate_model::sets::Manner;
use callgate_model::{Assignment, Hazard, Text, Unknown, Word};

use super::Interpreter;
use super::ending::Ending;
use super::expand::PIPE_FILE;
use super::files::is_file;
use super::run::Process;
use super::scope::{Scope, Stream};
use super::script::UNKNOWN_SCRIPT;
use super::sets::ANY_FOLDER;
use super::simple::Invocation;
use super::state::ShellState;
use crate::reading::Reading;

/// How many of the words that are known to be on the input of `xargs` are followed.
const MAX_KNOWN_ITEMS: usize = 32;

/// What a wrapper gives to all that it runs.
struct Inside<'a, 'r> {
    reading: &'r Reading<'a>,
    /// The wrapper's own, with the assignments that it adds.
    call: Invocation<'a>,
    state: &'a ShellState<'a>,
    scope: Scope<'a>,
}

impl<'a> Interpreter<'a, '_> {
    /// Runs all that a wrapper runs.
    #[cold]
    pub(super) fn run_wrapped(
        &mut self,
        wrapper: &Process<'a, '_>,
        call: &Invocation<'a>,
        before: &'a ShellState<'a>,
    ) -> Ending<'a> {
        let reading = wrapper.reading;
        let inside = self.go_inside(wrapper, call, before);
        let may_move_command =
            |(kind, word): &(Kind, Word<'_>)| *kind != Kind::Line && word.unknown == Unknown::Words;
        if (!reading.command.is_empty() || reading.has(Kind::Line))
            && reading.values().iter().any(may_move_command)
        {
            self.hold("an unknown word in it could change which command is run");
        }
        if let Some(ending) = self.run_in_same_shell(wrapper.command.name, &inside) {
            return ending;
        }

        let mut output = self.run_on_found_paths(wrapper, &inside);
        if !reading.command.is_empty() {
            output = output.then(match reading.stdin() {
                Some(Stdin::Arguments) => self.run_on_input(wrapper, &inside),
                _ => self.run_words(reading.command, &inside, &inside.scope),
            });
        }
        output = output.then(self.run_scripts(&inside));
        if shell_sources(reading).any(|source| source.is_download) {
            self.add_hazard(Hazard::DownloadRun, &inside.scope);
        } else if shell_sources(reading).any(|source| is_pipe(source.text)) {
            self.hold(UNKNOWN_SCRIPT);
        } else if runs_input(reading, &inside.scope) {
            output = self.run_input_as_script(inside.state, &inside.scope);
        }
        // Only a plain wrapper adds nothing to the output of what it runs.
        if reading.prints().is_some() || reading.language().is_some_and(|it| it != Language::Other)
        {
            output = output.then(Stream::Unknown);
        }
        self.ends_in(before).with_output(output)
    }

    /// Moves to a wrapper's directory, and makes its assignments.
    fn go_inside<'r>(
        &mut self,
        wrapper: &Process<'a, 'r>,
        call: &Invocation<'a>,
        mut state: &'a ShellState<'a>,
    ) -> Inside<'a, 'r> {
        let reading = wrapper.reading;
        if wrapper.cwd != state.cwd {
            state = self.alloc(state.moved_to(self.scratch, wrapper.cwd));
        }
        let mut assignments = call.assignments;
        if reading.has(Kind::Assignment) {
            assignments = self.assign_for_wrapped(reading, assignments, &mut state);
        }
        let launches = reading.wrapper() == Wrapper::Launcher;
        let scope = Scope {
            wrapper: Some(wrapper.command),
            assignments,
            is_launched: wrapper.scope.is_launched || launches,
            is_elsewhere: wrapper.scope.is_elsewhere
                || (launches && !reading.given_operands.is_empty()),
            ..*wrapper.scope
        };
        let call = Invocation { assignments, redirect_actions: &[], ..*call };
        Inside { reading, call, state, scope }
    }

    /// Makes the assignments of `env NAME=value`, and gives them after those that are `inherited`.
    fn assign_for_wrapped(
        &mut self,
        reading: &Reading<'a>,
        inherited: &[Assignment<'a>],
        state: &mut &'a ShellState<'a>,
    ) -> &'a [Assignment<'a>] {
        if !self.pay(3 * size_of_val(inherited)) {
            return &[];
        }
        let mut assignments = List::from_iter_in(inherited.iter().copied(), self.scratch.arena);
        for word in reading.all(Kind::Assignment) {
            if !self.pay(word.typed.len()) {
                break;
            }
            let (name, value) = word.text.split_once('=').unwrap_or((word.text, Text::default()));
            // No value was typed if the `=` came from an expansion.
            let typed = word.typed.split_once('=').map_or(Text::default(), |(_, typed)| typed);
            let value = Word { typed, ..word.part(value) };
            assignments.push(self.assignment(name, value, state));
            *state = self.bind(name, value, state);
        }
        assignments.into_bump_slice()
    }

    /// Some builtins run what they are given in the shell itself, so that what it changes lasts.
    fn run_in_same_shell(&mut self, name: Text<'a>, inside: &Inside<'a, '_>) -> Option<Ending<'a>> {
        let Inside { reading, state, ref scope, .. } = *inside;
        match name.known()? {
            "command" | "builtin" if !reading.command.is_empty() => {
                let call = Invocation { words: reading.command, ..inside.call };
                Some(self.builtin_or_program(&call, state, scope))
            }
            "eval" => {
                let script = self.parse(reading.all(Kind::Line).next()?, scope);
                Some(self.walk_evaluated(script, self.only(state), scope))
            }
            "trap" => {
                let text = reading.all(Kind::Script).next()?;
                let interrupts =
                    reading.all(Kind::Text).any(|it| it.text != "EXIT" && it.text != "0");
                Some(self.set_trap(text, interrupts, state, scope))
            }
            _ => None,
        }
    }

    fn run_words(
        &mut self,
        words: &'a [Word<'a>],
        inside: &Inside<'a, '_>,
        scope: &Scope<'a>,
    ) -> Stream<'a> {
        let call = Invocation { words, ..inside.call };
        let ending = self.descend(|this| this.run(&call, inside.state, scope));
        ending.map_or(Stream::Empty, |ending| ending.output)
    }

    /// The commands of `find -exec`.
    fn run_on_found_paths(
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
    fn run_on_input(&mut self, xargs: &Process<'a, '_>, inside: &Inside<'a, '_>) -> Stream<'a> {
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
    fn run_parallel_on_paths(&mut self, inside: &Inside<'a, '_>) {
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

    /// The shell text among a wrapper's words.
    fn run_scripts(&mut self, inside: &Inside<'a, '_>) -> Stream<'a> {
        let reading = inside.reading;
        let mut arguments = None;
        if reading.stdin() == Some(Stdin::Script) {
            // `sh -c SCRIPT NAME ARGUMENTS…`
            let from_script = reading.values().iter().skip_while(|(kind, _)| *kind != Kind::Script);
            let words = from_script.skip(2).map(|(_, word)| *word);
            arguments = Some(List::from_iter_in(words, self.scratch.arena).into_bump_slice());
        }
        let mut scope = inside.scope;
        // Code can pipe whatever it likes into what it runs.
        if reading.language().is_some() {
            scope = scope.piped(Stream::Unknown);
        }
        let mut output = Stream::Empty;
        for text in reading.all(Kind::Script).chain(reading.all(Kind::Line)) {
            if self.is_over_budget() {
                break;
            }
            output = output.then(self.run_in_new_shell(text, arguments, inside.state, &scope));
        }
        if scope.wrapper.is_some_and(|wrapper| wrapper.name == "parallel") {
            self.run_parallel_jobs(reading, inside.state, &scope);
            self.run_parallel_on_paths(inside);
        }
        output
    }
}

/// Whether a command runs others that the line shows, or that it supplies.
pub(super) fn runs_something(reading: &Reading<'_>, scope: &Scope<'_>) -> bool {
    !reading.command.is_empty()
        || !reading.commands_per_path.is_empty()
        || (reading.has_any(&[Kind::Script, Kind::Line, Kind::Source]) && is_given_script(reading))
        || runs_input(reading, scope)
}

fn is_given_script(reading: &Reading<'_>) -> bool {
    reading.all(Kind::Script).chain(reading.all(Kind::Line)).any(|script| script.text != "-")
        || shell_sources(reading).any(|source| is_pipe(source.text))
}

/// The scripts that it runs as shell text. Those of an interpreter are in its own language.
fn shell_sources<'a, 'r>(reading: &'r Reading<'a>) -> impl Iterator<Item = &'r Word<'a>> {
    reading.all(Kind::Source).filter(|_| reading.language().is_none())
}

/// Whether it runs its standard input, and the line supplies that.
fn runs_input(reading: &Reading<'_>, scope: &Scope<'_>) -> bool {
    if !scope.is_piped && scope.input.is_empty() {
        return false;
    }
    let is_given_another =
        !reading.command.is_empty() || reading.has_any(&[Kind::Source, Kind::Script, Kind::Line]);
    shell_sources(reading).any(|source| is_stdin(source.text))
        || (reading.stdin() == Some(Stdin::Script) && !is_given_another)
}

pub(super) fn is_stdin(path: Text<'_>) -> bool {
    matches!(path.known(), Some("-" | "/dev/stdin" | "/dev/fd/0" | "/proc/self/fd/0"))
}

/// Whether a script comes from neither a file nor the standard input.
fn is_pipe(path: Text<'_>) -> bool {
    !is_file(path) && !is_stdin(path)
}

/// Whether a file may be the standard input by another name, as `/dev/fd/3` is after `3<&0`.
fn may_be_input(file: &Word<'_>) -> bool {
    let is_device = file.text.contains("dev/") || file.text.contains("proc/");
    !file.is_known() || (is_device && file.text != PIPE_FILE)
}

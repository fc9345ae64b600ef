//! What a wrapper runs: commands, shell text, or its input.

use bumpalo::collections::Vec as List;
use callgate_model::program::{Kind, Language, Stdin, Wrapper};
use callgate_model::{Assignment, Hazard, Text, Unknown, Word};

use super::Interpreter;
use super::ending::Ending;
use super::files::{is_file, is_stdin};
use super::run::Process;
use super::scope::{Scope, Stream};
use super::script::UNKNOWN_SCRIPT;
use super::simple::Invocation;
use super::state::ShellState;
use crate::reading::Reading;

/// What a wrapper gives to all that it runs.
pub(super) struct Inside<'a, 'r> {
    pub reading: &'r Reading<'a>,
    /// The wrapper's own, with the assignments that it adds.
    pub call: Invocation<'a>,
    pub state: &'a ShellState<'a>,
    pub scope: Scope<'a>,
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

    pub(super) fn run_words(
        &mut self,
        words: &'a [Word<'a>],
        inside: &Inside<'a, '_>,
        scope: &Scope<'a>,
    ) -> Stream<'a> {
        let call = Invocation { words, ..inside.call };
        let ending = self.descend(|this| this.run(&call, inside.state, scope));
        ending.map_or(Stream::Empty, |ending| ending.output)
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

/// Whether a script comes from neither a file nor the standard input.
fn is_pipe(path: Text<'_>) -> bool {
    !is_file(path) && !is_stdin(path)
}

//! One simple command: its words, its assignments, and what its name stands for.

use std::ops::Range;

use bumpalo::collections::Vec as List;
use callgate_model::{Assignment, Command, Position, Redirect, Role, Subject, Text, Word};
use smallvec::SmallVec;

use super::Interpreter;
use super::ending::Ending;
use super::globs::GlobOptions;
use super::scope::{Scope, Stream};
use super::state::{ANY_VALUE, ShellState};
use super::written::saves_output;
use crate::syntax::Simple;

/// How many `${name:-…}` of one command are also tried with their defaults.
const MAX_DEFAULTS: usize = 8;
/// What a word or an assignment of a command costs, and a byte of its text, for the passes that a
/// builtin or a wrapper makes over them.
const WORD_STEPS: usize = 24;
const BYTE_STEPS: usize = 3;

/// A command about to be run.
#[derive(Clone, Copy, Default)]
pub(super) struct Invocation<'a> {
    pub words: &'a [Word<'a>],
    pub assignments: &'a [Assignment<'a>],
    pub redirects: &'a [Redirect<'a>],
    /// The actions on the files of its redirects, which are added before it is.
    pub redirect_actions: &'a [Range<usize>],
    /// A redirect opens a file.
    pub opens_file: bool,
    pub position: Position,
}

impl<'a> Interpreter<'a, '_> {
    /// Runs a command as it stands, and again as if each unknown `${name:-…}` took its default.
    pub(super) fn simple_with_defaults(
        &mut self,
        simple: &'a Simple<'a>,
        state: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        let mut ending = self.simple(simple, state, scope);
        if !self.is_over_budget() && simple.defaulted().next().is_some() {
            ending.add(self.scratch, self.simple_with_unknowns_unset(simple, state, scope));
        }
        ending
    }

    #[cold]
    fn simple_with_unknowns_unset(
        &mut self,
        simple: &'a Simple<'a>,
        state: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        let scratch = self.scratch;
        let is_unknown = |name: &Text<'_>| state.value(scratch, *name).text == Text::UNKNOWN;
        let names: SmallVec<[_; MAX_DEFAULTS]> =
            simple.defaulted().map(Text::new).filter(is_unknown).take(MAX_DEFAULTS).collect();
        if names.is_empty() {
            return Ending::default();
        }
        let mut unset = state;
        for &name in &names {
            unset = unset.with_value(scratch, name, Word::known(""));
        }
        self.simple(simple, unset, scope).map(scratch, |mut after| {
            for &name in &names {
                if after.variable(name) == unset.variable(name) {
                    after = after.with_variable(scratch, name, state.variable(name));
                }
            }
            after
        })
    }

    fn simple(
        &mut self,
        simple: &'a Simple<'a>,
        mut state: &'a ShellState<'a>,
        outer: &Scope<'a>,
    ) -> Ending<'a> {
        let mut outer = *outer;
        if state.input_is_replaced && outer.input.is_empty() {
            outer = outer.fed(Stream::Unknown);
        }
        let first_action = self.actions.count();
        let words = self.expand(simple.words, &mut state, &outer);
        let Some(name) = words.first().map(|word| word.text) else {
            return self.without_words(simple, state, &outer);
        };

        let mut scope = outer;
        let mut call = Invocation::default();
        if !simple.redirects.is_empty() {
            call = self.redirect(simple.redirects, &mut state, &mut scope);
            scope.output_is_used |= call.redirects.iter().any(saves_output);
        }
        (call.words, call.position, call.assignments) = (words, simple.position, outer.assignments);
        let mut assigned = state;
        if !simple.assignments.is_empty() {
            call.assignments = self.assign_for_command(simple, name, &mut assigned, &outer);
        }
        if !self.pay(scope.input.steps() + assigned.lookup_steps(name)) {
            return Ending::default();
        }

        let expansions = first_action..self.actions.count();
        let aborted_before = self.aborted;
        let mut ending = self.dispatch(&call, assigned, &scope);
        if assigned.globs != GlobOptions::default() {
            ending.add(self.scratch, self.dispatch_with_glob_options(&call, assigned, &scope));
        }
        // A person reads the command before the substitutions and redirects within it.
        self.actions.move_to_end(expansions);

        if !simple.assignments.is_empty() {
            ending = self.undo_assignments(simple, name, state, assigned, ending);
            if !self.aborted.is_copy_of(aborted_before) {
                self.may_abort(state);
            }
        }
        if !simple.redirects.is_empty() {
            self.save_output(call.redirects, ending.output, state.cwd);
            if name == "exec" && words.len() == 1 && scope.input != outer.input {
                ending = ending.map(self.scratch, |after| {
                    self.alloc(ShellState { input_is_replaced: true, ..*after })
                });
            }
            // If a redirect fails, the command does not run.
            ending.failed.add(self.scratch, state);
        }
        ending
    }

    /// A command of only assignments and redirects.
    #[cold]
    fn without_words(
        &mut self,
        simple: &'a Simple<'a>,
        mut state: &'a ShellState<'a>,
        outer: &Scope<'a>,
    ) -> Ending<'a> {
        for assignment in simple.assignments {
            if self.is_over_budget() {
                break;
            }
            let value = self.assigned_value(assignment, &mut state, outer);
            state = self.assign(Text::new(assignment.name), value, state, outer);
        }
        if simple.redirects.is_empty() {
            return self.ends_in(state);
        }
        // As in `$(<file)`.
        let mut scope = *outer;
        self.redirect(simple.redirects, &mut state, &mut scope);
        self.ends_in(state).with_output(scope.input.then(Stream::Unknown))
    }

    /// Makes the assignments that stand before `program`. Gives them after those that it inherits.
    #[cold]
    fn assign_for_command(
        &mut self,
        simple: &'a Simple<'a>,
        program: Text<'a>,
        state: &mut &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> &'a [Assignment<'a>] {
        let count = scope.assignments.len() + simple.assignments.len();
        if !self.pay(count * size_of::<Assignment<'_>>()) {
            return &[];
        }
        let mut assignments = List::with_capacity_in(count, self.scratch.arena);
        assignments.extend_from_slice_copy(scope.assignments);
        for typed in simple.assignments {
            if self.is_over_budget() {
                break;
            }
            let name = Text::new(typed.name);
            let value = self.assigned_value(typed, state, scope);
            let mut assignment = self.assignment(name, value, state);
            // `IFS= read` is the usual way to read a line, and reaches nothing else.
            assignment.is_harmless |= name == "IFS" && program == "read";
            assignments.push(assignment);
            *state = self.bind(name, value, state);
        }
        assignments.into_bump_slice()
    }

    /// Takes back the assignments that made the state `assigned` from `before`.
    #[cold]
    fn undo_assignments(
        &mut self,
        simple: &'a Simple<'a>,
        program: Text<'a>,
        before: &'a ShellState<'a>,
        assigned: &'a ShellState<'a>,
        ending: Ending<'a>,
    ) -> Ending<'a> {
        let scratch = self.scratch;
        let mut undone = ending;
        for assignment in simple.assignments {
            let name = Text::new(assignment.name);
            let given = assigned.variable(name);
            if !self.pay(given.map_or(0, |variable| variable.value.text.len())) {
                break;
            }
            undone = undone.map(scratch, |after| {
                if after.variable(name) == given {
                    after.with_variable(scratch, name, before.variable(name))
                } else {
                    after.with_value(scratch, name, ANY_VALUE)
                }
            });
        }
        if is_special_builtin(program) {
            undone.add(scratch, ending);
        }
        undone
    }

    /// Runs a function, a builtin or a program, as the shell would choose.
    pub(super) fn dispatch(
        &mut self,
        call: &Invocation<'a>,
        state: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        let Some((name, arguments)) = call.words.split_first() else { return self.ends_in(state) };
        let Some(function) = state.function(name.text) else {
            return self.builtin_or_program(call, state, scope);
        };
        let Some(body) = function.body else {
            self.hold("it is not known what a function or an alias in it stands for");
            return self.ends_in(state);
        };
        let command = self.command(call, scope);
        self.add_command(command, Role::Wrapper, scope);
        self.call(body, Some(arguments), state, &Scope { assignments: call.assignments, ..*scope })
    }

    /// The command that a call makes, where no more is to be said of it.
    pub(super) fn command(&mut self, call: &Invocation<'a>, scope: &Scope<'a>) -> &'a Command<'a> {
        self.settle(self.draft(call, scope), call)
    }

    /// The command that a call makes, to be added to and then given to [`Self::settle`].
    pub(super) fn draft(&self, call: &Invocation<'a>, scope: &Scope<'a>) -> Command<'a> {
        let mut command = Command::new(self.scratch, call.words);
        command.assignments = call.assignments;
        command.redirects = call.redirects;
        command.position = call.position;
        command.wrapper = scope.wrapper;
        command.is_elsewhere = scope.is_elsewhere;
        let words = call.words.len() + call.assignments.len();
        if !self.pay(WORD_STEPS * words + BYTE_STEPS * command.text.len()) {
            return Command::default();
        }
        command
    }

    /// Fixes a command in the arena, as the parent of the files of its redirects.
    pub(super) fn settle(
        &mut self,
        command: Command<'a>,
        call: &Invocation<'a>,
    ) -> &'a Command<'a> {
        let command = self.alloc(command);
        self.adopt_redirects(command, call);
        command
    }

    pub(super) fn adopt_redirects(&mut self, command: &'a Command<'a>, call: &Invocation<'a>) {
        for range in call.redirect_actions {
            self.actions.set_parent(range.clone(), Subject::Command(command));
        }
    }
}

/// In a POSIX shell, the assignments before these last.
fn is_special_builtin(name: Text<'_>) -> bool {
    const NAMES: [&str; 12] = [
        ":", ".", "source", "eval", "exec", "export", "readonly", "set", "shift", "times", "trap",
        "unset",
    ];
    NAMES.iter().any(|special| name == *special)
}

//! Runs a program by its row of the table, and works out the part that it plays in its line.

use callgate_model::program::{CommandEffect, Free, Kind, Prints, Wrapper};
use callgate_model::{Command, Hazard, Role, Subject, Text, Unknown, Word};

use super::builtins::is_variable_name;
use super::ending::Ending;
use super::guess::Suspect;
use super::scope::{Scope, Stream};
use super::simple::Invocation;
use super::state::ShellState;
use super::wrap::runs_something;
use super::{Interpreter, helper_or_main};
use crate::programs::{self, Known};
use crate::reading::{Reading, each_reading};

/// A program that is being run, under one reading of its words.
pub(super) struct Process<'a, 'r> {
    pub command: &'a Command<'a>,
    pub reading: &'r Reading<'a>,
    pub scope: &'r Scope<'a>,
    /// The directory that it starts in.
    pub start: Text<'a>,
    /// The directory that it works in, after options such as `git -C`.
    pub cwd: Text<'a>,
}

impl<'a> Interpreter<'a, '_> {
    pub(super) fn run(
        &mut self,
        call: &Invocation<'a>,
        state: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        let Some(first) = call.words.first() else { return self.ends_in(state) };
        if self.is_unsplit_command(first) {
            self.actions.may_change_disk = true;
            self.count_command(Role::Main, scope);
            return self.ends_in(state);
        }
        if first.is_download {
            self.add_hazard(Hazard::DownloadRun, scope);
        }
        if !first.is_known() || first.is_glob {
            self.hold("the name of a program in it is not known");
        }
        let mut command = self.draft(call, scope);
        let call = self.with_windows_options(&mut command, call, scope).unwrap_or(call);
        if let Stream::Text(input) = scope.input {
            command.input = input.text;
        }
        let known = programs::find(self.programs, command.name);
        command.program = known.map(|known| known.row);
        let Some(known) = known else {
            command.scripts = self.script_files(&command, None, state.cwd);
            let command = self.settle(command, call);
            self.add_command(command, Role::Main, scope);
            self.note_input_read(command, None, false, scope);
            self.guess_without_row(Suspect { command, state, scope });
            if !self.written.is_empty() {
                self.run_written_program(command, state, scope);
            }
            return self.ends_in(state).with_output(self.output_without_row(command, scope));
        };
        self.run_each_reading(&command, known, call, state, scope)
    }

    /// An option that the table does not list may take the next word or not, so both are tried.
    fn run_each_reading(
        &mut self,
        command: &Command<'a>,
        known: Known<'a>,
        call: &Invocation<'a>,
        state: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        let mut ending = Ending::default();
        let is_whole = each_reading(self.scratch, self.programs, known, call.words, |reading| {
            if self.pay(scope.input.steps() + 8 * call.redirect_actions.len()) {
                ending.add(self.scratch, self.run_reading(command, reading, call, state, scope));
            }
        });
        if !is_whole {
            self.hold("too many unlisted options stand before the command that one runs");
        }
        ending
    }

    fn run_reading(
        &mut self,
        command: &Command<'a>,
        reading: &Reading<'a>,
        call: &Invocation<'a>,
        mut state: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        let command = self.command_as_read(command, reading, call, state.cwd);
        // It comes before its effects, so that it is judged even if they use up the budget. Its
        // role may turn out to be less.
        let index = self.actions.count();
        self.add_action(Subject::Command(command), Role::Main, scope.parent(), scope);

        let is_wrapper = runs_something(reading, scope);
        let mut process = Process { command, reading, scope, start: state.cwd, cwd: state.cwd };
        if reading.has(Kind::Directory) {
            self.enter_directories(&mut process, is_wrapper);
        }
        let names_file = self.touch_files(&process);
        self.contact_hosts(&process);
        self.add_cautions(&process);
        for name in reading.all(Kind::Variable) {
            state = self.read_into(name, state, scope);
        }

        state = self.follow_indirect(&process, state);
        self.note_input_read(command, Some(reading), is_wrapper, scope);

        let commands_before = self.command_count;
        let ending = if is_wrapper {
            let ending = self.descend(|this| this.run_wrapped(&process, call, state));
            ending.unwrap_or_else(|| self.ends_in(self.latest))
        } else {
            self.ends_in(state).with_output(self.output(&process, names_file))
        };

        let has_run_others = self.command_count > commands_before;
        let role = process.role(has_run_others, names_file || call.opens_file);
        self.actions.set_role(index, scope.role(role));
        self.actions.may_change_disk =
            self.actions.may_change_disk || !process.leaves_disk_alone(role);
        self.count_command(role, scope);
        self.guess_with_row(&process, state);
        if !self.written.is_empty() {
            self.run_written_program(command, state, scope);
            self.run_written_source(&process, state);
        }
        self.save_operands(&process);
        ending
    }

    /// The `draft` of a command, with what one reading of its words adds.
    fn command_as_read(
        &mut self,
        draft: &Command<'a>,
        reading: &Reading<'a>,
        call: &Invocation<'a>,
        cwd: Text<'a>,
    ) -> &'a Command<'a> {
        let command = self.scratch.arena.alloc_with(|| *draft);
        if reading.first_operand > 1 && self.stays_in_workspace(reading, cwd) {
            command.first_operand = reading.first_operand;
        }
        command.canonical_name = reading.program;
        command.scripts = self.script_files(draft, Some(reading), cwd);
        command.directory = cwd;
        for directory in reading.all(Kind::Directory) {
            command.directory = self.actions.paths.join(command.directory, directory.text);
        }
        command.twin = reading.twin(self.scratch, call.words);
        command.input = self.input_with_written(draft, reading, cwd);
        command.is_given_write = reading.is_given_write(false);
        command.only_form = reading.only_form(self.scratch, draft);
        self.adopt_redirects(command, call);
        command
    }

    /// Moves a process to where options such as `git -C` say.
    #[cold]
    fn enter_directories(&mut self, process: &mut Process<'a, '_>, is_wrapper: bool) {
        let Process { reading, scope, .. } = *process;
        // A wrapper's directory is where the line's own commands run. Any other is its own affair.
        let moves_line = is_wrapper && reading.wrapper() != Wrapper::Launcher;
        // But the star of an allow would hide one that follows the subcommand.
        let is_asked_about = moves_line || reading.has_directory_after_subcommand();
        let role = if is_asked_about { Role::Operand } else { Role::Implied };
        for directory in reading.all(Kind::Directory) {
            process.cwd = self.enter(process.cwd, directory, None, role, scope);
        }
    }

    /// Whether each directory that its options name is inside the workspace.
    #[cold]
    fn stays_in_workspace(&self, reading: &Reading<'a>, mut cwd: Text<'a>) -> bool {
        let paths = self.actions.paths;
        for directory in reading.all(Kind::Directory) {
            if !paths.is_inside(cwd, directory.text) {
                return false;
            }
            cwd = paths.join(cwd, directory.text);
        }
        true
    }

    /// Sets a variable from the input, as `read` does.
    #[cold]
    fn read_into(
        &mut self,
        name: &Word<'a>,
        state: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> &'a ShellState<'a> {
        if self.is_over_budget() || !is_variable_name(name.text) {
            self.check_hidden_hook(name.text);
            return state.losing_track_of_variables(self.scratch);
        }
        self.assign(name.text, scope.input.line(), state, scope)
    }
}

impl Process<'_, '_> {
    /// Whether it changes no file but those that it names. What it runs answers for itself.
    fn leaves_disk_alone(&self, role: Role) -> bool {
        let Self { command, reading, .. } = *self;
        if !command.is_system_program() || command.risky_assignments().next().is_some() {
            return false;
        }
        role == Role::Wrapper
            || command.name == "shopt"
            || (!reading.commands_per_path.is_empty() && reading.prints() == Some(Prints::Paths))
            || reading.effect == Some(CommandEffect::Read)
    }

    fn role(&self, has_run_others: bool, is_given_file: bool) -> Role {
        let Self { command, reading, scope, .. } = *self;
        // What a wrapper runs answers for its assignments, so it must have run something.
        let is_wrapper = has_run_others && reading.wrapper() == Wrapper::Transparent;
        let is_helper = !is_given_file && only_serves_others(command, scope);
        if !(is_wrapper || is_helper) || !reading.is_listed || !command.is_system_program() {
            Role::Main
        } else if is_wrapper {
            Role::Wrapper
        } else {
            helper_or_main(command)
        }
    }
}

fn only_serves_others(command: &Command<'_>, scope: &Scope<'_>) -> bool {
    let is_literal = |word: &Word<'_>| word.unknown <= Unknown::Number && !word.is_glob;
    match command.program.and_then(|row| row.free) {
        Some(Free::Always) => true,
        Some(Free::Literal) => command.words.iter().all(is_literal),
        Some(Free::Piped) => scope.is_piped,
        None => false,
    }
}

//! Text that is handed to a shell: to run now, on a signal, or perhaps one day.

use std::mem;

use bumpalo::collections::Vec as List;
use callgate_model::{Dialect, Hazard, Unknown, Word};

use super::Interpreter;
use super::ending::Ending;
use super::scope::{Scope, Stream};
use super::state::{HOME, OLDPWD, ShellState, USERPROFILE};
use super::states::States;
use crate::syntax::Node;
use crate::windows;

pub(super) const UNKNOWN_SCRIPT: &str = "a shell in it is fed text that is not known";

/// What it costs to hand text to the parser, which charges for its own work.
const SCRIPT_STEPS: usize = 300;

/// A script that waits for a signal.
#[derive(Clone)]
pub(super) struct Trap<'a> {
    script: &'a Node<'a>,
    scope: Scope<'a>,
    /// Those that the shell has been in since it was set.
    states: States<'a>,
}

impl<'a> Interpreter<'a, '_> {
    /// Parses text that is handed to a shell. What is known of it is followed even if not all is.
    pub(super) fn parse(&mut self, text: &Word<'a>, scope: &Scope<'a>) -> &'a Node<'a> {
        if text.is_download {
            self.add_hazard(Hazard::DownloadRun, scope);
        }
        if text.unknown > Unknown::Number {
            self.hold(UNKNOWN_SCRIPT);
        }
        if !self.pay(SCRIPT_STEPS + text.text.len()) {
            return &Node::NOTHING;
        }
        if let Some(trace) = &mut self.trace {
            trace.add_needed(text.text);
        }
        // Each gap becomes an expansion of which just as little is known.
        let stand_in = if text.unknown == Unknown::Number {
            Word::STAND_IN_FOR_NUMBER
        } else {
            Word::STAND_IN
        };
        match text.text.known().or_else(|| text.text.fill_gaps(self.scratch, stand_in).known()) {
            Some(source) => self.parse_source(source),
            // The budget has run out.
            None => &Node::NOTHING,
        }
    }

    fn parse_source(&mut self, source: &'a str) -> &'a Node<'a> {
        let dialect = self.shell.dialect;
        if self.shell.is_of_windows() {
            let number = self.parser.number_script();
            let (script, problem) = windows::parse(self.scratch, source, dialect, number);
            self.parser.problem = self.parser.problem.or(problem);
            return script;
        }
        let script = self.parser.parse(source, dialect);
        if let Some(trace) = &mut self.trace {
            trace.add_source(source, self.parser.understood_up_to());
        }
        script
    }

    /// Runs the text that a tool is given.
    pub(super) fn run_line(&mut self, text: &'a str, dialect: Dialect, state: &'a ShellState<'a>) {
        self.shell.dialect = dialect;
        let script = self.parse_source(text);
        self.as_each_shell(|this| {
            let ending = this.walk_in_subshell(script, this.only(state), &Scope::default());
            this.walk_uncalled_functions();
            ending.output
        });
    }

    /// Runs shell text in a new shell, and gives its output.
    pub(super) fn run_in_new_shell(
        &mut self,
        text: &Word<'a>,
        arguments: Option<&'a [Word<'a>]>,
        parent: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Stream<'a> {
        let dialect = self.dialect_within(text.text, scope);
        if dialect == Dialect::Zsh {
            self.check_zsh_options(scope);
        }
        self.in_dialect(dialect, |this| {
            let script = this.parse(text, scope);
            let states = this.inherited_states(arguments, parent, scope);
            this.as_each_shell(|this| this.walk_in_subshell(script, states, scope).output)
        })
    }

    /// A new shell inherits what was exported. That is not tracked, so it may have only what is
    /// sure to be, or all that its parent has.
    fn inherited_states(
        &self,
        arguments: Option<&'a [Word<'a>]>,
        parent: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> States<'a> {
        let mut exported = List::new_in(self.scratch.arena);
        let mut may_inherit_more = !parent.functions.is_empty();
        for variable in parent.variables {
            let name = variable.name;
            let search_steps = scope.assignments.len() * (4 + name.len() / 16);
            if !self.pay(2 * size_of_val(variable) + search_steps) {
                break;
            }
            if name == HOME
                || name == USERPROFILE
                || scope.assignments.iter().any(|each| each.name == name)
            {
                exported.push(*variable);
            } else if name != OLDPWD {
                may_inherit_more = true;
            }
        }
        let variables = exported.into_bump_slice();
        let ShellState { cwd, globs, .. } = *parent;
        let least = ShellState { cwd, variables, arguments, globs, ..ShellState::default() };
        let mut states = self.only(self.alloc(least));
        if may_inherit_more {
            states.add(self.scratch, self.alloc(ShellState { arguments, ..*parent }));
        }
        states
    }

    /// A shell that runs its standard input. Gives its output.
    pub(super) fn run_input_as_script(
        &mut self,
        state: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Stream<'a> {
        if scope.is_piped || !matches!(scope.input, Stream::Text(_)) {
            self.hold(UNKNOWN_SCRIPT);
        }
        match scope.input {
            Stream::Text(text) => {
                self.check_input_is_whole(text);
                let scope = Scope { input_is_script: true, ..scope.fed(Stream::Empty) };
                self.run_in_new_shell(text, None, state, &scope)
            }
            Stream::Download => {
                self.add_hazard(Hazard::DownloadRun, scope);
                Stream::Unknown
            }
            _ => Stream::Unknown,
        }
    }

    /// A trap runs at some later time, so it is walked now and again when its shell ends.
    /// One that `interrupts` may run before then.
    pub(super) fn set_trap(
        &mut self,
        text: &Word<'a>,
        interrupts: bool,
        state: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        let script = self.parse(text, scope);
        let after = self.walk_in_subshell(script, self.only(state), scope).states(self.scratch);
        self.traps.push(Trap { script, scope: *scope, states: States::default() });
        if interrupts && after.iter().any(|after| !after.is_same(self.scratch, state)) {
            self.hold("a trap in it could change a variable or the directory at any time");
        }
        self.ends_in(state)
    }

    /// Notes that any trap may run after this ending.
    pub(super) fn show_traps(&mut self, ending: &Ending<'a>) {
        let states = ending.states(self.scratch);
        for trap in &mut self.traps {
            if self.scratch.charge(16 * states.as_slice().len() + 16).is_err() {
                return;
            }
            trap.states.add_all(self.scratch, states);
        }
    }

    /// Runs the traps of a shell that ends.
    pub(super) fn run_traps(&mut self) {
        for trap in mem::take(&mut self.traps) {
            // A trap can set another.
            self.descend(|this| this.walk_in_subshell(trap.script, trap.states, &trap.scope));
        }
    }

    /// Follows text that may be run one day, such as an alias or the value of `PAGER`.
    pub(super) fn walk_stored_text(&mut self, text: &Word<'a>, state: &'a ShellState<'a>) {
        let before = (self.is_in_stored_text, self.command_count, self.parser.problem);
        self.is_in_stored_text = true;
        let scope = Scope::default().only_possible();
        let script = self.parse(text, &scope);
        let uncalled = mem::take(&mut self.uncalled);
        self.walk_in_subshell(script, self.only(state), &scope);
        // The functions that it defines are stored text too.
        self.walk_uncalled_functions();
        self.uncalled = uncalled;
        (self.is_in_stored_text, self.command_count, self.parser.problem) = before;
    }
}

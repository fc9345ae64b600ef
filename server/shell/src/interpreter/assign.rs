//! Assignments: what they change, and which of them are actions.

use callgate_model::{Assignment, Role, Text, Unknown, Word};

use super::Interpreter;
use super::scope::Scope;
use super::simple::Invocation;
use super::state::ShellState;
use crate::syntax::TypedAssignment;
use crate::{arithmetic, variables};

impl<'a> Interpreter<'a, '_> {
    /// The value that `name=value` or `name+=value` gives.
    pub(super) fn assigned_value(
        &mut self,
        assignment: &'a TypedAssignment<'a>,
        state: &mut &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Word<'a> {
        let value = self.expand_to_one(&assignment.value, state, scope);
        if assignment.append { self.appended(assignment.name.into(), value, state) } else { value }
    }

    /// The value of a variable with `more` after it.
    pub(super) fn appended(
        &self,
        name: Text<'a>,
        more: Word<'a>,
        state: &ShellState<'a>,
    ) -> Word<'a> {
        let old = state.value(self.scratch, name);
        Word { text: Text::concat(self.scratch, [old.text, more.text]), ..more.and(&old) }
    }

    /// An assignment that a command will see.
    pub(super) fn assignment(
        &mut self,
        name: Text<'a>,
        value: Word<'a>,
        state: &'a ShellState<'a>,
    ) -> Assignment<'a> {
        let is_harmless = self.pay(3 * variables::LOOKUP_STEPS + name.len())
            && (variables::is_harmless(name)
                || (variables::holds_paths(name) && self.adds_only_inside(name, &value, state)));
        if !is_harmless && variables::holds_command(name) {
            self.walk_stored_text(&value, state);
        }
        if !is_harmless {
            self.contact_assigned(name, value.text);
        }
        let with_name = |value| Text::concat(self.scratch, [name, Text::new("="), value]);
        let text = with_name(value.text);
        let typed = if value.typed == value.text { text } else { with_name(value.typed) };
        Assignment { name, word: Word { text, typed, ..value }, is_harmless }
    }

    /// Whether each path that this value adds to a list of them is inside the workspace.
    fn adds_only_inside(&self, name: Text<'a>, value: &Word<'a>, state: &ShellState<'a>) -> bool {
        let mut added = value.text;
        // `PYTHONPATH=src:$PYTHONPATH` adds nothing but `src`.
        if let Some((start, Text::UNKNOWN)) = value.text.rsplit_once(':')
            && let Some((_, last)) = value.typed.trim_end_matches(&['"', '}']).rsplit_once(':')
            && last.strip_prefix("${").or(last.strip_prefix("$")) == Some(name)
            && state.variable(name).is_none()
        {
            added = start;
        }
        self.pay(value.typed.len())
            && added.split(&[':']).all(|path| self.actions.paths.is_inside(state.cwd, path))
    }

    /// Adds an assignment as a command of its own.
    pub(super) fn add_assignment(
        &mut self,
        assignment: Assignment<'a>,
        role: Role,
        scope: &Scope<'a>,
    ) {
        let call = Invocation { assignments: self.alloc([assignment]), ..Invocation::default() };
        let command = self.command(&call, scope);
        self.add_command(command, role, scope);
    }

    /// Sets a variable of the shell itself.
    pub(super) fn assign(
        &mut self,
        name: Text<'a>,
        value: Word<'a>,
        state: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> &'a ShellState<'a> {
        if self.pay(variables::LOOKUP_STEPS) && variables::is_dangerous(name) {
            let assignment = self.assignment(name, value, state);
            if !assignment.is_harmless {
                self.add_assignment(assignment, Role::Main, scope);
            }
        }
        self.bind(name, value, state)
    }

    /// Gives a variable its value, with no action.
    pub(super) fn bind(
        &mut self,
        name: Text<'a>,
        value: Word<'a>,
        state: &'a ShellState<'a>,
    ) -> &'a ShellState<'a> {
        self.check_subscripts(value.text);
        self.may_abort_assignment(name, state);
        let state = self.follow_hook(name, &value, state);
        state.with_value(self.scratch, name, value)
    }

    /// Forgets what an arithmetic expression could assign, by itself or through a variable's value.
    pub(super) fn evaluate(
        &mut self,
        expression: Text<'a>,
        mut state: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> &'a ShellState<'a> {
        self.check_subscripts(expression);
        self.may_abort(state);
        let values = state.variables.iter().map(|variable| variable.value.text);
        for text in values.chain([expression]) {
            if !self.pay(arithmetic::BYTE_STEPS * (text.len() + 2)) {
                break;
            }
            for name in arithmetic::assigned_names(text).into_iter().map(Text::new) {
                let old = state.variable(name).map(|variable| variable.value);
                if !self.pay(old.map_or(0, |old| old.text.len())) {
                    break;
                }
                // The assignment may be skipped, so the old value counts too.
                let unknown =
                    if old.is_none_or(is_number) { Unknown::Number } else { Unknown::Word };
                state = self.assign(name, Word::unknown(unknown), state, scope);
            }
        }
        state
    }

    /// Holds the line if arithmetic would run a command in this text.
    pub(super) fn check_subscripts(&mut self, text: Text<'_>) {
        if self.pay(2 * text.len()) && arithmetic::has_command_in_subscript(text) {
            self.hold("a value in it holds a command that arithmetic would run");
        }
    }
}

fn is_number(value: Word<'_>) -> bool {
    value.unknown == Unknown::Number
        || value.text.known().is_some_and(|text| text.parse::<u64>().is_ok())
}

//! The builtins that are given the names of variables: `export` and its like, and `unset`.

use bumpalo::collections::Vec as List;
use callgate_model::{Role, Text, Word};

use super::is_variable_name;
use crate::interpreter::Interpreter;
use crate::interpreter::caution::printed_variables;
use crate::interpreter::ending::Ending;
use crate::interpreter::scope::{Scope, Stream};
use crate::interpreter::simple::Invocation;
use crate::interpreter::state::{ANY_VALUE, ShellState, Variable};
use crate::variables;

/// What one name costs, besides the new state.
const NAME_STEPS: usize = 300;

/// What a builtin and its options do to each name that it is given.
struct Declaration {
    /// It shows variables or functions, and sets none.
    only_prints: bool,
    /// The builtin may refuse one of its options, and then sets nothing.
    may_refuse: bool,
    is_export: bool,
    is_local: bool,
    is_array: bool,
    is_integer: bool,
    /// The name will stand for another variable.
    is_reference: bool,
    /// The variable will not hold the value as it is given.
    changes_value: bool,
    /// See [`Variable::has_attribute`].
    gives_attribute: bool,
}

impl Declaration {
    fn new(builtin: Text<'_>, options: &[Word<'_>], names: &[Word<'_>]) -> Self {
        let mut is_given = [false; 128];
        for letter in options.iter().flat_map(|option| option.text.encoded()) {
            if let Some(is_given) = is_given.get_mut(usize::from(*letter)) {
                *is_given = true;
            }
        }
        let has =
            |letters: &str| letters.bytes().any(|it| is_given.get(usize::from(it)) == Some(&true));
        let is_declare = builtin == "declare" || builtin == "typeset";
        // These two assign in spite of `-p`, and take few of the options of `declare`.
        let is_posix = builtin == "export" || builtin == "readonly";
        let assigns = is_posix && names.iter().any(|name| name.text.contains("="));
        let accepted: &[u8] = if is_posix { b"" } else { b"aAgilrux" };
        let is_accepted = |option: &Word<'_>| match option.text.encoded() {
            b"--" => true,
            [b'-', letters @ ..] => letters.iter().all(|letter| accepted.contains(letter)),
            _ => false,
        };
        Self {
            only_prints: has("fF") || (has("p") && !assigns),
            may_refuse: !options.iter().all(is_accepted),
            is_export: builtin == "export" || has("x"),
            // In zsh, `readonly` makes a local variable too.
            is_local: builtin == "local" || builtin == "readonly" || (is_declare && !has("g")),
            is_array: has("aA"),
            is_integer: has("i"),
            // The capitals are zsh's, which tie a variable to another, or cut and pad its value.
            is_reference: (builtin != "export" && has("n")) || has("T"),
            changes_value: has("ilucaAELRUZ"),
            gives_attribute: builtin == "readonly" || has("rilucELRUZ"),
        }
    }
}

impl<'a> Interpreter<'a, '_> {
    pub(super) fn declare(
        &mut self,
        call: &Invocation<'a>,
        before: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        let mut command = self.draft(call, scope);
        let operands = command.arguments();
        let options = operands.iter().take_while(|word| word.text.starts_with_any(&['-', '+']));
        let (options, names) = operands.split_at(options.count());
        let declaration = Declaration::new(command.name, options, names);
        if names.is_empty() || declaration.only_prints {
            let command = self.settle(command, call);
            self.add_command(command, Role::Main, scope);
            if !options.iter().any(|option| option.text.contains_any(&['f', 'F'])) {
                self.add_caution(printed_variables(names), command, scope);
            }
            return self.ends_in(before).with_output(Stream::Unknown);
        }

        let mut state = before;
        let mut exports = List::new_in(self.scratch.arena);
        for word in names {
            if !self.pay(NAME_STEPS) {
                break;
            }
            exports.extend(self.declare_one(word, &declaration, before, &mut state, scope));
        }
        command.exports = exports.into_bump_slice();
        let command = self.settle(command, call);
        let is_helper = command.exports.is_empty() && !declaration.is_integer;
        self.add_command(command, if is_helper { Role::Helper } else { Role::Main }, scope);

        let mut states = self.only(state);
        // Outside a function, `local` fails in some shells.
        if declaration.may_refuse || (command.name == "local" && self.exits.function.is_none()) {
            states.add(self.scratch, before);
        }
        Ending::either_way(states)
    }

    /// Declares `name` or `name=value`. Gives its entry for the command's exports, if it has one.
    fn declare_one(
        &mut self,
        word: &Word<'a>,
        declaration: &Declaration,
        before: &'a ShellState<'a>,
        state: &mut &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Option<Text<'a>> {
        self.check_subscripts(word.text);
        let (target, given) = match word.text.split_once('=') {
            Some((target, value)) => (target, Some(word.part(value))),
            None => (word.text, None),
        };
        let name = target.trim_end_matches(&['+']);
        // An array's elements are expanded again, even if they were quoted.
        if let Some(elements) = given.filter(|it| declaration.is_array && it.text.starts_with("("))
        {
            self.run_in_new_shell(&elements, None, state, scope);
        }
        if !is_variable_name(name) || declaration.is_reference {
            self.check_hidden_hook(word.text);
            // It sets some variable, or makes one stand for another.
            *state = state.losing_track_of_variables(self.scratch);
            return Some(word.typed);
        }

        let frame = self.exits.function.as_mut().filter(|_| declaration.is_local);
        let is_new_local = frame.is_some();
        if let Some(frame) = frame {
            frame.locals.push((name, before.variable(name)));
        }
        let value = match given {
            _ if declaration.changes_value => ANY_VALUE,
            Some(more) if name != target => self.appended(name, more, state),
            Some(value) => Word { typed: word.typed, ..value },
            None if is_new_local => ANY_VALUE,
            None => state.value(self.scratch, name),
        };

        let mut export = None;
        if declaration.is_export || variables::is_dangerous(name) {
            let assignment = self.assignment(name, value, state);
            if !assignment.is_harmless {
                // It is the same action however the name is set.
                self.add_assignment(assignment, Role::Implied, scope);
                let up_to_value = word.text.split_at(target.len() + "=".len());
                export = Some(up_to_value.map_or(word.text, |(start, _)| start));
            }
        }
        if declaration.is_integer || declaration.is_array {
            self.may_abort(state);
        }
        *state = self.bind(name, value, state);
        if declaration.gives_attribute {
            let variable = state.variable(name).map(|it| Variable { has_attribute: true, ..*it });
            *state = state.with_variable(self.scratch, name, variable.as_ref());
        }
        export
    }

    pub(super) fn unset(
        &mut self,
        call: &Invocation<'a>,
        before: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        let command = self.command(call, scope);
        if !self.pay(NAME_STEPS * command.words.len()) {
            return Ending::default();
        }
        let names = command.arguments().iter().filter(|it| !it.is_option()).map(|it| it.text);
        let is_helper =
            names.clone().all(|it| is_variable_name(it) && !variables::is_dangerous(it));
        self.add_command(command, if is_helper { Role::Helper } else { Role::Main }, scope);

        let mut states = self.only(before);
        for name in names {
            if self.is_over_budget() {
                break;
            }
            self.check_subscripts(name);
            if !is_variable_name(name) {
                self.may_abort(before);
            }
            states = self.in_each(states, |this, state| this.unset_one(name, state)).succeeded;
        }
        Ending::either_way(states)
    }

    fn unset_one(&mut self, name: Text<'a>, state: &'a ShellState<'a>) -> Ending<'a> {
        if !self.pay(name.len() + state.lookup_steps(name)) {
            return Ending::default();
        }
        let state = if is_variable_name(name) {
            state.with_value(self.scratch, name, ANY_VALUE)
        } else {
            state.losing_track_of_variables(self.scratch)
        };
        let mut states = self.only(state);
        // The name may be a function's.
        if state.function(name).is_some()
            && let Some(without) = state.with_function(self.scratch, name, None)
        {
            states.add(self.scratch, without);
        }
        Ending::either_way(states)
    }
}

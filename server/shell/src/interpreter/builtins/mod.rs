//! The builtins that change how the rest of a line is read.

mod declare;
mod indirect;

use callgate_model::text::is_name;
use callgate_model::{Caution, Role, Text, Unknown, Word};

use super::Interpreter;
use super::ending::Ending;
use super::hooks::RENAMES;
use super::scope::Scope;
use super::simple::Invocation;
use super::state::{Function, ShellState};

/// The options of `set` that only make a shell stricter or more talkative.
const SAFE_LETTERS: &[u8] = b"eEfuvxCTo";
const SAFE_OPTIONS: [&str; 9] = [
    "errexit",
    "errtrace",
    "functrace",
    "noclobber",
    "noglob",
    "nounset",
    "pipefail",
    "verbose",
    "xtrace",
];

/// Builtins, with the word that makes them redefine commands.
const RENAMING: [(&str, &str); 3] =
    [("shopt", "expand_aliases"), ("enable", "-f"), ("enable", "-n")];

impl<'a> Interpreter<'a, '_> {
    pub(super) fn builtin_or_program(
        &mut self,
        call: &Invocation<'a>,
        state: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        let Some((name, operands)) = call.words.split_first() else { return self.ends_in(state) };
        if let Some(ending) = self.builtin_of_other_shell(call, state, scope) {
            return ending;
        }
        match name.text.encoded() {
            b"cd" | b"chdir" | b"pushd" | b"popd" => self.change_directory(call, state, scope),
            b"export" | b"declare" | b"typeset" | b"local" | b"readonly" => {
                self.declare(call, state, scope)
            }
            b"exit" | b"return" | b"break" | b"continue" => self.leave(call, state, scope),
            b"unset" => self.unset(call, state, scope),
            b"set" => self.set(call, state, scope),
            b"shift" => self.shift(call, state, scope),
            b"alias" => self.alias(call, state, scope),
            b"source" | b"." => self.source(call, state, scope),
            b"let" | b"test" | b"[" | b"printf" | b"read" => {
                let state = self.evaluate_operands(name.text, operands, state, scope);
                self.run(call, state, scope)
            }
            b"shopt" | b"enable" => {
                if operands.iter().any(|operand| renames_commands(name.text, operand.text)) {
                    self.hold(RENAMES);
                }
                self.run(call, state, scope)
            }
            _ => self.run(call, state, scope),
        }
    }

    /// `let` evaluates each operand as arithmetic, and the others the subscript of a name.
    fn evaluate_operands(
        &mut self,
        builtin: Text<'a>,
        operands: &'a [Word<'a>],
        mut state: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> &'a ShellState<'a> {
        for operand in operands {
            if !self.pay(16 + operand.text.len()) {
                break;
            }
            let subscripted = operand.text.split_once('[');
            if builtin == "let" || subscripted.is_some_and(|(name, _)| is_variable_name(name)) {
                state = self.evaluate(operand.text, state, scope);
            }
        }
        state
    }

    /// The script may have set any variable.
    fn source(
        &mut self,
        call: &Invocation<'a>,
        state: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        let scratch = self.scratch;
        let mut ending = self.run(call, state, scope);
        ending.add(scratch, ending.map(scratch, |after| after.with_values_forgotten(scratch)));
        ending
    }

    fn set(
        &mut self,
        call: &Invocation<'a>,
        state: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        let command = self.command(call, scope);
        let (arguments, role) = match command.arguments() {
            [] => (state.arguments, Role::Main),
            [dashes, rest @ ..] if dashes.text == "--" => (Some(rest), Role::Helper),
            operands if !operands.iter().all(is_safe_option) => (None, Role::Main),
            operands if operands.iter().any(|each| each.text == "-") => (None, Role::Helper),
            _ => (state.arguments, Role::Helper),
        };
        self.add_command(command, role, scope);
        let prints_all = command.arguments().is_empty();
        self.add_caution(prints_all.then_some(Caution::Environment), command, scope);
        let state = self.set_options(command.arguments(), state);
        self.ends_in(self.alloc(ShellState { arguments, ..*state }))
    }

    fn shift(
        &mut self,
        call: &Invocation<'a>,
        state: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        let command = self.command(call, scope);
        self.add_command(command, Role::Helper, scope);
        if command.arguments().len() > 1 {
            self.may_abort(state);
        }
        let count = match command.arguments().first() {
            Some(count) => count.text.known().and_then(|count| count.parse().ok()),
            None => Some(1_usize),
        };
        let is_one_word = |word: &Word<'_>| word.unknown < Unknown::Words && !word.is_glob;
        let mut arguments = None;
        if let (Some(old), Some(count)) = (state.arguments, count)
            && self.pay(2 * count.min(old.len()))
            && old.iter().take(count).all(is_one_word)
        {
            // To shift too far changes nothing.
            arguments = Some(old.get(count..).unwrap_or(old));
        }
        self.ends_in(self.alloc(ShellState { arguments, ..*state }))
    }

    /// An alias may be used by a later call to the same shell, so its text is followed now.
    fn alias(
        &mut self,
        call: &Invocation<'a>,
        state: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        let command = self.command(call, scope);
        self.add_command(command, Role::Main, scope);
        let mut after = state;
        for operand in command.arguments() {
            if self.is_over_budget() {
                break;
            }
            let Some((name, text)) = operand.text.split_once('=') else { continue };
            self.walk_stored_text(&operand.part(text), state);
            let alias = Function { name, body: None };
            after = after.with_function(self.scratch, name, Some(alias)).unwrap_or(after);
        }
        // Whether aliases are expanded depends on the shell.
        let mut states = self.only(state);
        states.add(self.scratch, after);
        Ending::either_way(states)
    }

    /// `exit`, `return`, `break` and `continue`.
    fn leave(
        &mut self,
        call: &Invocation<'a>,
        state: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        let command = self.command(call, scope);
        self.add_command(command, Role::Helper, scope);
        let operands = command.arguments().len();
        if operands > 1 {
            self.may_abort(state);
        }
        let has_left = match (command.name.known(), &mut self.exits.function) {
            (Some("exit"), _) => true,
            (Some("return"), Some(frame)) => {
                frame.returns.add(self.scratch, state);
                true
            }
            (Some("return"), None) => false,
            _ => {
                // With a count, it may leave any of the loops.
                let levels = if operands == 0 { 1 } else { usize::MAX };
                for left_early in self.exits.loops.iter_mut().rev().take(levels) {
                    left_early.add(self.scratch, state);
                }
                !self.exits.loops.is_empty()
            }
        };
        if has_left && operands <= 1 { Ending::default() } else { self.ends_in(state) }
    }
}

pub(super) fn is_variable_name(text: Text<'_>) -> bool {
    text.known().is_some_and(is_name)
}

fn renames_commands(builtin: Text<'_>, operand: Text<'_>) -> bool {
    RENAMING.iter().any(|(name, word)| builtin == *name && operand == *word)
}

fn is_safe_option(operand: &Word<'_>) -> bool {
    match operand.text.encoded() {
        [b'-' | b'+', letters @ ..] => letters.iter().all(|letter| SAFE_LETTERS.contains(letter)),
        _ => SAFE_OPTIONS.iter().any(|option| operand.text == *option),
    }
}

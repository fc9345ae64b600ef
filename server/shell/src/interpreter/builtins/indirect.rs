//! The builtins and shell options by which bash runs words that do not stand in a command.

use callgate_model::program::Stdin;
use callgate_model::{Dialect, Unknown, Word};

use crate::interpreter::Interpreter;
use crate::interpreter::hooks::{HISTORY, RENAMES};
use crate::interpreter::run::Process;
use crate::interpreter::script::UNKNOWN_SCRIPT;
use crate::interpreter::state::ShellState;

const CALLBACK: &str = "a builtin in it calls a command with words that are not known";
const KEYWORD: &str = "it makes assignments of words that follow a program's name";

impl<'a> Interpreter<'a, '_> {
    /// Follows what a builtin or a new shell does besides what its row says.
    pub(in crate::interpreter) fn follow_indirect(
        &mut self,
        process: &Process<'a, '_>,
        mut state: &'a ShellState<'a>,
    ) -> &'a ShellState<'a> {
        let Process { command, reading, .. } = *process;
        let given = |name| reading.options_named(name);
        let has = |name| reading.has_option(name);
        match command.name.encoded() {
            b"mapfile" | b"readarray" if has("-C") => self.hold(CALLBACK),
            b"compgen" if has("-C") || has("-F") => self.hold(CALLBACK),
            b"fc" if !has("-l") || has("-s") || has("-e") => self.hold(HISTORY),
            b"hash" if has("-p") => self.hold(RENAMES),
            b"shopt" | b"setopt" if !has("-u") => {
                for word in command.arguments() {
                    state = self.with_glob_options(word, state);
                    if has("-s") && has("-o") {
                        self.check_shell_option(word);
                    }
                }
            }
            _ if reading.stdin() == Some(Stdin::Script)
                && matches!(
                    reading.row.dialect,
                    Some(Dialect::Bash | Dialect::Posix | Dialect::Zsh)
                ) =>
            {
                for name in given("-O").chain(given("-o")).filter_map(|option| option.value) {
                    state = self.with_glob_options(&name, state);
                    self.check_shell_option(&name);
                }
                self.check_shell_letters(|letter| {
                    reading.options.iter().any(|it| it.spelt == letter)
                });
                self.start_shell(process, state);
            }
            _ => {}
        }
        if command.name == "compgen" || command.name == "complete" {
            for list in given("-W").filter_map(|option| option.value) {
                self.expand_word_list(&list, state);
            }
        }
        state
    }

    /// The words of `compgen -W` are expanded, with quotes and process substitutions of their own.
    fn expand_word_list(&mut self, list: &Word<'a>, state: &'a ShellState<'a>) {
        self.expand_again(list, state);
        let text = list.text;
        if list.unknown > Unknown::Number
            || text.contains("<(")
            || text.contains(">(")
            || (text.contains_any(&['$', '`']) && text.contains_any(&['\'', '"', '{']))
        {
            self.hold(UNKNOWN_SCRIPT);
        }
    }

    /// Follows the options that `set` turns on.
    pub(super) fn set_options(
        &mut self,
        words: &[Word<'a>],
        mut state: &'a ShellState<'a>,
    ) -> &'a ShellState<'a> {
        let mut rest = words.iter();
        while let Some(word) = rest.next()
            && word.text.starts_with_any(&['-', '+'])
            && word.text != "--"
        {
            let name = if word.text.contains("o") { rest.next() } else { None };
            if word.text.starts_with("+") {
                continue;
            }
            self.check_shell_letters(|option| word.text.contains(option.trim_start_matches('-')));
            if let Some(name) = name {
                state = self.with_glob_options(name, state);
                self.check_shell_option(name);
            }
        }
        state
    }

    fn check_shell_letters(&mut self, is_given: impl Fn(&str) -> bool) {
        if is_given("-H") {
            self.hold(HISTORY);
        } else if is_given("-k") {
            self.hold(KEYWORD);
        }
    }

    /// Holds the name of an option of `set -o` under which words are not read as they are here.
    pub(in crate::interpreter) fn check_shell_option(&mut self, name: &Word<'a>) {
        if name.text == "histexpand" || name.may_be("histexpand") {
            self.hold(HISTORY);
        } else if name.text == "keyword" || name.may_be("keyword") {
            self.hold(KEYWORD);
        }
    }
}

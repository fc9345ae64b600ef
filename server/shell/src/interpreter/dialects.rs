//! Follows text as each shell that may run it would.
//!
//! Text that zsh may run is followed as bash first. If that meets something which zsh does otherwise,
//! such as a variable that it would not split, the text is followed again as zsh.

use std::mem;

use callgate_model::{Command, Dialect, Text, Word};

use super::Interpreter;
use super::ending::Ending;
use super::scope::{Scope, Stream};
use super::simple::Invocation;
use super::state::{ANY_VALUE, ShellState};
use crate::{programs, windows};

const CHANGES_ZSH: &str = "it changes how zsh reads what follows";

/// The options of zsh that leave a line's reading as it is, spelt without `no` and `_`.
const PLAIN_ZSH_OPTIONS: [&str; 23] = [
    "allexport",
    "emacs",
    "histexpand",
    "history",
    "posix",
    "vi",
    "clobber",
    "errexit",
    "errtrace",
    "exec",
    "functrace",
    "glob",
    "interactive",
    "login",
    "match",
    "monitor",
    "nullglob",
    "pipefail",
    "rcs",
    "shwordsplit",
    "unset",
    "verbose",
    "xtrace",
];

/// The shell that the walk is in.
#[derive(Clone, Copy, Default)]
pub(super) struct Shell {
    pub dialect: Dialect,
    /// This is the second walk.
    is_zsh: bool,
    /// The walk has met something that zsh does otherwise.
    zsh_differs: bool,
}

impl Shell {
    pub fn is_of_windows(self) -> bool {
        matches!(self.dialect, Dialect::PowerShell | Dialect::Cmd)
    }
}

impl<'a> Interpreter<'a, '_> {
    /// The language of the text that a wrapper hands to a shell.
    pub(super) fn dialect_within(&self, text: Text<'a>, scope: &Scope<'a>) -> Dialect {
        match scope.wrapper {
            Some(wrapper) if wrapper.name != "source" && wrapper.name != "." => {
                let own = wrapper.program.and_then(|row| row.dialect);
                let is_script = wrapper.path().contains("/") && !wrapper.is_system_program();
                own.or_else(|| self.dialect_of_script(text).filter(|_| is_script))
                    .unwrap_or(Dialect::Posix)
            }
            _ => self.shell.dialect,
        }
    }

    /// That of the shell which a script names on its first line. Only one that is run by its path is
    /// handed to that shell.
    fn dialect_of_script(&self, text: Text<'a>) -> Option<Dialect> {
        let first_line = text.strip_prefix("#!")?.before_first(&['\n']);
        let mut names = first_line.split_whitespace().take(4).map(|word| word.after_last(&['/']));
        names.find_map(|name| programs::find(self.programs, name)?.row.dialect)
    }

    /// Does `work` in a new shell of this dialect.
    pub(super) fn in_dialect<T>(
        &mut self,
        dialect: Dialect,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = mem::replace(&mut self.shell, Shell { dialect, ..Shell::default() });
        let result = work(self);
        self.shell = outer;
        result
    }

    /// Does `walk` as bash and then, if that would differ, as zsh. Gives the output of either.
    pub(super) fn as_each_shell(&mut self, walk: impl Fn(&mut Self) -> Stream<'a>) -> Stream<'a> {
        let output = walk(self);
        if !self.shell.zsh_differs {
            return output;
        }
        self.shell.is_zsh = true;
        output.then(walk(self))
    }

    /// Notes that zsh does something else here, and says whether this is the walk that follows it.
    pub(super) fn as_zsh(&mut self) -> bool {
        self.shell.zsh_differs = self.shell.dialect.may_be_zsh();
        self.shell.is_zsh
    }

    /// Whether the program is a whole command that zsh did not split, and so finds no file for.
    pub(super) fn is_unsplit_command(&self, program: &Word<'a>) -> bool {
        self.shell.is_zsh
            && program.is_known()
            && program.text.has_whitespace()
            && !program.text.contains("/")
    }

    /// Runs a command that zsh runs otherwise than bash does, if this is the walk for that. Holds one
    /// whose effect in zsh or dash is not followed.
    pub(super) fn builtin_of_other_shell(
        &mut self,
        call: &Invocation<'a>,
        state: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Option<Ending<'a>> {
        let (first, operands) = call.words.split_first()?;
        let name = first.text.known()?;
        if self.shell.dialect == Dialect::Posix && is_missing_from_dash(name) {
            self.hold("it gives sh a builtin that only bash has");
        }
        if self.shell.dialect != Dialect::Bash && takes_option_for_text(name, operands) {
            self.hold("a shell may run what looks like an option in it");
        }
        if !self.shell.dialect.may_be_zsh() {
            return None;
        }
        if changes_zsh(name, operands) {
            self.hold(CHANGES_ZSH);
        }
        let next = || operands.iter().map(|word| word.text).find(|text| !text.starts_with("-"));
        let words = match name {
            "exit" | "return" | "break" | "continue" | "shift" | "print" => {
                operands.iter().for_each(|operand| self.check_subscripts(operand.text));
                return None;
            }
            "noglob" | "nocorrect" | "-" => operands,
            "exec" if operands.first().is_some_and(|it| state.function(it.text).is_some()) => {
                operands
            }
            // It runs no builtin.
            "command" if next().is_some_and(changes_state) => &[],
            // `cd OLD NEW` replaces a part of the directory's path.
            "cd" | "chdir" | "pushd"
                if operands.iter().filter(|it| !it.is_option()).count() == 2 =>
            {
                let call = Invocation { words: self.alloc([*first, ANY_VALUE]), ..*call };
                return self.as_zsh().then(|| self.change_directory(&call, state, scope));
            }
            _ => return None,
        };
        if !self.as_zsh() {
            return None;
        }
        self.descend(|this| this.dispatch(&Invocation { words, ..*call }, state, scope))
    }

    /// If a command starts one of Windows' shells, spells its options out, and gives its new call.
    pub(super) fn with_windows_options(
        &mut self,
        command: &mut Command<'a>,
        call: &Invocation<'a>,
        scope: &Scope<'a>,
    ) -> Option<&'a Invocation<'a>> {
        let spelt = windows::with_options_spelt_out(self.scratch, command)?;
        if !spelt.is_whole {
            self.hold("it is not known what a Windows shell in it is told to run");
        }
        let call = self.alloc(Invocation { words: spelt.words, ..*call });
        *command = self.draft(call, scope);
        Some(call)
    }

    /// Holds a zsh that is started with options under which it reads text differently.
    pub(super) fn check_zsh_options(&mut self, scope: &Scope<'a>) {
        let Some(zsh) = scope.wrapper else { return };
        let is_odd = |word: &Word<'_>| {
            word.text.strip_prefix("--").is_some_and(|it| !it.is_empty() && !is_plain_option(it))
        };
        if sets_odd_option(zsh.arguments()) || zsh.arguments().iter().any(is_odd) {
            self.hold(CHANGES_ZSH);
        }
    }
}

fn is_missing_from_dash(name: &str) -> bool {
    matches!(name, "builtin" | "declare" | "typeset" | "let" | "pushd" | "popd" | "shopt")
}

/// Whether text to run starts with a dash, which only bash takes for an option.
fn takes_option_for_text(name: &str, operands: &[Word<'_>]) -> bool {
    let is_text = |word: &Word<'_>| {
        word.is_option() && !matches!(word.text.known(), Some("--" | "-l" | "-p"))
    };
    match name {
        "eval" => operands.first().is_some_and(|first| first.is_option() && first.text != "--"),
        "Invoke-Expression" => operands.iter().any(|it| it.is_option() && it.text != "-Command"),
        "trap" => operands.first().is_some_and(is_text),
        _ => false,
    }
}

fn changes_state(name: Text<'_>) -> bool {
    name.known().is_some_and(|name| {
        is_missing_from_dash(name)
            || matches!(
                name,
                "cd" | "chdir"
                    | "command"
                    | "eval"
                    | "exec"
                    | "exit"
                    | "return"
                    | "break"
                    | "continue"
                    | "export"
                    | "local"
                    | "readonly"
                    | "set"
                    | "shift"
                    | "unset"
            )
    })
}

/// Whether a builtin of zsh sets variables, options or the meaning of a name in a way that is not
/// followed.
fn changes_zsh(name: &str, operands: &[Word<'_>]) -> bool {
    let has_letter = |letters: &[char]| {
        let mut options = operands.iter().take_while(|it| it.text.starts_with_any(&['-', '+']));
        options.any(|option| option.text.contains_any(letters))
    };
    match name {
        "autoload" | "disable" | "emulate" | "float" | "functions" | "getln" | "integer"
        | "private" | "sched" | "unfunction" | "unhash" | "vared" | "zformat" | "zmodload"
        | "zparseopts" | "zpty" | "zregexparse" | "zstyle" => !operands.is_empty(),
        "setopt" | "unsetopt" => !operands.iter().all(|option| is_plain_option(option.text)),
        "set" => has_letter(&['A', 's']) || sets_odd_option(operands),
        "alias" => has_letter(&['g', 's']),
        "print" => has_letter(&['v', 'P', 'z', 's', 'S']),
        "hash" => operands.iter().any(|operand| operand.text.contains("=")),
        _ => false,
    }
}

/// Whether the words have `-o NAME`, for an option that is not plain.
fn sets_odd_option(words: &[Word<'_>]) -> bool {
    let mut rest = words.iter().take_while(|word| word.text != "--");
    while let Some(word) = rest.next() {
        if word.text.starts_with_any(&['-', '+'])
            && !word.text.starts_with("--")
            && let Some((_, attached)) = word.text.split_once('o')
        {
            let name =
                if attached.is_empty() { rest.next().map(|it| it.text) } else { Some(attached) };
            if name.is_some_and(|name| !is_plain_option(name)) {
                return true;
            }
        }
    }
    false
}

fn is_plain_option(name: Text<'_>) -> bool {
    let Some(name) = name.known().filter(|name| name.len() < 32) else { return false };
    let name = name.to_lowercase().replace(['_', '-'], "");
    PLAIN_ZSH_OPTIONS.contains(&name.trim_start_matches("no"))
}

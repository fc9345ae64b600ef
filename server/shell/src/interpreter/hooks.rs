//! Variables whose values a shell expands or runs by itself: prompts, startup files and its tables.

use std::mem;

use callgate_model::program::Kind;
use callgate_model::{Hazard, Text, Unknown, Word};

use super::Interpreter;
use super::run::Process;
use super::scope::{Scope, Stream};
use super::script::UNKNOWN_SCRIPT;
use super::state::ShellState;
use crate::variables;

pub(super) const RENAMES: &str = "it changes what the name of a command stands for";
pub(super) const HISTORY: &str = "it may run words from the shell's history";

const HOOKS: [&str; 8] =
    ["BASH_ALIASES", "BASH_CMDS", "BASH_ENV", "PROMPT_COMMAND", "PS0", "PS1", "PS2", "PS4"];
/// Bash takes its long options with one dash too, where they look like a run of letters.
const LONG_OPTIONS: [&str; 9] = [
    "-init-file",
    "-login",
    "-noediting",
    "-noprofile",
    "-norc",
    "-posix",
    "-rcfile",
    "-restricted",
    "-verbose",
];

/// What decoding costs for a byte of a prompt.
const PROMPT_STEPS: usize = 16;

impl<'a> Interpreter<'a, '_> {
    /// Follows what the shell will do with this value of a variable.
    pub(super) fn follow_hook(
        &mut self,
        name: Text<'a>,
        value: &Word<'a>,
        state: &'a ShellState<'a>,
    ) -> &'a ShellState<'a> {
        if state.has_lost_track_of_variables {
            // The variable may be a reference, which is given its target now.
            self.check_hidden_hook(value.text);
        }
        match name.encoded() {
            b"PS0" | b"PS1" | b"PS2" | b"PS4" => {
                self.expand_again(&value.part(self.decoded_prompt(value.text)), state);
            }
            b"BASH_ENV" | b"ENV" | b"MAILPATH" => {
                self.expand_again(value, state);
                self.check_startup_file(value, &Scope::default());
            }
            b"BASHOPTS" => return self.with_glob_options(value, state),
            b"SHELLOPTS" => {
                for option in value.text.split(&[':']) {
                    self.check_shell_option(&value.part(option));
                }
            }
            b"BASH_CMDS" | b"BASH_ALIASES" => self.hold(RENAMES),
            _ if name.starts_with("BASH_FUNC_") => {
                let definition = Text::concat(self.scratch, ["imported ".into(), value.text]);
                self.walk_stored_text(&value.part(definition), state);
                self.hold(RENAMES);
            }
            _ => {}
        }
        // The others count only in an interactive shell, and are checked when one starts.
        if (name == "PS4" || name == "BASH_ENV") && value.unknown > Unknown::Number {
            self.hold(UNKNOWN_SCRIPT);
        }
        state
    }

    /// Holds a reference to a hook, or an element of one, since its value is then not followed.
    pub(super) fn check_hidden_hook(&mut self, text: Text<'_>) {
        if self.pay(HOOKS.len() * text.len())
            && text.split(&['=', '[', '+']).any(|name| HOOKS.iter().any(|hook| name == *hook))
        {
            self.hold("it sets a variable that the shell runs, to a value that is not known");
        }
    }

    /// Follows text that is expanded at some later time, as if it stood in double quotes.
    pub(super) fn expand_again(&mut self, text: &Word<'a>, state: &'a ShellState<'a>) {
        if !text.text.contains_any(&['$', '`']) {
            return;
        }
        let Some(source) = text.text.fill_gaps(self.scratch, Word::STAND_IN).known() else {
            return;
        };
        let word = self.parser.parse_expansions(source);
        let before = state.with_values_forgotten(self.scratch);
        let (mut after, count) = (before, self.command_count);
        let aborted = mem::take(&mut self.aborted);
        self.descend(|this| this.expand(word, &mut after, &Scope::default().only_possible()));
        (self.command_count, self.aborted) = (count, aborted);
        if !std::ptr::eq(before, after) {
            self.hold("text that a shell expands again could change a variable at any time");
        }
    }

    /// A prompt with its escapes replaced, which bash does before it expands it.
    fn decoded_prompt(&self, prompt: Text<'a>) -> Text<'a> {
        if !self.pay(PROMPT_STEPS * prompt.len()) {
            return Text::UNKNOWN;
        }
        let (mut decoded, mut rest) = (Vec::new(), prompt.encoded());
        loop {
            let (text, length): (&[u8], usize) = match rest {
                [] => break,
                [b'\\', high @ b'0'..=b'7', middle @ b'0'..=b'7', low @ b'0'..=b'7', ..] => {
                    (&[(high & 3) << 6 | (middle & 7) << 3 | (low & 7)], 4)
                }
                [b'\\', b'[' | b']', ..] => (b"", 2),
                [b'\\', b'n', ..] => (b"\n", 2),
                [b'\\', b'\\', ..] => (b"\\", 2),
                [b'\\', letter, ..] if letter.is_ascii_alphanumeric() => (&[Text::GAP_BYTE], 2),
                [byte, ..] => (&[*byte], 1),
            };
            decoded.extend_from_slice(text);
            rest = rest.split_at(length).1;
        }
        Text::new(self.scratch.arena.alloc_str(&String::from_utf8_lossy(&decoded)))
    }

    /// Follows what a new shell runs before its script, and what an interactive one adds to it.
    #[cold]
    pub(super) fn start_shell(&mut self, shell: &Process<'a, '_>, state: &'a ShellState<'a>) {
        let value = |name: &str| state.variable(Text::new(name)).map(|variable| &variable.value);
        let from_variables = ["BASH_ENV", "ENV"].into_iter().filter_map(value);
        for file in shell.reading.all(Kind::Read).chain(from_variables) {
            self.check_startup_file(file, shell.scope);
            self.run_written_startup_file(file, shell, state);
        }
        let mut options = shell.command.arguments().iter().take(2 * shell.reading.options.len());
        if options.any(|word| LONG_OPTIONS.iter().any(|long| word.text == *long)) {
            self.hold("an option of a shell in it can be read in two ways");
        }
        if !shell.reading.has_option("-i") {
            return;
        }
        for variable in state.variables {
            if variable.value.unknown > Unknown::Number && variables::is_interactive(variable.name)
            {
                self.hold(UNKNOWN_SCRIPT);
            }
        }
        if value("PROMPT_COMMAND").is_some_and(|command| !command.text.is_empty()) {
            self.hold("a shell in it runs a command before each line, which could change anything");
        }
        if let Stream::Text(input) = shell.scope.input
            && (refers_to_history(input.text) || value("histchars").is_some())
        {
            self.hold(HISTORY);
        }
    }

    fn check_startup_file(&mut self, file: &Word<'a>, scope: &Scope<'a>) {
        let is_pipe = (file.text.starts_with("/dev/") || file.text.starts_with("/proc/"))
            && file.text != "/dev/null";
        if is_pipe && file.is_download {
            self.add_hazard(Hazard::DownloadRun, scope);
        } else if is_pipe {
            self.hold(UNKNOWN_SCRIPT);
        }
    }
}

/// Whether it has a `!word`, or a line that starts with `^`.
fn refers_to_history(script: Text<'_>) -> bool {
    let is_event = |after: Text<'_>| !after.starts_with_any(&[' ', '\t', '\n', '=']);
    script.split(&['!']).skip(1).any(is_event) || script.starts_with("^") || script.contains("\n^")
}

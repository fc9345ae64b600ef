//! What a command is only suspected to do: by words that the table does not explain, or by the
//! string literals of its code.

use std::mem;

use callgate_model::program::{Kind, Language, Stdin};
use callgate_model::{
    Access, Certainty, Command, Hazard, Role, Subject, Text, Unknown, Word, address, url,
};
use foldhash::HashSet;
use smallvec::SmallVec;

use super::Interpreter;
use super::expand::PIPE_FILE;
use super::files::is_stdin;
use super::run::Process;
use super::scope::{Scope, Stream};
use super::simple::Invocation;
use super::state::ShellState;
use crate::code::literals::{self, LiteralList, Literals, Usage};
use crate::programs;
use crate::reading::Reading;

/// How many tails of one command's words are tried as commands.
const MAX_TAILS: usize = 16;
/// How many items of a list may be the parts of one path.
const MAX_PATH_PARTS: usize = 8;
/// Longer text is no path.
const MAX_PATH_BYTES: usize = 1024;
/// What a guessed command costs, besides what any command does.
const COMMAND_STEPS: usize = 1024;
/// What a byte of a word costs to look over.
const BYTE_STEPS: usize = 8;
/// Options after which programs commonly take shell text.
const SCRIPT_OPTIONS: [&str; 7] = ["-c", "-lc", "--command", "--cmd", "--exec", "--run", "--shell"];
/// Options after which they commonly take text for people.
const PROSE_OPTIONS: [&str; 8] =
    ["-m", "--message", "--title", "--body", "--description", "--text", "--comment", "--reason"];
/// How JavaScript names the environment, which looks like a file of credentials.
const NOT_PATHS: [&str; 4] = ["process.env", "import.meta.env", "Deno.env", "Bun.env"];

/// The command that a guess is made about, and where it runs.
#[derive(Clone, Copy)]
pub(super) struct Suspect<'a, 'r> {
    pub command: &'a Command<'a>,
    pub state: &'a ShellState<'a>,
    pub scope: &'r Scope<'a>,
}

impl<'a> Suspect<'a, '_> {
    /// The scope of what it may run.
    pub(super) fn inside(&self) -> Scope<'a> {
        Scope { wrapper: Some(self.command), ..self.scope.only_possible() }
    }
}

impl<'a> Interpreter<'a, '_> {
    /// Does `work`, whose actions are guesses and whose doubts hold nothing. Words are guessed from
    /// in turn only if it is `thorough`.
    #[inline(never)]
    pub(super) fn guess(&mut self, thorough: bool, work: impl FnOnce(&mut Self)) {
        let start = self.actions.checkpoint();
        let before =
            (self.command_count, self.parser.problem, self.latest, self.guesses_from_words);
        let (uncalled, written) = (mem::take(&mut self.uncalled), self.written.len());
        self.guesses_from_words &= thorough;
        self.descend(work);
        self.walk_uncalled_functions();
        (self.command_count, self.parser.problem, self.latest, self.guesses_from_words) = before;
        self.uncalled = uncalled;
        self.written.truncate(written);
        self.actions.make_guesses(start);
    }

    /// The guesses about a program that is not in the table.
    pub(super) fn guess_without_row(&mut self, suspect: Suspect<'a, '_>) {
        let words = suspect.command.arguments();
        if self.guesses_from_words && !words.is_empty() {
            self.guess(false, |this| {
                this.guess_paths(suspect, words);
                this.guess_tails(suspect, words, 1);
                this.guess_scripts(suspect);
                this.guess_quoted_commands(suspect, words);
            });
        }
    }

    /// The guesses about a program that is in the table, from what its row does not explain.
    pub(super) fn guess_with_row(&mut self, process: &Process<'a, '_>, state: &'a ShellState<'a>) {
        let Process { command, reading, scope, cwd, .. } = *process;
        let has_code = reading.language() == Some(Language::Other);
        let has_script = reading.has(Kind::Source);
        // What follows a script or code is its own, whatever the row calls it.
        let is_open =
            has_code || has_script || (reading.has(Kind::Text) && reading.leaves_operands_open());
        let program = reading.possible_program();
        let may_embed = process.may_embed();
        let runs_words = reading.has(Kind::Line) || reading.has(Kind::Passed) || program.is_some();
        if !is_open && !may_embed && !runs_words {
            return;
        }
        let state = if cwd == state.cwd { state } else { self.alloc(ShellState { cwd, ..*state }) };
        let suspect = Suspect { command, state, scope };
        if has_code {
            self.guess_from_given_code(process, suspect);
        }
        if may_embed {
            self.guess_embedded(process, suspect);
        }
        if !self.guesses_from_words {
            return;
        }

        let operands = reading.given_operands.iter().filter(|it| is_open && it.kind == Kind::Text);
        let unexplained = operands.clone().map(|operand| *operand.word);
        let unexplained = SmallVec::<[_; 4]>::from_iter(unexplained);
        let start = operands.map(|operand| operand.at).next();
        let words = start.and_then(|start| command.words.get(start..)).unwrap_or(&[]);
        self.guess(false, |this| {
            this.guess_paths(suspect, &unexplained);
            if has_script {
                this.guess_tails(suspect, without_script_options(words), 1);
                this.guess_quoted_commands(suspect, without_script_options(words));
            } else if reading.row.subcommands.is_some() {
                // A lone word after a subcommand that is not listed is mostly a name.
                this.guess_tails(suspect, words.get(1..).unwrap_or(&[]), 2);
            }
            if let Some(first) = reading.given_operands.iter().find(|it| it.kind == Kind::Passed) {
                let passed = command.words.get(first.at..).unwrap_or(&[]);
                this.guess_paths(suspect, &without_option_values(passed, first.may_be_value));
                this.guess_tails(suspect, without_script_options(passed), 2);
            }
            if reading.has(Kind::Line) {
                this.guess_scripts(suspect);
            }
            if let Some(program) = program {
                this.guess_launched(suspect, program);
            }
        });
    }

    /// The words from `program` on are a command. Alone, it is mostly the name of a script.
    fn guess_launched(&mut self, suspect: Suspect<'a, '_>, program: Text<'a>) {
        let words = suspect.command.arguments();
        let tails = (0..words.len()).map(|start| words.split_at(start).1);
        let tails = tails.filter(|tail| matches!(tail, [first, _, ..] if first.text == program));
        for tail in tails.take(MAX_TAILS) {
            self.guess_command(suspect, tail);
        }
    }

    /// Each word that looks like a path is read, and each that looks like a URL is fetched.
    fn guess_paths(&mut self, suspect: Suspect<'a, '_>, words: &[Word<'a>]) {
        let mut option_before = Text::default();
        for word in words {
            if !self.pay(BYTE_STEPS * (word.text.len() + 8)) {
                return;
            }
            let (option, value) = match word.text.split_once('=') {
                Some((name, value)) if !name.contains("/") => (name, value),
                _ if word.is_option() => (word.text, Text::default()),
                _ => (option_before, word.text),
            };
            option_before =
                if word.is_option() && value.is_empty() { option } else { Text::default() };
            let value = value.trim_start_matches(&['@']);
            let is_left_out = || option.contains("exclude") || option.contains("ignore");
            if value.contains_any(&['/', '.']) && !is_left_out() {
                self.guess_place(suspect, &word.part(value), &[Access::Read]);
                self.add_glob_sets(Access::Read, suspect.state.cwd, &word.part(value));
            }
        }
    }

    /// A URL is fetched, and anything else that could be a path is touched.
    pub(super) fn guess_place(
        &mut self,
        suspect: Suspect<'a, '_>,
        place: &Word<'a>,
        accesses: &[Access],
    ) {
        let path = match url::file_path(self.scratch, place.text) {
            Some(path) => path,
            None if address::is_spelt_as_url(place.text) && !place.text.has_whitespace() => {
                let url = address::remote(self.scratch, place.text);
                return self.contact(url, Some(suspect.command), suspect.scope);
            }
            None => place.text,
        };
        if could_be_path(path) {
            let purpose =
                suspect.scope.purpose(Role::Operand, Certainty::Guess, Some(suspect.command));
            for access in accesses {
                self.touch(*access, suspect.state.cwd, &place.part(path), purpose);
            }
        }
    }

    /// Each tail of at least `shortest` words is a command.
    fn guess_tails(&mut self, suspect: Suspect<'a, '_>, words: &'a [Word<'a>], shortest: usize) {
        let tails = (0..words.len()).map(|start| words.split_at(start).1);
        let tails = tails
            .filter(|tail| tail.len() >= shortest && tail.first().is_some_and(could_be_program));
        for tail in tails.take(MAX_TAILS) {
            self.guess_command(suspect, tail);
        }
    }

    pub(super) fn guess_command(&mut self, suspect: Suspect<'a, '_>, words: &'a [Word<'a>]) {
        if !self.pay(COMMAND_STEPS) {
            return;
        }
        let call =
            Invocation { words, position: suspect.command.position, ..Invocation::default() };
        self.run(&call, suspect.state, &suspect.inside());
    }

    /// The word after `-c` and its like is shell text.
    fn guess_scripts(&mut self, suspect: Suspect<'a, '_>) {
        for [option, text] in suspect.command.arguments().array_windows() {
            if SCRIPT_OPTIONS.iter().any(|name| option.text == *name) && text.text.has_whitespace()
            {
                self.run_in_new_shell(text, None, suspect.state, &suspect.inside());
            }
        }
    }

    /// A word that reads as a command of the table, and not as a sentence, is shell text.
    fn guess_quoted_commands(&mut self, suspect: Suspect<'a, '_>, words: &[Word<'a>]) {
        let mut option_before = Text::default();
        for word in words {
            let (option, text) = match word.text.split_once('=') {
                Some((name, value)) if !name.has_whitespace() => (name, value),
                _ => (option_before, word.text),
            };
            option_before = if word.is_option() { word.text } else { Text::default() };
            let is_prose = PROSE_OPTIONS.iter().any(|name| option == *name);
            if !is_prose && self.reads_as_command(text) {
                self.run_in_new_shell(&word.part(text), None, suspect.state, &suspect.inside());
            }
        }
    }

    /// Whether text starts with a known program, and has just one more word, an option or a `&&`.
    fn reads_as_command(&self, text: Text<'a>) -> bool {
        if !text.has_whitespace() || !self.pay(BYTE_STEPS * text.len()) {
            return false;
        }
        let mut words = text.split_whitespace();
        let is_syntax = |it: Text<'_>| (it.len() > 1 && it.starts_with("-")) || it == "&&";
        words.next().is_some_and(|it| it == "cd" || programs::find(self.programs, it).is_some())
            && (text.split_whitespace().count() == 2 || words.any(is_syntax))
    }

    /// The code in an interpreter's words, or else on its input.
    #[cold]
    fn guess_from_given_code(&mut self, process: &Process<'a, '_>, suspect: Suspect<'a, '_>) {
        let reading = process.reading;
        for code in reading.all(Kind::Code).chain(self.substituted_code(reading)) {
            self.guess_from_code(suspect, code);
        }
        let is_given_other = reading.has(Kind::Code)
            || !reading.command.is_empty()
            || reading.all(Kind::Source).any(|source| !is_stdin(source.text));
        let runs_input = reading.stdin() == Some(Stdin::Code) && !is_given_other;
        if runs_input && let Stream::Text(code) = process.scope.input {
            self.guess_from_code(suspect, code);
        }
        if (runs_input && process.scope.input.is_download())
            || reading.all(Kind::Code).chain(reading.all(Kind::Source)).any(|it| it.is_download)
        {
            let scope = suspect.inside();
            self.guess(false, |this| {
                this.add_action(
                    Subject::Hazard(Hazard::DownloadRun),
                    Role::Implied,
                    scope.parent(),
                    &scope,
                );
            });
        }
    }

    /// Code that is not known may be any text that a substitution in the line has printed.
    pub(super) fn substituted_code(&self, reading: &Reading<'a>) -> Vec<&'a Word<'a>> {
        let is_substituted = reading.all(Kind::Code).any(|code| !code.is_known())
            || reading.all(Kind::Source).any(|source| source.text == PIPE_FILE);
        if is_substituted && self.pay(BYTE_STEPS * self.substituted.len()) {
            return self.substituted.clone();
        }
        Vec::new()
    }

    /// Each string literal, and each list of them, is a path or a command.
    pub(super) fn guess_from_code(&mut self, suspect: Suspect<'a, '_>, code: &Word<'a>) {
        let literals = literals::find(self.scratch, suspect.command.name, code.text);
        let scope = suspect.scope.fed(Stream::Empty);
        let suspect = Suspect { scope: &scope, ..suspect };
        let mut seen = HashSet::default();
        for list in literals.lists.iter().filter(|list| list.usage != Usage::Prose) {
            let accesses: &[Access] = match list.usage {
                Usage::Read => &[Access::Read],
                _ => &[Access::Read, Access::Write],
            };
            // Other text may be a sentence, whose first word is no program that reads the rest.
            self.guess(list.usage == Usage::Run, |this| {
                for path in this.paths_in(list, &literals) {
                    if seen.insert((path, accesses)) {
                        let path = Word::of(path, Unknown::Name);
                        let path = Word { is_glob: path.text.contains("*"), ..path };
                        this.guess_place(suspect, &path, accesses);
                    }
                }
                if literals.may_run && list.usage != Usage::Key {
                    this.guess_commands_in(suspect, list);
                }
            });
            if self.is_over_budget() {
                return;
            }
        }
    }

    /// Each item of a list, and all of them as the parts of one path.
    fn paths_in(&self, list: &LiteralList<'a>, literals: &Literals<'a>) -> Vec<Text<'a>> {
        let mut paths = Vec::new();
        for item in &list.items {
            // Perl's `open` takes its mode in front of the path.
            let path = item.trim_start_matches(&['<', '>', '+', ' ']);
            if list.usage != Usage::Key || path.contains_any(&['/', '.']) {
                paths.push(path);
            }
        }
        if (2..=MAX_PATH_PARTS).contains(&paths.len()) && !paths.iter().any(|it| it.contains("://"))
        {
            paths.push(Text::join(self.scratch, paths.iter().copied(), "/"));
        }
        // What stands in front may be the working directory, or the home directory.
        for path in paths.clone() {
            let below = match path.split_once('/') {
                Some((top, below)) if top == Text::UNKNOWN || top == "$HOME" => below,
                _ => path,
            };
            if below != path {
                paths.push(below);
            }
            if below.starts_with(".") && (below != path || literals.names_home) {
                paths.push(Text::concat(self.scratch, [Text::new("~/"), below]));
            }
        }
        paths
    }

    /// Each item of a list as shell text, and all of them as the words of one command.
    fn guess_commands_in(&mut self, suspect: Suspect<'a, '_>, list: &LiteralList<'a>) {
        let words = list.items.iter().map(|item| Word::of(*item, Unknown::Name));
        let words = &*self.scratch.arena.alloc_slice_fill_iter(words);
        let is_run = list.usage == Usage::Run;
        if words.first().is_some_and(could_be_program) && (is_run || words.len() > 1) {
            // `execvp` and its like are given the program, and then its name again.
            let is_repeated =
                matches!(words, [path, name, ..] if path.text.after_last(&['/']) == name.text);
            self.guess_command(suspect, words.split_at(usize::from(is_repeated)).1);
        }
        // The later items of what is run are its arguments, which may be prose.
        let is_line_first = words.first().is_some_and(|first| first.text.has_whitespace());
        for word in words.iter().filter(|_| is_line_first || !is_run) {
            let line = word.text.trim_start_matches(&['|', ' ', '\n']).trim_end_matches(&['|']);
            let is_sentence = line.split_first().is_some_and(|(first, _)| first.is_uppercase());
            if line.has_whitespace() && (is_run || !is_sentence) {
                self.run_in_new_shell(&word.part(line), None, suspect.state, &suspect.inside());
            }
        }
    }
}

/// A script that starts with options takes the words for their values, up to any `--`.
fn without_script_options<'a>(words: &'a [Word<'a>]) -> &'a [Word<'a>] {
    if !words.first().is_some_and(Word::is_option) {
        return words;
    }
    words.split_at(words.iter().position(|word| word.text == "--").unwrap_or(words.len())).1
}

/// The words that are no option and follow none. A script that is told `--env-file .env` only loads it.
fn without_option_values<'a>(words: &[Word<'a>], mut follows_option: bool) -> Vec<Word<'a>> {
    let mut rest = Vec::new();
    for word in words {
        if !word.is_option() && !follows_option {
            rest.push(*word);
        }
        follows_option = word.is_option() && word.text != "--" && !word.text.contains("=");
    }
    rest
}

fn could_be_path(text: Text<'_>) -> bool {
    let is_anchored = ["/", "~/", "./", "../"].iter().any(|start| text.starts_with(start));
    text.len() <= MAX_PATH_BYTES
        && text.known_parts().any(|part| part.contains(char::is_alphanumeric))
        && (is_anchored || !text.has_whitespace())
        && !text.contains_any(&['\n', '(', '|', '^', '!'])
        && !NOT_PATHS.iter().any(|name| text.contains(name))
}

fn could_be_program(word: &Word<'_>) -> bool {
    let starts_well = |it: char| it.is_ascii_alphabetic() || matches!(it, '.' | '/' | '_');
    let is_plain = |name: &str| name.starts_with(starts_well) && !name.contains([' ', '\n', '=']);
    !word.is_glob && word.text.known().is_some_and(is_plain) && !word.text.contains("://")
}

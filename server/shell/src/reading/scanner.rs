//! Goes through a command's words, and tells options, subcommands and operands apart.

use bumpalo::collections::Vec as List;
use callgate_model::program::{Kind, Operands, Programs, Stdin, Style};
use callgate_model::{GivenOption, Operand, Scratch, Text, Unknown, Word};

use super::conditions::Conditions;
use super::options::split_slash_options;
use super::{Reading, joined, push};
use crate::programs::Known;
use crate::{code, variables};

/// What a word costs here and in each later pass over the values, besides its text.
const WORD_STEPS: usize = 200;
const BYTE_STEPS: usize = 4;

pub(super) struct WordScanner<'a, 'r> {
    pub scratch: Scratch<'a>,
    pub programs: Option<&'a Programs>,
    pub reading: &'r mut Reading<'a>,
    /// These four are the reading's once the scan is over.
    pub subcommand: List<'a, Text<'a>>,
    pub typed_subcommand: List<'a, Text<'a>>,
    pub options: List<'a, GivenOption<'a>>,
    pub operands: List<'a, Operand<'a>>,
    /// The command's words, in which some may have been replaced by what they stand for.
    pub words: &'a [Word<'a>],
    /// How many words the command has.
    word_count: usize,
    /// The index of the next word to take.
    pub next: usize,
    pub conditions: Conditions<'a>,
    /// Each bit says whether one unlisted option takes a value.
    pub choices: u32,
    /// The next word may be the value of an unlisted option.
    pub next_may_be_value: bool,
    pub takes_options: bool,
    /// How many times `means` has been followed.
    pub meanings_followed: usize,
    has_split_a_value: bool,
}

/// Fills in a new `reading`, with these `choices`.
pub(super) fn scan<'a>(
    scratch: Scratch<'a>,
    programs: Option<&'a Programs>,
    known: Known<'a>,
    words: &'a [Word<'a>],
    choices: u32,
    reading: &mut Reading<'a>,
) {
    let mut scanner = WordScanner {
        scratch,
        programs,
        conditions: Conditions::new(scratch, reading.row),
        reading,
        subcommand: List::new_in(scratch.arena),
        typed_subcommand: List::new_in(scratch.arena),
        options: List::new_in(scratch.arena),
        operands: List::new_in(scratch.arena),
        words,
        word_count: words.len(),
        next: 1,
        choices,
        next_may_be_value: false,
        takes_options: true,
        meanings_followed: 0,
        has_split_a_value: false,
    };
    scanner.scan(known);
    let WordScanner { reading, subcommand, typed_subcommand, options, operands, .. } = scanner;
    reading.subcommand = subcommand.into_bump_slice();
    reading.typed_subcommand = typed_subcommand.into_bump_slice();
    reading.options = options.into_bump_slice();
    reading.given_operands = operands.into_bump_slice();
    (reading.effect, reading.is_dry_run) = reading.find_effect(scratch);
}

impl<'a> WordScanner<'a, '_> {
    fn scan(&mut self, known: Known<'a>) {
        if self.words.len() > 1 && !self.pay_for(self.words) {
            return;
        }
        self.enter_program(known);
        while let Some(word) = self.take() {
            let may_be_value = std::mem::take(&mut self.next_may_be_value);
            if self.takes_options && word.text == "--" {
                self.after_dashes();
            } else if self.takes_options && self.is_option(word) {
                self.option(word);
            } else if self.position() == 1 && self.reading.row.style == Style::Bundled {
                self.bundle(word);
            } else if !self.enter_subcommand(word) {
                self.operand(word, may_be_value);
            }
            (self.reading.switched_on, self.reading.in_doubt) = self.conditions.entries();
            if self.scratch.budget.is_empty() {
                return;
            }
        }
        self.give_operands_kinds();
        if self.reading.has_any(&[Kind::Code, Kind::Setting, Kind::Labelled]) {
            self.look_into_values();
        }
    }

    /// The index, among the command's own words, of the word last taken.
    pub fn position(&self) -> usize {
        self.word_count.saturating_sub(self.rest().len() + 1)
    }

    /// Notes a word that could turn out to be an option, or to bring more words with it.
    pub fn note_if_unknown(&mut self, word: &Word<'a>, is_value: bool) {
        let may_be_option =
            if is_value { word.unknown == Unknown::Words } else { word.may_be_flag() };
        if may_be_option && self.takes_options {
            self.reading.may_have_any_option = true;
            self.conditions.see_any_option();
        }
    }

    fn pay_for(&self, words: &[Word<'a>]) -> bool {
        let bytes: usize = words.iter().map(|word| word.text.len()).sum();
        self.scratch.charge(WORD_STEPS * words.len() + BYTE_STEPS * bytes).is_ok()
    }

    pub fn take(&mut self) -> Option<&'a Word<'a>> {
        let word = self.words.get(self.next)?;
        self.next += 1;
        Some(word)
    }

    /// The words that have not been taken.
    pub fn rest(&self) -> &'a [Word<'a>] {
        self.words_from(self.next)
    }

    fn words_from(&self, index: usize) -> &'a [Word<'a>] {
        self.words.get(index..).unwrap_or(&[])
    }

    fn skip_rest(&mut self) {
        self.next = self.words.len();
    }

    /// Takes the words after `--`, where they are of a kind of their own.
    #[cold]
    fn after_dashes(&mut self) {
        self.takes_options = false;
        self.reading.all_options_are_listed = false;
        self.conditions.see_dashes();
        (self.reading.switched_on, _) = self.conditions.entries();
        let Some(kind) = self.reading.operands().after_dashes else { return };
        if kind == Kind::Command {
            return self.run_rest(kind, self.rest());
        }
        self.reading.last_operands = (kind, self.rest());
        for word in self.rest() {
            self.conditions.see_operand(word);
            self.reading.add(kind, *word);
        }
        self.skip_rest();
    }

    /// Ends the scan with words that are a command, a module or shell text.
    #[cold]
    pub fn run_rest(&mut self, kind: Kind, words: &'a [Word<'a>]) {
        self.reading.last_operands = (kind, words);
        if kind == Kind::Line {
            self.reading.add(Kind::Line, joined(self.scratch, words));
        } else {
            self.reading.command = words;
        }
        self.skip_rest();
    }

    fn is_option(&self, word: &Word<'_>) -> bool {
        let row = self.reading.row;
        match word.text.encoded() {
            [b'-', _, ..] => true,
            [b'/', ..] => row.style == Style::Slashes && split_slash_options(word.text).is_some(),
            [b'-'] => row.option(word.text).is_some(),
            // As in `cargo +nightly` and `bash +x`.
            [b'+', ..] => {
                row.subcommands.is_some()
                    || self.reading.stdin() == Some(Stdin::Script)
                    || row.option(word.text).is_some()
            }
            _ => false,
        }
    }

    fn operand(&mut self, word: &'a Word<'a>, may_be_value: bool) {
        let Operands { kinds, repeated, .. } = self.reading.operands();
        let takes_assignments = kinds.first() == Some(&Kind::Assignment);
        if takes_assignments && word.text.contains("=") {
            return self.reading.add(Kind::Assignment, *word);
        }
        self.note_if_unknown(word, false);
        self.conditions.see_operand(word);
        let slot = self.operands.len() + usize::from(takes_assignments);
        let kind = kinds.get(slot).copied().unwrap_or(Kind::Text);
        if matches!(kind, Kind::Command | Kind::Module | Kind::Line) {
            self.run_rest(kind, self.words_from(self.next - 1));
        } else if kind == Kind::Package {
            let program = word.part(word.text.after_last(&['#', '/', ':']));
            self.next += usize::from(self.rest().first().is_some_and(|next| next.text == "--"));
            self.run_rest(Kind::Command, self.before_rest([program]));
        } else if let Some(program) = self.entrypoint() {
            self.run_rest(Kind::Command, self.before_rest([program]));
        } else {
            let (is_past_options, at) = (!self.takes_options, self.position());
            let operand = Operand { word, kind, may_be_value, is_past_options, at };
            let room = 1 + self.rest().len();
            push(&mut self.operands, operand, room);
            // What follows a script is the script's own.
            self.takes_options &=
                !matches!(kind, Kind::Source | Kind::Script) || *repeated == Some(0);
        }
    }

    /// The program that an option has named for the words after the first operand.
    fn entrypoint(&self) -> Option<Word<'a>> {
        if !self.reading.has(Kind::Entrypoint) || !self.operands.is_empty() {
            return None;
        }
        self.reading.all(Kind::Entrypoint).last().filter(|word| !word.text.is_empty()).copied()
    }

    /// These words, and then those that have not been taken.
    pub fn before_rest(&self, first: impl IntoIterator<Item = Word<'a>>) -> &'a [Word<'a>] {
        let mut words = List::with_capacity_in(self.rest().len() + 2, self.scratch.arena);
        words.extend(first);
        words.extend_from_slice_copy(self.rest());
        words.into_bump_slice()
    }

    /// Reads on as if the value of `env -S` had been typed as words, if it is that plain.
    #[cold]
    pub fn split_value(&mut self, value: Word<'a>) {
        let is_plain =
            value.text.is_known() && !value.text.contains_any(&['\'', '"', '\\', '$', '#']);
        if !is_plain || self.has_split_a_value {
            let line = Text::join(self.scratch, [value.text, Text::UNKNOWN], " ");
            self.reading.add(Kind::Line, value.part(line));
            self.skip_rest();
        } else if self.scratch.charge(WORD_STEPS * value.text.len().div_ceil(2)).is_ok() {
            self.words = self.before_rest(value.text.split_whitespace().map(|it| value.part(it)));
            self.next = 0;
            self.has_split_a_value = true;
        }
    }

    /// Kinds may count from the end, so they are given last.
    fn give_operands_kinds(&mut self) {
        let Operands { kinds, repeated, .. } = self.reading.operands();
        let mut skipped = 0;
        // To BSD sed, the empty word in `sed -i '' CODE FILE` is the value of `-i`.
        if kinds.first() == Some(&Kind::Code)
            && let [empty, code, _, ..] = *self.operands
            && empty.word.text.is_empty()
            && self.reading.edits()
        {
            self.reading.add(Kind::Maybe, *code.word);
            skipped = 1;
        }
        let count = self.operands.len() - skipped;
        for index in 0..count {
            let slot = match *repeated {
                // The kinds after the repeated one count from the end.
                Some(repeated) if index >= repeated => {
                    (kinds.len() + index).saturating_sub(count).max(repeated)
                }
                _ => index,
            };
            let Some(operand) = self.operands.get_mut(skipped + index) else { break };
            operand.kind = kinds.get(slot).copied().unwrap_or(Kind::Text);
            let Operand { kind, word, .. } = *operand;
            self.reading.add(kind, *word);
        }
    }

    /// Adds the scripts and files that code, settings and labelled values name.
    #[cold]
    fn look_into_values(&mut self) {
        let mut found = Vec::new();
        for (kind, word) in self.reading.values() {
            if *kind == Kind::Code
                && let Some(language) = self.reading.language()
            {
                found.extend(code::mentions(self.scratch, language, word));
            } else if *kind == Kind::Setting
                && let Some(script) = self.script_in_setting(word.text)
            {
                found.push((Kind::Script, word.part(script)));
            } else if *kind == Kind::Setting
                && let Some((name, path)) = word.text.split_once('=')
                && variables::holds_output(name)
            {
                found.push((Kind::Write, word.part(path)));
            } else if *kind == Kind::Labelled {
                found.push((Kind::Read, *word));
            }
        }
        if self.scratch.charge(WORD_STEPS * found.len()).is_ok() {
            for (kind, word) in found {
                self.reading.add(kind, word);
            }
        }
    }

    /// The shell text in a setting such as `core.pager=less`.
    fn script_in_setting(&self, setting: Text<'a>) -> Option<Text<'a>> {
        let (name, rest) = setting.split_before(|each| matches!(each, '=' | ' '));
        let (_, value) = rest.split_first()?;
        let name = name.folded(self.scratch);
        let script = value.strip_prefix("!");
        // An alias with no `!` stands for a subcommand.
        let is_subcommand = script.is_none() && name.starts_with("alias.");
        if is_subcommand || (variables::holds_options(name) && !value.is_empty()) {
            return Some(Text::join(self.scratch, [self.reading.program, value], " "));
        }
        if matches!(value.known(), Some("" | "cat" | "none" | "true" | "false" | ":")) {
            return None;
        }
        variables::holds_command(name).then_some(script.unwrap_or(value))
    }
}

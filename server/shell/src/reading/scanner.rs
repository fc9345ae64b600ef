//! Goes through a command's words, and tells options, subcommands and operands apart.

use bumpalo::collections::Vec as List;
use callgate_model::program::{Kind, Operands, Stdin, Style};
use callgate_model::{Scratch, Text, Word};
use smallvec::SmallVec;

use super::{Reading, joined};
use crate::{code, variables};

/// What a word costs here and in each later pass over the values, besides its text.
const WORD_STEPS: usize = 200;
const BYTE_STEPS: usize = 4;

pub(super) struct WordScanner<'a, 'r> {
    pub scratch: Scratch<'a>,
    pub reading: &'r mut Reading<'a>,
    pub words: &'a [Word<'a>],
    /// The index of the next word to take.
    pub next: usize,
    /// Those taken so far. Their kinds may count from the end, so they are given last.
    pub operands: SmallVec<[&'a Word<'a>; 8]>,
    /// See [`Reading::new`].
    pub choices: u32,
    has_split_a_value: bool,
}

impl<'a, 'r> WordScanner<'a, 'r> {
    pub fn new(
        scratch: Scratch<'a>,
        reading: &'r mut Reading<'a>,
        words: &'a [Word<'a>],
        choices: u32,
    ) -> Self {
        let operands = SmallVec::new();
        Self { scratch, reading, words, next: 1, operands, choices, has_split_a_value: false }
    }

    pub fn scan(&mut self) {
        if !self.pay_for(self.words) {
            return;
        }
        let mut takes_options = true;
        while let Some(word) = self.take() {
            let row = self.reading.row;
            if takes_options && word.text == "--" {
                takes_options = false;
                self.after_dashes();
            } else if takes_options && self.is_option(word) {
                self.option(word);
            } else if self.next == 2 && row.style == Style::Bundled {
                self.bundle(word);
            } else if self.operands.is_empty()
                && let Some(subcommand) = row.subcommand(word.text)
            {
                self.reading.row = subcommand;
                self.reading.switched_on = 0;
                takes_options = true;
            } else {
                takes_options &= self.operand(word);
            }
            if self.scratch.budget.is_empty() {
                return;
            }
        }
        self.give_operands_kinds();
        if self.reading.has(Kind::Code) || self.reading.has(Kind::Setting) {
            self.look_into_values();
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
        self.words.split_at(index.min(self.words.len())).1
    }

    fn skip_rest(&mut self) {
        self.next = self.words.len();
    }

    /// Takes the words after `--`, where they are of a kind of their own.
    fn after_dashes(&mut self) {
        self.reading.all_options_are_listed = false;
        let Some(kind) = self.reading.operands().after_dashes else { return };
        if kind == Kind::Command {
            self.reading.command = self.rest();
        } else {
            for word in self.rest() {
                self.reading.add(kind, *word);
            }
        }
        self.skip_rest();
    }

    fn is_option(&self, word: &Word<'_>) -> bool {
        let row = self.reading.row;
        match word.text.encoded() {
            [b'-', _, ..] => true,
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

    /// Takes an operand, and says whether options may still follow it.
    fn operand(&mut self, word: &'a Word<'a>) -> bool {
        let Operands { kinds, repeated, .. } = self.reading.operands();
        let takes_assignments = kinds.first() == Some(&Kind::Assignment);
        if takes_assignments && word.text.contains("=") {
            self.reading.add(Kind::Assignment, *word);
            return true;
        }
        let kind = kinds.get(self.operands.len() + usize::from(takes_assignments));
        let from_here = self.words_from(self.next - 1);
        if kind == Some(&Kind::Command) {
            self.reading.command = from_here;
        } else if kind == Some(&Kind::Line) {
            self.reading.add(Kind::Line, joined(self.scratch, from_here));
        } else if let Some(program) = self.entrypoint() {
            self.reading.command = self.before_rest([program]);
        } else {
            self.operands.push(word);
            // What follows a script is the script's own.
            return !matches!(kind, Some(Kind::Source | Kind::Script)) || *repeated == Some(0);
        }
        self.skip_rest();
        false
    }

    /// The program that an option has named for the words after the first operand.
    fn entrypoint(&self) -> Option<Word<'a>> {
        if !self.operands.is_empty() {
            return None;
        }
        self.reading.all(Kind::Entrypoint).last().filter(|word| !word.text.is_empty()).copied()
    }

    /// These words, and then those that have not been taken.
    fn before_rest(&self, first: impl IntoIterator<Item = Word<'a>>) -> &'a [Word<'a>] {
        let words = first.into_iter().chain(self.rest().iter().copied());
        List::from_iter_in(words, self.scratch.arena).into_bump_slice()
    }

    /// Reads on as if the value of `env -S` had been typed as words, if it is that plain.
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

    fn give_operands_kinds(&mut self) {
        let Operands { kinds, repeated, .. } = self.reading.operands();
        let mut operands = self.operands.as_slice();
        // To BSD sed, the empty word in `sed -i '' CODE FILE` is the value of `-i`.
        if kinds.first() == Some(&Kind::Code)
            && let [empty, code, _, ..] = operands
            && empty.text.is_empty()
            && self.reading.edits()
        {
            self.reading.add(Kind::Maybe, **code);
            operands = operands.split_at(1).1;
        }
        self.reading.values.reserve(operands.len());
        for (index, operand) in operands.iter().enumerate() {
            let slot = match *repeated {
                // The kinds after the repeated one count from the end.
                Some(repeated) if index >= repeated => {
                    (kinds.len() + index).saturating_sub(operands.len()).max(repeated)
                }
                _ => index,
            };
            self.reading.add(kinds.get(slot).copied().unwrap_or(Kind::Text), **operand);
        }
    }

    /// Adds the scripts and files that code and settings name.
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
        if script.is_none() && name.starts_with("alias.") {
            return Some(Text::join(self.scratch, [self.words.first()?.text, value], " "));
        }
        if matches!(value.known(), Some("" | "cat" | "none" | "true" | "false" | ":")) {
            return None;
        }
        variables::holds_command(name).then_some(script.unwrap_or(value))
    }
}

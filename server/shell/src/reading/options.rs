//! Reads one option, with its value.

use callgate_model::program::{Kind, Style, Switch, Takes, name_of_letter};
use callgate_model::{GivenOption, Text, Word};

use super::push;
use super::scanner::WordScanner;

const USUAL_OPTIONS: usize = 4;
/// What a letter of `-abc` costs.
const LETTER_STEPS: usize = 24;
/// What it costs to keep an option, and to look at it later.
const OPTION_STEPS: usize = 2 * size_of::<GivenOption<'_>>();

impl<'a> WordScanner<'a, '_> {
    pub(super) fn option(&mut self, word: &Word<'a>) {
        let is_leading = self.reading.first_operand == self.position();
        self.note_if_unknown(word, false);
        let switch = self.named_option(word);
        let is_plain = !self.reading.may_have_any_option
            && self.words.get(self.next.saturating_sub(1)).is_none_or(|last| !last.is_glob);
        if is_leading && is_plain && switch.is_some_and(Switch::changes_nothing) {
            self.reading.first_operand = self.position() + 1;
        }
    }

    /// Reads an option word. Gives what is known of it, if it is one option that the table lists.
    fn named_option(&mut self, word: &Word<'a>) -> Option<&'a Switch> {
        let row = self.reading.row;
        if row.style == Style::Slashes {
            self.slash_options(word);
            return None;
        }
        let (name, value) = match word.text.split_once('=') {
            Some((name, value)) => (name, Some(word.part(value))),
            None => (word.text, None),
        };
        let is_long = name.starts_with("--") || row.style == Style::Words;
        // In `-a=b`, the `=` is a part of the value.
        let may_be_one = is_long || value.is_none() || name.len() > 2;
        if may_be_one && let Some(switch) = row.option(name) {
            self.apply(self.given(name, Some(switch)), value);
            return Some(switch);
        }
        if is_long || name.starts_with("+") {
            self.reading.all_options_are_listed = false;
            if let Some(switch) = row.longer_option_that_runs(name)
                && self.choose()
            {
                self.apply(self.given(name, Some(switch)), value);
                return None;
            }
            let given = self.given(name, None);
            let value =
                if value.is_none() && word.is_option() { self.unlisted_value() } else { value };
            self.record(given, value);
            return None;
        }
        if row.style == Style::Apart {
            self.bundle(word);
            return None;
        }
        self.letters(word)
    }

    /// Reads `-abc`. Gives the option, if the word is just one with its value.
    fn letters(&mut self, word: &Word<'a>) -> Option<&'a Switch> {
        let (_dash, mut rest) = word.text.split_first()?;
        let (mut is_first, mut seen) = (true, 0_u128);
        while let Some((letter, after)) = rest.split_first() {
            self.scratch.charge(LETTER_STEPS).ok()?;
            // A flag that is given again says nothing new.
            let bit = 1_u128.checked_shl(letter.into()).unwrap_or(1);
            if seen & bit != 0 && !after.is_empty() {
                rest = after;
                continue;
            }
            seen |= bit;
            let given = self.given_letter(letter);
            match given.switch {
                Some(switch) if switch.kind().is_some() => {
                    self.apply(given, (!after.is_empty()).then(|| word.part(after)));
                    return is_first.then_some(switch);
                }
                None if !letter.is_ascii_digit() => {
                    self.reading.all_options_are_listed = false;
                    let value = if after.is_empty() { self.unlisted_value() } else { None };
                    self.record(given, value);
                }
                _ => self.record(given, None),
            }
            (rest, is_first) = (after, false);
        }
        None
    }

    /// Reads Windows' `/si`, `/s/i` or `/c:text`. A value is the last letter's.
    #[cold]
    fn slash_options(&mut self, word: &Word<'a>) {
        let (mut rest, value) = split_slash_options(word.text).unwrap_or_default();
        while let Some((letter, after)) = rest.split_first()
            && self.scratch.charge(LETTER_STEPS).is_ok()
        {
            let given = self.given_letter(letter.to_ascii_lowercase());
            self.reading.all_options_are_listed &= given.switch.is_some();
            self.apply(given, value.filter(|_| after.is_empty()).map(|it| word.part(it)));
            rest = after.trim_start_matches(&['/']);
        }
    }

    /// Reads letters whose values follow them in order, as in `tar xzf FILE`.
    #[cold]
    pub(super) fn bundle(&mut self, word: &Word<'a>) {
        let (mut rest, mut seen) = (word.text.trim_start_matches(&['-']), 0_u128);
        while let Some((letter, after)) = rest.split_first()
            && self.scratch.charge(LETTER_STEPS + size_of::<Word<'_>>()).is_ok()
        {
            let switch = self.reading.row.letter(letter);
            let bit = 1_u128.checked_shl(letter.into()).unwrap_or(1);
            let takes_word =
                switch.is_some_and(|it| it.kind().is_some()) && !self.rest().is_empty();
            if seen & bit == 0 || takes_word {
                self.apply(self.given_letter(letter), None);
            }
            seen |= bit;
            rest = after;
        }
    }

    /// An option in the word last taken.
    fn given(&self, spelt: Text<'a>, switch: Option<&'a Switch>) -> GivenOption<'a> {
        let (at, depth) = (self.position(), self.subcommand.len());
        GivenOption { spelt, switch, value: None, depth, at, value_at: at }
    }

    fn given_letter(&self, letter: char) -> GivenOption<'a> {
        let name = name_of_letter(letter).unwrap_or_else(|| {
            bumpalo::format!(in self.scratch.arena, "-{}", letter).into_bump_str()
        });
        self.given(Text::new(name), self.reading.row.letter(letter))
    }

    fn record(&mut self, given: GivenOption<'a>, value: Option<Word<'a>>) {
        if self.scratch.charge(OPTION_STEPS).is_err() {
            return;
        }
        let given = GivenOption { value, value_at: self.position(), ..given };
        if let Some(value) = &value {
            self.note_if_unknown(value, true);
        }
        self.conditions.see_option(&given);
        let room = USUAL_OPTIONS.min(self.rest().len() + 2);
        push(&mut self.options, given, room);
    }

    /// Takes an option with its value: the one `attached` to it, or else the next word.
    fn apply(&mut self, given: GivenOption<'a>, attached: Option<Word<'a>>) {
        let takes = given.switch.map_or(Takes::Nothing, |switch| switch.takes);
        let (kind, value) = match takes {
            Takes::Nothing | Takes::Harmless => return self.record(given, attached),
            Takes::Command => {
                self.record(given, None);
                return self.command_per_path();
            }
            // What follows a script is the script's own.
            Takes::Value(Kind::Module) if self.operands.iter().any(|it| !it.may_be_value) => {
                return self.record(given, attached);
            }
            Takes::Value(Kind::Name) if self.is_excluding() => {
                let value = self.take().copied();
                return self.record(given, value);
            }
            Takes::Attached(Kind::Placeholder) => {
                (Kind::Placeholder, attached.or(Some(Word::known("{}"))))
            }
            Takes::Attached(kind) => (kind, attached),
            Takes::Value(kind) => (kind, attached.or_else(|| self.take().copied())),
            Takes::Pair(kind) => {
                if attached.is_none() {
                    self.take();
                }
                (kind, self.take().copied())
            }
        };
        self.record(given, value.filter(|_| kind != Kind::Module));
        match value {
            Some(value) if takes == Takes::Value(Kind::Words) => self.split_value(value),
            Some(module) if kind == Kind::Module => {
                let package = module.text.strip_suffix(".__main__").map(|it| module.part(it));
                self.run_rest(kind, self.before_rest([package.unwrap_or(module)]));
            }
            Some(value) => self.reading.add(kind, value),
            None => {}
        }
        if attached.is_none() && given.switch.is_some_and(|switch| switch.takes_list) {
            self.rest_of_list(given, kind);
        }
    }

    /// Takes the further values of an option such as zip's `-x`, up to the next option or an `@`.
    #[cold]
    fn rest_of_list(&mut self, given: GivenOption<'a>, kind: Kind) {
        while let Some(word) = self.rest().first()
            && !(word.is_option() || word.may_be_flag() || word.text == "@")
        {
            self.take();
            self.record(given, Some(*word));
            self.reading.add(kind, *word);
        }
    }

    /// Takes the words of `-exec`, up to `;` or `{} +`.
    #[cold]
    fn command_per_path(&mut self) {
        let rest = self.rest();
        let ends = |[last, word]: &[Word<'_>; 2]| {
            word.text == ";" || (word.text == "+" && last.text == "{}")
        };
        let length = rest.array_windows().position(ends).map_or(rest.len(), |at| at + 1);
        if length > 0 {
            self.reading.commands_per_path.push(rest.split_at(length).0);
        }
        self.next += length + 1;
    }

    /// Whether the test just read leaves files out, as in `! -name x` and `-name x -prune`.
    fn is_excluding(&self) -> bool {
        let text_at = |index: usize| self.words.get(index).map(|word| word.text);
        let before = self.next.checked_sub(2).and_then(text_at);
        let is_negated = before.is_some_and(|text| text == "!" || text == "-not");
        let is_pruned = text_at(self.next + 1) == Some(Text::new("-prune"));
        self.reading.row.style == Style::Words && (is_negated || is_pruned)
    }

    /// An option that the table does not list may take the next word. Where that would change what
    /// runs, the next bit of `choices` says whether it does.
    fn unlisted_value(&mut self) -> Option<Word<'a>> {
        if self.rest().first().is_none_or(Word::is_option) {
            return None;
        }
        let runs = |kind: &Kind| {
            use Kind::{Command, Line, Module, Package, Script, Source};
            matches!(kind, Command | Module | Package | Line | Source | Script)
        };
        let matters = self.reading.operands().kinds.iter().any(runs)
            || (self.reading.row.subcommands.is_some() && self.operands.is_empty());
        if !matters {
            self.next_may_be_value = true;
            return None;
        }
        if self.choose() { self.take().copied() } else { None }
    }

    /// The next bit of `choices`. Another reading goes the other way.
    fn choose(&mut self) -> bool {
        let bits = self.choices.checked_shr(self.reading.choices_met);
        self.reading.choices_met += 1;
        bits.is_some_and(|bits| bits & 1 == 1)
    }
}

/// The letters of Windows' switches, and any value. Git Bash has them typed as `//s`, and takes a
/// word such as `/c/src` for a path.
pub(super) fn split_slash_options(word: Text<'_>) -> Option<(Text<'_>, Option<Text<'_>>)> {
    let word = word.trim_start_matches(&['/', '-']);
    let (letters, value) = word.split_once(':').map_or((word, None), |(it, rest)| (it, Some(rest)));
    let are_letters = letters.split(&['/']).all(|it| it.len() == 1) || !letters.contains("/");
    (are_letters && !letters.is_empty() && !letters.contains(".")).then_some((letters, value))
}

//! Reads one option, with its value.

use callgate_model::program::{Kind, Style, Switch, Takes};
use callgate_model::{Text, Word};

use super::scanner::WordScanner;

/// What a letter of `-abc` costs.
const LETTER_STEPS: usize = 24;

impl<'a> WordScanner<'a, '_> {
    pub(super) fn option(&mut self, word: &Word<'a>) {
        let is_leading = self.reading.first_operand + 1 == self.next;
        let switch = self.named_option(word);
        let changes_nothing =
            |it: Switch| matches!(it.takes, Takes::Harmless | Takes::Value(Kind::Directory));
        if is_leading && switch.is_some_and(changes_nothing) {
            self.reading.first_operand = self.next;
        }
    }

    /// Reads an option word. Gives what is known of it, if it is one option that the table lists.
    fn named_option(&mut self, word: &Word<'a>) -> Option<Switch> {
        let row = self.reading.row;
        let (name, rest) = word.text.split_before(|character| character == '=');
        let value = rest.strip_prefix("=");
        let is_long = name.starts_with("--") || row.style == Style::Words;
        // In `-a=b`, the `=` is a part of the value.
        let may_be_one = is_long || value.is_none() || name.len() > 2;
        if may_be_one && let Some(switch) = row.option(name) {
            self.apply(switch, value.map(|value| word.part(value)));
            return Some(switch);
        }
        if is_long {
            self.reading.all_options_are_listed = false;
            if value.is_none() {
                self.choose_whether_unlisted_takes_next();
            }
            return None;
        }
        if row.style == Style::Apart {
            self.bundle(word);
            return None;
        }
        self.letters(word)
    }

    /// Reads `-abc`. Gives the option, if the word is just one with its value.
    fn letters(&mut self, word: &Word<'a>) -> Option<Switch> {
        let (_dash, mut rest) = word.text.split_first()?;
        let (mut is_first, mut last_is_listed) = (true, true);
        while let Some((letter, after)) = rest.split_first() {
            self.scratch.charge(LETTER_STEPS).ok()?;
            let switch = self.reading.row.letter(letter);
            last_is_listed = switch.is_some() || letter.is_ascii_digit();
            self.reading.all_options_are_listed &= last_is_listed;
            if let Some(switch) = switch {
                if !matches!(switch.takes, Takes::Nothing | Takes::Harmless) {
                    self.apply(switch, (!after.is_empty()).then(|| word.part(after)));
                    return is_first.then_some(switch);
                }
                self.apply(switch, None);
            }
            (rest, is_first) = (after, false);
        }
        if !last_is_listed && word.is_option() {
            self.choose_whether_unlisted_takes_next();
        }
        None
    }

    /// Reads letters whose values follow them in order, as in `tar xzf FILE`.
    pub(super) fn bundle(&mut self, word: &Word<'a>) {
        let mut rest = word.text;
        while let Some((letter, after)) = rest.split_first()
            && self.scratch.charge(LETTER_STEPS + size_of::<Word<'_>>()).is_ok()
        {
            if let Some(switch) = self.reading.row.letter(letter) {
                self.apply(switch, None);
            }
            rest = after;
        }
    }

    /// Turns an option on, and takes its value: the one `attached` to it, or else the next word.
    fn apply(&mut self, switch: Switch, attached: Option<Word<'a>>) {
        self.reading.switched_on |= switch.turns_on;
        let (kind, value) = match switch.takes {
            Takes::Nothing | Takes::Harmless => return,
            Takes::Command => return self.command_per_path(),
            Takes::Value(Kind::Name) if self.is_excluding() => return self.next += 1,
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
        match value {
            Some(value) if switch.takes == Takes::Value(Kind::Words) => self.split_value(value),
            Some(value) => self.reading.add(kind, value),
            None => {}
        }
    }

    /// Takes the words of `-exec`, up to `;` or `{} +`.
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
    fn choose_whether_unlisted_takes_next(&mut self) {
        let runs =
            |kind: &Kind| matches!(kind, Kind::Command | Kind::Line | Kind::Source | Kind::Script);
        let matters = self.reading.operands().kinds.iter().any(runs)
            || (self.reading.row.subcommands.is_some() && self.operands.is_empty());
        if !matters || self.rest().first().is_none_or(Word::is_option) {
            return;
        }
        if self.choices.checked_shr(self.reading.choices_met).is_some_and(|bits| bits & 1 == 1) {
            self.next += 1;
        }
        self.reading.choices_met += 1;
    }
}

//! Follows a command's words from its program's row to that of its subcommand.

use callgate_model::program::Kind;
use callgate_model::{Text, Unknown, Word};

use super::conditions::Conditions;
use super::scanner::WordScanner;
use super::{Place, push};
use crate::programs::{self, Known};

const USUAL_DEPTH: usize = 2;
/// An operator's rows may mean each other.
const MAX_MEANINGS: usize = 4;
/// What it costs to carry one option into a subcommand.
const OPTION_STEPS: usize = 64;

impl<'a> WordScanner<'a, '_> {
    pub(super) fn enter_program(&mut self, known: Known<'a>) {
        if let Some(subcommand) = known.subcommand {
            self.insert([subcommand]);
        }
        self.follow_meaning();
    }

    /// Moves to the row that a word leads to, if it is a subcommand.
    pub(super) fn enter_subcommand(&mut self, word: &Word<'a>) -> bool {
        if self.reading.row.subcommands.is_none() || !self.operands.is_empty() {
            return false;
        }
        let at = self.position();
        let reading = &mut *self.reading;
        let Some(subcommand) = reading.row.subcommand(word.text) else { return false };
        push(&mut self.subcommand, subcommand.name, USUAL_DEPTH);
        // Words that another stands for have no place of their own.
        if at >= reading.subcommand_end {
            push(&mut self.typed_subcommand, word.text, USUAL_DEPTH);
            reading.subcommand_end = at + 1;
        }
        self.takes_options = true;
        let Some(row) = subcommand.row else {
            reading.place = Place::Group;
            return true;
        };
        reading.place = if subcommand.is_any_word { Place::AnyWord } else { Place::Listed };
        reading.outer_rows.push(reading.row);
        reading.row = row;
        self.carry_options();
        self.follow_meaning();
        true
    }

    /// Many programs take a subcommand's options before it, so the new row gets to see them.
    fn carry_options(&mut self) {
        let reading = &mut *self.reading;
        if self.scratch.charge(OPTION_STEPS * self.options.len()).is_err() {
            return;
        }
        for given in self.options.iter_mut().filter(|given| given.switch.is_none()) {
            // Its value is not followed, so only an option whose value is plain is believed.
            given.switch = reading.row.option(given.spelt).filter(|switch| {
                let takes_value = switch.kind().is_some();
                switch.kind().is_none_or(|kind| kind == Kind::Text)
                    && takes_value == given.value.is_some()
            });
        }
        self.conditions = Conditions::new(self.scratch, reading.row);
        self.conditions.see_options(&self.options);
        if reading.may_have_any_option {
            self.conditions.see_any_option();
        }
    }

    /// Reads on as if the words that this row is short for had been typed.
    fn follow_meaning(&mut self) {
        if let Some(means) = &self.reading.row.means {
            self.read_as(means);
        }
    }

    #[cold]
    fn read_as(&mut self, means: &'a str) {
        let row = self.reading.row;
        let leads_on = self.rest().first().is_some_and(|next| row.subcommand(next.text).is_some());
        if leads_on || self.meanings_followed == MAX_MEANINGS {
            return;
        }
        let mut words = Text::new(means).split_whitespace();
        let Some(name) = words.next() else { return };
        let known = programs::find(self.programs, name).unwrap_or(Known::without_row(name));
        let script = self.subcommand.last().copied().filter(|_| means.ends_with(" *"));
        if script.is_some_and(|script| !may_stand_alone(script, known)) {
            return;
        }
        self.meanings_followed += 1;
        let names_nothing =
            Text::new(means).split_whitespace().skip(1).all(|it| it.starts_with("-"));
        if names_nothing && known.name == self.reading.program {
            self.reading.drops_subcommand = true;
            self.reading.least_effect =
                self.reading.least_effect.max(row.behaviour(0, |it| it.effect));
        }
        self.insert(words.filter(|word| *word != "*").chain(script));
        let reading = &mut *self.reading;
        // In a row that several programs share, each means itself.
        if !reading.outer_rows.first().is_some_and(|own| std::ptr::eq(*own, known.row)) {
            reading.program = known.name;
        }
        (reading.row, reading.place) = (known.row, Place::Listed);
        self.subcommand.clear();
        reading.outer_rows.clear();
        for given in &mut self.options {
            given.depth = 0;
        }
        self.carry_options();
        self.enter_program(known);
    }

    /// Puts words before those that have not been taken.
    #[cold]
    fn insert(&mut self, words: impl IntoIterator<Item = Text<'a>>) {
        self.words = self.before_rest(words.into_iter().map(|it| Word::of(it, Unknown::Words)));
        self.next = 0;
    }
}

/// Whether `PROGRAM SCRIPT` surely runs that script, and not one of the program's own subcommands.
fn may_stand_alone(script: Text<'_>, program: Known<'_>) -> bool {
    program.row.subcommand(script).is_none_or(|subcommand| subcommand.is_any_word)
}

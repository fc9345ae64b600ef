//! Goes along a phrase word by word, for denies and asks.

use callgate_model::{Command, Word};

use super::Match;
use super::phrase::Phrase;

/// Every place in a phrase where the next word of a pattern could stand, a bit for each.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'p, 'a> {
    phrase: &'p Phrase<'a>,
    sure: u64,
    /// Places that are reached only if an unknown word turns out so.
    maybe: u64,
    /// Any word could come next: an unknown one may split, or there are more terms than bits.
    is_lost: bool,
}

impl<'p, 'a> Cursor<'p, 'a> {
    /// Just after the program.
    pub fn new(phrase: &'p Phrase<'a>) -> Self {
        Self { phrase, sure: 1, maybe: 0, is_lost: false }
    }

    pub fn places(self) -> impl Iterator<Item = usize> {
        bits(self.sure)
    }

    /// What it says of a pattern that matches at none of its places.
    pub fn doubt(self) -> Match {
        if self.is_lost || self.maybe != 0 { Match::Doubt } else { Match::No }
    }

    /// Whether no later word can change what it says.
    pub fn is_finished(self) -> bool {
        self.sure | self.maybe == 0
    }

    /// Also the places after any terms here that may be no operands.
    pub fn past_skipped(mut self) -> Self {
        for (at, term) in self.phrase.terms.iter().enumerate() {
            let reached = (self.sure | self.maybe) >> at;
            if reached == 0 || at + 2 >= u64::BITS as usize {
                self.is_lost |= reached != 0;
                break;
            }
            if reached & 1 == 1 && term.may_be_skipped {
                self.sure |= (self.sure & 1 << at) << 1;
                self.maybe |= (self.maybe & 1 << at) << 1;
            } else if reached & 1 == 1 && term.may_be_option {
                // It may have a value, too.
                self.maybe |= 0b110 << at;
            }
        }
        let reached = self.sure | self.maybe;
        self.is_lost |=
            self.phrase.first_movable.is_some_and(|first| bits(reached).any(|at| at >= first));
        self
    }

    /// The places after a word that passes `test`.
    pub fn past_word(self, test: impl Fn(&Word<'a>) -> Match) -> Self {
        let mut next = Self { sure: 0, maybe: 0, ..self };
        for at in bits(self.sure | self.maybe) {
            match self.phrase.terms.get(at).map_or(Match::No, |term| test(&term.word)) {
                Match::Yes if self.sure >> at & 1 == 1 => next.sure |= 2 << at,
                Match::Yes | Match::Doubt => next.maybe |= 2 << at,
                Match::No => {}
            }
        }
        next
    }
}

/// What one pass over a command's words costs.
pub(super) fn pass_steps(command: &Command<'_>) -> usize {
    64 * (command.words.len() + command.assignments.len()) + 2 * command.text.len()
}

/// Whether a command could match with doubt: it has unknown words, or more than a cursor follows.
pub(crate) fn may_raise_doubt(command: &Command<'_>) -> bool {
    !command.is_literal() || command.words.len() + 2 >= u64::BITS as usize
}

fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(at)
    })
}

//! Finds a subcommand behind options, for denies and asks.

use callgate_model::{Command, Unknown, Word};

use super::Match;

/// Every place in a command where the next word of a subcommand could stand, a bit for each.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    command: &'a Command<'a>,
    sure: u64,
    /// Places that are reached only if an unknown word turns out so.
    maybe: u64,
    /// Any word could come next: an unknown one may split, or there are more options than bits.
    is_lost: bool,
    is_first: bool,
}

// How far an option moves the cursor, as the bits that are set from its own.
const ONE_WORD: u64 = 0b010;
const TWO_WORDS: u64 = 0b100;

impl<'a> Cursor<'a> {
    /// Just after the program.
    pub fn new(command: &'a Command<'a>) -> Self {
        Self { command, sure: 1 << 1, maybe: 0, is_lost: false, is_first: true }
    }

    pub fn places(self) -> impl Iterator<Item = usize> {
        bits(self.sure)
    }

    pub fn is_doubtful(self) -> bool {
        self.is_lost || self.maybe != 0
    }

    /// Whether no later word can change what it says.
    pub fn is_finished(self) -> bool {
        self.sure | self.maybe == 0
    }

    /// Also the places after any options that stand here.
    pub fn past_options(mut self) -> Self {
        for (at, word) in self.command.words.iter().enumerate().skip(1) {
            let reached = (self.sure | self.maybe) >> at;
            if reached == 0 || at + 2 >= u64::BITS as usize {
                self.is_lost |= reached != 0;
                break;
            }
            if reached & 1 == 0 {
                continue;
            }
            let moves = self.moves_past(word);
            let skips_split =
                moves & TWO_WORDS != 0 && self.command.words.get(at + 1).is_some_and(may_split);
            self.is_lost |= may_split(word) || skips_split;
            if self.sure >> at & 1 == 1 {
                self.sure |= moves << at;
            } else {
                self.maybe |= moves << at;
            }
            if word.may_be_flag() && moves == 0 {
                self.maybe |= (ONE_WORD | TWO_WORDS) << at;
            }
        }
        self
    }

    fn moves_past(self, word: &Word<'_>) -> u64 {
        if word.text == "--" {
            return ONE_WORD;
        }
        if !word.is_option() {
            return if word.text.starts_with("+") || word.text.contains("=") {
                ONE_WORD
            } else {
                0
            };
        }
        // The table knows only the options before the first word of a subcommand.
        match self.command.takes_next(word.text).filter(|_| self.is_first) {
            Some(true) => TWO_WORDS,
            Some(false) => ONE_WORD,
            None => ONE_WORD | TWO_WORDS,
        }
    }

    /// The places after a word that passes `test`.
    pub fn past_word(self, test: impl Fn(&Word<'a>) -> Match) -> Self {
        let mut next = Self { sure: 0, maybe: 0, is_first: false, ..self };
        for at in bits(self.sure | self.maybe) {
            match self.command.words.get(at).map_or(Match::No, &test) {
                Match::Yes if self.sure >> at & 1 == 1 => next.sure |= 2 << at,
                Match::Yes | Match::Doubt => next.maybe |= 2 << at,
                Match::No => {}
            }
        }
        next
    }
}

/// What one pass over a command's words costs, with a look at the program table for each.
pub(super) fn pass_steps(command: &Command<'_>) -> usize {
    64 * (command.words.len() + command.assignments.len()) + 2 * command.text.len()
}

/// Whether a command could match with doubt: it has unknown words, or more than a cursor follows.
pub(crate) fn may_raise_doubt(command: &Command<'_>) -> bool {
    !command.is_literal() || command.words.len() + 2 >= u64::BITS as usize
}

fn may_split(word: &Word<'_>) -> bool {
    word.unknown == Unknown::Words
}

/// Whether an unknown word of the command could be any flag.
pub(super) fn may_supply_flag(command: &Command<'_>) -> bool {
    !command.is_literal()
        && command.flags().any(|(word, is_value)| {
            may_split(word) || (!is_value && word.is_option() && word.may_be_flag())
        })
}

fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(at)
    })
}

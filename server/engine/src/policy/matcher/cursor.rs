//! Finds a subcommand behind options, for denies and asks.

use super::Match;
use crate::shell::{Arg, Command, Doubt};

/// Every place in a command where the next word of a subcommand could stand, a bit for each.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'c, 'a> {
    command: &'c Command<'a>,
    sure: u64,
    /// Places that are reached only if an unknown word turns out so.
    maybe: u64,
    /// Any word could come next: an unknown one may split, or there are more options than bits.
    is_lost: bool,
    is_first: bool,
}

impl<'c, 'a> Cursor<'c, 'a> {
    /// Just after the program.
    pub fn new(command: &'c Command<'a>) -> Self {
        Self { command, sure: 1 << 1, maybe: 0, is_lost: false, is_first: true }
    }

    pub fn places(self) -> impl Iterator<Item = usize> {
        bits(self.sure)
    }

    pub fn is_doubtful(self) -> bool {
        self.is_lost || self.maybe != 0
    }

    /// Also the places after any options that stand here.
    pub fn past_options(mut self) -> Self {
        for (at, word) in self.command.words.iter().enumerate().skip(1) {
            let reached = (self.sure | self.maybe) >> at;
            if reached == 0 || at + 2 >= u64::BITS as usize {
                self.is_lost |= reached != 0;
                break;
            } else if reached & 1 == 0 {
                continue;
            }
            // A step of one word, of two, or either.
            let steps = match word.text {
                "--" => 0b010,
                _ if word.is_option() => match self.command.takes_next(word.text) {
                    Some(takes) if self.is_first => {
                        if takes {
                            0b100
                        } else {
                            0b010
                        }
                    }
                    _ => 0b110,
                },
                text if text.starts_with('+') || text.contains('=') => 0b010,
                _ => 0,
            };
            let skips_split =
                steps & 0b100 != 0 && self.command.words.get(at + 1).is_some_and(splits);
            self.is_lost |= splits(word) || skips_split;
            *(if self.sure >> at & 1 == 1 { &mut self.sure } else { &mut self.maybe }) |=
                steps << at;
            if word.may_be_flag() && steps == 0 {
                self.maybe |= 0b110 << at;
            }
        }
        self
    }

    /// The places after a word that passes `test`.
    pub fn past_word(self, test: impl Fn(&Arg<'a>) -> Match) -> Self {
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

/// Whether a command could match with doubt: it has unknown words, or more than a cursor follows.
pub(in crate::policy) fn may_raise_doubt(command: &Command<'_>) -> bool {
    !command.is_plain_text() || command.words.len() + 2 >= u64::BITS as usize
}

fn splits(word: &Arg<'_>) -> bool {
    word.doubt == Doubt::Words
}

/// Whether an unknown word of the command could be any flag.
pub(super) fn may_supply_flag(command: &Command<'_>) -> bool {
    command.flags().any(|(word, is_value)| {
        splits(word) || (!is_value && word.is_option() && word.may_be_flag())
    })
}

fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(at)
    })
}

//! A command's flags, as rules look for them.

use super::command::{Arg, Command, Doubt};
use super::programs::{Program, Style, Takes};

impl<'a> Command<'a> {
    /// The row of its deepest subcommand that the table describes.
    fn leaf(&self) -> Option<&'a Program> {
        let descend = |program: &'a Program, word: &Arg<'_>| {
            program.subcommands.as_ref().and_then(|all| all.get(word.text)).unwrap_or(program)
        };
        Some(self.words.iter().skip(1).fold(self.program?, descend))
    }

    /// Whether its first operand picks what it does: by the table, or else by the look of it.
    pub(crate) fn has_subcommand(&self) -> bool {
        let first = self.words.iter().skip(1).find(|word| !word.is_option());
        let is_word = first.is_some_and(|word| !word.text.contains(['.', '/']));
        match self.program {
            Some(program) if program.subcommands.is_some() => true,
            Some(program) if program.behaviour(0, |it| it.operands.as_ref()).is_some() => false,
            _ => is_word,
        }
    }

    /// Whether an option before the subcommand takes the next word, if the table says.
    pub(crate) fn takes_next(&self, option: &str) -> Option<bool> {
        self.program
            .map_or(option.contains('=').then_some(false), |program| program.takes_next(option))
    }

    /// Its words before `--` that are or could be flags, each with whether the option before it
    /// takes it as a value.
    pub(crate) fn flags(&self) -> impl Iterator<Item = (&'a Arg<'a>, bool)> + Clone {
        let leaf = self.leaf();
        let words = self.words.iter().skip(1).scan(false, move |is_taken, word| {
            let is_value = *is_taken;
            *is_taken = !is_value
                && word.is_option()
                && leaf.is_some_and(|leaf| leaf.takes_next(word.text) == Some(true));
            (is_value || word.text != "--").then_some((word, is_value))
        });
        words.filter(|(word, _)| {
            word.is_option() || word.text.starts_with('+') || word.doubt >= Doubt::Word
        })
    }

    /// The letters of `-abc` that are options, up to the first that takes the rest as its value.
    pub(crate) fn letters_of(&self, word: &'a str) -> &'a str {
        let leaf = self.leaf();
        let letters =
            word.strip_prefix('-').filter(|rest| !rest.starts_with('-')).unwrap_or_default();
        if leaf.is_some_and(|leaf| leaf.style == Style::Words) {
            return "";
        }
        let takes_rest = |letter| {
            leaf.and_then(|leaf| leaf.letter(letter))
                .is_some_and(|it| !matches!(it.takes, Takes::Nothing | Takes::Harmless))
        };
        letters.split_inclusive(takes_rest).next().unwrap_or_default()
    }

    /// The `xzf` of `tar xzf FILE`.
    pub(crate) fn bundled_letters(&self) -> &'a str {
        let first = self.words.get(1).filter(|first| !first.is_option());
        first
            .filter(|_| self.program.is_some_and(|it| it.style == Style::Bundled))
            .map_or("", |first| first.text)
    }
}

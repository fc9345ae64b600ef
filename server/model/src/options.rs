//! Tells a command's options from their values, by its row of the program table.

use crate::program::{Program, Style, Takes};
use crate::{Command, Text, Unknown, Word};

impl<'a> Command<'a> {
    /// The row of its deepest subcommand that the table describes.
    pub fn deepest_row(&self) -> Option<&'a Program> {
        let mut row = self.program?;
        for word in self.arguments() {
            if row.subcommands.is_none() {
                break;
            }
            row = row.subcommand(word.text).and_then(|it| it.row).unwrap_or(row);
        }
        Some(row)
    }

    /// Whether its first operand picks what it does: by the table, or else by the look of it.
    pub fn has_subcommand(&self) -> bool {
        match self.program {
            Some(row) if row.subcommands.is_some() => true,
            Some(row) if row.behaviour(0, |it| it.operands.as_ref()).is_some() => false,
            _ => {
                let first = self.arguments().iter().find(|word| !word.is_option());
                first.is_some_and(|word| !word.text.contains_any(&['.', '/']))
            }
        }
    }

    /// Whether an option before the subcommand takes the next word, if that is known.
    pub fn takes_next(&self, option: Text<'_>) -> Option<bool> {
        match self.program {
            Some(row) => row.takes_next(option),
            None => option.contains("=").then_some(false),
        }
    }

    /// Its words before `--` that are or could be flags, each with whether the option before it
    /// takes it as a value.
    pub fn flags(&self) -> impl Iterator<Item = (&'a Word<'a>, bool)> + Clone + use<'a> {
        let row = self.deepest_row();
        let words = self.arguments().iter().scan(false, move |next_is_value, word| {
            let is_value = *next_is_value;
            *next_is_value = !is_value
                && word.is_option()
                && row.is_some_and(|row| row.takes_next(word.text) == Some(true));
            (is_value || word.text != "--").then_some((word, is_value))
        });
        words.filter(|(word, _)| {
            word.is_option() || word.text.starts_with("+") || word.unknown >= Unknown::Word
        })
    }

    /// The letters that are given as options: those of each `-abc` up to one that takes the rest as
    /// its value, and the `xzf` of `tar xzf FILE`.
    pub fn letters(&self) -> impl Iterator<Item = char> + use<'a> {
        let is_bundled = self.program.is_some_and(|row| row.style == Style::Bundled);
        let bundle = self.arguments().first().filter(|first| is_bundled && !first.is_option());
        let row = self.deepest_row();
        let options = self.flags().filter(|(_, is_value)| !is_value);
        let bundles = options.filter_map(move |(word, _)| letters_of(word.text.0, row));
        bundle.map(|word| word.text.0).into_iter().chain(bundles).flat_map(str::chars)
    }
}

fn letters_of<'a>(option: &'a str, row: Option<&Program>) -> Option<&'a str> {
    let letters = option.strip_prefix('-').filter(|rest| !rest.starts_with('-'))?;
    let Some(row) = row else { return Some(letters) };
    if row.style == Style::Words {
        return None;
    }
    let takes_rest = |letter| {
        row.letter(letter).is_some_and(|it| !matches!(it.takes, Takes::Nothing | Takes::Harmless))
    };
    letters.split_inclusive(takes_rest).next()
}

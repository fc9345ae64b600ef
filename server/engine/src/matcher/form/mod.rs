//! A pattern that has been read by the program table, as a command is.

mod allow;
mod read;
mod restrict;

use callgate_model::Command;
use callgate_model::program::Switch;
use smol_str::SmolStr;

use crate::pattern::{Alternative, Pattern};
pub(super) use allow::is_seen_through;
pub(crate) use read::Reader;
pub(super) use read::words_of;

/// One way to read one alternative of a pattern.
#[derive(Debug)]
pub(super) struct FormPattern {
    /// The name that a phrase must have for its program.
    pub program: SmolStr,
    /// Its subcommand and operands.
    words: Pattern,
    /// How many of those are its subcommand.
    depth: usize,
    /// How many are its subcommand or stand before any option. Only they raise doubt.
    leading_words: usize,
    /// It has a star that stands for any options.
    is_open: bool,
    /// It spells `--`, which says what the star after it stands for.
    needs_dashes: bool,
    /// It is about a form that only reads.
    pub only_reads: bool,
    /// Each of its words has a sure place. If not, it allows nothing, and only tells what reads.
    is_sure: bool,
    /// None for most, which have no option and write their program by its plain name.
    details: Option<Box<Details>>,
}

#[derive(Debug)]
struct Details {
    written: SmolStr,
    options: Box<[OptionPattern]>,
    clue: Pattern,
}

#[derive(Debug)]
struct OptionPattern {
    name: Pattern,
    switch: Option<Switch>,
    value: Option<Pattern>,
}

impl FormPattern {
    /// Words that every command which it matches has in some spelling, for the index.
    pub fn clues(&self) -> impl Iterator<Item = Alternative<'_>> {
        self.details.as_ref().map_or(&self.words, |it| &it.clue).alternatives()
    }

    /// The program as the pattern writes it, with any directory or version.
    fn written(&self) -> &str {
        self.details.as_ref().map_or(&self.program, |it| &it.written)
    }

    fn options(&self) -> &[OptionPattern] {
        self.details.as_ref().map_or(&[], |it| &it.options)
    }

    /// Whether it names a file in a directory, and the command is run by another path.
    fn is_for_another_file(&self, command: &Command<'_>) -> bool {
        self.written().contains(['/', '\\']) && command.path() != self.written()
    }
}

/// The `3.12` of `python3.12`, and the `3.13t` of `python3.13t`.
fn version(name: &str) -> &str {
    let is_numbered =
        |it: &&str| it.contains('.') && it.ends_with(|last: char| last.is_ascii_digit());
    let numbered = name.strip_suffix('t').filter(is_numbered).unwrap_or(name);
    let plain = numbered.trim_end_matches(|each: char| each.is_ascii_digit() || each == '.');
    name.split_at(plain.len()).1
}

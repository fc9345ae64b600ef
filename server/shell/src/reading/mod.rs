//! Reads a command's options and operands by its row of the program table.

mod options;
mod scanner;

use bumpalo::collections::Vec as List;
use callgate_model::program::{Kind, Language, Operands, Prints, Program, Stdin, Wrapper};
use callgate_model::{Scratch, Word};

use scanner::WordScanner;

static NO_OPERANDS: Operands = Operands { kinds: Vec::new(), repeated: None, after_dashes: None };

/// One way to read a command's words. There are several where an option that the table does not
/// list may or may not take the next word.
pub(crate) struct Reading<'a> {
    /// The program, or its subcommand.
    row: &'a Program,
    /// A bit for each of its `when` entries that is on.
    switched_on: u64,
    /// Options' values and operands, each with what it stands for.
    values: List<'a, (Kind, Word<'a>)>,
    /// A bit for each kind among the values.
    kinds: u64,
    /// The table lists every option that it was given.
    all_options_are_listed: bool,
    /// The command that its last operands are.
    pub command: &'a [Word<'a>],
    /// The commands that its options run on each path found.
    pub commands_per_path: List<'a, &'a [Word<'a>]>,
    /// The first word after the leading options that change nothing.
    pub first_operand: usize,
    /// How many unlisted options could have taken the next word, and so changed what runs.
    pub choices_met: u32,
}

impl<'a> Reading<'a> {
    /// Reads `words`. Each bit of `choices` says whether one unlisted option takes a value.
    pub fn new(
        scratch: Scratch<'a>,
        row: &'a Program,
        words: &'a [Word<'a>],
        choices: u32,
    ) -> Self {
        let mut reading = Self {
            row,
            switched_on: 0,
            values: List::new_in(scratch.arena),
            kinds: 0,
            all_options_are_listed: true,
            command: &[],
            commands_per_path: List::new_in(scratch.arena),
            first_operand: 1,
            choices_met: 0,
        };
        if words.len() > 1 {
            WordScanner::new(scratch, &mut reading, words, choices).scan();
        }
        reading
    }

    fn add(&mut self, kind: Kind, word: Word<'a>) {
        self.kinds |= 1 << kind as u32;
        self.values.push((kind, word));
    }

    /// Options' values and then operands, each with what it stands for.
    pub fn values(&self) -> &[(Kind, Word<'a>)] {
        &self.values
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.kinds & 1 << kind as u32 != 0
    }

    pub fn all(&self, kind: Kind) -> impl Iterator<Item = &Word<'a>> + Clone {
        let values = if self.has(kind) { self.values() } else { &[] };
        values.iter().filter(move |(other, _)| *other == kind).map(|(_, word)| word)
    }

    pub fn wrapper(&self) -> Wrapper {
        self.row.behaviour(self.switched_on, |it| it.wrapper).unwrap_or(Wrapper::Privileged)
    }

    pub fn stdin(&self) -> Option<Stdin> {
        self.row.behaviour(self.switched_on, |it| it.stdin)
    }

    pub fn prints(&self) -> Option<Prints> {
        match self.row.behaviour(self.switched_on, |it| it.prints) {
            // An option that is not listed could make it print anything.
            Some(Prints::Input | Prints::Word) if !self.all_options_are_listed => None,
            prints => prints,
        }
    }

    /// Whether it also writes what it reads or finds.
    pub fn edits(&self) -> bool {
        self.row.behaviour(self.switched_on, |it| it.edits) == Some(true)
    }

    pub fn language(&self) -> Option<Language> {
        self.row.language
    }

    /// Whether its operands are files that it reads, even if it was given none.
    pub fn opens_operands(&self) -> bool {
        self.operands().kinds.contains(&Kind::Read)
    }

    fn operands(&self) -> &'a Operands {
        self.row.behaviour(self.switched_on, |it| it.operands.as_ref()).unwrap_or(&NO_OPERANDS)
    }
}

/// The words as one, with spaces between.
pub(crate) fn joined<'a>(scratch: Scratch<'a>, words: &[Word<'a>]) -> Word<'a> {
    let text = callgate_model::Command::text_of(scratch, words);
    words.iter().fold(Word { text, typed: text, ..Word::default() }, Word::and)
}

//! Reads a command's options and operands by its row of the program table.

mod reader;

use bumpalo::Bump;
use bumpalo::collections::Vec as List;

use super::code::Language;
use super::command::Arg;
use super::programs::{Kind, Operands, Prints, Program, Stdin, Wrapper};
use reader::Reader;

static NO_OPERANDS: Operands = Operands { kinds: Vec::new(), repeated: None, after_dashes: None };

/// One reading of a command's words.
pub(super) struct Usage<'a> {
    /// The program, or its subcommand.
    program: &'a Program,
    /// Which of its `when` entries are on.
    on: u64,
    /// Options' values and operands, each with what it stands for.
    pub items: List<'a, (Kind, Arg<'a>)>,
    /// The command that its last operands are.
    pub command: &'a [Arg<'a>],
    /// The commands that its options run on each path found.
    pub commands: List<'a, &'a [Arg<'a>]>,
    /// The first word after the options that an allow sees through.
    pub first_operand: usize,
    /// How many unlisted options could have taken the next word, and so changed what runs.
    pub guesses: u32,
    /// The table lists every option that it was given.
    is_listed: bool,
}

impl<'a> Usage<'a> {
    /// Reads `words`. Each bit of `guess` says whether one unlisted option takes a value.
    pub fn read(arena: &'a Bump, program: &'a Program, words: &'a [Arg<'a>], guess: u32) -> Self {
        let (items, commands) = (List::new_in(arena), List::new_in(arena));
        let usage = Self {
            program,
            on: 0,
            items,
            command: &[],
            commands,
            first_operand: 1,
            guesses: 0,
            is_listed: true,
        };
        Reader::new(arena, usage, words, guess).read()
    }

    pub fn all(&self, kind: Kind) -> impl Iterator<Item = Arg<'a>> + Clone {
        self.items.iter().filter(move |(other, _)| *other == kind).map(|(_, value)| *value)
    }

    pub fn wrapper(&self) -> Wrapper {
        self.program.behaviour(self.on, |it| it.wrapper).unwrap_or(Wrapper::Privileged)
    }

    pub fn stdin(&self) -> Option<Stdin> {
        self.program.behaviour(self.on, |it| it.stdin)
    }

    pub fn prints(&self) -> Option<Prints> {
        let prints = self.program.behaviour(self.on, |it| it.prints);
        // An option that is not listed could make it print anything.
        prints.filter(|prints| self.is_listed || !matches!(prints, Prints::Input | Prints::Word))
    }

    /// Whether it also writes what it reads or finds.
    pub fn edits(&self) -> bool {
        self.program.behaviour(self.on, |it| it.edits).unwrap_or_default()
    }

    pub fn language(&self) -> Option<Language> {
        self.program.language
    }

    /// Whether its operands are files that it reads, even if it was given none.
    pub fn opens_operands(&self) -> bool {
        self.operands().kinds.contains(&Kind::Read)
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.all(kind).next().is_some()
    }

    fn operands(&self) -> &'a Operands {
        self.program.behaviour(self.on, |it| it.operands.as_ref()).unwrap_or(&NO_OPERANDS)
    }
}

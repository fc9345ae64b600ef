//! Reads a command's options and operands by its row of the program table.

mod conditions;
mod effect;
mod forms;
mod options;
mod scanner;
mod subcommands;

use bumpalo::collections::Vec as List;
use callgate_model::program::{
    CommandEffect, Free, Kind, Language, Operands, Prints, Program, Programs, Stdin, Wrapper,
};
use callgate_model::sets::Habits;
use callgate_model::{Command, GivenOption, Operand, Scratch, Text, Word};
use smallvec::SmallVec;

use crate::programs::Known;
pub use forms::meaning;

const MAX_READINGS: usize = 32;
const USUAL_VALUES: usize = 4;

static NO_OPERANDS: Operands = Operands { kinds: Vec::new(), repeated: None, after_dashes: None };

/// One way to read a command's words. There are several where an option that the table does not
/// list may or may not take the next word.
pub(crate) struct Reading<'a> {
    /// The program, or its subcommand.
    pub row: &'a Program,
    /// The rows that led to it.
    outer_rows: SmallVec<[&'a Program; 2]>,
    /// The program's canonical name.
    pub program: Text<'a>,
    /// The table lists the program by the very name that it was run by.
    pub is_listed: bool,
    /// The canonical name of each subcommand.
    pub subcommand: &'a [Text<'a>],
    /// The subcommand as it was typed, and the index of the word after it.
    typed_subcommand: &'a [Text<'a>],
    subcommand_end: usize,
    /// Some of it means no more than its program does.
    drops_subcommand: bool,
    /// The worst effect of the rows whose meaning was followed.
    least_effect: Option<CommandEffect>,
    pub options: &'a [GivenOption<'a>],
    /// Its operands, less those that are a command or stand for shell text together.
    pub given_operands: &'a [Operand<'a>],
    /// The operands at its end that are read together, with their kind.
    last_operands: (Kind, &'a [Word<'a>]),
    /// What its subcommand is so far.
    place: Place,
    /// An unknown word stands where it could be any option.
    pub may_have_any_option: bool,
    /// A bit for each of its `when` entries that is on.
    switched_on: u64,
    /// A bit for each that an unknown word, or a later option, could turn on or off.
    in_doubt: u64,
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
    choices_met: u32,
    /// There is no other reading of the command.
    is_only: bool,
    /// What it does at worst, if the table says.
    pub effect: Option<CommandEffect>,
    pub is_dry_run: bool,
}

/// What the last word of a subcommand is to the table.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Listed,
    Group,
    /// A word that only a bare `*` matches.
    AnyWord,
}

/// Visits each way to read a command's words, up to a limit. Says whether those were all.
pub(crate) fn each_reading<'a>(
    scratch: Scratch<'a>,
    programs: Option<&'a Programs>,
    known: Known<'a>,
    words: &'a [Word<'a>],
    mut visit: impl FnMut(&Reading<'a>),
) -> bool {
    // In each, a bit says whether one unlisted option takes a value.
    let (mut choices, mut untried) = (0_u32, List::new_in(scratch.arena));
    for _ in 0..MAX_READINGS {
        let mut reading = Reading::new(scratch, known);
        scanner::scan(scratch, programs, known, words, choices, &mut reading);
        let first_open_bit = u32::BITS - choices.leading_zeros();
        for bit in first_open_bit..reading.choices_met.min(u32::BITS) {
            untried.push(choices | 1 << bit);
        }
        reading.is_only = choices == 0 && untried.is_empty();
        visit(&reading);
        let Some(next) = untried.pop() else { return true };
        if scratch.budget.is_empty() {
            break;
        }
        choices = next;
    }
    false
}

impl<'a> Reading<'a> {
    /// A reading of no words yet.
    fn new(scratch: Scratch<'a>, known: Known<'a>) -> Self {
        Self {
            row: known.row,
            outer_rows: SmallVec::new(),
            program: known.name,
            is_listed: known.is_listed,
            subcommand: &[],
            typed_subcommand: &[],
            subcommand_end: 1,
            drops_subcommand: false,
            least_effect: None,
            options: &[],
            given_operands: &[],
            last_operands: (Kind::Text, &[]),
            place: Place::Listed,
            may_have_any_option: false,
            switched_on: 0,
            in_doubt: 0,
            values: List::new_in(scratch.arena),
            kinds: 0,
            all_options_are_listed: true,
            command: &[],
            commands_per_path: List::new_in(scratch.arena),
            first_operand: 1,
            choices_met: 0,
            is_only: false,
            effect: None,
            is_dry_run: false,
        }
    }

    fn add(&mut self, kind: Kind, word: Word<'a>) {
        self.kinds |= 1 << kind as u32;
        push(&mut self.values, (kind, word), USUAL_VALUES);
    }

    /// Options' values and then operands, each with what it stands for.
    pub fn values(&self) -> &[(Kind, Word<'a>)] {
        &self.values
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.kinds & 1 << kind as u32 != 0
    }

    #[inline]
    pub fn has_any(&self, kinds: &[Kind]) -> bool {
        self.kinds & kinds.iter().fold(0, |bits, kind| bits | 1 << *kind as u32) != 0
    }

    #[inline]
    pub fn all(&self, kind: Kind) -> impl Iterator<Item = &Word<'a>> + Clone {
        let values = if self.has(kind) { self.values() } else { &[] };
        values.iter().filter(move |(other, _)| *other == kind).map(|(_, word)| word)
    }

    /// Each time that it is given the option which has this among its names.
    pub fn options_named(&self, name: &str) -> impl Iterator<Item = &'a GivenOption<'a>> {
        self.options.iter().filter(move |given| given.names().any(|it| it == name))
    }

    pub fn has_option(&self, name: &str) -> bool {
        self.options_named(name).next().is_some()
    }

    /// As in `npm test --prefix DIRECTORY`.
    pub fn has_directory_after_subcommand(&self) -> bool {
        let is_late_directory = |given: &GivenOption<'_>| {
            given.kind() == Some(Kind::Directory) && given.at >= self.subcommand_end
        };
        !self.typed_subcommand.is_empty() && self.options.iter().any(is_late_directory)
    }

    pub fn wrapper(&self) -> Wrapper {
        if self.last_operands.0 == Kind::Module {
            return Wrapper::Launcher;
        }
        self.row.behaviour(self.switched_on, |it| it.wrapper).unwrap_or(Wrapper::Privileged)
    }

    /// The word in a subcommand's place that may as well be a program: `pnpm eslint`, `bun eslint`.
    pub fn possible_program(&self) -> Option<Text<'a>> {
        let word = if self.place == Place::AnyWord {
            *self.subcommand.last()?
        } else {
            self.all(Kind::Source).next().filter(|_| self.row.subcommands.is_some())?.text
        };
        (self.wrapper() == Wrapper::Launcher).then_some(word)
    }

    /// The command's `words` with those of its `also` in place of its subcommand, if it has any.
    pub fn twin(&self, scratch: Scratch<'a>, words: &[Word<'a>]) -> &'a [Word<'a>] {
        match self.row.behaviour(self.switched_on, |it| it.also.as_deref()) {
            None | Some("") => &[],
            Some(also) => self.with_subcommand(scratch, words, also),
        }
    }

    #[cold]
    fn with_subcommand(
        &self,
        scratch: Scratch<'a>,
        words: &[Word<'a>],
        also: &'a str,
    ) -> &'a [Word<'a>] {
        if scratch.charge(2 * size_of_val(words)).is_err() {
            return &[];
        }
        let mut twin = List::from_iter_in(words.first().copied(), scratch.arena);
        let mut next = 1;
        for given in self.options.iter().filter(|given| given.at < self.subcommand_end) {
            // The letters of a bundle share their word.
            twin.extend(words.get(given.at.max(next)..=given.value_at).into_iter().flatten());
            next = given.value_at + 1;
        }
        twin.extend(also.split_whitespace().map(Word::known));
        twin.extend(words.iter().skip(self.subcommand_end));
        twin.into_bump_slice()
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

    /// One field of its `set`.
    pub fn habit<T>(&self, field: impl Fn(&'a Habits) -> Option<T>) -> Option<T> {
        self.row.behaviour(self.switched_on, |it| field(it.set.as_ref()?))
    }

    pub fn has_habit(&self, field: impl Fn(&'a Habits) -> Option<bool>) -> bool {
        self.habit(field) == Some(true)
    }

    /// The same for a habit that lets more pass, and so must hold whatever the command turns out to
    /// be: no unknown word or variable can take it away, and no other program has taken the name.
    pub fn has_sure_habit(
        &self,
        command: &Command<'_>,
        field: impl Fn(&'a Habits) -> Option<bool>,
    ) -> bool {
        let habit = |on| self.row.behaviour(on, |it| field(it.set.as_ref()?));
        self.settled(habit) == Some(Some(true))
            && command.is_system_program()
            && !command.has_risky_assignment()
    }

    pub fn language(&self) -> Option<Language> {
        self.row.language
    }

    /// Whether its operands are files that it reads, even if it was given none.
    pub fn opens_operands(&self) -> bool {
        self.operands().kinds.contains(&Kind::Read)
    }

    /// Whether it prints the names of files, and none of their content.
    pub fn lists_files(&self) -> bool {
        self.operands().kinds.contains(&Kind::Tree) || self.has_habit(|it| it.only_names)
    }

    /// Whether it is given no file, and so reads its input in place of one, as `wc` does.
    pub fn reads_only_input(&self) -> bool {
        self.opens_operands() && !self.has(Kind::Read) && !self.has_habit(|it| it.recurses)
    }

    /// Whether it is a build tool, which is pointed at a project.
    pub fn takes_project(&self) -> bool {
        self.has(Kind::Project)
            || self.operands().kinds.iter().any(|kind| matches!(kind, Kind::Project | Kind::Passed))
    }

    /// The module that it runs, and how many of its words start there.
    pub fn module(&self) -> Option<(&'a Word<'a>, usize)> {
        let (kind, words) = self.last_operands;
        words.first().filter(|_| kind == Kind::Module).map(|module| (module, words.len()))
    }

    /// Whether it works on a project, even if this form edits its operands, as a formatter's does.
    pub fn is_build_tool(&self) -> bool {
        self.takes_project()
            || self.edits()
            || self.has(Kind::Edit)
            || self.row.options().any(|switch| switch.kind() == Some(Kind::Project))
    }

    /// Whether it is a small tool that only reads, whose output or errors may show any of its words.
    pub fn may_print_its_words(&self) -> bool {
        self.outer_rows.is_empty()
            && self.row.free != Some(Free::Always)
            && self.row.behaviour(self.switched_on, |it| it.effect) == Some(CommandEffect::Read)
    }

    /// Whether its row leaves open what it does with its operands.
    pub fn leaves_operands_open(&self) -> bool {
        self.row.behaviour(self.switched_on, |it| it.operands.as_ref()).is_none()
            && self.row.behaviour(self.switched_on, |it| it.effect) != Some(CommandEffect::Read)
            && self.row.free.is_none()
            && self.prints().is_none()
    }

    fn operands(&self) -> &'a Operands {
        self.row.behaviour(self.switched_on, |it| it.operands.as_ref()).unwrap_or(&NO_OPERANDS)
    }
}

/// Adds to a list, and first gives an empty one `room` for so many, since growing copies it.
#[inline]
fn push<T>(list: &mut List<'_, T>, item: T, room: usize) {
    if list.capacity() == 0 {
        *list = List::with_capacity_in(room, list.bump());
    }
    list.push(item);
}

/// The words as one, with spaces between.
pub(crate) fn joined<'a>(scratch: Scratch<'a>, words: &[Word<'a>]) -> Word<'a> {
    let text = Command::text_of(scratch, words);
    words.iter().fold(Word { text, typed: text, ..Word::default() }, Word::and)
}

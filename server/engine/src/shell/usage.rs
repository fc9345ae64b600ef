//! Reads a command's options and operands by its row of the program table.

use bumpalo::Bump;
use bumpalo::collections::Vec as List;

use super::command::{Arg, Command, Doubt};
use super::expand::joined;
use super::programs::{Kind, Operands, Prints, Program, Stdin, Style, Switch, Takes, Wrapper};
use crate::text::is_name;

static NO_OPERANDS: Operands = Operands { kinds: Vec::new(), repeated: None };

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
}

impl<'a> Usage<'a> {
    /// Reads `words`. Each bit of `guess` says whether one unlisted option takes a value.
    pub fn read(arena: &'a Bump, program: &'a Program, words: &'a [Arg<'a>], guess: u32) -> Self {
        let (items, commands) = (List::new_in(arena), List::new_in(arena));
        let usage =
            Self { program, on: 0, items, command: &[], commands, first_operand: 1, guesses: 0 };
        let mut reader =
            Reader { arena, usage, words, next: 1, operands: List::new_in(arena), guess };
        reader.read();
        reader.usage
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
        self.program.behaviour(self.on, |it| it.prints)
    }

    fn operands(&self) -> &'a Operands {
        self.program.behaviour(self.on, |it| it.operands.as_ref()).unwrap_or(&NO_OPERANDS)
    }
}

struct Reader<'a> {
    arena: &'a Bump,
    usage: Usage<'a>,
    words: &'a [Arg<'a>],
    next: usize,
    operands: List<'a, Arg<'a>>,
    guess: u32,
}

impl<'a> Reader<'a> {
    fn read(&mut self) {
        let mut has_options = true;
        while let Some(word) = self.take() {
            let program = self.usage.program;
            if has_options && word.text == "--" {
                has_options = false;
            } else if has_options && self.is_option(&word) {
                self.option(word);
            } else if self.next == 2 && program.style == Style::Bundled {
                self.bundle(word);
            } else if self.operands.is_empty()
                && let Some(subcommand) =
                    program.subcommands.as_ref().and_then(|all| all.get(word.text))
            {
                (self.usage.program, self.usage.on) = (subcommand, 0);
            } else {
                has_options &= self.operand(word);
            }
        }
        self.name_operands();
    }

    fn take(&mut self) -> Option<Arg<'a>> {
        let word = self.words.get(self.next)?;
        self.next += 1;
        Some(*word)
    }

    fn is_option(&self, word: &Arg<'_>) -> bool {
        let program = self.usage.program;
        let may_be = word.text.starts_with('+')
            && (program.subcommands.is_some() || self.usage.stdin() == Some(Stdin::Script));
        word.is_option()
            || may_be
            || (word.text.starts_with(['+', '-']) && program.option(word.text).is_some())
    }

    /// Takes an operand, and says whether options may still follow it.
    fn operand(&mut self, word: Arg<'a>) -> bool {
        let Operands { kinds, repeated } = self.usage.operands();
        let takes_assignments = kinds.first() == Some(&Kind::Assignment);
        if takes_assignments
            && word
                .text
                .split_once('=')
                .is_some_and(|(name, _)| is_name(name) || name.ends_with('%'))
        {
            self.usage.items.push((Kind::Assignment, word));
            return true;
        }
        let rest = self.words.get(self.next - 1..).unwrap_or_default();
        match kinds.get(self.operands.len() + usize::from(takes_assignments)) {
            Some(Kind::Command) => self.usage.command = rest,
            Some(Kind::Line) => self.usage.items.push((Kind::Line, joined(self.arena, rest))),
            kind => {
                self.operands.push(word);
                return !matches!(kind, Some(Kind::Source | Kind::Script)) || *repeated == Some(0);
            }
        }
        self.next = self.words.len();
        false
    }

    /// Gives each operand its kind, now that it is known how many there are.
    fn name_operands(&mut self) {
        let Operands { kinds, repeated } = self.usage.operands();
        let (repeated, count) = (repeated.unwrap_or(usize::MAX), self.operands.len());
        for (index, &operand) in self.operands.iter().enumerate() {
            let from_end = (kinds.len() + index).saturating_sub(count);
            let kind = kinds.get(if index < repeated { index } else { from_end.max(repeated) });
            self.usage.items.push((kind.copied().unwrap_or(Kind::Text), operand));
        }
    }

    fn option(&mut self, word: Arg<'a>) {
        let program = self.usage.program;
        let leads = self.usage.first_operand + 1 == self.next;
        let (name, value) = word
            .text
            .split_once('=')
            .map_or((word.text, None), |(name, value)| (name, Some(value)));
        let is_whole = name.starts_with("--") || program.style == Style::Words;
        let switch =
            match program.option(name).filter(|_| is_whole || value.is_none() || name.len() > 2) {
                Some(switch) => {
                    self.apply(switch, value.map(|value| word.part(value)));
                    Some(switch)
                }
                None if is_whole => {
                    self.unlisted(value.is_none());
                    None
                }
                None => self.letters(word),
            };
        if leads
            && switch.is_some_and(|it| {
                matches!(it.takes, Takes::Harmless | Takes::Value(Kind::Directory))
            })
        {
            self.usage.first_operand = self.next;
        }
    }

    /// Reads `-abc`. Gives the option, if the word is just one.
    fn letters(&mut self, word: Arg<'a>) -> Option<Switch> {
        let mut is_listed = true;
        for (at, letter) in word.text.char_indices().skip(1) {
            let switch = self.usage.program.letter(letter);
            is_listed = switch.is_some() || letter.is_ascii_digit();
            let switch = switch.unwrap_or_default();
            let rest = word.text.get(at + letter.len_utf8()..).filter(|rest| !rest.is_empty());
            self.apply(switch, rest.map(|rest| word.part(rest)));
            if !matches!(switch.takes, Takes::Nothing | Takes::Harmless) {
                return (at == 1).then_some(switch);
            }
        }
        self.unlisted(!is_listed && word.is_option());
        None
    }

    /// Reads the `xzf` of `tar xzf FILE`, whose values follow it in order.
    fn bundle(&mut self, word: Arg<'a>) {
        let program = self.usage.program;
        word.text
            .chars()
            .filter_map(|letter| program.letter(letter))
            .for_each(|switch| self.apply(switch, None));
    }

    fn apply(&mut self, switch: Switch, attached: Option<Arg<'a>>) {
        self.usage.on |= switch.turns_on;
        match switch.takes {
            Takes::Nothing | Takes::Harmless | Takes::Attached => {}
            Takes::Value(kind) => {
                let value = attached.or_else(|| self.take());
                self.usage.items.extend(value.map(|value| (kind, value)));
            }
            Takes::Pair(kind) => {
                let value = attached.or_else(|| self.take()).and_then(|_| self.take());
                self.usage.items.extend(value.map(|value| (kind, value)));
            }
            Takes::Command => {
                let rest = self.words.get(self.next..).unwrap_or_default();
                let ends = |[last, word]: &[Arg<'_>; 2]| {
                    word.text == ";" || (word.text == "+" && last.text == "{}")
                };
                let length = rest.array_windows().position(ends).map_or(rest.len(), |at| at + 1);
                self.usage
                    .commands
                    .extend(rest.get(..length).filter(|command| !command.is_empty()));
                self.next += length + 1;
            }
        }
    }

    /// An option that the table does not list may take the next word, where that would matter.
    fn unlisted(&mut self, may_take: bool) {
        let runs =
            |kind: &Kind| matches!(kind, Kind::Command | Kind::Line | Kind::Source | Kind::Script);
        let matters = self.usage.operands().kinds.iter().any(runs)
            || (self.usage.program.subcommands.is_some() && self.operands.is_empty());
        if may_take && matters && self.words.get(self.next).is_some_and(|next| !next.is_option()) {
            self.next += self.guess.checked_shr(self.usage.guesses).unwrap_or(0) as usize & 1;
            self.usage.guesses += 1;
        }
    }
}

impl Program {
    fn letter(&self, letter: char) -> Option<Switch> {
        self.option(str::from_utf8(&[b'-', u8::try_from(letter).ok()?]).ok()?)
    }

    /// Whether this option takes the next word, if the table says.
    fn takes_next(&self, word: &str) -> Option<bool> {
        let takes = |switch: Switch| matches!(switch.takes, Takes::Value(_) | Takes::Pair(_));
        self.option(word).map(takes).or(word.contains('=').then_some(false))
    }
}

impl<'a> Command<'a> {
    /// The row of its deepest subcommand that the table describes.
    fn leaf(&self) -> Option<&'a Program> {
        let descend = |program: &'a Program, word: &Arg<'_>| {
            program.subcommands.as_ref().and_then(|all| all.get(word.text)).unwrap_or(program)
        };
        Some(self.words.iter().skip(1).fold(self.program?, descend))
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

//! Tells options, their values and operands apart.

use bumpalo::Bump;
use bumpalo::collections::Vec as List;

use super::Usage;
use crate::shell::command::Arg;
use crate::shell::expand::joined;
use crate::shell::programs::{Kind, Operands, Stdin, Style, Switch, Takes};
use crate::shell::variables::names_command;
use crate::text::{UNKNOWN, join};

pub(super) struct Reader<'a> {
    arena: &'a Bump,
    usage: Usage<'a>,
    words: &'a [Arg<'a>],
    next: usize,
    operands: List<'a, Arg<'a>>,
    guess: u32,
    has_split: bool,
}

impl<'a> Reader<'a> {
    pub fn new(arena: &'a Bump, usage: Usage<'a>, words: &'a [Arg<'a>], guess: u32) -> Self {
        Self {
            arena,
            usage,
            words,
            next: 1,
            operands: List::new_in(arena),
            guess,
            has_split: false,
        }
    }

    pub fn read(mut self) -> Usage<'a> {
        let mut has_options = true;
        while let Some(word) = self.take() {
            let program = self.usage.program;
            if has_options && word.text == "--" {
                has_options = false;
                self.dashes();
            } else if has_options && self.is_option(&word) {
                self.option(word);
            } else if self.next == 2 && program.style == Style::Bundled {
                self.bundle(word);
            } else if self.operands.is_empty()
                && let Some(subcommand) =
                    program.subcommands.as_ref().and_then(|all| all.get(word.text))
            {
                (self.usage.program, self.usage.on, has_options) = (subcommand, 0, true);
            } else {
                has_options &= self.operand(word);
            }
        }
        self.name_operands();
        self.read_values();
        self.usage
    }

    /// Takes the words after `--`, where they are of a kind of their own.
    fn dashes(&mut self) {
        self.usage.is_listed = false;
        let Some(kind) = self.usage.operands().after_dashes else { return };
        match (kind, self.take_rest()) {
            (Kind::Command, rest) => self.usage.command = rest,
            (_, rest) => self.usage.items.extend(rest.iter().map(|word| (kind, *word))),
        }
    }

    fn rest(&self) -> &'a [Arg<'a>] {
        self.words.get(self.next..).unwrap_or_default()
    }

    fn take_rest(&mut self) -> &'a [Arg<'a>] {
        let rest = self.rest();
        self.next = self.words.len();
        rest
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
        let Operands { kinds, repeated, .. } = self.usage.operands();
        let takes_assignments = kinds.first() == Some(&Kind::Assignment);
        if takes_assignments && word.text.contains('=') {
            self.usage.items.push((Kind::Assignment, word));
            return true;
        }
        let slot = self.operands.len() + usize::from(takes_assignments);
        let rest = self.words.get(self.next - 1..).unwrap_or_default();
        let entrypoint = self.operands.is_empty().then(|| self.usage.all(Kind::Entrypoint).last());
        match (kinds.get(slot), entrypoint.flatten().filter(|program| !program.text.is_empty())) {
            (Some(Kind::Command), _) => self.usage.command = rest,
            (Some(Kind::Line), _) => self.usage.items.push((Kind::Line, joined(self.arena, rest))),
            (_, Some(program)) => self.usage.command = self.before_rest([program]),
            (kind, None) => {
                self.operands.push(word);
                return !matches!(kind, Some(Kind::Source | Kind::Script)) || *repeated == Some(0);
            }
        }
        self.take_rest();
        false
    }

    fn before_rest(&self, first: impl IntoIterator<Item = Arg<'a>>) -> &'a [Arg<'a>] {
        let words = first.into_iter().chain(self.rest().iter().copied());
        List::from_iter_in(words, self.arena).into_bump_slice()
    }

    /// Reads on as if the value of `env -S` had been typed as words, if it is that plain.
    fn split(&mut self, value: Arg<'a>) {
        let is_plain = !value.text.contains(['\'', '"', '\\', '$', '#', UNKNOWN]);
        if is_plain && !std::mem::replace(&mut self.has_split, true) {
            let words = value.text.split_ascii_whitespace().map(|text| value.part(text));
            (self.words, self.next) = (self.before_rest(words), 0);
        } else {
            self.usage
                .items
                .push((Kind::Line, value.part(join(self.arena, [value.text, "\0"], " "))));
            self.take_rest();
        }
    }

    /// Gives each operand its kind, now that it is known how many there are.
    fn name_operands(&mut self) {
        let Operands { kinds, repeated, .. } = self.usage.operands();
        // To BSD sed, the empty word in `sed -i '' CODE FILE` is the value of `-i`.
        if let ([Kind::Code, ..], [Arg { text: "", .. }, code, _, ..]) =
            (&kinds[..], &self.operands[..])
            && self.usage.edits()
        {
            self.usage.items.push((Kind::Maybe, *code));
            self.operands.remove(0);
        }
        let (repeated, count) = (repeated.unwrap_or(usize::MAX), self.operands.len());
        for (index, &operand) in self.operands.iter().enumerate() {
            let from_end = (kinds.len() + index).saturating_sub(count);
            let kind = kinds.get(if index < repeated { index } else { from_end.max(repeated) });
            self.usage.items.push((kind.copied().unwrap_or(Kind::Text), operand));
        }
    }

    /// Adds the scripts and files that code and settings name.
    fn read_values(&mut self) {
        for index in 0..self.usage.items.len() {
            match (self.usage.items.get(index).copied(), self.usage.language()) {
                (Some((Kind::Code, code)), Some(language)) => {
                    self.usage.items.extend(language.mentions(self.arena, code))
                }
                (Some((Kind::Setting, setting)), _) => {
                    let script = self.script_in(setting.text);
                    self.usage.items.extend(script.map(|text| (Kind::Script, setting.part(text))));
                }
                _ => {}
            }
        }
    }

    /// The shell text in a setting such as `core.pager=less`.
    fn script_in(&self, setting: &'a str) -> Option<&'a str> {
        let (name, value) = setting.split_once(['=', ' '])?;
        let name = name.to_ascii_lowercase();
        match value.strip_prefix('!') {
            // An alias with no `!` stands for a subcommand.
            None if name.starts_with("alias.") => {
                Some(join(self.arena, [self.words.first()?.text, value], " "))
            }
            _ if matches!(value, "" | "cat" | "none" | "true" | "false" | ":") => None,
            script => names_command(&name).then_some(script.unwrap_or(value)),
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
                None if program.style == Style::Apart && !is_whole => return self.bundle(word),
                None if is_whole => {
                    self.usage.is_listed = false;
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
            self.usage.is_listed &= is_listed;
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

    /// Reads letters whose values follow them in order, as in `tar xzf FILE`.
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
            Takes::Nothing | Takes::Harmless => {}
            Takes::Attached(kind) => {
                let usual = (kind == Kind::Placeholder).then_some(Arg::known("{}"));
                self.usage.items.extend(attached.or(usual).map(|value| (kind, value)));
            }
            Takes::Value(Kind::Words) => {
                if let Some(value) = attached.or_else(|| self.take()) {
                    self.split(value);
                }
            }
            Takes::Value(Kind::Name) if self.is_excluding() => self.next += 1,
            Takes::Value(kind) => {
                let value = attached.or_else(|| self.take());
                self.usage.items.extend(value.map(|value| (kind, value)));
            }
            Takes::Pair(kind) => {
                let value = attached.or_else(|| self.take()).and_then(|_| self.take());
                self.usage.items.extend(value.map(|value| (kind, value)));
            }
            Takes::Command => {
                let rest = self.rest();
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

    /// Whether the test just read leaves files out, as in `! -name x` and `-name x -prune`.
    fn is_excluding(&self) -> bool {
        let text = |at: usize| self.words.get(at).map_or("", |word| word.text);
        let is_negated = matches!(text(self.next.wrapping_sub(2)), "!" | "-not");
        self.usage.program.style == Style::Words && (is_negated || text(self.next + 1) == "-prune")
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

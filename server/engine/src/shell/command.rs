//! A simple command as rules see it.

use bumpalo::Bump;
use bumpalo::collections::Vec as List;

use super::programs::Program;
use crate::text::{UNKNOWN, fold, join, splice};
use callgate_model::Position;

/// One word of a command, after expansion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Arg<'a> {
    /// With quotes removed, and [`UNKNOWN`] for each part that is not known.
    pub text: &'a str,
    /// Empty for all but the first of the words that one typed word stands for.
    pub typed: &'a str,
    pub doubt: Doubt,
    /// It stands for the names of files.
    pub is_glob: bool,
    /// Some of it comes from the network.
    pub is_download: bool,
}

/// What the unknown parts of a word could be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Doubt {
    /// It has none.
    #[default]
    None,
    Number,
    /// One word that is not a flag.
    Name,
    /// Any one word.
    Word,
    /// Any number of words.
    Words,
}

impl<'a> Arg<'a> {
    pub const fn known(text: &'a str) -> Self {
        Self { text, typed: text, doubt: Doubt::None, is_glob: false, is_download: false }
    }

    pub const fn unknown(doubt: Doubt) -> Self {
        Self { doubt, ..Self::known("\0") }
    }

    pub fn is_known(&self) -> bool {
        self.doubt == Doubt::None
    }

    /// A part of it, such as the value in `--out=file`.
    pub fn part(&self, text: &'a str) -> Self {
        let doubt = if text.contains(UNKNOWN) { self.doubt } else { Doubt::None };
        Self { text, typed: text, doubt, ..*self }
    }

    pub fn is_option(&self) -> bool {
        self.text.len() > 1 && self.text.starts_with('-')
    }

    /// Whether it could turn out to be, or to hold, a flag that it does not spell.
    pub fn may_be_flag(&self) -> bool {
        let is_open = |name: &str| name.starts_with(['-', UNKNOWN]) && name.contains(UNKNOWN);
        self.doubt == Doubt::Words
            || (self.doubt == Doubt::Word && self.text.split('=').next().is_some_and(is_open))
    }

    /// Whether it could turn out to be `word`, though it is not spelt so.
    pub fn may_be(&self, word: &str) -> bool {
        let is_vague =
            |each| each == UNKNOWN || (self.is_glob && matches!(each, '*' | '?' | '[' | ']'));
        (self.is_glob || self.doubt > Doubt::Number)
            && word.starts_with(self.text.split(is_vague).next().unwrap_or_default())
            && word.ends_with(self.text.rsplit(is_vague).next().unwrap_or_default())
    }
}

/// A variable set for a command.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Assignment<'a> {
    pub name: &'a str,
    /// `name=value`.
    pub word: Arg<'a>,
    /// An allow need not spell it out.
    pub is_harmless: bool,
}

/// A simple command. It has words, assignments or both.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Command<'a> {
    pub words: &'a [Arg<'a>],
    pub assignments: &'a [Assignment<'a>],
    /// The program without its directory, in lower case.
    pub name: &'a str,
    pub program: Option<&'a Program>,
    /// The words with quotes removed.
    pub text: &'a str,
    /// The words as typed.
    pub typed: &'a str,
    /// The first word after the options that an allow sees through.
    pub first_operand: usize,
    /// `text` without those options, or empty if there are none.
    pub plain: &'a str,
    /// Likewise, as typed. Empty if that is no different.
    pub plain_typed: &'a str,
    /// `text` with `~` for the home directory, or empty if it is not named.
    pub with_tilde: &'a str,
    /// The spellings that only a deny or an ask tries.
    pub disguises: &'a [&'a str],
    /// Its spellings with its redirects, if it has any.
    pub redirected: &'a [&'a str],
    /// Text that an allow pattern must hold letter for letter, such as an exported name.
    pub spelt_out: &'a [&'a str],
    /// What is known of the text on its standard input.
    pub input: &'a str,
    /// The wrapper that runs it.
    pub outer: Option<&'a Command<'a>>,
    pub position: Position,
}

/// A redirect, for rules that spell one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Redirected<'a> {
    pub operator: &'a str,
    pub target: Arg<'a>,
}

impl<'a> Command<'a> {
    pub(super) fn new(
        arena: &'a Bump,
        words: &'a [Arg<'a>],
        assignments: &'a [Assignment<'a>],
        redirects: &[Redirected<'a>],
    ) -> Self {
        let program = words.first().map_or("", |word| word.text);
        let name = fold(arena, program.rsplit(['/', '\\']).next().unwrap_or(program));
        let name = name.strip_suffix(".exe").unwrap_or(name);
        // Launchers take `name@version`.
        let name = name.split(['@']).next().filter(|name| !name.is_empty()).unwrap_or(name);
        let text = text_of(arena, words);
        // A command that starts in the middle of a typed word was never typed.
        let is_untyped = words.first().is_some_and(|word| word.typed.is_empty());
        let typed = match is_untyped || words.iter().all(|word| word.typed == word.text) {
            true => text,
            false => join(arena, words.iter().map(|word| word.typed), " "),
        };

        let mut disguises = List::new_in(arena);
        if name != program {
            disguises.push(join(arena, [name, text.get(program.len()..).unwrap_or_default()], ""));
        }
        if !assignments.is_empty() {
            disguises.push(join(
                arena,
                assignments.iter().map(|each| each.word.text).chain([text]),
                " ",
            ));
        }
        let mut redirected = List::new_in(arena);
        if !redirects.is_empty() {
            let spaced = redirects.iter().flat_map(|each| [each.operator, each.target.text]);
            redirected.push(join(arena, [text].into_iter().chain(spaced), " "));
            let tight = redirects.iter().flat_map(|each| [" ", each.operator, each.target.text]);
            redirected.push(join(arena, [text].into_iter().chain(tight), ""));
            if redirects.iter().any(|each| each.target.typed != each.target.text) {
                let spaced = redirects.iter().flat_map(|each| [each.operator, each.target.typed]);
                redirected.push(join(arena, [typed].into_iter().chain(spaced), " "));
            }
        }
        // `scripts/*` does not cover `scripts/../../anything`.
        let spelt_out: &[&str] = if program.contains("/../") { &["/../"] } else { &[] };
        let (disguises, redirected) = (disguises.into_bump_slice(), redirected.into_bump_slice());
        Self {
            words,
            assignments,
            name,
            text,
            typed,
            first_operand: 1,
            disguises,
            redirected,
            spelt_out,
            ..Self::default()
        }
    }

    /// Lets an allow skip the options before `first_operand`.
    pub(super) fn see_through(&mut self, arena: &'a Bump, first_operand: usize) {
        if first_operand > 1 {
            self.first_operand = first_operand;
            self.plain = join(arena, [self.path(), self.text_from(first_operand)], " ");
            self.plain_typed = self
                .typed_from(first_operand)
                .map_or("", |rest| join(arena, [self.path(), rest], " "));
        }
    }

    /// `text`, from the word at `index` on.
    pub fn text_from(&self, index: usize) -> &'a str {
        let start: usize = self.words.iter().take(index).map(|word| word.text.len() + 1).sum();
        self.text.get(start..).unwrap_or_default()
    }

    /// `typed`, from the word at `index` on, if it differs from `text`.
    pub fn typed_from(&self, index: usize) -> Option<&'a str> {
        let lengths = self.words.iter().take(index).map(|word| word.typed.len());
        let start = lengths.filter(|length| *length > 0).map(|length| length + 1).sum::<usize>();
        self.typed.get(start..).filter(|_| !std::ptr::eq(self.typed, self.text))
    }

    /// This, also spelt with `~` and `$HOME` wherever it names the directory `home`.
    pub(super) fn at_home(self, arena: &'a Bump, home: &str) -> Self {
        let find = |text: &'a str| memchr::memmem::find_iter(text.as_bytes(), home);
        let names_home =
            |text: &&'a str| home != "/" && text.len() > home.len() && find(text).next().is_some();
        let mut naming = self.spellings().filter(names_home).peekable();
        if naming.peek().is_none() {
            return self;
        }
        let mut disguises = List::from_iter_in(self.disguises.iter().copied(), arena);
        for text in naming {
            disguises.extend(
                ["~", "$HOME"].map(|name| {
                    splice(arena, text, find(text).map(|at| at..at + home.len()), name)
                }),
            );
        }
        let starts_word = |range: &std::ops::Range<usize>| {
            let [before, after] = [self.text.get(..range.start), self.text.get(range.end..)]
                .map(Option::unwrap_or_default);
            before.ends_with(' ') && after.starts_with('/')
        };
        let homes = find(self.text).map(|at| at..at + home.len()).filter(starts_word);
        let with_tilde = splice(arena, self.text, homes, "~");
        Self { with_tilde, disguises: disguises.into_bump_slice(), ..self }
    }

    /// Every spelling that a deny or an ask tries.
    pub fn spellings(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let typed = (!std::ptr::eq(self.typed, self.text)).then_some(self.typed);
        [self.text]
            .into_iter()
            .chain(typed)
            .chain(self.disguises.iter().chain(self.redirected).copied())
    }

    /// The nearest wrappers, which a pattern may spell out along with it.
    pub fn wrappers(&self) -> impl Iterator<Item = &'a Self> + use<'a> {
        let all = std::iter::successors(self.outer, |command| command.outer);
        all.take(4).filter(|wrapper| wrapper.text.len() + wrapper.typed.len() <= 4096)
    }

    /// The program as it is written, with any directory.
    pub fn path(&self) -> &'a str {
        self.words.first().map_or("", |word| word.text)
    }

    /// How it is named to a person.
    pub fn shown(&self) -> &'a str {
        match (self.words, self.assignments) {
            ([], [.., last]) => last.word.text,
            _ => self.text,
        }
    }

    pub fn is_plain_text(&self) -> bool {
        self.words.iter().all(|word| word.is_known() && !word.is_glob)
    }

    /// The assignments that an allow must spell out.
    pub fn weighty_assignments(&self) -> impl Iterator<Item = &'a Assignment<'a>> + Clone {
        self.assignments.iter().filter(|each| !each.is_harmless)
    }
}

/// The words' text with one space between each two, empty words included.
pub(super) fn text_of<'a>(arena: &'a Bump, words: &[Arg<'a>]) -> &'a str {
    let spaced = words.iter().flat_map(|word| [" ", word.text]);
    join(arena, spaced.skip(1), "")
}

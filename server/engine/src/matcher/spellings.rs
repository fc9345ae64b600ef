//! The ways to write a command as one text, for patterns over a whole command.
//!
//! Most commands meet no rule that needs more than their plain text, so each is made on first use.

use std::cell::OnceCell;

use bumpalo::collections::Vec as List;
use callgate_model::{Command, Redirect, Scratch, Text, Word};

use super::MatchContext;

/// How many of a command's wrappers a pattern may spell out along with it.
const NEAREST_WRAPPERS: usize = 4;
const MAX_WRAPPER_BYTES: usize = 2048;

/// A command, and the spellings of it that have been needed so far.
pub(crate) struct Spellings<'a> {
    pub command: &'a Command<'a>,
    pub context: &'a MatchContext<'a>,
    typed: OnceCell<Option<Text<'a>>>,
    redirected: OnceCell<&'a [Text<'a>]>,
    all: OnceCell<&'a [Text<'a>]>,
    wrappers: OnceCell<&'a [Spellings<'a>]>,
}

impl<'a> Spellings<'a> {
    pub fn new(command: &'a Command<'a>, context: &'a MatchContext<'a>) -> Self {
        let (typed, redirected, all, wrappers) = Default::default();
        Self { command, context, typed, redirected, all, wrappers }
    }

    pub fn scratch(&self) -> Scratch<'a> {
        self.context.scratch
    }

    /// Its words as typed, if that differs from its text.
    pub fn typed(&self) -> Option<Text<'a>> {
        *self.typed.get_or_init(|| typed(self.scratch(), self.command.words))
    }

    /// Its text, and any typed text, from the word at `index` on.
    pub fn tails(&self, index: usize) -> [Option<Text<'a>>; 2] {
        let before = || self.command.words.iter().take(index);
        let after = |text: Text<'a>, start: usize| match text.split_at(start) {
            Some((_, tail)) => tail,
            None => Text::default(),
        };
        let start = before().map(|word| word.text.len() + 1).sum();
        let typed_start =
            before().filter(|word| !word.typed.is_empty()).map(|word| word.typed.len() + 1).sum();
        [Some(after(self.command.text, start)), self.typed().map(|typed| after(typed, typed_start))]
    }

    /// Its text, and any typed text, without the leading options that an allow sees through.
    pub fn without_leading_options(&self) -> [Option<Text<'a>>; 2] {
        let Command { first_operand, .. } = *self.command;
        if first_operand <= 1 {
            return [None; 2];
        }
        let program = self.command.path();
        self.tails(first_operand)
            .map(|tail| Some(Text::join(self.scratch(), [program, tail?], " ")))
    }

    /// Its text with `~` wherever a word starts with the home directory, if one does.
    pub fn with_tilde(&self) -> Option<Text<'a>> {
        let home = self.home_in(self.command.text)?;
        let start = Text::concat(self.scratch(), [" ", home, "/"].map(Text::new)).known()?;
        Some(self.command.text.replace(self.scratch(), start, Text::new(" ~/")))
    }

    /// Its spellings with its redirects, if it has any.
    pub fn redirected(&self) -> &'a [Text<'a>] {
        self.redirected.get_or_init(|| {
            let (scratch, Command { text, redirects, .. }) = (self.scratch(), *self.command);
            let spell = |start: Text<'a>, gap: &'a str, target: fn(&Redirect<'a>) -> Text<'a>| {
                let pieces = redirects.iter().flat_map(move |redirect| {
                    let gap = if target(redirect).is_empty() { "" } else { gap };
                    [" ".into(), redirect.operator.into(), gap.into(), target(redirect)]
                });
                Text::concat(scratch, [start].into_iter().chain(pieces))
            };
            let mut spellings = List::new_in(scratch.arena);
            if !redirects.is_empty() {
                spellings.extend([" ", ""].map(|gap| spell(text, gap, |it| it.target.text)));
            }
            if redirects.iter().any(|redirect| redirect.target.typed != redirect.target.text) {
                spellings.push(spell(self.typed().unwrap_or(text), " ", |it| it.target.typed));
            }
            spellings.into_bump_slice()
        })
    }

    /// Every spelling that a deny or an ask tries.
    pub fn all(&self) -> &'a [Text<'a>] {
        self.all.get_or_init(|| {
            let (scratch, command) = (self.scratch(), self.command);
            let mut all = List::with_capacity_in(2, scratch.arena);
            all.push(command.text);
            all.extend(self.typed());
            if command.name != command.path()
                && let Some(arguments) = command.text.split_at(command.path().len())
            {
                all.push(Text::concat(scratch, [command.name, arguments.1]));
            }
            if !command.assignments.is_empty() {
                let assignments = command.assignments.iter().map(|each| each.word.text);
                all.push(Text::join(scratch, assignments.chain([command.text]), " "));
            }
            all.extend(self.redirected());

            for index in 0..all.len() {
                if let Some(&spelling) = all.get(index)
                    && let Some(home) = self.home_in(spelling)
                {
                    all.extend(
                        ["~", "$HOME"].map(|name| spelling.replace(scratch, home, name.into())),
                    );
                }
            }
            all.into_bump_slice()
        })
    }

    /// Whether every spelling starts with the same word as its text.
    pub fn has_plain_start(&self) -> bool {
        let Command { assignments, words, name, .. } = *self.command;
        let is_plain = |first: &Word<'_>| first.text == name && first.typed == name;
        assignments.is_empty() && words.first().is_some_and(is_plain)
    }

    /// The nearest wrappers, which a pattern may spell out along with it.
    pub fn wrappers(&self) -> &'a [Self] {
        if self.command.wrapper.is_none() {
            return &[];
        }
        self.wrappers.get_or_init(|| {
            let all = std::iter::successors(self.command.wrapper, |command| command.wrapper);
            let near = all.take(NEAREST_WRAPPERS).filter(|it| it.text.len() <= MAX_WRAPPER_BYTES);
            let spelt = near.map(|wrapper| Self::new(wrapper, self.context));
            List::from_iter_in(spelt, self.scratch().arena).into_bump_slice()
        })
    }

    /// The home directory, if `text` names it.
    fn home_in(&self, text: Text<'_>) -> Option<&'a str> {
        let home = self.context.home;
        let may_name_it = text.len() > home.len() && home.len() > 1;
        if !may_name_it || self.scratch().charge(text.len()).is_err() {
            return None;
        }
        home.known().filter(|home| text.contains(home))
    }
}

/// These words as they were typed, if that differs from their text.
fn typed<'a>(scratch: Scratch<'a>, words: &[Word<'a>]) -> Option<Text<'a>> {
    // A command that starts in the middle of a typed word was never typed.
    let is_untyped = words.first().is_some_and(|word| word.typed.is_empty());
    if is_untyped || words.iter().all(|word| word.typed == word.text) {
        return None;
    }
    Some(Text::join(scratch, words.iter().map(|word| word.typed), " "))
}

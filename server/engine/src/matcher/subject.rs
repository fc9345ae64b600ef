//! A subject, ready to be matched by many rules.

use std::cell::OnceCell;

use callgate_model::program::Programs;
use callgate_model::{Command, Scratch, Subject, Text};

use super::Spellings;
use crate::pattern::TextPattern;

/// What matching needs to know of the call that a subject is in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MatchContext<'a> {
    pub scratch: Scratch<'a>,
    /// The home directory, which a pattern may spell as `~`.
    pub home: Text<'a>,
    /// Every command of the call, in order of position.
    pub commands: &'a [&'a Command<'a>],
    /// The operator's own rows of the program table.
    pub programs: Option<&'a Programs>,
}

/// A subject with the other spellings of it that rules have needed so far.
pub(crate) struct PreparedSubject<'a> {
    pub subject: Subject<'a>,
    pub context: &'a MatchContext<'a>,
    /// Those of a command.
    pub spellings: Option<Spellings<'a>>,
    /// Each [`TextField`] in lower case.
    folded: OnceCell<&'a [Option<Text<'a>>; 4]>,
}

/// The arguments that are plain text.
#[derive(Clone, Copy, Debug)]
pub(crate) enum TextField {
    Text,
    Include,
    Model,
    Agent,
}

impl<'a> PreparedSubject<'a> {
    pub fn new(subject: Subject<'a>, context: &'a MatchContext<'a>) -> Self {
        let spellings = subject.command().map(|command| Spellings::new(command, context));
        Self { subject, context, spellings, folded: OnceCell::new() }
    }

    /// Each [`TextField`] that it has.
    pub fn texts(&self) -> [Option<Text<'a>>; 4] {
        let Subject::Arguments(it) = self.subject else { return [None; 4] };
        [it.text, it.include, it.model, it.agent].map(|text| text.map(Text::new))
    }

    /// The same, in lower case.
    pub fn folded_texts(&self) -> &'a [Option<Text<'a>>; 4] {
        let scratch = self.context.scratch;
        self.folded.get_or_init(|| {
            scratch.arena.alloc(self.texts().map(|text| text.map(|text| text.folded(scratch))))
        })
    }

    /// Whether a field matches, if the subject has that field.
    pub(super) fn text_matches(&self, field: TextField, pattern: &TextPattern) -> Option<bool> {
        let texts = if pattern.ignores_case() { *self.folded_texts() } else { self.texts() };
        let text = (*texts.get(field as usize)?)?;
        Some(pattern.pattern().matches(text, self.context.scratch.budget))
    }
}

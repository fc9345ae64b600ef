//! A rule's filter, compiled for one kind of subject.

mod arguments;
mod cursor;
mod flags;
mod form;
mod initials;
mod line;
mod options;
mod parts;
mod phrase;
mod scripts;
mod sequence;
mod spellings;
mod subject;
mod target;

use callgate_model::{Budget, Subject};

pub(crate) use cursor::may_raise_doubt;
pub(crate) use form::Reader;
pub(crate) use line::LinePattern;
pub(crate) use options::find_option;
pub(crate) use parts::PartsPattern;
pub(crate) use spellings::Spellings;
pub(crate) use subject::{MatchContext, PreparedSubject, TextField};
pub(crate) use target::TargetMatcher;

use crate::call::ToolRow;
use crate::pattern::{Alternative, PathPattern, TextPattern, UrlPattern};
use crate::rule::Filter;
use arguments::ArgumentsPattern;
use sequence::SequencePattern;

/// Whether a filter matches. Of several conditions, the least counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Match {
    No,
    /// It would if an unknown word turned out so.
    Doubt,
    Yes,
}

impl From<bool> for Match {
    fn from(matches: bool) -> Self {
        if matches { Self::Yes } else { Self::No }
    }
}

/// A filter, compiled for one kind of subject.
#[derive(Debug)]
pub(crate) enum Matcher {
    Any,
    Text(TextPattern),
    Path(PathPattern),
    Url(UrlPattern),
    Line(LinePattern),
    Sequence(SequencePattern),
    Parts(Box<PartsPattern>),
    Arguments(Box<ArgumentsPattern>),
}

/// The kinds of subject that a rule can meet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SubjectKinds {
    pub command: bool,
    pub path: bool,
    pub url: bool,
    pub text: bool,
}

impl SubjectKinds {
    pub const ALL: Self = Self { command: true, path: true, url: true, text: true };
    pub const COMMAND: Self = Self { command: true, path: false, url: false, text: false };
    pub const PATH: Self = Self { command: false, path: true, url: false, text: false };

    /// Those that a row finds.
    pub fn of(row: &ToolRow) -> Self {
        if !row.by.is_empty() {
            return Self::ALL;
        }
        let text = [&row.text, &row.pattern, &row.glob].iter().any(|fields| !fields.is_empty());
        Self {
            command: row.runs_commands(),
            path: row.touches_paths(),
            url: !row.url.is_empty() || !row.urls_in.is_empty(),
            text,
        }
    }

    /// That of one subject.
    pub fn only(subject: Subject<'_>) -> Self {
        match subject {
            Subject::Command(_) => Self::COMMAND,
            Subject::Path(..) => Self::PATH,
            Subject::Url(_) => Self { url: true, ..Self::default() },
            _ => Self { text: true, ..Self::default() },
        }
    }
}

impl Matcher {
    /// The matchers that together do what the filter says.
    pub fn compile(filter: &Filter, kinds: SubjectKinds, reader: Reader<'_>) -> Vec<Self> {
        let Reader { strictness, budget, .. } = reader;
        let sequences =
            |glob| SequencePattern::each_place(glob, reader).into_iter().map(Self::Sequence);
        let mut matchers = Vec::with_capacity(1);
        match filter {
            Filter::Any => matchers.push(Self::Any),
            // The evaluator has these.
            Filter::Conditions(_) => {}
            Filter::Arguments(filter) => {
                matchers.push(Self::Arguments(Box::new(ArgumentsPattern::new(
                    filter, strictness, budget,
                ))));
            }
            Filter::Command(filter) => {
                let parts = PartsPattern::with_canonical_twins(filter, reader);
                matchers.extend(parts.into_iter().map(|each| Self::Parts(Box::new(each))));
                matchers.extend(filter.only_command().into_iter().flat_map(sequences));
            }
            Filter::Subject(glob) => {
                if kinds.command {
                    matchers.push(Self::Line(LinePattern::new(glob, reader)));
                    matchers.extend(sequences(glob));
                }
                if kinds.path {
                    matchers.push(Self::Path(PathPattern::new(glob, strictness, budget)));
                }
                if kinds.url {
                    matchers.push(Self::Url(UrlPattern::new(glob, strictness, budget)));
                }
                if kinds.text {
                    matchers.push(Self::Text(TextPattern::new(glob, strictness, budget)));
                }
            }
        }
        matchers
    }

    #[inline]
    pub fn matches(&self, prepared: &PreparedSubject<'_>) -> Match {
        match (self, &prepared.spellings) {
            (Self::Any, _) => Match::Yes,
            (Self::Line(pattern), Some(command)) => pattern.matches(command),
            (Self::Sequence(pattern), Some(command)) => pattern.matches(command),
            (Self::Parts(pattern), Some(command)) => pattern.matches(command),
            _ => self.matches_other_subject(prepared),
        }
    }

    fn matches_other_subject(&self, prepared: &PreparedSubject<'_>) -> Match {
        let budget = prepared.context.scratch.budget;
        match (self, prepared.subject) {
            (_, Subject::Url(url))
                if self
                    .url_pattern()
                    .is_some_and(|it| it.could_match(url, budget) && !it.matches(url, budget)) =>
            {
                Match::Doubt
            }
            (Self::Path(pattern), Subject::Path(_, path)) => pattern.matches(path, budget).into(),
            (Self::Url(pattern), Subject::Url(url)) => pattern.matches(url, budget).into(),
            (Self::Text(pattern), ..) => {
                prepared.text_matches(TextField::Text, pattern).map_or(Match::No, Match::from)
            }
            (Self::Arguments(pattern), ..) => pattern.matches(prepared).into(),
            _ => Match::No,
        }
    }

    /// Whether it looks at the words of a command.
    pub fn is_for_commands(&self) -> bool {
        matches!(self, Self::Line(_) | Self::Sequence(_) | Self::Parts(_))
    }

    /// Its pattern over URLs, if it has one.
    pub fn url_pattern(&self) -> Option<&UrlPattern> {
        match self {
            Self::Url(pattern) => Some(pattern),
            Self::Arguments(arguments) => arguments.url.as_ref(),
            _ => None,
        }
    }

    /// Whether a command is made to write, though this allows a form of it that only reads.
    pub fn leaves_out_write(&self, prepared: &PreparedSubject<'_>) -> bool {
        let Some(spelt) = prepared.spellings.as_ref().filter(|it| it.command.is_given_write) else {
            return false;
        };
        match self {
            Self::Line(line) => line.only_reads(spelt),
            Self::Sequence(sequence) => sequence.own().is_some_and(|line| line.only_reads(spelt)),
            Self::Parts(parts) => parts.only_reads(spelt),
            _ => false,
        }
    }

    /// Whether it matches the subject's path by an absolute or `~` pattern.
    pub fn names_path(&self, subject: Subject<'_>, budget: &Budget) -> bool {
        let pattern = match self {
            Self::Path(pattern) => Some(pattern),
            Self::Arguments(arguments) => arguments.path.as_ref(),
            _ => None,
        };
        pattern.zip(subject.path()).is_some_and(|(pattern, path)| pattern.names(path, budget))
    }

    /// Patterns that must each match some text of a subject, each as its alternatives.
    pub fn required_patterns(&self) -> Vec<Vec<Alternative<'_>>> {
        match self {
            Self::Any => Vec::new(),
            Self::Text(text) => vec![text.pattern().alternatives().collect()],
            Self::Path(pattern) => vec![pattern.alternatives().collect()],
            Self::Url(pattern) => vec![pattern.alternatives().collect()],
            Self::Line(line) => vec![line.alternatives().collect()],
            Self::Sequence(sequence) => {
                vec![sequence.own().into_iter().flat_map(LinePattern::alternatives).collect()]
            }
            Self::Parts(parts) => parts.required_patterns(),
            Self::Arguments(arguments) => arguments.required_patterns(),
        }
    }

    /// As a deny it is in doubt only where one of these follows the program, if it says.
    pub fn first_words(&self) -> Option<Vec<&str>> {
        match self {
            Self::Line(line) => line.first_words(),
            Self::Sequence(sequence) => sequence.own()?.first_words(),
            Self::Parts(parts) => parts.first_words(),
            _ => None,
        }
    }

    /// The programs that it can match, with an empty name for any. None, if it is not about commands.
    pub fn programs(&self) -> Vec<&str> {
        match self {
            Self::Line(line) => line.programs().collect(),
            Self::Sequence(sequence) => {
                sequence.own().into_iter().flat_map(LinePattern::programs).collect()
            }
            Self::Parts(parts) => parts.programs(),
            _ => Vec::new(),
        }
    }
}

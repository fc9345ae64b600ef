//! A rule's filter, compiled for one kind of subject.

mod arguments;
mod cursor;
mod line;
mod parts;

pub(super) use cursor::may_raise_doubt;
pub(crate) use parts::Parts;

use crate::call::{Action, Row, Subject};
use crate::pattern::{Alternative, PathPattern, Pattern, Reading, UrlPattern};
use crate::rule::Filter;
use crate::shell::Command;
use arguments::Arguments;
use line::{Line, Run};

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

#[derive(Debug)]
pub(super) enum Matcher {
    Any,
    Text(Pattern),
    Path(PathPattern),
    Url(UrlPattern),
    Line(Line),
    Run(Run),
    Parts(Box<Parts>),
    Arguments(Box<Arguments>),
}

/// The kinds of subject that a rule can meet.
#[derive(Clone, Copy)]
pub(super) struct Kinds {
    command: bool,
    path: bool,
    url: bool,
    text: bool,
}

impl Kinds {
    pub const ALL: Self = Self { command: true, path: true, url: true, text: true };
    pub const PATH: Self = Self { command: false, path: true, url: false, text: false };

    pub fn of(row: &Row) -> Self {
        let any = |fields: &[&str]| fields.iter().any(|field| !field.is_empty());
        let text = any(&[&row.text, &row.pattern, &row.glob]);
        let kinds = Self {
            command: any(&[&row.command]),
            path: any(&row.paths()),
            url: any(&[&row.url]),
            text,
        };
        if row.by.is_empty() { kinds } else { Self::ALL }
    }
}

impl Matcher {
    /// The matchers that together do what the filter says.
    pub fn compile(filter: &Filter, kinds: Kinds, reading: Reading) -> Vec<Self> {
        let mut matchers = Vec::with_capacity(1);
        let line = match filter {
            Filter::Any => return vec![Self::Any],
            Filter::Arguments(filter) => {
                return vec![Self::Arguments(Box::new(Arguments::new(filter, reading)))];
            }
            Filter::Command(filter) => {
                matchers.push(Self::Parts(Box::new(Parts::new(filter, reading))));
                filter.only_command()
            }
            Filter::Subject(glob) => {
                matchers.extend(kinds.command.then(|| Self::Line(Line::new(glob, reading))));
                matchers.extend(kinds.path.then(|| Self::Path(PathPattern::new(glob, reading))));
                matchers.extend(kinds.url.then(|| Self::Url(UrlPattern::new(glob, reading))));
                matchers.extend(kinds.text.then(|| Self::Text(Pattern::new(glob))));
                kinds.command.then_some(glob)
            }
        };
        matchers.extend(
            line.into_iter().flat_map(|glob| Run::each_place(glob, reading)).map(Self::Run),
        );
        matchers
    }

    /// `line` is every command of the action's call, in order of position.
    pub fn matches(&self, action: &Action<'_>, line: &[&Command<'_>]) -> Match {
        match (self, action.subject) {
            (Self::Any, _) => Match::Yes,
            (Self::Text(pattern), Subject::Text(text)) => pattern.matches(text).into(),
            (Self::Path(pattern), _) => {
                action.path().is_some_and(|(_, place)| pattern.matches(place)).into()
            }
            (Self::Url(pattern), Subject::Url(address)) => pattern.matches(address).into(),
            (Self::Line(pattern), Subject::Command(command)) => pattern.matches(command),
            (Self::Run(run), Subject::Command(command)) => run.matches(command, line),
            (Self::Parts(parts), Subject::Command(command)) => parts.matches(command),
            (Self::Arguments(arguments), _) => arguments.matches(action).into(),
            _ => Match::No,
        }
    }

    /// Whether it matches the action's path by an absolute or `~` pattern.
    pub fn names_path(&self, action: &Action<'_>) -> bool {
        let pattern = match self {
            Self::Path(pattern) => Some(pattern),
            Self::Arguments(arguments) => arguments.path.as_ref(),
            _ => None,
        };
        pattern.zip(action.place()).is_some_and(|(pattern, place)| pattern.names(place))
    }

    /// Patterns that must each match some text of an action, each as its alternatives.
    pub fn musts(&self) -> Vec<Vec<Alternative<'_>>> {
        match self {
            Self::Any => Vec::new(),
            Self::Text(pattern) => vec![pattern.alternatives().collect()],
            Self::Path(pattern) => vec![pattern.alternatives().collect()],
            Self::Url(pattern) => vec![pattern.alternatives().collect()],
            Self::Line(line) => vec![line.alternatives().collect()],
            Self::Run(run) => vec![run.own().into_iter().flat_map(Line::alternatives).collect()],
            Self::Parts(parts) => parts.musts(),
            Self::Arguments(arguments) => arguments.musts(),
        }
    }

    /// Whether an unknown word could make it match. A pattern must name its program for that.
    pub fn can_doubt(&self) -> bool {
        matches!(self, Self::Parts(_)) || self.programs().iter().any(|name| !name.is_empty())
    }

    /// The programs that it can match, with an empty name for any. None, if it is not about commands.
    pub fn programs(&self) -> Vec<&str> {
        match self {
            Self::Line(line) => line.programs().collect(),
            Self::Run(run) => run.own().into_iter().flat_map(Line::programs).collect(),
            Self::Parts(parts) => parts.programs(),
            _ => Vec::new(),
        }
    }
}

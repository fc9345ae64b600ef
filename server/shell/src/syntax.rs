//! A shell line, cut down to what bears on which commands run and with what words.
#![allow(missing_docs)]

use std::ops::Range;

use callgate_model::{Operator, Position};

#[derive(Clone, Copy, Debug)]
pub enum Node<'a> {
    Simple(&'a Simple<'a>),
    /// Words that are expanded for a test, with no command run.
    Test(&'a [TypedWord<'a>]),
    /// A keyword that a deny may name as if it were a program.
    Keyword(&'a str),
    Sequence(&'a [Node<'a>]),
    /// Each runs if what came before succeeded (`And`) or failed (`Or`).
    Chain(&'a Node<'a>, &'a [(Operator, Node<'a>)]),
    Pipeline(&'a [Node<'a>]),
    Not(&'a Node<'a>),
    Subshell(&'a Node<'a>),
    Background(&'a Node<'a>),
    Redirected(&'a Node<'a>, &'a [TypedRedirect<'a>]),
    /// Conditions with their bodies, and the `else`.
    If(&'a [(Node<'a>, Node<'a>)], &'a Node<'a>),
    /// A condition and a body.
    While(&'a Node<'a>, &'a Node<'a>),
    /// A variable, its values and a body.
    For(&'a str, &'a [TypedWord<'a>], &'a Node<'a>),
    Function(&'a str, &'a Node<'a>),
}

#[derive(Debug)]
pub struct Simple<'a> {
    pub assignments: &'a [TypedAssignment<'a>],
    pub words: &'a [TypedWord<'a>],
    pub redirects: &'a [TypedRedirect<'a>],
    pub position: Position,
}

/// `name=value`, or `name+=value`.
#[derive(Clone, Copy, Debug)]
pub struct TypedAssignment<'a> {
    pub name: &'a str,
    pub value: TypedWord<'a>,
    pub append: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct TypedRedirect<'a> {
    /// As typed, with any descriptor: `2>>`.
    pub operator: &'a str,
    pub kind: Redirection,
    pub target: TypedWord<'a>,
    /// It replaces standard input.
    pub feeds: bool,
    /// The `name` of `{name}>`, which is set to a descriptor.
    pub variable: Option<&'a str>,
    /// Where the text of a heredoc or a here-string stands.
    pub body: Option<&'a Body<'a>>,
}

/// Where the text of a heredoc or a here-string stands in the source that it was parsed from.
#[derive(Debug)]
pub struct Body<'a> {
    /// That source: what the parser was given, or the unescaped inside of backquotes in it.
    pub source: &'a str,
    /// Its offsets. A heredoc's are those of whole lines, without the delimiter's.
    pub span: Range<usize>,
    /// The offsets of each expansion in it that can run a command or assign.
    pub expansions: &'a [Range<usize>],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Redirection {
    Read,
    Write,
    ReadWrite,
    /// Of one descriptor to another.
    Duplicate,
    /// The target is the body, and the operator ends in the delimiter.
    Heredoc,
    HereString,
}

#[derive(Clone, Copy, Debug)]
pub struct TypedWord<'a> {
    /// Empty for all but the first of the words that braces stand for.
    pub typed: &'a str,
    /// Empty if the word is just what was typed.
    pub parts: &'a [Part<'a>],
}

#[derive(Clone, Copy, Debug)]
pub enum Part<'a> {
    /// Text in which glob characters are live.
    Bare(&'a str),
    Quoted(&'a str),
    Variable {
        name: &'a str,
        quoted: bool,
    },
    /// `${name:-otherwise}`.
    Defaulted {
        name: &'a str,
        otherwise: &'a TypedWord<'a>,
        quoted: bool,
    },
    /// `$(…)` or backquotes.
    Output {
        of: &'a Node<'a>,
        quoted: bool,
    },
    /// `<(…)`, or `>(…)` where it is `fed`.
    Process {
        of: &'a Node<'a>,
        fed: bool,
    },
    Opaque(&'a Opaque<'a>),
}

/// An expansion whose value is not worked out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Opaque<'a> {
    /// The expansions within it.
    pub inner: &'a [Part<'a>],
    /// The variable that it may set.
    pub sets: Option<&'a str>,
    /// Some of it is read as arithmetic, which can assign.
    pub has_arithmetic: bool,
    pub is_number: bool,
    pub quoted: bool,
}

impl Node<'_> {
    pub const NOTHING: Self = Self::Sequence(&[]);
    /// A condition that may go either way.
    pub const MAYBE: Self = Self::Test(&[]);
}

impl<'a> Simple<'a> {
    /// The variables that it gives a default for.
    pub fn defaulted(&self) -> impl Iterator<Item = &'a str> {
        let values = self.assignments.iter().map(|setting| &setting.value);
        let words = values.chain(self.words).chain(self.redirects.iter().map(|it| &it.target));
        words.flat_map(|word| word.parts).filter_map(|part| match part {
            Part::Defaulted { name, .. } => Some(*name),
            _ => None,
        })
    }
}

impl<'a> TypedWord<'a> {
    pub const fn plain(typed: &'a str) -> Self {
        Self { typed, parts: &[] }
    }
}

//! A shell line, cut down to what bears on which commands run and with what words.

use std::ops::Range;

use callgate_model::{Operator, Position};

/// A command of any kind. `case`, `until`, `select` and `coproc` are written with the others.
#[derive(Clone, Copy, Debug)]
pub enum Node<'a> {
    /// A command with no keyword.
    Simple(&'a Simple<'a>),
    /// Words that are expanded for a test, with no command run.
    Test(&'a [TypedWord<'a>]),
    /// A keyword that a deny may name as if it were a program.
    Keyword(&'a str),
    /// Each runs after the one before.
    Sequence(&'a [Node<'a>]),
    /// In the sequence of a whole text, the end of a line. The shell goes on from here after an error.
    LineEnd,
    /// Each runs if what came before succeeded (`And`) or failed (`Or`).
    Chain(&'a Node<'a>, &'a [(Operator, Node<'a>)]),
    /// Each is fed the output of the one before.
    Pipeline(&'a [Node<'a>]),
    /// `! command`.
    Not(&'a Node<'a>),
    /// `( list )`.
    Subshell(&'a Node<'a>),
    /// `command &`.
    Background(&'a Node<'a>),
    /// A compound command and its redirects.
    Redirected(&'a Node<'a>, &'a [TypedRedirect<'a>]),
    /// Conditions with their bodies, and the `else`.
    If(&'a [(Node<'a>, Node<'a>)], &'a Node<'a>),
    /// A condition and a body.
    While(&'a Node<'a>, &'a Node<'a>),
    /// A variable, its values and a body.
    For(&'a str, &'a [TypedWord<'a>], &'a Node<'a>),
    /// The definition of a name, with its body.
    Function(&'a str, &'a Node<'a>),
}

/// A simple command, as it was typed.
#[derive(Debug)]
pub struct Simple<'a> {
    /// Those before its first word.
    pub assignments: &'a [TypedAssignment<'a>],
    /// With braces expanded. There may be none.
    pub words: &'a [TypedWord<'a>],
    /// In the order in which they are opened.
    pub redirects: &'a [TypedRedirect<'a>],
    /// Where it stands in its script.
    pub position: Position,
}

/// `name=value`, or `name+=value`.
#[derive(Clone, Copy, Debug)]
pub struct TypedAssignment<'a> {
    /// The variable, without any subscript.
    pub name: &'a str,
    /// An array, or an element of one, is one [`Part::Opaque`].
    pub value: TypedWord<'a>,
    /// The operator is `+=`.
    pub append: bool,
}

/// A redirect, as it was typed.
#[derive(Clone, Copy, Debug)]
pub struct TypedRedirect<'a> {
    /// As typed, with any descriptor: `2>>`.
    pub operator: &'a str,
    /// What it does with its target.
    pub kind: Redirection,
    /// A file, a descriptor or the text to feed, by its kind.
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
    /// That source: what the parser was given, or a text that it made from that: the inside of
    /// backquotes that have escapes, or a word that braces stand for.
    pub source: &'a str,
    /// Its offsets. A heredoc's are those of whole lines, without the delimiter's. If it never ends
    /// they reach to the end of the source.
    pub span: Range<usize>,
    /// The offsets of each expansion in it that can run a command or assign.
    pub expansions: &'a [Range<usize>],
}

/// What a redirect does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Redirection {
    /// It opens a file to read.
    Read,
    /// It opens a file to write or append to.
    Write,
    /// It opens a file that may be both read and written.
    ReadWrite,
    /// Of one descriptor to another.
    Duplicate,
    /// The target is the body, and the operator ends in the delimiter.
    Heredoc,
    /// `<<<`.
    HereString,
}

/// A word before it is expanded.
#[derive(Clone, Copy, Debug)]
pub struct TypedWord<'a> {
    /// Empty for all but the first of the words that braces stand for.
    pub typed: &'a str,
    /// Empty if the word is just what was typed.
    pub parts: &'a [Part<'a>],
}

/// A piece of a word. The value of one that is `quoted` is not split, and is no glob.
#[derive(Clone, Copy, Debug)]
pub enum Part<'a> {
    /// Text in which glob characters are live.
    Bare(&'a str),
    /// Text that stands for itself.
    Quoted(&'a str),
    /// `$name` or `${name}`. A tilde is `HOME`, `PWD`, `OLDPWD`, or a variable named `~user`.
    Variable {
        /// A variable, a digit, or a sign such as `@`.
        name: &'a str,
        /// It is not split.
        quoted: bool,
    },
    /// `${name:-otherwise}`.
    Defaulted {
        /// A variable or a digit.
        name: &'a str,
        /// Its value if that is empty.
        otherwise: &'a TypedWord<'a>,
        /// It is not split.
        quoted: bool,
    },
    /// `$(…)` or backquotes.
    Output {
        /// The commands whose output it is.
        of: &'a Node<'a>,
        /// It is not split.
        quoted: bool,
    },
    /// `<(…)`, or `>(…)` where it is `fed`.
    Process {
        /// The commands at the other end of the pipe.
        of: &'a Node<'a>,
        /// They read what is written to it.
        fed: bool,
    },
    /// Any other expansion.
    Opaque(&'a Opaque<'a>),
    /// What only zsh finds here: some text, or an expansion that leaves nothing known of the word.
    OnlyInZsh(&'a Part<'a>),
}

/// An expansion whose value is not worked out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Opaque<'a> {
    /// The text and the expansions within it.
    pub inner: &'a [Part<'a>],
    /// The variable that it may set.
    pub sets: Option<&'a str>,
    /// Some of it is read as arithmetic, which can assign.
    pub has_arithmetic: bool,
    /// Its value is a number.
    pub is_number: bool,
    /// It stands for exactly one word.
    pub quoted: bool,
}

impl Node<'_> {
    /// No command.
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
    /// A word with nothing in it to expand.
    pub const fn plain(typed: &'a str) -> Self {
        Self { typed, parts: &[] }
    }
}

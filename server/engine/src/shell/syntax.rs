//! A shell line, cut down to what bears on which commands run and with what words.

#[derive(Clone, Copy, Debug)]
pub(super) enum Node<'a> {
    Simple(&'a Simple<'a>),
    /// Words that are expanded for a test, with no command run.
    Test(&'a [Word<'a>]),
    /// A keyword that a deny may name as if it were a program.
    Keyword(&'a str),
    Sequence(&'a [Node<'a>]),
    /// Each runs if what came before succeeded (`And`) or failed (`Or`).
    Chain(&'a Node<'a>, &'a [(Operator, Node<'a>)]),
    Pipeline(&'a [Node<'a>]),
    Not(&'a Node<'a>),
    Subshell(&'a Node<'a>),
    Background(&'a Node<'a>),
    Redirected(&'a Node<'a>, &'a [Redirect<'a>]),
    /// Conditions with their bodies, and the `else`.
    If(&'a [(Node<'a>, Node<'a>)], &'a Node<'a>),
    /// A condition and a body.
    While(&'a Node<'a>, &'a Node<'a>),
    /// A variable, its values and a body.
    For(&'a str, &'a [Word<'a>], &'a Node<'a>),
    Function(&'a str, &'a Node<'a>),
}

#[derive(Debug)]
pub(super) struct Simple<'a> {
    pub assignments: &'a [Setting<'a>],
    pub words: &'a [Word<'a>],
    pub redirects: &'a [Redirect<'a>],
    pub position: Position,
}

/// Where a command stands among its neighbours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Position {
    /// Which text it is in: the line itself, or one substitution or script within it.
    pub script: u32,
    pub index: u32,
    /// What joins it to the command before.
    pub after: Operator,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Operator {
    /// `;`, `&` or a new line.
    #[default]
    Then,
    And,
    Or,
    Pipe,
}

/// `name=value`, or `name+=value`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Setting<'a> {
    pub name: &'a str,
    pub value: Word<'a>,
    pub append: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Redirect<'a> {
    /// As typed, with any descriptor: `2>>`.
    pub operator: &'a str,
    pub kind: Redirection,
    pub target: Word<'a>,
    /// It replaces standard input.
    pub feeds: bool,
    /// The `name` of `{name}>`, which is set to a descriptor.
    pub variable: Option<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Redirection {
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
pub(super) struct Word<'a> {
    /// Empty for all but the first of the words that braces stand for.
    pub typed: &'a str,
    /// Empty if the word is just what was typed.
    pub parts: &'a [Part<'a>],
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Part<'a> {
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
        otherwise: &'a Word<'a>,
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
pub(super) struct Opaque<'a> {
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

impl<'a> Word<'a> {
    pub const fn plain(typed: &'a str) -> Self {
        Self { typed, parts: &[] }
    }
}

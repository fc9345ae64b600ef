//! One thing that a call does.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Command, FilePath, Url};

/// One thing that a call does. It states facts: what they mean for a verdict is for the engine.
#[derive(Clone, Copy, Debug)]
pub struct Action<'a> {
    /// What it is done to.
    pub subject: Subject<'a>,
    /// What part it plays in its call.
    pub role: Role,
    /// Whether the call's text shows that it happens.
    pub certainty: Certainty,
    /// What it is a part of: the command that is given a file, the `cd` that would enter a
    /// directory, the search that looks in a folder, or the write of an edit.
    pub parent: Option<Subject<'a>>,
    /// Where it is one of several ways that a part of a line may go, that way.
    pub branch: Option<&'a Branch<'a>>,
    /// Where its path is only how a glob or a name filter is spelt, the number of what that matches
    /// among the call's [matches](crate::Actions::take_matches).
    pub stands_for: Option<u32>,
}

/// One way that a part of a line may go, as `make` may run in either directory of `cd a; make`.
/// Of the branches that share a fork, only one happens.
#[derive(Debug)]
pub struct Branch<'a> {
    /// Tells its fork from the line's others.
    pub fork: usize,
    /// The branch that its fork is in.
    pub outer: Option<&'a Self>,
}

/// What an action is done to.
#[derive(Clone, Copy, Debug)]
pub enum Subject<'a> {
    /// Nothing in particular: the tool is used.
    Tool,
    /// Plain text, and what goes with it in a search or a subagent.
    Arguments(&'a Arguments<'a>),
    /// A command is run.
    Command(&'a Command<'a>),
    /// A file or a directory is touched.
    Path(Access, &'a FilePath<'a>),
    /// A URL is fetched.
    Url(&'a Url<'a>),
    /// The line has a dangerous shape.
    Hazard(Hazard),
    /// A command may do more than an allow for it was meant to cover.
    Caution(Caution),
}

/// What part an action plays in its call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// What the call is for: the tool's subject, or a command of its line.
    Main,
    /// A command that only serves another, such as `cd`, `export`, or `head` in a pipe.
    Helper,
    /// A command that only runs others, which are actions too: `timeout`, `time`, a function.
    Wrapper,
    /// What another command amounts to: the directory of `git -C`, the assignment of `export`.
    Implied,
    /// A command that a launcher such as `npx` runs, and whatever that touches.
    Launched,
    /// A file or a directory that a command is given, as an operand or on its input.
    Operand,
    /// A file that the line itself changes, by a redirect or a patch.
    Output,
    /// A directory in which a command only lists names.
    Listed,
    /// Where a tool looks: the folder of a search, or the file behind a `file:` URL.
    Searched,
    /// The old content of a file that a tool edits.
    Edited,
}

/// Whether a call's text shows that an action happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    /// It does, if the line gets that far.
    Sure,
    /// It may: a word that may be a file, a name that a glob may match, the text of an alias.
    Possible,
    /// It is only suspected, as where a word of a program that is not in the table looks like a path.
    /// What would deny it holds the call, since a person may know better.
    Guess,
}

/// A way to touch a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    /// Read a file or list a directory.
    Read,
    /// Create, change, move or delete.
    Write,
    /// Make it the working directory.
    Chdir,
}

/// A danger that is in the shape of a line rather than in any one command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Hazard {
    /// A shell runs text from the network.
    DownloadRun,
    /// A function starts copies of itself.
    ForkBomb,
}

/// What a command may do, that its name does not suggest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caution {
    /// It prints the environment.
    Environment,
    /// It prints a variable whose name says that it is secret.
    SecretVariable,
    /// An unknown word could be an option that runs, writes or assigns.
    UnknownOption,
    /// An unknown word is sed or awk code.
    UnknownCode,
}

/// The arguments of a tool that takes plain text. Each is `None` where the call does not give it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Arguments<'a> {
    /// The tool's text, or what a search looks for.
    pub text: Option<&'a str>,
    /// Where a search looks.
    pub path: Option<&'a FilePath<'a>>,
    /// Which files a search includes.
    pub include: Option<&'a str>,
    /// The model that a subagent runs on.
    pub model: Option<&'a str>,
    /// The type of subagent.
    pub agent: Option<&'a str>,
}

impl<'a> Action<'a> {
    /// An action that is sure to happen, and is part of no other.
    pub const fn new(subject: Subject<'a>, role: Role) -> Self {
        Self {
            subject,
            role,
            certainty: Certainty::Sure,
            parent: None,
            branch: None,
            stands_for: None,
        }
    }
}

impl<'a> Subject<'a> {
    /// The command, if it is one.
    pub fn command(self) -> Option<&'a Command<'a>> {
        if let Self::Command(command) = self { Some(command) } else { None }
    }

    /// The path that it touches, or where its search looks.
    pub fn path(self) -> Option<&'a FilePath<'a>> {
        match self {
            Self::Path(_, path) => Some(path),
            Self::Arguments(arguments) => arguments.path,
            _ => None,
        }
    }
}

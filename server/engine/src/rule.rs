//! The one rule model, which every file format lowers to.

use std::sync::Arc;

pub use callgate_model::Access;
use smol_str::SmolStr;

use crate::condition::Conditions;
use crate::pattern::Strictness;
pub use crate::pattern::{Glob, Syntax};

/// One rule of one file.
///
/// Of a file's rules that match an action, the highest `rank` wins, and among equal ranks the
/// strongest `effect`. So "the last match wins" is rising ranks, and buckets are one rank.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// What it does to the actions it matches.
    pub effect: Effect,
    /// Which tools or kinds of access it is about.
    pub target: Target,
    /// Which of their actions it matches.
    pub filter: Filter,
    /// Its precedence within its file.
    pub rank: u32,
    /// When it wins its file, the built-in credential denies no longer apply.
    pub replaces_default: bool,
    /// It is about the commands that `Monitor` runs too, as Claude Code's allows of `Bash` are.
    pub covers_monitor: bool,
    /// A reminder for the model.
    pub message: Option<Box<str>>,
    /// Where it stands in its file, such as `permission.bash` or `deny[2]`.
    pub location: SmolStr,
    /// The rule on one line, as its author would recognise it.
    pub text: SmolStr,
}

impl Rule {
    /// A rule of the lowest rank, with no message.
    pub fn new(effect: Effect, target: Target, filter: Filter, location: &str, text: &str) -> Self {
        Self {
            effect,
            target,
            filter,
            rank: 0,
            replaces_default: false,
            covers_monitor: false,
            message: None,
            location: location.into(),
            text: text.into(),
        }
    }

    /// A deny that stands in no file.
    pub fn deny(target: Target, filter: Filter, text: &str) -> Self {
        Self::new(Effect::Deny, target, filter, "", text)
    }

    /// Whether it matches every action of its target.
    pub fn is_catch_all(&self) -> bool {
        match &self.filter {
            Filter::Conditions(conditions) => conditions.action_kind.is_none(),
            filter => matches!(filter, Filter::Any),
        }
    }

    /// Those of a `callgate/1` rule.
    pub fn conditions(&self) -> Option<&Conditions> {
        match &self.filter {
            Filter::Conditions(conditions) => Some(conditions),
            _ => None,
        }
    }

    /// Whether it is only reported, and not enforced.
    pub fn is_shadow(&self) -> bool {
        self.conditions().is_some_and(|conditions| conditions.shadow)
    }

    /// Whether its pattern lets a subject start with anything.
    pub(crate) fn starts_with_star(&self) -> bool {
        let glob = match &self.filter {
            Filter::Subject(glob) => Some(glob),
            Filter::Command(filter) => filter.only_command(),
            _ => None,
        };
        glob.is_some_and(|glob| glob.text.starts_with('*'))
    }

    pub(crate) fn strictness(&self) -> Strictness {
        if self.effect == Effect::Allow { Strictness::Strict } else { Strictness::Generous }
    }
}

/// What a rule does, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// Puts a label on the session. It takes no part in the ranking.
    Mark,
    /// A soft ask that yields to an allow in any file.
    AskUnlessAllowed,
    /// A soft ask that also overrides the allows of outer layers.
    SoftAsk,
    /// Runs unasked.
    Allow,
    /// An ask that no grant lifts.
    FirmAsk,
    /// A misspelt decision. It takes no part in the ranking, and holds whatever it matches.
    Misspelt,
    /// A deny whose condition cannot be tested. It holds whatever it might be about, in the same way.
    Untestable,
    /// Refuses.
    Deny,
}

impl Effect {
    /// Whether it holds what it matches.
    pub fn holds(self) -> bool {
        matches!(self, Self::Misspelt | Self::Untestable)
    }
}

/// What a rule is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// A tool. An exact name stands for every name in its row of the tool table.
    Tool(Glob),
    /// One kind of access to a path, by any tool or command.
    Access(Access),
    /// Paths outside the workspace. An allow here only lifts the boundary: the path is then
    /// judged like one inside.
    Outside,
}

/// Which of its target's actions a rule matches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Filter {
    /// All of them: a catch-all.
    Any,
    /// Those whose subject matches, be it a command, a path, a URL or plain text.
    Subject(Glob),
    /// Simple commands, by their parts.
    Command(Box<CommandFilter>),
    /// Calls by named arguments, all of which must match.
    Arguments(Box<ArgumentFilter>),
    /// Calls, or actions of one kind, by the conditions of a `callgate/1` rule.
    Conditions(Arc<Conditions>),
}

/// Conditions on one simple command. An empty one always holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CommandFilter {
    /// The whole command.
    pub command: Option<Glob>,
    /// The program.
    pub executable: Option<Glob>,
    /// A prefix of the words after the program and its leading options.
    pub subcommand: Vec<Glob>,
    /// The words before the first flag or path, program first.
    pub tokens: Vec<Glob>,
    /// More tokens may follow those listed.
    pub more_tokens: bool,
    /// Flags that must all be present.
    pub flags: Vec<Glob>,
    /// Flags that must all be absent.
    pub excluded_flags: Vec<Glob>,
    /// For an allow: the program table must say that the command only reads.
    pub must_only_read: bool,
}

impl CommandFilter {
    /// Its pattern for the whole command, if that is all it has.
    pub fn only_command(&self) -> Option<&Glob> {
        let lists = [&self.subcommand, &self.tokens, &self.flags, &self.excluded_flags];
        let has_parts = self.executable.is_some() || lists.iter().any(|list| !list.is_empty());
        self.command.as_ref().filter(|_| !has_parts && !self.must_only_read)
    }
}

/// Conditions on the arguments of a file, web, search or subagent tool.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ArgumentFilter {
    /// A file tool's path, or where a search looks.
    pub path: Option<Glob>,
    /// The URL fetched.
    pub url: Option<Glob>,
    /// What a search looks for.
    pub pattern: Option<Glob>,
    /// Which files a search includes.
    pub include: Option<Glob>,
    /// The model that a subagent runs on.
    pub model: Option<Glob>,
    /// The type of subagent.
    pub agent: Option<Glob>,
}

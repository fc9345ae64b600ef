//! What a call does, one step at a time.

use std::sync::LazyLock;

use super::tools::{Row, Tool, Tools};
use super::{Address, Place};
use crate::rule::Access;
use crate::shell::{Command, Hazard};

/// One thing that a call does. Each is judged alone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Action<'a> {
    /// The tool whose rules, grants and default apply.
    pub tool: ToolName<'a>,
    pub subject: Subject<'a>,
    pub arguments: Option<&'a Arguments<'a>>,
    pub need: Need,
    pub origin: Origin,
}

/// What an action is done to.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Subject<'a> {
    None,
    Text(&'a str),
    Command(&'a Command<'a>),
    Path(Access, &'a Place<'a>),
    /// A directory that a shell enters, and the `cd` whose allow would cover that.
    Directory(&'a Place<'a>, &'a Command<'a>),
    Url(&'a Address<'a>),
    Hazard(Hazard),
}

/// The named arguments of a search or a subagent.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Arguments<'a> {
    pub path: Option<&'a Place<'a>>,
    pub include: Option<&'a str>,
    pub model: Option<&'a str>,
    pub agent: Option<&'a str>,
}

/// Which soft asks count against an action. A deny or a firm ask always does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Need {
    /// None.
    Nothing,
    /// None beside a command that has or needs an allow; otherwise all.
    Company,
    /// Only that for a path outside the workspace.
    Boundary,
    /// That, and those of rules that name the path.
    Named,
    /// All: it needs an allow.
    Allow,
}

/// How an action comes to be part of its call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// It is what the tool is for.
    Tool,
    /// It is an effect of a shell line, so a catch-all allow of the shell covers it.
    Shell,
    /// It is where the search before it looks.
    Search,
    /// It is the read half of the edit before it, to which no tool's rules apply.
    Edit,
}

/// A tool as a call names it, with its row if the table has one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ToolName<'a> {
    pub sent: &'a str,
    pub tool: Option<&'a Tool>,
    /// The row that was named, where that chose `tool` by a field's value.
    pub chooser: Option<&'a Tool>,
}

static STANDARD: LazyLock<[ToolName<'static>; 3]> = LazyLock::new(|| {
    ["bash", "read_file", "write_file"].map(|sent| ToolName {
        sent,
        tool: Tools::built_in().get(sent),
        chooser: None,
    })
});

impl<'a> ToolName<'a> {
    pub fn shell() -> Self {
        let [shell, ..] = *STANDARD;
        shell
    }

    /// The tool that a file effect is judged as.
    pub fn for_access(access: Access) -> Self {
        let [_, read, write] = *STANDARD;
        if access == Access::Write { write } else { read }
    }

    pub fn canonical(self) -> &'a str {
        self.tool.map_or(self.sent, Tool::name)
    }

    /// The names in its row. Without `aliases`, a built-in row has only its first, by which
    /// compiled rules know it.
    pub fn names(self, aliases: bool) -> impl Iterator<Item = &'a str> + Clone {
        let names = |tool: Option<&'a Tool>| tool.map_or(&[][..], |tool| tool.keys(aliases));
        let alone = self.tool.is_none().then_some(self.sent);
        names(self.tool).iter().chain(names(self.chooser)).map(String::as_str).chain(alone)
    }

    pub fn row(self) -> Option<&'a Row> {
        self.tool.map(|tool| &tool.row)
    }
}

impl<'a> Action<'a> {
    /// An action that is what the tool is for, and needs an allow.
    pub fn new(tool: ToolName<'a>, subject: Subject<'a>) -> Self {
        Self { tool, subject, arguments: None, need: Need::Allow, origin: Origin::Tool }
    }

    /// An access that is judged as `read_file` or `write_file` would be.
    pub fn effect(access: Access, place: &'a Place<'a>, need: Need, origin: Origin) -> Self {
        let action = Self::new(ToolName::for_access(access), Subject::Path(access, place));
        Self { need, origin, ..action }
    }

    /// The path that it touches, and how.
    pub fn path(&self) -> Option<(Access, &'a Place<'a>)> {
        match self.subject {
            Subject::Path(access, place) => Some((access, place)),
            Subject::Directory(place, _) => Some((Access::Chdir, place)),
            _ => None,
        }
    }

    /// The path that it touches, or where its search looks.
    pub fn place(&self) -> Option<&'a Place<'a>> {
        self.path().map(|(_, place)| place).or(self.arguments.and_then(|arguments| arguments.path))
    }

    pub fn command(&self) -> Option<&'a Command<'a>> {
        if let Subject::Command(command) = self.subject { Some(command) } else { None }
    }

    /// Its plain text, and the include, model and agent that go with that.
    pub fn texts(&self) -> [Option<&'a str>; 4] {
        let Arguments { include, model, agent, .. } = self.arguments.copied().unwrap_or_default();
        let text = if let Subject::Text(text) = self.subject { Some(text) } else { None };
        [text, include, model, agent]
    }

    /// The verb and object that describe it.
    pub fn describe(&self) -> (&'static str, &'a str) {
        match self.subject {
            Subject::None | Subject::Hazard(_) => ("use", self.tool.sent),
            Subject::Text(text) => ("use", text),
            Subject::Command(command) => ("run", command.shown()),
            Subject::Path(Access::Write, place) => ("write", place.exact.full),
            Subject::Path(_, place) => ("read", place.exact.full),
            Subject::Directory(place, _) => ("enter", place.exact.full),
            Subject::Url(address) => ("fetch", address.url),
        }
    }
}

//! What the guard, the rules and the defaults say of one action.

use crate::call::{Action, Need, Origin, Place, Subject, ToolName};
use crate::policy::{Asked, Cited, Compiled, Finding, GuardEntry, Match, Order, Query};
use crate::rule::{Access, Effect};
use crate::shell::Command;
use crate::{Policy, Verdict};

/// Weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Outcome {
    /// It needs no allow.
    Free,
    Allow,
    /// A grant or a mode lifts it.
    Soft,
    /// A mode lifts it.
    Firm,
    /// Only a person's approval lifts it.
    Hold,
    Deny,
}

/// Why an action has its outcome.
#[derive(Clone, Copy, Debug)]
pub(super) enum Ground<'a> {
    /// The tool's default.
    Default,
    /// The default deny of files like this.
    Credential(&'static str),
    /// The workspace boundary.
    Outside,
    Rule(Cited<'a>),
    Guard(&'a GuardEntry),
    Grant(Cited<'a>),
    Mode,
    Unreadable(&'a str),
    Repeat(u32),
    Approval,
    AlreadyRun,
    /// With the note of the person who rejected it.
    Rejected(&'a str),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Ruling<'a> {
    pub outcome: Outcome,
    pub ground: Ground<'a>,
    /// It is outside the workspace, so only a grant that names its path lifts it.
    pub is_confined: bool,
}

/// Rules on the actions of one call, in order.
pub(super) struct Judge<'a> {
    pub policy: &'a Policy,
    /// The call's tool.
    pub tool: ToolName<'a>,
    pub is_poll: bool,
    /// Every command of the call, in order of position.
    pub line: &'a [&'a Command<'a>],
    /// The rules that matched and have a message.
    pub messages: Vec<(Order, &'a Compiled)>,
    /// The tool's own rule let the latest action past the workspace boundary.
    pub is_opened: bool,
}

impl Outcome {
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Free | Self::Allow => Verdict::Allow,
            Self::Soft | Self::Firm | Self::Hold => Verdict::Ask,
            Self::Deny => Verdict::Deny,
        }
    }
}

impl<'a> Ruling<'a> {
    pub const FREE: Self = Self::new(Outcome::Free, Ground::Default);

    pub const fn new(outcome: Outcome, ground: Ground<'a>) -> Self {
        Self { outcome, ground, is_confined: false }
    }

    /// The stricter of the two, or the first if neither is.
    pub fn or_stricter(self, other: Self) -> Self {
        if other.outcome > self.outcome { other } else { self }
    }

    /// What the rules found, if they found anything.
    fn of(finding: Finding<'a>) -> Option<Self> {
        let won = finding.winner.map(|winner| {
            let outcome = match winner.rule.effect {
                Effect::AskUnlessAllowed | Effect::SoftAsk => Outcome::Soft,
                Effect::Allow => Outcome::Allow,
                Effect::FirmAsk => Outcome::Firm,
                Effect::Hold => Outcome::Hold,
                Effect::Deny => Outcome::Deny,
            };
            Self::new(outcome, Ground::Rule(winner))
        });
        let held = finding.hold.map(|rule| Self::new(Outcome::Hold, Ground::Rule(rule)));
        won.into_iter().chain(held).reduce(Self::or_stricter)
    }

    /// This, if it is more than a soft ask.
    fn restriction(self) -> Self {
        if self.outcome > Outcome::Soft { self } else { Self::FREE }
    }
}

impl<'a> Judge<'a> {
    pub fn rule(&mut self, action: &Action<'a>) -> Ruling<'a> {
        let guarded = self.policy.guard(action).map_or(Ruling::FREE, |(entry, found)| {
            Ruling::new(
                if found == Match::Yes { Outcome::Deny } else { Outcome::Hold },
                Ground::Guard(entry),
            )
        });
        let ruled = match (action.subject, action.path()) {
            (Subject::Hazard(_), _) => Ruling::FREE,
            (_, Some((_, place))) => self.on_path(action, place),
            _ => self.on_subject(action),
        };
        let ruling = guarded.or_stricter(ruled);
        // A rule about the boundary itself stands, even where the shell may run anything.
        let is_fenced = ruling.is_confined && matches!(ruling.ground, Ground::Rule(_));
        let may_be_waived =
            ruling.outcome == Outcome::Soft && action.origin == Origin::Shell && !is_fenced;
        may_be_waived.then(|| self.waiver(action)).flatten().unwrap_or(ruling)
    }

    fn find(&mut self, action: &Action<'a>, rules: Asked) -> Finding<'a> {
        let messages = &mut self.messages;
        self.policy.find(Query { action, line: self.line, rules }, |order, rule| {
            messages.extend(rule.message.is_some().then_some((order, rule)));
        })
    }

    fn default_of(&self, action: &Action<'a>) -> Ruling<'a> {
        let outcome = match action.tool.row().and_then(|row| row.default) {
            _ if self.is_poll => Outcome::Allow,
            Some(Verdict::Allow) => Outcome::Allow,
            Some(Verdict::Ask) | None => Outcome::Soft,
            Some(Verdict::Deny) => Outcome::Deny,
        };
        Ruling::new(outcome, Ground::Default)
    }

    fn on_subject(&mut self, action: &Action<'a>) -> Ruling<'a> {
        let needs_allow = action.need == Need::Allow;
        let rules = if needs_allow { Asked::All } else { Asked::Naming };
        let finding = self.find(action, rules);
        self.is_opened = finding.opens_path_to_tool;
        let ruling = match Ruling::of(finding) {
            found if needs_allow => found.unwrap_or_else(|| self.default_of(action)),
            found => found.map_or(Ruling::FREE, Ruling::restriction),
        };
        // What may not run in `bash` may not run in another shell tool either.
        let shell = ToolName::shell();
        if action.tool.row().is_some_and(|row| !row.command.is_empty())
            && action.tool.canonical() != shell.sent
        {
            let as_shell = Ruling::of(self.find(&Action { tool: shell, ..*action }, rules));
            return ruling.or_stricter(as_shell.map_or(Ruling::FREE, Ruling::restriction));
        }
        ruling
    }

    fn on_path(&mut self, action: &Action<'a>, place: &Place<'a>) -> Ruling<'a> {
        let has_tool = action.origin != Origin::Edit && matches!(action.subject, Subject::Path(..));
        let finding = self.find(action, if has_tool { Asked::All } else { Asked::Access });
        let is_opened = finding.opens_path
            || (self.is_opened && matches!(action.origin, Origin::Edit | Origin::Search));
        if action.origin == Origin::Tool {
            self.is_opened = finding.opens_path_to_tool;
        }

        let reads_content = has_tool
            && matches!(action.subject, Subject::Path(Access::Read, _))
            && action.tool.row().is_some_and(|row| !row.read.is_empty());
        let secret = reads_content.then(|| credential(place)).flatten();
        let is_named = finding.winner.is_some_and(|winner| !winner.rule.is_catch_all);
        let mut ruling = match Ruling::of(finding) {
            found if action.need == Need::Allow => found.unwrap_or_else(|| self.default_of(action)),
            Some(found) if action.need == Need::Named && is_named => found,
            // A table that asks in place of the credential deny must not let `cat` read unasked.
            Some(found) if action.need != Need::Nothing && secret.is_some() => found,
            found => found.map_or(Ruling::FREE, Ruling::restriction),
        };
        if let Some(denied) = secret.filter(|_| !finding.replaces_default) {
            ruling = ruling.or_stricter(denied);
        }
        if place.is_inside() {
            return ruling;
        }

        let boundary = Ruling::of(self.find(action, Asked::Outside));
        ruling = ruling.or_stricter(boundary.map_or(Ruling::FREE, Ruling::restriction));
        let is_lifted = boundary.map_or(is_opened, |boundary| boundary.outcome == Outcome::Allow);
        if is_lifted || action.need == Need::Nothing {
            return ruling;
        }
        let ask = boundary.unwrap_or(Ruling::new(Outcome::Soft, Ground::Outside));
        Ruling { is_confined: true, ..ask }.or_stricter(ruling)
    }

    /// The allow of the shell tool that covers an effect of its line, if there is one.
    fn waiver(&mut self, effect: &Action<'a>) -> Option<Ruling<'a>> {
        let action = covering(effect, self.tool);
        Ruling::of(self.find(&action, Asked::All)).filter(|ruling| ruling.outcome == Outcome::Allow)
    }
}

/// The action whose allow covers an effect of a shell line: the `cd` for a directory, and for a
/// file only a catch-all.
pub(super) fn covering<'a>(effect: &Action<'a>, shell: ToolName<'a>) -> Action<'a> {
    match effect.subject {
        Subject::Directory(_, command) => Action::new(shell, Subject::Command(command)),
        _ => Action::new(shell, Subject::None),
    }
}

/// The default deny on reading this file, if it looks like one that holds credentials.
fn credential(place: &Place<'_>) -> Option<Ruling<'static>> {
    let pattern = match place.folded.in_workspace.unwrap_or(place.folded.full) {
        path if path.ends_with(".env.example") => return None,
        path if path.ends_with(".env") => "*.env",
        path if path.ends_with(".pem") => "*.pem",
        path if path.contains(".env.") => "*.env.*",
        _ => return None,
    };
    Some(Ruling::new(Outcome::Deny, Ground::Credential(pattern)))
}

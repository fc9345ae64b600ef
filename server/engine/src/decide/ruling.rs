//! What is said of one action, and why.

use callgate_model::{Action, Caution, Subject};

use super::past::UnknownPast;
use super::roles::Duty;
use super::sets::InSet;
use crate::call::Tool;
use crate::decision::Verdict;
use crate::policy::{Cited, Finding, GuardEntry};
use crate::rule::Effect;

/// Weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Outcome {
    /// It needs no allow.
    Free,
    Allow,
    /// A grant or a mode lifts it.
    SoftAsk,
    /// A mode lifts it.
    FirmAsk,
    /// Only a person's approval lifts it.
    Hold,
    Deny,
}

/// Why an action, or a whole call, has its outcome.
#[derive(Clone, Copy, Debug)]
pub(super) enum Basis<'a> {
    /// The tool's default.
    Default,
    /// The default deny of files like this.
    Credential(&'static str),
    /// The workspace boundary.
    Outside,
    Caution(Caution),
    Rule(Cited<'a>),
    Guard(&'a GuardEntry),
    /// What is said of one file of a set.
    InSet(&'a InSet<'a>),
    Grant(Cited<'a>),
    Mode,
    Unreadable(&'a str),
    Repeat(u32),
    UnknownPast(&'a UnknownPast<'a>),
    Approval,
    AlreadyRun,
    /// With the note of the person who rejected it.
    Rejected(&'a str),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Ruling<'a> {
    pub outcome: Outcome,
    pub basis: Basis<'a>,
    /// It is outside the workspace, so only a grant that names its path lifts it.
    pub is_outside: bool,
}

/// An action with its ruling.
#[derive(Clone, Copy, Debug)]
pub(super) struct RuledAction<'a> {
    pub action: &'a Action<'a>,
    pub duty: Duty,
    /// The tool whose rules, grants and default apply to it, if any tool's do.
    pub tool: Option<&'a Tool<'a>>,
    pub ruling: Ruling<'a>,
    /// A soft ask that is no catch-all matches it, whether or not that is the ruling's basis.
    pub has_narrow_ask: bool,
}

impl Outcome {
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Free | Self::Allow => Verdict::Allow,
            Self::SoftAsk | Self::FirmAsk | Self::Hold => Verdict::Ask,
            Self::Deny => Verdict::Deny,
        }
    }
}

impl<'a> Ruling<'a> {
    pub const FREE: Self = Self::new(Outcome::Free, Basis::Default);

    pub const fn new(outcome: Outcome, basis: Basis<'a>) -> Self {
        Self { outcome, basis, is_outside: false }
    }

    /// What the rules found, if they found anything.
    pub fn of(finding: &Finding<'a>) -> Option<Self> {
        let won = finding.winner.map(|winner| {
            let outcome = match winner.rule.effect {
                Effect::Mark => Outcome::Free,
                Effect::AskUnlessAllowed | Effect::SoftAsk => Outcome::SoftAsk,
                Effect::Allow => Outcome::Allow,
                Effect::FirmAsk => Outcome::FirmAsk,
                Effect::Misspelt | Effect::Untestable => Outcome::Hold,
                Effect::Deny => Outcome::Deny,
            };
            Self::new(outcome, Basis::Rule(winner))
        });
        let Some(held) = finding.hold else { return won };
        Some(won.unwrap_or(Self::FREE).or_stricter(Self::new(Outcome::Hold, Basis::Rule(held))))
    }

    /// What the rules found, if that is more than a soft ask.
    pub fn restriction_in(finding: &Finding<'a>) -> Self {
        Self::of(finding).filter(|found| found.outcome > Outcome::SoftAsk).unwrap_or(Self::FREE)
    }

    /// The rule behind it, be that about the action or about a file of its set.
    pub fn cited(&self) -> Option<Cited<'a>> {
        match self.basis {
            Basis::Rule(cited) => Some(cited),
            Basis::InSet(set) => set.ruling.cited(),
            _ => None,
        }
    }

    /// The stricter of the two, or the first if neither is.
    pub fn or_stricter(self, other: Self) -> Self {
        if other.outcome > self.outcome { other } else { self }
    }
}

/// The subject whose allow covers a file or a directory of a shell line: for a directory its `cd`,
/// and for a file the shell as a whole, which only a catch-all matches.
pub(super) fn shell_cover<'a>(action: &Action<'a>) -> Subject<'a> {
    match (action.subject, action.parent) {
        (Subject::Path(callgate_model::Access::Chdir, _), Some(cd)) => cd,
        _ => Subject::Tool,
    }
}

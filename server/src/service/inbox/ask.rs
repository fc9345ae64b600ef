//! An ask as a reviewer sees it, and what can become of one.

use std::sync::Arc;
use std::time::SystemTime;

use callgate_engine::{Cause, Principal, RuleRef, Suggestion, Verdict};
use serde::{Deserialize, Serialize};

/// What an ask takes besides its text: its frame, and its rows in the inbox's tables.
pub const ASK_OVERHEAD: usize = 1024;
/// What an item of a list takes besides its text.
const ITEM_BYTES: usize = 128;

/// Counts the changes to one tenant's inbox. An ask's position is that of the change that added it.
pub type Position = u64;

/// A call that waits for a reviewer, with its credentials masked. The API describes each field.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ask {
    pub decision_id: String,
    pub session: String,
    pub profile: String,
    pub agent: String,
    pub principal: Option<Principal>,
    pub workspace: String,
    pub cwd: String,
    pub tool: String,
    pub input_json: String,
    pub input_cut: bool,
    pub input_masked: bool,
    pub cause: Cause,
    pub reason: String,
    pub rule: Option<RuleRef>,
    pub trace: Vec<AskStep>,
    pub suggestions: Vec<Suggestion>,
    pub created: SystemTime,
    pub expires: SystemTime,
}

/// One action of the call, and what decided it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AskStep {
    pub action: String,
    pub subject: String,
    pub verdict: Verdict,
    pub cause: Cause,
    pub rule: Option<RuleRef>,
}

/// Why an ask is not in the inbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Approved,
    Rejected,
    /// Its time ran out, or its session ended.
    Expired,
    /// It was lost or never there, or its call no longer asks. Deciding the call again settles it.
    Withdrawn,
}

/// Something that happened to a tenant's inbox.
#[derive(Clone, Debug)]
pub enum Change {
    Added(Arc<Ask>),
    Ended { ending: Ending, session: String, decision_id: String },
}

/// Which asks to take out of a tenant's inbox.
#[derive(Clone, Copy)]
pub enum Selection<'a> {
    Ask {
        session: &'a str,
        decision_id: &'a str,
    },
    /// The ask of the call with this key, whatever its id.
    Call {
        session: &'a str,
        key: u64,
    },
    Session(&'a str),
    All,
}

/// Which asks to read, oldest first.
#[derive(Clone, Copy)]
pub struct Range {
    pub after: Position,
    pub up_to: Position,
    pub count: usize,
    /// A page ends with the ask that reaches this size.
    pub bytes: usize,
}

/// Some of a tenant's asks.
#[derive(Default)]
pub struct Page {
    pub asks: Vec<Arc<Ask>>,
    /// What the next page comes after. None on the last.
    pub next: Option<Position>,
    /// The inbox's latest change when the page was read.
    pub position: Position,
}

/// What the inbox knows of one ask.
#[derive(Default)]
pub struct Sighting {
    /// None if it is not there.
    pub expires: Option<SystemTime>,
    /// The inbox's latest change when it looked.
    pub position: Position,
}

impl Ask {
    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        let names = [&self.decision_id, &self.session, &self.profile, &self.agent, &self.tool];
        let texts = [&self.workspace, &self.cwd, &self.input_json, &self.reason];
        let mut bytes = ASK_OVERHEAD + self.rule.as_ref().map_or(0, RuleRef::size);
        for text in names.into_iter().chain(texts) {
            bytes += text.len();
        }
        if let Some(principal) = &self.principal {
            let items = principal.roles.len() + principal.attributes.len();
            bytes += principal.size() + ITEM_BYTES * items;
        }
        for each in &self.suggestions {
            bytes += ITEM_BYTES + each.tool.len() + each.pattern.len() + each.narrow_pattern.len();
        }
        bytes + self.trace.iter().map(AskStep::bytes).sum::<usize>()
    }
}

impl AskStep {
    pub(super) fn bytes(&self) -> usize {
        ITEM_BYTES + self.subject.len() + self.rule.as_ref().map_or(0, RuleRef::size)
    }
}

impl Ending {
    pub(super) const ALL: [Self; 4] =
        [Self::Approved, Self::Rejected, Self::Expired, Self::Withdrawn];

    /// What metrics and the shared store call it.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Approved => "approved",
            Self::Rejected => "rejected",
            Self::Expired => "expired",
            Self::Withdrawn => "withdrawn",
        }
    }
}

impl Change {
    /// About how much memory it holds.
    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Added(ask) => ask.bytes(),
            Self::Ended { session, decision_id, .. } => {
                ITEM_BYTES + session.len() + decision_id.len()
            }
        }
    }
}

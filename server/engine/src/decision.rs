//! What a caller is told.

use callgate_model::sets::Look;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The answer, ordered so that `max` gives the strictest.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// Run the call.
    Allow,
    /// Run it only if a person agrees.
    Ask,
    /// Do not run it.
    Deny,
}

impl Verdict {
    /// `allow`, `ask` or `deny`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Ask => "ask",
            Self::Deny => "deny",
        }
    }
}

/// The step that settled a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// A rule in a policy file.
    Rule,
    /// A built-in default, the workspace boundary included.
    Default,
    /// The guard's list of irreversible commands.
    Guard,
    /// A grant made in this session.
    Grant,
    /// yolo or bypass lifted an ask.
    Mode,
    /// Held: the same call, once too often in this turn.
    Repeat,
    /// Held: what the call would do cannot be told from its text.
    Unreadable,
    /// Held: the call matches an entry whose decision is misspelt.
    MisspeltRule,
    /// A person approved this call once.
    Approval,
    /// An ask that nobody can answer.
    Headless,
    /// A person rejected this call.
    Rejected,
    /// This call was approved once, and another request has spent the approval.
    AlreadyRun,
    /// Held: it depends on a session's past that is not known, or could not be added to that past.
    UnknownPast,
}

/// A verdict with its grounds. Text from the call is quoted with control characters escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision {
    /// The answer.
    pub verdict: Verdict,
    /// The step that settled it.
    pub cause: Cause,
    /// Why, in words fit for a person or a model. An ask names all that needs approval.
    pub reason: String,
    /// Where `reason` quotes the call, in order. Only there can it hold file contents.
    pub quotations: Vec<std::ops::Range<usize>>,
    /// The rule, default or guard entry behind it.
    pub rule: Option<RuleRef>,
    /// Reminders from the matching rules that share the verdict.
    pub messages: Vec<String>,
    /// Grants that together would allow the call. Empty unless the verdict is ask.
    pub suggestions: Vec<Suggestion>,
    /// The ask comes only from catch-alls, defaults or the workspace boundary, and yolo is permitted.
    /// So it may be left to the agent's own prompt, rules and modes.
    pub deferrable: bool,
    /// Each action and what decided it, when the request asked to explain.
    pub trace: Vec<Step>,
    /// What the caller should look for on its disk. If there are any, nothing has been decided.
    pub looks: Vec<Look>,
    /// Set only where the shadow rules would change the verdict.
    pub shadow: Option<Shadow>,
}

impl Decision {
    /// One with nothing but its reason.
    pub(crate) fn new(verdict: Verdict, cause: Cause, reason: String) -> Self {
        Self {
            verdict,
            cause,
            reason,
            quotations: Vec::new(),
            rule: None,
            messages: Vec::new(),
            suggestions: Vec::new(),
            deferrable: false,
            trace: Vec::new(),
            looks: Vec::new(),
            shadow: None,
        }
    }
}

/// What would have been decided if the shadow rules were enforced.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shadow {
    /// The verdict that the call would have had.
    pub verdict: Verdict,
    /// The rule behind it.
    pub rule: Option<RuleRef>,
    /// Why.
    pub reason: String,
    /// Where `reason` quotes the call, in order.
    pub quotations: Vec<std::ops::Range<usize>>,
}

/// Where a rule is written.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RuleRef {
    /// The file, as named to [`Layer::load`](crate::Layer::load), or `built-in`.
    pub file: String,
    /// The place within it.
    pub location: String,
    /// The rule, on one line.
    pub text: String,
}

impl RuleRef {
    /// Its text in bytes.
    pub fn size(&self) -> usize {
        self.file.len() + self.location.len() + self.text.len()
    }
}

/// A grant to offer at a prompt.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Suggestion {
    /// The tool to grant.
    pub tool: String,
    /// The usual pattern, such as `git *`.
    pub pattern: String,
    /// A tighter one, such as `git status *`.
    pub narrow_pattern: String,
}

/// One action of a call, and what decided it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    /// `run`, `read`, `write`, `enter`, `fetch` or `use`; or `shadow` for what a shadow rule would
    /// have decided of one of those.
    pub action: &'static str,
    /// The command, normalised path, URL or tool.
    pub subject: String,
    /// This action's verdict, before repeats, approvals and headless.
    pub verdict: Verdict,
    /// The step that settled it.
    pub cause: Cause,
    /// The rule behind it. None where the action needs no allow.
    pub rule: Option<RuleRef>,
}

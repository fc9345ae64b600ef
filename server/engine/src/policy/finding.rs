//! A question to the rules about one subject, and what they say.

use crate::call::Tool;
use crate::condition::Doubt;
use crate::decision::RuleRef;
use crate::matcher::PreparedSubject;
use crate::rule::{Effect, Rule};

/// A question to the rules about one subject.
#[derive(Clone, Copy)]
pub(crate) struct Query<'q, 'a> {
    pub subject: &'q PreparedSubject<'a>,
    /// The tool whose rules are asked, if any tool's are.
    pub tool: Option<&'q Tool<'q>>,
    pub rules: RuleSet,
}

/// Which rules a query is put to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RuleSet {
    /// Those about the query's tool, and about its subject's kind of access.
    All,
    /// The same without the catch-alls that restrict, which spare an action that needs no allow.
    Narrow,
    /// The same without the patterns that start with `*`. It is for a guess at part of a command,
    /// where those have had their say on the whole.
    Anchored,
    /// Those about paths outside the workspace.
    Outside,
}

/// A rule with the name of its file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cited<'a> {
    pub file: &'a str,
    pub rule: &'a Rule,
    /// What is in doubt of a `callgate/1` rule, if anything is.
    pub doubt: Option<&'a Doubt<'a>>,
}

/// What the rules say of a subject.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Finding<'a> {
    pub winner: Option<Cited<'a>>,
    /// A rule that matches and holds, or a deny or firm ask that would win if an unknown word let it.
    pub hold: Option<Cited<'a>>,
    /// A soft ask that is no catch-all matches, whether or not it wins.
    pub has_narrow_ask: bool,
    /// The built-in credential denies do not apply.
    pub replaces_default: bool,
    /// An allow is about more than a form of a command that only reads.
    pub covers_writes: bool,
    /// An allow names the path by an absolute or `~` pattern.
    pub opens_path: bool,
    /// That allow is about the tool, not just this kind of access.
    pub opens_path_to_tool: bool,
}

impl<'a> Cited<'a> {
    pub fn new(file: &'a str, rule: &'a Rule) -> Self {
        Self { file, rule, doubt: None }
    }

    /// Whether it is a deny that is in doubt only because something is unknown, and so holds the call.
    pub fn only_holds(self) -> bool {
        self.rule.effect == Effect::Deny && self.doubt.is_some_and(|doubt| doubt.why.is_unknown())
    }

    pub fn to_ref(self) -> RuleRef {
        let Self { file, rule, .. } = self;
        RuleRef { file: file.into(), location: (*rule.location).into(), text: (*rule.text).into() }
    }
}

impl Finding<'_> {
    pub fn effect(&self) -> Option<Effect> {
        self.winner.map(|winner| winner.rule.effect)
    }

    /// Across the files of one layer, the strongest wins.
    pub fn beside(self, other: Self) -> Self {
        Self {
            winner: if other.effect() > self.effect() { other.winner } else { self.winner },
            hold: self.hold.or(other.hold),
            has_narrow_ask: self.has_narrow_ask || other.has_narrow_ask,
            replaces_default: self.replaces_default || other.replaces_default,
            covers_writes: self.covers_writes || other.covers_writes,
            opens_path: self.opens_path || other.opens_path,
            opens_path_to_tool: self.opens_path_to_tool || other.opens_path_to_tool,
        }
    }

    /// So it does across layers, except that an ask written in an inner one beats an outer allow.
    pub fn around(self, inner: Self) -> Self {
        let both = self.beside(inner);
        match (self.effect(), inner.effect()) {
            (Some(Effect::Allow), Some(Effect::SoftAsk)) => {
                Self { hold: both.hold, replaces_default: both.replaces_default, ..inner }
            }
            _ => both,
        }
    }

    /// Only its deny, firm ask or hold.
    pub fn restriction(self) -> Self {
        let winner = self.winner.filter(|winner| winner.rule.effect > Effect::Allow);
        Self { winner, hold: self.hold, ..Self::default() }
    }
}

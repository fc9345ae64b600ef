//! A session's grants.

use super::ruling::covering;
use crate::call::{Action, Origin, Subject, ToolName};
use crate::policy::{Asked, Cited, File, Query};
use crate::rule::{Effect, Filter, Glob, Rule, Syntax, Target};
use crate::shell::Command;

/// A session's grants, compiled. A grant matches as an allow rule does.
#[derive(Debug, Default)]
pub struct Grants(File);

/// A grant that could never match.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("grants[{index}].{field}: {problem}")]
pub struct InvalidGrant {
    /// Its place in the list.
    pub index: usize,
    /// `tool` or `pattern`.
    pub field: &'static str,
    /// What is wrong with it.
    pub problem: String,
}

impl Grants {
    /// Compiles `(tool, pattern)` pairs.
    pub fn new<'a>(
        grants: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self, InvalidGrant> {
        let rules = grants.into_iter().enumerate().map(|(index, (tool, pattern))| {
            let glob = |field, text: &str| {
                let glob = Glob::new(text, Syntax::Wildcard);
                let checked = if text.is_empty() {
                    Err("is required".into())
                } else {
                    glob.check(&crate::Budget::for_policy())
                };
                checked.map(|()| glob).map_err(|problem| InvalidGrant { index, field, problem })
            };
            Ok(Rule {
                effect: Effect::Allow,
                target: Target::Tool(glob("tool", tool)?),
                filter: if pattern == "*" {
                    Filter::Any
                } else {
                    Filter::Subject(glob("pattern", pattern)?)
                },
                rank: 0,
                replaces_default: false,
                message: None,
                location: tool.into(),
                text: pattern.into(),
            })
        });
        Ok(Self(File::new("session", rules.collect::<Result<_, _>>()?)))
    }

    /// The grant that lifts a soft ask on an action of a call to `tool`.
    pub(super) fn lifting<'a>(
        &self,
        action: &Action<'a>,
        is_confined: bool,
        tool: ToolName<'a>,
        line: &[&'a Command<'a>],
    ) -> Option<Cited<'_>> {
        let find =
            |action: &Action<'a>| self.0.find(Query { action, line, rules: Asked::All }, |_, _| {});
        let own = (!matches!(action.subject, Subject::Directory(..))).then(|| find(action));
        let own = own
            .filter(|finding| finding.opens_path || !is_confined)
            .and_then(|finding| finding.winner);
        own.or_else(|| {
            (action.origin == Origin::Shell).then(|| find(&covering(action, tool)).winner)?
        })
    }
}

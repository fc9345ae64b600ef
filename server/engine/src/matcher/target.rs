//! Matches what a rule is about: a tool, or a kind of access.

use callgate_model::{Access, Budget, Text};
use smol_str::SmolStr;

use super::SubjectKinds;
use crate::call::{Tool, ToolTable};
use crate::pattern::{Pattern, Strictness};
use crate::rule::Target;

/// A [`Target`], compiled.
#[derive(Debug)]
pub(crate) enum TargetMatcher {
    /// A built-in tool by the first name of its row, or any other by its own.
    Tool(SmolStr),
    Tools(Pattern),
    Access(Access),
    Outside,
}

impl TargetMatcher {
    /// Also says what kinds of subject it can meet, as far as the built-in table tells.
    pub fn new(target: &Target, budget: &Budget) -> (Self, SubjectKinds) {
        let built_in = ToolTable::built_in();
        match target {
            Target::Tool(glob) if glob.is_literal() => {
                let kinds = built_in
                    .get(&glob.text)
                    .map_or(SubjectKinds::ALL, |named| SubjectKinds::of(&named.row));
                (Self::Tool(built_in.key_of(&glob.text).into()), kinds)
            }
            Target::Tool(glob) => (Self::Tools(Pattern::new(glob, budget)), SubjectKinds::ALL),
            Target::Access(access) => (Self::Access(*access), SubjectKinds::PATH),
            Target::Outside => (Self::Outside, SubjectKinds::PATH),
        }
    }

    pub fn is_about_tools(&self) -> bool {
        matches!(self, Self::Tool(_) | Self::Tools(_))
    }

    /// Whether it is about `tool`, as the layer at `depth` knows that. A wildcard allow matches the
    /// name as sent; a wildcard deny or ask, any name.
    pub fn matches_tool(
        &self,
        tool: &Tool<'_>,
        depth: usize,
        strictness: Strictness,
        budget: &Budget,
    ) -> bool {
        let is_match = match (self, strictness) {
            (Self::Tool(key), _) => {
                tool.any_key(depth, &mut |name| budget.charge(8).is_err() || name == &**key)
            }
            (Self::Tools(names), Strictness::Strict) => names.matches(Text::new(tool.sent), budget),
            (Self::Tools(names), Strictness::Generous) => tool.any_name(depth, &mut |name| {
                names.matches(Text::new(name), budget) || budget.is_empty()
            }),
            (Self::Access(_) | Self::Outside, _) => false,
        };
        // An empty budget ends the search as a match would.
        is_match && !budget.is_empty()
    }
}

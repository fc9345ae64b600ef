//! Matches what a rule is about: a tool, or a kind of access.

use callgate_model::{Access, Budget, Text};
use smol_str::SmolStr;

use super::SubjectKinds;
use crate::call::{McpName, Tool, ToolTable, has_mcp_prefix};
use crate::pattern::{Alternative, Pattern, Strictness};
use crate::rule::Target;

/// What it costs to compare two spellings of a name, or to make one, besides its text.
const SPELLING_STEPS: usize = 32;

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
    pub fn new(target: &Target, budget: &Budget) -> Self {
        match target {
            Target::Tool(glob) if glob.is_literal() => {
                Self::Tool(ToolTable::built_in().key_of(&glob.text).into())
            }
            Target::Tool(glob) => Self::Tools(Pattern::new(glob, budget)),
            Target::Access(access) => Self::Access(*access),
            Target::Outside => Self::Outside,
        }
    }

    /// The kinds of subject that it can meet, as far as the built-in table tells.
    pub fn kinds(&self) -> SubjectKinds {
        match self {
            Self::Tool(key) => {
                let named = ToolTable::built_in().get(key);
                named.map_or(SubjectKinds::ALL, |named| SubjectKinds::of(&named.row))
            }
            Self::Tools(_) => SubjectKinds::ALL,
            Self::Access(_) | Self::Outside => SubjectKinds::PATH,
        }
    }

    pub fn is_about_tools(&self) -> bool {
        matches!(self, Self::Tool(_) | Self::Tools(_))
    }

    /// Whether it is about `tool`, as the layer at `depth` knows that.
    pub fn matches_tool(
        &self,
        tool: &Tool<'_>,
        depth: usize,
        strictness: Strictness,
        budget: &Budget,
    ) -> bool {
        let is_match = self.matches_name(tool, depth, strictness, budget)
            || (tool.may_be_mcp && self.matches_spelling(tool.sent, strictness, budget));
        // An empty budget ends the search as a match would.
        is_match && !budget.is_empty()
    }

    /// Whether a match with `tool` rests on a spelling that may be another tool's.
    pub fn is_in_doubt(&self, tool: &Tool<'_>, depth: usize, budget: &Budget) -> bool {
        tool.may_be_mcp
            && self.is_about_tools()
            && !self.matches_name(tool, depth, Strictness::Generous, budget)
            && !self.matches_spelling(tool.sent, Strictness::Strict, budget)
    }

    /// A wildcard allow matches the name as sent; a wildcard deny or ask, any name.
    fn matches_name(
        &self,
        tool: &Tool<'_>,
        depth: usize,
        strictness: Strictness,
        budget: &Budget,
    ) -> bool {
        match (self, strictness) {
            (Self::Tool(key), _) => {
                tool.any_key(depth, &mut |name| budget.charge(8).is_err() || name == &**key)
            }
            (Self::Tools(names), Strictness::Strict) => names.matches(Text::new(tool.sent), budget),
            (Self::Tools(names), Strictness::Generous) => {
                let mut matches =
                    |name| names.matches(Text::new(name), budget) || budget.is_empty();
                // Its rows may all have it in another spelling.
                tool.any_name(depth, &mut matches) || (tool.may_be_mcp && matches(tool.sent))
            }
            (Self::Access(_) | Self::Outside, _) => false,
        }
    }

    /// Whether it names the MCP tool that was `sent`, in another agent's spelling.
    fn matches_spelling(&self, sent: &str, strictness: Strictness, budget: &Budget) -> bool {
        match self {
            Self::Tool(name) => {
                budget.charge(SPELLING_STEPS + name.len() + sent.len()).is_ok()
                    && McpName::new(name).names(&McpName::new(sent), strictness)
                    && ToolTable::built_in().may_be_mcp(name)
            }
            Self::Tools(names) => {
                let called = McpName::new(sent);
                if covers_respelt(names, &called, strictness, budget) {
                    return true;
                }
                let dashed = called.with_dashes().filter(|_| strictness == Strictness::Generous);
                dashed
                    .is_some_and(|it| covers_respelt(names, &McpName::new(&it), strictness, budget))
            }
            Self::Access(_) | Self::Outside => false,
        }
    }

    /// The first word of each MCP server that it names after a prefix. A call may have no prefix.
    pub fn server_words(&self) -> Vec<String> {
        let starts = match self {
            Self::Tool(name) if has_mcp_prefix(name) => vec![name.as_str()],
            Self::Tools(names) => names.alternatives().map(Alternative::prefix).collect(),
            _ => Vec::new(),
        };
        let prefixed = starts.into_iter().filter(|start| has_mcp_prefix(start));
        prefixed.filter_map(|start| McpName::new(start).first_word().map(String::from)).collect()
    }
}

/// Whether a pattern matches the `called` MCP tool, once that is spelt as the pattern is.
fn covers_respelt(
    names: &Pattern,
    called: &McpName<'_>,
    strictness: Strictness,
    budget: &Budget,
) -> bool {
    for alternative in names.paid_alternatives(budget) {
        let start = alternative.prefix();
        if budget.charge(SPELLING_STEPS + start.len()).is_err() {
            return false;
        }
        let matches = |name: &str| {
            budget.charge(SPELLING_STEPS + name.len()).is_ok()
                && alternative.matches(Text::new(name), budget)
        };
        if McpName::new(start).starts_pattern_for(called, strictness, &matches)
            && (strictness == Strictness::Generous || !may_be_for_built_in(start, budget))
        {
            return true;
        }
    }
    false
}

/// Whether a pattern that starts so may be meant for built-in tools, as `git_*` is.
fn may_be_for_built_in(start: &str, budget: &Budget) -> bool {
    let mut names = ToolTable::built_in().rows().flat_map(|row| row.names());
    !has_mcp_prefix(start) && names.any(|name| budget.charge(4).is_err() || name.starts_with(start))
}

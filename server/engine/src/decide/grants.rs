//! A session's grants.

use std::sync::OnceLock;

use callgate_model::{Budget, Role, Subject};

use super::ruling::{RuledAction, shell_cover};
use crate::call::{MAX_LAYERS, Tool};
use crate::matcher::{
    LinePattern, Match, MatchContext, Matcher, PreparedSubject, Reader, SubjectKinds, TargetMatcher,
};
use crate::pattern::{Glob, Strictness, Syntax, compile_once};
use crate::policy::Cited;
use crate::rule::{Effect, Filter, Rule, Target};

/// What it costs to try a grant, besides its patterns.
const GRANT_STEPS: usize = 16;

/// A session's grants. A grant matches as an allow rule does.
#[derive(Debug, Default)]
pub struct Grants(Vec<CompiledGrant>);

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

/// A grant, which is compiled when a call first needs it, on that call's budget.
#[derive(Debug)]
struct CompiledGrant {
    rule: Rule,
    target: OnceLock<TargetMatcher>,
    /// For a command, a path, a URL and anything else.
    matchers: [OnceLock<Box<[Matcher]>>; 4],
}

impl Grants {
    /// Takes `(tool, pattern)` pairs.
    pub fn new<'a>(
        grants: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self, InvalidGrant> {
        let mut compiled = Vec::new();
        for (index, (tool, pattern)) in grants.into_iter().enumerate() {
            for (field, text) in [("tool", tool), ("pattern", pattern)] {
                if text.is_empty() {
                    return Err(InvalidGrant { index, field, problem: "is required".into() });
                }
            }
            compiled.push(CompiledGrant::new(tool, pattern));
        }
        Ok(Self(compiled))
    }

    /// The grant that lifts a soft ask on an action of a call to the tool `called`.
    pub(super) fn lifting<'s>(
        &self,
        ruled: &RuledAction<'s>,
        called: &Tool<'_>,
        context: &'s MatchContext<'s>,
    ) -> Option<Cited<'_>> {
        let find = |subject, tool: &Tool<'_>, must_name_path| {
            let subject = PreparedSubject::new(subject, context);
            let mut paid =
                self.0.iter().take_while(|_| context.scratch.charge(GRANT_STEPS).is_ok());
            let found = paid.find(|grant| {
                grant.is_for(tool, context.scratch.budget) && grant.covers(&subject, must_name_path)
            });
            found.map(|grant| Cited::new("session", &grant.rule))
        };
        // A grant to edit a file covers the read that is part of the edit.
        let tool = if ruled.action.role == Role::Edited { Some(called) } else { ruled.tool };
        let own = tool.and_then(|tool| find(ruled.action.subject, tool, ruled.ruling.is_outside));
        if own.is_some() || !ruled.duty.is_covered_by_shell {
            return own;
        }
        find(shell_cover(ruled.action), called, false)
    }
}

impl CompiledGrant {
    fn new(tool: &str, pattern: &str) -> Self {
        let target = Target::Tool(Glob::new(tool, Syntax::Wildcard));
        let rule = Rule::new(Effect::Allow, target, filter_of(pattern), tool, pattern);
        Self { rule, target: OnceLock::new(), matchers: Default::default() }
    }

    fn is_for(&self, tool: &Tool<'_>, budget: &Budget) -> bool {
        let target =
            compile_once(&self.target, budget, || TargetMatcher::new(&self.rule.target, budget));
        target
            .is_some_and(|target| target.matches_tool(tool, MAX_LAYERS, Strictness::Strict, budget))
    }

    fn covers(&self, prepared: &PreparedSubject<'_>, must_name_path: bool) -> bool {
        let [command, path, url, other] = &self.matchers;
        let slot = match prepared.subject {
            Subject::Command(_) => command,
            Subject::Path(..) => path,
            Subject::Url(_) => url,
            _ => other,
        };
        let budget = prepared.context.scratch.budget;
        let matchers = compile_once(slot, budget, || compile(&self.rule.filter, prepared).into());
        matchers
            .is_some_and(|matchers| any_covers(&self.rule.text, matchers, prepared, must_name_path))
    }
}

/// Whether a grant of `pattern` would cover a subject. Outside the workspace it must name the path.
pub(super) fn would_cover(
    pattern: &str,
    prepared: &PreparedSubject<'_>,
    must_name_path: bool,
) -> bool {
    let filter = filter_of(pattern);
    if let (Filter::Subject(glob), Some(spelt)) = (&filter, &prepared.spellings)
        && !must_name_path
        && (!spelt.command.is_given_write || is_whole_program(pattern))
        && LinePattern::plainly_allows(glob, spelt)
    {
        return true;
    }
    any_covers(pattern, &compile(&filter, prepared), prepared, must_name_path)
}

/// `sort *` is what a person is offered for `sort -o`, so such a grant covers what is written.
fn is_whole_program(pattern: &str) -> bool {
    pattern.strip_suffix(" *").is_some_and(|program| !program.contains(' '))
}

fn filter_of(pattern: &str) -> Filter {
    if pattern == "*" { Filter::Any } else { Filter::Subject(Glob::new(pattern, Syntax::Wildcard)) }
}

fn compile(filter: &Filter, prepared: &PreparedSubject<'_>) -> Vec<Matcher> {
    let kinds = SubjectKinds::only(prepared.subject);
    let MatchContext { programs, scratch, .. } = *prepared.context;
    Matcher::compile(
        filter,
        kinds,
        Reader { programs, strictness: Strictness::Strict, budget: scratch.budget },
    )
}

fn any_covers(
    pattern: &str,
    matchers: &[Matcher],
    prepared: &PreparedSubject<'_>,
    must_name_path: bool,
) -> bool {
    let budget = prepared.context.scratch.budget;
    matchers.iter().any(|matcher| {
        matcher.matches(prepared) == Match::Yes
            && (!matcher.leaves_out_write(prepared) || is_whole_program(pattern))
            && (!must_name_path || matcher.names_path(prepared.subject, budget))
    })
}

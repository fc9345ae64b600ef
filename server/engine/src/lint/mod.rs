//! Finds rules that do not do what they seem to.
//!
//! The linter has no model of matching of its own. It makes sample calls from a rule and asks the
//! engine what decides them, so a finding holds for whatever the engine really does. Only
//! `conditions` and `tiers` read the conditions of `callgate/1` rules themselves.

mod conditions;
mod denies;
mod risk;
mod runners;
mod samples;
mod shadows;
mod tiers;
mod tools;

pub use denies::live_denies;
use foldhash::{HashMap, HashSet};
pub use risk::is_risky;
use tiers::{Restrictions, Written};

use crate::call::{MAX_LAYERS, Tool};
use crate::decide::decide_without_session;
use crate::format::{self, Diagnostic, Document, Problem, Severity, Source};
use crate::matcher::TargetMatcher;
use crate::policy::Cited;
use crate::rule::Rule;
use crate::{Budget, Context, Decision, Policy, Request, RuleRef};

/// What each sample call may take. A rule that takes more is not looked at.
const SAMPLE_SHARE: usize = 1_000_000;
/// What it costs to make a sample call, besides deciding it.
const SAMPLE_STEPS: usize = 2000;
/// What it costs to file a `callgate/1` rule, or to look through one.
const RULE_STEPS: usize = 200;
/// What it costs to look a tool up in every table, or to compare a field with its rows.
const NAME_STEPS: usize = 200;

/// Warnings about one of the files that `policy` was loaded from. If the budget runs out, the last
/// says so.
pub fn lint(policy: &Policy, file: &str, text: &str, budget: &Budget) -> Vec<Diagnostic> {
    if budget.is_empty() || format::is_settings_file(file) {
        return Vec::new();
    }
    let mut findings = match format::read(file, text, budget) {
        Ok(document) => lint_document(policy, &document, Source::new(file, text), budget),
        Err(_) => Vec::new(),
    };
    if budget.is_empty() {
        let message = "the policy is too large to check whole, so later rules were not looked at";
        findings.push(Diagnostic { severity: Severity::Warning, ..Diagnostic::new(file, message) });
    }
    findings
}

fn lint_document(
    policy: &Policy,
    document: &Document,
    source: Source<'_>,
    budget: &Budget,
) -> Vec<Diagnostic> {
    let rules = Vec::from_iter(document.rules.iter().zip(document.offsets.iter().copied()));
    let by_name = rules.iter().map(|&(rule, at)| ((&*rule.location, &*rule.text), (rule, at)));
    let file_alone = &policy.with_only_file(source.file);
    let conditional = Vec::from_iter(policy.conditional_rules());
    let unsampled = conditional.iter().filter(|it| !samples::can_stand_for(it.rule));
    let unsampled = unsampled.map(|it| (it.file, &*it.rule.location)).collect();
    let linter =
        Linter { policy, file_alone, by_name: by_name.collect(), unsampled, source, budget };

    let faults = faults_in_conditions(&linter, document, &conditional);
    let mut problems = Vec::new();
    // One entry of a file may lower to several rules, of which the first is the plainest.
    let entries = rules.chunk_by(|(a, _), (b, _)| (&a.location, &a.text) == (&b.location, &b.text));
    for &(rule, at) in entries.filter_map(<[_]>::first) {
        let Some(at) = at.filter(|_| !rule.effect.holds()) else { continue };
        if budget.charge(SAMPLE_STEPS + 4 * rule.text.len()).is_err() {
            break;
        }
        let problem = tools::unknown_name(&linter, rule)
            .or_else(|| faults.get(&at).cloned())
            .or_else(|| tools::nothing_to_match(&linter, rule))
            .or_else(|| shadows::never_decides(&linter, rule))
            .or_else(|| shadows::loses_its_plainest_match(&linter, rule))
            .or_else(|| tools::open_to_another_writer(&linter, rule));
        problems.extend(problem.map(|problem| problem.at(at)));
    }
    for table in rules.chunk_by(|(a, _), (b, _)| a.location == b.location) {
        problems.extend(shadows::no_catch_all(&linter, table));
    }
    problems.extend(runners::runs_anything(&linter));

    // A table's entries share their tool's name, and tables may share entries through an anchor.
    let mut seen = HashSet::default();
    let diagnostics = problems.into_iter().map(|problem| linter.source.report(problem));
    diagnostics.filter(|each| seen.insert(each.message.clone())).collect()
}

/// What is wrong with each `callgate/1` rule of a document, by its offset. `all` are the policy's.
fn faults_in_conditions(
    linter: &Linter<'_>,
    document: &Document,
    all: &[Cited<'_>],
) -> HashMap<usize, Problem> {
    let mut faults = HashMap::default();
    let own = document.written().filter(|(_, rule)| rule.conditions().is_some());
    let own = Vec::from_iter(own);
    if own.is_empty() || linter.budget.charge(RULE_STEPS * all.len()).is_err() {
        return faults;
    }
    let restrictions = Restrictions::new(all, linter.budget);
    let enforced = all.iter().filter_map(|it| it.rule.conditions()).filter(|it| !it.shadow);
    let mut labels = Vec::from_iter(enforced.filter_map(|it| it.label.as_deref()));
    labels.sort_unstable();
    labels.dedup();
    for entries in own.chunk_by(|(_, a), (_, b)| a.location == b.location) {
        let rules = &Vec::from_iter(entries.iter().map(|(_, rule)| *rule));
        let Some(&(at, first)) = entries.first() else { continue };
        let Some(conditions) = first.conditions() else { continue };
        if linter.budget.charge(RULE_STEPS + 4 * first.text.len()).is_err() {
            break;
        }
        let written = Written { rules, conditions };
        let fault = conditions::fault(linter, written, &labels)
            .or_else(|| tiers::hidden(linter, written, &restrictions));
        faults.extend(fault.map(|fault| (at, fault)));
    }
    faults
}

/// A rule, and the offset where it is written unless its format only implies it.
type Placed<'a> = (&'a Rule, Option<usize>);

struct Linter<'a> {
    policy: &'a Policy,
    /// Only a file's own rules cancel each other, and a decision may name another file's instead.
    file_alone: &'a Policy,
    source: Source<'a>,
    budget: &'a Budget,
    /// The file's rules by location and text, which is how a decision names them.
    by_name: HashMap<(&'a str, &'a str), Placed<'a>>,
    /// The file and location of each rule that turns on more than a sample call has.
    unsampled: HashSet<(&'a str, &'a str)>,
}

impl<'a> Linter<'a> {
    fn decide(&self, tool: &str, subject: &str) -> Option<Decision> {
        self.decide_by(self.policy, tool, subject)
    }

    fn decide_by(&self, policy: &Policy, tool: &str, subject: &str) -> Option<Decision> {
        let takes_patch = self.policy.tool(tool).row().is_some_and(|row| !row.patch.is_empty());
        let patch = takes_patch.then(|| format!("*** Add File: {subject}\n+\n"));
        let subject = patch.as_deref().unwrap_or(subject);
        let input_json = &self.policy.input_for(tool, subject).unwrap_or("{}".into());
        let context = Context { workspace: "/qz/ws", home: "/qz/home", ..Context::default() };
        let request = Request { tool, input_json, context, explain: true, ..Request::default() };
        self.budget.charge(SAMPLE_STEPS + 8 * input_json.len()).ok()?;
        let sample_budget = Budget::new(SAMPLE_SHARE);
        let decision = decide_without_session(policy, &request, &sample_budget);
        self.budget.charge(sample_budget.spent()).ok()?;
        decision.ok().filter(|_| !sample_budget.ran_out())
    }

    /// The tools of the tables that a rule's wildcard stands for. None if the budget runs out.
    fn tools_matching(&self, rule: &Rule) -> Option<Vec<Tool<'a>>> {
        let (target, mut tools) = (TargetMatcher::new(&rule.target, self.budget), Vec::new());
        for name in self.policy.tool_names() {
            self.budget.charge(NAME_STEPS).ok()?;
            let tool = self.policy.tool(name);
            if target.matches_tool(&tool, MAX_LAYERS, rule.strictness(), self.budget) {
                tools.push(tool);
            }
        }
        (!self.budget.is_empty()).then_some(tools)
    }

    /// The rule that a decision names, if it is in this file.
    fn own(&self, rule: &RuleRef) -> Option<Placed<'a>> {
        let found = self.by_name.get(&(&*rule.location, &*rule.text));
        found.filter(|_| rule.file == self.source.file).copied()
    }

    /// Names a rule so that a reader of this file can find it.
    fn name(&self, rule: &RuleRef) -> String {
        match self.own(rule) {
            Some((_, Some(at))) => {
                format!("`{}` on line {}", rule.text, self.source.position(at).0)
            }
            Some((_, None)) => format!("`{}` ({})", rule.text, rule.location),
            None => format!("`{}` ({}, {})", rule.text, rule.file, rule.location),
        }
    }
}

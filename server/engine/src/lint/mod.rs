//! Finds rules that do not do what they seem to.
//!
//! The linter has no model of matching of its own. It makes sample calls from a rule and asks the
//! engine what decides them, so a finding holds for whatever the engine really does.

mod risk;
mod runners;
mod samples;
mod shadows;
mod tools;

use foldhash::{HashMap, HashSet};
pub use risk::is_risky;
pub use tools::reads_input;

use crate::format::{self, Diagnostic, Fault, Source};
use crate::rule::{Effect, Rule};
use crate::{Budget, Context, Decision, Policy, Request, RuleRef};

/// Warnings about one of the files that `policy` was loaded from.
pub fn lint(policy: &Policy, file: &str, text: &str) -> Vec<Diagnostic> {
    let Ok(document) = format::read(file, text, &Budget::for_policy()) else { return Vec::new() };
    let rules = Vec::from_iter(document.rules.iter().zip(document.offsets.iter().copied()));
    let by_name = rules.iter().map(|&(rule, at)| ((&*rule.location, &*rule.text), (rule, at)));
    let source = Source::new(file, text);
    let linter = Linter { policy, by_name: by_name.collect(), source };

    let mut faults = Vec::new();
    // One entry of a file may lower to several rules, of which the first is the plainest.
    let entries = rules.chunk_by(|(a, _), (b, _)| (&a.location, &a.text) == (&b.location, &b.text));
    for &(rule, at) in entries.filter_map(<[_]>::first) {
        let Some(at) = at.filter(|_| rule.effect != Effect::Hold) else { continue };
        let fault = tools::unknown_name(&linter, rule)
            .or_else(|| odd_space(rule))
            .or_else(|| tools::nothing_to_match(&linter, rule))
            .or_else(|| shadows::never_decides(&linter, rule))
            .or_else(|| shadows::loses_its_plainest_match(&linter, rule))
            .or_else(|| tools::open_to_another_writer(&linter, rule));
        faults.extend(fault.map(|fault| fault.at(at)));
    }
    for table in rules.chunk_by(|(a, _), (b, _)| a.location == b.location) {
        faults.extend(shadows::no_catch_all(&linter, table));
    }
    faults.extend(runners::runs_anything(&linter));

    // A table's entries share their tool's name, and tables may share entries through an anchor.
    let mut seen = HashSet::default();
    let diagnostics = faults.into_iter().map(|fault| linter.source.report(fault));
    diagnostics.filter(|each| seen.insert(each.message.clone())).collect()
}

/// A space that came with text pasted from a page, and that no command will hold.
fn odd_space(rule: &Rule) -> Option<Fault> {
    let space = rule.text.chars().find(|c| matches!(c, '\u{a0}' | '\u{200b}' | '\u{feff}'))?;
    let message = format!("`{}` holds the unseen character U+{:04X}", rule.text, u32::from(space));
    Some(Fault::warning(message).help("type the rule again, with plain spaces"))
}

/// A rule, and the offset where it is written unless its format only implies it.
type Placed<'a> = (&'a Rule, Option<usize>);

struct Linter<'a> {
    policy: &'a Policy,
    source: Source<'a>,
    /// The file's rules by location and text, which is how a decision names them.
    by_name: HashMap<(&'a str, &'a str), Placed<'a>>,
}

impl<'a> Linter<'a> {
    fn decide(&self, tool: &str, subject: &str) -> Option<Decision> {
        let takes_patch = self.policy.tool(tool).row().is_some_and(|row| !row.patch.is_empty());
        let patch = takes_patch.then(|| format!("*** Add File: {subject}\n+\n"));
        let subject = patch.as_deref().unwrap_or(subject);
        let input_json = &self.policy.input_for(tool, subject).unwrap_or("{}".into());
        let context = Context { workspace: "/qz/ws", home: "/qz/home", ..Context::default() };
        let request = Request { tool, input_json, context, explain: true, ..Request::default() };
        self.policy.decide(&request).ok()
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

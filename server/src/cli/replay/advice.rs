//! The few narrow rules that would remove the most prompts.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use callgate_engine::{Decision, Policy, Suggestion, Verdict, lint};
use serde::Serialize;

/// A tool, and a pattern to allow it.
type Allow = (String, String);

/// For each set of allows, how many prompts it would remove.
#[derive(Default)]
pub struct Prompts(BTreeMap<BTreeSet<Allow>, usize>);

#[derive(Serialize)]
pub struct Advice {
    pub tool: String,
    pub pattern: String,
    /// The prompts that it removes, once the advice before it is taken.
    pub prompts: usize,
}

impl Prompts {
    /// Counts a prompt, unless removing it would take an allow that nobody should paste in.
    pub fn add(&mut self, policy: &Policy, decision: &Decision) {
        let mut allows = BTreeSet::new();
        for Suggestion { tool, narrow_pattern, .. } in &decision.suggestions {
            let pattern = with_task(narrow_pattern, decision).unwrap_or(narrow_pattern.clone());
            if lint::is_risky(policy, tool, &pattern) {
                return;
            }
            allows.insert((policy.canonical_tool(tool).unwrap_or(tool).into(), pattern));
        }
        *self.0.entry(allows).or_default() += 1;
    }

    /// Picks the best allow again and again. A line's prompt goes only with its last allow.
    pub fn advice(self, most: usize) -> Vec<Advice> {
        let (mut open, mut advice) = (Vec::from_iter(self.0), Vec::new());
        // A rule for one prompt is no saving.
        while advice.len() < most
            && let Some((best, prompts @ 2..)) = best_allow(&open)
        {
            for (allows, _) in &mut open {
                allows.remove(&best);
            }
            let (tool, pattern) = best;
            advice.push(Advice { tool, pattern, prompts });
        }
        advice
    }
}

/// The allow that would by itself remove the most of these prompts, and how many.
fn best_allow(open: &[(BTreeSet<Allow>, usize)]) -> Option<(Allow, usize)> {
    let mut gains = BTreeMap::<&Allow, usize>::new();
    for (allows, count) in open.iter().filter(|(allows, _)| allows.len() == 1) {
        *gains.entry(allows.first()?).or_default() += count;
    }
    let (best, prompts) = gains.into_iter().min_by_key(|&(_, gain)| Reverse(gain))?;
    Some((best.clone(), prompts))
}

/// `npm run *` covers every task of a project, so this names the one that the call ran.
fn with_task(pattern: &str, decision: &Decision) -> Option<String> {
    let runner = pattern.strip_suffix('*').filter(|runner| runner.ends_with(" run "))?;
    let asked = decision.trace.iter().filter(|step| step.verdict == Verdict::Ask);
    let mut tasks = asked.filter_map(|step| step.subject.strip_prefix(runner)?.split(' ').next());
    let is_name = |task: &&str| {
        task.starts_with(char::is_alphanumeric)
            && task.chars().all(|c| c.is_alphanumeric() || ":_-".contains(c))
    };
    let task = tasks.next().filter(is_name)?;
    tasks.all(|other| other == task).then(|| format!("{runner}{task} *"))
}

//! The engine against Cedar, which gets the same rules as `like` conditions.

use anyhow::{Result, ensure};
use callgate_engine::Verdict;
use cedar_policy::{Authorizer, Context, Decision, Entities, PolicySet, Request};
use cedar_policy::{EntityUid, RestrictedExpression};

use super::engine::{Decider, Engine, race};
use crate::bench::Bench;
use crate::report::{Report, Target};
use crate::workload::rules::{self, Rule, Subject};

pub fn run(bench: &Bench, report: &mut Report) -> Result<()> {
    for (count, target) in [(25, 3.0), (bench.scale(1000, 50), 2.0)] {
        let commands = rules::many().filter(|rule| rule.subject == Subject::Command);
        let rules = Vec::from_iter(commands.take(count));
        let engine = Engine::with_policy(bench, &rules::ordered(&rules))?;
        let [ours, theirs] = race(bench, [&engine, &Cedar::new(bench, &rules)?])?;
        super::record(report, format!("callgate, {count} command rules"), ours);
        super::record(report, format!("Cedar, {count} command rules"), theirs);
        let what = format!("In process, {count} rules: Cedar ÷ callgate");
        report.judge(what, theirs / ours, "×", Target::AtLeast(target));
    }
    Ok(())
}

/// Its requests are built beforehand, so it is timed on evaluation alone.
struct Cedar {
    authorizer: Authorizer,
    policies: PolicySet,
    entities: Entities,
    /// Each with whether it must be allowed.
    requests: Vec<(Request, bool)>,
}

impl Cedar {
    fn new(bench: &Bench, rules: &[Rule]) -> Result<Self> {
        let policy = |Rule { verdict, pattern, .. }: &Rule| {
            let effect = if *verdict == Verdict::Allow { "permit" } else { "forbid" };
            format!(
                "{effect} (principal, action, resource) when {{ context.command like {pattern:?} }};"
            )
        };
        let [agent, run, shell]: [EntityUid; 3] =
            [r#"Agent::"1""#.parse()?, r#"Action::"run""#.parse()?, r#"Tool::"shell""#.parse()?];
        let mut requests = Vec::new();
        for line in bench.calls.iter().map(|call| call.recorded.line()) {
            let is_allowed = rules::on_raw_text(rules, &line) == Verdict::Allow;
            let command = ("command".into(), RestrictedExpression::new_string(line));
            let context = Context::from_pairs([command])?;
            let request = Request::new(agent.clone(), run.clone(), shell.clone(), context, None)?;
            requests.push((request, is_allowed));
        }
        let policies = String::from_iter(rules.iter().map(policy)).parse()?;
        Ok(Self { authorizer: Authorizer::new(), policies, entities: Entities::empty(), requests })
    }
}

impl Decider for Cedar {
    fn pass(&self) -> Result<usize> {
        for (request, is_allowed) in &self.requests {
            let response = self.authorizer.is_authorized(request, &self.policies, &self.entities);
            let is_right = (response.decision() == Decision::Allow) == *is_allowed;
            let is_clean = response.diagnostics().errors().next().is_none();
            ensure!(is_right && is_clean, "Cedar answered {response:?} to {request}");
        }
        Ok(self.requests.len())
    }
}

//! Plays a case's steps against the engine, in a session of their own.

use anyhow::{Context as _, ensure};
use callgate_engine::session::{CallScope, Decided, Name, Operation};
use callgate_engine::{Context, Decision, Escaped, Principal, Request, Verdict};
use serde::Serialize;
use serde_json::{Value, json};

use super::case::{Case, Details, Step, Suggested};
use super::policies::Policies;
use crate::cli::print::{self, plain};
use crate::service::Offline;

const SESSION: Name<'_> = Name { tenant: "", session: "main" };

pub struct Player<'a> {
    policies: &'a Policies,
    offline: Offline,
    principal: Option<&'a Principal>,
    /// The case has no `[start]` step, so each session is started before its first use.
    starts_sessions: bool,
    /// The last reply, and the session that it came from.
    last: Option<(Decided, String)>,
}

impl<'a> Player<'a> {
    pub fn new(policies: &'a Policies, case: &'a Case) -> Self {
        let principal = case.principal.as_ref();
        let starts_sessions = !case.steps.iter().any(|step| matches!(step, Step::Start { .. }));
        Self { policies, offline: Offline::default(), principal, starts_sessions, last: None }
    }

    /// Takes one step. An error says how it went wrong, on one or more lines.
    pub fn play(&mut self, step: &Step) -> anyhow::Result<()> {
        match step {
            Step::Decide { verdict, tool, input, details } => {
                self.last = None;
                let session = details.session.as_deref().unwrap_or(SESSION.session);
                let decided = self.decide(session, tool, input, details)?;
                let (decided, _) = self.last.insert((decided, session.into()));
                compare(&decided.decision, *verdict, details)
            }
            Step::Grant { tool, pattern } => self.grant(SESSION, &[(tool, pattern)]),
            Step::Take(which) => {
                let (decided, session) = self.last()?;
                let grants = decided.decision.suggestions.iter().map(|each| match which {
                    Suggested::Pattern => (&*each.tool, &*each.pattern),
                    Suggested::NarrowPattern => (&*each.tool, &*each.narrow_pattern),
                });
                let grants = Vec::from_iter(grants);
                ensure!(!grants.is_empty(), "the last reply suggested nothing");
                self.grant(session, &grants)
            }
            Step::Approve => self.resolve(true, ""),
            Step::Reject { note } => self.resolve(false, note),
            Step::Reset => self.run(SESSION, &Operation::ResetTurn { agent: "" }),
            Step::Start { session } => {
                let session = session.as_deref().unwrap_or(SESSION.session);
                self.run(Name { session, ..SESSION }, &Operation::Start)
            }
        }
    }

    fn decide(
        &self,
        session: &str,
        tool: &str,
        input: &Value,
        details: &Details,
    ) -> anyhow::Result<Decided> {
        let Details { mode, headless, agent, turn, call_id, request_id, dry_run, cwd, .. } =
            details;
        let (profile, policy) = self.policies.profile(details.profile.as_deref())?;
        let input_json = &match input {
            Value::Object(_) => Some(input.to_string()),
            Value::String(subject) => policy.input_for(tool, subject),
            Value::Bool(_) | Value::Number(_) => policy.input_for(tool, &input.to_string()),
            Value::Null | Value::Array(_) => None,
        }
        .context("give this tool's input as a table, such as {} or {name: value}")?;
        let resolved = details.resolved_paths.iter().map(|(path, real)| (&**path, &**real));
        let context = Context {
            workspace: details.workspace.as_deref().unwrap_or("/ws"),
            cwd,
            home: details.home.as_deref().unwrap_or("/home/dev"),
            resolved_paths: &Vec::from_iter(resolved),
            ..Context::default()
        };
        let request = Request {
            tool,
            input_json,
            context,
            principal: details.principal.as_ref().or(self.principal).and_then(Principal::if_given),
            mode: *mode,
            headless: *headless,
            explain: true,
        };
        let name = Name { session, ..SESSION };
        let scope =
            CallScope { name, profile, agent, turn, call_id, request_id, dry_run: *dry_run };
        self.start_if_new(name)?;
        Ok(self.offline.decide(policy, &scope, &request)?)
    }

    fn last(&self) -> anyhow::Result<(&Decided, Name<'_>)> {
        let (decided, session) = self.last.as_ref().context("no call comes before this step")?;
        Ok((decided, Name { session, ..SESSION }))
    }

    fn resolve(&self, approved: bool, note: &str) -> anyhow::Result<()> {
        let (decided, session) = self.last()?;
        self.run(session, &Operation::Resolve { decision_id: &decided.id, approved, note })
    }

    fn grant(&self, session: Name<'_>, grants: &[(&str, &str)]) -> anyhow::Result<()> {
        self.start_if_new(session)?;
        self.run(session, &Operation::Grant { grants, ttl: None, actor: "test" })
    }

    fn start_if_new(&self, name: Name<'_>) -> anyhow::Result<()> {
        if self.starts_sessions && !name.session.is_empty() {
            self.run(name, &Operation::Start)?;
        }
        Ok(())
    }

    fn run(&self, session: Name<'_>, operation: &Operation<'_>) -> anyhow::Result<()> {
        self.offline.run(session, operation)?;
        Ok(())
    }
}

/// Fails with each difference from what was expected, then the grounds of the decision.
fn compare(decision: &Decision, verdict: Verdict, expected: &Details) -> anyhow::Result<()> {
    let suggests = decision.suggestions.iter().map(|each| each.pattern.clone()).collect();
    let in_shadow = decision.shadow.as_ref().map_or(decision.verdict, |shadow| shadow.verdict);
    let differences = [
        difference("verdict", &decision.verdict, Some(&verdict)),
        difference("cause", &decision.cause, expected.cause.as_ref()),
        difference("shadow", &in_shadow, expected.shadow.as_ref()),
        difference("messages", &decision.messages, expected.messages.as_ref()),
        difference("suggests", &suggests, expected.suggests.as_ref()),
    ];
    let mut lines = Vec::from_iter(differences.into_iter().flatten());
    for text in &expected.says {
        if !decision.reason.contains(text) {
            lines.push(format!("says: the reason lacks `{}`", Escaped(text)));
        }
    }
    if lines.is_empty() {
        return Ok(());
    }
    lines.push(decision.reason.clone());
    lines.extend(decision.shadow.iter().map(|shadow| format!("shadow: {}", shadow.reason)));
    lines.extend(decision.trace.iter().map(|step| {
        let rule = step.rule.as_ref().map(print::rule).unwrap_or_default();
        let (verdict, subject) = (plain(&step.verdict), Escaped(&step.subject));
        format!("  {verdict:5}  {} {subject}  {rule}", step.action)
    }));
    anyhow::bail!(lines.join("\n"))
}

fn difference<T: PartialEq + Serialize>(what: &str, got: &T, wanted: Option<&T>) -> Option<String> {
    let wanted = wanted.filter(|&wanted| wanted != got)?;
    Some(format!("{what}: expected {}, got {}", plain(wanted), plain(got)))
}

/// A step as its file has it, without its details.
pub fn describe(step: &Step) -> String {
    let words = match step {
        Step::Decide { verdict, tool, input, .. } => format!("{}, {tool}, {input}", plain(verdict)),
        Step::Grant { tool, pattern } => format!("grant, {tool}, {}", json!(pattern)),
        Step::Take(Suggested::Pattern) => "take, pattern".into(),
        Step::Take(Suggested::NarrowPattern) => "take, narrow_pattern".into(),
        Step::Approve => "approve".into(),
        Step::Reject { .. } => "reject".into(),
        Step::Reset => "reset".into(),
        Step::Start { session: None } => "start".into(),
        Step::Start { session: Some(session) } => format!("start, {session}"),
    };
    format!("[{}]", Escaped(&words))
}

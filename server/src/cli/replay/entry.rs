//! One line of an audit log, or of a file of calls.

use std::borrow::Cow;
use std::collections::BTreeMap;

use callgate_engine::session::CallScope;
use callgate_engine::{Context, Decision, Disk, Mode, Policy, Request, Seen};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::service::{Error, Offline, inspect};

/// The newest audit format that this release reads.
pub const VERSION: u32 = 1;

/// The fields that a decision rests on. Any others are passed over.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct LogLine<'a> {
    pub version: u32,
    pub event: Option<String>,
    pub masked: bool,
    pub truncated: bool,
    /// How many entries a `gap` event stands for.
    pub dropped: usize,
    pub tenant: String,
    pub profile: String,
    pub tool: String,
    #[serde(borrow, alias = "subject", alias = "tool_input")]
    input: Option<&'a RawValue>,
    mode: Mode,
    headless: bool,
    context: Option<LoggedContext>,
    seen: Vec<Seen>,
    // A file of calls has these beside the tool.
    workspace: String,
    cwd: String,
    home: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LoggedContext {
    workspace: String,
    cwd: String,
    home: String,
    resolved_paths: BTreeMap<String, String>,
}

impl LogLine<'_> {
    pub fn is_call(&self) -> bool {
        !self.tool.is_empty() && self.input.is_some()
    }

    /// Whether `policy` reads fields that the log left out, as it does for a tool with no row.
    pub fn lacks_input_for(&self, policy: &Policy) -> bool {
        self.event.is_some()
            && self.input.is_some_and(|subject| subject.get() == "{}")
            && policy.reads_input(&self.tool)
            && !Policy::default().reads_input(&self.tool)
    }

    /// Decides the call on its own, as the first of a new session.
    pub fn decide(&self, offline: &Offline, policy: &Policy) -> Result<Decision, Error> {
        let decide = |request: &Request<'_>| offline.decide(policy, &CallScope::default(), request);
        Ok(self.with_request(policy, decide)?.decision)
    }

    /// The call's input, without file contents or other fields that no decision rests on.
    pub fn essential_input(&self, policy: &Policy) -> Result<String, Error> {
        self.with_request(policy, |request| {
            inspect(policy, request, |judgement| judgement.essential_input().value.to_string())
        })
    }

    fn with_request<T>(&self, policy: &Policy, then: impl FnOnce(&Request<'_>) -> T) -> T {
        let given = self.input.map_or("", RawValue::get);
        let subject = serde_json::from_str::<String>(given).ok();
        let wrapped = subject.and_then(|subject| policy.input_for(&self.tool, &subject));
        let input_json = &*wrapped.map_or(Cow::Borrowed(given), Cow::Owned);
        let resolved = self.context.iter().flat_map(|place| &place.resolved_paths);
        let resolved_paths = &Vec::from_iter(resolved.map(|(path, real)| (&**path, &**real)));
        let (workspace, cwd, home) = match &self.context {
            Some(LoggedContext { workspace, cwd, home, .. }) => (workspace, cwd, home),
            None => (&self.workspace, &self.cwd, &self.home),
        };
        let disk = if self.seen.is_empty() { Disk::Unseen } else { Disk::Seen(&self.seen) };
        let context = Context { workspace, cwd, home, resolved_paths, disk };
        let Self { tool, mode, headless, .. } = self;
        let (mode, headless) = (*mode, *headless);
        then(&Request { tool, input_json, context, principal: None, mode, headless, explain: true })
    }
}

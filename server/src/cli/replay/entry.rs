//! One line of an audit log, or of a file of calls.

use std::borrow::Cow;
use std::collections::BTreeMap;

use callgate_engine::session::{CallScope, Name};
use callgate_engine::{Context, Decision, Disk, Judgement, Mode, Policy, Principal, Request, Seen};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::fields::{Lack, LoggedFields};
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
    // A file of calls may have any value under these names.
    #[serde(deserialize_with = "as_text")]
    pub session: String,
    #[serde(deserialize_with = "as_text")]
    call_id: String,
    #[serde(deserialize_with = "as_text")]
    request_id: String,
    dry_run: Value,
    verdict: Value,
    cause: Value,
    pub tool: String,
    #[serde(borrow, alias = "subject", alias = "tool_input")]
    input: Option<&'a RawValue>,
    principal: Option<Principal>,
    // Only in an audit entry do these mean anything.
    #[serde(borrow)]
    arguments: Option<&'a RawValue>,
    #[serde(borrow)]
    fields: Option<&'a RawValue>,
    #[serde(borrow)]
    altered: Option<&'a RawValue>,
    /// What those three and the subject come to. None for a call that is given whole.
    #[serde(skip)]
    logged: Option<LoggedFields>,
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

    /// Puts an audit entry's input together from its parts.
    pub fn join_fields(&mut self) -> serde_json::Result<()> {
        if self.input.is_some_and(|it| it.get().starts_with('{')) {
            let (subject, arguments) = (or_empty(self.input)?, or_empty(self.arguments)?);
            let (fields, altered) = (or_empty(self.fields)?, or_empty(self.altered)?);
            self.logged = Some(LoggedFields::new(subject, arguments, fields, altered));
        }
        Ok(())
    }

    /// What `policy` reads of the call that the log does not have as it was sent.
    pub fn lack_for(&self, policy: &Policy) -> Result<Option<Lack>, Error> {
        let Some(logged) = &self.logged else { return Ok(None) };
        // A tool with no row has next to nothing in its subject.
        let has_new_row = self.input.is_some_and(|subject| subject.get() == "{}")
            && policy.reads_input(&self.tool)
            && !Policy::default().reads_input(&self.tool);
        if has_new_row && !logged.is_exact("input") {
            return Ok(Some(Lack::Input));
        }
        if !policy.has_conditional_rules() && !logged.has_altered() {
            return Ok(None);
        }
        self.with_request(policy, |request| inspect(policy, request, |call| logged.lack_in(call)))
    }

    /// Its place in the session `name`.
    pub fn scope<'s>(&'s self, name: Name<'s>, profile: &'s str) -> CallScope<'s> {
        // Answers are not replayed, so an ask and its approved return count once as a resend does.
        let was_asked =
            self.verdict == "ask" || self.cause == "headless" || self.cause == "approval";
        let is_return = was_asked && !self.call_id.is_empty();
        CallScope {
            name,
            profile,
            call_id: &self.call_id,
            request_id: if is_return { &self.call_id } else { &self.request_id },
            dry_run: self.dry_run == true,
            ..CallScope::default()
        }
    }

    pub fn decide(
        &self,
        offline: &Offline,
        policy: &Policy,
        scope: &CallScope<'_>,
    ) -> Result<Decision, Error> {
        let decide = |request: &Request<'_>| offline.decide(policy, scope, request);
        Ok(self.with_request(policy, decide)?.decision)
    }

    /// The call's input, without file contents or other fields that these policies do not read.
    pub fn essential_input(&self, policies: [&Policy; 2]) -> Result<String, Error> {
        let mut input = Map::new();
        for policy in policies {
            let read = |call: &Judgement<'_>| (call.rule_fields(), call.essential_input().value);
            let (fields, essential) = self.with_request(policy, |it| inspect(policy, it, read))?;
            input.extend(fields.input);
            if let Value::Object(members) = essential {
                input.extend(members);
            }
        }
        Ok(Value::Object(input).to_string())
    }

    fn with_request<T>(&self, policy: &Policy, then: impl FnOnce(&Request<'_>) -> T) -> T {
        let joined = self.logged.as_ref().map(LoggedFields::input_json);
        let given = joined.as_deref().unwrap_or(self.input.map_or("", RawValue::get));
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
        // An entry has a blank principal for one of whom nothing was logged.
        let principal = self.principal.as_ref();
        let principal = principal.filter(|it| self.logged.is_some() || it.if_given().is_some());
        then(&Request { tool, input_json, context, principal, mode, headless, explain: true })
    }
}

fn as_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(match Value::deserialize(deserializer)? {
        Value::String(text) => text,
        Value::Null => String::new(),
        other => other.to_string(),
    })
}

/// An entry leaves out what is empty.
fn or_empty<T: DeserializeOwned + Default>(part: Option<&RawValue>) -> serde_json::Result<T> {
    part.map_or_else(|| Ok(T::default()), |part| serde_json::from_str(part.get()))
}

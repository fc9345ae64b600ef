//! What a test file holds.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use callgate_engine::{Cause, Mode, Principal, Verdict};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// Steps that run in order, in one session.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// What the steps show.
    pub name: String,
    /// A baseline policy. With this or any of the next four, the files beside the test are not read.
    pub baseline: Option<Inline>,
    /// A tenant's policy.
    pub policy: Option<Inline>,
    /// The policy of the profile `planner`.
    pub planner: Option<Inline>,
    /// The baseline's `callgate.yaml`.
    pub settings: Option<Inline>,
    /// The tenant's `callgate.yaml`.
    pub tenant_settings: Option<Inline>,
    /// The end user of each call that names none.
    pub principal: Option<Principal>,
    /// Calls with the verdicts that they should get, and what happens between them.
    pub steps: Vec<Step>,
}

/// A file's content, or its text.
#[derive(Deserialize, JsonSchema)]
pub struct Inline(#[schemars(with = "serde_json::Value")] pub serde_yaml::Value);

pub enum Step {
    Decide { verdict: Verdict, tool: String, input: serde_json::Value, details: Box<Details> },
    Grant { tool: String, pattern: String },
    Take(Suggested),
    Approve,
    Reject { note: String },
    Reset,
    Start { session: Option<String> },
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Verb {
    Allow,
    Ask,
    Deny,
    Grant,
    Take,
    Approve,
    Reject,
    Reset,
    Start,
}

/// Which of a suggestion's patterns to grant.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Suggested {
    Pattern,
    NarrowPattern,
}

/// More of a request, and more to expect of its reply.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Details {
    /// The end user, in place of the case's. `{}` is none.
    pub principal: Option<Principal>,
    /// How far asks are waived.
    pub mode: Mode,
    /// Nobody can answer a prompt.
    pub headless: bool,
    /// One of the tenant's profiles.
    pub profile: Option<String>,
    /// Another session than the case's own.
    pub session: Option<String>,
    /// The subagent that makes the call.
    pub agent: String,
    /// The turn. A new one clears the repeat counts.
    pub turn: String,
    /// The tool call, which is the same however often it is decided.
    pub call_id: String,
    /// This decision. Only a resend has the same.
    pub request_id: String,
    /// Leave the session as it is.
    pub dry_run: bool,
    /// The workspace, if not `/ws`.
    pub workspace: Option<String>,
    /// The working directory, if not the workspace.
    pub cwd: String,
    /// The home directory, if not `/home/dev`.
    pub home: Option<String>,
    /// What paths resolve to through symlinks.
    pub resolved_paths: BTreeMap<String, String>,
    /// The cause to expect.
    pub cause: Option<Cause>,
    /// The verdict to expect if the shadow rules were enforced.
    pub shadow: Option<Verdict>,
    /// The messages to expect.
    pub messages: Option<Vec<String>>,
    /// The `pattern` of each suggestion to expect.
    pub suggests: Option<Vec<String>>,
    /// Pieces of text to expect in the reason.
    pub says: Vec<String>,
}

impl<'de> Deserialize<'de> for Step {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(StepVisitor)
    }
}

struct StepVisitor;

impl<'de> Visitor<'de> for StepVisitor {
    type Value = Step;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a step, such as [allow, bash, git status]")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Step, A::Error> {
        let items = &mut items;
        let verdict = match required(items, "verdict")? {
            Verb::Allow => Verdict::Allow,
            Verb::Ask => Verdict::Ask,
            Verb::Deny => Verdict::Deny,
            Verb::Grant => {
                let tool = required(items, "tool")?;
                return Ok(Step::Grant { tool, pattern: required(items, "pattern")? });
            }
            Verb::Take => return required(items, "`pattern` or `narrow_pattern`").map(Step::Take),
            Verb::Approve => return Ok(Step::Approve),
            Verb::Reject => {
                return Ok(Step::Reject { note: items.next_element()?.unwrap_or_default() });
            }
            Verb::Reset => return Ok(Step::Reset),
            Verb::Start => return Ok(Step::Start { session: items.next_element()? }),
        };
        let (tool, input) = (required(items, "tool")?, required(items, "input")?);
        Ok(Step::Decide {
            verdict,
            tool,
            input,
            details: items.next_element()?.unwrap_or_default(),
        })
    }
}

fn required<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(
    items: &mut A,
    what: &str,
) -> Result<T, A::Error> {
    items.next_element()?.ok_or_else(|| de::Error::custom(format!("this step has no {what}")))
}

impl JsonSchema for Step {
    fn schema_name() -> Cow<'static, str> {
        "Step".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "[VERDICT, TOOL, INPUT] and optional details, [grant, TOOL, PATTERN], \
                [take, pattern], [take, narrow_pattern], [approve], [reject], [reject, NOTE], \
                [reset], [start] or [start, SESSION].",
            "type": "array",
            "minItems": 1,
            "maxItems": 4,
            "prefixItems": [
                generator.subschema_for::<Verb>(),
                generator.subschema_for::<String>(),
                true,
                generator.subschema_for::<Details>(),
            ],
        })
    }
}

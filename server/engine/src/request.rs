//! What a caller asks.

use std::collections::BTreeMap;

use callgate_model::Context;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One tool call to decide.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request<'a> {
    /// The tool's name as the agent spells it.
    pub tool: &'a str,
    /// The tool's input: a JSON object.
    pub input_json: &'a str,
    /// Where the call is made.
    pub context: Context<'a>,
    /// The end user whom the agent works for.
    pub principal: Option<&'a Principal>,
    /// How far asks are waived.
    pub mode: Mode,
    /// Nobody can answer a prompt, so an ask becomes a deny.
    pub headless: bool,
    /// Fill in [`Decision::trace`](crate::Decision::trace).
    pub explain: bool,
}

/// An end user, as the platform reports them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Principal {
    /// Who they are. Empty means not given.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    /// Their roles, such as `manager`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub roles: Vec<String>,
    /// Whatever else is known of them, by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub attributes: BTreeMap<String, String>,
}

impl Principal {
    /// None if it says nothing, so that a blank one does not pass for a user who has no roles.
    pub fn if_given(&self) -> Option<&Self> {
        let is_blank = self.id.is_empty() && self.roles.is_empty() && self.attributes.is_empty();
        (!is_blank).then_some(self)
    }

    /// Its text in bytes.
    pub fn size(&self) -> usize {
        let roles: usize = self.roles.iter().map(String::len).sum();
        let attributes = self.attributes.iter().map(|(name, value)| name.len() + value.len());
        self.id.len() + roles + attributes.sum::<usize>()
    }
}

/// How far asks are waived. No mode reaches a deny, the guard or a hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// Asks are asked.
    #[default]
    Standard,
    /// Asks are allowed.
    Yolo,
    /// Asks are allowed, and rules' messages are left out.
    Bypass,
}

/// A request that gets no decision.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{field}: {problem}")]
pub struct InvalidRequest {
    /// The request field at fault.
    pub field: &'static str,
    /// What is wrong with it.
    pub problem: String,
}

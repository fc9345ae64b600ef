//! What a caller asks.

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
    /// How far asks are waived.
    pub mode: Mode,
    /// Nobody can answer a prompt, so an ask becomes a deny.
    pub headless: bool,
    /// Fill in [`Decision::trace`](crate::Decision::trace).
    pub explain: bool,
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

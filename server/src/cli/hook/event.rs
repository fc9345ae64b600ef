//! What an agent sends. The others took the shape from Claude Code, and each added to it.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::value::RawValue;

use super::agent::{Agent, SUPPORTED};
use super::settings::variable;
use super::{Args, workspace};
use crate::cli::backend;
use crate::service::Call;

#[derive(Deserialize)]
#[serde(expecting = "a JSON object")]
pub struct Event<'a> {
    hook_event_name: Option<String>,
    pub session_id: Option<String>,
    /// Only within a subagent, whose `session_id` is its parent's.
    agent_id: Option<String>,
    turn_id: Option<String>,
    /// Claude Code's name for the turn.
    prompt_id: Option<String>,
    /// Why a session starts. Any other event may mean something else by it.
    source: Option<Value>,
    pub cwd: Option<PathBuf>,
    pub transcript_path: Option<PathBuf>,
    pub permission_mode: Option<String>,
    pub tool_name: Option<String>,
    /// As sent, so that the engine sees a key that is given twice.
    #[serde(borrow)]
    pub tool_input: Option<&'a RawValue>,
    pub tool_use_id: Option<String>,
    /// From an agent whose name for an MCP tool does not show where the server's ends.
    mcp_context: Option<McpContext>,
    #[serde(borrow)]
    pub timestamp: Option<&'a RawValue>,
    /// These give away the agent that sent it.
    model: Option<IgnoredAny>,
    cursor_version: Option<IgnoredAny>,
    #[serde(rename = "toolName")]
    copilot_tool_name: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct McpContext {
    server_name: String,
    tool_name: String,
}

/// What an event is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    /// The one in which a hook can stop a call.
    BeforeTool,
    AfterTool,
    NewConversation,
    NewTurn,
    /// Blocking any other would do harm: it keeps an agent from stopping, or erases a prompt.
    Other,
}

impl<'a> Event<'a> {
    pub fn parse(text: &'a [u8]) -> anyhow::Result<Self> {
        serde_json::from_slice(text).context("the event is malformed")
    }

    /// It fails for an event that `agent` did not send, since the sender would misread the answer.
    pub fn moment(&self, agent: Agent) -> anyhow::Result<Moment> {
        let moment = match self.hook_event_name.as_deref() {
            None | Some("PreToolUse" | "BeforeTool") => Moment::BeforeTool,
            Some("PostToolUse" | "PostToolUseFailure" | "AfterTool") => Moment::AfterTool,
            // A resumed, compacted or forked conversation has a past. If the server has lost that,
            // or knows it by another id, a start would pass it off as clean.
            Some("SessionStart") => match self.source.as_ref().and_then(Value::as_str) {
                Some("startup" | "clear") => Moment::NewConversation,
                _ => Moment::Other,
            },
            Some("BeforeAgent") => Moment::NewTurn,
            Some(name) => {
                if self.cursor_version.is_some() {
                    bail!("the event comes from Cursor, and {SUPPORTED}");
                }
                // Every agent that is supported starts the names of its events with a capital.
                ensure!(
                    self.tool_name.is_none() && name.starts_with(char::is_uppercase),
                    "the event {name:?} is unknown, and {SUPPORTED}"
                );
                Moment::Other
            }
        };
        if moment == Moment::BeforeTool {
            self.check_sender(agent)?;
        }
        Ok(moment)
    }

    fn check_sender(&self, agent: Agent) -> anyhow::Result<()> {
        let name = self.hook_event_name.as_deref();
        ensure!(self.cursor_version.is_none(), "the event comes from Cursor, and {SUPPORTED}");
        // Under Claude Code's event names, Copilot adds a time and gives no permission mode.
        let is_copilot = self.copilot_tool_name.is_some()
            || (name == Some("PreToolUse")
                && self.timestamp.is_some()
                && self.permission_mode.is_none());
        ensure!(!is_copilot, "the event comes from Copilot, and {SUPPORTED}");
        ensure!(
            name.is_some() || self.tool_name.is_some(),
            "the event has no hook_event_name and no tool_name, and {SUPPORTED}"
        );

        let is_codex = self.turn_id.is_some()
            && self.model.is_some()
            && variable("CLAUDE_PROJECT_DIR").is_none();
        let sender = match (agent, name) {
            (Agent::Gemini, Some("PreToolUse")) => "another agent",
            (Agent::Gemini, _) => return Ok(()),
            (_, Some("BeforeTool")) => Agent::Gemini.title(),
            (Agent::ClaudeCode, _) if is_codex => Agent::Codex.title(),
            _ => return Ok(()),
        };
        bail!(
            "this hook is for {} and does not support the event, which comes from {sender}; \
             install one with `callgate hook AGENT --install`",
            agent.title()
        )
    }

    pub fn cwd(&self) -> &Path {
        self.cwd.as_deref().unwrap_or(Path::new("."))
    }

    /// The call as it is sent, by an agent that was started in `start`.
    pub fn call(&self, args: &Args, start: &Path) -> anyhow::Result<Call> {
        let workspace = workspace::find(args.workspace.as_deref(), start)?;
        let tool = match &self.mcp_context {
            Some(mcp) => format!("mcp__{}__{}", mcp.server_name, mcp.tool_name),
            None => self.tool_name.clone().context("the event has no tool_name")?,
        };
        Ok(Call {
            tool,
            input_json: self.tool_input.context("the event has no tool_input")?.get().into(),
            session: self.session_id.clone().unwrap_or_default(),
            agent: self.agent_id.clone().unwrap_or_default(),
            turn: self.turn_id.clone().or(self.prompt_id.clone()).unwrap_or_default(),
            call_id: self.tool_use_id.clone().unwrap_or_default(),
            context: backend::context(&workspace, self.cwd(), None)?,
            ..Default::default()
        })
    }
}

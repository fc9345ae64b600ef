//! What an agent says of a tool call. Codex took the shape from Claude Code.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Agent, Args, workspace};
use crate::cli::backend::{self, ModeFlag};
use crate::service::Call;

/// The one event that a hook can stop a call in.
pub const PRE_TOOL_USE: &str = "PreToolUse";

#[derive(Deserialize)]
#[serde(expecting = "a JSON object")]
pub struct Event<'a> {
    hook_event_name: Option<String>,
    pub session_id: Option<String>,
    /// Only within a subagent.
    agent_id: Option<String>,
    /// Codex's name for the turn.
    turn_id: Option<String>,
    /// Claude Code's.
    prompt_id: Option<String>,
    cwd: Option<PathBuf>,
    pub permission_mode: Option<PermissionMode>,
    pub tool_name: Option<String>,
    /// As sent, so that the engine sees a key that is given twice.
    #[serde(borrow)]
    tool_input: Option<&'a RawValue>,
    tool_use_id: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum PermissionMode {
    Plan,
    AcceptEdits,
    DontAsk,
    BypassPermissions,
    /// `default`, `auto`, or one that is newer than callgate.
    #[serde(other)]
    Other,
}

impl<'a> Event<'a> {
    /// None for an event that is about no tool, where blocking would do harm: it keeps an agent
    /// from stopping, or erases a prompt.
    pub fn parse(text: &'a [u8]) -> anyhow::Result<Option<Self>> {
        let event: Self = serde_json::from_slice(text).context("the event is malformed")?;
        match event.hook_event_name.as_deref() {
            None | Some(PRE_TOOL_USE) => Ok(Some(event)),
            Some(other) => {
                ensure!(event.tool_name.is_none(), "the hook is for {PRE_TOOL_USE}, not {other:?}");
                Ok(None)
            }
        }
    }

    pub fn call(&self, args: &Args) -> anyhow::Result<Call> {
        let (mode, headless) = match (args.agent, self.permission_mode) {
            (Agent::ClaudeCode, Some(PermissionMode::DontAsk)) => (ModeFlag::Standard, true),
            // In this mode some releases run a call that a hook asks about, so holds must deny.
            (Agent::ClaudeCode, Some(PermissionMode::BypassPermissions)) => (ModeFlag::Yolo, true),
            // Codex's bypassPermissions means only that it is set never to prompt.
            _ => (ModeFlag::Standard, false),
        };
        let cwd = self.cwd.as_deref().unwrap_or(Path::new("."));
        let workspace = match &args.workspace {
            Some(workspace) => workspace.clone(),
            None => workspace::of(args.agent, cwd)?,
        };
        Ok(Call {
            tool: self.tool_name.clone().context("the event has no tool_name")?,
            input_json: self.tool_input.context("the event has no tool_input")?.get().into(),
            session: self.session_id.clone().unwrap_or_default(),
            agent: self.agent_id.clone().unwrap_or_default(),
            turn: self.turn_id.clone().or(self.prompt_id.clone()).unwrap_or_default(),
            call_id: self.tool_use_id.clone().unwrap_or_default(),
            context: backend::context(&workspace, cwd, None)?,
            mode: args.mode.unwrap_or(mode).into(),
            headless,
            ..Default::default()
        })
    }
}

//! `callgate hook`, fed the events that the agents send.

mod claude_code;
mod codex;
mod deferring;
mod failures;
mod gemini;
mod install;
mod opencode;
mod protect;
mod sessions;
mod symlinks;
mod workspace;

use serde_json::{Value, json};

use crate::support::{Finished, Folder};
use crate::{callgate_in, feed, parsed};

const AGENTS: [&str; 2] = ["claude-code", "codex"];
const LOCAL: [&str; 2] = ["--policies", "policy.yaml"];

const REMINDERS: (&str, &str) = (
    "policy.yaml",
    "
version: 2
allow: [{tool: shell_exec, args: {executable: ls}, message: Prefer the glob tool.}]
deny: [{tool: shell_exec, args: {executable: npm}, message: Use pnpm.}]
",
);

/// The fields that Claude Code and Codex both send.
fn event(folder: &Folder, tool: &str, input: Value) -> Value {
    json!({
        "session_id": "0199a213-81c0-7800-8aa1-bbab2a035a53",
        "transcript_path": null,
        "cwd": folder.path(),
        "hook_event_name": "PreToolUse",
        "permission_mode": "default",
        "tool_name": tool,
        "tool_input": input,
        "tool_use_id": "call_1",
    })
}

pub fn bash(folder: &Folder, command: &str) -> Value {
    event(folder, "Bash", json!({"command": command}))
}

fn with(mut event: Value, fields: Value) -> Value {
    event.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    event
}

fn hook(folder: &Folder, agent: &str, flags: &[&str], event: impl ToString) -> Finished {
    let mut command = callgate_in(folder);
    command.args(["hook", agent]).args(flags).env("XDG_STATE_HOME", folder.join(".state"));
    feed(&mut command, event.to_string())
}

/// The `permissionDecision`, or `none` where the agent is left to its own settings.
#[track_caller]
fn permission(finished: &Finished) -> String {
    assert_eq!(finished.code, Some(0), "{finished:?}");
    let answer = if finished.stdout.is_empty() { Value::Null } else { parsed(finished) };
    answer["hookSpecificOutput"]["permissionDecision"].as_str().unwrap_or("none").into()
}

fn reason(finished: &Finished) -> String {
    parsed(finished)["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap().into()
}

//! A decision, in terms that the agent enforces.

use callgate_engine::{Cause, Escaped, Verdict};
use serde::Serialize;
use serde_json::{Value, json};

use super::event::{Event, PRE_TOOL_USE, PermissionMode};
use super::{Agent, Args};
use crate::cli::remote::Remote;
use crate::cli::reply::Reply;

/// The tools that Claude Code's acceptEdits mode is about.
const EDIT_TOOLS: [&str; 4] = ["Edit", "MultiEdit", "NotebookEdit", "Write"];

/// Codex runs the tool if it finds a field here that it does not know.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Output {
    hook_event_name: &'static str,
    /// None leaves the call to the agent's own settings.
    #[serde(skip_serializing_if = "Option::is_none")]
    permission_decision: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    permission_decision_reason: Option<String>,
    /// For the model.
    #[serde(skip_serializing_if = "Option::is_none")]
    additional_context: Option<String>,
}

/// What to print, if there is anything to say.
pub fn to(event: &Event, decision: &Reply, args: &Args, server: Option<&Remote>) -> Option<Value> {
    let permission = permission(args.agent, event, decision);
    let unanswerable = decision.verdict == Verdict::Ask && permission == Some("deny");
    let mut reason = format!("callgate: {}", Escaped(&decision.reason));
    if unanswerable {
        reason += " Codex cannot prompt for it, so it was not run. Ask the user to allow it.";
    }
    let mut messages = (!decision.messages.is_empty()).then(|| decision.messages.join("\n"));
    // Older releases of Codex ignore a deny that comes with context.
    if let Some(messages) = messages.take_if(|_| permission == Some("deny")) {
        reason = format!("{reason}\n{messages}");
    }
    if permission.is_none() && messages.is_none() {
        return None;
    }

    let output = Output {
        hook_event_name: PRE_TOOL_USE,
        permission_decision: permission,
        permission_decision_reason: permission.and(Some(reason)),
        additional_context: messages,
    };
    Some(match server.filter(|_| unanswerable).and_then(|at| approval(event, decision, args, at)) {
        Some(hint) => json!({"hookSpecificOutput": output, "systemMessage": hint}),
        None => json!({"hookSpecificOutput": output}),
    })
}

fn permission(agent: Agent, event: &Event, decision: &Reply) -> Option<&'static str> {
    match (agent, decision.verdict, event.permission_mode) {
        (_, Verdict::Deny, _) => Some("deny"),
        // Codex takes `ask` and `allow` for a broken hook, and runs the tool.
        (Agent::Codex, Verdict::Ask, _) => Some("deny"),
        (Agent::Codex, Verdict::Allow, _) => None,
        // An allow would skip the check that keeps a plan from changing anything.
        (Agent::ClaudeCode, Verdict::Allow, Some(PermissionMode::Plan)) => None,
        (Agent::ClaudeCode, Verdict::Allow, _) => Some("allow"),
        (Agent::ClaudeCode, Verdict::Ask, Some(PermissionMode::AcceptEdits))
            if is_ordinary_edit(event, decision) =>
        {
            None
        }
        (Agent::ClaudeCode, Verdict::Ask, _) => Some("ask"),
        (Agent::Gemini | Agent::Opencode, ..) => Some("deny"),
    }
}

/// An edit that no rule speaks of, inside the workspace: `*` does not reach outside it.
fn is_ordinary_edit(event: &Event, decision: &Reply) -> bool {
    event.tool_name.as_deref().is_some_and(|tool| EDIT_TOOLS.contains(&tool))
        && decision.cause == Some(Cause::Default)
        && matches!(decision.suggestions.as_slice(), [only] if only.pattern == "*")
}

/// Tells the person, and not the model, how to answer an ask.
fn approval(event: &Event, decision: &Reply, args: &Args, server: &Remote) -> Option<String> {
    let mut command = vec!["callgate", "grant", "--server", server.server.as_ref()?];
    if let Some(tenant) = &args.backend.tenant {
        command.extend(["--tenant", tenant]);
    }
    command.extend(["--session", event.session_id.as_ref()?, "--once", &decision.id]);
    Some(format!("To allow this call once: {}", Escaped(&shlex::try_join(command).ok()?)))
}

//! Gemini CLI. It has no answer that skips its own prompt. Its `ask` hangs a run with `-p`, and
//! neither the event nor the environment tells such a run from an interactive one.

use std::path::PathBuf;
use std::process;

use serde_json::{Value, json};

use super::{Answer, Contract, Foreseen, Permission, Prompting};
use crate::cli::hook::event::Event;
use crate::cli::hook::settings::variable;
use crate::service::Call;

/// It runs some commands that only read unasked, but keeps these to its folders.
const FENCED_READERS: [&str; 9] = ["cat", "cd", "cut", "head", "nl", "stat", "tac", "tail", "wc"];

pub struct Gemini;

impl Contract for Gemini {
    fn start(&self, event: &Event) -> anyhow::Result<PathBuf> {
        Ok(variable("GEMINI_PROJECT_DIR").unwrap_or_else(|| event.cwd().into()))
    }

    fn complete(&self, event: &Event, call: &mut Call) {
        // It names no call. Without a name, one that is decided again for `--wait` would count twice.
        let time = event.timestamp.map_or("", |time| time.get().trim_matches('"'));
        call.call_id = format!("{time}/{}", process::id());
    }

    fn prompting(&self, _: &Event, is_interactive: bool) -> Prompting {
        if is_interactive { Prompting::Attended } else { Prompting::Never }
    }

    fn stops_by_default(&self, _: &Event, call: &Foreseen) -> bool {
        match call.tool {
            "write_file" | "replace" | "web_fetch" | "activate_skill" => true,
            "run_shell_command" => {
                call.outline.does_more_than_read || call.leaves_project_by(&FENCED_READERS)
            }
            // It refuses these outside the folders that the person gave it.
            "read_file" | "list_directory" | "grep_search" => call.leaves_project(),
            tool => tool.starts_with("mcp_"),
        }
    }

    /// The model is told nothing of a call that runs, so its messages go to the person.
    fn render(&self, _: &Event, answer: Answer) -> Option<Value> {
        let Answer { permission, reason, context, hint } = answer;
        match (permission, hint) {
            (Permission::Allow | Permission::Defer, _) => Some(json!({"systemMessage": context?})),
            (Permission::Prompt, _) => {
                let shown = Vec::from_iter([reason.clone()].into_iter().chain(context)).join("\n");
                Some(json!({"decision": "ask", "reason": reason, "systemMessage": shown}))
            }
            (Permission::Deny, None) => Some(json!({"decision": "deny", "reason": reason})),
            (Permission::Deny, Some(hint)) => {
                Some(json!({"decision": "deny", "reason": reason, "systemMessage": hint}))
            }
        }
    }
}

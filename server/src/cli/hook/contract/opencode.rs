//! opencode, through the plugin that `--install` writes. A plugin can stop a call, but can neither
//! raise opencode's prompt nor skip it.

use std::path::PathBuf;

use serde_json::{Map, Value};

use super::{Answer, Contract, Foreseen, Permission};
use crate::cli::hook::event::Event;

/// It prompts when one of these leaves the project, and runs nearly all else unasked.
const FILE_TOOLS: [&str; 6] = ["read", "write", "edit", "apply_patch", "glob", "grep"];

pub struct Opencode;

impl Contract for Opencode {
    fn start(&self, event: &Event) -> anyhow::Result<PathBuf> {
        Ok(event.cwd().into())
    }

    fn stops_by_default(&self, _: &Event, call: &Foreseen) -> bool {
        FILE_TOOLS.contains(&call.tool) && call.leaves_project()
    }

    fn render(&self, _: &Event, answer: Answer) -> Option<Value> {
        let decision = match answer.permission {
            Permission::Allow => "allow",
            Permission::Defer => "defer",
            Permission::Prompt | Permission::Deny => "deny",
        };
        let mut output = Map::new();
        output.insert("decision".into(), decision.into());
        output.insert("reason".into(), answer.reason.into());
        output.extend(answer.context.map(|context| ("context".into(), context.into())));
        output.extend(answer.hint.map(|hint| ("hint".into(), hint.into())));
        Some(output.into())
    }
}

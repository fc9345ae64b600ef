//! Codex. It takes `ask` and `allow` for a broken hook, and runs the tool. Its `bypassPermissions`
//! means only that it is set never to prompt, which is no consent to run everything.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde_json::Value;

use super::{Answer, Contract, Foreseen, Permission, claude_code};
use crate::cli::hook::event::Event;

pub struct Codex;

impl Contract for Codex {
    /// The event's `cwd` is the command's `workdir`, which the model picks. Codex runs the hook
    /// itself where the session is. An event from elsewhere has nothing but its `cwd` to go by.
    fn start(&self, event: &Event) -> anyhow::Result<PathBuf> {
        if !is_live(event) {
            return Ok(event.cwd().into());
        }
        env::current_dir().context("cannot find the session's directory")
    }

    /// It runs commands in its sandbox unasked, and so too an MCP tool that claims only to read.
    fn stops_by_default(&self, event: &Event, call: &Foreseen) -> bool {
        let is_writable = |path: &Path| {
            let temporary = [PathBuf::from("/tmp"), PathBuf::from("/private/tmp"), env::temp_dir()];
            temporary.iter().any(|folder| path.starts_with(folder))
        };
        call.tool == "apply_patch"
            && event.permission_mode.as_deref() == Some("default")
            && call.paths_outside().any(|each| !is_writable(Path::new(&each.path)))
    }

    fn render(&self, _: &Event, answer: Answer) -> Option<Value> {
        let permission = match answer.permission {
            Permission::Allow | Permission::Defer => None,
            Permission::Prompt | Permission::Deny => Some("deny"),
        };
        claude_code::output(permission, answer)
    }
}

/// Whether a running Codex sent the event. Under `--ephemeral` there is no transcript, and only the
/// folder of helpers that it puts on the PATH shows it.
fn is_live(event: &Event) -> bool {
    env::var_os("PATH").is_some_and(|path| path.to_string_lossy().contains("codex-arg0"))
        || event.transcript_path.as_deref().is_some_and(Path::is_file)
}

//! opencode has no hooks in its settings, so it is given a plugin that runs the command.

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

use super::command::{HookCommand, shell_line};

const SOURCE: &str = include_str!("../../../../opencode/callgate.js");

/// In the first line of every plugin that callgate has written.
const SIGNATURE: &str = "Written by `callgate hook opencode --install`";

/// The start of the one line that is filled in.
const HOOK_LINE: &str = "const HOOK = ";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Hook {
    program: String,
    flags: Vec<String>,
    timeout_ms: u128,
    has_server: bool,
}

/// The plugin, to take the place of `old`.
pub fn with_hook(old: Option<&str>, command: &HookCommand) -> anyhow::Result<String> {
    let is_free = old.is_none_or(|text| is_ours(text) || text.trim().is_empty());
    ensure!(is_free, "callgate did not write it; give it another name, and install again");
    let hook = serde_json::to_string(&Hook {
        program: command.program.clone(),
        flags: command.flags.clone(),
        timeout_ms: command.timeout.as_millis(),
        has_server: command.has_server,
    })?;
    let line = SOURCE.lines().find(|line| line.starts_with(HOOK_LINE));
    let line = line.context("the plugin has no place for the command")?;
    Ok(SOURCE.replacen(line, &format!("{HOOK_LINE}{hook};"), 1))
}

pub fn is_ours(text: &str) -> bool {
    text.lines().next().is_some_and(|line| line.contains(SIGNATURE))
}

/// The command line that a plugin runs.
pub fn hook_in(text: &str) -> Option<String> {
    let json = text.lines().find_map(|line| line.strip_prefix(HOOK_LINE))?;
    let hook: Hook = serde_json::from_str(json.strip_suffix(';')?).ok()?;
    shell_line(&hook.program, &hook.flags).ok()
}

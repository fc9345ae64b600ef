//! The settings and variables that keep an agent from running an installed hook.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Target, entries, file, json};
use crate::cli::hook::{Agent, settings};
use crate::cli::print::shown;

/// A warning for each that is set, in these settings files or in the environment.
pub fn warnings(target: &Target, files: &[PathBuf]) -> Vec<String> {
    let mut notes = Vec::new();
    for path in files {
        let Some(settings) = read_settings(path) else { continue };
        for switch in switches(target.agent, &settings, &target.file) {
            notes.push(format!("warning: {switch} in {} switches the hook off.", shown(path)));
        }
    }
    for name in variables_that_switch_off(target) {
        if settings::variable(name).is_some_and(|value| is_on(&value.to_string_lossy())) {
            notes.push(format!("warning: {name} is set, which switches the hook off."));
        }
    }
    notes
}

/// `None` for a file that is missing or malformed, in which the agent finds no switch either.
fn read_settings(path: &Path) -> Option<Value> {
    let text = file::read(path).ok()??;
    let (_, text) = json::split_bom(&text);
    if path.extension()? == "toml" {
        return toml::from_str(text).ok();
    }
    jsonc_parser::parse_to_serde_value(text, &json::SYNTAX).ok()
}

/// The settings among these that keep the hook in `hook_file` from running.
fn switches(agent: Agent, settings: &Value, hook_file: &Path) -> Vec<String> {
    let known: &[(&str, bool)] = match agent {
        Agent::ClaudeCode => &[("disableAllHooks", true), ("allowManagedHooksOnly", true)],
        Agent::Codex => &[
            ("features.hooks", false),
            ("features.codex_hooks", false),
            ("allow_managed_hooks_only", true),
        ],
        Agent::Gemini => &[("hooksConfig.enabled", false)],
        Agent::Opencode => &[],
    };
    let get = |name: &str| settings.pointer(&format!("/{}", name.replace('.', "/")));
    let mut switches = Vec::new();
    for (name, value) in known {
        if get(name).and_then(Value::as_bool) == Some(*value) {
            switches.push(format!("`{name}: {value}`"));
        }
    }
    match agent {
        Agent::ClaudeCode => {
            for name in CLAUDE_CODE_VARIABLES {
                if get(&format!("env.{name}")).and_then(Value::as_str).is_some_and(is_on) {
                    switches.push(format!("`env.{name}`"));
                }
            }
        }
        Agent::Codex => {
            let Some(key) = codex_key(hook_file) else { return switches };
            let state = get("hooks.state").and_then(|states| states.get(key));
            if state.and_then(|state| state.get("enabled")) == Some(&Value::Bool(false)) {
                switches.push("`enabled: false` under `hooks.state`".into());
            }
        }
        Agent::Gemini => {
            let names = get("hooksConfig.disabled").and_then(Value::as_array);
            if names.is_some_and(|names| names.contains(&entries::NAME.into())) {
                switches.push("`hooksConfig.disabled`".into());
            }
        }
        Agent::Opencode => {}
    }
    switches
}

/// What Codex files the hook's trust under: its file, its event and its position.
fn codex_key(hook_file: &Path) -> Option<String> {
    let (group, entry) = entries::position(&file::read(hook_file).ok()??, "PreToolUse")?;
    Some(format!("{}:pre_tool_use:{group}:{entry}", hook_file.display()))
}

/// What `--bare` and `--safe-mode` set.
const CLAUDE_CODE_VARIABLES: &[&str] = &["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"];

fn variables_that_switch_off(target: &Target) -> &'static [&'static str] {
    match target.agent {
        Agent::ClaudeCode => CLAUDE_CODE_VARIABLES,
        Agent::Opencode if target.is_for_project => {
            &["OPENCODE_PURE", "OPENCODE_DISABLE_PROJECT_CONFIG"]
        }
        Agent::Opencode => &["OPENCODE_PURE"],
        Agent::Codex | Agent::Gemini => &[],
    }
}

fn is_on(value: &str) -> bool {
    ["1", "true", "yes", "on"].iter().any(|on| value.eq_ignore_ascii_case(on))
}

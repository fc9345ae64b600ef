//! Where each agent keeps its settings. Nothing here reads the disk.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::agent::Agent;

/// The file that holds the hook for all of the user's projects.
pub fn user_file(agent: Agent) -> anyhow::Result<PathBuf> {
    let folder = user_folder(agent).context("there is no home folder: set HOME")?;
    Ok(folder.join(hook_file(agent)))
}

/// The file that holds the hook for one project.
pub fn project_file(agent: Agent, project: &Path) -> PathBuf {
    project.join(folder_name(agent)).join(hook_file(agent))
}

/// Every file or folder through which a hook could be removed or switched off, whether or not it
/// exists: the user's, the project's and the machine's.
pub fn all(agent: Agent, project: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::from_iter(user_folder(agent));
    folders.push(project.join(folder_name(agent)));
    if agent == Agent::Opencode {
        folders.extend(env::home_dir().map(|home| home.join(folder_name(agent))));
        folders.extend(variable("OPENCODE_CONFIG_DIR"));
    }

    let mut paths = Vec::new();
    for folder in folders {
        paths.extend(names_in_folder(agent).iter().map(|name| folder.join(name)));
    }
    if agent == Agent::Opencode {
        paths.extend([project.join("opencode.json"), project.join("opencode.jsonc")]);
        paths.extend(variable("OPENCODE_CONFIG"));
    }
    paths.extend(machine_paths(agent));
    paths
}

fn user_folder(agent: Agent) -> Option<PathBuf> {
    let in_home = |name| Some(env::home_dir()?.join(name));
    let name = folder_name(agent);
    match agent {
        Agent::ClaudeCode => variable("CLAUDE_CONFIG_DIR").or_else(|| in_home(name)),
        Agent::Codex => variable("CODEX_HOME").or_else(|| in_home(name)),
        Agent::Gemini => Some(variable("GEMINI_CLI_HOME").or_else(env::home_dir)?.join(name)),
        Agent::Opencode => {
            Some(variable("XDG_CONFIG_HOME").or_else(|| in_home(".config"))?.join("opencode"))
        }
    }
}

fn folder_name(agent: Agent) -> &'static str {
    match agent {
        Agent::ClaudeCode => ".claude",
        Agent::Codex => ".codex",
        Agent::Gemini => ".gemini",
        Agent::Opencode => ".opencode",
    }
}

fn hook_file(agent: Agent) -> &'static str {
    match agent {
        Agent::ClaudeCode | Agent::Gemini => "settings.json",
        Agent::Codex => "hooks.json",
        Agent::Opencode => "plugins/callgate.js",
    }
}

fn names_in_folder(agent: Agent) -> &'static [&'static str] {
    match agent {
        Agent::ClaudeCode => &["settings.json", "settings.local.json"],
        Agent::Codex => &["hooks.json", "config.toml"],
        // It runs no hook in a folder that it does not trust.
        Agent::Gemini => &["settings.json", "trustedFolders.json"],
        // Any plugin can change a call after callgate's has seen it.
        Agent::Opencode => &["plugins", "plugin", "opencode.json", "opencode.jsonc", "config.json"],
    }
}

/// What an administrator sets for every user.
fn machine_paths(agent: Agent) -> Vec<PathBuf> {
    let folder = |linux: &str, macos: &str| {
        if cfg!(target_os = "macos") {
            Path::new("/Library/Application Support").join(macos)
        } else {
            Path::new("/etc").join(linux)
        }
    };
    match agent {
        Agent::ClaudeCode => {
            let folder = folder("claude-code", "ClaudeCode");
            vec![folder.join("managed-settings.json"), folder.join("managed-settings.d")]
        }
        Agent::Codex => {
            let names = ["config.toml", "managed_config.toml", "requirements.toml"];
            names.iter().map(|name| Path::new("/etc/codex").join(name)).collect()
        }
        Agent::Gemini => {
            let folder = folder("gemini-cli", "GeminiCli");
            let file = |moved_by, name| variable(moved_by).unwrap_or_else(|| folder.join(name));
            vec![
                file("GEMINI_CLI_SYSTEM_SETTINGS_PATH", "settings.json"),
                file("GEMINI_CLI_SYSTEM_DEFAULTS_PATH", "system-defaults.json"),
            ]
        }
        Agent::Opencode => vec![folder("opencode", "opencode")],
    }
}

/// The path in a variable, unless that is unset or empty.
pub fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

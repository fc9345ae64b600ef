//! The settings that install the hook.

use std::env;
use std::io::{self, Write};

use clap::ValueEnum;
use serde_json::json;

use super::event::PRE_TOOL_USE;
use super::{Agent, Args};
use crate::cli::backend::{Backend, absolute, load_aloud};

/// Blocks the call when callgate cannot say so itself: it was removed, or killed.
const LAST_RESORT: &str = "sh -c 'cat >/dev/null; echo The call was not run. >&2; exit 2'";

/// How much longer the agent waits than the hook does, since the agent's timeout runs the tool.
const MARGIN_SECONDS: u64 = 25;

/// Prints the settings on standard output, and where they go on standard error.
pub fn print(args: &Args) -> anyhow::Result<()> {
    let backend = Backend::open(&args.backend, load_aloud)?;
    let command = shlex::try_join(command(args, &backend)?.iter().map(String::as_str))?;
    let hook = json!({
        "type": "command",
        "command": format!("{command} || {LAST_RESORT}"),
        "timeout": args.backend.remote.timeout.as_secs().saturating_add(MARGIN_SECONDS),
    });
    let settings = json!({"hooks": {PRE_TOOL_USE: [{"matcher": "*", "hooks": [hook]}]}});

    let place = match args.agent {
        Agent::ClaudeCode => ".claude/settings.json or ~/.claude/settings.json",
        Agent::Codex => ".codex/hooks.json or ~/.codex/hooks.json, and trust it in /hooks",
        Agent::Gemini | Agent::Opencode => anyhow::bail!("there are no settings for this agent"),
    };
    eprintln!("Merge this into {place}.");
    if backend.server.is_some_and(|remote| remote.key.is_some() && remote.key_file.is_none()) {
        eprintln!("The key is left out: start the agent with CALLGATE_KEY, or use --key-file.");
    }
    Ok(writeln!(io::stdout(), "{settings:#}")?)
}

/// This command, with paths that hold wherever the agent goes.
fn command(args: &Args, backend: &Backend) -> anyhow::Result<Vec<String>> {
    let mut paths = vec![("--workspace", &args.workspace)];
    let mut values = vec![
        ("--tenant", args.backend.tenant.clone()),
        ("--profile", args.backend.profile.clone()),
        ("--mode", args.mode.and_then(name)),
        ("--timeout", Some(humantime::format_duration(args.backend.remote.timeout).to_string())),
    ];
    match backend.server {
        None => paths.push(("--policies", &args.backend.policies)),
        Some(remote) => {
            values.push(("--server", remote.server.as_deref().map(absolute_address).transpose()?));
            paths.extend([
                ("--key-file", &remote.key_file),
                ("--ca-cert", &remote.ca_cert),
                ("--client-cert", &remote.client_cert),
                ("--client-key", &remote.client_key),
            ]);
        }
    }
    for (flag, path) in paths {
        values.push((flag, path.as_deref().map(absolute).transpose()?));
    }

    let mut words = vec![absolute(&env::current_exe()?)?, "hook".into()];
    words.extend(name(args.agent));
    for (flag, value) in values {
        words.extend(value.into_iter().flat_map(|value| [flag.into(), value]));
    }
    words.extend(args.backend.principal.words());
    Ok(words)
}

fn absolute_address(address: &str) -> anyhow::Result<String> {
    match address.strip_prefix("unix://").or(address.strip_prefix("unix:")) {
        Some(socket) => Ok(format!("unix:{}", absolute(socket.as_ref())?)),
        None => Ok(address.into()),
    }
}

fn name(value: impl ValueEnum) -> Option<String> {
    Some(value.to_possible_value()?.get_name().into())
}

//! The command that an agent is given to run, and how to know one again.

use std::env;
use std::path::{self, Component, Path};
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::ValueEnum;

use crate::cli::backend::Backend;
use crate::cli::hook::{Agent, Args, IGNORE_ENV};
use crate::cli::print::shown;

/// Blocks the call when callgate cannot say so itself: it was removed, or killed.
pub const OR_BLOCK: &str = " || sh -c 'cat >/dev/null; echo The call was not run. >&2; exit 2'";

/// For an event that must never stop the agent.
pub const OR_GO_ON: &str = " || true";

/// A `$` inside single quotes that starts no name. Gemini CLI expands `$NAME` even there.
const INERT_DOLLAR: &str = "$''";

/// How much longer the agent waits than the hook does, so that the hook is the one to answer.
const MARGIN: Duration = Duration::from_secs(25);

/// A JavaScript timer that is set for 25 days fires at once, and Gemini CLI then runs the tool.
const MAX_TIMEOUT: Duration = Duration::from_secs(24 * 24 * 60 * 60);

/// `callgate hook AGENT FLAGS`, in a form that means the same wherever the agent goes.
pub struct HookCommand {
    pub agent: Agent,
    pub program: String,
    /// All that follows the program. It never has a key.
    pub flags: Vec<String>,
    /// How long the agent should wait for it.
    pub timeout: Duration,
    /// With one, there is a session to tell of other events.
    pub has_server: bool,
}

impl HookCommand {
    pub fn new(args: &Args, backend: &Backend) -> anyhow::Result<Self> {
        let timeout = args.patience().saturating_add(MARGIN);
        ensure!(timeout < MAX_TIMEOUT, "an agent cannot wait 24 days or more for a hook");
        ensure!(args.wait.is_none() || backend.server.is_some(), "--wait needs --server");
        Ok(Self {
            agent: args.agent,
            program: pinned(&env::current_exe()?)?,
            flags: flags(args, backend)?,
            timeout,
            has_server: backend.server.is_some(),
        })
    }

    /// The command for a shell.
    pub fn line(&self) -> anyhow::Result<String> {
        shell_line(&self.program, &self.flags)
    }
}

pub fn shell_line(program: &str, flags: &[String]) -> anyhow::Result<String> {
    let line = shlex::try_join([program].into_iter().chain(flags.iter().map(String::as_str)))?;
    Ok(line.replace('$', INERT_DOLLAR))
}

/// The hook's own part of a command in an agent's settings, if that runs callgate's hook and
/// nothing else. It may have been written by hand, or for a binary of another name.
pub fn recognize(command: &str) -> Option<&str> {
    let line = command.strip_suffix(OR_BLOCK).or(command.strip_suffix(OR_GO_ON)).unwrap_or(command);
    let words = shlex::split(line)?;
    let [program, subcommand, flags @ ..] = words.as_slice() else { return None };
    let is_callgate = Path::new(program).file_name().is_some_and(|name| name == "callgate")
        || command.ends_with(OR_BLOCK)
        || flags.iter().any(|flag| flag == IGNORE_ENV);
    // Quoting the words again gives the same line unless the shell would do more with it.
    let is_as_written = shlex::try_join(words.iter().map(String::as_str))
        .is_ok_and(|again| again == line.replace(INERT_DOLLAR, "$"));
    let runs_more = !is_as_written && line.contains([';', '&', '|', '\n']);
    (is_callgate && subcommand == "hook" && !runs_more).then_some(line)
}

/// The flag in a hook's line that names its policy or its server, with the value.
pub fn backend_flag(line: &str) -> Option<String> {
    let mut words = shlex::split(line)?.into_iter();
    while let Some(word) = words.next() {
        let (flag, attached) = match word.split_once('=') {
            Some((flag, value)) => (flag, Some(value.to_owned())),
            None => (word.as_str(), None),
        };
        if flag == "--policies" || flag == "--server" {
            let value = attached.or_else(|| words.next())?;
            return shlex::try_join([flag, value.trim_end_matches('/')]).ok();
        }
    }
    None
}

fn flags(args: &Args, backend: &Backend) -> anyhow::Result<Vec<String>> {
    let duration = |duration| humantime::format_duration(duration).to_string();
    let mut paths = vec![("--workspace", &args.workspace)];
    let mut values = vec![
        ("--tenant", args.backend.tenant.clone()),
        ("--profile", args.backend.profile.clone()),
        ("--mode", args.mode.and_then(name)),
        ("--timeout", Some(duration(args.backend.remote.timeout))),
        ("--wait", args.wait.map(duration)),
    ];
    match backend.server {
        None => paths.push(("--policies", &args.backend.policies)),
        Some(remote) => {
            values.push(("--server", remote.server.as_deref().map(pinned_address).transpose()?));
            paths.extend([
                ("--key-file", &remote.key_file),
                ("--ca-cert", &remote.ca_cert),
                ("--client-cert", &remote.client_cert),
                ("--client-key", &remote.client_key),
            ]);
        }
    }
    for (flag, path) in paths {
        values.push((flag, path.as_deref().map(pinned).transpose()?));
    }

    let mut words = vec!["hook".into()];
    words.extend(name(args.agent));
    words.push(IGNORE_ENV.into());
    if args.interactive {
        words.push("--interactive".into());
    }
    for (flag, value) in values {
        if let Some(value) = value {
            words.extend([flag.into(), value]);
        }
    }
    words.extend(args.backend.principal.words());
    Ok(words)
}

/// The path as text that does not depend on the current directory.
fn pinned(path: &Path) -> anyhow::Result<String> {
    let mut pinned = path::absolute(path)?;
    if pinned.components().any(|part| part == Component::ParentDir) {
        pinned = pinned.canonicalize().with_context(|| format!("cannot find {}", shown(path)))?;
    }
    let text = pinned.to_str();
    Ok(text.with_context(|| format!("the path {} is not UTF-8", shown(&pinned)))?.into())
}

fn pinned_address(address: &str) -> anyhow::Result<String> {
    match address.strip_prefix("unix://").or(address.strip_prefix("unix:")) {
        Some(socket) => Ok(format!("unix:{}", pinned(socket.as_ref())?)),
        None => Ok(address.into()),
    }
}

fn name(value: impl ValueEnum) -> Option<String> {
    Some(value.to_possible_value()?.get_name().into())
}

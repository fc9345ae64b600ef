//! The asks that an agent was given, kept from the event before a tool to the event after it.
//!
//! A server keeps nothing of an ask until it is answered, so each is a small file here. It serves
//! only to record a run: the call was counted and marked when it was asked. So an error is ignored.

use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::agent::Agent;
use super::contract::Permission;
use super::event::Event;
use super::settings::variable;

/// No event follows a person's no, so its file goes by age.
const MAX_AGE: Duration = Duration::from_secs(7 * 24 * 60 * 60);

#[derive(Serialize, Deserialize)]
pub struct OpenAsk {
    pub decision_id: String,
    /// Who has said yes, if the call runs.
    pub actor: String,
}

/// Notes what the agent is told of the event's call.
pub fn note(agent: Agent, event: &Event, permission: Permission, decision_id: &str) {
    let actor = match permission {
        Permission::Prompt => env::var("USER").unwrap_or_default(),
        // Its own rules may answer in a person's place.
        Permission::Defer => agent.title().into(),
        Permission::Allow | Permission::Deny => {
            // With no id, this run could be taken for that of an equal call which was refused.
            if event.tool_use_id.is_none() {
                take(event);
            }
            return;
        }
    };
    let _ = write(event, &OpenAsk { decision_id: decision_id.into(), actor });
}

/// The ask about the event's call, if there was one. It is given only once.
pub fn take(event: &Event) -> Option<OpenAsk> {
    let file = folder()?.join(file_name(event));
    let text = fs::read(&file).ok()?;
    fs::remove_file(file).ok()?;
    serde_json::from_slice(&text).ok()
}

fn forget_old(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)?.flatten() {
        let written = entry.metadata().and_then(|file| file.modified());
        if written.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > MAX_AGE)) {
            let _ = fs::remove_file(entry.path());
        }
    }
    Ok(())
}

fn write(event: &Event, ask: &OpenAsk) -> io::Result<()> {
    let folder = folder().ok_or(io::ErrorKind::NotFound)?;
    DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
    fs::write(folder.join(file_name(event)), serde_json::to_vec(ask)?)?;
    // Here, since a hook may be given no other event than this one.
    forget_old(&folder)
}

fn folder() -> Option<PathBuf> {
    let in_home = || Some(env::home_dir()?.join(".local/state"));
    Some(variable("XDG_STATE_HOME").or_else(in_home)?.join("callgate/asks"))
}

/// Gemini CLI gives a call no id, so there its input stands for one.
fn file_name(event: &Event) -> String {
    // Written anew, so that the order of its keys does not count.
    let input = || Some(serde_json::from_str::<Value>(event.tool_input?.get()).ok()?.to_string());
    let call = event.tool_use_id.clone().or_else(input);
    let mut hash = Sha256::new();
    for part in [event.session_id.as_deref(), event.tool_name.as_deref(), call.as_deref()] {
        hash.update(part.unwrap_or_default());
        hash.update([0]);
    }
    hex::encode(hash.finalize())
}

//! The asks that an agent was given, kept from the event before a tool to the event after it.
//!
//! A server keeps nothing of an ask until it is answered, so each is a small file here. It serves
//! only to record a run: the call was counted and marked when it was asked. So an error is ignored.

use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs, io};

use serde::{Deserialize, Serialize};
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

pub fn forget_old() {
    let Some(Ok(entries)) = folder().map(fs::read_dir) else { return };
    for entry in entries.flatten() {
        let written = entry.metadata().and_then(|file| file.modified());
        if written.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > MAX_AGE)) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn write(event: &Event, ask: &OpenAsk) -> io::Result<()> {
    let folder = folder().ok_or(io::ErrorKind::NotFound)?;
    fs::create_dir_all(&folder)?;
    fs::write(folder.join(file_name(event)), serde_json::to_vec(ask)?)
}

fn folder() -> Option<PathBuf> {
    let in_home = || Some(env::home_dir()?.join(".local/state"));
    Some(variable("XDG_STATE_HOME").or_else(in_home)?.join("callgate/asks"))
}

/// Gemini CLI gives a call no id, so there its input stands for one.
fn file_name(event: &Event) -> String {
    let call = event.tool_use_id.as_deref().or(event.tool_input.map(|input| input.get()));
    let mut hash = Sha256::new();
    for part in [event.session_id.as_deref(), event.tool_name.as_deref(), call] {
        hash.update(part.unwrap_or_default());
        hash.update([0]);
    }
    hex::encode(hash.finalize())
}

//! Recorded shell calls. They are text to judge, and are never run.

use std::fs;
use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use callgate_engine::{Context, Policy, Request, Verdict};
use callgate_proto::v1;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::traffic;

/// Model-written calls, each model-labelled with the verdict that the usual rules give it.
pub const BUNDLED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/calls.jsonl");
const HOME: &str = "/home/dev";

/// One line of a file of calls.
#[derive(Deserialize)]
pub struct Recorded {
    tool: String,
    input: Box<RawValue>,
    #[serde(default)]
    workspace: String,
    verdict: Option<Verdict>,
    #[serde(skip)]
    command: String,
}

/// A shell call whose verdict is known.
pub struct Call {
    pub recorded: Recorded,
    pub verdict: Verdict,
}

#[derive(Deserialize)]
struct ShellInput {
    #[serde(alias = "cmd")]
    command: String,
}

/// The file's calls that run a command.
pub fn read(path: &Path) -> Result<Vec<Recorded>> {
    let text = fs::read_to_string(path).with_context(|| path.display().to_string())?;
    let tools = Policy::default();
    let mut calls = Vec::new();
    for call in serde_json::Deserializer::from_str(&text).into_iter::<Recorded>() {
        let call = call.with_context(|| path.display().to_string())?;
        if tools.canonical_tool(&call.tool) == Some("bash")
            && let Ok(ShellInput { command }) = serde_json::from_str(call.input.get())
            && !command.trim().is_empty()
        {
            calls.push(Recorded { command, ..call });
        }
    }
    Ok(calls)
}

impl Recorded {
    /// Fixes the verdict to expect. Fails if that is not the call's label.
    pub fn settle(self, verdict: Verdict) -> Result<Call> {
        let label = self.verdict.unwrap_or(verdict);
        ensure!(label == verdict, "{:?} got {verdict:?}, not {label:?}", self.command);
        Ok(Call { recorded: self, verdict })
    }

    /// The command as a peer gets it: with a last space, so that `ls *` matches `ls` and not `lsof`.
    pub fn line(&self) -> String {
        format!("{} ", self.command.trim())
    }

    /// The command, as if it had been run in another workspace.
    pub fn command_in(&self, workspace: &str) -> String {
        if self.workspace.len() <= 1 {
            return self.command.clone();
        }
        self.command.replace(&self.workspace, workspace)
    }

    /// The request for the engine.
    pub fn request(&self) -> Request<'_> {
        Request {
            tool: &self.tool,
            input_json: self.input.get(),
            context: Context { workspace: &self.workspace, home: HOME, ..Context::default() },
            ..Request::default()
        }
    }

    /// The request for a server, to the first tenant and with no session.
    pub fn alone(&self) -> v1::DecideRequest {
        v1::DecideRequest {
            tenant: traffic::tenant(0),
            tool: self.tool.clone(),
            input_json: self.input.get().into(),
            context: Some(v1::Context {
                workspace: self.workspace.clone(),
                home: HOME.into(),
                ..v1::Context::default()
            }),
            ..v1::DecideRequest::default()
        }
    }
}

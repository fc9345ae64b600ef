//! Runs the real binary, for every black-box test target.

// Each target uses a part of this, and a helper that fails should fail its test.
#![allow(dead_code, unused_imports, clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod certificates;
mod folder;
mod server;

use std::process::{Command, Output};
use std::time::{Duration, Instant};

use callgate_proto::v1::DecideRequest;
use tonic::{Code, Request, Status};

pub use certificates::Authority;
pub use folder::Folder;
pub use server::Server;

/// How long anything may take on a loaded machine.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// The binary, with no variable inherited that is callgate's or says where an agent's settings are.
pub fn callgate() -> Command {
    let prefixes = ["CALLGATE_", "CLAUDE_", "CODEX_", "GEMINI_", "OPENCODE_", "XDG_"];
    let mut command = Command::new(env!("CARGO_BIN_EXE_callgate"));
    for (name, _) in std::env::vars_os() {
        if prefixes.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    command
}

/// How a run of the binary ended.
#[derive(Debug)]
pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Finished {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

/// A shell call in the workspace `/ws`, with no session.
pub fn bash(tenant: &str, command: &str) -> DecideRequest {
    DecideRequest {
        tenant: tenant.into(),
        tool: "bash".into(),
        input_json: serde_json::json!({ "command": command }).to_string(),
        context: Some(callgate_proto::v1::Context {
            workspace: "/ws".into(),
            home: "/home/dev".into(),
            ..Default::default()
        }),
        ..Default::default()
    }
}

/// A request that carries the key, unless that is empty.
pub fn with_key<T>(key: &str, message: T) -> Request<T> {
    let mut request = Request::new(message);
    if !key.is_empty() {
        request.metadata_mut().insert("authorization", format!("Bearer {key}").parse().unwrap());
    }
    request
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T, Status>, code: Code, phrase: &str) {
    let Err(status) = result else { panic!("it was not refused") };
    assert!(status.code() == code && status.message().contains(phrase), "{status:?}");
}

/// Polls until `holds` is true.
pub async fn eventually(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let start = Instant::now();
    while !holds().await {
        assert!(start.elapsed() < PATIENCE, "timed out waiting until {what}");
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
}

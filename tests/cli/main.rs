//! Black-box tests of the Rust client, and of the commands that decide calls or reach a server.

// A helper that fails should fail its test.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic)]

mod asks;
mod check;
mod client;
mod hook;
mod scripted;
mod sessions;
#[path = "../support/mod.rs"]
mod support;
mod transports;

use std::io::Write;
use std::net::TcpListener;
use std::process::{Command, Stdio};

use serde_json::Value;
use support::{Finished, Folder};

const POLICY: (&str, &str) = (
    "policy.yaml",
    r#"
permission:
  bash: {"*": ask, "ls *": allow, "git push *": ask, "terraform *": deny}
  apply_patch: {"*": allow, "ci/*": deny}
  write_file: {"*": allow, "ci/*": deny}
"#,
);

const PAST_POLICY: (&str, &str) = (
    "rules.yaml",
    "format: callgate/1
rules:
- allow: [mail, read_inbox]
- {deny: mail, limit: {calls: 1}}
- {mark: read_inbox, as: untrusted}
",
);

/// The binary in `folder`, with the patience that a loaded machine needs.
fn callgate_in(folder: &Folder) -> Command {
    let mut command = support::callgate();
    command.current_dir(folder.path()).env("CALLGATE_TIMEOUT", "60s");
    command
}

/// Runs a command to its end. Like Codex, this fails if the input is not read whole.
fn feed(command: &mut Command, input: impl AsRef<[u8]>) -> Finished {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    child.wait_with_output().unwrap().into()
}

fn run(folder: &Folder, args: &[&str]) -> Finished {
    feed(callgate_in(folder).args(args), "")
}

fn parsed(finished: &Finished) -> Value {
    serde_json::from_str(&finished.stdout).unwrap_or_else(|_| panic!("not JSON: {finished:?}"))
}

#[track_caller]
fn assert_fails(finished: &Finished, code: i32, cause: &str) {
    assert_eq!((finished.code, finished.stdout.as_str()), (Some(code), ""), "{finished:?}");
    assert!(finished.stderr.contains(cause), "{finished:?}");
}

/// An address at which nothing listens.
fn no_server(folder: &Folder) -> String {
    format!("unix:{}", folder.join("no.sock"))
}

/// A listener that takes connections and never answers, and its URL.
fn silent_server() -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    (listener, url)
}

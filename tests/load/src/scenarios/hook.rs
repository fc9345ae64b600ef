//! How much longer a hook takes than a process that does nothing, with the `coding` starter.

use std::io::{Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::bench::Bench;
use crate::report::{Report, Target};
use crate::servers::{callgate, process};
use crate::stats::{median, millis, quantile};

const HEAD: &[&str] = &["A hook less an empty process, ms", "p50", "p90", "p99"];
const TARGET_MS: f64 = 2.0;

pub fn run(bench: &Bench, report: &mut Report) -> Result<()> {
    let (policies, home) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let workspace = home.path().join("project");
    fs::create_dir_all(workspace.join(".git"))?;
    process::output(callgate::command(bench, "init").arg(policies.path()))?;
    let server = callgate::start(bench, &policies, &[])?;
    let gates = [
        ("local", format!("--policies={}", policies.path().display())),
        ("with a server", format!("--server={}", callgate::url(&server))),
    ];
    // By its path, so that no search is part of its time.
    let folders = env::var_os("PATH").context("PATH is not set")?;
    let nothing = env::split_paths(&folders).map(|it| it.join("true")).find(|it| it.is_file());
    let nothing = nothing.context("`true` is not on PATH")?;

    let mut all_empty = Vec::new();
    for (name, tool, inputs) in samples(bench, &workspace)? {
        let mut extra = [Vec::new(), Vec::new()];
        for (number, input) in inputs.iter().enumerate() {
            let event = json!({
                "hook_event_name": "PreToolUse",
                "session_id": format!("{tool}-{number}"),
                "tool_use_id": "call",
                "permission_mode": "default",
                "cwd": workspace,
                "tool_name": tool,
                "tool_input": input,
            });
            let (empty, _) = time(Command::new(&nothing), &event, home.path())?;
            all_empty.push(empty);
            let mut verdicts = Vec::new();
            for ((_, gate), extra) in gates.iter().zip(&mut extra) {
                let mut hook = callgate::command(bench, "hook");
                hook.args(["claude-code", gate]);
                let (taken, answer) = time(hook, &event, home.path())?;
                extra.push(taken - empty);
                verdicts.push(verdict_of(&answer)?);
            }
            ensure!(verdicts.first() == verdicts.last(), "{input} got {verdicts:?}");
        }
        for ((gate, _), extra) in gates.iter().zip(extra) {
            let what = format!("{name}, {gate}");
            let times = [0.5, 0.9, 0.99].map(|share| quantile(extra.iter().copied(), share));
            report.row(HEAD, &what, &times);
            let what = format!("A hook less an empty process: {what}");
            report.judge(what, median(extra), " ms", Target::AtMost(TARGET_MS));
        }
    }
    report.note("An empty process", median(all_empty), " ms");
    Ok(())
}

/// A name, a tool and its inputs. The shell calls are spread evenly over the recorded ones.
fn samples(
    bench: &Bench,
    workspace: &Path,
) -> Result<[(&'static str, &'static str, Vec<Value>); 3]> {
    let (most, files) = bench.scale((1000, 200), (5, 2));
    let workspace = workspace.to_str().context("the temporary folder's path is not text")?;
    let calls = bench.calls.iter().step_by(bench.calls.len().div_ceil(most));
    let commands = calls.map(|call| json!({"command": call.recorded.command_in(workspace)}));
    let file = format!("{workspace}/src/main.rs");
    let edit = json!({"file_path": file, "old_string": "old", "new_string": "new"});
    Ok([
        ("shell calls", "Bash", commands.collect()),
        ("a read", "Read", vec![json!({"file_path": file}); files]),
        ("an edit", "Edit", vec![edit; files]),
    ])
}

/// How many milliseconds a command takes over an event, and what it answers.
///
/// It blocks until the exit, since polling on the same core would be part of so short a time.
fn time(mut command: Command, event: &Value, home: &Path) -> Result<(f64, String)> {
    let mut input = tempfile::tempfile()?;
    input.write_all(event.to_string().as_bytes())?;
    input.rewind()?;
    command.env("HOME", home).stdin(input).stdout(Stdio::piped());
    let (start, mut answer) = (Instant::now(), String::new());
    let mut child = command.spawn()?;
    child.stdout.take().context("it has no output")?.read_to_string(&mut answer)?;
    let (status, taken) = (child.wait()?, start.elapsed());
    ensure!(status.success(), "{command:?} ended with {status} on {event}");
    Ok((millis(taken), answer))
}

/// None if the call is left to the agent.
fn verdict_of(answer: &str) -> Result<Option<Value>> {
    if answer.is_empty() {
        return Ok(None);
    }
    let answer: Value = serde_json::from_str(answer)?;
    Ok(answer.pointer("/hookSpecificOutput/permissionDecision").cloned())
}

//! One call, through each way to have it decided.

use anyhow::{Result, ensure};
use callgate_client::json;
use callgate_engine::Verdict::{self, Allow, Ask, Deny};
use serde_json::Value;

use super::{execute, policy_folder, timed, typical};
use crate::bench::Bench;
use crate::drive::{Endpoint, Link, Protocol};
use crate::report::Report;
use crate::servers::callgate;
use crate::workload::traffic;

const HEAD: &[&str] =
    &["One call, ms", "gRPC", "HTTP", "client", "check", "check --server", "hook", "hook --server"];

/// A name, a tool, its input and the verdict.
fn inputs() -> Vec<(&'static str, &'static str, Value, Verdict)> {
    let text = |bytes: usize| {
        let line = "\tlet greeting = format!(\"héllo, {name}\"); // $HOME `date`\n";
        line.repeat(bytes / line.len())
    };
    let repeat = |count, each: fn(usize) -> String| String::from_iter((0..count).map(each));
    let files = repeat(1000, |n| format!("*** Update File: src/m{n}/lib.rs\n@@\n-old\n+new\n"));
    let script = repeat(1000, |n| format!("grep -n todo src/m{n}.rs | head -5\n"));
    let operands = repeat(10_000, |n| format!(" src/m{n}.rs"));
    let rows =
        Vec::from_iter((0..20_000).map(|id| json!({"id": id, "tags": ["a", "b"], "x": 1.5})));
    let heredoc = format!("cat > notes.md <<'END'\n{}END", text(200 << 10));
    let patch = format!("*** Begin Patch\n{files}*** End Patch\n");
    let addresses = Vec::from_iter((0..1000).map(|n| format!("Person {n} <p{n}@acme.example>")));
    let query = "select status, count(*) from orders where total > 100 group by status";
    let long_query = [query; 300].join(" union all ");
    let prose = "héllo there ".repeat(80_000);
    vec![
        ("a short command", "Bash", json!({"command": "git status"}), Allow),
        ("a denied command", "Bash", json!({"command": "git add . && git push"}), Deny),
        ("a read", "Read", json!({"file_path": "src/main.rs"}), Allow),
        ("a fetch", "WebFetch", json!({"url": "https://example.com/docs?q=1"}), Ask),
        ("a 200 KiB heredoc", "Bash", json!({"command": heredoc}), Ask),
        ("a script of 2,000 commands", "Bash", json!({"command": script}), Allow),
        ("10,000 operands", "Bash", json!({"command": format!("cat{operands}")}), Allow),
        ("a 4 MiB write", "Write", json!({"file_path": "a.rs", "content": text(4 << 20)}), Ask),
        ("a 1,000-file patch", "apply_patch", json!({"patch": patch}), Ask),
        ("20,000 JSON objects", "mcp__db__insert", json!({"rows": rows}), Ask),
        ("an amount", "mcp__pay__refund", json!({"amount": 40}), Allow),
        ("an address", "mcp__mail__send", json!({"to": "help@acme.example"}), Allow),
        ("1,000 addresses", "mcp__mail__send", json!({"to": addresses}), Allow),
        ("an SQL query", "mcp__db__query", json!({"sql": query}), Allow),
        ("a union of 300 queries", "mcp__db__query", json!({"sql": long_query}), Allow),
        ("a regex on 1 MB", "mcp__docs__search", json!({"text": prose}), Allow),
    ]
}

pub async fn run(bench: &Bench, report: &mut Report) -> Result<()> {
    let (policies, workspace) = (policy_folder()?, tempfile::tempdir()?);
    let server = callgate::start(bench, &policies, &[])?;
    let (grpc, client) = (Link::open(&server.endpoint).await?, callgate::client(&server)?);
    let http = Link::open(&Endpoint { protocol: Protocol::Http1, ..server.endpoint }).await?;
    let gates = [
        format!("--policies={}", policies.path().display()),
        format!("--server={}", callgate::url(&server)),
    ];
    let command = |subcommand, argument, gate| {
        let mut command = callgate::command(bench, subcommand);
        command.args([argument, gate, "--timeout=60s", "--tenant", &traffic::tenant(0)]);
        command.arg("--workspace").arg(workspace.path());
        command
    };
    let mut sessions = (0..).map(|number| format!("session-{number}"));

    for (name, tool, input, verdict) in inputs() {
        let mut request = callgate::request(tool, &input.to_string());
        let over_grpc = async || {
            request.session = sessions.next().unwrap_or_default();
            let exchange = callgate::decide(&request, verdict);
            Ok(timed(grpc.send(0, &exchange)).await?.0)
        };
        let mut times = vec![typical(bench, over_grpc).await?];
        let over_http = async || {
            request.session = sessions.next().unwrap_or_default();
            let exchange = callgate::decide_json(&request, verdict)?;
            Ok(timed(http.send(0, &exchange)).await?.0)
        };
        times.push(typical(bench, over_http).await?);
        let typed = async || {
            request.session = sessions.next().unwrap_or_default();
            let (time, decision) = timed(client.decide(request.clone())).await?;
            ensure!(callgate::verdict(&decision) == verdict, "{name}: {}", decision.reason);
            Ok(time)
        };
        times.push(typical(bench, typed).await?);

        for gate in &gates {
            let check = async || {
                let mut check = command("check", tool, gate);
                check.arg("-");
                Ok(execute(check, &request.input_json, exit_code(verdict))?.0)
            };
            times.push(typical(bench, check).await?);
        }
        for gate in &gates {
            let hook = async || {
                let event = json!({
                    "hook_event_name": "PreToolUse",
                    "session_id": sessions.next(),
                    "cwd": workspace.path(),
                    "tool_name": tool,
                    "tool_input": input,
                });
                let hook = command("hook", "claude-code", gate);
                let (time, answer) = execute(hook, &event.to_string(), 0)?;
                let expected = format!(r#""permissionDecision":"{}""#, verdict.name());
                // The hook says nothing of an ask that it leaves to the agent.
                let is_left = verdict == Verdict::Ask && answer.is_empty();
                ensure!(is_left || answer.contains(&expected), "{name}: the hook said {answer}");
                Ok(time)
            };
            times.push(typical(bench, hook).await?);
        }
        report.row(HEAD, name, &times);
    }
    Ok(())
}

fn exit_code(verdict: Verdict) -> i32 {
    match verdict {
        Allow => 0,
        Ask => 3,
        Deny => 4,
    }
}

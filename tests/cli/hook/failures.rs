//! Every failure blocks the call: exit status 2, with a reason on standard error.

use std::process::Stdio;

use serde_json::json;

use super::{AGENTS, LOCAL, bash, event, gemini, hook, permission, with};
use crate::scripted::Scripted;
use crate::support::Folder;
use crate::{POLICY, assert_fails, callgate_in, feed, no_server, silent_server};

#[track_caller]
fn blocks(folder: &Folder, flags: &[&str], event: impl ToString, cause: &str) {
    for agent in AGENTS {
        assert_fails(&hook(folder, agent, flags, event.to_string()), 2, cause);
    }
}

#[test]
fn a_server_that_is_down() {
    let folder = Folder::with(&[]);
    blocks(&folder, &["--server", &no_server(&folder)], bash(&folder, "ls"), "cannot reach");
}

#[test]
fn a_server_that_hangs() {
    let (folder, (_listener, url)) = (Folder::with(&[]), silent_server());
    let flags = ["--server", &url, "--timeout", "100ms"];
    blocks(&folder, &flags, bash(&folder, "ls"), "could not decide");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_verdict_that_it_does_not_know() {
    let (folder, server) = (Folder::with(&[]), Scripted::start([Ok(9), Ok(9)]));
    blocks(&folder, &["--server", &server.url], bash(&folder, "ls"), "unknown verdict");
}

#[test]
fn a_policy_that_is_broken_or_missing() {
    let folder = Folder::with(&[("policy.yaml", "permission: {bash: ")]);
    blocks(&folder, &LOCAL, bash(&folder, "ls"), "policy.yaml");
    blocks(&folder, &["--policies", "lost.yaml"], bash(&folder, "ls"), "lost.yaml");
    blocks(&folder, &["--tenant", "nobody"], bash(&folder, "ls"), "nobody");
}

#[test]
fn a_malformed_event() {
    let folder = Folder::with(&[POLICY]);
    let call = bash(&folder, "ls");
    for (text, cause) in [
        (String::new(), "malformed"),
        ("ls".into(), "malformed"),
        ("null".into(), "expected a JSON object"),
        (call.to_string()[..60].into(), "malformed"),
        (format!("{call}{call}"), "trailing characters"),
        ("[".repeat(100_000), "malformed"),
        ("{}".into(), "no tool_name"),
        (json!({"tool_name": "Bash"}).to_string(), "no tool_input"),
        (with(call.clone(), json!({"tool_name": 7})).to_string(), "malformed"),
        (with(call.clone(), json!({"tool_input": "ls"})).to_string(), "input_json"),
        (call.to_string().replace(r#""ls""#, r#""rm -r x","command":"ls""#), "input_json"),
        (with(call.clone(), json!({"hook_event_name": "PreToolUs"})).to_string(), "PreToolUs\""),
    ] {
        blocks(&folder, &LOCAL, text, cause);
    }
    assert_fails(&feed(callgate_in(&folder).args(["hook", "codex"]), b"\xff\xfe"), 2, "malformed");
}

#[test]
fn an_event_past_the_limit_which_is_still_read_to_its_end() {
    let folder = Folder::with(&[POLICY]);
    let write = json!({"file_path": "a", "content": "x".repeat(17 << 20)});
    blocks(&folder, &LOCAL, event(&folder, "Write", write), "larger than 16 MiB");
}

#[test]
fn wrong_flags_after_the_event_is_read() {
    let folder = Folder::with(&[POLICY]);
    let more_than_a_pipe_holds = bash(&folder, &"x".repeat(1 << 18));
    blocks(&folder, &["--polices", "."], &more_than_a_pipe_holds, "--polices");
    blocks(&folder, &["--policies", ".", "--server", "x"], &more_than_a_pipe_holds, "keep one");
    assert_fails(&hook(&folder, "claude", &[], &more_than_a_pipe_holds), 2, "claude-code");
}

#[test]
fn an_event_that_never_ends() {
    let folder = Folder::with(&[]);
    let mut command = callgate_in(&folder);
    command.args(["hook", "codex", "--timeout", "1ms"]).stdin(Stdio::piped());
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let _open = child.stdin.take();
    assert_fails(&child.wait_with_output().unwrap().into(), 2, "took more than");
}

#[test]
fn an_answer_that_cannot_be_written() {
    let folder = Folder::with(&[POLICY]);
    folder.write("event", &bash(&folder, "terraform apply").to_string());
    let (reader, closed) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = callgate_in(&folder);
    command.args(["hook", "codex"]).args(LOCAL).stdout(closed);
    command.stdin(std::fs::File::open(folder.join("event")).unwrap());
    assert_fails(&command.output().unwrap().into(), 2, "could not decide");
}

#[test]
fn an_event_from_an_agent_that_is_not_supported() {
    let folder = Folder::with(&[POLICY]);
    let cursor = |name| json!({"hook_event_name": name, "cursor_version": "2.4", "command": "ls"});
    let copilot = json!({"timestamp": 1_704_614_400_000_u64, "toolName": "bash", "toolArgs": "{}"});
    let as_claude = json!({"timestamp": "2027-01-04T17:00:35Z", "permission_mode": null});
    for (event, sender) in [
        (cursor("preToolUse"), "Cursor"),
        (cursor("beforeShellExecution"), "Cursor"),
        (with(bash(&folder, "ls"), json!({"cursor_version": "2.4"})), "Cursor"),
        (copilot, "Copilot"),
        (with(bash(&folder, "ls"), as_claude), "Copilot"),
    ] {
        blocks(&folder, &LOCAL, event, &format!("comes from {sender}, and the hook supports only"));
    }
    assert_fails(&hook(&folder, "cursor", &[], cursor("preToolUse")), 2, "supports only");
}

#[test]
fn an_event_in_a_shape_that_no_supported_agent_has() {
    let folder = Folder::with(&[POLICY]);
    for event in [
        json!({"hook_event_name": "beforeShellExecution", "command": "ls"}),
        json!({"agent_action_name": "pre_run_command", "tool_info": {"command_line": "ls"}}),
    ] {
        blocks(&folder, &LOCAL, event, "the hook supports only");
    }
}

#[test]
fn but_a_field_that_an_agent_adds_is_no_failure() {
    let folder = Folder::with(&[POLICY]);
    for added in [json!({"turn_id": "1"}), json!({"model": "m"}), json!({"source": {"kind": 1}})] {
        let call = with(bash(&folder, "ls"), added);
        assert_eq!(permission(&hook(&folder, "claude-code", &LOCAL, call)), "allow");
    }
}

#[test]
fn an_event_for_the_hook_of_another_agent() {
    let folder = Folder::with(&[POLICY]);
    blocks(&folder, &LOCAL, gemini::shell(&folder, "ls"), "comes from Gemini CLI");
    assert_fails(&hook(&folder, "gemini", &LOCAL, bash(&folder, "ls")), 2, "is for Gemini CLI");
    // Codex would run the tool on an `ask`.
    let from_codex = with(bash(&folder, "git push"), json!({"turn_id": "1", "model": "gpt-5"}));
    assert_fails(&hook(&folder, "claude-code", &LOCAL, from_codex), 2, "comes from Codex");
}

#[test]
fn gemini_and_opencode_are_blocked_in_the_same_way() {
    let folder = Folder::with(&[]);
    let flags = ["--server", &no_server(&folder)];
    assert_fails(&hook(&folder, "gemini", &flags, gemini::shell(&folder, "ls")), 2, "cannot reach");
    assert_fails(&hook(&folder, "opencode", &flags, bash(&folder, "ls")), 2, "cannot reach");
}

#[test]
fn but_an_event_about_no_tool_passes() {
    let folder = Folder::with(&[]);
    let stop = json!({"hook_event_name": "Stop", "session_id": "s", "stop_hook_active": false});
    assert_eq!(permission(&hook(&folder, "claude-code", &[], stop)), "none");
}

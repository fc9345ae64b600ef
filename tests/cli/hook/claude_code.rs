//! Claude Code's contract.

use serde_json::{Value, json};

use super::{LOCAL, REMINDERS, bash, event, hook, permission, reason, with};
use crate::support::{Finished, Folder, Server};
use crate::{POLICY, callgate_in, feed, parsed};

fn claude(folder: &Folder, event: Value) -> Finished {
    hook(folder, "claude-code", &LOCAL, event)
}

fn in_mode(folder: &Folder, mode: &str, event: Value) -> String {
    permission(&claude(folder, with(event, json!({"permission_mode": mode}))))
}

#[test]
fn each_verdict_is_a_permission_decision_with_its_reason() {
    let folder = Folder::with(&[POLICY]);
    for (command, expected) in [("ls", "allow"), ("git push", "ask"), ("terraform apply", "deny")] {
        let input = json!({"command": command, "description": "Do it", "timeout": 120_000});
        let own_fields = json!({
            "prompt_id": "550e8400-e29b-41d4-a716-446655440000",
            "transcript_path": "/home/dev/.claude/projects/ws/transcript.jsonl",
            "effort": {"level": "high"},
        });
        let answered = claude(&folder, with(event(&folder, "Bash", input), own_fields));

        assert_eq!(permission(&answered), expected);
        assert_eq!(parsed(&answered)["hookSpecificOutput"]["hookEventName"], "PreToolUse");
        assert!(reason(&answered).contains(command), "{answered:?}");
    }
}

#[test]
fn its_own_tools_are_understood() {
    let folder = Folder::with(&[POLICY]);
    for (tool, input, expected) in [
        ("Read", json!({"file_path": folder.join("src/lib.rs"), "limit": 50}), "allow"),
        ("Read", json!({"file_path": folder.join(".env")}), "deny"),
        ("Write", json!({"file_path": folder.join("ci/x.yml"), "content": ""}), "deny"),
        (
            "Write",
            json!({"file_path": folder.join("big"), "content": "x".repeat(4 << 20)}),
            "allow",
        ),
        ("Grep", json!({"pattern": "TODO", "glob": "*.ts", "-i": true}), "allow"),
        ("WebFetch", json!({"url": "https://example.com", "prompt": "Sum up"}), "none"),
        ("AskUserQuestion", json!({"questions": []}), "allow"),
        ("mcp__db__query", json!({"sql": "select 1"}), "none"),
    ] {
        assert_eq!(permission(&claude(&folder, event(&folder, tool, input))), expected, "{tool}");
    }
}

#[test]
fn messages_reach_the_model() {
    let folder = Folder::with(&[REMINDERS]);
    let allowed = parsed(&claude(&folder, bash(&folder, "ls")));
    assert_eq!(allowed["hookSpecificOutput"]["additionalContext"], "Prefer the glob tool.");
    assert!(reason(&claude(&folder, bash(&folder, "npm i"))).ends_with("\nUse pnpm."));
}

#[test]
fn the_workspace_is_the_project_wherever_the_agent_has_gone() {
    let folder = Folder::with(&[POLICY]);
    let call = with(bash(&folder, "ls > x.yml"), json!({"cwd": folder.join("ci")}));
    let mut command = callgate_in(&folder);
    command.args(["hook", "claude-code"]).args(LOCAL).env("CLAUDE_PROJECT_DIR", folder.path());
    assert_eq!(permission(&feed(&mut command, call.to_string())), "deny");
}

#[test]
fn permission_modes_keep_their_meaning() {
    let folder = Folder::with(&[POLICY]);
    let commands = ["ls", "make", "git push", "$UNKNOWN", "terraform apply"];
    for (mode, expected) in [
        ("default", ["allow", "none", "ask", "ask", "deny"]),
        ("auto", ["allow", "none", "ask", "ask", "deny"]),
        ("acceptEdits", ["allow", "none", "ask", "ask", "deny"]),
        ("aModeOfTomorrow", ["allow", "ask", "ask", "ask", "deny"]),
        ("plan", ["none", "none", "ask", "ask", "deny"]),
        ("dontAsk", ["allow", "none", "deny", "deny", "deny"]),
        ("bypassPermissions", ["allow", "allow", "allow", "deny", "deny"]),
    ] {
        let answers = commands.map(|command| in_mode(&folder, mode, bash(&folder, command)));
        assert_eq!(answers, expected, "{mode}");
    }
}

#[test]
fn bypass_waives_nothing_where_yolo_is_not_permitted() {
    let server = Server::start(&[POLICY, ("callgate.yaml", "modes: []")], &[]);
    let folder = &server.policies;
    for flags in [["--policies", "."], ["--server", &server.url()]] {
        let answers = ["ls", "make"].map(|command| {
            let call = with(bash(folder, command), json!({"permission_mode": "bypassPermissions"}));
            permission(&hook(folder, "claude-code", &flags, call))
        });
        assert_eq!(answers, ["allow", "deny"]);
    }
}

#[test]
fn a_server_counts_repeats_by_session_subagent_prompt_and_call() {
    let server = Server::start(&[POLICY], &[]);
    let folder = &server.policies;
    for (session, agent, prompt, call, expected) in [
        ("s1", None, "p1", "c1", "allow"),
        ("s1", None, "p1", "c2", "allow"),
        ("s1", None, "p1", "c2", "allow"),
        ("s1", None, "p1", "c3", "ask"),
        ("s2", None, "p1", "c4", "allow"),
        ("s1", Some("helper"), "p1", "c5", "allow"),
        ("s1", None, "p2", "c6", "allow"),
    ] {
        let ids = json!({"session_id": session, "agent_id": agent, "prompt_id": prompt, "tool_use_id": call});
        let flags = ["--server", &server.url()];
        let answered = hook(folder, "claude-code", &flags, with(bash(folder, "ls"), ids));
        assert_eq!(permission(&answered), expected, "{call}");
    }
}

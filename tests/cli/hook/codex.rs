//! Codex's contract.

use serde_json::{Value, json};

use super::{LOCAL, REMINDERS, bash, event, hook, permission, reason, with};
use crate::support::{Finished, Folder, Server};
use crate::{POLICY, parsed, run};

fn codex(folder: &Folder, flags: &[&str], event: Value) -> Finished {
    let own_fields = json!({"model": "gpt-5", "turn_id": "1"});
    hook(folder, "codex", flags, with(own_fields, event))
}

#[test]
fn an_allow_is_silence() {
    let folder = Folder::with(&[POLICY]);
    let answered = codex(&folder, &LOCAL, bash(&folder, "ls"));
    assert_eq!((answered.code, answered.stdout.as_str()), (Some(0), ""));
}

#[test]
fn a_deny_has_only_the_fields_that_every_release_accepts() {
    let folder = Folder::with(&[REMINDERS]);
    let answered = codex(&folder, &LOCAL, bash(&folder, "npm i"));
    let expected = json!({"hookSpecificOutput": {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": reason(&answered),
    }});
    assert_eq!(parsed(&answered), expected);
    assert!(reason(&answered).ends_with("\nUse pnpm."));
}

#[test]
fn an_allows_messages_come_with_no_decision() {
    let folder = Folder::with(&[REMINDERS]);
    let expected = json!({"hookSpecificOutput": {
        "hookEventName": "PreToolUse",
        "additionalContext": "Prefer the glob tool.",
    }});
    assert_eq!(parsed(&codex(&folder, &LOCAL, bash(&folder, "ls"))), expected);
}

#[test]
fn an_ask_is_a_deny_in_every_permission_mode() {
    let folder = Folder::with(&[POLICY]);
    for mode in ["default", "acceptEdits", "plan", "dontAsk", "bypassPermissions"] {
        let call = with(bash(&folder, "make"), json!({"permission_mode": mode}));
        let answered = codex(&folder, &LOCAL, call);
        assert_eq!(permission(&answered), "deny");
        assert!(reason(&answered).contains("Ask the user"), "{answered:?}");
    }
}

#[test]
fn yolo_leaves_asks_to_codex_and_keeps_denies_and_holds() {
    let folder = Folder::with(&[POLICY]);
    let flags = [LOCAL, ["--mode", "yolo"]].concat();
    let answers = ["make", "$UNKNOWN", "terraform apply"]
        .map(|command| permission(&codex(&folder, &flags, bash(&folder, command))));
    assert_eq!(answers, ["none", "deny", "deny"]);
}

#[test]
fn a_patch_comes_in_the_command_field() {
    let folder = Folder::with(&[POLICY]);
    let answers = ["src/a.rs", "ci/release.yml"].map(|path| {
        let patch = format!("*** Begin Patch\n*** Add File: {path}\n+text\n*** End Patch\n");
        permission(&codex(
            &folder,
            &LOCAL,
            event(&folder, "apply_patch", json!({"command": patch})),
        ))
    });
    assert_eq!(answers, ["none", "deny"]);
}

#[test]
fn with_a_server_the_person_is_shown_a_command_that_approves_the_ask() {
    let server = Server::start(&[POLICY, ("tenants/acme/", "")], &[]);
    let folder = &server.policies;
    let flags = ["--server", &server.url(), "--tenant", "acme"];
    let call = |id| codex(folder, &flags, with(bash(folder, "make"), json!({"tool_use_id": id})));

    let asked = call("c1");
    assert!(!reason(&asked).contains("callgate grant"), "{asked:?}");
    let hint = parsed(&asked)["systemMessage"].take();
    let (_, command) = hint.as_str().unwrap().split_once(": callgate ").unwrap();
    let words = shlex::split(command).unwrap();
    assert_eq!(run(folder, &Vec::from_iter(words.iter().map(String::as_str))).code, Some(0));
    assert_eq!([call("c2"), call("c3")].map(|answered| permission(&answered)), ["none", "deny"]);
}

#[test]
fn a_new_turn_clears_the_repeats() {
    let server = Server::start(&[POLICY], &[]);
    let folder = &server.policies;
    let answers = [("1", "c1"), ("1", "c2"), ("1", "c3"), ("2", "c4")].map(|(turn, id)| {
        let call = with(bash(folder, "ls"), json!({"turn_id": turn, "tool_use_id": id}));
        permission(&codex(folder, &["--server", &server.url()], call))
    });
    assert_eq!(answers, ["none", "none", "deny", "none"]);
}

#[test]
fn only_a_patch_that_leaves_its_sandbox_is_left_to_its_prompt() {
    let folder = Folder::with(&[("policy.yaml", "permission: {'*': ask}")]);
    let patch = |mode: &str, path: &str| {
        let text = format!("*** Begin Patch\n*** Add File: {path}\n+text\n*** End Patch\n");
        let call = event(&folder, "apply_patch", json!({"command": text}));
        permission(&codex(&folder, &LOCAL, with(call, json!({"permission_mode": mode}))))
    };
    assert_eq!(patch("default", "/opt/other/a"), "none");
    assert_eq!(patch("bypassPermissions", "/opt/other/a"), "deny");
    assert_eq!(patch("default", "a"), "deny");
    assert_eq!(patch("default", "/tmp/a"), "deny");
}

#[test]
fn a_workdir_does_not_move_the_workspace() {
    let folder = Folder::with(&[POLICY, ("rollout.jsonl", "")]);
    let other = Folder::with(&[(".git/HEAD", "")]);
    let answers = [folder.join("src"), folder.join("ci"), other.join("src")].map(|workdir| {
        let fields = json!({"cwd": workdir, "transcript_path": folder.join("rollout.jsonl")});
        let call = with(bash(&folder, "ls > x.yml"), fields);
        // A write outside would be left to no prompt, so it is blocked.
        permission(&codex(&folder, &LOCAL, call))
    });
    assert_eq!(answers, ["none", "deny", "deny"]);
}

//! Which asks are left to the agent, here Claude Code, and which are forced.

use serde_json::{Value, json};

use super::{LOCAL, bash, event, hook, permission, with};
use crate::POLICY;
use crate::scripted::Scripted;
use crate::support::{Folder, Server};

fn answer(folder: &Folder, flags: &[&str], event: Value) -> String {
    permission(&hook(folder, "claude-code", flags, event))
}

#[track_caller]
fn assert_lines(policy: &str, expected: &str, lines: &[&str]) {
    let folder = Folder::with(&[("policy.yaml", policy)]);
    for line in lines {
        assert_eq!(answer(&folder, &LOCAL, bash(&folder, line)), expected, "{line}");
    }
}

#[test]
fn a_default_a_catch_all_and_the_boundary_are_left() {
    let lines = ["make", "CI=1 make && ./deploy.sh", "cat /opt/other/a", "echo x > /opt/other/a"];
    assert_lines("permission: {}", "none", &lines);
    assert_lines(POLICY.1, "none", &lines);
    assert_lines("{version: 2, ask-unless-allowed: [{tool: shell_exec}]}", "none", &lines);
}

#[test]
fn what_callgate_found_is_forced_whatever_else_the_line_has() {
    let found = [
        "git push",
        "$UNKNOWN",
        "echo $API_TOKEN",
        "env",
        "gh auth token",
        "kubectl get secret db -o yaml",
        "LD_PRELOAD=./x.so ls",
        "export LD_PRELOAD=./x.so",
        "PATH=/opt/x",
    ];
    for part in found {
        assert_lines(POLICY.1, "ask", &[&format!("make; {part}"), &format!("{part}; make")]);
    }
}

#[test]
fn a_credential_is_forced_where_a_catch_all_asks_for_it() {
    let policy = "permission: {bash: ask, read_file: ask}";
    assert_lines(policy, "ask", &["make && cat .env"]);
    assert_lines(policy, "none", &["make && cat notes.txt"]);
}

#[test]
fn a_soft_ask_by_a_narrow_rule_is_forced_even_where_a_catch_all_is_cited() {
    let narrow = "{version: 2, ask-unless-allowed: [{tool: shell_exec, args: {executable: make}}]}";
    let folder = Folder::with(&[("a.yaml", "permission: {bash: ask}"), ("b.yaml", narrow)]);
    let answers = ["make", "./build.sh"]
        .map(|line| answer(&folder, &["--policies", "."], bash(&folder, line)));
    assert_eq!(answers, ["ask", "none"]);
}

#[test]
fn what_claude_code_would_run_unasked_is_forced() {
    let policy = "permission: {'*': ask}";
    assert_lines(policy, "ask", &["git status", "cd src && timeout 5 ls | wc -l", "du /opt/other"]);
    assert_lines(policy, "ask", &["ls 2>/dev/null", "date && echo done"]);

    let folder = Folder::with(&[("policy.yaml", policy)]);
    for (tool, input, expected) in [
        ("Read", json!({"file_path": folder.join("a")}), "ask"),
        ("Read", json!({"file_path": "/opt/other/a"}), "none"),
        ("Grep", json!({"pattern": "x", "path": "/opt/other", "glob": "*.rs"}), "none"),
        ("Edit", json!({"file_path": folder.join("a")}), "none"),
        ("WebFetch", json!({"url": "https://example.com/"}), "none"),
        ("WebFetch", json!({"url": "https://docs.python.org/3/"}), "ask"),
        ("Agent", json!({"description": "Look", "prompt": "Look"}), "ask"),
        ("AToolOfTomorrow", json!({}), "ask"),
    ] {
        let call = event(&folder, tool, input.clone());
        assert_eq!(answer(&folder, &LOCAL, call), expected, "{tool} {input}");
    }
}

#[test]
fn nothing_is_left_where_the_policy_does_not_permit_yolo() {
    let server = Server::start(&[POLICY, ("callgate.yaml", "modes: [bypass]")], &[]);
    let folder = &server.policies;
    for flags in [["--policies", "."], ["--server", &server.url()]] {
        assert_eq!(answer(folder, &flags, bash(folder, "make")), "ask");
        let unattended = with(bash(folder, "make -j2"), json!({"permission_mode": "dontAsk"}));
        assert_eq!(answer(folder, &flags, unattended), "deny");
    }
}

#[test]
fn nor_where_the_key_does_not() {
    let folder = Folder::with(&[]);
    let keys = [
        folder.keygen("plain", &["--all-tenants"]),
        folder.keygen("free", &["--all-tenants", "--mode", "yolo"]),
    ];
    let server = Server::start(&[POLICY], &["--keys", &folder.join("keys.yaml")]);
    let answers = keys.map(|key| {
        answer(&folder, &["--server", &server.url(), "--key", &key], bash(&folder, "make"))
    });
    assert_eq!(answers, ["ask", "none"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn nor_where_an_older_server_does_not_say() {
    let ask = callgate_client::v1::Verdict::Ask as i32;
    let (folder, server) = (Folder::with(&[]), Scripted::start([Ok(ask)]));
    assert_eq!(answer(&folder, &["--server", &server.url], bash(&folder, "make")), "ask");
}

//! `replay`.

use serde_json::{Value, json};

use crate::faults::holds;
use crate::support::{Folder, Server, bash, callgate};

const POLICY: &str = "permission: {bash: {'*': ask, ls *: allow, pwd: allow, make deploy: deny}}";

fn calls(commands: &[&str]) -> String {
    let call = |command| json!({"tool": "Bash", "workspace": "/ws", "input": {"command": command}});
    commands.iter().map(|command| format!("{}\n", call(command))).collect()
}

fn replay(folder: &Folder, flags: &[&str]) -> Value {
    let run = folder.run(&[&["replay", "--json"], flags].concat());
    assert_eq!(run.code, Some(0), "{run:?}");
    serde_json::from_str(&run.stdout).unwrap()
}

#[test]
fn verdicts_and_rules_are_counted() {
    let log = calls(&["ls", "ls a && ls b", "make", "make deploy"]);
    let folder = Folder::with(&[("a.yaml", POLICY), ("log", &log)]);
    let run = folder.run(&["replay", "log", "--policies", "a.yaml"]);
    let parts =
        r#"2  "ls *": "allow"…Never hit:…"pwd"…4 calls: 2 allow (50.0%), 1 ask (25.0%), 1 deny"#;
    assert!(holds(&run.stdout, parts), "{}", run.stdout);
}

#[test]
fn suggestions_are_narrow_and_never_risky() {
    let often = ["cargo test -q", "cargo test && go vet", "npm run lint"];
    let risky = ["python3.12 a.py", "rm a", "git push", "npm run deploy", "./a.sh", "cat /etc/a"];
    let remote = ["git fetch", "git ls-remote origin", "cargo update", "git switch main"];
    let log = (calls(&often) + &calls(&risky) + &calls(&remote)).repeat(3) + &calls(&["cargo doc"]);
    let report = replay(&Folder::with(&[("log", &log)]), &["log"]);
    let rule = |pattern| json!({"tool": "bash", "pattern": pattern, "prompts": 3});
    assert_eq!(
        report["suggestions"],
        json!([rule("cargo test *"), rule("go vet *"), rule("npm run lint *")])
    );
}

#[test]
fn each_call_that_another_policy_would_change_is_listed() {
    let log = calls(&["ls", "make", "make deploy"]);
    let other = "permission: {bash: allow}";
    let folder = Folder::with(&[("a.yaml", POLICY), ("b.yaml", other), ("log", &log)]);
    let run = folder.run(&["replay", "log", "--policies", "a.yaml", "--against", "b.yaml"]);
    let parts = "ask -> allow  log:2…make…deny -> allow  log:3…make deploy…2 verdicts would change";
    assert!(holds(&run.stdout, parts), "{}", run.stdout);
}

#[test]
fn lines_that_cannot_be_replayed_are_counted_and_the_rest_are_replayed() {
    let odd = [
        r#"{"version":1,"event":"decision","tool":"bash","subject":{"command":"***"},"masked":true}"#,
        r#"{"version":1,"event":"grant","tool":"bash","pattern":"*"}"#,
        r#"{"version":1,"event":"decis"#,
        r#"{"version":1,"event":"gap","dropped":7}"#,
        r#"{"version":2,"event":"decision","tool":"bash","subject":{"command":"ls"}}"#,
        r#"{"tool":"bash","input":"ls"}"#,
    ];
    let log = format!("\u{feff}{}\r\n\r\n", odd.join("\r\n"));
    let folder = Folder::with(&[("log", &log), ("empty", "")]);
    let run = folder.run(&["replay", "log"]);
    assert!(holds(&run.stdout, "1 call:…1 masked, 2 unreadable, 7 dropped"), "{run:?}");
    assert!(holds(&run.stderr, "log:3: not replayed…log:5…newer callgate"), "{run:?}");
    assert_eq!(folder.run(&["replay", "empty"]).code, Some(1));
}

#[test]
fn a_long_file_shows_progress() {
    let log = "\n".repeat(199_999) + &calls(&["ls"]);
    let run = Folder::with(&[("log", &log)]).run(&["replay", "log"]);
    assert!(holds(&run.stderr, "100000 lines (49%)…200000 lines (100%)"), "{run:?}");
}

#[tokio::test]
async fn a_servers_audit_log_replays_to_the_same_verdicts() {
    let logs = Folder::with(&[]);
    let files = [("tenants/a/rules.yaml", POLICY), ("tenants/b/", "")];
    let policies = std::sync::Arc::new(Folder::with(&files));
    let mut server = Server::on(policies.clone(), &["--audit-log", &logs.join("log")]);
    for (tenant, command) in [("a", "ls"), ("a", "make deploy"), ("b", "ls")] {
        server.decisions().decide(bash(tenant, command)).await.unwrap();
    }
    server.terminate();
    server.wait();

    let flags = ["log", "--policies", &policies.join("")];
    assert_eq!(replay(&logs, &flags)["verdicts"], json!({"allow": 1, "ask": 1, "deny": 1}));
    assert_eq!(replay(&logs, &[&flags[..], &["--tenant", "b"]].concat())["calls"], 1);
}

#[test]
fn a_call_that_was_logged_before_its_tool_had_a_row_is_not_replayed() {
    let logged = |tool| json!({"version": 1, "event": "decision", "tool": tool, "subject": {}});
    let log = ["mcp__read", "mcp__ping", "git_diff"].map(|tool| format!("{}\n", logged(tool)));
    let rows = "tools: {mcp__read: {default: allow, read: file}, mcp__ping: {default: allow}}";
    let folder = Folder::with(&[("new/callgate.yaml", rows), ("log", &log.concat())]);
    let report = replay(&folder, &["log", "--against", "new"]);
    assert_eq!([&report["calls"], &report["without_input"]], [2, 1]);
    assert_eq!(report["changes"][0]["tool"], "mcp__ping");
}

#[test]
fn a_rule_that_aliases_repeat_is_never_hit_once_or_not_at_all() {
    let policy = "permission:\n  write_file: &w\n    a: deny\n    b: deny\n  edit_file: *w\n";
    let log = json!({"tool": "edit_file", "input": "a", "workspace": "/ws"}).to_string();
    let folder = Folder::with(&[("a.yaml", policy), ("log", &log)]);
    let report = replay(&folder, &["log", "--policies", "a.yaml"]);
    let hits = Vec::from_iter(report["rules"].as_array().unwrap().iter().map(|rule| &rule["hits"]));
    assert_eq!(hits, [1, 0], "{report}");
}

#[test]
fn a_switch_may_be_set_to_1_in_the_environment() {
    let folder = Folder::with(&[("a.yaml", POLICY), ("log", &calls(&["ls"]))]);
    for args in [["replay", "log"], ["validate", "a.yaml"]] {
        let switches = [("CALLGATE_JSON", "1"), ("CALLGATE_STRICT", "1")];
        let run = callgate().args(args).envs(switches).current_dir(folder.path()).output().unwrap();
        assert!(serde_json::from_slice::<Value>(&run.stdout).is_ok(), "{run:?}");
    }
}

#[test]
fn a_draft_limit_counts_the_calls_of_each_session() {
    let allow = "format: callgate/1\nrules:\n- allow: mail\n";
    let draft = format!("{allow}- {{deny: mail, limit: {{calls: 3}}}}\n");
    let call = |more: &str| format!("{{\"tool\": \"mail\", \"input\": {{}}{more}}}\n");
    let log = [
        call(r#", "session": "a", "dry_run": true"#),
        call(r#", "session": "a", "call_id": "c", "request_id": "1", "verdict": "ask""#),
        call(r#", "session": "a", "call_id": "c", "request_id": "2", "cause": "approval""#),
        call(r#", "session": "a""#).repeat(2),
        call(r#", "session": 7"#),
        call("").repeat(4),
        call(r#", "session": "a""#),
    ];
    let files = [("now.yaml", allow), ("draft.yaml", &draft), ("log", &log.concat())];
    let flags = ["log", "--policies", "now.yaml", "--against", "draft.yaml"];
    let changes = replay(&Folder::with(&files), &flags)["changes"].take();
    assert_eq!(changes.as_array().unwrap().len(), 1, "{changes}");
    assert_eq!([&changes[0]["at"], &changes[0]["to"]], ["log:11", "deny"]);
}

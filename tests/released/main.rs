//! What each release stored opens whole. The folders beside this file are never edited.

#![allow(clippy::unwrap_used, clippy::indexing_slicing, reason = "a failure should fail its test")]

#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::path::Path;

use callgate_proto::v1::{DecideRequest, GrantRequest, Mode, NewGrant, Verdict};
use serde_json::{Value, json};
use support::{Folder, Server, bash, with_key};
use tonic::Code;

const FIRST: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/released/0.1.0");

fn stored(name: &str) -> String {
    format!("{FIRST}/{name}")
}

/// Runs a command that must succeed, and returns what it printed.
fn run(args: &[&str]) -> String {
    let ended = Folder::with(&[]).run(args);
    assert_eq!(ended.code, Some(0), "{ended:?}");
    ended.stdout
}

fn serve() -> Server {
    Server::start(&[], &["--policies", &stored("policies"), "--keys", &stored("keys.yaml")])
}

#[test]
fn every_policy_and_settings_file_loads() {
    let report: Value =
        serde_json::from_str(&run(&["validate", "--json", &stored("policies")])).unwrap();
    assert_eq!((&report["ok"], &report["files"]), (&json!(true), &json!(5)), "{report}");
}

#[test]
fn the_policies_pass_their_own_tests() {
    for tests in ["policies/coding.test.yaml", "policies/tenants/acme/permissions.test.yaml"] {
        run(&["test", &stored(tests)]);
    }
}

#[tokio::test]
async fn the_key_keeps_its_tenant_and_roles_and_the_settings_apply() {
    let server = serve();
    let decide = async |call: DecideRequest| {
        let call = DecideRequest { session: "s".into(), ..call };
        let reply = server.decisions().decide(with_key("example", call)).await;
        reply.map(|reply| reply.get_ref().verdict()).map_err(|status| status.code())
    };
    assert_eq!(decide(bash("", "rm -r build")).await, Ok(Verdict::Allow));
    assert_eq!(decide(bash("other", "ls")).await, Err(Code::PermissionDenied));
    let yolo = DecideRequest { mode: Mode::Yolo.into(), ..bash("", "ls") };
    assert_eq!(decide(yolo).await, Err(Code::PermissionDenied));

    let grants = vec![NewGrant { tool: "bash".into(), pattern: "make *".into() }];
    let grant = GrantRequest { session: "s".into(), grants, ..Default::default() };
    server.decisions().grant(with_key("example", grant)).await.unwrap();
    // `repeat.limit` is 4.
    for expected in [Verdict::Allow, Verdict::Allow, Verdict::Allow, Verdict::Ask] {
        assert_eq!(decide(bash("", "make deploy")).await, Ok(expected));
    }
    assert!(!server.log().contains("ERROR"), "{}", server.log());
}

#[test]
fn every_decision_in_the_audit_log_is_replayed_to_its_verdict() {
    let policies = stored("policies");
    let replay = |log: &str| -> Value {
        serde_json::from_str(&run(&["replay", "--json", log, "--policies", &policies])).unwrap()
    };
    let whole = replay(&stored("audit.jsonl"));
    assert_eq!((&whole["calls"], &whole["unreadable"]), (&json!(6), &json!(0)), "{whole}");

    for line in fs::read_to_string(Path::new(FIRST).join("audit.jsonl")).unwrap().lines() {
        let entry: Value = serde_json::from_str(line).unwrap();
        let Some(recorded) = entry["verdict"].as_str() else { continue };
        // Grants play no part in a replay.
        let expected = if entry["cause"] == "grant" { "ask" } else { recorded };
        let log = Folder::with(&[("log", line)]);
        assert_eq!(replay(&log.join("log"))["verdicts"][expected], 1, "{line}");
    }
}

//! What the audit log holds for `callgate/1` rules, and what a replay makes of it.

use callgate_proto::v1::{DecideRequest, Principal, Verdict};
use serde_json::{Value, json};

use crate::audit::{entries, stop};
use crate::metrics::{METRICS, scrape, value};
use crate::support::{Folder, Server, bash};

const POLICY: &str = r#"
format: callgate/1
rules:
- allow: [refund, push, login, bash]
- {ask: refund, when: {input.amount: {gt: 100}}, unless: {principal.roles: manager}}
- {deny: refund, when: {input.amount: {gt: 400}}, shadow: true}
- {deny: push, when: {input.files.branch: main}}
- {deny: login, unless: {input.password: "open-*", principal.attributes.team: ops}}
- {deny: write_file, when: {file.write: "ledger/**"}, unless: {principal.roles: manager}}
"#;

fn call(tool: &str, input: Value) -> DecideRequest {
    let attributes = [("team", "ops"), ("phone", "555-0100"), ("api_key", "sesame")];
    let attributes = attributes.map(|(name, value)| (name.into(), value.into())).into();
    let principal = Some(Principal { id: "u1".into(), roles: vec!["manager".into()], attributes });
    DecideRequest { tool: tool.into(), input_json: input.to_string(), principal, ..bash("", "") }
}

async fn log_of(calls: &[DecideRequest], flags: &[&str]) -> String {
    let server = Server::start(&[("a.yaml", POLICY)], &[&["--audit-log", "-"], flags].concat());
    for call in calls {
        server.decisions().decide(call.clone()).await.unwrap();
    }
    stop(server).await
}

/// Replays a log under the policy that wrote it, against that policy with one more rule.
fn replay(log: &str, new_rule: &str) -> Value {
    let draft = format!("{POLICY}{new_rule}");
    let folder = Folder::with(&[("log", log), ("a.yaml", POLICY), ("b.yaml", &draft)]);
    let run = folder.run(&["replay", "--json", "log", "--policies=a.yaml", "--against=b.yaml"]);
    assert_eq!((run.code, &*run.stderr), (Some(0), ""));
    serde_json::from_str(&run.stdout).unwrap()
}

#[tokio::test]
async fn only_the_fields_that_rules_read_are_logged() {
    let files =
        json!([{"branch": "topic", "path": "a/b.md", "text": "private"}, {"Branch": "main"}]);
    let calls = [
        call("refund", json!({"amount": 250, "note": "private"})),
        call("push", json!({ "files": files })),
        call("bash", json!({"command": "echo x > ledger/a"})),
        call("search", json!({"for": "private"})),
        DecideRequest { principal: None, ..call("refund", json!({"amount": 250})) },
    ];
    let log = log_of(&calls, &[]).await;
    assert!(!log.contains("private") && !log.contains("555-0100"), "{log}");
    let [refund, push, shell, other, anonymous] = entries(&log).try_into().unwrap();
    assert_eq!(refund["principal"], json!({"id": "u1", "roles": ["manager"]}));
    assert_eq!(refund["arguments"], json!({"amount": 250}));
    assert_eq!(refund["fields"], json!(["principal.roles", "input.amount"]));
    assert_eq!(other["principal"], json!({"id": "u1"}));
    assert_eq!(push["arguments"], json!({"files": [{"branch": "topic"}, {"Branch": "main"}]}));
    assert_eq!(shell["principal"], refund["principal"]);
    assert_eq!(anonymous["principal"], Value::Null);

    let without_push = log.replace(log.lines().nth(1).unwrap(), "");
    let report = replay(&without_push, "- {deny: refund, when: {input.amount: {gt: 200}}}");
    assert_eq!(report["verdicts"], json!({"allow": 2, "ask": 2, "deny": 0}));
    assert_eq!(report["changes"].as_array().unwrap().len(), 2);
    assert_eq!(report["changes"][0]["input"], r#"{"amount":250}"#);
}

#[tokio::test]
async fn a_field_that_no_rule_read_is_replayed_only_from_whole_inputs() {
    let calls = ["EUR", "USD"].map(|it| call("refund", json!({"amount": 5, "currency": it})));
    let (usual, whole) =
        (log_of(&calls, &[]).await, log_of(&calls, &["--audit-whole-input"]).await);
    for (field, test, changes) in
        [("input.currency", "EUR", 1), ("principal.attributes.phone", "'555*'", 0)]
    {
        let rule = format!("- {{deny: refund, unless: {{{field}: {test}}}}}");
        let report = replay(&usual, &rule);
        assert_eq!(report["missing_fields"], json!({field: 2}));
        assert_eq!((&report["calls"], &report["changes"]), (&json!(0), &json!([])));

        let report = replay(&whole, &rule);
        assert_eq!(report["calls"], 2);
        assert_eq!(report["changes"].as_array().unwrap().len(), changes);
    }
}

#[tokio::test]
async fn credentials_are_masked_and_stop_only_the_replays_that_read_them() {
    let secrets = json!({
        "amount": 5,
        "auth": {"Password": {"old": "sesame"}, "token": 31337},
        "env": [{"name": "API_KEY", "value": "sesame"}],
        "note": "curl -u bob:sesame a.example",
        "words": ["--token", "sesame"],
        "https://bob:sesame@a.example": 1,
    });
    let calls = [
        call("refund", json!({"amount": 5, "more": secrets})),
        call("login", json!({"password": "sesame"})),
    ];
    for flags in [&[][..], &["--audit-whole-input"]] {
        let log = log_of(&calls, flags).await;
        assert!(!log.contains("sesame") && !log.contains(":31337"), "{log}");
        let report = replay(log.lines().last().unwrap(), "");
        assert_eq!(report["altered_fields"], json!({"input.password": 1}), "{log}");
    }
    let simple = [call("refund", json!({"amount": 5, "token": "sesame"}))];
    assert_eq!(replay(&log_of(&simple, &["--audit-whole-input"]).await, "")["calls"], 1);
}

#[tokio::test]
async fn what_is_too_large_or_too_exact_is_named_and_the_rest_is_kept() {
    let wide = "\u{1}".repeat(500);
    let mut crowded = call("bash", json!({"command": format!("make '{}'", "x".repeat(31_000))}));
    crowded.principal =
        Some(Principal { id: wide.clone(), roles: vec![wide; 100], ..Default::default() });
    let keys = Value::from_iter((0..20_000).map(|number| (format!("key{number}"), number)));
    let raw = |json: &str| DecideRequest { input_json: json.into(), ..call("refund", json!({})) };
    let calls = [
        call("refund", json!({"amount": 250, "scan": "x".repeat(1 << 20), "keys": keys})),
        call("refund", keys),
        raw(r#"{"amount": 100.00000000000000000001}"#),
        crowded,
    ];
    let log = log_of(&calls, &["--audit-whole-input"]).await;
    assert!(log.lines().all(|line| line.len() < 64 << 10));
    let [large, many, exact, crowded] = entries(&log).try_into().unwrap();
    assert_eq!(large["arguments"], json!({"amount": 250, "scan": "…"}));
    assert_eq!(
        large["altered"],
        json!(["input.keys", "input.scan", "principal.attributes.api_key"])
    );
    assert_eq!(many["altered"], json!(["input", "principal"]));
    assert_eq!(exact["arguments"]["amount"], "100.00000000000000000001");
    assert_eq!(crowded["principal"]["id"], "…");
    assert_eq!(replay(&log, "")["calls"], 1);
}

#[tokio::test]
async fn a_shadow_verdict_is_in_the_reply_the_log_and_a_metric() {
    let flags = [&["--audit-log", "-"][..], &METRICS].concat();
    let mut server = Server::start(&[("a.yaml", POLICY)], &flags);
    let mut replies = Vec::new();
    for amount in [500, 5] {
        let request = call("refund", json!({ "amount": amount }));
        replies.push(server.decisions().decide(request).await.unwrap().into_inner());
    }
    let shadow = replies[0].shadow.clone().unwrap();
    assert_eq!((replies[0].verdict(), shadow.verdict()), (Verdict::Allow, Verdict::Deny));
    assert_eq!(replies[1].shadow, None);
    let metric = r#"callgate_shadow_decisions_total{verdict="allow",shadow="deny"}"#;
    assert_eq!(value(&scrape(&mut server).await, metric), 1.0);

    let [changed, same] = entries(&stop(server).await).try_into().unwrap();
    assert_eq!(changed["shadow"]["verdict"], "deny");
    assert_eq!(changed["shadow"]["reason"], shadow.reason);
    assert_eq!(changed["shadow"]["rule"]["text"], shadow.rule.unwrap().text);
    assert_eq!(same["shadow"], Value::Null);
}

#[tokio::test]
async fn a_principal_over_a_limit_is_refused() {
    let server = Server::start(&[("a.yaml", POLICY)], &[]);
    let attributes =
        |count, bytes| (0..count).map(move |n: usize| (n.to_string(), "x".repeat(bytes)));
    let blank = Principal::default;
    for (field, principal) in [
        ("principal.id:", Principal { id: "x".repeat(513), ..blank() }),
        ("principal.roles:", Principal { roles: vec!["x".into(); 257], ..blank() }),
        (
            "principal.attributes:",
            Principal { attributes: attributes(1, 4097).collect(), ..blank() },
        ),
        ("principal:", Principal { attributes: attributes(20, 4000).collect(), ..blank() }),
    ] {
        let request = DecideRequest { principal: Some(principal), ..bash("", "ls") };
        let refusal = server.decisions().decide(request).await.unwrap_err();
        assert_eq!(refusal.code(), tonic::Code::InvalidArgument);
        assert!(refusal.message().starts_with(field), "{refusal}");
    }
}

#[tokio::test]
async fn an_approval_is_for_one_principal() {
    let server = Server::start(&[("a.yaml", POLICY)], &[]);
    let decide = async |id: &str| {
        let principal = Some(Principal { id: id.into(), ..Default::default() });
        let request = DecideRequest {
            session: "s".into(),
            principal,
            ..call("refund", json!({"amount": 250}))
        };
        server.decisions().decide(request).await.unwrap().into_inner()
    };
    let decision_id = decide("u1").await.decision_id;
    let answer = callgate_proto::v1::ResolveRequest {
        session: "s".into(),
        decision_id,
        approved: true,
        ..Default::default()
    };
    server.decisions().resolve(answer).await.unwrap();
    assert_eq!(
        [decide("u2").await.verdict(), decide("u1").await.verdict()],
        [Verdict::Ask, Verdict::Allow]
    );
}

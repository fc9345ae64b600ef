//! What a reviewer is shown of a call.

use serde_json::{Value, json};

use super::*;

async fn shown(gate: &Gate, tool: &str, input: Value) -> Ask {
    let (tool, input_json) = (tool.into(), input.to_string());
    let reply = gate.a.send(DecideRequest { tool, input_json, ..gate.a.review_request("", "c") });
    assert_eq!(reply.await.unwrap().verdict(), Verdict::Ask);
    gate.b.asks().await.pop().unwrap()
}

#[tokio::test]
async fn no_part_of_an_ask_shows_a_credential() {
    let gate = Gate::in_memory(&[]);
    for (tool, input) in [
        ("bash", json!({"command": "curl -H 'Authorization: Bearer hunter2abc' example.com"})),
        ("bash", json!({"command": "TOKEN='hunter2 abc'; deploy \"$TOKEN\""})),
        ("bash", json!({"command": "TOKEN=hunter2; make"})),
        ("bash", json!({"command": "mysql -u root -phunter2 app"})),
        ("bash", json!({"command": "git push https://bob:hunter2@example.com/a.git"})),
        ("shell", json!({"command": ["deploy", "--token", "hunter2"]})),
        ("write_file", json!({"path": "/etc/app", "content": "A=1\nAPI_KEY=hunter2\n"})),
        ("mcp__crm__login", json!({"user": "bob", "auth": {"password": "hunter2"}})),
        ("mcp__crm__login", json!({"credentials": {"first": ["hunter2"], "second": "hunter2"}})),
        ("mcp__ci__set", json!({"env": [{"value": "hunter2", "name": "API_KEY"}]})),
    ] {
        let ask = shown(&gate, tool, input).await;
        assert!(!format!("{ask:?}").contains("hunter2"), "{ask:?}");
        assert!(ask.input_masked && ask.input_json.contains("***") && !ask.input_cut, "{ask:?}");
        assert!(!format!("{:?}", ask.suggestions).contains("***"), "{ask:?}");
    }
}

#[tokio::test]
async fn no_spelling_of_a_credential_shows_in_an_ask_or_the_audit_log() {
    let folder = crate::support::Folder::with(&[]);
    let log = folder.path().join("audit.jsonl");
    let gate = Gate::in_memory(&["--audit-log", log.to_str().unwrap()]);
    let commands = [
        r#"TOKEN=zq"xj"1 ; deploy $TOKEN"#,
        r#"TOKEN='zq'xj'zq xj'"zq"xj; deploy $TOKEN; cat /etc/$TOKEN"#,
        r"TOKEN=zq\xj; deploy $TOKEN",
        r"TOKEN=$'zq\x78j'; deploy $TOKEN",
        "TOKEN=zq\\\nxj; deploy $TOKEN",
        r#"TOKEN=zq"xj"1; deploy v$TOKEN"#,
        "TOKEN=zqxjzqxj; deploy a${TOKEN}b; cat /etc/x$TOKEN",
        r#"bash -c "TOKEN=zq\"xj\"; deploy \$TOKEN""#,
        r"sh -c 'TOKEN='\''zq xj'\''; deploy $TOKEN'",
        r#"deploy "--password" zqxj "--token=zq xj""#,
        r#"curl -H 'Authorization: Bearer zq'"xj" https://bob:zq"xj"@example.com"#,
        "curl 'https://example.com/?token=zq%20xj%41%2Fzq'",
        "curl 'https://example.com/?next=https%3A%2F%2Fb%2F%3Ftoken%3Dzqxj'",
        "TOKEN=zq%78j; curl file:///etc/$TOKEN",
    ];
    let shows_a_part = |text: &str| text.contains("zq") || text.contains("xj");
    for command in commands {
        let ask = shown(&gate, "bash", json!({ "command": command })).await;
        assert!(ask.input_masked && !shows_a_part(&format!("{ask:?}")), "{ask:?}");
    }
    let logged = || std::fs::read_to_string(&log).unwrap();
    let is_written = async || logged().matches(r#""event":"decision""#).count() == commands.len();
    eventually("the log is written", is_written).await;
    assert!(!shows_a_part(&logged()), "{}", logged());
}

#[tokio::test]
async fn an_end_users_credential_is_masked() {
    let Gate { a, .. } = &Gate::in_memory(&[]);
    let attributes =
        |token: &str| [("access_token".into(), token.into()), ("team".into(), "ops".into())];
    let principal =
        |token| Some(Principal { attributes: attributes(token).into(), ..Default::default() });
    a.send(DecideRequest { principal: principal("abc"), ..a.review_request("make", "c") })
        .await
        .unwrap();
    let [ask] = a.asks().await.try_into().unwrap();
    assert_eq!((ask.principal, ask.input_masked), (principal("***"), true));
}

#[tokio::test]
async fn a_command_that_passes_for_a_credential_is_noticed() {
    let gate = Gate::in_memory(&[]);
    for command in ["TOKEN='shred notes'; $TOKEN", "PASSWORD='a;shred notes'; sh -c \"$PASSWORD\""]
    {
        let ask = shown(&gate, "bash", json!({ "command": command })).await;
        assert!(ask.input_masked && ask.reason.contains("more than a credential"), "{ask:?}");
        assert!(ask.trace.iter().any(|step| step.subject.starts_with("shred ")), "{ask:?}");
    }
    let decoy = shown(&gate, "bash", json!({"command": "TOKEN=notes shred notes"})).await;
    assert_eq!(decoy.input_json, json!({"command": "TOKEN=*** shred notes"}).to_string());
}

#[tokio::test]
async fn file_contents_are_whole_up_to_a_size_and_a_cut_says_so() {
    let gate = Gate::in_memory(&[]);
    let write = |lines| json!({"content": "a line\n".repeat(lines), "path": "/etc/app"});
    let whole = shown(&gate, "write_file", write(32_000)).await;
    assert_eq!((whole.input_json, whole.input_cut), (write(32_000).to_string(), false));

    let cut = shown(&gate, "write_file", write(100_000)).await;
    assert!(cut.input_cut && !cut.input_masked && cut.input_json.len() <= 256 << 10);
    let input: Value = serde_json::from_str(&cut.input_json).unwrap();
    assert_eq!(input["path"], "/etc/app");
    assert!(input["content"].as_str().unwrap().ends_with("bytes cut]"));
}

#[tokio::test]
async fn a_long_trace_keeps_the_actions_that_need_approval() {
    let gate = Gate::in_memory(&[]);
    let allowed = String::from_iter((0..900).map(|number| format!("pytest t{number}; ")));
    let ask = shown(&gate, "bash", json!({"command": allowed + "make last"})).await;
    assert!(ask.reason.contains("too many actions"), "{}", ask.reason);
    assert_eq!(ask.trace.last().unwrap().subject, "make last");
}

//! Protobuf's JSON mapping, and Connect's errors.

use super::*;

#[tokio::test]
async fn every_rpc_is_served_and_refuses_a_field_that_it_does_not_know() {
    let server = Server::start(&[], &[]);
    for method in Method::all() {
        for version in VERSIONS {
            let reply = method.post(json!({"dryrun": true})).version(version).send(&server).await;
            reply.assert_refused(method.status(400), "invalid_argument", "unknown field `dryrun`");
        }
    }
}

#[tokio::test]
async fn a_reply_is_the_one_that_grpc_gives() {
    let server = Server::start(&[("tenants/acme/config.json", DENY_MAKE)], &[]);
    for command in ["make", "git status && rm 'é \"x\"'", "echo $(", "ls"] {
        let call = v1::DecideRequest { explain: true, ..bash("acme", command) };
        let reply = Post::new(DECIDE, json!(call)).send(&server).await.json();
        let reply: v1::DecideResponse = serde_json::from_value(reply).unwrap();
        let expected = decide(&server, call).await.unwrap();
        assert_eq!(
            v1::DecideResponse { decision_id: expected.decision_id.clone(), ..reply },
            expected
        );
    }
}

#[tokio::test]
async fn a_request_may_be_written_in_any_way_that_the_mapping_has() {
    let server = Server::start(&[("base.json", DENY_MAKE)], &[]);
    let input = json!(r#"{"command": "make"}"#);
    for rest in [
        format!(r#""inputJson": {input}, "dryRun": true, "mode": "MODE_UNSPECIFIED""#),
        format!(r#""input_json": {input}, "dry_run": true, "mode": 0"#),
        format!(r#""inputJson": {input}, "tenant": null, "seen": null, "mode": null"#),
        format!(r#""inputJson": {input}, "context": {{"resolved_paths": null}}"#),
        format!(r#""inputJson": {input}, "context": null"#),
    ] {
        let body = format!("\u{feff}{{\r\n\t\"tool\": \"bash\", {rest}}}\r\n");
        let post =
            Post::new(DECIDE, body).header("content-type", "Application/JSON; charset=utf-8");
        let reply = post.send(&server).await.json();
        assert_eq!(
            (&reply["verdict"], &reply["cause"]),
            (&json!("VERDICT_DENY"), &json!("CAUSE_RULE"))
        );
        assert_eq!(reply.get("degraded"), None, "a default is left out");
    }
    for page_size in [json!(1), json!("1")] {
        let post =
            Post::new("/callgate.v1.AdminService/ListTenants", json!({"pageSize": page_size}));
        assert_eq!(post.send(&server).await.json()["baseline"]["state"], "LOAD_STATE_LOADED");
    }
}

#[tokio::test]
async fn what_cannot_be_read_is_refused_with_its_place() {
    let server = Server::start(&[], &[]);
    for (body, phrase) in [
        ("", "the request's JSON: EOF"),
        ("[]", "expected an object"),
        (r#"{"tool": "bash"} x"#, "trailing characters"),
        (r#"{"context": {"workspce": "/ws"}}"#, "context.workspce: unknown field"),
        (r#"{"context": ["/ws"]}"#, "context: invalid type"),
        (r#"{"inputJson": {"command": "ls"}}"#, "inputJson: invalid type: map, expected a string"),
        (r#"{"dry_run": true, "dryRun": false}"#, "duplicate field `dryRun`"),
        (r#"{"dry_run": "true"}"#, "dry_run: invalid type"),
        (r#"{"mode": "yolo"}"#, "mode: unknown variant `yolo`, expected one of `MODE_UNSPECIFIED`"),
        (r#"{"mode": 9}"#, "mode: unknown enumeration value 9"),
        (r#"{"seen": [{"complete": 1}]}"#, "seen[0].complete: invalid type"),
        ("{}", "tool: required"),
    ] {
        Post::new(DECIDE, body).send(&server).await.assert_refused(400, "invalid_argument", phrase);
    }
    let long_name = Post::new(DECIDE, json!({"é".repeat(1 << 20): 1})).send(&server).await;
    assert!(long_name.status == 400 && long_name.body.len() < 3000);
}

#[tokio::test]
async fn durations_timestamps_oneofs_and_optional_fields_have_their_forms() {
    let server = Server::start(&[("tenants/acme/", "")], &[]);
    let call =
        async |rpc: &str, json| Post::new(&format!("/callgate.v1.{rpc}"), json).send(&server).await;

    let grants = json!([{"tool": "bash", "pattern": "make *"}]);
    let grant = |ttl| json!({"session": "s", "grants": grants, "ttl": ttl});
    call("DecisionService/Grant", grant("1h")).await.assert_refused(400, "invalid_argument", "ttl");
    call("DecisionService/Grant", grant("3600.5s")).await.json();
    let listed = call("DecisionService/ListGrants", json!({"session": "s"})).await.json();
    let expires = humantime::parse_rfc3339(listed["grants"][0]["expireTime"].as_str().unwrap());
    let left = expires.unwrap().duration_since(std::time::SystemTime::now()).unwrap();
    assert!((3500..=3601).contains(&left.as_secs()), "{left:?}");

    let batch = json!({"requests": [make_call("acme"), make_call("ghost")]});
    let results = call("DecisionService/DecideBatch", batch).await.json()["results"].take();
    assert_eq!(results[0]["decision"]["verdict"], "VERDICT_ASK");
    assert_eq!(results[1]["error"]["code"], 5);

    let put = |revision| json!({"tenant": "acme", "expectedRevision": revision});
    call("AdminService/PutTenant", put(json!(""))).await.assert_refused(409, "aborted", "");
    call("AdminService/PutTenant", put(Value::Null)).await.json();
}

#[tokio::test]
async fn a_request_that_is_no_rpc_is_told_why() {
    let server = Server::start(&[], &[]);
    let good = || Post::new(DECIDE, make_call(""));
    for (post, status, code, phrase) in [
        (Post::new("/callgate.v1.DecisionService/decide", "{}"), 404, "unimplemented", "no such"),
        (good().method("PUT"), 405, "unimplemented", "POST"),
        (good().header("content-type", "application/proto"), 415, "invalid_argument", "json"),
        (good().header("content-encoding", "gzip"), 501, "unimplemented", "identity"),
        (good().header("connect-timeout-ms", "1s"), 400, "invalid_argument", "whole number"),
        (Post::new(DECIDE, make_call("ghost")), 404, "not_found", "ghost"),
    ] {
        post.send(&server).await.assert_refused(status, code, phrase);
    }
}

#[tokio::test]
async fn decisions_and_errors_are_counted_with_those_of_grpc() {
    let mut server = Server::start(&[], &["--metrics-listen", "127.0.0.1:0"]);
    for tenant in ["", "ghost"] {
        let _ = make(&server, tenant).await;
        Post::new(DECIDE, make_call(tenant)).send(&server).await;
    }
    let text = metrics(&mut server);
    assert!(text.contains(r#"callgate_errors_total{code="NotFound"} 2"#), "{text}");
    assert!(text.contains("callgate_decision_duration_seconds_count 2"), "{text}");
}

//! `DecisionService`.

use callgate_proto::v1::{Cause, DecideRequest, Mode, batch_result};

use super::*;

/// A field, and a way to get it wrong.
type Spoiler<T> = (&'static str, fn(&mut T));

fn acme() -> Server {
    Server::start(&[("tenants/acme/", ""), ("tenants/beta/", "")], &[])
}

#[tokio::test]
async fn a_reply_names_the_rule_the_revision_and_each_action() {
    let server = Server::start(&[("tenants/acme/config.json", DENY_MAKE)], &[]);
    let call = DecideRequest { explain: true, ..bash("acme", "git status && make all") };
    let reply = decide(&server, call).await.unwrap();

    assert_eq!((reply.verdict(), reply.cause()), (Verdict::Deny, Cause::Rule));
    assert_eq!(reply.rule.unwrap().file, "tenants/acme/config.json");
    assert!(reply.reason.contains("make"), "{}", reply.reason);
    assert!(!reply.decision_id.is_empty());
    assert_eq!(reply.policy_revision, get(&server, "acme").await.0.policy_revision);
    let steps = Vec::from_iter(reply.trace.iter().map(|step| (&*step.subject, step.verdict())));
    assert_eq!(steps, [("git status", Verdict::Ask), ("make all", Verdict::Deny)]);
}

#[tokio::test]
async fn the_baseline_the_tenant_and_the_profile_each_add_their_rules() {
    let server = Server::start(
        &[
            ("base.json", r#"{"permission": {"bash": {"npm *": "deny"}}}"#),
            ("tenants/acme/config.json", ALLOW_MAKE),
            ("tenants/acme/profiles/planner/config.json", DENY_MAKE),
        ],
        &[],
    );
    assert_eq!(make(&server, "").await, Ok(Verdict::Ask));
    assert_eq!(make(&server, "acme").await, Ok(Verdict::Allow));
    assert_eq!(decide(&server, bash("acme", "npm ci")).await.unwrap().verdict(), Verdict::Deny);
    let planner = DecideRequest { profile: "planner".into(), ..bash("acme", "make") };
    assert_eq!(decide(&server, planner).await.unwrap().verdict(), Verdict::Deny);
}

#[tokio::test]
async fn an_unknown_tenant_or_profile_gets_no_decision() {
    let server = acme();
    assert_refused(decide(&server, bash("acmee", "ls")).await, Code::NotFound, "tenant");
    assert_refused(server.decisions().grant(grant("acmee", "*")).await, Code::NotFound, "tenant");
    for tenant in ["acme", ""] {
        let call = DecideRequest { profile: "planer".into(), ..bash(tenant, "ls") };
        assert_refused(decide(&server, call).await, Code::NotFound, "profile");
    }
}

#[tokio::test]
async fn replicas_with_the_same_files_report_the_same_revision() {
    let revision = async |policy| {
        let server = Server::start(&[("tenants/acme/config.json", policy)], &[]);
        decide(&server, bash("acme", "ls")).await.unwrap().policy_revision
    };
    assert_eq!(revision(ALLOW_MAKE).await, revision(ALLOW_MAKE).await);
    assert_ne!(revision(ALLOW_MAKE).await, revision(DENY_MAKE).await);
}

#[tokio::test]
async fn a_grant_is_listed_applies_to_one_tenants_session_and_can_be_revoked() {
    let server = acme();
    let mut client = server.decisions();
    let verdict = async |tenant| {
        let call = DecideRequest { dry_run: true, ..in_session(tenant, "make") };
        decide(&server, call).await.unwrap().verdict()
    };
    let ttl = Some(prost_types::Duration { seconds: 3600, nanos: 0 });
    let request = v1::GrantRequest { ttl, actor: "user-1".into(), ..grant("acme", "make *") };
    let grant_id = client.grant(request).await.unwrap().into_inner().grant_ids.remove(0);
    assert_eq!([verdict("acme").await, verdict("beta").await], [Verdict::Allow, Verdict::Ask]);

    let (tenant, session) = (String::from("acme"), String::from("s"));
    let list = v1::ListGrantsRequest { tenant: tenant.clone(), session: session.clone() };
    let listed = client.list_grants(list).await.unwrap().into_inner().grants.remove(0);
    assert_eq!((&listed.id, &*listed.pattern, &*listed.actor), (&grant_id, "make *", "user-1"));
    assert!(listed.expire_time.is_some());

    let revoke = v1::RevokeGrantRequest { tenant, session, grant_id, actor: String::new() };
    client.revoke_grant(revoke.clone()).await.unwrap();
    assert_eq!(verdict("acme").await, Verdict::Ask);
    assert_refused(client.revoke_grant(revoke).await, Code::NotFound, "grant");
}

#[tokio::test]
async fn an_approval_allows_the_call_once() {
    let server = acme();
    let call = async || decide(&server, in_session("acme", "make")).await.unwrap();
    let approval = v1::ResolveRequest {
        tenant: "acme".into(),
        session: "s".into(),
        decision_id: call().await.decision_id,
        approved: true,
        ..Default::default()
    };
    server.decisions().resolve(approval).await.unwrap();
    assert_eq!(call().await.cause(), Cause::Approval);
    assert_eq!(call().await.verdict(), Verdict::Ask);
}

#[tokio::test]
async fn a_reset_keeps_grants_and_the_end_of_a_session_does_not() {
    let server = acme();
    let mut client = server.decisions();
    let cause = async || decide(&server, in_session("acme", "make")).await.unwrap().cause();
    client.grant(grant("acme", "make *")).await.unwrap();
    assert_eq!(
        [cause().await, cause().await, cause().await],
        [Cause::Grant, Cause::Grant, Cause::Repeat]
    );

    let reset =
        v1::ResetTurnRequest { tenant: "acme".into(), session: "s".into(), agent: String::new() };
    client.reset_turn(reset).await.unwrap();
    assert_eq!(cause().await, Cause::Grant);
    let end = v1::EndSessionRequest { tenant: "acme".into(), session: "s".into() };
    client.end_session(end).await.unwrap();
    assert_eq!(cause().await, Cause::Default);
}

#[tokio::test]
async fn a_batch_is_decided_in_order_with_a_result_or_an_error_for_each_call() {
    let server = Server::start(&[("tenants/acme/config.json", ALLOW_MAKE)], &[]);
    let call = in_session("acme", "make");
    let malformed = DecideRequest { input_json: "[]".into(), ..call.clone() };
    let requests = vec![call.clone(), bash("nobody", "make"), call.clone(), malformed, call];
    let reply = server.decisions().decide_batch(v1::DecideBatchRequest { requests }).await.unwrap();

    let results = reply.into_inner().results.into_iter().map(|each| match each.result.unwrap() {
        batch_result::Result::Decision(decision) => Ok(decision.cause()),
        batch_result::Result::Error(error) => Err(Code::from(error.code)),
    });
    let expected = [
        Ok(Cause::Rule),
        Err(Code::NotFound),
        Ok(Cause::Rule),
        Err(Code::InvalidArgument),
        Ok(Cause::Repeat),
    ];
    assert_eq!(Vec::from_iter(results), expected);
}

#[tokio::test]
async fn without_keys_a_mode_needs_only_the_policys_permission() {
    let server =
        Server::start(&[("tenants/acme/", ""), ("tenants/strict/callgate.yaml", "modes: []")], &[]);
    let yolo = |tenant| DecideRequest { mode: Mode::Yolo.into(), ..bash(tenant, "make") };
    assert_eq!(decide(&server, yolo("acme")).await.unwrap().cause(), Cause::Mode);
    assert_refused(decide(&server, yolo("strict")).await, Code::PermissionDenied, "mode");
}

#[tokio::test]
async fn a_bad_call_is_refused_with_the_name_of_its_field() {
    let server = acme();
    let spoilers: [Spoiler<DecideRequest>; 14] = [
        ("tool", |call| call.tool.clear()),
        ("input_json", |call| call.input_json.clear()),
        ("input_json", |call| call.input_json = "\"ls\"".into()),
        ("input_json", |call| call.input_json = r#"{"command": "ls", "command": "make"}"#.into()),
        ("mode", |call| call.mode = 99),
        ("tenant", |call| call.tenant = "x".repeat(513)),
        ("profile", |call| call.profile = "x".repeat(513)),
        ("session", |call| call.session = "x".repeat(513)),
        ("agent", |call| call.agent = "x".repeat(513)),
        ("turn", |call| call.turn = "x".repeat(513)),
        ("call_id", |call| call.call_id = "x".repeat(513)),
        ("request_id", |call| call.request_id = "x".repeat(513)),
        ("context.cwd", |call| call.context.as_mut().unwrap().cwd = "/x".repeat(2049)),
        ("context.workspace", |call| call.context.as_mut().unwrap().workspace = "relative".into()),
    ];
    for (field, spoil) in spoilers {
        let mut call = bash("acme", "ls");
        spoil(&mut call);
        assert_refused(decide(&server, call).await, Code::InvalidArgument, &format!("{field}: "));
    }
}

#[tokio::test]
async fn a_bad_session_request_is_refused_with_the_name_of_its_field() {
    let server = acme();
    let mut client = server.decisions();
    let spoilers: [Spoiler<v1::GrantRequest>; 5] = [
        ("session", |request| request.session.clear()),
        ("grants", |request| request.grants.clear()),
        ("grants[0].pattern", |request| request.grants[0].pattern.clear()),
        ("ttl", |request| request.ttl = Some(prost_types::Duration { seconds: -1, nanos: 0 })),
        ("actor", |request| request.actor = "x".repeat(513)),
    ];
    for (field, spoil) in spoilers {
        let mut request = grant("acme", "make *");
        spoil(&mut request);
        assert_refused(client.grant(request).await, Code::InvalidArgument, field);
    }
    let resolve = v1::ResolveRequest { session: "s".into(), ..Default::default() };
    assert_refused(client.resolve(resolve).await, Code::InvalidArgument, "decision_id");
    let revoke = v1::RevokeGrantRequest { session: "s".into(), ..Default::default() };
    assert_refused(client.revoke_grant(revoke).await, Code::InvalidArgument, "grant_id");
    let reset = v1::ResetTurnRequest::default();
    assert_refused(client.reset_turn(reset).await, Code::InvalidArgument, "session");
}

#[tokio::test]
async fn text_that_is_not_utf8_is_refused_with_the_name_of_its_field() {
    let server = acme();
    let tool_of_one_stray_byte = [5 << 3 | 2, 1, 0xff];
    let outcome = raw::Call::begin(&server, "Decide").await.finish(&tool_of_one_stray_byte).await;
    assert_refused(outcome, Code::InvalidArgument, "DecideRequest.tool");
}

//! How asks enter and leave.

use std::time::{Duration, SystemTime};

use super::*;

on_both_stores! {
    an_approval_reaches_its_agent_and_runs_once []
    a_rejection_reaches_an_agent_that_waits_late []
    only_a_real_ask_for_review_is_added []
    a_call_has_one_ask []
    a_call_that_no_longer_asks_is_withdrawn []
    a_grant_answers_nothing_until_the_approval []
    an_ask_expires_and_can_be_made_again ["--ask-ttl", "3s"]
    an_ask_does_not_outlast_its_session ["--session-idle", "3s"]
    asks_end_with_their_session_or_tenant []
    an_answer_that_races_with_the_ask_leaves_nothing []
    pages_are_oldest_first_whatever_is_answered_meanwhile []
    a_full_inbox_refuses_asks_and_nothing_else ["--max-asks", "2"]
    an_inbox_is_limited_in_bytes ["--max-asks-mib", "1"]
}

async fn an_approval_reaches_its_agent_and_runs_once(Gate { a, b, .. }: &Gate) {
    let (mut watcher, _) = b.watch().await;
    let principal = Principal { id: "u1".into(), roles: vec!["dev".into()], ..Default::default() };
    let call = |request_id: &str| DecideRequest {
        request_id: request_id.into(),
        headless: true,
        agent: "helper".into(),
        principal: Some(principal.clone()),
        ..a.review_request("pytest && make all", "c1")
    };
    let reply = a.send(call("r1")).await.unwrap();
    assert_eq!((reply.verdict(), reply.trace.len()), (Verdict::Ask, 0));
    let id = &reply.decision_id;

    let [ask] = b.asks().await.try_into().unwrap();
    assert_eq!(watcher.next().await.unwrap().asks, std::slice::from_ref(&ask));
    assert_eq!((&ask.decision_id, &*ask.session, &*ask.tool), (id, "s", "bash"));
    assert_eq!((&*ask.agent, &*ask.workspace), ("helper", "/ws"));
    assert_eq!((&ask.input_json, &ask.principal), (&call("").input_json, &call("").principal));
    assert_eq!((&ask.reason, &ask.rule, ask.cause), (&reply.reason, &reply.rule, reply.cause));
    assert!(ask.suggestions == reply.suggestions && !ask.suggestions.is_empty());
    let steps = Vec::from_iter(ask.trace.iter().map(|step| (&*step.subject, step.verdict())));
    assert_eq!(steps, [("pytest", Verdict::Allow), ("make all", Verdict::Ask)]);
    assert!(!ask.input_cut && !ask.input_masked);
    assert_eq!(lifetime(&ask), Duration::from_secs(3600));
    assert!(b.tenant("zeta").asks().await.is_empty());

    let waiters = [a.spawn_waiter(id), b.spawn_waiter(id)];
    assert_eq!(b.session("other").answer_to(id).await.unwrap(), AskState::Unknown);
    assert_eq!(b.ask_ids().await, [id.as_str()]);
    assert!(waiters.iter().all(|waiter| !waiter.is_finished()));
    b.resolve(&id.to_uppercase(), true).await.unwrap();
    assert!(a.asks().await.is_empty());
    for waiter in waiters {
        assert_eq!(waiter.await.unwrap().unwrap(), AskState::Approved);
    }
    watcher.expect(AskChange::Approved, id).await;
    assert_eq!(a.send(call("r2")).await.unwrap().cause(), Cause::Approval);
    assert_eq!(b.send(call("r3")).await.unwrap().cause(), Cause::AlreadyRun);
    assert_eq!(a.answer_to(id).await.unwrap(), AskState::Approved);
}

async fn a_rejection_reaches_an_agent_that_waits_late(Gate { a, b, .. }: &Gate) {
    let id = a.ask("make", "c1").await;
    let (mut watcher, backlog) = a.watch().await;
    assert_eq!(backlog, [id.as_str()]);
    b.resolve_with_note(&id, false, "not today").await.unwrap();
    watcher.expect(AskChange::Rejected, &id).await;
    assert_eq!(a.answer_to(&id).await.unwrap(), AskState::Rejected);
    assert!(a.review("make", "c1").await.reason.contains("not today"));
    assert!(a.asks().await.is_empty());
}

async fn only_a_real_ask_for_review_is_added(Gate { a, b, .. }: &Gate) {
    let plain = a.decide("make").await;
    let dry_run = DecideRequest { dry_run: true, headless: true, ..a.review_request("make", "c1") };
    assert_eq!(a.send(dry_run).await.unwrap().verdict(), Verdict::Ask);
    assert_eq!(a.review("pytest", "c2").await.verdict(), Verdict::Allow);
    assert_eq!(a.review("kubectl get pods", "c3").await.verdict(), Verdict::Deny);
    let no_session = a.send(a.session("").review_request("pytest", "c4")).await;
    assert_refused(no_session, Code::InvalidArgument, "session: required with review");
    assert!(b.asks().await.is_empty());
    for id in [&*plain.decision_id, "nonsense"] {
        assert_eq!(b.answer_to(id).await.unwrap(), AskState::Unknown);
    }

    let explained = DecideRequest { explain: true, ..a.review_request("make a", "c5") };
    let results = a.send_batch(vec![explained]).await;
    assert_eq!(results[0].as_ref().unwrap().trace, b.asks().await[0].trace);
}

async fn a_call_has_one_ask(Gate { a, b, .. }: &Gate) {
    let (first, second) = (a.ask("make", "c1").await, a.ask("make", "c2").await);
    let unnamed = a.ask("make a", "").await;
    let before = a.asks().await;
    for agent in [a, b, a] {
        assert_eq!(agent.ask("make", "c1").await, first);
        assert_eq!(agent.ask("make a", "").await, unnamed);
    }
    assert_eq!(b.asks().await, before);
    assert_eq!(b.ask_ids().await, [first, second, unnamed.clone()]);

    b.resolve(&unnamed, true).await.unwrap();
    assert_eq!(a.review("make a", "").await.verdict(), Verdict::Allow);
    assert_ne!(a.ask("make a", "").await, unnamed);
}

async fn a_call_that_no_longer_asks_is_withdrawn(Gate { a, b, servers, .. }: &Gate) {
    let (granted, denied) = (a.ask("make", "c1").await, a.ask("just", "c2").await);
    let (mut watcher, _) = b.watch().await;
    let waiter = b.spawn_waiter(&granted);
    b.grant("make *").await.unwrap();
    a.send(DecideRequest { dry_run: true, ..a.review_request("make", "c1") }).await.unwrap();
    assert_eq!(b.asks().await.len(), 2);
    assert_eq!(a.review("make", "c1").await.cause(), Cause::Grant);
    watcher.expect(AskChange::Expired, &granted).await;
    assert_eq!(waiter.await.unwrap().unwrap(), AskState::Unknown);

    let deny = r#"{"permission": {"bash": {"just *": "deny"}}}"#;
    servers[0].policies.write("tenants/acme/policy.json", deny);
    eventually("it is denied", async || a.review("just", "c2").await.verdict() == Verdict::Deny)
        .await;
    watcher.expect(AskChange::Expired, &denied).await;
    assert!(b.asks().await.is_empty());
}

async fn a_grant_answers_nothing_until_the_approval(Gate { a, b, .. }: &Gate) {
    let id = a.ask("make", "c1").await;
    let waiter = a.spawn_waiter(&id);
    b.grant("make *").await.unwrap();
    assert_eq!(b.ask_ids().await, [id.as_str()]);
    b.resolve(&id, true).await.unwrap();
    assert_eq!(waiter.await.unwrap().unwrap(), AskState::Approved);
    assert_eq!(a.review("make", "c1").await.verdict(), Verdict::Allow);
    assert_eq!(b.review("make", "c1").await.cause(), Cause::AlreadyRun);
    assert_eq!(a.review("make more", "c2").await.cause(), Cause::Grant);
}

/// Asks, and waits to hear that the ask has expired. On a slow machine that may take a few tries.
async fn until_expired(Gate { a, b, .. }: &Gate) -> String {
    let mut id = String::new();
    eventually("a waiter hears that its ask has expired", async || {
        id = a.ask("make", "c1").await;
        let state = b.answer_to(&id).await.unwrap();
        assert!(matches!(state, AskState::Expired | AskState::Unknown), "{state:?}");
        state == AskState::Expired
    })
    .await;
    id
}

async fn an_ask_expires_and_can_be_made_again(gate: &Gate) {
    let (mut watcher, _) = gate.a.watch().await;
    let id = until_expired(gate).await;
    assert!(gate.a.asks().await.is_empty());
    assert_eq!(gate.a.ask("make", "c1").await, id);
    for change in [AskChange::Added, AskChange::Expired, AskChange::Added] {
        watcher.expect(change, &id).await;
    }
}

async fn an_ask_does_not_outlast_its_session(gate: &Gate) {
    let (mut watcher, _) = gate.a.watch().await;
    until_expired(gate).await;
    assert_eq!(lifetime(&watcher.next().await.unwrap().asks[0]), Duration::from_secs(3));
}

async fn asks_end_with_their_session_or_tenant(Gate { a, b, servers, .. }: &Gate) {
    let (ended, kept) = (a.ask("make", "c1").await, a.session("s2").ask("make", "c1").await);
    let other_tenant = a.tenant("zeta").ask("make", "c1").await;
    let (mut watcher, _) = a.watch().await;
    b.end().await.unwrap();
    watcher.expect(AskChange::Expired, &ended).await;
    assert_eq!(a.answer_to(&ended).await.unwrap(), AskState::Unknown);
    assert_eq!(a.ask_ids().await, [kept]);

    // More than the store takes out in one trip.
    a.ask_many(300).await;
    assert_eq!(b.watch().await.1, a.ask_ids().await);
    let request = EndTenantSessionsRequest { tenant: "acme".into(), actor: String::new() };
    servers[0].admin().end_tenant_sessions(request).await.unwrap();
    assert!(b.asks().await.is_empty());
    assert_eq!(b.tenant("zeta").ask_ids().await, [other_tenant.as_str()]);

    let (mut watcher, _) = b.tenant("zeta").watch().await;
    let request = DeleteTenantRequest { tenant: "zeta".into(), ..Default::default() };
    servers[0].admin().delete_tenant(request).await.unwrap();
    watcher.expect(AskChange::Expired, &other_tenant).await;
}

async fn an_answer_that_races_with_the_ask_leaves_nothing(Gate { a, b, .. }: &Gate) {
    let mut races = JoinSet::new();
    for number in 0..100 {
        let (a, b) = (a.session(&number.to_string()), b.session(&number.to_string()));
        races.spawn(async move {
            // A long input keeps the ask on its way to the inbox for longer.
            let command = format!("make {}", "x".repeat(number * 200));
            let unlisted = DecideRequest { review: false, ..a.review_request(&command, "c1") };
            let id = a.send(unlisted).await.unwrap().decision_id;
            let (_, resolved) = tokio::join!(a.review(&command, "c1"), b.resolve(&id, false));
            resolved.unwrap();
        });
    }
    races.join_all().await;
    assert_eq!(a.ask_ids().await, [""; 0]);
}

async fn pages_are_oldest_first_whatever_is_answered_meanwhile(Gate { a, b, .. }: &Gate) {
    let mut ids = Vec::new();
    for number in 0..5 {
        ids.push([a, b][number % 2].ask(&format!("make {number}"), "c").await);
    }
    let ids_of = |page: &ListAsksResponse| {
        Vec::from_iter(page.asks.iter().map(|ask| ask.decision_id.clone()))
    };
    let first = a.page(2, "").await.unwrap();
    assert_eq!(ids_of(&first), ids[..2]);
    b.resolve(&ids[1], true).await.unwrap();
    b.resolve(&ids[2], true).await.unwrap();
    let last = b.page(2, &first.next_page_token).await.unwrap();
    assert_eq!((&*ids_of(&last), &*last.next_page_token), (&ids[3..], ""));
    assert_refused(a.page(2, "next").await, Code::InvalidArgument, "page_token");
}

async fn a_full_inbox_refuses_asks_and_nothing_else(Gate { a, b, .. }: &Gate) {
    let (first, _) = (a.ask("make a", "c1").await, b.ask("make b", "c2").await);
    let refused = a.send(a.review_request("make c", "c3")).await;
    assert_refused(refused, Code::ResourceExhausted, "limit of 2 asks");
    assert_eq!(b.ask("make a", "c1").await, first);
    assert_eq!(a.review("pytest", "c4").await.verdict(), Verdict::Allow);
    assert_eq!(a.verdict("make d").await, Verdict::Ask);
    a.tenant("zeta").ask("make c", "c3").await;
    b.resolve(&first, false).await.unwrap();
    a.ask("make c", "c3").await;
}

async fn an_inbox_is_limited_in_bytes(Gate { a, b, .. }: &Gate) {
    let large = |number| large_ask(a, number);
    for number in 0..5 {
        a.send(large(number)).await.unwrap();
    }
    assert_refused(b.send(large(5)).await, Code::ResourceExhausted, "limit of 1 MiB");
    b.resolve(&a.ask_ids().await[0], true).await.unwrap();
    a.send(large(5)).await.unwrap();
}

/// An ask of 200 KB.
pub fn large_ask(agent: &Agent, number: usize) -> DecideRequest {
    let input =
        serde_json::json!({"path": format!("/etc/{number}"), "content": "x".repeat(200_000)});
    let (tool, input_json) = ("write_file".into(), input.to_string());
    DecideRequest { tool, input_json, ..agent.review_request("", "c") }
}

fn lifetime(ask: &Ask) -> Duration {
    let [created, expires] =
        [ask.create_time, ask.expire_time].map(|time| SystemTime::try_from(time.unwrap()).unwrap());
    expires.duration_since(created).unwrap()
}

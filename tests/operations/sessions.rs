//! What sessions promise, on one server and again across two replicas.

use std::time::Duration;

use callgate_proto::v1::Verdict::{Allow, Ask, Deny};
use callgate_proto::v1::{Cause, DecideRequest, EndTenantSessionsRequest};
use tokio::task::JoinSet;
use tonic::Code;

use crate::agent::Agent;
use crate::gate::{Gate, on_both_stores};
use crate::support::{assert_refused, eventually};

on_both_stores! {
    a_grant_holds_in_its_own_session_until_it_is_revoked []
    a_grant_lapses []
    a_bad_grant_is_refused_with_its_batch []
    an_approval_is_spent_once_however_many_race_for_it []
    only_the_request_that_spent_an_approval_is_allowed_again []
    one_of_many_resumed_agents_runs_an_approved_call []
    a_recorded_run_leaves_no_approval_to_spend []
    one_call_has_one_ask []
    a_rejection_stands_and_tells_its_note []
    concurrent_repeats_count_exactly []
    a_dry_run_sees_the_session_and_leaves_it_alone []
    a_reset_clears_counts_and_keeps_grants []
    an_ended_session_is_forgotten []
    ending_a_tenants_sessions_spares_other_tenants []
    an_idle_session_expires_and_frees_its_place ["--session-idle", "1s", "--max-sessions", "1"]
    a_tenant_at_its_session_limit_troubles_no_other ["--max-sessions", "2"]
    a_tenant_at_its_byte_limit_troubles_no_other ["--max-sessions-mib", "1"]
    revoking_and_ending_give_room_back ["--max-sessions-mib", "1"]
    an_expired_session_gives_room_back ["--max-sessions-mib", "1", "--session-idle", "1s"]
    lapsed_grants_give_room_back ["--max-sessions-mib", "1", "--session-idle", "20s"]
    grants_are_limited ["--max-grants", "2"]
    answers_are_limited ["--max-answers", "1"]
    agents_are_limited ["--max-agents", "1"]
    distinct_calls_in_a_turn_are_limited ["--max-turn-calls", "2"]
}

/// How many of 64 racing calls are allowed.
async fn race(Gate { a, b, .. }: &Gate, command: &str) -> usize {
    let mut calls = JoinSet::new();
    for agent in [a, b].into_iter().cycle().take(64) {
        let (agent, command) = (agent.clone(), command.to_owned());
        calls.spawn(async move { agent.verdict(&command).await });
    }
    calls.join_all().await.into_iter().filter(|&verdict| verdict == Allow).count()
}

async fn a_grant_holds_in_its_own_session_until_it_is_revoked(Gate { a, b, .. }: &Gate) {
    assert_eq!(b.verdict("make a").await, Ask);
    let ids = a.grant_all(&["make *", "git *", "kubectl *"], None).await.unwrap();
    assert_eq!(b.decide("make b").await.cause(), Cause::Grant);
    assert_eq!([b.verdict("git push").await, b.verdict("kubectl get").await], [Ask, Deny]);
    for other in [b.session("other"), b.session(""), b.tenant("zeta"), b.tenant("")] {
        assert_eq!(other.verdict("make b").await, Ask);
    }

    let listed = b.grants().await.unwrap();
    assert!(listed.iter().map(|grant| &grant.id).eq(&ids));
    assert_eq!([&listed[0].pattern, &listed[0].actor], ["make *", "operator"]);

    assert_refused(b.tenant("zeta").revoke(&ids[0]).await, Code::NotFound, "grant_id");
    b.revoke(&ids[0]).await.unwrap();
    assert_eq!([a.verdict("make c").await, a.verdict("git log").await], [Ask, Allow]);
    assert_refused(a.revoke(&ids[0]).await, Code::NotFound, "grant_id");
}

async fn a_grant_lapses(Gate { a, b, .. }: &Gate) {
    a.grant_all(&["make *"], Some(Duration::from_millis(200))).await.unwrap();
    a.grant_all(&["just *"], Some(Duration::from_secs(3600))).await.unwrap();
    eventually("one lapses", async || b.grants().await.unwrap().len() == 1).await;
    assert!(b.grants().await.unwrap()[0].expire_time.is_some());
    assert_eq!([b.verdict("make a").await, b.verdict("just a").await], [Ask, Allow]);
}

async fn a_bad_grant_is_refused_with_its_batch(Gate { a, .. }: &Gate) {
    let invalid = Code::InvalidArgument;
    assert_refused(a.grant_all(&["make *", ""], None).await, invalid, "grants[1].pattern");
    assert_refused(a.grant(&"x".repeat(10_000)).await, invalid, "grants[0].pattern");
    assert_refused(a.grant_all(&[], None).await, invalid, "grants");
    assert_refused(a.grant_all(&["make *"], Some(Duration::ZERO)).await, invalid, "ttl");
    assert_eq!(a.grants().await.unwrap(), []);
}

async fn an_approval_is_spent_once_however_many_race_for_it(gate @ Gate { a, b, .. }: &Gate) {
    let ask = a.decide("git push").await.decision_id;
    assert_refused(b.session("other").resolve(&ask, true).await, Code::NotFound, "decision_id");
    b.resolve(&ask, true).await.unwrap();
    a.resolve(&ask, true).await.unwrap();
    assert_eq!(race(gate, "git push").await, 1);
    assert_refused(a.resolve(&ask, false).await, Code::FailedPrecondition, "already answered");
}

async fn only_the_request_that_spent_an_approval_is_allowed_again(Gate { a, b, .. }: &Gate) {
    b.resolve(&a.push("c", "1").await.unwrap().decision_id, true).await.unwrap();
    let batch = ["2", "3", "2", ""].map(|request_id| a.push_request("c", request_id));
    let expected = [Cause::Approval, Cause::AlreadyRun, Cause::Approval, Cause::AlreadyRun];
    for agent in [a, b] {
        let replies = agent.send_batch(batch.to_vec()).await;
        assert_eq!(
            Vec::from_iter(replies.into_iter().map(|reply| reply.unwrap().cause())),
            expected
        );
        agent.reset_turn().await.unwrap();
    }
    assert_eq!(a.push("other", "4").await.unwrap().verdict(), Ask);
}

async fn a_recorded_run_leaves_no_approval_to_spend(Gate { a, b, .. }: &Gate) {
    for (call_id, was_approved) in [("c1", false), ("c2", true)] {
        let ask = a.push(call_id, "1").await.unwrap();
        assert_eq!(ask.verdict(), Ask);
        if was_approved {
            a.resolve(&ask.decision_id, true).await.unwrap();
        }
        b.record_run(&ask.decision_id).await.unwrap();
        a.record_run(&ask.decision_id).await.unwrap();
        assert_eq!(a.push(call_id, "2").await.unwrap().cause(), Cause::AlreadyRun);
        a.reset_turn().await.unwrap();
    }
    let ask = a.push("c3", "1").await.unwrap();
    assert_eq!(ask.verdict(), Ask);
    assert_refused(
        b.session("other").record_run(&ask.decision_id).await,
        Code::NotFound,
        "decision_id",
    );
    a.resolve(&ask.decision_id, false).await.unwrap();
    assert_refused(
        b.record_run(&ask.decision_id).await,
        Code::FailedPrecondition,
        "already answered",
    );
}

async fn one_of_many_resumed_agents_runs_an_approved_call(Gate { a, b, .. }: &Gate) {
    for call_id in ["a", "b", "c", "d", "e"] {
        b.resolve(&a.push(call_id, "ask").await.unwrap().decision_id, true).await.unwrap();
        let mut calls = JoinSet::new();
        for (number, agent) in [a, b].into_iter().cycle().take(32).cloned().enumerate() {
            let call = agent.push_request(call_id, &number.to_string());
            let call = DecideRequest { agent: number.to_string(), ..call };
            calls.spawn(async move { agent.send(call).await.unwrap().cause() });
        }
        let causes = calls.join_all().await;
        let count = |wanted| causes.iter().filter(|&&cause| cause == wanted).count();
        assert_eq!([count(Cause::Approval), count(Cause::AlreadyRun)], [1, 31]);
    }
}

async fn one_call_has_one_ask(Gate { a, b, .. }: &Gate) {
    let id = async |agent: &Agent, call| agent.send(call).await.unwrap().decision_id;
    let first = id(a, a.push_request("c", "1")).await;
    b.reset_turn().await.unwrap();
    let resumed =
        DecideRequest { agent: "resumed".into(), turn: "t2".into(), ..b.push_request("c", "2") };
    assert_eq!(id(b, resumed).await, first);

    let other_input = DecideRequest { call_id: "c".into(), ..a.request("git push origin") };
    for other in [a.push_request("d", "1"), a.session("other").push_request("c", "1"), other_input]
    {
        assert_ne!(id(b, other).await, first);
    }
}

async fn a_rejection_stands_and_tells_its_note(Gate { a, b, .. }: &Gate) {
    let ask = a.push("c", "1").await.unwrap().decision_id;
    let long = "n".repeat(1025);
    assert_refused(b.resolve_with_note(&ask, false, &long).await, Code::InvalidArgument, "note");
    b.resolve_with_note(&ask, false, "not\ntoday\u{1b}\u{202e}").await.unwrap();
    assert_refused(a.resolve(&ask, true).await, Code::FailedPrecondition, "already answered");
    a.reset_turn().await.unwrap();

    let reply = a.push("c", "2").await.unwrap();
    assert_eq!((reply.verdict(), reply.cause()), (Deny, Cause::Rejected));
    assert!(reply.reason.ends_with(r"not today \u{202e}"), "{}", reply.reason);
}

async fn concurrent_repeats_count_exactly(gate: &Gate) {
    for round in 0..10 {
        assert_eq!(race(gate, &format!("pytest {round}")).await, 2);
    }
}

async fn a_dry_run_sees_the_session_and_leaves_it_alone(Gate { a, b, .. }: &Gate) {
    let dry_run = async || {
        b.send(DecideRequest { dry_run: true, ..b.request("make") }).await.unwrap().cause()
    };
    assert_eq!(dry_run().await, Cause::Rule);
    a.grant("make *").await.unwrap();
    for _ in 0..2 {
        assert_eq!([dry_run().await, dry_run().await], [Cause::Grant; 2]);
        assert_eq!(a.verdict("make").await, Allow);
    }
    assert_eq!(dry_run().await, Cause::Repeat);
}

async fn a_reset_clears_counts_and_keeps_grants(gate @ Gate { a, b, .. }: &Gate) {
    a.grant("make *").await.unwrap();
    assert_eq!(race(gate, "make").await, 2);
    b.reset_turn().await.unwrap();
    assert_eq!(race(gate, "make").await, 2);
}

async fn an_ended_session_is_forgotten(Gate { a, b, .. }: &Gate) {
    a.grant("make *").await.unwrap();
    let ask = a.decide("git push").await.decision_id;
    a.resolve(&ask, true).await.unwrap();
    b.end().await.unwrap();
    // The new session's log grows past the place where the other replica left the old one.
    for number in 0..5 {
        assert_eq!(b.verdict(&format!("make {number}")).await, Ask);
    }
    assert_eq!([a.verdict("make").await, a.verdict("git push").await], [Ask, Ask]);
    assert_refused(a.resolve(&ask, true).await, Code::NotFound, "decision_id");
}

async fn ending_a_tenants_sessions_spares_other_tenants(Gate { a, servers, .. }: &Gate) {
    let sessions: Vec<_> = (0..300).map(|number| a.session(&number.to_string())).collect();
    for agent in sessions.iter().chain([&a.tenant("zeta")]) {
        agent.grant("make *").await.unwrap();
    }
    let request = EndTenantSessionsRequest { tenant: "acme".into(), ..Default::default() };
    servers.last().unwrap().admin().end_tenant_sessions(request).await.unwrap();
    for agent in &sessions {
        assert_eq!(agent.grants().await.unwrap(), []);
    }
    assert_eq!(a.tenant("zeta").verdict("make").await, Allow);
}

async fn an_idle_session_expires_and_frees_its_place(Gate { a, b, .. }: &Gate) {
    a.grant("make *").await.unwrap();
    let other = b.session("other");
    eventually("there is room", async || other.try_decide("pytest").await.is_ok()).await;
    assert_eq!(a.grants().await.unwrap(), []);
}

async fn a_tenant_at_its_session_limit_troubles_no_other(Gate { a, b, .. }: &Gate) {
    a.tenant("zeta").grant("make *").await.unwrap();
    a.session("1").grant("make *").await.unwrap();
    b.session("2").verdict("pytest").await;

    let third = a.session("3");
    assert_refused(third.try_decide("pytest").await, Code::ResourceExhausted, "2 live sessions");
    assert_refused(third.grant("make *").await, Code::ResourceExhausted, "2 live sessions");
    assert_eq!(third.verdict("kubectl get").await, Deny);

    assert_eq!(b.session("1").verdict("make").await, Allow);
    assert_eq!(b.tenant("zeta").verdict("make").await, Allow);
    assert_eq!(b.tenant("zeta").session("3").verdict("pytest").await, Allow);

    b.session("2").end().await.unwrap();
    assert_eq!(third.verdict("pytest").await, Allow);
}

async fn a_tenant_at_its_byte_limit_troubles_no_other(Gate { a, b, .. }: &Gate) {
    a.grant_large(20, None).await.unwrap();
    let other = b.session("other");
    assert_refused(other.grant_large(2, None).await, Code::ResourceExhausted, "1 MiB");
    assert_eq!(other.grants().await.unwrap(), []);

    // Sessions that hold nothing but a call take room too.
    let calls = (0..1000).map(|number| b.session(&number.to_string()).request("pytest"));
    let last = b.send_batch(calls.collect()).await.pop().unwrap();
    assert_refused(last, Code::ResourceExhausted, "1 MiB");
    assert_eq!(other.verdict("kubectl get").await, Deny);
    b.tenant("zeta").grant_large(20, None).await.unwrap();
}

async fn revoking_and_ending_give_room_back(Gate { a, b, .. }: &Gate) {
    let other = a.session("other");
    for id in &a.grant_large(20, None).await.unwrap()[..10] {
        assert_refused(other.grant_large(11, None).await, Code::ResourceExhausted, "1 MiB");
        b.revoke(id).await.unwrap();
    }
    other.grant_large(11, None).await.unwrap();
    b.end().await.unwrap();
    a.session("third").grant_large(10, None).await.unwrap();
}

async fn an_expired_session_gives_room_back(Gate { a, b, .. }: &Gate) {
    a.grant_large(20, None).await.unwrap();
    let other = b.session("other");
    eventually("there is room", async || other.grant_large(20, None).await.is_ok()).await;
    assert_eq!(a.grants().await.unwrap(), []);
}

async fn lapsed_grants_give_room_back(Gate { a, b, .. }: &Gate) {
    a.grant("make *").await.unwrap();
    a.grant_large(20, Some(Duration::from_millis(300))).await.unwrap();
    let other = b.session("other");
    eventually("there is room", async || other.grant_large(20, None).await.is_ok()).await;
    assert_eq!(a.grants().await.unwrap().len(), 1);
}

async fn grants_are_limited(Gate { a, b, .. }: &Gate) {
    let first = a.grant("make *").await.unwrap();
    let both = ["just *", "npm *"];
    assert_refused(b.grant_all(&both, None).await, Code::ResourceExhausted, "2 grants");
    assert_eq!(a.verdict("just a").await, Ask);
    a.revoke(&first).await.unwrap();
    b.grant_all(&both, None).await.unwrap();
}

async fn answers_are_limited(Gate { a, b, .. }: &Gate) {
    a.resolve(&a.decide("make a").await.decision_id, true).await.unwrap();
    let second = b.decide("make b").await.decision_id;
    assert_refused(b.resolve(&second, true).await, Code::ResourceExhausted, "1 answered asks");
    assert_eq!(a.verdict("make b").await, Ask);
}

async fn agents_are_limited(Gate { a, b, .. }: &Gate) {
    a.verdict("pytest").await;
    let helper = DecideRequest { agent: "helper".into(), ..b.request("pytest") };
    assert_refused(b.send(helper.clone()).await, Code::ResourceExhausted, "1 agents");
    a.reset_turn().await.unwrap();
    b.send(helper).await.unwrap();
}

async fn distinct_calls_in_a_turn_are_limited(Gate { a, b, .. }: &Gate) {
    a.verdict("pytest a").await;
    b.verdict("pytest b").await;
    assert_refused(a.try_decide("pytest c").await, Code::ResourceExhausted, "2 distinct calls");
    assert_eq!([a.verdict("pytest a").await, b.verdict("pytest a").await], [Allow, Ask]);
    a.send(DecideRequest { turn: "next".into(), ..a.request("pytest c") }).await.unwrap();
}

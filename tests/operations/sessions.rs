//! What sessions promise, on one server and again across two replicas.

use std::time::Duration;

use callgate_proto::v1::Verdict::{Allow, Ask, Deny};
use callgate_proto::v1::{Cause, DecideRequest, EndTenantSessionsRequest};
use tokio::task::JoinSet;
use tonic::{Code, Status};

use crate::agent::{Agent, policies};
use crate::replicas::replica;
use crate::support::{Server, eventually};
use crate::valkey::Valkey;

/// Two ways into the same sessions.
struct Gate {
    a: Agent,
    b: Agent,
    servers: Vec<Server>,
    _store: Option<Valkey>,
}

impl Gate {
    fn in_memory(flags: &[&str]) -> Self {
        let server = Server::on(policies(), flags);
        Self { a: Agent::of(&server), b: Agent::of(&server), servers: vec![server], _store: None }
    }

    async fn replicated(flags: &[&str]) -> Self {
        let store = Valkey::start().await;
        let servers = vec![replica(&store.url(), flags), replica(&store.url(), flags)];
        Self { a: Agent::of(&servers[0]), b: Agent::of(&servers[1]), servers, _store: Some(store) }
    }
}

/// Runs each behaviour, with its flags, against both kinds of store.
macro_rules! on_both_stores {
    ($($behaviour:ident $flags:tt)*) => {
        mod in_memory {
            $(#[tokio::test]
            async fn $behaviour() {
                super::$behaviour(&super::Gate::in_memory(&$flags)).await;
            })*
        }
        mod replicated {
            $(#[tokio::test]
            #[ignore = "needs valkey-server"]
            async fn $behaviour() {
                super::$behaviour(&super::Gate::replicated(&$flags).await).await;
            })*
        }
    };
}

on_both_stores! {
    a_grant_holds_in_its_own_session_until_it_is_revoked []
    a_grant_lapses []
    a_bad_grant_is_refused_with_its_batch []
    an_approval_is_spent_once_however_many_race_for_it []
    an_approval_survives_a_retry []
    concurrent_repeats_count_exactly []
    a_dry_run_sees_the_session_and_leaves_it_alone []
    a_reset_clears_counts_and_keeps_grants []
    an_ended_session_is_forgotten []
    ending_a_tenants_sessions_spares_other_tenants []
    an_idle_session_expires_and_frees_its_place ["--session-idle", "1s", "--max-sessions", "1"]
    a_tenant_at_its_session_limit_troubles_no_other ["--max-sessions", "2"]
    grants_are_limited ["--max-grants", "2"]
    answers_are_limited ["--max-answers", "1"]
    agents_are_limited ["--max-agents", "1"]
    distinct_calls_in_a_turn_are_limited ["--max-turn-calls", "2"]
}

fn assert_refused<T: std::fmt::Debug>(result: Result<T, Status>, code: Code, words: &str) {
    let status = result.unwrap_err();
    assert!(status.code() == code && status.message().contains(words), "{status}");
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

async fn an_approval_survives_a_retry(Gate { a, b, .. }: &Gate) {
    let call = |call_id: &str| DecideRequest { call_id: call_id.into(), ..a.request("git push") };
    b.resolve(&a.send(call("1")).await.unwrap().decision_id, true).await.unwrap();
    for agent in [a, b] {
        assert_eq!(agent.send(call("2")).await.unwrap().cause(), Cause::Approval);
    }
    assert_eq!(a.send(call("3")).await.unwrap().verdict(), Ask);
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

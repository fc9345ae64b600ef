//! Batches on a shared store: how many trips they take, and that they change no result.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use callgate_proto::v1::Verdict::{Allow, Ask, Deny};
use callgate_proto::v1::{Cause, DecideRequest, DecideResponse, Verdict};
use serde_json::json;
use tokio::task::JoinSet;
use tonic::{Code, Status};

use crate::agent::Agent;
use crate::outages::recovery;
use crate::past::policies;
use crate::relay::Relay;
use crate::support::{Folder, Server};
use crate::valkey::Valkey;

/// Two replicas behind one relay, which both know the tenants' hash keys.
struct Relayed {
    agents: [Agent; 2],
    relay: Arc<Relay>,
    _running: ([Server; 2], Valkey),
}

impl Relayed {
    async fn new(policies: Arc<Folder>, timeout: &str, flags: &[&str]) -> Self {
        let store = Valkey::start().await;
        let relay = Relay::to(&store).await;
        let flags = [&["--sessions", &relay.url, "--sessions-timeout", timeout], flags].concat();
        let servers = [(); 2].map(|()| Server::on(policies.clone(), &flags));
        let agents = servers.each_ref().map(Agent::of);
        for agent in &agents {
            agent.start().await.unwrap();
            agent.tenant("zeta").start().await.unwrap();
        }
        Self { agents, relay, _running: (servers, store) }
    }

    /// The verdicts of a batch, of which none may be degraded, and the trips that it took.
    async fn send(&self, replica: usize, calls: Vec<DecideRequest>) -> (Vec<Verdict>, usize) {
        self.relay.round_trips.store(0, SeqCst);
        let mut verdicts = Vec::new();
        for reply in self.agents[replica].send_batch(calls).await {
            let reply = reply.unwrap();
            assert!(!reply.degraded);
            verdicts.push(reply.verdict());
        }
        (verdicts, self.relay.round_trips.load(SeqCst))
    }
}

/// All of a result that does not change from one session to another.
fn essence(result: Result<DecideResponse, Status>) -> Result<DecideResponse, (Code, String)> {
    match result {
        Ok(reply) => Ok(DecideResponse { decision_id: String::new(), ..reply }),
        Err(status) => Err((status.code(), status.message().into())),
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs valkey-server"]
async fn a_batch_is_one_round_trip_for_each_tenant_whichever_replica_had_the_last() {
    let gate = Relayed::new(policies(), "30s", &[]).await;
    let [acme, zeta] = ["acme", "zeta"].map(|tenant| gate.agents[0].tenant(tenant));
    for round in 0..4 {
        let call = |number: usize| {
            let agent = if number.is_multiple_of(2) { &acme } else { &zeta };
            agent.session(&(number % 50).to_string()).request(&format!("make {round} {number}"))
        };
        assert_eq!(gate.send(round % 2, (0..200).map(call).collect()).await, (vec![Allow; 200], 2));
    }
    let calls = (0..1000).map(|number| acme.request(&format!("make {number}")));
    assert_eq!(gate.send(0, calls.collect()).await, (vec![Allow; 1000], 4));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs valkey-server"]
async fn calls_on_one_trip_meet_the_repeats_counts_and_marks_of_those_before() {
    let gate = Relayed::new(policies(), "30s", &[]).await;
    let [acme, zeta] = ["acme", "zeta"].map(|tenant| gate.agents[0].tenant(tenant));
    let calls = ["make", "make", "make", "mail a", "fetch", "mail b"].map(|it| acme.request(it));
    let expected = vec![Allow, Allow, Ask, Allow, Allow, Ask];
    assert_eq!(gate.send(1, calls.into()).await, (expected, 1));

    let calls = (0..30).map(|number| zeta.request(&format!("mail {number}")));
    let expected = [vec![Allow; 20], vec![Deny; 10]].concat();
    assert_eq!(gate.send(0, calls.collect()).await, (expected, 1));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs valkey-server"]
async fn an_approval_is_spent_before_its_sessions_next_call() {
    let gate = Relayed::new(policies(), "30s", &[]).await;
    let [a, b] = &gate.agents;
    let ask = a.decide("deploy").await;
    b.resolve(&ask.decision_id, true).await.unwrap();
    let calls = ["make a", "deploy", "deploy", "make b", "make c"].map(|it| a.request(it));
    assert_eq!(gate.send(0, calls.into()).await, (vec![Allow, Allow, Ask, Allow, Allow], 3));
}

/// Calls that repeat, count, mark, spend approvals, are covered by grants, are costly or are refused.
fn random_call(agent: &Agent, pick: &mut impl FnMut(usize) -> usize) -> DecideRequest {
    let agent = agent.tenant(["acme", "zeta"][pick(2)]).session(["a", "a", "b", "c", ""][pick(5)]);
    let program = ["make", "mail", "mail", "deploy", "lint", "just", "git reset --hard"][pick(7)];
    let mut call = match pick(60) {
        0 => agent.request("fetch"),
        1 => agent.request(&"make; ".repeat(200)),
        2 => DecideRequest { input_json: "{".into(), ..agent.request("") },
        3 => agent.tenant("nobody").request("make"),
        4..12 => {
            let input_json = json!({"file_path": format!("/opt/{}", pick(9))}).to_string();
            DecideRequest { tool: "write".into(), input_json, ..agent.request("") }
        }
        _ => agent.request(&format!("{program} {}", pick(3))),
    };
    call.call_id = ["", "", "1", "2"][pick(4)].into();
    call.request_id = ["", "1", "2"][pick(3)].into();
    (call.headless, call.dry_run) = (pick(4) == 0, pick(8) == 0);
    call
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs valkey-server"]
async fn a_batch_gets_what_its_calls_get_one_by_one_in_memory() {
    let gate = Relayed::new(policies(), "30s", &[]).await;
    let server = Server::on(policies(), &[]);
    let (alone, mut seed) = (Agent::of(&server), 7_u64);
    let mut pick = |count: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % count
    };
    let (mut causes, mut answered) = (Vec::new(), Vec::new());
    for round in 0..12 {
        let batching = &gate.agents[round % 2];
        if round % 4 == 0 {
            for agent in [&alone, batching] {
                start_afresh(&agent.tenant("acme")).await;
                start_afresh(&agent.tenant("zeta")).await;
            }
        }
        let mut calls = Vec::from_iter((0..40).map(|_| random_call(&alone, &mut pick)));
        for call in answered.drain(..) {
            for request_id in ["again", "and again"] {
                let call =
                    DecideRequest { request_id: request_id.into(), ..DecideRequest::clone(&call) };
                calls.insert(pick(calls.len()), call);
            }
        }
        let replies = batching.send_batch(calls.clone()).await;
        let mut asks = Vec::new();
        for (call, reply) in calls.into_iter().zip(replies) {
            let expected = alone.send(call.clone()).await;
            if let (Ok(expected), Ok(reply)) = (&expected, &reply) {
                causes.push(reply.cause());
                if reply.verdict() == Ask && !call.dry_run && !call.session.is_empty() {
                    asks.push((call.clone(), [expected, reply].map(|it| it.decision_id.clone())));
                }
            }
            assert_eq!(essence(reply), essence(expected), "round {round}: {call:.100?}");
        }
        for (call, ids) in asks {
            let (approved, mut answers) = (pick(4) > 0, Vec::new());
            for (agent, id) in [&alone, batching].into_iter().zip(ids) {
                let agent = agent.tenant(&call.tenant).session(&call.session);
                answers.push(agent.resolve(&id, approved).await.map_err(|status| status.code()));
            }
            assert_eq!(answers[0], answers[1]);
            answered.push(call);
        }
    }
    for cause in [Cause::Approval, Cause::AlreadyRun, Cause::Grant, Cause::Repeat, Cause::Rejected]
    {
        assert!(causes.contains(&cause), "{cause:?}");
    }
}

/// Leaves `a` started, `b` started and with grants, and `c` unknown.
async fn start_afresh(agent: &Agent) {
    let [a, b, c] = ["a", "b", "c"].map(|session| agent.session(session));
    for agent in [&a, &b, &c] {
        agent.end().await.unwrap();
    }
    a.start().await.unwrap();
    b.start().await.unwrap();
    b.grant("deploy *").await.unwrap();
    b.grant_for("write", &["/opt/*"], None).await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs valkey-server"]
async fn racing_batches_count_exactly() {
    let gate = Relayed::new(policies(), "30s", &[]).await;
    gate.agents[0].session("t").start().await.unwrap();
    let mut racing = JoinSet::new();
    for batch in 0..16 {
        let agent = gate.agents[batch % 2].clone();
        // They come to the two sessions in both orders.
        let session = |number: usize| agent.session(["s", "t"][(batch / 2 + number) % 2]);
        let calls = (0..8).map(|number| session(number).request(&format!("mail {batch} {number}")));
        let calls = calls.collect();
        racing.spawn(async move { agent.send_batch(calls).await });
    }
    let replies = racing.join_all().await.into_iter().flatten();
    let verdicts = Vec::from_iter(replies.map(|reply| reply.unwrap().verdict()));
    let count = |verdict| verdicts.iter().filter(|&&each| each == verdict).count();
    assert_eq!([Allow, Deny].map(count), [40, 88]);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs valkey-server"]
async fn a_batch_whose_reply_is_lost_counts_once() {
    let gate = Relayed::new(policies(), "30s", &[]).await;
    let agent = &gate.agents[0];
    let calls = ["s", "t", "s"].map(|session| agent.session(session).request("make"));
    gate.relay.lose_a_reply.store(true, SeqCst);
    assert_eq!(gate.send(0, calls.to_vec()).await.0, [Allow; 3]);
    assert_eq!(gate.send(1, calls.to_vec()).await.0, [Ask, Allow, Ask]);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs valkey-server"]
async fn a_batch_that_the_store_hangs_on_is_degraded_and_spends_nothing() {
    let gate = Relayed::new(crate::agent::policies(), "2s", &[]).await;
    let agent = &gate.agents[0];
    agent.resolve(&agent.decide("git push").await.decision_id, true).await.unwrap();
    let calls = ["git push", "pytest", "pytest", "pytest", "kubectl"].map(|it| agent.request(it));
    gate.relay.hang_at_reply.store(1, SeqCst);
    let replies = agent.send_batch(calls.into()).await.into_iter().map(Result::unwrap);
    let verdicts = Vec::from_iter(replies.map(|reply| (reply.verdict(), reply.degraded)));
    assert_eq!(verdicts, [Ask, Allow, Allow, Ask, Deny].map(|verdict| (verdict, true)));
    recovery(agent).await;
    assert_eq!(agent.decide("git push").await.cause(), Cause::Approval);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs valkey-server"]
async fn a_batch_at_the_limit_of_sessions_is_refused_call_by_call() {
    let gate = Relayed::new(policies(), "30s", &["--max-sessions", "2"]).await;
    let agent = &gate.agents[0];
    let calls = [("t", "make"), ("u", "make"), ("u", "git reset --hard"), ("s", "make")];
    let calls = calls.map(|(session, command)| agent.session(session).request(command));
    let replies = agent.send_batch(calls.into()).await.into_iter();
    let results = replies.map(|it| it.map(|reply| reply.verdict()).map_err(|status| status.code()));
    let expected = [Ok(Allow), Err(Code::ResourceExhausted), Ok(Deny), Ok(Allow)];
    assert_eq!(Vec::from_iter(results), expected);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs valkey-server"]
async fn calls_past_a_full_reply_are_not_recorded() {
    let gate = Relayed::new(policies(), "30s", &[]).await;
    let agent = &gate.agents[0];
    let command = format!("make {}; ", "x".repeat(180)).repeat(20);
    let call = |number: usize| DecideRequest {
        explain: true,
        ..agent.session(&number.to_string()).request(&command)
    };
    let replies = agent.send_batch((0..1000).map(call).collect()).await;
    let decided = replies.iter().take_while(|reply| reply.is_ok()).count();
    assert!((1..1000).contains(&decided), "{decided}");
    assert!(replies[decided..].iter().all(Result::is_err));
    let twice = |number| vec![call(number); 2];
    assert_eq!(gate.send(0, twice(decided - 1)).await.0, [Allow, Ask]);
    assert_eq!(gate.send(0, twice(decided)).await.0, [Allow, Allow]);
}

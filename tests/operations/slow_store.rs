//! Approvals and rejections while the store is slow or gone.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use callgate_proto::v1::Verdict::{Allow, Ask};
use callgate_proto::v1::{Cause, DecideRequest, Mode};
use tonic::Code;

use crate::agent::{Agent, policies};
use crate::outages::recovery;
use crate::relay::Relay;
use crate::replicas::replica;
use crate::support::{Server, eventually};
use crate::valkey::Valkey;

/// Two replicas with an approved `git push`, the first of them behind a relay.
struct Approved {
    slow: Agent,
    other: Agent,
    relay: Arc<Relay>,
    _running: ([Server; 2], Valkey),
}

impl Approved {
    async fn new() -> Self {
        let store = Valkey::start().await;
        let relay = Relay::to(&store).await;
        let slow = Server::on(policies(), &["--sessions", &relay.url, "--sessions-timeout", "2s"]);
        let servers = [slow, replica(&store.url(), &[])];
        let [slow, other] = servers.each_ref().map(Agent::of);
        let ask = slow.push("c", "ask").await.unwrap();
        other.resolve(&ask.decision_id, true).await.unwrap();
        Self { slow, other, relay, _running: (servers, store) }
    }

    /// The store spends the approval, and its reply never comes.
    async fn lose_a_spend(&self, request_id: &str) {
        self.relay.hang_at_reply.store(2, SeqCst);
        let status = self.slow.push("c", request_id).await.unwrap_err();
        assert_eq!(status.code(), Code::Unavailable);
    }

    async fn assert_runs_once(&self, request_id: &str) {
        assert_eq!(self.other.push("c", request_id).await.unwrap().cause(), Cause::Approval);
        recovery(&self.slow).await;
        for agent in [&self.slow, &self.other] {
            assert_eq!(agent.push("c", "later").await.unwrap().cause(), Cause::AlreadyRun);
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs valkey-server"]
async fn a_degraded_call_has_spent_nothing() {
    let gate = Approved::new().await;
    gate.relay.hang_at_reply.store(1, SeqCst);
    let reply = gate.slow.push("c", "1").await.unwrap();
    assert_eq!((reply.verdict(), reply.degraded), (Ask, true));
    gate.assert_runs_once("2").await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs valkey-server"]
async fn a_spend_that_timed_out_is_recovered_by_its_resend() {
    let gate = Approved::new().await;
    gate.lose_a_spend("1").await;
    gate.assert_runs_once("1").await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs valkey-server"]
async fn a_spend_that_timed_out_is_given_back_if_nobody_resends() {
    let gate = Approved::new().await;
    gate.lose_a_spend("1").await;
    let look = DecideRequest { dry_run: true, ..gate.other.push_request("c", "") };
    eventually("the approval is back", async || {
        gate.other.send(look.clone()).await.unwrap().verdict() == Allow
    })
    .await;
    gate.assert_runs_once("2").await;
}

#[tokio::test]
#[ignore = "needs valkey-server"]
async fn no_outage_lets_a_rejected_or_finished_call_run() {
    let mut store = Valkey::start().await;
    let servers = [replica(&store.url(), &[]), replica(&store.url(), &[])];
    let [knowing, unaware] = servers.each_ref().map(Agent::of);
    for (call_id, approved) in [("rejected", false), ("run", true)] {
        let ask = knowing.push(call_id, "1").await.unwrap();
        knowing.resolve(&ask.decision_id, approved).await.unwrap();
    }
    assert_eq!(knowing.push("run", "2").await.unwrap().verdict(), Allow);

    store.kill();
    for (call_id, cause) in [("rejected", Cause::Rejected), ("run", Cause::AlreadyRun)] {
        let (call_id, mode) = (call_id.into(), Mode::Yolo.into());
        let call = DecideRequest { call_id, mode, ..knowing.request("git push") };
        let reply = knowing.send(call.clone()).await.unwrap();
        assert_eq!((reply.cause(), reply.degraded), (cause, true));
        let reply = unaware.send(call).await.unwrap();
        assert_eq!((reply.verdict(), reply.degraded), (Ask, true));
    }
}

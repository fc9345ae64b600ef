//! The inbox in a shared store: what it keeps there, and what happens when that fails.

use std::sync::atomic::Ordering::SeqCst;

use super::*;
use crate::outages::recovery;
use crate::relay::Relay;
use crate::replicas::replica;
use crate::valkey::Valkey;

#[tokio::test]
#[ignore = "needs valkey-server"]
async fn an_ask_that_the_store_loses_is_unknown_until_it_is_decided_again() {
    let store = Valkey::start().await;
    let mut servers = [replica(&store.url(), &METRICS), replica(&store.url(), &[])];
    let [a, b] = servers.each_ref().map(Agent::of);
    let waiter = a.spawn_waiter(&a.ask("make", "c1").await);
    let (mut watcher, _) = b.watch().await;
    until_waiting(&mut servers[0], 1).await;

    store.ask(&["flushall"]);
    assert_eq!(waiter.await.unwrap().unwrap(), AskState::Unknown);
    assert_refused::<()>(Err(watcher.end().await), Code::Aborted, "watch again");
    let id = a.ask("make", "c1").await;
    assert_eq!(b.watch().await.1, [id.as_str()]);
    let waiter = a.spawn_waiter(&id);
    b.resolve(&id, true).await.unwrap();
    assert_eq!(waiter.await.unwrap().unwrap(), AskState::Approved);
}

#[tokio::test]
#[ignore = "needs valkey-server"]
async fn an_ask_whose_session_alone_is_lost_does_not_stay() {
    let store = Valkey::start().await;
    let server = replica(&store.url(), &[]);
    let agent = Agent::of(&server);
    let (stale, unanswerable) = (agent.ask("make a", "c").await, agent.ask("make b", "c").await);
    for log in store.logs().iter().filter(|key| !key.contains(":inbox:")) {
        store.ask(&["del", log]);
    }
    assert_refused(agent.resolve(&unanswerable, true).await, Code::NotFound, "decision_id");
    let fresh = agent.ask("make a", "c").await;
    assert_ne!(fresh, stale);
    assert_eq!(agent.ask_ids().await, [fresh]);
}

#[tokio::test]
#[ignore = "needs valkey-server"]
async fn while_the_store_is_down_asks_are_degraded_and_listeners_are_told() {
    let mut store = Valkey::start().await;
    let mut server = replica(&store.url(), &METRICS);
    let agent = Agent::of(&server);
    let waiter = agent.spawn_waiter(&agent.ask("make", "c1").await);
    let (mut watcher, _) = agent.watch().await;
    until_waiting(&mut server, 1).await;

    store.kill();
    assert_eq!(waiter.await.unwrap().unwrap_err().code(), Code::Unavailable);
    assert_eq!(watcher.end().await.code(), Code::Unavailable);
    assert_eq!(agent.page(0, "").await.unwrap_err().code(), Code::Unavailable);
    let degraded = agent.review("make", "c1").await;
    assert_eq!((degraded.verdict(), degraded.degraded), (Verdict::Ask, true));

    store.revive().await;
    recovery(&agent).await;
    assert_eq!(agent.answer_to(&degraded.decision_id).await.unwrap(), AskState::Unknown);
    let id = agent.ask("make", "c1").await;
    assert_eq!(agent.ask_ids().await, [id]);
    let is_subscribed = async || store.ask(&["pubsub", "channels"]) == "callgate:inbox";
    eventually("it has subscribed again", is_subscribed).await;
}

#[tokio::test]
#[ignore = "needs valkey-server"]
async fn an_answer_arrives_where_the_store_forbids_channels() {
    let store = Valkey::start().await;
    store.ask(&["acl", "setuser", "default", "resetchannels"]);
    let mut servers = [replica(&store.url(), &METRICS), replica(&store.url(), &[])];
    let [a, b] = servers.each_ref().map(Agent::of);
    let id = a.ask("make", "c1").await;
    let waiter = a.spawn_waiter(&id);
    until_waiting(&mut servers[0], 1).await;
    b.resolve(&id, true).await.unwrap();
    assert_eq!(waiter.await.unwrap().unwrap(), AskState::Approved);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs valkey-server"]
async fn the_store_holds_no_credential_and_nothing_for_other_asks() {
    let store = Valkey::start().await;
    let relay = Relay::to(&store).await;
    let server = replica(&relay.url, &[]);
    let agent = Agent::of(&server);
    agent.resolve(&agent.decide("make").await.decision_id, true).await.unwrap();
    agent.review("pytest", "c1").await;
    assert!(!store.ask(&["--scan"]).contains("inbox"));

    relay.lose_a_reply.store(true, SeqCst);
    let id = agent.ask("TOKEN=hunter2 make", "c2").await;
    assert_eq!(agent.ask_ids().await, [id]);
    let keys = store.ask(&["--scan"]);
    assert!(keys.lines().all(|key| store.ask(&["ttl", key]).parse::<i64>().unwrap() > 0));
    let asks = store.ask(&["hvals", keys.lines().find(|key| key.ends_with(":asks")).unwrap()]);
    assert!(asks.contains("TOKEN=*** make") && !asks.contains("hunter2"), "{asks}");
}

#[tokio::test]
#[ignore = "needs valkey-server"]
async fn a_cluster_carries_every_tenants_inbox() {
    let nodes = Valkey::cluster(0).await;
    let servers = [replica(&nodes[0].url(), &[]), replica(&nodes[1].url(), &[])];
    for tenant in ["", "acme", "zeta"] {
        let [a, b] = servers.each_ref().map(|server| Agent::of(server).tenant(tenant));
        let (mut watcher, _) = b.watch().await;
        let id = a.ask("make", "c1").await;
        let waiter = a.spawn_waiter(&id);
        watcher.expect(AskChange::Added, &id).await;
        assert_eq!(b.ask_ids().await, [id.as_str()]);
        b.resolve(&id, true).await.unwrap();
        assert_eq!(waiter.await.unwrap().unwrap(), AskState::Approved);
        watcher.expect(AskChange::Approved, &id).await;
    }
    let is_subscribed = async || nodes[0].ask(&["pubsub", "channels"]) == "callgate:inbox";
    eventually("it has subscribed", is_subscribed).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs valkey-server"]
async fn the_rust_client_waits_through_the_loss_of_the_store() {
    let mut store = Valkey::start().await;
    let mut servers = [replica(&store.url(), &METRICS), replica(&store.url(), &[])];
    let reviewer = Agent::of(&servers[1]);
    let client = callgate_client::Client::builder(servers[0].url()).deadline(PATIENCE);
    let session = client.build().unwrap().session("s").tenant("acme").workspace("/ws");
    let call =
        |command| callgate_client::Call::new("bash", serde_json::json!({"command": command}));
    let wait = |command| {
        let (session, call) = (session.clone().wait_for_reviewers(PATIENCE), call(command));
        tokio::spawn(async move { session.decide(&call).await.unwrap().cause })
    };
    // The third is held as a repeat, which a replica with no store would count afresh and allow.
    for _ in 0..2 {
        session.decide(&call("pytest")).await.unwrap();
    }
    let (held, asked) = (wait("pytest"), wait("make"));
    until_waiting(&mut servers[0], 2).await;

    store.kill();
    let degraded = "callgate_degraded_decisions_total";
    let has_retried = async || value(&scrape(&mut servers[0]).await, degraded) >= 6.0;
    eventually("both have been decided without the store", has_retried).await;
    assert!(!held.is_finished() && !asked.is_finished());

    store.revive().await;
    recovery(&reviewer).await;
    eventually("the ask is back", async || reviewer.asks().await.len() == 1).await;
    reviewer.resolve(&reviewer.ask_ids().await[0], true).await.unwrap();
    assert_eq!(asked.await.unwrap(), Cause::Approval);
}

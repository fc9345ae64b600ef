//! How replicas use the store: what they keep there, what it costs, and how they reach it.

use std::sync::atomic::Ordering::SeqCst;

use callgate_proto::v1::Verdict::{Allow, Ask};

use crate::agent::{Agent, policies};
use crate::relay::Relay;
use crate::support::{Authority, Folder, Server};
use crate::valkey::Valkey;

/// A server that waits for its store however loaded the machine is.
pub fn replica(url: &str, flags: &[&str]) -> Server {
    Server::on(policies(), &[&["--sessions", url, "--sessions-timeout", "30s"], flags].concat())
}

async fn assert_shared(a: &Agent, b: &Agent) {
    a.grant("make *").await.unwrap();
    let verdicts = [b.verdict("make").await, a.verdict("make").await, b.verdict("make").await];
    assert_eq!(verdicts, [Allow, Allow, Ask]);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs valkey-server"]
async fn a_call_is_one_round_trip_whichever_replica_had_the_last() {
    let store = Valkey::start().await;
    let relay = Relay::to(&store).await;
    let servers = [replica(&relay.url, &[]), replica(&relay.url, &[])];
    let agents = servers.each_ref().map(Agent::of);
    assert_shared(&agents[0], &agents[1]).await;

    relay.round_trips.store(0, SeqCst);
    for number in 0..200 {
        let agent = &agents[number % 2];
        assert_eq!(agent.verdict(&format!("make {number}")).await, Allow);
        assert_eq!(agent.session(&number.to_string()).verdict("make").await, Ask);
    }
    assert_eq!(relay.round_trips.load(SeqCst), 400);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs valkey-server"]
async fn a_call_whose_reply_is_lost_counts_once() {
    let store = Valkey::start().await;
    let relay = Relay::to(&store).await;
    let server = replica(&relay.url, &[]);
    let agent = Agent::of(&server);
    agent.resolve(&agent.decide("git push").await.decision_id, true).await.unwrap();
    for (command, verdict) in
        [("git push", Allow), ("pytest", Allow), ("pytest", Allow), ("pytest", Ask)]
    {
        relay.lose_a_reply.store(true, SeqCst);
        assert_eq!(agent.verdict(command).await, verdict);
    }
}

#[tokio::test]
#[ignore = "needs valkey-server"]
async fn a_long_session_is_compacted_and_loses_nothing() {
    let store = Valkey::start().await;
    let (busy, idle) = (replica(&store.url(), &[]), replica(&store.url(), &[]));
    let (busy, idle) = (Agent::of(&busy), Agent::of(&idle));
    assert_shared(&busy, &idle).await;
    let [approved, open] = [busy.decide("git push a").await, busy.decide("git push b").await];
    busy.resolve(&approved.decision_id, true).await.unwrap();
    for _ in 0..400 {
        busy.verdict("pytest").await;
    }
    assert!(store.ask(&["llen", &store.logs()[0]]).parse::<usize>().unwrap() < 100);

    let newcomer = replica(&store.url(), &[]);
    let newcomer = Agent::of(&newcomer);
    newcomer.resolve(&open.decision_id, true).await.unwrap();
    for (agent, push) in [(&idle, "git push a"), (&newcomer, "git push b")] {
        assert_eq!([agent.verdict("pytest").await, agent.verdict("make").await], [Ask, Ask]);
        assert_eq!([agent.verdict("make a").await, agent.verdict(push).await], [Allow, Allow]);
    }
}

#[tokio::test]
#[ignore = "needs valkey-server"]
async fn the_store_holds_no_text_of_calls_and_every_key_is_versioned_and_expires() {
    let store = Valkey::start().await;
    let server = replica(&store.url(), &[]);
    let agent = Agent::of(&server).session("confidential");
    agent.resolve(&agent.decide("make confidential").await.decision_id, true).await.unwrap();

    let keys = store.ask(&["--scan"]);
    assert_eq!(keys.lines().count(), 4);
    for key in keys.lines() {
        assert!(key.starts_with("callgate:3:{tenant:acme}:") && !key.contains("confidential"));
        assert!(store.ask(&["ttl", key]).parse::<i64>().unwrap() > 3600);
    }
    let log = store.ask(&["lrange", &store.logs()[0], "0", "-1"]);
    assert!(!log.is_empty() && !log.contains("confidential"));
}

#[tokio::test]
#[ignore = "needs valkey-server"]
async fn replicas_log_in_over_tls() {
    let authority = Authority::generate();
    let (certificate, key) = authority.issue();
    let files = Folder::with(&[
        ("ca.pem", &authority.pem()),
        ("other-ca.pem", &Authority::generate().pem()),
        ("cert.pem", &certificate),
        ("key.pem", &key),
    ]);
    let (certificate, key) = (files.join("cert.pem"), files.join("key.pem"));
    let store = Valkey::with(|port| {
        format!(
            "port 0\ntls-port {port}\ntls-cert-file {certificate}\ntls-key-file {key}\n\
             tls-auth-clients no\nrequirepass open/sesame"
        )
    })
    .await;
    let (port, ca) = (store.port, files.join("ca.pem"));
    let url = format!("rediss://:open%2Fsesame@127.0.0.1:{port}");
    let in_url = replica(&url, &["--sessions-ca", &ca]);
    let in_flag = replica(
        &format!("rediss://127.0.0.1:{port}"),
        &["--sessions-ca", &ca, "--sessions-password", "open/sesame\n"],
    );
    assert_shared(&Agent::of(&in_url), &Agent::of(&in_flag)).await;
    assert!(!in_url.log().contains("sesame"));

    let wary = replica(&url, &["--sessions-ca", &files.join("other-ca.pem")]);
    assert!(Agent::of(&wary).decide("make a").await.degraded);
    assert!(wary.log().contains("certificate"), "{}", wary.log());
}

#[tokio::test]
#[ignore = "needs valkey-server"]
async fn a_wrong_or_missing_password_stops_the_server() {
    let store = Valkey::with(|port| format!("port {port}\nrequirepass sesame")).await;
    for login in [":barley@", ""] {
        let url = format!("redis://{login}127.0.0.1:{}", store.port);
        let run = policies().run(&["serve", "--listen", "127.0.0.1:0", "--sessions", &url]);
        assert_eq!(run.code, Some(1));
        assert!(run.stderr.contains("password") && !run.stderr.contains("barley"), "{run:?}");
    }
}

#[test]
fn a_bad_url_is_refused_without_being_quoted() {
    let url = "http://:sesame@127.0.0.1";
    let run = policies().run(&["serve", "--listen", "127.0.0.1:0", "--sessions", url]);
    assert_eq!(run.code, Some(1));
    assert!(run.stderr.contains("redis://") && !run.stderr.contains("sesame"), "{run:?}");
}

#[tokio::test]
#[ignore = "needs valkey-server"]
async fn a_cluster_spreads_tenants_and_outlives_a_node() {
    let mut nodes = Valkey::cluster(0).await;
    let servers = [replica(&nodes[0].url(), &[]), replica(&nodes[1].url(), &[])];
    let [a, b] = servers.each_ref().map(Agent::of);
    let tenants = ["", "acme", "zeta"];
    for tenant in tenants {
        assert_shared(&a.tenant(tenant), &b.tenant(tenant)).await;
    }

    let holds = |node: &Valkey, tenant| node.ask(&["--scan"]).contains(&format!(":{tenant}}}"));
    let doomed = nodes.iter_mut().find(|node| holds(node, "acme")).unwrap();
    let spared = tenants.into_iter().find(|&tenant| !holds(doomed, tenant)).unwrap();
    doomed.kill();
    assert!(a.decide("make a").await.degraded);
    assert_eq!(a.tenant(spared).verdict("make a").await, Allow);

    doomed.revive().await;
    crate::outages::recovery(&a).await;
}

#[tokio::test]
#[ignore = "needs valkey-server"]
async fn a_replica_with_a_shorter_idle_time_does_not_shorten_the_tenants_keys() {
    let store = Valkey::start().await;
    let servers = ["24h", "10m"].map(|idle| replica(&store.url(), &["--session-idle", idle]));
    for (server, session) in servers.iter().zip(["long", "short"]) {
        Agent::of(server).session(session).grant("make *").await.unwrap();
    }
    for key in ["secret", "sessions", "sizes"] {
        let seconds = store.ask(&["ttl", &format!("callgate:3:{{tenant:acme}}:{key}")]);
        assert!(seconds.parse::<u32>().unwrap() > 23 * 3600, "{key}: {seconds}");
    }
}

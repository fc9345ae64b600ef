//! Replicas while their store is down, and after.

use callgate_proto::v1::Verdict::{Allow, Ask, Deny};
use callgate_proto::v1::{Cause, EndTenantSessionsRequest};
use tonic::Code;

use crate::agent::{Agent, policies};
use crate::metrics::{METRICS, scrape, value};
use crate::replicas::replica;
use crate::support::{Server, eventually};
use crate::valkey::Valkey;

/// Waits until the agent's server has its store again.
pub async fn recovery(agent: &Agent) {
    eventually("the store is back", async || agent.grants().await.is_ok()).await;
}

/// Needs a session in which `make *` was granted.
async fn assert_degraded(agent: &Agent) {
    let decide = async |command| {
        let reply = agent.decide(command).await;
        assert!(reply.degraded);
        (reply.verdict(), reply.cause())
    };
    assert_eq!(agent.grant("just *").await.unwrap_err().code(), Code::Unavailable);
    assert_eq!(agent.revoke("any").await.unwrap_err().code(), Code::Unavailable);
    assert_eq!(decide("make").await, (Ask, Cause::Rule));
    assert_eq!(decide("kubectl get pods").await, (Deny, Cause::Rule));
    assert_eq!(decide("git reset --hard").await, (Deny, Cause::Guard));
    assert_eq!([decide("pytest").await, decide("pytest").await], [(Allow, Cause::Rule); 2]);
    assert_eq!(decide("pytest").await, (Ask, Cause::Repeat));
    agent.reset_turn().await.unwrap();
    assert_eq!(decide("pytest").await, (Allow, Cause::Rule));
}

#[tokio::test]
#[ignore = "needs valkey-server"]
async fn replicas_answer_while_the_store_is_dead_and_share_again_when_it_is_back() {
    let mut store = Valkey::start().await;
    let mut servers = [replica(&store.url(), &METRICS), replica(&store.url(), &[])];
    let [a, b] = servers.each_ref().map(Agent::of);
    a.grant("make *").await.unwrap();
    assert_eq!(b.verdict("make").await, Allow);

    store.kill();
    assert_degraded(&a).await;
    assert_eq!(a.end().await.unwrap_err().code(), Code::Unavailable);
    let metrics = scrape(&mut servers[0]).await;
    assert_eq!(value(&metrics, "callgate_degraded_decisions_total"), 7.0);
    assert!(value(&metrics, "callgate_store_errors_total") >= 7.0);

    store.revive().await;
    // This one was idle throughout, and finds out with its next call.
    assert_eq!(b.verdict("make a").await, Ask, "the grant went with the store");
    recovery(&a).await;
    a.grant("just *").await.unwrap();
    assert_eq!(b.verdict("just").await, Allow);
}

#[tokio::test]
#[ignore = "needs valkey-server"]
async fn a_hung_store_is_not_waited_for_and_a_failed_grant_stays_failed() {
    let store = Valkey::start().await;
    let server = Server::on(policies(), &["--sessions", &store.url(), "--sessions-timeout", "2s"]);
    let agent = Agent::of(&server);
    eventually("the grant is made", async || agent.grant("make *").await.is_ok()).await;

    store.signal("STOP");
    assert_degraded(&agent).await;

    store.signal("CONT");
    eventually("the first grant is back, alone", async || {
        agent.grants().await.is_ok_and(|grants| grants.len() == 1 && grants[0].pattern == "make *")
    })
    .await;
}

#[tokio::test]
#[ignore = "needs valkey-server"]
async fn a_revocation_or_an_end_that_a_hung_store_failed_stays_failed() {
    let store = Valkey::start().await;
    let server = Server::on(policies(), &["--sessions", &store.url(), "--sessions-timeout", "2s"]);
    let agent = Agent::of(&server);
    let id = agent.grant("make *").await.unwrap();
    let end_tenant = async |tenant: &str| {
        let request = EndTenantSessionsRequest { tenant: tenant.into(), ..Default::default() };
        server.admin().end_tenant_sessions(request).await.map(drop)
    };
    // So that the store knows the script.
    end_tenant("zeta").await.unwrap();

    for change in ["revoke", "end", "end tenant"] {
        store.signal("STOP");
        let failed = match change {
            "revoke" => agent.revoke(&id).await,
            "end" => agent.end().await,
            _ => end_tenant("acme").await,
        };
        assert_eq!(failed.unwrap_err().code(), Code::Unavailable);
        store.signal("CONT");
        recovery(&agent).await;
        assert_eq!(agent.grants().await.unwrap().len(), 1, "{change}");
    }
}

#[tokio::test]
#[ignore = "needs valkey-server"]
async fn a_full_store_degrades_calls() {
    let store = Valkey::start().await;
    let server = replica(&store.url(), &[]);
    let agent = Agent::of(&server);
    agent.grant("make *").await.unwrap();

    store.ask(&["config", "set", "maxmemory", "1"]);
    let reply = agent.decide("make").await;
    assert_eq!((reply.verdict(), reply.degraded), (Ask, true));
    assert_eq!(agent.session("new").grant("make *").await.unwrap_err().code(), Code::Unavailable);

    store.ask(&["config", "set", "maxmemory", "0"]);
    assert_eq!(agent.verdict("make").await, Allow);
}

#[tokio::test]
#[ignore = "needs valkey-server"]
async fn a_replica_may_start_before_its_store() {
    let mut store = Valkey::start().await;
    store.kill();
    let server = replica(&store.url(), &[]);
    let agent = Agent::of(&server);
    assert_degraded(&agent).await;
    store.revive().await;
    recovery(&agent).await;
}

#[tokio::test]
#[ignore = "needs valkey-server"]
async fn a_cluster_is_followed_when_a_standby_takes_over_from_a_hung_node() {
    let nodes = Valkey::cluster(1).await;
    let server =
        Server::on(policies(), &["--sessions", &nodes[0].url(), "--sessions-timeout", "2s"]);
    let agent = Agent::of(&server);
    eventually("the grant is made", async || agent.grant("make *").await.is_ok()).await;
    let holder = |role| {
        let has_session = |node: &&Valkey| node.ask(&["dbsize"]) == "4";
        nodes.iter().filter(has_session).find(|node| node.ask(&["role"]).starts_with(role))
    };
    eventually("the standby has it", async || holder("slave").is_some()).await;

    let (primary, standby) = (holder("master").unwrap(), holder("slave").unwrap());
    primary.signal("STOP");
    assert!(agent.decide("make").await.degraded);
    assert_eq!(standby.ask(&["cluster", "failover", "takeover"]), "OK");
    eventually("the grant is back", async || agent.grants().await.is_ok_and(|all| all.len() == 1))
        .await;
}

//! Limits and marks: under races, across replicas, and when their session is lost.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use callgate_proto::v1::Verdict::{Allow, Ask, Deny};
use callgate_proto::v1::{Cause, DecideRequest, DecideResponse, Verdict};
use tokio::task::JoinSet;

use crate::agent::Agent;
use crate::outages::recovery;
use crate::relay::Relay;
use crate::support::{Folder, Server, eventually};
use crate::valkey::Valkey;

/// `mail` may run 20 times and asks after a `fetch`, and `deploy`, a soft ask, may run twice.
const RULES: &str = "format: callgate/1
rules:
- {allow: bash, when: {command.program: [mail, fetch, make, lint]}}
- {deny: bash, when: {command.program: mail}, limit: {calls: 20}}
- {deny: bash, when: {command.program: deploy}, limit: {calls: 2}}
- {mark: bash, when: {command.program: fetch}, as: untrusted}
- {ask: bash, when: {command.program: mail, session.marks: untrusted}}
- {deny: bash, when: {command.program: lint}, limit: {calls: 1}, shadow: true}
- {mark: bash, when: {command.program: lint}, as: linted, shadow: true}
- {ask: bash, when: {command.program: make, session.marks: linted}, shadow: true}
";

pub fn policies() -> Arc<Folder> {
    Arc::new(Folder::with(&[("rules.yaml", RULES), ("tenants/acme/", ""), ("tenants/zeta/", "")]))
}

fn replica(url: &str) -> Server {
    Server::on(policies(), &["--sessions", url, "--sessions-timeout", "30s"])
}

async fn assert_held(agent: &Agent, command: &str) {
    let reply = agent.decide(command).await;
    assert_eq!((reply.verdict(), reply.cause()), (Ask, Cause::UnknownPast), "{}", reply.reason);
}

/// Sends 100 requests at once, half by each agent, and counts those that are allowed.
async fn race(agents: &[Agent; 2], request: impl Fn(&Agent, usize) -> DecideRequest) -> usize {
    let mut racing = JoinSet::new();
    for number in 0..100 {
        let agent = agents[number % 2].clone();
        let request = request(&agent, number);
        racing.spawn(async move { agent.send(request).await.unwrap() });
    }
    let replies: Vec<DecideResponse> = racing.join_all().await;
    assert!(replies.iter().all(|reply| reply.verdict() != Ask && !reply.degraded));
    replies.iter().filter(|reply| reply.verdict() == Allow).count()
}

async fn assert_exact_under_races(agents: [Agent; 2]) {
    agents[0].start().await.unwrap();
    assert_eq!(race(&agents, |agent, number| agent.request(&format!("mail {number}"))).await, 20);

    // Each of 50 requests is sent twice, and both get the same verdict.
    let agents = agents.map(|agent| agent.session("resent"));
    agents[0].start().await.unwrap();
    let resent = |agent: &Agent, number: usize| DecideRequest {
        request_id: (number / 2).to_string(),
        ..agent.request(&format!("mail {}", number / 2))
    };
    assert_eq!(race(&agents, resent).await, 40);

    // These are counted by a second event, once it is known that the grant covers them.
    let agents = agents.map(|agent| agent.session("granted"));
    agents[0].start().await.unwrap();
    agents[0].grant("deploy *").await.unwrap();
    let headless = |agent: &Agent, number: usize| DecideRequest {
        headless: true,
        ..agent.request(&format!("deploy {number}"))
    };
    assert_eq!(race(&agents, headless).await, 2);

    // And these by the event that spends their approval.
    let agents = agents.map(|agent| agent.session("approved"));
    agents[0].start().await.unwrap();
    for number in 0..100 {
        let denied = agents[0].send(headless(&agents[0], number)).await.unwrap();
        agents[1].resolve(&denied.decision_id, true).await.unwrap();
    }
    assert_eq!(race(&agents, headless).await, 2);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_limit_is_exact_under_races_in_memory() {
    let server = Server::on(policies(), &[]);
    assert_exact_under_races([Agent::of(&server), Agent::of(&server)]).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs valkey-server"]
async fn a_limit_is_exact_under_races_on_two_replicas() {
    let store = Valkey::start().await;
    let servers = [replica(&store.url()), replica(&store.url())];
    assert_exact_under_races(servers.each_ref().map(Agent::of)).await;

    // The log has been compacted by now, and a newcomer has only that to go by.
    let newcomer = replica(&store.url());
    assert_eq!(Agent::of(&newcomer).verdict("mail again").await, Deny);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs valkey-server"]
async fn a_call_that_counts_or_marks_is_one_round_trip() {
    let store = Valkey::start().await;
    let relay = Relay::to(&store).await;
    let servers = [replica(&relay.url), replica(&relay.url)];
    let agents = servers.each_ref().map(Agent::of);
    for agent in &agents {
        agent.session("warm").start().await.unwrap();
    }

    relay.round_trips.store(0, SeqCst);
    agents[0].start().await.unwrap();
    let mut verdicts = Vec::new();
    for number in 0..31 {
        let program = if number == 10 { "fetch" } else { "mail" };
        verdicts.push(agents[number % 2].verdict(&format!("{program} {number}")).await);
    }
    assert_eq!(verdicts, [&[Allow; 11][..], &[Ask; 10], &[Deny; 10]].concat());
    assert_eq!(relay.round_trips.load(SeqCst), 32);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs valkey-server"]
async fn a_count_whose_reply_is_lost_is_made_once() {
    let store = Valkey::start().await;
    let relay = Relay::to(&store).await;
    let server = replica(&relay.url);
    let agent = Agent::of(&server);
    agent.start().await.unwrap();
    for (command, verdict) in [("deploy a", Ask), ("deploy b", Ask), ("deploy c", Deny)] {
        relay.lose_a_reply.store(true, SeqCst);
        assert_eq!(agent.verdict(command).await, verdict);
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs valkey-server"]
async fn a_count_that_the_store_does_not_confirm_stops_the_call() {
    let store = Valkey::start().await;
    let relay = Relay::to(&store).await;
    let server = Server::on(policies(), &["--sessions", &relay.url, "--sessions-timeout", "2s"]);
    let agent = Agent::of(&server);
    agent.start().await.unwrap();
    agent.grant("deploy *").await.unwrap();

    relay.hang_at_reply.store(2, SeqCst);
    let reply = agent.send(DecideRequest { headless: true, ..agent.request("deploy") }).await;
    let reply = reply.unwrap();
    assert_eq!((reply.verdict(), reply.cause(), reply.degraded), (Deny, Cause::Headless, true));
}

#[tokio::test]
#[ignore = "needs valkey-server"]
async fn a_marked_session_sends_nothing_unasked_after_its_store_is_lost() {
    let mut store = Valkey::start().await;
    let servers = [replica(&store.url()), replica(&store.url())];
    let [a, b] = servers.each_ref().map(Agent::of);
    a.start().await.unwrap();
    // So `b` has a copy of the session from before the mark.
    assert_eq!(b.verdict("mail 1").await, Allow);
    assert_eq!(a.verdict("fetch 1").await, Allow);

    store.kill();
    for agent in [&a, &b] {
        assert_held(agent, "mail 2").await;
        assert_held(agent, "fetch 2").await;
        assert_eq!(agent.decide("lint").await.verdict(), Allow);
    }

    store.revive().await;
    for agent in [&b, &a] {
        recovery(agent).await;
        assert_held(agent, "mail 3").await;
        agent.start().await.unwrap();
        assert_held(agent, "mail 4").await;
        assert_eq!(agent.verdict("make").await, Allow);
    }
    let new = a.session("new");
    new.start().await.unwrap();
    assert_eq!(new.verdict("mail").await, Allow);
}

async fn assert_not_clean_once_gone(a: Agent, b: Agent) {
    a.start().await.unwrap();
    b.decide("fetch").await;
    a.end().await.unwrap();
    assert_held(&b, "mail").await;

    let [a, b] = [a, b].map(|agent| agent.session("idle"));
    a.start().await.unwrap();
    b.decide("fetch").await;
    tokio::time::sleep(Duration::from_millis(1100)).await;
    assert_held(&b, "mail").await;
}

#[tokio::test]
async fn a_session_that_ended_or_expired_is_not_a_clean_one_in_memory() {
    let server = Server::on(policies(), &["--session-idle", "1s"]);
    assert_not_clean_once_gone(Agent::of(&server), Agent::of(&server)).await;
}

#[tokio::test]
#[ignore = "needs valkey-server"]
async fn a_session_that_ended_or_expired_is_not_a_clean_one_on_any_replica() {
    let store = Valkey::start().await;
    let flags = ["--sessions", &store.url(), "--sessions-timeout", "30s", "--session-idle", "1s"];
    let servers = [Server::on(policies(), &flags), Server::on(policies(), &flags)];
    assert_not_clean_once_gone(Agent::of(&servers[0]), Agent::of(&servers[1])).await;
}

#[tokio::test]
async fn a_count_outlives_a_change_of_its_limit_and_with_an_id_of_its_rule() {
    let folder = policies();
    let server = Server::on(folder.clone(), &[]);
    let agent = Agent::of(&server);
    let change_to = async |rule: &str| {
        let before = agent.session("").decide("make").await.policy_revision;
        folder
            .write("rules.yaml", &format!("format: callgate/1\nrules: [{{allow: bash}}, {rule}]"));
        let has_changed = async || agent.session("").decide("make").await.policy_revision != before;
        eventually("the policy is reloaded", has_changed).await;
    };
    agent.start().await.unwrap();
    agent.decide("mail 1; mail 2").await;

    change_to("{ask: bash, limit: {calls: 3}, when: {command.program: {is: [mail]}}}").await;
    assert_eq!([agent.verdict("mail 3").await, agent.verdict("mail 4").await], [Allow, Ask]);

    change_to("{deny: bash, id: sending, when: {command.program: mail}, limit: {calls: 1}}").await;
    assert_eq!(agent.verdict("mail 5").await, Allow);
    change_to("{deny: '*', id: sending, when: {command.program: sms}, limit: {calls: 2}}").await;
    assert_eq!([agent.verdict("sms 1").await, agent.verdict("sms 2").await], [Allow, Deny]);
}

#[tokio::test]
async fn a_call_that_looks_or_needs_a_full_budget_counts_once() {
    let server = Server::on(policies(), &[]);
    let agent = Agent::of(&server);
    agent.start().await.unwrap();
    let searching = DecideRequest { can_look: true, ..agent.request("deploy; grep -r key .") };
    assert!(!agent.send(searching).await.unwrap().looks.is_empty());

    let costly = format!("deploy; {}", "make a; ".repeat(500));
    assert_eq!(agent.verdict(&costly).await, Ask);
    // Its judgement is quick, and its conclusion, which tries each grant, is not.
    let grants = Vec::from_iter((0..1000).map(|number| format!("deploy *{number}x")));
    agent.grant_all(&Vec::from_iter(grants.iter().map(String::as_str)), None).await.unwrap();
    assert_eq!([agent.verdict("deploy a").await, agent.verdict("deploy b").await], [Ask, Deny]);
}

#[tokio::test]
async fn shadow_rules_report_by_counts_and_marks_of_their_own() {
    let server = Server::on(policies(), &[]);
    let agent = Agent::of(&server);
    agent.start().await.unwrap();
    let shadow = async |agent: &Agent, command| -> Option<Verdict> {
        let reply = agent.decide(command).await;
        assert_eq!(reply.verdict(), Allow);
        reply.shadow.map(|shadow| shadow.verdict())
    };
    assert_eq!(shadow(&agent, "make 1").await, None);
    assert_eq!(shadow(&agent, "lint 1").await, None);
    assert_eq!(shadow(&agent, "lint 2").await, Some(Deny));
    assert_eq!(shadow(&agent, "make 2").await, Some(Ask));
    assert_eq!(shadow(&agent.session("not started"), "lint").await, Some(Ask));
}

#[tokio::test]
async fn a_session_remembers_only_its_latest_requests() {
    let rules = "format: callgate/1\nrules: [{allow: bash}, {deny: bash, limit: {calls: 1500}}]";
    let folder = Arc::new(Folder::with(&[("rules.yaml", rules), ("tenants/acme/", "")]));
    let server = Server::on(folder, &[]);
    let agent = Agent::of(&server);
    agent.start().await.unwrap();
    let call = |number: usize| DecideRequest {
        request_id: number.to_string(),
        ..agent.request(&format!("make {number}"))
    };
    for batch in 0..3 {
        let replies = agent.send_batch((500 * batch..500 * (batch + 1)).map(call).collect()).await;
        assert!(replies.into_iter().all(|reply| reply.unwrap().verdict() == Allow));
    }
    assert_eq!(agent.send(call(1000)).await.unwrap().verdict(), Allow);
    assert_eq!(agent.send(call(0)).await.unwrap().verdict(), Deny);
}

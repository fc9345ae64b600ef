//! Asks for review that count towards a limit, or are held for an unknown past.

use std::sync::Arc;

use super::*;
use crate::support::Folder;
use crate::valkey::Valkey;

/// `deploy`, a soft ask, may run twice.
const RULES: &str = "format: callgate/1
rules:
- {deny: bash, when: {command.program: deploy}, limit: {calls: 2}}
";

fn limited(flags: &[&str]) -> Server {
    Server::on(Arc::new(Folder::with(&[("rules.yaml", RULES), ("tenants/acme/", "")])), flags)
}

async fn assert_a_waiting_call_counts_once([a, b]: [Agent; 2]) {
    for (has_grant, headless) in [(false, false), (false, true), (true, false), (true, true)] {
        let session = format!("{has_grant} {headless}");
        let (a, b) = (a.session(&session), b.session(&session));
        a.start().await.unwrap();
        if has_grant {
            a.grant("make *").await.unwrap();
        }
        let deploy = async |agent: &Agent, call_id: &str| {
            let request = agent.review_request(&format!("deploy {call_id}"), call_id);
            agent.send(DecideRequest { headless, ..request }).await.unwrap()
        };
        let first = deploy(&a, "1").await.decision_id;
        for agent in [&b, &a, &b] {
            assert_eq!(deploy(agent, "1").await.decision_id, first, "{session}");
        }
        let second = deploy(&b, "2").await.decision_id;
        assert_eq!(deploy(&a, "3").await.verdict(), Verdict::Deny);
        assert_eq!(b.ask_ids().await, [first.as_str(), second.as_str()]);

        // A rejection gives the count back, and an approval takes no second one.
        a.resolve(&second, false).await.unwrap();
        b.resolve(&first, true).await.unwrap();
        assert_eq!(deploy(&a, "1").await.verdict(), Verdict::Allow);
        assert_eq!(deploy(&b, "4").await.verdict(), Verdict::Ask);

        // A grant lets the waiting call run on its count, once.
        a.grant("deploy *").await.unwrap();
        assert_eq!(deploy(&a, "4").await.verdict(), Verdict::Allow);
        assert_eq!(deploy(&b, "4").await.verdict(), Verdict::Deny);
        assert!(a.ask_ids().await.is_empty());
    }
}

#[tokio::test]
async fn a_waiting_call_counts_once_in_memory() {
    let server = limited(&[]);
    assert_a_waiting_call_counts_once([Agent::of(&server), Agent::of(&server)]).await;
}

#[tokio::test]
#[ignore = "needs valkey-server"]
async fn a_waiting_call_counts_once_on_two_replicas() {
    let store = Valkey::start().await;
    let flags = ["--sessions", &store.url(), "--sessions-timeout", "30s"];
    let servers = [limited(&flags), limited(&flags)];
    assert_a_waiting_call_counts_once(servers.each_ref().map(Agent::of)).await;
}

#[tokio::test]
#[ignore = "needs valkey-server"]
async fn an_ask_that_is_put_back_after_a_loss_is_held_for_its_unknown_past() {
    let store = Valkey::start().await;
    let server = limited(&["--sessions", &store.url(), "--sessions-timeout", "30s"]);
    let agent = Agent::of(&server);
    agent.start().await.unwrap();
    let lost = agent.ask("deploy", "1").await;

    store.ask(&["flushall"]);
    let id = agent.ask("deploy", "1").await;
    let [ask] = agent.asks().await.try_into().unwrap();
    assert_eq!((ask.cause(), &ask.decision_id), (Cause::UnknownPast, &id));
    assert_refused(agent.resolve(&lost, true).await, Code::NotFound, "decision_id");
    agent.resolve(&id, true).await.unwrap();
    assert_eq!(agent.review("deploy", "1").await.verdict(), Verdict::Allow);
    assert_eq!(agent.review("deploy again", "2").await.cause(), Cause::UnknownPast);
}

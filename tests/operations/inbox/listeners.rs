//! What waiters and watchers may cost, and how they end.

use super::asks::large_ask;
use super::*;
use crate::agent::policies;

on_both_stores! {
    a_watcher_that_does_not_read_is_ended_and_holds_up_nothing []
    a_watcher_ends_up_with_what_is_in_the_inbox []
}

async fn a_watcher_that_does_not_read_is_ended_and_holds_up_nothing(gate: &Gate) {
    let Gate { a, b, servers, .. } = gate;
    let (mut stuck, _) = Agent::of(&servers[0]).watch().await;
    let (mut reading, _) = b.watch().await;
    for number in 0..120 {
        let id = a.send(large_ask(a, number)).await.unwrap().decision_id;
        reading.expect(AskChange::Added, &id).await;
    }
    assert_refused::<()>(Err(stuck.end().await), Code::Aborted, "fell behind");
    assert_eq!(a.watch().await.1.len(), 120);
}

async fn a_watcher_ends_up_with_what_is_in_the_inbox(Gate { a, b, .. }: &Gate) {
    a.ask_many(300).await;
    let churn = async {
        for (number, ask) in a.asks().await.iter().enumerate().step_by(20) {
            a.session(&ask.session).resolve(&ask.decision_id, true).await.unwrap();
            a.ask(&format!("just {number}"), "c").await;
        }
        a.ask("last", "c").await
    };
    let (watcher, last) = tokio::join!(b.try_watch(), churn);
    let (mut watcher, mut ids) = (watcher.unwrap(), Vec::new());
    while ids.last() != Some(&last) {
        let update = watcher.next().await.unwrap();
        for Ask { decision_id, .. } in &update.asks {
            match update.change() {
                AskChange::Pending | AskChange::Added => ids.push(decision_id.clone()),
                _ => ids.retain(|id| id != decision_id),
            }
        }
    }
    assert_eq!(ids, a.ask_ids().await);
}

#[tokio::test]
async fn a_tenants_listeners_are_limited_and_give_their_places_back() {
    let limits = ["--max-waiters", "1", "--max-watchers", "1"];
    let mut server = Server::on(policies(), &[&limits[..], &METRICS].concat());
    let agent = Agent::of(&server);
    let id = agent.ask("make", "c1").await;
    let (watcher, waiter) = (agent.watch().await, agent.spawn_waiter(&id));
    until_waiting(&mut server, 1).await;
    assert_refused(agent.answer_to(&id).await, Code::ResourceExhausted, "limit of 1 waiters");
    assert_refused(agent.try_watch().await, Code::ResourceExhausted, "limit of 1 watchers");
    agent.tenant("zeta").watch().await;

    drop(watcher);
    waiter.abort();
    until_waiting(&mut server, 0).await;
    eventually("a watcher has room", async || agent.try_watch().await.is_ok()).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn waiters_cannot_take_all_of_a_connection() {
    let mut server = Server::on(policies(), &METRICS);
    let agent = Agent::of(&server);
    let id = agent.ask("make", "c1").await;
    let waiters = Vec::from_iter((0..5200).map(|_| agent.spawn_waiter(&id)));
    let refused = || waiters.iter().filter(|waiter| waiter.is_finished()).count();
    eventually("the rest are refused", async || refused() == 5200 - 4096).await;
    until_waiting(&mut server, 4096).await;

    assert_eq!(agent.verdict("pytest").await, Verdict::Allow);
    agent.resolve(&id, true).await.unwrap();
    let mut approved = 0;
    for waiter in waiters {
        match waiter.await.unwrap() {
            Ok(state) => approved += usize::from(state == AskState::Approved),
            refusal => assert_refused(refusal, Code::ResourceExhausted, "this connection"),
        }
    }
    assert_eq!(approved, 4096);
}

#[tokio::test(flavor = "multi_thread")]
async fn waiters_and_watchers_do_not_hold_up_the_drain() {
    let mut server = Server::on(policies(), &[&["--drain-timeout", "1h"], &METRICS[..]].concat());
    let agent = Agent::of(&server);
    let (_stuck, _) = Agent::of(&server).watch().await;
    for number in 0..20 {
        agent.send(large_ask(&agent, number)).await.unwrap();
    }
    let waiter = agent.spawn_waiter(&agent.ask("make", "c1").await);
    let (mut watcher, _) = agent.watch().await;
    until_waiting(&mut server, 1).await;
    server.terminate();
    assert_refused(waiter.await.unwrap(), Code::Unavailable, "stopping");
    assert_eq!(watcher.end().await.code(), Code::Unavailable);
    assert!(server.wait().success());
}

#[tokio::test]
async fn a_waiter_hears_that_its_session_has_ended_and_all_is_counted() {
    let mut server = Server::on(policies(), &[&["--max-asks", "3"], &METRICS[..]].concat());
    let agent = Agent::of(&server);
    let (ended, approved) = (agent.ask("make a", "c").await, agent.ask("make b", "c").await);
    agent.session("s2").ask("make", "c").await;
    agent.send(agent.review_request("make c", "c")).await.unwrap_err();
    let (_watcher, waiter) = (agent.watch().await, agent.spawn_waiter(&ended));
    until_waiting(&mut server, 1).await;
    agent.resolve(&approved, true).await.unwrap();
    agent.end().await.unwrap();
    assert_eq!(waiter.await.unwrap().unwrap(), AskState::Expired);

    let metrics = scrape(&mut server).await;
    for (event, count) in [("added", 3.0), ("refused", 1.0), ("approved", 1.0), ("expired", 1.0)] {
        let series = format!("callgate_inbox_events_total{{event=\"{event}\"}}");
        assert_eq!(value(&metrics, &series), count, "{event}");
    }
    for (gauge, count) in [("asks", 1.0), ("waiters", 0.0), ("watchers", 1.0)] {
        assert_eq!(value(&metrics, &format!("callgate_inbox_{gauge}")), count, "{gauge}");
    }
}

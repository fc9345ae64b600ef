//! The inbox, on one server and across two replicas.

mod asks;
mod listeners;
mod past;
mod shown;
mod store;

use callgate_proto::v1::*;
use tokio::task::{JoinHandle, JoinSet};
use tokio::time::timeout;
use tonic::{Code, Status, Streaming};

use crate::agent::Agent;
use crate::gate::{Gate, on_both_stores};
use crate::metrics::{METRICS, scrape, value};
use crate::support::{PATIENCE, Server, assert_refused, eventually};

impl Agent {
    fn review_request(&self, command: &str, call_id: &str) -> DecideRequest {
        DecideRequest { review: true, call_id: call_id.into(), ..self.request(command) }
    }

    async fn review(&self, command: &str, call_id: &str) -> DecideResponse {
        self.send(self.review_request(command, call_id)).await.unwrap()
    }

    /// Puts a call before the reviewers, and returns its ask's id.
    async fn ask(&self, command: &str, call_id: &str) -> String {
        let reply = self.review(command, call_id).await;
        assert_eq!((reply.verdict(), reply.degraded), (Verdict::Ask, false), "{reply:?}");
        reply.decision_id
    }

    /// Makes asks all at once, each in a session of its own.
    async fn ask_many(&self, count: usize) {
        let mut asks = JoinSet::new();
        for number in 0..count {
            let agent = self.session(&format!("many-{number}"));
            asks.spawn(async move { agent.ask("make", "c").await });
        }
        asks.join_all().await;
    }

    async fn page(&self, page_size: u32, token: &str) -> Result<ListAsksResponse, Status> {
        let request =
            ListAsksRequest { tenant: self.name().0, page_size, page_token: token.into() };
        Ok(self.client.clone().list_asks(request).await?.into_inner())
    }

    async fn asks(&self) -> Vec<Ask> {
        let (mut asks, mut token) = (Vec::new(), String::new());
        loop {
            let page = self.page(0, &token).await.unwrap();
            asks.extend(page.asks);
            token = page.next_page_token;
            if token.is_empty() {
                return asks;
            }
        }
    }

    async fn ask_ids(&self) -> Vec<String> {
        self.asks().await.into_iter().map(|ask| ask.decision_id).collect()
    }

    async fn answer_to(&self, decision_id: &str) -> Result<AskState, Status> {
        let (tenant, session) = self.name();
        let request = AwaitAnswerRequest { tenant, session, decision_id: decision_id.into() };
        Ok(self.client.clone().await_answer(request).await?.into_inner().state())
    }

    fn spawn_waiter(&self, decision_id: &str) -> JoinHandle<Result<AskState, Status>> {
        let (agent, decision_id) = (self.clone(), decision_id.to_owned());
        tokio::spawn(async move { agent.answer_to(&decision_id).await })
    }

    async fn try_watch(&self) -> Result<Watcher, Status> {
        let request = WatchAsksRequest { tenant: self.name().0 };
        Ok(Watcher(self.client.clone().watch_asks(request).await?.into_inner()))
    }

    /// A watcher that has caught up, and the ids of its backlog.
    async fn watch(&self) -> (Watcher, Vec<String>) {
        let (mut watcher, mut backlog) = (self.try_watch().await.unwrap(), Vec::new());
        loop {
            let update = watcher.next().await.unwrap();
            if update.change() == AskChange::CaughtUp {
                return (watcher, backlog);
            }
            assert_eq!(update.change(), AskChange::Pending);
            backlog.extend(update.asks.into_iter().map(|ask| ask.decision_id));
        }
    }
}

struct Watcher(Streaming<WatchAsksResponse>);

impl Watcher {
    async fn next(&mut self) -> Result<WatchAsksResponse, Status> {
        Ok(timeout(PATIENCE, self.0.message()).await.unwrap()?.unwrap())
    }

    async fn expect(&mut self, change: AskChange, decision_id: &str) {
        let update = self.next().await.unwrap();
        assert_eq!((update.change(), &*update.asks[0].decision_id), (change, decision_id));
    }

    /// The error that ends it.
    async fn end(&mut self) -> Status {
        loop {
            if let Err(status) = self.next().await {
                return status;
            }
        }
    }
}

/// Waits until a server that serves metrics has so many waiters, and they have read the store.
async fn until_waiting(server: &mut Server, count: usize) {
    let is_there = async || value(&scrape(server).await, "callgate_inbox_waiters") == count as f64;
    eventually("the waiters are there", is_there).await;
    tokio::time::sleep(std::time::Duration::from_millis(300)).await;
}

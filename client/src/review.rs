//! The inbox: an agent waits for its reviewer, and a reviewer reads what is waiting.

use std::time::{Duration, Instant};

use tokio::time::{sleep, timeout};
use tonic::Streaming;

use crate::client::{Resend, Service, random_id};
use crate::v1::AskState;
use crate::{Client, Decision, Error, Verdict, v1};

/// After this long a wait ends and the call is decided again, since a grant or a new rule may have
/// settled it. That also keeps a proxy from taking the wait for a dead call.
const LONGEST_WAIT: Duration = Duration::from_secs(50);
/// The least time between two tries that bring no answer.
const PAUSE: Duration = Duration::from_millis(500);
const PAGE_SIZE: u32 = 1000;

impl Client {
    /// The asks that wait for a tenant's reviewers, oldest first. An empty tenant is the key's own.
    pub async fn asks(&self, tenant: &str) -> Result<Vec<v1::Ask>, Error> {
        let send = |mut service: Service, request| async move { service.list_asks(request).await };
        let (mut asks, mut page_token) = (Vec::new(), String::new());
        loop {
            let request =
                v1::ListAsksRequest { tenant: tenant.into(), page_size: PAGE_SIZE, page_token };
            let page = self.call(Resend::Freely, request, send).await?;
            asks.extend(page.asks);
            page_token = page.next_page_token;
            if page_token.is_empty() {
                return Ok(asks);
            }
        }
    }

    /// The same asks, and then each change. After an error, forget what it gave and watch again.
    pub async fn watch_asks(
        &self,
        tenant: &str,
    ) -> Result<Streaming<v1::WatchAsksResponse>, Error> {
        let send = |mut service: Service, request| async move { service.watch_asks(request).await };
        self.call(Resend::Freely, v1::WatchAsksRequest { tenant: tenant.into() }, send).await
    }

    /// Decides a request that has `review`, and waits for as long as it asks. Only a decision can
    /// allow the call: what a wait returns just says when to decide again.
    pub async fn decide_and_wait(
        &self,
        mut request: v1::DecideRequest,
        patience: Duration,
    ) -> Result<Decision, Error> {
        let start = Instant::now();
        let time_left = || patience.saturating_sub(start.elapsed());
        // With none, each decision would count as a repeat.
        if request.call_id.is_empty() {
            request.call_id = random_id()?;
        }
        let mut ask = self.decide(request.clone()).await?;
        if ask.verdict != Verdict::Ask || request.dry_run {
            return Ok(ask);
        }
        while !time_left().is_zero() {
            let round = Instant::now();
            let waiting = self.await_answer(&request, &ask);
            match timeout(time_left().min(LONGEST_WAIT), waiting).await {
                // To decide again would put it back before the reviewers.
                Ok(Ok(AskState::Expired)) => break,
                Ok(Err(error)) if !error.is_passing() => return Err(error),
                Err(_) if time_left().is_zero() => break,
                _ => {}
            }
            let Some(decision) = self.decide_again(&request, time_left).await? else { break };
            if decision.verdict != Verdict::Ask {
                return Ok(decision);
            }
            ask = decision;
            sleep(PAUSE.saturating_sub(round.elapsed()).min(time_left())).await;
        }
        Ok(ask)
    }

    async fn await_answer(
        &self,
        request: &v1::DecideRequest,
        ask: &Decision,
    ) -> Result<AskState, Error> {
        let (tenant, session) = (request.tenant.clone(), request.session.clone());
        let request = v1::AwaitAnswerRequest { tenant, session, decision_id: ask.id.clone() };
        Ok(self.decision_service().await_answer(request).await?.into_inner().state())
    }

    /// One new decision, however long the server is away. None if its store stays away too long.
    async fn decide_again(
        &self,
        request: &v1::DecideRequest,
        time_left: impl Fn() -> Duration,
    ) -> Result<Option<Decision>, Error> {
        // Every try has this id, since one whose reply was lost may have spent the approval.
        let request = v1::DecideRequest { request_id: random_id()?, ..request.clone() };
        loop {
            let outcome = match self.decide(request.clone()).await {
                // Without its store the server cannot know that the call was held or rejected.
                Ok(decision) if decision.degraded && decision.verdict != Verdict::Deny => Ok(None),
                Err(error) if error.is_passing() => Err(error),
                settled => return settled.map(Some),
            };
            if time_left().is_zero() {
                return outcome;
            }
            sleep(PAUSE.min(time_left())).await;
        }
    }
}

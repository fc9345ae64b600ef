//! One session's requests, and whether the server has an excuse for forgetting any of them.

use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use callgate_client::{Code, Decision, Error, Session};
use callgate_engine::Verdict;
use callgate_proto::v1::DecideRequest;
use tokio::time::sleep;

use super::{SESSION_IDLE, Site, Store, TENANTS};
use crate::servers::callgate;
use crate::servers::process::PATIENCE;
use crate::workload::traffic;

/// Between one agent's calls.
const PAUSE: Duration = Duration::from_millis(20);

pub struct Conversation<'a> {
    pub site: &'a Site<'a>,
    pub number: usize,
    pub session: Session,
    /// As it was at the start.
    store: Store,
    /// The server said that its store did not answer.
    degraded: Cell<bool>,
    last_call: Cell<Instant>,
    /// It was once silent for long enough to expire.
    lapsed: Cell<bool>,
    calls: Cell<usize>,
}

impl<'a> Conversation<'a> {
    pub async fn start(site: &'a Site<'a>, number: usize) -> Result<Self> {
        let session = site.client.session(format!("conversation-{number}"));
        let this = Self {
            site,
            number,
            session: session.tenant(traffic::tenant(number % TENANTS)),
            store: site.soak.store.get(),
            degraded: Cell::new(false),
            last_call: Cell::new(Instant::now()),
            lapsed: Cell::new(false),
            calls: Cell::new(0),
        };
        this.excuse(this.session.start().await)?;
        Ok(this)
    }

    /// Adds it to the server's tally.
    pub fn finish(self) {
        let mut tally = self.site.tally.borrow_mut();
        tally.sessions += 1;
        tally.decisions += self.calls.get();
        tally.disturbed += usize::from(self.may_be_forgotten());
    }

    /// Decides a call. With `waits`, a reviewer answers it first.
    pub async fn decide(&self, mut request: DecideRequest, waits: bool) -> Result<Decision> {
        sleep(PAUSE).await;
        self.calls.update(|calls| calls + 1);
        (request.tenant, request.session) = (self.tenant(), self.session.id().into());
        // So that only a step which names its turn meets the repeat guard.
        if request.turn.is_empty() {
            request.turn = self.calls.get().to_string();
        }
        let client = &self.site.client;
        let decision = match waits {
            true => client.decide_and_wait(request, PATIENCE).await?,
            false => client.decide(request).await?,
        };
        ensure!(self.site.uses_store || !decision.degraded, "degraded, with no store");
        self.degraded.update(|degraded| degraded || decision.degraded);
        let silence = self.last_call.replace(Instant::now()).elapsed();
        self.lapsed.update(|lapsed| lapsed || silence >= SESSION_IDLE);
        Ok(decision)
    }

    /// Decides a call, and checks its verdict.
    pub async fn expect(
        &self,
        request: DecideRequest,
        verdict: Verdict,
        if_forgotten: Verdict,
    ) -> Result<Decision> {
        let input = request.input_json.clone();
        let decision = self.decide(request, false).await?;
        let got = callgate::verdict(&decision);
        let is_right = got == verdict || (got == if_forgotten && self.may_be_forgotten());
        ensure!(
            is_right,
            "call {}, {input}, should be {verdict:?}: {decision:?}",
            self.calls.get()
        );
        Ok(decision)
    }

    /// The ids of its asks in the inbox, if the store answers.
    pub async fn asks(&self) -> Result<Option<Vec<String>>> {
        let all = self.excuse(self.site.client.asks(&self.tenant()).await)?;
        Ok(all.map(|all| {
            let own = all.into_iter().filter(|ask| ask.session == self.session.id());
            own.map(|ask| ask.decision_id).collect()
        }))
    }

    /// The result of a request, or none if losing the store excuses its failure.
    pub fn excuse<T>(&self, result: Result<T, Error>) -> Result<Option<T>> {
        match result {
            Err(Error::Refused { code: Code::Unavailable, .. }) if self.site.uses_store => {
                self.degraded.set(true);
            }
            Err(Error::Refused { code: Code::NotFound, .. }) if self.may_be_forgotten() => {}
            other => return Ok(Some(other?)),
        }
        Ok(None)
    }

    /// Whether some request of its own may not have reached the store, or only late.
    pub fn was_degraded(&self) -> bool {
        self.degraded.get()
    }

    /// Whether the server may rightly have lost, or not seen, some of this session.
    pub fn may_be_forgotten(&self) -> bool {
        let store = self.site.soak.store.get();
        let met_the_restart = store == Store::Down || store != self.store;
        self.was_degraded() || self.lapsed.get() || (self.site.uses_store && met_the_restart)
    }

    fn tenant(&self) -> String {
        traffic::tenant(self.number % TENANTS)
    }
}

//! Sessions that replicas share: which trips to the store each request takes, and what it is told
//! when one fails.

use std::mem;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant, SystemTime};

use callgate_engine::session::{Applied, CallScope, Decided, Event, Grant, Limits, Name};
use callgate_engine::session::{Operation, Refusal, Secret, Store};
use callgate_engine::{Answer, Judgement};
use dashmap::DashMap;
use prometheus_client::metrics::counter::Counter;
use redis::Script;
use tokio::time::{sleep, timeout};

use super::copies::{Copies, SessionKey};
use super::link::{Endpoint, Link};
use super::trip::{LogAction, LogAddress, Reply, with_tables};
use super::{Args, Error};
use crate::metrics::Metrics;

const LOG_SCRIPT: &str = concat!(include_str!("tables.lua"), include_str!("log.lua"));
const END_TENANT_SCRIPT: &str = concat!(include_str!("tables.lua"), include_str!("end_tenant.lua"));

/// How many of a tenant's sessions one trip ends: few enough not to hold up the store.
const END_BATCH: usize = 250;
/// How many batches of sessions a request clears of lapsed grants, to make room for itself.
const TIDY_ROUNDS: usize = 16;
/// The bytes that a session may be counted too high by, before that is worth a trip to mend.
const SIZE_SLACK: usize = 2048;
const CANCEL_PAUSE: Duration = Duration::from_millis(10);
const WARNING_PERIOD_SECONDS: u64 = 10;

pub struct Shared {
    pub(super) link: Link,
    pub(super) log_script: Script,
    end_tenant_script: Script,
    pub(super) limits: Limits,
    pub(super) idle: Duration,
    pub(super) timeout: Duration,
    /// The hash key that this replica offers for a tenant that has none yet.
    proposal: Secret,
    /// The tenants that had another.
    pub(super) secrets: DashMap<String, Secret>,
    pub(super) copies: Copies,
    errors: Counter,
    /// When a failure was last logged, in periods since the epoch.
    warned: AtomicU64,
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// Nothing was done. These sessions hold lapsed grants, whose room can be had back.
    #[error("the tenant has no room")]
    NoRoom { lapsed: Vec<SessionKey> },
    /// Nothing was done, and the right key is now known.
    #[error("the tenant's hash key keeps changing")]
    Rekeyed,
    #[error("too many calls are waiting on one session")]
    Crowded(#[from] tokio::time::error::Elapsed),
    #[error("it holds a session that callgate did not write")]
    Foreign,
    #[error("while spending an approval: {0}")]
    Spending(Box<Self>),
    #[error(transparent)]
    Store(#[from] redis::RedisError),
}

impl From<postcard::Error> for Failure {
    fn from(_: postcard::Error) -> Self {
        Self::Foreign
    }
}

impl Shared {
    pub async fn start(endpoint: Endpoint, args: &Args, metrics: &Metrics) -> anyhow::Result<Self> {
        Ok(Self {
            link: Link::start(endpoint, args.sessions_timeout).await?,
            log_script: Script::new(LOG_SCRIPT),
            end_tenant_script: Script::new(END_TENANT_SCRIPT),
            limits: args.limits(),
            idle: args.session_idle,
            timeout: args.sessions_timeout,
            proposal: Secret::random(),
            secrets: DashMap::new(),
            copies: Copies::new(args.limits().bytes),
            errors: metrics.store_errors.clone(),
            warned: AtomicU64::new(0),
        })
    }

    /// Decides a call in its session, or with `fallback` if the store does not answer.
    pub async fn decide(
        self: &Arc<Self>,
        scope: &CallScope<'_>,
        judgement: &Judgement<'_>,
        fallback: &Store,
    ) -> Result<Decided, Error> {
        let in_store = |address| self.decide_in_store(address, scope, judgement);
        let failure = match self.at_address(scope.name, in_store).await {
            Ok(decided) => return Ok(decided),
            Err(failure) => failure,
        };
        // A caller resends on an error, and so gets its approval. On an ask it would prompt again.
        let was_spending = matches!(failure, Failure::Spending(_));
        match self.report(failure) {
            Error::Unavailable if !was_spending => {
                let denial = self.last_known_denial(scope, judgement).await;
                Ok(fallback.decide_degraded(scope, judgement, denial, SystemTime::now())?)
            }
            error => Err(error),
        }
    }

    pub async fn run(
        &self,
        name: Name<'_>,
        operation: &Operation<'_>,
    ) -> Result<Vec<String>, Error> {
        let run = |address| async move {
            let LogAddress { secret, .. } = address;
            let event = Event::operation(&secret, operation, self.limits, SystemTime::now())?;
            if !matches!(operation, Operation::ResetTurn { .. }) {
                self.probe(address).await?;
            }
            let Reply { copy, applied, counted } = self.apply(address, &event).await?;
            let has_shrunk = copy.bytes() + SIZE_SLACK < counted;
            drop(copy);
            // The operation is done whatever comes of this, and the next one measures too.
            if (has_shrunk || matches!(operation, Operation::Revoke { .. }))
                && let Err(failure) = self.trip(address, LogAction::Measure).await
            {
                self.report(failure);
            }
            Ok(applied.grant_ids)
        };
        self.at_address(name, run).await.map_err(|failure| self.report(failure))
    }

    pub async fn grants(&self, name: Name<'_>) -> Result<Vec<Grant>, Error> {
        let read = |address| self.trip(address, LogAction::Read);
        let reply = self.at_address(name, read).await.map_err(|failure| self.report(failure))?;
        Ok(reply.copy.session.grants(SystemTime::now()))
    }

    pub async fn end(&self, name: Name<'_>) -> Result<(), Error> {
        let end = |address| async move {
            self.probe(address).await?;
            self.trip(address, LogAction::End).await.map(drop)
        };
        self.at_address(name, end).await.map_err(|failure| self.report(failure))
    }

    pub async fn end_tenant(&self, tenant: &str) -> Result<(), Error> {
        // The first trip ends none, and serves as a probe.
        let mut batch = 0;
        loop {
            let mut script = with_tables(&self.end_tenant_script, tenant);
            script.arg(mem::replace(&mut batch, END_BATCH));
            let left = self.link.run::<usize>(tenant, &script).await;
            if left.map_err(|error| self.report(error.into()))? == 0 {
                break;
            }
        }
        self.secrets.remove(tenant);
        self.copies.drop_tenant(tenant);
        Ok(())
    }

    /// How many sessions this replica has used lately.
    pub fn count(&self) -> usize {
        self.copies.count()
    }

    /// Forgets the sessions that were not used since the last sweep. The store still has them.
    pub fn sweep(&self) {
        self.copies.sweep();
        self.link.sweep();
    }

    async fn decide_in_store(
        self: &Arc<Self>,
        address: LogAddress<'_>,
        scope: &CallScope<'_>,
        judgement: &Judgement<'_>,
    ) -> Result<Decided, Failure> {
        let event = Event::call(&address.secret, scope, judgement, self.limits, SystemTime::now());
        let mut applied = self.apply(address, &event).await?.applied;
        if let Some(spend) = event.spend(&applied) {
            applied.add_spend(self.spend(address, &spend).await?);
        }
        let (mut decided, follow_up) = event.conclude(&address.secret, judgement, &applied);
        if let Some(follow_up) = &follow_up {
            decided.degraded = self.apply(address, follow_up).await.is_err();
        }
        Ok(decided)
    }

    /// Spends an approval. Unless the store confirms that, the call is not allowed, so the spend is
    /// cancelled: also if the caller hangs up meanwhile.
    async fn spend(
        self: &Arc<Self>,
        address: LogAddress<'_>,
        spend: &Event,
    ) -> Result<Applied, Failure> {
        let mut guard = CancelOnDrop { shared: self, address, cancellation: spend.cancellation() };
        let reply = self.trip(address, LogAction::Apply(spend)).await;
        let reply = reply.map_err(|failure| Failure::Spending(Box::new(failure)))?;
        guard.cancellation = None;
        Ok(reply.applied)
    }

    /// Sends a spend's cancellation until the store takes it, or the session must have expired.
    async fn cancel(&self, address: LogAddress<'_>, cancellation: &Event) {
        let start = Instant::now();
        while start.elapsed() < self.idle {
            match self.trip(address, LogAction::Apply(cancellation)).await.map(drop) {
                Err(Failure::Store(_) | Failure::Crowded(_)) => {
                    sleep(CANCEL_PAUSE.max(start.elapsed() / 100)).await;
                }
                _ => return,
            }
        }
    }

    /// Applies an event. Where the tenant has no room, it first frees that of lapsed grants.
    async fn apply(&self, address: LogAddress<'_>, event: &Event) -> Result<Reply, Failure> {
        for _ in 0..TIDY_ROUNDS {
            let lapsed = match self.trip(address, LogAction::Apply(event)).await {
                Err(Failure::NoRoom { lapsed }) => lapsed,
                result => return result,
            };
            if lapsed.is_empty() {
                break;
            }
            for key in lapsed {
                let other = LogAddress { key, ..address };
                let tidy = Event::drop_lapsed(self.limits, SystemTime::now());
                self.trip(other, LogAction::Tidy(&tidy)).await?;
                self.trip(other, LogAction::Measure).await?;
            }
        }
        Err(Refusal::too_many_bytes(self.limits.bytes).into())
    }

    /// Whether the call was rejected or had already run, when this replica last read its session.
    async fn last_known_denial(
        &self,
        scope: &CallScope<'_>,
        judgement: &Judgement<'_>,
    ) -> Option<Answer> {
        let address = self.address(scope.name);
        let copy = timeout(self.timeout, self.copies.find(address.key)?.lock_owned()).await.ok()?;
        let event = Event::call(&address.secret, scope, judgement, self.limits, SystemTime::now());
        copy.session.denial(&event)
    }

    fn address<'n>(&self, name: Name<'n>) -> LogAddress<'n> {
        LogAddress::new(self.secrets.get(name.tenant).map_or(self.proposal, |known| *known), name)
    }

    /// Runs `work` on a session's log, and again if the store knows the tenant's hash key better.
    async fn at_address<'n, T, F>(
        &self,
        name: Name<'n>,
        work: impl Fn(LogAddress<'n>) -> F,
    ) -> Result<T, Failure>
    where
        F: Future<Output = Result<T, Failure>>,
    {
        match work(self.address(name)).await {
            Err(Failure::Rekeyed) => work(self.address(name)).await,
            result => result,
        }
    }

    /// Counts a failure of the store, and logs the first in a while.
    fn report(&self, failure: Failure) -> Error {
        if let Failure::Refused(refusal) = failure {
            return Error::Refused(refusal);
        }
        self.errors.inc();
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let period = now.as_secs() / WARNING_PERIOD_SECONDS;
        if self.warned.swap(period, Ordering::Relaxed) != period {
            tracing::warn!("the session store failed: {failure}");
        }
        Error::Unavailable
    }

    /// Goes before a change, which a hung store would make after it was reported as failed.
    async fn probe(&self, address: LogAddress<'_>) -> Result<(), Failure> {
        self.trip(address, LogAction::Read).await.map(drop)
    }
}

struct CancelOnDrop<'a> {
    shared: &'a Arc<Shared>,
    address: LogAddress<'a>,
    /// None once the spend is confirmed.
    cancellation: Option<Event>,
}

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        let Some(cancellation) = self.cancellation.take() else { return };
        let LogAddress { tenant, secret, key } = self.address;
        let (shared, tenant) = (self.shared.clone(), tenant.to_owned());
        tokio::spawn(async move {
            shared.cancel(LogAddress { tenant: &tenant, secret, key }, &cancellation).await;
        });
    }
}

//! Sessions that replicas share: which trips to the store each request takes, and what it is told
//! when one fails.

use std::mem;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant, SystemTime};

use callgate_engine::session::{Applied, AskStatus, CallScope, Event, Grant, Limits, Name};
use callgate_engine::session::{Operation, RecordedCall, Secret, SessionError, Store};
use callgate_engine::{Answer, Judgement};
use dashmap::DashMap;
use prometheus_client::metrics::counter::Counter;
use redis::{FromRedisValue, Script, ScriptInvocation};
use tokio::time::{sleep, timeout};

use super::args::Args;
use super::copies::{Copies, SessionKey};
use super::link::{Endpoint, Link};
use super::trip::{LogAction, LogAddress, TripResult, with_tables};
use crate::service::error::{Error, ErrorKind};
use crate::service::job::Job;
use crate::service::metrics::Metrics;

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

pub struct SharedStore {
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
pub enum StoreFailure {
    #[error(transparent)]
    Refused(#[from] SessionError),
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

impl From<postcard::Error> for StoreFailure {
    fn from(_: postcard::Error) -> Self {
        Self::Foreign
    }
}

impl SharedStore {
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

    /// Records a call in its session, or in `fallback` if the store does not answer.
    pub async fn record(
        &self,
        job: &Job,
        scope: &CallScope<'_>,
        judgement: &Judgement<'_>,
        fallback: &Store,
    ) -> Result<RecordedCall, Error> {
        let in_store = |address| async move {
            let LogAddress { secret, .. } = address;
            let event = self.call_event(&secret, scope, judgement);
            let applied = self.apply(job, address, &event).await?.applied;
            Ok(RecordedCall::new(secret, event, applied))
        };
        match self.at_address(scope.name, in_store).await.map_err(|failure| self.report(failure)) {
            Err(error) if error.kind == ErrorKind::Unavailable => {
                self.record_degraded(scope, judgement, fallback).await
            }
            result => result,
        }
    }

    pub(super) fn call_event(
        &self,
        secret: &Secret,
        scope: &CallScope<'_>,
        judgement: &Judgement<'_>,
    ) -> Event {
        Event::call(secret, scope, judgement, self.limits, SystemTime::now())
    }

    /// Records a call that the store has failed.
    pub(super) async fn record_degraded(
        &self,
        scope: &CallScope<'_>,
        judgement: &Judgement<'_>,
        fallback: &Store,
    ) -> Result<RecordedCall, Error> {
        let denial = self.last_known_denial(scope, judgement).await;
        let mut recorded = fallback.record(scope, judgement, SystemTime::now())?;
        recorded.degrade(denial);
        Ok(recorded)
    }

    /// Spends an approval. Unless the store confirms that, the spend is cancelled: also if the
    /// caller hangs up meanwhile. The call then fails, since a caller resends on an error and so
    /// gets its approval, where on an ask it would prompt again.
    pub async fn spend(
        self: &Arc<Self>,
        job: &Job,
        name: Name<'_>,
        spend: &Event,
    ) -> Result<Applied, Error> {
        let address = self.address(name);
        let mut guard = CancelOnDrop { shared: self, address, cancellation: spend.cancellation() };
        let trip = self.trip(job, address, LogAction::Apply(spend)).await;
        let trip =
            trip.map_err(|failure| self.report(StoreFailure::Spending(Box::new(failure))))?;
        guard.cancellation = None;
        Ok(trip.applied)
    }

    pub async fn follow_up(
        &self,
        job: &Job,
        name: Name<'_>,
        event: &Event,
    ) -> Result<Applied, Error> {
        let trip = self.apply(job, self.address(name), event).await;
        trip.map(|trip| trip.applied).map_err(|failure| self.report(failure))
    }

    pub async fn run(
        &self,
        job: &Job,
        name: Name<'_>,
        operation: &Operation<'_>,
    ) -> Result<Vec<String>, Error> {
        let run = |address| async move {
            let LogAddress { secret, .. } = address;
            let event = Event::operation(&secret, operation, self.limits, SystemTime::now())?;
            if !matches!(operation, Operation::Start | Operation::ResetTurn { .. }) {
                self.probe(job, address).await?;
            }
            let TripResult { copy, applied, counted } = self.apply(job, address, &event).await?;
            let has_shrunk = copy.bytes() + SIZE_SLACK < counted;
            drop(copy);
            // The operation is done whatever comes of this, and the next one measures too.
            if (has_shrunk || matches!(operation, Operation::Revoke { .. }))
                && let Err(failure) = self.trip(job, address, LogAction::Measure).await
            {
                self.report(failure);
            }
            Ok(applied.grant_ids)
        };
        self.at_address(name, run).await.map_err(|failure| self.report(failure))
    }

    pub async fn grants(&self, job: &Job, name: Name<'_>) -> Result<Vec<Grant>, Error> {
        let read = |address| self.trip(job, address, LogAction::Read);
        let reply = self.at_address(name, read).await.map_err(|failure| self.report(failure))?;
        Ok(reply.copy.session.grants(SystemTime::now()))
    }

    pub async fn ask_status(
        &self,
        job: &Job,
        name: Name<'_>,
        decision_id: &str,
    ) -> Result<AskStatus, Error> {
        let read = |address| async move {
            let trip = self.trip(job, address, LogAction::Read).await?;
            Ok(trip.copy.session.ask_status(&address.secret, decision_id))
        };
        self.at_address(name, read).await.map_err(|failure| self.report(failure))
    }

    /// Runs a script on other keys of a tenant's. It must be safe to run twice.
    pub async fn run_script<T: FromRedisValue>(
        &self,
        tenant: &str,
        script: &ScriptInvocation<'_>,
    ) -> Result<T, Error> {
        self.link.run(tenant, script).await.map_err(|error| self.report(error.into()))
    }

    /// Opens connections of its own to the store, or to the node of a cluster that was named.
    pub fn client(&self) -> &redis::Client {
        &self.link.client
    }

    pub async fn end(&self, job: &Job, name: Name<'_>) -> Result<(), Error> {
        let end = |address| async move {
            self.probe(job, address).await?;
            self.trip(job, address, LogAction::End).await.map(drop)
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

    /// Sends a spend's cancellation until the store takes it, or the session must have expired.
    async fn cancel(&self, address: LogAddress<'_>, cancellation: &Event) {
        // Its request is over, and has left it no thread to move to.
        let (job, start) = (&Job::on_own_thread(), Instant::now());
        while start.elapsed() < self.idle {
            match self.trip(job, address, LogAction::Apply(cancellation)).await.map(drop) {
                Err(StoreFailure::Store(_) | StoreFailure::Crowded(_)) => {
                    sleep(CANCEL_PAUSE.max(start.elapsed() / 100)).await;
                }
                _ => return,
            }
        }
    }

    /// Applies an event. Where the tenant has no room, it first frees that of lapsed grants.
    async fn apply(
        &self,
        job: &Job,
        address: LogAddress<'_>,
        event: &Event,
    ) -> Result<TripResult, StoreFailure> {
        for _ in 0..TIDY_ROUNDS {
            let lapsed = match self.trip(job, address, LogAction::Apply(event)).await {
                Err(StoreFailure::NoRoom { lapsed }) => lapsed,
                result => return result,
            };
            if lapsed.is_empty() {
                break;
            }
            for key in lapsed {
                let other = LogAddress { key, ..address };
                let tidy = Event::drop_lapsed(self.limits, SystemTime::now());
                self.trip(job, other, LogAction::Tidy(&tidy)).await?;
                self.trip(job, other, LogAction::Measure).await?;
            }
        }
        Err(SessionError::too_many_bytes(self.limits.bytes).into())
    }

    /// Whether the call was rejected or had already run, when this replica last read its session.
    async fn last_known_denial(
        &self,
        scope: &CallScope<'_>,
        judgement: &Judgement<'_>,
    ) -> Option<Answer> {
        let address = self.address(scope.name);
        let copy = timeout(self.timeout, self.copies.find(address.key)?.lock_owned()).await.ok()?;
        copy.session.denial(&self.call_event(&address.secret, scope, judgement))
    }

    fn address<'n>(&self, name: Name<'n>) -> LogAddress<'n> {
        LogAddress::new(self.secret(name.tenant), name)
    }

    /// The tenant's hash key, as far as this replica knows.
    pub(super) fn secret(&self, tenant: &str) -> Secret {
        self.secrets.get(tenant).map_or(self.proposal, |known| *known)
    }

    /// Runs `work` on a session's log, and again if the store knows the tenant's hash key better.
    async fn at_address<'n, T, F>(
        &self,
        name: Name<'n>,
        work: impl Fn(LogAddress<'n>) -> F,
    ) -> Result<T, StoreFailure>
    where
        F: Future<Output = Result<T, StoreFailure>>,
    {
        match work(self.address(name)).await {
            Err(StoreFailure::Rekeyed) => work(self.address(name)).await,
            result => result,
        }
    }

    /// Counts a failure of the store, and logs the first in a while.
    pub(super) fn report(&self, failure: StoreFailure) -> Error {
        if let StoreFailure::Refused(refusal) = failure {
            return refusal.into();
        }
        self.errors.inc();
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let period = now.as_secs() / WARNING_PERIOD_SECONDS;
        if self.warned.swap(period, Ordering::Relaxed) != period {
            tracing::warn!("the session store failed: {failure}");
        }
        Error::new(ErrorKind::Unavailable, "the session store is unavailable; try again")
    }

    /// Goes before a change, which a hung store would make after it was reported as failed.
    async fn probe(&self, job: &Job, address: LogAddress<'_>) -> Result<(), StoreFailure> {
        self.trip(job, address, LogAction::Read).await.map(drop)
    }
}

struct CancelOnDrop<'a> {
    shared: &'a Arc<SharedStore>,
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

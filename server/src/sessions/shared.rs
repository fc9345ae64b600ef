//! Sessions that replicas share. Each step is one trip to the store, which appends its event to the
//! session's log and brings back whatever other replicas have appended.

use std::mem;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use callgate_engine::Judgement;
use callgate_engine::session::{CallScope, Decided, Event, Grant, Limits, Name, Operation};
use callgate_engine::session::{Outcome, Refusal, Secret, Session};
use dashmap::DashMap;
use prometheus_client::metrics::counter::Counter;
use redis::Script;
use tokio::sync::{Mutex, OwnedMutexGuard};
use tokio::time::timeout;

use super::link::{Endpoint, Link};
use super::log::{self, Mirror};
use super::{Args, Error};
use crate::metrics::Metrics;

/// How many timeouts a call may spend behind others of its session.
const QUEUE_PATIENCE: u32 = 4;
/// How many of a tenant's sessions one trip ends: few enough not to hold up the store.
const END_BATCH: usize = 250;
const WARNING_PERIOD_SECONDS: u64 = 10;

pub struct Shared {
    link: Link,
    log_script: Script,
    end_tenant_script: Script,
    limits: Limits,
    idle: Duration,
    timeout: Duration,
    /// The hash key that this replica offers for a tenant that has none yet.
    proposal: Secret,
    /// The tenants that had another.
    secrets: DashMap<String, Secret>,
    mirrors: DashMap<[u8; 16], Cached>,
    errors: Counter,
    /// When a failure was last logged, in periods since the epoch.
    warned: AtomicU64,
}

#[derive(Default)]
struct Cached {
    /// Held for a trip, so that each reply takes up where the last left off.
    mirror: Arc<Mutex<Mirror>>,
    /// Not used since the last sweep.
    cold: bool,
}

/// What a trip to the store is for.
#[derive(Clone, Copy)]
enum Errand<'a> {
    Read,
    Apply(&'a Event),
    End,
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// Nothing was done, and the right key is now known.
    #[error("the tenant's hash key keeps changing")]
    Rekeyed,
    #[error("too many calls are waiting on one session")]
    Crowded(#[from] tokio::time::error::Elapsed),
    #[error("it holds a session that callgate did not write")]
    Foreign,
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
            log_script: Script::new(include_str!("log.lua")),
            end_tenant_script: Script::new(include_str!("end_tenant.lua")),
            limits: args.limits(),
            idle: args.session_idle,
            timeout: args.sessions_timeout,
            proposal: Secret::random(),
            secrets: DashMap::new(),
            mirrors: DashMap::new(),
            errors: metrics.store_errors.clone(),
            warned: AtomicU64::new(0),
        })
    }

    pub async fn decide(
        &self,
        scope: &CallScope<'_>,
        judgement: &Judgement<'_>,
    ) -> Result<Decided, Error> {
        self.with_secret(scope.name.tenant, |secret| async move {
            let event = Event::call(&secret, scope, judgement, self.limits, SystemTime::now());
            let outcome = self.trip(&secret, scope.name, Errand::Apply(&event)).await?.1;
            let (mut decided, sequel) = event.conclude(&secret, judgement, &outcome);
            if let Some(sequel) = &sequel {
                decided.degraded =
                    self.trip(&secret, scope.name, Errand::Apply(sequel)).await.is_err();
            }
            Ok(decided)
        })
        .await
    }

    pub async fn run(
        &self,
        name: Name<'_>,
        operation: &Operation<'_>,
    ) -> Result<Vec<String>, Error> {
        self.with_secret(name.tenant, |secret| async move {
            let event = Event::operation(&secret, operation, self.limits, SystemTime::now())?;
            if !matches!(operation, Operation::ResetTurn { .. }) {
                self.probe(&secret, name).await?;
            }
            Ok(self.trip(&secret, name, Errand::Apply(&event)).await?.1.grant_ids)
        })
        .await
    }

    pub async fn grants(&self, name: Name<'_>) -> Result<Vec<Grant>, Error> {
        self.with_secret(name.tenant, |secret| async move {
            let (mirror, _) = self.trip(&secret, name, Errand::Read).await?;
            Ok(mirror.session.grants(SystemTime::now()))
        })
        .await
    }

    pub async fn end(&self, name: Name<'_>) -> Result<(), Error> {
        self.with_secret(name.tenant, |secret| async move {
            self.probe(&secret, name).await?;
            self.trip(&secret, name, Errand::End).await.map(drop)
        })
        .await
    }

    pub async fn end_tenant(&self, tenant: &str) -> Result<(), Error> {
        // The first trip ends none, and serves as a probe.
        let mut batch = 0;
        loop {
            let mut script = self.end_tenant_script.key(log::key(tenant, "sessions"));
            script.arg(mem::replace(&mut batch, END_BATCH));
            let left = self.link.run::<usize>(tenant, &script).await;
            if self.report(left.map_err(Failure::from))? == 0 {
                break;
            }
        }
        self.secrets.remove(tenant);
        Ok(())
    }

    /// How many sessions this replica has used lately.
    pub fn count(&self) -> usize {
        self.mirrors.len()
    }

    /// Forgets the sessions that were not used since the last sweep. The store still has them.
    pub fn sweep(&self) {
        self.mirrors.retain(|_, cached| !mem::replace(&mut cached.cold, true));
        self.link.sweep();
    }

    /// Runs `work` with the tenant's hash key, and again if the store knows better.
    async fn with_secret<T, F>(&self, tenant: &str, work: impl Fn(Secret) -> F) -> Result<T, Error>
    where
        F: Future<Output = Result<T, Failure>>,
    {
        let secret = || self.secrets.get(tenant).map_or(self.proposal, |secret| *secret);
        let mut result = work(secret()).await;
        if matches!(result, Err(Failure::Rekeyed)) {
            result = work(secret()).await;
        }
        self.report(result)
    }

    /// Counts a failure of the store, and logs the first in a while.
    fn report<T>(&self, result: Result<T, Failure>) -> Result<T, Error> {
        result.map_err(|failure| {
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
        })
    }

    /// Goes before a change, which a hung store would make after it was reported as failed.
    async fn probe(&self, secret: &Secret, name: Name<'_>) -> Result<(), Failure> {
        self.trip(secret, name, Errand::Read).await.map(drop)
    }

    /// Makes one round trip. Returns the session as it then is, and what came of any event.
    async fn trip(
        &self,
        secret: &Secret,
        name: Name<'_>,
        errand: Errand<'_>,
    ) -> Result<(OwnedMutexGuard<Mirror>, Outcome), Failure> {
        let key = secret.session_key(name);
        let mut mirror =
            timeout(self.timeout * QUEUE_PATIENCE, self.mirror(key).lock_owned()).await?;
        let (action, entry) = match errand {
            Errand::End => ("end", Vec::new()),
            Errand::Apply(event) if event.starts_session() => ("start", log::entry(event)?),
            Errand::Apply(event) if !event.is_dry_run() => ("append", log::entry(event)?),
            Errand::Apply(_) | Errand::Read => ("read", Vec::new()),
        };
        let snapshot = mirror.snapshot()?;

        let mut script = self.log_script.key(log::key(name.tenant, "secret"));
        script.key(log::key(name.tenant, "sessions"));
        script.key(log::key(name.tenant, &hex::encode(key)));
        script.arg(&secret.to_bytes()).arg(action).arg(self.idle.as_millis() as u64);
        script.arg(self.limits.sessions).arg(mirror.seen).arg(&mirror.mark);
        script.arg(&snapshot).arg(&entry);
        let (status, first, entries): (String, usize, Vec<Vec<u8>>) =
            self.link.run(name.tenant, &script).await?;

        match (status.as_str(), entries.as_slice()) {
            ("entries" | "absent", _) => {}
            ("full", _) => return Err(Refusal::too_many_sessions(self.limits.sessions).into()),
            ("rekey", [agreed]) => {
                let agreed = agreed.as_slice().try_into().map_err(|_| Failure::Foreign)?;
                self.secrets.insert(name.tenant.into(), Secret::from_bytes(agreed));
                return Err(Failure::Rekeyed);
            }
            _ => return Err(Failure::Foreign),
        }
        if !snapshot.is_empty() {
            mirror.compacted(snapshot.len());
        }
        let last = mirror.catch_up(first, &entries)?;
        let outcome = match errand {
            Errand::Apply(event) if status == "absent" => Session::default().apply(event)?,
            Errand::Apply(event) if event.is_dry_run() => mirror.session.apply(event)?,
            Errand::Apply(_) => last?,
            Errand::Read | Errand::End => Outcome::default(),
        };
        Ok((mirror, outcome))
    }

    fn mirror(&self, key: [u8; 16]) -> Arc<Mutex<Mirror>> {
        let mut cached = self.mirrors.entry(key).or_default();
        cached.cold = false;
        cached.mirror.clone()
    }
}

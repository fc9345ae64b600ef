//! Where sessions are kept: in this process, or in a Valkey or Redis that replicas share.
//!
//! What a session does is the engine's business. This module only gets events to it.

mod args;
mod copies;
mod link;
mod log;
mod shared;
mod together;
mod trip;

use std::sync::Arc;
use std::time::{Duration, SystemTime};

pub use args::{Args, count, duration};
use callgate_engine::Judgement;
use callgate_engine::session::{
    AskStatus, CallScope, Event, Grant, Name, Operation, RecordedCall, Store,
};
pub use log::key;
pub use shared::SharedStore;
pub use together::Offer;

use crate::service::error::{Error, ErrorKind};
use crate::service::job::Job;
use crate::service::metrics::Metrics;

/// Every tenant's sessions. The default keeps them in this process, and never expires one.
#[derive(Clone, Default)]
pub struct Sessions {
    /// With a shared store, this only counts repeats while that is down. It never sees a grant.
    local: Arc<Store>,
    shared: Option<Arc<SharedStore>>,
}

impl Sessions {
    /// Connects to the store, if one is named, and starts freeing expired sessions.
    pub async fn start(args: &Args, metrics: &Metrics) -> anyhow::Result<Self> {
        let local = Arc::new(Store::new(args.limits(), args.session_idle));
        let shared = match args.endpoint()? {
            Some(endpoint) => Some(Arc::new(SharedStore::start(endpoint, args, metrics).await?)),
            None => None,
        };
        let sessions = Self { local, shared };
        let counted = sessions.clone();
        metrics.count_sessions_with(move || {
            counted.local.count() + counted.shared.as_ref().map_or(0, |shared| shared.count())
        });
        tokio::spawn(sessions.clone().sweep(args.session_idle));
        Ok(sessions)
    }

    /// Records a judged call in its session, if it has one.
    pub async fn record(
        &self,
        job: &Job,
        scope: &CallScope<'_>,
        judgement: &Judgement<'_>,
    ) -> Result<RecordedCall, Error> {
        if scope.name.session.is_empty() {
            return Ok(RecordedCall::default());
        }
        if let Some(shared) = &self.shared {
            // Boxed, or every call's future would be as large as a trip to the store.
            Box::pin(shared.record(job, scope, judgement, &self.local)).await
        } else {
            let now = SystemTime::now();
            match self.local.stale_bytes(scope.name, now) {
                Some(bytes) => job.prepare_for(bytes).await,
                None => job.move_aside().await,
            }
            self.local.record(scope, judgement, now).map_err(Error::from)
        }
    }

    /// Whether recording a call takes a trip, which [`Self::record_together`] lets calls share.
    pub fn are_shared(&self) -> bool {
        self.shared.is_some()
    }

    /// Records as many of a tenant's calls as one trip to the shared store can. Each has a session.
    pub async fn record_together(&self, job: &Job, tenant: &str, offers: Vec<Offer<'_>>) {
        if let Some(shared) = &self.shared {
            shared.record_together(job, tenant, offers, &self.local).await;
        }
    }

    /// Applies the `event` that confirms a recorded call's decision, and says whether that stands.
    pub async fn confirm(
        &self,
        job: &Job,
        name: Name<'_>,
        event: &Event,
        recorded: &mut RecordedCall,
    ) -> Result<bool, Error> {
        let applied = match &self.shared {
            Some(shared) if event.is_spend() => Box::pin(shared.spend(job, name, event)).await?,
            Some(shared) => match Box::pin(shared.follow_up(job, name, event)).await {
                Err(error) if error.kind == ErrorKind::Unavailable => {
                    recorded.degrade(None);
                    return Ok(false);
                }
                result => result?,
            },
            None => self.local.apply(name, event)?,
        };
        Ok(recorded.confirm(applied))
    }

    /// Applies the event that came with a call's decision.
    pub async fn follow_up(&self, job: &Job, name: Name<'_>, event: &Event) -> Result<(), Error> {
        match &self.shared {
            Some(shared) => Box::pin(shared.follow_up(job, name, event)).await.map(drop),
            None => Ok(self.local.apply(name, event).map(drop)?),
        }
    }

    /// Carries out an operation, and returns the ids of any grants that it made.
    pub async fn run(
        &self,
        job: &Job,
        name: Name<'_>,
        operation: &Operation<'_>,
    ) -> Result<Vec<String>, Error> {
        let locally = || Ok(self.local.run(name, operation, SystemTime::now())?);
        let Some(shared) = &self.shared else { return locally() };
        match (operation, shared.run(job, name, operation).await) {
            // Counts that a down store keeps can only hold more, so an agent need not wait for it.
            (Operation::ResetTurn { .. }, _) => locally(),
            (_, result) => result,
        }
    }

    /// A session's live grants, oldest first.
    pub async fn grants(&self, job: &Job, name: Name<'_>) -> Result<Vec<Grant>, Error> {
        match &self.shared {
            Some(shared) => shared.grants(job, name).await,
            None => Ok(self.local.grants(name, SystemTime::now())),
        }
    }

    /// What a session knows of an ask.
    pub async fn ask_status(
        &self,
        job: &Job,
        name: Name<'_>,
        decision_id: &str,
    ) -> Result<AskStatus, Error> {
        match &self.shared {
            Some(shared) => shared.ask_status(job, name, decision_id).await,
            None => Ok(self.local.ask_status(name, decision_id, SystemTime::now())),
        }
    }

    /// The store that replicas share, if there is one.
    pub fn shared_store(&self) -> Option<Arc<SharedStore>> {
        self.shared.clone()
    }

    /// Forgets a session.
    pub async fn end(&self, job: &Job, name: Name<'_>) -> Result<(), Error> {
        self.local.end(name);
        match &self.shared {
            Some(shared) => shared.end(job, name).await,
            None => Ok(()),
        }
    }

    /// Forgets all of a tenant's sessions.
    pub async fn end_tenant(&self, tenant: &str) -> Result<(), Error> {
        let (local, name) = (self.local.clone(), tenant.to_owned());
        let ended = tokio::task::spawn_blocking(move || local.end_tenant(&name));
        ended.await.map_err(|_| Error::crashed())?;
        match &self.shared {
            Some(shared) => shared.end_tenant(tenant).await,
            None => Ok(()),
        }
    }

    async fn sweep(self, idle: Duration) {
        let period = (idle / 4).clamp(Duration::from_millis(50), Duration::from_secs(30));
        loop {
            tokio::time::sleep(period).await;
            let Self { local, shared } = self.clone();
            let swept = tokio::task::spawn_blocking(move || {
                local.sweep(SystemTime::now());
                shared.inspect(|shared| shared.sweep());
            });
            if swept.await.is_err() {
                return;
            }
        }
    }
}

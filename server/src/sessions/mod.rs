//! Where sessions are kept: in this process, or in a Valkey or Redis that replicas share.
//!
//! What a session does is the engine's business. This module only gets events to it.

mod args;
mod copies;
mod link;
mod log;
mod shared;
mod trip;

use std::sync::Arc;
use std::time::{Duration, SystemTime};

pub use args::Args;
use callgate_engine::Judgement;
use callgate_engine::session::{CallScope, Decided, Grant, Name, Operation, Refusal, Store};
use shared::Shared;
use tonic::Status;

use crate::metrics::Metrics;

/// Every tenant's sessions.
#[derive(Clone)]
pub struct Sessions {
    /// With a shared store, this only counts repeats while that is down. It never sees a grant.
    local: Arc<Store>,
    shared: Option<Arc<Shared>>,
}

/// Why an operation on a session failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("the session store is unavailable; try again")]
    Unavailable,
}

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        let message = error.to_string();
        match error {
            Error::Refused(Refusal::Invalid(_)) => Self::invalid_argument(message),
            Error::Refused(Refusal::NotFound(_)) => Self::not_found(message),
            Error::Refused(Refusal::AlreadyAnswered) => Self::failed_precondition(message),
            Error::Refused(Refusal::Limit(_)) => Self::resource_exhausted(message),
            Error::Unavailable => Self::unavailable(message),
        }
    }
}

impl Sessions {
    /// Connects to the store, if one is named, and starts freeing expired sessions.
    pub async fn start(args: &Args, metrics: &Metrics) -> anyhow::Result<Self> {
        let local = Arc::new(Store::new(args.limits(), args.session_idle));
        let shared = match args.endpoint()? {
            Some(endpoint) => Some(Arc::new(Shared::start(endpoint, args, metrics).await?)),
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

    /// Decides a judged call, in its session if it has one.
    pub async fn decide(
        &self,
        scope: &CallScope<'_>,
        judgement: &Judgement<'_>,
    ) -> Result<Decided, Error> {
        match &self.shared {
            Some(shared) if !scope.name.session.is_empty() => {
                // Boxed, or every call's future would be as large as a trip to the store.
                Box::pin(shared.decide(scope, judgement, &self.local)).await
            }
            _ => Ok(self.local.decide(scope, judgement, SystemTime::now())?),
        }
    }

    /// Carries out an operation, and returns the ids of any grants that it made.
    pub async fn run(
        &self,
        name: Name<'_>,
        operation: &Operation<'_>,
    ) -> Result<Vec<String>, Error> {
        let locally = || Ok(self.local.run(name, operation, SystemTime::now())?);
        let Some(shared) = &self.shared else { return locally() };
        match (operation, shared.run(name, operation).await) {
            // Counts that a down store keeps can only hold more, so an agent need not wait for it.
            (Operation::ResetTurn { .. }, _) => locally(),
            (_, result) => result,
        }
    }

    /// A session's live grants, oldest first.
    pub async fn grants(&self, name: Name<'_>) -> Result<Vec<Grant>, Error> {
        match &self.shared {
            Some(shared) => shared.grants(name).await,
            None => Ok(self.local.grants(name, SystemTime::now())),
        }
    }

    /// Forgets a session.
    pub async fn end(&self, name: Name<'_>) -> Result<(), Error> {
        self.local.end(name);
        match &self.shared {
            Some(shared) => shared.end(name).await,
            None => Ok(()),
        }
    }

    /// Forgets all of a tenant's sessions.
    pub async fn end_tenant(&self, tenant: &str) -> Result<(), Error> {
        let (local, name) = (self.local.clone(), tenant.to_owned());
        let ended = tokio::task::spawn_blocking(move || local.end_tenant(&name));
        ended.await.map_err(|_| Error::Unavailable)?;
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

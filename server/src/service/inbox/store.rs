//! Where asks are kept: beside their sessions, in this process or in a shared store.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::sleep;

use super::args::Args;
use super::ask::{Ask, Ending, Page, Range, Selection, Sighting};
use super::feed::{Feed, Feeds};
use super::follow::Follower;
use super::memory::MemoryStore;
use super::shared::SharedInboxes;
use crate::service::error::Error;
use crate::service::metrics::InboxMetrics;
use crate::service::sessions::Sessions;

const MEMORY_SWEEP_PERIOD: Duration = Duration::from_millis(100);
/// Only metrics wait for this: every trip takes out what has expired, and listeners make their own.
const SHARED_SWEEP_PERIOD: Duration = Duration::from_secs(5);

pub enum AskStore {
    Memory(MemoryStore),
    Shared(Arc<SharedInboxes>, Follower),
}

impl AskStore {
    pub fn new(sessions: &Sessions, limits: Args, feeds: Feeds, metrics: InboxMetrics) -> Self {
        let Some(store) = sessions.shared_store() else {
            return Self::Memory(MemoryStore::new(limits, feeds, metrics));
        };
        let inboxes = Arc::new(SharedInboxes::new(store, limits, metrics));
        Self::Shared(inboxes.clone(), Follower::new(inboxes, feeds))
    }

    /// Adds an ask, unless the call with this key has one. It returns the id of the one that it has.
    pub async fn put(&self, tenant: &str, key: u64, ask: Ask) -> Result<String, Error> {
        match self {
            Self::Memory(memory) => memory.put(tenant, key, ask),
            Self::Shared(shared, _) => shared.put(tenant, key, ask).await,
        }
    }

    pub async fn remove(
        &self,
        tenant: &str,
        selection: Selection<'_>,
        ending: Ending,
    ) -> Result<(), Error> {
        match self {
            Self::Memory(memory) => memory.remove(tenant, selection, ending),
            Self::Shared(shared, _) => shared.remove(tenant, selection, ending).await?,
        }
        Ok(())
    }

    pub async fn find(
        &self,
        tenant: &str,
        session: &str,
        decision_id: &str,
    ) -> Result<Sighting, Error> {
        match self {
            Self::Memory(memory) => Ok(memory.find(tenant, session, decision_id)),
            Self::Shared(shared, _) => shared.find(tenant, session, decision_id).await,
        }
    }

    pub async fn page(&self, tenant: &str, range: Range) -> Result<Page, Error> {
        match self {
            Self::Memory(memory) => Ok(memory.page(tenant, range)),
            Self::Shared(shared, _) => shared.page(tenant, range).await,
        }
    }

    /// Sees to it that the feed gets the tenant's changes from now on.
    pub async fn connect(&self, tenant: &str, feed: &Arc<Feed>) -> Result<(), Error> {
        match self {
            Self::Memory(_) => Ok(()),
            Self::Shared(_, follower) => follower.follow(tenant, feed).await,
        }
    }

    /// Waits until a sweep is due, and takes out the asks whose time is up.
    pub async fn next_sweep(&self) {
        match self {
            Self::Memory(memory) => {
                sleep(MEMORY_SWEEP_PERIOD).await;
                memory.sweep();
            }
            Self::Shared(shared, _) => {
                sleep(SHARED_SWEEP_PERIOD).await;
                shared.sweep().await;
            }
        }
    }
}

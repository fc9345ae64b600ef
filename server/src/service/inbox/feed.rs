//! Hands the changes of a tenant's inbox to those who wait and watch on this replica.
//!
//! Publishing never waits for a listener, and a listener that does not read holds a bounded queue.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dashmap::DashMap;
use foldhash::HashMap;
use prometheus_client::metrics::gauge::Gauge;
use tokio::sync::{Notify, OnceCell};

use super::ask::{Change, Position};
use crate::service::error::{Error, ErrorKind};

/// How far a listener may fall behind. Listeners share their changes, so this is for all of them.
const QUEUE_BYTES: usize = 16 << 20;

/// The feed of each tenant that has listeners.
#[derive(Clone, Default)]
pub struct Feeds(Arc<DashMap<String, Arc<Feed>>>);

/// One tenant's listeners.
#[derive(Default)]
pub struct Feed {
    /// By the ask that they wait for. Watchers are under `None`.
    listeners: Mutex<HashMap<Option<String>, Vec<Arc<Queue>>>>,
    counts: Mutex<Counts>,
    /// Set once a task follows the shared store for it.
    pub followed: OnceCell<()>,
    /// Tells that task that the store has news.
    pub bell: Arc<Notify>,
}

#[derive(Default)]
struct Counts {
    waiters: usize,
    watchers: usize,
}

#[derive(Default)]
struct Queue {
    unread: Mutex<Unread>,
    arrival: Notify,
}

#[derive(Default)]
struct Unread {
    changes: VecDeque<(Position, Arc<Change>)>,
    bytes: usize,
    /// Why changes were missed.
    gap: Option<Error>,
}

/// Gets a tenant's changes, or those of one ask, until it is dropped.
pub struct Listener {
    pub feed: Arc<Feed>,
    decision_id: Option<String>,
    queue: Arc<Queue>,
    gauge: Gauge,
}

impl Feeds {
    /// A listener for one ask, or for all. None if the tenant has `limit` of that kind.
    pub fn listen(
        &self,
        tenant: &str,
        decision_id: Option<&str>,
        limit: usize,
        gauge: &Gauge,
    ) -> Option<Listener> {
        let feed = self.0.entry(tenant.into()).or_default().clone();
        let decision_id = decision_id.map(String::from);
        {
            let mut counts = lock(&feed.counts);
            let count = counts.of(&decision_id);
            if *count >= limit {
                return None;
            }
            *count += 1;
        }
        let queue = Arc::new(Queue::default());
        lock(&feed.listeners).entry(decision_id.clone()).or_default().push(queue.clone());
        gauge.inc();
        Some(Listener { feed, decision_id, queue, gauge: gauge.clone() })
    }

    pub fn get(&self, tenant: &str) -> Option<Arc<Feed>> {
        self.0.get(tenant).map(|feed| feed.clone())
    }

    /// Drops the feeds that nobody listens to.
    pub fn sweep(&self) {
        self.0.retain(|_, feed| Arc::strong_count(feed) > 1);
    }

    pub fn for_each(&self, visit: impl Fn(&Feed)) {
        self.0.iter().for_each(|feed| visit(&feed));
    }
}

impl Feed {
    pub fn publish(&self, position: Position, change: Change) {
        let ended = match &change {
            Change::Added(_) => None,
            Change::Ended { decision_id, .. } => Some(Some(decision_id.clone())),
        };
        let change = Arc::new(change);
        let listeners = lock(&self.listeners);
        let waiters = ended.and_then(|decision_id| listeners.get(&decision_id));
        for queue in waiters.into_iter().chain(listeners.get(&None)).flatten() {
            queue.push(position, &change);
        }
    }

    /// Tells every listener that it may have missed changes.
    pub fn interrupt(&self, why: &Error) {
        for queue in lock(&self.listeners).values().flatten() {
            lock(&queue.unread).gap = Some(why.clone());
            queue.arrival.notify_one();
        }
    }
}

impl Counts {
    fn of(&mut self, decision_id: &Option<String>) -> &mut usize {
        if decision_id.is_some() { &mut self.waiters } else { &mut self.watchers }
    }
}

impl Queue {
    fn push(&self, position: Position, change: &Arc<Change>) {
        let mut unread = lock(&self.unread);
        if unread.gap.is_some() {
            return;
        }
        unread.bytes += change.bytes();
        unread.changes.push_back((position, change.clone()));
        if unread.bytes > QUEUE_BYTES {
            let why = Error::new(ErrorKind::Aborted, "this watcher fell behind; watch again");
            *unread = Unread { gap: Some(why), ..Unread::default() };
        }
        self.arrival.notify_one();
    }
}

impl Listener {
    /// The next change that is later than `known`. An error says that some were missed.
    pub async fn next_after(&self, known: Position) -> Result<Arc<Change>, Error> {
        loop {
            {
                let mut unread = lock(&self.queue.unread);
                while let Some((position, change)) = unread.changes.pop_front() {
                    unread.bytes -= change.bytes();
                    if position > known {
                        return Ok(change);
                    }
                }
                if let Some(why) = unread.gap.take() {
                    return Err(why);
                }
            }
            self.queue.arrival.notified().await;
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.gauge.dec();
        *lock(&self.feed.counts).of(&self.decision_id) -= 1;
        let mut listeners = lock(&self.feed.listeners);
        let Some(queues) = listeners.get_mut(&self.decision_id) else { return };
        queues.retain(|queue| !Arc::ptr_eq(queue, &self.queue));
        if queues.is_empty() {
            listeners.remove(&self.decision_id);
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

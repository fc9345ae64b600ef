//! Brings the changes in a shared store to this replica's feeds.
//!
//! The store's log of changes is the truth, and a task reads it for each tenant that has listeners.
//! A subscription only rings that task's bell, so a lost message costs time and nothing else.

use std::sync::{Arc, Once, Weak};
use std::time::Duration;

use futures_util::StreamExt;
use redis::RedisResult;
use tokio::time::{sleep, timeout};

use super::ask::Position;
use super::feed::{Feed, Feeds};
use super::shared::{CHANNEL, SharedInboxes};
use crate::service::error::{Error, ErrorKind};

/// How often a log is read when no bell rings. That is how expiry and a loss are noticed.
const POLL_PERIOD: Duration = Duration::from_millis(250);
/// Listeners are told that the store is down after so many failed reads in a row.
const FAILURES_BORNE: usize = 4;
/// How long a subscription may be silent before it is probed, and then has to answer.
const PATIENCE: Duration = Duration::from_secs(5);
const RESUBSCRIBE_PAUSE: Duration = Duration::from_millis(500);

pub struct Follower {
    inboxes: Arc<SharedInboxes>,
    feeds: Feeds,
    subscription: Once,
}

impl Follower {
    pub fn new(inboxes: Arc<SharedInboxes>, feeds: Feeds) -> Self {
        Self { inboxes, feeds, subscription: Once::new() }
    }

    /// Once this returns, the feed gets every later change of its tenant, or is interrupted.
    pub async fn follow(&self, tenant: &str, feed: &Arc<Feed>) -> Result<(), Error> {
        self.subscription.call_once(|| {
            tokio::spawn(stay_subscribed(self.inboxes.clone(), self.feeds.clone()));
        });
        let start = async || {
            let position = self.inboxes.news(tenant, 0).await?.position;
            let (inboxes, feed) = (self.inboxes.clone(), Arc::downgrade(feed));
            tokio::spawn(read_log(inboxes, tenant.into(), feed, position));
            Ok(())
        };
        feed.followed.get_or_try_init(start).await.copied()
    }
}

/// Publishes a tenant's changes for as long as it has a feed.
async fn read_log(inboxes: Arc<SharedInboxes>, tenant: String, feed: Weak<Feed>, start: Position) {
    let (mut position, mut failures) = (start, 0);
    while let Some(feed) = feed.upgrade() {
        match inboxes.news(&tenant, position).await {
            Ok(news) => {
                failures = 0;
                if news.changes.is_none() {
                    position = news.position;
                    let why = "the store has lost track of the inbox; watch again";
                    feed.interrupt(&Error::new(ErrorKind::Aborted, why));
                }
                for change in news.changes.into_iter().flatten() {
                    position += 1;
                    feed.publish(position, change);
                }
                if position < news.position {
                    continue;
                }
            }
            Err(error) => {
                failures += 1;
                if failures >= FAILURES_BORNE {
                    feed.interrupt(&error);
                }
            }
        }
        // Holding the feed would keep it from being swept.
        let bell = feed.bell.clone();
        drop(feed);
        let _ = timeout(POLL_PERIOD, bell.notified()).await;
    }
}

async fn stay_subscribed(inboxes: Arc<SharedInboxes>, feeds: Feeds) {
    loop {
        if let Err(error) = ring_bells(inboxes.store.client(), &feeds).await {
            tracing::debug!(%error, "the subscription to the inbox's changes broke");
        }
        sleep(RESUBSCRIBE_PAUSE).await;
    }
}

/// Rings each tenant's bell when the store announces it. Any node of a cluster hears them all.
async fn ring_bells(client: &redis::Client, feeds: &Feeds) -> RedisResult<()> {
    let (mut commands, mut messages) = in_time(client.get_async_pubsub()).await?.split();
    in_time(commands.subscribe(CHANNEL)).await?;
    feeds.for_each(|feed| feed.bell.notify_one());
    loop {
        match timeout(PATIENCE, messages.next()).await {
            Ok(Some(message)) => {
                if let Some(feed) = feeds.get(&message.get_payload::<String>()?) {
                    feed.bell.notify_one();
                }
            }
            Ok(None) => return Ok(()),
            Err(_) => in_time(commands.ping::<()>()).await?,
        }
    }
}

async fn in_time<T>(command: impl Future<Output = RedisResult<T>>) -> RedisResult<T> {
    timeout(PATIENCE, command).await.map_err(std::io::Error::from)?
}

//! Waiting for one ask's answer, and watching all of a tenant's.
//!
//! Each listens first and reads the store second, so that no change falls between the two. Neither
//! has a thread or a place in its tenant's quota while it waits.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use callgate_engine::session::Name;
use tokio::time::{sleep, timeout};

use super::ask::{Ask, Change, Ending, Position, Range};
use super::asks::Inbox;
use super::feed::Listener;
use crate::service::error::{Error, ErrorKind};
use crate::service::job::Job;
use crate::service::quota::TenantQuota;

/// How often a waiter reads its session, in case a replica took an answer and then died.
const RECHECK_PERIOD: Duration = Duration::from_secs(15);
/// How often a listener's key is checked.
const PERMIT_PERIOD: Duration = Duration::from_millis(500);
/// Small, since a watcher's pages are converted on the threads that answer everyone.
const BACKLOG_PAGE_ASKS: usize = 250;
const BACKLOG_PAGE_BYTES: usize = 256 << 10;

/// Fails once a listener's caller may no longer listen.
pub type Permit = Box<dyn Fn() -> Result<(), Error> + Send + Sync>;

/// What a watcher is told.
pub enum Update {
    /// Some of the asks that were there when it began.
    Pending(Vec<Arc<Ask>>),
    /// There are no more of those.
    CaughtUp,
    Changed(Arc<Change>),
}

/// One watcher's place in a tenant's inbox.
pub struct Watch {
    inbox: Arc<Inbox>,
    tenant: String,
    listener: Listener,
    permit: Permit,
    /// The latest change when it began. The backlog goes up to there, and changes start after.
    start: Position,
    stage: Stage,
}

enum Stage {
    /// It has a page of the backlog to give, and perhaps the position that another comes after.
    Page(Vec<Arc<Ask>>, Option<Position>),
    Backlog(Position),
    BacklogEnded,
    Changes,
}

impl Inbox {
    /// Waits until an ask is not in the inbox, and says why.
    pub async fn await_answer(
        self: &Arc<Self>,
        quota: &Arc<TenantQuota>,
        name: Name<'_>,
        decision_id: &str,
        permit: &Permit,
    ) -> Result<Ending, Error> {
        let decision_id = &decision_id.to_ascii_lowercase();
        let limit = self.limits.max_waiters;
        let listener =
            self.feeds.listen(name.tenant, Some(decision_id), limit, &self.metrics.waiters);
        let listener = listener.ok_or_else(|| too_many(limit, "waiters"))?;
        let waiting = self.wait(quota, name, decision_id, &listener);
        self.while_permitted(permit, waiting).await
    }

    /// Starts watching a tenant's inbox.
    pub async fn watch(self: &Arc<Self>, tenant: &str, permit: Permit) -> Result<Watch, Error> {
        let limit = self.limits.max_watchers;
        let listener = self.feeds.listen(tenant, None, limit, &self.metrics.watchers);
        let listener = listener.ok_or_else(|| too_many(limit, "watchers"))?;
        self.store.connect(tenant, &listener.feed).await?;
        let page = self.store.page(tenant, backlog(0, Position::MAX)).await?;
        let (start, stage) = (page.position, Stage::Page(page.asks, page.next));
        Ok(Watch { inbox: self.clone(), tenant: tenant.into(), listener, permit, start, stage })
    }

    async fn wait(
        self: &Arc<Self>,
        quota: &Arc<TenantQuota>,
        name: Name<'_>,
        decision_id: &str,
        listener: &Listener,
    ) -> Result<Ending, Error> {
        self.store.connect(name.tenant, &listener.feed).await?;
        let mut expires = None;
        loop {
            // The session is read second, so an answer that took the ask out is sure to be seen.
            let sighting = self.store.find(name.tenant, name.session, decision_id).await?;
            let ending = self.reconcile_in_own_job(quota, name, decision_id).await?;
            expires = sighting.expires.or(expires);
            match ending {
                Some(answer @ (Ending::Approved | Ending::Rejected)) => return Ok(answer),
                None if sighting.expires.is_some() => {}
                _ if expires.is_some_and(|time| time <= SystemTime::now()) => {
                    return Ok(Ending::Expired);
                }
                _ => return Ok(Ending::Withdrawn),
            }
            // After a silence, or changes that were missed, it looks again.
            let heard = timeout(RECHECK_PERIOD, listener.next_after(sighting.position)).await;
            if let Ok(Ok(change)) = heard
                && let Change::Ended { ending, .. } = *change
            {
                return Ok(ending);
            }
        }
    }

    /// Reading a large session moves a job aside for good, so a waiter uses a short one.
    async fn reconcile_in_own_job(
        self: &Arc<Self>,
        quota: &Arc<TenantQuota>,
        name: Name<'_>,
        decision_id: &str,
    ) -> Result<Option<Ending>, Error> {
        let job = Job::default();
        let (inbox, quota, own_job) = (self.clone(), quota.clone(), job.clone());
        let [tenant, session, decision_id] =
            [name.tenant, name.session, decision_id].map(String::from);
        let work = async move {
            own_job.assign(&quota, 0).await?;
            let name = Name { tenant: &tenant, session: &session };
            inbox.reconcile(&own_job, name, &decision_id).await
        };
        job.run(Box::pin(work)).await?
    }

    /// Does `work`, unless the server stops or the caller loses its permit first.
    async fn while_permitted<T>(
        &self,
        permit: &Permit,
        work: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        let lost_permit = async {
            loop {
                if let Err(error) = permit() {
                    return error;
                }
                sleep(PERMIT_PERIOD).await;
            }
        };
        let mut closed = self.closed.subscribe();
        tokio::select! {
            biased;
            _ = closed.wait_for(|is_closed| *is_closed) => {
                Err(Error::new(ErrorKind::Unavailable, "the server is stopping; try again"))
            }
            error = lost_permit => Err(error),
            result = work => permit().and(result),
        }
    }
}

impl Watch {
    /// The next update. After an error there are no more.
    pub async fn next(&mut self) -> Result<Update, Error> {
        let Self { inbox, tenant, listener, permit, start, stage } = self;
        let update = async {
            loop {
                match std::mem::replace(stage, Stage::Changes) {
                    Stage::Page(asks, next) => {
                        *stage = next.map_or(Stage::BacklogEnded, Stage::Backlog);
                        if !asks.is_empty() {
                            return Ok(Update::Pending(asks));
                        }
                    }
                    Stage::Backlog(after) => {
                        tokio::task::yield_now().await;
                        let page = inbox.store.page(tenant, backlog(after, *start)).await?;
                        *stage = Stage::Page(page.asks, page.next);
                    }
                    Stage::BacklogEnded => return Ok(Update::CaughtUp),
                    Stage::Changes => {
                        return listener.next_after(*start).await.map(Update::Changed);
                    }
                }
            }
        };
        inbox.while_permitted(permit, update).await
    }
}

fn backlog(after: Position, up_to: Position) -> Range {
    Range { after, up_to, count: BACKLOG_PAGE_ASKS, bytes: BACKLOG_PAGE_BYTES }
}

fn too_many(limit: usize, kind: &str) -> Error {
    Error::exhausted(format!("the tenant is at its limit of {limit} {kind} on this replica"))
}

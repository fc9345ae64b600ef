//! How asks enter and leave the inbox.
//!
//! An answer lives in its session, and the inbox follows it. Whoever answers an ask or ends a session
//! changes the session first and the inbox second, and whoever adds an ask does the reverse. So
//! however they race, one of them sees the other's work, and no answered ask stays.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use callgate_engine::session::{AskStatus, CallScope, Decided, Name};
use callgate_engine::{Cause, Request, Verdict};
use tokio::sync::watch;

use super::args::Args;
use super::ask::{Ending, Page, Position, Range, Selection};
use super::feed::Feeds;
use super::show;
use super::store::AskStore;
use crate::service::error::{Error, ErrorKind};
use crate::service::job::Job;
use crate::service::masking::{Masker, STEPS_PER_BYTE};
use crate::service::metrics::{InboxMetrics, Metrics};
use crate::service::sessions::Sessions;

const USUAL_PAGE_ASKS: usize = 100;
const MAX_PAGE_ASKS: usize = 1000;
/// With the largest ask on top, a page is well within the 4 MiB that most clients take.
const PAGE_BYTES: usize = 1 << 20;

/// Every tenant's asks that wait for a reviewer.
pub struct Inbox {
    pub(super) store: AskStore,
    pub(super) feeds: Feeds,
    pub(super) limits: Args,
    pub(super) metrics: InboxMetrics,
    /// True once the server is stopping.
    pub(super) closed: watch::Sender<bool>,
    sessions: Sessions,
    ttl: Duration,
    /// Made for the first ask, since most servers never have one.
    masker: OnceLock<Result<Masker, regex::Error>>,
}

/// A call's wish to be put before the reviewers.
#[derive(Clone, Copy)]
pub struct Review<'a> {
    pub inbox: &'a Inbox,
    /// From before its session heard of the call, so that the ask cannot outlast the session.
    pub received: SystemTime,
}

impl Review<'_> {
    /// Gives the call with this key one ask in the inbox if it asks, and none if it does not.
    pub async fn submit(
        self,
        job: &Job,
        scope: &CallScope<'_>,
        request: &Request<'_>,
        key: u64,
        decided: &mut Decided,
    ) -> Result<(), Error> {
        let Self { inbox, .. } = self;
        if decided.decision.verdict != Verdict::Ask {
            let ending = match decided.decision.cause {
                Cause::Approval => Ending::Approved,
                Cause::Rejected => Ending::Rejected,
                _ => Ending::Withdrawn,
            };
            // The decision stands whatever comes of this, for it may have spent an approval.
            let call = Selection::Call { session: scope.name.session, key };
            let _ = inbox.store.remove(scope.name.tenant, call, ending).await;
            return Ok(());
        }
        match self.add(job, scope, request, key, decided).await {
            Ok(decision_id) => decided.id = decision_id,
            // It is an ask like any other that is made without the store.
            Err(error) if error.kind == ErrorKind::Unavailable => decided.degraded = true,
            Err(error) => {
                inbox.metrics.count("refused", (error.kind == ErrorKind::ResourceExhausted).into());
                return Err(error);
            }
        }
        Ok(())
    }

    /// Returns the id of the call's ask. With no `call_id`, that may be an earlier decision's.
    async fn add(
        self,
        job: &Job,
        scope: &CallScope<'_>,
        request: &Request<'_>,
        key: u64,
        decided: &Decided,
    ) -> Result<String, Error> {
        let Self { inbox, received } = self;
        if inbox.masker.get().is_none() {
            job.move_aside().await;
        }
        let masker =
            inbox.masker.get_or_init(Masker::new).as_ref().map_err(|_| Error::crashed())?;
        job.prepare_for(STEPS_PER_BYTE * show::bytes_to_mask(request, decided)).await;
        let ask = show::ask(masker, scope, request, decided, (received, received + inbox.ttl));

        let decision_id = inbox.store.put(scope.name.tenant, key, ask.clone()).await?;
        let ending = inbox.reconcile(job, scope.name, &decision_id).await?;
        if ending != Some(Ending::Withdrawn) || decision_id == decided.id {
            return Ok(decision_id);
        }
        // That was left from an earlier session of the same name, and is gone now.
        let decision_id = inbox.store.put(scope.name.tenant, key, ask).await?;
        inbox.reconcile(job, scope.name, &decision_id).await?;
        Ok(decision_id)
    }
}

impl Inbox {
    /// Keeps asks where `sessions` are kept, and no longer than one may be `idle`.
    pub fn start(args: &Args, sessions: Sessions, idle: Duration, metrics: &Metrics) -> Arc<Self> {
        let (feeds, metrics) = (Feeds::default(), metrics.inbox.clone());
        let inbox = Arc::new(Self {
            store: AskStore::new(&sessions, *args, feeds.clone(), metrics.clone()),
            feeds,
            limits: *args,
            metrics,
            closed: watch::Sender::new(false),
            ttl: args.ask_ttl.min(idle),
            sessions,
            masker: OnceLock::new(),
        });
        let swept = inbox.clone();
        tokio::spawn(async move {
            loop {
                swept.store.next_sweep().await;
                swept.feeds.sweep();
            }
        });
        inbox
    }

    /// Ends every wait and watch, so that their callers go to another replica.
    pub fn close(&self) {
        self.closed.send_replace(true);
    }

    /// A page of a tenant's asks, oldest first. A `page_size` of zero means the usual.
    pub async fn list(&self, tenant: &str, page_size: usize, token: &str) -> Result<Page, Error> {
        let after = match token {
            "" => 0,
            _ => token.parse().map_err(|_| Error::invalid("page_token: not one from ListAsks"))?,
        };
        let count = if page_size == 0 { USUAL_PAGE_ASKS } else { page_size.min(MAX_PAGE_ASKS) };
        let range = Range { after, up_to: Position::MAX, count, bytes: PAGE_BYTES };
        self.store.page(tenant, range).await
    }

    /// Takes out an ask whose session has taken an answer to it.
    pub async fn answered(
        &self,
        name: Name<'_>,
        decision_id: &str,
        approved: bool,
    ) -> Result<(), Error> {
        let ending = if approved { Ending::Approved } else { Ending::Rejected };
        self.take_out(name, decision_id, ending).await
    }

    /// Takes out an ask if its session has an answer to it or does not know it, and says which.
    pub async fn reconcile(
        &self,
        job: &Job,
        name: Name<'_>,
        decision_id: &str,
    ) -> Result<Option<Ending>, Error> {
        let ending = match self.sessions.ask_status(job, name, decision_id).await? {
            AskStatus::Unanswered => return Ok(None),
            AskStatus::Approved => Ending::Approved,
            AskStatus::Rejected => Ending::Rejected,
            AskStatus::Unknown => Ending::Withdrawn,
        };
        self.take_out(name, decision_id, ending).await?;
        Ok(Some(ending))
    }

    /// Takes out the asks of a session that has ended.
    pub async fn session_ended(&self, name: Name<'_>) -> Result<(), Error> {
        self.store.remove(name.tenant, Selection::Session(name.session), Ending::Expired).await
    }

    /// Forgets all of a tenant's sessions, and their asks.
    pub async fn end_tenant_sessions(&self, tenant: &str) -> Result<(), Error> {
        self.sessions.end_tenant(tenant).await?;
        self.store.remove(tenant, Selection::All, Ending::Expired).await
    }

    async fn take_out(
        &self,
        name: Name<'_>,
        decision_id: &str,
        ending: Ending,
    ) -> Result<(), Error> {
        // A session reads an id in either case.
        let decision_id = &decision_id.to_ascii_lowercase();
        let ask = Selection::Ask { session: name.session, decision_id };
        self.store.remove(name.tenant, ask, ending).await
    }
}

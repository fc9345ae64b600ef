//! Inboxes in the store that replicas share. Each operation is one run of `inbox.lua`.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use dashmap::DashMap;
use redis::{Script, ToRedisArgs};
use sha2::{Digest, Sha256};

use super::args::Args;
use super::ask::{ASK_OVERHEAD, Ask, Change, Ending, Page, Position, Range, Selection, Sighting};
use crate::service::error::{Error, ErrorKind};
use crate::service::metrics::InboxMetrics;
use crate::service::sessions::{SharedStore, key};

/// Where the store announces the name of a tenant whose inbox has changed.
pub const CHANNEL: &str = "callgate:inbox";
const TABLES: [&str; 7] = ["totals", "asks", "rows", "order", "expiry", "calls", "changes"];
/// A trip brings no more changes once it has this much, so as not to hold up the decisions behind it.
const CHANGES_BYTES: usize = 256 << 10;

pub struct SharedInboxes {
    pub store: Arc<SharedStore>,
    script: Script,
    limits: Args,
    metrics: InboxMetrics,
    /// How many asks each tenant had when this replica last looked, if it had any.
    pending: DashMap<String, i64>,
}

/// The fields of a [`Reply`], and then how many asks are pending, were added, expired and were removed.
type ScriptReply = (String, Position, Vec<String>, i64, u64, u64, u64);

/// What a trip brought back.
struct Reply {
    status: String,
    position: Position,
    texts: Vec<String>,
}

/// What has happened to an inbox since some position.
pub struct News {
    /// The first ones, in order. None if they are no longer known.
    pub changes: Option<Vec<Change>>,
    /// Of the latest change.
    pub position: Position,
}

impl SharedInboxes {
    pub fn new(store: Arc<SharedStore>, limits: Args, metrics: InboxMetrics) -> Self {
        let script = Script::new(include_str!("inbox.lua"));
        Self { store, script, limits, metrics, pending: DashMap::new() }
    }

    pub async fn put(&self, tenant: &str, key: u64, ask: Ask) -> Result<String, Error> {
        let text = serde_json::to_string(&ask).map_err(|_| Error::crashed())?;
        let prefix = call_prefix(&ask.session, key);
        let bytes = ASK_OVERHEAD + text.len() + 2 * ask.session.len();
        let row = format!("{prefix}{} {bytes} {}", ask.decision_id, ask.session);
        let limits = (self.limits.max_asks, self.limits.max_bytes());
        let arguments = (prefix, row, text, millis(ask.expires), limits);
        let mut reply = self.run(tenant, "put", None, arguments).await?;
        match reply.status.as_str() {
            "too many" => Err(self.limits.too_many_asks()),
            "no room" => Err(self.limits.too_many_bytes()),
            _ => reply.texts.pop().ok_or_else(foreign),
        }
    }

    pub async fn remove(
        &self,
        tenant: &str,
        selection: Selection<'_>,
        ending: Ending,
    ) -> Result<(), Error> {
        let (prefix, decision_id) = match selection {
            Selection::Ask { session, decision_id } => (session_prefix(session), decision_id),
            Selection::Call { session, key } => (call_prefix(session, key), ""),
            Selection::Session(session) => (session_prefix(session), ""),
            Selection::All => (String::new(), ""),
        };
        let arguments = (&prefix, decision_id, ending.name());
        while self.run(tenant, "remove", Some(ending), arguments).await?.status == "more" {}
        Ok(())
    }

    pub async fn find(
        &self,
        tenant: &str,
        session: &str,
        decision_id: &str,
    ) -> Result<Sighting, Error> {
        let reply = self.run(tenant, "find", None, (session_prefix(session), decision_id)).await?;
        let expires = reply.texts.first().map(|millis| number(millis)).transpose()?;
        let expires = expires.map(|millis| SystemTime::UNIX_EPOCH + Duration::from_millis(millis));
        Ok(Sighting { expires, position: reply.position })
    }

    pub async fn page(&self, tenant: &str, range: Range) -> Result<Page, Error> {
        let Range { after, up_to, count, bytes } = range;
        let mut reply = self.run(tenant, "page", None, (after, up_to, count, bytes)).await?;
        let mut page = Page { position: reply.position, ..Page::default() };
        if reply.status == "more" {
            page.next = Some(number(&reply.texts.pop().ok_or_else(foreign)?)?);
        }
        for text in &reply.texts {
            page.asks.push(read_ask(text)?);
        }
        Ok(page)
    }

    pub async fn news(&self, tenant: &str, after: Position) -> Result<News, Error> {
        let reply = self.run(tenant, "changes", None, (after, CHANGES_BYTES)).await?;
        let mut news = News { changes: None, position: reply.position };
        if reply.status != "lost" {
            news.changes = reply.texts.iter().map(|entry| read_change(entry).ok()).collect();
        }
        Ok(news)
    }

    /// Takes out the asks whose time is up, of the tenants that this replica knows to have some.
    pub async fn sweep(&self) {
        let tenants = Vec::from_iter(self.pending.iter().map(|each| each.key().clone()));
        for tenant in tenants {
            // A failure is counted and logged, and the next sweep tries again.
            let _ = self.run(&tenant, "sweep", None, "").await;
        }
    }

    /// `ending` is that of the asks which the action takes out.
    async fn run(
        &self,
        tenant: &str,
        action: &str,
        ending: Option<Ending>,
        arguments: impl ToRedisArgs,
    ) -> Result<Reply, Error> {
        loop {
            let mut script = self.script.prepare_invoke();
            for table in TABLES {
                script.key(key(tenant, &format!("inbox:{table}")));
            }
            script.arg((action, millis(SystemTime::now()), CHANNEL, tenant)).arg(&arguments);
            let (status, position, texts, pending, added, expired, removed): ScriptReply =
                self.store.run_script(tenant, &script).await?;

            self.note_pending(tenant, pending);
            self.metrics.count("added", added);
            self.metrics.count(Ending::Expired.name(), expired);
            if let Some(ending) = ending {
                self.metrics.count(ending.name(), removed);
            }
            // The script does nothing else while whole batches of asks are due to expire.
            if status != "again" {
                return Ok(Reply { status, position, texts });
            }
        }
    }

    fn note_pending(&self, tenant: &str, pending: i64) {
        let before = match pending {
            0 => self.pending.remove(tenant).map(|(_, before)| before),
            _ => self.pending.insert(tenant.into(), pending),
        };
        self.metrics.pending.inc_by(pending - before.unwrap_or(0));
    }
}

/// What the rows of a session's asks start with.
fn session_prefix(session: &str) -> String {
    format!("{:.32} ", hex::encode(Sha256::digest(session)))
}

fn call_prefix(session: &str, key: u64) -> String {
    format!("{}{key:016x} ", session_prefix(session))
}

fn read_change(entry: &str) -> Result<Change, Error> {
    let parts = Vec::from_iter(entry.splitn(4, ' '));
    let [_time, kind, decision_id, text] = parts.as_slice() else { return Err(foreign()) };
    if *kind == "added" {
        return read_ask(text).map(Change::Added);
    }
    let ending = Ending::ALL.into_iter().find(|each| each.name() == *kind).ok_or_else(foreign)?;
    Ok(Change::Ended { ending, session: (*text).into(), decision_id: (*decision_id).into() })
}

fn read_ask(text: &str) -> Result<Arc<Ask>, Error> {
    serde_json::from_str(text).map_err(|_| foreign())
}

fn number(text: &str) -> Result<u64, Error> {
    text.parse().map_err(|_| foreign())
}

fn millis(time: SystemTime) -> u64 {
    time.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64)
}

fn foreign() -> Error {
    Error::new(ErrorKind::Unavailable, "the store holds an inbox that this release cannot read")
}

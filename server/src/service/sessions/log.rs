//! A session's log as it is stored, and a replica's fold of it.
//!
//! A log is a list of entries. Each has the events of one trip, but the first may be a snapshot that
//! stands for earlier ones. The store puts them in order; every replica folds them alike, and so
//! agrees with the others.

use std::time::SystemTime;

use callgate_engine::session::{Applied, Event, Secret, Session, SessionError};
use serde::{Deserialize, Serialize};

/// In every key. Raise it when a [`LogEntry`], or how calls are hashed, changes.
const FORMAT_VERSION: u32 = 3;

/// A log shorter than this, in bytes, is not worth compacting.
const COMPACT_FROM: usize = 4096;

/// What a session takes besides its content: its key, its rows in the tenant's tables, and the
/// frame of a replica's copy.
const SESSION_OVERHEAD: usize = 512;

/// What it costs to decode and apply a byte of a log.
const ENTRY_STEPS_PER_BYTE: usize = 8;

/// Random bytes that start an entry, and tell it from every other.
type Mark = [u8; 16];

/// The mark, and the most bytes that the entry adds to its session. The store's script reads both.
type Header = (Mark, [u8; 4]);

#[derive(Serialize, Deserialize)]
enum LogEntry<S, E> {
    Snapshot(S),
    Events(E),
}

/// What came of some events, in their order.
pub type Results = Vec<Result<Applied, SessionError>>;

/// A key of the tenant's. The braces keep all of them in one slot of a cluster.
pub fn key(tenant: &str, name: &str) -> String {
    format!("callgate:{FORMAT_VERSION}:{{tenant:{tenant}}}:{name}")
}

/// `events` as one entry.
pub fn entry(events: &[Event]) -> postcard::Result<Vec<u8>> {
    let mark: Mark = Secret::random().to_bytes();
    let body = postcard::to_stdvec(&LogEntry::<(), _>::Events(events))?;
    // The overhead is that of a new session, and more than a header takes.
    let growth = SESSION_OVERHEAD + body.len().max(events.iter().map(Event::growth).sum());
    let header: Header = (mark, u32::try_from(growth).unwrap_or(u32::MAX).to_le_bytes());
    Ok([postcard::to_stdvec(&header)?, body].concat())
}

/// Applies one entry's events, as far as the first call that may need a second event. That has to
/// come before any later call, so the rest count for nothing, and their replica sends them again.
pub fn fold(session: &mut Session, events: &[Event]) -> Results {
    let mut results = Results::with_capacity(events.len());
    for event in events {
        let result = session.apply(event);
        let is_last = result.as_ref().is_ok_and(|applied| event.may_need_another(applied));
        results.push(result);
        if is_last {
            break;
        }
    }
    results
}

/// A session as of the entries that this replica has read.
#[derive(Default)]
pub struct LocalCopy {
    pub session: Session,
    /// How many entries that is.
    pub seen: usize,
    /// The last one's mark.
    pub mark: Mark,
    snapshot_bytes: usize,
    event_bytes: usize,
}

impl LocalCopy {
    /// What the session counts for: the more of what it takes here and in the store.
    pub fn bytes(&self) -> usize {
        SESSION_OVERHEAD + self.session.bytes().max(self.log_bytes())
    }

    /// What it will count for once the store has taken `snapshot`, if that is not empty.
    pub fn bytes_with(&self, snapshot: &[u8]) -> usize {
        if snapshot.is_empty() {
            return self.bytes();
        }
        SESSION_OVERHEAD + self.session.bytes().max(snapshot.len())
    }

    /// A snapshot is due when the events outweigh the last one, which keeps the cost for each event
    /// constant, or when the log outweighs the session, which frees what was revoked.
    pub fn is_due_a_snapshot(&self) -> bool {
        self.event_bytes >= self.snapshot_bytes.max(COMPACT_FROM)
            || self.log_bytes() >= self.session.bytes() + COMPACT_FROM
    }

    /// An entry to replace all that were seen.
    pub fn snapshot(&self) -> postcard::Result<Vec<u8>> {
        let header: Header = (self.mark, [0; 4]);
        postcard::to_stdvec(&(header, LogEntry::<_, ()>::Snapshot(&self.session)))
    }

    /// Notes that the store took a snapshot of this size.
    pub fn compacted(&mut self, snapshot_bytes: usize) {
        (self.snapshot_bytes, self.event_bytes) = (snapshot_bytes, 0);
    }

    /// About what it costs to fold `entries`. All but the last are other replicas', and any of
    /// those may change the grants, which copies them.
    pub fn steps_to_catch_up(&self, entries: &[Vec<u8>]) -> usize {
        let entry_bytes: usize = entries.iter().map(Vec::len).sum();
        let copied_bytes = self.session.bytes().saturating_mul(entries.len().saturating_sub(1));
        ENTRY_STEPS_PER_BYTE * entry_bytes
            + copied_bytes
            + self.session.stale_bytes(SystemTime::now())
    }

    /// Folds `entries`, which start at index `first`, and returns what came of the last.
    pub fn catch_up(&mut self, first: usize, entries: &[Vec<u8>]) -> postcard::Result<Results> {
        if first == 0 {
            *self = Self::default();
        }
        self.seen = first;
        let mut last = Results::new();
        for bytes in entries {
            let ((mark, _), entry): (Header, LogEntry<_, Vec<_>>) = postcard::from_bytes(bytes)?;
            match entry {
                LogEntry::Snapshot(session) => {
                    self.session = session;
                    self.compacted(bytes.len());
                }
                LogEntry::Events(events) => {
                    last = fold(&mut self.session, &events);
                    self.event_bytes += bytes.len();
                }
            }
            (self.seen, self.mark) = (self.seen + 1, mark);
        }
        Ok(last)
    }

    fn log_bytes(&self) -> usize {
        self.snapshot_bytes + self.event_bytes
    }
}

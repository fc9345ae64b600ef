//! A session's log as it is stored, and a replica's fold of it.
//!
//! A log is a list of events, the first of which may be a snapshot that stands for earlier ones.
//! The store puts them in order; every replica folds them alike, and so agrees with the others.

use callgate_engine::session::{Event, Outcome, Refusal, Secret, Session};
use serde::{Deserialize, Serialize};

/// In every key. Raise it when an [`Entry`], or how calls are hashed, changes.
const FORMAT_VERSION: u32 = 1;

/// A log shorter than this, in bytes, is not worth compacting.
const COMPACT_FROM: usize = 4096;

/// Random bytes that start an entry, and tell it from every other.
type Mark = [u8; 16];

#[derive(Serialize, Deserialize)]
enum Entry<S, E> {
    Snapshot(S),
    Event(E),
}

/// A key of the tenant's. The braces keep all of them in one slot of a cluster.
pub fn key(tenant: &str, name: &str) -> String {
    format!("callgate:{FORMAT_VERSION}:{{tenant:{tenant}}}:{name}")
}

/// `event` as an entry.
pub fn entry(event: &Event) -> postcard::Result<Vec<u8>> {
    let mark: Mark = Secret::random().to_bytes();
    postcard::to_stdvec(&(mark, Entry::<&Session, _>::Event(event)))
}

/// A session as of the entries that this replica has read.
#[derive(Default)]
pub struct Mirror {
    pub session: Session,
    /// How many entries that is.
    pub seen: usize,
    /// The last one's mark.
    pub mark: Mark,
    snapshot_bytes: usize,
    event_bytes: usize,
}

impl Mirror {
    /// An entry to replace all that were seen, or nothing. It is due when the events outweigh the
    /// last snapshot, which keeps the cost for each event constant.
    pub fn snapshot(&self) -> postcard::Result<Vec<u8>> {
        if self.event_bytes < self.snapshot_bytes.max(COMPACT_FROM) {
            return Ok(Vec::new());
        }
        postcard::to_stdvec(&(self.mark, Entry::<_, &Event>::Snapshot(&self.session)))
    }

    /// Notes that the store took a snapshot of this size.
    pub fn compacted(&mut self, snapshot_bytes: usize) {
        (self.snapshot_bytes, self.event_bytes) = (snapshot_bytes, 0);
    }

    /// Folds `entries`, which start at index `first`, and returns what came of the last.
    pub fn catch_up(
        &mut self,
        first: usize,
        entries: &[Vec<u8>],
    ) -> postcard::Result<Result<Outcome, Refusal>> {
        if first == 0 {
            *self = Self::default();
        }
        self.seen = first;
        let mut outcome = Ok(Outcome::default());
        for bytes in entries {
            let (mark, entry) = postcard::from_bytes(bytes)?;
            match entry {
                Entry::Snapshot(session) => {
                    self.session = session;
                    self.compacted(bytes.len());
                }
                Entry::Event(event) => {
                    outcome = self.session.apply(&event);
                    self.event_bytes += bytes.len();
                }
            }
            (self.seen, self.mark) = (self.seen + 1, mark);
        }
        Ok(outcome)
    }
}

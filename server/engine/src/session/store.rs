//! Sessions in this process's memory.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use dashmap::try_result::TryResult;
use dashmap::{DashMap, Entry};
use foldhash::fast::RandomState;

use super::{Applied, CallScope, Event, Grant, Limits, Name, Operation, SessionError};
use super::{AskStatus, Charge, RecordedCall, Secret, Session, Usage, size};
use crate::Judgement;

/// Enough that threads seldom meet, and that a sweep or a rehash holds few sessions at a time.
const SHARDS: usize = 1024;

/// Every tenant's sessions. Calls in one session take turns, so they count exactly.
pub struct Store {
    secret: Secret,
    limits: Limits,
    idle: Duration,
    /// Boxed, so that the table's empty slots are small.
    sessions: DashMap<[u8; 16], Box<StoredSession>, RandomState>,
    usage: Usage,
}

struct StoredSession {
    charge: Charge,
    /// In milliseconds since the epoch.
    expires: u64,
    session: Session,
}

/// A store for one thread, which is quick to make. Its sessions never expire.
impl Default for Store {
    fn default() -> Self {
        Self::with_shards(Limits::DEFAULT, Duration::MAX, 2)
    }
}

impl Store {
    /// A store whose sessions expire when unused for `idle`.
    pub fn new(limits: Limits, idle: Duration) -> Self {
        Self::with_shards(limits, idle, SHARDS)
    }

    fn with_shards(limits: Limits, idle: Duration, shards: usize) -> Self {
        Self {
            secret: Secret::random(),
            limits,
            idle,
            sessions: DashMap::with_hasher_and_shard_amount(RandomState::default(), shards),
            usage: Usage::with_shards(shards),
        }
    }

    /// Records a judged call in its session.
    pub fn record(
        &self,
        scope: &CallScope<'_>,
        judgement: &Judgement<'_>,
        now: SystemTime,
    ) -> Result<RecordedCall, SessionError> {
        let event = Event::call(&self.secret, scope, judgement, self.limits, now);
        let applied = self.apply(scope.name, &event)?;
        Ok(RecordedCall::new(self.secret, event, applied))
    }

    /// [`Session::stale_bytes`], or none if another thread is at work there and would be waited for.
    pub fn stale_bytes(&self, name: Name<'_>, now: SystemTime) -> Option<usize> {
        match self.sessions.try_get(&self.secret.session_key(name)) {
            TryResult::Present(stored) => Some(stored.session.stale_bytes(now)),
            TryResult::Absent => Some(0),
            TryResult::Locked => None,
        }
    }

    /// Carries out an operation, and returns the ids of any grants that it made.
    pub fn run(
        &self,
        name: Name<'_>,
        operation: &Operation<'_>,
        now: SystemTime,
    ) -> Result<Vec<String>, SessionError> {
        let event = Event::operation(&self.secret, operation, self.limits, now)?;
        Ok(self.apply(name, &event)?.grant_ids)
    }

    /// A session's live grants, oldest first.
    pub fn grants(&self, name: Name<'_>, now: SystemTime) -> Vec<Grant> {
        let stored = self.sessions.get(&self.secret.session_key(name));
        let live = stored.filter(|stored| stored.expires > millis(now));
        live.map(|stored| stored.session.grants(now)).unwrap_or_default()
    }

    /// What a session knows of an ask.
    pub fn ask_status(&self, name: Name<'_>, decision_id: &str, now: SystemTime) -> AskStatus {
        match self.sessions.get(&self.secret.session_key(name)) {
            Some(stored) if stored.expires > millis(now) => {
                stored.session.ask_status(&self.secret, decision_id)
            }
            _ => AskStatus::Unknown,
        }
    }

    /// Forgets a session.
    pub fn end(&self, name: Name<'_>) {
        self.sessions.remove(&self.secret.session_key(name));
    }

    /// Forgets a tenant's sessions. It visits every tenant's.
    pub fn end_tenant(&self, tenant: &str) {
        if self.usage.knows(tenant) {
            self.sessions.retain(|_, stored| stored.charge.tenant() != tenant);
        }
    }

    /// Frees the sessions and grants that have expired. Until then they count against their
    /// tenant's limits.
    pub fn sweep(&self, now: SystemTime) {
        let now_millis = millis(now);
        self.sessions.retain(|_, stored| {
            stored.drop_lapsed_grants(now);
            stored.expires > now_millis
        });
        self.usage.sweep();
    }

    /// How many sessions there are.
    pub fn count(&self) -> usize {
        self.sessions.len()
    }

    /// Applies an event to a session.
    pub fn apply(&self, name: Name<'_>, event: &Event) -> Result<Applied, SessionError> {
        let now = millis(event.time);
        let expires = now.saturating_add(self.idle.as_millis().try_into().unwrap_or(u64::MAX));
        match self.sessions.entry(self.secret.session_key(name)) {
            Entry::Occupied(entry) if entry.get().expires <= now && !event.creates_session() => {
                Session::default().apply(event)
            }
            Entry::Occupied(mut entry) => {
                let stored = entry.get_mut();
                if stored.expires <= now {
                    stored.session = Session::default();
                }
                if !event.is_dry_run() {
                    stored.expires = expires;
                }
                stored.apply(event)
            }
            Entry::Vacant(_) if !event.creates_session() => Session::default().apply(event),
            Entry::Vacant(entry) => {
                let limit = self.limits.sessions;
                let charge = self.usage.add_session(name.tenant, limit);
                let mut charge = charge.ok_or_else(|| SessionError::too_many_sessions(limit))?;
                if !charge.reserve(size::SESSION, self.limits.bytes) {
                    return Err(SessionError::too_many_bytes(self.limits.bytes));
                }
                let mut stored = StoredSession { charge, expires, session: Session::default() };
                let applied = stored.apply(event)?;
                entry.insert(Box::new(stored));
                Ok(applied)
            }
        }
    }
}

impl StoredSession {
    /// Applies an event, if the tenant has room for all that it could add.
    fn apply(&mut self, event: &Event) -> Result<Applied, SessionError> {
        self.drop_lapsed_grants(event.time);
        if !self.charge.reserve(event.growth(), event.limits.bytes) {
            return Err(SessionError::too_many_bytes(event.limits.bytes));
        }
        let applied = self.session.apply(event);
        self.charge.set(self.session.bytes());
        applied
    }

    fn drop_lapsed_grants(&mut self, now: SystemTime) {
        self.session.drop_lapsed_grants(now);
        self.charge.set(self.session.bytes());
    }
}

fn millis(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
}

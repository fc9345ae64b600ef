//! Sessions in this process's memory.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use dashmap::{DashMap, Entry};
use foldhash::fast::RandomState;

use super::{CallScope, Decided, Event, Grant, Limits, Name, Operation, Outcome, Refusal};
use super::{Secret, Session};
use crate::Judgement;

/// Enough that threads seldom meet, and that a sweep or a rehash holds few sessions at a time.
const SHARDS: usize = 1024;

/// Every tenant's sessions. Calls in one session take turns, so they count exactly.
pub struct Store {
    secret: Secret,
    limits: Limits,
    idle: Duration,
    /// Boxed, so that the table's empty slots are small.
    sessions: DashMap<[u8; 16], Box<Stored>, RandomState>,
    /// How many sessions each tenant has. Never held while a session is being locked.
    census: DashMap<u64, usize, RandomState>,
}

struct Stored {
    tenant: u64,
    /// In milliseconds since the epoch.
    expires: u64,
    session: Session,
}

impl Default for Store {
    fn default() -> Self {
        Self::new(Limits::DEFAULT, Duration::MAX)
    }
}

impl Store {
    /// A store whose sessions expire when unused for `idle`.
    pub fn new(limits: Limits, idle: Duration) -> Self {
        Self {
            secret: Secret::random(),
            limits,
            idle,
            sessions: DashMap::with_hasher_and_shard_amount(RandomState::default(), SHARDS),
            census: DashMap::default(),
        }
    }

    /// Decides a judged call in its session, if it has one.
    pub fn decide(
        &self,
        scope: &CallScope<'_>,
        judgement: &Judgement<'_>,
        now: SystemTime,
    ) -> Result<Decided, Refusal> {
        if scope.name.session.is_empty() {
            return Ok(Decided::alone(judgement));
        }
        let event = Event::call(&self.secret, scope, judgement, self.limits, now);
        let outcome = self.apply(scope.name, &event)?;
        let (decided, sequel) = event.conclude(&self.secret, judgement, &outcome);
        if let Some(sequel) = sequel {
            self.apply(scope.name, &sequel)?;
        }
        Ok(decided)
    }

    /// Carries out an operation, and returns the ids of any grants that it made.
    pub fn run(
        &self,
        name: Name<'_>,
        operation: &Operation<'_>,
        now: SystemTime,
    ) -> Result<Vec<String>, Refusal> {
        let event = Event::operation(&self.secret, operation, self.limits, now)?;
        Ok(self.apply(name, &event)?.grant_ids)
    }

    /// A session's live grants, oldest first.
    pub fn grants(&self, name: Name<'_>, now: SystemTime) -> Vec<Grant> {
        let stored = self.sessions.get(&self.secret.session_key(name));
        let live = stored.filter(|stored| stored.expires > millis(now));
        live.map(|stored| stored.session.grants(now)).unwrap_or_default()
    }

    /// Forgets a session.
    pub fn end(&self, name: Name<'_>) {
        if let Some((_, stored)) = self.sessions.remove(&self.secret.session_key(name)) {
            self.release(stored.tenant);
        }
    }

    /// Forgets a tenant's sessions. It visits every tenant's.
    pub fn end_tenant(&self, tenant: &str) {
        let tenant = self.secret.hash(tenant);
        if self.census.contains_key(&tenant) {
            self.remove_where(|stored| stored.tenant == tenant);
        }
    }

    /// Frees the sessions that have expired. Until then they count against their tenant's limit.
    pub fn sweep(&self, now: SystemTime) {
        let now = millis(now);
        self.remove_where(|stored| stored.expires <= now);
    }

    /// How many sessions there are.
    pub fn count(&self) -> usize {
        self.sessions.len()
    }

    fn apply(&self, name: Name<'_>, event: &Event) -> Result<Outcome, Refusal> {
        let now = millis(event.time);
        let expires = now.saturating_add(self.idle.as_millis().try_into().unwrap_or(u64::MAX));
        match self.sessions.entry(self.secret.session_key(name)) {
            Entry::Occupied(mut entry) => {
                let stored = entry.get_mut();
                if stored.expires <= now {
                    stored.session = Session::default();
                }
                if !event.is_dry_run() {
                    stored.expires = expires;
                }
                stored.session.apply(event)
            }
            Entry::Vacant(entry) => {
                let mut session = Session::default();
                let outcome = session.apply(event)?;
                if event.starts_session() {
                    let tenant = self.secret.hash(name.tenant);
                    self.admit(tenant)?;
                    entry.insert(Box::new(Stored { tenant, expires, session }));
                }
                Ok(outcome)
            }
        }
    }

    fn remove_where(&self, doomed: impl Fn(&Stored) -> bool) {
        self.sessions.retain(|_, stored| {
            let doomed = doomed(stored);
            if doomed {
                self.release(stored.tenant);
            }
            !doomed
        });
    }

    fn admit(&self, tenant: u64) -> Result<(), Refusal> {
        let mut count = self.census.entry(tenant).or_default();
        if *count >= self.limits.sessions {
            return Err(Refusal::too_many_sessions(self.limits.sessions));
        }
        *count += 1;
        Ok(())
    }

    fn release(&self, tenant: u64) {
        self.census.remove_if_mut(&tenant, |_, count| {
            *count -= 1;
            *count == 0
        });
    }
}

fn millis(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
}

//! One round trip to the logs of a tenant's sessions. A visit to each appends events, and brings
//! back whatever other replicas have appended.

use std::slice;
use std::time::SystemTime;

use callgate_engine::session::{Applied, Event, Name, Secret, Session, SessionError};
use redis::{Script, ScriptInvocation};
use tokio::sync::OwnedMutexGuard;
use tokio::time::timeout;

use super::copies::SessionKey;
use super::log::{self, LocalCopy, Results};
use super::shared::{SharedStore, StoreFailure};
use crate::service::job::Job;

/// How many timeouts a call may spend behind others of its session.
const QUEUE_PATIENCE: u32 = 4;
/// A trip that has this much to write, or has read as much, visits no further session.
const TRIP_BYTES: usize = 1 << 20;

/// Where a session's log is.
#[derive(Clone, Copy)]
pub struct LogAddress<'a> {
    pub tenant: &'a str,
    pub secret: Secret,
    pub key: SessionKey,
}

/// What a visit is for.
#[derive(Clone, Copy)]
pub enum LogAction<'a> {
    Read,
    Apply(&'a Event),
    /// Applies the events of several calls, as far as [`log::fold`] goes.
    Record(&'a [Event]),
    /// Applies an event that drops lapsed grants, which is no use of the session.
    Tidy(&'a Event),
    /// Tells the store how large the session is now.
    Measure,
    End,
}

/// What a trip brought back.
pub struct TripResult {
    /// The session as it then is.
    pub copy: OwnedMutexGuard<LocalCopy>,
    /// What came of any event.
    pub applied: Applied,
    /// The bytes that the store counts for the session.
    pub counted: usize,
}

/// One session's part in a trip.
pub struct Visit<'a> {
    key: SessionKey,
    action: LogAction<'a>,
    copy: OwnedMutexGuard<LocalCopy>,
    /// Of the snapshot that it takes along, if any.
    snapshot_bytes: usize,
}

/// What a visit brought back.
pub struct Visited {
    pub results: Results,
    /// The bytes that the store counts for the session.
    counted: usize,
}

/// What the script says of a visit.
type VisitReply = (String, usize, Vec<Vec<u8>>, usize, Vec<String>);

impl<'a> LogAction<'a> {
    fn events(self) -> &'a [Event] {
        match self {
            Self::Apply(event) | Self::Tidy(event) => slice::from_ref(event),
            Self::Record(events) => events,
            Self::Read | Self::Measure | Self::End => &[],
        }
    }

    /// Whether it has nothing to store: no event, or only dry runs.
    fn stores_nothing(self) -> bool {
        self.events().iter().all(Event::is_dry_run)
    }

    /// The script's name for it.
    fn verb(self) -> &'static str {
        match self {
            Self::Tidy(_) => "tidy",
            Self::Measure => "measure",
            Self::End => "end",
            _ if self.stores_nothing() => "read",
            _ if self.events().iter().any(Event::creates_session) => "create",
            _ => "append",
        }
    }
}

impl<'a> LogAddress<'a> {
    pub fn new(secret: Secret, name: Name<'a>) -> Self {
        Self { tenant: name.tenant, secret, key: secret.session_key(name) }
    }
}

/// A call of one of the scripts, with the keys that both start with.
pub fn with_tables<'s>(script: &'s Script, tenant: &str) -> ScriptInvocation<'s> {
    let mut call = script.prepare_invoke();
    for table in ["sessions", "sizes", "lapses"] {
        call.key(log::key(tenant, table));
    }
    call
}

impl SharedStore {
    /// A trip to one session.
    pub(super) async fn trip(
        &self,
        job: &Job,
        address: LogAddress<'_>,
        action: LogAction<'_>,
    ) -> Result<TripResult, StoreFailure> {
        let mut visit = self.visit(address.key, action).await?;
        let visits = slice::from_mut(&mut visit);
        let mut visited = self.trip_to_all(job, address.tenant, address.secret, visits).await?;
        let Visited { mut results, counted } = visited.pop().ok_or(StoreFailure::Foreign)??;
        let applied = match action {
            LogAction::Apply(_) => results.pop().ok_or(StoreFailure::Foreign)??,
            _ => Applied::default(),
        };
        Ok(TripResult { copy: visit.copy, applied, counted })
    }

    /// Readies a visit, once no other trip is at the session.
    pub(super) async fn visit<'a>(
        &self,
        key: SessionKey,
        action: LogAction<'a>,
    ) -> Result<Visit<'a>, StoreFailure> {
        let waiting = self.copies.get(key).lock_owned();
        let copy = timeout(self.timeout * QUEUE_PATIENCE, waiting).await?;
        Ok(Visit { key, action, copy, snapshot_bytes: 0 })
    }

    /// Readies a visit, unless another trip is at the session.
    pub(super) fn try_visit<'a>(
        &self,
        key: SessionKey,
        action: LogAction<'a>,
    ) -> Option<Visit<'a>> {
        let copy = self.copies.get(key).try_lock_owned().ok()?;
        Some(Visit { key, action, copy, snapshot_bytes: 0 })
    }

    /// Makes the first visit and as many more as fit in a trip, and says what came of each.
    pub(super) async fn trip_to_all(
        &self,
        job: &Job,
        tenant: &str,
        secret: Secret,
        visits: &mut [Visit<'_>],
    ) -> Result<Vec<Result<Visited, StoreFailure>>, StoreFailure> {
        let visited = self.exchange(job, tenant, secret, visits).await;
        for visit in visits {
            self.copies.measure(tenant, visit.key, &visit.copy);
        }
        visited
    }

    async fn exchange(
        &self,
        job: &Job,
        tenant: &str,
        secret: Secret,
        visits: &mut [Visit<'_>],
    ) -> Result<Vec<Result<Visited, StoreFailure>>, StoreFailure> {
        let mut script = with_tables(&self.log_script, tenant);
        script.key(log::key(tenant, "secret"));
        script.arg(&secret.to_bytes()).arg(self.idle.as_millis() as u64);
        script.arg(self.limits.sessions).arg(self.limits.bytes).arg(TRIP_BYTES);
        let mut written = 0;
        for visit in &mut *visits {
            if written < TRIP_BYTES {
                written += visit.add_to(&mut script, job, tenant).await?;
            }
        }

        let (agreed, replies): (Vec<u8>, Vec<VisitReply>) = self.link.run(tenant, &script).await?;
        let agreed = Secret::from_bytes(agreed.try_into().map_err(|_| StoreFailure::Foreign)?);
        if agreed != secret {
            self.secrets.insert(tenant.into(), agreed);
            return Err(StoreFailure::Rekeyed);
        }
        let mut visited = Vec::with_capacity(replies.len());
        for (visit, reply) in visits.iter_mut().zip(replies) {
            visited.push(self.take_reply(job, visit, reply).await);
        }
        Ok(visited)
    }

    async fn take_reply(
        &self,
        job: &Job,
        Visit { action, copy, snapshot_bytes, .. }: &mut Visit<'_>,
        (status, first, entries, counted, lapsed): VisitReply,
    ) -> Result<Visited, StoreFailure> {
        match status.as_str() {
            "entries" | "absent" | "no room" => {}
            "too many" => return Err(SessionError::too_many_sessions(self.limits.sessions).into()),
            _ => return Err(StoreFailure::Foreign),
        }
        if *snapshot_bytes > 0 {
            copy.compacted(*snapshot_bytes);
        }
        job.prepare_for(copy.steps_to_catch_up(&entries)).await;
        let last = copy.catch_up(first, &entries)?;
        let results = match status.as_str() {
            "no room" => {
                let lapsed = lapsed.iter().map(|name| session_key(name));
                return Err(StoreFailure::NoRoom { lapsed: lapsed.collect::<Result<_, _>>()? });
            }
            "absent" => log::fold(&mut Session::default(), action.events()),
            _ if action.stores_nothing() => log::fold(&mut copy.session, action.events()),
            _ => last,
        };
        Ok(Visited { results, counted })
    }
}

impl Visit<'_> {
    /// Adds its key and its arguments to a call of the script, and returns the bytes to be stored.
    async fn add_to(
        &mut self,
        script: &mut ScriptInvocation<'_>,
        job: &Job,
        tenant: &str,
    ) -> Result<usize, StoreFailure> {
        let Self { key, action, copy, snapshot_bytes } = self;
        let events = action.events();
        let entry = if action.stores_nothing() { Vec::new() } else { log::entry(events)? };
        let mut snapshot = Vec::new();
        if copy.is_due_a_snapshot() {
            job.prepare_for(copy.bytes()).await;
            snapshot = copy.snapshot()?;
            *snapshot_bytes = snapshot.len();
        }
        let lapses = events.iter().filter_map(Event::next_lapse).chain(copy.session.next_lapse());
        let lapse = lapses.min().map_or(String::new(), millis);

        script.key(log::key(tenant, &hex::encode(key))).arg(action.verb());
        script.arg(copy.seen).arg(&copy.mark).arg(copy.bytes_with(&snapshot)).arg(lapse);
        script.arg(&snapshot).arg(&entry).arg(events.iter().any(|event| event.growth() > 0));
        Ok(snapshot.len() + entry.len())
    }
}

/// The end of a log's name in the store.
fn session_key(log_name: &str) -> Result<SessionKey, StoreFailure> {
    let (_, digits) = log_name.rsplit_once(':').ok_or(StoreFailure::Foreign)?;
    hex::FromHex::from_hex(digits).map_err(|_| StoreFailure::Foreign)
}

fn millis(time: SystemTime) -> String {
    time.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.as_millis() + 1).to_string()
}

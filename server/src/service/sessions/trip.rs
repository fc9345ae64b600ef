//! One round trip to a session's log, which appends an event and brings back whatever other
//! replicas have appended.

use std::time::SystemTime;

use callgate_engine::session::{Applied, Event, Name, Secret, Session, SessionError};
use redis::{Script, ScriptInvocation};
use tokio::sync::OwnedMutexGuard;
use tokio::time::timeout;

use super::copies::SessionKey;
use super::log::{self, LocalCopy};
use super::shared::{SharedStore, StoreFailure};
use crate::service::job::Job;

/// How many timeouts a call may spend behind others of its session.
const QUEUE_PATIENCE: u32 = 4;

/// Where a session's log is.
#[derive(Clone, Copy)]
pub struct LogAddress<'a> {
    pub tenant: &'a str,
    pub secret: Secret,
    pub key: SessionKey,
}

/// What a trip is for.
#[derive(Clone, Copy)]
pub enum LogAction<'a> {
    Read,
    Apply(&'a Event),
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
    pub(super) async fn trip(
        &self,
        job: &Job,
        address: LogAddress<'_>,
        action: LogAction<'_>,
    ) -> Result<TripResult, StoreFailure> {
        let LogAddress { tenant, key, .. } = address;
        let waiting = self.copies.get(key).lock_owned();
        let mut copy = timeout(self.timeout * QUEUE_PATIENCE, waiting).await?;
        let result = self.exchange(job, address, action, &mut copy).await;
        self.copies.measure(tenant, key, &copy);
        let (applied, counted) = result?;
        Ok(TripResult { copy, applied, counted })
    }

    async fn exchange(
        &self,
        job: &Job,
        LogAddress { tenant, secret, key }: LogAddress<'_>,
        action: LogAction<'_>,
        copy: &mut LocalCopy,
    ) -> Result<(Applied, usize), StoreFailure> {
        let (verb, event) = match action {
            LogAction::Apply(event) if event.is_dry_run() => ("read", None),
            LogAction::Apply(event) if event.creates_session() => ("create", Some(event)),
            LogAction::Apply(event) => ("append", Some(event)),
            LogAction::Tidy(event) => ("tidy", Some(event)),
            LogAction::Read => ("read", None),
            LogAction::Measure => ("measure", None),
            LogAction::End => ("end", None),
        };
        let entry = event.map_or(Ok(Vec::new()), log::entry)?;
        let mut snapshot = Vec::new();
        if copy.is_due_a_snapshot() {
            job.prepare_for(copy.bytes()).await;
            snapshot = copy.snapshot()?;
        }
        let lapses = [copy.session.next_lapse(), event.and_then(Event::next_lapse)];
        let lapse = lapses.into_iter().flatten().min().map_or(String::new(), millis);

        let mut script = with_tables(&self.log_script, tenant);
        script.key(log::key(tenant, "secret")).key(log::key(tenant, &hex::encode(key)));
        script.arg(&secret.to_bytes()).arg(verb).arg(self.idle.as_millis() as u64);
        script.arg(self.limits.sessions).arg(self.limits.bytes);
        script.arg(copy.seen).arg(&copy.mark).arg(copy.bytes_with(&snapshot)).arg(lapse);
        script.arg(&snapshot).arg(&entry).arg(event.is_some_and(|event| event.growth() > 0));
        let (status, first, entries, counted, lapsed): (String, _, Vec<Vec<u8>>, _, Vec<String>) =
            self.link.run(tenant, &script).await?;

        match (status.as_str(), entries.as_slice()) {
            ("entries" | "absent" | "no room", _) => {}
            ("too many", _) => {
                return Err(SessionError::too_many_sessions(self.limits.sessions).into());
            }
            ("rekey", [agreed]) => {
                let agreed = agreed.as_slice().try_into().map_err(|_| StoreFailure::Foreign)?;
                self.secrets.insert(tenant.into(), Secret::from_bytes(agreed));
                return Err(StoreFailure::Rekeyed);
            }
            _ => return Err(StoreFailure::Foreign),
        }
        if !snapshot.is_empty() {
            copy.compacted(snapshot.len());
        }
        job.prepare_for(copy.steps_to_catch_up(&entries)).await;
        let last = copy.catch_up(first, &entries)?;
        let applied = match action {
            _ if status == "no room" => {
                let lapsed = lapsed.iter().map(|name| session_key(name));
                return Err(StoreFailure::NoRoom { lapsed: lapsed.collect::<Result<_, _>>()? });
            }
            LogAction::Apply(event) if status == "absent" => Session::default().apply(event)?,
            LogAction::Apply(event) if event.is_dry_run() => copy.session.apply(event)?,
            LogAction::Apply(_) => last?,
            _ => Applied::default(),
        };
        Ok((applied, counted))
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

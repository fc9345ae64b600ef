//! The audit log: a JSON line for each decision, answer, grant and change of policy.

mod entry;
mod mask;
mod writer;

use std::path::PathBuf;
use std::sync::Arc;

use callgate_engine::Judgement;
use callgate_engine::session::{CallScope, Decided, Name, Operation};
pub use entry::Visible;
use entry::{AuditEntry, Event};
use mask::Masker;
use serde::Serialize;
use writer::AuditWriter;

use crate::metrics::Metrics;
use crate::tenants::Tenant;

/// Where the audit log goes.
#[derive(clap::Args)]
#[group(id = "audit")]
#[command(next_help_heading = "Audit log")]
pub struct Args {
    /// Append the audit log to this file, or with `-` to standard output
    #[arg(long, env = "CALLGATE_AUDIT_LOG", value_name = "PATH")]
    audit_log: Option<PathBuf>,

    /// How much may wait for a slow disk before entries are dropped
    #[arg(long, env = "CALLGATE_AUDIT_BUFFER_MIB", value_name = "MIB", default_value_t = 16)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    audit_buffer_mib: u16,
}

/// Who made a change.
#[derive(Clone, Copy, Debug, Default)]
pub struct By<'a> {
    /// The name of the key that was used.
    pub caller: &'a str,
    /// The person whom the caller spoke for.
    pub actor: &'a str,
}

/// What happened to a tenant's policy, or the baseline.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PolicyChange {
    /// Replaced through the admin API.
    Put,
    /// Removed.
    Delete,
    /// Loaded from files that changed.
    Reload,
    /// Its files changed, and do not load.
    Failed,
}

/// The audit log, or nothing if none was asked for. No method waits for the disk but `close`.
#[derive(Clone, Default)]
pub struct Audit(Option<Arc<Log>>);

struct Log {
    masker: Masker,
    writer: AuditWriter,
}

impl Audit {
    /// Opens the log and starts its writer.
    pub fn start(args: &Args, metrics: &Metrics) -> anyhow::Result<Self> {
        let Some(path) = &args.audit_log else { return Ok(Self(None)) };
        let capacity = usize::from(args.audit_buffer_mib) << 20;
        let writer = AuditWriter::start(path, capacity, metrics.audit_dropped.clone())?;
        Ok(Self(Some(Arc::new(Log { masker: Masker::new()?, writer }))))
    }

    /// Records a decision, with enough of its call to decide it again.
    pub fn decision(
        &self,
        caller: &str,
        origin: &CallScope<'_>,
        judgement: &Judgement<'_>,
        decided: &Decided,
        revision: &str,
    ) {
        let Some(log) = &self.0 else { return };
        let decision = entry::Decision::new(origin, judgement, decided, revision, &log.masker);
        self.record(By { caller, actor: "" }, origin.name, Event::Decision(&decision));
    }

    /// Records a command that a session took.
    pub fn command(
        &self,
        by: By<'_>,
        name: Name<'_>,
        command: &Operation<'_>,
        grant_ids: &[String],
    ) {
        let Some(log) = &self.0 else { return };
        let record = |event| self.record(by, name, event);
        match *command {
            Operation::Grant { grants, ttl, .. } => {
                for (id, &(tool, pattern)) in grant_ids.iter().zip(grants) {
                    let hidden = log.masker.text(pattern);
                    let masked = hidden.is_some();
                    let pattern = hidden.map_or(pattern.into(), Into::into);
                    let ttl_ms = ttl.map(|ttl| ttl.as_millis() as u64);
                    record(Event::Grant { id, tool, pattern, ttl_ms, masked });
                }
            }
            Operation::Revoke { grant_id } => record(Event::Revocation { id: grant_id }),
            Operation::Resolve { decision_id, approved } => {
                record(Event::Approval { id: decision_id, approved });
            }
            Operation::ResetTurn { agent } => record(Event::TurnReset { agent }),
        }
    }

    /// Records the end of a session or, where `name` has none, of all the tenant's.
    pub fn ended(&self, by: By<'_>, name: Name<'_>) {
        self.record(by, name, Event::SessionEnd);
    }

    /// Records a change of policy, and the tenant as it `now` is. An empty name is the baseline.
    pub fn policy(&self, by: By<'_>, tenant: &str, change: PolicyChange, now: Option<&Tenant>) {
        let profiles = now.into_iter().flat_map(|now| {
            now.profiles().map(move |profile| (profile, now.policy_revision(profile)))
        });
        let event = Event::Policy {
            change,
            revision: now.map_or("", |now| &now.revision),
            policy_revision: now.map_or("", |now| now.policy_revision("")),
            profile_revisions: profiles.collect(),
        };
        self.record(by, Name { tenant, session: "" }, event);
    }

    /// Writes what is waiting, giving up after a short while.
    pub fn close(&self) {
        if let Some(log) = &self.0 {
            log.writer.close();
        }
    }

    fn record(&self, by: By<'_>, name: Name<'_>, event: Event<'_>) {
        if let Some(log) = &self.0 {
            log.writer.push(&AuditEntry::new(by, name, event));
        }
    }
}

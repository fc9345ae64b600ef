//! The audit log: a JSON line for each decision, answer, grant and change of policy.

mod contents;
mod cut;
mod entry;
mod fields;
mod output;
mod queue;
mod redact;
mod writer;

use std::path::PathBuf;
use std::sync::Arc;

use callgate_engine::session::{CallScope, Decided, Name, Operation};
use callgate_engine::{EssentialInput, Judgement, Request, RuleFields, RuleRef};
use clap::builder::BoolishValueParser;
use cut::{Cutter, SUBJECT_BYTES};
use entry::{AuditEntry, AuditEvent};
pub use entry::{Visible, is_visible};
use fields::member_size;
use redact::Redactor;
use serde::Serialize;
use writer::AuditWriter;

use crate::service::masking::{Masker, STEPS_PER_BYTE};
use crate::service::metrics::Metrics;
use crate::service::tenants::Tenant;

/// Where the audit log goes.
#[derive(clap::Args)]
#[group(id = "audit")]
#[command(next_help_heading = "Audit log")]
pub struct Args {
    /// Append the audit log to this file, or with `-` to standard output
    #[arg(long, env = "CALLGATE_AUDIT_LOG", value_name = "PATH")]
    audit_log: Option<PathBuf>,

    /// Log each call's whole input and principal, masked, and not only the fields that rules read
    #[arg(long, env = "CALLGATE_AUDIT_WHOLE_INPUT", value_parser = BoolishValueParser::new())]
    audit_whole_input: bool,

    /// How much may wait for a slow disk before entries are dropped
    #[arg(long, env = "CALLGATE_AUDIT_BUFFER_MIB", value_name = "MIB", default_value_t = 16)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    audit_buffer_mib: u16,
}

/// Who made a change.
#[derive(Clone, Copy, Debug, Default)]
pub struct Author<'a> {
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

/// What is logged of a call's input and principal.
pub struct AuditedInput {
    essential: EssentialInput,
    fields: RuleFields,
}

struct Log {
    has_whole_inputs: bool,
    masker: Masker,
    writer: Arc<AuditWriter>,
}

impl Audit {
    /// Opens the log and starts its writer.
    pub fn start(args: &Args, metrics: &Metrics) -> anyhow::Result<Self> {
        let has_whole_inputs = args.audit_whole_input;
        let Some(path) = &args.audit_log else {
            anyhow::ensure!(!has_whole_inputs, "--audit-whole-input needs --audit-log");
            return Ok(Self(None));
        };
        let capacity = usize::from(args.audit_buffer_mib) << 20;
        let writer = AuditWriter::start(path, capacity, metrics.audit_dropped.clone())?;
        Ok(Self(Some(Arc::new(Log { has_whole_inputs, masker: Masker::new()?, writer }))))
    }

    /// What is logged of a call, if there is a log. It is paid for from the call's budget.
    pub fn input_of(&self, judgement: &Judgement<'_>) -> Option<AuditedInput> {
        let log = self.0.as_ref()?;
        let essential = judgement.essential_input();
        let fields =
            if log.has_whole_inputs { judgement.all_fields() } else { judgement.rule_fields() };
        Some(AuditedInput { essential, fields })
    }

    /// About how many steps it takes to record a decision.
    pub fn steps(AuditedInput { essential, fields }: &AuditedInput, decided: &Decided) -> usize {
        let decision = &decided.decision;
        let rule_bytes = |rule: &Option<RuleRef>| rule.as_ref().map_or(0, RuleRef::size);
        let mut bytes = redact::text_bytes(&essential.value);
        bytes += decision.reason.len() + rule_bytes(&decision.rule);
        if let Some(shadow) = &decision.shadow {
            bytes += shadow.reason.len() + rule_bytes(&shadow.rule);
        }
        // Where contents were cut, the reason is compared with the subject too.
        bytes *= if essential.has_cuts { 2 } else { 1 };
        // A key is tried as the name of a credential in three spellings.
        bytes += 3 * fields.input.iter().chain(&fields.principal).map(member_size).sum::<usize>();
        STEPS_PER_BYTE * bytes
    }

    /// Records a decision, with enough of its call to decide it again.
    pub fn decision(
        &self,
        caller: &str,
        scope: &CallScope<'_>,
        request: &Request<'_>,
        input: AuditedInput,
        decided: &Decided,
        revision: &str,
    ) {
        let Some(log) = &self.0 else { return };
        let mut redactor = Redactor::new(&log.masker);
        let decision =
            entry::DecisionEntry::new(scope, request, input, decided, revision, &mut redactor);
        let by = Author { caller, actor: "" };
        self.record(by, scope.name, AuditEvent::Decision(&decision), redactor.cutter);
    }

    /// Records an operation that a session took.
    pub fn operation(
        &self,
        by: Author<'_>,
        name: Name<'_>,
        operation: &Operation<'_>,
        grant_ids: &[String],
    ) {
        let Some(log) = &self.0 else { return };
        let record = |event| self.record(by, name, event, Cutter::default());
        match *operation {
            Operation::Start => record(AuditEvent::SessionStart),
            Operation::Grant { grants, ttl, .. } => {
                for (id, &(tool, pattern)) in grant_ids.iter().zip(grants) {
                    let mut redactor = Redactor::new(&log.masker);
                    let tool = redactor.cutter.name(tool);
                    let pattern = redactor.text(pattern, SUBJECT_BYTES);
                    let masked = redactor.has_masked();
                    let ttl_ms = ttl.map(|ttl| ttl.as_millis() as u64);
                    let event = AuditEvent::Grant { id, tool, pattern, ttl_ms, masked };
                    self.record(by, name, event, redactor.cutter);
                }
            }
            Operation::Revoke { grant_id } => record(AuditEvent::Revocation { id: grant_id }),
            Operation::Resolve { decision_id, approved, note } => {
                let mut redactor = Redactor::new(&log.masker);
                let note = redactor.text(note, cut::TEXT_BYTES);
                let event = AuditEvent::Approval { id: decision_id, approved, note, ran: false };
                self.record(by, name, event, redactor.cutter);
            }
            Operation::RecordRun { decision_id: id } => {
                record(AuditEvent::Approval { id, approved: true, note: "".into(), ran: true });
            }
            Operation::ResetTurn { agent } => record(AuditEvent::TurnReset { agent }),
        }
    }

    /// Records the end of a session or, where `name` has none, of all the tenant's.
    pub fn ended(&self, by: Author<'_>, name: Name<'_>) {
        self.record(by, name, AuditEvent::SessionEnd, Cutter::default());
    }

    /// Records a change of policy, and the tenant as it `now` is. An empty name is the baseline.
    pub fn policy(&self, by: Author<'_>, tenant: &str, change: PolicyChange, now: Option<&Tenant>) {
        let profiles = now.into_iter().flat_map(|now| {
            now.profiles().map(move |profile| (profile, now.policy_revision(profile)))
        });
        let mut cutter = Cutter::default();
        let event = AuditEvent::Policy {
            change,
            revision: now.map_or("", |now| &now.revision),
            policy_revision: now.map_or("", |now| now.policy_revision("")),
            profile_revisions: cutter.pairs(profiles, SUBJECT_BYTES),
        };
        self.record(by, Name { tenant, session: "" }, event, cutter);
    }

    /// Writes what is waiting, giving up after a short while.
    pub fn close(&self) {
        if let Some(log) = &self.0 {
            log.writer.close();
        }
    }

    fn record(&self, by: Author<'_>, name: Name<'_>, event: AuditEvent<'_>, cutter: Cutter) {
        if let Some(log) = &self.0 {
            log.writer.push(name.tenant, &AuditEntry::new(by, name, event, cutter));
        }
    }
}

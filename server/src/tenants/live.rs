//! The policies that a server decides by, and every way in which they change.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Context;
use arc_swap::{ArcSwap, Guard};
use callgate_engine::Escaped;
use callgate_engine::format::Diagnostic;
use callgate_engine::session::Name;
use tokio::runtime::Handle;
use tracing::field::display;

use super::dropped::dropped_denies;
use super::writer::FolderWriter;
use super::{Catalog, Faults, Folder, LoadState, NoPolicy, Stored, Tenant, watch};
use crate::audit::{Audit, By, PolicyChange};
use crate::metrics::Metrics;
use crate::sessions::{self, Sessions};

/// The pause between tries at ending a removed tenant's sessions, while their store is down.
const RETRY_PAUSE: Duration = Duration::from_millis(500);

/// The catalog in force. Reading it never waits.
pub struct Live {
    folder: Option<Folder>,
    current: ArcSwap<Catalog>,
    changing: Mutex<()>,
    sessions: Sessions,
    runtime: Handle,
    audit: Audit,
    metrics: Arc<Metrics>,
}

/// Why an admin call changed nothing.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    /// There is no such tenant.
    #[error(transparent)]
    Missing(#[from] NoPolicy),
    /// The files do not load.
    #[error("files: {}", Faults(.0))]
    Errors(Vec<Diagnostic>),
    /// They load, but not as written.
    #[error("files: {}; set allow_warnings to accept this", Faults(.0))]
    Warnings(Vec<Diagnostic>),
    /// The tenant's revision is not the expected one, but this.
    #[error("expected_revision: the tenant's revision is {0:?}")]
    Conflict(String),
    /// There is nowhere to keep tenants.
    #[error("the server has no policy folder to keep tenants in; start it with --policies FOLDER")]
    NoFolder,
    /// The folder may not be written.
    #[error("the policy folder is read-only here, so change it at its source: {0}")]
    ReadOnly(io::Error),
    /// Something that is not a folder has the place of one.
    #[error("tenant: a plain file in the policy folder is in the way of this tenant's folder")]
    InTheWay,
    /// A new tenant would inherit the sessions of an earlier one of its name.
    #[error(transparent)]
    Sessions(#[from] sessions::Error),
    /// Writing failed.
    #[error("cannot write to the policy folder: {0}")]
    Disk(io::Error),
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::{NotADirectory, PermissionDenied, ReadOnlyFilesystem};
        match error.kind() {
            ReadOnlyFilesystem | PermissionDenied => Self::ReadOnly(error),
            NotADirectory => Self::InTheWay,
            _ => Self::Disk(error),
        }
    }
}

impl Live {
    /// Loads `folder` and follows it from then on. Only a broken baseline is an error.
    pub fn start(
        folder: Option<Folder>,
        sessions: Sessions,
        audit: Audit,
        metrics: Arc<Metrics>,
    ) -> anyhow::Result<Arc<Self>> {
        if let Some(Err(error)) = folder.as_ref().map(FolderWriter::recover) {
            tracing::warn!(%error, "cannot ready the policy folder for puts");
        }
        let catalog = folder.as_ref().map(Catalog::load).unwrap_or_default();
        if let Err(broken) = catalog.baseline().policy("") {
            anyhow::bail!("the baseline does not load: {}", Escaped(&broken.to_string()));
        }
        catalog.tenants().chain([catalog.baseline()]).for_each(log_faults);
        count_tenants(&catalog, &metrics);
        callgate_engine::warm_up();

        let (current, changing) = (ArcSwap::from_pointee(catalog), Mutex::default());
        let runtime = Handle::current();
        let live = Arc::new(Self { folder, current, changing, sessions, runtime, audit, metrics });
        if let Some(folder) = live.folder.clone() {
            watch::spawn(live.clone(), folder).context("cannot watch the policies")?;
        }
        Ok(live)
    }

    /// The catalog at this moment.
    pub fn current(&self) -> Guard<Arc<Catalog>> {
        self.current.load()
    }

    /// A tenant, with its files as they are on disk.
    pub fn get(&self, name: &str) -> Result<(Arc<Tenant>, Stored), Refusal> {
        let _changing = self.lock();
        let tenant = self.current().tenant(name)?.clone();
        let stored = self.folder.as_ref().and_then(|folder| folder.tenant(name));
        let stored = stored.ok_or_else(|| NoPolicy::UnknownTenant(name.into()))?;
        if !stored.errors.is_empty() {
            // Putting back only the files that could be read would delete the others.
            return Err(NoPolicy::Broken(stored.errors).into());
        }
        Ok((tenant, stored))
    }

    /// Validates a tenant's new files, stores them and puts them in force. It blocks.
    pub fn put(
        &self,
        by: By<'_>,
        name: &str,
        upload: &Stored,
        expected_revision: Option<&str>,
        allow_warnings: bool,
    ) -> Result<Tenant, Refusal> {
        let folder = self.folder()?;
        // Compiling can be slow, so it holds no lock.
        let candidate = self.current().compile(name, upload);
        if candidate.errors.is_empty() && !allow_warnings && candidate.warnings().next().is_some() {
            return Err(Refusal::Warnings(candidate.warnings().cloned().collect()));
        }

        let writer = FolderWriter::lock(folder)?;
        let _changing = self.lock();
        let mut catalog = Catalog::clone(&self.current());
        let baseline = catalog.baseline().policy("")?;
        let candidate = candidate.inside(Some(baseline));
        if !candidate.errors.is_empty() {
            return Err(Refusal::Errors(candidate.errors));
        }
        let old = folder.tenant(name);
        compare(old.as_ref(), expected_revision)?;
        if old.is_none() {
            self.runtime.block_on(self.sessions.end_tenant(name))?;
        }
        writer.replace(name, upload)?;

        let stored = folder.tenant(name).ok_or_else(|| NoPolicy::UnknownTenant(name.into()))?;
        let tenant = Tenant::new(name, &stored, Some(baseline), Some(&candidate));
        log_dropped_denies(&catalog, &tenant);
        catalog.insert(tenant.clone());
        self.publish(catalog);
        self.announce(by, name, PolicyChange::Put, Some(&tenant));
        Ok(tenant)
    }

    /// Removes a tenant and its files.
    pub fn delete(
        &self,
        by: By<'_>,
        name: &str,
        expected_revision: Option<&str>,
    ) -> Result<(), Refusal> {
        let folder = self.folder()?;
        let writer = FolderWriter::lock(folder)?;
        let _changing = self.lock();
        let stored = folder.tenant(name).ok_or_else(|| NoPolicy::UnknownTenant(name.into()))?;
        compare(Some(&stored), expected_revision)?;
        writer.remove(name)?;

        let mut catalog = Catalog::clone(&self.current());
        catalog.remove(name);
        self.publish(catalog);
        self.announce(by, name, PolicyChange::Delete, None);
        Ok(())
    }

    /// Puts edits that were found on disk in force, all at one moment. The caller holds the lock.
    pub(super) fn reload(&self, edits: &watch::Edits) {
        let before = self.current.load_full();
        let after = self.publish(before.with_edits(edits));
        for name in edits.keys() {
            match (before.tenant(name), after.tenant(name)) {
                (Ok(_), Err(_)) => {
                    self.announce(By::default(), name, PolicyChange::Delete, None);
                    self.end_sessions(name.clone());
                }
                (_, Ok(new)) => self.report_reload(&before, new),
                (Err(_), Err(_)) => {}
            }
        }
        // A new baseline also changes, breaks or mends tenants whose own files are unchanged.
        for new in after.tenants().filter(|new| !edits.contains_key(&*new.name)) {
            let Ok(old) = before.tenant(&new.name) else { continue };
            if old.state() != new.state() {
                self.report_reload(&before, new);
            } else if old.policy_revision("") != new.policy_revision("") {
                self.audit.policy(By::default(), &new.name, PolicyChange::Reload, Some(new));
            }
        }
    }

    /// Leaves no grants to a later tenant of this name, however long their store is down.
    fn end_sessions(&self, tenant: String) {
        let (sessions, audit) = (self.sessions.clone(), self.audit.clone());
        self.runtime.spawn(async move {
            while sessions.end_tenant(&tenant).await.is_err() {
                tokio::time::sleep(RETRY_PAUSE).await;
            }
            audit.ended(By::default(), Name { tenant: &tenant, session: "" });
        });
    }

    /// Keeps other changes out, so that the disk and the catalog can be compared.
    pub(super) fn lock(&self) -> MutexGuard<'_, ()> {
        self.changing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn folder(&self) -> Result<&Folder, Refusal> {
        self.folder.as_ref().filter(|folder| folder.path().is_dir()).ok_or(Refusal::NoFolder)
    }

    fn publish(&self, catalog: Catalog) -> Arc<Catalog> {
        let catalog = Arc::new(catalog);
        self.current.store(catalog.clone());
        count_tenants(&catalog, &self.metrics);
        catalog
    }

    fn report_reload(&self, before: &Catalog, tenant: &Tenant) {
        log_faults(tenant);
        log_dropped_denies(before, tenant);
        let loaded = tenant.state() == LoadState::Loaded;
        let change = if loaded { PolicyChange::Reload } else { PolicyChange::Failed };
        self.announce(By::default(), &tenant.name, change, Some(tenant));
    }

    fn announce(&self, by: By<'_>, tenant: &str, change: PolicyChange, now: Option<&Tenant>) {
        let applied = !matches!(change, PolicyChange::Failed);
        if applied {
            let revision = now.map_or("", |now| &now.revision);
            tracing::info!(tenant = %label(tenant), ?change, revision, "policy changed");
        }
        self.metrics.reloaded(applied);
        self.audit.policy(by, tenant, change, now);
    }
}

/// Compares with the disk rather than the catalog, which may lag behind another replica's put.
fn compare(stored: Option<&Stored>, expected_revision: Option<&str>) -> Result<(), Refusal> {
    let revision = stored.map(Stored::revision).unwrap_or_default();
    match expected_revision {
        Some(expected) if expected != revision => Err(Refusal::Conflict(revision)),
        _ => Ok(()),
    }
}

fn label(tenant: &str) -> Escaped<'_> {
    Escaped(if tenant.is_empty() { "(baseline)" } else { tenant })
}

fn log_faults(of: &Tenant) {
    let warnings = Vec::from_iter(of.warnings().cloned());
    let faults = Faults(if of.errors.is_empty() { &warnings } else { &of.errors }).to_string();
    let (tenant, faults) = (display(label(&of.name)), display(Escaped(&faults)));
    match of.state() {
        LoadState::Loaded if warnings.is_empty() => {}
        LoadState::Loaded => tracing::warn!(tenant, faults, "policy loads with warnings"),
        LoadState::Stale => {
            tracing::error!(tenant, faults, "broken policy; keeping the last good one")
        }
        LoadState::Failed => {
            tracing::error!(tenant, faults, "broken policy; the tenant's calls fail")
        }
    }
}

fn log_dropped_denies(before: &Catalog, new: &Tenant) {
    const MOST_NAMED: usize = 100;
    let Ok(old) = before.tenant(&new.name) else { return };
    let mut dropped = dropped_denies(old, new);
    let count = dropped.len();
    if count == 0 {
        return;
    }
    dropped.truncate(MOST_NAMED);
    let (tenant, dropped) = (label(&new.name), dropped.join(" | "));
    tracing::warn!(%tenant, count, dropped = %Escaped(&dropped), "this change drops denies");
}

/// The baseline counts only while it is stale, so that one alert covers every broken edit.
fn count_tenants(catalog: &Catalog, metrics: &Metrics) {
    let count = |state| catalog.tenants().filter(|tenant| tenant.state() == state).count();
    let stale_baseline = usize::from(catalog.baseline().state() == LoadState::Stale);
    metrics.tenants(
        count(LoadState::Loaded),
        count(LoadState::Stale) + stale_baseline,
        count(LoadState::Failed),
    );
}

//! The policies that a server decides by, and every way in which they change.

mod edits;

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Context;
use arc_swap::{ArcSwap, Guard};
use callgate_engine::session::Name;
use callgate_engine::{Budget, Escaped};
use tokio::runtime::Handle;
use tracing::field::display;

use super::audit::{Audit, Author, PolicyChange};
use super::error::{Error, ErrorKind};
use super::inbox::Inbox;
use super::job::Job;
use super::metrics::Metrics;
use super::tenants::{Catalog, Edits, Faults, FolderWriter, LoadState, NoPolicy, PolicyFolder};
use super::tenants::{Tenant, TenantFiles, dropped_denies};

/// The pause between tries at ending a removed tenant's sessions, while their store is down.
const RETRY_PAUSE: Duration = Duration::from_millis(500);

/// The catalog in force. Reading it never waits.
pub struct LiveCatalog {
    folder: Option<PolicyFolder>,
    current: ArcSwap<Catalog>,
    changing: Mutex<()>,
    inbox: Arc<Inbox>,
    runtime: Handle,
    audit: Audit,
    metrics: Arc<Metrics>,
}

impl LiveCatalog {
    /// Loads `folder` and follows it from then on. Only a broken baseline is an error.
    pub fn start(
        folder: Option<PolicyFolder>,
        inbox: Arc<Inbox>,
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
        let live = Arc::new(Self { folder, current, changing, inbox, runtime, audit, metrics });
        if let Some(folder) = live.folder.clone() {
            edits::spawn(live.clone(), folder).context("cannot watch the policies")?;
        }
        Ok(live)
    }

    /// The catalog at this moment.
    pub fn current(&self) -> Guard<Arc<Catalog>> {
        self.current.load()
    }

    /// A tenant, with its files as they are on disk.
    pub fn get(&self, name: &str) -> Result<(Arc<Tenant>, TenantFiles), Error> {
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

    /// What can be read of a tenant's files on disk, or with an empty name of the baseline's.
    pub fn stored(&self, name: &str) -> Result<TenantFiles, Error> {
        let stored = match &self.folder {
            Some(folder) if name.is_empty() => Some(folder.baseline()),
            Some(folder) => folder.tenant(name),
            None => name.is_empty().then(TenantFiles::default),
        };
        Ok(stored.ok_or_else(|| NoPolicy::UnknownTenant(name.into()))?)
    }

    /// Stores the files that `candidate` was compiled from, and puts them in force. It blocks.
    pub fn put(
        &self,
        job: &Job,
        by: Author<'_>,
        candidate: Tenant,
        upload: &TenantFiles,
        expected_revision: Option<&str>,
    ) -> Result<Tenant, Error> {
        let (folder, name) = (self.require_folder()?, &*candidate.name.clone());
        let writer = FolderWriter::lock(folder).map_err(cannot_write)?;
        let _changing = self.lock();
        job.stop_if_cancelled()?;
        let mut catalog = Catalog::clone(&self.current());
        let baseline = catalog.baseline().policy("")?;
        let candidate = candidate.inside(Some(baseline));
        if !candidate.errors.is_empty() {
            return Err(Error::invalid(format!("files: {}", Faults(&candidate.errors))));
        }
        let old = folder.tenant(name);
        compare(old.as_ref(), expected_revision)?;
        if old.is_none() {
            // A new tenant must not inherit the sessions of an earlier one of its name.
            self.runtime.block_on(self.inbox.end_tenant_sessions(name))?;
        }
        writer.replace(name, upload).map_err(cannot_write)?;

        let stored = folder.tenant(name).ok_or_else(|| NoPolicy::UnknownTenant(name.into()))?;
        let tenant =
            Tenant::new(name, &stored, Some(baseline), Some(&candidate), &Budget::for_policy());
        log_dropped_denies(&catalog, &tenant);
        catalog.insert(tenant.clone());
        self.publish(catalog);
        self.announce(by, name, PolicyChange::Put, Some(&tenant));
        Ok(tenant)
    }

    /// Removes a tenant and its files.
    pub fn delete(
        &self,
        by: Author<'_>,
        name: &str,
        expected_revision: Option<&str>,
    ) -> Result<(), Error> {
        let folder = self.require_folder()?;
        let writer = FolderWriter::lock(folder).map_err(cannot_write)?;
        let _changing = self.lock();
        let stored = folder.tenant(name).ok_or_else(|| NoPolicy::UnknownTenant(name.into()))?;
        compare(Some(&stored), expected_revision)?;
        writer.remove(name).map_err(cannot_write)?;

        let mut catalog = Catalog::clone(&self.current());
        catalog.remove(name);
        self.publish(catalog);
        self.announce(by, name, PolicyChange::Delete, None);
        Ok(())
    }

    /// Puts edits that were found on disk in force, all at one moment. The caller holds the lock.
    fn reload(&self, edits: &Edits) {
        let before = self.current.load_full();
        let after = self.publish(before.with_edits(edits));
        for name in edits.keys() {
            match (before.tenant(name), after.tenant(name)) {
                (Ok(_), Err(_)) => {
                    self.announce(Author::default(), name, PolicyChange::Delete, None);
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
                self.audit.policy(Author::default(), &new.name, PolicyChange::Reload, Some(new));
            }
        }
    }

    /// Leaves no grants to a later tenant of this name, however long their store is down.
    fn end_sessions(&self, tenant: String) {
        let (inbox, audit) = (self.inbox.clone(), self.audit.clone());
        self.runtime.spawn(async move {
            while inbox.end_tenant_sessions(&tenant).await.is_err() {
                tokio::time::sleep(RETRY_PAUSE).await;
            }
            audit.ended(Author::default(), Name { tenant: &tenant, session: "" });
        });
    }

    /// Keeps other changes out, so that the disk and the catalog can be compared.
    fn lock(&self) -> MutexGuard<'_, ()> {
        self.changing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The folder that tenants are kept in.
    pub fn require_folder(&self) -> Result<&PolicyFolder, Error> {
        let message =
            "the server has no policy folder to keep tenants in; start it with --policies FOLDER";
        let folder = self.folder.as_ref().filter(|folder| folder.path().is_dir());
        folder.ok_or_else(|| Error::new(ErrorKind::FailedPrecondition, message))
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
        self.announce(Author::default(), &tenant.name, change, Some(tenant));
    }

    fn announce(&self, by: Author<'_>, tenant: &str, change: PolicyChange, now: Option<&Tenant>) {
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
fn compare(stored: Option<&TenantFiles>, expected_revision: Option<&str>) -> Result<(), Error> {
    let revision = stored.map(TenantFiles::revision).unwrap_or_default();
    match expected_revision {
        Some(expected) if expected != revision => {
            let message = format!("expected_revision: the tenant's revision is {revision:?}");
            Err(Error::new(ErrorKind::Aborted, message))
        }
        _ => Ok(()),
    }
}

fn cannot_write(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::ReadOnlyFilesystem | io::ErrorKind::PermissionDenied => Error::new(
            ErrorKind::FailedPrecondition,
            format!("the policy folder is read-only here, so change it at its source: {error}"),
        ),
        io::ErrorKind::NotADirectory => Error::new(
            ErrorKind::FailedPrecondition,
            "tenant: a plain file in the policy folder is in the way of this tenant's folder",
        ),
        _ => Error::new(ErrorKind::Internal, format!("cannot write to the policy folder: {error}")),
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

//! Managing tenants. These compile or touch the disk, so they all run aside.

use std::sync::Arc;

use callgate_engine::Budget;
use callgate_engine::format::Diagnostic;
use callgate_engine::session::Name;

use super::{Service, author};
use crate::service::audit::Author;
use crate::service::callers::{Caller, KeyRole};
use crate::service::error::Error;
use crate::service::job::Job;
use crate::service::limits;
use crate::service::quota::TenantQuota;
use crate::service::tenants::{
    Faults, LoadState, PolicyFile, Tenant, TenantFiles, check_name, findings,
};

/// Enough to work from, and few enough that a list of tenants fits in a reply.
const MOST_DIAGNOSTICS: usize = 100;
/// A diagnostic quotes rules of any length, so each of its texts is cut to this many characters.
const DIAGNOSTIC_CHARS: usize = 2000;

/// What an admin is told of a tenant, or of the baseline.
pub struct TenantReport {
    pub name: String,
    /// A hash of its files, whether or not they load.
    pub revision: String,
    pub state: LoadState,
    /// What its decisions report.
    pub policy_revision: String,
    pub profiles: Vec<String>,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

/// One page of the tenants that a caller may see.
pub struct TenantPage {
    pub tenants: Vec<TenantReport>,
    /// Empty on the last page.
    pub next_page_token: String,
    /// None for a key that is bound to a tenant.
    pub baseline: Option<TenantReport>,
}

/// A file as an admin sends or fetches it.
pub struct UploadedFile {
    /// Within the tenant's folder.
    pub path: String,
    pub content: String,
}

/// A tenant's stored files, with all that is wrong with them.
pub struct Inspection {
    pub tenant: TenantReport,
    /// Named as diagnostics name them.
    pub files: Vec<PolicyFile>,
    pub findings: Vec<Diagnostic>,
}

/// What would come of putting some files.
pub struct Validation {
    /// They load as written.
    pub is_valid: bool,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    pub findings: Vec<Diagnostic>,
}

pub struct PutTenant {
    pub tenant: String,
    pub files: Vec<UploadedFile>,
    /// Empty means that the tenant must not exist.
    pub expected_revision: Option<String>,
    pub actor: String,
    pub allow_warnings: bool,
}

pub struct DeleteTenant {
    pub tenant: String,
    pub expected_revision: Option<String>,
    pub actor: String,
}

impl Service {
    /// The tenants whose names come after `page_token`. A `page_size` of zero means all.
    pub async fn list_tenants(
        &self,
        caller: &Caller,
        job: &Job,
        page_size: usize,
        page_token: &str,
    ) -> Result<TenantPage, Error> {
        caller.require(KeyRole::Admin)?;
        let own = caller.tenant("")?;
        job.assign_aside(&self.quota_for(own), page_token.len()).await?;

        let catalog = self.catalog.current();
        let visible = |tenant: &&Tenant| own.is_empty() || *tenant.name == *own;
        let remaining = |tenant: &&Tenant| *tenant.name > *page_token;
        let mut tenants = Vec::from_iter(catalog.tenants().filter(visible).filter(remaining));
        tenants.sort_by_key(|tenant| &tenant.name);
        let mut next_page_token = String::new();
        if (1..tenants.len()).contains(&page_size) {
            tenants.truncate(page_size);
            next_page_token.extend(tenants.last().map(|last| &*last.name));
        }
        Ok(TenantPage {
            tenants: tenants.into_iter().map(TenantReport::of).collect(),
            next_page_token,
            baseline: own.is_empty().then(|| TenantReport::of(catalog.baseline())),
        })
    }

    /// A tenant, with its files in order of path.
    pub async fn get_tenant(
        &self,
        caller: &Caller,
        job: &Job,
        named: &str,
    ) -> Result<(TenantReport, Vec<UploadedFile>), Error> {
        let name = self.manage(caller, job, named, 0).await?;
        let (tenant, stored) = self.catalog.get(name)?;
        let mut files = Vec::new();
        for file in stored.all_files() {
            let (path, content) = (file.path_in_tenant().into(), file.text.clone());
            files.push(UploadedFile { path, content });
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok((TenantReport::of(&tenant), files))
    }

    /// A tenant or, if a key for all tenants names none, the baseline.
    pub async fn inspect_tenant(
        &self,
        caller: &Caller,
        job: &Job,
        named: &str,
    ) -> Result<Inspection, Error> {
        caller.require(KeyRole::Admin)?;
        limits::name("tenant", named)?;
        let name = caller.tenant(named)?;
        job.assign_aside(&self.quota_for(name), 0).await?;
        let stored = self.catalog.stored(name)?;
        // The catalog may be a moment behind the disk, and its faults would be at the wrong lines.
        let (tenant, findings) = self.load_and_lint(job, name, &stored).await?;
        let files = stored.all_files().cloned().collect();
        Ok(Inspection { tenant: TenantReport::of(&tenant), files, findings })
    }

    pub async fn validate_tenant(
        &self,
        caller: &Caller,
        job: &Job,
        named: &str,
        files: Vec<UploadedFile>,
    ) -> Result<Validation, Error> {
        let name = self.manage(caller, job, named, bytes_of(&files)).await?;
        let upload = tenant_files(name, files);
        let (tenant, findings) = self.load_and_lint(job, name, &upload).await?;
        let TenantReport { errors, mut warnings, .. } = TenantReport::of(&tenant);
        if !errors.is_empty() {
            // These would be about the files that are in force now.
            warnings.clear();
        }
        let is_valid = errors.is_empty() && warnings.is_empty();
        Ok(Validation { is_valid, errors, warnings, findings })
    }

    /// Replaces a tenant's files, and returns it with what the linter finds in them.
    pub async fn put_tenant(
        &self,
        caller: &Caller,
        job: &Job,
        put: PutTenant,
    ) -> Result<(TenantReport, Vec<Diagnostic>), Error> {
        let name = self.manage(caller, job, &put.tenant, bytes_of(&put.files)).await?;
        let author = author(caller, &put.actor)?;
        self.catalog.require_folder()?;
        let upload = tenant_files(name, put.files);
        let (candidate, findings) = self.load_and_lint(job, name, &upload).await?;
        let warnings = Vec::from_iter(candidate.warnings().cloned());
        if candidate.errors.is_empty() && !put.allow_warnings && !warnings.is_empty() {
            let faults = Faults(&warnings);
            return Err(Error::invalid(format!(
                "files: {faults}; set allow_warnings to accept this"
            )));
        }
        let expected_revision = put.expected_revision.as_deref();
        let tenant = self.catalog.put(job, author, candidate, &upload, expected_revision)?;
        Ok((TenantReport::of(&tenant), findings))
    }

    /// Removes a tenant's files, and ends its sessions.
    pub async fn delete_tenant(
        &self,
        caller: &Caller,
        job: &Job,
        delete: DeleteTenant,
    ) -> Result<(), Error> {
        let name = self.manage(caller, job, &delete.tenant, 0).await?;
        let expected_revision = delete.expected_revision.as_deref();
        self.catalog.delete(author(caller, &delete.actor)?, name, expected_revision)?;

        // A task of its own, so that hanging up leaves no grants to a later tenant of this name.
        let (inbox, audit) = (self.inbox.clone(), self.audit.clone());
        let (tenant, caller, actor) = (name.to_owned(), caller.name.clone(), delete.actor.clone());
        let ended = tokio::spawn(async move {
            inbox.end_tenant_sessions(&tenant).await?;
            let author = Author { caller: &caller, actor: &actor };
            audit.ended(author, Name { tenant: &tenant, session: "" });
            Ok(())
        });
        ended.await.unwrap_or_else(|_| Err(Error::crashed())).map_err(|error| {
            let message = "the tenant is deleted, but call EndTenantSessions for its sessions";
            Error::new(error.kind, format!("{message}: {error}"))
        })
    }

    pub async fn end_tenant_sessions(
        &self,
        caller: &Caller,
        job: &Job,
        named: &str,
        actor: &str,
    ) -> Result<(), Error> {
        let tenant = self.manage(caller, job, named, 0).await?;
        let author = author(caller, actor)?;
        self.inbox.end_tenant_sessions(tenant).await?;
        self.audit.ended(author, Name { tenant, session: "" });
        // Sessions may outlive their tenant, but a mistyped name must not pass for success.
        self.catalog.current().tenant(tenant)?;
        Ok(())
    }

    /// Admits a request of `bytes`, and moves it aside. It returns the name of the tenant that the
    /// request is about, which need not exist.
    async fn manage<'a>(
        &self,
        caller: &'a Caller,
        job: &Job,
        named: &'a str,
        bytes: usize,
    ) -> Result<&'a str, Error> {
        caller.require(KeyRole::Admin)?;
        let name = caller.tenant(named)?;
        check_name(name).map_err(|problem| Error::invalid(format!("tenant: {problem}")))?;
        job.assign_aside(&self.quota_for(name), bytes).await?;
        Ok(name)
    }

    /// The quota of the tenant of this name, or the baseline's if there is none yet.
    fn quota_for(&self, name: &str) -> Arc<TenantQuota> {
        let catalog = self.catalog.current();
        catalog.tenant(name).map_or(catalog.baseline(), Arc::as_ref).quota.clone()
    }

    /// What the tenant would be with these files, and what the linter finds in them.
    async fn load_and_lint(
        &self,
        job: &Job,
        name: &str,
        files: &TenantFiles,
    ) -> Result<(Tenant, Vec<Diagnostic>), Error> {
        let quota = self.quota_for(name);
        let mut full = job.full_budget(&quota, Budget::for_policy()).await?;
        let tenant = self.catalog.current().compile(name, files, &full.budget);
        full.budget = job.cancellable(Budget::for_policy())?;
        let findings = findings(&tenant, files, &full.budget);
        job.stop_if_cancelled()?;
        Ok((tenant, diagnostics(&findings)))
    }
}

impl TenantReport {
    fn of(tenant: &Tenant) -> Self {
        Self {
            name: tenant.name.to_string(),
            revision: tenant.revision.clone(),
            state: tenant.state(),
            policy_revision: tenant.policy_revision("").into(),
            profiles: tenant.profiles().map(Into::into).collect(),
            errors: diagnostics(&tenant.errors),
            warnings: diagnostics(tenant.warnings()),
        }
    }
}

fn bytes_of(files: &[UploadedFile]) -> usize {
    size_of_val(files)
        + files.iter().map(|file| file.path.len() + file.content.len()).sum::<usize>()
}

fn tenant_files(tenant: &str, files: Vec<UploadedFile>) -> TenantFiles {
    let pairs = files.into_iter().map(|file| (file.path, file.content));
    TenantFiles::from_upload(tenant, pairs.collect())
}

/// As many as a reply may hold, cut to size.
fn diagnostics<'a>(all: impl IntoIterator<Item = &'a Diagnostic>) -> Vec<Diagnostic> {
    let cut = |text: &str| format!("{text:.DIAGNOSTIC_CHARS$}");
    let mut kept = Vec::new();
    for each in all.into_iter().take(MOST_DIAGNOSTICS) {
        let (message, help) = (cut(&each.message), each.help.as_deref().map(cut));
        kept.push(Diagnostic { message, help, ..each.clone() });
    }
    kept
}

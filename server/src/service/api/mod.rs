//! Every operation of the server. Each checks its caller's role and its own fields, so that a front
//! has only to convert.

mod admin;
mod batch;
mod caller;
mod calls;
mod inbox;
mod sessions;

use std::num::NonZero;
use std::sync::Arc;
use std::time::Instant;

pub use admin::{DeleteTenant, PutTenant, TenantReport, UploadedFile};
pub use sessions::SessionRef;

use super::audit::{Audit, Author};
use super::callers::{Authenticator, Caller};
use super::error::Error;
use super::inbox::Inbox;
use super::intake::Intake;
use super::limits;
use super::metrics::Metrics;
use super::reload::LiveCatalog;
use super::sessions::Sessions;
use super::tenants::{Catalog, Tenant};

/// All that a server's requests share.
pub struct Service {
    pub authenticator: Authenticator,
    pub intake: Intake,
    pub metrics: Arc<Metrics>,
    catalog: Arc<LiveCatalog>,
    sessions: Sessions,
    inbox: Arc<Inbox>,
    audit: Audit,
    tenant_rate: Option<NonZero<u32>>,
    started: Instant,
}

impl Service {
    /// Joins the server's parts. `tenant_rate` is in calls a second.
    pub fn new(
        authenticator: Authenticator,
        catalog: Arc<LiveCatalog>,
        sessions: Sessions,
        inbox: Arc<Inbox>,
        audit: Audit,
        metrics: Arc<Metrics>,
        tenant_rate: Option<NonZero<u32>>,
    ) -> Self {
        let (intake, started) = (Intake::default(), Instant::now());
        Self {
            authenticator,
            intake,
            metrics,
            catalog,
            sessions,
            inbox,
            audit,
            tenant_rate,
            started,
        }
    }

    /// Finds the tenant that a request is for, and counts the request against that tenant's rate.
    fn admit(&self, catalog: &Catalog, caller: &Caller, named: &str) -> Result<Arc<Tenant>, Error> {
        limits::name("tenant", named)?;
        let name = caller.tenant(named)?;
        if name.is_empty() && caller.has_key() && catalog.tenants().len() > 0 {
            // A forgotten field must not skip a tenant's denies.
            return Err(Error::invalid("tenant: required with a key for all tenants"));
        }
        let tenant = catalog.tenant(name)?;
        if let Some(rate) = self.tenant_rate
            && !tenant.quota.admits(rate, self.started.elapsed())
        {
            return Err(Error::exhausted(format!("this tenant is over its {rate} calls a second")));
        }
        Ok(tenant.clone())
    }
}

/// Who made a change, for the audit log.
fn author<'a>(caller: &'a Caller, actor: &'a str) -> Result<Author<'a>, Error> {
    limits::name("actor", actor)?;
    Ok(Author { caller: &caller.name, actor })
}

//! Reading a tenant's inbox, and waiting on it.

use std::sync::Arc;

use callgate_engine::session::Name;

use super::{Service, SessionRef};
use crate::service::callers::{Caller, KeyRole};
use crate::service::error::Error;
use crate::service::inbox::{Ending, Page, Permit, Watch};
use crate::service::job::Job;
use crate::service::limits;
use crate::service::tenants::Tenant;

impl Service {
    /// A page of the asks that wait for a reviewer, oldest first.
    pub async fn list_asks(
        &self,
        caller: &Caller,
        job: &Job,
        tenant: &str,
        page_size: usize,
        page_token: &str,
    ) -> Result<Page, Error> {
        caller.require(KeyRole::Grant)?;
        let tenant = self.admit(&self.catalog.current(), caller, tenant)?;
        limits::name("page_token", page_token)?;
        job.assign_aside(&tenant.quota, 0).await?;
        self.inbox.list(&tenant.name, page_size, page_token).await
    }

    /// Starts watching a tenant's inbox. The watch needs no job, and outlives this one.
    pub async fn watch_asks(
        &self,
        caller: &Arc<Caller>,
        job: &Job,
        tenant: &str,
    ) -> Result<Watch, Error> {
        let (tenant, permit) = self.admit_listener(caller, job, KeyRole::Grant, tenant)?;
        self.inbox.watch(&tenant.name, permit).await
    }

    /// Waits until an ask is answered, has expired or is unknown.
    pub async fn await_answer(
        &self,
        caller: &Arc<Caller>,
        job: &Job,
        named: SessionRef<'_>,
        decision_id: &str,
    ) -> Result<Ending, Error> {
        let (tenant, permit) = self.admit_listener(caller, job, KeyRole::Decide, named.tenant)?;
        limits::required("session", named.session)?;
        limits::required("decision_id", decision_id)?;
        // A wait must not keep its tenant's policies in memory after they are replaced.
        let (name, quota) = (tenant.name.clone(), tenant.quota.clone());
        drop(tenant);
        let name = Name { tenant: &name, session: named.session };
        self.inbox.await_answer(&quota, name, decision_id, &permit).await
    }

    /// Admits a request that stays open. Its permit lasts as long as its key would be admitted.
    fn admit_listener(
        &self,
        caller: &Arc<Caller>,
        job: &Job,
        role: KeyRole,
        named: &str,
    ) -> Result<(Arc<Tenant>, Permit), Error> {
        caller.require(role)?;
        let tenant = self.admit(&self.catalog.current(), caller, named)?;
        // Only a padded request was decoded aside, and it would stay there for as long as it is open.
        if job.is_aside() {
            return Err(Error::invalid("the request is far larger than its fields can be"));
        }
        let (authenticator, caller) = (self.authenticator.clone(), caller.clone());
        let name = tenant.name.clone();
        let permit = move || {
            let caller = authenticator.renew(&caller)?;
            caller.require(role)?;
            if caller.tenant(&name)? != &*name {
                return Err(Error::denied("this key's tenant has changed"));
            }
            Ok(())
        };
        Ok((tenant, Box::new(permit)))
    }
}

//! Telling a caller what its own key permits.

use super::Service;
use crate::service::callers::Caller;
use crate::service::error::Error;
use crate::service::job::Job;

impl Service {
    /// The names of the tenants that a caller may act for, in order. It needs no role.
    pub async fn tenants_in_reach(&self, caller: &Caller, job: &Job) -> Result<Vec<String>, Error> {
        let catalog = self.catalog.current();
        if let Some(own) = &caller.tenant {
            return Ok(if catalog.tenant(own).is_ok() { vec![own.clone()] } else { Vec::new() });
        }
        job.assign_aside(&catalog.baseline().quota, 0).await?;
        let mut names = Vec::from_iter(catalog.tenants().map(|tenant| tenant.name.to_string()));
        names.sort_unstable();
        Ok(names)
    }
}

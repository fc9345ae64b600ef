//! The path of a call, from a caller and a request to a recorded decision.

use std::num::NonZero;
use std::sync::Arc;
use std::time::Instant;

use callgate_engine::session::{CallScope, Name};
use callgate_engine::{Arena, Budget, Judgement, Scratch};
use callgate_proto::v1::{DecideRequest, DecideResponse};
use tonic::Status;

use super::intake::Intake;
use super::offload::Offload;
use super::{convert, limits, status};
use crate::audit::Audit;
use crate::auth::Caller;
use crate::metrics::Metrics;
use crate::sessions::Sessions;
use crate::tenants::{Catalog, Live, Tenant};

/// All that calls share.
pub struct Gate {
    pub(super) policies: Arc<Live>,
    pub(super) sessions: Sessions,
    pub(super) audit: Audit,
    pub(super) metrics: Arc<Metrics>,
    pub(super) intake: Intake,
    pub(super) offload: Offload,
    tenant_rate: Option<NonZero<u32>>,
    started: Instant,
}

impl Gate {
    /// Joins the server's parts. `tenant_rate` is in calls a second.
    pub fn new(
        policies: Arc<Live>,
        sessions: Sessions,
        audit: Audit,
        metrics: Arc<Metrics>,
        tenant_rate: Option<NonZero<u32>>,
    ) -> Self {
        let (intake, offload, started) = (Intake::default(), Offload::default(), Instant::now());
        Self { policies, sessions, audit, metrics, intake, offload, tenant_rate, started }
    }

    /// Finds the tenant that a call is for, and counts the call against that tenant's rate.
    pub(super) fn admit(
        &self,
        catalog: &Catalog,
        caller: &Caller,
        named: &str,
    ) -> Result<Arc<Tenant>, Status> {
        limits::name("tenant", named)?;
        let name = caller.tenant(named)?;
        if name.is_empty() && caller.has_key() && catalog.tenants().len() > 0 {
            // A forgotten field must not skip a tenant's denies.
            return Err(Status::invalid_argument("tenant: required with a key for all tenants"));
        }
        let tenant = catalog.tenant(name)?;
        self.count_call(tenant)?;
        Ok(tenant.clone())
    }

    fn count_call(&self, tenant: &Tenant) -> Result<(), Status> {
        match self.tenant_rate {
            Some(rate) if !tenant.quota.admits(rate, self.started.elapsed()) => {
                Err(Status::resource_exhausted(format!(
                    "this tenant is over its {rate} calls a second"
                )))
            }
            _ => Ok(()),
        }
    }

    /// Decides one call of an admitted tenant.
    pub(super) async fn decide(
        &self,
        caller: &Caller,
        tenant: &Tenant,
        call: &DecideRequest,
    ) -> Result<DecideResponse, Status> {
        let start = Instant::now();
        limits::call(call)?;
        let profile = caller.profile(&call.profile)?;
        let policy = tenant.policy(profile)?;
        let resolved_paths = convert::resolved_paths(call);
        let request = convert::request(call, &resolved_paths).map_err(status::invalid)?;
        caller.require_mode(request.mode, policy)?;

        let (arena, budget) = (Arena::new(), Budget::for_request());
        let judgement =
            Judgement::new(Scratch { arena: &arena, budget: &budget }, policy, &request)
                .map_err(status::invalid)?;
        let scope = CallScope {
            name: Name { tenant: &tenant.name, session: &call.session },
            profile,
            agent: &call.agent,
            turn: &call.turn,
            call_id: &call.call_id,
            request_id: &call.request_id,
            dry_run: call.dry_run,
        };
        let decided = self.sessions.decide(&scope, &judgement).await?;

        self.audit.decision(&caller.name, &scope, &judgement, &decided, policy.revision());
        self.metrics.decided(&decided, start.elapsed());
        Ok(DecideResponse {
            decision_id: decided.id,
            degraded: decided.degraded,
            ..convert::response(decided.decision, policy.revision())
        })
    }
}

//! `DecisionService`.

use std::sync::Arc;
use std::time::Duration;

use callgate_engine::session::{Name, Operation};
use callgate_proto::v1::decision_service_server::DecisionService;
use callgate_proto::v1::{self, batch_result};
use prost::Message;
use tonic::{Request, Response, Status};

use super::{Handler, Reply, limits};
use crate::auth::Role;
use crate::tenants::Tenant;

#[tonic::async_trait]
impl DecisionService for Handler {
    async fn decide(&self, request: Request<v1::DecideRequest>) -> Reply<v1::DecideResponse> {
        let call = request.into_inner();
        let tenant = self.admit(Role::Decide, &call.tenant)?;
        let (this, quota, bytes) = (self.clone(), tenant.quota.clone(), call.encoded_len());
        // Boxed, or each step that passes it on would copy kilobytes.
        let work = Box::pin(async move {
            this.gate.decide(&this.caller, &tenant, &call).await.map(Response::new)
        });
        self.gate.offload.run_if_costly(quota, bytes, work).await
    }

    async fn decide_batch(
        &self,
        request: Request<v1::DecideBatchRequest>,
    ) -> Reply<v1::DecideBatchResponse> {
        self.caller.require(Role::Decide)?;
        let batch = request.into_inner();
        limits::at_most("requests", batch.requests.len(), limits::BATCH_CALLS, "calls")?;
        let bytes = batch.encoded_len() + size_of_val(batch.requests.as_slice());
        let (tenants, quota) = {
            let catalog = self.gate.policies.current();
            let admit =
                |call: &v1::DecideRequest| self.gate.admit(&catalog, &self.caller, &call.tenant);
            let tenants = Vec::from_iter(batch.requests.iter().map(admit));
            let payer = tenants.iter().flatten().next().map_or(catalog.baseline(), Arc::as_ref);
            let quota = payer.quota.clone();
            (tenants, quota)
        };

        let this = self.clone();
        let work = async move {
            let mut results = Vec::with_capacity(tenants.len());
            for (call, tenant) in batch.requests.iter().zip(tenants) {
                let decided = async { this.gate.decide(&this.caller, &*tenant?, call).await };
                results.push(this.batch_result(decided.await));
            }
            Ok(Response::new(v1::DecideBatchResponse { results }))
        };
        self.gate.offload.run(&quota, bytes, work).await
    }

    async fn grant(&self, request: Request<v1::GrantRequest>) -> Reply<v1::GrantResponse> {
        let request = request.into_inner();
        let tenant = self.admit(Role::Grant, &request.tenant)?;
        let (this, quota, bytes) = (self.clone(), tenant.quota.clone(), request.encoded_len());
        let work = async move {
            let v1::GrantRequest { session, grants, ttl, actor, .. } = &request;
            let grants = Vec::from_iter(grants.iter().map(|each| (&*each.tool, &*each.pattern)));
            let ttl = ttl.map(Duration::try_from).transpose();
            let ttl = ttl.map_err(|_| Status::invalid_argument("ttl: must be positive"))?;
            let operation = Operation::Grant { grants: &grants, ttl, actor };
            let grant_ids = this.run(&tenant, session, actor, &operation).await?;
            Ok(Response::new(v1::GrantResponse { grant_ids }))
        };
        self.gate.offload.run_if_costly(quota, bytes, work).await
    }

    async fn resolve(&self, request: Request<v1::ResolveRequest>) -> Reply<v1::ResolveResponse> {
        let v1::ResolveRequest { tenant, session, decision_id, approved, actor, note } =
            request.get_ref();
        let tenant = self.admit(Role::Grant, tenant)?;
        limits::required("decision_id", decision_id)?;
        let operation = Operation::Resolve { decision_id, approved: *approved, note };
        self.run(&tenant, session, actor, &operation).await?;
        Ok(Response::new(v1::ResolveResponse {}))
    }

    async fn reset_turn(
        &self,
        request: Request<v1::ResetTurnRequest>,
    ) -> Reply<v1::ResetTurnResponse> {
        let v1::ResetTurnRequest { tenant, session, agent } = request.get_ref();
        let tenant = self.admit(Role::Decide, tenant)?;
        limits::name("agent", agent)?;
        self.run(&tenant, session, "", &Operation::ResetTurn { agent }).await?;
        Ok(Response::new(v1::ResetTurnResponse {}))
    }

    async fn list_grants(
        &self,
        request: Request<v1::ListGrantsRequest>,
    ) -> Reply<v1::ListGrantsResponse> {
        let v1::ListGrantsRequest { tenant, session } = request.get_ref();
        let tenant = self.admit(Role::Grant, tenant)?;
        let grants = self.gate.sessions.grants(name(&tenant, session)?).await?;
        let grants = grants.into_iter().map(|grant| v1::ActiveGrant {
            id: grant.id,
            tool: grant.tool,
            pattern: grant.pattern,
            actor: grant.actor,
            expire_time: grant.expires.map(Into::into),
        });
        Ok(Response::new(v1::ListGrantsResponse { grants: grants.collect() }))
    }

    async fn revoke_grant(
        &self,
        request: Request<v1::RevokeGrantRequest>,
    ) -> Reply<v1::RevokeGrantResponse> {
        let v1::RevokeGrantRequest { tenant, session, grant_id, actor } = request.get_ref();
        let tenant = self.admit(Role::Grant, tenant)?;
        limits::required("grant_id", grant_id)?;
        self.run(&tenant, session, actor, &Operation::Revoke { grant_id }).await?;
        Ok(Response::new(v1::RevokeGrantResponse {}))
    }

    async fn end_session(
        &self,
        request: Request<v1::EndSessionRequest>,
    ) -> Reply<v1::EndSessionResponse> {
        let v1::EndSessionRequest { tenant, session } = request.get_ref();
        let tenant = self.admit(Role::Decide, tenant)?;
        let name = name(&tenant, session)?;
        self.gate.sessions.end(name).await?;
        self.gate.audit.ended(self.by("")?, name);
        Ok(Response::new(v1::EndSessionResponse {}))
    }
}

impl Handler {
    fn admit(&self, role: Role, tenant: &str) -> Result<Arc<Tenant>, Status> {
        self.caller.require(role)?;
        self.gate.admit(&self.gate.policies.current(), &self.caller, tenant)
    }

    /// Changes a session, and returns the ids of any grants made.
    async fn run(
        &self,
        tenant: &Tenant,
        session: &str,
        actor: &str,
        operation: &Operation<'_>,
    ) -> Result<Vec<String>, Status> {
        let (by, name) = (self.by(actor)?, name(tenant, session)?);
        let grant_ids = self.gate.sessions.run(name, operation).await?;
        self.gate.audit.command(by, name, operation, &grant_ids);
        Ok(grant_ids)
    }

    fn batch_result(&self, decided: Result<v1::DecideResponse, Status>) -> v1::BatchResult {
        let result = match decided {
            Ok(decision) => batch_result::Result::Decision(decision),
            Err(status) => {
                self.gate.metrics.failed(status.code());
                let (code, message) = (status.code().into(), status.message().into());
                batch_result::Result::Error(v1::BatchError { code, message })
            }
        };
        v1::BatchResult { result: Some(result) }
    }
}

fn name<'a>(tenant: &'a Tenant, session: &'a str) -> Result<Name<'a>, Status> {
    limits::required("session", session)?;
    Ok(Name { tenant: &tenant.name, session })
}

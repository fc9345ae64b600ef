//! `DecisionService`.

use std::time::Duration;

use callgate_engine::session::Operation;
use callgate_proto::v1;
use callgate_proto::v1::decision_service_server::DecisionService;
use tonic::{Request, Response, Status};

use super::long_calls::LongCall;
use super::{Rpc, RpcResult, convert, inbox};
use crate::service::SessionRef;

#[tonic::async_trait]
impl DecisionService for Rpc {
    async fn decide(&self, request: Request<v1::DecideRequest>) -> RpcResult<v1::DecideResponse> {
        let call = convert::call(request.into_inner())?;
        let reply = self.service.decide(&self.caller, &self.job, &call).await?;
        Ok(Response::new(convert::response(reply)))
    }

    async fn decide_batch(
        &self,
        request: Request<v1::DecideBatchRequest>,
    ) -> RpcResult<v1::DecideBatchResponse> {
        let calls = request.into_inner().requests.into_iter().map(convert::call);
        let results = self.service.decide_batch(&self.caller, &self.job, calls).await?;
        let results = results.into_iter().map(convert::batch_result).collect();
        Ok(Response::new(v1::DecideBatchResponse { results }))
    }

    async fn grant(&self, request: Request<v1::GrantRequest>) -> RpcResult<v1::GrantResponse> {
        let v1::GrantRequest { tenant, session, grants, ttl, actor } = request.get_ref();
        let grants = Vec::from_iter(grants.iter().map(|each| (&*each.tool, &*each.pattern)));
        let ttl = ttl.map(Duration::try_from).transpose();
        let ttl = ttl.map_err(|_| Status::invalid_argument("ttl: must be positive"))?;
        let operation = Operation::Grant { grants: &grants, ttl, actor };
        let grant_ids = self.change(SessionRef { tenant, session }, actor, operation).await?;
        Ok(Response::new(v1::GrantResponse { grant_ids }))
    }

    async fn resolve(
        &self,
        request: Request<v1::ResolveRequest>,
    ) -> RpcResult<v1::ResolveResponse> {
        let v1::ResolveRequest { tenant, session, decision_id, approved, actor, note } =
            request.get_ref();
        let operation = Operation::Resolve { decision_id, approved: *approved, note };
        self.change(SessionRef { tenant, session }, actor, operation).await?;
        Ok(Response::new(v1::ResolveResponse {}))
    }

    async fn record_run(
        &self,
        request: Request<v1::RecordRunRequest>,
    ) -> RpcResult<v1::RecordRunResponse> {
        let v1::RecordRunRequest { tenant, session, decision_id, actor } = request.get_ref();
        let operation = Operation::RecordRun { decision_id };
        self.change(SessionRef { tenant, session }, actor, operation).await?;
        Ok(Response::new(v1::RecordRunResponse {}))
    }

    async fn describe_caller(
        &self,
        _: Request<v1::DescribeCallerRequest>,
    ) -> RpcResult<v1::DescribeCallerResponse> {
        let caller = &self.caller;
        Ok(Response::new(v1::DescribeCallerResponse {
            key: caller.name.clone(),
            roles: caller.roles.iter().map(|role| role.name().into()).collect(),
            // In protobuf, what is not given is empty.
            tenant: caller.tenant.clone().unwrap_or_default(),
            profile: caller.profile.clone().unwrap_or_default(),
            tenants: self.service.tenants_in_reach(caller, &self.job).await?,
        }))
    }

    async fn reset_turn(
        &self,
        request: Request<v1::ResetTurnRequest>,
    ) -> RpcResult<v1::ResetTurnResponse> {
        let v1::ResetTurnRequest { tenant, session, agent } = request.get_ref();
        self.change(SessionRef { tenant, session }, "", Operation::ResetTurn { agent }).await?;
        Ok(Response::new(v1::ResetTurnResponse {}))
    }

    async fn list_grants(
        &self,
        request: Request<v1::ListGrantsRequest>,
    ) -> RpcResult<v1::ListGrantsResponse> {
        let v1::ListGrantsRequest { tenant, session } = request.get_ref();
        let session = SessionRef { tenant, session };
        let grants = self.service.list_grants(&self.caller, &self.job, session).await?;
        let grants = grants.into_iter().map(convert::active_grant).collect();
        Ok(Response::new(v1::ListGrantsResponse { grants }))
    }

    async fn revoke_grant(
        &self,
        request: Request<v1::RevokeGrantRequest>,
    ) -> RpcResult<v1::RevokeGrantResponse> {
        let v1::RevokeGrantRequest { tenant, session, grant_id, actor } = request.get_ref();
        self.change(SessionRef { tenant, session }, actor, Operation::Revoke { grant_id }).await?;
        Ok(Response::new(v1::RevokeGrantResponse {}))
    }

    async fn start_session(
        &self,
        request: Request<v1::StartSessionRequest>,
    ) -> RpcResult<v1::StartSessionResponse> {
        let v1::StartSessionRequest { tenant, session } = request.get_ref();
        self.change(SessionRef { tenant, session }, "", Operation::Start).await?;
        Ok(Response::new(v1::StartSessionResponse {}))
    }

    async fn end_session(
        &self,
        request: Request<v1::EndSessionRequest>,
    ) -> RpcResult<v1::EndSessionResponse> {
        let v1::EndSessionRequest { tenant, session } = request.get_ref();
        self.service.end_session(&self.caller, &self.job, SessionRef { tenant, session }).await?;
        Ok(Response::new(v1::EndSessionResponse {}))
    }

    async fn list_asks(
        &self,
        request: Request<v1::ListAsksRequest>,
    ) -> RpcResult<v1::ListAsksResponse> {
        let v1::ListAsksRequest { tenant, page_size, page_token } = request.get_ref();
        let size = *page_size as usize;
        let page =
            self.service.list_asks(&self.caller, &self.job, tenant, size, page_token).await?;
        Ok(Response::new(inbox::page(page)))
    }

    type WatchAsksStream = inbox::Updates;

    async fn watch_asks(
        &self,
        request: Request<v1::WatchAsksRequest>,
    ) -> RpcResult<inbox::Updates> {
        let place = LongCall::enter(self.long_calls.as_ref())?;
        let tenant = &request.get_ref().tenant;
        let watch = self.service.watch_asks(&self.caller, &self.job, tenant).await?;
        Ok(Response::new(inbox::updates(watch, place)))
    }

    async fn await_answer(
        &self,
        request: Request<v1::AwaitAnswerRequest>,
    ) -> RpcResult<v1::AwaitAnswerResponse> {
        let _place = LongCall::enter(self.long_calls.as_ref())?;
        let v1::AwaitAnswerRequest { tenant, session, decision_id } = request.get_ref();
        let session = SessionRef { tenant, session };
        let ending =
            self.service.await_answer(&self.caller, &self.job, session, decision_id).await?;
        Ok(Response::new(v1::AwaitAnswerResponse { state: inbox::state(ending).into() }))
    }
}

impl Rpc {
    async fn change(
        &self,
        session: SessionRef<'_>,
        actor: &str,
        operation: Operation<'_>,
    ) -> Result<Vec<String>, Status> {
        Ok(self.service.change_session(&self.caller, &self.job, session, actor, &operation).await?)
    }
}

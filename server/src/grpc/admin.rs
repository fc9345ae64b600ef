//! `AdminService`.

use callgate_engine::format::Diagnostic;
use callgate_proto::v1;
use callgate_proto::v1::admin_service_server::AdminService;
use tonic::{Request, Response};

use super::{Rpc, RpcResult};
use crate::service::tenants::{LoadState, PolicyFile};
use crate::service::{DeleteTenant, PutTenant, TenantReport, UploadedFile};

#[tonic::async_trait]
impl AdminService for Rpc {
    async fn list_tenants(
        &self,
        request: Request<v1::ListTenantsRequest>,
    ) -> RpcResult<v1::ListTenantsResponse> {
        let v1::ListTenantsRequest { page_size, page_token } = request.into_inner();
        let Self { service, caller, job, .. } = self;
        let page = service.list_tenants(caller, job, page_size as usize, &page_token).await?;
        Ok(Response::new(v1::ListTenantsResponse {
            tenants: page.tenants.into_iter().map(tenant).collect(),
            next_page_token: page.next_page_token,
            baseline: page.baseline.map(tenant),
        }))
    }

    async fn get_tenant(
        &self,
        request: Request<v1::GetTenantRequest>,
    ) -> RpcResult<v1::GetTenantResponse> {
        let name = &request.get_ref().tenant;
        let (report, files) = self.service.get_tenant(&self.caller, &self.job, name).await?;
        let file = |UploadedFile { path, content }| v1::PolicyFile { path, content };
        let files = files.into_iter().map(file).collect();
        Ok(Response::new(v1::GetTenantResponse { tenant: Some(tenant(report)), files }))
    }

    async fn inspect_tenant(
        &self,
        request: Request<v1::InspectTenantRequest>,
    ) -> RpcResult<v1::InspectTenantResponse> {
        let name = &request.get_ref().tenant;
        let inspection = self.service.inspect_tenant(&self.caller, &self.job, name).await?;
        let file = |PolicyFile { name, text }| v1::PolicyFile { path: name, content: text };
        Ok(Response::new(v1::InspectTenantResponse {
            tenant: Some(tenant(inspection.tenant)),
            files: inspection.files.into_iter().map(file).collect(),
            findings: diagnostics(inspection.findings),
        }))
    }

    async fn validate_tenant(
        &self,
        request: Request<v1::ValidateTenantRequest>,
    ) -> RpcResult<v1::ValidateTenantResponse> {
        let v1::ValidateTenantRequest { tenant, files } = request.into_inner();
        let Self { service, caller, job, .. } = self;
        let validation = service.validate_tenant(caller, job, &tenant, uploaded(files)).await?;
        Ok(Response::new(v1::ValidateTenantResponse {
            valid: validation.is_valid,
            errors: diagnostics(validation.errors),
            warnings: diagnostics(validation.warnings),
            findings: diagnostics(validation.findings),
        }))
    }

    async fn put_tenant(
        &self,
        request: Request<v1::PutTenantRequest>,
    ) -> RpcResult<v1::PutTenantResponse> {
        let request = request.into_inner();
        let put = PutTenant {
            tenant: request.tenant,
            files: uploaded(request.files),
            expected_revision: request.expected_revision,
            actor: request.actor,
            allow_warnings: request.allow_warnings,
        };
        let (report, findings) = self.service.put_tenant(&self.caller, &self.job, put).await?;
        let findings = diagnostics(findings);
        Ok(Response::new(v1::PutTenantResponse { tenant: Some(tenant(report)), findings }))
    }

    async fn delete_tenant(
        &self,
        request: Request<v1::DeleteTenantRequest>,
    ) -> RpcResult<v1::DeleteTenantResponse> {
        let v1::DeleteTenantRequest { tenant, expected_revision, actor } = request.into_inner();
        let delete = DeleteTenant { tenant, expected_revision, actor };
        self.service.delete_tenant(&self.caller, &self.job, delete).await?;
        Ok(Response::new(v1::DeleteTenantResponse {}))
    }

    async fn end_tenant_sessions(
        &self,
        request: Request<v1::EndTenantSessionsRequest>,
    ) -> RpcResult<v1::EndTenantSessionsResponse> {
        let v1::EndTenantSessionsRequest { tenant, actor } = request.get_ref();
        self.service.end_tenant_sessions(&self.caller, &self.job, tenant, actor).await?;
        Ok(Response::new(v1::EndTenantSessionsResponse {}))
    }
}

fn uploaded(files: Vec<v1::PolicyFile>) -> Vec<UploadedFile> {
    let file = |v1::PolicyFile { path, content }| UploadedFile { path, content };
    files.into_iter().map(file).collect()
}

fn tenant(from: TenantReport) -> v1::Tenant {
    let state = match from.state {
        LoadState::Loaded => v1::LoadState::Loaded,
        LoadState::Stale => v1::LoadState::Stale,
        LoadState::Failed => v1::LoadState::Failed,
    };
    v1::Tenant {
        name: from.name,
        revision: from.revision,
        state: state.into(),
        policy_revision: from.policy_revision,
        profiles: from.profiles,
        errors: diagnostics(from.errors),
        warnings: diagnostics(from.warnings),
    }
}

fn diagnostics(all: Vec<Diagnostic>) -> Vec<v1::Diagnostic> {
    all.into_iter().map(diagnostic).collect()
}

/// In protobuf, what is not given is zero or empty.
fn diagnostic(from: Diagnostic) -> v1::Diagnostic {
    let (line, column) = from.position.unwrap_or((0, 0));
    v1::Diagnostic {
        file: from.file,
        line: line as u32,
        column: column as u32,
        message: from.message,
        help: from.help.unwrap_or_default(),
    }
}

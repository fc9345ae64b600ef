//! `AdminService`.

use callgate_engine::Budget;
use callgate_engine::format::Diagnostic;
use callgate_engine::session::Name;
use callgate_proto::v1;
use callgate_proto::v1::admin_service_server::AdminService;
use prost::Message;
use tonic::{Request, Response, Status};

use super::{Handler, Reply};
use crate::auth::Role;
use crate::tenants::{LoadState, Stored, Tenant, check_name, findings};

/// Enough to work from, and few enough that a list of tenants fits in a reply.
const MOST_DIAGNOSTICS: usize = 100;

#[tonic::async_trait]
impl AdminService for Handler {
    async fn list_tenants(
        &self,
        request: Request<v1::ListTenantsRequest>,
    ) -> Reply<v1::ListTenantsResponse> {
        self.caller.require(Role::Admin)?;
        let own = self.caller.tenant("")?.to_owned();
        self.off_thread(own, request, async |this, own, request: v1::ListTenantsRequest| {
            let catalog = this.gate.policies.current();
            let visible = |tenant: &&Tenant| own.is_empty() || *tenant.name == own;
            let remaining = |tenant: &&Tenant| *tenant.name > *request.page_token;
            let mut tenants = Vec::from_iter(catalog.tenants().filter(visible).filter(remaining));
            tenants.sort_by_key(|tenant| &tenant.name);
            let mut next_page_token = String::new();
            if (1..tenants.len()).contains(&(request.page_size as usize)) {
                tenants.truncate(request.page_size as usize);
                next_page_token.extend(tenants.last().map(|last| &*last.name));
            }
            Ok(v1::ListTenantsResponse {
                tenants: tenants.into_iter().map(describe).collect(),
                next_page_token,
                baseline: own.is_empty().then(|| describe(catalog.baseline())),
            })
        })
        .await
    }

    async fn get_tenant(
        &self,
        request: Request<v1::GetTenantRequest>,
    ) -> Reply<v1::GetTenantResponse> {
        let name = self.managed(&request.get_ref().tenant)?;
        self.off_thread(name, request, async |this, name, _| {
            let (tenant, stored) = this.gate.policies.get(&name)?;
            let files = stored.all_files().map(|file| v1::PolicyFile {
                path: file.path_in_tenant().into(),
                content: file.text.clone(),
            });
            let mut files = Vec::from_iter(files);
            files.sort_by(|a, b| a.path.cmp(&b.path));
            Ok(v1::GetTenantResponse { tenant: Some(describe(&tenant)), files })
        })
        .await
    }

    async fn validate_tenant(
        &self,
        request: Request<v1::ValidateTenantRequest>,
    ) -> Reply<v1::ValidateTenantResponse> {
        let name = self.managed(&request.get_ref().tenant)?;
        self.off_thread(name, request, async |this, name, request: v1::ValidateTenantRequest| {
            let upload = upload(&name, request.files);
            let tenant = this.gate.policies.current().compile(&name, &upload);
            let v1::Tenant { errors, mut warnings, .. } = describe(&tenant);
            if !errors.is_empty() {
                // These would be about the files that are in force now.
                warnings.clear();
            }
            let valid = errors.is_empty() && warnings.is_empty();
            let findings = diagnostics(&findings(&tenant, &upload, &Budget::for_policy()));
            Ok(v1::ValidateTenantResponse { valid, errors, warnings, findings })
        })
        .await
    }

    async fn put_tenant(
        &self,
        request: Request<v1::PutTenantRequest>,
    ) -> Reply<v1::PutTenantResponse> {
        let name = self.managed(&request.get_ref().tenant)?;
        self.off_thread(name, request, async |this, name, request: v1::PutTenantRequest| {
            let (by, upload) = (this.by(&request.actor)?, upload(&name, request.files));
            let expected = request.expected_revision.as_deref();
            let tenant =
                this.gate.policies.put(by, &name, &upload, expected, request.allow_warnings)?;
            let findings = diagnostics(&findings(&tenant, &upload, &Budget::for_policy()));
            Ok(v1::PutTenantResponse { tenant: Some(describe(&tenant)), findings })
        })
        .await
    }

    async fn delete_tenant(
        &self,
        request: Request<v1::DeleteTenantRequest>,
    ) -> Reply<v1::DeleteTenantResponse> {
        let name = self.managed(&request.get_ref().tenant)?;
        self.off_thread(name, request, async |this, name, request: v1::DeleteTenantRequest| {
            let expected = request.expected_revision.as_deref();
            this.gate.policies.delete(this.by(&request.actor)?, &name, expected)?;
            // A task of its own, so that hanging up leaves no grants to a later tenant of this name.
            let ended = tokio::spawn(async move { this.end_sessions(&name, &request.actor).await });
            ended.await.unwrap_or_else(|_| Err(super::status::crashed())).map_err(|status| {
                let message = "the tenant is deleted, but call EndTenantSessions for its sessions";
                Status::new(status.code(), format!("{message}: {}", status.message()))
            })?;
            Ok(v1::DeleteTenantResponse {})
        })
        .await
    }

    async fn end_tenant_sessions(
        &self,
        request: Request<v1::EndTenantSessionsRequest>,
    ) -> Reply<v1::EndTenantSessionsResponse> {
        let name = self.managed(&request.get_ref().tenant)?;
        self.off_thread(name, request, async |this, name, request: v1::EndTenantSessionsRequest| {
            this.end_sessions(&name, &request.actor).await?;
            // Sessions may outlive their tenant, but a mistyped name must not pass for success.
            this.gate.policies.current().tenant(&name)?;
            Ok(v1::EndTenantSessionsResponse {})
        })
        .await
    }
}

impl Handler {
    /// The name of the tenant that an admin call is about, which need not exist.
    fn managed(&self, named: &str) -> Result<String, Status> {
        self.caller.require(Role::Admin)?;
        let name = self.caller.tenant(named)?;
        check_name(name)
            .map_err(|problem| Status::invalid_argument(format!("tenant: {problem}")))?;
        Ok(name.into())
    }

    /// Runs work that compiles or touches the disk, within the quota of the tenant it is about.
    async fn off_thread<M: Message, T: Send + 'static, Work>(
        &self,
        tenant: String,
        request: Request<M>,
        work: impl FnOnce(Self, String, M) -> Work,
    ) -> Reply<T>
    where
        Work: Future<Output = Result<T, Status>> + Send + 'static,
    {
        let quota = {
            let catalog = self.gate.policies.current();
            catalog
                .tenant(&tenant)
                .map_or(&catalog.baseline().quota, |tenant| &tenant.quota)
                .clone()
        };
        let bytes = request.get_ref().encoded_len();
        let work = work(self.clone(), tenant, request.into_inner());
        self.gate.offload.run(&quota, bytes, work).await.map(Response::new)
    }

    async fn end_sessions(&self, tenant: &str, actor: &str) -> Result<(), Status> {
        let by = self.by(actor)?;
        self.gate.sessions.end_tenant(tenant).await?;
        self.gate.audit.ended(by, Name { tenant, session: "" });
        Ok(())
    }
}

fn upload(tenant: &str, files: Vec<v1::PolicyFile>) -> Stored {
    Stored::from_upload(tenant, files.into_iter().map(|file| (file.path, file.content)).collect())
}

fn describe(tenant: &Tenant) -> v1::Tenant {
    let state = match tenant.state() {
        LoadState::Loaded => v1::LoadState::Loaded,
        LoadState::Stale => v1::LoadState::Stale,
        LoadState::Failed => v1::LoadState::Failed,
    };
    v1::Tenant {
        name: tenant.name.to_string(),
        revision: tenant.revision.clone(),
        state: state.into(),
        policy_revision: tenant.policy_revision("").into(),
        profiles: tenant.profiles().map(Into::into).collect(),
        errors: diagnostics(&tenant.errors),
        warnings: diagnostics(tenant.warnings()),
    }
}

fn diagnostics<'a>(all: impl IntoIterator<Item = &'a Diagnostic>) -> Vec<v1::Diagnostic> {
    all.into_iter().take(MOST_DIAGNOSTICS).map(diagnostic).collect()
}

/// Its texts quote rules of any length, so they are cut to keep the reply within a client's limit.
fn diagnostic(from: &Diagnostic) -> v1::Diagnostic {
    let (line, column) = from.position.unwrap_or_default();
    v1::Diagnostic {
        file: from.file.clone(),
        line: line as u32,
        column: column as u32,
        message: format!("{:.2000}", from.message),
        help: format!("{:.2000}", from.help.as_deref().unwrap_or("")),
    }
}

//! An agent's side of a session.

use std::sync::Arc;
use std::time::Duration;

use callgate_proto::v1::decision_service_client::DecisionServiceClient;
use callgate_proto::v1::*;
use tonic::Status;
use tonic::transport::Channel;

use crate::support::{Folder, Server, bash};

/// `pytest` is allowed, `git push` a firm ask, `kubectl` denied, and the rest a soft ask.
pub fn policies() -> Arc<Folder> {
    let policy = r#"{"permission": {"bash": {
        "*": "ask", "pytest *": "allow", "git push *": "ask", "kubectl *": "deny"
    }}}"#;
    Arc::new(Folder::with(&[("policy.json", policy), ("tenants/acme/", ""), ("tenants/zeta/", "")]))
}

/// Calls one server in one session.
#[derive(Clone)]
pub struct Agent {
    pub client: DecisionServiceClient<Channel>,
    tenant: String,
    session: String,
}

impl Agent {
    /// The session `s` of the tenant `acme`.
    pub fn of(server: &Server) -> Self {
        Self { client: server.decisions(), tenant: "acme".into(), session: "s".into() }
    }

    pub fn tenant(&self, tenant: &str) -> Self {
        Self { tenant: tenant.into(), ..self.clone() }
    }

    pub fn session(&self, session: &str) -> Self {
        Self { session: session.into(), ..self.clone() }
    }

    pub fn request(&self, command: &str) -> DecideRequest {
        DecideRequest { session: self.session.clone(), ..bash(&self.tenant, command) }
    }

    pub async fn send(&self, request: DecideRequest) -> Result<DecideResponse, Status> {
        Ok(self.client.clone().decide(request).await?.into_inner())
    }

    pub async fn send_batch(
        &self,
        requests: Vec<DecideRequest>,
    ) -> Vec<Result<DecideResponse, Status>> {
        let reply = self.client.clone().decide_batch(DecideBatchRequest { requests }).await;
        let read = |item: BatchResult| match item.result.unwrap() {
            batch_result::Result::Decision(decision) => Ok(decision),
            batch_result::Result::Error(error) => {
                Err(Status::new(error.code.into(), error.message))
            }
        };
        reply.unwrap().into_inner().results.into_iter().map(read).collect()
    }

    /// A `git push`, which asks.
    pub fn push_request(&self, call_id: &str, request_id: &str) -> DecideRequest {
        let (call_id, request_id) = (call_id.into(), request_id.into());
        DecideRequest { call_id, request_id, ..self.request("git push") }
    }

    pub async fn push(&self, call_id: &str, request_id: &str) -> Result<DecideResponse, Status> {
        self.send(self.push_request(call_id, request_id)).await
    }

    pub async fn try_decide(&self, command: &str) -> Result<DecideResponse, Status> {
        self.send(self.request(command)).await
    }

    pub async fn decide(&self, command: &str) -> DecideResponse {
        self.try_decide(command).await.unwrap()
    }

    /// The verdict of a call that must not be degraded.
    pub async fn verdict(&self, command: &str) -> Verdict {
        let reply = self.decide(command).await;
        assert!(!reply.degraded);
        reply.verdict()
    }

    pub async fn grant(&self, pattern: &str) -> Result<String, Status> {
        Ok(self.grant_all(&[pattern], None).await?.remove(0))
    }

    pub async fn grant_all(
        &self,
        patterns: &[&str],
        ttl: Option<Duration>,
    ) -> Result<Vec<String>, Status> {
        self.grant_for("bash", patterns, ttl).await
    }

    /// Makes grants of 8 KB each. Twenty nearly fill a MiB.
    pub async fn grant_large(
        &self,
        count: usize,
        ttl: Option<Duration>,
    ) -> Result<Vec<String>, Status> {
        let patterns = Vec::from_iter((0..count).map(|n| format!("{n} {}", "x".repeat(8000))));
        self.grant_all(&Vec::from_iter(patterns.iter().map(String::as_str)), ttl).await
    }

    pub async fn grant_for(
        &self,
        tool: &str,
        patterns: &[&str],
        ttl: Option<Duration>,
    ) -> Result<Vec<String>, Status> {
        let (tenant, session) = self.name();
        let grant = |pattern: &&str| NewGrant { tool: tool.into(), pattern: (*pattern).into() };
        let grants = patterns.iter().map(grant).collect();
        let ttl = ttl.map(|ttl| ttl.try_into().unwrap());
        let request = GrantRequest { tenant, session, grants, ttl, actor: "operator".into() };
        Ok(self.client.clone().grant(request).await?.into_inner().grant_ids)
    }

    pub async fn grants(&self) -> Result<Vec<ActiveGrant>, Status> {
        let (tenant, session) = self.name();
        let request = ListGrantsRequest { tenant, session };
        Ok(self.client.clone().list_grants(request).await?.into_inner().grants)
    }

    pub async fn revoke(&self, id: &str) -> Result<(), Status> {
        let ((tenant, session), actor) = (self.name(), "operator".into());
        let request = RevokeGrantRequest { tenant, session, grant_id: id.into(), actor };
        self.client.clone().revoke_grant(request).await.map(drop)
    }

    pub async fn resolve(&self, id: &str, approved: bool) -> Result<(), Status> {
        self.resolve_with_note(id, approved, "").await
    }

    pub async fn resolve_with_note(
        &self,
        id: &str,
        approved: bool,
        note: &str,
    ) -> Result<(), Status> {
        let ((tenant, session), actor) = (self.name(), "operator".into());
        let request = ResolveRequest {
            tenant,
            session,
            decision_id: id.into(),
            approved,
            actor,
            note: note.into(),
        };
        self.client.clone().resolve(request).await.map(drop)
    }

    pub async fn record_run(&self, id: &str) -> Result<(), Status> {
        let ((tenant, session), actor) = (self.name(), "operator".into());
        let request = RecordRunRequest { tenant, session, decision_id: id.into(), actor };
        self.client.clone().record_run(request).await.map(drop)
    }

    pub async fn reset_turn(&self) -> Result<(), Status> {
        let (tenant, session) = self.name();
        let request = ResetTurnRequest { tenant, session, agent: String::new() };
        self.client.clone().reset_turn(request).await.map(drop)
    }

    pub async fn start(&self) -> Result<(), Status> {
        let (tenant, session) = self.name();
        self.client.clone().start_session(StartSessionRequest { tenant, session }).await.map(drop)
    }

    pub async fn end(&self) -> Result<(), Status> {
        let (tenant, session) = self.name();
        self.client.clone().end_session(EndSessionRequest { tenant, session }).await.map(drop)
    }

    pub fn name(&self) -> (String, String) {
        (self.tenant.clone(), self.session.clone())
    }
}

//! Operations on one session. They copy or free as much as it holds, so they all run aside.

use std::sync::Arc;

use callgate_engine::session::{Grant, Name, Operation};

use super::{Service, author};
use crate::service::callers::{Caller, KeyRole};
use crate::service::error::{Error, ErrorKind};
use crate::service::job::Job;
use crate::service::limits;
use crate::service::tenants::Tenant;

/// A session as a request names it. An empty `tenant` is the key's own.
#[derive(Clone, Copy)]
pub struct SessionRef<'a> {
    pub tenant: &'a str,
    pub session: &'a str,
}

impl Service {
    /// Starts a session, grants, revokes, answers an ask or resets a turn. It returns the ids of any
    /// grants made.
    pub async fn change_session(
        &self,
        caller: &Caller,
        job: &Job,
        named: SessionRef<'_>,
        actor: &str,
        operation: &Operation<'_>,
    ) -> Result<Vec<String>, Error> {
        let role = match operation {
            // None of these lets a call through.
            Operation::Start | Operation::RecordRun { .. } | Operation::ResetTurn { .. } => {
                KeyRole::Decide
            }
            _ => KeyRole::Grant,
        };
        let tenant = self.open_session(caller, job, role, named, bytes_of(operation)).await?;
        match *operation {
            Operation::Start | Operation::Grant { .. } => {}
            Operation::Revoke { grant_id } => limits::required("grant_id", grant_id)?,
            Operation::Resolve { decision_id, .. } | Operation::RecordRun { decision_id } => {
                limits::required("decision_id", decision_id)?
            }
            Operation::ResetTurn { agent } => limits::name("agent", agent)?,
        }
        let author = author(caller, actor)?;
        let name = Name { tenant: &tenant.name, session: named.session };
        let result = self.sessions.run(job, name, operation).await;
        if let (Operation::Resolve { decision_id, .. }, Err(error)) = (operation, &result)
            && matches!(error.kind, ErrorKind::NotFound | ErrorKind::FailedPrecondition)
        {
            // An ask that takes no answer must not stay before the reviewers.
            let _ = self.inbox.reconcile(job, name, decision_id).await;
        }
        let grant_ids = result?;
        self.audit.operation(author, name, operation, &grant_ids);
        match *operation {
            Operation::Resolve { decision_id, approved, .. } => {
                self.inbox.answered(name, decision_id, approved).await?;
            }
            Operation::RecordRun { decision_id } => {
                self.inbox.answered(name, decision_id, true).await?;
            }
            _ => {}
        }
        Ok(grant_ids)
    }

    /// A session's live grants, oldest first.
    pub async fn list_grants(
        &self,
        caller: &Caller,
        job: &Job,
        named: SessionRef<'_>,
    ) -> Result<Vec<Grant>, Error> {
        let tenant = self.open_session(caller, job, KeyRole::Grant, named, 0).await?;
        self.sessions.grants(job, Name { tenant: &tenant.name, session: named.session }).await
    }

    pub async fn end_session(
        &self,
        caller: &Caller,
        job: &Job,
        named: SessionRef<'_>,
    ) -> Result<(), Error> {
        let tenant = self.open_session(caller, job, KeyRole::Decide, named, 0).await?;
        let name = Name { tenant: &tenant.name, session: named.session };
        self.sessions.end(job, name).await?;
        self.audit.ended(author(caller, "")?, name);
        self.inbox.session_ended(name).await
    }

    /// Admits a request of `bytes` about a session, and moves it aside.
    async fn open_session(
        &self,
        caller: &Caller,
        job: &Job,
        role: KeyRole,
        named: SessionRef<'_>,
        bytes: usize,
    ) -> Result<Arc<Tenant>, Error> {
        caller.require(role)?;
        let tenant = self.admit(&self.catalog.current(), caller, named.tenant)?;
        limits::required("session", named.session)?;
        job.assign_aside(&tenant.quota, bytes).await?;
        Ok(tenant)
    }
}

fn bytes_of(operation: &Operation<'_>) -> usize {
    match *operation {
        Operation::Start => 0,
        Operation::Grant { grants, actor, .. } => {
            let texts = grants.iter().map(|(tool, pattern)| tool.len() + pattern.len());
            size_of_val(grants) + actor.len() + texts.sum::<usize>()
        }
        Operation::Revoke { grant_id } => grant_id.len(),
        Operation::Resolve { decision_id, note, .. } => decision_id.len() + note.len(),
        Operation::RecordRun { decision_id } => decision_id.len(),
        Operation::ResetTurn { agent } => agent.len(),
    }
}

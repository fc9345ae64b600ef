//! Deciding one call.

use std::time::{Instant, SystemTime};

use callgate_engine::Mode;
use callgate_engine::session::{CallScope, Decided};

use super::Service;
use crate::service::call::{Call, CallReply};
use crate::service::callers::{Caller, KeyRole};
use crate::service::decide::Decider;
use crate::service::error::Error;
use crate::service::inbox::Review;
use crate::service::job::Job;
use crate::service::tenants::Tenant;

/// What a call costs besides its budget: it is converted, hashed, given an id and counted.
pub(super) const CALL_STEPS: usize = 2000;

impl Service {
    pub async fn decide(
        &self,
        caller: &Caller,
        job: &Job,
        call: &Call,
    ) -> Result<CallReply, Error> {
        caller.require(KeyRole::Decide)?;
        let tenant = self.admit(&self.catalog.current(), caller, &call.tenant)?;
        job.assign(&tenant.quota, call.bytes()).await?;
        self.decide_admitted(caller, job, &tenant, call).await
    }

    pub(super) async fn decide_admitted(
        &self,
        caller: &Caller,
        job: &Job,
        tenant: &Tenant,
        call: &Call,
    ) -> Result<CallReply, Error> {
        let start = self.metrics.start_deciding();
        job.prepare_for(CALL_STEPS).await;
        let (decider, scope) = self.decider(caller, job, tenant, call)?;
        let decided = decider.decide(&scope, &call.request(&call.resolved_paths())).await?;
        Ok(self.reply(caller, call, &decider, decided, start))
    }

    /// Checks a call's fields, and finds what it is decided with and its place in its session.
    pub(super) fn decider<'a>(
        &'a self,
        caller: &'a Caller,
        job: &'a Job,
        tenant: &'a Tenant,
        call: &'a Call,
    ) -> Result<(Decider<'a>, CallScope<'a>), Error> {
        call.check_limits()?;
        let profile = caller.profile(&call.profile)?;
        let policy = tenant.policy(profile)?;
        caller.require_mode(call.mode)?;
        let decider = Decider {
            policy,
            sessions: &self.sessions,
            audit: &self.audit,
            job,
            quota: &tenant.quota,
            caller: &caller.name,
            is_replay: false,
            review: (call.review && !call.dry_run)
                .then(|| Review { inbox: &self.inbox, received: SystemTime::now() }),
        };
        Ok((decider, call.scope(&tenant.name, profile)))
    }

    /// Counts a decision that was begun at `start`, and makes it a reply.
    pub(super) fn reply(
        &self,
        caller: &Caller,
        call: &Call,
        decider: &Decider<'_>,
        mut decided: Decided,
        start: Option<Instant>,
    ) -> CallReply {
        if decided.decision.deferrable {
            decided.decision.deferrable = caller.require_mode(Mode::Yolo).is_ok();
        }
        if !call.explain {
            decided.decision.trace.clear();
        }
        if decided.decision.looks.is_empty() {
            self.metrics.decided(&decided, start);
        }
        CallReply { decided, policy_revision: decider.policy.revision().into() }
    }
}

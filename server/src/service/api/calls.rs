//! Deciding one call, or a batch.

use std::sync::Arc;
use std::time::{Instant, SystemTime};

use callgate_engine::Mode;

use super::Service;
use crate::service::call::{Call, CallReply};
use crate::service::callers::{Caller, KeyRole};
use crate::service::decide::Decider;
use crate::service::error::Error;
use crate::service::inbox::Review;
use crate::service::job::Job;
use crate::service::limits::{self, BATCH_CALLS, BATCH_REPLY_BYTES, BATCH_STEPS};
use crate::service::tenants::Tenant;

/// What a call costs besides its budget: it is converted, hashed, given an id and counted.
const CALL_STEPS: usize = 2000;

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

    /// Decides calls in order, under one state of the policies. Each gets a reply or an error, as
    /// does one that its front could not convert.
    pub async fn decide_batch(
        &self,
        caller: &Caller,
        job: &Job,
        calls: impl ExactSizeIterator<Item = Result<Call, Error>>,
    ) -> Result<Vec<Result<CallReply, Error>>, Error> {
        caller.require(KeyRole::Decide)?;
        limits::at_most("requests", calls.len(), BATCH_CALLS, "calls")?;
        let (admitted, payer) = {
            let catalog = self.catalog.current();
            let admit = |call: Call| Ok((self.admit(&catalog, caller, &call.tenant)?, call));
            let admitted: Vec<Result<(Arc<Tenant>, Call), Error>> =
                calls.map(|call| call.and_then(admit)).collect();
            let first_tenant = admitted.iter().flatten().next().map(|(tenant, _)| &**tenant);
            let payer = first_tenant.unwrap_or(catalog.baseline()).quota.clone();
            (admitted, payer)
        };
        job.assign(&payer, admitted.iter().flatten().map(|(_, call)| call.bytes()).sum()).await?;

        let mut results = Vec::with_capacity(admitted.len());
        let mut reply_bytes = 0;
        for each in admitted {
            job.stop_if_cancelled()?;
            let result = match each {
                Err(error) => Err(error),
                Ok(_) if job.spent() > BATCH_STEPS => Err(batch_is_full("has taken all its work")),
                Ok(_) if reply_bytes > BATCH_REPLY_BYTES => Err(batch_is_full("has a full reply")),
                Ok((tenant, call)) => self.decide_admitted(caller, job, &tenant, &call).await,
            };
            match &result {
                Ok(reply) => reply_bytes += reply.bytes(),
                Err(error) => {
                    job.stop_if_cancelled()?;
                    job.prepare_for(CALL_STEPS).await;
                    self.metrics.failed(error.kind);
                    reply_bytes += error.message.len();
                }
            }
            results.push(result);
        }
        Ok(results)
    }

    async fn decide_admitted(
        &self,
        caller: &Caller,
        job: &Job,
        tenant: &Tenant,
        call: &Call,
    ) -> Result<CallReply, Error> {
        let start = Instant::now();
        job.prepare_for(CALL_STEPS).await;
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
        let resolved_paths = call.resolved_paths();
        let (scope, request) = (call.scope(&tenant.name, profile), call.request(&resolved_paths));
        let mut decided = decider.decide(&scope, &request).await?;
        if decided.decision.deferrable {
            decided.decision.deferrable = caller.require_mode(Mode::Yolo).is_ok();
        }
        if !call.explain {
            decided.decision.trace.clear();
        }
        if decided.decision.looks.is_empty() {
            self.metrics.decided(&decided, start.elapsed());
        }
        Ok(CallReply { decided, policy_revision: policy.revision().into() })
    }
}

fn batch_is_full(how: &str) -> Error {
    Error::exhausted(format!("the batch {how}, so this call was not decided; send it again"))
}

//! Deciding a batch, whose calls get what they would one by one.
//!
//! With a shared store, calls go in *groups*: all are judged, each tenant's are recorded on one
//! trip, and then each is concluded in its turn.

use std::sync::Arc;
use std::time::Instant;

use callgate_engine::session::{CallScope, RecordedCall};
use callgate_engine::{Arena, Budget, Judgement, Scratch};
use foldhash::HashSet;

use super::Service;
use super::calls::CALL_STEPS;
use crate::service::call::{self, Call, CallReply};
use crate::service::callers::{Caller, KeyRole};
use crate::service::decide::{Decider, Recording};
use crate::service::error::Error;
use crate::service::job::Job;
use crate::service::limits::{self, BATCH_CALLS, BATCH_REPLY_BYTES, BATCH_STEPS};
use crate::service::sessions::Offer;
use crate::service::tenants::Tenant;

/// The most calls in a group: few enough that their trip does not hold up the store.
const GROUP_CALLS: usize = 256;
/// The work of judging a group, which bounds the memory that its judgements hold.
const GROUP_STEPS: usize = 8_000_000;
/// A call that so many trips have left out goes alone, or one session could be sent over and over.
const MOST_OFFERS: u8 = 4;

type Admitted = Result<(Arc<Tenant>, Call), Error>;

/// A batch that is being decided.
struct Batch<'a> {
    service: &'a Service,
    caller: &'a Caller,
    job: &'a Job,
    results: Vec<Result<CallReply, Error>>,
    reply_bytes: usize,
}

/// A call of a group, judged on a quick budget.
struct Member<'a> {
    call: &'a Call,
    decider: Decider<'a>,
    scope: CallScope<'a>,
    judgement: Judgement<'a>,
    budget: &'a Budget,
    /// The size of its reply in a clean session.
    reply_bytes: usize,
    recording: Recording,
    offers: u8,
}

impl Service {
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
            let admitted: Vec<Admitted> = calls.map(|call| call.and_then(admit)).collect();
            let first_tenant = admitted.iter().flatten().next().map(|(tenant, _)| &**tenant);
            let payer = first_tenant.unwrap_or(catalog.baseline()).quota.clone();
            (admitted, payer)
        };
        job.assign(&payer, admitted.iter().flatten().map(|(_, call)| call.bytes()).sum()).await?;

        let results = Vec::with_capacity(admitted.len());
        let mut batch = Batch { service: self, caller, job, results, reply_bytes: 0 };
        while let rest @ [next, ..] = admitted.split_at(batch.results.len()).1 {
            job.stop_if_cancelled()?;
            if !self.sessions.are_shared() || batch.decide_group(rest).await? == 0 {
                batch.decide_alone(next).await?;
            }
        }
        Ok(batch.results)
    }
}

impl<'a> Batch<'a> {
    async fn decide_alone(&mut self, admitted: &Admitted) -> Result<(), Error> {
        let result = match (admitted, self.check_room(0)) {
            (Err(error), _) => Err(error.clone()),
            (_, Err(full)) => Err(full),
            (Ok((tenant, call)), Ok(())) => {
                self.service.decide_admitted(self.caller, self.job, tenant, call).await
            }
        };
        self.push(result).await
    }

    /// Decides the group that `calls` start with, and says how many it had.
    async fn decide_group(&mut self, calls: &'a [Admitted]) -> Result<usize, Error> {
        let (start, steps_before) = (self.service.metrics.start_deciding(), self.job.spent());
        let arena = Arena::new();
        let mut group = Vec::with_capacity(GROUP_CALLS.min(calls.len()));
        // A call that is recorded must be answered, so the room for its reply is counted now.
        let mut coming_bytes = 0;
        for admitted in calls.iter().take(GROUP_CALLS) {
            let is_large = self.job.spent() - steps_before > GROUP_STEPS;
            if is_large || self.check_room(coming_bytes).is_err() {
                break;
            }
            self.job.prepare_for(CALL_STEPS).await;
            let Some(member) = self.member(&arena, admitted).transpose() else { break };
            coming_bytes += member.as_ref().map_or_else(|it| it.message.len(), |it| it.reply_bytes);
            group.push(member);
        }

        let size = group.len();
        let mut group = group.into_iter();
        while let Some(member) = group.next() {
            let result = match member {
                Ok(member) => self.conclude(member, group.as_mut_slice(), start).await,
                Err(error) => Err(error),
            };
            self.push(result).await?;
        }
        Ok(size)
    }

    /// Judges a call. None if it has to go alone: it is costly, or its caller must look first.
    fn member<'m>(
        &self,
        arena: &'m Arena,
        admitted: &'a Admitted,
    ) -> Result<Option<Member<'m>>, Error>
    where
        'a: 'm,
    {
        let (tenant, call) = admitted.as_ref().map_err(Error::clone)?;
        let (decider, scope) = self.service.decider(self.caller, self.job, tenant, call)?;
        let budget = &*arena.alloc(Budget::new(Budget::QUICK_SHARE));
        let request = call.request(arena.alloc_slice_copy(&call.resolved_paths()));
        let judgement = decider.judge(Scratch { arena, budget }, &request)?;
        let Some(judgement) = judgement.filter(|it| it.request_to_look().is_none()) else {
            return Ok(None);
        };
        let judging_steps = budget.spent();
        let reply_bytes = call::reply_bytes(&RecordedCall::default().conclude(&judgement).0);
        self.job.add_spent(budget.spent() - judging_steps);
        if budget.needs_full_shares() {
            return Ok(None);
        }
        let (recording, offers) = (None, 0);
        Ok(Some(Member { call, decider, scope, judgement, budget, reply_bytes, recording, offers }))
    }

    /// Decides a member whose turn it is. If that takes a trip, it takes `later` ones along.
    async fn conclude<'m>(
        &self,
        mut member: Member<'m>,
        later: &mut [Result<Member<'m>, Error>],
        start: Option<Instant>,
    ) -> Result<CallReply, Error> {
        self.job.prepare_for(0).await;
        self.job.stop_if_cancelled()?;
        let tenant = member.scope.name.tenant;
        while member.may_be_offered() {
            let offers =
                offers(tenant, [&mut member].into_iter().chain(later.iter_mut().flatten()));
            self.service.sessions.record_together(self.job, tenant, offers).await;
        }
        let Member { call, decider, scope, judgement, budget, recording, .. } = &mut member;
        let decided = decider.decide_judged(scope, judgement, budget, recording).await?;
        Ok(self.service.reply(self.caller, call, decider, decided, start))
    }

    /// Fails if the batch is to start no further call.
    fn check_room(&self, coming_bytes: usize) -> Result<(), Error> {
        let how = if self.job.spent() > BATCH_STEPS {
            "has taken all its work"
        } else if self.reply_bytes + coming_bytes > BATCH_REPLY_BYTES {
            "has a full reply"
        } else {
            return Ok(());
        };
        let message = format!("the batch {how}, so this call was not decided; send it again");
        Err(Error::exhausted(message))
    }

    async fn push(&mut self, result: Result<CallReply, Error>) -> Result<(), Error> {
        match &result {
            Ok(reply) => self.reply_bytes += call::reply_bytes(&reply.decided),
            Err(error) => {
                self.job.stop_if_cancelled()?;
                self.job.prepare_for(CALL_STEPS).await;
                self.service.metrics.failed(error.kind);
                self.reply_bytes += error.message.len();
            }
        }
        self.results.push(result);
        Ok(())
    }
}

impl Member<'_> {
    fn may_be_offered(&self) -> bool {
        self.recording.is_none() && !self.scope.name.session.is_empty() && self.offers < MOST_OFFERS
    }
}

/// The members of a tenant's that their sessions can take now.
fn offers<'o, 'm: 'o>(
    tenant: &str,
    members: impl Iterator<Item = &'o mut Member<'m>>,
) -> Vec<Offer<'o>> {
    // A call that is recorded and not concluded may yet add an event, which later calls must follow.
    let mut unconcluded = HashSet::default();
    let mut offers = Vec::new();
    for member in members.filter(|member| member.scope.name.tenant == tenant) {
        let session = member.scope.name.session;
        if !member.may_be_offered() {
            unconcluded.insert(session);
        } else if !unconcluded.contains(session) {
            member.offers += 1;
            let Member { scope, judgement, recording, .. } = member;
            offers.push(Offer { scope, judgement, recorded: recording });
        }
    }
    offers
}

//! The one function that decides a call: for the server, `check`, the hooks, `test` and `replay`.

use callgate_engine::session::{CallScope, Decided, RecordedCall};
use callgate_engine::{Arena, Budget, Judgement, Mode, Policy, Request, Scratch};

use super::audit::Audit;
use super::error::Error;
use super::inbox::Review;
use super::job::Job;
use super::quota::TenantQuota;
use super::sessions::Sessions;

/// The arena of a full budget. The allocator maps a block this large by itself, so that only the
/// pages in use count, and all go back to the system. Smaller blocks would stay with each thread.
pub const FULL_ARENA_BYTES: usize = 32 << 20;

/// What a call is decided with.
pub struct Decider<'a> {
    pub policy: &'a Policy,
    pub sessions: &'a Sessions,
    pub audit: &'a Audit,
    pub job: &'a Job,
    /// Of the call's own tenant. In a batch, the job may be another's.
    pub quota: &'a TenantQuota,
    /// The name of the caller's key, for the audit log.
    pub caller: &'a str,
    /// The call was made in the past, so its mode is a fact that needs no permission.
    pub is_replay: bool,
    /// Set if an ask is to go before the reviewers.
    pub review: Option<Review<'a>>,
}

/// What a call's session made of it. It is kept from one attempt to the next, so that the session
/// counts the call once.
pub type Recording = Option<Result<RecordedCall, Error>>;

/// How one try at a call ended.
#[allow(clippy::large_enum_variant, reason = "the large one is the usual one, and none is kept")]
enum Attempt {
    Decided(Decided),
    /// The quick budget did not suffice, so what was worked out on it is thrown away.
    NeedsFullBudget,
    /// The session has said more, or is no longer as the decision presumed.
    SessionChanged,
}

impl<'a> Decider<'a> {
    /// Decides a call, and writes its audit entry.
    ///
    /// It tries a quick budget, and then a full one. So the verdict is always that of a full
    /// budget, whichever thread reaches it.
    pub async fn decide(
        &self,
        scope: &CallScope<'_>,
        request: &Request<'_>,
    ) -> Result<Decided, Error> {
        self.decide_with(scope, request, &mut None).await
    }

    /// [`Self::decide`], for a call that was judged on a quick `budget`, and perhaps recorded.
    pub async fn decide_judged(
        &self,
        scope: &CallScope<'_>,
        judgement: &Judgement<'_>,
        budget: &Budget,
        recording: &mut Recording,
    ) -> Result<Decided, Error> {
        match self.attempt(scope, judgement, budget, recording).await? {
            Attempt::Decided(decided) => Ok(decided),
            _ => self.decide_with(scope, judgement.request(), recording).await,
        }
    }

    /// Reads and judges a call. None if it needs a full budget, and this is a quick one.
    pub fn judge<'j>(
        &self,
        scratch: Scratch<'j>,
        request: &Request<'j>,
    ) -> Result<Option<Judgement<'j>>, Error>
    where
        'a: 'j,
    {
        if request.mode != Mode::Standard && !self.is_replay && !self.policy.permits(request.mode) {
            let mode = format!("{:?}", request.mode).to_lowercase();
            let message = format!("mode: the policy's `modes` setting does not permit {mode}");
            return Err(Error::denied(message));
        }
        let judgement = Judgement::new(scratch, self.policy, request);
        self.job.add_spent(scratch.budget.spent());
        self.job.stop_if_cancelled()?;
        if scratch.budget.needs_full_shares() {
            return Ok(None);
        }
        Ok(Some(judgement?))
    }

    async fn decide_with(
        &self,
        scope: &CallScope<'_>,
        request: &Request<'_>,
        recording: &mut Recording,
    ) -> Result<Decided, Error> {
        let mut is_quick = true;
        loop {
            let (quick, full);
            let (budget, arena_bytes) = if is_quick {
                quick = Budget::new(Budget::QUICK_SHARE);
                (&quick, Scratch::USUAL_BYTES)
            } else {
                full = self.job.full_budget(self.quota, Budget::for_request()).await?;
                (&*full.budget, FULL_ARENA_BYTES)
            };
            let arena = Arena::with_capacity(arena_bytes);
            let Some(judgement) = &self.judge(Scratch { arena: &arena, budget }, request)? else {
                is_quick = false;
                continue;
            };
            match self.attempt(scope, judgement, budget, recording).await? {
                Attempt::Decided(decided) => return Ok(decided),
                Attempt::NeedsFullBudget => is_quick = false,
                Attempt::SessionChanged => {}
            }
        }
    }

    async fn attempt(
        &self,
        scope: &CallScope<'_>,
        judgement: &Judgement<'_>,
        budget: &Budget,
        recording: &mut Recording,
    ) -> Result<Attempt, Error> {
        let Self { policy, sessions, audit, job, caller, .. } = *self;
        let (request, judging_steps) = (judgement.request(), budget.spent());

        // To ask what is on the disk is no decision, so the session and the log hear nothing of it.
        if let Some(decision) = judgement.request_to_look() {
            return Ok(Attempt::Decided(Decided { decision, id: String::new(), degraded: false }));
        }

        // Record.
        let result = match recording {
            Some(result) => result,
            None => recording.insert(sessions.record(job, scope, judgement).await),
        };
        let recorded = match result {
            Ok(recorded) => recorded,
            // A tenant with no room for the session still gets its deny.
            Err(_) if judgement.is_denied() => &mut RecordedCall::default(),
            Err(error) => return Err(error.clone()),
        };

        // Conclude.
        let (mut decided, follow_up) = recorded.conclude(judgement);
        let confirmation = recorded.confirmation(judgement, decided.decision.verdict);
        let audited_input = audit.input_of(judgement);
        job.add_spent(budget.spent() - judging_steps);
        if budget.needs_full_shares() {
            return Ok(Attempt::NeedsFullBudget);
        }
        if let Some(input) = &audited_input {
            job.prepare_for(Audit::steps(input, &decided)).await;
        }
        job.stop_if_cancelled()?;

        // An approval is spent last, so that no attempt which is given up can lose it.
        if let Some(confirmation) = confirmation
            && !sessions.confirm(job, scope.name, &confirmation, recorded).await?
        {
            return Ok(Attempt::SessionChanged);
        }
        if let Some(follow_up) = follow_up {
            decided.degraded = sessions.follow_up(job, scope.name, &follow_up).await.is_err();
        }

        // Report.
        if let Some(review) = self.review
            && let Some(key) = recorded.call_key(scope, judgement)
        {
            Box::pin(review.submit(job, scope, request, key, &mut decided)).await?;
        }
        if let Some(input) = audited_input {
            audit.decision(caller, scope, request, input, &decided, policy.revision());
        }
        Ok(Attempt::Decided(decided))
    }
}

//! Deciding with no server and no runtime: for `check`, the hooks, `test` and `replay`.

use callgate_engine::session::{CallScope, Decided, Name, Operation};
use callgate_engine::{Arena, Budget, Judgement, Policy, Request, Scratch, Survey};
use futures_util::FutureExt;

use super::audit::Audit;
use super::decide::{Decider, FULL_ARENA_BYTES};
use super::error::Error;
use super::job::Job;
use super::quota::TenantQuota;
use super::sessions::Sessions;

/// Decides calls on the thread that asks. Its sessions are in memory, and end with it.
#[derive(Default)]
pub struct Offline {
    sessions: Sessions,
    quota: TenantQuota,
    is_replay: bool,
}

impl Offline {
    /// For calls that were made in the past, whose modes need no permission.
    pub fn for_replay() -> Self {
        Self { is_replay: true, ..Self::default() }
    }

    /// Decides a call as a server would.
    pub fn decide(
        &self,
        policy: &Policy,
        scope: &CallScope<'_>,
        request: &Request<'_>,
    ) -> Result<Decided, Error> {
        let decider = Decider {
            policy,
            sessions: &self.sessions,
            audit: &Audit::default(),
            job: &Job::on_own_thread(),
            quota: &self.quota,
            caller: "",
            is_replay: self.is_replay,
            review: None,
        };
        at_once(decider.decide(scope, request))
    }

    /// Carries out an operation on a session, and returns the ids of any grants that it made.
    pub fn run(&self, name: Name<'_>, operation: &Operation<'_>) -> Result<Vec<String>, Error> {
        at_once(self.sessions.run(&Job::on_own_thread(), name, operation))
    }

    /// Forgets a session.
    pub fn end(&self, name: Name<'_>) -> Result<(), Error> {
        at_once(self.sessions.end(&Job::on_own_thread(), name))
    }
}

/// Shows `look` what a call does, such as the paths that it touches.
pub fn survey<T>(
    policy: &Policy,
    request: &Request<'_>,
    look: impl FnOnce(&Survey<'_>) -> T,
) -> Result<T, Error> {
    let (arena, budget) = (Arena::with_capacity(FULL_ARENA_BYTES), Budget::for_request());
    Ok(look(&Survey::new(Scratch { arena: &arena, budget: &budget }, policy, request)?))
}

/// Shows `look` what the rules say of each action of a call. It decides nothing.
pub fn inspect<T>(
    policy: &Policy,
    request: &Request<'_>,
    look: impl FnOnce(&Judgement<'_>) -> T,
) -> Result<T, Error> {
    let (arena, budget) = (Arena::with_capacity(FULL_ARENA_BYTES), Budget::for_request());
    let judgement = Judgement::new(Scratch { arena: &arena, budget: &budget }, policy, request)?;
    Ok(look(&judgement))
}

/// With no shared store and no thread to move to, there is nothing to wait for.
fn at_once<T>(work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
    work.now_or_never().ok_or_else(Error::crashed)?
}

//! Where a request's work is done, and when it stops.
//!
//! A request starts on a runtime thread, which answers everyone and so does only a little work for
//! it. Past that it *moves aside*: the same future goes on, on a thread within its tenant's quota.
//! It has that thread only while it computes, and none while it waits for the session store.

mod run;
#[cfg(test)]
mod tests;

use std::future::poll_fn;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Poll;

use callgate_engine::Budget;
use tokio::sync::OwnedSemaphorePermit;

use super::error::{Error, ErrorKind};
use super::quota::{BacklogEntry, TenantQuota, USUAL_STEPS};

/// A request that has taken this many steps goes no further on a runtime thread.
const RUNTIME_STEPS: usize = 3 * Budget::QUICK_SHARE;
/// What a waiting request holds besides its own text: its stream, its task and its future.
const REQUEST_OVERHEAD_BYTES: usize = 8 << 10;

/// The work of one request. A front makes one, and answers the request within [`Job::run`].
#[derive(Clone, Default)]
pub struct Job(Arc<Shared>);

/// What each step of a request looks at is outside the lock.
#[derive(Default)]
struct Shared {
    /// Only the job's own work adds to it.
    spent: AtomicUsize,
    is_cancelled: AtomicBool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    place: Place,
    /// Whose threads it takes, and the bytes that it holds. None until it is assigned.
    payer: Option<(Arc<TenantQuota>, usize)>,
    backlog_entry: Option<BacklogEntry>,
    /// The last full budget that it was given, which cancelling stops.
    budget: Option<Arc<Budget>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Place {
    #[default]
    Runtime,
    /// It has asked for a thread of its payer's.
    Moving,
    Aside,
}

/// A budget for costly work, with one of its tenant's few places for such work.
pub struct FullBudget {
    pub budget: Arc<Budget>,
    _permit: OwnedSemaphorePermit,
}

impl Job {
    /// A job on a thread that answers nobody else, so that it never has to move.
    pub fn on_own_thread() -> Self {
        let job = Self::default();
        job.state().place = Place::Aside;
        job
    }

    /// Makes it the job of a tenant, whose request holds `bytes`. Only here is a job refused for
    /// want of room, so none is once it has changed something.
    pub async fn assign(&self, quota: &Arc<TenantQuota>, bytes: usize) -> Result<(), Error> {
        if self.is_aside() || quota.is_overdrawn() {
            return self.assign_aside(quota, bytes).await;
        }
        quota.repay_debt();
        self.set_payer(quota.clone(), bytes + REQUEST_OVERHEAD_BYTES);
        Ok(())
    }

    /// [`Self::assign`], for work that never belongs on a runtime thread.
    pub async fn assign_aside(&self, quota: &Arc<TenantQuota>, bytes: usize) -> Result<(), Error> {
        let bytes = bytes + REQUEST_OVERHEAD_BYTES;
        if !quota.has_room_for(bytes) {
            return Err(Error::exhausted("this tenant has too many costly calls waiting"));
        }
        quota.repay_debt();
        self.set_payer(quota.clone(), bytes);
        // If it is aside already, it gives up the thread of its last payer's.
        self.state().place = Place::Moving;
        self.move_aside().await;
        Ok(())
    }

    pub(super) fn set_payer(&self, quota: Arc<TenantQuota>, bytes: usize) {
        let mut state = self.state();
        state.payer = Some((quota, bytes));
        state.backlog_entry = None;
    }

    pub fn is_aside(&self) -> bool {
        self.state().place == Place::Aside
    }

    /// Leaves the runtime's thread, if it is on one.
    pub async fn move_aside(&self) {
        poll_fn(|_| self.poll_move_aside()).await;
    }

    /// [`Self::move_aside`], for code that polls. It needs no waker, since [`Self::run`] sees to it.
    pub fn poll_move_aside(&self) -> Poll<()> {
        let mut state = self.state();
        if state.place == Place::Aside {
            return Poll::Ready(());
        }
        state.place = Place::Moving;
        Poll::Pending
    }

    /// Counts work that is about to be done and that no budget pays for, such as copying a
    /// session. If that is too much for a runtime thread, it moves aside first.
    pub async fn prepare_for(&self, steps: usize) {
        if self.spent() + steps > RUNTIME_STEPS {
            self.move_aside().await;
        }
        self.add_spent(steps);
    }

    /// Counts work that was done. What is beyond the usual on a runtime thread is its tenant's debt.
    pub fn add_spent(&self, steps: usize) {
        let before = self.spent();
        self.0.spent.store(before + steps, Relaxed);
        let debt = (before + steps).saturating_sub(before.max(USUAL_STEPS));
        if debt > 0
            && let State { place: Place::Runtime, payer: Some((quota, _)), .. } = &*self.state()
        {
            quota.add_debt(debt);
        }
    }

    /// The steps that it has taken, wherever it took them.
    pub fn spent(&self) -> usize {
        self.0.spent.load(Relaxed)
    }

    /// Moves aside, and waits until `quota` has a place for work on `budget`.
    pub async fn full_budget(
        &self,
        quota: &TenantQuota,
        budget: Budget,
    ) -> Result<FullBudget, Error> {
        self.move_aside().await;
        let permit = quota.full_budgets.clone().acquire_owned().await;
        let permit = permit.map_err(|_| Error::crashed())?;
        Ok(FullBudget { budget: self.cancellable(budget)?, _permit: permit })
    }

    /// Makes `budget` the one that is cancelled when the caller goes.
    pub fn cancellable(&self, budget: Budget) -> Result<Arc<Budget>, Error> {
        let budget = Arc::new(budget);
        self.state().budget = Some(budget.clone());
        // A cancellation that came before the line above did not reach this budget.
        self.stop_if_cancelled()?;
        Ok(budget)
    }

    /// Fails once its caller has gone. Its budget may then have been cut short, so what was worked
    /// out on that must not be used.
    pub fn stop_if_cancelled(&self) -> Result<(), Error> {
        if self.0.is_cancelled.load(SeqCst) {
            return Err(Error::new(ErrorKind::Cancelled, "the caller has gone"));
        }
        Ok(())
    }

    fn cancel(&self) {
        self.0.is_cancelled.store(true, SeqCst);
        if let Some(budget) = &self.state().budget {
            budget.cancel();
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

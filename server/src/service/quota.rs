//! One tenant's part of this replica, which keeps it from slowing the others.

use std::num::NonZero;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use tokio::sync::Semaphore;

/// The steps that a tenant's requests may each take on the runtime's threads, on average. Real
/// calls must stay well under it, audit entries included, since to move aside costs more than they do.
pub const USUAL_STEPS: usize = 50_000;
/// How far beyond that average a tenant may be before its requests start aside.
const MAX_DEBT_STEPS: usize = 2_000_000;
/// The most that one tenant's requests may hold while they are aside.
const MAX_BACKLOG_BYTES: usize = 256 << 20;
/// How many full budgets one tenant may use at once. Each can take over 100 MiB, so this does not
/// grow with the cores.
const FULL_BUDGETS: usize = 2;

/// How many threads can run at once.
pub fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
    *CORES
}

/// What a tenant is using. A key has one too, for requests whose tenant is not known yet.
#[derive(Debug)]
pub struct TenantQuota {
    /// A permit for each of its requests that may compute aside at once. Those on a full budget
    /// cannot take them all. It is made on first use, since to count the cores takes many system calls.
    pub threads: LazyLock<Arc<Semaphore>>,
    /// A permit for each full budget.
    pub full_budgets: Arc<Semaphore>,
    backlog_bytes: AtomicUsize,
    /// The steps that it has taken on the runtime's threads, beyond [`USUAL_STEPS`] a request.
    debt: AtomicUsize,
    /// When its calls so far would all have been made at the permitted rate, in nanoseconds.
    paid_until: AtomicU64,
}

/// A request's bytes, counted against its tenant until this is dropped.
pub struct BacklogEntry {
    quota: Arc<TenantQuota>,
    bytes: usize,
}

impl Default for TenantQuota {
    fn default() -> Self {
        Self {
            threads: LazyLock::new(|| Arc::new(Semaphore::new(cores() + FULL_BUDGETS))),
            full_budgets: Arc::new(Semaphore::new(FULL_BUDGETS)),
            backlog_bytes: AtomicUsize::new(0),
            debt: AtomicUsize::new(0),
            paid_until: AtomicU64::new(0),
        }
    }
}

impl TenantQuota {
    /// Counts a call against a rate. A second's worth may come at once.
    pub fn admits(&self, per_second: NonZero<u32>, uptime: Duration) -> bool {
        const SECOND: u64 = 1_000_000_000;
        let now = uptime.as_nanos() as u64;
        let pay = |paid_until: u64| {
            let paid_until = paid_until.max(now) + SECOND / u64::from(per_second.get());
            (paid_until <= now + SECOND).then_some(paid_until)
        };
        self.paid_until.fetch_update(Relaxed, Relaxed, pay).is_ok()
    }

    /// Whether it has had more than its part of the runtime's threads.
    pub fn is_overdrawn(&self) -> bool {
        self.debt.load(Relaxed) > MAX_DEBT_STEPS
    }

    pub fn add_debt(&self, steps: usize) {
        self.debt.fetch_add(steps, Relaxed);
    }

    /// Takes off what one more request allows for. A tenant with no debt writes nothing.
    pub fn repay_debt(&self) {
        let repay = |debt: usize| (debt > 0).then(|| debt.saturating_sub(USUAL_STEPS));
        let _ = self.debt.fetch_update(Relaxed, Relaxed, repay);
    }

    pub fn has_room_for(&self, bytes: usize) -> bool {
        self.backlog_bytes.load(Relaxed) + bytes <= MAX_BACKLOG_BYTES
    }

    pub fn join_backlog(self: &Arc<Self>, bytes: usize) -> BacklogEntry {
        self.backlog_bytes.fetch_add(bytes, Relaxed);
        BacklogEntry { quota: self.clone(), bytes }
    }
}

impl Drop for BacklogEntry {
    fn drop(&mut self) {
        self.quota.backlog_bytes.fetch_sub(self.bytes, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_admits_a_burst_of_one_second_and_then_refills_evenly() {
        let (quota, rate) = (TenantQuota::default(), NonZero::new(10).unwrap());
        let admitted =
            |millis| (0..100).filter(|_| quota.admits(rate, Duration::from_millis(millis))).count();
        assert_eq!([0, 50, 300, 60_000].map(admitted), [10, 0, 3, 10]);
    }
}

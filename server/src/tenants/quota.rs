//! One tenant's quota of this replica, which keeps it from slowing the others.

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::time::Duration;

use tokio::sync::Semaphore;

use super::cores;

/// The most request text that one tenant may have waiting for a thread.
const MAX_BACKLOG_BYTES: usize = 256 << 20;
/// A small call makes one more call suspect for each time that it computes this long.
const SLOW_CALL: Duration = Duration::from_micros(250);
const MAX_SUSPECT_CALLS: u32 = 5000;

/// What a tenant is using.
#[derive(Debug)]
pub struct TenantQuota {
    /// A permit for each of its large calls that may compute at once.
    pub large_lane: Arc<Semaphore>,
    /// The same for its suspect calls, which are mostly quick and should not queue behind those.
    pub suspect_lane: Arc<Semaphore>,
    /// A permit for each byte of its costly calls that may wait.
    pub backlog: Semaphore,
    /// When its calls so far would all have been made at the permitted rate, in nanoseconds.
    paid_until: AtomicU64,
    /// How many of its next small calls are taken to be costly.
    suspect_calls: AtomicU32,
}

impl Default for TenantQuota {
    fn default() -> Self {
        Self {
            large_lane: Arc::new(Semaphore::new(cores())),
            suspect_lane: Arc::new(Semaphore::new(cores())),
            backlog: Semaphore::new(MAX_BACKLOG_BYTES),
            paid_until: AtomicU64::new(0),
            suspect_calls: AtomicU32::new(0),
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

    /// Notes how long a small call computed, since short text can be costly too (nested braces,
    /// say). A busy machine makes innocent calls slow as well, so suspicion is in proportion.
    pub fn note_cost(&self, took: Duration) {
        let calls = (took.as_micros() / SLOW_CALL.as_micros()) as u32;
        if calls > 0 {
            let add = |suspect: u32| suspect.saturating_add(calls).min(MAX_SUSPECT_CALLS);
            self.suspect_calls.update(Relaxed, Relaxed, add);
        }
    }

    /// Whether this call follows closely on a slow one.
    pub fn next_is_suspect(&self) -> bool {
        self.suspect_calls.fetch_update(Relaxed, Relaxed, |calls| calls.checked_sub(1)).is_ok()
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

    #[test]
    fn a_slow_call_makes_the_next_ones_suspect_for_a_while() {
        let quota = TenantQuota::default();
        quota.note_cost(Duration::from_micros(100));
        assert!(!quota.next_is_suspect());
        quota.note_cost(Duration::from_millis(5));
        assert_eq!((0..1000).filter(|_| quota.next_is_suspect()).count(), 20);
    }
}

//! Runs costly work off the threads that answer everyone else.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::time::Instant;

use tokio::sync::{Notify, Semaphore};
use tonic::Status;

use super::status;
use crate::tenants::{TenantQuota, cores};

/// Up to this size, a request is usually answered in about the time that a handover would take.
const SMALL_REQUEST_BYTES: usize = 8 << 10;

/// The threads for costly work. One tenant can hold a quarter of them.
pub struct Offload {
    threads: Arc<Semaphore>,
}

impl Default for Offload {
    fn default() -> Self {
        Self { threads: Arc::new(Semaphore::new(8 * cores())) }
    }
}

impl Offload {
    /// Runs `work` here if it is likely to be quick, and otherwise on another thread.
    pub async fn run_if_costly<T: Send + 'static>(
        &self,
        quota: Arc<TenantQuota>,
        bytes: usize,
        work: impl Future<Output = Result<T, Status>> + Send + 'static,
    ) -> Result<T, Status> {
        // Handovers are boxed, to keep the future of every quick call small.
        if bytes > SMALL_REQUEST_BYTES {
            Box::pin(self.run(&quota, bytes, work)).await
        } else if quota.next_is_suspect() {
            let payer = quota.clone();
            let work = async move { timed(&payer, pin!(work)).await };
            Box::pin(self.run_in(&quota.suspect_lane, &quota, bytes, work)).await
        } else {
            timed(&quota, pin!(work)).await
        }
    }

    /// Runs `work`, which holds a request of `bytes`, within a tenant's quota. It has a thread only
    /// while it computes, and none while it waits for the session store.
    pub async fn run<T: Send + 'static>(
        &self,
        quota: &TenantQuota,
        bytes: usize,
        work: impl Future<Output = Result<T, Status>> + Send + 'static,
    ) -> Result<T, Status> {
        self.run_in(&quota.large_lane, quota, bytes, work).await
    }

    async fn run_in<T: Send + 'static>(
        &self,
        lane: &Arc<Semaphore>,
        quota: &TenantQuota,
        bytes: usize,
        work: impl Future<Output = Result<T, Status>> + Send + 'static,
    ) -> Result<T, Status> {
        let _waiting =
            quota.backlog.try_acquire_many(bytes.try_into().unwrap_or(u32::MAX)).map_err(|_| {
                Status::resource_exhausted("this tenant has too many large calls waiting")
            })?;
        let (mut work, wakeup) = (Box::pin(work), Arc::new(Wakeup::default()));
        loop {
            // The thread owns its permits, so that hanging up does not free them early.
            let permits =
                (lane.clone().acquire_owned().await, self.threads.clone().acquire_owned().await);
            let waker = Waker::from(wakeup.clone());
            let step = tokio::task::spawn_blocking(move || {
                let _permits = permits;
                (work.as_mut().poll(&mut Context::from_waker(&waker)), work)
            });
            match step.await.map_err(|_| status::crashed())? {
                (Poll::Ready(result), _) => return result,
                (Poll::Pending, unfinished) => work = unfinished,
            }
            wakeup.0.notified().await;
        }
    }
}

/// Tells `quota` how long `work` computes, leaving out the time that it waits.
fn timed<T>(
    quota: &TenantQuota,
    mut work: Pin<&mut impl Future<Output = T>>,
) -> impl Future<Output = T> {
    poll_fn(move |context| {
        let start = Instant::now();
        let progress = work.as_mut().poll(context);
        quota.note_cost(start.elapsed());
        progress
    })
}

#[derive(Default)]
struct Wakeup(Notify);

impl Wake for Wakeup {
    fn wake(self: Arc<Self>) {
        self.0.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::time::Duration;

    use tonic::Code;

    use super::*;

    #[tokio::test]
    async fn work_that_waits_is_resumed() {
        let work = async {
            tokio::time::sleep(Duration::from_millis(5)).await;
            Ok(7)
        };
        assert_eq!(Offload::default().run(&TenantQuota::default(), 1, work).await.unwrap(), 7);
    }

    #[tokio::test]
    async fn large_work_and_work_after_a_slow_call_leave_the_runtimes_thread() {
        let offload = Offload::default();
        let moved = async |quota: &Arc<TenantQuota>, bytes, computing| {
            let work = async move {
                std::thread::sleep(computing);
                Ok(std::thread::current().id())
            };
            let thread = offload.run_if_costly(quota.clone(), bytes, work).await.unwrap();
            thread != std::thread::current().id()
        };
        let quota = Arc::default();
        assert!(!moved(&quota, 1, Duration::from_millis(5)).await);
        assert!(moved(&quota, 1, Duration::ZERO).await);
        assert!(moved(&Arc::default(), SMALL_REQUEST_BYTES + 1, Duration::ZERO).await);
    }

    #[tokio::test]
    async fn a_panic_fails_its_own_work_alone() {
        let (offload, quota) = (Offload::default(), TenantQuota::default());
        for _ in 0..=8 * cores() {
            let failed = offload.run::<()>(&quota, 1, async { panic!("a bug") }).await;
            assert_eq!(failed.unwrap_err().code(), Code::Internal);
        }
        assert!(offload.run(&quota, 1, async { Ok(()) }).await.is_ok());
    }

    #[tokio::test]
    async fn a_tenant_that_fills_its_share_holds_up_no_other_nor_its_own_small_calls() {
        let (offload, greedy) = (Arc::new(Offload::default()), Arc::new(TenantQuota::default()));
        let (mut releases, calls) = (Vec::new(), 16 * cores());
        let bytes = greedy.backlog.available_permits() / calls;
        for _ in 0..calls {
            let (release, released) = mpsc::channel::<()>();
            let (offload, greedy) = (offload.clone(), greedy.clone());
            let work = async move { Ok(released.recv()) };
            tokio::spawn(async move { offload.run(&greedy, bytes, work).await });
            releases.push(release);
        }
        while greedy.backlog.available_permits() >= bytes {
            tokio::task::yield_now().await;
        }

        let refused = offload.run(&greedy, bytes, async { Ok(()) }).await;
        assert_eq!(refused.unwrap_err().code(), Code::ResourceExhausted);
        assert!(offload.run(&TenantQuota::default(), bytes, async { Ok(()) }).await.is_ok());
        greedy.note_cost(Duration::from_secs(1));
        assert!(offload.run_if_costly(greedy, 0, async { Ok(()) }).await.is_ok());
    }
}

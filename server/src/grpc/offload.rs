//! Runs costly work off the threads that answer everyone else.

use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};

use tokio::sync::{Notify, Semaphore};
use tonic::Status;

use super::status;
use crate::tenants::{Share, cores};

/// The threads for costly work. One tenant can hold a quarter of them.
pub struct Offload {
    threads: Arc<Semaphore>,
}

impl Default for Offload {
    fn default() -> Self {
        Self { threads: Arc::new(Semaphore::new(4 * cores())) }
    }
}

impl Offload {
    /// Runs `work`, which holds a request of `bytes`, within a tenant's share. It has a thread only
    /// while it computes, and none while it waits for the session store.
    pub async fn run<T: Send + 'static>(
        &self,
        share: &Share,
        bytes: usize,
        work: impl Future<Output = Result<T, Status>> + Send + 'static,
    ) -> Result<T, Status> {
        let _waiting =
            share.backlog.try_acquire_many(bytes.try_into().unwrap_or(u32::MAX)).map_err(|_| {
                Status::resource_exhausted("this tenant has too many large calls waiting")
            })?;
        let (mut work, wakeup) = (Box::pin(work), Arc::new(Wakeup::default()));
        loop {
            // The thread owns its permits, so that hanging up does not free them early.
            let permits = (
                share.threads.clone().acquire_owned().await,
                self.threads.clone().acquire_owned().await,
            );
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
        assert_eq!(Offload::default().run(&Share::default(), 1, work).await.unwrap(), 7);
    }

    #[tokio::test]
    async fn a_panic_fails_its_own_work_alone() {
        let (offload, share) = (Offload::default(), Share::default());
        for _ in 0..=4 * cores() {
            let failed = offload.run::<()>(&share, 1, async { panic!("a bug") }).await;
            assert_eq!(failed.unwrap_err().code(), Code::Internal);
        }
        assert!(offload.run(&share, 1, async { Ok(()) }).await.is_ok());
    }

    #[tokio::test]
    async fn a_tenant_that_fills_its_share_holds_up_nobody_else() {
        let (offload, greedy) = (Arc::new(Offload::default()), Arc::new(Share::default()));
        let (mut releases, calls) = (Vec::new(), 8 * cores());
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
        assert!(offload.run(&Share::default(), bytes, async { Ok(()) }).await.is_ok());
    }
}

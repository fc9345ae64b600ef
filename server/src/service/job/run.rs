//! Polls a job's future: on the runtime until it asks to move, and then on other threads.

use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::{Arc, LazyLock};
use std::task::{Context, Poll, Wake, Waker};

use tokio::sync::{Notify, Semaphore};

use super::{Job, Place};
use crate::service::error::Error;
use crate::service::quota::{TenantQuota, cores};

/// A permit for each thread that jobs may have aside, all tenants' together.
static THREADS: LazyLock<Semaphore> = LazyLock::new(|| Semaphore::new(8 * cores()));

type Work<T> = Pin<Box<dyn Future<Output = T> + Send>>;

impl Job {
    /// Does `work`, which uses this job. Dropping the future cancels it, so a front does that when
    /// the caller hangs up or its deadline passes. A panic fails this job alone.
    pub async fn run<T: Send + 'static>(&self, mut work: Work<T>) -> Result<T, Error> {
        let on_runtime = poll_fn(|context| {
            match catch_unwind(AssertUnwindSafe(|| work.as_mut().poll(context))) {
                Err(_) => Poll::Ready(Some(Err(Error::crashed()))),
                Ok(Poll::Ready(output)) => Poll::Ready(Some(Ok(output))),
                Ok(Poll::Pending) if self.is_moving() => Poll::Ready(None),
                Ok(Poll::Pending) => Poll::Pending,
            }
        });
        match on_runtime.await {
            Some(result) => result,
            // Boxed, to keep the future of every quick call small.
            None => Box::pin(self.run_aside(work)).await,
        }
    }

    async fn run_aside<T: Send + 'static>(&self, mut work: Work<T>) -> Result<T, Error> {
        let _cancel = CancelOnDrop(self);
        let wakeup = Arc::new(Wakeup::default());
        loop {
            let quota = self.arrive_aside()?;
            // The thread owns its permits, so that hanging up does not free them early.
            let permits = (quota.threads.clone().acquire_owned().await, THREADS.acquire().await);
            let waker = Waker::from(wakeup.clone());
            let step = tokio::task::spawn_blocking(move || {
                let _permits = permits;
                (work.as_mut().poll(&mut Context::from_waker(&waker)), work)
            });
            match step.await.map_err(|_| Error::crashed())? {
                (Poll::Ready(output), _) => return Ok(output),
                (Poll::Pending, unfinished) => work = unfinished,
            }
            if !self.is_moving() {
                wakeup.0.notified().await;
            }
        }
    }

    fn is_moving(&self) -> bool {
        self.state().place == Place::Moving
    }

    /// Joins its payer's backlog, and says whose threads it is to take.
    fn arrive_aside(&self) -> Result<Arc<TenantQuota>, Error> {
        let mut state = self.state();
        let (quota, bytes) = state.payer.clone().ok_or_else(Error::crashed)?;
        state.backlog_entry.get_or_insert_with(|| quota.join_backlog(bytes));
        state.place = Place::Aside;
        Ok(quota)
    }
}

struct CancelOnDrop<'a>(&'a Job);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

#[derive(Default)]
struct Wakeup(Notify);

impl Wake for Wakeup {
    fn wake(self: Arc<Self>) {
        self.0.notify_one();
    }
}

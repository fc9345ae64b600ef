//! Bounds the requests that are still arriving, whose tenant is not known yet.

use std::sync::Arc;
use std::task::Poll;

use dashmap::DashMap;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::callers::Caller;
use super::error::Error;
use super::job::Job;
use super::quota::TenantQuota;

/// The most that one key's unfinished requests may hold.
const BYTES_PER_KEY: usize = 512 << 20;
/// Requests are counted in blocks. The first is free, so that usual calls get through any flood.
const BLOCK_BYTES: usize = 64 << 10;
/// A larger request is decoded aside.
const SMALL_REQUEST_BYTES: usize = 16 << 10;

/// What each key has on its way, by the key's name.
#[derive(Default)]
pub struct Intake(DashMap<String, KeyIntake>);

#[derive(Clone)]
struct KeyIntake {
    /// A permit for each block that may still arrive.
    blocks: Arc<Semaphore>,
    /// The threads that decode its large requests.
    quota: Arc<TenantQuota>,
}

/// A request's body, counted against its caller until this is dropped.
#[derive(Default)]
pub struct Upload {
    received: usize,
    /// None while the request is small.
    key: Option<KeyIntake>,
    reserved: Vec<OwnedSemaphorePermit>,
}

impl Intake {
    /// Counts more of a body. It refuses rather than waits: a stream that waited would hold its
    /// connection's window shut.
    pub fn receive(
        &self,
        caller: &Caller,
        job: &Job,
        upload: &mut Upload,
        bytes: usize,
    ) -> Result<(), Error> {
        upload.received += bytes;
        if upload.received <= SMALL_REQUEST_BYTES {
            return Ok(());
        }
        let key = upload.key.get_or_insert_with(|| {
            let key = self.0.entry(caller.name.clone()).or_default().clone();
            job.set_payer(key.quota.clone(), 0);
            key
        });
        while upload.received > BLOCK_BYTES * (upload.reserved.len() + 1) {
            let Ok(block) = key.blocks.clone().try_acquire_owned() else {
                return Err(Error::exhausted("too many large requests are arriving at once"));
            };
            upload.reserved.push(block);
        }
        Ok(())
    }
}

impl Default for KeyIntake {
    fn default() -> Self {
        let blocks = Arc::new(Semaphore::new(BYTES_PER_KEY / BLOCK_BYTES));
        Self { blocks, quota: Arc::default() }
    }
}

impl Upload {
    /// Ready once `job` is on a thread that may decode what has been received.
    pub fn poll_decodable(&self, job: &Job) -> Poll<()> {
        if self.key.is_some() { job.poll_move_aside() } else { Poll::Ready(()) }
    }
}

//! Keeps some of a connection's streams free of waits and watches, so that decisions get through.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tonic::Status;

/// How many streams of one connection may stay open.
pub const LONG_CALLS: u32 = 4096;
const METHODS: [&str; 2] = ["/AwaitAnswer", "/WatchAsks"];

/// One connection's room for them.
#[derive(Clone)]
pub struct LongCalls(Arc<Semaphore>);

/// A place in that room, until it is dropped.
pub struct LongCall {
    _permit: Option<OwnedSemaphorePermit>,
}

impl Default for LongCalls {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(LONG_CALLS as usize)))
    }
}

impl LongCalls {
    /// Tells a request that may stay open which connection it came on. Others pay nothing for this.
    pub fn attach<Body>(&self, mut request: http::Request<Body>) -> http::Request<Body> {
        if METHODS.iter().any(|method| request.uri().path().ends_with(method)) {
            request.extensions_mut().insert(self.clone());
        }
        request
    }
}

impl LongCall {
    pub fn enter(room: Option<&LongCalls>) -> Result<Self, Status> {
        let Some(LongCalls(room)) = room else {
            return Ok(Self { _permit: None });
        };
        let permit = room.clone().try_acquire_owned().map_err(|_| {
            Status::resource_exhausted(format!(
                "this connection is at its limit of {LONG_CALLS} waits and watches; open another"
            ))
        })?;
        Ok(Self { _permit: Some(permit) })
    }
}

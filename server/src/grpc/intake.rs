//! Bounds the memory of requests that are still arriving, whose tenant is not known yet.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use dashmap::DashMap;
use hyper::body::{Body, Bytes, Frame, Incoming};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tonic::Status;

use super::Handler;

/// The most that one key's unfinished requests may hold.
const BYTES_PER_KEY: usize = 512 << 20;
/// Requests are counted in blocks. The first is free, so that usual calls get through any flood.
const BLOCK_BYTES: usize = 64 << 10;

/// A permit for each block that a key may still have on its way, by the key's name.
#[derive(Default)]
pub struct Intake(DashMap<String, Arc<Semaphore>>);

impl Intake {
    /// Refuses rather than waits: a stream that waited would hold its connection's window shut.
    fn reserve_block(&self, key: &str) -> Result<OwnedSemaphorePermit, Status> {
        let new = || Arc::new(Semaphore::new(BYTES_PER_KEY / BLOCK_BYTES));
        let room = self.0.entry(key.into()).or_insert_with(new).clone();
        let full = |_| Status::resource_exhausted("too many large requests are arriving at once");
        room.try_acquire_owned().map_err(full)
    }
}

/// A request's body, counted against its caller until it has been decoded.
pub struct Metered {
    body: Incoming,
    handler: Handler,
    received: usize,
    reserved: Vec<OwnedSemaphorePermit>,
}

impl Metered {
    pub(super) fn new(body: Incoming, handler: Handler) -> Self {
        Self { body, handler, received: 0, reserved: Vec::new() }
    }

    fn count(&mut self, frame: Frame<Bytes>) -> Result<Frame<Bytes>, Status> {
        self.received += frame.data_ref().map_or(0, Bytes::len);
        while self.received > BLOCK_BYTES * (self.reserved.len() + 1) {
            let Handler { gate, caller } = &self.handler;
            self.reserved.push(gate.intake.reserve_block(&caller.name)?);
        }
        Ok(frame)
    }
}

impl Body for Metered {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        let frame = ready!(Pin::new(&mut self.body).poll_frame(context));
        Poll::Ready(frame.map(|frame| match frame {
            Ok(frame) => self.count(frame),
            Err(error) => Err(Status::from_error(error.into())),
        }))
    }
}

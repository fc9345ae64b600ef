//! A request's body, as the service's intake lets it through.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use hyper::body::{Body, Bytes, Frame, Incoming};
use tonic::Status;

use super::Rpc;
use crate::service::Upload;

/// Counts against its caller until it has been decoded, and is decoded aside if it is large.
pub struct MeteredBody {
    body: Incoming,
    rpc: Arc<Rpc>,
    upload: Upload,
    /// A frame that is counted, and waits for a thread that may decode it.
    next: Option<Frame<Bytes>>,
}

impl MeteredBody {
    /// Counts `body` against the caller of `rpc`.
    pub fn new(body: Incoming, rpc: Arc<Rpc>) -> Self {
        Self { body, rpc, upload: Upload::default(), next: None }
    }
}

impl Body for MeteredBody {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        let Self { body, rpc, upload, next } = self.get_mut();
        let Rpc { service, caller, job, .. } = &**rpc;
        if next.is_none() {
            let Some(frame) = ready!(Pin::new(body).poll_frame(context)) else {
                return Poll::Ready(None);
            };
            let frame = frame.map_err(|error| Status::from_error(error.into()))?;
            let bytes = frame.data_ref().map_or(0, Bytes::len);
            service.intake.receive(caller, job, upload, bytes).map_err(Status::from)?;
            *next = Some(frame);
        }
        ready!(upload.poll_decodable(job));
        Poll::Ready(next.take().map(Ok))
    }
}

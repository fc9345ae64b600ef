//! The gRPC front.
//!
//! ```text
//! router → body → decision, admin → the service → wire
//! keys     limits  convert                        headers and trailers
//! ```

mod admin;
mod body;
mod convert;
pub mod deadline;
mod decision;
mod inbox;
mod long_calls;
pub mod looks;
mod router;
mod status;
mod wire;

use std::sync::Arc;

pub use body::MeteredBody;
use http::{Extensions, HeaderMap};
pub use long_calls::{LONG_CALLS, LongCalls};
pub use router::Router;
use tokio::time::Instant;
use tonic::Status;

use crate::service::callers::Caller;
use crate::service::{Job, Service};

type RpcResult<T> = Result<tonic::Response<T>, Status>;

/// One RPC of an authenticated caller. There is no way to a handler without one.
pub struct Rpc {
    service: Arc<Service>,
    caller: Arc<Caller>,
    job: Job,
    /// Of its connection, if it may stay open and the connection carries other calls.
    long_calls: Option<LongCalls>,
}

impl Rpc {
    /// An RPC of the caller whose key is in `headers`.
    pub fn authenticate(
        service: &Arc<Service>,
        headers: &HeaderMap,
        extensions: &Extensions,
    ) -> Result<Arc<Self>, Status> {
        let caller = service.authenticator.caller(headers)?;
        let long_calls = extensions.get().cloned();
        Ok(Arc::new(Self { service: service.clone(), caller, job: Job::default(), long_calls }))
    }

    /// Does `work` as this RPC's job, and stops it at the deadline.
    pub fn run<T: Send + 'static>(
        self: Arc<Self>,
        deadline: Option<Instant>,
        work: impl Future<Output = Result<T, Status>> + Send + 'static,
    ) -> impl Future<Output = Result<T, Status>> {
        // Boxed at once, so that the futures around it stay small.
        let work = Box::pin(work);
        deadline::within(deadline, async move { self.job.run(work).await? })
    }
}

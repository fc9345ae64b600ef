//! The gRPC front.
//!
//! ```text
//! listener → server → router → body → decision, admin → the service
//!            HTTP/2   keys     limits  convert
//! ```

mod admin;
mod body;
mod convert;
mod deadline;
mod decision;
mod listener;
pub mod looks;
mod router;
mod server;
mod status;
mod stream;

use std::sync::Arc;

pub use listener::{Address, Listener};
pub use router::Router;
pub use server::Server;

use crate::service::callers::Caller;
use crate::service::{Job, Service};

type RpcResult<T> = Result<tonic::Response<T>, tonic::Status>;

/// One RPC of an authenticated caller. There is no way to a handler without one.
struct Rpc {
    service: Arc<Service>,
    caller: Arc<Caller>,
    job: Job,
}

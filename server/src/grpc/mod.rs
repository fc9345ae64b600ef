//! The gRPC server.
//!
//! ```text
//! listener → server → router → decision, admin → gate → the engine and the session store
//!            HTTP/2   keys     validate, convert  decide, audit, count
//! ```

mod admin;
pub mod convert;
mod decision;
mod gate;
mod intake;
mod limits;
mod listener;
mod offload;
mod router;
mod server;
mod status;
mod stream;

use std::sync::Arc;

pub use gate::Gate;
pub use listener::{Address, Listener};
pub use router::Router;
pub use server::Server;

use crate::audit::By;
use crate::auth::Caller;

type Reply<T> = Result<tonic::Response<T>, tonic::Status>;

/// Both services, as one authenticated caller sees them. There is no way to an RPC without one.
#[derive(Clone)]
struct Handler {
    gate: Arc<Gate>,
    caller: Arc<Caller>,
}

impl Handler {
    /// Who made a change, for the audit log.
    fn by<'a>(&'a self, actor: &'a str) -> Result<By<'a>, tonic::Status> {
        limits::name("actor", actor)?;
        Ok(By { caller: &self.caller.name, actor })
    }
}

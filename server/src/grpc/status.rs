//! The gRPC status of each way to fail.

use callgate_engine::InvalidRequest;
use tonic::{Code, Status};

use crate::tenants::{NoPolicy, Refusal};

/// A request that the engine will not read.
pub fn invalid(error: InvalidRequest) -> Status {
    status(Code::InvalidArgument, &error)
}

/// A bug in callgate, which the panic hook has logged.
pub fn crashed() -> Status {
    Status::internal("callgate failed on this request; its log has the cause")
}

impl From<NoPolicy> for Status {
    fn from(error: NoPolicy) -> Self {
        match error {
            NoPolicy::UnknownTenant(_) | NoPolicy::UnknownProfile(_) => {
                status(Code::NotFound, &error)
            }
            NoPolicy::Broken(_) => {
                status(Code::FailedPrecondition, &format_args!("the policy does not load: {error}"))
            }
        }
    }
}

impl From<Refusal> for Status {
    fn from(error: Refusal) -> Self {
        let code = match error {
            Refusal::Missing(error) => return error.into(),
            Refusal::Sessions(error) => return error.into(),
            Refusal::Errors(_) | Refusal::Warnings(_) => Code::InvalidArgument,
            Refusal::Conflict(_) => Code::Aborted,
            Refusal::NoFolder | Refusal::InTheWay | Refusal::ReadOnly(_) => {
                Code::FailedPrecondition
            }
            Refusal::Disk(_) => Code::Internal,
        };
        status(code, &error)
    }
}

/// A status travels in a header, and clients drop one that is long.
fn status(code: Code, error: &dyn std::fmt::Display) -> Status {
    let mut message = error.to_string();
    message.truncate(message.floor_char_boundary(2000));
    Status::new(code, message)
}

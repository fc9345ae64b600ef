//! The ways in which there is no answer.

use std::time::Duration;

use tonic::{Code, Status};

/// There is no decision: do not run the call.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The client cannot work as it is set up.
    #[error("{0}")]
    Setup(String),
    /// The connection could not be made, or broke.
    #[error("cannot reach the server: {0}")]
    Unreachable(String),
    /// The deadline passed.
    #[error("the server did not answer within {0:?}")]
    TimedOut(Duration),
    /// The server answered with a status.
    #[error("{message} ({code:?})")]
    Refused {
        /// The gRPC status code.
        code: Code,
        /// What the server says is wrong.
        message: String,
    },
    /// The reply is not one that this client understands, such as a verdict that it does not know.
    #[error("the server's reply makes no sense: {0}")]
    BadReply(String),
}

impl Error {
    /// Whether the same request may succeed later.
    pub fn is_passing(&self) -> bool {
        use Code::{Aborted, Cancelled, DeadlineExceeded, ResourceExhausted, Unavailable};
        match self {
            Self::Unreachable(_) | Self::TimedOut(_) => true,
            Self::Refused { code, .. } => {
                [Unavailable, ResourceExhausted, DeadlineExceeded, Aborted, Cancelled]
                    .contains(code)
            }
            Self::Setup(_) | Self::BadReply(_) => false,
        }
    }
}

impl From<Status> for Error {
    fn from(status: Status) -> Self {
        // Only a status made on this side, from a transport's failure, has a source.
        match std::error::Error::source(&status) {
            Some(source) => Self::Unreachable(root_cause(source)),
            None => Self::Refused { code: status.code(), message: status.message().into() },
        }
    }
}

/// The innermost message, since tonic's outer ones say only "transport error".
pub(crate) fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

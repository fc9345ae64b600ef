//! Why a request has no answer.

use std::fmt::Display;

use callgate_engine::InvalidRequest;
use callgate_engine::session::SessionError;

/// A message may travel in a header, and clients drop one that is long.
const MESSAGE_BYTES: usize = 2000;

/// A request failed. For a call this means that there is no decision, so it must not run.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    /// One about a field starts with that field's name.
    pub message: String,
}

/// The status codes of the manual, which every front reports by these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    InvalidArgument,
    Unauthenticated,
    PermissionDenied,
    NotFound,
    FailedPrecondition,
    Aborted,
    ResourceExhausted,
    Unavailable,
    Cancelled,
    Internal,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: Self::cut(&message.to_string()).into() }
    }

    /// As much of a message as is sent.
    pub fn cut(message: &str) -> &str {
        message.split_at(message.floor_char_boundary(MESSAGE_BYTES)).0
    }

    pub fn invalid(message: impl Display) -> Self {
        Self::new(ErrorKind::InvalidArgument, message)
    }

    pub fn denied(message: impl Display) -> Self {
        Self::new(ErrorKind::PermissionDenied, message)
    }

    pub fn exhausted(message: impl Display) -> Self {
        Self::new(ErrorKind::ResourceExhausted, message)
    }

    /// A bug in callgate, which the panic hook has logged.
    pub fn crashed() -> Self {
        Self::new(ErrorKind::Internal, "callgate failed on this request; its log has the cause")
    }
}

impl From<InvalidRequest> for Error {
    fn from(error: InvalidRequest) -> Self {
        Self::invalid(error)
    }
}

impl From<SessionError> for Error {
    fn from(error: SessionError) -> Self {
        let kind = match error {
            SessionError::Invalid(_) => ErrorKind::InvalidArgument,
            SessionError::NotFound(_) => ErrorKind::NotFound,
            SessionError::AlreadyAnswered => ErrorKind::FailedPrecondition,
            SessionError::Limit(_) => ErrorKind::ResourceExhausted,
        };
        Self::new(kind, error)
    }
}

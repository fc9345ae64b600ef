//! The callgate server and command line. Every decision is made by `callgate-engine`.
//!
//! Each module uses only those before it, which a test checks:
//!
//! ```text
//! service     all that callgate does around the engine, whatever carries a request
//! grpc        the gRPC front
//! http        the HTTP front
//! port        connections, which carry both
//! cli         the command line and the hooks
//! ```

pub mod cli;
mod grpc;
mod http;
mod port;
mod service;

//! The callgate server and command line. Every decision is made by `callgate-engine`.

mod audit;
mod auth;
pub mod cli;
mod grpc;
mod metrics;
mod sessions;
mod tenants;
mod watch;

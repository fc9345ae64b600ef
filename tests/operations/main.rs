//! Sessions, replicas, the audit log and metrics, through the real binary.

// A helper that fails should fail its test.
#![allow(clippy::unwrap_used, clippy::panic, clippy::indexing_slicing)]

#[path = "../support/mod.rs"]
mod support;

mod agent;
mod audit;
mod audit_fields;
mod audit_limits;
mod batches;
mod gate;
mod inbox;
#[cfg(target_os = "linux")]
mod memory;
mod metrics;
mod outages;
mod past;
mod relay;
mod replicas;
mod sessions;
mod slow_store;
mod valkey;

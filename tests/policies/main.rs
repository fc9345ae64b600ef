//! Policies and the tools for writing them, through the real binary.

#![allow(
    clippy::unwrap_used,
    clippy::indexing_slicing,
    reason = "a helper that fails should fail its test"
)]

mod authoring;
mod cases;
mod faults;
mod lint;
mod principals;
mod replay;
mod rules;
#[path = "../support/mod.rs"]
mod support;

//! Policies and the tools for writing them, through the real binary.

#![allow(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

mod cases;
#[path = "../support/mod.rs"]
mod support;

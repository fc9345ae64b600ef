//! Sets of files on a real disk: against real programs, and through `check`, a hook and a server.

#![cfg(unix)]
// A helper that fails should fail its test.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic)]

mod differential;
mod lines;
mod looks;
#[path = "../../server/shell/tests/random/mod.rs"]
mod random;
#[path = "../support/mod.rs"]
mod support;
mod tree;

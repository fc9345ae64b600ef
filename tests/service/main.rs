//! Black-box tests of `callgate serve`.

#[path = "../support/mod.rs"]
mod support;

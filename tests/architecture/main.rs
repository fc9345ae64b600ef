//! No module uses one above it, and only the fronts know a transport.
//!
//! The order is read from the table at the top of each `lib.rs`, so that table cannot go stale.
//! Code under `#[cfg(test)]` may use anything.
#![allow(clippy::unwrap_used, clippy::panic, reason = "a helper that fails should fail its test")]

mod order;
mod self_test;
mod source;

use std::fs;
use std::path::Path;

use source::Module;

const TRANSPORT_CRATES: [&str; 4] = ["tonic", "prost", "callgate_proto", "callgate_client"];

/// The crate whose sources are in this folder of `server/`.
fn read_crate(folder: &str) -> Module {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    Module::read_crate(&|file| fs::read_to_string(folder.join(file)).ok())
}

#[track_caller]
fn assert_none(faults: Vec<String>) {
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn the_model_is_in_order() {
    assert_none(order::faults(&read_crate("model/src")));
}

#[test]
fn the_shell_reader_is_in_order() {
    assert_none(order::faults(&read_crate("shell/src")));
}

#[test]
fn the_engine_is_in_order() {
    assert_none(order::faults(&read_crate("engine/src")));
}

#[test]
fn the_server_and_its_service_are_in_order() {
    let server = read_crate("src");
    assert_none(order::faults(&server));
    for module in ["service", "http", "port"] {
        assert_none(order::faults(server.child(module)));
    }
    for module in ["inbox", "masking"] {
        assert_none(order::faults(server.child("service").child(module)));
    }
}

#[test]
fn only_the_fronts_know_a_transport() {
    for folder in ["model/src", "shell/src", "engine/src"] {
        assert_none(order::uses_of_crates(&read_crate(folder), &TRANSPORT_CRATES, &[]));
    }
    let fronts = ["grpc", "http", "port", "cli"];
    assert_none(order::uses_of_crates(&read_crate("src"), &TRANSPORT_CRATES, &fronts));
}

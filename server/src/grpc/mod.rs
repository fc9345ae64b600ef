//! The gRPC server.
#![allow(dead_code)]

pub mod convert;

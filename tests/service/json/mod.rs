//! The API as JSON over HTTP.
#![allow(clippy::indexing_slicing, reason = "a field that is missing should fail its test")]

mod asks;
mod client;
mod connections;
mod console;
mod keys;
mod limits;
mod mapping;
mod origins;

use client::{DECIDE, Post, VERSIONS};
use serde_json::{Value, json};

use super::*;
use crate::support::Folder;

/// A call to run `make`.
fn make_call(tenant: &str) -> Value {
    json!({"tenant": tenant, "tool": "bash", "inputJson": r#"{"command": "make"}"#})
}

/// One RPC of the API, from its descriptors.
struct Method {
    path: String,
    is_stream: bool,
    has_tenant: bool,
}

impl Method {
    fn all() -> Vec<Self> {
        use prost::Message;
        let set = prost_types::FileDescriptorSet::decode(callgate_proto::DESCRIPTORS).unwrap();
        let mut all = Vec::new();
        for file in &set.file {
            for service in &file.service {
                for method in &service.method {
                    let name = method.input_type().rsplit('.').next().unwrap();
                    let input = file.message_type.iter().find(|each| each.name() == name).unwrap();
                    all.push(Self {
                        path: format!("/callgate.v1.{}/{}", service.name(), method.name()),
                        is_stream: method.server_streaming(),
                        has_tenant: input.field.iter().any(|field| field.name() == "tenant"),
                    });
                }
            }
        }
        assert!(all.len() >= 14);
        all
    }

    fn post(&self, json: Value) -> Post {
        if self.is_stream {
            Post::for_stream(&self.path, json)
        } else {
            Post::new(&self.path, json)
        }
    }

    /// The HTTP status of an error. A stream has its errors in its body.
    fn status(&self, of_unary: u16) -> u16 {
        if self.is_stream { 200 } else { of_unary }
    }
}

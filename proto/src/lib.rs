//! The `callgate.v1` gRPC API: messages, clients and server traits, generated from the protos.

mod codec;
pub mod grpc;
pub mod json;

/// Version 1 of the API.
#[allow(missing_docs, clippy::large_enum_variant)]
pub mod v1 {
    tonic::include_proto!("callgate.v1");
    tonic::include_proto!("servers/callgate.v1");
}

/// The encoded `FileDescriptorSet` of the API and its imports, for server reflection.
pub const DESCRIPTORS: &[u8] = tonic::include_file_descriptor_set!("descriptors");

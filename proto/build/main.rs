//! Generates the Rust code with protox, so that building needs no `protoc`.

mod json;
mod methods;

use std::path::PathBuf;

use protox::prost_reflect::{DescriptorPool, Kind};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=callgate");
    let mut compiler = protox::Compiler::new(["."])?;
    compiler
        .include_imports(true)
        .include_source_info(true)
        .open_files(["callgate/v1/admin.proto", "callgate/v1/decision.proto"])?;

    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(out.join("descriptors.bin"), compiler.encode_file_descriptor_set())?;
    let schema = compiler.descriptor_pool();
    std::fs::write(out.join("nested_messages.rs"), nested_messages(&schema))?;
    std::fs::write(out.join("json_methods.rs"), methods::json(&schema))?;
    std::fs::write(out.join("grpc_methods.rs"), methods::grpc(&schema))?;
    let mut messages = tonic_prost_build::Config::new();
    messages.enable_type_names().btree_map(["."]);
    json::derive_mapping(&schema, &mut messages)?;
    tonic_prost_build::configure()
        .build_server(false)
        .compile_fds_with_config(compiler.file_descriptor_set(), messages)?;

    // The servers come apart, since they alone decode with limits.
    std::fs::create_dir_all(out.join("servers"))?;
    tonic_prost_build::configure()
        .build_client(false)
        .codec_path("crate::codec::ServerCodec")
        .extern_path(".callgate.v1", "crate::v1")
        .out_dir(out.join("servers"))
        .compile_fds(compiler.file_descriptor_set())?;
    Ok(())
}

/// A Rust array with `(message, field number, the field's type)` for each field that is a message.
fn nested_messages(schema: &DescriptorPool) -> String {
    let mut rows = Vec::new();
    for outer in schema.all_messages() {
        for field in outer.fields() {
            if let Kind::Message(inner) = field.kind() {
                let names = (outer.full_name(), field.number(), inner.full_name());
                rows.push(format!("{names:?}"));
            }
        }
    }
    format!("[{}]", rows.join(", "))
}

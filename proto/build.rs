//! Generates the Rust code with protox, so that building needs no `protoc`.

use std::path::PathBuf;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=callgate");
    let mut compiler = protox::Compiler::new(["."])?;
    compiler
        .include_imports(true)
        .include_source_info(true)
        .open_files(["callgate/v1/admin.proto", "callgate/v1/decision.proto"])?;

    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(out.join("descriptors.bin"), compiler.encode_file_descriptor_set())?;
    tonic_prost_build::configure()
        .btree_map(".")
        .build_server(false)
        .compile_fds(compiler.file_descriptor_set())?;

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

//! Turns the YAML of `data/` into JSON, which a process that has just started reads far sooner.

use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=data");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for name in ["guard", "tools"] {
        let table: serde_yaml::Value =
            serde_yaml::from_str(&fs::read_to_string(format!("data/{name}.yaml"))?)
                .map_err(|error| format!("data/{name}.yaml: {error}"))?;
        fs::write(out.join(format!("{name}.json")), serde_json::to_string(&table)?)?;
    }
    Ok(())
}

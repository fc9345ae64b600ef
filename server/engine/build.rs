//! Turns the YAML of `data/` into JSON, which a process that has just started reads far sooner.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use serde_yaml::Mapping;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=data");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("guard.json"), serde_json::to_string(&read("data/guard.yaml")?)?)?;

    // A line for each row, so that one can be read alone.
    let mut lines = String::new();
    for (names, row) in read("data/tools.yaml")? {
        let names = names.as_str().ok_or("a tool's name is not text")?;
        lines.push_str(&format!("{names}\t{}\n", serde_json::to_string(&row)?));
    }
    fs::write(out.join("tools.tsv"), lines)?;
    Ok(())
}

fn read(path: &str) -> Result<Mapping, Box<dyn Error>> {
    serde_yaml::from_str(&fs::read_to_string(path)?)
        .map_err(|error| format!("{path}: {error}").into())
}

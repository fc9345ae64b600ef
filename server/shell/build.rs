//! Turns the YAML of `data/` into JSON, which a process that has just started reads far sooner.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_yaml::{Mapping, Value};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=data");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for path in yaml_files("data")? {
        let name = path.file_name().ok_or("a file with no name")?;
        fs::write(out.join(name).with_extension("json"), serde_json::to_string(&read(&path)?)?)?;
    }

    let (mut rows, mut index) = (String::new(), Vec::new());
    for path in yaml_files("data/programs")? {
        index.extend(pack(read(&path)?, &mut rows)?);
    }
    fs::write(out.join("program-rows.jsonl"), rows)?;
    fs::write(out.join("program-index.json"), serde_json::to_string(&index)?)?;
    Ok(())
}

/// Adds a line to `rows` for each row of a table, and for each subcommand at any depth. Returns the
/// table's index: where each row's line starts. A line is `[description, index of subcommands]`.
fn pack(table: Mapping, rows: &mut String) -> Result<Vec<(Value, usize)>> {
    let mut index = Vec::new();
    for (names, row) in table {
        let Value::Mapping(mut description) = row else {
            return Err(format!("the row of {names:?} is not a map").into());
        };
        let subcommands = match description.shift_remove("subcommands") {
            Some(table) => Some(pack(serde_yaml::from_value(table)?, rows)?),
            None => None,
        };
        index.push((names, rows.len()));
        rows.push_str(&serde_json::to_string(&(description, subcommands))?);
        rows.push('\n');
    }
    Ok(index)
}

fn yaml_files(folder: &str) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        paths.push(entry?.path());
    }
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "yaml"));
    paths.sort();
    Ok(paths)
}

fn read(path: &Path) -> Result<Mapping> {
    serde_yaml::from_str(&fs::read_to_string(path)?)
        .map_err(|error| format!("{}: {error}", path.display()).into())
}

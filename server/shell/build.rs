//! Turns the YAML of `data/` into JSON, which a process that has just started reads far sooner, and
//! lays out the index of the program table.

#[path = "src/programs/key.rs"]
mod key;

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use key::key_of;
use serde_yaml::{Mapping, Value};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=data");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for path in yaml_files("data")? {
        let name = path.file_name().ok_or("a file with no name")?;
        fs::write(out.join(name).with_extension("json"), serde_json::to_string(&read(&path)?)?)?;
    }

    let (mut rows, mut index) = (String::new(), Index::default());
    for path in yaml_files("data/programs")? {
        let table = read(&path)?;
        for ((names, offset), row) in pack(table.clone(), &mut rows)?.iter().zip(table.values()) {
            index.add(names.as_str().ok_or("a program's name is not text")?, row, *offset)?;
        }
    }
    fs::write(out.join("program-rows.jsonl"), rows)?;
    fs::write(out.join("program-index.rs"), index.source())?;
    Ok(())
}

/// What `src/programs/index.rs` includes.
#[derive(Default)]
struct Index {
    /// Each name, its canonical name and the number of its row, by the name's key.
    entries: BTreeMap<u64, (String, String, usize)>,
    offsets: Vec<usize>,
    /// For a program, the names that lead to it in one step.
    sources: BTreeMap<String, BTreeSet<String>>,
}

impl Index {
    fn add(&mut self, names: &str, row: &Value, offset: usize) -> Result<()> {
        let mut meant = Vec::new();
        add_meant_programs(row, &mut meant);
        for joined in names.split_whitespace() {
            let canonical = joined.split_once('|').map_or(joined, |(first, _)| first);
            for name in joined.split('|') {
                let entry = (name.into(), canonical.into(), self.offsets.len());
                if let Some((other, ..)) = self.entries.insert(key_of(name), entry) {
                    return Err(format!("`{name}` and `{other}` have the same key").into());
                }
                for program in meant.iter().chain([&canonical]) {
                    self.sources.entry(program.to_string()).or_default().insert(name.into());
                }
            }
        }
        self.offsets.push(offset);
        Ok(())
    }

    /// The names that lead to a program in any number of steps.
    fn other_names(&self, program: &str) -> Vec<&str> {
        let (mut found, mut waiting) = (BTreeSet::new(), vec![program]);
        while let Some(next) = waiting.pop() {
            for name in self.sources.get(next).into_iter().flatten() {
                if name != program && found.insert(name.as_str()) {
                    waiting.push(name);
                }
            }
        }
        Vec::from_iter(found)
    }

    /// A hash table of the entries' numbers. Each is in the first free slot from that of its key.
    fn slots(&self) -> Vec<u16> {
        let mut slots = vec![u16::MAX; (2 * self.entries.len()).next_power_of_two()];
        for (key, number) in self.entries.keys().zip(0..) {
            let first = *key as usize % slots.len();
            let (before, from_first) = slots.split_at_mut(first);
            if let Some(free) = from_first.iter_mut().chain(before).find(|it| **it == u16::MAX) {
                *free = number;
            }
        }
        slots
    }

    fn source(&self) -> String {
        let mut text = String::new();
        let mut span = |piece: &str| {
            text.push_str(piece);
            format!("Span({}, {})", text.len() - piece.len(), text.len())
        };
        let mut entries = Vec::new();
        for (name, canonical, row) in self.entries.values() {
            let (name, canonical) = (span(name), span(canonical));
            entries
                .push(format!("Entry {{ name: {name}, canonical_name: {canonical}, row: {row} }}"));
        }
        let mut lists = BTreeMap::new();
        for program in self.sources.keys() {
            let (key, names) = (key_of(program), self.other_names(program));
            if !names.is_empty() {
                lists.insert(key, format!("({key}, {})", span(&names.join(" "))));
            }
        }
        [
            format!("static TEXT: &str = {text:?};"),
            format!("const ROW_COUNT: usize = {};", self.offsets.len()),
            array("SLOTS", "u16", self.slots()),
            array("ENTRIES", "Entry", entries),
            array("OFFSETS", "u32", &self.offsets),
            array("OTHER_NAMES", "(u64, Span)", lists.values()),
        ]
        .join("\n")
    }
}

fn array(name: &str, item_type: &str, items: impl IntoIterator<Item: ToString>) -> String {
    let items = Vec::from_iter(items.into_iter().map(|item| item.to_string()));
    format!("static {name}: [{item_type}; {}] = [{}];", items.len(), items.join(",\n"))
}

/// Adds the program that a row `means`, and that each of its subcommands does.
fn add_meant_programs<'r>(row: &'r Value, programs: &mut Vec<&'r str>) {
    let means = row.get("means").and_then(Value::as_str);
    programs.extend(means.and_then(|words| words.split_whitespace().next()));
    if let Some(subcommands) = row.get("subcommands").and_then(Value::as_mapping) {
        for inner in subcommands.values() {
            add_meant_programs(inner, programs);
        }
    }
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

//! The built-in program table. `data/programs/README.md` describes its format.
//!
//! A hook starts afresh for each call and meets few programs, so a row is parsed when first used.

use std::sync::{LazyLock, OnceLock};

use callgate_model::Text;
use callgate_model::program::{Program, Programs, each_name};
use callgate_model::table::{Table, embedded};
use foldhash::HashMap;

const FILES: &[&str] = &[
    include_str!("../data/programs/git.yaml"),
    include_str!("../data/programs/forges.yaml"),
    include_str!("../data/programs/cloud.yaml"),
    include_str!("../data/programs/deploy.yaml"),
    include_str!("../data/programs/containers.yaml"),
    include_str!("../data/programs/clusters.yaml"),
    include_str!("../data/programs/packages.yaml"),
    include_str!("../data/programs/packages-python.yaml"),
    include_str!("../data/programs/packages-system.yaml"),
    include_str!("../data/programs/toolchains.yaml"),
    include_str!("../data/programs/interpreters.yaml"),
    include_str!("../data/programs/sets.yaml"),
    include_str!("../data/programs/shells.yaml"),
    include_str!("../data/programs/wrappers.yaml"),
    include_str!("../data/programs/runners.yaml"),
    include_str!("../data/programs/files.yaml"),
    include_str!("../data/programs/text.yaml"),
    include_str!("../data/programs/network.yaml"),
    include_str!("../data/programs/development.yaml"),
];

static BUILT_IN: LazyLock<Index> = LazyLock::new(Index::new);

#[derive(Default)]
struct Index {
    rows: Vec<Row>,
    by_name: HashMap<&'static [u8], usize>,
}

struct Row {
    /// YAML that ends with this row.
    yaml: &'static str,
    program: OnceLock<Option<Program>>,
}

/// The row for a program: the operator's own, or else the built-in one.
pub(crate) fn find<'a>(own: Option<&'a Programs>, name: Text<'_>) -> Option<&'a Program> {
    if let Some(program) = own.and_then(|own| own.get(name)) {
        return Some(program);
    }
    let index = BUILT_IN.by_name.get(name.encoded())?;
    BUILT_IN.rows.get(*index)?.program()
}

pub(crate) fn warm_up() {
    for row in &BUILT_IN.rows {
        row.program();
    }
}

impl Index {
    fn new() -> Self {
        let mut index = Self::default();
        for file in FILES {
            let (mut start, mut end) = (0, 0);
            for line in file.split_inclusive('\n') {
                if starts_row(line) {
                    index.add(file.split_at(end).0, start);
                    start = end;
                }
                end += line.len();
            }
            index.add(file, start);
        }
        index
    }

    /// Adds the row that runs from `start` to the end of `yaml`.
    fn add(&mut self, yaml: &'static str, start: usize) {
        let (_, row) = yaml.split_at(start);
        let key = match row.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"'),
            None => row.split_once(':'),
        };
        let Some((names, _)) = key.filter(|_| starts_row(row)) else { return };
        for name in each_name(names) {
            self.by_name.insert(name.as_bytes(), self.rows.len());
        }
        // A row with aliases but no anchors of its own needs the earlier row that has them.
        let yaml = if row.contains(": *") && !row.contains(": &") { yaml } else { row };
        self.rows.push(Row { yaml, program: OnceLock::new() });
    }
}

fn starts_row(line: &str) -> bool {
    !line.starts_with([' ', '#', '\r', '\n'])
}

impl Row {
    fn program(&self) -> Option<&Program> {
        let parse = || embedded::<Table<Program>>(self.yaml).0.pop().map(|(_, program)| program);
        self.program.get_or_init(parse).as_ref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_finds_the_row_that_its_whole_file_gives_it() {
        let mut count = 0;
        for (names, whole) in FILES.iter().flat_map(|file| embedded::<Table<Program>>(file).0) {
            for name in each_name(&names) {
                let found = find(None, Text::new(name)).expect(name);
                // Subcommands are in a hash map, whose order differs.
                let sorted = |program: &Program| {
                    let mut bytes = format!("{program:?}").into_bytes();
                    bytes.sort_unstable();
                    bytes
                };
                assert_eq!(sorted(found), sorted(&whole), "{name}");
                count += 1;
            }
        }
        assert_eq!(BUILT_IN.by_name.len(), count);
    }
}

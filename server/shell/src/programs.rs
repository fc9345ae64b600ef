//! The built-in program table. `data/programs/README.md` describes its format.
//!
//! A hook starts afresh for each call and meets few programs, so a row is parsed when first used.

use std::sync::{LazyLock, OnceLock};

use callgate_model::Text;
use callgate_model::program::{Program, Programs, with_canonical_names};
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
    include_str!("../data/programs/system.yaml"),
    include_str!("../data/programs/network.yaml"),
    include_str!("../data/programs/development.yaml"),
    include_str!("../data/programs/checkers.yaml"),
];

static BUILT_IN: LazyLock<Index> = LazyLock::new(Index::new);

#[derive(Default)]
struct Index {
    rows: Vec<Row>,
    /// Each name's canonical name, and the index of its row.
    by_name: HashMap<&'static [u8], (&'static str, usize)>,
}

struct Row {
    /// YAML that ends with this row.
    yaml: &'static str,
    program: OnceLock<Option<Program>>,
}

/// A program that the table knows.
#[derive(Clone, Copy)]
pub(crate) struct Known<'a> {
    /// Its canonical name.
    pub name: Text<'a>,
    pub row: &'a Program,
    /// The `reset` of `git-reset`.
    pub subcommand: Option<Text<'a>>,
    /// The table lists this very name.
    pub is_listed: bool,
}

impl<'a> Known<'a> {
    /// A program that has no row, with one that says nothing.
    pub fn without_row(name: Text<'a>) -> Self {
        static NO_ROW: LazyLock<Program> = LazyLock::new(Program::default);
        Self { name, row: &NO_ROW, subcommand: None, is_listed: false }
    }
}

/// The row for a program, by any name that leads to one.
pub(crate) fn find<'a>(own: Option<&'a Programs>, name: Text<'a>) -> Option<Known<'a>> {
    let unversioned = without_version(name).and_then(|name| listed(own, name));
    match (listed(own, name), unversioned) {
        // `pip3` is `pip`, unless it has a row apart.
        (Some(known), Some(plain)) if std::ptr::eq(known.row, plain.row) => Some(plain),
        (Some(known), _) => Some(known),
        (None, Some(plain)) => Some(Known { is_listed: false, ..plain }),
        (None, None) => {
            let (program, subcommand) = name.split_once('-')?;
            let known = listed(own, program).filter(|known| known.row.dashed)?;
            Some(Known { subcommand: Some(subcommand), is_listed: false, ..known })
        }
    }
}

/// The operator's own row for exactly this name, or else the built-in one.
fn listed<'a>(own: Option<&'a Programs>, name: Text<'_>) -> Option<Known<'a>> {
    let built_in = || {
        let (canonical, index) = BUILT_IN.by_name.get(name.encoded())?;
        Some((*canonical, BUILT_IN.rows.get(*index)?.program()?))
    };
    let (name, row) = own.and_then(|own| own.get(name)).or_else(built_in)?;
    Some(Known { name: Text::new(name), row, subcommand: None, is_listed: true })
}

/// The `python` of `python3.12`, and the `gcc` of `gcc-13`.
fn without_version(name: Text<'_>) -> Option<Text<'_>> {
    // `python3.13t` is the free-threaded build.
    let known = name
        .known()
        .map(|name| name.strip_suffix('t').filter(|it| it.contains('.')).unwrap_or(name));
    let known = known.filter(|name| name.ends_with(|last: char| last.is_ascii_digit()))?;
    let plain = known.trim_end_matches(|each: char| each.is_ascii_digit() || each == '.');
    Some(Text::new(plain.strip_suffix('-').unwrap_or(plain))).filter(|plain| plain.len() > 1)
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
        for (name, canonical) in with_canonical_names(names) {
            self.by_name.insert(name.as_bytes(), (canonical, self.rows.len()));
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
    use callgate_model::program::each_name;
    use callgate_model::table::first_repeated;
    use serde_json::Value;

    use super::*;

    #[test]
    fn each_name_finds_the_row_that_its_whole_file_gives_it() {
        let mut count = 0;
        for (names, whole) in FILES.iter().flat_map(|file| embedded::<Table<Program>>(file).0) {
            for name in each_name(&names) {
                let found = listed(None, Text::new(name)).expect(name).row;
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

    /// Adds what is wrong with a table of programs or subcommands, and with those within it.
    fn find_faults(place: &str, rows: &[(&String, &Value)], faults: &mut Vec<String>) {
        let mut names: Vec<_> = rows.iter().flat_map(|(names, _)| each_name(names)).collect();
        faults.extend(first_repeated(&mut names).map(|name| format!("{place}: `{name}` twice")));
        for (names, row) in rows {
            let place = format!("{place} {names}");
            // `attached` and `selects` may repeat an option that another field gives a kind.
            let fields = "flags harmless values prose pairs read_pairs reads writes uploads \
                directory scripts commands placeholders names variables";
            let lists = fields.split(' ').filter_map(|field| row.get(field));
            let kinds = row["takes"].as_object().into_iter().flat_map(|takes| takes.values());
            let mut options: Vec<_> =
                lists.chain(kinds).filter_map(Value::as_str).flat_map(each_name).collect();
            faults.extend(first_repeated(&mut options).map(|it| format!("{place}: `{it}` twice")));
            if let Some(means) = row["means"].as_str().filter(|means| !leads_somewhere(means, 3)) {
                faults.push(format!("{place}: `{means}` leads nowhere"));
            }
            if let Some(inner) = row["subcommands"].as_object() {
                find_faults(&place, &inner.iter().collect::<Vec<_>>(), faults);
            }
        }
    }

    /// Whether the words are a program and its subcommands, and what those mean comes to an end.
    fn leads_somewhere(means: &str, steps_left: usize) -> bool {
        let mut words = means.split_whitespace().map(Text::new);
        let Some(Known { mut row, .. }) = words.next().and_then(|name| find(None, name)) else {
            return !means.contains(' ');
        };
        for word in words.take_while(|word| !word.starts_with("-") && *word != "*") {
            match row.subcommand(word) {
                Some(subcommand) => row = subcommand.row.unwrap_or(row),
                None if row.subcommands.is_none() => break,
                None => return row.behaviour(0, |it| it.operands.as_ref()).is_some(),
            }
        }
        row.means
            .as_ref()
            .is_none_or(|next| steps_left > 0 && leads_somewhere(next, steps_left - 1))
    }

    #[test]
    fn every_row_is_consistent() {
        let rows: Vec<_> = FILES.iter().flat_map(|file| embedded::<Table<Value>>(file).0).collect();
        let mut faults = Vec::new();
        find_faults("", &rows.iter().map(|(key, row)| (key, row)).collect::<Vec<_>>(), &mut faults);
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }

    #[test]
    fn a_row_with_too_many_when_entries_is_refused() {
        let entries = (0..65).map(|number| (format!("--o{number}"), serde_json::json!({})));
        let row = serde_json::json!({"when": Value::Object(entries.collect())});
        let fault = serde_json::from_value::<Program>(row).unwrap_err().to_string();
        assert_eq!(fault, "a row may have at most 64 `when` entries");
    }
}

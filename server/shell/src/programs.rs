//! The built-in program table. `data/programs/README.md` describes its format.
//!
//! A hook starts afresh for each call and meets few programs. So `build.rs` packs the table, and a
//! program's row, or a subcommand's, is read when first used.

mod index;
mod key;

use std::sync::LazyLock;

use callgate_model::Text;
use callgate_model::program::{Program, Programs};

pub use index::other_names;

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
    let (name, row) = own.and_then(|own| own.get(name)).or_else(|| index::get(name))?;
    Some(Known { name: Text::new(name), row, subcommand: None, is_listed: true })
}

/// The `python` of `python3.12`, and the `gcc` of `gcc-13`.
fn without_version(name: Text<'_>) -> Option<Text<'_>> {
    let known = match name.encoded() {
        [.., b'0'..=b'9'] => name.known()?,
        // `python3.13t` is the free-threaded build.
        [.., b'0'..=b'9', b't'] if name.contains(".") => name.strip_suffix("t")?.known()?,
        _ => return None,
    };
    let plain = known.trim_end_matches(|each: char| each.is_ascii_digit() || each == '.');
    Some(Text::new(plain.strip_suffix('-').unwrap_or(plain))).filter(|plain| plain.len() > 1)
}

pub(crate) fn warm_up() {
    for row in index::rows() {
        row.subcommands.iter().for_each(Programs::unpack_all);
    }
}

#[cfg(test)]
mod tests {
    use callgate_model::program::{Kind, each_name};
    use callgate_model::table::{Table, first_repeated};
    use callgate_model::{Arena, Budget, Command, Scratch, Word};
    use serde::de::DeserializeOwned;
    use serde_json::Value;

    use super::*;

    /// The rows of every file, read straight from its YAML.
    fn written_rows<T: DeserializeOwned>() -> Vec<(String, T)> {
        let mut rows = Vec::new();
        for entry in std::fs::read_dir("data/programs").unwrap() {
            let path = entry.unwrap().path();
            if path.extension().is_some_and(|extension| extension == "yaml") {
                let table = serde_yaml::from_str(&std::fs::read_to_string(&path).unwrap());
                let Table(own) = table.unwrap_or_else(|fault| panic!("{path:?}: {fault}"));
                rows.extend(own);
            }
        }
        rows
    }

    #[test]
    fn each_name_finds_the_row_that_its_yaml_gives_it() {
        let mut count = 0;
        for (names, whole) in written_rows::<Program>() {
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
        assert_eq!(index::names().count(), count);
    }

    /// Adds `start`, and the same with each subcommand at any depth.
    fn add_lines(start: String, row: &Program, lines: &mut Vec<String>) {
        for (name, _, inner) in row.subcommands.iter().flat_map(Programs::iter) {
            add_lines(format!("{start} {}", name.replace('*', "x")), inner, lines);
        }
        lines.push(start);
    }

    #[test]
    fn a_command_is_read_as_another_program_only_under_one_of_its_other_names() {
        let mut others = 0;
        for name in index::names() {
            let mut lines = Vec::new();
            add_lines(name.into(), index::get(name.into()).unwrap().1, &mut lines);
            for line in lines {
                let (arena, budget) = (Arena::new(), Budget::for_request());
                let scratch = Scratch { arena: &arena, budget: &budget };
                let words = Vec::from_iter(line.split(' ').map(Word::known));
                let command = Command::new(scratch, &words);
                for form in crate::meaning(scratch, None, &command).forms {
                    let modules = form.operands.iter().filter(|it| it.kind == Kind::Module);
                    for program in modules.map(|it| it.word.text).chain([form.program]) {
                        let program = program.known().unwrap();
                        let is_other = !line.contains(program);
                        assert!(!is_other || other_names(program).any(|it| it == name), "{line}");
                        others += usize::from(is_other);
                    }
                }
            }
        }
        assert!(others > 100);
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
        let rows = written_rows::<Value>();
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

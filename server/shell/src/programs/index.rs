//! Finds a built-in row by name, in arrays that `build.rs` has laid out.
//!
//! They hold offsets and no pointers, so a process that starts has nothing to parse or relocate.

use std::sync::OnceLock;

use callgate_model::Text;
use callgate_model::program::Program;

use super::key::key_of;

/// Where a piece of `TEXT` starts and ends.
#[derive(Clone, Copy)]
struct Span(u32, u32);

struct Entry {
    name: Span,
    canonical_name: Span,
    row: u32,
}

// This brings:
// - `TEXT`, which holds all the names, and `ENTRIES`, one for each;
// - `SLOTS`, a hash table of the entries' numbers. At least half are free, so a search ends;
// - `OFFSETS`, where each of the `ROW_COUNT` rows starts in `LINES`;
// - `OTHER_NAMES`, a list of names for each key that has any, sorted by key.
include!(concat!(env!("OUT_DIR"), "/program-index.rs"));

static LINES: &str = include_str!(concat!(env!("OUT_DIR"), "/program-rows.jsonl"));
static ROWS: [OnceLock<Box<Program>>; ROW_COUNT] = [const { OnceLock::new() }; ROW_COUNT];

/// The canonical name and the row for exactly this name.
pub fn get(name: Text<'_>) -> Option<(&'static str, &'static Program)> {
    let mut slot = key_of(name.encoded()) as usize;
    loop {
        let entry = ENTRIES.get(usize::from(*SLOTS.get(slot % SLOTS.len())?))?;
        if name == entry.name.text()? {
            return Some((entry.canonical_name.text()?, row(entry.row as usize)?));
        }
        slot = slot.wrapping_add(1);
    }
}

/// The other names in the table under which a command may be read as this program.
pub fn other_names(program: &str) -> impl Iterator<Item = &'static str> + use<> {
    let found = OTHER_NAMES.binary_search_by_key(&key_of(program), |(key, _)| *key).ok();
    let list = found.and_then(|at| OTHER_NAMES.get(at)?.1.text());
    list.into_iter().flat_map(str::split_ascii_whitespace)
}

/// Every row.
pub fn rows() -> impl Iterator<Item = &'static Program> {
    (0..ROW_COUNT).filter_map(row)
}

fn row(number: usize) -> Option<&'static Program> {
    let offset = *OFFSETS.get(number)? as usize;
    Some(ROWS.get(number)?.get_or_init(|| Box::new(Program::unpacked(LINES, offset))))
}

impl Span {
    fn text(self) -> Option<&'static str> {
        TEXT.get(self.0 as usize..self.1 as usize)
    }
}

#[cfg(test)]
pub fn names() -> impl Iterator<Item = &'static str> {
    ENTRIES.iter().map(|entry| entry.name.text().unwrap())
}

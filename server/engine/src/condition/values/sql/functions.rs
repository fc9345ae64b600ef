//! The functions that are known to change nothing.

use std::sync::LazyLock;

use callgate_model::Escaped;
use foldhash::HashSet;

use super::NotRead;
use crate::condition::values::Unreadable;

/// The most characters of a name that a reason quotes.
const QUOTED_CHARACTERS: usize = 64;
/// Postgres reads `x.name` as `name(x)`, and others read `sequence.nextval`. These are the starts
/// of built-in names that would then change something.
const CALLED_AS_FIELD: [&str; 11] = [
    "brin_",
    "dblink",
    "gin_clean",
    "lo_creat",
    "lo_import",
    "lo_unlink",
    "nextval",
    "pg_",
    "setseed",
    "ts_stat",
    "txid_",
];

static HARMLESS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let lines = include_str!("../../../../data/sql-functions.txt").lines();
    lines.filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace).collect()
});

/// Checks a function's name as it is written. With quotes, or in a schema of the user's own, a
/// built-in's name may be another function's.
pub fn check(written: &str) -> Result<(), NotRead> {
    let name = written.to_ascii_lowercase();
    let built_in = name.strip_prefix("pg_catalog.").or(name.strip_prefix("safe."));
    if HARMLESS.contains(built_in.unwrap_or(&name)) {
        return Ok(());
    }
    let quoted = String::from_iter(written.chars().take(QUOTED_CHARACTERS));
    let why = format!("calls `{}`, which is not known to change nothing", Escaped(&quoted));
    Err(Unreadable::new(why).into())
}

/// Checks the name after a dot.
pub fn check_field(name: &str) -> Result<(), NotRead> {
    let name = name.to_ascii_lowercase();
    if CALLED_AS_FIELD.iter().any(|start| name.starts_with(start)) { check(&name) } else { Ok(()) }
}

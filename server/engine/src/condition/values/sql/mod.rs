//! Whether SQL only reads, whichever database it is sent to.
//!
//! Some dialect must parse all of it, and each that parses a statement must find only a read. A
//! database knows more syntax than its parser here, so a statement that a dialect cannot parse is
//! still searched word by word: what is a string to MySQL may be code to Postgres.

mod functions;
mod grammar;
mod statements;
#[cfg(test)]
mod tests;
mod tree;
mod words;

use callgate_model::Budget;
use foldhash::HashSet;
use sqlparser::dialect::{self, Dialect};

use self::statements::Statement;
use super::{Unreadable, at_most};

const MAX_BYTES: usize = 32 << 10;
/// Stack for the parser's deepest nesting, and for each link of a chain such as `1+1+1`, which is
/// copied and dropped by recursion.
const STACK_BYTES: usize = 512 << 10;
const TOKEN_STACK_BYTES: usize = 8 << 10;

const DIALECTS: [&dyn Dialect; 8] = [
    &dialect::PostgreSqlDialect {},
    &dialect::MySqlDialect {},
    &dialect::SQLiteDialect {},
    &dialect::MsSqlDialect {},
    &dialect::BigQueryDialect,
    &dialect::SnowflakeDialect,
    &dialect::DuckDbDialect,
    &dialect::GenericDialect,
];

/// Why SQL does not count as a read.
enum NotRead {
    /// It writes, locks or sets something.
    Changes,
    Unknown(Unreadable),
}

impl<T: Into<Unreadable>> From<T> for NotRead {
    fn from(why: T) -> Self {
        Self::Unknown(why.into())
    }
}

/// True if it only reads, and false if it changes something.
pub fn only_reads(budget: &Budget, text: &str) -> Result<bool, Unreadable> {
    match check(budget, text) {
        Ok(()) => Ok(true),
        Err(NotRead::Changes) => Ok(false),
        Err(NotRead::Unknown(why)) => Err(why),
    }
}

fn check(budget: &Budget, text: &str) -> Result<(), NotRead> {
    at_most(MAX_BYTES, text)?;
    budget.charge(8 * text.len())?;
    let text = text.trim_start_matches('\u{feff}');
    refuse_what_splits_differently(text)?;

    // Where the words start that are code to a dialect which parses all of the text.
    let mut vouched_for = HashSet::default();
    let mut unparsed = Vec::new();
    for dialect in DIALECTS {
        let statements = statements::split(budget, dialect, text)?;
        let unparsed_before = unparsed.len();
        let starts = Vec::from_iter(statements.iter().flat_map(Statement::starts));
        for statement in statements {
            words::check_any(dialect, &statement)?;
            if !parses_as_read(budget, dialect, &statement)? {
                unparsed.push(statement);
            }
        }
        if unparsed.len() == unparsed_before {
            vouched_for.extend(starts);
        }
    }
    if vouched_for.is_empty() {
        return Err(Unreadable::new("is not a query that any common SQL dialect parses").into());
    }
    for statement in &unparsed {
        words::check_unparsed(statement, &vouched_for)?;
    }
    Ok(())
}

fn refuse_what_splits_differently(text: &str) -> Result<(), Unreadable> {
    // A lone carriage return ends a comment in some databases, and a NUL the text.
    let is_odd =
        |it: char| (it.is_control() && it != '\t') || matches!(it, '\u{2028}' | '\u{2029}');
    if text.lines().any(|line| line.contains(is_odd)) {
        return Err(Unreadable::new("has a control character"));
    }
    if text.contains("/*!") || text.contains("/*M!") {
        return Err(Unreadable::new("has a comment that MySQL would run"));
    }
    Ok(())
}

/// False if the dialect cannot parse the statement as a query.
fn parses_as_read(
    budget: &Budget,
    dialect: &'static dyn Dialect,
    statement: &Statement,
) -> Result<bool, NotRead> {
    if statement.is_cut_short || !words::starts_as_read(statement) {
        return Ok(false);
    }
    if words::is_short_read(statement) {
        return Ok(true);
    }
    let stack = STACK_BYTES + TOKEN_STACK_BYTES * statement.tokens.len();
    stacker::maybe_grow(stack, stack, || match grammar::parse(budget, dialect, statement)? {
        Some(parsed) => tree::check(&parsed).map(|()| true),
        None => Ok(false),
    })
}

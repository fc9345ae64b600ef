//! The guard: irreversible commands, which no rule, grant or mode lets through.

use std::sync::LazyLock;

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::matcher::{Match, Parts};
use crate::call::{Action, Subject};
use crate::pattern::{Alternative, PathPattern, Pattern, Reading};
use crate::rule::{Access, CommandFilter, Glob, Syntax};
use crate::shell::{Arg, Command, Hazard};
use crate::table::{Table, embedded};

static BUILT_IN: LazyLock<Guard> =
    LazyLock::new(|| Guard::new(embedded(include_str!("../../data/guard.yaml"))));

/// One kind of thing that the guard refuses.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entry {
    /// Completes "…, because it".
    pub why: String,
    /// Each is a program, any subcommand, and the flags that it needs. Words after `...` may be any
    /// operand. Every word is a glob.
    #[serde(default)]
    commands: Vec<String>,
    /// If given, those commands are refused only with one of these SQL statements.
    #[serde(default)]
    statements: Vec<String>,
    /// Globs for paths that may not be written.
    #[serde(default)]
    writes: Vec<String>,
    /// A shape of line.
    hazard: Option<Hazard>,
}

/// An entry with its name.
pub(crate) type Named = (String, Entry);

#[derive(Debug, Default)]
pub(crate) struct Guard {
    entries: Vec<Named>,
    /// By program, with an empty name for a wildcard.
    commands: HashMap<String, Vec<Refused>>,
    writes: Vec<(usize, PathPattern)>,
}

#[derive(Debug)]
struct Refused {
    entry: usize,
    parts: Parts,
    operands: Vec<Pattern>,
}

impl Entry {
    /// Says what is wrong with it, if anything.
    pub(super) fn check(&self) -> Result<(), String> {
        if self.commands.is_empty() && self.writes.is_empty() && self.hazard.is_none() {
            return Err("it has no `commands`, `writes` or `hazard`".into());
        }
        let words = self.commands.iter().flat_map(|command| command.split_whitespace());
        words
            .chain(self.writes.iter().map(String::as_str))
            .try_for_each(|word| glob(word).check(&crate::Budget::for_policy()))
    }
}

impl Guard {
    pub fn built_in() -> &'static Self {
        &BUILT_IN
    }

    pub fn new(table: Table<Entry>) -> Self {
        let mut guard = Self::default();
        for (entry, (_, Entry { commands, writes, .. })) in table.0.iter().enumerate() {
            guard.writes.extend(
                writes.iter().map(|path| (entry, PathPattern::new(&glob(path), Reading::Generous))),
            );
            for command in commands {
                let first = command.split_whitespace().next().unwrap_or_default();
                for program in Pattern::new(&glob(first)).alternatives().map(Alternative::literal) {
                    let rows = guard.commands.entry(program.unwrap_or_default().to_lowercase());
                    rows.or_default().push(Refused::new(entry, command, program.is_some()));
                }
            }
        }
        Self { entries: table.0, ..guard }
    }

    pub fn has(&self, name: &str) -> bool {
        self.entries.iter().any(|(other, _)| other == name)
    }

    /// The entry that an action matches best, of those that are not `exempt`.
    pub fn check(&self, action: &Action<'_>, exempt: &[String]) -> Option<(&Named, Match)> {
        let applies =
            |entry: usize| self.entries.get(entry).filter(|(name, _)| !exempt.contains(name));
        let sure = match action.subject {
            Subject::Command(command) => {
                let rows = [command.name, ""]
                    .into_iter()
                    .filter_map(|name| self.commands.get(name))
                    .flatten();
                let found = rows.filter_map(|row| {
                    applies(row.entry).map(|named| (named, row.matches(command, &named.1)))
                });
                return found
                    .filter(|(_, found)| *found != Match::No)
                    .max_by_key(|(_, found)| *found);
            }
            Subject::Path(Access::Write, place) => self
                .writes
                .iter()
                .filter(|(_, path)| path.matches(place))
                .find_map(|(entry, _)| applies(*entry)),
            Subject::Hazard(hazard) => (0..self.entries.len())
                .filter_map(applies)
                .find(|(_, entry)| entry.hazard == Some(hazard)),
            _ => None,
        };
        sure.map(|named| (named, Match::Yes))
    }
}

impl Refused {
    /// One that `is_filed` under its program's name need not look at the program again.
    fn new(entry: usize, command: &str, is_filed: bool) -> Self {
        let (head, operands) = command.split_once(" ... ").unwrap_or((command, ""));
        let mut words = head.split_whitespace().map(glob);
        let executable = words.next().filter(|_| !is_filed);
        let (flags, subcommand) =
            words.partition(|word| word.text.trim_start_matches('{').starts_with('-'));
        let parts = Parts::new(
            &CommandFilter { executable, subcommand, flags, ..CommandFilter::default() },
            Reading::Generous,
        );
        Self {
            entry,
            parts,
            operands: operands.split_whitespace().map(|word| Pattern::new(&glob(word))).collect(),
        }
    }

    fn matches(&self, command: &Command<'_>, entry: &Entry) -> Match {
        let words = || command.words.iter().skip(1).map(|word| word.text);
        let has_operands =
            || self.operands.iter().all(|operand| words().any(|word| operand.matches(word)));
        let has_statement = |name: &String| {
            let pairs = command.words.array_windows();
            // One word after an option is a name, as in `-d drop`.
            let is_name = |[before, word]: &&[Arg<'_>; 2]| {
                command.takes_next(before.text) == Some(true)
                    && word.text.chars().all(char::is_alphanumeric)
            };
            pairs
                .filter(|pair| !is_name(pair))
                .flat_map(|[_, word]| option_values(word.text))
                .chain([command.input])
                .any(|sql| holds_statement(sql, name))
        };
        match self.parts.matches(command) {
            Match::No => Match::No,
            found => found.min(
                (has_operands()
                    && (entry.statements.is_empty() || entry.statements.iter().any(has_statement)))
                .into(),
            ),
        }
    }
}

fn glob(text: &str) -> Glob {
    Glob::new(text, Syntax::Glob)
}

/// What could be the value in `--command=…` or `-Ne…`, or else the word.
fn option_values(word: &str) -> impl Iterator<Item = &str> {
    let starts = match word.as_bytes() {
        [b'-', b'-', ..] => {
            let name = word
                .split_once('=')
                .map(|(name, _)| name)
                .filter(|name| !name.contains(char::is_whitespace));
            let start = name.map_or(0, |name| name.len() + 1);
            start..=start
        }
        [b'-', rest @ ..] => {
            2..=1 + rest.iter().take(16).take_while(|byte| byte.is_ascii_alphanumeric()).count()
        }
        _ => 0..=0,
    };
    starts.filter_map(|start| word.get(start..))
}

/// Whether SQL uses a keyword, other than in a string or as a function.
fn holds_statement(sql: &str, keyword: &str) -> bool {
    let is_part = |character: char| character.is_alphanumeric() || character == '_';
    let (mut in_string, mut starts_statement, mut rest) = (false, true, sql);
    for piece in sql.split_inclusive(|character| !is_part(character)) {
        let word = piece.trim_end_matches(|character| !is_part(character));
        let after = rest.get(word.len()..).unwrap_or_default();
        // At the start of a statement quotes are not trusted, as dialects escape them differently.
        if word.eq_ignore_ascii_case(keyword) && (starts_statement || !in_string) {
            let next = after.trim_start();
            let is_apart = next.len() < after.len()
                || next.is_empty()
                || next.starts_with(['/', '"', '`', '\0']);
            if is_apart && !next.starts_with(['(', '=', ',']) && (!next.is_empty() || word == sql) {
                return true;
            }
        }
        in_string ^= piece.ends_with('\'');
        starts_statement =
            piece.ends_with([';', '\n']) || (starts_statement && piece.trim().is_empty());
        rest = rest.get(piece.len()..).unwrap_or_default();
    }
    false
}

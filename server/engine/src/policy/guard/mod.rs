//! The guard: irreversible commands, which no rule, grant or mode lets through.

mod comments;
mod scratch;
mod sql;

use std::sync::{LazyLock, OnceLock};

use callgate_model::table::{Table, built_in};
use callgate_model::{Access, Action, Budget, Command, Hazard, Subject, Text};
use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::matcher::{Match, PartsPattern, PreparedSubject, Reader, Spellings};
use crate::pattern::{Alternative, Glob, PathPattern, Pattern, Strictness, Syntax};
use crate::rule::CommandFilter;
pub(super) use scratch::ScratchFolder;

/// What it costs to try a command, besides its patterns.
const TRY_STEPS: usize = 8;

/// Its commands are compiled on first use, since a hook meets few of them.
static BUILT_IN: LazyLock<Guard> = LazyLock::new(|| {
    let table = built_in(include_str!(concat!(env!("OUT_DIR"), "/guard.json")));
    Guard::filed(table, &Budget::for_policy())
});

/// One kind of thing that the guard refuses.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct GuardEntry {
    /// Its key in the table.
    #[serde(skip)]
    pub name: String,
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

/// The guard's entries, compiled. What is compiled refers to its entry by number.
#[derive(Debug, Default)]
pub(crate) struct Guard {
    entries: Vec<GuardEntry>,
    by_program: HashMap<String, Vec<RefusedCommand>>,
    /// Those with a wildcard in their program.
    for_any_program: Vec<RefusedCommand>,
    writes: Vec<(usize, PathPattern)>,
}

/// What the operator leaves to a tenant's rules.
#[derive(Clone, Copy)]
pub(crate) struct Exceptions<'a> {
    /// The names of the entries that do not apply.
    pub(super) exempt: &'a [String],
    pub(super) scratch: &'a [ScratchFolder],
}

#[derive(Debug)]
struct RefusedCommand {
    entry: usize,
    /// None if it is filed under its program's name, and need not look at the program again.
    executable: Option<Glob>,
    /// What follows the program.
    words: Box<str>,
    pattern: OnceLock<Box<RefusedPattern>>,
}

#[derive(Debug)]
struct RefusedPattern {
    parts: PartsPattern,
    operands: Vec<Pattern>,
}

impl GuardEntry {
    /// Says what is wrong with it, if anything.
    pub(super) fn check(&self, budget: &Budget) -> Result<(), String> {
        if self.commands.is_empty() && self.writes.is_empty() && self.hazard.is_none() {
            return Err("it has no `commands`, `writes` or `hazard`".into());
        }
        let words = self.commands.iter().flat_map(|command| command.split_whitespace());
        words
            .chain(self.writes.iter().map(String::as_str))
            .try_for_each(|word| glob(word).check(budget))
    }
}

impl Guard {
    pub fn built_in() -> &'static Self {
        &BUILT_IN
    }

    /// If the budget runs out, it is not whole and must not be used.
    pub fn new(table: Table<GuardEntry>, budget: &Budget) -> Self {
        let guard = Self::filed(table, budget);
        guard.compile_all(budget);
        guard
    }

    /// Compiles each command that has not been yet.
    pub fn compile_all(&self, budget: &Budget) {
        let all = self.by_program.values().flatten().chain(&self.for_any_program);
        for refused in all.take_while(|_| !budget.is_empty()) {
            refused.compile(budget);
        }
    }

    /// With each command filed under its program, and not yet compiled.
    fn filed(table: Table<GuardEntry>, budget: &Budget) -> Self {
        let mut guard = Self::default();
        for (number, (name, entry)) in table.0.into_iter().enumerate() {
            for path in &entry.writes {
                guard
                    .writes
                    .push((number, PathPattern::new(&glob(path), Strictness::Generous, budget)));
            }
            for command in &entry.commands {
                guard.add_command(number, command, budget);
            }
            guard.entries.push(GuardEntry { name, ..entry });
        }
        guard
    }

    fn add_command(&mut self, entry: usize, command: &str, budget: &Budget) {
        let command = command.trim_start();
        let (program, rest) =
            command.split_at(command.find(char::is_whitespace).unwrap_or(command.len()));
        let programs = Pattern::new(&glob(program), budget);
        let pay = || budget.charge(1024 + 8 * command.len()).is_ok();
        let refused = |executable| RefusedCommand {
            entry,
            executable,
            words: rest.into(),
            pattern: OnceLock::new(),
        };
        for name in programs.alternatives().filter_map(Alternative::literal).take_while(|_| pay()) {
            let filed = self.by_program.entry(name.to_lowercase());
            filed.or_insert_with(|| Vec::with_capacity(1)).push(refused(None));
        }
        if programs.alternatives().any(|name| name.literal().is_none()) && pay() {
            self.for_any_program.push(refused(Some(glob(program))));
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.name.as_str())
    }

    pub fn has(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| entry.name == name)
    }

    /// The entry that a subject matches best. `actions` are those of its call.
    pub fn check(
        &self,
        prepared: &PreparedSubject<'_>,
        actions: &[Action<'_>],
        exceptions: Exceptions<'_>,
    ) -> Option<(&GuardEntry, Match)> {
        let budget = prepared.context.scratch.budget;
        let applying = |number: usize| {
            self.entries.get(number).filter(|entry| !exceptions.exempt.contains(&entry.name))
        };
        match (prepared.subject, &prepared.spellings) {
            (_, Some(spelt)) => {
                let mut best = None;
                for refused in self.refused_like(spelt.command) {
                    if budget.charge(TRY_STEPS).is_err() {
                        break;
                    }
                    let Some(entry) = applying(refused.entry) else { continue };
                    let found = refused.pattern().matches(spelt, entry);
                    if found == Match::No || spelt.meaning().is_dry_run() {
                        continue;
                    }
                    let is_scratch = entry.name == scratch::ENTRY
                        && scratch::cover_all_deleted_by(
                            exceptions.scratch,
                            spelt.command,
                            actions,
                            prepared.context,
                        );
                    if !is_scratch && best.is_none_or(|(_, best)| found >= best) {
                        best = Some((entry, found));
                    }
                }
                best
            }
            (Subject::Path(Access::Write, path), _) => {
                let mut matching =
                    self.writes.iter().filter(|(_, pattern)| pattern.matches(path, budget));
                Some((matching.find_map(|(entry, _)| applying(*entry))?, Match::Yes))
            }
            (Subject::Hazard(hazard), _) => {
                let mut entries = (0..self.entries.len()).filter_map(applying);
                Some((entries.find(|entry| entry.hazard == Some(hazard))?, Match::Yes))
            }
            _ => None,
        }
    }

    /// Whether it looks for SQL in what this command is given.
    pub fn judges_input(&self, command: &Command<'_>, budget: &Budget) -> bool {
        self.refused_like(command).any(|refused| {
            self.entries.get(refused.entry).is_some_and(|entry| !entry.statements.is_empty())
                && refused.pattern().parts.is_for_program(command, budget)
        })
    }

    fn refused_like(
        &self,
        command: &Command<'_>,
    ) -> impl Iterator<Item = &RefusedCommand> + use<'_> {
        let filed_under = |name: Text<'_>| self.by_program.get(name.known()?);
        let other_name = Some(command.canonical_name).filter(|name| *name != command.name);
        let by_name = [filed_under(command.name), other_name.and_then(filed_under)];
        by_name.into_iter().flatten().flatten().chain(&self.for_any_program)
    }
}

impl RefusedCommand {
    /// Only a built-in one can be left to compile here, and that is little work.
    fn pattern(&self) -> &RefusedPattern {
        match self.pattern.get() {
            Some(pattern) => pattern,
            None => self.compile(&Budget::for_policy()),
        }
    }

    fn compile(&self, budget: &Budget) -> &RefusedPattern {
        let compile = || RefusedPattern::new(self.executable.clone(), &self.words, budget);
        self.pattern.get_or_init(|| Box::new(compile()))
    }
}

impl RefusedPattern {
    fn new(executable: Option<Glob>, words: &str, budget: &Budget) -> Self {
        let (words, operands) = words.split_once(" ... ").unwrap_or((words, ""));
        let is_flag = |word: &Glob| word.text.trim_start_matches('{').starts_with('-');
        let (flags, subcommand) = words.split_whitespace().map(glob).partition(is_flag);
        let filter = CommandFilter { executable, subcommand, flags, ..CommandFilter::default() };
        let reader = Reader { programs: None, strictness: Strictness::Generous, budget };
        Self {
            parts: PartsPattern::new(&filter, reader),
            operands: operands
                .split_whitespace()
                .map(|word| Pattern::new(&glob(word), budget))
                .collect(),
        }
    }

    fn matches(&self, spelt: &Spellings<'_>, entry: &GuardEntry) -> Match {
        let (command, budget) = (spelt.command, spelt.scratch().budget);
        let has_operand = |operand: &Pattern| {
            command.arguments().iter().any(|word| operand.matches(word.text, budget))
        };
        let has_statement = |keyword: &String| sql::is_given(command, keyword, budget);
        let found = self.parts.matches(spelt);
        let has_the_rest = found != Match::No
            && self.operands.iter().all(has_operand)
            && (entry.statements.is_empty() || entry.statements.iter().any(has_statement));
        if has_the_rest { found } else { Match::No }
    }
}

fn glob(text: &str) -> Glob {
    Glob::new(text, Syntax::Glob)
}

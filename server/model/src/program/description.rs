//! A row as it is written, and how that becomes a [`Program`].

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::options::Options;
use super::{
    Behaviour, CommandEffect, Free, Kind, Language, Operands, OtherOptions, Prints, Program,
    Programs, Stdin, Style, Takes, When, Wrapper,
};
use crate::habits::Habits;
use crate::table::Table;

/// About how long an option is in a list, with all its names.
const USUAL_OPTION_BYTES: usize = 10;

/// A program as the table describes it. Each list of options is one string.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Description {
    flags: String,
    harmless: String,
    values: String,
    attached: String,
    pairs: String,
    read_pairs: String,
    reads: String,
    writes: String,
    uploads: String,
    directory: String,
    scripts: String,
    commands: String,
    placeholders: String,
    names: String,
    variables: String,
    prose: String,
    selects: String,
    lists: String,
    about: String,
    abbreviations: Option<bool>,
    script_suffix: Option<String>,
    also: Option<String>,
    other_options: Option<OtherOptions>,
    means: Option<String>,
    groups: String,
    dashed: bool,
    effect: Option<CommandEffect>,
    dry_run: Option<bool>,
    set: Option<Box<Habits>>,
    takes: BTreeMap<Kind, String>,
    style: Option<Style>,
    language: Option<Language>,
    dialect: Option<crate::Dialect>,
    edits: Option<bool>,
    operands: Option<Operands>,
    wrapper: Option<Wrapper>,
    stdin: Option<Stdin>,
    prints: Option<Prints>,
    free: Option<Free>,
    #[schemars(with = "Option<Programs>")]
    subcommands: Option<Table<Description>>,
    when: Table<Behaviour>,
}

/// What a subcommand takes over from the row that it is in.
#[derive(Clone, Default)]
pub(super) struct Inherited {
    options: Arc<Options>,
    style: Style,
    abbreviations: bool,
    other_options: Option<OtherOptions>,
}

impl TryFrom<Description> for Program {
    type Error = String;

    fn try_from(description: Description) -> Result<Self, String> {
        Self::new(description, &Inherited::default())
    }
}

impl Description {
    fn options(&self, inherited: Arc<Options>) -> Options {
        let lists = [
            (&self.flags, Takes::Nothing),
            (&self.harmless, Takes::Harmless),
            (&self.values, Takes::Value(Kind::Text)),
            (&self.prose, Takes::Value(Kind::Prose)),
            (&self.selects, Takes::Value(Kind::Text)),
            (&self.reads, Takes::Value(Kind::Read)),
            (&self.writes, Takes::Value(Kind::Write)),
            (&self.uploads, Takes::Value(Kind::Upload)),
            (&self.directory, Takes::Value(Kind::Directory)),
            (&self.scripts, Takes::Value(Kind::Script)),
            (&self.placeholders, Takes::Value(Kind::Placeholder)),
            (&self.names, Takes::Value(Kind::Name)),
            (&self.variables, Takes::Value(Kind::Variable)),
            (&self.pairs, Takes::Pair(Kind::Text)),
            (&self.read_pairs, Takes::Pair(Kind::Read)),
            (&self.commands, Takes::Command),
        ];
        let count = lists.iter().map(|(list, _)| list.len().div_ceil(USUAL_OPTION_BYTES)).sum();
        let mut options = Options::new(Some(inherited), count);
        let others = self.takes.iter().map(|(kind, names)| (names, Takes::Value(*kind)));
        for (list, takes) in lists.into_iter().chain(others) {
            for names in list.split_whitespace() {
                options.entry(names).takes = takes;
            }
        }
        for names in self.selects.split_whitespace() {
            options.entry(names).selects = true;
        }
        for names in self.lists.split_whitespace() {
            options.entry(names).takes_list = true;
        }
        for names in self.attached.split_whitespace() {
            let switch = options.entry(names);
            switch.takes = Takes::Attached(switch.kind().unwrap_or(Kind::Text));
        }
        options
    }
}

impl Program {
    pub(super) fn handed_down(&self) -> Inherited {
        let Self { style, abbreviations, other_options, .. } = *self;
        Inherited { options: self.options.clone(), style, abbreviations, other_options }
    }

    /// The row for a description, with what it inherits from `outer`.
    pub(super) fn new(mut it: Description, outer: &Inherited) -> Result<Self, String> {
        let mut options = it.options(outer.options.clone());
        let when = When::new(std::mem::take(&mut it.when), &mut options)?;
        let groups = Table(vec![(it.groups.clone(), Self::default())]);
        let Description { operands, wrapper, stdin, prints, edits, effect, dry_run, set, .. } = it;
        let also = it.also;
        let mut row = Self {
            options: Arc::new(options),
            style: it.style.unwrap_or(outer.style),
            free: it.free,
            language: it.language,
            dialect: it.dialect,
            subcommands: None,
            other_options: it.other_options.or(outer.other_options),
            means: it.means,
            groups: if it.groups.is_empty() { Programs::default() } else { groups.into() },
            dashed: it.dashed,
            abbreviations: it.abbreviations.unwrap_or(outer.abbreviations),
            about: it.about,
            script_suffix: it.script_suffix,
            base: Behaviour { operands, wrapper, stdin, prints, edits, effect, dry_run, set, also },
            when,
        };
        if let Some(table) = it.subcommands {
            let mut rows = Vec::with_capacity(table.0.len());
            for (names, description) in table.0 {
                let inner = Self::new(description, &row.handed_down());
                let inner = inner.map_err(|fault| format!("in `{names}`: {fault}"))?;
                rows.push((names, inner));
            }
            row.subcommands = Some(Table(rows).into());
        }
        Ok(row)
    }
}

//! The program table: what is known of each program's options and operands.
//!
//! `data/programs/README.md` describes the format.

use std::sync::LazyLock;

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use crate::table::{Table, embedded};

static BUILT_IN: LazyLock<Programs> = LazyLock::new(|| {
    let files = [
        include_str!("../../data/programs/shells.yaml"),
        include_str!("../../data/programs/wrappers.yaml"),
        include_str!("../../data/programs/files.yaml"),
        include_str!("../../data/programs/text.yaml"),
        include_str!("../../data/programs/network.yaml"),
        include_str!("../../data/programs/development.yaml"),
    ];
    Table(files.into_iter().flat_map(|yaml| embedded::<Table<Program>>(yaml).0).collect()).into()
});

/// Programs by name.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(from = "Table<Program>")]
#[schemars(with = "Table<Program>")]
pub(crate) struct Programs {
    programs: Vec<Program>,
    by_name: HashMap<Box<str>, usize>,
}

/// One program or subcommand.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(from = "Description")]
#[schemars(with = "Description")]
pub(crate) struct Program {
    /// Sorted by name.
    options: Vec<(Box<str>, Switch)>,
    pub(super) style: Style,
    pub(super) free: Option<Free>,
    pub(super) subcommands: Option<Programs>,
    base: Behaviour,
    when: Vec<Behaviour>,
}

/// What is known of an option.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Switch {
    pub takes: Takes,
    /// A bit for each `when` entry that it turns on.
    pub turns_on: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Takes {
    #[default]
    Nothing,
    /// Nothing, and an allow sees through it.
    Harmless,
    Attached,
    Value(Kind),
    /// Plain text, and then a value of this kind.
    Pair(Kind),
    /// The words of a command.
    Command,
}

/// What an operand or an option's value stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Text,
    Read,
    Write,
    Edit,
    Target,
    Tree,
    Source,
    Keyed,
    Variable,
    Script,
    Assignment,
    Command,
    Line,
    Upload,
    Directory,
    Placeholder,
    Name,
}

/// How options are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Style {
    /// `-abc` is three options.
    #[default]
    Letters,
    /// `-abc` is one.
    Words,
    /// Letters, and a first word with no dash is options too.
    Bundled,
}

/// When a program needs no allow beside another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Free {
    Always,
    Literal,
    Piped,
}

/// Who needs an allow when a program runs another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Wrapper {
    Transparent,
    Privileged,
    Launcher,
}

/// What a program does with its input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Stdin {
    Script,
    Arguments,
}

/// What a program's output is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Prints {
    Paths,
    Input,
    Download,
    Word,
}

/// The kinds of a program's operands, in order.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub(super) struct Operands {
    pub kinds: Vec<Kind>,
    /// Which of them takes any number.
    pub repeated: Option<usize>,
}

/// The part of a description that options can change.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Behaviour {
    pub operands: Option<Operands>,
    pub wrapper: Option<Wrapper>,
    pub stdin: Option<Stdin>,
    pub prints: Option<Prints>,
}

/// A program as the table describes it. Each list of options is one string.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Description {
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
    style: Style,
    operands: Option<Operands>,
    wrapper: Option<Wrapper>,
    stdin: Option<Stdin>,
    prints: Option<Prints>,
    free: Option<Free>,
    subcommands: Option<Programs>,
    when: Table<Behaviour>,
}

impl Programs {
    pub fn built_in() -> &'static Self {
        &BUILT_IN
    }

    pub fn get(&self, name: &str) -> Option<&Program> {
        self.programs.get(*self.by_name.get(name)?)
    }
}

impl From<Table<Program>> for Programs {
    fn from(table: Table<Program>) -> Self {
        let mut this = Self::default();
        for (names, program) in table.0 {
            this.by_name
                .extend(names.split_whitespace().map(|name| (name.into(), this.programs.len())));
            this.programs.push(program);
        }
        this
    }
}

impl Program {
    pub(super) fn option(&self, name: &str) -> Option<Switch> {
        let first = self.options.partition_point(|(other, _)| **other < *name);
        let (found, switch) = self.options.get(first)?;
        // An abbreviation is believed only where it has an effect to judge.
        let matters = switch.turns_on != 0
            || !matches!(
                switch.takes,
                Takes::Nothing | Takes::Harmless | Takes::Attached | Takes::Value(Kind::Text)
            );
        (**found == *name || (matters && abbreviates(name, found))).then_some(*switch)
    }

    /// The latest value of a field among the base and the `when` entries that are on.
    pub(super) fn behaviour<'p, T>(
        &'p self,
        on: u64,
        field: impl Fn(&'p Behaviour) -> Option<T>,
    ) -> Option<T> {
        let entries = self.when.iter().enumerate().rev().filter(|(index, _)| on >> index & 1 == 1);
        entries.map(|(_, entry)| entry).chain([&self.base]).find_map(field)
    }
}

/// Whether `short` is a long option cut short. `--force` is not short for `--force-with-lease`.
pub(crate) fn abbreviates(short: &str, long: &str) -> bool {
    short.len() > 2
        && short.starts_with("--")
        && long.strip_prefix(short).is_some_and(|rest| !rest.starts_with('-'))
}

impl From<Description> for Program {
    fn from(it: Description) -> Self {
        let lists = [
            (&it.flags, Takes::Nothing),
            (&it.harmless, Takes::Harmless),
            (&it.attached, Takes::Attached),
            (&it.values, Takes::Value(Kind::Text)),
            (&it.reads, Takes::Value(Kind::Read)),
            (&it.writes, Takes::Value(Kind::Write)),
            (&it.uploads, Takes::Value(Kind::Upload)),
            (&it.directory, Takes::Value(Kind::Directory)),
            (&it.scripts, Takes::Value(Kind::Script)),
            (&it.placeholders, Takes::Value(Kind::Placeholder)),
            (&it.names, Takes::Value(Kind::Name)),
            (&it.variables, Takes::Value(Kind::Variable)),
            (&it.pairs, Takes::Pair(Kind::Text)),
            (&it.read_pairs, Takes::Pair(Kind::Read)),
            (&it.commands, Takes::Command),
        ];
        let mut options = std::collections::BTreeMap::<&str, Switch>::new();
        for (names, takes) in lists {
            names
                .split_whitespace()
                .for_each(|name| options.entry(name).or_default().takes = takes);
        }
        for (index, (names, _)) in it.when.0.iter().enumerate().take(u64::BITS as usize) {
            names
                .split_whitespace()
                .for_each(|name| options.entry(name).or_default().turns_on |= 1 << index);
        }
        let options = options.into_iter().map(|(name, switch)| (name.into(), switch)).collect();
        let Description {
            operands, wrapper, stdin, prints, style, free, subcommands, when, ..
        } = it;
        let when = when.0.into_iter().map(|(_, entry)| entry).take(u64::BITS as usize).collect();
        Self {
            options,
            style,
            free,
            subcommands,
            base: Behaviour { operands, wrapper, stdin, prints },
            when,
        }
    }
}

impl TryFrom<String> for Operands {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        let kind =
            |word: &str| Kind::deserialize(StrDeserializer::new(word.trim_end_matches("...")));
        let kinds = text.split_whitespace().map(kind).collect::<Result<_, Error>>()?;
        Ok(Self { kinds, repeated: text.split_whitespace().position(|word| word.ends_with("...")) })
    }
}

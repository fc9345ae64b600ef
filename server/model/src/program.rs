//! A row of the program table: what is known of a program's options and operands.
#![expect(
    missing_docs,
    reason = "`shell/data/programs/README.md` describes each name in the table"
)]

use std::collections::BTreeMap;

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use crate::Text;
use crate::table::Table;

/// Programs by name.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(from = "Table<Program>")]
#[schemars(with = "Table<Program>")]
pub struct Programs {
    programs: Vec<Program>,
    by_name: HashMap<Box<str>, usize>,
}

/// One program or subcommand.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(from = "Description")]
#[schemars(with = "Description")]
pub struct Program {
    /// Sorted by name.
    options: Vec<(Box<str>, Switch)>,
    /// The letter of each option that is a dash and one character, and what is known of each.
    letters: Vec<u8>,
    letter_switches: Vec<Switch>,
    pub style: Style,
    pub free: Option<Free>,
    pub language: Option<Language>,
    pub subcommands: Option<Programs>,
    pub other_options: Option<OtherOptions>,
    pub means: Option<String>,
    pub groups: String,
    pub dashed: bool,
    base: Behaviour,
    when: Vec<Behaviour>,
}

/// What is known of an option.
#[derive(Clone, Copy, Debug, Default)]
pub struct Switch {
    pub takes: Takes,
    /// A bit for each `when` entry that it turns on.
    pub turns_on: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Takes {
    #[default]
    Nothing,
    /// Nothing, and an allow sees through it.
    Harmless,
    /// A value, but only in the same word.
    Attached(Kind),
    Value(Kind),
    /// Plain text, and then a value of this kind.
    Pair(Kind),
    /// The words of a command.
    Command,
}

/// What an operand or an option's value stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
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
    Maybe,
    Object,
    Archive,
    Url,
    Patch,
    Code,
    Setting,
    Words,
    Entrypoint,
    Prose,
    Refspec,
    Host,
    Remote,
    Project,
    Module,
}

/// What a program's `code` is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Language {
    Sed,
    Awk,
    Other,
}

/// How options are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    /// `-abc` is three options.
    #[default]
    Letters,
    /// `-abc` is one.
    Words,
    /// Letters, and a first word with no dash is options too.
    Bundled,
    /// Letters, whose values are the words that follow.
    Apart,
}

/// When a program needs no allow beside another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Free {
    Always,
    Literal,
    Piped,
}

/// Who needs an allow when a program runs another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Wrapper {
    Transparent,
    Privileged,
    Launcher,
}

/// What a program does with its input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stdin {
    Script,
    Arguments,
    Patch,
    Code,
}

/// What a form of a command does, at worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CommandEffect {
    Read,
    Write,
    Destroy,
    Secret,
    /// It has none: the table does not say.
    Unknown,
}

/// What an option that a row does not list does to its effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OtherOptions {
    Plain,
    Unknown,
}

/// What a program's output is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Prints {
    Text,
    Arguments,
    Paths,
    Input,
    Download,
    Word,
}

/// The kinds of a program's operands, in order.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct Operands {
    pub kinds: Vec<Kind>,
    /// Which of them takes any number.
    pub repeated: Option<usize>,
    /// What the words after `--` are, if they are not more of the same.
    pub after_dashes: Option<Kind>,
}

/// The part of a description that options can change.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Behaviour {
    pub operands: Option<Operands>,
    pub wrapper: Option<Wrapper>,
    pub stdin: Option<Stdin>,
    pub prints: Option<Prints>,
    pub edits: Option<bool>,
    pub effect: Option<CommandEffect>,
    pub dry_run: Option<bool>,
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
    prose: String,
    selects: String,
    other_options: Option<OtherOptions>,
    means: Option<String>,
    groups: String,
    dashed: bool,
    effect: Option<CommandEffect>,
    dry_run: Option<bool>,
    takes: BTreeMap<Kind, String>,
    style: Style,
    language: Option<Language>,
    edits: Option<bool>,
    operands: Option<Operands>,
    wrapper: Option<Wrapper>,
    stdin: Option<Stdin>,
    prints: Option<Prints>,
    free: Option<Free>,
    subcommands: Option<Programs>,
    when: Table<Behaviour>,
}

impl Programs {
    pub fn get(&self, name: Text<'_>) -> Option<&Program> {
        self.programs.get(*self.by_name.get(name.0)?)
    }
}

impl From<Table<Program>> for Programs {
    fn from(table: Table<Program>) -> Self {
        let mut this = Self::default();
        for (names, program) in table.0 {
            this.by_name.extend(each_name(&names).map(|name| (name.into(), this.programs.len())));
            this.programs.push(program);
        }
        this
    }
}

impl Program {
    pub fn subcommand(&self, name: Text<'_>) -> Option<&Self> {
        self.subcommands.as_ref()?.get(name)
    }

    pub fn option(&self, Text(name): Text<'_>) -> Option<Switch> {
        if let [b'-', letter] = name.as_bytes() {
            return self.letter(char::from(*letter));
        }
        let first = self.options.partition_point(|(other, _)| **other < *name);
        let (found, switch) = self.options.get(first)?;
        // An abbreviation is believed only where it has an effect to judge.
        let matters = switch.turns_on != 0
            || !matches!(
                switch.takes,
                Takes::Nothing
                    | Takes::Harmless
                    | Takes::Attached(Kind::Text)
                    | Takes::Value(Kind::Text)
            );
        (**found == *name || (matters && abbreviates(Text(name), found))).then_some(*switch)
    }

    pub fn letter(&self, letter: char) -> Option<Switch> {
        let index = memchr::memchr(u8::try_from(letter).ok()?, &self.letters)?;
        self.letter_switches.get(index).copied()
    }

    /// Whether this option takes the next word, if the table says.
    pub fn takes_next(&self, word: Text<'_>) -> Option<bool> {
        let takes = |switch: Switch| matches!(switch.takes, Takes::Value(_) | Takes::Pair(_));
        self.option(word).map(takes).or(word.contains("=").then_some(false))
    }

    /// The latest value of a field among the base and the `when` entries that are on.
    pub fn behaviour<'p, T>(
        &'p self,
        on: u64,
        field: impl Fn(&'p Behaviour) -> Option<T>,
    ) -> Option<T> {
        if on == 0 {
            return field(&self.base);
        }
        let entries = self.when.iter().enumerate().rev().filter(|(index, _)| on >> index & 1 == 1);
        entries.map(|(_, entry)| entry).chain([&self.base]).find_map(field)
    }
}

/// The names in a list. `|` joins those of one option or subcommand.
pub fn each_name(list: &str) -> impl Iterator<Item = &str> {
    list.split(|character: char| character.is_whitespace() || character == '|')
        .filter(|name| !name.is_empty())
}

/// Whether `short` is a long option cut short. `--force` is not short for `--force-with-lease`.
pub fn abbreviates(Text(short): Text<'_>, long: &str) -> bool {
    short.len() > 2
        && short.starts_with("--")
        && long.strip_prefix(short).is_some_and(|rest| !rest.starts_with('-'))
}

impl From<Description> for Program {
    fn from(it: Description) -> Self {
        let lists = [
            (&it.flags, Takes::Nothing),
            (&it.harmless, Takes::Harmless),
            (&it.values, Takes::Value(Kind::Text)),
            (&it.prose, Takes::Value(Kind::Prose)),
            (&it.selects, Takes::Value(Kind::Text)),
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
        let mut options = BTreeMap::<&str, Switch>::new();
        let others = it.takes.iter().map(|(kind, names)| (names, Takes::Value(*kind)));
        for (names, takes) in lists.into_iter().chain(others) {
            each_name(names).for_each(|name| options.entry(name).or_default().takes = takes);
        }
        for name in each_name(&it.attached) {
            let Switch { takes, .. } = options.entry(name).or_default();
            *takes =
                Takes::Attached(if let Takes::Value(kind) = takes { *kind } else { Kind::Text });
        }
        for (index, (names, _)) in it.when.0.iter().enumerate().take(u64::BITS as usize) {
            each_name(names)
                .for_each(|name| options.entry(name).or_default().turns_on |= 1 << index);
        }
        let (mut letters, mut letter_switches) = (Vec::new(), Vec::new());
        for (name, switch) in &options {
            if let [b'-', letter] = name.as_bytes() {
                letters.push(*letter);
                letter_switches.push(*switch);
            }
        }
        let options = options.into_iter().map(|(name, switch)| (name.into(), switch)).collect();
        let Description { operands, wrapper, stdin, prints, edits, effect, dry_run, .. } = it;
        Self {
            options,
            letters,
            letter_switches,
            style: it.style,
            free: it.free,
            language: it.language,
            subcommands: it.subcommands,
            other_options: it.other_options,
            means: it.means,
            groups: it.groups,
            dashed: it.dashed,
            base: Behaviour { operands, wrapper, stdin, prints, edits, effect, dry_run },
            when: it.when.0.into_iter().map(|(_, entry)| entry).take(u64::BITS as usize).collect(),
        }
    }
}

impl TryFrom<String> for Operands {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        let kind =
            |word: &str| Kind::deserialize(StrDeserializer::new(word.trim_end_matches("...")));
        let (text, last) = text.split_once("--").unwrap_or((&text, ""));
        Ok(Self {
            kinds: text.split_whitespace().map(kind).collect::<Result<_, Error>>()?,
            repeated: text.split_whitespace().position(|word| word.ends_with("...")),
            after_dashes: last.split_whitespace().next().map(kind).transpose()?,
        })
    }
}

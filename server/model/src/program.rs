//! A row of the program table: what is known of a program's options and operands.
#![expect(
    missing_docs,
    reason = "`shell/data/programs/README.md` describes each name in the table"
)]

mod description;
mod options;
mod row;
mod when;

use std::sync::Arc;

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};
use smol_str::SmolStr;

use crate::Text;
use crate::habits::Habits;
use crate::table::Table;
use crate::text::WILDCARDS;
use description::{Description, Inherited};
use options::Options;
pub use options::{Switch, Takes, abbreviates, name_of_letter};
use row::Row;
pub use when::{Test, When};

/// Programs, or subcommands, by name.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(from = "Table<Program>")]
#[schemars(with = "Table<Program>")]
pub struct Programs {
    rows: Vec<Row>,
    /// Each name's canonical name, and the index of its row.
    by_name: HashMap<SmolStr, (SmolStr, usize)>,
    /// The names that have a `*`, in order.
    wildcards: Vec<(Box<str>, usize)>,
}

/// One program or subcommand. The default knows nothing of it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(try_from = "Description")]
#[schemars(with = "Description")]
pub struct Program {
    options: Arc<Options>,
    pub style: Style,
    pub free: Option<Free>,
    pub language: Option<Language>,
    pub dialect: Option<crate::Dialect>,
    pub subcommands: Option<Programs>,
    pub other_options: Option<OtherOptions>,
    pub means: Option<String>,
    /// Its groups, whose rows say nothing.
    groups: Programs,
    pub dashed: bool,
    abbreviations: bool,
    about: String,
    pub script_suffix: Option<String>,
    base: Behaviour,
    pub when: When,
}

/// What a word after a program or a subcommand leads to.
#[derive(Clone, Copy, Debug)]
pub struct Subcommand<'a> {
    /// Its canonical name.
    pub name: Text<'a>,
    /// None for a group, which leaves the row the same.
    pub row: Option<&'a Program>,
    /// The table takes any word here, so it may be the name of a script or a plugin.
    pub is_any_word: bool,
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
    /// A file that may say what to fetch.
    Urls,
    Patch,
    Code,
    Setting,
    Words,
    Entrypoint,
    Prose,
    Refspec,
    /// `KIND[,KIND…]` or `KIND/NAME`, as kubectl takes them.
    Resource,
    Task,
    Host,
    Remote,
    Project,
    Module,
    File,
    Exclude,
    ExcludeFolder,
    Depth,
    Extension,
    FileType,
    Regex,
    Parts,
    Labelled,
    Passed,
    Package,
    Mount,
    Image,
}

/// What a program's `code` is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Language {
    Sed,
    Awk,
    Jq,
    Console,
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
    /// Letters in either case after a slash or a dash, and a value after a colon: `/si /c:text`.
    Slashes,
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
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
    Operands,
    Name,
    Folder,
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
    pub set: Option<Box<Habits>>,
    pub also: Option<String>,
}

impl Programs {
    /// The subcommands of a built-in row. `index` says where in `lines` each one's row starts.
    fn packed(outer: &Inherited, lines: &'static str, index: Vec<(String, usize)>) -> Self {
        Self::of(index, |offset| Row::packed(lines, offset, outer.clone()))
    }

    fn of<T>(rows: Vec<(String, T)>, to_row: impl Fn(T) -> Row) -> Self {
        let mut this = Self::default();
        this.rows.reserve_exact(rows.len());
        this.by_name.reserve(2 * rows.len());
        for (index, (names, row)) in rows.into_iter().enumerate() {
            for (name, canonical) in with_canonical_names(&names) {
                this.by_name.insert(name.into(), (canonical.into(), index));
                if name.bytes().any(|byte| byte == b'*') {
                    this.wildcards.push((name.into(), index));
                }
            }
            this.rows.push(to_row(row));
        }
        this
    }

    /// Reads every row that is still packed, at any depth.
    pub fn unpack_all(&self) {
        for row in &self.rows {
            if let Some(subcommands) = &row.program().subcommands {
                subcommands.unpack_all();
            }
        }
    }

    /// The canonical name and the row for exactly this name.
    pub fn get(&self, name: Text<'_>) -> Option<(&str, &Program)> {
        let (canonical, index) = self.by_name.get(name.0)?;
        Some((canonical, self.rows.get(*index)?.program()))
    }

    /// Each name, with its canonical name and its row.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str, &Program)> {
        self.by_name.iter().filter_map(|(name, (canonical, index))| {
            Some((&**name, &**canonical, self.rows.get(*index)?.program()))
        })
    }

    fn named(&self, word: Text<'_>) -> Option<Subcommand<'_>> {
        let is_plain = || self.wildcards.is_empty() || !word.contains("*");
        let (name, row) = self.get(word).filter(|_| is_plain())?;
        Some(Subcommand { name: Text(name), row: Some(row), is_any_word: false })
    }

    fn by_wildcard<'a>(&'a self, word: Text<'a>) -> Option<Subcommand<'a>> {
        let (glob, index) = self.wildcards.iter().find(|(glob, _)| fits(glob, word.0))?;
        let is_plain = word.is_known() && !word.contains_any(WILDCARDS);
        let row = self.rows.get(*index).map(Row::program);
        is_plain.then_some(Subcommand { name: word, row, is_any_word: &**glob == "*" })
    }
}

impl From<Table<Program>> for Programs {
    fn from(table: Table<Program>) -> Self {
        Self::of(table.0, |program| Row::Read(Box::new(program)))
    }
}

impl Program {
    /// The built-in row that starts at `offset` in `lines`. Its subcommands stay packed.
    pub fn unpacked(lines: &'static str, offset: usize) -> Self {
        row::unpack(lines, offset, &Inherited::default())
    }

    /// What its first operand leads to, if that is a subcommand or a group.
    pub fn subcommand<'a>(&'a self, word: Text<'a>) -> Option<Subcommand<'a>> {
        let subcommands = self.subcommands.as_ref()?;
        let as_group = |group| Subcommand { row: None, ..group };
        subcommands
            .named(word)
            .or_else(|| self.groups.named(word).map(as_group))
            .or_else(|| subcommands.by_wildcard(word))
            .or_else(|| self.groups.by_wildcard(word).map(as_group))
    }

    pub fn option(&self, name: Text<'_>) -> Option<&Switch> {
        if let Some(switch) = self.options.get(name.0) {
            return Some(switch);
        }
        if name.starts_with("--") { self.option_spelt_otherwise(name) } else { None }
    }

    /// The option that a name with two dashes stands for, though it is not listed.
    fn option_spelt_otherwise(&self, name: Text<'_>) -> Option<&Switch> {
        // Go programs take `-force` and `--force` alike.
        if self.style == Style::Words
            && let Some(switch) = name.strip_prefix("-").and_then(|name| self.options.get(name.0))
        {
            return Some(switch);
        }
        if self.abbreviations
            && let Some(switch) = self.only_option_starting_with(name)
        {
            return Some(switch);
        }
        // Otherwise an abbreviation is believed only where it has an effect to judge.
        self.options.abbreviated(name).find(|switch| {
            !matches!(switch.kind(), None | Some(Kind::Text | Kind::Prose))
                || self.when.is_about(switch)
        })
    }

    fn only_option_starting_with(&self, start: Text<'_>) -> Option<&Switch> {
        if start == "--" {
            return None;
        }
        let mut switches = self.options.starting_with(start).map(|(_, switch)| switch);
        let first = switches.next()?;
        switches.all(|other| other.is_same(first)).then_some(first)
    }

    /// Whether this word, alone, only makes the program print its version or its help.
    pub fn is_about_itself(&self, word: Text<'_>) -> bool {
        each_name(&self.about).any(|name| word == name)
    }

    /// An option whose value is run, and that `name` may be short for, as `--split` is for
    /// `--split-string`. It may as well be an option of its own that the table does not list.
    pub fn longer_option_that_runs(&self, name: Text<'_>) -> Option<&Switch> {
        if !name.starts_with("--") || name == "--" {
            return None;
        }
        let mut switches = self.options.starting_with(name).map(|(_, switch)| switch);
        switches.find(|it| matches!(it.kind(), Some(Kind::Script | Kind::Words | Kind::Setting)))
    }

    pub fn letter(&self, letter: char) -> Option<&Switch> {
        self.options.get(name_of_letter(letter)?)
    }

    /// Its options, with those that it inherits.
    pub fn options(&self) -> impl Iterator<Item = &Switch> {
        self.options.all()
    }

    /// Whether this option takes the next word, if the table says.
    pub fn takes_next(&self, word: Text<'_>) -> Option<bool> {
        let takes = |switch: &Switch| matches!(switch.takes, Takes::Value(_) | Takes::Pair(_));
        self.option(word).map(takes).or(word.contains("=").then_some(false))
    }

    /// Whether an option's value stands in for an operand, as that of `git checkout -b` does.
    pub fn takes_operands_place(&self, switch: &Switch) -> bool {
        let is_given = |test: &Test| matches!(test, Test::Given(tested) if tested.is_same(switch));
        let entries = self.when.entries.iter().filter(|entry| entry.behaviour.operands.is_some());
        let mut conditions = entries.flat_map(|entry| &entry.conditions);
        matches!(switch.takes, Takes::Value(Kind::Text | Kind::Code))
            && conditions
                .any(|it| matches!(self.when.tests.get(it.clone()), Some([only]) if is_given(only)))
    }

    /// Whether it has a flag for writing the files that it reads, as `sed -i` does.
    pub fn edits_in_place(&self) -> bool {
        let edits = |it: &Behaviour| {
            it.edits == Some(true) && it.prints.or(self.base.prints) != Some(Prints::Paths)
        };
        let entries = self.when.entries.iter().filter(|entry| edits(&entry.behaviour));
        let mut conditions = entries.flat_map(|entry| &entry.conditions);
        conditions.any(|it| matches!(self.when.tests.get(it.clone()), Some([Test::Given(switch)]) if !matches!(switch.takes, Takes::Value(_))))
    }

    /// The latest value of a field among the base and the `when` entries that are on.
    #[inline]
    pub fn behaviour<'p, T>(
        &'p self,
        on: u64,
        field: impl Fn(&'p Behaviour) -> Option<T>,
    ) -> Option<T> {
        let mut left = on;
        while let Some(index) = left.checked_ilog2() {
            let entry = self.when.entries.get(index as usize);
            if let Some(value) = entry.and_then(|entry| field(&entry.behaviour)) {
                return Some(value);
            }
            left ^= 1 << index;
        }
        field(&self.base)
    }
}

/// The names in a list. `|` joins those of one option or subcommand.
pub fn each_name(list: &str) -> impl Iterator<Item = &str> {
    list.split(|character: char| character.is_whitespace() || character == '|')
        .filter(|name| !name.is_empty())
}

/// The names in a list, each with the first of those that `|` joins it to.
fn with_canonical_names(list: &str) -> impl Iterator<Item = (&str, &str)> {
    list.split_whitespace().flat_map(|joined| {
        let mut first = None;
        each_name(joined).map(move |name| (name, *first.get_or_insert(name)))
    })
}

/// Whether text matches a glob of the table, in which only `*` is special.
pub fn fits(glob: &str, text: &str) -> bool {
    let (glob, text) = (Text(glob), Text(text));
    let Some((start, mut rest)) = glob.split_once('*') else { return glob == text };
    let Some(Text(mut text)) = text.strip_prefix(start.0) else { return false };
    while let Some((part, later)) = rest.split_once('*') {
        let Some((_, after)) = text.split_once(part.0) else { return false };
        (text, rest) = (after, later);
    }
    text.ends_with(rest.0)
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

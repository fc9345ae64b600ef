//! The tool table: what each tool does, and which input fields say to what.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Deserialize;

use serde_json::json;

use super::input::split_field;
use crate::Verdict;
use crate::table::{Table, embedded};

static BUILT_IN: LazyLock<Tools> =
    LazyLock::new(|| Tools::new(embedded(include_str!("../../data/tools.yaml")), true));

/// What a tool does. Each subject is named by the input fields that may hold it, separated by
/// spaces; `files[].path` is the `path` of each item of `files`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Row {
    /// The verdict where no rule gives one. Ask, when left out.
    pub default: Option<Verdict>,
    /// A shell command, as a line or as a list of words.
    pub command: String,
    /// The directory that the command runs in.
    pub directory: String,
    /// A file that is read. Credentials are denied by default.
    pub read: String,
    /// A path that is looked at, with no file's content shown.
    pub list: String,
    /// A file that is written or deleted.
    pub write: String,
    /// A file that is read and written.
    pub edit: String,
    /// A file that is moved away.
    pub r#move: String,
    /// A patch with `*** Add File:` markers and their like.
    pub patch: String,
    /// A URL that is fetched.
    pub url: String,
    /// Plain text for patterns to match.
    pub text: String,
    /// What a search looks for.
    pub pattern: String,
    /// A glob that a search lists the files of.
    pub glob: String,
    /// A glob for the files that a search looks in.
    pub include: String,
    /// Where a search looks.
    pub search: String,
    /// The model that a subagent runs on.
    pub model: String,
    /// The type of subagent.
    pub agent: String,
    /// A call may leave its subject out.
    pub optional: bool,
    /// It only waits on something, so it is allowed by default and is never a repeat.
    pub poll: bool,
    /// Text typed into a running program. A call that has some is no poll.
    pub keys: String,
    /// The field whose value picks one of `cases`.
    pub by: String,
    /// The tool that a call is judged as, for each value of the `by` field.
    pub cases: BTreeMap<String, String>,
}

/// A tool with all its names.
#[derive(Debug)]
pub(crate) struct Tool {
    names: Vec<String>,
    built_in: bool,
    pub row: Row,
}

/// A tool table.
#[derive(Debug, Default)]
pub(crate) struct Tools {
    tools: Vec<Tool>,
    by_name: HashMap<String, usize>,
}

impl Tool {
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.names.iter().map(String::as_str)
    }

    pub(super) fn keys(&self, aliases: bool) -> &[String] {
        self.names.get(..1).filter(|_| self.built_in && !aliases).unwrap_or(&self.names)
    }

    pub fn name(&self) -> &str {
        self.names().next().unwrap_or_default()
    }
}

impl Row {
    /// The fields that name files.
    pub fn paths(&self) -> [&str; 6] {
        [&self.read, &self.list, &self.write, &self.edit, &self.r#move, &self.patch]
    }

    /// Every field that a decision may rest on.
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        let Self { command, directory, url, text, pattern, glob, include, search, .. } = self;
        let others = [command, directory, url, text, pattern, glob, include, search];
        let others = others.into_iter().chain([&self.model, &self.agent, &self.keys, &self.by]);
        let all = self.paths().into_iter().chain(others.map(String::as_str));
        all.filter(|fields| !fields.is_empty()).flat_map(str::split_ascii_whitespace)
    }

    /// The JSON input that gives it one subject, if it takes one.
    pub fn input_for(&self, subject: &str) -> Option<String> {
        let others = [&self.command, &self.url, &self.text, &self.pattern, &self.glob];
        let all = self.paths().into_iter().chain(others.map(String::as_str));
        let input = match split_field(all.flat_map(str::split_whitespace).next()?) {
            (key, Some(member)) => json!({ key: [{ member: subject }] }),
            (key, None) => json!({ key: subject }),
        };
        Some(input.to_string())
    }
}

impl Tools {
    pub fn built_in() -> &'static Self {
        &BUILT_IN
    }

    pub fn new(table: Table<Row>, built_in: bool) -> Self {
        let mut this = Self::default();
        for (names, row) in table.0 {
            let names: Vec<String> = names.split_whitespace().map(String::from).collect();
            this.by_name.extend(names.iter().map(|name| (name.clone(), this.tools.len())));
            this.tools.push(Tool { names, built_in, row });
        }
        this
    }

    pub fn get(&self, name: &str) -> Option<&Tool> {
        self.tools.get(*self.by_name.get(name)?)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.tools.iter().flat_map(Tool::names)
    }
}

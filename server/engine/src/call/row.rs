//! A row of the tool table: what a tool does, and which input fields say to what.

use std::collections::BTreeMap;

use callgate_model::Dialect;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::input::{Input, Json};
use crate::decision::Verdict;

/// The limits on one key of a row, whose fields every call looks for.
const MAX_FIELDS: usize = 64;
const MAX_FIELDS_BYTES: usize = 4096;

/// What a tool does. Each subject is named by the input fields that may hold it, separated by
/// spaces. `files[].path` is the `path` of each item of `files`, `paths[]` is each item of `paths`,
/// and `action.command` is the `command` of `action`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ToolRow {
    /// The verdict where no rule gives one. Ask, when left out.
    pub default: Option<Verdict>,
    /// A shell command, as a line or as a list of words.
    pub command: Fields,
    /// A list of shell lines.
    pub lines: Fields,
    /// The language of its lines. When left out, that of the row further out which has the same
    /// fields, or else `login`.
    pub dialect: Option<Dialect>,
    /// The directory that the command runs in.
    pub directory: Fields,
    /// An object of the variables that the command is run with.
    pub environment: Fields,
    /// A file that is read. Credentials are denied by default.
    pub read: Fields,
    /// A path that is looked at, with no file's content shown.
    pub list: Fields,
    /// A file that is written or deleted.
    pub write: Fields,
    /// A file that is read and written.
    pub edit: Fields,
    /// A new name for the file that is edited, where a call gives one.
    pub rename: Fields,
    /// A file that is moved away.
    pub r#move: Fields,
    /// A patch with `*** Add File:` markers and their like.
    pub patch: Fields,
    /// A URL that is fetched.
    pub url: Fields,
    /// A sentence, each URL in which is fetched if the call has no `url`.
    pub urls_in: Fields,
    /// Plain text for patterns to match. A number is read as its text, and a list item by item.
    pub text: Fields,
    /// What a search looks for.
    pub pattern: Fields,
    /// A glob that a search lists the files of.
    pub glob: Fields,
    /// A glob for the files that a search looks in.
    pub include: Fields,
    /// What a search prints. With `files_with_matches` or `count`, that is no file's content.
    pub output: Fields,
    /// Where a search looks.
    pub search: Fields,
    /// The model that a subagent runs on.
    pub model: Fields,
    /// The type of subagent.
    pub agent: Fields,
    /// The type of subagent where a call names none.
    pub default_agent: Option<String>,
    /// Remarks that change nothing, so that a call which differs only in them is a repeat.
    pub remarks: Fields,
    /// A call may leave its subject out.
    pub optional: bool,
    /// A call needs only one of the row's subjects.
    pub any_subject: bool,
    /// The denies and firm asks of `read_file` and `write_file` reach its files too.
    pub file_rules: bool,
    /// It only waits on something, so it is allowed by default and is never a repeat.
    pub poll: bool,
    /// Text typed into a running program. A call that has some is no poll.
    pub keys: Fields,
    /// The field whose value picks one of `cases`.
    pub by: Fields,
    /// The tool that a call is judged as, for each value of the `by` field.
    pub cases: BTreeMap<String, String>,
}

/// The input fields that may hold one subject.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String", inline)]
pub(crate) struct Fields(Box<[InputField]>);

/// One place in a tool's input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct InputField {
    /// A key of the input.
    pub key: Box<str>,
    pub within: Within,
}

/// Where a field stands within the value of its key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Within {
    Whole,
    Member(Box<str>),
    MemberOfEach(Box<str>),
    EachItem,
}

impl TryFrom<String> for Fields {
    type Error = String;

    fn try_from(names: String) -> Result<Self, String> {
        if names.len() > MAX_FIELDS_BYTES || names.split_ascii_whitespace().count() > MAX_FIELDS {
            return Err(format!("a key may list {MAX_FIELDS} fields, in {MAX_FIELDS_BYTES} bytes"));
        }
        let mut fields = Vec::new();
        for name in names.split_ascii_whitespace() {
            if let Some((key, rest)) = name.split_once('[') {
                let member = rest.trim_start_matches([']', '.']);
                let within = if member.is_empty() {
                    Within::EachItem
                } else {
                    Within::MemberOfEach(member.into())
                };
                fields.push(InputField { key: key.into(), within });
                continue;
            }
            // A key may itself have a dot in it, so such a name is looked for both ways.
            fields.push(InputField { key: name.into(), within: Within::Whole });
            if let Some((key, member)) = name.split_once('.') {
                fields.push(InputField { key: key.into(), within: Within::Member(member.into()) });
            }
        }
        Ok(Self(fields.into()))
    }
}

impl Fields {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether one of them is in this key of the input.
    pub fn has_key(&self, key: &str) -> bool {
        self.0.iter().any(|field| *field.key == *key)
    }

    pub fn iter(&self) -> std::slice::Iter<'_, InputField> {
        self.0.iter()
    }
}

impl std::fmt::Display for InputField {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.within {
            Within::Whole | Within::EachItem => write!(out, "{:.80}", self.key),
            Within::Member(member) => write!(out, "{:.80}.{member:.80}", self.key),
            Within::MemberOfEach(member) => write!(out, "{:.80}[].{member:.80}", self.key),
        }
    }
}

impl ToolRow {
    /// The fields that name files.
    pub fn paths(&self) -> [&Fields; 6] {
        [&self.read, &self.list, &self.write, &self.patch, &self.edit, &self.r#move]
    }

    /// The field of a fetch whose whole input is one URL, under a name that the row does not list.
    /// Nothing else could be what is fetched.
    pub fn lone_url(&self, input: Input<'_>) -> Option<Fields> {
        if self.url.is_empty() || self.optional || self.any_subject {
            return None;
        }
        let Some(&[(key, Json::String(value))]) = input.members else { return None };
        if self.fields().any(|fields| fields.has_key(key)) || !is_one_url(value) {
            return None;
        }
        Some(Fields(Box::new([InputField { key: key.into(), within: Within::Whole }])))
    }

    /// The fields that hold what a call is for.
    pub fn subjects(&self) -> impl Iterator<Item = &Fields> {
        let others = [
            &self.command,
            &self.lines,
            &self.url,
            &self.urls_in,
            &self.text,
            &self.pattern,
            &self.glob,
        ];
        self.paths().into_iter().chain(others)
    }

    /// The fields that it reads as a command, a path or a URL.
    pub fn action_fields(&self) -> impl Iterator<Item = &Fields> {
        let Self { command, lines, directory, rename, search, glob, url, urls_in, .. } = self;
        self.paths()
            .into_iter()
            .chain([command, lines, directory, rename, search, glob, url, urls_in])
    }

    /// Every field that a decision may rest on.
    pub fn fields(&self) -> impl Iterator<Item = &Fields> {
        let Self { directory, environment, rename, keys, by, .. } = self;
        let Self { include, output, search, model, agent, .. } = self;
        let others =
            [directory, environment, rename, include, output, search, model, agent, keys, by];
        self.subjects().chain(others)
    }

    /// Whether it reads anything of a call's input.
    pub fn has_fields(&self) -> bool {
        self.fields().any(|fields| !fields.is_empty())
    }

    /// Whether it finds the same actions in every call as `other`, a row further in, does.
    pub fn reads_as(&self, other: &Self) -> bool {
        self.fields().eq(other.fields())
            && (other.dialect.is_none() || self.dialect == other.dialect)
            && (&self.cases, &self.default_agent) == (&other.cases, &other.default_agent)
            && (self.optional, self.any_subject) == (other.optional, other.any_subject)
            && (self.file_rules || !other.file_rules)
    }

    pub fn runs_commands(&self) -> bool {
        !self.command.is_empty() || !self.lines.is_empty()
    }

    pub fn touches_paths(&self) -> bool {
        self.paths().iter().any(|fields| !fields.is_empty())
    }

    /// The JSON input that gives it one subject, if it takes one.
    pub fn input_for(&self, subject: &str) -> Option<String> {
        let InputField { key, within } = self.subjects().flat_map(Fields::iter).next()?;
        let value = match within {
            Within::Whole => json!(subject),
            Within::EachItem => json!([subject]),
            Within::Member(member) => json!({ &**member: subject }),
            Within::MemberOfEach(member) => json!([{ &**member: subject }]),
        };
        Some(json!({ &**key: value }).to_string())
    }
}

/// A tool may take a sentence or a list, and fetch each URL in it.
fn is_one_url(text: &str) -> bool {
    let mut pieces = text.split([',', ';', '|']);
    text.split_whitespace().count() == 1
        && pieces.next().is_some_and(|first| first.contains("://"))
        && !pieces.any(|later| later.contains("://"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_lists_only_so_many_fields() {
        assert!(Fields::try_from("a ".repeat(MAX_FIELDS)).is_ok());
        assert!(Fields::try_from("a ".repeat(MAX_FIELDS + 1)).is_err());
        assert!(Fields::try_from("a".repeat(MAX_FIELDS_BYTES + 1)).is_err());
    }
}

//! The `set` of a row in the program table.
#![expect(
    missing_docs,
    reason = "`shell/data/programs/README.md` describes each name in the table"
)]

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

/// How a program treats the folders and globs that it is given.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Habits {
    pub recurses: Option<bool>,
    pub depth: Option<u32>,
    pub skips_hidden: Option<bool>,
    pub skips_ignored: Option<bool>,
    pub follows_links: Option<bool>,
    pub stops_at_links: Option<bool>,
    pub only_names: Option<bool>,
    pub only_counts: Option<bool>,
    pub in_every_folder: Option<bool>,
    pub merges: Option<bool>,
    pub clears: Option<bool>,
    pub exact: Option<bool>,
    #[serde(rename = "dialect")]
    pub manner: Option<Manner>,
    pub types: Option<BTreeMap<String, String>>,
}

/// Whose way of picking files and leaving them out a program has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Manner {
    Plain,
    Grep,
    Rg,
    Ag,
    Find,
    Fd,
    Tar,
    Zip,
    Rsync,
    Diff,
    Git,
    /// An agent's own search tool.
    #[serde(skip)]
    Tool,
}

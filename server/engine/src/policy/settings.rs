//! What `callgate.yaml` may say.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::guard::Entry;
use crate::Mode;
use crate::call::Row;
use crate::shell::Programs;
use crate::table::Table;

/// The settings of one layer.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The modes that callers may ask for, besides `standard`. All, when left out.
    pub modes: Option<Vec<Mode>>,
    /// When an identical call is held.
    pub(super) repeat: Repeat,
    /// More rows for the tool table. The names in one key, separated by spaces, are one tool.
    pub(super) tools: Table<Row>,
    /// More rows for the program table, or rows in place of built-in ones. Baseline only.
    pub(super) programs: Option<Programs>,
    /// Changes to the guard. Baseline only.
    pub(super) guard: Option<GuardSettings>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Repeat {
    /// Which identical call in a turn is the first to be held: the third, unless a layer says.
    /// Where several do, the lowest counts.
    #[schemars(range(min = 2))]
    pub limit: Option<u32>,
    /// Keep counting when a file is edited between identical calls.
    pub across_edits: bool,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct GuardSettings {
    /// Entries by name, in place of the built-in list.
    pub entries: Option<Table<Entry>>,
    /// For each tenant, the names of the entries that do not apply to it.
    pub exempt: BTreeMap<String, Vec<String>>,
}

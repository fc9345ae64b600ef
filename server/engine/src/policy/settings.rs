//! What `callgate.yaml` may say.

use std::collections::BTreeMap;

use callgate_model::Budget;
use callgate_model::program::Programs;
use callgate_model::table::Table;
use schemars::JsonSchema;
use serde::Deserialize;

use super::guard::{Guard, GuardEntry, ScratchFolder};
use crate::call::{ToolRow, ToolTable};
use crate::request::Mode;

/// What a name or a field of a tool's row costs to keep, for each of its bytes.
const ROW_STEPS: usize = 32;

/// The settings of one layer.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The modes that callers may ask for, besides `standard`. All, when left out.
    modes: Option<Vec<Mode>>,
    /// When an identical call is held.
    repeat: Repeat,
    /// More rows for the tool table. The names in one key, separated by spaces, are one tool.
    tools: Table<ToolRow>,
    /// More rows for the program table, or rows in place of built-in ones. Baseline only.
    programs: Option<Programs>,
    /// Changes to the guard. Baseline only.
    guard: Option<GuardSettings>,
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
struct GuardSettings {
    /// Entries by name, in place of the built-in list.
    entries: Option<Table<GuardEntry>>,
    /// For each tenant, or `*` for all, the names of the entries that do not apply to it.
    exempt: BTreeMap<String, Vec<String>>,
    /// Folders that `recursive-rm` leaves to the rules: a name at any depth in the workspace, or an
    /// absolute glob.
    scratch: Vec<String>,
}

/// A layer's settings, checked and ready for use.
#[derive(Debug)]
pub(super) struct CompiledSettings {
    pub modes: Option<Vec<Mode>>,
    pub repeat: Repeat,
    pub tools: ToolTable,
    pub programs: Option<Programs>,
    pub guard: Option<Guard>,
    pub exempt: BTreeMap<String, Vec<String>>,
    pub scratch: Vec<ScratchFolder>,
}

impl Settings {
    /// Whether it says what only the baseline may.
    pub(super) fn is_for_baseline(&self) -> bool {
        self.programs.is_some() || self.guard.is_some()
    }

    /// An error is each thing that is wrong with it.
    pub(super) fn compile(self, budget: &Budget) -> Result<CompiledSettings, Vec<String>> {
        let Self { modes, repeat, tools, programs, guard } = self;
        let GuardSettings { entries, exempt, scratch: folders } = guard.unwrap_or_default();
        let mut faults = Vec::new();
        if repeat.limit.is_some_and(|limit| limit < 2) {
            faults.push("`repeat.limit` must be at least 2, or every call would be held".into());
        }

        let bytes: usize = tools.0.iter().map(|(names, _)| 64 + 4 * names.len()).sum();
        budget.charge(ROW_STEPS * bytes).map_err(|error| vec![error.to_string()])?;
        let tools = ToolTable::new(tools);
        faults.extend(unknown_case(&tools));

        for (name, entry) in entries.iter().flat_map(|table| &table.0) {
            faults.extend(
                entry
                    .check(budget)
                    .err()
                    .map(|problem| format!("`guard.entries.{name}`: {problem}")),
            );
        }
        let guard = entries.map(|entries| Guard::new(entries, budget));
        for name in exempt.values().flatten() {
            if !guard.as_ref().unwrap_or_else(|| Guard::built_in()).has(name) {
                faults.push(format!(
                    "`guard.exempt` names `{name}`, which is not an entry of the guard"
                ));
            }
        }
        let mut scratch = Vec::new();
        for folder in folders {
            match ScratchFolder::new(&folder, budget) {
                Ok(folder) => scratch.push(folder),
                Err(problem) => {
                    faults.push(format!("`{folder:.80}` in `guard.scratch`: {problem}"))
                }
            }
        }
        if faults.is_empty() {
            Ok(CompiledSettings { modes, repeat, tools, programs, guard, exempt, scratch })
        } else {
            Err(faults)
        }
    }
}

fn unknown_case(tools: &ToolTable) -> Option<String> {
    let is_unknown = |case: &&String| ToolTable::built_in().get(case).or(tools.get(case)).is_none();
    tools.rows().find_map(|named| {
        let (name, case) = (named.names().next()?, named.row.cases.values().find(is_unknown)?);
        Some(format!("`tools.{name:.80}.cases` names the unknown tool `{case:.80}`"))
    })
}

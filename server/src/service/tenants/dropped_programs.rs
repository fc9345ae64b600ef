//! Names the rows of `programs` that a change of the baseline replaces.

use std::collections::BTreeMap;
use std::sync::Arc;

use callgate_engine::format::{self, Diagnostic};
use callgate_engine::{Budget, is_built_in_program};
use serde::Deserialize;
use serde_json::Value;

use super::PolicyFile;

/// The row that the baseline's settings have for each program, as written.
#[derive(Debug, Default)]
pub struct WrittenPrograms(BTreeMap<String, Arc<Value>>);

impl WrittenPrograms {
    pub fn read(file: Option<&PolicyFile>) -> Result<Self, Diagnostic> {
        #[derive(Deserialize)]
        struct Settings {
            programs: Option<BTreeMap<String, Value>>,
        }
        let mut rows = BTreeMap::new();
        let Some(file) = file else {
            return Ok(Self(rows));
        };
        let settings: Settings =
            format::deserialize(&file.name, &file.text, &Budget::for_policy())?;
        for (names, row) in settings.programs.into_iter().flatten() {
            let row = Arc::new(row);
            rows.extend(names.split_whitespace().map(|name| (name.into(), row.clone())));
        }
        Ok(Self(rows))
    }

    /// A row shows the rules what a program runs and touches, so any other may show them less.
    pub fn dropped_in(&self, new: &Self) -> Vec<String> {
        let mut dropped = Vec::new();
        for (name, old_row) in &self.0 {
            match new.0.get(name) {
                None => dropped.push(format!("the row of `programs` for `{name:.200}`")),
                Some(new_row) if new_row != old_row => {
                    dropped.push(format!("the earlier row of `programs` for `{name:.200}`"));
                }
                Some(_) => {}
            }
        }
        for name in new.0.keys() {
            if !self.0.contains_key(name) && is_built_in_program(name) {
                dropped.push(format!("the built-in row for `{name}`, which `programs` replaces"));
            }
        }
        dropped
    }
}

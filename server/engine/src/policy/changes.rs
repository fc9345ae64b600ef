//! Compares the tool rows of two versions of a policy.

use std::collections::BTreeSet;
use std::ptr;

use callgate_model::{Budget, OverBudget};

use super::Policy;
use crate::call::{Tool, ToolRow, ToolTable};
use crate::decision::Verdict;

/// What it costs to look a name up in every table, and to compare two fields.
const NAME_STEPS: usize = 400;
const FIELD_STEPS: usize = 16;

/// What a change of rows takes from a tool, by which a deny may stop applying to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RowLoss {
    /// No table has it any more.
    Row,
    /// Its `default` was deny.
    DefaultDeny,
    /// Some layer no longer reads all of its input that it did.
    Fields,
    /// It no longer shares a row with all the names that it did.
    Names,
}

impl Policy {
    /// What each tool loses when `new`, which has as many layers, takes this policy's place.
    pub fn row_losses<'a>(
        &'a self,
        new: &'a Self,
        budget: &Budget,
    ) -> Result<BTreeSet<(&'a str, RowLoss)>, OverBudget> {
        let mut losses = BTreeSet::new();
        let tables = self.settings().chain(new.settings()).map(|settings| &settings.tools);
        for name in tables.flat_map(ToolTable::rows).flat_map(|row| row.names()) {
            budget.charge(NAME_STEPS)?;
            let (before, after) = (self.tool(name), new.tool(name));
            if before.is_known() && !after.is_known() {
                losses.insert((name, RowLoss::Row));
                continue;
            }
            if before.default_verdict() == Some(Verdict::Deny)
                && after.default_verdict() != Some(Verdict::Deny)
            {
                losses.insert((name, RowLoss::DefaultDeny));
            }
            if loses_fields(&before, &after, self.layers.len(), budget)? {
                losses.insert((name, RowLoss::Fields));
            }
        }
        for name in self.names_parted_in(new, budget)? {
            losses.insert((name, RowLoss::Names));
        }
        Ok(losses)
    }

    /// The first name of each row whose names its layer no longer knows as one tool.
    fn names_parted_in(&self, new: &Self, budget: &Budget) -> Result<Vec<&str>, OverBudget> {
        let mut parted = Vec::new();
        for (index, table) in self.tool_tables().0.into_iter().enumerate().skip(1) {
            for row in table.into_iter().flat_map(ToolTable::rows) {
                budget.charge(NAME_STEPS * row.names().count())?;
                let Some(first) = row.names().next() else { continue };
                let has_them_in_one_row = |table: &ToolTable| {
                    let Some(shared) = table.get(first) else { return false };
                    row.names().all(|name| table.get(name).is_some_and(|it| ptr::eq(it, shared)))
                };
                let mut seen_tables = new.tool_tables().0.into_iter().take(index + 1).flatten();
                if row.names().count() > 1 && !seen_tables.any(has_them_in_one_row) {
                    parted.push(first);
                }
            }
        }
        Ok(parted)
    }
}

fn loses_fields(
    before: &Tool<'_>,
    after: &Tool<'_>,
    layers: usize,
    budget: &Budget,
) -> Result<bool, OverBudget> {
    for depth in 0..layers {
        let Some(old) = before.row_at(depth) else { continue };
        let Some(new) = after.row_at(depth) else { return Ok(true) };
        if !ptr::eq(old, new) && !reads_all_of(new, old, budget)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether `new` finds in a call all that `old` does.
fn reads_all_of(new: &ToolRow, old: &ToolRow, budget: &Budget) -> Result<bool, OverBudget> {
    for (new_fields, old_fields) in new.fields().zip(old.fields()) {
        for field in old_fields.iter() {
            budget.charge((FIELD_STEPS + field.key.len()) * new_fields.iter().len())?;
            if !new_fields.iter().any(|other| other == field) {
                return Ok(false);
            }
        }
    }
    budget.charge(NAME_STEPS * old.cases.len())?;
    Ok(old.cases.iter().all(|(value, tool)| new.cases.get(value) == Some(tool))
        && (old.default_agent.is_none() || old.default_agent == new.default_agent))
}

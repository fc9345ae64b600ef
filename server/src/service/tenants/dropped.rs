//! Names what a change of policy stops denying, for the log.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use callgate_engine::format::{self, Diagnostic};
use callgate_engine::lint::live_denies;
use callgate_engine::{Budget, Layer, Mode, Policy, RowLoss, RuleRef};
use serde::Deserialize;

use super::dropped_programs::WrittenPrograms;
use super::{PolicyFile, Tenant};

/// What comparing a tenant's rules may take, and so may its rows. Other changes wait meanwhile.
const COMPARE_SHARE: usize = Budget::POLICY_SHARE / 2;

/// A line for each thing that `before` had in force and `after` has not.
pub fn dropped_denies(before: &Tenant, after: &Tenant) -> Vec<String> {
    let (Some(old), Some(new)) = (before.in_force(), after.in_force()) else { return Vec::new() };
    let mut dropped = dropped_rules(&old.layers.own, &new.layers.own);
    // Rows have a budget of their own, so that costly rules cannot hide a change in them.
    let (for_rules, for_rows) = (&Budget::new(COMPARE_SHARE), &Budget::new(COMPARE_SHARE));
    if !Arc::ptr_eq(&old.layers.own, &new.layers.own) {
        dropped.extend(cancelled_rules(&old.own, &new.own, &new.layers.own, for_rules));
    }
    let own_settings = dropped_settings(&old.own, &new.own, for_rows);
    dropped.extend(own_settings.iter().cloned());
    let written =
        dropped_as_written(old.layers.settings.as_deref(), new.layers.settings.as_deref());
    dropped.extend(written.iter().flatten().cloned());

    let no_files = Layer::default();
    for (profile, old_layer) in &old.layers.profiles {
        let new_layer = new.layers.profiles.get(profile).map_or(&no_files, |layer| layer);
        dropped.extend(dropped_rules(old_layer, new_layer));
        if let (Some(old), Some(new)) = (old.profiles.get(profile), new.profiles.get(profile)) {
            if !std::ptr::eq(&**old_layer, new_layer) {
                dropped.extend(cancelled_rules(old, new, new_layer, for_rules));
            }
            for setting in dropped_settings(old, new, for_rows).difference(&own_settings) {
                dropped.push(format!("{setting} in the profile `{profile}`"));
            }
        }
    }
    if for_rules.ran_out() || for_rows.ran_out() || written.is_err() {
        dropped.push("perhaps others, since the policy is too large to compare whole".into());
    }
    dropped
}

fn dropped_rules(old: &Layer, new: &Layer) -> Vec<String> {
    let mut seen = BTreeSet::from_iter(new.denies().map(|rule| identity(&rule)));
    let mut dropped = Vec::new();
    for rule in old.denies() {
        if seen.insert(identity(&rule)) {
            dropped.push(name(&rule));
        }
    }
    dropped
}

/// The denies that `new_layer`, the innermost of `new`, still has, and that a later rule now cancels.
fn cancelled_rules(old: &Policy, new: &Policy, new_layer: &Layer, budget: &Budget) -> Vec<String> {
    let mut seen = BTreeSet::from_iter(live_denies(new, budget).iter().map(identity));
    let mut cancelled = Vec::from_iter(new_layer.denies().filter(|it| seen.insert(identity(it))));
    if !cancelled.is_empty() {
        let live_before = BTreeSet::from_iter(live_denies(old, budget).iter().map(identity));
        cancelled.retain(|rule| live_before.contains(&identity(rule)));
    }
    let line = |rule: &RuleRef| format!("{}, which a later rule now cancels", name(rule));
    cancelled.iter().map(line).collect()
}

fn name(rule: &RuleRef) -> String {
    format!("`{:.200}` ({}, {:.200})", rule.text, rule.file, rule.location)
}

/// A rule is the same in another file of its layer, or at another index of its list.
fn identity(rule: &RuleRef) -> (String, String) {
    let list = match rule.location.rsplit_once('[') {
        Some((list, index)) if index.trim_end_matches(']').parse::<usize>().is_ok() => list,
        // A `callgate/1` rule may stand under its `id`.
        _ if rule.location.starts_with("rules[") => "rules",
        _ => &rule.location,
    };
    (list.into(), rule.text.clone())
}

fn dropped_settings(old: &Policy, new: &Policy, budget: &Budget) -> BTreeSet<String> {
    let mut dropped = BTreeSet::new();
    for (mode, name) in [(Mode::Yolo, "yolo"), (Mode::Bypass, "bypass")] {
        if !old.permits(mode) && new.permits(mode) {
            dropped.insert(format!("the refusal of `{name}` by `modes`"));
        }
    }
    // The caller says if the budget ran out.
    for (tool, loss) in old.row_losses(new, budget).into_iter().flatten() {
        let what = match loss {
            RowLoss::Row => "the row",
            RowLoss::DefaultDeny => "`default: deny` in the row",
            RowLoss::Fields => "a field in the row",
            RowLoss::Names => "a name in the row",
        };
        dropped.insert(format!("{what} of `tools` for `{tool:.200}`"));
    }
    dropped
}

/// What is dropped of the guard and the programs, from one settings file of the baseline to the next.
fn dropped_as_written(
    old: Option<&PolicyFile>,
    new: Option<&PolicyFile>,
) -> Result<Vec<String>, Diagnostic> {
    let mut dropped = WrittenGuard::read(old)?.dropped_in(&WrittenGuard::read(new)?);
    dropped.extend(WrittenPrograms::read(old)?.dropped_in(&WrittenPrograms::read(new)?));
    Ok(dropped)
}

/// What the baseline's settings say of the guard, as written.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct WrittenGuard {
    /// None where the built-in entries apply.
    entries: Option<BTreeMap<String, WrittenGuardEntry>>,
    exempt: BTreeMap<String, Vec<String>>,
    scratch: BTreeSet<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct WrittenGuardEntry {
    commands: BTreeSet<String>,
    statements: BTreeSet<String>,
    writes: BTreeSet<String>,
    hazard: Option<String>,
}

impl WrittenGuard {
    fn read(file: Option<&PolicyFile>) -> Result<Self, Diagnostic> {
        #[derive(Deserialize)]
        struct Settings {
            guard: Option<WrittenGuard>,
        }
        let Some(file) = file else {
            return Ok(Self::default());
        };
        let settings: Settings =
            format::deserialize(&file.name, &file.text, &Budget::for_policy())?;
        Ok(settings.guard.unwrap_or_default())
    }

    fn dropped_in(&self, new: &Self) -> Vec<String> {
        let mut dropped = Vec::new();
        if self.entries.is_none() && new.entries.is_some() {
            dropped
                .push("the built-in entries of the guard, which `guard.entries` replaces".into());
        }
        for (name, old_entry) in self.entries.iter().flatten() {
            match new.entries.as_ref().and_then(|entries| entries.get(name)) {
                None => dropped.push(format!("the guard entry `{name}`")),
                Some(new_entry) if !new_entry.covers(old_entry) => {
                    dropped.push(format!("part of the guard entry `{name}`"));
                }
                Some(_) => {}
            }
        }
        for (tenant, names) in &new.exempt {
            for name in names {
                if !self.exempt.get(tenant).is_some_and(|before| before.contains(name)) {
                    dropped.push(format!("the guard entry `{name}` for `{tenant}`, now exempt"));
                }
            }
        }
        for folder in new.scratch.difference(&self.scratch) {
            dropped.push(format!("the guard entry `recursive-rm` for `{folder}`, now scratch"));
        }
        dropped
    }
}

impl WrittenGuardEntry {
    fn covers(&self, old: &Self) -> bool {
        // With no statements, the commands are refused whatever they run.
        let covers_statements = self.statements.is_empty()
            || (!old.statements.is_empty() && self.statements.is_superset(&old.statements));
        covers_statements
            && self.commands.is_superset(&old.commands)
            && self.writes.is_superset(&old.writes)
            && (old.hazard.is_none() || self.hazard == old.hazard)
    }
}

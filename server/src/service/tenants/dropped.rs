//! Names what a change of policy stops denying, for the log.

use std::collections::{BTreeMap, BTreeSet};

use callgate_engine::format::{self, Diagnostic, is_settings_file};
use callgate_engine::{Budget, Layer, Mode, Policy, RuleRef};
use serde::Deserialize;

use super::{PolicyFile, Tenant};

/// A line for each thing that `before` had in force and `after` has not.
pub fn dropped_denies(before: &Tenant, after: &Tenant) -> Vec<String> {
    let (Some(old), Some(new)) = (before.in_force(), after.in_force()) else { return Vec::new() };
    let mut dropped = dropped_rules(&old.layers.own, &new.layers.own);
    let own_settings = dropped_settings(&old.own, &new.own);
    dropped.extend(own_settings.iter().cloned());
    dropped.extend(old.layers.guard.dropped_in(&new.layers.guard));

    let no_files = Layer::default();
    for (profile, old_layer) in &old.layers.profiles {
        let new_layer = new.layers.profiles.get(profile).map_or(&no_files, |layer| layer);
        dropped.extend(dropped_rules(old_layer, new_layer));
        if let (Some(old), Some(new)) = (old.profiles.get(profile), new.profiles.get(profile)) {
            for setting in dropped_settings(old, new).difference(&own_settings) {
                dropped.push(format!("{setting} in the profile `{profile}`"));
            }
        }
    }
    dropped
}

fn dropped_rules(old: &Layer, new: &Layer) -> Vec<String> {
    let mut seen = BTreeSet::from_iter(new.denies().map(|rule| identity(&rule)));
    let mut dropped = Vec::new();
    for rule in old.denies() {
        if seen.insert(identity(&rule)) {
            dropped.push(format!("`{:.200}` ({}, {:.200})", rule.text, rule.file, rule.location));
        }
    }
    dropped
}

/// A rule is the same in another file of its layer, or at another index of its list.
fn identity(rule: &RuleRef) -> (String, String) {
    let list = match rule.location.rsplit_once('[') {
        Some((list, index)) if index.trim_end_matches(']').parse::<usize>().is_ok() => list,
        _ => &rule.location,
    };
    (list.into(), rule.text.clone())
}

fn dropped_settings(old: &Policy, new: &Policy) -> BTreeSet<String> {
    let mut dropped = BTreeSet::new();
    for (mode, name) in [(Mode::Yolo, "yolo"), (Mode::Bypass, "bypass")] {
        if !old.permits(mode) && new.permits(mode) {
            dropped.insert(format!("the refusal of `{name}` by `modes`"));
        }
    }
    // Without its row, no rule can read a tool's input.
    for tool in old.tool_names().filter(|tool| new.canonical_tool(tool).is_none()) {
        dropped.insert(format!("the row of `tools` for `{tool:.200}`"));
    }
    dropped
}

/// What the baseline's settings say of the guard, as written.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct WrittenGuard {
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
    pub fn read(files: &[PolicyFile]) -> Result<Self, Diagnostic> {
        #[derive(Deserialize)]
        struct Settings {
            guard: Option<WrittenGuard>,
        }
        let Some(file) = files.iter().find(|file| is_settings_file(&file.name)) else {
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

//! The policies that a log's entries name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use callgate_engine::{Budget, Policy, RuleRef, format};
use foldhash::HashMap;

use crate::cli::report;
use crate::service::tenants::PolicyFolder;

/// A policy folder, of which each tenant and profile is loaded when it is first named.
pub struct Policies<'a> {
    path: Option<&'a Path>,
    /// Without tenants, as when one file is being tried, the baseline decides every tenant's calls.
    has_tenants: bool,
    loaded: HashMap<(String, String), Result<Policy, String>>,
}

impl<'a> Policies<'a> {
    /// Fails if the policy for `tenant` and `profile` does not load.
    pub fn new(path: Option<&'a Path>, tenant: &str, profile: &str) -> anyhow::Result<Self> {
        let names = path.map(|path| PolicyFolder::new(path).baseline_and_names().1);
        let has_tenants = names.is_some_and(|names| !names.is_empty());
        let mut policies = Self { path, has_tenants, loaded: HashMap::default() };
        policies.get(tenant, profile)?;
        Ok(policies)
    }

    pub fn get(&mut self, tenant: &str, profile: &str) -> anyhow::Result<&Policy> {
        let (tenant, profile) = if self.has_tenants { (tenant, profile) } else { ("", "") };
        let load = || report::load(self.path, tenant, profile).map_err(|error| error.to_string());
        let policy = self.loaded.entry((tenant.into(), profile.into())).or_insert_with(load);
        policy.as_ref().map_err(|error| anyhow::anyhow!(error.clone()))
    }

    /// The rules written for the tenants that were named, in file order. Each is a list of its
    /// uses, since a YAML alias repeats a rule in another place.
    pub fn written_rules(&self) -> Vec<Vec<RuleRef>> {
        let Some(folder) = self.path.map(PolicyFolder::new) else { return Vec::new() };
        let tenants = BTreeSet::from_iter(self.loaded.keys().map(|(tenant, _)| tenant));
        let layers = tenants.into_iter().filter_map(|tenant| folder.tenant(tenant));
        let mut rules = Vec::new();
        for stored in [folder.baseline()].into_iter().chain(layers) {
            for file in stored.all_files() {
                // A file that does not load decided nothing, and its faults were shown.
                let Ok(document) = format::read(&file.name, &file.text, &Budget::for_policy())
                else {
                    continue;
                };
                let mut uses = BTreeMap::<_, Vec<_>>::new();
                for (offset, rule) in document.written() {
                    uses.entry((offset, &rule.text)).or_default().push(RuleRef {
                        file: file.name.clone(),
                        location: rule.location.to_string(),
                        text: rule.text.to_string(),
                    });
                }
                rules.extend(uses.into_values());
            }
        }
        rules
    }
}

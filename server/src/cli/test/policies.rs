//! The policies that a case runs against.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow};
use callgate_engine::format::Diagnostic;
use callgate_engine::{Budget, Escaped, Layer, Level, Policy};

use super::case::{Case, Inline};
use crate::cli::report;
use crate::service::tenants::{PROFILES, PolicyFolder, TENANTS, is_test_file};

/// One tenant's policies by profile, and the profile of a step that names none.
pub struct Policies {
    profiles: BTreeMap<String, Policy>,
    usual: String,
}

impl Policies {
    pub fn profile(&self, name: Option<&str>) -> anyhow::Result<(&str, &Policy)> {
        let name = name.unwrap_or(&self.usual);
        let found = self.profiles.get_key_value(name).map(|(name, policy)| (&**name, policy));
        found.with_context(|| format!("there is no profile `{}`", Escaped(name)))
    }

    /// Those that the test's place in its policy folder names, or its place in `instead`.
    pub fn beside(test: &Path, instead: Option<&Path>) -> anyhow::Result<Self> {
        let (root, tenant, usual) = place(test)?;
        // Under another name the loader would read the test as a policy, so it is in no policy folder.
        let has_policies =
            is_test_file(&test.to_string_lossy()) && !PolicyFolder::new(&root).baseline().is_vacant;
        let root = instead.or(has_policies.then_some(&root));
        let mut profiles = BTreeMap::from([(usual.clone(), report::load(root, &tenant, &usual)?)]);
        if let Some(folder) = root.map(PolicyFolder::new) {
            for name in folder.tenant(&tenant).into_iter().flat_map(|t| t.profiles.into_keys()) {
                profiles.insert(name.clone(), report::load(root, &tenant, &name)?);
            }
        }
        Ok(Self { profiles, usual })
    }

    /// Those written in the case, if any are.
    pub fn inline(case: &Case) -> anyhow::Result<Option<Self>> {
        let Case { baseline, policy, planner, settings, tenant_settings, .. } = case;
        if [baseline, policy, planner, settings, tenant_settings].iter().all(|file| file.is_none())
        {
            return Ok(None);
        }
        let baseline =
            layer(Level::Baseline, &[("baseline", baseline), ("callgate.yaml", settings)]);
        let tenant =
            layer(Level::Tenant, &[("policy", policy), ("callgate.yaml", tenant_settings)])?;
        let tenant = Policy::new(baseline?).with_tenant("acme", tenant).map_err(unloadable)?;
        let planner = tenant.with_profile(layer(Level::Profile, &[("planner", planner)])?);
        let profiles = [("planner".into(), planner.map_err(unloadable)?), (String::new(), tenant)];
        Ok(Some(Self { profiles: profiles.into(), usual: String::new() }))
    }
}

/// The policy folder, tenant and profile that a file lies in.
fn place(file: &Path) -> anyhow::Result<(PathBuf, String, String)> {
    let mut folder = std::path::absolute(file)?;
    folder.pop();
    let profile = climb_out_of(PROFILES, &mut folder).unwrap_or_default();
    if let Some(tenant) = climb_out_of(TENANTS, &mut folder) {
        return Ok((folder, tenant, profile));
    }
    let parent = file.parent().filter(|parent| *parent != Path::new(""));
    Ok((parent.unwrap_or(Path::new(".")).into(), String::new(), String::new()))
}

/// If `folder` ends in `KIND/NAME`, takes both off and gives the name.
fn climb_out_of(kind: &str, folder: &mut PathBuf) -> Option<String> {
    let name = folder.file_name()?.to_string_lossy().into_owned();
    let parent = folder.parent().filter(|parent| parent.ends_with(kind))?;
    *folder = parent.parent()?.into();
    Some(name)
}

fn layer(level: Level, files: &[(&str, &Option<Inline>)]) -> anyhow::Result<Arc<Layer>> {
    let mut texts = Vec::new();
    for (name, file) in files {
        match file {
            Some(Inline(serde_yaml::Value::String(text))) => texts.push((*name, text.clone())),
            Some(Inline(content)) => texts.push((*name, serde_yaml::to_string(content)?)),
            None => {}
        }
    }
    let files = texts.iter().map(|(name, text)| (*name, text.as_str()));
    Ok(Arc::new(Layer::load(level, files, &Budget::for_policy()).map_err(unloadable)?))
}

/// The faults of a policy within a case, without their positions, which are not the test file's.
fn unloadable(faults: Vec<Diagnostic>) -> anyhow::Error {
    let faults = faults.into_iter().map(|fault| Diagnostic { position: None, ..fault }.to_string());
    anyhow!(Vec::from_iter(faults).join("\n"))
}

//! Which kinds of file each layer has, so that losing one is not taken for a choice.

use std::collections::BTreeMap;
use std::time::SystemTime;

use callgate_engine::format::{Diagnostic, is_invisible, is_settings_file};
use serde::{Deserialize, Serialize};

use super::{PolicyFile, TenantFiles};

/// What the baseline or one tenant has, by profile. Its own layer has the empty name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inventory(BTreeMap<String, LayerInventory>);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct LayerInventory {
    /// One of its policy files, if it has any. An empty one does not load.
    policy_file: Option<String>,
    /// Its settings file, unless that is empty.
    settings_file: Option<String>,
}

/// What a put leaves in a tenant's folder, to tell other replicas that what it dropped was meant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PutReceipt {
    /// Tells one put from another of the same files, since a receipt counts only once.
    time: SystemTime,
    pub inventory: Inventory,
}

impl PutReceipt {
    pub fn new(upload: &TenantFiles) -> Self {
        Self { time: SystemTime::now(), inventory: Inventory::of(upload) }
    }
}

impl Inventory {
    pub fn of(stored: &TenantFiles) -> Self {
        let layers = stored.layers().map(|(name, files)| (name.into(), LayerInventory::of(files)));
        Self(layers.collect())
    }

    /// An error for each kind of file that a layer has lost. A profile that is gone whole has lost
    /// nothing, since its calls then fail.
    pub fn losses_since(&self, earlier: &Self) -> Vec<Diagnostic> {
        let mut losses = Vec::new();
        for (name, now) in &self.0 {
            let Some(before) = earlier.0.get(name) else { continue };
            if let (Some(file), None) = (&before.policy_file, &now.policy_file) {
                losses.push(loss(file, "this is gone, and its folder has no policy file left"));
            }
            if let (Some(file), None) = (&before.settings_file, &now.settings_file) {
                losses.push(loss(file, "the settings file is gone or empty"));
            }
        }
        losses
    }
}

impl LayerInventory {
    fn of(files: &[PolicyFile]) -> Self {
        let mut inventory = Self::default();
        for file in files {
            if !is_settings_file(&file.name) {
                inventory.policy_file = Some(file.name.clone());
            } else if !is_empty_yaml(&file.text) {
                inventory.settings_file = Some(file.name.clone());
            }
        }
        inventory
    }
}

fn loss(file: &str, message: &str) -> Diagnostic {
    let help = Some("bring it back, or write `{}` in it to have none on purpose".into());
    Diagnostic { help, ..Diagnostic::new(file, message) }
}

/// Whether it gives no value: there are only blanks, comments, document markers and bare keys.
fn is_empty_yaml(text: &str) -> bool {
    text.split(['\n', '\r']).all(|line| {
        let content = line.split_once('#').map_or(line, |(content, _comment)| content);
        let content = content.trim_matches(|it: char| it.is_whitespace() || is_invisible(it));
        let is_bare_key = content.ends_with(':') && !content.contains([' ', '{']);
        is_bare_key || matches!(content, "" | "---" | "...")
    })
}

//! The key file: a YAML document for each key, so that adding one leaves the rest untouched.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, ensure};
use callgate_engine::Mode;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Caller, Role};
use crate::tenants::check_name;

const VERSION: u32 = 1;

/// The callers of a key file, by the hashes of their secrets. A secret is 256 random bits, so a
/// fast hash is enough, and the time that a look-up takes says nothing of any secret.
#[derive(Default)]
pub struct Keys(HashMap<[u8; 32], Arc<Caller>>);

/// One key as it is stored.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    version: u32,
    name: String,
    sha256: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    tenant: Option<String>,
    /// Spelt out, so that a lost `tenant` line cannot widen a key.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    all_tenants: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    profile: Option<String>,
    roles: Vec<Role>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    modes: Vec<Mode>,
}

impl Keys {
    /// Reads a key file.
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let keys = fs::read_to_string(path).map_err(Into::into).and_then(|text| Self::parse(&text));
        keys.with_context(|| path.display().to_string())
    }

    /// The holder of `secret`, if it is a key.
    pub fn caller(&self, secret: &str) -> Option<Arc<Caller>> {
        self.0.get(&<[u8; 32]>::from(Sha256::digest(secret))).cloned()
    }

    fn parse(text: &str) -> anyhow::Result<Self> {
        let (mut keys, mut names) = (Self::default(), HashSet::new());
        for document in serde_yaml::Deserializer::from_str(text.trim_start_matches('\u{feff}')) {
            let Some(entry) = Option::<Entry>::deserialize(document)? else { continue };
            let name = entry.name.clone();
            let (hash, caller) = entry.into_caller().with_context(|| format!("key {name:?}"))?;
            let is_new = keys.0.insert(hash, Arc::new(caller)).is_none();
            ensure!(is_new, "key {name:?} has the same sha256 as another");
            ensure!(names.insert(name.clone()), "there is already a key named {name:?}");
        }
        Ok(keys)
    }
}

impl Entry {
    fn into_caller(self) -> anyhow::Result<([u8; 32], Caller)> {
        let Self { version, name, sha256, tenant, all_tenants, profile, roles, modes } = self;
        ensure!(version == VERSION, "this release reads version {VERSION}, not {version}");
        ensure!(tenant.is_some() != all_tenants, "give either `tenant` or `all_tenants: true`");
        ensure!(
            profile.is_none() || !roles.contains(&Role::Admin),
            "a key with a profile cannot have the admin role, which could rewrite that profile"
        );
        for name in [Some(&name), tenant.as_ref(), profile.as_ref()].into_iter().flatten() {
            check_name(name).map_err(|problem| anyhow::anyhow!("{name:?}: {problem}"))?;
        }
        let hash = hex::FromHex::from_hex(sha256).context("`sha256` is not 64 hex digits")?;
        Ok((hash, Caller { name, tenant, profile, roles, modes }))
    }
}

/// Makes a key for `caller`, adds its hash to the file, and returns its secret.
pub fn add(path: &Path, caller: Caller) -> anyhow::Result<String> {
    let mut random = [0; 32];
    getrandom::fill(&mut random).map_err(|error| anyhow::anyhow!("no random numbers: {error}"))?;
    let secret = format!("cg_{}", hex::encode(random));
    let Caller { name, tenant, profile, roles, modes } = caller;
    let (sha256, all_tenants) = (hex::encode(Sha256::digest(&secret)), tenant.is_none());
    let entry =
        Entry { version: VERSION, name, sha256, tenant, all_tenants, profile, roles, modes };

    let mut file = File::options().read(true).append(true).create(true).mode(0o600).open(path)?;
    file.lock()?;
    let mut text = String::new();
    file.read_to_string(&mut text)?;
    let gap = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    let addition = format!("{gap}---\n{}", serde_yaml::to_string(&entry)?);
    Keys::parse(&(text + &addition))?;
    file.write_all(addition.as_bytes())?;
    file.sync_all()?;
    Ok(secret)
}

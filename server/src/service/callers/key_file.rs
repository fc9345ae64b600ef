//! The key file: a YAML document for each key, so that adding one, or breaking one, leaves the
//! rest untouched.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use callgate_engine::Mode;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Caller, KeyRole};
use crate::service::tenants::check_name;

const VERSION: u32 = 1;

/// The hash of a secret. A secret is 256 random bits, so a fast hash is enough, and the time that
/// a look-up takes says nothing of any secret.
pub type SecretHash = [u8; 32];

pub fn hash(secret: &str) -> SecretHash {
    Sha256::digest(secret).into()
}

/// What a key file says.
#[derive(Default)]
pub struct KeyFile {
    /// The holders of its valid keys.
    pub callers: HashMap<SecretHash, Arc<Caller>>,
    /// What is wrong with each of its other documents.
    pub faults: Vec<String>,
}

/// One key as it is stored.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredKey {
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
    roles: Vec<KeyRole>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    modes: Vec<Mode>,
}

/// The text of one YAML document.
#[derive(Default)]
struct Document {
    lines_before: usize,
    text: String,
}

impl KeyFile {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let bytes = fs::read(path).with_context(|| path.display().to_string())?;
        Ok(Self::parse(&String::from_utf8_lossy(&bytes)))
    }

    fn parse(text: &str) -> Self {
        let mut file = Self::default();
        let mut keys = Vec::new();
        for document in documents(text) {
            match document.key() {
                Ok(key) => keys.extend(key),
                Err(fault) => file.faults.push(format!("{fault:#}")),
            }
        }

        let mut hash_uses = HashMap::<SecretHash, usize>::default();
        let mut name_uses = HashMap::<String, usize>::default();
        for (hash, caller) in &keys {
            *hash_uses.entry(*hash).or_default() += 1;
            *name_uses.entry(caller.name.clone()).or_default() += 1;
        }
        // Nothing says which of two duplicates was meant, so neither counts.
        for (hash, caller) in keys {
            let name = &caller.name;
            if hash_uses.get(&hash) != Some(&1) {
                file.faults.push(format!("key {name:?} has the same sha256 as another"));
            } else if name_uses.get(name) != Some(&1) {
                file.faults.push(format!("there is already a key named {name:?}"));
            } else {
                file.callers.insert(hash, Arc::new(caller));
            }
        }
        file
    }
}

/// Splits at each `---`, since a YAML parser reads nothing after a syntax error.
fn documents(text: &str) -> Vec<Document> {
    let mut documents = Vec::new();
    let mut current = Document::default();
    let mut lines_before = 0;
    for line in text.split_inclusive(['\n', '\r']) {
        let line = line.trim_start_matches('\u{feff}');
        let first_word = line.split([' ', '\t', '\r', '\n']).next();
        if first_word == Some("---") {
            documents.push(current);
            current = Document { lines_before, text: String::new() };
        }
        // A directive belongs to the next document, and changes nothing in a key.
        let is_directive = matches!(first_word, Some("%YAML" | "%TAG"));
        current.text.push_str(if is_directive { "\n" } else { line });
        lines_before += usize::from(line.ends_with('\n'));
    }
    documents.push(current);
    documents
}

impl Document {
    /// Its key, or none if it is empty.
    fn key(&self) -> anyhow::Result<Option<(SecretHash, Caller)>> {
        let parse = |text: &str| serde_yaml::from_str::<Option<StoredKey>>(text);
        // Read again at its place in the file, so that the error has the right line.
        let in_place = |_| parse(&("\n".repeat(self.lines_before) + &self.text));
        let Some(key) = parse(&self.text).or_else(in_place)? else { return Ok(None) };
        let name = key.name.clone();
        key.into_caller().map(Some).with_context(|| format!("key {name:?}"))
    }
}

impl StoredKey {
    fn into_caller(self) -> anyhow::Result<(SecretHash, Caller)> {
        let Self { version, name, sha256, tenant, all_tenants, profile, roles, modes } = self;
        ensure!(version == VERSION, "this release reads version {VERSION}, not {version}");
        ensure!(tenant.is_some() != all_tenants, "give either `tenant` or `all_tenants: true`");
        ensure!(
            profile.is_none() || !roles.contains(&KeyRole::Admin),
            "a key with a profile cannot have the admin role, which could rewrite that profile"
        );
        for name in [Some(&name), tenant.as_ref(), profile.as_ref()].into_iter().flatten() {
            check_name(name).map_err(|problem| anyhow::anyhow!("{name:?}: {problem}"))?;
        }
        let hash = hex::FromHex::from_hex(sha256).context("`sha256` is not 64 hex digits")?;
        Ok((hash, Caller { name, tenant, profile, roles, modes, key_hash: Some(hash) }))
    }
}

/// Makes a key for `caller`, adds its hash to the file, and returns its secret.
pub fn add_key(path: &Path, caller: Caller) -> anyhow::Result<String> {
    let mut random = [0; 32];
    getrandom::fill(&mut random).map_err(|error| anyhow::anyhow!("no random numbers: {error}"))?;
    let secret = format!("cg_{}", hex::encode(random));
    let Caller { name, tenant, profile, roles, modes, .. } = caller;
    let (sha256, all_tenants) = (hex::encode(hash(&secret)), tenant.is_none());
    let key =
        StoredKey { version: VERSION, name, sha256, tenant, all_tenants, profile, roles, modes };

    let mut file = File::options().read(true).append(true).create(true).mode(0o600).open(path)?;
    file.lock()?;
    let mut text = String::new();
    file.read_to_string(&mut text)?;
    let gap = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    let addition = format!("{gap}---\n{}", serde_yaml::to_string(&key)?);
    if let Some(fault) = KeyFile::parse(&(text + &addition)).faults.first() {
        bail!("{fault}");
    }
    file.write_all(addition.as_bytes())?;
    file.sync_all()?;
    Ok(secret)
}

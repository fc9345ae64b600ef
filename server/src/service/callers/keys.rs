//! The keys in force, which follow the key file.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use arc_swap::ArcSwap;
use foldhash::HashMap;
use prometheus_client::metrics::gauge::Gauge;

use super::Caller;
use super::key_file::{KeyFile, SecretHash, hash};
use crate::service::watch::{Stamp, follow_files};

/// How long a key works on once the file is seen without it. A file whose writer has paused looks
/// just like one from which keys were withdrawn.
const GRACE: Duration = Duration::from_millis(750);
const FAULTS_LOGGED: usize = 10;

/// The keys in force.
#[derive(Clone)]
pub struct Keys {
    by_hash: Arc<ArcSwap<HashMap<SecretHash, Key>>>,
    faults: Gauge,
}

struct Key {
    caller: Arc<Caller>,
    /// Set once it is no longer validly in the file.
    expires: Option<Instant>,
}

impl Keys {
    /// Reads the key file and follows it. One faulty key must not keep a replica from restarting,
    /// so this fails only if the file cannot be read, or has faults and no valid key.
    pub fn start(path: &Path, faults: Gauge) -> anyhow::Result<Self> {
        let path = path.to_owned();
        let stamp = Stamp::of([&path]);
        let file = KeyFile::read(&path).context("cannot load the keys")?;
        ensure!(
            file.faults.is_empty() || !file.callers.is_empty(),
            "cannot load the keys: {}: {:?}",
            path.display(),
            summary(&file.faults),
        );
        let keys = Self { by_hash: Arc::default(), faults };
        keys.replace(file);

        let follower = keys.clone();
        let apply = move |read: Result<KeyFile, String>| {
            let unreadable = |fault| KeyFile { faults: vec![fault], ..KeyFile::default() };
            follower.replace(read.unwrap_or_else(unreadable));
            tracing::info!("reloaded the keys");
        };
        follow_files("keys", stamp, move || KeyFile::read(&path), apply)?;
        Ok(keys)
    }

    /// The holder of `secret`, if it is a key.
    pub fn caller(&self, secret: &str) -> Option<Arc<Caller>> {
        self.holder(&hash(secret))
    }

    /// The holder of the key with this hash, if it is in force.
    pub fn holder(&self, hash: &SecretHash) -> Option<Arc<Caller>> {
        let by_hash = self.by_hash.load();
        let key = by_hash.get(hash).filter(|key| key.is_live())?;
        Some(key.caller.clone())
    }

    fn replace(&self, file: KeyFile) {
        if !file.faults.is_empty() {
            tracing::error!(
                faults = summary(&file.faults),
                valid_keys = file.callers.len(),
                "the key file has faults; a key that is not validly in it admits nobody"
            );
        }
        let mut by_hash = HashMap::default();
        for (hash, old) in self.by_hash.load().iter().filter(|(_, old)| old.is_live()) {
            let expires = old.expires.or(Some(Instant::now() + GRACE));
            by_hash.insert(*hash, Key { caller: old.caller.clone(), expires });
        }
        for (hash, caller) in file.callers {
            by_hash.insert(hash, Key { caller, expires: None });
        }
        self.by_hash.store(Arc::new(by_hash));
        self.faults.set(file.faults.len() as i64);
    }
}

impl Key {
    fn is_live(&self) -> bool {
        self.expires.is_none_or(|expires| Instant::now() < expires)
    }
}

fn summary(faults: &[String]) -> String {
    Vec::from_iter(faults.iter().take(FAULTS_LOGGED).map(String::as_str)).join(" | ")
}

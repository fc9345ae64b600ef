//! A value that follows the files it was read from.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::Context;
use arc_swap::{ArcSwap, Guard};

use crate::tenants::Stamp;

const POLL: Duration = Duration::from_millis(250);

/// The last value that loaded.
pub struct Reloading<T>(Arc<ArcSwap<T>>);

impl<T: Send + Sync + 'static> Reloading<T> {
    /// Loads the value, and again whenever one of `paths` changes.
    pub fn start(
        what: &'static str,
        paths: Vec<PathBuf>,
        load: impl Fn() -> anyhow::Result<T> + Send + 'static,
    ) -> anyhow::Result<Self> {
        let mut loaded = Stamp::of(&paths);
        let first = load().with_context(|| format!("cannot load the {what}"))?;
        let value = Arc::new(ArcSwap::from_pointee(first));
        let reloading = Self(value.clone());
        thread::Builder::new().name(what.into()).spawn(move || {
            loop {
                let seen = Stamp::of(&paths);
                thread::sleep(POLL);
                if loaded.is_current() {
                    continue;
                }
                let result = load();
                // Files that changed during the pause or the read may be half written.
                if !seen.is_current() {
                    continue;
                }
                loaded = seen;
                match result.map(|new| value.store(Arc::new(new))) {
                    Ok(()) => tracing::info!("reloaded the {what}"),
                    Err(error) => {
                        let error = format!("{error:#}");
                        tracing::error!(
                            error,
                            "cannot reload the {what}; keeping the last good ones"
                        );
                    }
                }
            }
        })?;
        Ok(reloading)
    }

    /// The value at this moment.
    pub fn current(&self) -> Guard<Arc<T>> {
        self.0.load()
    }
}

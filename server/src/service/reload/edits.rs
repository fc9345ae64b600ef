//! Finds edits to the policy folder.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;
use std::{io, thread};

use super::LiveCatalog;
use crate::service::tenants::{Catalog, Edits, PolicyFolder, TenantFiles};
use crate::service::watch::Poller;

const SETTLE_TIME: Duration = Duration::from_millis(100);

/// Follows `folder` for the life of the process.
pub fn spawn(live: Arc<LiveCatalog>, folder: PolicyFolder) -> io::Result<()> {
    let thread = thread::Builder::new().name("policies".into());
    let revision = |stored: &Option<TenantFiles>| stored.as_ref().map(TenantFiles::revision);
    Poller::new(SETTLE_TIME).spawn(thread, move |poller| {
        let _changing = live.lock();
        let edits = poller.settled(
            |poller| read_edits(&folder, &live.current(), poller.unsettled().cloned().collect()),
            revision,
        );
        if !edits.is_empty() {
            live.reload(&edits);
        }
    })
}

/// Reads the tenants that look changed, and the `suspects` however they look.
fn read_edits(folder: &PolicyFolder, catalog: &Catalog, mut suspects: BTreeSet<String>) -> Edits {
    let mut edits = Edits::new();
    for (index, tenant) in catalog.tenants().enumerate() {
        if !tenant.is_untouched() {
            suspects.insert(tenant.name.to_string());
        }
        // On a busy core, decisions should not wait for a whole time slice of this.
        if index % 128 == 127 {
            thread::yield_now();
        }
    }
    // Swapping the whole folder touches every tenant, and few of them need holding in memory.
    let mut note =
        |name: String, stored: Option<TenantFiles>| match (catalog.tenant(&name), &stored) {
            (Ok(known), Some(stored)) if known.recognises(stored) => {}
            _ => drop(edits.insert(name, stored)),
        };
    if suspects.remove("") || !catalog.baseline().is_untouched() {
        let (baseline, names) = folder.baseline_and_names();
        note(String::new(), Some(baseline));
        suspects.extend(names.into_iter().filter(|name| catalog.tenant(name).is_err()));
    }
    for name in suspects {
        let stored = folder.tenant(&name);
        // A folder that cannot be listed (a lost mount, say) has not lost its tenants.
        if stored.is_some() || folder.path().read_dir().is_ok() {
            note(name, stored);
        }
    }
    edits
}

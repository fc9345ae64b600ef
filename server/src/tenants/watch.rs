//! Finds edits to the policy folder.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;
use std::{io, thread};

use super::{Catalog, ENGINE_STACK_BYTES, Folder, Live, Stored};
use crate::watch::Poller;

const SETTLE_TIME: Duration = Duration::from_millis(100);

/// The files of tenants that have changed: `None` for one that is gone, and the baseline's
/// under the empty name.
pub type Edits = BTreeMap<String, Option<Stored>>;

/// Follows `folder` for the life of the process.
pub fn spawn(live: Arc<Live>, folder: Folder) -> io::Result<()> {
    let thread = thread::Builder::new().name("policies".into()).stack_size(ENGINE_STACK_BYTES);
    let revision = |stored: &Option<Stored>| stored.as_ref().map(Stored::revision);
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
fn read_edits(folder: &Folder, catalog: &Catalog, mut suspects: BTreeSet<String>) -> Edits {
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
    let mut note = |name: String, stored: Option<Stored>| match (catalog.tenant(&name), &stored) {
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

//! Finds edits to the policy folder.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;
use std::sync::{Arc, Weak};
use std::time::Duration;
use std::{io, thread};

use super::LiveCatalog;
use crate::service::tenants::{Catalog, Edits, PolicyFolder, TENANTS, TenantFiles};
use crate::service::watch::{Poller, Stamp};

const SETTLE_TIME: Duration = Duration::from_millis(100);

/// Follows `folder` for the life of the process.
pub fn spawn(live: Arc<LiveCatalog>, folder: PolicyFolder) -> io::Result<()> {
    let thread = thread::Builder::new().name("policies".into());
    let revision = |stored: &Option<TenantFiles>| stored.as_ref().map(TenantFiles::revision);
    let (tenants, mut stamps) = (folder.path().join(TENANTS), TenantStamps::default());
    Poller::new(SETTLE_TIME).spawn(thread, move |poller| {
        let _changing = live.lock();
        let catalog = live.current.load_full();
        // A swap of the whole folder shows here. It takes long to read, so it has to be seen early.
        let top = catalog.baseline().stamp().renewed();
        let read = |poller: &Poller<_>| {
            let mut suspects = stamps.touched(&catalog, &tenants);
            suspects.extend(poller.unsettled().cloned());
            read_edits(&folder, &catalog, suspects)
        };
        let edits = poller.settled(read, revision);
        if !edits.is_empty() {
            live.reload(&edits);
        }
        top
    })
}

/// Copies of the tenants' stamps. They lie side by side and have short paths, which makes a poll of
/// many tenants cheaper by a third.
#[derive(Default)]
struct TenantStamps {
    /// The catalog that they are of, unless they are out of date.
    source: Weak<Catalog>,
    stamps: Vec<(Arc<str>, Option<Stamp>)>,
}

impl TenantStamps {
    /// The tenants whose files, in the folder `tenants`, look changed.
    fn touched(&mut self, catalog: &Arc<Catalog>, tenants: &Path) -> BTreeSet<String> {
        if self.source.as_ptr() != Arc::as_ptr(catalog) {
            let mut sorted = Vec::from_iter(catalog.tenants());
            sorted.sort_unstable_by_key(|tenant| &tenant.name);
            let copies = sorted.iter().map(|it| (it.name.clone(), it.stamp().within(tenants)));
            *self = Self { source: Arc::downgrade(catalog), stamps: copies.collect() };
        }
        // It is opened anew, since it may have been swapped. With the dot, only a folder opens.
        let folder = File::open(tenants.join("."));
        let mut touched = BTreeSet::new();
        for (index, (name, stamp)) in self.stamps.iter().enumerate() {
            match (stamp, &folder) {
                (Some(stamp), Ok(folder)) if stamp.is_current_in(folder) => {}
                _ => _ = touched.insert(name.to_string()),
            }
            // On a busy core, decisions should not wait for a whole time slice of this.
            if index % 128 == 127 {
                thread::yield_now();
            }
        }
        if !touched.is_empty() {
            // Reading them may give them new stamps.
            self.source = Weak::new();
        }
        touched
    }
}

/// Reads the `suspects`, and the baseline and any new tenants if the baseline looks changed.
fn read_edits(folder: &PolicyFolder, catalog: &Catalog, mut suspects: BTreeSet<String>) -> Edits {
    let mut edits = Edits::new();
    // Swapping the whole folder touches every tenant, and few of them need holding in memory.
    let mut note =
        |name: String, stored: Option<TenantFiles>| match (catalog.tenant(&name), &stored) {
            (Ok(known), Some(stored)) if known.recognises(stored) => {}
            _ => drop(edits.insert(name, stored)),
        };
    if suspects.remove("") || !catalog.baseline().stamp().is_current() {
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

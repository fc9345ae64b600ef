//! Finds edits to the policy folder.

use std::collections::BTreeSet;
use std::sync::{Arc, Weak};
use std::time::Duration;
use std::{io, thread};

use super::LiveCatalog;
use crate::service::tenants::{Catalog, Edits, PolicyFolder, TENANTS, TenantFiles};
use crate::service::watch::{Poller, Sweep};

const SETTLE_TIME: Duration = Duration::from_millis(100);

/// Follows `folder` for the life of the process.
pub fn spawn(live: Arc<LiveCatalog>, folder: PolicyFolder) -> io::Result<()> {
    let thread = thread::Builder::new().name("policies".into());
    let revision = |stored: &Option<TenantFiles>| stored.as_ref().map(TenantFiles::revision);
    let sweep = Sweep::new(&folder.path().join(TENANTS));
    let mut stamps = TenantStamps { source: Weak::new(), sweep };
    Poller::new(SETTLE_TIME).spawn(thread, move |poller| {
        let _changing = live.lock();
        let catalog = live.current.load_full();
        // A swap of the whole folder shows here. It takes long to read, so it has to be seen early.
        let top = catalog.baseline().stamp().renewed();
        let read = |poller: &Poller<_>| {
            let mut suspects = stamps.touched(&catalog);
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

/// The stamps of a catalog's tenants.
struct TenantStamps {
    /// The catalog that they are of, unless they are out of date.
    source: Weak<Catalog>,
    sweep: Sweep,
}

impl TenantStamps {
    /// The tenants whose files look changed.
    fn touched(&mut self, catalog: &Arc<Catalog>) -> BTreeSet<String> {
        if self.source.as_ptr() != Arc::as_ptr(catalog) {
            self.source = Arc::downgrade(catalog);
            self.sweep.follow(catalog.tenants().map(|it| (it.name.clone(), it.stamp())).collect());
        }
        let touched = self.sweep.touched();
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

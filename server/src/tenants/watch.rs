//! Finds edits to the policy folder.
//!
//! It polls, since change events do not cross network mounts and run out with many tenants. A poll
//! is one `stat` for each file and folder.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{io, mem, thread};

use super::{Catalog, ENGINE_STACK_BYTES, Folder, Live, Stored};

/// An edit counts once two reads this far apart agree, so that a save in progress never applies.
const SETTLE: Duration = Duration::from_millis(100);
/// The longest pause between polls.
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// For how many polls settled edits wait for the rest, which may be part of the same change.
const PATIENCE: u32 = 3;

/// The files of tenants that may have changed: `None` for one that is gone, and the baseline's
/// under the empty name.
pub type Edits = BTreeMap<String, Option<Stored>>;

/// Follows `folder` for the life of the process.
pub fn spawn(live: Arc<Live>, folder: Folder) -> io::Result<()> {
    let mut watcher = Watcher { live, folder, pending: BTreeMap::new(), waited: 0 };
    let thread = thread::Builder::new().name("policies".into()).stack_size(ENGINE_STACK_BYTES);
    let follow = move || {
        loop {
            thread::sleep(watcher.poll());
        }
    };
    thread.spawn(follow).map(drop)
}

struct Watcher {
    live: Arc<Live>,
    folder: Folder,
    /// The revision of each edit that the last poll saw and did not apply.
    pending: BTreeMap<String, Option<String>>,
    waited: u32,
}

impl Watcher {
    /// Applies the edits that have settled, and says how long to pause.
    fn poll(&mut self) -> Duration {
        let _changing = self.live.lock();
        let start = Instant::now();
        let mut edits = self.read_edits(&self.live.current());
        // Polling takes a twentieth of a core, or as little more as applying edits in 2 s allows.
        let pause = (start.elapsed() * 20).clamp(SETTLE, LONGEST_PAUSE);
        if edits.is_empty() {
            return pause;
        }

        let revisions = edits
            .iter()
            .map(|(name, stored)| (name.clone(), stored.as_ref().map(Stored::revision)));
        let earlier = mem::replace(&mut self.pending, revisions.collect());
        self.waited += 1;
        if self.pending == earlier || self.waited > PATIENCE {
            self.pending.retain(|name, revision| earlier.get(name) != Some(revision));
            edits.retain(|name, _| !self.pending.contains_key(name));
            self.waited = 0;
            self.live.reload(&edits);
        }
        if self.pending.is_empty() { pause } else { SETTLE }
    }

    fn read_edits(&self, catalog: &Catalog) -> Edits {
        let mut edits = Edits::new();
        let mut suspects = BTreeSet::from_iter(self.pending.keys().cloned());
        for (index, tenant) in catalog.tenants().enumerate() {
            if !tenant.stamp.is_current() {
                suspects.insert(tenant.name.to_string());
            }
            // On a busy core, decisions should not wait for a whole time slice of this.
            if index % 128 == 127 {
                thread::yield_now();
            }
        }
        if suspects.remove("") || !catalog.baseline().stamp.is_current() {
            let (baseline, names) = self.folder.baseline_and_names();
            edits.insert(String::new(), Some(baseline));
            // A folder that cannot be listed (a lost mount, say) has not lost its tenants.
            let Some(names) = names else { return edits };
            suspects.extend(names.into_iter().filter(|name| catalog.tenant(name).is_err()));
        }
        edits.extend(suspects.into_iter().map(|name| (name.clone(), self.folder.tenant(&name))));
        edits
    }
}

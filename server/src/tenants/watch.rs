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

/// The files of tenants that have changed: `None` for one that is gone, and the baseline's
/// under the empty name.
pub type Edits = BTreeMap<String, Option<Stored>>;

/// Follows `folder` for the life of the process.
pub fn spawn(live: Arc<Live>, folder: Folder) -> io::Result<()> {
    let thread = thread::Builder::new().name("policies".into()).stack_size(ENGINE_STACK_BYTES);
    let follow = move || {
        let mut pending = Pending::default();
        loop {
            thread::sleep(poll(&live, &folder, &mut pending));
        }
    };
    thread.spawn(follow).map(drop)
}

/// Applies the edits that have settled, and says how long to pause.
fn poll(live: &Live, folder: &Folder, pending: &mut Pending) -> Duration {
    let _changing = live.lock();
    let start = Instant::now();
    let edits = read_edits(folder, &live.current(), pending);
    // Polling takes a twentieth of a core, or as little more as applying edits in 2 s allows.
    let pause = (start.elapsed() * 20).clamp(SETTLE, LONGEST_PAUSE);
    let settled = pending.settle(edits);
    if !settled.is_empty() {
        live.reload(&settled);
    }
    match pending.polls {
        0 => pause,
        // Files that are replaced again and again must still apply now and then.
        polls if polls.is_multiple_of(8) => SETTLE / 10,
        _ => SETTLE,
    }
}

fn read_edits(folder: &Folder, catalog: &Catalog, pending: &Pending) -> Edits {
    let mut edits = Edits::new();
    let mut suspects = BTreeSet::from_iter(pending.revisions.keys().cloned());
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

/// The edits that the last poll saw and did not apply.
#[derive(Default)]
struct Pending {
    revisions: BTreeMap<String, Option<String>>,
    /// How many polls in a row have left some.
    polls: u32,
}

impl Pending {
    /// Returns those of this poll's edits that are ready to apply, and remembers the rest.
    fn settle(&mut self, mut edits: Edits) -> Edits {
        let revision = |stored: &Option<Stored>| stored.as_ref().map(Stored::revision);
        let revisions = edits.iter().map(|(name, stored)| (name.clone(), revision(stored)));
        let earlier = mem::replace(&mut self.revisions, revisions.collect());
        self.polls += 1;
        if self.revisions == earlier || self.polls > PATIENCE {
            self.revisions.retain(|name, revision| earlier.get(name) != Some(revision));
        }
        if self.revisions.is_empty() {
            self.polls = 0;
        }
        edits.retain(|name, _| !self.revisions.contains_key(name));
        edits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The tenants that each poll applies, given the `(tenant, text)` edits that it sees.
    fn applied(polls: &[&[(&str, &str)]]) -> Vec<String> {
        let edit = |&(name, text): &(&str, &str)| {
            (name.into(), Some(Stored::from_upload(name, vec![("a.yaml".into(), text.into())])))
        };
        let mut pending = Pending::default();
        let settled = polls.iter().map(|seen| pending.settle(seen.iter().map(edit).collect()));
        settled.map(|edits| edits.into_keys().collect()).collect()
    }

    #[test]
    fn a_half_written_file_never_applies() {
        assert_eq!(applied(&[&[("a", "ha")], &[("a", "half")], &[("a", "half")]]), ["", "", "a"]);
    }

    #[test]
    fn a_change_that_one_poll_saw_part_of_applies_whole() {
        let both: &[_] = &[("a", "new"), ("b", "new")];
        assert_eq!(applied(&[&[("a", "new")], both, both]), ["", "", "ab"]);
    }

    #[test]
    fn a_settled_edit_does_not_wait_for_ever_on_a_restless_one() {
        let polls = ["1", "2", "3", "4"].map(|text| [("a", "new"), ("b", text)]);
        assert_eq!(applied(&polls.each_ref().map(|seen| &seen[..])), ["", "", "", "a"]);
    }
}

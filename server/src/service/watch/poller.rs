//! Polls until edits have settled, so that a save in progress never applies.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};
use std::{io, mem, thread};

use super::Stamp;

/// The longest pause before a poll that is known to have work.
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// How soon an edit must be seen by two polls, to settle and apply within 2 seconds.
const TIME_TO_NOTICE: Duration = Duration::from_millis(1800);
/// For how many polls settled edits wait for the rest, which may be part of the same change.
const PATIENCE: u32 = 3;

/// Remembers the edits that the last poll saw and did not apply, each by a name and a `Version`.
pub struct Poller<Version> {
    /// An edit counts once two reads this far apart agree.
    settle_time: Duration,
    unsettled: BTreeMap<String, Version>,
    /// How many polls in a row have left some edit unsettled.
    unsettled_polls: u32,
    last_read_took: Duration,
}

impl<Version: PartialEq + Send + 'static> Poller<Version> {
    /// An edit will count once two reads `settle_time` apart agree.
    pub fn new(settle_time: Duration) -> Self {
        Self {
            settle_time,
            unsettled: BTreeMap::new(),
            unsettled_polls: 0,
            last_read_took: Duration::ZERO,
        }
    }

    /// Calls `poll` again and again on `thread`, for the life of the process. It returns a stamp
    /// of a few files whose change is not to wait out a long rest.
    pub fn spawn(
        mut self,
        thread: thread::Builder,
        mut poll: impl FnMut(&mut Self) -> Stamp + Send + 'static,
    ) -> io::Result<()> {
        let follow = move || {
            loop {
                let urgent = poll(&mut self);
                self.wait(&urgent);
            }
        };
        thread.spawn(follow).map(drop)
    }

    /// The names that the last poll left unsettled, which the next has to read again.
    pub fn unsettled(&self) -> impl Iterator<Item = &String> {
        self.unsettled.keys()
    }

    /// Reads the edits that are not yet applied, and returns those that have settled.
    pub fn settled<Edit>(
        &mut self,
        read: impl FnOnce(&Self) -> BTreeMap<String, Edit>,
        version: impl Fn(&Edit) -> Version,
    ) -> BTreeMap<String, Edit> {
        let start = Instant::now();
        let mut edits = read(self);
        self.last_read_took = start.elapsed();

        let versions = edits.iter().map(|(name, edit)| (name.clone(), version(edit)));
        let earlier = mem::replace(&mut self.unsettled, versions.collect());
        self.unsettled_polls += 1;
        if self.unsettled == earlier || self.unsettled_polls > PATIENCE {
            self.unsettled.retain(|name, version| earlier.get(name) != Some(version));
        }
        if self.unsettled.is_empty() {
            self.unsettled_polls = 0;
        }
        edits.retain(|name, _| !self.unsettled.contains_key(name));
        edits
    }

    fn wait(&self, urgent: &Stamp) {
        let end_of_rest = Instant::now() + self.rest();
        thread::sleep(self.pause());
        while let Some(left) = end_of_rest.checked_duration_since(Instant::now())
            && urgent.is_current()
        {
            thread::sleep(left.min(self.settle_time));
        }
    }

    /// The longest time to the next poll. At rest, polling takes a sixtieth of a core, or as little
    /// more as leaves time for the poll that just missed an edit, and for the two that see it.
    fn rest(&self) -> Duration {
        if self.unsettled_polls > 0 {
            return Duration::ZERO;
        }
        (self.last_read_took * 60).min(TIME_TO_NOTICE.saturating_sub(self.last_read_took * 3))
    }

    /// The shortest time to the next poll.
    fn pause(&self) -> Duration {
        match self.unsettled_polls {
            0 => (self.last_read_took * 20).min(LONGEST_PAUSE).max(self.settle_time),
            // Files that are replaced again and again must still apply now and then.
            polls if polls.is_multiple_of(8) => self.settle_time / 10,
            _ => self.settle_time,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The names that each poll applies, given the `(name, text)` edits that it sees.
    fn applied(polls: &[&[(&str, &'static str)]]) -> Vec<String> {
        let mut poller = Poller::new(Duration::ZERO);
        let mut applied = Vec::new();
        for seen in polls {
            let edits = seen.iter().map(|&(name, text)| (name.into(), text)).collect();
            applied.push(poller.settled(|_| edits, |text| *text).into_keys().collect());
        }
        applied
    }

    #[test]
    fn a_rest_leaves_time_to_apply_an_edit_in_two_seconds() {
        let mut poller = Poller::<()>::new(Duration::from_millis(100));
        for millis in 0..250 {
            poller.last_read_took = Duration::from_millis(millis);
            let wait = poller.rest().max(poller.pause());
            let delay = wait + poller.last_read_took * 3 + poller.settle_time;
            assert!(delay <= Duration::from_millis(1900), "{millis}");
            assert!(millis > 33 || wait >= poller.last_read_took * 50, "{millis}");
        }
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

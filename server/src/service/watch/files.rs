//! Follows a few files that are read as one.

use std::collections::BTreeMap;
use std::time::Duration;
use std::{io, thread};

use super::{Poller, Stamp};

const SETTLE_TIME: Duration = Duration::from_millis(250);

/// Reads the files of `applied` each time that they have changed and settled, and hands the result
/// to `apply`. A read that fails is tried again, since its cause may pass with no change to them.
pub fn follow_files<T>(
    name: &'static str,
    mut applied: Stamp,
    read: impl Fn() -> anyhow::Result<T> + Send + 'static,
    mut apply: impl FnMut(Result<T, String>) + Send + 'static,
) -> io::Result<()> {
    let mut last_failure = None;
    let mut poll = move |poller: &mut Poller<Stamp>| {
        let look = |_: &Poller<Stamp>| {
            let mut edits = BTreeMap::new();
            if last_failure.is_some() || !applied.is_current() {
                edits.insert(name.to_owned(), applied.renewed());
            }
            edits
        };
        let Some(settled) = poller.settled(look, Stamp::clone).remove(name) else { return };
        let result = read().map_err(|error| format!("{error:#}"));
        if !settled.is_current() {
            // They changed during the read.
            return;
        }
        let failure = result.as_ref().err().cloned();
        if settled != applied || failure != last_failure {
            apply(result);
        }
        (applied, last_failure) = (settled, failure);
    };
    Poller::new(SETTLE_TIME).spawn(thread::Builder::new().name(name.into()), move |poller| {
        poll(poller);
        Stamp::default()
    })
}

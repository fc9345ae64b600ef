//! How much of a limit a call would use.

use std::collections::BTreeMap;
use std::ptr;

use callgate_model::Branch;
use foldhash::{HashMap, HashSet};

use super::{Count, SessionRule};
use crate::condition::Limit;
use crate::condition::values::Decimal;

/// `matches` has each time that the limit's rule matched.
pub(super) fn count_of(limit: &Limit, matches: &[SessionRule<'_>]) -> Count {
    let max = match *limit {
        Limit::Calls(calls) => calls.into(),
        Limit::Sum { max, .. } => max,
    };
    Count { amount: amount_of(limit, matches), max }
}

/// The most that any one pass finds. None if an amount is in doubt.
fn amount_of(limit: &Limit, matches: &[SessionRule<'_>]) -> Option<Decimal> {
    let mut most = Decimal::ZERO;
    for of_pass in matches.chunk_by(|one, next| one.counted.pass == next.counted.pass) {
        let (mut seen, mut sum) = (HashSet::default(), Sum::default());
        for noted in of_pass.iter().filter(|noted| seen.insert(noted.counted)) {
            let amount = if matches!(limit, Limit::Calls(_)) { 1.into() } else { noted.amount? };
            sum.add(noted.branch, amount)?;
        }
        most = most.max(sum.total()?);
    }
    Some(most)
}

/// A sum over a line, in which each fork counts for the greatest of its branches.
#[derive(Default)]
struct Sum<'a> {
    outside_forks: Decimal,
    forks: BTreeMap<usize, Fork<'a>>,
}

#[derive(Default)]
struct Fork<'a> {
    outer: Option<&'a Branch<'a>>,
    /// By the address of each branch.
    sums: HashMap<usize, Decimal>,
}

impl<'a> Sum<'a> {
    fn add(&mut self, branch: Option<&'a Branch<'a>>, amount: Decimal) -> Option<()> {
        let mut sum = &mut self.outside_forks;
        if let Some(branch) = branch {
            let fork = self.forks.entry(branch.fork).or_default();
            fork.outer = branch.outer;
            sum = fork.sums.entry(ptr::from_ref(branch).addr()).or_default();
        }
        *sum = sum.checked_add(amount)?;
        Some(())
    }

    fn total(mut self) -> Option<Decimal> {
        // An inner fork has the higher number, and so is taken first.
        while let Some((_, fork)) = self.forks.pop_last() {
            self.add(fork.outer, fork.sums.into_values().max()?)?;
        }
        Some(self.outside_forks)
    }
}

//! The limit on the work that one request, or one tenant's policy, may take.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

/// The memory of one call, which is freed all at once.
pub type Arena = bumpalo::Bump;

/// Once an arena is this large, its budget has run out. It doubles as it grows.
const MAX_ARENA_BYTES: usize = 48 << 20;

/// Counts steps of work. A step is a byte that is made, copied or compared: about a nanosecond.
///
/// Whatever multiplies is charged before it is done. Work is done in stages, each on a share of
/// its own, so that no stage can starve another.
///
/// ```
/// # use callgate_model::Budget;
/// let budget = Budget::new(100);
/// assert!(budget.charge(60).is_ok());
/// assert!(budget.charge(60).is_err());
///
/// budget.next_share();
/// assert!(budget.charge(60).is_ok());
/// assert!(budget.ran_out());
/// ```
// One thread charges it, so the atomics are only loaded and stored. They let another cancel it.
#[derive(Debug)]
pub struct Budget {
    share: usize,
    /// Work may be put off until this many steps are spent.
    puts_off_until: usize,
    left: AtomicUsize,
    spent_on_earlier_shares: AtomicUsize,
    ran_out: AtomicBool,
    is_cancelled: AtomicBool,
}

/// The budget's current share has run out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it takes more work than callgate allows")]
pub struct OverBudget;

impl Budget {
    /// Each share of a request. Real calls take about a ten-thousandth of it.
    pub const REQUEST_SHARE: usize = 50_000_000;
    /// Each share of a request while it is on a thread that answers others too.
    pub const QUICK_SHARE: usize = 150_000;
    /// All of one tenant's policy, or of the baseline.
    pub const POLICY_SHARE: usize = 200_000_000;

    /// A budget whose every share is this many steps.
    pub const fn new(share: usize) -> Self {
        Self {
            share,
            puts_off_until: 0,
            left: AtomicUsize::new(share),
            spent_on_earlier_shares: AtomicUsize::new(0),
            ran_out: AtomicBool::new(false),
            is_cancelled: AtomicBool::new(false),
        }
    }

    /// The budget of one request.
    pub const fn for_request() -> Self {
        Self::new(Self::REQUEST_SHARE)
    }

    /// The budget for loading one tenant's files, profiles included.
    pub const fn for_policy() -> Self {
        Self::new(Self::POLICY_SHARE)
    }

    /// The same outside a server, where few calls are decided and little need be compiled.
    ///
    /// It pays for more than is done. If it runs out, only [`Self::for_policy`] can tell whether
    /// the files are too large.
    pub const fn for_lazy_policy() -> Self {
        Self { puts_off_until: Self::POLICY_SHARE / 4, ..Self::for_policy() }
    }

    /// Whether work may wait until a call needs it. If so, this has paid the most that it can cost.
    pub fn puts_off(&self, most_steps: impl FnOnce() -> Option<usize>) -> bool {
        let room = self.puts_off_until.saturating_sub(self.spent());
        room > 0 && most_steps().is_some_and(|steps| steps < room && self.charge(steps).is_ok())
    }

    /// Pays for work that is about to be done. After one refusal, the share pays for nothing more.
    #[inline]
    pub fn charge(&self, steps: usize) -> Result<(), OverBudget> {
        let left = self.left.load(Relaxed);
        if steps >= left || self.is_cancelled.load(Relaxed) {
            return Err(self.run_out());
        }
        self.left.store(left - steps, Relaxed);
        Ok(())
    }

    #[cold]
    fn run_out(&self) -> OverBudget {
        self.left.store(0, Relaxed);
        self.ran_out.store(true, Relaxed);
        OverBudget
    }

    /// Starts the next stage of the work, on a full share.
    pub fn next_share(&self) {
        self.spent_on_earlier_shares.store(self.spent(), Relaxed);
        self.left.store(self.share, Relaxed);
    }

    /// Whether the current share pays for nothing more.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.left.load(Relaxed) == 0
    }

    /// The steps that the current share can still pay for.
    pub fn left(&self) -> usize {
        self.left.load(Relaxed)
    }

    /// Whether any share has run out, so that some of the work was not done.
    pub fn ran_out(&self) -> bool {
        self.ran_out.load(Relaxed)
    }

    /// Whether it ran out on quick shares, so that the work is to be done again on full ones.
    pub fn needs_full_shares(&self) -> bool {
        self.ran_out() && self.share <= Self::QUICK_SHARE
    }

    /// The steps taken so far. A share that ran out counts whole.
    pub fn spent(&self) -> usize {
        self.spent_on_earlier_shares.load(Relaxed) + self.share - self.left.load(Relaxed)
    }

    /// A budget with shares of the same size, for work that must not be able to spend this one.
    pub fn beside(&self) -> Self {
        Self::new(self.share)
    }

    /// Takes over the steps that a budget beside it has spent. That one's running out counts only
    /// on quick shares, where it has the work done again on full ones.
    pub fn account_for(&self, other: &Self) {
        other.next_share();
        let spent = other.spent_on_earlier_shares.swap(0, Relaxed);
        self.spent_on_earlier_shares.fetch_add(spent, Relaxed);
        if other.ran_out() && self.share <= Self::QUICK_SHARE {
            self.ran_out.store(true, Relaxed);
        }
    }

    /// Refuses every later charge. Any thread may call it.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }
}

/// What a call is read with: its memory and its budget.
#[derive(Clone, Copy, Debug)]
pub struct Scratch<'a> {
    /// Holds the call's words, paths and actions.
    pub arena: &'a Arena,
    /// Pays for them.
    pub budget: &'a Budget,
}

impl Scratch<'_> {
    /// An arena of this size holds all but the longest real calls.
    pub const USUAL_BYTES: usize = 8000;

    /// Pays for work that is about to be done. It is also refused once the arena is full, so a loop
    /// that charges in each round is bounded in memory as well as in time.
    #[inline]
    pub fn charge(self, steps: usize) -> Result<(), OverBudget> {
        if self.arena.allocated_bytes() > MAX_ARENA_BYTES {
            return Err(self.budget.run_out());
        }
        self.budget.charge(steps)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_that_ran_out_pays_for_nothing_more() {
        let budget = Budget::new(10);
        assert_eq!([3, 20, 0].map(|steps| budget.charge(steps).is_ok()), [true, false, false]);
        budget.next_share();
        budget.charge(4).unwrap();
        assert_eq!(budget.spent(), 14);
    }

    #[test]
    fn cancelling_outlasts_a_share() {
        let budget = Budget::for_request();
        budget.cancel();
        budget.next_share();
        assert_eq!(budget.charge(1), Err(OverBudget));
    }

    #[test]
    fn a_full_arena_ends_the_budget() {
        let (arena, budget) = (Arena::with_capacity(MAX_ARENA_BYTES + 1), Budget::for_request());
        assert_eq!(Scratch { arena: &arena, budget: &budget }.charge(1), Err(OverBudget));
        assert!(budget.ran_out());
    }
}

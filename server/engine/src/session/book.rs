//! The marks and totals that one set of rules has put on a session.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::answers::AskKey;
use super::receipts::{Claim, Line, Receipt, Receipts};
use super::stakes::Stake;
use super::{SessionError, size};
use crate::condition::values::Decimal;
use crate::decide::{Count, Prospect};

/// Only a policy that keeps changing its labels or its ids could need more.
const MAX_MARKS: usize = 1000;
const MAX_TOTALS: usize = 10_000;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Book {
    /// Each label, with the id of a receipt while only that receipt's call has put it.
    marks: BTreeMap<Arc<str>, Option<u64>>,
    mark_bytes: usize,
    totals: BTreeMap<u64, Decimal>,
    receipts: Receipts,
}

/// A book as one call sees it: without what that call has itself put there.
#[derive(Clone, Copy)]
pub(super) struct View<'b> {
    book: &'b Book,
    receipt: Option<&'b Receipt>,
}

impl Book {
    pub fn bytes(&self) -> usize {
        if self.marks.is_empty() && self.totals.is_empty() {
            return 0;
        }
        size::BOOK + self.mark_bytes + size::TOTAL * self.totals.len() + self.receipts.bytes()
    }

    pub fn view(&self, claim: Claim<'_>) -> View<'_> {
        View { book: self, receipt: self.receipts.find(claim) }
    }

    /// Counts and marks a call that is not denied, as far as its receipt does not show that done.
    pub fn enter(
        &mut self,
        stakes: &[&Stake],
        claim: Claim<'_>,
        prospect: Prospect,
        event: u64,
    ) -> Result<(), SessionError> {
        self.check_room(stakes)?;
        let (mut receipt, mut is_needed) = match self.receipts.remove(claim) {
            Some(mut earlier) => {
                earlier.renew(claim, prospect);
                (earlier, true)
            }
            None => (Receipt::new(event, claim, prospect), false),
        };
        for stake in stakes {
            if let Some((key, count)) = stake.count {
                is_needed |= self.count(key, count, &mut receipt);
            }
            if let Some(label) = &stake.label {
                is_needed |= self.mark(label, receipt.id);
            }
        }
        if is_needed {
            self.receipts.add(receipt);
        }
        Ok(())
    }

    /// Takes what a rejected ask had added off the totals. Its marks stay.
    pub fn give_back(&mut self, ask: AskKey) {
        let Some(receipt) = self.receipts.remove_rejected(ask) else { return };
        for Line { key, amount, .. } in receipt.lines {
            if let Some(total) = self.totals.get_mut(&key)
                && let Some(less) = total.checked_sub(amount)
            {
                *total = less;
            }
        }
    }

    /// Says whether it added anything.
    fn count(&mut self, key: u64, count: Count, receipt: &mut Receipt) -> bool {
        let Some(amount) = count.amount else { return false };
        if receipt.line(key, count.amount).is_some() {
            return false;
        }
        let total = self.totals.entry(key).or_insert(Decimal::ZERO);
        let Some(after) = total.checked_add(amount) else { return false };
        receipt.lines.push(Line { key, amount, before: *total });
        *total = after;
        true
    }

    /// Says whether the label is new.
    fn mark(&mut self, label: &Arc<str>, receipt: u64) -> bool {
        if let Some(only_by) = self.marks.get_mut(label) {
            *only_by = only_by.filter(|&first| first == receipt);
            return false;
        }
        self.mark_bytes += size::of_mark(label);
        self.marks.insert(label.clone(), Some(receipt));
        true
    }

    fn check_room(&self, stakes: &[&Stake]) -> Result<(), SessionError> {
        let (mut marks, mut totals) = (self.marks.len(), self.totals.len());
        for stake in stakes {
            if stake.label.as_ref().is_some_and(|label| !self.marks.contains_key(label)) {
                marks += 1;
            }
            if stake.count.is_some_and(|(key, _)| !self.totals.contains_key(&key)) {
                totals += 1;
            }
        }
        if marks > MAX_MARKS || totals > MAX_TOTALS {
            return Err(SessionError::Limit(format!(
                "a session holds at most {MAX_MARKS} marks, and counts for {MAX_TOTALS} limits; \
                 start a new session"
            )));
        }
        Ok(())
    }
}

impl<'b> View<'b> {
    pub fn marks(self) -> impl Iterator<Item = &'b Arc<str>> {
        self.book.marks.keys().filter(move |label| self.has_mark(label))
    }

    pub fn has_mark(self, label: &str) -> bool {
        let own = self.receipt.map(|receipt| receipt.id);
        self.book.marks.get(label).is_some_and(|&only_by| only_by.is_none() || only_by != own)
    }

    /// What a total is before the call adds its `count`.
    pub fn total(self, key: u64, count: Count) -> Decimal {
        match self.receipt.and_then(|receipt| receipt.line(key, count.amount)) {
            Some(line) => line.before,
            None => self.book.totals.get(&key).copied().unwrap_or(Decimal::ZERO),
        }
    }

    /// The ask that the call was given before, if it was.
    pub fn earlier_ask(self) -> Option<AskKey> {
        self.receipt?.ask
    }
}

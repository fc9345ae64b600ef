//! What the latest calls added to a session's totals, so that each counts once however often it is
//! decided, and so that a rejection can give its count back.
//!
//! A call whose receipt is forgotten counts again, which only stops more.

use serde::{Deserialize, Serialize};

use super::answers::AskKey;
use super::call::HashedCall;
use super::size;
use crate::condition::values::Decimal;
use crate::decide::Prospect;

/// The newer half of these are always kept.
const MAX_RECEIPTS: usize = 1000;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Receipts {
    /// Oldest first.
    all: Vec<Receipt>,
    bytes: usize,
}

/// It covers one run of one call.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Receipt {
    /// The event that first entered the call.
    pub id: u64,
    /// The `request_id` and `call_id` that it was last decided under.
    request_id: Option<u64>,
    call_id: Option<u64>,
    /// The ask whose answer settles it. None once the call may have run without that answer.
    pub ask: Option<AskKey>,
    /// The call was surely asked about, and has not been allowed since.
    is_waiting: bool,
    pub lines: Vec<Line>,
}

/// What a call added to one total.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Line {
    pub key: u64,
    pub amount: Decimal,
    /// The total without it, by which the call is decided when it comes again.
    pub before: Decimal,
}

/// One decision of a call.
#[derive(Clone, Copy)]
pub(super) struct Claim<'a> {
    pub call: &'a HashedCall,
    /// The ask that it would get.
    pub ask: AskKey,
    /// The ask whose approval it comes with.
    pub approval: Option<AskKey>,
}

impl Receipts {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The receipt of the same call, if this is its approved return, a resend, or its ask again.
    pub fn find(&self, claim: Claim<'_>) -> Option<&Receipt> {
        self.all.iter().rfind(|receipt| receipt.covers(claim))
    }

    /// Takes out the receipt that [`Self::find`] gives.
    pub fn remove(&mut self, claim: Claim<'_>) -> Option<Receipt> {
        let place = self.all.iter().rposition(|receipt| receipt.covers(claim))?;
        Some(self.remove_at(place))
    }

    /// Takes out the receipt of an ask that was rejected.
    pub fn remove_rejected(&mut self, ask: AskKey) -> Option<Receipt> {
        let place = self.all.iter().rposition(|receipt| receipt.ask == Some(ask))?;
        Some(self.remove_at(place))
    }

    /// Keeps a receipt, if anything can ever name it.
    pub fn add(&mut self, mut receipt: Receipt) {
        if receipt.request_id.is_none() && receipt.ask.is_none() {
            return;
        }
        if receipt.ask.is_some() {
            // One answer settles one receipt.
            for earlier in self.all.iter_mut().filter(|earlier| earlier.ask == receipt.ask) {
                earlier.close();
            }
        }
        if self.all.len() >= MAX_RECEIPTS {
            let mut older_half = self.all.iter().take(MAX_RECEIPTS / 2);
            // With no ask, a receipt serves only a resend, which comes at once.
            self.remove_at(older_half.position(|older| older.ask.is_none()).unwrap_or(0));
        }
        receipt.lines.shrink_to_fit();
        self.bytes += receipt.bytes();
        self.all.push(receipt);
    }

    fn remove_at(&mut self, place: usize) -> Receipt {
        let receipt = self.all.remove(place);
        self.all.shrink_to(2 * self.all.len() + 2);
        self.bytes -= receipt.bytes();
        receipt
    }
}

impl Receipt {
    /// An empty one, for a call that the event `id` is the first to enter.
    pub fn new(id: u64, claim: Claim<'_>, prospect: Prospect) -> Self {
        let own_ask = (prospect > Prospect::Runs).then_some(claim.ask);
        Self {
            id,
            request_id: claim.call.request_id,
            call_id: claim.call.call_id,
            ask: claim.approval.or(own_ask),
            is_waiting: claim.approval.is_none() && prospect == Prospect::Asks,
            lines: Vec::new(),
        }
    }

    /// Notes that its call is decided again.
    pub fn renew(&mut self, claim: Claim<'_>, prospect: Prospect) {
        (self.request_id, self.call_id) = (claim.call.request_id, claim.call.call_id);
        if claim.approval.is_some() {
            self.is_waiting = false;
        } else if prospect == Prospect::Runs || (self.is_waiting && prospect != Prospect::Asks) {
            self.close();
        }
    }

    /// Its line for this amount of this total.
    pub fn line(&self, key: u64, amount: Option<Decimal>) -> Option<&Line> {
        self.lines.iter().find(|line| line.key == key && Some(line.amount) == amount)
    }

    fn covers(&self, Claim { call, ask, approval }: Claim<'_>) -> bool {
        if approval.is_some() {
            return self.ask == approval;
        }
        let is_resent = call.request_id.is_some()
            && (self.request_id, self.call_id) == (call.request_id, call.call_id);
        is_resent || (self.is_waiting && self.ask == Some(ask))
    }

    fn close(&mut self) {
        (self.ask, self.is_waiting) = (None, false);
    }

    fn bytes(&self) -> usize {
        size::RECEIPT + size::RECEIPT_LINE * self.lines.len()
    }
}

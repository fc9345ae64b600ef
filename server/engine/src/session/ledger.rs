//! A session's marks and counts: what they mean for a call, and what the call adds to them.

use serde::{Deserialize, Serialize};

use super::answers::AskKey;
use super::book::Book;
use super::receipts::Claim;
use super::stakes::{Stake, Stakes};
use super::{SessionError, size};
use crate::condition::values::Decimal;
use crate::decide::{Past, Prospect};

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Ledger {
    enforced: Book,
    /// Apart, so that a shadow rule can neither fill nor change what is enforced.
    shadow: Book,
}

/// What a session's past means for one call.
pub(super) struct Assessment<'s> {
    pub stakes: &'s Stakes,
    pub past: Past,
    /// What becomes of the call by the rules and this past.
    pub prospect: Prospect,
    /// The number of the ask that the same request was given before.
    pub earlier_ask_number: Option<u64>,
    /// The stakes whose test of marks holds, or that have none.
    enforced: Vec<&'s Stake>,
    shadow: Vec<&'s Stake>,
}

impl Ledger {
    pub fn bytes(&self) -> usize {
        size::LEDGER + self.enforced.bytes() + self.shadow.bytes()
    }

    pub fn assess<'s>(
        &self,
        stakes: &'s Stakes,
        claim: Claim<'_>,
        is_started: bool,
    ) -> Assessment<'s> {
        let (enforced, shadow) = (self.enforced.view(claim), self.shadow.view(claim));
        let mut assessment = Assessment {
            stakes,
            past: Past { is_started, ..Past::default() },
            prospect: stakes.prospect,
            earlier_ask_number: enforced.earlier_ask().map(|(_, number, _)| number),
            enforced: Vec::new(),
            shadow: Vec::new(),
        };
        if stakes.all.iter().any(|stake| stake.needed_labels.is_some()) {
            assessment.past.marks.extend(enforced.marks().cloned());
            assessment.past.shadow_marks.extend(shadow.marks().cloned());
        }

        let mut is_denied_in_shadow = false;
        for stake in &stakes.all {
            let view = if stake.is_shadow { shadow } else { enforced };
            let total = stake.count.map_or(Decimal::ZERO, |(key, count)| view.total(key, count));
            assessment.past.totals.push(total);
            if let Some(labels) = &stake.needed_labels
                && !labels.iter().any(|label| enforced.has_mark(label) || view.has_mark(label))
            {
                continue;
            }
            let holds = stake.count.is_none_or(|(_, count)| count.is_past_limit(total));
            if stake.is_shadow {
                assessment.shadow.push(stake);
                is_denied_in_shadow |= holds && stake.prospect == Prospect::Denied;
            } else {
                assessment.enforced.push(stake);
                if holds {
                    assessment.prospect = assessment.prospect.max(stake.prospect);
                }
            }
        }
        if is_denied_in_shadow {
            assessment.shadow.clear();
        }

        if !is_started {
            assessment.prospect = assessment.prospect.max(stakes.if_not_started);
        }
        if let Some(tried) = &stakes.tried_labels
            && enforced.marks().any(|label| !tried.contains(label))
        {
            assessment.prospect = assessment.prospect.max(Prospect::MayBeDenied);
        }
        assessment
    }

    /// Counts and marks a call that is not denied. `event` is the one that does so.
    pub fn enter(
        &mut self,
        assessment: &Assessment<'_>,
        claim: Claim<'_>,
        event: u64,
    ) -> Result<(), SessionError> {
        self.enforced.enter(&assessment.enforced, claim, assessment.prospect, event)?;
        // A shadow rule that finds no room refuses no call.
        let _ = self.shadow.enter(&assessment.shadow, claim, assessment.prospect, event);
        Ok(())
    }

    /// Gives back what an ask had counted, since it was rejected.
    pub fn give_back(&mut self, ask: AskKey) {
        self.enforced.give_back(ask);
        self.shadow.give_back(ask);
    }
}

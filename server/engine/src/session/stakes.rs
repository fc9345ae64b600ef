//! What a call would count and mark, and what in a session's past would stop it.
//!
//! A replica that folds an event has neither the call nor the policy, so the event says this for it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Secret, size};
use crate::decide::{Concern, Count, Past, Prospect};
use crate::{Judgement, Verdict};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Stakes {
    /// One for each of the judgement's concerns, in their order.
    pub all: Vec<Stake>,
    /// Tells the call's ask, if it gets one, from its other asks.
    pub ask_number: u64,
    /// What becomes of the call in a session with no past.
    pub prospect: Prospect,
    /// The least that becomes of it in a session that was not started.
    pub if_not_started: Prospect,
    /// The repeat count from which it is held.
    pub repeat_limit: u32,
    /// An ask would end as a deny.
    pub headless: bool,
    /// Where marks are tested by a pattern, the labels that were put to it. Any other may match.
    pub tried_labels: Option<Vec<Arc<str>>>,
}

/// One rule that the call matches, but for the session's part.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Stake {
    /// If the rule tests marks, the labels of which the session must have one.
    pub needed_labels: Option<Vec<Arc<str>>>,
    /// If it has a limit, the key of the session's total, and what the call adds to that.
    pub count: Option<(u64, Count)>,
    /// The label that it puts on the session.
    pub label: Option<Arc<str>>,
    /// What becomes of the call if the session's part holds.
    pub prospect: Prospect,
    pub is_shadow: bool,
}

impl Stakes {
    /// None if no rule about the past concerns the call.
    pub fn new(
        secret: &Secret,
        profile: &str,
        judgement: &Judgement<'_>,
        ask_number: u64,
    ) -> Option<Box<Self>> {
        let concerns = judgement.concerns()?;
        let stake = |concern: &Concern<'_>| Stake {
            needed_labels: concern.needed_labels.clone(),
            count: concern.count.map(|count| (secret.hash(concern.name_of_total(profile)), count)),
            label: concern.label.clone(),
            prospect: concern.prospect,
            is_shadow: concern.conditions.shadow,
        };
        Some(Box::new(Self {
            all: concerns.all.iter().map(stake).collect(),
            ask_number,
            prospect: judgement.prospect(),
            if_not_started: concerns.prospect_if_not_started(),
            repeat_limit: judgement.repeat_limit(),
            headless: judgement.request().headless,
            tried_labels: concerns.tried_labels.clone(),
        }))
    }

    /// The same, for a call that has seen `past` and got `verdict`, which is no deny. Only what has
    /// changed since can stop it now.
    pub fn after(&self, judgement: &Judgement<'_>, past: &Past, verdict: Verdict) -> Box<Self> {
        let mut stakes = Box::new(self.clone());
        stakes.prospect = if verdict == Verdict::Allow { Prospect::Runs } else { Prospect::Asks };
        stakes.if_not_started = Prospect::Runs;
        if let Some(tried) = &mut stakes.tried_labels {
            tried.extend(past.marks.iter().cloned());
        }
        for (stake, seen) in stakes.all.iter_mut().zip(judgement.recall_concerns(past)) {
            if let Some(needed) = &mut stake.needed_labels {
                needed.extend(seen.label);
            }
            if seen.holds {
                if stake.count.is_some() {
                    // A count may have been given back since, and the call would then run.
                    stakes.prospect = stakes.prospect.min(Prospect::MayAsk);
                }
                stake.prospect = Prospect::Runs;
            }
        }
        stakes
    }

    /// Whether an enforced rule would count the call, or mark the session.
    pub fn would_write(&self) -> bool {
        let writes = |stake: &Stake| stake.count.is_some() || stake.label.is_some();
        self.all.iter().any(|stake| !stake.is_shadow && writes(stake))
    }

    /// The most bytes that the call can add to its session.
    pub fn growth(&self) -> usize {
        let mut bytes = 0;
        for stake in &self.all {
            if stake.count.is_some() {
                bytes += size::TOTAL + size::RECEIPT_LINE;
            }
            if let Some(label) = &stake.label {
                bytes += size::of_mark(label);
            }
        }
        if bytes == 0 { 0 } else { size::LEDGER + 2 * (size::BOOK + size::RECEIPT) + bytes }
    }
}

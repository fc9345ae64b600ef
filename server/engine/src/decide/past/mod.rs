//! Rules about a session's past: limits, marks, and tests of marks.
//!
//! ```text
//! concerns   the judgement, made as if the session were clean, notes each such rule that matches
//! count      how much of a limit the call would use
//!            the session takes both as one event, and answers with its `Past`
//! conclude   if that makes the session's part of any rule hold, the call is judged again with it
//! ```

mod concerns;
mod conclude;
mod count;

use std::sync::Arc;

pub(crate) use concerns::{Concern, Concerns};
pub(super) use concerns::{Counted, SessionRule};
pub(super) use conclude::UnknownPast;
use serde::{Deserialize, Serialize};

use crate::condition::values::Decimal;

/// What a session had done before a call, as far as the call's rules ask.
#[derive(Clone, Debug, Default)]
pub struct Past {
    /// The session was started, so this is all of its past, and not only some.
    pub(crate) is_started: bool,
    /// In lower case.
    pub(crate) marks: Vec<Arc<str>>,
    /// Those that shadow rules have put.
    pub(crate) shadow_marks: Vec<Arc<str>>,
    /// For each of the call's concerns, how much of its limit was used.
    pub(crate) totals: Vec<Decimal>,
}

/// What a call would use of a limit.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Count {
    /// None if it is negative or in doubt.
    pub amount: Option<Decimal>,
    pub max: Decimal,
}

impl Count {
    /// Whether it takes a session that has used `total` past the limit.
    pub fn is_past_limit(self, total: Decimal) -> bool {
        let after = self.amount.and_then(|amount| total.checked_add(amount));
        after.is_none_or(|after| after > self.max)
    }
}

/// What will become of a call, as far as a session can tell without seeing it. The mode is applied,
/// and headless is not. The worst is last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Prospect {
    Runs,
    /// It asks, unless the session has a grant for it.
    SoftAsk,
    MayAsk,
    Asks,
    MayBeDenied,
    Denied,
}

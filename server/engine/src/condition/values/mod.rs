//! Reads text as a test needs it: as a number, addresses, a host or SQL, or against a regular
//! expression. These know no rule. Each pays before it works, and says why it cannot read a text.

pub mod email;
pub mod host;
pub mod number;
pub mod regex;
pub mod sql;

use std::borrow::Cow;

use callgate_model::OverBudget;

pub use self::number::Decimal;

/// Why a text cannot be read, as words to follow a field's name: "is not a number".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unreadable(Cow<'static, str>);

impl Unreadable {
    fn new(why: impl Into<Cow<'static, str>>) -> Self {
        Self(why.into())
    }
}

impl From<OverBudget> for Unreadable {
    fn from(_: OverBudget) -> Self {
        Self::new("takes more work to read than callgate allows")
    }
}

/// Refuses a text that is longer than `limit`.
fn at_most(limit: usize, text: &str) -> Result<(), Unreadable> {
    if text.len() > limit {
        return Err(Unreadable::new(format!("is over the limit of {limit} bytes")));
    }
    Ok(())
}

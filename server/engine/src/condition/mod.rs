//! What a `callgate/1` rule asks of a call. The `evaluator` answers it.
//!
//! ```text
//! values       text, read as a number, addresses, a host or SQL
//! field        what is looked at
//! truth        holds, fails or is in doubt
//! test         what is asked of a field
//! conditions   a rule's `when`, `unless` and `limit`
//! ```

mod conditions;
mod field;
mod test;
mod truth;
pub mod values;

pub use conditions::{Condition, Conditions, Limit};
pub(crate) use field::EFFECTS;
pub use field::{ActionKind, Field};
pub use test::{Check, Comparison, Literal, Test};
pub(crate) use truth::{Doubt, Side, Truth, Why};

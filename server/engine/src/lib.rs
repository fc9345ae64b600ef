//! Decides whether an agent's tool call may run: allow, ask or deny.
//!
//! Data flows one way, and no step does I/O:
//!
//! ```text
//! format/  policy files → rules        call/   JSON + tool table → actions
//! policy/  rules → compiled layers     shell/  a command line → commands and file effects
//! decide/  guard → rules → grants → mode → holds, with session/ beside it
//! ```

mod braces;
mod call;
mod decide;
mod decision;
pub mod format;
pub mod lint;
mod pattern;
pub mod policy;
mod request;
pub mod rule;
pub mod session;
mod shell;
mod table;
#[cfg(test)]
mod testing;
mod text;

pub use callgate_model::Budget;
pub use decide::{Answer, Grants, InvalidGrant, Judgement, SessionState};
pub use decision::{Cause, Decision, RuleRef, Step, Suggestion, Verdict};
pub use policy::{Layer, Level, Policy};
pub use request::{Context, InvalidRequest, Mode, Request, Scratch};
pub use text::Escaped;

//! Decides whether an agent's tool call may run: allow, ask or deny. It does no I/O.
//!
//! Each module uses only those before it, which a test checks:
//!
//! ```text
//! request, decision   what a caller asks, and is told
//! pattern             globs, compiled
//! condition           what a rule asks of a call
//! rule                what every file format lowers to
//! format              policy files → rules
//! call                JSON and the tool table → actions
//! matcher             a rule's filter, against a subject
//! evaluator           a rule's conditions, against a call
//! sets                the files that a glob or a search covers
//! policy              rules → layers, with the guard
//! decide              actions → rulings → a decision
//! session, lint       grants, answers and repeats; rules that do not do what they seem to
//! ```

mod call;
mod condition;
mod decide;
mod decision;
mod evaluator;
pub mod format;
pub mod lint;
mod matcher;
mod pattern;
mod policy;
mod request;
pub mod rule;
pub mod session;
mod sets;
#[cfg(test)]
mod testing;

pub use call::EssentialInput;
pub use callgate_model::sets::{Disk, Look, Seen};
pub use callgate_model::{
    Action, Arena, Budget, Caution, Command, Context, Escaped, FilePath, Role, Scratch, Subject,
};
pub use callgate_shell::{is_built_in_program, unescape};
pub use decide::{
    Answer, Grants, InvalidGrant, Judgement, Outline, Past, RuleFields, SessionState, Survey,
    TouchedPath, decide_without_session, warm_up,
};
pub use decision::{Cause, Decision, RuleRef, Shadow, Step, Suggestion, Verdict};
pub use policy::{Layer, Level, Policy, RowLoss, Settings};
pub use request::{InvalidRequest, Mode, Principal, Request};

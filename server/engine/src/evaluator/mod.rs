//! Says whether the conditions of a `callgate/1` rule hold, fail or are in doubt.
//!
//! ```text
//! value      one value of a field, and what a list of them comes to
//! facts      the fields of the whole call
//! input      a field's values in the tool's input
//! action     the fields of one command, fetch or file
//! check      one value, against a test
//! matchers   compiled patterns, filed by program
//! deferred   patterns that are compiled when a call needs them
//! patterns   a command, a URL or a path, against the patterns that the other formats have too
//! condition  one field, against its test
//! rule       a rule's `when` and `unless` together
//! ```

mod action;
mod check;
mod condition;
mod deferred;
mod facts;
mod input;
mod matchers;
mod patterns;
mod rule;
mod value;

pub(crate) use action::Tried;
pub(crate) use facts::Facts;
pub(crate) use input::{after_key, is_read_by};
pub(crate) use rule::Evaluator;

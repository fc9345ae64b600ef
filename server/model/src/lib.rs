//! What callgate knows of a tool call. Every other crate stands on this one, which knows no policy.
//!
//! A call is a list of [`Action`]s. Each has a [`Subject`], such as a [`Command`], a [`FilePath`] or
//! a [`Url`]. They live in the call's arena, and are paid for from its [`Budget`].

mod action;
mod actions;
pub mod braces;
mod budget;
mod command;
mod escaped;
mod meaning;
mod options;
pub mod patch;
pub mod path;
pub mod program;
pub mod table;
pub mod text;
pub mod url;
mod word;

pub use action::{Access, Action, Arguments, Certainty, Hazard, Role, Subject};
pub use actions::{Actions, Purpose};
pub use budget::{Arena, Budget, OverBudget, Scratch};
pub use command::{Assignment, Command, Operator, Position, Redirect};
pub use escaped::Escaped;
pub use meaning::{Form, GivenOption, Meaning, Operand};
pub use path::{Context, FilePath, PathResolver};
pub use text::Text;
pub use url::Url;
pub use word::{Unknown, Word};

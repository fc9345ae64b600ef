//! What callgate knows of a tool call. Every other crate stands on this one, which knows no policy.
//!
//! A call is a list of [`Action`]s. Each has a [`Subject`], such as a [`Command`], a [`FilePath`] or
//! a [`Url`]. They live in the call's arena, and are paid for from its [`Budget`].
//!
//! Each module uses only those before it, which a test checks:
//!
//! ```text
//! budget, table               the limit on work; reading tables
//! bytes, text, braces, patch  searches; text with gaps, and what is read from it
//! escaped                     text that is safe to show
//! disk, path, url, address    what a caller sees of its disk, and places
//! dialect, habits             a shell's language; how a program walks folders
//! word, program               a command's words, and a row of the program table
//! meaning, command            what a command's words mean, and one simple command
//! action, sets, actions       what a call does
//! ```

mod action;
mod actions;
pub mod address;
pub mod braces;
mod budget;
pub mod bytes;
mod command;
mod dialect;
mod disk;
mod escaped;
mod habits;
mod meaning;
pub mod patch;
pub mod path;
pub mod program;
pub mod sets;
pub mod table;
pub mod text;
pub mod url;
mod word;

pub use action::{Access, Action, Arguments, Branch, Caution, Certainty, Hazard, Role, Subject};
pub use actions::{Actions, Checkpoint, Purpose};
pub use budget::{Arena, Budget, OverBudget, Scratch};
pub use command::{Assignment, Command, Operator, Position, Redirect, ScriptFile};
pub use dialect::Dialect;
pub use escaped::Escaped;
pub use meaning::{Form, GivenOption, Meaning, Operand};
pub use path::{Context, FilePath, PathResolver};
pub use text::Text;
pub use url::Url;
pub use word::{Found, Unknown, Word};

//! Reads a shell line into the commands that it runs and the files that it touches. It knows no policy.
//!
//! The [`parser`] makes a [`syntax`] tree. The interpreter follows it, and reads each command's
//! words by its row of the program table. Each module uses only those before it, which a test checks:
//!
//! ```text
//! line, syntax                   what is read, and its tree
//! lexer, parser                  text → the tree
//! programs, variables            the built-in tables
//! arithmetic, code, reading      what an expression, a program's own code and a command's words say
//! windows                        PowerShell and `cmd` text → the tree
//! trace                          what a reading meets that bears on file contents
//! interpreter                    the tree → actions
//! redact                         a line without its file contents
//! ```

mod arithmetic;
mod code;
mod interpreter;
mod lexer;
mod line;
pub mod parser;
mod programs;
mod reading;
mod redact;
pub mod syntax;
mod trace;
mod variables;
mod windows;

use callgate_model::Actions;
use callgate_model::program::Programs;

use interpreter::Interpreter;
pub use lexer::escapes::unescape;
pub use line::Line;
pub use programs::other_names;
pub use reading::meaning;
pub use redact::{Redacted, may_hold_contents, without_contents};
pub use windows::cmdlet_name;

/// Adds the actions of a line that is run in `directory`, or the working directory if that is
/// empty. `programs` are the operator's own rows.
pub fn read<'a>(
    line: Line<'a>,
    directory: &'a str,
    programs: Option<&'a Programs>,
    actions: &mut Actions<'a>,
) {
    Interpreter::new(programs, actions, None).read(line, directory);
}

/// Whether the built-in table has a row for a program.
pub fn is_built_in_program(name: &str) -> bool {
    programs::find(None, name.into()).is_some()
}

/// Reads the built-in tables now, so that the first call does not wait for them.
pub fn warm_up() {
    programs::warm_up();
    variables::warm_up();
    windows::warm_up();
}

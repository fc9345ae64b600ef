//! Reads a shell line into the commands that it runs and the files that it touches. It knows no policy.
//!
//! The [`parser`] makes a [`syntax`] tree. The interpreter follows it, and reads each command's
//! words by its row of the program table.

mod arithmetic;
mod code;
mod interpreter;
mod lexer;
pub mod parser;
mod programs;
mod reading;
mod redact;
pub mod syntax;
mod variables;

use callgate_model::Actions;
use callgate_model::program::Programs;

use interpreter::Interpreter;
pub use reading::{meaning, program_name};
pub use redact::{Redacted, without_contents};

/// What a shell tool is given.
#[derive(Clone, Copy, Debug)]
pub enum Line<'a> {
    /// Text for a shell to read.
    Text(&'a str),
    /// The words of one command, which no shell reads.
    Words(&'a [&'a str]),
}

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

/// Reads the built-in tables now, so that the first call does not wait for them.
pub fn warm_up() {
    programs::warm_up();
    variables::warm_up();
}

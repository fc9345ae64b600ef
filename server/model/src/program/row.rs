//! A row of a table, which in the built-in one stays packed until it is first used.

use std::fmt;
use std::sync::OnceLock;

use super::description::{Description, Inherited};
use super::{Program, Programs};
use crate::table::built_in;

#[derive(Clone)]
pub(super) enum Row {
    Read(Box<Program>),
    Packed {
        /// A line of JSON for each row: its description, and the index of any subcommands.
        lines: &'static str,
        /// Where its own line starts.
        offset: usize,
        outer: Inherited,
        program: OnceLock<Box<Program>>,
    },
}

impl Row {
    pub fn packed(lines: &'static str, offset: usize, outer: Inherited) -> Self {
        Self::Packed { lines, offset, outer, program: OnceLock::new() }
    }

    pub fn program(&self) -> &Program {
        match self {
            Self::Read(program) => program,
            Self::Packed { lines, offset, outer, program } => {
                program.get_or_init(|| Box::new(unpack(lines, *offset, outer)))
            }
        }
    }
}

#[expect(clippy::panic, reason = "a test unpacks every row, so a fault cannot be released")]
pub(super) fn unpack(lines: &'static str, offset: usize, outer: &Inherited) -> Program {
    let (description, index): (Description, Option<_>) = built_in(lines.split_at(offset).1);
    let mut program = Program::new(description, outer)
        .unwrap_or_else(|fault| panic!("faulty built-in data: {fault}"));
    program.subcommands = index.map(|index| Programs::packed(&program.handed_down(), lines, index));
    program
}

impl fmt::Debug for Row {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.program().fmt(out)
    }
}

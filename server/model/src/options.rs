//! What a command's row says of its first words.

use crate::{Command, Text};

impl Command<'_> {
    /// Whether its first operand picks what it does: by the table, or else by the look of it.
    pub fn has_subcommand(&self) -> bool {
        match self.program {
            Some(row) if row.subcommands.is_some() => true,
            Some(row) if row.behaviour(0, |it| it.operands.as_ref()).is_some() => false,
            _ => {
                let first = self.arguments().iter().find(|word| !word.is_option());
                first.is_some_and(|word| !word.text.contains_any(&['.', '/']))
            }
        }
    }

    /// Whether an option before the subcommand takes the next word, if that is known.
    pub fn takes_next(&self, option: Text<'_>) -> Option<bool> {
        match self.program {
            Some(row) => row.takes_next(option),
            None => option.contains("=").then_some(false),
        }
    }
}

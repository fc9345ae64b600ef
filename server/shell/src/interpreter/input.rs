//! Input that a shell runs, and of which another command may take a part.
//!
//! What is left of a script is another script: without its first byte, `#rm a` is `rm a`.

use std::ptr;

use callgate_model::program::{Kind, Stdin};
use callgate_model::{Command, Word};

use super::Interpreter;
use super::scope::{Scope, Stream};
use crate::reading::Reading;

const SHARED_INPUT: &str = "another command in it may take a part of a shell's script";

/// Programs that are made to read only the start of their input.
const PARTIAL_READERS: [&str; 7] = ["read", "mapfile", "readarray", "head", "dd", "sed", "line"];

impl<'a> Interpreter<'a, '_> {
    /// Notes that a command may have read from its input. It `is_wrapper` if it runs others.
    pub(super) fn note_input_read(
        &mut self,
        command: &Command<'a>,
        reading: Option<&Reading<'a>>,
        is_wrapper: bool,
        scope: &Scope<'a>,
    ) {
        if scope.input_is_script
            && PARTIAL_READERS.iter().any(|name| command.name == *name)
            && !reading.is_some_and(|reading| reading.has(Kind::Read))
            && !command.words.iter().any(|word| word.text.starts_with("if="))
        {
            self.hold(SHARED_INPUT);
        }
        let Stream::Text(text) = scope.input else { return };
        let passes_it_on = is_wrapper
            && reading
                .is_some_and(|it| it.stdin() != Some(Stdin::Arguments) && it.language().is_none());
        if !passes_it_on && command.name != "echo" && !self.has_been_read(text) {
            self.inputs_read.push(text);
        }
    }

    /// Holds a script on a shell's input if an earlier command had the same input.
    pub(super) fn check_input_is_whole(&mut self, text: &'a Word<'a>) {
        if self.has_been_read(text) {
            self.hold(SHARED_INPUT);
        }
    }

    /// Each redirect makes a word of its own, so the address tells one input from another.
    fn has_been_read(&self, text: &'a Word<'a>) -> bool {
        !self.pay(self.inputs_read.len()) || self.inputs_read.iter().any(|it| ptr::eq(*it, text))
    }
}

//! What comes out of a piece of a line.

use callgate_model::Scratch;

use super::Interpreter;
use super::scope::Stream;
use super::state::ShellState;
use super::states::States;

/// The ways that a piece of a line can end. By default there are none, as after `exit`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ending<'a> {
    pub succeeded: States<'a>,
    pub failed: States<'a>,
    pub output: Stream<'a>,
}

impl<'a> Ending<'a> {
    /// It may succeed or fail, and leaves these states either way.
    pub fn either_way(states: States<'a>) -> Self {
        Self { succeeded: states, failed: states, output: Stream::Empty }
    }

    pub fn with_output(self, output: Stream<'a>) -> Self {
        Self { output, ..self }
    }

    /// Every state that it can end in.
    pub fn states(&self, scratch: Scratch<'a>) -> States<'a> {
        let mut states = self.succeeded;
        states.add_all(scratch, self.failed);
        states
    }

    /// Adds the ways that `other` can end.
    pub fn add(&mut self, scratch: Scratch<'a>, other: Self) {
        self.succeeded.add_all(scratch, other.succeeded);
        self.failed.add_all(scratch, other.failed);
        self.output = self.output.then(other.output);
    }

    /// This, with each state changed.
    pub fn map(
        &self,
        scratch: Scratch<'a>,
        change: impl Fn(&'a ShellState<'a>) -> &'a ShellState<'a>,
    ) -> Self {
        let succeeded = self.succeeded.map(scratch, &change);
        let is_either_way = self.failed.is_copy_of(self.succeeded);
        let failed = if is_either_way { succeeded } else { self.failed.map(scratch, &change) };
        Self { succeeded, failed, output: self.output }
    }
}

impl<'a> Interpreter<'a, '_> {
    /// Just this state.
    pub(super) fn only(&self, state: &'a ShellState<'a>) -> States<'a> {
        States::only(self.scratch, state)
    }

    /// It may succeed or fail, and leaves this state either way.
    pub(super) fn ends_in(&self, state: &'a ShellState<'a>) -> Ending<'a> {
        Ending::either_way(self.only(state))
    }
}

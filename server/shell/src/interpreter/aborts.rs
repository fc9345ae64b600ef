//! Errors after which bash drops the rest of a line, and goes on with the next.
//!
//! An expansion that fails is one, and so is an assignment that is refused. The states in which one
//! may happen are kept until the line ends, and the next line starts in those too.

use std::mem;

use callgate_model::{Text, Unknown, Word};

use super::Interpreter;
use super::ending::Ending;
use super::scope::Scope;
use super::state::ShellState;
use super::states::States;
use crate::syntax::Node;

/// The variables that bash itself makes read-only, or integers.
const GUARDED: [&str; 12] = [
    "BASHOPTS",
    "BASHPID",
    "BASH_VERSINFO",
    "EUID",
    "HISTCMD",
    "OPTIND",
    "PPID",
    "RANDOM",
    "SECONDS",
    "SHELLOPTS",
    "SRANDOM",
    "UID",
];

impl<'a> Interpreter<'a, '_> {
    /// Notes that the rest of the line may be dropped in this state.
    pub(super) fn may_abort(&mut self, state: &'a ShellState<'a>) {
        self.aborted.add(self.scratch, state);
    }

    /// Notes an abort if the variable may refuse a value.
    pub(super) fn may_abort_assignment(&mut self, name: Text<'a>, state: &'a ShellState<'a>) {
        if state.has_lost_track_of_variables
            || state.variable(name).is_some_and(|variable| variable.has_attribute)
            || GUARDED.iter().any(|guarded| name == *guarded)
        {
            self.may_abort(state);
        }
    }

    /// Adds the aborts of a line to the ways that it ends.
    pub(super) fn end_line(&mut self, ending: &mut Ending<'a>) {
        let finished = ending.succeeded.iter().next();
        for mut state in mem::take(&mut self.aborted).iter() {
            // A count that was never made is taken to be empty, or each use of one would be held.
            for variable in finished.map_or(&[][..], |finished| finished.variables) {
                if !self.pay(state.lookup_steps(variable.name)) {
                    return;
                }
                if variable.value.unknown == Unknown::Number
                    && state.variable(variable.name).is_none()
                {
                    state = state.with_value(self.scratch, variable.name, Word::known(""));
                }
            }
            ending.failed.add(self.scratch, state);
        }
    }

    /// Walks the text of `eval`. Most errors in it drop only its own line, but some drop the caller's.
    pub(super) fn walk_evaluated(
        &mut self,
        script: &'a Node<'a>,
        states: States<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        let mut outer = mem::take(&mut self.aborted);
        let mut ending = self.walk(script, states, scope);
        outer.add_all(self.scratch, self.aborted);
        self.end_line(&mut ending);
        self.aborted = outer;
        ending
    }
}

//! Follows functions: each where it is called, or at the end of the line if it never is.

use std::{mem, ptr};

use callgate_model::{Hazard, Text, Word};

use super::ending::Ending;
use super::scope::Scope;
use super::state::{Function, ShellState, Variable};
use super::states::States;
use super::{Exits, Interpreter};
use crate::syntax::Node;

/// What it costs to start and to end a call.
const CALL_STEPS: usize = 400;

/// A function, with the place where it was defined.
pub(super) struct Definition<'a> {
    body: &'a Node<'a>,
    state: &'a ShellState<'a>,
    scope: Scope<'a>,
}

/// A function that has been called and has not returned.
pub(super) struct ActiveCall<'a> {
    body: &'a Node<'a>,
    /// The [`Scope::forks`] of its caller.
    forks: u32,
}

/// What a function's body leaves for its return.
#[derive(Default)]
pub(super) struct Frame<'a> {
    /// The states in which `return` was run.
    pub returns: States<'a>,
    /// Each local variable, and the one that it hides.
    pub locals: Vec<(Text<'a>, Option<&'a Variable<'a>>)>,
}

impl<'a> Interpreter<'a, '_> {
    pub(super) fn define(
        &mut self,
        name: &'a str,
        body: &'a Node<'a>,
        state: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        let name = Text::new(name);
        let function = Function { name, body: Some(body) };
        let Some(state) = state.with_function(self.scratch, name, Some(function)) else {
            self.hold("it defines too many functions");
            return self.ends_in(state);
        };
        if self.pay(2 * size_of::<Definition<'_>>()) {
            self.uncalled.push(Definition { body, state, scope: *scope });
        }
        self.ends_in(state)
    }

    /// A later call to the same shell may use them.
    pub(super) fn walk_uncalled_functions(&mut self) {
        while let Some(Definition { body, state, scope }) = self.uncalled.pop()
            && !self.is_over_budget()
        {
            self.call(body, None, state, &scope);
        }
    }

    pub(super) fn call(
        &mut self,
        body: &'a Node<'a>,
        arguments: Option<&'a [Word<'a>]>,
        state: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        if !self.pay(CALL_STEPS + 8 * self.uncalled.len()) {
            return Ending::default();
        }
        self.uncalled.retain(|definition| !ptr::eq(definition.body, body));
        if let Some(active) = self.calls.iter().find(|active| ptr::eq(active.body, body)) {
            if scope.forks > active.forks {
                self.add_hazard(Hazard::ForkBomb, scope);
            }
            self.hold("a function in it calls itself");
            return self.ends_in(state);
        }

        self.calls.push(ActiveCall { body, forks: scope.forks });
        let exits = Exits { loops: Vec::new(), function: Some(Frame::default()) };
        let outer_exits = mem::replace(&mut self.exits, exits);
        let start = self.alloc(ShellState { arguments, ..*state });
        let outer_aborted = mem::take(&mut self.aborted);
        let ending = self.walk(body, self.only(start), scope);
        let aborted = mem::replace(&mut self.aborted, outer_aborted);
        let exits = mem::replace(&mut self.exits, outer_exits);
        self.calls.pop();
        let Some(frame) = exits.function else { return ending };
        if !aborted.as_slice().is_empty() {
            let unwound = Frame { returns: aborted, locals: frame.locals.clone() };
            let unwound = self.return_to(state, unwound, Ending::default());
            self.aborted.add_all(self.scratch, unwound.failed);
        }
        self.return_to(state, frame, ending)
    }

    /// How a call from the state `caller` ends, given how its body does.
    fn return_to(
        &mut self,
        caller: &'a ShellState<'a>,
        frame: Frame<'a>,
        mut ending: Ending<'a>,
    ) -> Ending<'a> {
        let (scratch, arguments) = (self.scratch, caller.arguments);
        ending.add(scratch, Ending::either_way(frame.returns));
        ending = ending.map(scratch, |inner| self.alloc(ShellState { arguments, ..*inner }));
        // Whether `local` was reached is not tracked, so a name has either value afterwards.
        for (name, hidden) in frame.locals {
            if self.is_over_budget() {
                break;
            }
            let restored = ending.map(scratch, |inner| inner.with_variable(scratch, name, hidden));
            ending.add(scratch, restored);
        }
        ending
    }
}

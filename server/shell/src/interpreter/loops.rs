//! Follows loops.

use callgate_model::{Text, Word};

use super::Interpreter;
use super::ending::Ending;
use super::scope::{Scope, Stream};
use super::state::{ANY_VALUE, ShellState};
use super::states::States;
use crate::syntax::{Node, TypedWord};

/// How many rounds of a loop are followed exactly, before only what they agree on is kept.
const EXACT_ROUNDS: usize = 2;

impl<'a> Interpreter<'a, '_> {
    pub(super) fn while_loop(
        &mut self,
        condition: &'a Node<'a>,
        body: &'a Node<'a>,
        states: States<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        self.any_number_of_rounds(states, |this, starts| {
            let tested = this.walk(condition, starts, scope);
            let mut ending = this.walk(body, tested.succeeded, scope);
            ending.add(this.scratch, Ending::either_way(tested.failed).with_output(tested.output));
            ending
        })
    }

    pub(super) fn for_loop(
        &mut self,
        name: &'a str,
        items: &'a [TypedWord<'a>],
        body: &'a Node<'a>,
        mut state: &'a ShellState<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        let (scratch, name) = (self.scratch, Text::new(name));
        let items = self.expand(items, &mut state, scope);
        let mut starts = self.only(state);
        let mut all = Ending::default();
        for item in items {
            if self.is_over_budget() {
                break;
            }
            let round = |this: &mut Self, starts| this.with_item(name, item, body, starts, scope);
            // A glob or an unknown word stands for any number of items.
            let (ending, left_early) = if item.is_glob || !item.is_known() {
                (self.any_number_of_rounds(starts, round), States::default())
            } else {
                self.one_round(|this| round(this, starts))
            };
            starts = ending.states(scratch);
            starts.add_all(scratch, left_early);
            all.add(scratch, Ending::either_way(left_early).with_output(ending.output));
        }
        if items.is_empty() {
            // The body is followed all the same, in case it runs.
            let states = self.only(state.with_value(scratch, name, ANY_VALUE));
            self.one_round(|this| this.walk(body, states, scope));
        }
        all.add(scratch, Ending::either_way(starts));
        all
    }

    /// Walks the body of a `for` with its variable set to `item`.
    fn with_item(
        &mut self,
        name: Text<'a>,
        item: &Word<'a>,
        body: &'a Node<'a>,
        states: States<'a>,
        scope: &Scope<'a>,
    ) -> Ending<'a> {
        let assigned = self.in_each(states, |this, state| {
            let state = this.assign(name, *item, state, scope);
            this.ends_in(state)
        });
        self.walk(body, assigned.succeeded, scope)
    }

    /// Gives how a round ends, and the states in which `break` or `continue` leave it.
    fn one_round(
        &mut self,
        round: impl FnOnce(&mut Self) -> Ending<'a>,
    ) -> (Ending<'a>, States<'a>) {
        let outer_loops = self.exits.loops.len();
        self.exits.loops.push(States::default());
        let ending = round(self);
        let mut left_early = States::default();
        for states in self.exits.loops.drain(outer_loops..) {
            left_early.add_all(self.scratch, states);
        }
        (ending, left_early)
    }

    /// Walks rounds until another would start in no new state.
    fn any_number_of_rounds(
        &mut self,
        mut starts: States<'a>,
        mut round: impl FnMut(&mut Self, States<'a>) -> Ending<'a>,
    ) -> Ending<'a> {
        let scratch = self.scratch;
        let mut output = Stream::Empty;
        for number in 1.. {
            let (ending, left_early) = self.one_round(|this| round(this, starts));
            output = output.then(ending.output);
            let mut next = starts;
            next.add_all(scratch, ending.states(scratch));
            next.add_all(scratch, left_early);
            if number > EXACT_ROUNDS && !next.is_same(scratch, starts) {
                next.widen(scratch);
            }
            if next.is_same(scratch, starts) || self.is_over_budget() {
                break;
            }
            starts = next;
        }
        Ending::either_way(starts).with_output(output)
    }
}

//! The states that a shell may be in.
//!
//! A line can reach a point in several (`cd a; …` may or may not have moved), so each command is
//! followed once in every one. Where there are too many, they are widened into one that knows less.

use std::ptr;

use bumpalo::collections::Vec as List;
use callgate_model::{Scratch, Text, Unknown, Word};

use super::state::{Function, ShellState, Variable};

const MAX_STATES: usize = 16;
/// What it costs to compare one name, value or directory with another, besides its text.
const ITEM_STEPS: usize = 8;
/// How many bytes of text are compared in a step.
const BYTES_PER_STEP: usize = 8;

/// The states that a point of a line can be reached in. None, if it cannot be reached.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct States<'a>(&'a [&'a ShellState<'a>]);

impl<'a> States<'a> {
    pub fn only(scratch: Scratch<'a>, state: &'a ShellState<'a>) -> Self {
        Self(scratch.arena.alloc([state]))
    }

    pub fn as_slice(self) -> &'a [&'a ShellState<'a>] {
        self.0
    }

    pub fn iter(self) -> impl Iterator<Item = &'a ShellState<'a>> {
        self.0.iter().copied()
    }

    /// A quick test that two are the same. They may be the same even if it fails.
    pub fn is_copy_of(self, other: Self) -> bool {
        ptr::eq(self.0, other.0)
    }

    pub fn is_same(self, scratch: Scratch<'a>, other: Self) -> bool {
        self.0.len() == other.0.len()
            && self.iter().zip(other.iter()).all(|(one, other)| one.is_same(scratch, other))
    }

    pub fn add(&mut self, scratch: Scratch<'a>, state: &'a ShellState<'a>) {
        if self.iter().any(|each| each.is_same(scratch, state))
            || scratch.charge(size_of_val(self.0) + 2 * ITEM_STEPS).is_err()
        {
            return;
        }
        let states = scratch.arena.alloc_slice_fill_with(self.0.len() + 1, |index| {
            self.0.get(index).copied().unwrap_or(state)
        });
        self.0 = states;
        if self.0.len() > MAX_STATES {
            self.widen(scratch);
        }
    }

    pub fn add_all(&mut self, scratch: Scratch<'a>, others: Self) {
        if self.0.is_empty() {
            *self = others;
        } else if !self.is_copy_of(others) {
            for state in others.iter() {
                self.add(scratch, state);
            }
        }
    }

    pub fn map(
        self,
        scratch: Scratch<'a>,
        change: impl Fn(&'a ShellState<'a>) -> &'a ShellState<'a>,
    ) -> Self {
        let mut changed = Self::default();
        for state in self.iter() {
            if scratch.charge(size_of_val(state)).is_err() {
                break;
            }
            changed.add(scratch, change(state));
        }
        changed
    }

    /// Trades detail for a bound: one state in place of all.
    pub fn widen(&mut self, scratch: Scratch<'a>) {
        if let Some(widened) = self.iter().reduce(|one, other| one.widened(scratch, other)) {
            *self = Self::only(scratch, widened);
        }
    }
}

impl<'a> ShellState<'a> {
    pub fn is_same(&self, scratch: Scratch<'a>, other: &Self) -> bool {
        if ptr::eq(self, other) || scratch.charge(ITEM_STEPS).is_err() {
            return true;
        }
        if self.cwd.len() != other.cwd.len() || self.variables.len() != other.variables.len() {
            return false;
        }
        scratch.charge(self.comparison_steps()).is_err() || self == other
    }

    /// The most that it costs to compare it with another.
    fn comparison_steps(&self) -> usize {
        let steps = |text: Text<'_>| ITEM_STEPS + text.len() / BYTES_PER_STEP;
        let mut total = steps(self.cwd);
        for directory in self.directory_stack {
            total += steps(*directory);
        }
        for variable in self.variables {
            total += steps(variable.name) + steps(variable.value.text);
        }
        for argument in self.arguments.into_iter().flatten() {
            total += steps(argument.text) + steps(argument.typed);
        }
        for function in self.functions {
            total += steps(function.name);
        }
        total
    }

    /// A state that knows only what both agree on.
    fn widened(&'a self, scratch: Scratch<'a>, other: &Self) -> &'a Self {
        // Each value is scanned, and each name is copied and sorted.
        if scratch.budget.is_empty()
            || scratch.charge(16 * (self.comparison_steps() + other.comparison_steps())).is_err()
        {
            return self;
        }
        let have_same_stack = self.directory_stack == other.directory_stack;
        scratch.arena.alloc(Self {
            cwd: if self.cwd == other.cwd { self.cwd } else { Text::UNKNOWN },
            directory_stack: if have_same_stack { self.directory_stack } else { &[] },
            variables: self.widened_variables(scratch, other),
            arguments: self.arguments.filter(|_| self.arguments == other.arguments),
            functions: self.widened_functions(scratch, other),
            has_lost_track_of_variables: self.has_lost_track_of_variables
                || other.has_lost_track_of_variables,
            input_is_replaced: self.input_is_replaced || other.input_is_replaced,
            globs: self.globs.or(other.globs),
        })
    }

    fn widened_variables(&self, scratch: Scratch<'a>, other: &Self) -> &'a [Variable<'a>] {
        let both = self.variables.iter().chain(other.variables).copied();
        let mut variables = List::from_iter_in(both, scratch.arena);
        // Of two with one name, one with an attribute is kept.
        variables.sort_by_key(|variable| (variable.name, !variable.has_attribute));
        variables.dedup_by_key(|variable| variable.name);
        for variable in &mut variables {
            let one = self.value(scratch, variable.name);
            let two = other.value(scratch, variable.name);
            if one != two {
                let are_numbers = is_number(&one) && is_number(&two);
                variable.value = Word {
                    typed: Text::default(),
                    is_download: one.is_download || two.is_download,
                    ..Word::unknown(if are_numbers { Unknown::Number } else { Unknown::Word })
                };
            }
        }
        variables.into_bump_slice()
    }

    fn widened_functions(&self, scratch: Scratch<'a>, other: &Self) -> &'a [Function<'a>] {
        let both = self.functions.iter().chain(other.functions).copied();
        let mut functions = List::from_iter_in(both, scratch.arena);
        functions.sort_by_key(|function| function.name);
        functions.dedup_by_key(|function| function.name);
        for Function { name, body } in &mut functions {
            if scratch.charge(self.lookup_steps(*name) + other.lookup_steps(*name)).is_err()
                || self.function(*name) != other.function(*name)
            {
                *body = None;
            }
        }
        functions.into_bump_slice()
    }
}

fn is_number(value: &Word<'_>) -> bool {
    value.text.encoded().iter().all(u8::is_ascii_digit)
        || *value == Word { typed: value.typed, ..Word::unknown(Unknown::Number) }
}

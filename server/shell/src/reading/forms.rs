//! What a command's words mean, for rules. A policy's patterns are read in the same way.

use std::{ptr, slice};

use bumpalo::collections::Vec as List;
use callgate_model::program::{CommandEffect, Programs};
use callgate_model::{Command, Form, Meaning, Operand, Scratch};

use super::{Reading, Readings};
use crate::programs::{self, Known};

/// Reads a command's words by the table, where `programs` are the operator's own rows.
///
/// The effect is that of the words alone: assignments and redirects are the caller's to judge.
pub fn meaning<'a>(
    scratch: Scratch<'a>,
    programs: Option<&'a Programs>,
    command: &Command<'a>,
) -> Meaning<'a> {
    // A command that is made from another, with other words, does not mean what that one does.
    if let Some(form) = command.only_form.filter(|form| ptr::eq(form.words, command.words)) {
        return Meaning { forms: slice::from_ref(form), is_partial: scratch.budget.is_empty() };
    }
    if command.words.is_empty() {
        return Meaning::default();
    }
    let found = programs::find(programs, command.name);
    let known = found.unwrap_or(Known::without_row(command.name));
    let mut readings = Readings::new(scratch, programs, known, command.words);
    let mut forms = List::with_capacity_in(1, scratch.arena);
    for reading in &mut readings {
        let mut form = reading.form(scratch, command);
        if found.is_none() {
            (form.row, form.effect, form.is_dry_run) = (None, None, false);
        }
        forms.push(form);
    }
    let is_partial = readings.has_more() || scratch.budget.is_empty();
    Meaning { forms: forms.into_bump_slice(), is_partial }
}

impl<'a> Reading<'a> {
    /// What this reading of a command's words comes to.
    pub fn form(&self, scratch: Scratch<'a>, command: &Command<'a>) -> Form<'a> {
        let (mut effect, is_dry_run) = self.effect(scratch);
        // Another file of the same name may do anything.
        let is_another_file = command.path() != command.name
            && command.path().contains_any(&['/', '\\'])
            && !command.is_system_program();
        if effect == Some(CommandEffect::Read) && is_another_file {
            effect = None;
        }
        let row_effect =
            self.row.behaviour(self.switched_on, |it| it.effect).max(self.least_effect);
        let (arena, (kind, last_words)) = (scratch.arena, self.last_operands);
        let mut operands =
            List::with_capacity_in(self.given_operands.len() + last_words.len(), arena);
        operands.extend_from_slice_copy(&self.given_operands);
        let first_at = command.words.len().saturating_sub(last_words.len());
        for (word, at) in last_words.iter().zip(first_at..) {
            operands.push(Operand { word, kind, may_be_value: false, is_past_options: true, at });
        }
        Form {
            words: command.words,
            program: self.program,
            subcommand: arena.alloc_slice_copy(&self.subcommand),
            typed_subcommand: arena.alloc_slice_copy(&self.typed_subcommand),
            subcommand_end: self.subcommand_end,
            drops_subcommand: self.drops_subcommand,
            row_effect,
            reads_by_itself: (row_effect == Some(CommandEffect::Read) || is_dry_run)
                && !self.writes_or_runs(is_dry_run),
            options: arena.alloc_slice_copy(&self.options),
            operands: operands.into_bump_slice(),
            row: Some(self.row),
            may_have_any_option: self.may_have_any_option,
            effect,
            is_dry_run,
        }
    }
}

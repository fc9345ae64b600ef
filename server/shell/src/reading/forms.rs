//! What a command's words mean, for rules. A policy's patterns are read in the same way.

use std::{ptr, slice};

use bumpalo::collections::Vec as List;
use callgate_model::program::{CommandEffect, Programs};
use callgate_model::{Command, Form, Meaning, Operand, Scratch};

use super::{Reading, each_reading};
use crate::programs::{self, Known};

/// Reads a command's words by the table, where `programs` are the operator's own rows.
///
/// The effect is that of the words alone: assignments and redirects are the caller's to judge.
pub fn meaning<'a>(
    scratch: Scratch<'a>,
    programs: Option<&'a Programs>,
    command: &Command<'a>,
) -> Meaning<'a> {
    match command.only_form {
        // A command that is made from another, with other words, does not mean what that one does.
        Some(form) if ptr::eq(form.words, command.words) => {
            Meaning { forms: slice::from_ref(form), is_partial: scratch.budget.is_empty() }
        }
        _ if command.words.is_empty() => Meaning::default(),
        _ => read_forms(scratch, programs, command),
    }
}

fn read_forms<'a>(
    scratch: Scratch<'a>,
    programs: Option<&'a Programs>,
    command: &Command<'a>,
) -> Meaning<'a> {
    let found = programs::find(programs, command.name);
    let known = found.unwrap_or_else(|| Known::without_row(command.name));
    let mut forms = List::with_capacity_in(1, scratch.arena);
    let is_whole = each_reading(scratch, programs, known, command.words, |reading| {
        let mut form = reading.form(scratch, command);
        if found.is_none() {
            (form.row, form.effect, form.is_dry_run) = (None, None, false);
        }
        forms.push(form);
    });
    Meaning { forms: forms.into_bump_slice(), is_partial: !is_whole || scratch.budget.is_empty() }
}

impl<'a> Reading<'a> {
    /// Its form, if the command has no other and the budget has paid for all of it.
    pub fn only_form(&self, scratch: Scratch<'a>, command: &Command<'a>) -> Option<&'a Form<'a>> {
        (self.is_only && !scratch.budget.is_empty())
            .then(|| &*scratch.arena.alloc_with(|| self.form(scratch, command)))
    }

    #[inline]
    fn form(&self, scratch: Scratch<'a>, command: &Command<'a>) -> Form<'a> {
        let row_effect =
            self.row.behaviour(self.switched_on, |it| it.effect).max(self.least_effect);
        // Another file of the same name may do anything.
        let may_do_more = self.effect == Some(CommandEffect::Read)
            && command.has_directory()
            && !command.is_system_program();
        Form {
            words: command.words,
            program: self.program,
            subcommand: self.subcommand,
            typed_subcommand: self.typed_subcommand,
            subcommand_end: self.subcommand_end,
            drops_subcommand: self.drops_subcommand,
            row_effect,
            reads_by_itself: (row_effect == Some(CommandEffect::Read) || self.is_dry_run)
                && !self.writes_or_runs(self.is_dry_run),
            options: self.options,
            operands: match self.last_operands {
                (_, []) => self.given_operands,
                _ => self.all_operands(scratch, command.words.len()),
            },
            row: Some(self.row),
            may_have_any_option: self.may_have_any_option,
            effect: self.effect.filter(|_| !may_do_more),
            is_dry_run: self.is_dry_run,
        }
    }

    #[cold]
    fn all_operands(&self, scratch: Scratch<'a>, word_count: usize) -> &'a [Operand<'a>] {
        let (kind, words) = self.last_operands;
        let mut all =
            List::with_capacity_in(self.given_operands.len() + words.len(), scratch.arena);
        all.extend_from_slice_copy(self.given_operands);
        for (word, at) in words.iter().zip(word_count.saturating_sub(words.len())..) {
            all.push(Operand { word, kind, may_be_value: false, is_past_options: true, at });
        }
        all.into_bump_slice()
    }
}

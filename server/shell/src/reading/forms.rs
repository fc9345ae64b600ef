//! What a command's words mean, for rules. A policy's patterns are read in the same way.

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
    if command.words.is_empty() {
        return Meaning::default();
    }
    let found = programs::find(programs, command.name);
    let known = found.unwrap_or(Known::without_row(command.name));
    let mut readings = Readings::new(scratch, programs, known, command.words);
    let mut forms = List::with_capacity_in(1, scratch.arena);
    for reading in &mut readings {
        let mut form = reading.into_form(scratch, command.words.len());
        if found.is_none() {
            (form.row, form.effect, form.is_dry_run) = (None, None, false);
        }
        // Another file of the same name may do anything.
        let has_directory = command.path().contains_any(&['/', '\\']);
        if form.effect == Some(CommandEffect::Read) && has_directory && !command.is_system_program()
        {
            form.effect = None;
        }
        forms.push(form);
    }
    let is_partial = readings.has_more() || scratch.budget.is_empty();
    Meaning { forms: forms.into_bump_slice(), is_partial }
}

impl<'a> Reading<'a> {
    fn into_form(mut self, scratch: Scratch<'a>, word_count: usize) -> Form<'a> {
        let (effect, is_dry_run) = self.effect(scratch);
        let writes_or_runs = self.writes_or_runs(is_dry_run);
        let row_effect =
            self.row.behaviour(self.switched_on, |it| it.effect).max(self.least_effect);
        let (kind, words) = self.last_operands;
        for (word, at) in words.iter().zip(word_count.saturating_sub(words.len())..) {
            let operand = Operand { word, kind, may_be_value: false, is_past_options: true, at };
            self.given_operands.push(operand);
        }
        Form {
            program: self.program,
            subcommand: self.subcommand.into_bump_slice(),
            typed_subcommand: self.typed_subcommand.into_bump_slice(),
            subcommand_end: self.subcommand_end,
            drops_subcommand: self.drops_subcommand,
            row_effect,
            reads_by_itself: (row_effect == Some(CommandEffect::Read) || is_dry_run)
                && !writes_or_runs,
            options: self.options.into_bump_slice(),
            operands: self.given_operands.into_bump_slice(),
            row: Some(self.row),
            may_have_any_option: self.may_have_any_option,
            effect,
            is_dry_run,
        }
    }
}

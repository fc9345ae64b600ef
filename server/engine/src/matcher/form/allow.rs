//! Matches a form as an allow does: by the same meaning, and no more.

use callgate_model::program::{CommandEffect, Kind, Style, Takes};
use callgate_model::{Budget, Command, Form, GivenOption};

use super::{FormPattern, OptionPattern, version};
use crate::matcher::Spellings;
use crate::matcher::phrase::may_split;

impl FormPattern {
    pub fn allows(&self, spelt: &Spellings<'_>) -> bool {
        let (command, budget) = (spelt.command, spelt.scratch().budget);
        if !self.is_sure
            || command.canonical_name != &*self.program
            || !self.is_run_by_same_name(command)
        {
            return false;
        }
        let Some(phrase) = spelt.sure_phrase() else { return false };
        let form = phrase.form;
        let has_words = self.words.alternatives().any(|it| it.matches_command(phrase.text, budget));
        // `pnpm run list` is a script, whatever `pnpm list` does.
        let is_lookalike =
            form.drops_subcommand && self.only_reads && form.effect != Some(CommandEffect::Read);
        has_words
            && !is_lookalike
            && form.subcommand.len() >= self.depth
            && self.covers_options(command, form, budget)
    }

    /// Whether its options make it a form that only reads, which a command leaves: by a further
    /// subcommand, as in `git remote -v add`, or by another option, as in `git branch -v -d`.
    pub fn is_left_by(&self, spelt: &Spellings<'_>) -> bool {
        if !self.only_reads || self.options().is_empty() {
            return false;
        }
        let only_selects = |option: &OptionPattern| {
            option.switch.as_ref().is_some_and(|switch| switch.changes_nothing())
        };
        // A file that is written can be allowed by itself.
        let must_only_read =
            !spelt.command.is_given_write && !self.options().iter().all(only_selects);
        spelt.meaning().forms.iter().any(|form| {
            if form.subcommand.len() > self.depth {
                return form.effect != Some(CommandEffect::Read);
            }
            let may_change = matches!(
                form.row_effect,
                Some(CommandEffect::Write | CommandEffect::Destroy | CommandEffect::Unknown)
            );
            must_only_read && may_change && !form.is_dry_run
        })
    }

    /// Whether its subcommand is the one that a command has.
    pub fn is_for_subcommand(&self, spelt: &Spellings<'_>) -> bool {
        let (clue, forms) = (self.clues().next(), spelt.meaning().forms);
        forms.iter().any(|form| {
            let mut rest = clue;
            let is_next = |name: &_| {
                let Some((word, after)) = rest.map(|it| it.split_word()) else { return false };
                rest = after;
                *name == word
            };
            form.program == &*self.program
                && form.subcommand.len() == self.depth
                && form.subcommand.iter().all(is_next)
        })
    }

    /// Another directory or version may hold another program.
    fn is_run_by_same_name(&self, command: &Command<'_>) -> bool {
        let Some((path, name)) = command.path().known().zip(command.name.known()) else {
            return false;
        };
        let is_bare = matches!(path.strip_prefix(name), Some("" | ".exe" | ".cmd"));
        let is_alias = version(name).is_empty()
            && version(self.written()).is_empty()
            && !self.written().contains(['/', '\\', '@'])
            && !(name.contains('-') && command.program.is_some_and(|row| row.dashed));
        path == self.written() || (is_bare && (name == self.written() || is_alias))
    }

    /// Whether it has each option of the pattern, and no other where the pattern has no star.
    fn covers_options(&self, command: &Command<'_>, form: &Form<'_>, budget: &Budget) -> bool {
        let steps = 64 * (1 + self.options().len()) * (1 + form.options.len());
        let named_operands = self.leading_words.saturating_sub(form.subcommand.len());
        let (named, others) = form.operands.split_at(named_operands.min(form.operands.len()));
        let words_end = named.last().map_or(form.subcommand_end, |last| last.at + 1);
        // Some programs take no option after an operand, and to others the order counts.
        let options_end = others.first().map_or(usize::MAX, |first| first.at);
        let is_ordered = form.row.is_none_or(|row| row.style == Style::Words);
        if budget.charge(steps).is_err()
            || command.words.iter().take(words_end).any(|word| word.text == "--")
        {
            return false;
        }
        let mut last_named = 0;
        for option in self.options() {
            let is_in_place = |given: &&GivenOption<'_>| {
                given.at < options_end || is_seen_through(given, command)
            };
            match form
                .options
                .iter()
                .filter(is_in_place)
                .find(|given| option.is_exactly(given, budget))
            {
                Some(given) => last_named = last_named.max(given.at),
                None => return false,
            }
        }
        form.options.iter().all(|given| {
            let Some(switch) = given.switch else {
                return self.is_open && given.at >= words_end && given.at > last_named;
            };
            if self
                .options()
                .iter()
                .any(|it| it.switch.as_ref().is_some_and(|own| own.is_same(switch)))
            {
                return self.options().iter().any(|option| option.is_exactly(given, budget));
            }
            if given.at < words_end {
                return is_seen_through(given, command);
            }
            self.is_open && (given.at > last_named || (switch.kind().is_none() && !is_ordered))
        })
    }
}

impl OptionPattern {
    fn is_exactly(&self, given: &GivenOption<'_>, budget: &Budget) -> bool {
        let Some((listed, own)) = self.switch.as_ref().zip(given.switch) else { return false };
        let has_value = match (&self.value, given.value) {
            (Some(pattern), Some(value)) => pattern.matches(value.text, budget),
            (None, Some(_)) => matches!(listed.takes, Takes::Value(_)),
            (pattern, None) => pattern.is_none(),
        };
        // An abbreviation may be an option that the table does not list.
        listed.is_same(own) && own.names.iter().any(|name| given.spelt == &**name) && has_value
    }
}

/// Whether an option changes nothing that an allow is about. The reader has said where a
/// directory is inside the workspace.
pub(in crate::matcher) fn is_seen_through(given: &GivenOption<'_>, command: &Command<'_>) -> bool {
    let is_one_word = given.value.is_none_or(|it| !it.is_glob && !may_split(&it));
    given.switch.is_some_and(|switch| switch.changes_nothing())
        && is_one_word
        && (given.kind() != Some(Kind::Directory) || given.at < command.first_operand)
}

//! Finds an option in a form of a command, by any of its spellings.

use callgate_model::program::{Kind, Switch, abbreviates};
use callgate_model::{Budget, Command, Form, GivenOption, Text, Word};

use super::Spellings;
use super::cursor::pass_steps;
use super::phrase::may_split;
use crate::pattern::{Alternative, Pattern};

/// What it costs to compare one option with a pattern's.
const OPTION_STEPS: usize = 96;

/// Whether a long flag may be cut short, as `--forc` for `--force`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Abbreviations {
    Count,
    DoNotCount,
}

/// The options of one form.
#[derive(Clone, Copy)]
pub(super) struct Flags<'f, 'a> {
    pub command: &'f Command<'a>,
    pub form: &'f Form<'a>,
    pub abbreviations: Abbreviations,
    pub budget: &'f Budget,
}

impl<'f, 'a> Flags<'f, 'a> {
    /// Those that are the option `flag`. The table's `switch` for it is looked up if it is not given.
    pub fn find(
        self,
        flag: Alternative<'f>,
        switch: Option<&'f Switch>,
    ) -> impl Iterator<Item = &'a GivenOption<'a>> + 'f {
        let steps = OPTION_STEPS * (1 + self.form.options.len()) + pass_steps(self.command);
        let options = if self.budget.charge(steps).is_ok() { self.form.options } else { &[] };
        let listed = switch.or_else(|| self.listed(flag));
        options.iter().filter(move |given| match (listed, given.switch) {
            (Some(listed), Some(own)) if listed.is_same(own) => true,
            // The same name may stand for another option in another row.
            (Some(_), Some(_)) if switch.is_some() && flag.literal().is_some() => false,
            _ => self.is_spelt(given, flag, listed),
        })
    }

    /// Whether the form has the flag in any spelling: `-rf` as `-r -f`, `--x` as `--x=1`.
    pub fn has(self, flag: Alternative<'f>, switch: Option<&'f Switch>) -> bool {
        if self.find(flag, switch).next().is_some() || self.is_in_refspec(flag) {
            return true;
        }
        let letters = flag.literal().and_then(|flag| flag.strip_prefix('-'));
        let letters = letters.filter(|rest| rest.len() > 1 && !rest.contains('-'));
        let has_letter = |letter| {
            let name = format!("-{letter}");
            self.find(Alternative::exactly(&name), None).next().is_some()
        };
        switch.or(self.listed(flag)).is_none()
            && letters.is_some_and(|it| it.chars().all(has_letter))
    }

    fn listed(self, flag: Alternative<'_>) -> Option<&'a Switch> {
        self.form.row?.option(Text::new(flag.literal()?))
    }

    fn is_spelt(
        self,
        given: &GivenOption<'a>,
        flag: Alternative<'_>,
        listed: Option<&Switch>,
    ) -> bool {
        let Some(word) = self.command.words.get(given.at).map(|word| word.text) else {
            return false;
        };
        let is_short_for = |name: &str| {
            self.abbreviations == Abbreviations::Count && abbreviates(given.spelt, name)
        };
        // In `-Dfoo=bar`, the unlisted `-D` may well have taken the rest.
        let is_believed = given.switch.is_some()
            || word.encoded().starts_with(given.spelt.encoded())
            || !word.starts_with("-")
            || word.encoded().iter().skip(1).all(u8::is_ascii_alphanumeric);
        if is_believed && given.names().any(|name| flag.matches(name, self.budget)) {
            return true;
        }
        let mut names =
            listed.iter().flat_map(|it| &it.names).map(|name| &**name).chain(flag.literal());
        let is_named = |name: &str| (is_believed && given.spelt == name) || is_short_for(name);
        if given.switch.is_none() && names.any(is_named) {
            return true;
        }
        // The whole word is looked at once, with its first letter.
        if !word.encoded().starts_with(given.spelt.encoded()) {
            return false;
        }
        let name = word.before_first(&['=']);
        // Go programs take `-force` and `--force` alike.
        let bare = flag.literal().map(|flag| flag.trim_start_matches('-'));
        (name.len() > 3 && bare.is_some_and(|bare| name.trim_start_matches(&['-']) == bare))
            || flag.matches(word, self.budget)
            || (name != word && flag.matches(name, self.budget))
            || flag.literal().is_some_and(|flag| self.has_value_in(given, flag))
    }

    /// Whether an option is the `--method=DELETE` that a rule spells as one word.
    fn has_value_in(self, given: &GivenOption<'a>, flag: &str) -> bool {
        let Some(((name, value), own)) = flag.split_once('=').zip(given.value) else {
            return false;
        };
        own.text == value && given.names().any(|own| own == name)
    }

    /// A refspec forces with `+`, and deletes when it has no source.
    fn is_in_refspec(self, flag: Alternative<'_>) -> bool {
        let mut refspecs = self.form.operands.iter().filter(|it| it.kind == Kind::Refspec);
        let start = match self.listed(flag).map_or(flag.prefix(), Switch::name) {
            "--force" => "+",
            "--delete" => ":",
            _ => return false,
        };
        refspecs.any(|it| it.word.text.starts_with(start) && it.word.text.len() > 1)
    }
}

/// Whether an unknown word of the command could be any flag. A quoted operand is taken not to be.
pub(super) fn may_supply_flag(command: &Command<'_>, form: &Form<'_>) -> bool {
    let is_vague = |given: &GivenOption<'_>| {
        given.value.is_some_and(|value| may_split(&value))
            || command
                .words
                .get(given.at)
                .is_some_and(|word| given.switch.is_none() && word.may_be_flag())
    };
    form.may_have_any_option
        && (form.options.iter().any(is_vague)
            || form.operands.iter().any(|it| !it.is_past_options && may_split(it.word)))
}

/// The words that a form passes on to a script or a command, up to any `--`.
pub(super) fn passed_on<'a>(spelt: &Spellings<'a>, form: &Form<'_>) -> &'a [Word<'a>] {
    let words = spelt.command.words;
    let Some(first) = form.operands.iter().find(|operand| operand.is_past_options) else {
        return &[];
    };
    let end = words.iter().position(|word| word.text == "--").unwrap_or(words.len());
    words.get(first.at..end).unwrap_or(&[])
}

/// Whether the command has the flag in any spelling, among its own or those that it passes on.
pub(super) fn has_flag(
    spelt: &Spellings<'_>,
    form: &Form<'_>,
    flag: &Pattern,
    abbreviations: Abbreviations,
) -> bool {
    let (scratch, command) = (spelt.scratch(), spelt.command);
    let has = |command, form| {
        let flags = Flags { command, form, abbreviations, budget: scratch.budget };
        flag.paid_alternatives(scratch.budget).any(|flag| flags.has(flag, None))
    };
    let rest = passed_on(spelt, form);
    if has(command, form) {
        return true;
    }
    if !rest.iter().any(Word::is_option) || scratch.charge(size_of_val(rest)).is_err() {
        return false;
    }
    // They are read as those of a program with no row.
    let words = scratch.arena.alloc_slice_copy(&[&[Word::default()], rest].concat());
    let other = scratch.arena.alloc(Command::new(scratch, words));
    callgate_shell::meaning(scratch, None, other).forms.iter().any(|form| has(other, form))
}

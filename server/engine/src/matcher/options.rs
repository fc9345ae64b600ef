//! Finds each use of one option in a form of a command, with its value.

use callgate_model::{Form, Word};
use smallvec::SmallVec;

use super::Spellings;
use super::flags::{Abbreviations, Flags, has_flag, passed_on};
use crate::pattern::{Alternative, Pattern, Syntax};

/// What a form has of one option.
pub(crate) struct FoundOption<'a> {
    pub uses: SmallVec<[OptionUse<'a>; 1]>,
    /// It is not among the form's own options, but a refspec or a word that is passed on amounts to it.
    pub is_implied: bool,
    /// An unknown word could be one more use of it.
    pub may_be_hidden: bool,
}

pub(crate) struct OptionUse<'a> {
    pub value: Option<Word<'a>>,
    /// The word after an option that the table does not list, which may be its value.
    pub next_word: Option<Word<'a>>,
    /// It is spelt by one of the option's names, and not cut short.
    pub is_exact: bool,
    /// It may be the value of the option before it, of which the table cannot tell.
    pub may_be_value: bool,
}

/// Looks for an option by any of its names.
pub(crate) fn find_option<'a>(
    spelt: &Spellings<'a>,
    form: &Form<'a>,
    name: &str,
) -> FoundOption<'a> {
    let (command, budget) = (spelt.command, spelt.scratch().budget);
    let flags = Flags { command, form, abbreviations: Abbreviations::Count, budget };
    let mut uses = SmallVec::new();
    for given in flags.find(Alternative::exactly(name), None) {
        let next = form.operands.binary_search_by_key(&(given.at + 1), |operand| operand.at);
        let next = next.ok().and_then(|index| form.operands.get(index));
        let is_spelt_out = given
            .switch
            .is_none_or(|switch| switch.names.iter().any(|listed| given.spelt == &**listed));
        let before = form.options.partition_point(|other| other.at < given.at).checked_sub(1);
        let follows_unlisted = before
            .and_then(|index| form.options.get(index))
            .is_some_and(|it| it.at + 1 == given.at && it.switch.is_none() && it.value.is_none());
        uses.push(OptionUse {
            may_be_value: follows_unlisted && form.row.is_some() && form.effect.is_none(),
            value: given.value,
            next_word: next.filter(|next| next.may_be_value).map(|next| *next.word),
            is_exact: is_spelt_out && given.names().any(|own| own == name),
        });
    }
    let is_implied = uses.is_empty() && {
        let flag = Pattern::of_text(name, Syntax::Exact, budget);
        has_flag(spelt, form, &flag, Abbreviations::Count)
    };
    let may_be_hidden =
        form.may_have_any_option || passed_on(spelt, form).iter().any(Word::may_be_flag);
    FoundOption { uses, is_implied, may_be_hidden }
}

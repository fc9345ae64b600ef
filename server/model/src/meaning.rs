//! What a command's words mean, however they are spelt.

use smallvec::SmallVec;

use crate::program::{CommandEffect, Kind, Program, Switch};
use crate::{Text, Word};

/// Every way to read a command's words. There are several where an option that the table does not
/// list may or may not take the next word, and so change the subcommand or what is run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Meaning<'a> {
    /// First the one in which no such option takes a word. None, if the command has no words.
    pub forms: &'a [Form<'a>],
    /// There were more ways than are followed, or than the budget paid for.
    pub is_partial: bool,
}

/// One way to read a command's words.
#[derive(Clone, Copy, Debug)]
pub struct Form<'a> {
    /// The words that it is a reading of.
    pub words: &'a [Word<'a>],
    /// The program's canonical name.
    pub program: Text<'a>,
    /// The canonical name of each subcommand that the table lists. Any other is an operand.
    pub subcommand: &'a [Text<'a>],
    /// The subcommand as it was typed.
    pub typed_subcommand: &'a [Text<'a>],
    /// The index of the command's first word after that.
    pub subcommand_end: usize,
    /// Some of it means no more than its program does, as the `run` of `pnpm run`.
    pub drops_subcommand: bool,
    /// In order, with each letter of a bundle by itself.
    pub options: &'a [GivenOption<'a>],
    /// In order. The words of a command that it runs are among them.
    pub operands: &'a [Operand<'a>],
    /// The row of its last subcommand, or else of its program, if the table has one.
    pub row: Option<&'a Program>,
    /// An unknown word stands where it could be any option.
    pub may_have_any_option: bool,
    /// What it does at worst, if the table says. Never [`CommandEffect::Unknown`].
    pub effect: Option<CommandEffect>,
    /// What its row says of these options and operands, whatever files and commands they name.
    pub row_effect: Option<CommandEffect>,
    /// It only reads or is a dry run, and it is given nothing to write or to run.
    pub reads_by_itself: bool,
    /// It is sure only to say what it would do, or to print its help.
    pub is_dry_run: bool,
}

/// An option that a command is given.
#[derive(Clone, Copy, Debug)]
pub struct GivenOption<'a> {
    /// Its name as it is spelt, without any value.
    pub spelt: Text<'a>,
    /// What the table says of it, if it is listed.
    pub switch: Option<&'a Switch>,
    /// Its value, or the second of a pair.
    pub value: Option<Word<'a>>,
    /// How many words of the subcommand stand before it.
    pub depth: usize,
    /// The index of the command's word that it is in.
    pub at: usize,
    /// The index of the word that its value is in.
    pub value_at: usize,
}

/// A word that is neither an option nor known to be an option's value.
#[derive(Clone, Copy, Debug)]
pub struct Operand<'a> {
    /// The word.
    pub word: &'a Word<'a>,
    /// What it stands for.
    pub kind: Kind,
    /// It follows an option that the table does not list, whose value it may be.
    pub may_be_value: bool,
    /// It stands after `--`, or wherever else options have ended.
    pub is_past_options: bool,
    /// Its index among the command's words.
    pub at: usize,
}

impl Meaning<'_> {
    /// The effect that every form has.
    pub fn effect(&self) -> Option<CommandEffect> {
        let effect = self.forms.first()?.effect;
        effect.filter(|_| !self.is_partial && self.forms.iter().all(|form| form.effect == effect))
    }

    /// Whether every form is a dry run.
    pub fn is_dry_run(&self) -> bool {
        !self.is_partial && !self.forms.is_empty() && self.forms.iter().all(|form| form.is_dry_run)
    }
}

impl Form<'_> {
    /// Whether each of its command's words is in it. Those of `find -exec` are not, for one.
    pub fn accounts_for(&self, words: &[Word<'_>]) -> bool {
        let mut places: SmallVec<[usize; 32]> = self.operands.iter().map(|it| it.at).collect();
        places.extend(self.options.iter().flat_map(|given| [given.at, given.value_at]));
        places.extend(0..self.subcommand_end);
        places.extend(words.iter().position(|word| word.text == "--"));
        places.sort_unstable();
        places.dedup();
        places.len() >= words.len()
    }
}

impl<'a> GivenOption<'a> {
    /// Its canonical name.
    pub fn name(&self) -> Text<'a> {
        self.switch.map_or(self.spelt, |switch| Text::new(switch.name()))
    }

    /// Every name that it answers to.
    pub fn names(&self) -> impl Iterator<Item = Text<'a>> + use<'a> {
        let listed = self.switch.into_iter().flat_map(|switch| &switch.names);
        [self.spelt].into_iter().chain(listed.map(|name| Text::new(name)))
    }

    /// The kind of its value, if the table gives it one.
    pub fn kind(&self) -> Option<Kind> {
        self.switch?.kind()
    }
}

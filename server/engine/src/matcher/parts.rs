//! Matches a command by its program, subcommand, tokens and flags.

use callgate_model::program::abbreviates;
use callgate_model::{Budget, Command, Text, Word};

use super::cursor::{Cursor, may_supply_flag, pass_steps};
use super::line::{LinePattern, risks};
use super::{Match, Spellings};
use crate::pattern::{Alternative, Glob, Pattern, Strictness};
use crate::rule::CommandFilter;

/// A [`CommandFilter`], compiled.
#[derive(Debug)]
pub(crate) struct PartsPattern {
    command: Option<LinePattern>,
    executable: Option<Pattern>,
    subcommand: Box<[Pattern]>,
    tokens: Box<[Pattern]>,
    more_tokens: bool,
    flags: Box<[Pattern]>,
    excluded_flags: Box<[Pattern]>,
    strictness: Strictness,
}

/// Whether a long flag may be cut short, as `--forc` for `--force`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Abbreviations {
    Count,
    DoNotCount,
}

impl PartsPattern {
    pub fn new(filter: &CommandFilter, strictness: Strictness, budget: &Budget) -> Self {
        let compile = |glob: &Glob| Pattern::new(glob, budget);
        Self {
            command: filter.command.as_ref().map(|glob| LinePattern::new(glob, strictness, budget)),
            executable: filter.executable.as_ref().map(compile),
            subcommand: filter.subcommand.iter().map(compile).collect(),
            tokens: filter.tokens.iter().map(compile).collect(),
            more_tokens: filter.more_tokens,
            flags: filter.flags.iter().map(compile).collect(),
            excluded_flags: filter.excluded_flags.iter().map(compile).collect(),
            strictness,
        }
    }

    pub(super) fn required_patterns(&self) -> Vec<Vec<Alternative<'_>>> {
        let words = self.executable.iter().chain(&self.subcommand).chain(&self.tokens);
        let command = self.command.iter().map(|line| line.alternatives().collect());
        words.map(|pattern| pattern.alternatives().collect()).chain(command).collect()
    }

    /// The programs that it can match, with an empty name for any.
    pub(super) fn programs(&self) -> Vec<&str> {
        match (self.program_patterns().next(), &self.command) {
            (Some(program), _) => {
                program.alternatives().map(|each| each.literal().unwrap_or("")).collect()
            }
            (None, Some(line)) => line.programs().collect(),
            (None, None) => vec![""],
        }
    }

    pub fn matches(&self, spelt: &Spellings<'_>) -> Match {
        let budget = spelt.scratch().budget;
        let by_parts = match self.strictness {
            Strictness::Generous => self.restricts(spelt.command, budget),
            Strictness::Strict => {
                (self.allows(spelt.command, budget) || self.allows_through_wrapper(spelt)).into()
            }
        };
        match &self.command {
            Some(line) if by_parts != Match::No => by_parts.min(line.matches(spelt)),
            _ => by_parts,
        }
    }

    fn program_patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.executable.iter().chain(self.tokens.first())
    }

    /// The tokens after the program, if it has any tokens.
    fn later_tokens(&self) -> Option<&[Pattern]> {
        self.tokens.split_first().map(|(_, later)| later)
    }

    fn allows(&self, command: &Command<'_>, budget: &Budget) -> bool {
        if !self.program_patterns().all(|program| program.matches(command.path(), budget))
            || budget.charge(pass_steps(command)).is_err()
        {
            return false;
        }
        // Only a pattern for the whole command can spell out an assignment.
        let has_risk =
            risks(command).next().is_some() || command.risky_assignments().next().is_some();
        if has_risk && self.command.is_none() {
            return false;
        }
        let starts_with = |patterns: &[Pattern], words: &[Word<'_>]| {
            words.len() >= patterns.len()
                && patterns
                    .iter()
                    .zip(words)
                    .all(|(pattern, word)| pattern.matches(word.text, budget))
        };
        let has_tokens = |patterns: &[Pattern], words: &[Word<'_>]| {
            let (tokens, _) =
                words.split_at(words.iter().take_while(|word| !ends_tokens(word)).count());
            starts_with(patterns, tokens) && (self.more_tokens || tokens.len() == patterns.len())
        };
        let operands =
            [command.arguments(), command.words.get(command.first_operand..).unwrap_or(&[])];
        operands.iter().any(|words| starts_with(&self.subcommand, words))
            && self
                .later_tokens()
                .is_none_or(|tokens| operands.iter().any(|words| has_tokens(tokens, words)))
            && self.flags.iter().all(|flag| has_exact_flag(command, flag, budget))
            && self.surely_lacks_excluded_flags(command, budget)
    }

    fn surely_lacks_excluded_flags(&self, command: &Command<'_>, budget: &Budget) -> bool {
        if self.excluded_flags.is_empty() {
            return true;
        }
        let may_be_any = may_supply_flag(command)
            || command.flags().any(|(word, is_value)| !is_value && word.may_be_flag());
        let has = |flag| has_flag(command, flag, Abbreviations::Count, budget);
        !may_be_any && !self.excluded_flags.iter().any(has)
    }

    /// Whether it allows a wrapper of the command, and one of its words is the command's program.
    fn allows_through_wrapper(&self, spelt: &Spellings<'_>) -> bool {
        let (command, budget) = (spelt.command, spelt.scratch().budget);
        if !spelt.wrappers().iter().any(|wrapper| self.allows(wrapper.command, budget)) {
            return false;
        }
        if let Some(line) = &self.command {
            return line.allows_through_wrapper(spelt);
        }
        let words = self.subcommand.iter().chain(self.tokens.iter().skip(1));
        let mut literals =
            words.flat_map(|word| word.paid_alternatives(budget)).filter_map(Alternative::literal);
        command.risky_assignments().next().is_none() && literals.any(|word| command.path() == word)
    }

    /// Whether a deny would take the command's program for its own.
    pub fn is_for_program(&self, command: &Command<'_>, budget: &Budget) -> bool {
        self.program_patterns().all(|program| {
            program.matches(command.name, budget)
                || (command.path() != command.name && program.matches(command.path(), budget))
        })
    }

    fn restricts(&self, command: &Command<'_>, budget: &Budget) -> Match {
        if !self.is_for_program(command, budget) {
            return Match::No;
        }
        let mut leads = leading(command, &self.subcommand, true, budget);
        if let Some(tokens) = self.later_tokens() {
            leads = leads.min(leading(command, tokens, self.more_tokens, budget));
        }
        let is_excluded = |flag| has_flag(command, flag, Abbreviations::DoNotCount, budget);
        if leads == Match::No || self.excluded_flags.iter().any(is_excluded) {
            return Match::No;
        }
        if leads == Match::Doubt
            || self.flags.iter().all(|flag| has_flag(command, flag, Abbreviations::Count, budget))
        {
            return leads;
        }
        if may_supply_flag(command) { Match::Doubt } else { Match::No }
    }
}

/// Whether the words after the program start with these, with any options before each.
fn leading(
    command: &Command<'_>,
    patterns: &[Pattern],
    more_may_follow: bool,
    budget: &Budget,
) -> Match {
    let mut cursor = Cursor::new(command);
    for pattern in patterns {
        if cursor.is_finished() || budget.charge(pass_steps(command)).is_err() {
            break;
        }
        cursor = cursor.past_options().past_word(|word| word_matches(pattern, word, budget));
    }
    let ends_here = |at: usize| match command.words.get(at) {
        _ if more_may_follow => Match::Yes,
        Some(word) if word.may_be_flag() => Match::Doubt,
        next => next.is_none_or(ends_tokens).into(),
    };
    let floor = if cursor.is_doubtful() { Match::Doubt } else { Match::No };
    cursor.places().map(ends_here).fold(floor, Match::max)
}

fn word_matches(pattern: &Pattern, word: &Word<'_>, budget: &Budget) -> Match {
    if pattern.matches(word.text, budget) {
        return Match::Yes;
    }
    let may_be = |each: Alternative<'_>| {
        budget.charge(2 * word.text.len()).is_ok() && word.may_be(each.prefix())
    };
    let is_vague = !word.is_known() || word.is_glob;
    if is_vague && pattern.paid_alternatives(budget).any(may_be) { Match::Doubt } else { Match::No }
}

fn ends_tokens(word: &Word<'_>) -> bool {
    word.text.starts_with_any(&['-', '/', '~'])
        || word.typed.starts_with("~")
        || word.text.starts_with("./")
        || word.text.starts_with("../")
}

/// The command's flags, without the values that only look like flags.
fn own_flags<'a>(command: &Command<'a>) -> impl Iterator<Item = Text<'a>> + use<'a> {
    command.flags().filter(|(_, is_value)| !is_value).map(|(word, _)| word.text)
}

fn has_exact_flag(command: &Command<'_>, flag: &Pattern, budget: &Budget) -> bool {
    budget.charge(pass_steps(command)).is_ok()
        && own_flags(command).any(|word| flag.matches(word, budget))
}

/// Whether the command has the flag in any spelling: `-rf` as `-r -f`, `--x` as `--x=1`.
fn has_flag(
    command: &Command<'_>,
    flag: &Pattern,
    abbreviations: Abbreviations,
    budget: &Budget,
) -> bool {
    let pay = || budget.charge(pass_steps(command)).is_ok();
    // Each letter of a bundle is looked up in the program table.
    let has_letter = |letter| {
        budget.charge(32 * command.text.len()).is_ok()
            && pay()
            && command.letters().any(|it| it == letter)
    };
    flag.paid_alternatives(budget).any(|flag| {
        let literal = flag.literal().unwrap_or("");
        let bare = literal.trim_start_matches('-');
        let is_spelt = |word: Text<'_>| {
            let name = word.before_first(&['=']);
            // Go programs take `-force` and `--force` alike.
            let is_same = name.len() > 3 && name.trim_start_matches(&['-']) == bare;
            is_same
                || flag.matches(word, budget)
                || (name != word && flag.matches(name, budget))
                || (abbreviations == Abbreviations::Count && abbreviates(name, literal))
        };
        let letters =
            literal.strip_prefix('-').filter(|rest| !rest.is_empty() && !rest.contains('-'));
        (pay() && own_flags(command).any(is_spelt))
            || letters.is_some_and(|letters| letters.chars().all(has_letter))
    })
}

//! Matches a command by its program, subcommand, tokens and flags.

use super::Match;
use super::cursor::{Cursor, may_supply_flag};
use super::line::Line;
use crate::pattern::{Alternative, Pattern, Reading};
use crate::rule::{CommandFilter, Glob};
use crate::shell::{Arg, Command, abbreviates};

#[derive(Debug)]
pub(crate) struct Parts {
    command: Option<Line>,
    executable: Option<Pattern>,
    subcommand: Box<[Pattern]>,
    tokens: Box<[Pattern]>,
    more_tokens: bool,
    flags: Box<[Pattern]>,
    excluded_flags: Box<[Pattern]>,
    reading: Reading,
}

impl Parts {
    pub fn new(filter: &CommandFilter, reading: Reading) -> Self {
        let all = |globs: &[Glob]| globs.iter().map(Pattern::new).collect();
        Self {
            command: filter.command.as_ref().map(|glob| Line::new(glob, reading)),
            executable: filter.executable.as_ref().map(Pattern::new),
            subcommand: all(&filter.subcommand),
            tokens: all(&filter.tokens),
            more_tokens: filter.more_tokens,
            flags: all(&filter.flags),
            excluded_flags: all(&filter.excluded_flags),
            reading,
        }
    }

    pub(super) fn musts(&self) -> Vec<Vec<Alternative<'_>>> {
        let words = self.executable.iter().chain(&self.subcommand).chain(&self.tokens);
        let command = self.command.iter().map(|line| line.alternatives().collect());
        words.map(|pattern| pattern.alternatives().collect()).chain(command).collect()
    }

    /// The programs that it can match, with an empty name for any.
    pub fn programs(&self) -> Vec<&str> {
        match self.executable.as_ref().or(self.tokens.first()) {
            Some(program) => {
                program.alternatives().map(|each| each.literal().unwrap_or_default()).collect()
            }
            None => self.command.as_ref().map_or(vec![""], |line| line.programs().collect()),
        }
    }

    pub fn matches(&self, command: &Command<'_>) -> Match {
        let by_parts = match self.reading {
            Reading::Generous => self.restricts(command),
            Reading::Strict => (self.allows(command) || self.covers(command)).into(),
        };
        match &self.command {
            Some(line) if by_parts != Match::No => by_parts.min(line.matches(command)),
            _ => by_parts,
        }
    }

    fn allows(&self, command: &Command<'_>) -> bool {
        let starts_with = |patterns: &[Pattern], words: &[Arg<'_>]| {
            words.len() >= patterns.len()
                && patterns.iter().zip(words).all(|(pattern, word)| pattern.matches(word.text))
        };
        let mut operands = [1, command.first_operand]
            .into_iter()
            .map(|at| command.words.get(at..).unwrap_or_default());
        let has_tokens = |words: &[Arg<'_>]| {
            let count = words.iter().take_while(|word| !ends_tokens(word)).count();
            let (tokens, patterns) =
                (words.get(..count).unwrap_or_default(), self.tokens.get(1..).unwrap_or_default());
            starts_with(patterns, tokens) && (self.more_tokens || count == patterns.len())
        };
        // Only a pattern for the whole command can spell out an assignment.
        let is_plain = self.command.is_some()
            || (command.spelt_out.is_empty() && command.weighty_assignments().next().is_none());
        let has = |flag: &Pattern| {
            command.flags().any(|(word, is_value)| !is_value && flag.matches(word.text))
        };
        self.executable
            .iter()
            .chain(self.tokens.first())
            .all(|program| program.matches(command.path()))
            && is_plain
            && operands.clone().any(|words| starts_with(&self.subcommand, words))
            && (self.tokens.is_empty() || operands.any(has_tokens))
            && self.flags.iter().all(has)
            && (self.excluded_flags.is_empty()
                || !command.flags().any(|(word, is_value)| {
                    word.may_be_flag() && (!is_value || may_supply_flag(command))
                }))
            && !self.excluded_flags.iter().any(|flag| has_flag(command, flag, true))
    }

    /// Whether it allows a wrapper of the command, and one of its words is the command's program.
    fn covers(&self, command: &Command<'_>) -> bool {
        let mut words = self
            .subcommand
            .iter()
            .chain(self.tokens.iter().skip(1))
            .flat_map(Pattern::alternatives);
        let mut spells_it_out = || match &self.command {
            Some(line) => line.alternatives().any(|each| line.covers(each, command)),
            None => {
                command.weighty_assignments().next().is_none()
                    && words.any(|word| word.literal() == Some(command.path()))
            }
        };
        command.wrappers().any(|wrapper| self.allows(wrapper)) && spells_it_out()
    }

    fn restricts(&self, command: &Command<'_>) -> Match {
        let is_program =
            |program: &Pattern| program.matches(command.name) || program.matches(command.path());
        if !self.executable.iter().chain(self.tokens.first()).all(is_program) {
            return Match::No;
        }
        let subcommand = leading(command, &self.subcommand, true);
        let tokens = self
            .tokens
            .get(1..)
            .map_or(Match::Yes, |rest| leading(command, rest, self.more_tokens));
        match subcommand.min(tokens) {
            Match::No => Match::No,
            _ if self.excluded_flags.iter().any(|flag| has_flag(command, flag, false)) => Match::No,
            Match::Doubt => Match::Doubt,
            Match::Yes if self.flags.iter().all(|flag| has_flag(command, flag, true)) => Match::Yes,
            Match::Yes if may_supply_flag(command) => Match::Doubt,
            Match::Yes => Match::No,
        }
    }
}

/// Whether the words after the program start with these, with any options before each.
fn leading(command: &Command<'_>, patterns: &[Pattern], more_may_follow: bool) -> Match {
    let cursor = patterns.iter().fold(Cursor::new(command), |cursor, pattern| {
        cursor.past_options().past_word(|word| match pattern.matches(word.text) {
            false if word.is_known() && !word.is_glob => Match::No,
            false if pattern.alternatives().any(|each| word.may_be(each.prefix())) => Match::Doubt,
            matches => matches.into(),
        })
    });
    let next = |at: usize| match command.words.get(at) {
        Some(word) if !more_may_follow && word.may_be_flag() => Match::Doubt,
        word => (more_may_follow || word.is_none_or(ends_tokens)).into(),
    };
    let floor = if cursor.is_doubtful() { Match::Doubt } else { Match::No };
    cursor.places().map(next).fold(floor, Match::max)
}

fn ends_tokens(word: &Arg<'_>) -> bool {
    word.text.starts_with(['-', '/', '~'])
        || word.typed.starts_with('~')
        || word.text.starts_with("./")
        || word.text.starts_with("../")
}

/// Whether the command has the flag in any spelling: `-rf` as `-r -f`, `--x` as `--x=1`.
fn has_flag(command: &Command<'_>, flag: &Pattern, abbreviated: bool) -> bool {
    let words = command.flags().filter(|(_, is_value)| !is_value).map(|(word, _)| word.text);
    let has_letter = |letter: char| {
        command.bundled_letters().contains(letter)
            || words.clone().any(|word| command.letters_of(word).contains(letter))
    };
    flag.alternatives().any(|flag| {
        let literal = flag.literal().unwrap_or_default();
        let letters =
            literal.strip_prefix('-').filter(|rest| !rest.is_empty() && !rest.contains('-'));
        let is_spelt = |word: &str| {
            let name = word.split('=').next().unwrap_or(word);
            // Go programs take `-force` and `--force` alike.
            let is_same =
                name.len() > 3 && name.trim_start_matches('-') == literal.trim_start_matches('-');
            flag.matches(word)
                || flag.matches(name)
                || is_same
                || (abbreviated && abbreviates(name, literal))
        };
        words.clone().any(is_spelt)
            || letters.is_some_and(|letters| letters.chars().all(has_letter))
    })
}

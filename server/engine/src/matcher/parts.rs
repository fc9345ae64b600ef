//! Matches a command by its program, subcommand, tokens and flags.

use callgate_model::program::{CommandEffect, Takes};
use callgate_model::{Budget, Command, Form, Text, Word};

use super::cursor::{Cursor, pass_steps};
use super::flags::{Abbreviations, has_flag, may_supply_flag, passed_on};
use super::form::{FormPattern, is_seen_through};
use super::initials::Initials;
use super::line::{LinePattern, risks};
use super::phrase::{Phrase, may_split};
use super::scripts::climbs;
use super::{Match, Reader, Spellings};
use crate::pattern::{Alternative, Glob, Pattern, Strictness, is_wildcard};
use crate::rule::CommandFilter;

/// How many of the subcommands that one rule's braces stand for are read by the table.
const MAX_SPELLINGS: usize = 256;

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
    must_only_read: bool,
    strictness: Strictness,
    /// It matches, or is in doubt of, only a phrase that has one of these.
    initials: Initials,
    /// The forms that it allows which only read.
    read_only_forms: Vec<FormPattern>,
}

impl PartsPattern {
    /// The filter as it is written.
    pub fn new(filter: &CommandFilter, reader: Reader<'_>) -> Self {
        let compile = |glob: &Glob| Pattern::new(glob, reader.budget);
        let this = Self {
            command: filter.command.as_ref().map(|glob| LinePattern::new(glob, reader)),
            executable: filter.executable.as_ref().map(compile),
            subcommand: filter.subcommand.iter().map(compile).collect(),
            tokens: filter.tokens.iter().map(compile).collect(),
            more_tokens: filter.more_tokens,
            flags: filter.flags.iter().map(compile).collect(),
            excluded_flags: filter.excluded_flags.iter().map(compile).collect(),
            must_only_read: filter.must_only_read,
            strictness: reader.strictness,
            initials: Initials::ANY,
            read_only_forms: Vec::new(),
        };
        this.with_initials()
    }

    fn with_initials(mut self) -> Self {
        if self.strictness == Strictness::Generous {
            self.initials = Initials::of_words(self.first_words());
        }
        self
    }

    /// That, and the same by the canonical names wherever it uses others, such as `npm i`.
    pub fn with_canonical_twins(filter: &CommandFilter, reader: Reader<'_>) -> Vec<Self> {
        let mut written = Self::new(filter, reader);
        let mut all = Vec::new();
        let flags = written.flags.iter().filter_map(|flag| flag.alternatives().next()?.literal());
        let flags: Vec<String> = flags.map(String::from).collect();
        for words in written.each_start(reader.budget) {
            if reader.strictness == Strictness::Strict {
                let forms = reader.read(&[&*words, &*flags].concat());
                written.read_only_forms.extend(forms.into_iter().filter(|form| form.only_reads));
            }
            let Some(canonical) = reader.canonical(&words) else { continue };
            let mut twin = Self::new(filter, reader);
            let mut patterns = canonical.iter().map(|word| Pattern::from_stand_ins(word));
            if twin.tokens.is_empty() {
                (twin.executable, twin.subcommand) = (patterns.next(), patterns.collect());
            } else {
                twin.tokens = patterns.collect();
            }
            if reader.strictness == Strictness::Generous || canonical.first() == words.first() {
                if reader.strictness == Strictness::Strict {
                    twin.read_only_forms = reader.read(&[&*canonical, &*flags].concat());
                }
                all.push(twin.with_initials());
            }
        }
        all.insert(0, written);
        all
    }

    /// Each program and subcommand that it stands for, as words with stand-ins for wildcards.
    fn each_start(&self, budget: &Budget) -> Vec<Vec<String>> {
        let words: Vec<&Pattern> = match (&self.executable, &*self.tokens) {
            (Some(program), []) => [program].into_iter().chain(&self.subcommand).collect(),
            (None, [_, ..]) if self.subcommand.is_empty() => self.tokens.iter().collect(),
            _ => return Vec::new(),
        };
        let mut starts = vec![Vec::new()];
        for word in words {
            let texts: Vec<_> =
                word.paid_alternatives(budget).filter_map(Alternative::with_stand_ins).collect();
            let longer = starts.iter().flat_map(|start: &Vec<String>| {
                texts
                    .iter()
                    .map(move |text| [start.as_slice(), std::slice::from_ref(text)].concat())
            });
            let paid = |words: &Vec<String>| {
                budget.charge(words.iter().map(|it| 64 + it.len()).sum()).is_ok()
            };
            starts = longer.take(MAX_SPELLINGS).take_while(paid).collect();
        }
        starts.retain(|words| {
            words.first().is_some_and(|it| !it.contains(is_wildcard) && !it.contains('/'))
        });
        starts
    }

    /// Whether what it allows of this command is a form that only reads.
    pub(super) fn only_reads(&self, spelt: &Spellings<'_>) -> bool {
        self.read_only_forms.iter().any(|form| form.only_reads && form.is_for_subcommand(spelt))
            || self.command.as_ref().is_some_and(|line| line.only_reads(spelt))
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

    /// As a deny it is about only a phrase that starts with one of these, if it says.
    pub(super) fn first_words(&self) -> Option<Vec<&str>> {
        let first = self.subcommand.first().or(self.tokens.get(1))?;
        first.alternatives().map(Alternative::literal).collect()
    }

    #[inline]
    pub fn matches(&self, spelt: &Spellings<'_>) -> Match {
        if !self.initials.may_meet(|| spelt.initials_of_phrases()) {
            return Match::No;
        }
        self.matches_by_any_path(spelt)
    }

    fn matches_by_any_path(&self, spelt: &Spellings<'_>) -> Match {
        let others = spelt.by_other_paths().iter();
        let by_parts = match self.strictness {
            Strictness::Generous => others
                .map(|(other, _)| self.restricts(other))
                .fold(self.restricts(spelt), Match::max),
            Strictness::Strict => {
                let mut sure = others.filter(|(_, is_sure)| *is_sure).map(|(other, _)| other);
                (self.allows(spelt)
                    || self.allows_through_wrapper(spelt)
                    || sure.any(|other| self.allows(other)))
                .into()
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

    fn allows(&self, spelt: &Spellings<'_>) -> bool {
        let (command, budget) = (spelt.command, spelt.scratch().budget);
        if !self.program_patterns().all(|program| program.matches(command.path(), budget))
            || budget.charge(pass_steps(command)).is_err()
        {
            return false;
        }
        // Only a pattern for the whole command can spell out an assignment.
        let has_risk =
            risks(command).next().is_some() || command.risky_assignments().next().is_some();
        let mut globs = self.subcommand.iter().chain(&self.tokens).flat_map(Pattern::alternatives);
        if (has_risk && self.command.is_none()) || globs.any(|glob| climbs(glob, command, budget)) {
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
        let is_covered = |words: &[Word<'_>]| {
            starts_with(&self.subcommand, words)
                && self.later_tokens().is_none_or(|tokens| has_tokens(tokens, words))
        };
        let has_words = is_covered(command.arguments())
            || command.words.get(command.first_operand..).is_some_and(is_covered)
            || canonical_arguments(spelt).is_some_and(|words| is_covered(&words));
        has_words
            && self.surely_has_its_flags(spelt)
            && (!self.must_only_read || spelt.meaning().effect() == Some(CommandEffect::Read))
    }

    /// Whether every form has each flag, by its name or another, and none can have an excluded one.
    fn surely_has_its_flags(&self, spelt: &Spellings<'_>) -> bool {
        if self.flags.is_empty() && self.excluded_flags.is_empty() {
            return true;
        }
        let (command, budget, meaning) = (spelt.command, spelt.scratch().budget, spelt.meaning());
        let has_exactly = |form: &Form<'_>, flag: &Pattern| {
            let passed_on = passed_on(spelt, form).iter().map(|word| word.text);
            let words =
                form.options.iter().filter_map(|given| Some(command.words.get(given.at)?.text));
            let listed = form.options.iter().filter(|it| {
                it.switch.is_some()
                    && (it.value.is_none()
                        || it.switch.is_some_and(|it| matches!(it.takes, Takes::Value(_))))
            });
            budget.charge(pass_steps(command)).is_ok()
                && words
                    .chain(passed_on)
                    .chain(listed.flat_map(|given| given.names()))
                    .any(|it| flag.matches(it, budget))
        };
        let may_have_excluded = |form: &Form<'_>| {
            form.may_have_any_option
                || passed_on(spelt, form).iter().any(Word::may_be_flag)
                || self
                    .excluded_flags
                    .iter()
                    .any(|flag| has_flag(spelt, form, flag, Abbreviations::Count))
        };
        !meaning.is_partial
            && meaning.forms.iter().all(|form| {
                self.flags.iter().all(|flag| has_exactly(form, flag))
                    && (self.excluded_flags.is_empty() || !may_have_excluded(form))
            })
    }

    /// Whether it allows a wrapper of the command, and one of its words is the command's program.
    fn allows_through_wrapper(&self, spelt: &Spellings<'_>) -> bool {
        let (command, budget) = (spelt.command, spelt.scratch().budget);
        if !spelt.wrappers().iter().any(|wrapper| self.allows(wrapper)) {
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
            let is_other = |name: Text<'_>| name != command.name && program.matches(name, budget);
            program.matches(command.name, budget)
                || is_other(command.path())
                || is_other(command.canonical_name)
        })
    }

    fn restricts(&self, spelt: &Spellings<'_>) -> Match {
        let (command, budget) = (spelt.command, spelt.scratch().budget);
        if !self.is_for_program(command, budget) {
            return Match::No;
        }
        let lists = [&self.subcommand, &self.tokens, &self.flags, &self.excluded_flags];
        if lists.iter().all(|list| list.is_empty()) {
            return Match::Yes;
        }
        let floor = if spelt.meaning().is_partial { Match::Doubt } else { Match::No };
        spelt
            .phrases()
            .iter()
            .map(|phrase| self.restricts_phrase(phrase, spelt))
            .fold(floor, Match::max)
    }

    fn restricts_phrase(&self, phrase: &Phrase<'_>, spelt: &Spellings<'_>) -> Match {
        let (command, form, budget) = (spelt.command, phrase.form, spelt.scratch().budget);
        let mut leads = leading(phrase, spelt, &self.subcommand).0;
        if let Some(tokens) = self.later_tokens() {
            let (found, cursor) = leading(phrase, spelt, tokens);
            let ends = cursor
                .places()
                .map(|place| ends_at(phrase, place))
                .fold(cursor.doubt(), Match::max);
            leads = leads.min(if self.more_tokens { found } else { ends });
        }
        let is_excluded = |flag| has_flag(spelt, form, flag, Abbreviations::DoNotCount);
        if leads == Match::No || budget.is_empty() || self.excluded_flags.iter().any(is_excluded) {
            return Match::No;
        }
        if leads == Match::Doubt
            || self.flags.iter().all(|flag| has_flag(spelt, form, flag, Abbreviations::Count))
        {
            return leads;
        }
        let may_pass_on = passed_on(spelt, form).iter().any(may_split);
        if may_supply_flag(command, form) || may_pass_on { Match::Doubt } else { Match::No }
    }
}

/// A command's arguments with the canonical subcommand first, if all before that changes nothing.
fn canonical_arguments<'a>(spelt: &Spellings<'a>) -> Option<Vec<Word<'a>>> {
    let command = spelt.command;
    command.program?.subcommands.as_ref()?;
    let Phrase { form, terms, .. } = *spelt.sure_phrase()?;
    let mut leading = form.options.iter().filter(|given| given.at < form.subcommand_end);
    let is_same = form.program == command.name && !form.drops_subcommand;
    if !is_same || !leading.all(|given| is_seen_through(given, command)) {
        return None;
    }
    let meant = form.subcommand.len()
        + form.operands.iter().filter(|it| it.at < form.subcommand_end).count();
    let rest = command.words.iter().skip(form.subcommand_end).copied();
    Some(terms.iter().take(meant).map(|term| term.word).chain(rest).collect())
}

/// Whether a phrase starts with these words, and the places after them.
fn leading<'p, 'a>(
    phrase: &'p Phrase<'a>,
    spelt: &Spellings<'_>,
    patterns: &[Pattern],
) -> (Match, Cursor<'p, 'a>) {
    let budget = spelt.scratch().budget;
    let mut cursor = Cursor::new(phrase);
    for pattern in patterns {
        if cursor.is_finished() || budget.charge(pass_steps(spelt.command)).is_err() {
            break;
        }
        cursor = cursor.past_skipped().past_word(|word| word_matches(pattern, word, budget));
    }
    (if cursor.places().next().is_some() { Match::Yes } else { cursor.doubt() }, cursor)
}

/// Whether a command's tokens end before the term at `place`: at a flag, a path, or its own end.
fn ends_at(phrase: &Phrase<'_>, place: usize) -> Match {
    let Some(term) = phrase.terms.get(place) else { return Match::Yes };
    let form = phrase.form;
    let operand_at = |place: usize| {
        let from_end = phrase.terms.len() - place;
        form.operands
            .len()
            .checked_sub(from_end)
            .and_then(|index| form.operands.get(index))
            .map(|it| it.at)
    };
    let last = place.checked_sub(1).and_then(operand_at).unwrap_or(form.subcommand_end - 1);
    if ends_tokens(&term.word) || operand_at(place).is_some_and(|at| at > last + 1) {
        return Match::Yes;
    }
    if term.may_be_option { Match::Doubt } else { Match::No }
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

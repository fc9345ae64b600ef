//! Matches a command by a pattern for the whole of it: as text, and by what it means.

use std::ops::BitOr;

use callgate_model::program::CommandEffect;
use callgate_model::text::is_name;
use callgate_model::{Assignment, Budget, Command, Form, Text, Unknown, Word};

use super::cursor::pass_steps;
use super::form::{FormPattern, Reader, words_of};
use super::initials::Initials;
use super::scripts::{climbs, moved_scripts, names_another_file};
use super::{Match, Spellings};
use crate::pattern::{Alternative, Glob, Pattern, Strictness, Syntax};

/// What it costs to see whether a form is for a command's program.
const FORM_STEPS: usize = 32;

/// A pattern for one simple command.
#[derive(Debug)]
pub(crate) struct LinePattern {
    /// The `NAME=value` words that it starts with, which match in any order.
    assignments: Box<[Pattern]>,
    words: Pattern,
    /// What those words mean.
    forms: Box<[FormPattern]>,
    /// It matches only a spelling that has one of these.
    initials_of_words: Initials,
    /// Its forms match, or are in doubt of, only a phrase that has one of these.
    initials_of_forms: Initials,
    pub(super) strictness: Strictness,
}

impl LinePattern {
    pub fn new(glob: &Glob, reader: Reader<'_>) -> Self {
        let Reader { strictness, budget, .. } = reader;
        let (written, mut forms) = (Self::as_written(glob, strictness, budget), Vec::new());
        for words in written.words.paid_alternatives(budget).filter_map(words_of) {
            forms.extend(reader.read(&words));
            // A script or a module is the same whatever runs it.
            if strictness == Strictness::Generous
                && let Some(handed) = reader.handed_over(&words)
            {
                forms.extend(reader.read(&handed));
            }
        }
        let mut this = Self { forms: forms.into(), ..written };
        this.initials_of_forms = Initials::of_words(this.first_words());
        let initials = this.words.alternatives().map(Initials::of_pattern);
        this.initials_of_words = initials.fold(Initials::NONE, BitOr::bitor);
        this
    }

    /// Whether an allow of `glob` covers a command by its text alone, so that what the pattern means
    /// need not be worked out. That may still take back what the command is given to write.
    pub fn plainly_allows(glob: &Glob, spelt: &Spellings<'_>) -> bool {
        // Its options may make it a form that only reads, which this command leaves. They are known
        // by their place, since those of `findstr /i` and `tar tf` have no dash.
        let word_count = glob.text.trim_end_matches(" *").split(' ').count();
        let may_leave = |form: &Form<'_>| {
            form.row.is_some()
                && form.effect != Some(CommandEffect::Read)
                && form.options.iter().any(|option| option.at < word_count)
        };
        let may_be_left = word_count > 1 && spelt.meaning().forms.iter().any(may_leave);
        !may_be_left
            && moved_scripts(spelt.command).is_empty()
            && Self::as_written(glob, Strictness::Strict, spelt.scratch().budget).covers(spelt)
    }

    /// The pattern as text, with no forms.
    fn as_written(glob: &Glob, strictness: Strictness, budget: &Budget) -> Self {
        let (mut assignments, mut rest) = (Vec::new(), glob.text.trim_matches(' '));
        while rest.split_once('=').is_some_and(|(name, _)| is_name(name)) {
            let space = unquoted(rest, glob.syntax).find(|&(_, byte)| byte == b' ');
            let (assignment, after) = rest.split_at(space.map_or(rest.len(), |(at, _)| at));
            assignments.push(Pattern::of_text(assignment, glob.syntax, budget));
            rest = after.trim_start();
        }
        // A deny of `NAME=*` is about every command that has it set.
        let words =
            if rest.is_empty() && strictness == Strictness::Generous && !assignments.is_empty() {
                Pattern::of_text("*", Syntax::Wildcard, budget)
            } else {
                Pattern::of_text(rest, glob.syntax, budget)
            };
        Self {
            assignments: assignments.into(),
            words,
            forms: Box::default(),
            initials_of_words: Initials::ANY,
            initials_of_forms: Initials::NONE,
            strictness,
        }
    }

    /// Whatever it matches has a spelling that one of these matches, or has the words of one.
    pub fn alternatives(&self) -> impl Iterator<Item = Alternative<'_>> {
        self.words.alternatives().chain(self.forms.iter().flat_map(FormPattern::clues))
    }

    /// The programs that it can match, with an empty name where a wildcard is part of one.
    pub fn programs(&self) -> impl Iterator<Item = &str> {
        let written = self.words.alternatives().map(|each| match each.split_word() {
            (program, Some(_)) => program,
            (_, None) => each.literal().unwrap_or(""),
        });
        written.chain(self.forms.iter().map(|form| &*form.program))
    }

    /// As a deny it is in doubt only of a phrase that starts with one of these, if it says.
    pub(super) fn first_words(&self) -> Option<Vec<&str>> {
        self.forms.iter().map(FormPattern::first_word).collect()
    }

    #[inline]
    pub fn matches(&self, spelt: &Spellings<'_>) -> Match {
        let may_match = self.initials_of_words.may_meet(|| spelt.initials_of_spellings())
            || self.initials_of_forms.may_meet(|| spelt.initials_of_phrases());
        if may_match { self.matches_by_any_path(spelt) } else { Match::No }
    }

    fn matches_by_any_path(&self, spelt: &Spellings<'_>) -> Match {
        let others = spelt.by_other_paths().iter();
        match self.strictness {
            Strictness::Strict => {
                let mut sure = others.filter(|(_, is_sure)| *is_sure).map(|(other, _)| other);
                let is_covered = self.covers(spelt) || self.allows_through_wrapper(spelt);
                let (command, budget) = (spelt.command, spelt.scratch().budget);
                let is_allowed =
                    is_covered && !names_another_file(self.alternatives(), command, budget);
                (is_allowed || sure.any(|other| self.covers(other))).into()
            }
            Strictness::Generous if self.has_its_assignments(spelt) => others
                .map(|(other, _)| self.restricts(other))
                .fold(self.restricts(spelt), Match::max),
            Strictness::Generous => Match::No,
        }
    }

    /// Whether what it allows of this command is a form that only reads.
    pub(super) fn only_reads(&self, spelt: &Spellings<'_>) -> bool {
        self.forms.iter().any(|form| form.only_reads && form.is_for_subcommand(spelt))
    }

    /// Matches as a deny does: by the text in any spelling, or by the meaning.
    fn restricts(&self, spelt: &Spellings<'_>) -> Match {
        let budget = spelt.scratch().budget;
        for pattern in self.words.paid_alternatives(budget) {
            let fits = |spelt: &Spellings<'_>| {
                let matches = |text| pattern.matches_command(text, budget);
                // One that starts with a wildcard names no program to be read by.
                spelt.all().iter().copied().any(matches)
                    || (pattern.starts_with_wildcard()
                        && spelt.with_canonical_start().is_some_and(matches))
            };
            if fits(spelt)
                && (!pattern.has_flag()
                    || spelt.without_options_in_prose().is_none_or(|it| fits(&it)))
            {
                return Match::Yes;
            }
        }
        let paid = self.forms.iter().take_while(|_| budget.charge(FORM_STEPS).is_ok());
        paid.map(|form| form.restricts(spelt)).fold(Match::No, Match::max)
    }

    /// Matches as an allow does.
    fn covers(&self, spelt: &Spellings<'_>) -> bool {
        let budget = spelt.scratch().budget;
        let mut alternatives = self.words.paid_alternatives(budget);
        if alternatives.any(|each| self.allows(each, spelt)) {
            return self.forms.is_empty() || !self.forms.iter().all(|form| form.is_left_by(spelt));
        }
        let mut paid = self.forms.iter().take_while(|_| budget.charge(FORM_STEPS).is_ok());
        paid.any(|form| form.allows(spelt) && !form.is_left_by(spelt))
            && self.words.paid_alternatives(budget).all(|each| self.leaves_no_risk(each, spelt))
    }

    /// Whether it allows a wrapper of the command, and spells the command out within it.
    pub(super) fn allows_through_wrapper(&self, spelt: &Spellings<'_>) -> bool {
        self.words
            .paid_alternatives(spelt.scratch().budget)
            .any(|each| self.allows_within(each, spelt))
    }

    fn has_its_assignments(&self, spelt: &Spellings<'_>) -> bool {
        let budget = spelt.scratch().budget;
        let is_set =
            |pattern| spelt.command.assignments.iter().any(|each| sets(pattern, each, budget));
        self.assignments.iter().all(is_set)
    }

    fn allows(&self, pattern: Alternative<'_>, spelt: &Spellings<'_>) -> bool {
        spelt.scratch().charge(pass_steps(spelt.command)).is_ok()
            && fits(pattern, spelt)
            && self.leaves_no_risk(pattern, spelt)
    }

    fn leaves_no_risk(&self, pattern: Alternative<'_>, spelt: &Spellings<'_>) -> bool {
        let (command, budget) = (spelt.command, spelt.scratch().budget);
        let is_spelt_out =
            |assignment| self.assignments.iter().any(|each| sets(each, assignment, budget));
        spells_out_risks(pattern, command, budget)
            && self.has_its_assignments(spelt)
            && command.risky_assignments().all(is_spelt_out)
    }

    fn allows_within(&self, pattern: Alternative<'_>, spelt: &Spellings<'_>) -> bool {
        let (command, budget) = (spelt.command, spelt.scratch().budget);
        let covers_command = |(tail, is_spelt_out): (Alternative<'_>, bool)| {
            is_spelt_out
                || tail.matches_command(command.text, budget)
                || spelt.typed().is_some_and(|typed| tail.matches_command(typed, budget))
        };
        let names_variable = |assignment: &Assignment<'_>| {
            let name = Text::concat(spelt.scratch(), [assignment.name, "=".into()]);
            assignment.is_harmless || pattern.holds(name, budget)
        };
        spelt.wrappers().iter().any(|wrapper| {
            let mut added = command.assignments.iter().skip(wrapper.command.assignments.len());
            !command.path().is_empty()
                && self.allows(pattern, wrapper)
                && pattern.holds(command.path(), budget)
                && pattern.tails_from(command.path()).any(covers_command)
                && added.all(names_variable)
                && spells_out_risks(pattern, command, budget)
        })
    }
}

/// Whether one of the spellings that an allow believes matches.
fn fits(pattern: Alternative<'_>, spelt: &Spellings<'_>) -> bool {
    let (command, budget) = (spelt.command, spelt.scratch().budget);
    let matches = |text: Option<Text<'_>>| {
        text.is_some_and(|text| !text.is_empty() && pattern.matches_command(text, budget))
    };
    // Without its quotes, `"a b"` would pass for the program `a`.
    if command.path().has_whitespace() {
        return matches(spelt.typed()) && means_typed_text(pattern, command);
    }
    if pattern.matches_command(command.text, budget) {
        return true;
    }
    let [plain, plain_typed] = spelt.without_leading_options();
    matches(plain)
        || (pattern.holds_any(b"~") && matches(spelt.with_tilde()))
        || ((matches(spelt.typed()) || matches(plain_typed)) && means_typed_text(pattern, command))
        || (pattern.holds_any(b"<>") && spelt.redirected().iter().any(|each| matches(Some(*each))))
}

/// Whether an allow that matches the typed text means it. What an unknown word expands to could be
/// anything, unless the pattern itself spells an expansion, or the quotes around one.
fn means_typed_text(pattern: Alternative<'_>, command: &Command<'_>) -> bool {
    let has_quotes = pattern.holds_any(b"\"");
    let is_quoted = |word: &Word<'_>| word.unknown < Unknown::Words && word.typed.starts_with("\"");
    pattern.holds_any(b"$`")
        || command.words.iter().all(|word| word.is_known() || (has_quotes && is_quoted(word)))
}

/// Whether the pattern holds, letter for letter, what no star of an allow may stand for.
fn spells_out_risks(pattern: Alternative<'_>, command: &Command<'_>, budget: &Budget) -> bool {
    risks(command).all(|risk| pattern.holds(risk, budget)) && !climbs(pattern, command, budget)
}

/// The variables that a command exports, and any `..` in its program: `scripts/*` does not cover
/// `scripts/../../anything`.
pub(super) fn risks<'a>(command: &Command<'a>) -> impl Iterator<Item = Text<'a>> + use<'a> {
    let has_directory = command.path().len() != command.name.len();
    let climbs = (has_directory && command.path().contains("/../")).then_some(Text::new("/../"));
    command.exports.iter().copied().chain(climbs)
}

fn sets(pattern: &Pattern, assignment: &Assignment<'_>, budget: &Budget) -> bool {
    pattern.matches(assignment.word.text, budget) || pattern.matches(assignment.word.typed, budget)
}

/// The bytes of a pattern that are not quoted, escaped or within a glob's brackets.
pub(super) fn unquoted(text: &str, syntax: Syntax) -> impl Iterator<Item = (usize, u8)> {
    let (mut closer, mut is_escaped) = (None, false);
    text.bytes().enumerate().filter(move |&(_, byte)| {
        match (closer, byte) {
            _ if is_escaped => is_escaped = false,
            (Some(end), _) => closer = closer.filter(|_| byte != end),
            (_, b'\\') => is_escaped = true,
            (_, b'\'' | b'"') => closer = Some(byte),
            (_, b'{') if syntax == Syntax::Glob => closer = Some(b'}'),
            (_, b'[') if syntax == Syntax::Glob => closer = Some(b']'),
            _ => return true,
        }
        false
    })
}

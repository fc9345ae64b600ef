//! Works out which `when` entries of a row hold, as its words go by.

use callgate_model::program::{Program, Switch, Test, When, fits};
use callgate_model::text::WILDCARDS;
use callgate_model::{GivenOption, Scratch, Text, Unknown, Word};

/// What it costs to put one word to one test, besides its text.
const TEST_STEPS: usize = 4;

/// How a test stands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Failed,
    /// An unknown word could pass it.
    MayPass,
    /// It has passed, but a later option may take that back.
    MayFail,
    Passed,
}

pub(super) struct Conditions<'a> {
    scratch: Scratch<'a>,
    when: &'a When,
    /// One for each test, or none while no word has been put to them.
    outcomes: &'a mut [Outcome],
    operand_count: usize,
    /// What [`Self::entries`] gives, unless an outcome has changed since.
    entries: Option<(u64, u64)>,
}

impl<'a> Conditions<'a> {
    /// Those of `row`, before any word.
    pub fn new(scratch: Scratch<'a>, row: &'a Program) -> Self {
        let entries = Some((0, 0));
        Self { scratch, when: &row.when, outcomes: &mut [], operand_count: 0, entries }
    }

    /// A bit for each entry that holds, and a bit for each that could turn out otherwise.
    #[inline]
    pub fn entries(&mut self) -> (u64, u64) {
        self.entries.unwrap_or_else(|| self.find_entries())
    }

    #[inline(never)]
    fn find_entries(&mut self) -> (u64, u64) {
        let (mut on, mut in_doubt) = (0, 0);
        for (index, entry) in self.when.entries.iter().enumerate() {
            let conditions = entry.conditions.iter();
            let least = conditions.filter_map(|it| self.outcomes.get(it.clone())?.iter().min());
            let outcome = least.max().copied().unwrap_or(Outcome::Failed);
            on |= u64::from(outcome >= Outcome::MayFail) << index;
            in_doubt |= u64::from(matches!(outcome, Outcome::MayPass | Outcome::MayFail)) << index;
        }
        *self.entries.insert((on, in_doubt))
    }

    pub fn see_options(&mut self, options: &[GivenOption<'a>]) {
        options.iter().for_each(|given| self.see_option(given));
    }

    #[inline]
    pub fn see_option(&mut self, given: &GivenOption<'a>) {
        let may_take_back = !self.outcomes.is_empty() && given.spelt.starts_with("--no-");
        if may_take_back || given.switch.is_some_and(|switch| self.when.may_be_about(switch)) {
            self.test_option(given);
        }
    }

    #[inline(never)]
    fn test_option(&mut self, given: &GivenOption<'a>) {
        let is = |switch: &Switch| given.switch.is_some_and(|own| own.is_same(switch));
        let (scratch, negated) =
            (self.scratch, given.spelt.strip_prefix("--no-").and_then(Text::known));
        self.update(|test, before| match test {
            Test::Given(switch) | Test::Value(switch, _)
                if negated.is_some_and(|name| negates(name, switch)) =>
            {
                before.min(Outcome::MayFail)
            }
            // As in `--dry-run=false`.
            Test::Given(switch) if is(switch) && switch.kind().is_none() => match given.value {
                Some(value) if value.text != "true" => Outcome::MayFail,
                _ => Outcome::Passed,
            },
            Test::Given(switch) if is(switch) => Outcome::Passed,
            Test::Value(switch, globs) if is(switch) => {
                let now = given.value.map_or(Outcome::Failed, |it| matches(scratch, globs, &it));
                // The last value usually wins, but those like `name=value` add up.
                let adds_up = globs.iter().any(|glob| glob.contains('='));
                now.max(if adds_up { before } else { before.min(Outcome::MayFail) })
            }
            _ => before,
        });
    }

    #[cold]
    pub fn see_any_option(&mut self) {
        self.update(|test, before| match test {
            Test::Given(_) | Test::Value(..) | Test::Dashes => before.max(Outcome::MayPass),
            Test::Operand(_) | Test::MoreOperandsThan(_) => before,
        });
    }

    #[inline]
    pub fn see_operand(&mut self, word: &Word<'a>) {
        if self.when.tests_operands {
            self.test_operand(word);
        }
    }

    #[inline(never)]
    fn test_operand(&mut self, word: &Word<'a>) {
        self.operand_count += 1;
        let (scratch, count) = (self.scratch, self.operand_count);
        let may_be_many = word.is_glob || word.unknown == Unknown::Words;
        self.update(|test, before| match test {
            Test::Operand(globs) => before.max(matches(scratch, globs, word)),
            Test::MoreOperandsThan(limit) if count > *limit => Outcome::Passed,
            Test::MoreOperandsThan(_) if may_be_many => Outcome::MayPass,
            _ => before,
        });
    }

    pub fn see_dashes(&mut self) {
        self.update(
            |test, before| if matches!(test, Test::Dashes) { Outcome::Passed } else { before },
        );
    }

    fn update(&mut self, next: impl Fn(&Test, Outcome) -> Outcome) {
        let count = self.when.tests.len();
        if count == 0 || self.scratch.charge(TEST_STEPS * count).is_err() {
            return;
        }
        if self.outcomes.is_empty() {
            self.outcomes = self.scratch.arena.alloc_slice_fill_copy(count, Outcome::Failed);
        }
        for (test, outcome) in self.when.tests.iter().zip(&mut *self.outcomes) {
            let after = next(test, *outcome);
            if after != *outcome {
                (*outcome, self.entries) = (after, None);
            }
        }
    }
}

/// Whether `--no-` and this name is the opposite of an option.
fn negates(name: &str, switch: &Switch) -> bool {
    let mut long_names = switch.names.iter().filter_map(|long| long.strip_prefix("--"));
    !name.is_empty() && long_names.any(|long| long.starts_with(name))
}

fn matches<'a>(scratch: Scratch<'a>, globs: &[Box<str>], word: &Word<'a>) -> Outcome {
    if scratch.charge(globs.len() * (TEST_STEPS + word.text.len())).is_err() {
        return Outcome::MayPass;
    }
    // As in `-o=json`.
    let text = word.text.strip_prefix("=").unwrap_or(word.text).folded(scratch);
    let filled = text.fill_gaps(scratch, "\u{FFFD}");
    if filled.known().is_some_and(|text| globs.iter().any(|glob| fits(glob, text))) {
        return Outcome::Passed;
    }
    if word.is_known() && !word.is_glob {
        return Outcome::Failed;
    }
    let wildcards = if word.is_glob { WILDCARDS } else { &[] };
    let start = text.before_first(wildcards).known_start();
    let may_fit = |glob: &str| match glob.split_once('*') {
        Some((prefix, _)) => prefix.starts_with(start) || start.starts_with(prefix),
        None => glob.starts_with(start),
    };
    if word.unknown == Unknown::Words || globs.iter().any(|glob| may_fit(glob)) {
        return Outcome::MayPass;
    }
    Outcome::Failed
}

//! Works out which `when` entries of a row hold, as its words go by.

use bumpalo::collections::Vec as List;
use callgate_model::program::{Program, Switch, Test, When, fits};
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
    /// One for each test.
    outcomes: List<'a, Outcome>,
    operand_count: usize,
    /// What [`Self::entries`] gives, unless an outcome has changed since.
    entries: Option<(u64, u64)>,
}

impl<'a> Conditions<'a> {
    /// Those of `row`, once it has seen `options`.
    pub fn new(scratch: Scratch<'a>, row: &'a Program, options: &[GivenOption<'a>]) -> Self {
        let mut outcomes = List::new_in(scratch.arena);
        outcomes.resize(row.when.tests.len(), Outcome::Failed);
        let entries = Some((0, 0));
        let mut this = Self { scratch, when: &row.when, outcomes, operand_count: 0, entries };
        for given in options {
            this.see_option(given);
        }
        this
    }

    /// A bit for each entry that holds, and a bit for each that could turn out otherwise.
    pub fn entries(&mut self) -> (u64, u64) {
        *self.entries.get_or_insert_with(|| {
            let (mut on, mut in_doubt) = (0, 0);
            for (index, entry) in self.when.entries.iter().enumerate() {
                let conditions = entry.conditions.iter();
                let least = conditions.filter_map(|it| self.outcomes.get(it.clone())?.iter().min());
                let outcome = least.max().copied().unwrap_or(Outcome::Failed);
                on |= u64::from(outcome >= Outcome::MayFail) << index;
                in_doubt |=
                    u64::from(matches!(outcome, Outcome::MayPass | Outcome::MayFail)) << index;
            }
            (on, in_doubt)
        })
    }

    pub fn see_option(&mut self, given: &GivenOption<'a>) {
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

    pub fn see_any_option(&mut self) {
        self.update(|test, before| match test {
            Test::Given(_) | Test::Value(..) | Test::Dashes => before.max(Outcome::MayPass),
            Test::Operand(_) | Test::MoreOperandsThan(_) => before,
        });
    }

    pub fn see_operand(&mut self, word: &Word<'a>) {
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
        if self.outcomes.is_empty()
            || self.scratch.charge(TEST_STEPS * self.outcomes.len()).is_err()
        {
            return;
        }
        for (test, outcome) in self.when.tests.iter().zip(&mut self.outcomes) {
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
    let wildcards: &[char] = if word.is_glob { &['*', '?', '['] } else { &[] };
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

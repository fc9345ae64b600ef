//! Patterns that are compiled when a call first needs them: those of paths when their rule is tried,
//! and each of a command when a call has a program that it may be about.
//!
//! To read a pattern by the program table costs far more than to match it, and a hook starts afresh
//! for each call. A pattern can be about a program only if its text mentions that program, or
//! another name that the table says leads to it. So a search of the text finds all that matter.

use std::sync::OnceLock;

use callgate_model::Budget;
use memchr::memmem;

use super::matchers::{self, Matchers};
use crate::matcher::{Matcher, Reader, SubjectKinds};
use crate::pattern::{PathPattern, Strictness, Syntax, compile_once};
use crate::rule::Filter;

/// The most that one reading of a pattern costs to compile in both ways, and each byte of it.
const READING_STEPS: usize = 8192;
const BYTE_STEPS: usize = 512;
/// Each option may double the readings of a pattern, up to this many times.
const MAX_DOUBLINGS: usize = 5;

#[derive(Debug, Default)]
pub(super) struct Deferred {
    /// A line for each pattern, in lower case.
    text: String,
    patterns: Vec<DeferredPattern>,
}

#[derive(Debug)]
struct DeferredPattern {
    /// Where its line starts.
    start: usize,
    filter: Filter,
    slots: Slots,
}

/// The patterns of paths in one test.
#[derive(Debug)]
pub(super) struct DeferredPaths {
    filters: Vec<Filter>,
    slots: Slots,
}

/// Where some filters are kept once they are compiled.
#[derive(Debug, Default)]
struct Slots {
    strict: OnceLock<Box<Matchers>>,
    generous: OnceLock<Box<Matchers>>,
}

/// The most that a filter can cost to compile. None if its text may not show its programs.
pub(super) fn most_steps(filter: &Filter) -> Option<usize> {
    let text = text_of(filter)?;
    let (mut options, mut is_in_program, mut previous) = (0, true, b' ');
    for byte in text.bytes() {
        match byte {
            b' ' if previous == b' ' => return None,
            b' ' => is_in_program = false,
            b'*' | b'?' | b'=' if is_in_program => return None,
            b'-' if previous == b' ' || previous == b'*' => options += 1,
            // Quotes could split a name, and operators join several commands.
            b'\'' | b'"' | b'|' | b'&' | b';' | ..b' ' | 0x80.. => return None,
            _ => {}
        }
        previous = byte;
    }
    Some((READING_STEPS + BYTE_STEPS * text.len()) << options.min(MAX_DOUBLINGS))
}

/// The text of a pattern for a whole command, or the name of a program that is all of a filter.
fn text_of(filter: &Filter) -> Option<&str> {
    match filter {
        Filter::Subject(glob) if glob.syntax == Syntax::Wildcard => Some(&glob.text),
        Filter::Command(parts) if parts.subcommand.is_empty() => {
            parts.executable.as_ref().filter(|it| it.is_literal()).map(|it| &*it.text)
        }
        _ => None,
    }
}

impl Deferred {
    /// Takes filters that have [`most_steps`]. None if there are none.
    pub fn new(filters: impl Iterator<Item = Filter>) -> Option<Self> {
        let mut this = Self::default();
        this.patterns.reserve_exact(filters.size_hint().1.unwrap_or(0));
        for filter in filters {
            let start = this.text.len();
            this.text.extend(text_of(&filter));
            this.text.push('\n');
            this.patterns.push(DeferredPattern { start, filter, slots: Slots::default() });
        }
        this.text.make_ascii_lowercase();
        (!this.patterns.is_empty()).then_some(this)
    }

    /// Whether one of the matchers that name this program passes `test`.
    pub fn any(
        &self,
        program: &str,
        strictness: Strictness,
        budget: &Budget,
        test: &mut dyn FnMut(&Matcher) -> bool,
    ) -> bool {
        let mut numbers = Vec::new();
        self.add_mentions(&program.to_ascii_lowercase(), strictness, &mut numbers);
        for name in callgate_shell::other_names(program) {
            self.add_mentions(name, strictness, &mut numbers);
        }
        numbers.sort_unstable();
        numbers.dedup();
        for pattern in numbers.into_iter().filter_map(|number| self.patterns.get(number)) {
            let filters = std::slice::from_ref(&pattern.filter);
            let compiled = pattern.slots.get(filters, SubjectKinds::COMMAND, strictness, budget);
            let Some(matchers) = compiled else { return false };
            if matchers.for_program(program).any(&mut *test) {
                return true;
            }
        }
        false
    }

    /// Adds the number of each pattern in which a name stands for a program, or may.
    fn add_mentions(&self, name: &str, strictness: Strictness, numbers: &mut Vec<usize>) {
        let (text, mut from) = (self.text.as_bytes(), 0);
        let finder = memmem::Finder::new(name);
        while let Some(found) = text.get(from..).and_then(|rest| finder.find(rest)) {
            let at = from + found;
            from = at + 1;
            // A version, a subcommand or `.exe` may follow a name, but no letter.
            if text.get(at + name.len()).is_some_and(u8::is_ascii_alphabetic) {
                continue;
            }
            let number = self.patterns.partition_point(|it| it.start <= at).saturating_sub(1);
            let before = self.patterns.get(number).and_then(|it| text.get(it.start..at));
            // Only a deny is also about a later word, such as the module of `python -m`.
            let is_later_word = before.is_some_and(|before| before.contains(&b' '));
            if strictness == Strictness::Generous || !is_later_word {
                numbers.push(number);
            }
        }
    }
}

impl DeferredPaths {
    /// Takes all of the filters, if the budget lets them wait.
    pub fn take(filters: &mut Vec<Filter>, budget: &Budget) -> Option<Self> {
        let waits = budget.puts_off(|| Self::most_steps(filters));
        waits.then(|| Self { filters: std::mem::take(filters), slots: Slots::default() })
    }

    /// The most that they can cost to compile in both ways.
    fn most_steps(filters: &[Filter]) -> Option<usize> {
        filters.iter().try_fold(0_usize, |sum, filter| {
            let Filter::Subject(glob) = filter else { return None };
            let one_way = PathPattern::most_steps(glob)?.checked_add(matchers::COMPILE_STEPS)?;
            sum.checked_add(one_way.checked_mul(2)?)
        })
    }

    pub fn compiled(&self, strictness: Strictness, budget: &Budget) -> Option<&Matchers> {
        self.slots.get(&self.filters, SubjectKinds::PATH, strictness, budget)
    }
}

impl Slots {
    /// The policy's budget has paid for this, so the call's does not. If they cannot be compiled
    /// after all, the call is held, since one might have been a deny.
    fn get(
        &self,
        filters: &[Filter],
        kinds: SubjectKinds,
        strictness: Strictness,
        call_budget: &Budget,
    ) -> Option<&Matchers> {
        let slot = match strictness {
            Strictness::Strict => &self.strict,
            Strictness::Generous => &self.generous,
        };
        let budget = &Budget::for_policy();
        let reader = Reader { programs: None, strictness, budget };
        let compiled =
            compile_once(slot, budget, || Box::new(Matchers::new(filters, kinds, reader)));
        if compiled.is_none() {
            let _ = call_budget.charge(usize::MAX);
        }
        compiled.map(|matchers| &**matchers)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::pattern::Glob;
    use crate::testing::seeded;

    const PROGRAMS: &str = "git git-reset GIT.exe /usr/bin/git podman docker docker-compose npm npx \
        pnpm yarn bun bunx uv uvx python python3 python3.13t pip3 pip3.11 node bash . source make \
        ./gradlew egrep gcc-13 eslint@9 tar find kubectl terragrunt sudo unlisted C:\\bin\\Git.EXE";
    const WORDS: &str = "* *--force push i run exec compose container ls x test -m -mpytest pytest \
        pip --module=ruff -c -f -abcdefgh --odd --odd=1 -- ./Build.sh bin/rails.exe setup.py p* ?";
    const PATH_PIECES: &str =
        "{ } , {,} {a,b} {a,{b,{c,d}}} {x} {a,b,c,d,e} / ~ .. * ** [,] \\ Src";

    fn filters() -> impl Strategy<Value = Filter> {
        let word = |list: &'static str| select(Vec::from_iter(list.split_whitespace()));
        (word(PROGRAMS), prop::collection::vec(word(WORDS), 0..8)).prop_map(|(program, words)| {
            let text = format!("{program} {}", words.join(" "));
            Filter::Subject(Glob::new(text.trim(), Syntax::Wildcard))
        })
    }

    proptest! {
        #![proptest_config(seeded(3000))]

        #[test]
        fn a_pattern_is_found_by_each_of_its_programs_and_costs_no_more_than_was_paid(
            filter in filters(),
        ) {
            let deferred = Deferred::new([filter.clone()].into_iter()).unwrap();
            let budget = &Budget::for_policy();
            for strictness in [Strictness::Strict, Strictness::Generous] {
                let reader = Reader { programs: None, strictness, budget };
                let filters = std::slice::from_ref(&filter);
                let matchers = Matchers::new(filters, SubjectKinds::COMMAND, reader);
                for program in matchers.all().flat_map(Matcher::programs) {
                    let is_found = deferred.any(program, strictness, budget, &mut |_| true);
                    prop_assert!(is_found, "{program} as {strictness:?}");
                }
            }
            prop_assert!(budget.spent() < most_steps(&filter).unwrap(), "{}", budget.spent());
        }

        #[test]
        fn paths_cost_no_more_than_was_paid(
            pieces in prop::collection::vec(select(Vec::from_iter(PATH_PIECES.split(' '))), 1..24),
        ) {
            let filters = [Filter::Subject(Glob::new(&pieces.concat(), Syntax::Glob))];
            let budget = &Budget::for_policy();
            for strictness in [Strictness::Strict, Strictness::Generous] {
                let reader = Reader { programs: None, strictness, budget };
                Matchers::new(&filters, SubjectKinds::PATH, reader);
            }
            prop_assert!(budget.spent() <= DeferredPaths::most_steps(&filters).unwrap());
        }
    }

    #[test]
    fn a_pattern_whose_text_may_hide_its_program_does_not_wait() {
        for text in ["* push", "g?t push", "A=1 git", "g'i't push", " git", "a | sh", "İ x"] {
            assert_eq!(most_steps(&Filter::Subject(Glob::new(text, Syntax::Wildcard))), None);
        }
    }
}

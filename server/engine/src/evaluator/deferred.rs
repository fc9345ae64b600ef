//! Patterns of commands, each compiled when a call first has a program that it may be about.
//!
//! To read a pattern by the program table costs far more than to match it, and a hook starts afresh
//! for each call. A pattern can be about a program only if its text mentions that program, or
//! another name that the table says leads to it. So a search of the text finds all that matter.

use std::sync::OnceLock;

use callgate_model::Budget;
use memchr::memmem;

use super::matchers::Matchers;
use crate::matcher::{Matcher, Reader, SubjectKinds};
use crate::pattern::{Strictness, Syntax, compile_once};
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
        for filter in filters {
            let start = this.text.len();
            this.text.extend(text_of(&filter));
            this.text.push('\n');
            let (strict, generous) = Default::default();
            this.patterns.push(DeferredPattern { start, filter, strict, generous });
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
            let Some(matchers) = pattern.compiled(strictness) else {
                // It might have been a deny, so the call is held.
                let _ = budget.charge(usize::MAX);
                return false;
            };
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

impl DeferredPattern {
    /// The policy's budget has paid for this, so the call's does not.
    fn compiled(&self, strictness: Strictness) -> Option<&Matchers> {
        let slot = match strictness {
            Strictness::Strict => &self.strict,
            Strictness::Generous => &self.generous,
        };
        let budget = &Budget::for_policy();
        let (filters, reader) =
            (std::slice::from_ref(&self.filter), Reader { programs: None, strictness, budget });
        let compile = || Box::new(Matchers::new(filters, SubjectKinds::COMMAND, reader));
        compile_once(slot, budget, compile).map(|matchers| &**matchers)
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
    }

    #[test]
    fn a_pattern_whose_text_may_hide_its_program_does_not_wait() {
        for text in ["* push", "g?t push", "A=1 git", "g'i't push", " git", "a | sh", "İ x"] {
            assert_eq!(most_steps(&Filter::Subject(Glob::new(text, Syntax::Wildcard))), None);
        }
    }
}

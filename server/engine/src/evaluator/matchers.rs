//! Matchers, filed so that a long list of programs costs no more than a short one.

use foldhash::HashMap;
use smallvec::SmallVec;

use crate::matcher::{Matcher, Reader, SubjectKinds};
use crate::rule::Filter;

/// What a matcher costs to keep, besides its patterns.
pub(super) const COMPILE_STEPS: usize = 400;

#[derive(Debug, Default)]
pub(super) struct Matchers {
    all: Vec<Matcher>,
    by_program: HashMap<Box<str>, SmallVec<[u32; 2]>>,
    for_any_program: Vec<u32>,
}

impl Matchers {
    /// If the budget runs out, it is not whole and must not be used.
    pub fn new(filters: &[Filter], kinds: SubjectKinds, reader: Reader<'_>) -> Self {
        let mut this = Self { all: Vec::with_capacity(filters.len()), ..Self::default() };
        for filter in filters {
            for matcher in Matcher::compile(filter, kinds, reader) {
                if reader.budget.charge(COMPILE_STEPS).is_err() {
                    return this;
                }
                this.file(matcher);
            }
        }
        this
    }

    fn file(&mut self, matcher: Matcher) {
        let number = self.all.len() as u32;
        let programs = matcher.programs();
        if programs.is_empty() || programs.contains(&"") {
            self.for_any_program.push(number);
        } else {
            for program in programs {
                let filed = self.by_program.entry(program.into()).or_default();
                if filed.last() != Some(&number) {
                    filed.push(number);
                }
            }
        }
        self.all.push(matcher);
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn all(&self) -> impl Iterator<Item = &Matcher> {
        self.all.iter()
    }

    /// Those that name this program.
    pub fn for_program(&self, program: &str) -> impl Iterator<Item = &Matcher> + use<'_> {
        self.numbered(self.by_program.get(program).map_or(&[], |numbers| numbers))
    }

    /// Those that name none, such as all on paths and URLs.
    pub fn for_any_program(&self) -> impl Iterator<Item = &Matcher> {
        self.numbered(&self.for_any_program)
    }

    fn numbered<'m>(&'m self, numbers: &'m [u32]) -> impl Iterator<Item = &'m Matcher> {
        numbers.iter().filter_map(|number| self.all.get(*number as usize))
    }
}

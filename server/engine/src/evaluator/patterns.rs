//! Matches a command, a URL or a path as the other formats do: strictly where a match loosens, and
//! through any spelling where it tightens.

use callgate_model::program::Programs;
use callgate_model::{Budget, Subject};
use foldhash::HashMap;
use smallvec::SmallVec;

use super::action::{Tried, takes_subcommand};
use crate::condition::{Condition, Field, Side, Test, Truth, Why};
use crate::matcher::{Match, Matcher, PreparedSubject, Reader, SubjectKinds};
use crate::pattern::{Glob, Strictness, Syntax};
use crate::rule::{CommandFilter, Filter};

/// What a matcher costs to keep, besides its patterns, and what it costs to try.
const COMPILE_STEPS: usize = 400;
const TRY_STEPS: usize = 64;

/// The patterns of one `is`.
#[derive(Debug)]
pub(super) struct Patterns {
    side: Side,
    /// They are subcommands of no program in particular, so they are not about `echo publish`.
    is_for_any_program: bool,
    pub strict: Matchers,
    pub generous: Matchers,
}

/// Matchers, filed so that a long list of programs costs no more than a short one.
#[derive(Debug, Default)]
pub(super) struct Matchers {
    all: Vec<Matcher>,
    by_program: HashMap<Box<str>, SmallVec<[u32; 2]>>,
    for_any_program: Vec<u32>,
}

impl Patterns {
    /// None if the field is tested as plain values are, or the test has no `is`. `programs` is the
    /// test of `command.program` that stands beside it.
    pub fn new(
        Condition { field, test }: &Condition,
        programs: Option<&Test>,
        side: Side,
        table: Option<&Programs>,
        budget: &Budget,
    ) -> Option<Self> {
        let mut filters = Vec::new();
        for glob in test.globs().take_while(|_| !budget.is_empty()) {
            match field {
                Field::Command | Field::Url | Field::FileRead | Field::FileWrite => {
                    filters.push(Filter::Subject(glob.clone()));
                }
                Field::Program => add_start(Some(glob), None, &mut filters, budget),
                // Only beside its program can a subcommand be known by its aliases.
                Field::Subcommand => match programs.filter(|it| it.globs().next().is_some()) {
                    Some(programs) => programs.globs().for_each(|program| {
                        add_start(Some(program), Some(glob), &mut filters, budget)
                    }),
                    None => add_start(None, Some(glob), &mut filters, budget),
                },
                _ => return None,
            }
        }
        let is_for_any_program = *field == Field::Subcommand && programs.is_none();
        Some(Self { is_for_any_program, ..Self::of_filters(&filters, field, side, table, budget)? })
    }

    pub fn of_filters(
        filters: &[Filter],
        field: &Field,
        side: Side,
        programs: Option<&Programs>,
        budget: &Budget,
    ) -> Option<Self> {
        let kinds = match field {
            _ if filters.is_empty() => return None,
            Field::Url => SubjectKinds { url: true, ..SubjectKinds::default() },
            Field::FileRead | Field::FileWrite => SubjectKinds::PATH,
            _ => SubjectKinds { command: true, ..SubjectKinds::default() },
        };
        let compile =
            |strictness| Matchers::new(filters, kinds, Reader { programs, strictness, budget });
        // A generous pattern that names no host, such as `http://**`, passes over what commands fetch.
        let needs_strict = side == Side::Loosens || kinds.url;
        Some(Self {
            side,
            is_for_any_program: false,
            strict: if needs_strict { compile(Strictness::Strict) } else { Matchers::default() },
            generous: compile(Strictness::Generous),
        })
    }

    pub fn truth<'a>(&self, tried: Tried<'_, '_>) -> Truth<Why<'a>> {
        let (prepared, loosens) = (tried.subject, self.side == Side::Loosens);
        if self.is_for_any_program && !prepared.spellings.as_ref().is_some_and(takes_subcommand) {
            return Truth::Fails;
        }
        // A gap in a host may hold a `/`, and an unknown path may be anywhere.
        let is_vague = match prepared.subject {
            Subject::Url(url) => !url.host.is_known(),
            Subject::Path(_, path) => !path.is_known,
            _ => false,
        };
        if is_vague && loosens {
            return Truth::Doubt(Why::UnknownWord);
        }
        if self.strict.best(prepared) == Match::Yes {
            return Truth::Holds;
        }
        match self.generous.best(prepared) {
            Match::Yes if !loosens => Truth::Holds,
            Match::Yes if tried.has_risky_assignment() => Truth::Doubt(Why::Assignment),
            Match::Yes => Truth::Doubt(Why::Spelling),
            Match::Doubt => Truth::Doubt(Why::UnknownWord),
            Match::No if is_vague && self.could_match(tried) => Truth::Doubt(Why::UnknownWord),
            // No matcher doubts a program with an unknown name, as such a command is held anyway.
            Match::No if tried.has_unknown_program() => Truth::Doubt(Why::UnknownWord),
            Match::No => Truth::Fails,
        }
    }

    /// Whether an unknown path could turn out to match.
    fn could_match(&self, tried: Tried<'_, '_>) -> bool {
        let Subject::Path(_, path) = tried.action.subject else { return false };
        let budget = tried.subject.context.scratch.budget;
        let could = |matcher: &Matcher| matches!(matcher, Matcher::Path(it) if it.could_match(path, budget));
        tried.is_one_sure_file() && self.generous.all.iter().any(could)
    }
}

impl Matchers {
    fn new(filters: &[Filter], kinds: SubjectKinds, reader: Reader<'_>) -> Self {
        let mut this = Self::default();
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

    fn best(&self, prepared: &PreparedSubject<'_>) -> Match {
        let mut best = Match::No;
        self.any(prepared, |matcher| {
            best = best.max(matcher.matches(prepared));
            best == Match::Yes
        });
        best
    }

    /// Whether one that matches passes `test`.
    pub fn any_match(
        &self,
        prepared: &PreparedSubject<'_>,
        test: impl Fn(&Matcher) -> bool,
    ) -> bool {
        self.any(prepared, |matcher| matcher.matches(prepared) == Match::Yes && test(matcher))
    }

    /// Whether one of those that could match passes `test`.
    fn any(&self, prepared: &PreparedSubject<'_>, mut test: impl FnMut(&Matcher) -> bool) -> bool {
        let budget = prepared.context.scratch.budget;
        let mut test = |matcher| budget.charge(TRY_STEPS).is_ok() && test(matcher);
        let Some(names) = plain_names(prepared) else { return self.all.iter().any(test) };
        let filed = names.into_iter().flatten().filter_map(|name| self.by_program.get(name));
        let numbers = filed.flatten().chain(&self.for_any_program);
        numbers.filter_map(|number| self.all.get(*number as usize)).any(&mut test)
    }
}

/// The name of a command that goes by no other but its canonical one, and that one if it differs.
fn plain_names<'s>(prepared: &PreparedSubject<'s>) -> Option<[Option<&'s str>; 2]> {
    let spelt = prepared.spellings.as_ref().filter(|spelt| spelt.has_plain_start())?;
    let command = spelt.command;
    if command.wrapper.is_some() || !command.scripts.is_empty() || command.name.has_whitespace() {
        return None;
    }
    let (name, canonical) = (command.name.known()?, command.canonical_name.known()?);
    Some([Some(name), (canonical != name).then_some(canonical)])
}

/// Adds the filters for commands that start with this program and this subcommand.
fn add_start(
    program: Option<&Glob>,
    subcommand: Option<&Glob>,
    filters: &mut Vec<Filter>,
    budget: &Budget,
) {
    let parts = Vec::from_iter(program.into_iter().chain(subcommand));
    let bytes: usize = parts.iter().map(|glob| glob.text.len()).sum();
    if budget.charge(COMPILE_STEPS + 64 * bytes).is_err() {
        return;
    }
    let words = subcommand.map_or(Vec::new(), words_of);
    filters.push(Filter::Command(Box::new(CommandFilter {
        executable: program.cloned(),
        subcommand: words,
        ..CommandFilter::default()
    })));
    // Only a pattern for a whole command knows a program by its aliases, such as `docker-compose`.
    let is_plain = |it: char| it.is_ascii_alphanumeric() || " -_".contains(it);
    if program.is_some() && parts.iter().all(|glob| glob.text.chars().all(is_plain)) {
        let start = Vec::from_iter(parts.iter().map(|glob| &*glob.text)).join(" ");
        filters.push(Filter::Subject(Glob::new(&format!("{start} *"), Syntax::Wildcard)));
    }
}

/// The words of a subcommand's pattern. Any more may follow, so a last ` *` adds nothing.
fn words_of(glob: &Glob) -> Vec<Glob> {
    let text = glob.text.strip_suffix(" *").unwrap_or(&glob.text);
    text.split_whitespace().map(|word| Glob::new(word, glob.syntax)).collect()
}

//! Matches a command, a URL or a path as the other formats do: strictly where a match loosens, and
//! through any spelling where it tightens.

use callgate_model::program::Programs;
use callgate_model::{Budget, Subject};

use super::action::{Tried, takes_subcommand};
use super::deferred::{Deferred, DeferredPaths, most_steps};
use super::matchers::Matchers;
use crate::condition::{Condition, Field, Side, Test, Truth, Why};
use crate::matcher::{Match, Matcher, PreparedSubject, Reader, Spellings, SubjectKinds};
use crate::pattern::{Glob, Strictness, Syntax};
use crate::rule::{CommandFilter, Filter};

/// What a filter costs to make, besides its bytes.
const COMPILE_STEPS: usize = 400;
/// What it costs to try a matcher, besides its patterns.
const TRY_STEPS: usize = 64;

/// The patterns of one `is`.
#[derive(Debug)]
pub(super) struct Patterns {
    side: Side,
    /// They are subcommands of no program in particular, so they are not about `echo publish`.
    is_for_any_program: bool,
    strict: Matchers,
    generous: Matchers,
    /// Those that are in neither, since their compiling was put off. A server has none.
    deferred: Option<Box<Deferred>>,
    deferred_paths: Option<Box<DeferredPaths>>,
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
        let mut filters = Vec::with_capacity(test.globs().count());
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
        Some(Self { is_for_any_program, ..Self::of_filters(filters, field, side, table, budget)? })
    }

    pub fn of_filters(
        mut filters: Vec<Filter>,
        field: &Field,
        side: Side,
        programs: Option<&Programs>,
        budget: &Budget,
    ) -> Option<Self> {
        let kinds = match field {
            _ if filters.is_empty() => return None,
            Field::Url => SubjectKinds { url: true, ..SubjectKinds::default() },
            Field::FileRead | Field::FileWrite => SubjectKinds::PATH,
            _ => SubjectKinds::COMMAND,
        };
        // Only the built-in table can say which programs a pattern may be about without reading it.
        let can_wait = kinds.command && programs.is_none();
        let waits = |filter: &mut Filter| can_wait && budget.puts_off(|| most_steps(filter));
        let deferred = Deferred::new(filters.extract_if(.., waits));
        let deferred_paths =
            kinds.path.then(|| DeferredPaths::take(&mut filters, budget)).flatten();
        let compile =
            |strictness| Matchers::new(&filters, kinds, Reader { programs, strictness, budget });
        // A generous pattern that names no host, such as `http://**`, passes over what commands fetch.
        let needs_strict = side == Side::Loosens || kinds.url;
        Some(Self {
            side,
            is_for_any_program: false,
            strict: if needs_strict { compile(Strictness::Strict) } else { Matchers::default() },
            generous: compile(Strictness::Generous),
            deferred: deferred.map(Box::new),
            deferred_paths: deferred_paths.map(Box::new),
        })
    }

    /// Whether to try them may first take compiling some.
    pub fn are_deferred(&self) -> bool {
        self.deferred.is_some()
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
        if self.best(Strictness::Strict, prepared) == Match::Yes {
            return Truth::Holds;
        }
        match self.best(Strictness::Generous, prepared) {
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
        tried.is_one_sure_file()
            && self.matchers(Strictness::Generous, budget).is_some_and(|it| it.all().any(could))
    }

    /// All but the deferred patterns of commands. None if the budget has run out.
    fn matchers(&self, strictness: Strictness, budget: &Budget) -> Option<&Matchers> {
        match (&self.deferred_paths, strictness) {
            (Some(paths), _) => paths.compiled(strictness, budget),
            (None, Strictness::Strict) => Some(&self.strict),
            (None, Strictness::Generous) => Some(&self.generous),
        }
    }

    fn best(&self, strictness: Strictness, prepared: &PreparedSubject<'_>) -> Match {
        let mut best = Match::No;
        self.any(strictness, prepared, |matcher| {
            best = best.max(matcher.matches(prepared));
            best == Match::Yes
        });
        best
    }

    /// Whether one that matches strictly passes `test`.
    pub fn any_strict_match(
        &self,
        prepared: &PreparedSubject<'_>,
        test: impl Fn(&Matcher) -> bool,
    ) -> bool {
        self.any(Strictness::Strict, prepared, |matcher| {
            matcher.matches(prepared) == Match::Yes && test(matcher)
        })
    }

    /// Whether one of those that could match passes `test`.
    fn any(
        &self,
        strictness: Strictness,
        prepared: &PreparedSubject<'_>,
        mut test: impl FnMut(&Matcher) -> bool,
    ) -> bool {
        let budget = prepared.context.scratch.budget;
        let mut test = |matcher: &Matcher| budget.charge(TRY_STEPS).is_ok() && test(matcher);
        let (matchers, deferred) = match strictness {
            Strictness::Strict if self.side == Side::Tightens => (Some(&self.strict), None),
            _ => (self.matchers(strictness, budget), self.deferred.as_ref()),
        };
        let Some(matchers) = matchers else { return false };
        if matchers.is_empty() && deferred.is_none() {
            return false;
        }
        for program in prepared.spellings.iter().flat_map(Spellings::programs) {
            if matchers.for_program(program).any(&mut test)
                || deferred.is_some_and(|it| it.any(program, strictness, budget, &mut test))
            {
                return true;
            }
        }
        matchers.for_any_program().any(test)
    }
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

//! `callgate/1` rules that a stronger one hides. No sample call stands for a range of amounts, so
//! these are found by comparing conditions.

use callgate_model::Budget;
use foldhash::HashMap;

use super::Linter;
use crate::call::ToolTable;
use crate::condition::values::number::Decimal;
use crate::condition::{Check, Comparison, Condition, Conditions, Limit, Literal, Test};
use crate::format::Problem;
use crate::pattern::{Glob, Pattern};
use crate::policy::Cited;
use crate::rule::{Effect, Rule, Target};

/// What it costs to compare two rules, or two values.
const RULE_STEPS: usize = 64;
const VALUE_STEPS: usize = 16;

/// A rule as it is written: one [`Rule`] for each of its tools.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    /// Never empty.
    pub rules: &'a [&'a Rule],
    pub conditions: &'a Conditions,
}

/// The enforced denies and asks of every layer.
#[derive(Default)]
pub struct Restrictions<'a> {
    by_tool: HashMap<&'a str, Vec<Cited<'a>>>,
    with_globs: Vec<(Pattern, Cited<'a>)>,
}

impl<'a> Written<'a> {
    pub fn effect(self) -> Effect {
        self.rules.first().map_or(Effect::Mark, |rule| rule.effect)
    }

    pub fn text(self) -> &'a str {
        self.rules.first().map_or("", |rule| &rule.text)
    }
}

impl<'a> Restrictions<'a> {
    pub fn new(rules: &[Cited<'a>], budget: &Budget) -> Self {
        let mut all = Self::default();
        for cited in
            rules.iter().filter(|it| it.rule.effect > Effect::Allow && !it.rule.is_shadow())
        {
            match &cited.rule.target {
                Target::Tool(name) if name.is_literal() => {
                    all.by_tool.entry(key_of(name)).or_default().push(*cited);
                }
                Target::Tool(names) => all.with_globs.push((Pattern::new(names, budget), *cited)),
                Target::Access(_) | Target::Outside => {}
            }
        }
        all
    }

    /// One that is stronger than a rule, and applies wherever that does.
    fn hiding(&self, rule: &Rule, budget: &Budget) -> Option<Cited<'a>> {
        let Target::Tool(name) = &rule.target else { return None };
        let by_name = self.by_tool.get(key_of(name)).into_iter().flatten();
        let by_glob = self.with_globs.iter().filter(|(names, _)| covers(names, name, budget));
        let all = by_name.chain(by_glob.map(|(_, cited)| cited));
        let mut paid = all.take_while(|_| budget.charge(RULE_STEPS).is_ok());
        paid.find(|other| hides(other.rule, rule, budget)).copied()
    }
}

/// An allow or an ask that never decides, for any of its tools.
pub fn hidden(
    linter: &Linter<'_>,
    written: Written<'_>,
    restrictions: &Restrictions<'_>,
) -> Option<Problem> {
    if written.effect() == Effect::Mark {
        return None;
    }
    let mut first = None;
    for rule in written.rules {
        let stronger = restrictions.hiding(rule, linter.budget)?;
        // Two rules with limits of their own would each count only some of its calls.
        let first = *first.get_or_insert(stronger);
        let has_limit = |it: Cited<'_>| it.rule.conditions().is_some_and(|it| it.limit.is_some());
        let is_same =
            (first.file, &first.rule.location) == (stronger.file, &stronger.rule.location);
        if !is_same && (has_limit(first) || has_limit(stronger)) {
            return None;
        }
    }
    let does = if written.effect() == Effect::Allow { "allows" } else { "asks" };
    let (text, stronger) = (written.text(), linter.name(&first?.to_ref()));
    let message = format!("`{text}` never {does}: {stronger} hides it");
    Some(Problem::warning(message).help("deny beats ask and ask beats allow, so narrow that rule"))
}

fn key_of(name: &Glob) -> &str {
    ToolTable::built_in().key_of(&name.text)
}

/// Whether a pattern matches all that a glob does, as far as that is plain to see.
fn covers(pattern: &Pattern, glob: &Glob, budget: &Budget) -> bool {
    if glob.is_literal() {
        return pattern.matches((*glob.text).into(), budget);
    }
    // Only a star matches a gap, so each star of the glob is made one.
    let has_only_stars = !glob.text.contains(['?', '[', '{', '\\', '/']);
    has_only_stars && pattern.matches(glob.text.replace('*', "\0").as_str().into(), budget)
}

fn hides(stronger: &Rule, weaker: &Rule, budget: &Budget) -> bool {
    let Some((strong, weak)) = stronger.conditions().zip(weaker.conditions()) else { return false };
    let is_past_limit = match (&strong.limit, &weak.limit) {
        (None, _) => true,
        (Some(Limit::Calls(most)), Some(Limit::Calls(other))) => most <= other,
        (Some(Limit::Sum { field, max }), Some(Limit::Sum { field: same, max: other })) => {
            field == same && max <= other
        }
        _ => false,
    };
    // An exception of the stronger rule must be one of the weaker too.
    let excepts_no_more = strong.unless.is_empty()
        || (!weak.unless.is_empty() && table_implies(&strong.unless, &weak.unless, budget));
    stronger.effect > weaker.effect
        && is_past_limit
        && (strong.action_kind.is_none() || strong.action_kind == weak.action_kind)
        && table_implies(&weak.when, &strong.when, budget)
        && excepts_no_more
}

/// Whether all of `then` hold wherever all of `given` do.
pub fn table_implies(given: &[Condition], then: &[Condition], budget: &Budget) -> bool {
    then.iter().all(|wanted| {
        let same = given.binary_search_by(|each| each.field.cmp(&wanted.field));
        let same = same.ok().and_then(|index| given.get(index));
        same.is_some_and(|same| implies(&same.test, &wanted.test, budget))
    })
}

fn implies(given: &Test, then: &Test, budget: &Budget) -> bool {
    let is_implied = |wanted| given.checks.iter().any(|check| check_implies(check, wanted, budget));
    !given.optional && !then.optional && then.checks.iter().all(is_implied)
}

fn check_implies(given: &Check, then: &Check, budget: &Budget) -> bool {
    let is_covered = |glob: &Glob, other: &Glob| {
        // In a path, a single star stops at a `/`.
        let is_wide =
            !other.is_literal() && (!other.text.contains('/') || other.text.ends_with("**"));
        budget.charge(VALUE_STEPS).is_ok()
            && (glob == other || (is_wide && covers(&Pattern::new(other, budget), glob, budget)))
    };
    match (given, then) {
        (Check::Compare(side, bound), Check::Compare(other_side, other)) => {
            is_lower(*side) == is_lower(*other_side)
                && (other_side.holds(bound, other) || (bound == other && !side.holds(bound, bound)))
        }
        (Check::Is(literals), Check::Compare(side, bound)) => literals
            .iter()
            .all(|each| matches!(each, Literal::Number(number) if side.holds(number, bound))),
        (Check::Is(literals), Check::Is(others)) => literals.iter().all(|literal| {
            others.iter().any(|other| match (literal, other) {
                (Literal::Text(glob), Literal::Text(other)) => is_covered(glob, other),
                _ => budget.charge(VALUE_STEPS).is_ok() && literal == other,
            })
        }),
        (Check::Email(globs), Check::Email(others)) | (Check::Host(globs), Check::Host(others)) => {
            globs.iter().all(|glob| others.iter().any(|other| is_covered(glob, other)))
        }
        _ => given == then,
    }
}

/// Whether no number passes all of these.
pub fn is_empty_range(checks: &[Check]) -> bool {
    let bounds = || {
        checks.iter().filter_map(|check| match check {
            Check::Compare(side, bound) => Some((*side, bound)),
            _ => None,
        })
    };
    let passes = |number: &Decimal| bounds().all(|(side, bound)| side.holds(number, bound));
    let excludes_each = |check: &Check| match check {
        Check::Is(literals) => {
            literals.iter().all(|each| matches!(each, Literal::Number(number) if !passes(number)))
        }
        _ => false,
    };
    let is_crossed = bounds().filter(|(side, _)| is_lower(*side)).any(|(_, low)| {
        let mut upper = bounds().filter(|(side, _)| !is_lower(*side));
        upper.any(|(_, high)| low > high || (low == high && !passes(low)))
    });
    is_crossed || checks.iter().any(excludes_each)
}

/// Whether it sets a lower bound.
fn is_lower(side: Comparison) -> bool {
    matches!(side, Comparison::Above | Comparison::AtLeast)
}

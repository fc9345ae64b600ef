//! The compiled rules of one file.

use std::sync::OnceLock;

use callgate_model::program::Programs;
use callgate_model::{Access, Budget, Subject};
use foldhash::HashMap;

use super::candidates::{MONITOR, RuleIndex};
use super::conditional::ConditionalRules;
use super::finding::{Cited, Finding, Query, RuleSet};
use crate::call::Tool;
use crate::matcher::{Match, Matcher, Reader, SubjectKinds, TargetMatcher};
use crate::pattern::{Glob, Place, Syntax, compile_once};
use crate::rule::{Effect, Filter, Rule};
use crate::sets::Places;

/// What a rule, and each matcher of it, costs to compile and keep, besides its patterns.
const COMPILE_STEPS: usize = 400;
/// What it costs to put a query to a file, and to each rule that its index offers.
const QUERY_STEPS: usize = 64;

/// The places of the rules that share a target, with the number of the first of those.
type PlacesByTarget = Box<[(usize, Places)]>;

#[derive(Debug)]
pub(super) struct RuleFile {
    pub name: Box<str>,
    rules: Box<[(Rule, TargetMatcher)]>,
    /// Each with the number of its rule, which has one for each kind of subject that it can meet.
    matchers: Box<[(usize, Matcher)]>,
    index: RuleIndex,
    /// Where its denies and firm asks on paths say that files are. They are worked out when the
    /// first set of files is judged.
    places: OnceLock<PlacesByTarget>,
    /// The rules of a `callgate/1` file, which has no others.
    pub conditional: Option<ConditionalRules>,
    has_outside_rules: bool,
}

/// Which kinds of subject the rules on a built-in tool are compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum BuiltInTools {
    /// Those that the built-in table gives it.
    AsBuiltIn,
    /// All, because some layer has a row of its own for it.
    Redefined,
}

impl RuleFile {
    /// If the budget runs out, it is not whole and must not be used.
    pub fn new(
        name: &str,
        mut rules: Vec<Rule>,
        built_in: BuiltInTools,
        programs: Option<&Programs>,
        budget: &Budget,
    ) -> Self {
        let is_conditional = rules.first().is_some_and(|rule| rule.conditions().is_some());
        let conditional = is_conditional
            .then(|| ConditionalRules::new(name, std::mem::take(&mut rules), programs, budget));
        let (mut compiled, mut matchers) =
            (Vec::with_capacity(rules.len()), Vec::with_capacity(rules.len()));
        for (number, rule) in rules.into_iter().enumerate() {
            let target = TargetMatcher::new(&rule.target, budget);
            let mut kinds = target.kinds();
            if built_in == BuiltInTools::Redefined && target.is_about_tools() {
                kinds = SubjectKinds::ALL;
            }
            let own = Matcher::compile(
                &rule.filter,
                kinds,
                Reader { programs, strictness: rule.strictness(), budget },
            );
            if budget.charge(COMPILE_STEPS * (1 + own.len())).is_err() {
                break;
            }
            matchers.extend(own.into_iter().map(|matcher| (number, matcher)));
            compiled.push((rule, target));
        }
        let paid = matchers.iter().take_while(|_| !budget.is_empty());
        let filed = paid.map_while(|(number, matcher)| {
            let (rule, target) = compiled.get(*number)?;
            Some((rule, target, matcher))
        });
        let index = RuleIndex::new(filed, budget);
        let is_outside = |(_, target): &(_, _)| matches!(target, TargetMatcher::Outside);
        Self {
            name: name.into(),
            conditional,
            has_outside_rules: compiled.iter().any(is_outside),
            index,
            places: OnceLock::new(),
            rules: compiled.into(),
            matchers: matchers.into(),
        }
    }

    pub fn rules(&self) -> impl Iterator<Item = Cited<'_>> {
        let conditional = self.conditional.iter().flat_map(ConditionalRules::rules);
        let rules = self.rules.iter().map(|(rule, _)| rule).chain(conditional);
        rules.map(|rule| Cited::new(&self.name, rule))
    }

    /// Adds the places of the rules that restrict this kind of access, whose file tool is `tool`.
    pub fn add_places<'f>(
        &'f self,
        access: Access,
        tool: &Tool<'_>,
        depth: usize,
        budget: &Budget,
        places: &mut Vec<&'f Places>,
    ) {
        let Some(by_target) = compile_once(&self.places, budget, || self.find_places(budget))
        else {
            return;
        };
        for (number, own) in by_target {
            let Some((rule, target)) = self.rules.get(*number) else { continue };
            if budget.charge(QUERY_STEPS).is_err() {
                return;
            }
            let applies = match target {
                TargetMatcher::Outside => true,
                TargetMatcher::Access(other) => *other == access,
                _ => target.matches_tool(tool, depth, rule.strictness(), budget),
            };
            if applies {
                places.push(own);
            }
        }
    }

    fn find_places(&self, budget: &Budget) -> PlacesByTarget {
        let any = Glob::new("*", Syntax::Wildcard);
        let mut by_target = HashMap::<_, (usize, Vec<Place>)>::default();
        if budget.charge(8 * self.matchers.len()).is_err() {
            return Box::default();
        }
        for (number, matcher) in &self.matchers {
            let rule = self.rules.get(*number).map(|(rule, _)| rule);
            let Some(rule) = rule.filter(|rule| rule.effect > Effect::Allow) else { continue };
            let glob = match (&rule.filter, matcher) {
                (Filter::Any, _) => Some(&any),
                (Filter::Subject(glob), Matcher::Path(_)) => Some(glob),
                (Filter::Arguments(arguments), _) => arguments.path.as_ref(),
                _ => None,
            };
            let Some(glob) = glob else { continue };
            let mut own = Place::all_of(glob, &rule.text, budget);
            own.iter_mut().for_each(|place| place.only_asks = rule.effect == Effect::FirmAsk);
            if !own.is_empty() {
                by_target.entry(&rule.target).or_insert((*number, Vec::new())).1.extend(own);
            }
        }
        let mut places = Vec::from_iter(by_target.into_values());
        places.sort_by_key(|(first, _)| *first);
        places.into_iter().map(|(first, own)| (first, Places::new(own))).collect()
    }

    /// Puts a query to the rules of the layer at `depth`, and tells `matched` of each that matches,
    /// with its number. If the budget runs out it finds nothing, since it may have missed an exception.
    pub fn find<'f>(
        &'f self,
        query: Query<'_, '_>,
        depth: usize,
        matched: &mut impl FnMut(usize, &'f Rule),
    ) -> Finding<'f> {
        let budget = query.subject.context.scratch.budget;
        let (mut finding, mut doubt) = (Finding::default(), None::<Cited<'f>>);
        // The winner among the rules that are surely about this tool.
        let mut sure_winner = None;
        if self.matchers.is_empty()
            || budget.charge(QUERY_STEPS).is_err()
            || (query.rules == RuleSet::Outside && !self.has_outside_rules)
        {
            return finding;
        }
        for candidate in self.index.candidates(query, depth) {
            let Some((number, matcher)) = self.matchers.get(candidate) else { continue };
            let Some((rule, target)) = self.rules.get(*number) else { continue };
            if budget.charge(QUERY_STEPS).is_err() {
                break;
            }
            if !answers(rule, target, query, depth) {
                continue;
            }
            let cited = Cited::new(&self.name, rule);
            match (matcher.matches(query.subject), rule.effect) {
                (Match::Yes | Match::Doubt, effect) if effect.holds() => finding.hold = Some(cited),
                (Match::Doubt, Effect::FirmAsk | Effect::Deny) if beats(rule, doubt) => {
                    doubt = Some(cited)
                }
                (Match::No | Match::Doubt, _) => {}
                (Match::Yes, effect) => {
                    matched(*number, rule);
                    if beats(rule, finding.winner) {
                        finding.winner = Some(cited);
                    }
                    if query.tool.is_some_and(|tool| target.is_in_doubt(tool, depth, budget)) {
                        continue;
                    }
                    if beats(rule, sure_winner) {
                        sure_winner = Some(cited);
                    }
                    if effect == Effect::Allow && matcher.names_path(query.subject.subject, budget)
                    {
                        finding.opens_path = true;
                        finding.opens_path_to_tool |= target.is_about_tools();
                    }
                    finding.covers_writes |=
                        effect == Effect::Allow && !matcher.leaves_out_write(query.subject);
                    finding.has_narrow_ask |=
                        effect == Effect::AskUnlessAllowed && !rule.is_catch_all();
                    finding.replaces_default |= rule.replaces_default;
                }
            }
        }
        if budget.is_empty() {
            return Finding::default();
        }
        // An ask that may be about another tool does not take the place of a deny.
        let sure_effect = sure_winner.map(|winner| winner.rule.effect);
        if sure_effect > finding.effect().max(Some(Effect::Allow)) {
            finding.winner = sure_winner;
        }
        finding.hold = finding.hold.or(doubt.filter(|doubt| beats(doubt.rule, finding.winner)));
        finding.opens_path &= finding.effect() == Some(Effect::Allow);
        finding.opens_path_to_tool &= finding.opens_path;
        finding
    }
}

/// Whether a rule outranks the best so far.
fn beats(rule: &Rule, best: Option<Cited<'_>>) -> bool {
    best.is_none_or(|best| (rule.rank, rule.effect) > (best.rule.rank, best.rule.effect))
}

/// Whether a query is put to a rule.
fn answers(rule: &Rule, target: &TargetMatcher, query: Query<'_, '_>, depth: usize) -> bool {
    let budget = query.subject.context.scratch.budget;
    match (target, query.rules) {
        (TargetMatcher::Outside, rules) => rules == RuleSet::Outside,
        (_, RuleSet::Outside) => false,
        (_, RuleSet::Narrow | RuleSet::Anchored)
            if rule.is_catch_all() && rule.effect > Effect::Allow =>
        {
            false
        }
        (_, RuleSet::Anchored) if rule.starts_with_star() => false,
        (TargetMatcher::Access(access), _) => {
            matches!(query.subject.subject, Subject::Path(other, _) if other == *access)
        }
        _ => query.tool.is_some_and(|tool| {
            target.matches_tool(tool, depth, rule.strictness(), budget)
                || (rule.covers_monitor && is_monitored_command(tool, query.subject.subject))
        }),
    }
}

/// A monitor may also open a socket, which no rule on commands is about.
fn is_monitored_command(tool: &Tool<'_>, subject: Subject<'_>) -> bool {
    tool.name() == MONITOR && !matches!(subject, Subject::Url(_))
}

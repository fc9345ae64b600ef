//! The `callgate/1` rules of one file. They are filed by tool, so a call meets only its own.

use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

use callgate_model::program::Programs;
use callgate_model::{Access, Budget, Subject};
use foldhash::HashMap;
use smallvec::SmallVec;

use super::finding::{Cited, Finding, RuleSet};
use super::index::{Clues, Index, Key};
use crate::call::{McpName, Tool};
use crate::condition::{ActionKind, Condition, Conditions, Field, Truth};
use crate::evaluator::{Evaluator, Facts, Tried};
use crate::matcher::TargetMatcher;
use crate::pattern::{Glob, Place, Syntax, compile_once};
use crate::rule::{Effect, Filter, Rule};
use crate::sets::Places;

/// What a rule costs to file, and to find and try besides its conditions.
const COMPILE_STEPS: usize = 400;
const TRY_STEPS: usize = 64;

/// The numbers of some entries.
type Numbers = SmallVec<[u32; 32]>;

#[derive(Debug)]
pub(super) struct ConditionalRules {
    file: Box<str>,
    /// One for each tool of each written rule.
    entries: Box<[Entry]>,
    /// The entries for each exact name, and for the key that an MCP tool's spellings share.
    by_name: HashMap<Box<str>, SmallVec<[u32; 2]>>,
    /// Those whose tool is `*`.
    for_any_tool: Box<[u32]>,
    /// Those whose tool is another glob, and which of them could match a name.
    with_globs: Box<[u32]>,
    globs: Index,
}

#[derive(Debug)]
struct Entry {
    rule: Rule,
    target: TargetMatcher,
    shared: Arc<Shared>,
}

/// What the entries of one written rule share.
#[derive(Debug)]
struct Shared {
    evaluator: Evaluator,
    // These are kept so that no action pays for a pass over the conditions.
    reads_input: bool,
    needs_session: bool,
    names_command: bool,
    tests_effect: bool,
    /// It is an allow with no message, and no part in the session's past.
    only_allows: bool,
    /// Where it says that files are. They are worked out when a set of files first meets it.
    places: OnceLock<Places>,
}

/// Whose rules are asked about an action.
#[derive(Clone, Copy)]
pub(crate) struct Askers<'q> {
    /// The tool that was called.
    pub called: &'q Tool<'q>,
    /// The tool whose rules the action answers to, such as `write_file` for a redirect.
    pub acting: Option<&'q Tool<'q>>,
    /// `bash`, if the called tool is another shell. Only its restrictions count.
    pub bash: Option<&'q Tool<'q>>,
    /// The layer that knows them.
    pub depth: usize,
    /// Shadow rules count as any others do.
    pub enforces_shadows: bool,
}

/// A question to the `callgate/1` rules about one action.
#[derive(Clone, Copy)]
pub(crate) struct Question<'q, 'a, 's> {
    pub facts: &'q Facts<'a, 's>,
    pub tried: Tried<'q, 's>,
    pub askers: Askers<'q>,
    pub rules: RuleSet,
    /// It is asked whether the action's allow covers a path outside the workspace too.
    pub is_for_cover: bool,
    /// Whether the session has the marks that a rule tests for, and would pass its limit.
    pub session_part_holds: &'q dyn Fn(&Conditions) -> bool,
}

/// What is learnt of a rule, besides its part in a [`Finding`].
pub(crate) enum Note<'a> {
    /// It matches, and has this number in its file.
    Matched(usize, &'a Rule),
    /// It is an allow that is in doubt.
    Missed(Cited<'a>),
    /// It matches but for the session's part.
    NeedsSession(Cited<'a>, &'a Evaluator),
    /// It is a shadow rule that was passed over.
    Shadow,
}

impl ConditionalRules {
    /// If the budget runs out, it is not whole and must not be used.
    pub fn new(file: &str, rules: Vec<Rule>, programs: Option<&Programs>, budget: &Budget) -> Self {
        let mut entries = Vec::<Entry>::with_capacity(rules.len());
        let mut by_name = HashMap::<Box<str>, SmallVec<_>>::default();
        let (mut for_any_tool, mut with_globs) = (Vec::new(), Vec::new());
        for rule in rules {
            let Filter::Conditions(conditions) = &rule.filter else { continue };
            if budget.charge(COMPILE_STEPS).is_err() {
                break;
            }
            let shared = match entries.last().map(|last| &last.shared) {
                Some(last) if Arc::ptr_eq(&last.evaluator.conditions, conditions) => last.clone(),
                _ => Arc::new(Shared {
                    evaluator: Evaluator::new(rule.effect, conditions, programs, budget),
                    reads_input: conditions.fields().any(|it| matches!(it, Field::Input(_))),
                    needs_session: conditions.needs_session(),
                    names_command: conditions.names_command(),
                    tests_effect: conditions.test_in_when(&Field::Effect).is_some(),
                    only_allows: rule.effect == Effect::Allow
                        && rule.message.is_none()
                        && !conditions.needs_session(),
                    places: OnceLock::new(),
                }),
            };
            let target = TargetMatcher::new(&rule.target, budget);
            let number = entries.len() as u32;
            match &target {
                TargetMatcher::Tool(name) => {
                    by_name.entry((**name).into()).or_default().push(number);
                    let respelt = McpName::new(name);
                    if respelt.key() != name.as_str() {
                        by_name.entry(respelt.key().into()).or_default().push(number);
                    }
                }
                TargetMatcher::Tools(names) if names.matches_anything(budget) => {
                    for_any_tool.push(number);
                }
                _ => with_globs.push(number),
            }
            entries.push(Entry { rule, target, shared });
        }
        let clues_of = |number: &u32| entries.get(*number as usize)?.clues(budget);
        let clues = Vec::from_iter(with_globs.iter().filter_map(clues_of));
        let globs = Index::new(&clues, budget);
        drop(clues);
        Self {
            file: file.into(),
            entries: entries.into(),
            by_name,
            for_any_tool: for_any_tool.into(),
            with_globs: with_globs.into(),
            globs,
        }
    }

    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.entries.iter().map(|entry| &entry.rule)
    }

    /// Deny beats ask, and ask beats allow. If the budget runs out, what was found before stands.
    pub fn find<'a: 's, 's>(
        &'a self,
        question: Question<'_, 'a, 's>,
        note: &mut dyn FnMut(Note<'a>),
    ) -> Finding<'a> {
        let Question { facts, tried, askers, .. } = question;
        let budget = facts.scratch.budget;
        let mut finding = Finding::default();
        let is_asked = |entry: &Entry| entry.is_put_to(question);
        for (number, entry) in self.about(askers, budget, is_asked) {
            let (rule, evaluator) = (&entry.rule, &entry.shared.evaluator);
            if evaluator.conditions.shadow && !askers.enforces_shadows {
                note(Note::Shadow);
                continue;
            }
            if entry.shared.only_allows && needs_no_more_allows(&finding, tried) {
                continue;
            }
            // As the session would have it at worst.
            let truth = evaluator.truth(facts, Some(tried), true);
            let is_allow = rule.effect == Effect::Allow;
            let if_unmarked = match is_allow && entry.shared.needs_session {
                true if truth != Truth::Holds => evaluator.truth(facts, Some(tried), false),
                _ => truth,
            };
            if budget.is_empty() {
                break;
            }
            let doubt = match if_unmarked {
                Truth::Fails => continue,
                Truth::Holds => None,
                Truth::Doubt(doubt) => Some(&*facts.arena.alloc(doubt)),
            };
            let cited = Cited { file: &self.file, rule, doubt };
            if is_allow && doubt.is_some() {
                note(Note::Missed(cited));
                continue;
            }
            if entry.shared.needs_session && !(is_allow && truth == Truth::Holds) {
                note(Note::NeedsSession(cited, evaluator));
                // The session's part is in an allow's `unless`, and in another verb's `when`.
                let holds = (question.session_part_holds)(&evaluator.conditions);
                let applies = if is_allow { !holds } else { holds };
                if !applies || rule.effect == Effect::Mark {
                    continue;
                }
            }
            if cited.only_holds() {
                finding.hold.get_or_insert(cited);
            } else {
                note(Note::Matched(number, rule));
                add_match(&mut finding, cited, evaluator, tried);
            }
        }
        finding.opens_path &= finding.effect() == Some(Effect::Allow);
        finding.opens_path_to_tool = finding.opens_path;
        finding
    }

    /// Adds the places of the rules that could stop this kind of access, or mark a session for it.
    /// Says whether a shadow rule was passed over.
    pub fn add_places<'a: 's, 's>(
        &'a self,
        access: Access,
        facts: &Facts<'a, 's>,
        askers: Askers<'_>,
        places: &mut Vec<&'a Places>,
    ) -> bool {
        let budget = facts.scratch.budget;
        let is_asked = |entry: &Entry| match entry.conditions().action_kind {
            _ if entry.rule.effect == Effect::Allow => false,
            Some(kind) => kind == ActionKind::File(access),
            // One that is about the called tool has had its say on the whole call.
            None => !entry.is_about(askers.called, askers.depth, budget),
        };
        let mut met_shadow = false;
        for (_, entry) in self.about(askers, budget, is_asked) {
            if entry.conditions().shadow && !askers.enforces_shadows {
                met_shadow = true;
            } else if entry.shared.evaluator.truth(facts, None, true) != Truth::Fails
                && let Some(own) =
                    compile_once(&entry.shared.places, budget, || entry.places(budget))
            {
                places.push(own);
            }
        }
        met_shadow
    }

    /// The conditions of each rule that is about these tools, and reads the input or the principal.
    pub fn reading_request<'r>(
        &'r self,
        askers: Askers<'_>,
        budget: &Budget,
    ) -> impl Iterator<Item = &'r Conditions> + use<'r> {
        let found =
            self.about(askers, budget, |entry| entry.conditions().fields().any(Field::is_sent));
        found.into_iter().map(|(_, entry)| entry.conditions())
    }

    /// One entry of each written rule that is about these tools and `is_asked`, with its number.
    /// The strongest come first, so that a costly allow cannot keep a deny from being tried.
    fn about(
        &self,
        askers: Askers<'_>,
        budget: &Budget,
        is_asked: impl Fn(&Entry) -> bool,
    ) -> SmallVec<[(usize, &Entry); 8]> {
        let mut found = SmallVec::<[(usize, &Entry); 8]>::new();
        if budget.is_empty() {
            return found;
        }
        let mut numbers = Numbers::from_slice(&self.for_any_tool);
        let acting = askers.acting.filter(|acting| !std::ptr::eq(*acting, askers.called));
        for tool in [Some(askers.called), acting, askers.bash].into_iter().flatten() {
            self.add_candidates(tool, askers.depth, budget, &mut numbers);
        }
        if budget.charge(TRY_STEPS * numbers.len()).is_err() {
            return found;
        }
        for number in numbers.iter().map(|number| *number as usize) {
            if let Some(entry) = self.entries.get(number)
                && is_asked(entry)
                && entry.answers(askers, budget)
            {
                found.push((number, entry));
            }
        }
        found.sort_unstable_by_key(|(number, entry)| (Reverse(entry.strength()), *number));
        found.dedup_by_key(|(_, entry)| Arc::as_ptr(&entry.shared));
        found
    }

    fn add_candidates(
        &self,
        tool: &Tool<'_>,
        depth: usize,
        budget: &Budget,
        numbers: &mut Numbers,
    ) {
        let named = |name: &str| self.by_name.get(name).map_or(&[][..], SmallVec::as_slice);
        tool.any_key(depth, &mut |name| {
            numbers.extend_from_slice(named(name));
            budget.charge(16 + name.len()).is_err()
        });
        let mcp_name = tool.mcp_name();
        if let Some(key) = mcp_name.as_ref().map(McpName::key)
            && (key != tool.sent || tool.is_known())
        {
            numbers.extend_from_slice(named(&key));
        }
        if self.with_globs.is_empty() {
            return;
        }
        let mut search = self.globs.search(budget);
        if let Some(called) = &mcp_name {
            search.add_mcp_heads(called);
        }
        search.add(Key::tool(tool.sent));
        tool.any_name(depth, &mut |name| {
            search.add(Key::tool(name));
            budget.charge(8).is_err()
        });
        if search.needs_text() {
            search.add_text(tool.sent.into());
            if let Some(called) = &mcp_name {
                search.add_mcp_text(called);
            }
            tool.any_name(depth, &mut |name| {
                search.add_text(name.into());
                budget.is_empty()
            });
        }
        numbers.extend(search.finish().filter_map(|index| self.with_globs.get(index).copied()));
    }
}

impl Entry {
    fn conditions(&self) -> &Conditions {
        &self.shared.evaluator.conditions
    }

    /// A mark that is not set lets later calls through, so it is tried as early as an ask.
    fn strength(&self) -> Effect {
        if self.rule.effect == Effect::Mark { Effect::FirmAsk } else { self.rule.effect }
    }

    /// What its glob can be filed under, if it has one.
    fn clues(&self, budget: &Budget) -> Option<Clues<'_>> {
        let TargetMatcher::Tools(names) = &self.target else { return None };
        Some(Clues {
            heads: Key::heads_of(&self.target),
            required: vec![names.paid_alternatives(budget).collect()],
            doubted: Vec::new(),
            first_words: None,
            reads_meaning: false,
        })
    }

    fn is_about(&self, tool: &Tool<'_>, depth: usize, budget: &Budget) -> bool {
        self.target.matches_tool(tool, depth, self.rule.strictness(), budget)
    }

    /// Whether it is about one of the tools that are asked.
    fn answers(&self, askers: Askers<'_>, budget: &Budget) -> bool {
        let is_about = |tool| self.is_about(tool, askers.depth, budget);
        let covers_whole_call = self.conditions().action_kind.is_none();
        let acts_itself = askers.acting.is_some_and(|it| std::ptr::eq(it, askers.called));
        let is_for_call = acts_itself || !covers_whole_call;
        if is_for_call && is_about(askers.called) {
            return true;
        }
        // The input is the called tool's, and means nothing to a rule about another.
        if self.shared.reads_input && !is_about(askers.called) {
            return false;
        }
        askers.acting.is_some_and(is_about)
            || (is_for_call
                && self.rule.effect != Effect::Allow
                && askers.bash.is_some_and(is_about))
    }

    /// Whether it is tried on a question's action.
    fn is_put_to(&self, question: Question<'_, '_, '_>) -> bool {
        match (self.conditions().action_kind, question.tried.action.subject) {
            (None, _) => question.rules == RuleSet::All || self.rule.effect == Effect::Allow,
            (Some(ActionKind::Url), Subject::Url(_)) => true,
            (Some(ActionKind::File(wanted)), Subject::Path(access, _)) => wanted == access,
            // `cd /etc` only reads, and yet that is no reason to let it leave the workspace.
            (Some(ActionKind::Command), Subject::Command(_)) if question.is_for_cover => {
                self.shared.names_command && !self.shared.tests_effect
            }
            (Some(ActionKind::Command), Subject::Command(_)) => {
                question.rules != RuleSet::Anchored || self.shared.names_command
            }
            _ => false,
        }
    }

    /// Where the files that it applies to are.
    fn places(&self, budget: &Budget) -> Places {
        let conditions = self.conditions();
        let is_file = |field: &Field| matches!(field, Field::FileRead | Field::FileWrite);
        let globs_of = |table: &[Condition]| {
            let tests = table.iter().filter(|each| is_file(&each.field));
            Vec::from_iter(tests.flat_map(|each| each.test.globs()).cloned())
        };
        let mut globs = globs_of(&conditions.when);
        if globs.is_empty() {
            globs.push(Glob::new("*", Syntax::Wildcard));
            // To except a folder's own name is not to except what is in it.
            for excepted in globs_of(&conditions.unless) {
                globs.push(Glob::new(&format!("{}/*", excepted.text), Syntax::Glob));
            }
        }
        let mut places = Vec::new();
        for glob in &globs {
            places.extend(Place::all_of(glob, &self.rule.text, budget));
        }
        for place in &mut places {
            place.only_asks = self.rule.effect == Effect::FirmAsk;
        }
        Places::new(places)
    }
}

/// Whether a further allow could add nothing. Of a path, it could still say that it is opened.
fn needs_no_more_allows(finding: &Finding<'_>, tried: Tried<'_, '_>) -> bool {
    let is_settled = finding.effect() > Some(Effect::Allow) || finding.covers_writes;
    is_settled && tried.action.subject.path().is_none()
}

/// Adds a rule that applies. Of two with one verb, one that is in no doubt is cited.
fn add_match<'a>(
    finding: &mut Finding<'a>,
    cited: Cited<'a>,
    evaluator: &Evaluator,
    tried: Tried<'_, '_>,
) {
    let weight = |cited: Cited<'_>| (cited.rule.effect, cited.doubt.is_none());
    if finding.winner.is_none_or(|winner| weight(cited) > weight(winner)) {
        finding.winner = Some(cited);
    }
    finding.replaces_default |= cited.doubt.is_none() && evaluator.replaces_default(tried);
    if cited.rule.effect == Effect::Allow {
        finding.opens_path |= evaluator.opens_path(tried);
        finding.covers_writes |= evaluator.covers_writes(tried);
    }
}

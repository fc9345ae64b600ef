//! What each rule is filed under in the [`Index`], and what an action looks there for.
//!
//! The two must agree: whatever a matcher accepts, or is in doubt of, must lead to one of its keys.

use callgate_model::{Budget, Subject, Text};
use smallvec::smallvec;

use super::finding::Query;
use super::index::{Clues, Index, Key, Search};
use crate::call::Tool;
use crate::matcher::{Matcher, PreparedSubject, Spellings, TargetMatcher, may_raise_doubt};
use crate::pattern::Alternative;
use crate::rule::{Effect, Rule};

/// In place of a program, what the rules are filed under that an unknown URL could match.
const ANY_URL: &str = ":url:";
/// The first name of `Monitor`'s row.
pub(super) const MONITOR: &str = "shell_monitor";

/// The matchers of one file, filed.
#[derive(Debug)]
pub(super) struct RuleIndex {
    index: Index,
    has_tool_wildcards: bool,
    has_command_rules: bool,
}

impl RuleIndex {
    /// If the budget runs out, it is not whole and must not be used.
    pub fn new<'r>(
        matchers: impl Iterator<Item = (&'r Rule, &'r TargetMatcher, &'r Matcher)>,
        budget: &Budget,
    ) -> Self {
        let (mut has_tool_wildcards, mut has_command_rules) = (false, false);
        let mut all = Vec::with_capacity(matchers.size_hint().1.unwrap_or(0));
        for (rule, target, matcher) in matchers {
            has_tool_wildcards |= matches!(target, TargetMatcher::Tools(_));
            has_command_rules |= matcher.is_for_commands();
            all.push(clues(rule, target, matcher, budget));
        }
        Self { index: Index::new(&all, budget), has_tool_wildcards, has_command_rules }
    }

    /// The numbers of the matchers that could match, in order.
    pub fn candidates(
        &self,
        query: Query<'_, '_>,
        depth: usize,
    ) -> impl Iterator<Item = usize> + use<> {
        let (prepared, budget) = (query.subject, query.subject.context.scratch.budget);
        let mut search = self.index.search(budget);
        self.each_tool_name(query, depth, |name| search.add(Key::tool(name)));
        let mcp_name = query.tool.and_then(Tool::mcp_name);
        if let Some((tool, called)) = query.tool.zip(mcp_name.as_ref()) {
            search.add(Key::tool(tool.sent));
            search.add_mcp_heads(called);
        }
        if matches!(prepared.subject, Subject::Path(..)) {
            search.add(Key::PATH);
        }
        if let Some(spelt) = prepared.spellings.as_ref().filter(|_| self.has_command_rules) {
            spelt.with_its_like().for_each(|each| add_programs(each, &mut search));
            add_doubts(spelt, &mut search, budget);
            for (other, _) in spelt.by_other_paths() {
                add_doubts(other, &mut search, budget);
            }
        }
        if let Subject::Url(url) = prepared.subject
            && !url.lenient.iter().all(|text| text.is_known())
        {
            search.add(Key::doubted(Text::new(ANY_URL)));
        }
        if search.needs_text() {
            self.each_tool_name(query, depth, |name| search.add_text(name.into()));
            if let Some(called) = &mcp_name {
                search.add_mcp_text(called);
            }
            add_texts(prepared, &mut search);
        }
        search.finish()
    }

    fn each_tool_name(&self, query: Query<'_, '_>, depth: usize, mut visit: impl FnMut(&str)) {
        let (Some(tool), budget) = (query.tool, query.subject.context.scratch.budget) else {
            return;
        };
        let mut visit = |name| {
            visit(name);
            budget.charge(16).is_err()
        };
        tool.any_key(depth, &mut visit);
        if self.has_tool_wildcards {
            tool.any_name(depth, &mut visit);
        }
    }
}

/// What a matcher can be filed under.
fn clues<'r>(
    rule: &Rule,
    target: &'r TargetMatcher,
    matcher: &'r Matcher,
    budget: &Budget,
) -> Clues<'r> {
    let mut required = matcher.required_patterns();
    match target {
        TargetMatcher::Tool(name) if !rule.covers_monitor => {
            required.push(vec![Alternative::exactly(name)]);
        }
        TargetMatcher::Tools(names) => required.push(names.paid_alternatives(budget).collect()),
        _ => {}
    }
    let mut programs = matcher.programs();
    programs.dedup();
    let names_programs = !programs.is_empty() && programs.iter().all(|name| !name.is_empty());
    let heads = match target {
        _ if names_programs => programs.iter().map(|name| Key::program(Text::new(name))).collect(),
        TargetMatcher::Tool(name) if rule.covers_monitor => {
            smallvec![Key::tool(name), Key::tool(MONITOR)]
        }
        _ => Key::heads_of(target),
    };
    // A pattern over a whole command raises doubt only if it names its program.
    let can_doubt =
        matches!(matcher, Matcher::Parts(_)) || programs.iter().any(|name| !name.is_empty());
    let mut doubted = if rule.effect > Effect::Allow && can_doubt { programs } else { Vec::new() };
    if rule.effect > Effect::Allow && matcher.url_pattern().is_some() {
        doubted.push(ANY_URL);
    }
    let first_words = if doubted.is_empty() { None } else { matcher.first_words() };
    Clues { heads, required, doubted, first_words, reads_meaning: can_doubt }
}

fn add_programs(spelt: &Spellings<'_>, search: &mut Search<'_>) {
    if spelt.command.canonical_name != spelt.command.name {
        search.add_program(spelt.command.canonical_name);
    }
    if spelt.has_plain_start() {
        search.add_program(spelt.command.name);
    } else {
        spelt.all().iter().for_each(|spelling| search.add_program(*spelling));
    }
}

/// Adds the denies and asks that an unknown word of a command could make it match.
fn add_doubts(spelt: &Spellings<'_>, search: &mut Search<'_>, budget: &Budget) {
    let command = spelt.command;
    if budget.charge(command.words.len() + command.path().len()).is_err()
        || !may_raise_doubt(command)
    {
        return;
    }
    let others = [command.canonical_name, command.path()].into_iter();
    let others = others.filter(|other| *other != command.name);
    for key in [command.name, Text::default()].into_iter().chain(others).map(Key::doubted) {
        if !search.may_find(key) {
            continue;
        }
        match spelt.first_words() {
            Some(words) => {
                words.into_iter().chain([""]).for_each(|it| search.add(key.followed_by(it)))
            }
            None => search.add(key),
        }
    }
}

/// Adds every text of a subject that a pattern may be tried on.
fn add_texts(prepared: &PreparedSubject<'_>, search: &mut Search<'_>) {
    let needs_meaning = search.needs_meaning();
    let mut add = |text: Text<'_>| search.add_text(text);
    prepared.texts().into_iter().chain(*prepared.folded_texts()).flatten().for_each(&mut add);
    for spelt in prepared.spellings.iter().flat_map(Spellings::with_its_like) {
        spelt.all().iter().copied().for_each(&mut add);
        if needs_meaning {
            spelt.each_canonical_text(&mut add);
        } else {
            spelt.canonical_start().into_iter().flat_map(|(names, _)| names).for_each(&mut add);
        }
    }
    if let Some(path) = prepared.subject.path() {
        add(path.exact.full);
        path.folded.twin.into_iter().for_each(&mut add);
        if !path.exact.full.encoded().is_ascii() {
            add(path.folded.full);
        }
    }
    if let Subject::Url(url) = prepared.subject {
        url.lenient.into_iter().chain([url.text.into()]).for_each(add);
    }
}

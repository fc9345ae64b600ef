//! The compiled rules of one file.

use smallvec::smallvec;

use super::index::{Clues, Index, Key};
use super::matcher::{Kinds, Match, Matcher, may_raise_doubt};
use crate::RuleRef;
use crate::call::{Action, Subject, Tools};
use crate::pattern::{Alternative, Pattern, Reading};
use crate::rule::{Access, Effect, Filter, Rule, Target};
use crate::shell::Command;

#[derive(Debug, Default)]
pub(crate) struct File {
    name: Box<str>,
    rules: Box<[Compiled]>,
    /// A rule has one for each kind of subject that it can meet.
    entries: Box<[(u32, Matcher)]>,
    index: Index,
    has_tool_wildcards: bool,
    has_outside_rules: bool,
}

/// A rule without its filter.
#[derive(Debug)]
pub(crate) struct Compiled {
    about: About,
    pub effect: Effect,
    rank: u32,
    replaces_default: bool,
    pub is_catch_all: bool,
    pub message: Option<Box<str>>,
    location: Box<str>,
    pub text: Box<str>,
}

#[derive(Debug)]
enum About {
    /// A built-in tool by the first name of its row, or any other by its own.
    Tool(Box<str>),
    Tools(Pattern),
    Access(Access),
    Outside,
}

/// A rule with its file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cited<'a> {
    pub file: &'a str,
    pub rule: &'a Compiled,
}

/// A question to the rules about one action.
#[derive(Clone, Copy)]
pub(crate) struct Query<'q, 'a> {
    pub action: &'q Action<'a>,
    /// Every command of the call, in order of position.
    pub line: &'q [&'a Command<'a>],
    pub rules: Asked,
}

/// Which rules a query is put to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Asked {
    /// Those about the action's tool and its kind of access.
    All,
    /// The same, but for catch-alls that restrict, which spare a command that needs no allow.
    Naming,
    /// Those about its kind of access.
    Access,
    Outside,
}

/// What the rules say of an action.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Finding<'a> {
    pub winner: Option<Cited<'a>>,
    /// A misspelt rule that matches, or a deny or firm ask that would win if an unknown word let it.
    pub hold: Option<Cited<'a>>,
    pub replaces_default: bool,
    /// An allow names the path by an absolute or `~` pattern.
    pub opens_path: bool,
    /// That allow is about the tool, not just this kind of access.
    pub opens_path_to_tool: bool,
}

impl File {
    pub fn new(name: &str, rules: Vec<Rule>) -> Self {
        let mut file = Self { name: name.into(), ..Self::default() };
        let (mut compiled, mut entries) =
            (Vec::with_capacity(rules.len()), Vec::with_capacity(rules.len()));
        for (number, rule) in (0..).zip(rules) {
            let Rule { effect, target, filter, rank, replaces_default, message, location, text } =
                rule;
            file.has_tool_wildcards |= matches!(&target, Target::Tool(glob) if !glob.is_literal());
            file.has_outside_rules |= target == Target::Outside;
            let (about, kinds) = About::new(target);
            let reading = if effect == Effect::Allow { Reading::Strict } else { Reading::Generous };
            entries.extend(
                Matcher::compile(&filter, kinds, reading)
                    .into_iter()
                    .map(|matcher| (number, matcher)),
            );
            let is_catch_all = filter == Filter::Any;
            compiled.push(Compiled {
                about,
                effect,
                rank,
                replaces_default,
                is_catch_all,
                message,
                location,
                text,
            });
        }
        (file.rules, file.entries) = (compiled.into(), entries.into());
        file.index =
            Index::new(&file.entries.iter().map(|entry| file.clues(entry)).collect::<Vec<_>>());
        file
    }

    pub fn denies(&self) -> impl Iterator<Item = RuleRef> {
        let denies = self.rules.iter().filter(|rule| rule.effect == Effect::Deny);
        denies.map(|rule| Cited { file: &self.name, rule }.to_ref())
    }

    fn clues<'f>(&'f self, (number, matcher): &'f (u32, Matcher)) -> Clues<'f> {
        let rule = self.rules.get(*number as usize);
        let mut musts = matcher.musts();
        let of_target = match rule.map(|rule| &rule.about) {
            Some(About::Tool(name)) => {
                musts.push(vec![Alternative::exactly(name)]);
                Some(smallvec![Key::tool(name)])
            }
            Some(About::Tools(names)) => {
                musts.push(names.alternatives().collect());
                let starts = names.alternatives().map(Alternative::prefix);
                starts
                    .map(|start| (start.len() >= Key::TOOL_BYTES).then(|| Key::tool(start)))
                    .collect()
            }
            _ => Some(smallvec![Key::PATH]),
        };
        let programs = matcher.programs();
        let of_program = programs.iter().map(|name| (!name.is_empty()).then(|| Key::program(name)));
        let of_program = of_program.collect::<Option<_>>().filter(|_| !programs.is_empty());
        let heads = of_program.or(of_target).unwrap_or(smallvec![Key::ANY]);
        let may_doubt = rule.is_some_and(|rule| rule.effect > Effect::Allow) && matcher.can_doubt();
        Clues { heads, musts, doubted: if may_doubt { programs } else { Vec::new() } }
    }

    /// Puts a query to the rules, and tells `matched` of each that matches, with its number.
    pub fn find<'f>(
        &'f self,
        query: Query<'_, '_>,
        mut matched: impl FnMut(u32, &'f Compiled),
    ) -> Finding<'f> {
        let (mut finding, mut doubt) = (Finding::default(), None::<Cited<'f>>);
        if query.rules == Asked::Outside && !self.has_outside_rules {
            return finding;
        }
        for entry in self.candidates(query.action) {
            let Some((number, matcher)) = self.entries.get(entry) else { continue };
            let Some(rule) = self.rules.get(*number as usize).filter(|rule| rule.answers(query))
            else {
                continue;
            };
            let cited = Cited { file: &self.name, rule };
            let beats = |other: Option<Cited<'_>>| other.is_none_or(|other| rule.beats(other.rule));
            match (matcher.matches(query.action, query.line), rule.effect) {
                (Match::Yes | Match::Doubt, Effect::Hold) => finding.hold = Some(cited),
                (Match::Doubt, Effect::FirmAsk | Effect::Deny) if beats(doubt) => {
                    doubt = Some(cited)
                }
                (Match::No | Match::Doubt, _) => {}
                (Match::Yes, effect) => {
                    matched(*number, rule);
                    if beats(finding.winner) {
                        finding.winner = Some(cited);
                    }
                    if effect == Effect::Allow && matcher.names_path(query.action) {
                        finding.opens_path = true;
                        finding.opens_path_to_tool |=
                            matches!(rule.about, About::Tool(_) | About::Tools(_));
                    }
                    finding.replaces_default |= rule.replaces_default;
                }
            }
        }
        let outranks =
            |doubt: &Cited<'_>| finding.winner.is_none_or(|winner| doubt.rule.beats(winner.rule));
        finding.hold = finding.hold.or(doubt.filter(outranks));
        finding.opens_path &= finding.effect() == Some(Effect::Allow);
        finding.opens_path_to_tool &= finding.opens_path;
        finding
    }

    fn candidates(&self, action: &Action<'_>) -> impl Iterator<Item = usize> {
        let mut search = self.index.search();
        let tools = action.tool.names(self.has_tool_wildcards);
        tools.clone().for_each(|name| search.add(Key::tool(name)));
        if action.path().is_some() {
            search.add(Key::PATH);
        }
        let commands =
            || action.command().into_iter().flat_map(|it| [it].into_iter().chain(it.wrappers()));
        commands().flat_map(Command::spellings).for_each(|text| search.add(Key::program(text)));
        if let Some(command) = action.command().filter(|command| may_raise_doubt(command)) {
            [command.name, ""].into_iter().for_each(|name| search.add(Key::doubted(name)));
        }
        if !search.needs_text() {
            return search.finish();
        }

        let mut add = |text| search.add_text(text);
        tools.chain(action.texts().into_iter().flatten()).for_each(&mut add);
        commands().flat_map(Command::spellings).for_each(&mut add);
        if let Some(place) = action.place() {
            add(place.exact.full);
            if !place.exact.full.is_ascii() {
                add(place.folded.full);
            }
        }
        if let Subject::Url(address) = action.subject {
            address.spellings.into_iter().chain([address.url]).for_each(add);
        }
        search.finish()
    }
}

impl About {
    fn new(target: Target) -> (Self, Kinds) {
        match target {
            Target::Tool(glob) => match Tools::built_in().get(&glob.text) {
                Some(tool) => (Self::Tool(tool.name().into()), Kinds::of(&tool.row)),
                None if glob.is_literal() => (Self::Tool(glob.text), Kinds::ALL),
                None => (Self::Tools(Pattern::new(&glob)), Kinds::ALL),
            },
            Target::Access(access) => (Self::Access(access), Kinds::PATH),
            Target::Outside => (Self::Outside, Kinds::PATH),
        }
    }
}

impl Compiled {
    fn beats(&self, other: &Self) -> bool {
        (self.rank, self.effect) > (other.rank, other.effect)
    }

    fn answers(&self, Query { action, rules, .. }: Query<'_, '_>) -> bool {
        match (&self.about, rules) {
            (_, Asked::Naming) if self.is_catch_all && self.effect > Effect::Allow => false,
            (About::Tool(tool), Asked::All | Asked::Naming) => {
                action.tool.names(false).any(|name| name == &**tool)
            }
            (About::Tools(tools), Asked::All | Asked::Naming) => match self.effect {
                Effect::Allow => tools.matches(action.tool.sent),
                _ => action.tool.names(true).any(|name| tools.matches(name)),
            },
            (About::Access(access), Asked::All | Asked::Access) => {
                action.path().is_some_and(|(other, _)| other == *access)
            }
            (About::Outside, Asked::Outside) => true,
            _ => false,
        }
    }
}

impl Cited<'_> {
    pub fn to_ref(self) -> RuleRef {
        RuleRef {
            file: self.file.into(),
            location: self.rule.location.to_string(),
            text: self.rule.text.to_string(),
        }
    }
}

impl Finding<'_> {
    pub fn effect(&self) -> Option<Effect> {
        self.winner.map(|winner| winner.rule.effect)
    }

    /// Across the files of one layer, the strongest wins.
    pub fn beside(self, other: Self) -> Self {
        Self {
            winner: if other.effect() > self.effect() { other.winner } else { self.winner },
            hold: self.hold.or(other.hold),
            replaces_default: self.replaces_default || other.replaces_default,
            opens_path: self.opens_path || other.opens_path,
            opens_path_to_tool: self.opens_path_to_tool || other.opens_path_to_tool,
        }
    }

    /// So it does across layers, except that an ask written in an inner one beats an outer allow.
    pub fn around(self, inner: Self) -> Self {
        let both = self.beside(inner);
        match (self.effect(), inner.effect()) {
            (Some(Effect::Allow), Some(Effect::SoftAsk)) => {
                Self { hold: both.hold, replaces_default: both.replaces_default, ..inner }
            }
            _ => both,
        }
    }
}

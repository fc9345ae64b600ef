//! Puts the actions of one reading to the guard, the rules and the defaults.

use bumpalo::collections::Vec as List;
use callgate_model::{Access, Action, Arena, Certainty, FilePath, Role, Subject};

use super::conditional::{AskedFor, Notes};
use super::credentials;
use super::judgement::Premises;
use super::passes::{Pass, Say};
use super::roles::{Duty, Need, PathRules};
use super::ruling::{Basis, Outcome, RuledAction, Ruling, shell_cover};
use crate::call::{RowReading, Tool};
use crate::decision::Verdict;
use crate::evaluator::Facts;
use crate::matcher::{Match, MatchContext, PreparedSubject};
use crate::policy::{Cited, Finding, Policy, Query, RuleSet};
use crate::rule::{Effect, Rule};

/// A rule that matched and has a message, after its place: its layer, its file and its number.
pub(super) type Reminder<'a> = ((usize, usize, usize), &'a Rule);

/// Judges one pass. What lives for `'s` is dropped once the rulings are made.
pub(super) struct Judge<'a, 's> {
    pub policy: &'a Policy,
    pub pass: &'s Pass<'a>,
    pub reading: RowReading<'a>,
    pub context: &'s MatchContext<'s>,
    /// The call's own arena.
    pub arena: &'a Arena,
    pub is_poll: bool,
    /// The rule by which the outer layers allow the whole call, if they read it by another row.
    pub outer_allow: Option<Cited<'a>>,
    pub reminders: &'s mut Vec<Reminder<'a>>,
    pub facts: &'s Facts<'a, 's>,
    pub notes: &'s mut Notes<'a>,
    pub premises: &'s Premises,
    pub pass_number: usize,
}

/// An action, and what has been found of it so far.
struct Hearing<'a, 's> {
    ruled: RuledAction<'a>,
    subject: PreparedSubject<'s>,
    /// What the rules of its own tool and kind of access say.
    own: Finding<'a>,
    /// For a path, what the rules about the boundary say. For a command, those of `bash`.
    other: Finding<'a>,
}

impl Hearing<'_, '_> {
    /// Neither doubt nor a catch-all counts against a guess.
    fn spare_guess(&mut self) {
        if self.ruled.action.certainty != Certainty::Guess {
            return;
        }
        if self.ruled.ruling.outcome == Outcome::Hold {
            self.ruled.ruling = Ruling::FREE;
        }
        for finding in [&mut self.own, &mut self.other] {
            finding.hold =
                finding.hold.filter(|hold| hold.rule.effect.holds() && !hold.rule.is_catch_all());
            finding.winner = finding.winner.filter(|winner| !winner.rule.is_catch_all());
        }
    }
}

impl<'a: 's, 's> Judge<'a, 's> {
    /// Rules on each action. The guard and then each layer hears them all before the next hears any,
    /// and `next_layer` is called in between, so that no layer can spend an outer one's budget.
    pub fn rule_all(&mut self, next_layer: impl Fn()) -> List<'a, RuledAction<'a>> {
        let mut hearings = self.hearings();
        for hearing in &mut hearings {
            hearing.ruled.ruling = self.guard(&hearing.subject);
        }
        for (depth, layer) in self.policy.layers().iter().enumerate() {
            if layer.has_rules() {
                if depth > 0 {
                    next_layer();
                }
                hearings.iter_mut().for_each(|hearing| self.hear(hearing, depth));
            }
        }
        hearings.iter_mut().for_each(Hearing::spare_guess);
        self.require_allows_for_writes(&mut hearings);
        let mut ruled = List::with_capacity_in(hearings.len(), self.arena);
        ruled.extend(hearings.iter().map(|hearing| self.ruled(hearing)));
        self.settle_lone_helpers(&mut ruled);
        if let Some((why, last)) = self.reading.unreadable.zip(ruled.last_mut()) {
            last.ruling =
                Ruling::new(Outcome::Hold, Basis::Unreadable(why)).or_stricter(last.ruling);
        }
        ruled
    }

    /// Rules on an action that is not among the reading's own.
    pub fn rule_alone(&mut self, action: &'a Action<'a>) -> RuledAction<'a> {
        let mut hearing = self.hearing(action, Duty::of(action));
        for depth in 0..self.policy.layers().len() {
            self.hear(&mut hearing, depth);
        }
        self.ruled(&hearing)
    }

    fn ruled(&mut self, hearing: &Hearing<'a, 's>) -> RuledAction<'a> {
        let has_narrow_ask = hearing.own.has_narrow_ask || hearing.other.has_narrow_ask;
        RuledAction { ruling: self.rule(hearing), has_narrow_ask, ..hearing.ruled }
    }

    /// One for each action. A helper with no other command to serve is heard again, as an ordinary one.
    fn hearings(&self) -> List<'s, Hearing<'a, 's>> {
        let actions = self.reading.actions;
        let mut hearings = List::with_capacity_in(actions.len(), self.context.scratch.arena);
        hearings.extend(actions.iter().map(|action| self.hearing(action, Duty::of(action))));
        if !actions
            .iter()
            .any(|action| action.role == Role::Main && action.subject.command().is_some())
        {
            for helper in actions.iter().filter(|action| action.role == Role::Helper) {
                hearings.push(self.hearing(helper, Duty { need: Need::Allow, ..Duty::of(helper) }));
            }
        }
        hearings
    }

    fn hearing(&self, action: &'a Action<'a>, duty: Duty) -> Hearing<'a, 's> {
        let other_tool = |name| Some(&*self.arena.alloc(self.policy.tool(name)));
        let (tool, is_called_tool) = match (action.subject, duty.path_rules) {
            (Subject::Path(Access::Chdir, _), _)
            | (Subject::Path(..), PathRules::FilesystemOnly) => (None, false),
            (Subject::Path(Access::Read, _), PathRules::ReadOrWriteFile) => {
                (other_tool("read_file"), false)
            }
            (Subject::Path(Access::Write, _), PathRules::ReadOrWriteFile) => {
                (other_tool("write_file"), false)
            }
            (Subject::Url(_), _) if action.role != Role::Main => (other_tool("web_fetch"), false),
            // A tool with no row is only guessed to run it.
            (Subject::Command(_), _) if self.reading.row.is_none() => (other_tool("bash"), false),
            _ => (Some(self.reading.tool), true),
        };
        Hearing {
            ruled: RuledAction { action, duty, tool, ruling: Ruling::FREE, has_narrow_ask: false },
            subject: PreparedSubject::new(action.subject, self.context),
            own: Finding {
                winner: self.outer_allow.filter(|_| is_called_tool),
                covers_writes: self.outer_allow.is_some(),
                ..Finding::default()
            },
            other: Finding::default(),
        }
    }

    /// An allow for a form that only reads does not cover what the command is made to write, so
    /// that needs an allow of its own.
    fn require_allows_for_writes(&self, hearings: &mut [Hearing<'a, 's>]) {
        let is_reader = |it: &&Hearing<'_, '_>| {
            it.own.effect() == Some(Effect::Allow)
                && !it.own.covers_writes
                && it.ruled.action.role == Role::Main
        };
        let readers =
            hearings.iter().filter(is_reader).filter_map(|it| it.ruled.action.subject.command());
        let mut readers = List::from_iter_in(
            readers.map(|it| std::ptr::from_ref(it).addr()),
            self.context.scratch.arena,
        );
        readers.sort_unstable();
        for Hearing { ruled, .. } in hearings {
            if let Subject::Path(Access::Write, _) = ruled.action.subject
                && ruled.duty.need == Need::Workspace
                && let Some(parent) = ruled.action.parent.and_then(Subject::command)
                && readers.binary_search(&std::ptr::from_ref(parent).addr()).is_ok()
            {
                ruled.duty.need = Need::Allow;
            }
        }
    }

    /// Helpers with nothing to serve are ordinary commands, of which one that is allowed carries the
    /// rest. Their second rulings follow those of the actions.
    fn settle_lone_helpers(&self, ruled: &mut List<'a, RuledAction<'a>>) {
        let (all, ordinary) = ruled.split_at_mut(self.reading.actions.len());
        let is_allowed = |each: &RuledAction<'_>| each.ruling.outcome == Outcome::Allow;
        let one_is_allowed = ordinary.iter().any(is_allowed);
        let helpers = all.iter_mut().filter(|each| each.action.role == Role::Helper);
        for (ordinary, helper) in ordinary.iter().zip(helpers) {
            if !one_is_allowed || is_allowed(ordinary) {
                *helper = *ordinary;
            }
        }
        ruled.truncate(self.reading.actions.len());
    }

    fn guard(&self, subject: &PreparedSubject<'s>) -> Ruling<'a> {
        if !self.policy.has_built_in_denies {
            return Ruling::FREE;
        }
        let exceptions = self.policy.guard_exceptions();
        match self.policy.guard().check(subject, self.reading.actions, exceptions) {
            Some((entry, Match::Yes)) => Ruling::new(Outcome::Deny, Basis::Guard(entry)),
            Some((entry, _)) => Ruling::new(Outcome::Hold, Basis::Guard(entry)),
            None => Ruling::FREE,
        }
    }

    /// Puts an action to one layer.
    fn hear(&mut self, hearing: &mut Hearing<'a, 's>, depth: usize) {
        let Hearing { ruled: RuledAction { action, duty, tool, .. }, ref subject, .. } = *hearing;
        let rules = match (action.subject, duty.need) {
            (Subject::Hazard(_) | Subject::Caution(_), _) => return,
            _ if action.certainty == Certainty::Guess && is_tail(action) => RuleSet::Anchored,
            _ if action.certainty == Certainty::Guess => RuleSet::Narrow,
            (Subject::Path(..), _) | (_, Need::Allow) => RuleSet::All,
            _ => RuleSet::Narrow,
        };
        let query = Query { subject, tool, rules };
        hearing.own =
            hearing.own.around(self.ask_every_format(action, AskedFor::Ruling, query, depth));
        let other = match action.subject {
            Subject::Path(_, path) if !path.is_inside() => {
                self.ask_layer(Query { subject, tool: None, rules: RuleSet::Outside }, depth)
            }
            Subject::Path(..) => return,
            // What may not run in `bash` may not run in another shell tool either.
            _ if self.is_another_shell() => self
                .ask_layer(Query { subject, tool: Some(&self.policy.tool("bash")), rules }, depth),
            _ => return,
        };
        hearing.other = hearing.other.around(other);
    }

    pub(super) fn is_another_shell(&self) -> bool {
        self.reading.row.is_some_and(|row| row.runs_commands())
            && self.reading.tool.name() != "bash"
    }

    fn ask_every_format(
        &mut self,
        action: &'a Action<'a>,
        asked_for: AskedFor,
        query: Query<'_, 's>,
        depth: usize,
    ) -> Finding<'a> {
        let finding = self.ask_layer(query, depth);
        if !self.policy.layers().get(depth).is_some_and(|layer| layer.has_conditional_rules()) {
            return finding;
        }
        finding.beside(self.ask_conditional(action, asked_for, query, depth))
    }

    fn ask_layer(&mut self, query: Query<'_, 's>, depth: usize) -> Finding<'a> {
        let say = self.pass.say_of(depth, self.reading.tool);
        let Some(layer) = self.policy.layers().get(depth).filter(|_| say != Say::Nothing) else {
            return Finding::default();
        };
        let finding = layer.find(query, depth, |(file, number), rule| {
            if rule.message.is_some() && query.subject.context.scratch.charge(64).is_ok() {
                self.reminders.push(((depth, file, number), rule));
            }
        });
        say.part_of(finding)
    }

    /// What every layer says of the called tool on a subject that is no action of the call.
    fn ask_about(&mut self, subject: Subject<'a>) -> Finding<'a> {
        let action = &*self.arena.alloc(Action::new(subject, Role::Main));
        let subject = &PreparedSubject::new(subject, self.context);
        let query = Query { subject, tool: Some(self.reading.tool), rules: RuleSet::All };
        let outer = Finding { winner: self.outer_allow, ..Finding::default() };
        (0..self.policy.layers().len()).fold(outer, |outer, depth| {
            outer.around(self.ask_every_format(action, AskedFor::Cover, query, depth))
        })
    }

    /// The ruling that all that was found comes to.
    fn rule(&mut self, hearing: &Hearing<'a, 's>) -> Ruling<'a> {
        let RuledAction { action, duty, ruling: guarded, .. } = hearing.ruled;
        let ruling = guarded.or_stricter(match action.subject {
            Subject::Hazard(_) => Ruling::FREE,
            Subject::Caution(_) if duty.need == Need::Nothing => Ruling::FREE,
            Subject::Caution(caution) => Ruling::new(Outcome::SoftAsk, Basis::Caution(caution)),
            Subject::Path(access, path) => self.rule_on_path(hearing, access, path),
            _ => self.by_need(hearing).or_stricter(Ruling::restriction_in(&hearing.other)),
        });
        if action.certainty == Certainty::Guess {
            return Ruling { outcome: ruling.outcome.min(Outcome::Hold), ..ruling };
        }
        // A rule about the boundary itself stands, even where the shell may run anything.
        let is_fenced = ruling.is_outside && matches!(ruling.basis, Basis::Rule(_));
        if ruling.outcome == Outcome::SoftAsk && duty.is_covered_by_shell && !is_fenced {
            let cover = Ruling::of(&self.ask_about(shell_cover(action)));
            return cover.filter(|cover| cover.outcome == Outcome::Allow).unwrap_or(ruling);
        }
        ruling
    }

    /// What the action's own rules say, as far as its need lets them.
    fn by_need(&self, hearing: &Hearing<'a, 's>) -> Ruling<'a> {
        let is_named = hearing.own.winner.is_some_and(|winner| !winner.rule.is_catch_all());
        match (hearing.ruled.duty.need, Ruling::of(&hearing.own)) {
            (Need::Allow, None) => self.default_of(hearing.ruled.tool),
            (Need::Allow, Some(found)) => found,
            (Need::WorkspaceAndNoAsk, Some(found)) if is_named => found,
            _ => Ruling::restriction_in(&hearing.own),
        }
    }

    fn default_of(&self, tool: Option<&Tool<'a>>) -> Ruling<'a> {
        let outcome = match tool.and_then(Tool::default_verdict) {
            _ if self.is_poll => Outcome::Allow,
            Some(Verdict::Allow) => Outcome::Allow,
            Some(Verdict::Ask) | None => Outcome::SoftAsk,
            Some(Verdict::Deny) => Outcome::Deny,
        };
        Ruling::new(outcome, Basis::Default)
    }

    fn rule_on_path(
        &mut self,
        hearing: &Hearing<'a, 's>,
        access: Access,
        path: &FilePath<'a>,
    ) -> Ruling<'a> {
        let RuledAction { action, duty, .. } = hearing.ruled;
        let mut ruling = self.by_need(hearing);
        if access == Access::Read
            && self.policy.has_built_in_denies
            && self.shows_content(duty.path_rules)
            && let Some(pattern) = credentials::pattern_for(path)
        {
            // A table that asks in place of the credential deny must not let `cat` read unasked.
            if duty.need != Need::Nothing {
                ruling = Ruling::of(&hearing.own).unwrap_or(ruling);
            }
            if !hearing.own.replaces_default {
                ruling = ruling.or_stricter(Ruling::new(Outcome::Deny, Basis::Credential(pattern)));
            }
        }
        if path.is_inside() {
            return ruling;
        }

        ruling = ruling.or_stricter(Ruling::restriction_in(&hearing.other));
        let ask = match Ruling::of(&hearing.other) {
            _ if duty.need == Need::Nothing => return ruling,
            Some(boundary) if boundary.outcome == Outcome::Allow => return ruling,
            Some(boundary) => boundary,
            None if hearing.own.opens_path || self.parent_opens_path(action) => return ruling,
            None => Ruling::new(Outcome::SoftAsk, Basis::Outside),
        };
        Ruling { is_outside: true, ..ask }.or_stricter(ruling)
    }

    /// Whether a read under these rules shows what is in the file.
    fn shows_content(&self, path_rules: PathRules) -> bool {
        match path_rules {
            PathRules::CalledTool => self.reading.row.is_some_and(|row| !row.read.is_empty()),
            PathRules::ReadOrWriteFile => true,
            PathRules::FilesystemOnly => false,
        }
    }

    /// Whether the tool's own allow takes the edit or the search that this read is part of past the
    /// boundary.
    fn parent_opens_path(&mut self, action: &Action<'a>) -> bool {
        let parent = action.parent.filter(|_| matches!(action.role, Role::Edited | Role::Searched));
        parent.is_some_and(|parent| self.ask_about(parent).opens_path_to_tool)
    }
}

/// Whether it is a command made of the last words of its parent.
fn is_tail(action: &Action<'_>) -> bool {
    let commands = action.subject.command().zip(action.parent.and_then(Subject::command));
    commands.is_some_and(|(command, parent)| {
        command.words.as_ptr_range().end == parent.words.as_ptr_range().end
    })
}

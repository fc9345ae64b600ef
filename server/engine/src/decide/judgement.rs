//! A call, read and judged: all that needs no session.

use std::ptr;

use bumpalo::collections::Vec as List;
use callgate_model::sets::{FileSet, Look};
use callgate_model::{Access, Action, Arena, Budget, Command, Scratch, Subject, Text};

use super::conditional::Notes;
use super::judge::{Judge, Reminder};
use super::passes::passes;
use super::past::Concerns;
use super::roles::Need;
use super::ruling::{Basis, Outcome, RuledAction};
use super::survey::Parsed;
use crate::call::{self, EssentialInput, Input, RowReading, Tool, ToolRow};
use crate::condition::Conditions;
use crate::evaluator::Facts;
use crate::matcher::MatchContext;
use crate::policy::{Cited, Policy};
use crate::request::{InvalidRequest, Request};

/// An arena of this size holds all that most calls are matched by.
const USUAL_SPELLING_BYTES: usize = 4000;

/// A call that has been read, and put to the guard and the rules. It is `Send`.
#[derive(Debug)]
pub struct Judgement<'a> {
    pub(super) request: Request<'a>,
    pub(super) policy: &'a Policy,
    pub(super) budget: &'a Budget,
    pub(crate) input: Input<'a>,
    /// The tool as the innermost layer reads it.
    pub(super) tool: &'a Tool<'a>,
    pub(super) runs_commands: bool,
    /// Never empty.
    pub(super) actions: &'a [RuledAction<'a>],
    /// What it does as the earlier passes read it, whatever their rulings. Nearly always empty.
    pub(super) outer_actions: Vec<&'a Action<'a>>,
    /// The files that it touches without naming each.
    pub(super) sets: &'a [FileSet<'a>],
    /// Every command of the call, in order of position.
    pub(super) commands: &'a [&'a Command<'a>],
    pub(super) home: Text<'a>,
    /// In the order of their files.
    pub(super) reminders: Vec<Reminder<'a>>,
    is_poll: bool,
    /// What the caller should look for on its disk, if it has offered to.
    pub(super) looks: Vec<Look>,
    pub(super) notes: Notes<'a>,
    /// The same call with the shadow rules enforced, if any may be about it.
    pub(super) shadow: Option<Box<Self>>,
    /// It is such a shadow.
    pub(super) enforces_shadows: bool,
    pub(super) concerns: Option<Box<Concerns<'a>>>,
}

/// What a call is judged under, besides its policy. The default is a clean session, and no shadows.
#[derive(Default)]
pub(super) struct Premises {
    pub enforces_shadows: bool,
    /// The addresses of the conditions whose session's part holds, sorted.
    holding: Vec<usize>,
}

impl Premises {
    pub fn new<'c>(
        enforces_shadows: bool,
        holding: impl IntoIterator<Item = &'c Conditions>,
    ) -> Self {
        let mut holding = Vec::from_iter(holding.into_iter().map(|it| ptr::from_ref(it).addr()));
        holding.sort_unstable();
        Self { enforces_shadows, holding }
    }

    /// Whether the session has the marks that a rule tests for, and would pass its limit.
    pub fn session_part_holds(&self, conditions: &Conditions) -> bool {
        self.holding.binary_search(&ptr::from_ref(conditions).addr()).is_ok()
    }
}

impl<'a> Judgement<'a> {
    /// Reads a call, and applies the guard and the rules.
    pub fn new(
        scratch: Scratch<'a>,
        policy: &'a Policy,
        request: &Request<'a>,
    ) -> Result<Self, InvalidRequest> {
        let mut judged = Self::judge(scratch, policy, request, &Premises::default());
        if let Ok(this) = &mut judged {
            this.judge_shadow(scratch)?;
            this.gather_concerns(scratch);
        }
        judged
    }

    pub(super) fn judge(
        scratch: Scratch<'a>,
        policy: &'a Policy,
        request: &Request<'a>,
        premises: &Premises,
    ) -> Result<Self, InvalidRequest> {
        let Scratch { arena, budget } = scratch;
        budget.next_share();
        let parsed = Parsed::new(scratch, policy, request)?;
        let Parsed { input, paths, tool, .. } = parsed;
        let mut this = Self {
            request: *request,
            policy,
            budget,
            input,
            tool,
            runs_commands: false,
            actions: &[],
            outer_actions: Vec::new(),
            sets: &[],
            commands: &[],
            home: paths.home(),
            reminders: Vec::new(),
            is_poll: false,
            looks: Vec::new(),
            notes: Notes::default(),
            shadow: None,
            enforces_shadows: premises.enforces_shadows,
            concerns: None,
        };

        let (mut restricted, mut outer_allow) = (List::new_in(arena), None);
        let passes = passes(tool, input, policy.layers().len());
        for (number, pass) in passes.iter().enumerate() {
            if number > 0 {
                budget.next_share();
            }
            let reading = parsed.read_by(pass.row)?;
            this.take_up(scratch, reading);

            // Spellings are made in an arena of their own, which reading cannot have filled.
            let scratch = Scratch { arena: &Arena::with_capacity(USUAL_SPELLING_BYTES), budget };
            let context = &MatchContext {
                scratch,
                home: this.home,
                commands: this.commands,
                programs: policy.programs(),
            };
            let (is_poll, reminders) = (this.is_poll, &mut this.reminders);
            let facts = &Facts::new(scratch, arena, reading.tool, input, request.principal);
            let notes = &mut this.notes;
            let mut judge = Judge {
                policy,
                pass,
                reading,
                context,
                arena,
                is_poll,
                outer_allow,
                reminders,
                facts,
                notes,
                premises,
                pass_number: number,
            };
            // The first pass has a share for each layer, and each later pass one in all.
            let next_share = || {
                if number == 0 {
                    budget.next_share();
                }
            };
            next_share();
            let mut ruled = judge.rule_all(next_share);
            if !reading.sets.is_empty() {
                next_share();
                judge.rule_sets(paths, request.context.disk, &mut ruled, &mut this.looks);
            }
            judge.spare_unmatched(request.context.disk, &mut ruled, &mut this.looks);

            if number + 1 == passes.len() || ruled.iter().any(denies_for_good) {
                ruled.extend(restricted);
                this.actions = ruled.into_bump_slice();
                break;
            }
            outer_allow = allow_of_all(&ruled);
            this.outer_actions.extend(ruled.iter().map(|each| each.action));
            restricted.extend(
                ruled
                    .into_iter()
                    .filter(|each| each.ruling.outcome > Outcome::SoftAsk && !is_default(each)),
            );
        }
        this.reminders.sort_by_key(|(place, _)| *place);
        this.reminders.dedup_by_key(|(place, _)| *place);
        Ok(this)
    }

    /// Makes `reading` the one that the call is known by.
    fn take_up(&mut self, scratch: Scratch<'a>, reading: RowReading<'a>) {
        let commands = reading.actions.iter().filter_map(|action| action.subject.command());
        let mut commands = List::from_iter_in(commands, scratch.arena);
        commands.sort_by_key(|command| (command.position.script, command.position.index));
        self.commands = commands.into_bump_slice();
        self.tool = reading.tool;
        self.sets = reading.sets;
        self.runs_commands = reading.row.is_some_and(|row| row.runs_commands());
        // Only the outermost row can make a poll of a tool.
        let row = reading.tool.outermost_row().filter(|row| row.poll);
        self.is_poll = row.is_some_and(|row| call::is_idle(scratch, self.input, row));
    }

    /// The request that was judged.
    pub fn request(&self) -> &Request<'a> {
        &self.request
    }

    /// The tool's first name in the tool table, or its name as sent.
    pub fn tool(&self) -> &'a str {
        self.tool.name()
    }

    /// Whether a rule or the guard denies the call, so that no session can change the verdict.
    pub fn is_denied(&self) -> bool {
        self.actions.iter().any(|each| each.ruling.outcome == Outcome::Deny)
    }

    /// Whether the call only waits on something, and so is never a repeat.
    pub(crate) fn is_poll(&self) -> bool {
        self.is_poll
    }

    /// Whether the call writes a file.
    pub fn writes(&self) -> bool {
        let mut sure = self.actions.iter().filter(|each| each.duty.need != Need::Nothing);
        sure.any(|each| matches!(each.action.subject, Subject::Path(Access::Write, _)))
    }

    /// Whether the policy counts repeats across edits.
    pub(crate) fn repeats_across_edits(&self) -> bool {
        self.policy.repeats_across_edits()
    }

    /// Whether an answer holds whatever this key of the input says. Only the operator can say so, or
    /// a tenant could stretch an approval that the baseline asks for.
    pub(crate) fn is_remark_for_answers(&self, key: &str) -> bool {
        self.tool.is_operators()
            && self.tool.outermost_row().is_some_and(|row| row.remarks.has_key(key))
    }

    /// Whether a call that differs only in this key of the input is a repeat.
    pub(crate) fn is_remark_for_repeats(&self, key: &str) -> bool {
        // Where there is no `prompt`, a subagent's description is its task.
        let only_describes =
            |row: &ToolRow| !row.text.has_key(key) || self.input.get("prompt").is_some();
        self.tool.outermost_row().is_some_and(|row| row.remarks.has_key(key))
            || (key == "description" && self.tool.built_in_row().is_some_and(only_describes))
    }

    /// The name that an answer knows the tool by. A tenant's row cannot make two tools one.
    pub(crate) fn tool_for_answers(&self) -> &'a str {
        if self.tool.is_operators() { self.tool() } else { self.request.tool }
    }

    /// The input cut down to the fields that the decision rests on, with no file contents.
    pub fn essential_input(&self) -> EssentialInput {
        let (arena, budget) = (Arena::new(), self.budget);
        budget.next_share();
        let (scratch, context) = (Scratch { arena: &arena, budget }, &self.request.context);
        let judges_input =
            |command: &Command<'_>| self.policy.guard().judges_input(command, budget);
        call::essential_input(
            self.input,
            self.tool,
            self.policy.programs(),
            scratch,
            context,
            &judges_input,
        )
    }
}

/// A default gives way to any rule, in any pass.
fn is_default(ruled: &RuledAction<'_>) -> bool {
    matches!(ruled.ruling.basis, Basis::Default)
}

fn denies_for_good(ruled: &RuledAction<'_>) -> bool {
    ruled.ruling.outcome == Outcome::Deny && !is_default(ruled)
}

/// A rule that allows some of these actions, if all of them may run.
fn allow_of_all<'a>(ruled: &[RuledAction<'a>]) -> Option<Cited<'a>> {
    let may_run = ruled.iter().all(|each| each.ruling.outcome <= Outcome::Allow);
    ruled.iter().filter(|_| may_run).find_map(|each| match each.ruling.basis {
        Basis::Rule(cited) => Some(cited),
        _ => None,
    })
}

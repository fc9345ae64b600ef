//! guard → rules → grants → mode → holds → headless.

mod explain;
mod grants;
mod ruling;
mod suggest;

use std::sync::Arc;

use bumpalo::Bump;
use bumpalo::collections::Vec as List;
use foldhash::HashSet;

pub use grants::{Grants, InvalidGrant};

use crate::call::{Action, Call, Need, Origin, Subject};
use crate::policy::{Compiled, Order};
use crate::rule::{Access, Effect};
use crate::shell::Command;
use crate::{Cause, Decision, InvalidRequest, Mode, Policy, Request, Step, Suggestion, Verdict};
use ruling::{Ground, Judge, Outcome, Ruling};

/// A call that has been read and put to the guard and the rules. It is `Send`.
#[derive(Debug)]
pub struct Judgement<'a> {
    request: Request<'a>,
    policy: &'a Policy,
    call: Call<'a>,
    /// One for each action.
    rulings: &'a [Ruling<'a>],
    line: &'a [&'a Command<'a>],
    /// The rules that matched and have a message, in file order.
    messages: Vec<(Order, &'a Compiled)>,
}

/// What a call's session adds to its judgement. The default is no session.
#[derive(Clone, Debug, Default)]
pub struct SessionState {
    /// The session's live grants.
    pub grants: Option<Arc<Grants>>,
    /// How many times this call has been made in this turn, this time included.
    pub repeats: u32,
    /// What a person's answer means for this call.
    pub answer: Option<Answer>,
    /// The session could not be read. A person may have rejected the call, so no mode lifts an ask.
    pub degraded: bool,
}

/// What a person's answer to an ask means for a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// The approval is spent on this request.
    Approved,
    /// The approval was spent on another request.
    AlreadyRun,
    /// The call was rejected.
    Rejected {
        /// What the person said, if anything.
        note: Arc<str>,
    },
}

impl<'a> Judgement<'a> {
    pub(crate) fn new(
        arena: &'a Bump,
        policy: &'a Policy,
        request: &Request<'a>,
    ) -> Result<Self, InvalidRequest> {
        let call = Call::read(arena, policy, request)?;
        let mut line = List::from_iter_in(call.actions.iter().filter_map(Action::command), arena);
        line.sort_by_key(|command| (command.position.script, command.position.index));
        let line = line.into_bump_slice();

        let mut judge = Judge {
            policy,
            tool: call.tool,
            is_poll: call.is_poll,
            line,
            messages: Vec::new(),
            is_opened: false,
        };
        let rulings =
            arena.alloc_slice_fill_iter(call.actions.iter().map(|action| judge.rule(action)));

        // Commands that need no allow in company are ordinary ones without it.
        if !call
            .actions
            .iter()
            .any(|action| action.need == Need::Allow && action.command().is_some())
        {
            let lonely = call
                .actions
                .iter()
                .zip(rulings.iter_mut())
                .filter(|(action, _)| action.need == Need::Company);
            let ordinary: Vec<_> = lonely
                .map(|(action, slot)| (slot, judge.rule(&Action { need: Need::Allow, ..*action })))
                .collect();
            let one_is_allowed =
                ordinary.iter().any(|(_, ruling)| ruling.outcome == Outcome::Allow);
            for (slot, ruling) in ordinary {
                if !one_is_allowed || ruling.outcome == Outcome::Allow {
                    *slot = ruling;
                }
            }
        }

        // An unreadable call ends in an action that stands for the part that was not read.
        if let Some((why, last)) = call.unreadable.zip(rulings.last_mut()) {
            *last = Ruling::new(Outcome::Hold, Ground::Unreadable(why)).or_stricter(*last);
        }

        let mut messages = judge.messages;
        messages.sort_by_key(|(order, _)| *order);
        messages.dedup_by_key(|(order, _)| *order);
        Ok(Self { request: *request, policy, call, rulings, line, messages })
    }

    /// The request that was judged.
    pub fn request(&self) -> &Request<'a> {
        &self.request
    }

    /// The tool's first name in the tool table, or its name as sent.
    pub fn tool(&self) -> &'a str {
        self.call.tool.canonical()
    }

    /// Whether a rule or the guard denies the call, so that no session can change the verdict.
    pub fn is_denied(&self) -> bool {
        self.rulings.iter().any(|ruling| ruling.outcome == Outcome::Deny)
    }

    /// Whether the call only waits on something, and so is never a repeat.
    pub fn is_poll(&self) -> bool {
        self.call.is_poll
    }

    /// Whether the call writes a file.
    pub fn writes(&self) -> bool {
        let mut sure = self.call.actions.iter().filter(|action| action.need != Need::Nothing);
        sure.any(|action| matches!(action.subject, Subject::Path(Access::Write, _)))
    }

    /// Whether the policy counts repeats across edits.
    pub fn repeats_across_edits(&self) -> bool {
        self.policy.repeats_across_edits()
    }

    /// Whether the call is sure to end as a headless deny, unless a grant or approval lifts it.
    pub fn is_unanswerable(&self) -> bool {
        self.request.headless && self.settle(&SessionState::default()).1.outcome > Outcome::Allow
    }

    /// The input cut down to the fields that the decision rests on, as a JSON object with no file
    /// contents (a patch keeps only its markers). It gets the same judgement.
    pub fn essential_input(&self) -> serde_json::Value {
        self.call.essential_input()
    }

    /// Every path that the call touches and that is fully known. One that has `..` in it is given
    /// as written, since what that means after a symlink is for the disk to say.
    pub fn paths(&self) -> impl Iterator<Item = &'a str> {
        let places = self.call.actions.iter().filter_map(|action| Some(action.path()?.1));
        places.filter(|place| place.known).map(|place| place.winding.unwrap_or(place.exact.full))
    }

    /// Applies grants, the mode, holds and headless.
    pub fn conclude(&self, session: &SessionState) -> Decision {
        let (action, ruling) = self.settle(session);
        let mut decision = Decision {
            verdict: ruling.outcome.verdict(),
            cause: ruling.cause(),
            reason: ruling.reason(&action),
            rule: ruling.rule(&action),
            messages: self.messages(ruling.outcome),
            suggestions: Vec::new(),
            trace: if self.request.explain { self.trace(session) } else { Vec::new() },
        };
        if decision.verdict == Verdict::Ask && self.request.headless {
            (decision.verdict, decision.cause) = (Verdict::Deny, Cause::Headless);
            decision.reason.push_str(" Nobody can be asked in a headless run, so it is denied.");
        } else if ruling.outcome == Outcome::Soft {
            decision.suggestions = self.suggestions(session).unwrap_or_default();
        }
        decision
    }

    /// Each action, with its ruling after grants and the mode.
    fn lifted<'s>(
        &'s self,
        session: &'s SessionState,
    ) -> impl Iterator<Item = (&'s Action<'a>, Ruling<'s>)> {
        self.call.actions.iter().zip(self.rulings).map(move |(action, &ruling)| {
            let grants = session.grants.as_deref().filter(|_| ruling.outcome == Outcome::Soft);
            let grant = grants.and_then(|grants| {
                grants.lifting(action, ruling.is_confined, self.call.tool, self.line)
            });
            let is_waived = self.request.mode != Mode::Standard
                && !session.degraded
                && matches!(ruling.outcome, Outcome::Soft | Outcome::Firm);
            let ground = grant.map(Ground::Grant).or(is_waived.then_some(Ground::Mode));
            (action, ground.map_or(ruling, |ground| Ruling::new(Outcome::Allow, ground)))
        })
    }

    /// The ruling that decides the call, and the action that it is on.
    fn settle<'s>(&'s self, session: &'s SessionState) -> (Action<'a>, Ruling<'s>) {
        // Of equally strict rulings, the one that tells most is cited.
        let weight = |(action, ruling): &(&Action<'_>, Ruling<'_>)| {
            let telling = match ruling.ground {
                Ground::Unreadable(_) => 3,
                Ground::Guard(_) | Ground::Mode => 2,
                Ground::Grant(_) => 1,
                _ => 0,
            };
            (
                ruling.outcome,
                telling,
                ruling.outcome > Outcome::Allow || action.origin == Origin::Tool,
            )
        };
        let strictest = self
            .lifted(session)
            .reduce(|best, next| if weight(&next) > weight(&best) { next } else { best });
        let whole = Action::new(self.call.tool, Subject::None);
        let (action, ruling) =
            strictest.unwrap_or((&whole, Ruling::new(Outcome::Soft, Ground::Default)));

        let ruling = match session.repeats {
            count if count < self.policy.repeat_limit() => ruling,
            count => ruling.or_stricter(Ruling::new(Outcome::Hold, Ground::Repeat(count))),
        };
        let ruling = match (ruling.outcome.verdict(), &session.answer) {
            (Verdict::Deny, _) | (_, None) | (Verdict::Allow, Some(Answer::Approved)) => ruling,
            (Verdict::Ask, Some(Answer::Approved)) => Ruling::new(Outcome::Allow, Ground::Approval),
            (_, Some(Answer::AlreadyRun)) => Ruling::new(Outcome::Deny, Ground::AlreadyRun),
            (_, Some(Answer::Rejected { note })) => {
                Ruling::new(Outcome::Deny, Ground::Rejected(note))
            }
        };
        (*action, ruling)
    }

    fn messages(&self, outcome: Outcome) -> Vec<String> {
        let effect = match outcome.verdict() {
            _ if self.messages.is_empty() || self.request.mode == Mode::Bypass => {
                return Vec::new();
            }
            Verdict::Ask => return Vec::new(),
            Verdict::Allow => Effect::Allow,
            Verdict::Deny => Effect::Deny,
        };
        let texts = self
            .messages
            .iter()
            .filter(|(_, rule)| rule.effect == effect)
            .filter_map(|(_, rule)| rule.message.as_deref());
        distinct(texts.map(String::from).collect())
    }

    /// A grant for each soft ask, unless one of them has none.
    fn suggestions(&self, session: &SessionState) -> Option<Vec<Suggestion>> {
        let asks = self.lifted(session).filter(|(_, ruling)| ruling.outcome == Outcome::Soft);
        suggest::suggest_all(asks.map(|(action, ruling)| (action, ruling.is_confined)))
    }

    fn trace(&self, session: &SessionState) -> Vec<Step> {
        // A guess at a path is worth showing only where it decided something.
        let shown = self.lifted(session).filter(|(action, ruling)| {
            action.need != Need::Nothing
                || action.command().is_some()
                || ruling.outcome != Outcome::Free
        });
        distinct(shown.map(|(action, ruling)| ruling.step(action)).collect())
    }
}

/// The items in order, without duplicates.
fn distinct<T: Eq + std::hash::Hash>(mut items: Vec<T>) -> Vec<T> {
    if items.len() > 1 {
        let mut seen = HashSet::default();
        let are_new: Vec<bool> = items.iter().map(|item| seen.insert(item)).collect();
        let mut are_new = are_new.into_iter();
        items.retain(|_| are_new.next().unwrap_or(true));
    }
    items
}

//! What people answered to a session's asks, and which request spent each approval.
//!
//! Nothing here is forgotten before the session ends, since that would let a call run again.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::call::HashedCall;
use super::secret::AskId;
use super::{AskStatus, SessionError, size};
use crate::Answer;

/// How many spends of one approval, and how many cancelled ones in a session, are told apart.
/// Past that an approval may stay spent on a request that got no reply.
const TRACKED_SPENDS: usize = 4;
const TRACKED_CANCELLATIONS: usize = 16;

/// A call's identity, one of its asks, and the place of that ask.
pub(super) type AskKey = (u64, u64, u64);

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Answers {
    by_ask: BTreeMap<AskKey, Record>,
    /// The latest cancelled spends, in case one arrives after its cancellation.
    cancelled: Vec<u64>,
    bytes: usize,
}

#[derive(Debug, Serialize, Deserialize)]
enum Record {
    Approved,
    Spent(Spent),
    Rejected {
        note: Arc<str>,
        /// The turn that it stands for, if the ask had no `call_id`.
        turn: Option<u64>,
    },
}

#[derive(Debug, Serialize, Deserialize)]
struct Spent {
    /// Those of the request that spent it.
    call_id: Option<u64>,
    request_id: Option<u64>,
    /// The events that allowed that request: the spend, and each resend.
    events: Vec<u64>,
    /// There were too many to track, so it can no longer be given back.
    is_final: bool,
}

/// A request that looks for an answer.
#[derive(Clone, Copy)]
pub(super) struct Lookup<'a> {
    pub call: &'a HashedCall,
    /// Its agent's turn, if one is under way.
    pub turn: Option<u64>,
    /// Whether it may spend an approval that was given for another `call_id`.
    pub takes_any_approval: bool,
}

impl Answers {
    pub fn bytes(&self) -> usize {
        size::ANSWER_TABLE + self.bytes
    }

    /// Records an answer. `turn` is the one that a rejection stands for.
    pub fn add(
        &mut self,
        ask: AskId,
        rejection: Option<&str>,
        turn: Option<u64>,
        limit: usize,
    ) -> Result<(), SessionError> {
        let key = ask.key();
        if let Some(earlier) = self.by_ask.get(&key) {
            let is_same = matches!(earlier, Record::Rejected { .. }) == rejection.is_some();
            return if is_same { Ok(()) } else { Err(SessionError::AlreadyAnswered) };
        }
        if self.by_ask.len() >= limit {
            return Err(SessionError::Limit(format!(
                "a session holds at most {limit} answered asks; start a new session"
            )));
        }
        let record = match rejection {
            Some(note) => Record::Rejected { note: note.into(), turn },
            None => Record::Approved,
        };
        self.by_ask.insert(key, record);
        self.bytes += size::of_answer(rejection.unwrap_or(""));
        Ok(())
    }

    /// Records an approval whose call has run, so that no request can spend it.
    pub fn add_run(&mut self, ask: AskId, limit: usize) -> Result<(), SessionError> {
        self.add(ask, None, None, limit)?;
        if let Some(record @ Record::Approved) = self.by_ask.get_mut(&ask.key()) {
            let events = Vec::new();
            *record =
                Record::Spent(Spent { call_id: None, request_id: None, events, is_final: true });
        }
        Ok(())
    }

    pub fn status(&self, ask: AskId) -> AskStatus {
        match self.by_ask.get(&ask.key()) {
            None => AskStatus::Unanswered,
            Some(Record::Approved | Record::Spent(_)) => AskStatus::Approved,
            Some(Record::Rejected { .. }) => AskStatus::Rejected,
        }
    }

    /// What the request would be told. It spends nothing.
    pub fn peek(&self, lookup: Lookup<'_>) -> Option<Answer> {
        self.find(lookup).map(|(_, answer)| answer)
    }

    /// The ask whose approval the request would spend, or has spent.
    pub fn approval(&self, lookup: Lookup<'_>) -> Option<AskKey> {
        self.find(lookup).filter(|(_, answer)| *answer == Answer::Approved).map(|(key, _)| key)
    }

    /// What the request is told. An approval is spent on it by the event `event`.
    pub fn spend(&mut self, lookup: Lookup<'_>, event: u64) -> Option<Answer> {
        if self.cancelled.contains(&event) {
            return None;
        }
        // A store may be sent an event twice.
        if self.spent_by(lookup.call.identity, event).is_some() {
            return Some(Answer::Approved);
        }
        let (key, answer) = self.find(lookup)?;
        if answer != Answer::Approved {
            return Some(answer);
        }
        match self.by_ask.get_mut(&key)? {
            Record::Spent(spent) if spent.events.len() < TRACKED_SPENDS => spent.events.push(event),
            Record::Spent(spent) => spent.is_final = true,
            record => {
                let HashedCall { call_id, request_id, .. } = *lookup.call;
                let events = vec![event];
                *record = Record::Spent(Spent { call_id, request_id, events, is_final: false });
            }
        }
        Some(answer)
    }

    /// Undoes a spend that allowed nothing. The approval is whole again unless a resend was allowed.
    pub fn cancel(&mut self, call: u64, event: u64) {
        if self.cancelled.len() == TRACKED_CANCELLATIONS {
            self.cancelled.remove(0);
        }
        self.cancelled.push(event);
        let Some(record) = self.spent_by(call, event) else { return };
        if let Record::Spent(spent) = record {
            spent.events.retain(|&other| other != event);
            if spent.events.is_empty() && !spent.is_final {
                *record = Record::Approved;
            }
        }
    }

    /// The answer that settles a request: that for its `call_id`, or else a rejection in its turn,
    /// or else any approval of the call. Only what denies a `call_id` holds in another place too.
    fn find(&self, lookup: Lookup<'_>) -> Option<(AskKey, Answer)> {
        let call = lookup.call;
        let (mut own, mut rejected_in_turn, mut any_approval) = (None, None, None);
        for (&key, record) in self.by_ask.range(asks_of(call.identity)) {
            let (_, number, place) = key;
            let (is_own, is_here) = (Some(number) == call.call_id, place == call.place);
            match record {
                Record::Rejected { note, turn } => {
                    let rejected = || Some((key, Answer::Rejected { note: note.clone() }));
                    if is_own {
                        return rejected();
                    }
                    if is_here && turn.is_some() && *turn == lookup.turn {
                        rejected_in_turn = rejected();
                    }
                }
                Record::Spent(spent) if spent.is_resent_by(call) => {
                    return Some((key, Answer::Approved));
                }
                Record::Spent(spent) => {
                    if is_own || (call.call_id.is_some() && spent.call_id == call.call_id) {
                        own = Some((key, Answer::AlreadyRun));
                    }
                }
                Record::Approved if !is_here => {}
                Record::Approved if is_own => own = own.or(Some((key, Answer::Approved))),
                Record::Approved if lookup.takes_any_approval => {
                    any_approval = Some((key, Answer::Approved));
                }
                Record::Approved => {}
            }
        }
        own.or(rejected_in_turn).or(any_approval)
    }

    fn spent_by(&mut self, call: u64, event: u64) -> Option<&mut Record> {
        let mut records = self.by_ask.range_mut(asks_of(call)).map(|(_, record)| record);
        records
            .find(|record| matches!(record, Record::Spent(spent) if spent.events.contains(&event)))
    }
}

impl Spent {
    fn is_resent_by(&self, call: &HashedCall) -> bool {
        call.request_id.is_some()
            && (call.request_id, call.call_id) == (self.request_id, self.call_id)
    }
}

fn asks_of(call: u64) -> RangeInclusive<AskKey> {
    (call, u64::MIN, u64::MIN)..=(call, u64::MAX, u64::MAX)
}

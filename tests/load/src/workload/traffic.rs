//! Calls laid out in tenants, sessions and turns, so that they can be sent round and round.

use std::collections::{HashMap, HashSet};

use callgate_engine::session::{CallScope, Name};
use callgate_proto::v1::DecideRequest;

use super::calls::Call;

/// Far more than are ever in flight, so that one turn's calls do not overtake another's.
const SHORTEST_TURN: usize = 4096;
const CALLS_IN_A_SESSION: usize = 20;

/// How widely traffic is spread.
#[derive(Clone, Copy)]
pub struct Spread {
    pub tenants: usize,
    /// The least number of sessions.
    pub sessions: usize,
    /// Keeps these sessions apart from those of other traffic to the same server.
    pub label: &'static str,
}

impl Spread {
    pub const ONE_TENANT: Self = Self { tenants: 1, sessions: 1, label: "session" };
}

/// One call in its place.
pub struct Visit<'a> {
    pub call: &'a Call,
    pub tenant_number: usize,
    pub tenant: String,
    pub session: String,
    turn: &'static str,
    call_id: String,
}

pub fn tenant(number: usize) -> String {
    format!("tenant-{number}")
}

/// Every call, in each of two turns. No session has a command twice in a turn, so the repeat
/// guard counts every call and holds none, and a verdict does not depend on the order of arrival.
pub fn plan(calls: &[Call], spread: Spread) -> Vec<Visit<'_>> {
    let copies = SHORTEST_TURN.max(spread.sessions).div_ceil(calls.len());
    let turn = Vec::from_iter(calls.iter().cycle().take(copies * calls.len()));
    let mut counts = HashMap::<String, usize>::new();
    turn.iter().for_each(|call| *counts.entry(call.recorded.line()).or_default() += 1);
    let least = [spread.sessions, spread.tenants, turn.len() / CALLS_IN_A_SESSION];
    let sessions = counts.into_values().chain(least).max().unwrap_or(1);

    let mut taken = HashSet::new();
    let placed = Vec::from_iter(turn.into_iter().enumerate().map(|(index, call)| {
        let mut session = index % sessions;
        while !taken.insert((session, call.recorded.line())) {
            session = (session + 1) % sessions;
        }
        (index, call, session)
    }));
    let visits = ["turn-1", "turn-2"].into_iter().flat_map(|turn| {
        placed.iter().map(move |&(index, call, session)| Visit {
            call,
            tenant_number: session % spread.tenants,
            tenant: tenant(session % spread.tenants),
            session: format!("{}-{session:08}", spread.label),
            turn,
            call_id: format!("{turn}-call-{index:08}"),
        })
    });
    visits.collect()
}

impl Visit<'_> {
    /// The request for a server.
    pub fn request(&self) -> DecideRequest {
        DecideRequest {
            tenant: self.tenant.clone(),
            session: self.session.clone(),
            turn: self.turn.into(),
            call_id: self.call_id.clone(),
            ..self.call.recorded.alone()
        }
    }

    /// Its place, for a session store in this process.
    pub fn scope(&self) -> CallScope<'_> {
        CallScope {
            name: Name { tenant: &self.tenant, session: &self.session },
            turn: self.turn,
            call_id: &self.call_id,
            ..CallScope::default()
        }
    }
}

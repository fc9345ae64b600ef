//! What people have said in a session: grants, and answers to asks.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::secret::Ticket;
use super::{Grant, Refusal};
use crate::Grants;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Consent {
    /// Oldest first. Lapsed ones stay until the next grant is made.
    grants: Vec<Grant>,
    /// Whether each answered ask was approved, so that none is approved twice.
    answers: BTreeMap<u64, bool>,
    /// The calls with an unspent approval, once for each.
    approvals: Vec<u64>,
    #[serde(skip)]
    compiled: Option<Compiled>,
}

#[derive(Debug)]
struct Compiled {
    grants: Option<Arc<Grants>>,
    /// When the first of them lapses.
    until: Option<SystemTime>,
}

impl Consent {
    pub fn grants(&self, now: SystemTime) -> impl Iterator<Item = &Grant> {
        self.grants.iter().filter(move |grant| is_live(grant.expires, now))
    }

    /// The live grants, compiled again only when they have changed.
    pub fn compiled(&mut self, now: SystemTime) -> Option<Arc<Grants>> {
        if self.grants.is_empty() {
            return None;
        }
        if !self.compiled.as_ref().is_some_and(|compiled| is_live(compiled.until, now)) {
            let pairs = self.grants(now).map(|grant| (&*grant.tool, &*grant.pattern));
            self.compiled = Some(Compiled {
                grants: Grants::new(pairs).ok().map(Arc::new),
                until: self.grants(now).filter_map(|grant| grant.expires).min(),
            });
        }
        self.compiled.as_ref()?.grants.clone()
    }

    /// Adds all of `new` or none, and returns their ids.
    pub fn grant(
        &mut self,
        new: &[Grant],
        limit: usize,
        now: SystemTime,
    ) -> Result<Vec<String>, Refusal> {
        let mut grants: Vec<Grant> = self.grants(now).cloned().collect();
        let before = grants.len();
        let mut ids = Vec::with_capacity(new.len());
        for grant in new {
            let same = |old: &&mut Grant| old.pattern == grant.pattern && old.tool == grant.tool;
            if let Some(old) = grants.iter_mut().find(same) {
                old.expires = old.expires.zip(grant.expires).map(|(old, new)| old.max(new));
                ids.push(old.id.clone());
            } else {
                grants.push(grant.clone());
                ids.push(grant.id.clone());
            }
        }
        if grants.len() > limit.max(before) {
            return Err(Refusal::too_many_grants(limit));
        }
        self.grants = grants;
        self.compiled = None;
        Ok(ids)
    }

    pub fn revoke(&mut self, id: &str, now: SystemTime) -> Result<(), Refusal> {
        if !self.grants(now).any(|grant| grant.id == id) {
            return Err(Refusal::NotFound("grant_id: no such grant in this session".into()));
        }
        self.grants.retain(|grant| grant.id != id);
        self.compiled = None;
        Ok(())
    }

    pub fn answer(&mut self, ticket: Ticket, approved: bool, limit: usize) -> Result<(), Refusal> {
        if let Some(&earlier) = self.answers.get(&ticket.ask) {
            return if earlier == approved { Ok(()) } else { Err(Refusal::AlreadyAnswered) };
        }
        if self.answers.len() >= limit {
            return Err(Refusal::Limit(format!(
                "a session holds at most {limit} answered asks; start a new session"
            )));
        }
        self.answers.insert(ticket.ask, approved);
        if approved {
            self.approvals.push(ticket.binding);
        }
        Ok(())
    }

    pub fn approves(&self, binding: u64) -> bool {
        self.approvals.contains(&binding)
    }

    /// Spends an approval of the call, if there is one.
    pub fn spend(&mut self, binding: u64) -> bool {
        let place = self.approvals.iter().position(|&approved| approved == binding);
        place.map(|place| self.approvals.swap_remove(place)).is_some()
    }
}

fn is_live(expires: Option<SystemTime>, now: SystemTime) -> bool {
    expires.is_none_or(|expires| now < expires)
}

//! A session's grants.

use std::sync::Arc;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::{Grant, SessionError, size};
use crate::Grants;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct GrantList {
    /// Oldest first.
    grants: Vec<Grant>,
    /// What they take, compiled too.
    bytes: usize,
    /// When the first of them lapses.
    next_lapse: Option<SystemTime>,
    #[serde(skip)]
    compiled: Option<Compiled>,
}

#[derive(Debug)]
struct Compiled {
    grants: Option<Arc<Grants>>,
    /// When the first of them lapses.
    until: Option<SystemTime>,
}

impl GrantList {
    fn new(mut grants: Vec<Grant>) -> Self {
        grants.shrink_to_fit();
        Self {
            bytes: size::of_grants(&grants),
            next_lapse: first_lapse(&grants),
            grants,
            compiled: None,
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn next_lapse(&self) -> Option<SystemTime> {
        self.next_lapse
    }

    pub fn live(&self, now: SystemTime) -> impl Iterator<Item = &Grant> {
        self.grants.iter().filter(move |grant| is_live(grant.expires, now))
    }

    /// Whether they have changed, or some have lapsed, since they were compiled.
    pub fn is_stale(&self, now: SystemTime) -> bool {
        !self.compiled.as_ref().is_some_and(|compiled| is_live(compiled.until, now))
    }

    /// The live grants, compiled again only when they have changed.
    pub fn compiled(&mut self, now: SystemTime) -> Option<Arc<Grants>> {
        if self.grants.is_empty() {
            return None;
        }
        if self.is_stale(now) {
            let pairs = self.live(now).map(|grant| (&*grant.tool, &*grant.pattern));
            self.compiled = Some(Compiled {
                grants: Grants::new(pairs).ok().map(Arc::new),
                until: first_lapse(self.live(now)),
            });
        }
        self.compiled.as_ref()?.grants.clone()
    }

    /// Adds all of `new` or none, and returns their ids.
    pub fn add(&mut self, new: &[Grant], limit: usize) -> Result<Vec<String>, SessionError> {
        let mut grants = self.grants.clone();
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
        if grants.len() > limit.max(self.grants.len()) {
            return Err(SessionError::too_many_grants(limit));
        }
        *self = Self::new(grants);
        Ok(ids)
    }

    pub fn revoke(&mut self, id: &str) -> Result<(), SessionError> {
        if !self.grants.iter().any(|grant| grant.id == id) {
            return Err(SessionError::unknown_grant());
        }
        self.keep(|grant| grant.id != id);
        Ok(())
    }

    pub fn drop_lapsed(&mut self, now: SystemTime) {
        if !is_live(self.next_lapse, now) {
            self.keep(|grant| is_live(grant.expires, now));
        }
    }

    fn keep(&mut self, is_kept: impl Fn(&Grant) -> bool) {
        let mut grants = std::mem::take(&mut self.grants);
        grants.retain(is_kept);
        *self = Self::new(grants);
    }
}

pub(super) fn first_lapse<'g>(grants: impl IntoIterator<Item = &'g Grant>) -> Option<SystemTime> {
    grants.into_iter().filter_map(|grant| grant.expires).min()
}

fn is_live(expires: Option<SystemTime>, now: SystemTime) -> bool {
    expires.is_none_or(|expires| now < expires)
}

//! The copies of shared sessions that this replica has used lately. The store has them all, so any
//! may be dropped.

use std::mem;
use std::sync::Arc;

use callgate_engine::session::{Charge, Usage};
use dashmap::DashMap;
use tokio::sync::Mutex;

use super::log::LocalCopy;

/// What a session is stored under.
pub type SessionKey = [u8; 16];

pub struct Copies {
    copies: DashMap<SessionKey, Cached>,
    usage: Usage,
    tenant_limit: usize,
}

#[derive(Default)]
struct Cached {
    /// Held for a trip, so that each reply takes up where the last left off.
    copy: Arc<Mutex<LocalCopy>>,
    /// None until it is first measured.
    charge: Option<Charge>,
    /// Not used since the last sweep.
    is_cold: bool,
}

impl Copies {
    /// Copies that take at most `tenant_limit` bytes for each tenant.
    pub fn new(tenant_limit: usize) -> Self {
        Self { copies: DashMap::new(), usage: Usage::default(), tenant_limit }
    }

    /// A session's copy, which is empty if there was none.
    pub fn get(&self, key: SessionKey) -> Arc<Mutex<LocalCopy>> {
        let mut cached = self.copies.entry(key).or_default();
        cached.is_cold = false;
        cached.copy.clone()
    }

    pub fn find(&self, key: SessionKey) -> Option<Arc<Mutex<LocalCopy>>> {
        self.copies.get(&key).map(|cached| cached.copy.clone())
    }

    /// Counts a copy after a trip, or drops it if the store has no such session.
    pub fn measure(&self, tenant: &str, key: SessionKey, copy: &LocalCopy) {
        if copy.seen == 0 {
            self.copies.remove(&key);
            return;
        }
        let Some(mut cached) = self.copies.get_mut(&key) else { return };
        if cached.charge.is_none() {
            cached.charge = self.usage.add_session(tenant, usize::MAX);
        }
        let Some(charge) = &mut cached.charge else { return };
        charge.set(copy.bytes());
        let others = charge.tenant_bytes().saturating_sub(copy.bytes());
        drop(cached);
        // The store keeps live sessions within the limit, so some of these have ended or shrunk
        // through other replicas.
        if others > self.tenant_limit {
            self.drop_tenant(tenant);
        }
    }

    /// Drops a tenant's copies. It visits every tenant's.
    pub fn drop_tenant(&self, tenant: &str) {
        let is_its = |charge: &Charge| charge.tenant() == tenant;
        if self.usage.knows(tenant) {
            self.copies.retain(|_, cached| !cached.charge.as_ref().is_some_and(is_its));
        }
    }

    pub fn count(&self) -> usize {
        self.copies.len()
    }

    /// Drops the copies that were not used since the last sweep.
    pub fn sweep(&self) {
        self.copies.retain(|_, cached| !mem::replace(&mut cached.is_cold, true));
        self.usage.sweep();
    }
}

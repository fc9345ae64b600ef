//! How many sessions and bytes each tenant has in this process.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use dashmap::DashMap;
use foldhash::fast::RandomState;

/// Every tenant's totals.
#[derive(Default)]
pub struct Usage(DashMap<Box<str>, Arc<Totals>, RandomState>);

struct Totals {
    tenant: Box<str>,
    sessions: AtomicUsize,
    bytes: AtomicUsize,
}

/// One session's part of its tenant's totals. Dropping it gives the room back.
pub struct Charge {
    totals: Arc<Totals>,
    bytes: usize,
}

impl Usage {
    /// `shards` is a power of two, and at least 2.
    pub(super) fn with_shards(shards: usize) -> Self {
        Self(DashMap::with_hasher_and_shard_amount(RandomState::default(), shards))
    }

    /// Counts one more session, of no bytes yet, unless the tenant has `limit` already.
    pub fn add_session(&self, tenant: &str, limit: usize) -> Option<Charge> {
        let new = || Totals { tenant: tenant.into(), sessions: 0.into(), bytes: 0.into() };
        let totals = self.0.entry(tenant.into()).or_insert_with(|| Arc::new(new())).clone();
        add_within(&totals.sessions, 1, limit).then(|| Charge { totals, bytes: 0 })
    }

    /// Whether the tenant may have a session.
    pub fn knows(&self, tenant: &str) -> bool {
        self.0.contains_key(tenant)
    }

    /// Forgets the tenants that have no session.
    pub fn sweep(&self) {
        self.0.retain(|_, totals| Arc::strong_count(totals) > 1);
    }
}

impl Charge {
    /// Whose session it is.
    pub fn tenant(&self) -> &str {
        &self.totals.tenant
    }

    /// The bytes of all the tenant's sessions.
    pub fn tenant_bytes(&self) -> usize {
        self.totals.bytes.load(Relaxed)
    }

    /// Adds `bytes`, unless they would take the tenant past `limit`.
    pub fn reserve(&mut self, bytes: usize, limit: usize) -> bool {
        let fits = bytes == 0 || add_within(&self.totals.bytes, bytes, limit);
        if fits {
            self.bytes += bytes;
        }
        fits
    }

    /// Records what the session takes now.
    pub fn set(&mut self, bytes: usize) {
        if bytes > self.bytes {
            self.totals.bytes.fetch_add(bytes - self.bytes, Relaxed);
        } else if bytes < self.bytes {
            self.totals.bytes.fetch_sub(self.bytes - bytes, Relaxed);
        }
        self.bytes = bytes;
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.set(0);
        self.totals.sessions.fetch_sub(1, Relaxed);
    }
}

fn add_within(total: &AtomicUsize, more: usize, limit: usize) -> bool {
    let add = |total: usize| total.checked_add(more).filter(|&sum| sum <= limit);
    total.fetch_update(Relaxed, Relaxed, add).is_ok()
}

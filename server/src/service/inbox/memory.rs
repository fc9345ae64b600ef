//! Inboxes in this process's memory.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Unbounded};
use std::sync::Arc;
use std::time::SystemTime;

use dashmap::DashMap;
use foldhash::HashMap;

use super::args::Args;
use super::ask::{Ask, Change, Ending, Page, Position, Range, Selection, Sighting};
use super::feed::Feeds;
use crate::service::error::Error;
use crate::service::metrics::InboxMetrics;

pub struct MemoryStore {
    /// Only tenants that have asks or listeners, or had at the last sweep.
    tenants: DashMap<String, Asks>,
    limits: Args,
    feeds: Feeds,
    metrics: InboxMetrics,
}

/// One tenant's asks.
#[derive(Default)]
struct Asks {
    /// Of the latest change, or zero before the first.
    position: Position,
    by_position: BTreeMap<Position, Entry>,
    by_id: HashMap<String, Position>,
    /// By session, and the call's key.
    by_call: BTreeMap<(String, u64), Position>,
    by_expiry: BTreeSet<(SystemTime, Position)>,
    bytes: usize,
}

struct Entry {
    ask: Arc<Ask>,
    key: u64,
}

impl MemoryStore {
    pub fn new(limits: Args, feeds: Feeds, metrics: InboxMetrics) -> Self {
        Self { tenants: DashMap::new(), limits, feeds, metrics }
    }

    pub fn put(&self, tenant: &str, key: u64, ask: Ask) -> Result<String, Error> {
        let mut asks = self.tenants.entry(tenant.into()).or_default();
        self.expire(tenant, &mut asks);
        let call = (ask.session.clone(), key);
        if let Some(earlier) = asks.by_call.get(&call).and_then(|at| asks.by_position.get(at)) {
            return Ok(earlier.ask.decision_id.clone());
        }
        if asks.by_position.len() >= self.limits.max_asks {
            return Err(self.limits.too_many_asks());
        }
        if asks.bytes + ask.bytes() > self.limits.max_bytes() {
            return Err(self.limits.too_many_bytes());
        }
        let ask = Arc::new(ask);
        let position = self.publish(tenant, &mut asks, Change::Added(ask.clone()));
        asks.bytes += ask.bytes();
        asks.by_call.insert(call, position);
        asks.by_id.insert(ask.decision_id.clone(), position);
        asks.by_expiry.insert((ask.expires, position));
        asks.by_position.insert(position, Entry { ask: ask.clone(), key });
        self.metrics.count("added", 1);
        self.metrics.pending.inc();
        Ok(ask.decision_id.clone())
    }

    pub fn remove(&self, tenant: &str, selection: Selection<'_>, ending: Ending) {
        let Some(mut asks) = self.tenants.get_mut(tenant) else { return };
        let positions = match selection {
            Selection::Ask { session, decision_id } => {
                Vec::from_iter(asks.find(session, decision_id).map(|(position, _)| position))
            }
            Selection::Call { session, key } => {
                Vec::from_iter(asks.by_call.get(&(session.into(), key)).copied())
            }
            Selection::Session(session) => {
                let calls = (session.into(), u64::MIN)..=(session.into(), u64::MAX);
                asks.by_call.range(calls).map(|(_, position)| *position).collect()
            }
            Selection::All => asks.by_position.keys().copied().collect(),
        };
        for position in positions {
            self.take_out(tenant, &mut asks, position, ending);
        }
    }

    pub fn find(&self, tenant: &str, session: &str, decision_id: &str) -> Sighting {
        let asks = self.tenants.entry(tenant.into()).or_default();
        let expires = asks.find(session, decision_id).map(|(_, ask)| ask.expires);
        Sighting { expires, position: asks.position }
    }

    pub fn page(&self, tenant: &str, range: Range) -> Page {
        let mut asks = self.tenants.entry(tenant.into()).or_default();
        self.expire(tenant, &mut asks);
        let mut page = Page { position: asks.position, ..Page::default() };
        let (mut bytes, mut last) = (0, range.after);
        for (&position, entry) in asks.by_position.range((Excluded(range.after), Unbounded)) {
            if position > range.up_to {
                break;
            }
            if page.asks.len() >= range.count || bytes >= range.bytes {
                page.next = Some(last);
                break;
            }
            page.asks.push(entry.ask.clone());
            (bytes, last) = (bytes + entry.ask.bytes(), position);
        }
        page
    }

    /// Takes out the asks whose time is up.
    pub fn sweep(&self) {
        self.tenants.retain(|tenant, asks| {
            self.expire(tenant, asks);
            !asks.by_position.is_empty() || self.feeds.get(tenant).is_some()
        });
    }

    fn expire(&self, tenant: &str, asks: &mut Asks) {
        let now = SystemTime::now();
        while let Some(&(expires, position)) = asks.by_expiry.first()
            && expires <= now
        {
            asks.by_expiry.pop_first();
            self.take_out(tenant, asks, position, Ending::Expired);
        }
    }

    fn take_out(&self, tenant: &str, asks: &mut Asks, position: Position, ending: Ending) {
        let Some(Entry { ask, key }) = asks.by_position.remove(&position) else { return };
        let (session, decision_id) = (ask.session.clone(), ask.decision_id.clone());
        asks.bytes -= ask.bytes();
        asks.by_call.remove(&(session.clone(), key));
        asks.by_id.remove(&decision_id);
        asks.by_expiry.remove(&(ask.expires, position));
        self.publish(tenant, asks, Change::Ended { ending, session, decision_id });
        self.metrics.count(ending.name(), 1);
        self.metrics.pending.dec();
    }

    fn publish(&self, tenant: &str, asks: &mut Asks, change: Change) -> Position {
        // Going by the clock keeps a page token from an earlier inbox behind every new ask.
        let now = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_micros() as u64);
        asks.position = now.max(asks.position + 1);
        if let Some(feed) = self.feeds.get(tenant) {
            feed.publish(asks.position, change);
        }
        asks.position
    }
}

impl Asks {
    fn find(&self, session: &str, decision_id: &str) -> Option<(Position, &Ask)> {
        let position = *self.by_id.get(decision_id)?;
        let ask = &*self.by_position.get(&position)?.ask;
        (ask.session == session).then_some((position, ask))
    }
}

//! What is counted of the inbox.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;

use super::{Labels, add};

#[derive(Clone)]
pub struct InboxMetrics {
    /// With a shared store, the asks of the tenants that this replica has served.
    pub pending: Gauge,
    pub waiters: Gauge,
    pub watchers: Gauge,
    events: Family<Labels<1>, Counter>,
}

impl InboxMetrics {
    pub(super) fn new(registry: &mut Registry) -> Self {
        let metrics = Self {
            pending: add(registry, "inbox_asks", "Asks that wait for a reviewer"),
            waiters: add(registry, "inbox_waiters", "Open AwaitAnswer calls"),
            watchers: add(registry, "inbox_watchers", "Open WatchAsks streams"),
            events: add(registry, "inbox_events", "What became of asks for reviewers, by event"),
        };
        // An alert on the first of these needs a zero to rise from.
        metrics.count("refused", 0);
        metrics.count("expired", 0);
        metrics
    }

    /// Counts asks that were added or refused, or that left in one way.
    pub fn count(&self, event: &'static str, asks: u64) {
        self.events.get_or_create(&[("event", event)]).inc_by(asks);
    }
}

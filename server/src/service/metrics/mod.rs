//! Prometheus metrics. Every label has a fixed set of values: none names a tenant or a tool.

mod endpoint;
mod inbox;

use std::fmt::Debug;
use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use callgate_engine::Cause;
use callgate_engine::session::Decided;
pub use inbox::InboxMetrics;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

/// Where metrics are served.
#[derive(clap::Args)]
#[group(id = "metrics")]
#[command(next_help_heading = "Metrics")]
pub struct Args {
    /// Serve Prometheus metrics at http://ADDRESS/metrics
    #[arg(long, env = "CALLGATE_METRICS_LISTEN", value_name = "ADDRESS")]
    metrics_listen: Option<SocketAddr>,
}

type Labels<const N: usize> = [(&'static str, &'static str); N];

/// The server's counters and gauges.
pub struct Metrics {
    is_served: bool,
    /// Audit entries that were never written.
    pub audit_dropped: Counter,
    /// Session operations that the shared store did not carry out.
    pub store_errors: Counter,
    /// Documents of the key file that admit nobody, or 1 if it cannot be read.
    pub key_faults: Gauge,
    pub inbox: InboxMetrics,
    decisions: Family<Labels<2>, Counter>,
    shadowed: Family<Labels<2>, Counter>,
    latency: Histogram,
    degraded: Counter,
    errors: Family<[(&'static str, String); 1], Counter>,
    reloads: Family<Labels<1>, Counter>,
    tenants: Family<Labels<1>, Gauge>,
    sessions: Gauge,
    count_sessions: OnceLock<Box<dyn Fn() -> usize + Send + Sync>>,
    registry: Registry,
}

impl Metrics {
    /// Makes the metrics, and serves them if an address is given.
    pub async fn start(args: &Args) -> anyhow::Result<Arc<Self>> {
        let metrics = Arc::new(Self::new(args.metrics_listen.is_some()));
        if let Some(address) = args.metrics_listen {
            endpoint::start(address, metrics.clone()).await?;
        }
        Ok(metrics)
    }

    fn new(is_served: bool) -> Self {
        let mut registry = Registry::with_prefix("callgate");
        let latency = Histogram::new(exponential_buckets(4e-6, 2.0, 19));
        registry.register("decision_duration_seconds", "Time to decide a call", latency.clone());
        let all = &mut registry;
        let metrics = Self {
            is_served,
            decisions: add(all, "decisions", "Decisions, by verdict and cause"),
            shadowed: add(all, "shadow_decisions", "Decisions that shadow rules would change"),
            degraded: add(all, "degraded_decisions", "Decisions made without the session store"),
            errors: add(all, "errors", "Calls that ended in an error, by gRPC status"),
            reloads: add(all, "reloads", "Policy reloads, by result"),
            tenants: add(all, "tenants", "Tenants, by load state"),
            sessions: add(all, "sessions", "Sessions in this replica's memory"),
            store_errors: add(all, "store_errors", "Operations that the session store failed"),
            audit_dropped: add(all, "audit_dropped", "Audit entries that were never written"),
            key_faults: add(all, "key_faults", "Faults in the key file"),
            inbox: InboxMetrics::new(all),
            latency,
            count_sessions: OnceLock::new(),
            registry,
        };
        // An alert on the first failure needs a zero to rise from.
        for result in ["ok", "error"] {
            metrics.reloads.get_or_create(&[("result", result)]).inc_by(0);
        }
        metrics
    }

    /// The time at which a decision starts. None if no metrics are served, so that none is counted.
    pub fn start_deciding(&self) -> Option<Instant> {
        self.is_served.then(Instant::now)
    }

    /// Counts a decision and the time that it took.
    pub fn decided(&self, decided: &Decided, start: Option<Instant>) {
        let Some(start) = start else { return };
        let verdict = decided.decision.verdict.name();
        let cause = cause_label(decided.decision.cause);
        self.decisions.get_or_create(&[("verdict", verdict), ("cause", cause)]).inc();
        self.latency.observe(start.elapsed().as_secs_f64());
        if let Some(shadow) = &decided.decision.shadow {
            let labels = [("verdict", verdict), ("shadow", shadow.verdict.name())];
            self.shadowed.get_or_create(&labels).inc();
        }
        if decided.degraded {
            self.degraded.inc();
        }
    }

    /// Counts an RPC, or an item of a batch, that ended in an error of this status code.
    pub fn failed(&self, code: impl Debug) {
        self.errors.get_or_create(&[("code", format!("{code:?}"))]).inc();
    }

    /// Counts a reload of the baseline or of one tenant.
    pub fn reloaded(&self, ok: bool) {
        self.reloads.get_or_create(&[("result", if ok { "ok" } else { "error" })]).inc();
    }

    /// Sets how many tenants are in each load state.
    pub fn tenants(&self, loaded: usize, stale: usize, failed: usize) {
        for (state, count) in [("loaded", loaded), ("stale", stale), ("failed", failed)] {
            self.tenants.get_or_create(&[("state", state)]).set(count as i64);
        }
    }

    /// Says how to count the sessions at each scrape.
    pub fn count_sessions_with(&self, count: impl Fn() -> usize + Send + Sync + 'static) {
        self.count_sessions.get_or_init(|| Box::new(count));
    }

    fn render(&self) -> Result<String, std::fmt::Error> {
        self.sessions.set(self.count_sessions.get().map_or(0, |count| count() as i64));
        let mut text = String::new();
        encode(&mut text, &self.registry)?;
        Ok(text)
    }
}

fn add<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
    let metric = M::default();
    registry.register(name, help, metric.clone());
    metric
}

fn cause_label(cause: Cause) -> &'static str {
    match cause {
        Cause::Rule => "rule",
        Cause::Default => "default",
        Cause::Guard => "guard",
        Cause::Grant => "grant",
        Cause::Mode => "mode",
        Cause::Repeat => "repeat",
        Cause::Unreadable => "unreadable",
        Cause::MisspeltRule => "misspelt_rule",
        Cause::Approval => "approval",
        Cause::Headless => "headless",
        Cause::Rejected => "rejected",
        Cause::AlreadyRun => "already_run",
        Cause::UnknownPast => "unknown_past",
    }
}

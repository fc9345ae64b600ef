//! One question each, answered in the report.

mod costly;
mod features;
mod hook;
mod in_process;
mod inbox;
mod peers;
mod service;
mod soak;

use anyhow::Result;
use clap::ValueEnum;

use crate::bench::Bench;
use crate::report::Report;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Scenario {
    /// The memory of a million sessions. Run it first or alone, since it reads the whole process's.
    Sessions,
    /// Decide against Cerbos, OPA and the empty server, at peak rate. Draws the chart.
    Unary,
    /// The same servers at a fixed rate.
    Latency,
    /// DecideBatch against Decide.
    Batch,
    /// JSON over HTTP/1.1 against gRPC.
    Http,
    /// The cost of the audit log and metrics.
    Audit,
    /// Keys, TLS, the audit log, metrics and Valkey together.
    Production,
    /// Ten thousand tenants against one.
    Tenants,
    /// Decide, DecideBatch and a mix, in memory and on Valkey, driven by ghz.
    Ghz,
    /// The engine against Cedar.
    Cedar,
    /// Ten thousand rules against 25.
    Rules,
    /// Two threads against one.
    Threads,
    /// Every other feature through each interface, on small and large inputs.
    Features,
    /// A hook against a process that does nothing.
    Hook,
    /// What costly requests take, and how long others wait beside them.
    Costly,
    /// How soon a full inbox opens, and an answer reaches its agent.
    Inbox,
    /// Churn, reloads, dropped connections and a store restart, for a long time.
    Soak,
    /// Only the engine, over and over, for a profiler.
    Loop,
}

impl Scenario {
    /// Those that run when none is named. A quick run is there to try them all.
    pub fn usual(quick: bool) -> Vec<Self> {
        let is_usual = |scenario: &Self| match scenario {
            Self::Cedar => cfg!(feature = "cedar"),
            Self::Soak | Self::Loop => quick,
            _ => true,
        };
        Self::value_variants().iter().copied().filter(is_usual).collect()
    }

    pub async fn run(self, bench: &Bench, report: &mut Report) -> Result<()> {
        match self {
            Self::Sessions => in_process::sessions(bench, report),
            Self::Unary => peers::unary(bench, report).await,
            Self::Latency => peers::latency(bench, report).await,
            Self::Batch => service::batch(bench, report).await,
            Self::Http => service::http(bench, report).await,
            Self::Audit => service::audit(bench, report).await,
            Self::Production => service::production(bench, report).await,
            Self::Tenants => service::tenants(bench, report).await,
            Self::Ghz => service::ghz(bench, report).await,
            #[cfg(feature = "cedar")]
            Self::Cedar => in_process::cedar::run(bench, report),
            #[cfg(not(feature = "cedar"))]
            Self::Cedar => anyhow::bail!("this was built without the `cedar` feature"),
            Self::Rules => in_process::rule_count(bench, report),
            Self::Threads => in_process::threads(bench, report),
            Self::Features => features::run(bench, report).await,
            Self::Hook => hook::run(bench, report),
            Self::Costly => costly::run(bench, report).await,
            Self::Inbox => inbox::run(bench, report).await,
            Self::Soak => soak::run(bench, report).await,
            Self::Loop => in_process::profile(bench, report),
        }
    }
}

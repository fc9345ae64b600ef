//! Measures callgate, and its peers beside it. `README.md` gives the method.
//!
//! ```text
//! workload/  calls, rules, and the traffic made from them
//! servers/   callgate, its peers and Valkey, as pinned processes
//! drive/     sends traffic to a server, checks each reply and times it
//! scenarios/ one question each, answered in the report
//! ```

mod bench;
mod chart;
mod cores;
mod drive;
mod report;
mod scenarios;
mod servers;
mod stats;
mod workload;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::Parser;

use bench::Bench;
use report::Report;
use scenarios::Scenario;

/// Measures callgate. Fails on an error or a wrong verdict, but not on a missed target.
#[derive(Parser)]
#[command(bin_name = "tests/load/run")]
struct Args {
    /// What to measure [default: all but soak and loop]
    scenarios: Vec<Scenario>,
    /// Calls to use in place of the bundled ones: a JSON object a line.
    #[arg(long, value_name = "PATH")]
    calls: Option<PathBuf>,
    /// Only check that everything runs. The figures mean nothing.
    #[arg(long)]
    quick: bool,
    /// How long soak and loop last [default: 10m and 20s]
    #[arg(long, value_name = "DURATION")]
    length: Option<humantime::Duration>,
    /// Where the unary scenario draws its chart.
    #[arg(long, value_name = "PATH", default_value = "target/load/cpu.svg")]
    chart: PathBuf,
    /// The binary to measure.
    #[arg(long, hide = true, default_value = "callgate")]
    callgate: PathBuf,
    /// Be the empty server.
    #[arg(long, hide = true)]
    serve_empty: Option<SocketAddr>,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let args = Args::parse();
    if let Some(address) = args.serve_empty {
        return servers::empty::serve(address).await;
    }
    let scenarios = match args.scenarios.as_slice() {
        [] => Scenario::usual(args.quick),
        chosen => chosen.to_vec(),
    };
    if !cfg!(feature = "cedar") && args.scenarios.is_empty() {
        eprintln!("Cedar is left out: it needs the `cedar` feature");
    }
    let bench = Bench::prepare(args).await?;
    let mut report = Report::default();
    let outcome = run(&scenarios, &bench, &mut report).await;
    // What was measured before a failure is still worth having.
    println!("{}\n{report}", bench.describe()?);
    outcome
}

async fn run(scenarios: &[Scenario], bench: &Bench, report: &mut Report) -> Result<()> {
    for scenario in scenarios {
        let start = Instant::now();
        scenario.run(bench, report).await.with_context(|| format!("{scenario:?} failed"))?;
        eprintln!("{scenario:?} took {:.1?}", start.elapsed());
    }
    Ok(())
}

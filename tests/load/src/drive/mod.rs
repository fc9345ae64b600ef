//! Sends traffic to a server, checks each reply and times it.

mod ghz;
mod link;
mod pace;
mod script;

use std::time::Duration;

use anyhow::{Context, Result};
pub use link::{Credentials, Endpoint, Link, Protocol};
pub use script::{Exchange, Script};

use crate::bench::Bench;
use crate::report::Report;
use crate::servers::Server;
use crate::stats::{median, micros, millis, quantile};

/// Calls at once, wherever the rate is not fixed.
const IN_FLIGHT: usize = 128;

/// What sends the calls.
#[derive(Clone, Copy)]
pub enum Driver {
    /// Ours, as fast as the server answers.
    Peak,
    /// Ours, at this many calls a second, whether or not the server keeps up.
    FixedRate(u32),
    /// ghz, as fast as it can.
    Ghz,
}

/// A server, and what to send it.
pub struct Contender<'a> {
    pub name: &'a str,
    pub server: &'a Server,
    pub script: Script,
}

/// How a server did. Each call in a batch counts, but latency is the whole batch's.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub cpu_us: f64,
    pub rate: f64,
    pub p50_ms: f64,
    pub p99_ms: f64,
}

/// What a driver saw in one round.
#[derive(Default)]
struct Round {
    calls: usize,
    elapsed: Duration,
    latencies: Vec<Duration>,
}

impl<'a> Contender<'a> {
    pub fn new(name: &'a str, server: &'a Server, script: Script) -> Self {
        Self { name, server, script }
    }

    async fn measure(&self, bench: &Bench, driver: Driver) -> Result<Sample> {
        let (endpoint, script) = (&self.server.endpoint, &self.script);
        let before = self.server.process.cpu()?;
        let round = match driver {
            Driver::Peak => pace::peak(endpoint, script, bench.round()).await,
            Driver::FixedRate(rate) => pace::fixed(endpoint, script, bench.round(), rate).await,
            Driver::Ghz => ghz::run(endpoint, script, bench.scale(20_000, 200)),
        }?;
        let cpu = self.server.process.cpu()? - before;
        let latency = |share| quantile(round.latencies.iter().copied().map(millis), share);
        Ok(Sample {
            cpu_us: micros(cpu) / round.calls as f64,
            rate: round.calls as f64 / round.elapsed.as_secs_f64(),
            p50_ms: latency(0.5),
            p99_ms: latency(0.99),
        })
    }

    async fn warm_up(&self, bench: &Bench, driver: Driver) -> Result<()> {
        pace::peak(&self.server.endpoint, &self.script, bench.round() / 2).await?;
        match driver {
            Driver::Ghz => ghz::check(&self.server.endpoint, &self.script),
            _ => Ok(()),
        }
    }
}

/// Measures the contenders in turn, round after round, so that a drift in the machine's speed
/// falls on all of them. Reports and returns each one's medians.
pub async fn race<const N: usize>(
    bench: &Bench,
    report: &mut Report,
    title: &str,
    driver: Driver,
    contenders: [Contender<'_>; N],
) -> Result<[Sample; N]> {
    for each in &contenders {
        each.warm_up(bench, driver).await.with_context(|| each.name.to_owned())?;
    }
    let rounds = match driver {
        // Its rounds are longer.
        Driver::Ghz => bench.rounds().min(3),
        _ => bench.rounds(),
    };
    let mut samples = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (each, samples) in contenders.iter().zip(&mut samples) {
            samples.push(each.measure(bench, driver).await.with_context(|| each.name.to_owned())?);
        }
    }
    let medians = samples.map(|samples| Sample {
        cpu_us: median(samples.iter().map(|sample| sample.cpu_us)),
        rate: median(samples.iter().map(|sample| sample.rate)),
        p50_ms: median(samples.iter().map(|sample| sample.p50_ms)),
        p99_ms: median(samples.iter().map(|sample| sample.p99_ms)),
    });
    for (each, sample) in contenders.iter().zip(&medians) {
        report.load(format!("{title}: {}", each.name), sample);
    }
    Ok(medians)
}

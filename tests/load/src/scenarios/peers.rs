//! callgate beside Cerbos, OPA and the empty server, with the same rules and calls.

use std::fs;

use anyhow::Result;
use tempfile::TempDir;

use crate::bench::Bench;
use crate::chart;
use crate::drive::{Contender, Driver, Sample, race};
use crate::report::Report;
use crate::report::Target::{AtLeast, AtMost};
use crate::servers::Setup::{Plain, Tuned};
use crate::servers::{callgate, cerbos, empty, opa};
use crate::workload::rules;
use crate::workload::traffic::{self, Spread};

/// Calls a second: well under the slowest peer's peak.
const FIXED_RATE: u32 = 1000;

/// One figure for each server. A peer's is the better of its two set-ups.
struct Standings {
    callgate: f64,
    empty: f64,
    opa: f64,
    cerbos: f64,
}

pub async fn unary(bench: &Bench, report: &mut Report) -> Result<()> {
    let Standings { callgate, empty, opa, cerbos } =
        compare(bench, report, "Peak", Driver::Peak, |sample| sample.cpu_us).await?;
    report.judge("Server CPU: Cerbos ÷ callgate", cerbos / callgate, "×", AtLeast(15.0));
    report.judge("Server CPU: OPA ÷ callgate", opa / callgate, "×", AtLeast(6.0));
    report.judge("Server CPU: callgate ÷ empty tonic server", callgate / empty, "×", AtMost(1.75));

    let bars =
        [("callgate", callgate), ("Empty tonic server", empty), ("OPA", opa), ("Cerbos", cerbos)];
    bench.chart.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(&bench.chart, chart::bars("Server CPU for each call (less is better)", &bars))?;
    eprintln!("drew {}", bench.chart.display());
    Ok(())
}

pub async fn latency(bench: &Bench, report: &mut Report) -> Result<()> {
    let rate = bench.scale(FIXED_RATE, 100);
    let title = format!("At {rate} a second");
    let Standings { callgate, opa, cerbos, .. } =
        compare(bench, report, &title, Driver::FixedRate(rate), |sample| sample.p99_ms).await?;
    let ratio = callgate / opa.min(cerbos);
    report.judge("p99 at a fixed rate: callgate ÷ the better peer", ratio, "×", AtMost(0.5));
    Ok(())
}

async fn compare(
    bench: &Bench,
    report: &mut Report,
    title: &str,
    driver: Driver,
    figure: fn(Sample) -> f64,
) -> Result<Standings> {
    let (policies, scratch) = (rules::folder(1, |_| rules::usual())?, TempDir::new()?);
    let (ours, empty) = (callgate::start(bench, &policies, &[])?, empty::start(bench)?);
    let [plain_opa, tuned_opa] = [Plain, Tuned].map(|setup| opa::start(bench, setup, &scratch));
    let [plain_cerbos, tuned_cerbos] =
        [Plain, Tuned].map(|setup| cerbos::start(bench, setup, &scratch));
    let visits = traffic::plan(&bench.calls, Spread::ONE_TENANT);
    let (plain_opa, tuned_opa) = (plain_opa?, tuned_opa?);
    let (plain_cerbos, tuned_cerbos) = (plain_cerbos?, tuned_cerbos?);
    let contenders = [
        Contender::new("callgate", &ours, callgate::unary(&visits)),
        Contender::new("empty tonic server", &empty, empty::script(&visits)),
        Contender::new("OPA, plain", &plain_opa, opa::script(&visits, Plain)),
        Contender::new("OPA, tuned", &tuned_opa, opa::script(&visits, Tuned)),
        Contender::new("Cerbos, plain", &plain_cerbos, cerbos::script(&visits, Plain)),
        Contender::new("Cerbos, tuned", &tuned_cerbos, cerbos::script(&visits, Tuned)),
    ];
    let [callgate, empty, plain_opa, tuned_opa, plain_cerbos, tuned_cerbos] =
        race(bench, report, title, driver, contenders).await?.map(figure);
    let (opa, cerbos) = (plain_opa.min(tuned_opa), plain_cerbos.min(tuned_cerbos));
    Ok(Standings { callgate, empty, opa, cerbos })
}

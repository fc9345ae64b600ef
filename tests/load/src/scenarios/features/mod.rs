//! Every other feature, through each interface that users call, on small and large inputs.

mod calls;
mod policies;
mod sessions;

use std::fs;
use std::io::{Seek, Write};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::Result;
use tempfile::TempDir;

use crate::bench::Bench;
use crate::report::Report;
use crate::servers::process::Process;
use crate::stats::{median, millis};
use crate::workload::{rules, traffic};

pub async fn run(bench: &Bench, report: &mut Report) -> Result<()> {
    calls::run(bench, report).await?;
    sessions::run(bench, report).await?;
    policies::run(bench, report).await
}

/// One tenant, with the usual rules and some in callgate's own format.
fn policy_folder() -> Result<TempDir> {
    let folder = rules::folder(1, |_| rules::usual())?;
    let tenant = folder.path().join("tenants").join(traffic::tenant(0));
    fs::write(tenant.join("own-format.yaml"), include_str!("own-format.yaml"))?;
    Ok(folder)
}

/// The median of up to 50 tries, in milliseconds. A slow job is tried fewer times.
async fn typical(bench: &Bench, mut job: impl AsyncFnMut() -> Result<Duration>) -> Result<f64> {
    let (start, mut times) = (Instant::now(), vec![job().await?]);
    while times.len() < bench.scale(50, 1) && start.elapsed() < bench.round() / 6 {
        times.push(job().await?);
    }
    Ok(median(times.into_iter().map(millis)))
}

async fn timed<T, E>(job: impl Future<Output = Result<T, E>>) -> Result<(Duration, T), E> {
    let start = Instant::now();
    let output = job.await?;
    Ok((start.elapsed(), output))
}

/// Runs a command that must exit with `code`, and returns how long it took and what it said.
fn execute(mut command: Command, input: &str, code: i32) -> Result<(Duration, String)> {
    let mut file = tempfile::tempfile()?;
    file.write_all(input.as_bytes())?;
    file.rewind()?;
    let mut process = Process::spawn(command.stdin(file))?;
    Ok((process.finish(code)?, process.output()?))
}

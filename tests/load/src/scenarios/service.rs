//! The server against itself, with one thing changed.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use tempfile::TempDir;
use tokio::time::sleep;

use crate::bench::Bench;
use crate::drive::{Contender, Driver, Protocol, race};
use crate::report::Report;
use crate::report::Target::{AtLeast, AtMost, Under};
use crate::servers::callgate::{self, BATCH};
use crate::servers::valkey::Valkey;
use crate::servers::{Setup, cerbos, empty};
use crate::stats::micros;
use crate::workload::rules;
use crate::workload::traffic::{self, Spread};

const MIX: Spread = Spread { tenants: 100, sessions: 1, label: "mixed" };
const BATCHED: Spread = Spread { label: "batched", ..Spread::ONE_TENANT };

pub async fn batch(bench: &Bench, report: &mut Report) -> Result<()> {
    let policies = rules::folder(1, |_| rules::usual())?;
    let server = callgate::start(bench, &policies, &[])?;
    let [one, many] = [Spread::ONE_TENANT, BATCHED].map(|each| traffic::plan(&bench.calls, each));
    let contenders = [
        Contender::new("Decide", &server, callgate::unary(&one)),
        Contender::new("DecideBatch", &server, callgate::batches(&many)),
    ];
    let [unary, batched] = race(bench, report, "Batches", Driver::Peak, contenders).await?;
    let what = format!("Decisions a CPU second: batches of {BATCH} ÷ unary");
    report.judge(what, unary.cpu_us / batched.cpu_us, "×", AtLeast(2.0));
    Ok(())
}

pub async fn http(bench: &Bench, report: &mut Report) -> Result<()> {
    let policies = rules::folder(1, |_| rules::usual())?;
    let grpc_server = callgate::start(bench, &policies, &[])?;
    let mut http_server = callgate::start(bench, &policies, &[])?;
    http_server.endpoint.protocol = Protocol::Http1;
    let visits = traffic::plan(&bench.calls, Spread::ONE_TENANT);
    let contenders = [
        Contender::new("gRPC", &grpc_server, callgate::unary(&visits)),
        Contender::new("JSON over HTTP/1.1", &http_server, callgate::unary_json(&visits)?),
    ];
    let [grpc, http] = race(bench, report, "Fronts", Driver::Peak, contenders).await?;
    report.judge("Server CPU: HTTP ÷ gRPC", http.cpu_us / grpc.cpu_us, "×", AtMost(1.5));
    Ok(())
}

pub async fn audit(bench: &Bench, report: &mut Report) -> Result<()> {
    let (policies, scratch) = (rules::folder(1, |_| rules::usual())?, TempDir::new()?);
    let log = scratch.path().join("audit.jsonl");
    let plain = callgate::start(bench, &policies, &[])?;
    let observed = callgate::start(bench, &policies, &callgate::observed(&log)?)?;
    let visits = traffic::plan(&bench.calls, Spread::ONE_TENANT);
    let logged = callgate::unary(&visits);
    let contenders = [
        Contender::new("off", &plain, callgate::unary(&visits)),
        Contender::new("on", &observed, logged.clone()),
    ];
    let [off, on] = race(bench, report, "Audit log and metrics", Driver::Peak, contenders).await?;
    let ratio = on.cpu_us / off.cpu_us;
    report.judge("Server CPU: audit log and metrics on ÷ off", ratio, "×", AtMost(1.25));
    let missing = missing_entries(&log, logged.sent()).await?;
    report.judge("Decisions missing from the audit log", missing as f64, "", AtMost(0.0));
    Ok(())
}

/// Gives the log's writer some seconds to catch up.
async fn missing_entries(log: &Path, decisions: usize) -> Result<usize> {
    let start = Instant::now();
    loop {
        let mut logged = 0;
        for line in BufReader::new(File::open(log)?).lines() {
            logged += usize::from(line?.contains(r#""event":"decision""#));
        }
        if logged == decisions || start.elapsed() > Duration::from_secs(5) {
            return Ok(decisions.abs_diff(logged));
        }
        sleep(Duration::from_millis(100)).await;
    }
}

pub async fn production(bench: &Bench, report: &mut Report) -> Result<()> {
    let (policies, scratch) = (rules::folder(MIX.tenants, |_| rules::usual())?, TempDir::new()?);
    let valkey = Valkey::start(bench)?;
    let plain = callgate::start(bench, &policies, &[])?;
    let shared = callgate::start(bench, &policies, &valkey.patient_flags())?;
    let flags = [valkey.patient_flags(), callgate::observed(&scratch.path().join("audit.jsonl"))?];
    let full = callgate::start_secured(bench, &policies, &flags.concat(), scratch.path())?;

    let plan = |label| traffic::plan(&bench.calls, Spread { label, ..MIX });
    let contenders = [
        Contender::new("in memory", &plain, callgate::mix(&plan("plain"))),
        Contender::new("on Valkey", &shared, callgate::mix(&plan("shared"))),
        Contender::new("with keys, TLS, audit and Valkey", &full, callgate::mix(&plan("full"))),
    ];
    let sent = contenders.each_ref().map(|contender| contender.script.clone());
    let [plain, _, full] = race(bench, report, "Mix", Driver::Peak, contenders).await?;
    let stored: usize = sent.iter().skip(1).map(|script| script.sent()).sum();
    let store_us = micros(valkey.process.cpu()?) / stored as f64;
    report.note("As in production: server CPU a call", full.cpu_us, " µs");
    report.note("As in production ÷ in memory, with none of it", full.cpu_us / plain.cpu_us, "×");
    report.note("As in production: Valkey's CPU a call", store_us, " µs");
    Ok(())
}

pub async fn tenants(bench: &Bench, report: &mut Report) -> Result<()> {
    let count = bench.scale(10_000, 100);
    let [few, lots] = [1, count].map(|tenants| rules::folder(tenants, rules::of_tenant));
    let (few, lots) = (few?, lots?);
    let (one, many) = (callgate::start(bench, &few, &[])?, callgate::start(bench, &lots, &[])?);
    let loaded_mib = many.process.resident_mib()?;

    // As many sessions for both, so that only the tenants differ.
    let script = |tenants| {
        let spread = Spread { tenants, sessions: count, ..Spread::ONE_TENANT };
        callgate::unary(&traffic::plan(&bench.calls, spread))
    };
    let name = format!("{count} tenants");
    let contenders =
        [Contender::new("1 tenant", &one, script(1)), Contender::new(&name, &many, script(count))];
    let [alone, spread] = race(bench, report, "30 rules each", Driver::Peak, contenders).await?;

    // Long enough to hold the server's rarest look at its files.
    let (before, rest) = (many.process.cpu()?, bench.round() * 8);
    sleep(rest).await;
    let idle = (many.process.cpu()? - before).div_duration_f64(rest);
    let mib = many.process.resident_mib()?.max(loaded_mib);
    let ratio = spread.cpu_us / alone.cpu_us;
    report.judge(format!("{name}: ready after"), many.ready_after.as_secs_f64(), " s", AtMost(3.0));
    report.judge(format!("{name}: memory"), mib, " MiB", Under(200.0));
    report.judge(format!("{name} ÷ 1 tenant: server CPU"), ratio, "×", AtMost(1.2));
    report.judge(format!("{name}: CPU at rest"), idle * 100.0, "% of a core", AtMost(2.0));
    Ok(())
}

pub async fn ghz(bench: &Bench, report: &mut Report) -> Result<()> {
    let (policies, scratch) = (rules::folder(MIX.tenants, |_| rules::usual())?, TempDir::new()?);
    let valkey = Valkey::start(bench)?;
    let memory = callgate::start(bench, &policies, &[])?;
    let shared = callgate::start(bench, &policies, &valkey.patient_flags())?;
    let (empty, cerbos) = (empty::start(bench)?, cerbos::start(bench, Setup::Tuned, &scratch)?);
    let [one, many, mixed] =
        [Spread::ONE_TENANT, BATCHED, MIX].map(|spread| traffic::plan(&bench.calls, spread));
    let contenders = [
        Contender::new("Decide", &memory, callgate::unary(&one)),
        Contender::new("DecideBatch", &memory, callgate::batches(&many)),
        Contender::new("mix", &memory, callgate::mix(&mixed)),
        Contender::new("Decide on Valkey", &shared, callgate::unary(&one)),
        Contender::new("DecideBatch on Valkey", &shared, callgate::batches(&many)),
        Contender::new("mix on Valkey", &shared, callgate::mix(&mixed)),
        Contender::new("empty tonic server", &empty, empty::script(&one)),
        Contender::new("Cerbos, tuned", &cerbos, cerbos::script(&one, Setup::Tuned)),
    ];
    let [ours, .., empty, cerbos] = race(bench, report, "ghz", Driver::Ghz, contenders).await?;
    report.note("Server CPU under ghz: Cerbos ÷ callgate", cerbos.cpu_us / ours.cpu_us, "×");
    report.note("Server CPU under ghz: callgate ÷ empty server", ours.cpu_us / empty.cpu_us, "×");
    Ok(())
}

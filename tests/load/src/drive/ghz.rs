//! ghz as the driver. It calls one method, so a mixed script takes several at once.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use callgate_engine::Verdict;
use prost::encoding::encode_varint;
use serde::Deserialize;
use tempfile::TempDir;

use super::script::GRPC_PREFIX;
use super::{Endpoint, Exchange, IN_FLIGHT, Round, Script};
use crate::servers::process::Process;

const CONFIG: &str = include_str!("../../ghz.json");
/// How many times as many calls a round may hold when they come in batches.
const BATCH_ALLOWANCE: usize = 4;
/// Past this many in a second, ghz's debug log keeps only a sample.
const LOGGED_REPLIES: usize = 100;

#[derive(Deserialize)]
struct Summary {
    /// In nanoseconds, like each latency.
    total: u64,
    details: Vec<Detail>,
}

#[derive(Deserialize)]
struct Detail {
    latency: u64,
    status: String,
    error: String,
}

#[derive(Deserialize)]
struct LogEntry {
    #[serde(default)]
    response: String,
}

/// One ghz at work on the exchanges of one method.
struct Run<'a> {
    exchanges: Vec<&'a Exchange>,
    process: Process,
    folder: TempDir,
}

/// Sends the script's next `count` exchanges. ghz discards replies, so only statuses are checked.
pub fn run(endpoint: &Endpoint, script: &Script, count: usize) -> Result<Round> {
    let mut round = Round::default();
    for mut run in start(endpoint, script, count, &[])? {
        let summary = run.finish()?;
        round.calls += run.exchanges.iter().map(|exchange| exchange.calls()).sum::<usize>();
        round.elapsed = round.elapsed.max(Duration::from_nanos(summary.total));
        round
            .latencies
            .extend(summary.details.iter().map(|call| Duration::from_nanos(call.latency)));
    }
    Ok(round)
}

/// Sends a few with ghz's debug log on, to count the verdicts that it really gets.
pub fn check(endpoint: &Endpoint, script: &Script) -> Result<()> {
    for mut run in start(endpoint, script, LOGGED_REPLIES, &["--debug=log.json"])? {
        run.finish()?;
        let log = fs::read_to_string(run.folder.path().join("log.json"))?;
        let entries = serde_json::Deserializer::from_str(&log).into_iter::<LogEntry>();
        let replies: String = entries.map(|entry| Ok(entry?.response)).collect::<Result<_>>()?;
        for verdict in [Verdict::Allow, Verdict::Ask, Verdict::Deny] {
            let name = verdict.name().to_uppercase();
            let spellings = [format!(":\"VERDICT_{name}\""), format!(":\"EFFECT_{name}\"")];
            let got: usize = spellings.iter().map(|text| replies.matches(text).count()).sum();
            let all = run.exchanges.iter().flat_map(|exchange| &exchange.expected);
            let expected = all.filter(|&&each| each == verdict).count();
            ensure!(got == expected, "ghz got {verdict:?} {got} times, not {expected}");
        }
    }
    Ok(())
}

fn start<'a>(
    endpoint: &Endpoint,
    script: &'a Script,
    count: usize,
    flags: &[&str],
) -> Result<Vec<Run<'a>>> {
    let (mut methods, mut taken, mut calls) = (BTreeMap::<_, Vec<_>>::new(), 0, 0);
    while taken < count && calls < count * BATCH_ALLOWANCE {
        let exchange = script.next()?;
        methods.entry(exchange.path).or_default().push(exchange);
        (taken, calls) = (taken + 1, calls + exchange.calls());
    }
    let start_one = |(path, exchanges): (&str, Vec<&'a Exchange>)| {
        let folder = TempDir::new()?;
        fs::write(folder.path().join("ghz.json"), CONFIG)?;
        fs::write(folder.path().join("requests.bin"), delimited(&exchanges))?;
        let in_flight = (IN_FLIGHT * exchanges.len()).div_ceil(taken).min(exchanges.len());
        let mut ghz = Command::new("ghz");
        ghz.current_dir(&folder).arg("--config=ghz.json").args(flags).args([
            format!("--call={}", path.trim_start_matches('/')),
            format!("--total={}", exchanges.len()),
            format!("--concurrency={in_flight}"),
        ]);
        // Cerbos describes itself by reflection, which the empty server does not have.
        if path.starts_with("/callgate.") {
            fs::write(folder.path().join("callgate.protoset"), callgate_proto::DESCRIPTORS)?;
            ghz.arg("--protoset=callgate.protoset");
        }
        let process = Process::spawn(ghz.arg(endpoint.address.to_string()))?;
        Ok(Run { exchanges, process, folder })
    };
    methods.into_iter().map(start_one).collect()
}

/// The requests as ghz reads several from one file: each after its length.
fn delimited(exchanges: &[&Exchange]) -> Vec<u8> {
    let mut data = Vec::new();
    for message in exchanges.iter().map(|exchange| exchange.body.slice(GRPC_PREFIX..)) {
        encode_varint(message.len() as u64, &mut data);
        data.extend_from_slice(&message);
    }
    data
}

impl Run<'_> {
    fn finish(&mut self) -> Result<Summary> {
        self.process.finish(0)?;
        let summary = fs::read(self.folder.path().join("summary.json"))?;
        let summary: Summary = serde_json::from_slice(&summary)?;
        let (made, wanted) = (summary.details.len(), self.exchanges.len());
        ensure!(made == wanted, "ghz made {made} calls, not {wanted}");
        for Detail { status, error, .. } in &summary.details {
            ensure!(status == "OK", "a call from ghz failed: {error}");
        }
        Ok(summary)
    }
}

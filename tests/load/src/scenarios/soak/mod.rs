//! A long, modest load on two servers, one with sessions in memory and one on Valkey, while
//! policies change, connections drop and the store restarts.

mod agent;

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use agent::{Agent, Tally};
use anyhow::{Result, ensure};
use futures_util::future::{try_join, try_join_all};
use tempfile::TempDir;
use tokio::task::JoinSet;
use tokio::time::sleep;

use crate::bench::Bench;
use crate::drive::{Link, Script};
use crate::report::{Report, Target};
use crate::servers::process::PATIENCE;
use crate::servers::valkey::Valkey;
use crate::servers::{Server, callgate};
use crate::stats::{median, millis};
use crate::workload::calls::Call;
use crate::workload::{rules, traffic};

const TENANTS: usize = 4;
/// For each server.
const AGENTS: usize = 8;
/// Short, so that abandoned sessions expire many times over.
const SESSION_IDLE: Duration = Duration::from_secs(30);
/// How often in a soak the policy changes, connections drop and memory is sampled, at most.
const TICKS: u32 = 120;

/// What the faults and the agents have in common.
struct Soak<'a> {
    bench: &'a Bench,
    start: Instant,
    length: Duration,
    store: Cell<Store>,
}

/// How far the store's restart has got.
#[derive(Clone, Copy, PartialEq)]
enum Store {
    First,
    Down,
    Second,
}

pub async fn run(bench: &Bench, report: &mut Report) -> Result<()> {
    let length = bench.length.unwrap_or(Duration::from_secs(bench.scale(600, 5)));
    let (policies, scratch) = (rules::folder(TENANTS, |_| rules::usual())?, TempDir::new()?);
    let mut valkey = Valkey::start(bench)?;
    let start = |name: &str, mut flags: Vec<String>| {
        flags.push(format!("--session-idle={}s", SESSION_IDLE.as_secs()));
        flags.extend(callgate::observed(&scratch.path().join(name))?);
        callgate::start(bench, &policies, &flags)
    };
    let (memory, shared) = (start("memory", Vec::new())?, start("shared", vec![valkey.flag()])?);
    let soak = Soak { bench, start: Instant::now(), length, store: Cell::new(Store::First) };
    let servers = [&memory, &shared];
    let (in_memory, on_valkey, reloads, dropped, recovery) = tokio::try_join!(
        try_join(soak.converse(&memory, false), soak.sample_memory(&memory)),
        try_join(soak.converse(&shared, true), soak.sample_memory(&shared)),
        soak.keep_reloading(&policies, servers),
        soak.keep_dropping(servers),
        soak.restart_store(&mut valkey, &shared),
    )?;

    for (name, (tally, quarters)) in [("in memory", in_memory), ("on Valkey", on_valkey)] {
        let Tally { sessions, decisions, disturbed } = tally;
        let head = &["Soak", "Sessions", "Verdicts checked", "Sessions that lost the store"];
        report.row(head, name, &[sessions, decisions, disturbed].map(|count| count as f64));
        let head = &["Memory in each quarter of the soak, MiB", "1st", "2nd", "3rd", "4th"];
        report.row(head, name, &quarters);
        let [_, second, _, last] = quarters;
        let what = format!("Soak {name}: memory in the last quarter ÷ the second");
        report.judge(what, last / second, "×", Target::AtMost(1.1));
    }
    report.note("Soak: length", soak.start.elapsed().as_secs_f64(), " s");
    report.note("Soak: reloads", reloads.len() as f64, "");
    report.note("Soak: the slowest reload", reloads.into_iter().fold(0.0, f64::max), " ms");
    report.note("Soak: calls cut off by a dropped connection", dropped as f64, "");
    report.note("Soak: from the store's restart to its use", millis(recovery), " ms");
    Ok(())
}

impl Soak<'_> {
    fn is_on(&self) -> bool {
        self.start.elapsed() < self.length || self.store.get() != Store::Second
    }

    /// Waits for the next tick, and says whether the soak goes on.
    async fn tick(&self) -> bool {
        sleep(self.length / TICKS).await;
        self.is_on()
    }

    /// Runs the agents of one server side by side.
    async fn converse(&self, server: &Server, uses_store: bool) -> Result<Tally> {
        let (client, tally) = (callgate::client(server)?, Cell::default());
        let agent =
            |number| Agent { soak: self, client: &client, number, uses_store, tally: &tally };
        try_join_all((0..AGENTS).map(|number| agent(number).run())).await?;
        Ok(tally.get())
    }

    /// Returns each reload's time in milliseconds.
    async fn keep_reloading(&self, policies: &TempDir, servers: [&Server; 2]) -> Result<Vec<f64>> {
        let clients = servers.map(callgate::client).into_iter().collect::<Result<Vec<_>>>()?;
        let mut times = Vec::new();
        while self.tick().await {
            let time = callgate::reload(policies, rules::usual(), times.len(), &clients).await?;
            times.push(millis(time));
        }
        Ok(times)
    }

    /// Opens connections, and cuts them at the first reply. Returns how many calls had none.
    async fn keep_dropping(&self, servers: [&Server; 2]) -> Result<usize> {
        // With no session, so that an outage of the store does not change their replies.
        let alone = |call: &Call| callgate::decide(&call.recorded.alone(), call.verdict);
        let script = Script::from_iter(self.bench.calls.iter().map(alone));
        let mut cut = 0;
        while self.tick().await {
            for server in servers {
                let (link, mut calls) =
                    (Arc::new(Link::open(&server.endpoint).await?), JoinSet::new());
                for lane in 0..64 {
                    let (link, script) = (link.clone(), script.clone());
                    calls.spawn(async move { link.send(lane, script.next()?).await });
                }
                calls.join_next().await.transpose()?.transpose()?;
                while let Some(answered) = calls.try_join_next() {
                    answered??;
                }
                cut += calls.len();
            }
        }
        Ok(cut)
    }

    /// The median of resident memory in each quarter of the soak.
    async fn sample_memory(&self, server: &Server) -> Result<[f64; 4]> {
        let mut samples = vec![server.process.resident_mib()?];
        while self.tick().await {
            samples.push(server.process.resident_mib()?);
        }
        let mut quarters = samples.chunks(samples.len().div_ceil(4));
        Ok([(); 4].map(|()| median(quarters.next().unwrap_or_default().iter().copied())))
    }

    /// Kills the store halfway, and starts an empty one. Returns how soon the server used that.
    async fn restart_store(&self, valkey: &mut Valkey, server: &Server) -> Result<Duration> {
        sleep(self.length / 2).await;
        self.store.set(Store::Down);
        valkey.process.kill();
        sleep(self.length / 60).await;
        *valkey = Valkey::at(self.bench, valkey.address)?;

        let restarted = Instant::now();
        let probe = callgate::client(server)?.session("probe").tenant(traffic::tenant(0));
        while probe.grants().await.is_err() {
            ensure!(restarted.elapsed() < PATIENCE, "the server never went back to its store");
            sleep(Duration::from_millis(10)).await;
        }
        self.store.set(Store::Second);
        Ok(restarted.elapsed())
    }
}

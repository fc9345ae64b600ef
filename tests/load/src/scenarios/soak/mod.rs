//! A long, modest load on two servers, one with sessions in memory and one on Valkey, while
//! policies change, connections drop and the store restarts.

mod conversation;
mod reviewer;
mod steps;

use std::cell::{Cell, RefCell};
use std::fs;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use callgate_client::Client;
use conversation::Conversation;
use futures_util::future::{try_join, try_join_all};
use reviewer::Reviewer;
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
/// Well within [`SESSION_IDLE`], which is also how long an ask waits.
const LONGEST_OUTAGE: Duration = Duration::from_secs(10);
const RETRY: Duration = Duration::from_millis(10);
/// The numbers of two conversations that are meant to meet the outage. The agents' come after.
const OUTLASTING: usize = 0;
const WAITING: usize = 1;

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

/// One of the two servers, as its agents and reviewers see it.
struct Site<'a> {
    soak: &'a Soak<'a>,
    client: Client,
    uses_store: bool,
    tally: RefCell<Tally>,
}

#[derive(Default)]
struct Tally {
    sessions: usize,
    decisions: usize,
    answers: usize,
    disturbed: usize,
}

pub async fn run(bench: &Bench, report: &mut Report) -> Result<()> {
    let length = bench.length.unwrap_or(Duration::from_secs(bench.scale(600, 5)));
    let (policies, scratch) = (rules::folder(TENANTS, |_| rules::usual())?, TempDir::new()?);
    for tenant in (0..TENANTS).map(traffic::tenant) {
        let folder = policies.path().join("tenants").join(tenant);
        fs::write(folder.join("rules.yaml"), include_str!("rules.yaml"))?;
    }
    let mut valkey = Valkey::start(bench)?;
    let start = |name: &str, mut flags: Vec<String>| {
        flags.push(format!("--session-idle={}s", SESSION_IDLE.as_secs()));
        flags.extend(callgate::observed(&scratch.path().join(name))?);
        callgate::start(bench, &policies, &flags)
    };
    // A busy machine can stall the store for the usual timeout, which would count as an outage.
    let on_store = vec![valkey.flag(), "--sessions-timeout=2s".into()];
    let (memory, shared) = (start("memory", Vec::new())?, start("shared", on_store)?);
    let soak = Soak { bench, start: Instant::now(), length, store: Cell::new(Store::First) };
    let servers = [&memory, &shared];
    let (in_memory, on_valkey) = (soak.site(&memory, false)?, soak.site(&shared, true)?);
    let (own_memory, shared_memory, reloads, dropped, (to_use, to_answer)) = tokio::try_join!(
        try_join(in_memory.run(), soak.sample_memory(&memory)),
        try_join(on_valkey.run(), soak.sample_memory(&shared)),
        soak.keep_reloading(&policies, servers),
        soak.keep_dropping(servers),
        soak.restart_store(&mut valkey, &on_valkey),
    )?;

    for (name, site, ((), quarters)) in
        [("in memory", in_memory, own_memory), ("on Valkey", on_valkey, shared_memory)]
    {
        let Tally { sessions, decisions, answers, disturbed } = site.tally.take();
        let head = &[
            "Soak",
            "Sessions",
            "Verdicts checked",
            "Answers by watchers",
            "Sessions that lost the store",
        ];
        report.row(
            head,
            name,
            &[sessions, decisions, answers, disturbed].map(|count| count as f64),
        );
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
    report.note("Soak: from the store's restart to its use", millis(to_use), " ms");
    report.note(
        "Soak: from the store's restart to a lost ask's approval",
        millis(to_answer),
        " ms",
    );
    Ok(())
}

/// The first thing that `probe` finds.
async fn until<T>(what: &str, probe: impl AsyncFn() -> Result<Option<T>>) -> Result<T> {
    let start = Instant::now();
    loop {
        if let Some(found) = probe().await? {
            return Ok(found);
        }
        ensure!(start.elapsed() < PATIENCE, "it never happened that {what}");
        sleep(RETRY).await;
    }
}

impl Site<'_> {
    /// Runs its agents and reviewers side by side.
    async fn run(&self) -> Result<()> {
        let tenants = (0..TENANTS).map(traffic::tenant);
        let reviewers = Vec::from_iter(tenants.map(|tenant| Reviewer::new(self, tenant)));
        let agents = async {
            let agents = try_join_all((1..=AGENTS).map(|agent| self.converse(WAITING + agent)));
            try_join(agents, self.outlast_the_store()).await?;
            try_join_all(reviewers.iter().map(Reviewer::catch_up)).await
        };
        let outcome = tokio::select! {
            outcome = agents => outcome,
            fault = try_join_all(reviewers.iter().map(Reviewer::work)) => fault,
        };
        outcome.map(drop).context(if self.uses_store { "on Valkey" } else { "in memory" })
    }

    /// One agent, who holds one conversation after another.
    async fn converse(&self, first: usize) -> Result<()> {
        for number in (first..).step_by(AGENTS).take_while(|_| self.soak.is_on()) {
            let conversation = Conversation::start(self, number).await?;
            conversation.hold().await.with_context(|| format!("conversation {number}"))?;
            conversation.finish();
        }
        Ok(())
    }

    async fn outlast_the_store(&self) -> Result<()> {
        let conversation = Conversation::start(self, OUTLASTING).await?;
        conversation.outlast_the_store().await.context("the long conversation")?;
        conversation.finish();
        Ok(())
    }

    /// Whether a store that was away or slow explains an error.
    fn is_outage(&self, error: &anyhow::Error) -> bool {
        self.uses_store && error.downcast_ref().is_some_and(callgate_client::Error::is_passing)
    }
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

    fn site(&self, server: &Server, uses_store: bool) -> Result<Site<'_>> {
        let (client, tally) = (callgate::client(server)?, RefCell::default());
        Ok(Site { soak: self, client, uses_store, tally })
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

    /// Kills the store halfway, while an agent waits, and starts an empty one. Returns how soon the
    /// server used that, and how soon the agent had its answer.
    async fn restart_store(
        &self,
        valkey: &mut Valkey,
        site: &Site<'_>,
    ) -> Result<(Duration, Duration)> {
        sleep(self.length / 2).await;
        let waiting = Conversation::start(site, WAITING).await?;
        let (mut restarted, mut to_use) = (Instant::now(), Duration::ZERO);
        let outage = async {
            self.store.set(Store::Down);
            valkey.process.kill();
            sleep(LONGEST_OUTAGE.min(self.length / 60)).await;
            *valkey = Valkey::at(self.bench, valkey.address)?;
            restarted = Instant::now();
            let answers = async || Ok(waiting.session.grants().await.ok());
            until("the server went back to its store", answers).await?;
            to_use = restarted.elapsed();
            self.store.set(Store::Second);
            Ok(())
        };
        waiting.wait_through(outage).await?;
        waiting.finish();
        Ok((to_use, restarted.elapsed()))
    }
}

//! Requests that are built to be costly: what each takes, and what it does to everyone else.

#[path = "../../../support/costly.rs"]
mod inputs;

use std::fs;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use callgate_proto::v1::admin_service_client::AdminServiceClient;
use callgate_proto::v1::decision_service_client::DecisionServiceClient;
use callgate_proto::v1::{self, Verdict, batch_result};
use inputs::{BASELINE, CostlyInput, Ending};
use serde_json::json;
use tempfile::TempDir;
use tokio::sync::oneshot;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tonic::Code;
use tonic::transport::{Channel, Endpoint};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_client::HealthClient;

use crate::bench::Bench;
use crate::report::{Report, Target};
use crate::servers::{Server, callgate};
use crate::stats::millis;

const GREEDY: &str = "greedy";
const MODEST: &str = "modest";
const PROBE_PAUSE: Duration = Duration::from_millis(1);
/// How long the server's CPU is watched once its callers have gone.
const WATCH: Duration = Duration::from_millis(500);

const EACH_INPUT: &[&str] =
    &["Costly input", "Answered in, ms", "Peak, MiB", "Another tenant, ms", "Health, ms"];
const EACH_FLOOD: &[&str] = &["Flood", "Peak, MiB", "Another tenant, ms", "Health, ms"];

/// A fresh server, so that its peak memory is that of one input.
struct Trial {
    server: Server,
    _policies: TempDir,
}

/// The longest that others waited.
#[derive(Clone, Copy, Default)]
struct Waits {
    other_tenant: Duration,
    health: Duration,
}

pub async fn run(bench: &Bench, report: &mut Report) -> Result<()> {
    each_input(bench, report).await?;
    floods(bench, report).await?;
    callers_that_go(bench, report).await
}

async fn each_input(bench: &Bench, report: &mut Report) -> Result<()> {
    let (mut slowest, mut largest, mut longest) = (Duration::ZERO, 0.0_f64, Waits::default());
    let endings = bench.scale(&[Ending::Harmless, Ending::Denied][..], &[Ending::Denied]);
    for &ending in endings {
        for input in inputs::inputs(GREEDY, ending) {
            let (trial, name) = (Trial::start(bench)?, input.name);
            let (time, waits) =
                trial.probe_during(send(trial.channel().await?, input, ending)).await?;
            let peak = trial.server.process.peak_mib()?;
            let label = if ending == Ending::Denied { ", then a deny" } else { "" };
            let values = [millis(time), peak, millis(waits.other_tenant), millis(waits.health)];
            report.row(EACH_INPUT, format!("{name}{label}"), &values);
            (slowest, largest, longest) =
                (slowest.max(time), largest.max(peak), longest.max(waits));
        }
    }
    report.judge("The slowest costly input", slowest.as_secs_f64(), " s", Target::AtMost(1.0));
    report.judge("The most memory for a costly input", largest, " MiB", Target::AtMost(256.0));
    longest.judge(report, "a costly input");
    Ok(())
}

/// One tenant keeps many calls in flight.
async fn floods(bench: &Bench, report: &mut Report) -> Result<()> {
    let mut wide = bash(GREEDY, &format!("cat {}", "{a..z}{a..z} ".repeat(200)));
    wide.context.get_or_insert_default().workspace = "/workspace".repeat(400);
    let mut longest = Waits::default();
    for (name, call, in_flight) in [
        ("calls that use up the quick budget", bash(GREEDY, &"ls a;".repeat(300)), 256),
        ("calls that use up the full budget", wide, 32),
    ] {
        let trial = Trial::start(bench)?;
        let mut senders = flood(trial.channel().await?, &call, in_flight);
        let length = async {
            sleep(bench.round() * 2).await;
            Ok(())
        };
        let ((), waits) = trial.probe_during(length).await?;
        if let Some(failed) = senders.try_join_next() {
            bail!("{name}: {}", failed?);
        }
        let peak = trial.server.process.peak_mib()?;
        let values = [peak, millis(waits.other_tenant), millis(waits.health)];
        report.row(EACH_FLOOD, format!("{in_flight} {name}"), &values);
        longest = longest.max(waits);
    }
    longest.judge(report, "a flood");
    Ok(())
}

/// Batches that would keep the server busy for long, whose callers go after a moment.
async fn callers_that_go(bench: &Bench, report: &mut Report) -> Result<()> {
    let trial = Trial::start(bench)?;
    let channel = trial.channel().await?;
    ensure!(put(channel.clone(), inputs::wildcard_policy()).await?, "the costly rule is refused");
    let requests = vec![bash(GREEDY, &format!("echo {}", "a".repeat(250_000))); 8];
    let mut batches = JoinSet::new();
    for _ in 0..32 {
        let mut client = DecisionServiceClient::new(channel.clone());
        let batch = v1::DecideBatchRequest { requests: requests.clone() };
        batches.spawn(async move { client.decide_batch(batch).await });
    }
    let staying = trial.cpu_share(WATCH).await?;
    while batches.try_join_next().is_some() {}
    ensure!(batches.len() > 16, "most batches ended before their callers could go");
    batches.shutdown().await;
    let gone = trial.cpu_share(WATCH).await?;
    report.note("Server CPU while costly callers wait", staying, "% of a core");
    report.judge("Server CPU once they have gone", gone, "% of a core", Target::AtMost(10.0));
    Ok(())
}

impl Trial {
    fn start(bench: &Bench) -> Result<Self> {
        let policies = TempDir::new()?;
        fs::write(policies.path().join("base.json"), BASELINE)?;
        for tenant in [GREEDY, MODEST] {
            fs::create_dir_all(policies.path().join("tenants").join(tenant))?;
        }
        Ok(Self { server: callgate::start(bench, &policies, &[])?, _policies: policies })
    }

    /// A connection of its own.
    async fn channel(&self) -> Result<Channel> {
        Ok(Endpoint::from_shared(callgate::url(&self.server))?.connect().await?)
    }

    /// Does `work`, while another tenant and a health checker call again and again. They have a
    /// thread of their own, so that encoding a large request here does not pass for their wait.
    async fn probe_during<T>(&self, work: impl Future<Output = Result<T>>) -> Result<(T, Waits)> {
        let url = callgate::url(&self.server);
        let (ready, is_ready) = oneshot::channel();
        let (stop, stopped) = oneshot::channel::<()>();
        let probing = tokio::task::spawn_blocking(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            runtime.block_on(probe(url, ready, stopped))
        });
        // If the probe failed, its own error comes below.
        let _ = is_ready.await;
        let output = work.await;
        drop(stop);
        let waits = probing.await??;
        Ok((output?, waits))
    }

    /// The server's CPU over the next while, in percent of a core.
    async fn cpu_share(&self, length: Duration) -> Result<f64> {
        let before = self.server.process.cpu()?;
        sleep(length).await;
        Ok(100.0 * (self.server.process.cpu()? - before).div_duration_f64(length))
    }
}

impl Waits {
    fn max(self, other: Self) -> Self {
        Self {
            other_tenant: self.other_tenant.max(other.other_tenant),
            health: self.health.max(other.health),
        }
    }

    fn judge(self, report: &mut Report, beside: &str) {
        for (whose, wait) in [("Another tenant's", self.other_tenant), ("Health's", self.health)] {
            let what = format!("{whose} longest wait beside {beside}");
            report.judge(what, millis(wait), " ms", Target::AtMost(50.0));
        }
    }
}

async fn probe(
    url: String,
    ready: oneshot::Sender<()>,
    mut stopped: oneshot::Receiver<()>,
) -> Result<Waits> {
    let channel = Endpoint::from_shared(url)?.connect().await?;
    let mut decisions = DecisionServiceClient::new(channel.clone());
    let mut health = HealthClient::new(channel);
    let mut call_both = async || {
        let start = Instant::now();
        let reply = decisions.decide(bash(MODEST, "git status")).await?;
        ensure!(reply.get_ref().verdict() == Verdict::Allow, "another tenant got {reply:?}");
        let other_tenant = start.elapsed();
        health.check(HealthCheckRequest::default()).await?;
        Ok(Waits { other_tenant, health: start.elapsed() - other_tenant })
    };
    call_both().await?;
    let _ = ready.send(());
    let mut longest = Waits::default();
    loop {
        longest = longest.max(call_both().await?);
        if timeout(PROBE_PAUSE, &mut stopped).await.is_ok() {
            return Ok(longest);
        }
    }
}

/// Sends an input, and returns how long its slowest request took. A wrong allow is an error.
async fn send(channel: Channel, input: CostlyInput, ending: Ending) -> Result<Duration> {
    let CostlyInput { name, files, mut calls } = input;
    let start = Instant::now();
    if !files.is_empty() {
        put(channel.clone(), files).await?;
    }
    let put_time = start.elapsed();

    let mut client = DecisionServiceClient::new(channel);
    let mut results = Vec::new();
    if calls.len() == 1 {
        let reply = client.decide(calls.remove(0)).await;
        results.push(reply.map(|reply| reply.get_ref().verdict()).map_err(|status| status.code()));
    } else {
        let reply = client.decide_batch(v1::DecideBatchRequest { requests: calls }).await?;
        for item in reply.into_inner().results {
            results.push(match item.result {
                Some(batch_result::Result::Decision(decision)) => Ok(decision.verdict()),
                Some(batch_result::Result::Error(error)) => Err(error.code.into()),
                None => Err(Code::Unknown),
            });
        }
    }
    let call_time = start.elapsed() - put_time;

    for result in results {
        match result {
            Ok(Verdict::Allow) if ending == Ending::Harmless => {}
            Ok(Verdict::Ask | Verdict::Deny) => {}
            Err(Code::InvalidArgument | Code::ResourceExhausted) => {}
            other => bail!("{name}: {other:?}"),
        }
    }
    Ok(put_time.max(call_time))
}

/// Says whether the files were accepted.
async fn put(channel: Channel, files: Vec<v1::PolicyFile>) -> Result<bool> {
    let tenant = GREEDY.into();
    let request =
        v1::PutTenantRequest { tenant, files, allow_warnings: true, ..Default::default() };
    match AdminServiceClient::new(channel).put_tenant(request).await {
        Ok(_) => Ok(true),
        Err(status) if status.code() == Code::InvalidArgument => Ok(false),
        Err(status) => Err(status.into()),
    }
}

/// Keeps sending a call until the result is dropped. A sender ends only on an error.
fn flood(channel: Channel, call: &v1::DecideRequest, in_flight: usize) -> JoinSet<tonic::Status> {
    let mut senders = JoinSet::new();
    for _ in 0..in_flight {
        let (mut client, call) = (DecisionServiceClient::new(channel.clone()), call.clone());
        senders.spawn(async move {
            loop {
                if let Err(status) = client.decide(call.clone()).await {
                    return status;
                }
            }
        });
    }
    senders
}

fn bash(tenant: &str, command: &str) -> v1::DecideRequest {
    inputs::call(tenant, "bash", &json!({"command": command}))
}

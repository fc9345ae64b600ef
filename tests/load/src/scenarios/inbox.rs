//! A full inbox: how soon it opens, and how soon an answer reaches the agent that waits for it.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use callgate_client::v1::{self, AskChange, AskState};
use callgate_client::{Cause, Client, Verdict};
use futures_util::future::try_join_all;
use tokio::task::JoinHandle;
use tokio::time::{sleep_until, timeout};
use tonic::Streaming;

use crate::bench::Bench;
use crate::report::{Report, Target};
use crate::servers::callgate;
use crate::servers::process::PATIENCE;
use crate::servers::valkey::Valkey;
use crate::stats::{median, millis, quantile};
use crate::workload::{rules, traffic};

/// Two hundred answers a second, which is far more than people give.
const ANSWER_PERIOD: Duration = Duration::from_millis(5);
const FILL_BATCH: usize = 100;

/// A call that waits for a reviewer.
struct Pending {
    request: v1::DecideRequest,
    decision_id: String,
}

pub async fn run(bench: &Bench, report: &mut Report) -> Result<()> {
    let policies = rules::folder(1, |_| rules::usual())?;
    let alone = callgate::start(bench, &policies, &[])?;
    let (agents, reviewer) = (callgate::client(&alone)?, callgate::client(&alone)?);
    measure(bench, report, "in memory", &agents, &reviewer).await?;
    drop(alone);

    // The agents are on one replica and the reviewer on the other, so every answer crosses the store.
    let valkey = Valkey::start(bench)?;
    let first = callgate::start(bench, &policies, &valkey.patient_flags())?;
    let second = callgate::start(bench, &policies, &valkey.patient_flags())?;
    let (agents, reviewer) = (callgate::client(&first)?, callgate::client(&second)?);
    measure(bench, report, "on two replicas", &agents, &reviewer).await
}

async fn measure(
    bench: &Bench,
    report: &mut Report,
    place: &str,
    agents: &Client,
    reviewer: &Client,
) -> Result<()> {
    let (asks, waiters) = bench.scale((10_000, 1000), (200, 20));
    // Those that are answered come on top, so that never fewer than `asks` are pending.
    let mut pending = fill(agents, asks + waiters).await?;
    let others = pending.split_off(waiters);
    let answered = pending;
    let mut waits = Vec::from_iter(answered.iter().map(|each| wait(agents, each)));
    // And as many again wait to the end.
    let idle = Vec::from_iter(others.iter().take(waiters).map(|each| wait(agents, each)));
    // This is answered after the waits before it on the connection have been taken up.
    agents.asks(&traffic::tenant(0)).await?;

    let mut first_pages = Vec::new();
    for _ in 0..bench.rounds() {
        first_pages.push(millis(first_page(reviewer).await?));
    }
    let start = Instant::now();
    let mut watch = open_watch(reviewer, asks + waiters).await?;
    let backlog = start.elapsed();

    let due = answer_all(reviewer, &answered).await?;
    let mut delays = Vec::new();
    for (wait, due) in waits.iter_mut().zip(due) {
        delays.push(millis(timeout(PATIENCE, wait).await???.duration_since(due)));
    }
    for Pending { request, .. } in answered {
        let update = timeout(PATIENCE, watch.message()).await??;
        ensure!(update.is_some_and(|each| each.change() == AskChange::Approved), "none was seen");
        ensure!(agents.decide(request).await?.cause == Cause::Approval, "an approval was lost");
    }
    ensure!(!idle.iter().any(JoinHandle::is_finished), "a wait ended with no answer");
    idle.iter().for_each(JoinHandle::abort);

    let what = |figure: &str| format!("Inbox {place}: {figure}");
    let p99 = quantile(delays.iter().copied(), 0.99);
    report.note(what("an answer reaches its agent, p50"), median(delays), " ms");
    report.judge(what("an answer reaches its agent, p99"), p99, " ms", Target::AtMost(50.0));
    let slowest = quantile(first_pages, 1.0);
    report.judge(what("the first page, at worst"), slowest, " ms", Target::AtMost(1000.0));
    report.judge(what("a watcher has every ask"), millis(backlog), " ms", Target::AtMost(1000.0));
    Ok(())
}

/// Makes asks, each in a session of its own.
async fn fill(agents: &Client, count: usize) -> Result<Vec<Pending>> {
    let request = |number| v1::DecideRequest {
        session: format!("conversation-{number}"),
        call_id: "call-1".into(),
        review: true,
        ..callgate::shell_request(&format!("ls dist && release publish --tag v1.{number} dist/"))
    };
    let mut pending = Vec::new();
    for batch in Vec::from_iter((0..count).map(request)).chunks(FILL_BATCH) {
        for (request, decision) in batch.iter().zip(agents.decide_batch(batch.to_vec()).await?) {
            let decision = decision?;
            ensure!(decision.verdict == Verdict::Ask && !decision.degraded, "got {decision:?}");
            pending.push(Pending { request: request.clone(), decision_id: decision.id });
        }
    }
    Ok(pending)
}

/// Waits for an approval, and gives the time at which it came.
fn wait(
    agents: &Client,
    Pending { request, decision_id }: &Pending,
) -> JoinHandle<Result<Instant>> {
    let (tenant, session) = (request.tenant.clone(), request.session.clone());
    let request = v1::AwaitAnswerRequest { tenant, session, decision_id: decision_id.clone() };
    let mut service = agents.decision_service();
    tokio::spawn(async move {
        let state = service.await_answer(request).await?.into_inner().state();
        ensure!(state == AskState::Approved, "a wait ended with {state:?}");
        Ok(Instant::now())
    })
}

async fn first_page(reviewer: &Client) -> Result<Duration> {
    let request = v1::ListAsksRequest { tenant: traffic::tenant(0), ..Default::default() };
    let start = Instant::now();
    let page = timeout(PATIENCE, reviewer.decision_service().list_asks(request)).await??;
    ensure!(page.get_ref().asks.len() == 100, "the first page is not full");
    Ok(start.elapsed())
}

/// A watch that has caught up with `count` asks.
async fn open_watch(reviewer: &Client, count: usize) -> Result<Streaming<v1::WatchAsksResponse>> {
    let mut watch = reviewer.watch_asks(&traffic::tenant(0)).await?;
    let mut seen = 0;
    while let Some(update) = timeout(PATIENCE, watch.message()).await??
        && update.change() == AskChange::Pending
    {
        seen += update.asks.len();
    }
    ensure!(seen == count, "a watcher was sent {seen} asks of {count}");
    Ok(watch)
}

/// Approves asks at a fixed rate, and gives the time at which each answer was due.
async fn answer_all(reviewer: &Client, asks: &[Pending]) -> Result<Vec<Instant>> {
    let start = Instant::now();
    let answers = (1..).zip(asks).map(async |(number, Pending { request, decision_id })| {
        let due = start + ANSWER_PERIOD * number;
        sleep_until(due.into()).await;
        reviewer
            .session(&request.session)
            .tenant(&request.tenant)
            .resolve(decision_id, true)
            .await?;
        anyhow::Ok(due)
    });
    try_join_all(answers).await
}

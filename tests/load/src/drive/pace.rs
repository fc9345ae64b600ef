//! Our own driver, which costs less for each call than the servers do.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tokio::task::{JoinSet, yield_now};
use tokio::time::timeout;

use super::{Endpoint, IN_FLIGHT, Link, Round, Script};
use crate::servers::process::PATIENCE;

/// A closed loop: each lane sends its next call when its last is answered.
pub async fn peak(endpoint: &Endpoint, script: &Script, length: Duration) -> Result<Round> {
    let link = Arc::new(Link::open(endpoint).await?);
    let (start, mut lanes) = (Instant::now(), JoinSet::new());
    for lane in 0..IN_FLIGHT {
        let (link, script) = (link.clone(), script.clone());
        lanes.spawn(async move {
            let (mut round, mut sent) = (Round::default(), Instant::now());
            while round.calls == 0 || sent < start + length {
                sent = round.time(&link, lane, &script, sent).await?;
            }
            Ok(round)
        });
    }
    gather(lanes, start).await
}

/// An open loop. A call's latency runs from when it was due, so a stall counts against every
/// call that it delays, and not just those already sent.
pub async fn fixed(
    endpoint: &Endpoint,
    script: &Script,
    length: Duration,
    rate: u32,
) -> Result<Round> {
    let link = Arc::new(Link::open(endpoint).await?);
    let (start, mut calls) = (Instant::now(), JoinSet::new());
    let offsets = (0..).map(|number| Duration::from_secs(number) / rate);
    for (lane, offset) in offsets.take_while(|offset| *offset < length).enumerate() {
        // Spins, since a timer may be late by more than a call takes.
        while start.elapsed() < offset {
            yield_now().await;
        }
        let (link, script) = (link.clone(), script.clone());
        calls.spawn(async move {
            let mut round = Round::default();
            round.time(&link, lane, &script, start + offset).await?;
            Ok(round)
        });
    }
    gather(calls, start).await
}

impl Round {
    /// Makes the script's next call, and returns when it was answered.
    async fn time(
        &mut self,
        link: &Link,
        lane: usize,
        script: &Script,
        since: Instant,
    ) -> Result<Instant> {
        let exchange = script.next()?;
        link.send(lane, exchange).await?;
        let answered = Instant::now();
        self.calls += exchange.calls();
        self.latencies.push(answered - since);
        Ok(answered)
    }
}

async fn gather(mut parts: JoinSet<Result<Round>>, start: Instant) -> Result<Round> {
    let mut whole = Round::default();
    while let Some(part) = timeout(PATIENCE, parts.join_next()).await.context("no reply")? {
        let part = part??;
        whole.calls += part.calls;
        whole.latencies.extend(part.latencies);
    }
    Ok(Round { elapsed: start.elapsed(), ..whole })
}

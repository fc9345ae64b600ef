//! A session's operations through the client, when it is new and when it is full of grants.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use callgate_client::{Call, Client, Session, Verdict, json};

use super::{policy_folder, timed};
use crate::bench::Bench;
use crate::report::Report;
use crate::servers::callgate;
use crate::servers::valkey::Valkey;
use crate::stats::{median, millis};
use crate::workload::traffic;

const HEAD: &[&str] =
    &["In a session, ms", "1 grant", "1,000 grants", "1 on Valkey", "1,000 on Valkey"];

pub async fn run(bench: &Bench, report: &mut Report) -> Result<()> {
    let (policies, valkey) = (policy_folder()?, Valkey::start(bench)?);
    let mut rows = BTreeMap::<_, Vec<f64>>::new();
    for flags in [Vec::new(), valkey.patient_flags()] {
        let server = callgate::start(bench, &policies, &flags)?;
        let client = callgate::client(&server)?;
        for grants in [1, 1000] {
            let mut column = BTreeMap::<_, Vec<f64>>::new();
            for _ in 0..bench.rounds() {
                let session = client.session("timed").tenant(traffic::tenant(0)).workspace("/ws");
                for (step, time) in live(&client, &session, grants).await? {
                    column.entry(step).or_default().push(millis(time));
                }
            }
            for (step, times) in column {
                rows.entry(step).or_default().push(median(times));
            }
        }
    }
    rows.iter().for_each(|(step, times)| report.row(HEAD, step, times));
    Ok(())
}

/// Takes a session from its start to its end, and times each step.
async fn live(
    client: &Client,
    session: &Session,
    count: usize,
) -> Result<Vec<(&'static str, Duration)>> {
    let shell = |command: &str| Call::new("Bash", json!({"command": command}));
    let patterns = Vec::from_iter((0..count).map(|number| format!("make target-{number} *")));
    let grants = Vec::from_iter(patterns.iter().map(|pattern| ("bash", pattern.as_str())));
    let batch = Vec::from_iter((0..1000).map(|number| shell(&format!("make target-0 N={number}"))));

    let (start, ()) = timed(session.start()).await?;
    let (grant, ids) = timed(session.grant(&grants, None)).await?;
    let (granted, lifted) = timed(session.decide(&shell("make target-0"))).await?;
    let (batched, results) = timed(session.decide_batch(&batch)).await?;
    for decision in results.into_iter().chain([Ok(lifted)]) {
        ensure!(decision?.verdict == Verdict::Allow, "a grant was ignored");
    }
    let (explained, ask) = timed(session.decide(&shell("ls && make other").explain())).await?;
    ensure!(ask.verdict == Verdict::Ask && !ask.trace.is_empty(), "not explained: {ask:?}");
    let (resolve, ()) = timed(session.resolve(&ask.id, true)).await?;
    let (limited, post) = timed(session.decide(&Call::new("mcp__chat__post", "{}"))).await?;
    ensure!(post.verdict == Verdict::Allow, "a limit was not counted: {post:?}");
    let reviewed = session.clone().review();
    let (review, ask) = timed(reviewed.decide(&shell("make release"))).await?;
    let (list_asks, asks) = timed(client.asks(&traffic::tenant(0))).await?;
    ensure!(asks.len() == 1, "the inbox has {} asks, not one", asks.len());
    let (record_run, ()) = timed(session.record_run(&ask.id)).await?;
    let (list, listed) = timed(session.grants()).await?;
    ensure!(listed.len() == count, "{} grants are listed, not {count}", listed.len());
    let (revoke, ()) = timed(session.revoke(ids.first().context("no grant")?)).await?;
    let (reset, ()) = timed(session.reset_turn()).await?;
    let (end, ()) = timed(session.end()).await?;
    Ok(vec![
        ("StartSession", start),
        ("Grant them", grant),
        ("Decide, by a grant", granted),
        ("DecideBatch of 1,000, by a grant", batched),
        ("Decide, with explain", explained),
        ("Decide, under a limit and a mark", limited),
        ("Decide, for review", review),
        ("ListAsks", list_asks),
        ("RecordRun", record_run),
        ("Resolve", resolve),
        ("ListGrants", list),
        ("RevokeGrant", revoke),
        ("ResetTurn", reset),
        ("EndSession", end),
    ])
}

//! The engine in this process, with no gRPC.

#[cfg(feature = "cedar")]
pub mod cedar;
mod engine;

use std::collections::HashSet;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, SystemTime};

use anyhow::{Result, anyhow, ensure};
use callgate_engine::session::{CallScope, Limits, Name, Store};
use callgate_engine::{Arena, Budget, Judgement, Scratch, Verdict, decide_without_session};
use engine::{Decider, Engine, compile, race};

use crate::bench::Bench;
use crate::cores::Core;
use crate::report::Report;
use crate::report::Target::{AtLeast, AtMost, Under};
use crate::servers::process::resident_mib;
use crate::stats::median;
use crate::workload::rules::{self, Rule};
use crate::workload::traffic::Spread;

/// The calls in each of the million sessions.
const CALL_IDS: [&str; 5] = ["call-1", "call-2", "call-3", "call-4", "call-5"];

fn record(report: &mut Report, what: String, micros: f64) {
    report.row(&["In process, with sessions", "A decision, µs"], what, &[micros]);
}

/// Many rules in one tenant, and then many tenants.
pub fn rule_count(bench: &Bench, report: &mut Report) -> Result<()> {
    let count = bench.scale(10_000, 600);
    let (few, many) = (rules::usual(), Vec::from_iter(rules::many().take(count)));
    let formats =
        [("ordered", rules::ordered as fn(&[Rule]) -> String), ("bucket", rules::buckets)];
    for (format, write) in formats {
        let small = Engine::with_policy(bench, &write(&few))?;
        let [small, large] = race(bench, [&small, &Engine::with_policy(bench, &write(&many))?])?;
        record(report, format!("25 {format} rules"), small);
        record(report, format!("{count} {format} rules"), large);
        report.judge(format!("{count} ÷ 25 {format} rules"), large / small, "×", AtMost(1.5));
    }

    let small = Engine::with_policy(bench, &rules::own_format(&few, 25))?;
    let large = Engine::with_policy(bench, &rules::own_format(&few, count))?;
    let [small, large] = race(bench, [&small, &large])?;
    let what = "callgate/1 rules on different tools";
    record(report, format!("25 {what}"), small);
    record(report, format!("{count} {what}"), large);
    report.judge(format!("{count} ÷ 25 {what}"), large / small, "×", AtMost(1.5));

    let with_tenants = |tenants| {
        let policies = (0..tenants).map(|each| compile(&rules::ordered(&rules::of_tenant(each))));
        let spread = Spread { tenants, sessions: count, ..Spread::ONE_TENANT };
        Engine::new(bench, policies.collect::<Result<_>>()?, spread, Arc::default())
    };
    let [one, many] = race(bench, [&with_tenants(1)?, &with_tenants(count)?])?;
    record(report, format!("1 tenant of 30 rules, {count} sessions"), one);
    record(report, format!("{count} tenants of 30 rules"), many);
    Ok(())
}

/// Two threads share a policy and a store. Two that share neither show what the machine allows.
pub fn threads(bench: &Bench, report: &mut Report) -> Result<()> {
    let text = rules::ordered(&rules::usual());
    let (policy, store) = (compile(&text)?, Arc::<Store>::default());
    let sharing = |label| {
        let spread = Spread { tenants: 1, sessions: 1000, label };
        Engine::new(bench, vec![policy.clone()], spread, store.clone())
    };
    let (first, second) = (sharing("first")?, sharing("second")?);
    let spread = Spread { sessions: 1000, ..Spread::ONE_TENANT };
    let apart = Engine::new(bench, vec![compile(&text)?], spread, Arc::default())?;

    let (here, there, length) = (bench.cores.driver, bench.cores.server, bench.round() / 2);
    let (mut shared, mut separate) = (Vec::new(), Vec::new());
    for _ in 0..bench.rounds() {
        let one = joint_rate(&[(&first, here)], length)?;
        shared.push(joint_rate(&[(&first, here), (&second, there)], length)? / one);
        separate.push(joint_rate(&[(&first, here), (&apart, there)], length)? / one);
    }
    let (shared, separate) = (median(shared), median(separate));
    report.judge("Two threads ÷ one", shared, "×", AtLeast(1.8));
    let what = "Two threads ÷ two that share no policy or store";
    report.judge(what, shared / separate, "×", AtLeast(0.95));
    Ok(())
}

/// Decisions a microsecond, over a thread for each engine.
fn joint_rate(engines: &[(&Engine, Core)], length: Duration) -> Result<f64> {
    thread::scope(|scope| {
        let threads = Vec::from_iter(engines.iter().map(|&(engine, core)| {
            scope.spawn(move || core.pin_this_thread().and_then(|()| engine.time(length)))
        }));
        let times = threads.into_iter().map(|thread| thread.join().map_err(|_| anyhow!("a panic")));
        times.map(|time| Ok(1.0 / time??)).sum()
    })
}

/// Fills a store, lets every session expire, and fills it again with others.
pub fn sessions(bench: &Bench, report: &mut Report) -> Result<()> {
    let (count, idle) = (bench.scale(1_000_000, 2000), Duration::from_secs(3600));
    let policy = compile(&rules::ordered(&rules::usual()))?;
    let (arena, budget) = (Arena::new(), Budget::for_request());
    // Distinct and allowed, so that a session has to remember each one.
    let (mut judgements, mut seen) = (Vec::new(), HashSet::new());
    for call in bench.calls.iter().map(|call| &call.recorded) {
        let verdict =
            decide_without_session(&policy, &call.request(), &Budget::for_request())?.verdict;
        if verdict == Verdict::Allow && seen.insert(call.line()) {
            judgements.push(Judgement::new(
                Scratch { arena: &arena, budget: &budget },
                &policy,
                &call.request(),
            )?);
        }
    }
    ensure!(judgements.len() >= CALL_IDS.len(), "too few of the calls are allowed");

    // One tenant has them all, which is more than the default allows it.
    let store = Store::new(Limits { bytes: 1 << 30, ..Limits::DEFAULT }, idle);
    let fill = |label: &str, now| {
        let mut judgements = judgements.iter().cycle();
        for session in (0..count).map(|number| format!("{label}-{number:08}")) {
            let name = Name { tenant: "tenant", session: &session };
            for (call_id, judgement) in CALL_IDS.into_iter().zip(&mut judgements) {
                let scope = CallScope { name, turn: "turn-1", call_id, ..CallScope::default() };
                let (decided, _) = store.record(&scope, judgement, now)?.conclude(judgement);
                let decision = decided.decision;
                ensure!(decision.verdict == Verdict::Allow, "got {decision:?}");
            }
        }
        ensure!(store.count() == count, "{} sessions are live, not {count}", store.count());
        resident_mib(std::process::id())
    };
    let (start, later) = (SystemTime::now(), SystemTime::now() + idle * 2);
    let first = fill("first", start)?;
    store.sweep(later);
    let second = fill("second", later)?;
    let what = format!("{count} sessions of {} calls", CALL_IDS.len());
    report.judge(format!("{what}: memory"), first, " MiB", Under(600.0));
    let what = format!("{what}: memory with as many again after expiry");
    report.judge(what, second / first, "×", AtMost(1.1));
    Ok(())
}

pub fn profile(bench: &Bench, report: &mut Report) -> Result<()> {
    let engine = Engine::with_policy(bench, &rules::ordered(&rules::usual()))?;
    let length = bench.length.unwrap_or(bench.scale(Duration::from_secs(20), Duration::ZERO));
    record(report, "25 ordered rules, in a loop".into(), engine.time(length)?);
    Ok(())
}

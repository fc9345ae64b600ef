//! The engine and a session store, doing for each call what the server has them do.

use std::hint::black_box;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, anyhow, ensure};
use callgate_engine::session::Store;
use callgate_engine::{
    Arena, Budget, Judgement, Layer, Level, Policy, Scratch, Verdict, decide_without_session,
};

use crate::bench::Bench;
use crate::stats::{median, micros};
use crate::workload::calls;
use crate::workload::rules::FILE;
use crate::workload::traffic::{self, Spread, Visit};

/// Something that decides a list of calls, and can be timed at it.
pub trait Decider {
    /// Decides each call once, checks the verdicts, and returns how many there were.
    fn pass(&self) -> Result<usize>;

    /// Microseconds a decision, over whole passes that last at least `length`.
    fn time(&self, length: Duration) -> Result<f64> {
        let (start, mut decisions) = (Instant::now(), 0);
        while decisions == 0 || start.elapsed() < length {
            decisions += self.pass()?;
        }
        Ok(micros(start.elapsed()) / decisions as f64)
    }
}

/// Times the deciders in turn, round after round, and returns each one's median.
pub fn race<const N: usize>(bench: &Bench, deciders: [&dyn Decider; N]) -> Result<[f64; N]> {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..bench.rounds() {
        for (decider, times) in deciders.iter().zip(&mut times) {
            times.push(decider.time(bench.round() / 3)?);
        }
    }
    Ok(times.map(median))
}

/// Compiles a tenant's policy file.
pub fn compile(text: &str) -> Result<Policy> {
    let layer = Layer::load(Level::Tenant, [(FILE, text)], &Budget::for_policy());
    let policy = layer.and_then(|layer| Policy::default().with_tenant("", Arc::new(layer)));
    policy.map_err(|faults| anyhow!("the policy does not load: {faults:?}"))
}

pub struct Engine<'a> {
    /// One for each tenant.
    policies: Vec<Policy>,
    store: Arc<Store>,
    /// Each with the verdict that it gets outside a session.
    visits: Vec<(Visit<'a>, Verdict)>,
}

impl<'a> Engine<'a> {
    /// One tenant with this policy file, and a store of its own.
    pub fn with_policy(bench: &'a Bench, text: &str) -> Result<Self> {
        Self::new(bench, vec![compile(text)?], Spread::ONE_TENANT, Arc::default())
    }

    /// Fails unless the first policy gives each bundled call its label.
    pub fn new(
        bench: &'a Bench,
        policies: Vec<Policy>,
        spread: Spread,
        store: Arc<Store>,
    ) -> Result<Self> {
        let first = policies.first().context("no policy")?;
        for call in calls::read(Path::new(calls::BUNDLED))? {
            let verdict =
                decide_without_session(first, &call.request(), &Budget::for_request())?.verdict;
            call.settle(verdict)?;
        }
        let visits = traffic::plan(&bench.calls, spread).into_iter().step_by(bench.scale(1, 17));
        let expect = |visit: Visit<'a>| {
            let verdict = decide_without_session(
                first,
                &visit.call.recorded.request(),
                &Budget::for_request(),
            )?
            .verdict;
            Ok((visit, verdict))
        };
        let visits = visits.map(expect).collect::<Result<_>>()?;
        Ok(Self { policies, store, visits })
    }
}

impl Decider for Engine<'_> {
    fn pass(&self) -> Result<usize> {
        for (visit, expected) in &self.visits {
            let policy = self.policies.get(visit.tenant_number).context("no such tenant")?;
            let call = &visit.call.recorded;
            let (arena, budget) =
                (Arena::with_capacity(Scratch::USUAL_BYTES), Budget::for_request());
            let judgement = Judgement::new(
                Scratch { arena: &arena, budget: &budget },
                policy,
                &call.request(),
            )?;
            let recorded = self.store.record(&visit.scope(), &judgement, SystemTime::now())?;
            let (decided, _) = recorded.conclude(&judgement);
            let verdict = black_box(decided).decision.verdict;
            ensure!(verdict == *expected, "{:?} got {verdict:?}, not {expected:?}", call.line());
        }
        Ok(self.visits.len())
    }
}

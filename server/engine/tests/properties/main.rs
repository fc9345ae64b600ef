//! Promises that hold for every policy and call, tried on generated ones.

#![allow(
    clippy::unwrap_used,
    clippy::indexing_slicing,
    reason = "a helper that fails should fail its test"
)]

mod calls;
mod conditions;
mod index;
mod layers;
mod matching;
mod respelling;
mod restraint;
mod suggestions;

use std::sync::Arc;

use callgate_engine::{
    Answer, Arena, Budget, Context, Decision, Grants, Judgement, Layer, Level, Mode, Policy,
    Request, Scratch, SessionState,
};
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

/// The same cases on every run. `PROPTEST_CASES` asks for more.
fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn layer(level: Level, files: &[String]) -> Arc<Layer> {
    Arc::new(
        Layer::load(
            level,
            files.iter().map(|text| ("policy.json", text.as_str())),
            &Budget::for_policy(),
        )
        .unwrap(),
    )
}

fn policy(files: &[String]) -> Policy {
    Policy::new(layer(Level::Baseline, files))
}

#[derive(Clone, Debug)]
struct Call {
    tool: &'static str,
    input: Value,
}

fn decide(
    policy: &Policy,
    call: &Call,
    mode: Mode,
    grants: &[(&str, &str)],
    approved: bool,
) -> Decision {
    let input_json = &call.input.to_string();
    let context = Context { workspace: "/ws", home: "/home/dev", ..Context::default() };
    let request =
        Request { tool: call.tool, input_json, context, mode, explain: true, ..Request::default() };
    let grants = Some(Arc::new(Grants::new(grants.iter().copied()).unwrap()));
    let session = SessionState {
        grants,
        repeats: 1,
        answer: approved.then_some(Answer::Approved),
        ..SessionState::default()
    };
    let (arena, budget) = (Arena::new(), Budget::for_request());
    Judgement::new(Scratch { arena: &arena, budget: &budget }, policy, &request)
        .unwrap()
        .conclude(&session)
}

fn plainly(policy: &Policy, call: &Call) -> Decision {
    decide(policy, call, Mode::Standard, &[], false)
}

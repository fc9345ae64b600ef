//! What the fuzz targets share: each step of the engine, under the budget's assertions.
//!
//! - Memory is paid for, both what is held at once and all that is ever allocated.
//! - A budget that runs out allows no call and loads no policy, wherever it runs out.
//!
//! Work that is not paid for, and allocates nothing, is left to libFuzzer's timeout.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Once};

use callgate_engine::{
    Arena, Budget, Context, Decision, Judgement, Layer, Level, Mode, Policy, Request, Scratch,
    SessionState, Verdict, lint,
};

/// Far less than a server's, so that short inputs can spend it.
pub const SHARE: usize = 10_000_000;

/// Does `work`, and checks that `budget` paid for its memory.
pub fn paid_for<T>(budget: &Budget, input: &str, work: impl FnOnce() -> T) -> T {
    // The built-in tables are no call's to pay for.
    static WARM_UP: Once = Once::new();
    WARM_UP.call_once(callgate_engine::warm_up);

    let mut result = None;
    let memory = allocation_counter::measure(|| result = Some(work()));
    // An arena doubles as it grows, and so does each list in it.
    let paid = (budget.spent() + 8 * input.len()) as u64;
    assert!(memory.bytes_max <= 8 * paid + 400_000, "{memory:?} for {paid} steps");
    assert!(memory.bytes_total <= 16 * paid + 1_000_000, "{memory:?} for {paid} steps");
    result.expect("the work was done")
}

/// A budget that is smaller than what `full` has spent, by an amount that depends on the input.
pub fn cut_short(full: &Budget, input: &str) -> Budget {
    let mut hasher = DefaultHasher::new();
    input.hash(&mut hasher);
    Budget::new(hasher.finish() as usize % full.spent().clamp(1, SHARE))
}

/// The workspace `/ws`, with two symlinks.
pub fn context() -> Context<'static> {
    let resolved_paths = &[("link", "/opt/real"), ("/home", "/var/home")];
    Context { workspace: "/ws", home: "/home/dev", resolved_paths, ..Context::default() }
}

/// A call in that workspace, with a trace.
pub fn request<'a>(tool: &'a str, input_json: &'a str) -> Request<'a> {
    Request { tool, input_json, context: context(), explain: true, ..Request::default() }
}

/// A baseline of `(name, text)` files, if they load.
pub fn policy(files: &[(&str, &str)], budget: &Budget) -> Option<Policy> {
    let layer = Layer::load(Level::Baseline, files.iter().copied(), budget).ok()?;
    assert!(!budget.ran_out(), "a policy loaded without being paid for");
    Some(Policy::new(Arc::new(layer)))
}

/// Decides a call with no session, if it is valid.
pub fn decide(policy: &Policy, request: &Request<'_>, budget: &Budget) -> Option<Decision> {
    let decision = paid_for(budget, request.input_json, || {
        let arena = Arena::new();
        let judgement = Judgement::new(Scratch { arena: &arena, budget }, policy, request).ok()?;
        Some(judgement.conclude(&SessionState::default()))
    })?;
    assert!(!decision.reason.contains(char::is_control), "{:?}", decision.reason);
    // A shadow that runs out is only reported.
    let may_allow = !budget.ran_out() || decision.shadow.is_some();
    assert!(may_allow || decision.verdict != Verdict::Allow, "{decision:?}");
    Some(decision)
}

/// Checks that too small a budget allows no more than a full one, even where asks are waived.
pub fn starve(policy: &Policy, request: &Request<'_>) {
    let (request, full) = (Request { mode: Mode::Yolo, ..*request }, Budget::new(SHARE));
    let verdict = |budget| decide(policy, &request, budget).map(|decision| decision.verdict);
    let (fed, short) = (verdict(&full), cut_short(&full, request.input_json));
    let starved = verdict(&short);
    let may_differ = short.ran_out() && starved != Some(Verdict::Allow);
    assert!(starved == fed || may_differ, "{fed:?} became {starved:?} on {short:?}");
}

/// Loads a file under this name, lints it, and decides a call of each kind by it.
pub fn read(name: &str, text: &str) -> Option<Policy> {
    let load = |budget: &Budget| paid_for(budget, text, || policy(&[(name, text)], budget));
    let budget = Budget::new(SHARE);
    let policy = load(&budget)?;
    load(&cut_short(&budget, text));
    lint::lint(&policy, name, text, &Budget::new(SHARE));

    let lazy = load(&Budget::for_lazy_policy()).expect("a hook loads what a server does");
    for (tool, input) in [
        ("bash", r#"{"command": "A=1 git -C x push -f $X | sudo tee ~/a && cat ../b"}"#),
        ("Edit", r#"{"file_path": "link/a.rs"}"#),
        ("grep", r#"{"pattern": "a", "path": "src", "include": "*.rs"}"#),
        ("web_fetch", r#"{"url": "https://example.com/a?b"}"#),
        ("mcp__a__b", r#"{"a": "b"}"#),
    ] {
        let request = request(tool, input);
        let verdict = decide(&policy, &request, &Budget::for_request()).map(|it| it.verdict);
        // This call may compile patterns, which the policy has paid for.
        let of_lazy =
            callgate_engine::decide_without_session(&lazy, &request, &Budget::for_request());
        assert_eq!(verdict, of_lazy.ok().map(|it| it.verdict), "a hook differs on {input}");
    }
    Some(policy)
}

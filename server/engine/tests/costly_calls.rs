//! Whatever a call and a policy are, deciding is paid for by the budget, and is never a wrong allow.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

use std::sync::Arc;

use callgate_engine::{
    Arena, Budget, Cause, Context, Decision, Grants, Judgement, Layer, Level, Mode, Policy,
    Request, Scratch, SessionState, Verdict,
};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

/// A small share, so that a debug build reaches its end quickly.
const SHARE: usize = 1_000_000;
/// Reading, three layers, three more readings, the conclusion and the audit entry.
const MOST_SHARES: usize = 9;

const FRAGMENTS: [&str; 34] = [
    "a",
    "A",
    "é",
    " ",
    "/",
    "../",
    "*",
    "?",
    "-",
    " -a",
    " --b=c",
    "{a,b}",
    "[a]",
    "~/",
    "%41",
    ",",
    "\n",
    "; ",
    " | ",
    " && ",
    "a=b ",
    "$a",
    "\"$a\" ",
    "cat ",
    "git ",
    "rm -",
    "cd a; ",
    "env ",
    "sudo ",
    "psql -c drop",
    "find . -name ",
    " > a",
    "xargs ",
    "*** Add File: a\n",
];
const BRACKETS: [(&str, &str); 8] = [
    ("$(", ")"),
    ("{a,", "}"),
    ("${a:-", "}"),
    ("( ", " )"),
    ("for a in 1 2; do ", "; done"),
    ("sh -c '", "'"),
    ("f() { ", "; }; f; f"),
    ("cat <<E\n", "\nE\n"),
];

/// Fragments that are repeated, joined and nested, cut to `most` bytes.
fn text(most: usize) -> impl Strategy<Value = String> {
    let cut = move |mut text: String| {
        text.truncate(text.floor_char_boundary(most));
        text
    };
    select(&FRAGMENTS[..]).prop_map(String::from).prop_recursive(4, 12, 3, move |inner| {
        let times = || select(vec![2, 10, 100, 3000]);
        prop_oneof![
            prop::collection::vec(inner.clone(), 2..4).prop_map(move |parts| cut(parts.concat())),
            (inner.clone(), times())
                .prop_map(move |(part, times)| cut(part.repeat(times.min(most / part.len() + 1)))),
            (inner, select(&BRACKETS[..]), select(vec![1, 3, 20])).prop_map(
                move |(part, (open, close), depth)| cut(open.repeat(depth)
                    + &part
                    + &close.repeat(depth))
            ),
        ]
    })
}

fn call() -> impl Strategy<Value = (&'static str, Value)> {
    let many =
        || (text(200), select(vec![1, 30, 1000])).prop_map(|(item, count)| vec![item; count]);
    prop_oneof![
        5 => text(60_000).prop_map(|line| ("bash", json!({ "command": line }))),
        1 => many().prop_map(|words| ("bash", json!({ "command": words }))),
        1 => many().prop_map(|lines| ("shell", json!({ "commands": lines }))),
        2 => (text(200), many(), text(2000)).prop_map(|(pattern, path, include)| {
            ("grep", json!({ "pattern": pattern, "path": path, "include": include }))
        }),
        1 => text(60_000).prop_map(|patch| ("apply_patch", json!({ "patch": patch }))),
        1 => text(8000).prop_map(|path| ("edit_file", json!({ "path": path }))),
        1 => text(60_000).prop_map(|url| ("web_fetch", json!({ "url": format!("https://a{url}") }))),
        1 => many().prop_map(|texts| ("task", json!({ "description": texts, "more": [texts] }))),
    ]
}

/// A policy file of many rules that are all made from one text.
fn file() -> impl Strategy<Value = String> {
    (text(2000), select(vec![1, 10, 200]), 0..5_usize).prop_map(|(text, count, shape)| {
        let rule = |number: usize| match shape {
            0 => json!({ "tool": "*", "args": { "command": format!("{text}{number}") } }),
            1 => json!({ "tool": "bash", "args": { "flags_present": [text, format!("-{number}")] } }),
            2 => json!({ "tool": "*", "args": { "path": format!("**/{text}{number}") }, "message": text }),
            _ => json!({ "tool": format!("*{}{number}", text.replace([' ', '('], "")) }),
        };
        let entries: Value = (0..count).map(|number| (format!("*{text}{number}*"), "deny")).collect();
        match shape {
            4 => json!({ "permission": { "*": entries } }),
            _ => json!({ "version": 2, "deny": Vec::from_iter((0..count).map(rule)) }),
        }
        .to_string()
    })
}

fn layer(level: Level, text: &str, budget: &Budget) -> Option<Arc<Layer>> {
    callgate_engine::warm_up();
    let mut layer = None;
    let memory =
        allocation_counter::measure(|| layer = Layer::load(level, [("a.json", text)], budget).ok());
    assert!(
        memory.bytes_max <= budget.spent() as u64 + 400_000,
        "{memory:?} for {}: {text:.300}",
        budget.spent()
    );
    assert!(layer.is_none() || !budget.ran_out(), "a policy loaded without being paid for");
    layer.map(Arc::new)
}

/// A tenant with this file, under a baseline that denies `npm publish` and allows the rest.
fn policy(tenant: &str, budget: &Budget) -> Option<Policy> {
    let baseline =
        r#"{"permission": {"*": "allow", "bash": {"*": "allow", "npm publish *": "deny"}}}"#;
    let baseline = layer(Level::Baseline, baseline, &Budget::for_policy())?;
    Policy::new(baseline).with_tenant("acme", layer(Level::Tenant, tenant, budget)?).ok()
}

/// Does all that a server does for a call, and checks that the budget paid for the memory that it took.
fn decide(
    policy: &Policy,
    request: &Request<'_>,
    grants: &[(&str, &str)],
    budget: &Budget,
) -> Option<Decision> {
    let session = SessionState {
        grants: Grants::new(grants.iter().copied()).ok().map(Arc::new),
        ..SessionState::default()
    };
    let mut decision = None;
    let memory = allocation_counter::measure(|| {
        let arena = Arena::new();
        if let Ok(judgement) = Judgement::new(Scratch { arena: &arena, budget }, policy, request) {
            let concluded = judgement.conclude(&session);
            assert!(!budget.ran_out() || concluded.verdict != Verdict::Allow);
            decision = Some(concluded);
            judgement.essential_input();
        }
    });
    let paid = (budget.spent() + 8 * request.input_json.len()) as u64;
    assert!(
        memory.bytes_max <= 2 * paid + 100_000,
        "{memory:?} for {paid}: {:.300}",
        request.input_json
    );
    assert!(
        memory.bytes_total <= 4 * paid + 200_000,
        "{memory:?} for {paid}: {:.300}",
        request.input_json
    );
    decision
}

fn request<'a>(tool: &'a str, input_json: &'a str) -> Request<'a> {
    let context = Context { workspace: "/ws", home: "/home/dev", ..Context::default() };
    Request { tool, input_json, context, explain: true, mode: Mode::Yolo, ..Request::default() }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn memory_and_the_reply_are_paid_for((tool, input) in call(), file in file(), grant in text(2000), link in text(500)) {
        callgate_engine::warm_up();
        let Some(policy) = policy(&file, &Budget::new(20 * SHARE)) else { return Ok(()) };
        let (input, budget) = (input.to_string(), Budget::new(SHARE));
        let targets = Vec::from_iter((0..20).map(|number| format!("/{link}{number}")));
        let links = Vec::from_iter(targets.iter().map(|target| ("a", target.as_str())));
        let mut request = request(tool, &input);
        request.context.resolved_paths = &links;
        let Some(decision) = decide(&policy, &request, &[("*", grant.as_str()); 20], &budget) else { return Ok(()) };

        prop_assert!(budget.spent() <= MOST_SHARES * SHARE, "{}", budget.spent());
        prop_assert!(decision.reason.len() <= 2000, "{}", decision.reason);
        let trace_bytes: usize = decision.trace.iter().map(|step| step.subject.len()).sum();
        prop_assert!(trace_bytes + decision.messages.concat().len() <= SHARE / 16);
    }

    #[test]
    fn a_tenant_cannot_turn_the_baselines_deny_into_a_hold(file in file(), argument in text(2000)) {
        let Some(policy) = policy(&file, &Budget::for_policy()) else { return Ok(()) };
        let quoted = argument.replace('\'', "");
        let input = json!({ "command": format!("echo '{quoted}'; ls '{quoted}'; npm publish") }).to_string();
        let decision = decide(&policy, &request("bash", &input), &[], &Budget::new(SHARE)).unwrap();
        prop_assert_eq!(decision.verdict, Verdict::Deny, "{}", decision.reason);
    }
}

#[test]
fn a_rule_that_multiplies_holds_the_call_and_spares_the_baselines_deny() {
    let tenant = json!({ "permission": { "bash": { "*": "allow", format!("*{}b*", "?".repeat(16_000)): "deny" } } });
    let policy = policy(&tenant.to_string(), &Budget::for_policy()).unwrap();
    for (end, verdict, cause) in
        [("ls", Verdict::Ask, Cause::Unreadable), ("npm publish", Verdict::Deny, Cause::Rule)]
    {
        let input = json!({ "command": format!("echo {}; {end}", "a".repeat(50_000)) }).to_string();
        let budget = Budget::new(5 * SHARE);
        let decision = decide(&policy, &request("bash", &input), &[], &budget).unwrap();
        assert_eq!((decision.verdict, decision.cause, budget.ran_out()), (verdict, cause, true));
    }
}

#[test]
fn braces_that_an_alias_repeats_refuse_the_policy_by_name() {
    let path = "{a,b}".repeat(10) + &"c".repeat(480);
    let text = format!(
        "version: 2\ndeny:\n- &r {{tool: grep, args: {{path: '{path}'}}}}\n{}",
        "- *r\n".repeat(800)
    );
    let budget = Budget::new(20 * SHARE);
    let faults = Layer::load(Level::Tenant, [("a.yaml", &*text)], &budget).unwrap_err();
    assert!(
        matches!(&faults[..], [only] if only.file == "a.yaml" && only.message.contains("too large")),
        "{faults:?}"
    );
}

#[test]
fn a_usual_call_fits_the_quick_budget_many_times_over() {
    let policy = policy(
        r#"{"permission": {"bash": {"*": "ask", "git *": "allow"}}}"#,
        &Budget::for_policy(),
    )
    .unwrap();
    let input = json!({ "command": "cd web && pnpm lint 2>&1 | tail -5 > out.txt" }).to_string();
    let budget = Budget::new(Budget::QUICK_SHARE / 4);
    callgate_engine::warm_up();
    assert_eq!(
        decide(&policy, &request("bash", &input), &[], &budget).unwrap().verdict,
        Verdict::Allow
    );
    assert!(!budget.ran_out());
}

#[test]
fn a_cancelled_call_does_no_more_work_and_is_held() {
    let (policy, budget) = (policy("{}", &Budget::for_policy()).unwrap(), Budget::for_request());
    budget.cancel();
    let mut decision = None;
    let input = json!({ "command": "ls; ".repeat(10_000) }).to_string();
    callgate_engine::warm_up();
    let memory = allocation_counter::measure(|| {
        decision =
            callgate_engine::decide_without_session(&policy, &request("bash", &input), &budget)
                .ok();
    });
    assert_eq!(decision.unwrap().cause, Cause::Unreadable);
    assert!(memory.bytes_total < 10_000, "{memory:?}");
}

//! No tenant or profile, whatever its files, settings and tool rows, loosens the baseline.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use callgate_engine::{Budget, Cause, Decision, Layer, Level, Mode, Policy, Step, Verdict};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::calls::{call, decision, files, table};
use crate::{Call, decide, plainly, seeded};

const OWN_TOOLS: &[&str] = &["mcp__pay__list", "mcp__pay__refund", "send", "runner"];
const TOOLS: &[&str] = &[
    "mcp__pay__list",
    "mcp__pay__refund",
    "send",
    "runner",
    "bash",
    "Bash",
    "read_file",
    "write_file",
    "web_fetch",
    "think",
];
const FIELDS: &[&str] = &["to", "body", "command", "path"];
const TEXTS: &[&str] = &["git push", "make", "pat@rival.example", "docs/b.md", "/etc/hosts", "a"];
const EVERYTHING: [(&str, &str); 3] = [("*", "*"), ("*", "/*"), ("*", "~/*")];

/// The files of one layer, and its `callgate.yaml`.
#[derive(Clone, Debug)]
struct Folder {
    files: Vec<String>,
    settings: Value,
}

fn row() -> impl Strategy<Value = Value> {
    let kinds = select(
        &["text", "command", "lines", "read", "write", "list", "url", "remarks", "keys"][..],
    );
    let subjects = prop::collection::vec((kinds, select(FIELDS)), 0..3);
    let switches = subsequence(&["optional", "poll", "any_subject"][..], 0..2);
    let case = prop::option::weighted(0.2, select(&["think", "read_file", "bash"][..]));
    (subjects, switches, prop::option::of(decision()), case).prop_map(
        |(subjects, switches, default, case)| {
            let mut row = json!({ "default": default });
            for (kind, field) in subjects {
                row[kind] = field.into();
            }
            for switch in switches {
                row[switch] = true.into();
            }
            if let Some(case) = case {
                row["by"] = "body".into();
                row["cases"] = TEXTS.iter().map(|text| (*text, case)).collect();
            }
            row
        },
    )
}

fn settings() -> impl Strategy<Value = Value> {
    let rows = prop::collection::vec((subsequence(TOOLS, 1..4).prop_shuffle(), row()), 0..4);
    (rows, 2..9_u32, any::<bool>()).prop_map(|(rows, limit, across_edits)| {
        let tools: Value = rows.into_iter().map(|(names, row)| (names.join(" "), row)).collect();
        json!({ "tools": tools, "modes": ["yolo"], "repeat": { "limit": limit, "across_edits": across_edits } })
    })
}

/// An ordered file on tools that only a layer's rows describe.
fn own_tools_file() -> impl Strategy<Value = String> {
    let keys = subsequence(
        &["*", "mcp__pay__*", "mcp__pay__list", "mcp__pay__refund", "send", "runner"][..],
        1..5,
    );
    let patterns =
        subsequence(&["*", "git *", "*@rival.example", "docs/*", "/etc/*", "a"][..], 1..3);
    let entries =
        (patterns, prop::collection::vec(decision(), 2)).prop_map(|(patterns, decisions)| {
            table(&Vec::from_iter(patterns.into_iter().zip(decisions)))
        });
    (keys, prop::collection::vec(entries, 4)).prop_map(|(keys, tables)| {
        let tools = keys.iter().zip(tables).map(|(key, table)| format!("\"{key}\": {table}"));
        format!("{{\"permission\": {{{}}}}}", Vec::from_iter(tools).join(", "))
    })
}

fn folder() -> impl Strategy<Value = Folder> {
    (files(), prop::option::weighted(0.8, own_tools_file()), settings()).prop_map(
        |(mut files, own, settings)| {
            files.extend(own);
            Folder { files, settings }
        },
    )
}

fn any_call() -> impl Strategy<Value = Call> {
    let input = prop::collection::vec(select(TEXTS), FIELDS.len())
        .prop_map(|texts| FIELDS.iter().copied().zip(texts).collect::<Value>());
    let tool = prop_oneof![select(OWN_TOOLS), select(TOOLS)];
    prop_oneof![1 => call(), 2 => (tool, input).prop_map(|(tool, input)| Call { tool, input })]
}

fn load(level: Level, Folder { files, settings }: &Folder) -> Arc<Layer> {
    let settings = settings.to_string();
    let files = files.iter().map(|text| ("policy.json", text.as_str()));
    Arc::new(
        Layer::load(level, files.chain([("callgate.yaml", &*settings)]), &Budget::for_policy())
            .unwrap(),
    )
}

/// The verdict that nothing further in may loosen: that of a deny, a firm ask or a hold. A default
/// is not one, as it applies only where no file says otherwise.
fn floor(decision: &Decision) -> Verdict {
    let is_binding = |step: &&Step| match (&step.rule, step.cause, step.verdict) {
        (Some(rule), ..) if rule.file == "built-in" && rule.location == "defaults" => false,
        (_, Cause::Guard | Cause::Unreadable, _) | (_, Cause::Rule, Verdict::Deny) => true,
        (Some(rule), Cause::Rule, Verdict::Ask) => {
            let is_narrow_ask = rule.text.ends_with(": \"ask\"") && !rule.text.starts_with("\"*\"");
            rule.location.starts_with("ask[") || is_narrow_ask
        }
        _ => false,
    };
    decision
        .trace
        .iter()
        .filter(is_binding)
        .map(|step| step.verdict)
        .max()
        .unwrap_or(Verdict::Allow)
}

#[test]
fn no_inner_layer_loosens_a_deny_a_firm_ask_or_a_hold() {
    let (denies, asks) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let inputs = (folder(), folder(), folder(), prop::collection::vec(any_call(), 12));
    let result = TestRunner::new(seeded()).run(&inputs, |(baseline, tenant, profile, calls)| {
        let baseline = Policy::new(load(Level::Baseline, &baseline));
        let tenant = baseline.with_tenant("acme", load(Level::Tenant, &tenant)).unwrap();
        let profile = tenant.with_profile(load(Level::Profile, &profile)).unwrap();
        for call in &calls {
            for (outer, inner) in [(&baseline, &tenant), (&baseline, &profile), (&tenant, &profile)]
            {
                let floor = floor(&plainly(outer, call));
                denies.fetch_add(usize::from(floor == Verdict::Deny), Ordering::Relaxed);
                asks.fetch_add(usize::from(floor == Verdict::Ask), Ordering::Relaxed);
                let decision = decide(inner, call, Mode::Standard, &EVERYTHING, false);
                prop_assert!(decision.verdict >= floor, "{call:?} was {floor:?}: {decision:?}");
            }
        }
        Ok(())
    });
    result.unwrap();
    assert!(
        denies.into_inner() > 500 && asks.into_inner() > 500,
        "too few calls were stopped to tell"
    );
}

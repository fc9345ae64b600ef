//! What `callgate/1` rules do that a decision case cannot show: odd JSON, shadows, looks and cost.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

use std::sync::Arc;

use callgate_engine::{
    Arena, Budget, Cause, Context, Decision, Disk, Judgement, Layer, Level, Policy, Request,
    Scratch, Verdict, decide_without_session,
};

fn policy(rules: &str) -> Policy {
    let text = format!("format: callgate/1\nrules: [{rules}]");
    let layer = Layer::load(Level::Baseline, [("a.yaml", &*text)], &Budget::for_policy());
    Policy::new(Arc::new(layer.unwrap()))
}

fn request<'a>(tool: &'a str, input_json: &'a str) -> Request<'a> {
    let context = Context { workspace: "/ws", home: "/home/dev", ..Context::default() };
    Request { tool, input_json, context, explain: true, ..Request::default() }
}

fn decided(policy: &Policy, tool: &str, input: &str) -> Decision {
    decide_without_session(policy, &request(tool, input), &Budget::for_request()).unwrap()
}

fn steps(policy: &Policy, tool: &str, input: &str) -> usize {
    let budget = Budget::for_request();
    decide_without_session(policy, &request(tool, input), &budget).unwrap();
    assert!(!budget.ran_out());
    budget.spent()
}

#[test]
fn every_value_that_another_reader_might_take_is_tested() {
    let policy = policy("{allow: pay}, {deny: pay, when: {input.to.sum: {gt: 9}}}");
    for (input, verdict) in [
        (r#"{"to": {"sum": 1, "sum": 2}}"#, Verdict::Allow),
        (r#"{"to": {"sum": 1, "sum": 10}}"#, Verdict::Deny),
        (r#"{"to": {"sum": 10, "sum": 1}}"#, Verdict::Deny),
        (r#"{"to": {"sum": 1, "sum": null}}"#, Verdict::Deny),
        (r#"{"to": {"sum": 1, "\u0073um": 10}}"#, Verdict::Deny),
        (r#"{"to": {"sum": 1, "\ud800": 10}}"#, Verdict::Deny),
        (r#"{"to": {"sum": "\ud800"}}"#, Verdict::Deny),
        (r#"{"to": [ {"sum" : 0.9e1 } , [ {"sum": -0} ] ]}"#, Verdict::Allow),
        (r#"{"to": {"sum": 9.000000000000000000001}}"#, Verdict::Deny),
        (r#"{"to": {"sum": 1e999999}}"#, Verdict::Deny),
    ] {
        assert_eq!(decided(&policy, "pay", input).verdict, verdict, "{input}");
    }
}

#[test]
fn a_shadow_rule_is_in_the_reply_and_the_trace() {
    let policy = policy(
        "{allow: bash}, {allow: post, shadow: true}, \
         {deny: bash, when: {command.program: curl}, shadow: true, id: no-curl}",
    );
    let decision = decided(&policy, "bash", r#"{"command": "ls && curl a.example"}"#);
    let shadow = decision.shadow.unwrap();
    assert_eq!((decision.verdict, shadow.verdict), (Verdict::Allow, Verdict::Deny));
    assert_eq!(shadow.rule.unwrap().location, "rules[no-curl]");
    let steps = Vec::from_iter(decision.trace.iter().map(|step| (step.action, step.verdict)));
    assert_eq!(
        steps,
        [("run", Verdict::Allow), ("run", Verdict::Allow), ("shadow", Verdict::Deny)]
    );

    assert_eq!(decided(&policy, "bash", r#"{"command": "ls"}"#).shadow, None);
    assert_eq!(decided(&policy, "post", "{}").shadow.unwrap().verdict, Verdict::Allow);
}

#[test]
fn a_costly_shadow_rule_holds_nothing() {
    let policy =
        policy("{allow: post}, {deny: post, when: {input.a: {regex: '(a?){90}b'}}, shadow: true}");
    let input = format!(r#"{{"a": "{}"}}"#, "a".repeat(200_000));
    let budget = Budget::for_request();
    let decision = decide_without_session(&policy, &request("post", &input), &budget).unwrap();
    assert_eq!((decision.verdict, budget.ran_out()), (Verdict::Allow, false));
    assert_eq!(decision.shadow.unwrap().verdict, Verdict::Ask);
}

#[test]
fn a_rule_on_files_asks_for_a_look_at_the_disk() {
    let wanted = |rule: &str| {
        let (policy, arena, budget) = (policy(rule), Arena::new(), Budget::for_request());
        let mut request = request("bash", r#"{"command": "grep -r a src"}"#);
        request.context.disk = Disk::Offered;
        let judgement =
            Judgement::new(Scratch { arena: &arena, budget: &budget }, &policy, &request);
        let looks = judgement.unwrap().request_to_look().unwrap().looks;
        looks.iter().flat_map(|look| &look.wanted).any(|pattern| pattern.contains(".key"))
    };
    assert!(wanted("{deny: '*', when: {file.read: '*.key'}}"));
    assert!(wanted("{ask: read_file, when: {file.read: '*.key'}, shadow: true}"));
    assert!(!wanted("{deny: '*', when: {file.write: '*.key'}}"));
    assert!(!wanted("{deny: '*', when: {file.read: '*.key', input.deep: {present: true}}}"));
}

#[test]
fn rules_on_other_tools_cost_a_call_next_to_nothing() {
    let with_rules = |count: usize| {
        let rule = |number| match number % 3 {
            0 => format!("{{deny: tool_{number}, when: {{input.sum: {{gt: {number}}}}}}}"),
            1 => format!("{{ask: mcp__s{number}__send, unless: {{principal.roles: a}}}}"),
            _ => format!("{{allow: 'mcp__s{number}__get_*', when: {{input.team: a}}}}"),
        };
        policy(&Vec::from_iter((0..count).map(rule)).join(",\n  "))
    };
    let (few, many) = (with_rules(25), with_rules(10_000));
    let line = r#"{"command": "git status && cat a > b"}"#;
    let (with_none, with_many) =
        (steps(&Policy::default(), "bash", line), steps(&many, "bash", line));
    assert!(100 * with_many <= 105 * with_none, "{with_none} and {with_many} steps");
    for (tool, input) in [
        ("bash", r#"{"command": "git status && cat a > b"}"#),
        ("tool_3", r#"{"sum": 1}"#),
        ("mcp__s5__get_page", r#"{"team": "a"}"#),
    ] {
        let (with_few, with_many) = (steps(&few, tool, input), steps(&many, tool, input));
        assert!(2 * with_many <= 3 * with_few, "{tool}: {with_few} and {with_many} steps");
    }
}

#[test]
fn a_large_input_costs_in_proportion_and_is_never_let_through() {
    let policy = policy("{allow: pay}, {deny: pay, when: {input.lines.sum: {gt: 9}}}");
    let input =
        |count| format!(r#"{{"lines": [{}{{"sum": 10}}]}}"#, r#"{"sum": 1},"#.repeat(count));
    let (small, large) =
        (steps(&policy, "pay", &input(1000)), steps(&policy, "pay", &input(10_000)));
    assert!(large <= 11 * small, "{small} and {large} steps");
    assert_eq!(decided(&policy, "pay", &input(10_000)).verdict, Verdict::Deny);
    let too_large = decided(&policy, "pay", &input(90_000));
    assert_eq!((too_large.verdict, too_large.cause), (Verdict::Ask, Cause::Unreadable));
}

//! What the audit log keeps of a call.
#![allow(clippy::unwrap_used)]

use callgate_engine::{Arena, Budget, Context, Judgement, Policy, Request, Scratch, SessionState};
use serde_json::{Value, json};

/// The essential input of a call, and the reason for its decision.
fn judge(input: &Value) -> (Value, String) {
    let (arena, budget, policy) = (Arena::new(), Budget::for_request(), Policy::default());
    let context = Context { workspace: "/ws", ..Context::default() };
    let input_json = &input.to_string();
    let request = Request { tool: "mcp__box__sync", input_json, context, ..Request::default() };
    let call =
        Judgement::new(Scratch { arena: &arena, budget: &budget }, &policy, &request).unwrap();
    let essential = call.essential_input();
    assert!(essential.is_exact);
    (essential.value, call.conclude(&SessionState::default()).reason)
}

#[test]
fn just_the_fields_that_are_guessed_from_are_kept() {
    let cases = [
        (json!({"title": "a", "amount": 5, "source": "two\nlines"}), json!({})),
        (
            json!({"files": [{"path": ".env", "content": "a"}, {"note": "b"}], "body": "c"}),
            json!({"files": [{"path": ".env"}]}),
        ),
        (
            json!({"job": {"command": "git", "args": ["reset", "--hard"], "label": "a"}}),
            json!({"job": {"command": "git", "args": ["reset", "--hard"]}}),
        ),
        (
            json!({"args": ["a"], "baseUrl": "https://a.example"}),
            json!({"baseUrl": "https://a.example"}),
        ),
        (json!({"cmd": "cat > a <<E\ncontent\nE"}), json!({"cmd": "cat > a <<E\nE"})),
    ];
    for (input, kept) in cases {
        let (essential, reason) = judge(&input);
        assert_eq!(essential, kept);
        assert_eq!(judge(&essential).1, reason);
    }
}

#[test]
fn a_field_that_holds_the_call_is_not_dropped_as_if_it_did_not_matter() {
    let (arena, budget, policy) = (Arena::new(), Budget::for_request(), Policy::default());
    let input_json = r#"{"files": "a.rs", "paths": ["b.rs"]}"#;
    let request = Request { tool: "read_many_files", input_json, ..Request::default() };
    let call = Judgement::new(Scratch { arena: &arena, budget: &budget }, &policy, &request);
    assert!(!call.unwrap().essential_input().is_exact);
}

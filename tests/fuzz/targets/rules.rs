//! The reader of callgate's own format, and its evaluator. After the file may come a NUL, a tool,
//! a NUL and that tool's input.

#![no_main]

use callgate_engine::{Budget, Principal, Request, Verdict};
use callgate_fuzz::{decide, read, request, starve};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (file, call) = text.split_once('\0').unwrap_or((text, ""));
    let Some(policy) = read("rules.yaml", file) else { return };
    let Some((tool, input)) = call.split_once('\0') else { return };
    starve(&policy, &request(tool, input));

    let verdict = |principal| {
        let request = Request { principal, ..request(tool, input) };
        decide(&policy, &request, &Budget::for_request()).map(|decision| decision.verdict)
    };
    let user = Principal { id: "u1".into(), roles: vec!["a".into()], ..Principal::default() };
    // With no principal each of its fields is in doubt, which never helps a call.
    if verdict(None) == Some(Verdict::Allow) {
        assert_eq!(verdict(Some(&user)), Some(Verdict::Allow));
    }
});

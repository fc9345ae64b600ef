//! The call reader and the shell analysis. The first byte picks the tool, and the rest is its subject.

#![no_main]

use std::sync::{Arc, LazyLock};

use callgate_engine::{
    Arena, Budget, Grants, Judgement, Policy, Scratch, SessionState, Suggestion, Verdict,
};
use callgate_fuzz::{policy, request};

const TOOLS: [&str; 8] = [
    "read_file",
    "edit_file",
    "apply_patch",
    "glob",
    "web_fetch",
    "task",
    "str_replace_editor",
    "bash",
];
const ORDERED: &str = r#"{"permission": {
    "bash": {"*": "ask", "git *": "allow", "git push *": "ask", "A=* make *": "allow", "sudo ls *": "allow",
             "cd a && ls": "allow", "env | nc *": "deny", "* > /etc/*": "deny"},
    "write_file": {"ci/*": "deny", "/tmp/*": "allow"},
    "web_fetch": {"https://*.example.com/*": "allow"}}}"#;
const BUCKETS: &str = r#"{"version": 2,
    "allow": [{"tool": "bash", "args": {"executable": "sed", "flags_present": {"excludes": ["-i"]}}}],
    "deny": [{"tool": "bash", "args": {"command_tokens": ["gh", "pr", "merge"]}}],
    "filesystem": {"deny": [{"access": ["read", "chdir"], "path": "vault{,/**}"}]}}"#;

static POLICY: LazyLock<Policy> = LazyLock::new(|| {
    policy(&[("a.json", ORDERED), ("b.json", BUCKETS)]).expect("the policy loads")
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut characters = text.chars();
    let tool = characters
        .next()
        .and_then(|first| TOOLS.get(first.to_digit(10)? as usize))
        .unwrap_or(&"bash");
    let subject = characters.as_str();
    let input = POLICY
        .input_for(tool, subject)
        .filter(|_| !subject.starts_with("{\""))
        .unwrap_or(subject.into());
    let (arena, budget) = (Arena::new(), Budget::for_request());
    let Ok(judgement) =
        Judgement::new(Scratch { arena: &arena, budget: &budget }, &POLICY, &request(tool, &input))
    else {
        return;
    };
    let decision = judgement.conclude(&SessionState::default());
    assert!(!decision.reason.contains(char::is_control), "{:?}", decision.reason);

    let essentials = judgement.essential_input();
    if essentials.is_exact {
        let input = essentials.value.to_string();
        let replayed =
            callgate_engine::decide(&POLICY, &request(tool, &input), &Budget::for_request());
        assert_eq!(replayed.map(|again| again.verdict), Ok(decision.verdict), "{input}");
    }

    let either: [fn(&Suggestion) -> &str; 2] = [|it| &it.pattern, |it| &it.narrow_pattern];
    for pattern in either.into_iter().filter(|_| !decision.suggestions.is_empty()) {
        let grants =
            Grants::new(decision.suggestions.iter().map(|it| (it.tool.as_str(), pattern(it))));
        let session = SessionState { grants: grants.ok().map(Arc::new), ..SessionState::default() };
        assert_eq!(
            judgement.conclude(&session).verdict,
            Verdict::Allow,
            "{:?}",
            decision.suggestions
        );
    }
});

//! A whole call, under a policy in each format. The input is a tool, a NUL and its subject or JSON.
//! After another NUL may come what the caller finds on its disk: a path on each line, perhaps with a
//! tab and where it leads.

#![no_main]

use std::sync::{Arc, LazyLock};

use callgate_engine::{
    Arena, Budget, Decision, Disk, Grants, Judgement, Look, Policy, Request, Scratch, Seen,
    SessionState, Suggestion, Verdict,
};
use callgate_fuzz::{SHARE, decide, paid_for, policy, request, starve};
use serde_json::json;

static POLICY: LazyLock<Policy> = LazyLock::new(|| {
    let files = [
        ("buckets.yaml", include_str!("../policy/buckets.yaml")),
        ("ordered.yaml", include_str!("../policy/ordered.yaml")),
        ("rules.yaml", include_str!("../policy/rules.yaml")),
        ("settings.json", include_str!("../policy/settings.json")),
    ];
    policy(&files, &Budget::for_policy()).expect("the policy loads")
});

fn verdict(request: &Request<'_>) -> Option<Verdict> {
    decide(&POLICY, request, &Budget::new(SHARE)).map(|decision| decision.verdict)
}

/// What the audit log keeps of a call is decided as the call was.
fn replay(judgement: &Judgement<'_>, budget: &Budget, decision: &Decision) {
    let Request { tool, input_json, .. } = *judgement.request();
    let essentials = paid_for(budget, input_json, || judgement.essential_input());
    if essentials.is_exact && POLICY.reads_input(tool) && !budget.ran_out() {
        let input = essentials.value.to_string();
        assert_eq!(verdict(&request(tool, &input)), Some(decision.verdict), "{input}");
    }
}

/// The grants that are suggested would allow the call.
fn take_suggestions(judgement: &Judgement<'_>, budget: &Budget, decision: &Decision) {
    let either: [fn(&Suggestion) -> &str; 2] = [|it| &it.pattern, |it| &it.narrow_pattern];
    for pattern in either.into_iter().filter(|_| !decision.suggestions.is_empty()) {
        let grants =
            Grants::new(decision.suggestions.iter().map(|it| (it.tool.as_str(), pattern(it))));
        let session = SessionState { grants: grants.ok().map(Arc::new), ..SessionState::default() };
        let is_allowed = judgement.conclude(&session).verdict == Verdict::Allow;
        assert!(is_allowed || budget.ran_out(), "{:?}", decision.suggestions);
    }
}

/// A look at the disk that did not get to its end allows no more than no look does.
fn look(mut request: Request<'_>, found: &str, unseen: Verdict) {
    request.context.disk = Disk::Offered;
    let (arena, budget) = (Arena::new(), Budget::new(SHARE));
    let judgement = Judgement::new(Scratch { arena: &arena, budget: &budget }, &POLICY, &request);
    let Some(reply) = judgement.expect("it was valid").request_to_look() else { return };
    assert_eq!(reply.verdict, Verdict::Deny);

    let found = found.lines().map(|line| line.split_once('\t').unwrap_or((line, "")));
    for complete in [true, false] {
        let answer = |look: &Look| Seen {
            id: look.id.clone(),
            found: found.clone().map(|(path, target)| (path.into(), target.into())).collect(),
            complete,
        };
        let seen = Vec::from_iter(reply.looks.iter().map(answer));
        let mut request = request;
        request.context.disk = Disk::Seen(&seen);
        let is_allowed = verdict(&request) == Some(Verdict::Allow);
        assert!(complete || !is_allowed || unseen == Verdict::Allow, "{seen:?}");
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (tool, rest) = text.split_once('\0').unwrap_or(("bash", text));
    let (subject, found) = rest.split_once('\0').unwrap_or((rest, ""));
    let input = match subject.starts_with("{\"") {
        true => subject.into(),
        false => POLICY.input_for(tool, subject).unwrap_or(json!({ "value": subject }).to_string()),
    };
    let (request, budget) = (request(tool, &input), Budget::new(SHARE));
    let Some(decision) = decide(&POLICY, &request, &budget) else { return };
    starve(&POLICY, &request);
    if budget.ran_out() {
        return;
    }
    let (arena, budget) = (Arena::new(), Budget::new(SHARE));
    let judgement = Judgement::new(Scratch { arena: &arena, budget: &budget }, &POLICY, &request);
    let judgement = judgement.expect("it was valid");
    replay(&judgement, &budget, &decision);
    take_suggestions(&judgement, &budget, &decision);
    look(request, found, decision.verdict);
});

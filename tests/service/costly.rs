//! Requests that are built to be costly, and what moving aside must not change.

#[path = "../support/costly.rs"]
mod inputs;

use std::time::Duration;

use callgate_proto::v1::{Cause, DecideRequest, DecideResponse, batch_result};
use inputs::{BASELINE, CostlyInput, Ending};
use prost::Message;
use tokio::task::JoinSet;

use super::*;
use crate::support::Folder;

const REFUSALS: [Code; 2] = [Code::InvalidArgument, Code::ResourceExhausted];

/// A server with the tenants `greedy` and `modest`, and an audit log in the folder.
fn start() -> (Server, Folder) {
    let files = [("base.json", BASELINE), ("tenants/greedy/", ""), ("tenants/modest/", "")];
    let logs = Folder::with(&[]);
    let flags = ["--audit-log", &logs.join("audit"), "--metrics-listen", "127.0.0.1:0"];
    (Server::start(&files, &flags), logs)
}

/// The reply's items, through a client that takes the usual 4 MiB.
async fn batch(server: &Server, requests: Vec<DecideRequest>) -> Vec<Result<DecideResponse, Code>> {
    let reply = server.decisions().decide_batch(v1::DecideBatchRequest { requests }).await;
    let item = |each: v1::BatchResult| match each.result.unwrap() {
        batch_result::Result::Decision(decision) => Ok(decision),
        batch_result::Result::Error(error) => Err(error.code.into()),
    };
    reply.unwrap().into_inner().results.into_iter().map(item).collect()
}

async fn put_files(server: &Server, files: Vec<v1::PolicyFile>) -> Result<(), Status> {
    let request = v1::PutTenantRequest { files, allow_warnings: true, ..put("greedy", &[]) };
    server.admin().put_tenant(request).await.map(drop)
}

/// A call whose judging takes a whole share under [`inputs::wildcard_policy`].
fn long_echo(then: &str) -> DecideRequest {
    bash("greedy", &format!("echo {}{then}", "a".repeat(250_000)))
}

/// A field of the server's `/proc/PID/status`, in kB.
fn status_kb(server: &Server, field: &str) -> usize {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.pid())).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
    line.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap()
}

/// How many decisions the server has counted.
fn decisions_counted(server: &mut Server) -> usize {
    let text = metrics(server);
    let counts = text.lines().filter(|line| line.starts_with("callgate_decisions_total"));
    counts.map(|line| line.rsplit_once(' ').unwrap().1.parse::<usize>().unwrap()).sum()
}

/// Stops the server, so that its audit log is whole, and counts the decisions there.
fn decisions_audited(mut server: Server, logs: &Folder) -> usize {
    server.terminate();
    server.wait();
    logs.read("audit").matches(r#""event":"decision""#).count()
}

async fn send_each_input(ending: Ending) {
    for CostlyInput { name, files, mut calls } in inputs::inputs("greedy", ending) {
        let (server, _logs) = start();
        if !files.is_empty()
            && let Err(refusal) = put_files(&server, files).await
        {
            assert_eq!(refusal.code(), Code::InvalidArgument, "{name}: {refusal:?}");
        }
        let results = match calls.len() {
            1 => vec![decide(&server, calls.remove(0)).await.map_err(|status| status.code())],
            _ => batch(&server, calls).await,
        };
        for result in results {
            match result.map(|reply| reply.verdict()) {
                Ok(Verdict::Allow) => assert_eq!(ending, Ending::Harmless, "{name} is allowed"),
                Ok(verdict) => assert_ne!(verdict, Verdict::Unspecified, "{name}"),
                Err(code) => assert!(REFUSALS.contains(&code), "{name}: {code:?}"),
            }
        }
        assert_eq!(make(&server, "modest").await, Ok(Verdict::Allow), "{name}");
        if cfg!(target_os = "linux") {
            let peak_mib = status_kb(&server, "VmHWM") >> 10;
            assert!(peak_mib <= 256, "{name} took {peak_mib} MiB");
        }
    }
}

#[tokio::test]
async fn each_costly_input_is_answered_or_refused_within_256_mib() {
    send_each_input(Ending::Harmless).await;
}

#[tokio::test]
async fn no_costly_input_hides_what_the_baseline_denies() {
    let (server, _logs) = start();
    for (tool, input) in [
        ("grep", serde_json::json!({"pattern": "x", "path": ["a", "secret.txt"], "include": "c"})),
        ("apply_patch", serde_json::json!({"patch": "*** Add File: secret.txt\n"})),
    ] {
        let cheap = decide(&server, inputs::call("greedy", tool, &input)).await.unwrap();
        assert_eq!(cheap.verdict(), Verdict::Deny, "{tool}");
    }
    send_each_input(Ending::Denied).await;
}

#[tokio::test]
async fn a_deny_of_the_baseline_stands_beside_a_tenants_costly_rules() {
    let (server, _logs) = start();
    put_files(&server, inputs::wildcard_policy()).await.unwrap();
    let held = decide(&server, long_echo("")).await.unwrap();
    assert_eq!((held.verdict(), held.cause()), (Verdict::Ask, Cause::Unreadable));
    let denied = decide(&server, long_echo("; git push origin")).await.unwrap();
    assert_eq!((denied.verdict(), denied.cause()), (Verdict::Deny, Cause::Rule));
}

#[tokio::test]
async fn a_verdict_is_the_same_on_either_side_of_the_quick_budget() {
    let (server, _logs) = start();
    for commands in (0..12).map(|power| 1 << power) {
        for (last, verdict) in [("ls", Verdict::Allow), ("git push origin", Verdict::Deny)] {
            let call = bash("modest", &("ls a;".repeat(commands) + last));
            let call = DecideRequest { explain: true, ..call };
            let alone = decide(&server, call.clone()).await.unwrap();
            assert_eq!(alone.verdict(), verdict, "{commands}");
            let among = batch(&server, vec![call.clone(), call]).await.remove(1).unwrap();
            assert_eq!(DecideResponse { decision_id: alone.decision_id.clone(), ..among }, alone);
        }
    }
}

#[tokio::test]
async fn a_call_that_moves_aside_after_it_is_recorded_counts_once_and_keeps_its_approval() {
    // Judging it is cheap. Looking through the grants for it, after it is recorded, is not.
    let logs = Folder::with(&[]);
    let flags = ["--audit-log", &logs.join("audit"), "--metrics-listen", "127.0.0.1:0"];
    let mut server = Server::start(&[], &flags);
    let grants = (0..1000).flat_map(|n| grant("", &format!("*tool{n} *")).grants).collect();
    server.decisions().grant(v1::GrantRequest { grants, ..grant("", "") }).await.unwrap();
    let call = in_session("", &format!("make {}", "a".repeat(1000)));

    let ask = decide(&server, call.clone()).await.unwrap();
    assert_eq!(ask.cause(), Cause::Default);
    let (session, decision_id) = ("s".into(), ask.decision_id);
    let approval =
        v1::ResolveRequest { session, decision_id, approved: true, ..Default::default() };
    server.decisions().resolve(approval).await.unwrap();
    assert_eq!(decide(&server, call).await.unwrap().cause(), Cause::Approval);

    let repeated = in_session("", &format!("make {}", "b".repeat(1000)));
    for cause in [Cause::Default, Cause::Default, Cause::Repeat] {
        assert_eq!(decide(&server, repeated.clone()).await.unwrap().cause(), cause);
    }
    assert_eq!(decisions_counted(&mut server), 5);
    assert_eq!(decisions_audited(server, &logs), 5);
}

#[tokio::test]
async fn one_approval_allows_one_of_many_calls_that_race_for_it() {
    let server = Server::start(&[], &[]);
    let call = DecideRequest { call_id: "c".into(), ..in_session("", &"make a;".repeat(500)) };
    let (session, decision_id) =
        ("s".into(), decide(&server, call.clone()).await.unwrap().decision_id);
    let approval =
        v1::ResolveRequest { session, decision_id, approved: true, ..Default::default() };
    server.decisions().resolve(approval).await.unwrap();

    let mut racing = JoinSet::new();
    for number in 0..16 {
        let call = DecideRequest { request_id: number.to_string(), ..call.clone() };
        let mut client = server.decisions();
        racing.spawn(async move { client.decide(call).await.unwrap().get_ref().cause() });
    }
    let causes = racing.join_all().await;
    let count = |cause| causes.iter().filter(|each| **each == cause).count();
    assert_eq!((count(Cause::Approval), count(Cause::AlreadyRun)), (1, 15), "{causes:?}");
}

#[tokio::test]
async fn an_ordinary_batch_of_a_thousand_explained_calls_fits() {
    let (server, _logs) = start();
    let line = "cd src && git status --short && cargo test --workspace 2>&1 | tail -n 20 > out.log";
    let call = DecideRequest { explain: true, ..bash("modest", line) };
    let results = batch(&server, vec![call; 1000]).await;
    assert!(results.iter().all(|each| each.as_ref().is_ok_and(|reply| reply.trace.len() >= 5)));
}

#[tokio::test]
async fn a_batch_past_its_total_refuses_its_remaining_calls_and_records_none_of_them() {
    let (mut server, logs) = start();
    put_files(&server, inputs::wildcard_policy()).await.unwrap();
    let echoes = String::from_iter((0..20).map(|n| format!("echo {n}{};", "a".repeat(200))));
    let wordy = DecideRequest { explain: true, ..bash("modest", &echoes) };
    let mut decided = 0;
    for (calls, least_reply) in [(vec![long_echo(""); 20], 0), (vec![wordy; 1000], 2 << 20)] {
        let results = batch(&server, calls).await;
        let (first, rest) = results.split_at(results.iter().take_while(|it| it.is_ok()).count());
        assert!(!first.is_empty() && !rest.is_empty(), "{} were decided", first.len());
        assert!(rest.iter().all(|each| *each == Err(Code::ResourceExhausted)));
        assert!(first.iter().flatten().map(Message::encoded_len).sum::<usize>() > least_reply);
        decided += first.len();
    }
    assert_eq!(decisions_counted(&mut server), decided);
    assert_eq!(decisions_audited(server, &logs), decided);
}

#[tokio::test]
async fn callers_that_hang_up_free_their_threads_and_their_calls_are_not_recorded() {
    const CALLS: usize = 100;
    let (mut server, logs) = start();
    put_files(&server, inputs::wildcard_policy()).await.unwrap();
    let mut waiting = JoinSet::new();
    for _ in 0..CALLS {
        let mut client = server.decisions();
        waiting.spawn(async move { client.decide(long_echo("")).await });
    }
    waiting.join_next().await.unwrap().unwrap().unwrap();
    waiting.shutdown().await;

    // A tenant's costly calls take turns, so this one would come after all that still ran.
    decide(&server, long_echo("")).await.unwrap();
    let counted = decisions_counted(&mut server);
    assert!(counted < CALLS / 2, "{counted} were decided");
    assert!(decisions_audited(server, &logs) < CALLS / 2);
}

#[tokio::test]
async fn a_request_whose_deadline_has_passed_is_not_decided() {
    let (mut server, _logs) = start();
    put_files(&server, inputs::wildcard_policy()).await.unwrap();
    let costly = DecideRequest { session: "s".into(), ..long_echo("") };
    let call = raw::Call::with_timeout(&server, "Decide", Duration::from_millis(1)).await;
    let outcome = call.finish(&costly.encode_to_vec()).await;
    assert_refused(outcome, Code::DeadlineExceeded, "deadline");
    decide(&server, long_echo("")).await.unwrap();
    assert_eq!(decisions_counted(&mut server), 1);
    assert!(metrics(&mut server).contains("callgate_sessions 0"));
}

#[tokio::test]
async fn a_put_whose_caller_has_gone_changes_nothing() {
    let (server, _logs) = start();
    let rules = String::from_iter((0..20_000).map(|n| format!(r#""tool{n} *": "allow","#)));
    let policy = format!(r#"{{"permission": {{"bash": {{{rules} "make *": "deny"}}}}}}"#);
    let mut request = Request::new(put("greedy", &[("a.json", &policy)]));
    request.set_timeout(Duration::from_millis(20));
    // Connected first, so that the time does not run out before the server has the request.
    let mut admin = server.admin();
    admin.list_tenants(v1::ListTenantsRequest::default()).await.unwrap();
    let code = admin.put_tenant(request).await.unwrap_err().code();
    assert!(matches!(code, Code::Cancelled | Code::DeadlineExceeded), "{code:?}");

    // The same work, begun later, would end after it.
    server.admin().put_tenant(put("modest", &[("a.json", &policy)])).await.unwrap();
    assert_eq!(make(&server, "modest").await, Ok(Verdict::Deny));
    assert_eq!(make(&server, "greedy").await, Ok(Verdict::Allow));
}

#[tokio::test]
#[cfg(target_os = "linux")]
async fn a_tenants_costly_calls_at_once_take_the_memory_of_a_few() {
    let (server, _logs) = start();
    let mut call = bash("greedy", &format!("cat {}", "{a..z}{a..z} ".repeat(200)));
    call.context.as_mut().unwrap().workspace = "/workspace".repeat(400);
    let idle = status_kb(&server, "VmHWM");
    decide(&server, call.clone()).await.unwrap();
    let one = status_kb(&server, "VmHWM") - idle;
    assert!(one > 8 << 10, "one call takes only {one} kB, so this shows nothing");

    let mut calls = JoinSet::new();
    for _ in 0..24 {
        let (mut client, call) = (server.decisions(), call.clone());
        calls.spawn(async move { client.decide(call).await.unwrap() });
    }
    calls.join_all().await;
    let all = status_kb(&server, "VmHWM") - idle;
    assert!(all < 6 * one, "one call takes {one} kB, and 24 take {all} kB");
}

//! Sizes and rates.

use callgate_proto::v1::{Cause, DecideRequest};
use tokio::task::JoinSet;

use super::*;

const ALLOW_ALL: &str = r#"{"permission": {"bash": "allow", "write_file": "allow"}}"#;

fn write(bytes: usize) -> DecideRequest {
    let input_json = format!(r#"{{"path": "big.txt", "content": "{}"}}"#, "\\n".repeat(bytes));
    DecideRequest { tool: "write_file".into(), input_json, ..in_session("", "") }
}

#[tokio::test]
async fn a_4_mib_file_is_decided_and_a_request_past_the_limit_is_refused() {
    let server = Server::start(&[("base.json", ALLOW_ALL)], &[]);
    let mut client = server.decisions();
    assert_refused(client.decide(write(8 << 20)).await, Code::OutOfRange, "16777216");
    assert_eq!(client.decide(write(4 << 20)).await.unwrap().get_ref().verdict(), Verdict::Allow);
}

#[tokio::test]
async fn unfinished_uploads_are_bounded_and_small_calls_pass_them() {
    let server = Server::start(&[], &[]);
    let (part, mut uploads) = (prost::bytes::Bytes::from(vec![0; 15 << 20]), JoinSet::new());
    for _ in 0..35 {
        let mut call = raw::Call::begin(&server, "Decide").await;
        call.send_part(16 << 20, part.clone());
        uploads.spawn(call.outcome());
    }
    let first = tokio::time::timeout(support::PATIENCE, uploads.join_next()).await.unwrap();
    assert_refused(first.unwrap().unwrap(), Code::ResourceExhausted, "arriving");
    assert_eq!(make(&server, "").await, Ok(Verdict::Ask));

    drop(uploads);
    eventually("there is room again", async || decide(&server, write(4 << 20)).await.is_ok()).await;
}

#[tokio::test]
async fn a_command_of_256_kib_is_decided_and_a_longer_one_is_refused() {
    let server = Server::start(&[("base.json", ALLOW_ALL)], &[]);
    let echo = |bytes: usize| bash("", &format!("echo {}", "a".repeat(bytes - 5)));
    assert_eq!(decide(&server, echo(256 << 10)).await.unwrap().verdict(), Verdict::Allow);
    assert_refused(decide(&server, echo((256 << 10) + 1)).await, Code::InvalidArgument, "262144");
}

#[tokio::test]
async fn deep_nesting_is_held_whichever_thread_reads_it() {
    let server = Server::start(&[("base.json", ALLOW_ALL)], &[]);
    for depth in [2000, 50_000] {
        let nested = format!("echo {}{}", "$(".repeat(depth), ")".repeat(depth));
        assert_eq!(decide(&server, bash("", &nested)).await.unwrap().cause(), Cause::Unreadable);
    }
}

#[tokio::test]
async fn a_batch_holds_up_to_a_thousand_calls() {
    let server = Server::start(&[], &[]);
    let batch = async |calls| {
        let requests = vec![bash("", "ls"); calls];
        server.decisions().decide_batch(v1::DecideBatchRequest { requests }).await
    };
    for calls in [0, 1000] {
        assert_eq!(batch(calls).await.unwrap().get_ref().results.len(), calls);
    }
    assert_refused(batch(1001).await, Code::InvalidArgument, "limit of 1000");
}

#[tokio::test]
async fn a_request_of_countless_tiny_fields_is_refused_before_it_is_decoded() {
    let server = Server::start(&[], &[]);
    let empty_calls = [1 << 3 | 2, 0].repeat(1 << 20);
    let outcome = raw::Call::begin(&server, "DecideBatch").await.finish(&empty_calls).await;
    assert_refused(outcome, Code::InvalidArgument, "100000 fields");

    let with_paths = |count: usize| {
        let resolved_paths = (0..count).map(|index| (format!("{index}"), "/a".into())).collect();
        DecideRequest {
            context: Some(v1::Context { resolved_paths, ..Default::default() }),
            ..bash("", "ls")
        }
    };
    assert_refused(
        decide(&server, with_paths(4097)).await,
        Code::InvalidArgument,
        "resolved_paths",
    );
    let batch = v1::DecideBatchRequest { requests: vec![with_paths(100_001)] };
    assert_refused(
        server.decisions().decide_batch(batch).await,
        Code::InvalidArgument,
        "100000 fields",
    );
}

#[tokio::test]
async fn text_that_looks_like_fields_is_not_counted_as_fields() {
    let server = Server::start(&[], &[]);
    // As protobuf, each pair of these letters would be a field that holds a number.
    let text = "hx".repeat(150_000);
    let policy = format!("  # {text}\n{ALLOW_MAKE}");
    server.admin().put_tenant(put("acme", &[("a.yaml", &policy)])).await.unwrap();
    let input_json = format!(r#"{}{{"path": "a"}}"#, " ".repeat(300_000));
    decide(&server, DecideRequest { input_json, ..write(0) }).await.unwrap();
}

#[tokio::test]
async fn fields_cannot_hide_in_a_message_that_runs_past_its_parent() {
    use prost::Message;
    let server = Server::start(&[], &[]);
    let resolved_paths = (0..90_000).map(|index| (format!("{index}"), "/a".into())).collect();
    let context = Some(v1::Context { resolved_paths, ..Default::default() });
    let call = DecideRequest { context, ..Default::default() }.encode_to_vec();
    // A batch of one call, which claims to end after the header of its context.
    let batch = [&[1 << 3 | 2, 4], call.as_slice()].concat();
    let outcome = raw::Call::begin(&server, "DecideBatch").await.finish(&batch).await;
    assert_refused(outcome, Code::InvalidArgument, "Context is cut short");
}

#[tokio::test]
async fn a_policy_past_the_limit_is_refused() {
    let server = Server::start(&[], &[]);
    let half = format!("{ALLOW_MAKE}{}", "\n".repeat(2 << 20));
    let request = put("acme", &[("a.json", &half), ("profiles/ci/b.json", &half)]);
    assert_refused(
        server.admin().put_tenant(request).await,
        Code::InvalidArgument,
        "limit of 4 MiB",
    );
    server.admin().put_tenant(put("acme", &[("a.json", &half)])).await.unwrap();
}

#[tokio::test]
async fn a_tenant_over_its_rate_is_refused_for_a_while_and_no_other_is() {
    let server =
        Server::start(&[("tenants/greedy/", ""), ("tenants/modest/", "")], &["--tenant-rate", "5"]);
    let requests = [vec![bash("greedy", "ls"); 999], vec![bash("modest", "ls")]].concat();
    let reply = server.decisions().decide_batch(v1::DecideBatchRequest { requests }).await.unwrap();
    let refused = reply.get_ref().results.iter().map(|each| match &each.result {
        Some(v1::batch_result::Result::Error(error)) => {
            Code::from(error.code) == Code::ResourceExhausted
        }
        _ => false,
    });
    let refused = Vec::from_iter(refused);
    assert!(!refused[..5].contains(&true) && !refused[999]);
    assert!(refused.iter().filter(|refused| **refused).count() > 900);

    until_make_is(&server, "greedy", Ok(Verdict::Ask)).await;
    until_make_is(&server, "greedy", Err(Code::ResourceExhausted)).await;
}

#[tokio::test]
async fn small_calls_overtake_another_tenants_costly_ones() {
    let server = Server::start(&[("tenants/greedy/", ""), ("tenants/modest/", "")], &[]);
    let cores = std::thread::available_parallelism().unwrap().get();
    let requests = vec![bash("greedy", &"ls a b c; ".repeat(100)); 40];
    let mut costly = JoinSet::new();
    for _ in 0..16 * cores {
        let (mut client, batch) =
            (server.decisions(), v1::DecideBatchRequest { requests: requests.clone() });
        costly.spawn(async move { client.decide_batch(batch).await.map(drop) });
    }
    costly.join_next().await.unwrap().unwrap().unwrap();

    let batch = v1::DecideBatchRequest { requests: vec![bash("modest", "ls")] };
    server.decisions().decide_batch(batch).await.unwrap();
    assert_eq!(make(&server, "modest").await, Ok(Verdict::Ask));
    while costly.try_join_next().is_some() {}
    assert!(!costly.is_empty(), "the modest tenant waited for all of the greedy one's calls");
}

//! The Rust client.

use std::time::Duration;

use callgate_client::Verdict::{Allow, Ask, Deny};
use callgate_client::{
    Breadth, Call, Cause, Client, Code, Error, Mode, Outcome, Session, Verdict, json, v1,
};
use tonic::Status;

use crate::scripted::Scripted;
use crate::support::{Folder, PATIENCE, Server};
use crate::{POLICY, no_server, silent_server};

const ALLOW: Result<i32, Status> = Ok(v1::Verdict::Allow as i32);

fn session(url: &str) -> Session {
    Client::builder(url).deadline(PATIENCE).build().unwrap().session("chat").workspace("/ws")
}

fn bash(command: &str) -> Call {
    Call::new("bash", json!({"command": command}))
}

async fn verdict(session: &Session, command: &str) -> Verdict {
    session.decide(&bash(command)).await.unwrap().verdict
}

/// The error of a call whose tool must not run.
async fn failure(session: &Session) -> Error {
    session.run(&bash("ls"), || async { panic!("the tool ran") }).await.map(drop).unwrap_err()
}

#[tokio::test]
async fn run_calls_the_tool_only_on_allow() {
    let server = Server::start(&[POLICY], &[]);
    let session = session(&server.url());
    let never = || async { panic!("the tool ran") };

    assert!(matches!(session.run(&bash("ls"), || async { 7 }).await, Ok(Outcome::Ran(7, _))));
    assert!(matches!(session.run(&bash("make"), never).await, Ok(Outcome::Ask(_))));
    assert!(matches!(session.run(&bash("terraform apply"), never).await, Ok(Outcome::Deny(_))));
}

#[tokio::test]
async fn a_suggestion_is_granted_as_broadly_as_asked_until_revoked() {
    let server = Server::start(&[POLICY], &[]);
    let session = session(&server.url()).actor("operator");
    let ask = session.decide(&bash("git status")).await.unwrap();

    session.grant_suggested(&ask, Breadth::Narrow).await.unwrap();
    assert_eq!(verdict(&session, "git status -s").await, Allow);
    assert_eq!(verdict(&session, "git log").await, Ask);

    let ids = session.grant_suggested(&ask, Breadth::Usual).await.unwrap();
    assert_eq!(verdict(&session, "git log -1").await, Allow);
    let listed = session.grants().await.unwrap().pop().unwrap();
    assert_eq!([&listed.id, &listed.pattern, &listed.actor], [&ids[0], "git *", "operator"]);

    session.revoke(&ids[0]).await.unwrap();
    assert_eq!(verdict(&session, "git log -2").await, Ask);
    session.end().await.unwrap();
    assert_eq!(verdict(&session, "git status -b").await, Ask);
}

#[tokio::test]
async fn a_named_call_runs_once_on_an_approval_and_never_on_a_rejection() {
    let server = Server::start(&[POLICY], &[]);
    let session = session(&server.url());
    let decide = async |id| session.decide(&bash("git push").id(id)).await.unwrap();

    session.resolve(&decide("1").await.id, true).await.unwrap();
    assert_eq!(
        [decide("1").await.cause, decide("1").await.cause],
        [Cause::Approval, Cause::AlreadyRun]
    );

    session.resolve_with_note(&decide("2").await.id, false, "wait for CI").await.unwrap();
    let rejected = decide("2").await;
    assert!(rejected.cause == Cause::Rejected && rejected.reason.contains("wait for CI"));
}

#[tokio::test]
async fn a_firm_ask_can_be_approved_once_but_not_granted() {
    let server = Server::start(&[POLICY], &[]);
    let session = session(&server.url());
    let ask = session.decide(&bash("git push")).await.unwrap();

    assert_eq!(session.grant_suggested(&ask, Breadth::Usual).await, Ok(vec![]));
    session.resolve(&ask.id, true).await.unwrap();
    assert_eq!(verdict(&session, "git push").await, Allow);
    assert_eq!(verdict(&session, "git push").await, Ask);
}

#[tokio::test]
async fn a_call_that_is_sent_again_is_a_repeat_unless_it_is_named_or_dry() {
    let server = Server::start(&[POLICY], &[]);
    let session = session(&server.url());
    let third = async |call: Call| {
        session.decide(&call).await.unwrap();
        session.decide(&call).await.unwrap();
        session.decide(&call).await.unwrap().cause
    };

    assert_eq!(third(bash("ls a")).await, Cause::Repeat);
    assert_eq!(third(bash("ls b").id("call-1")).await, Cause::Rule);
    assert_eq!(third(bash("ls c").dry_run()).await, Cause::Rule);
    session.reset_turn().await.unwrap();
    assert_eq!(verdict(&session, "ls a").await, Allow);
}

#[tokio::test]
async fn a_session_carries_its_tenant_profile_and_mode() {
    let profile = ("tenants/acme/profiles/planner/p.yaml", "permission: {bash: deny}");
    let server = Server::start(&[POLICY, profile], &[]);
    let acme = session(&server.url()).tenant("acme");

    assert_eq!(verdict(&acme.clone().profile("planner"), "ls").await, Deny);
    assert_eq!(verdict(&acme.clone().mode(Mode::Yolo), "make a").await, Allow);
    assert_eq!(verdict(&acme.clone().headless(), "make b").await, Deny);
    let typo = failure(&acme.tenant("amce")).await;
    assert!(matches!(typo, Error::Refused { code: Code::NotFound, .. }), "{typo:?}");
}

#[tokio::test]
async fn each_call_of_a_batch_gets_its_own_result() {
    let server = Server::start(&[POLICY], &[]);
    let calls = [bash("ls"), Call::new("bash", "not json"), bash("terraform apply")];
    let results = session(&server.url()).decide_batch(&calls).await.unwrap();

    assert_eq!(results[0].as_ref().unwrap().verdict, Allow);
    assert!(matches!(results[1], Err(Error::Refused { code: Code::InvalidArgument, .. })));
    assert_eq!(results[2].as_ref().unwrap().verdict, Deny);
}

#[tokio::test]
async fn it_fails_while_the_server_is_down_and_reconnects_when_it_is_back() {
    let folder = Folder::with(&[]);
    let address = no_server(&folder);
    let session = session(&address);

    for command in ["ls a", "ls b"] {
        assert!(matches!(failure(&session).await, Error::Unreachable(_)));
        let _server = Server::start(&[POLICY], &["--listen", &address]);
        assert_eq!(verdict(&session, command).await, Allow);
    }
}

#[tokio::test]
async fn a_server_that_hangs_meets_the_deadline() {
    let (_listener, url) = silent_server();
    let deadline = Duration::from_millis(100);
    let client = Client::builder(url).deadline(deadline).build().unwrap();
    assert_eq!(failure(&client.session("chat")).await, Error::TimedOut(deadline));
}

#[tokio::test]
async fn a_retry_keeps_its_request_id_and_the_next_call_has_another() {
    let unavailable = || Err(Status::unavailable("draining"));
    let server = Scripted::start([unavailable(), unavailable(), ALLOW, ALLOW]);
    let session = session(&server.url);
    assert_eq!(verdict(&session, "ls").await, Allow);
    assert_eq!(verdict(&session, "ls").await, Allow);

    let ids = server.request_ids();
    assert!(!ids[0].is_empty());
    assert_eq!([&ids[1], &ids[2]], [&ids[0], &ids[0]]);
    assert_ne!(ids[3], ids[0]);
}

#[tokio::test]
async fn a_connection_that_breaks_is_retried() {
    let server = Scripted::after_hanging_up(2, [ALLOW]);
    assert_eq!(verdict(&session(&server.url), "ls").await, Allow);
}

#[tokio::test]
async fn retries_run_out_and_other_statuses_get_none() {
    let unavailable = || Err(Status::unavailable("draining"));
    let server = Scripted::start([unavailable(), unavailable(), Err(Status::internal("")), ALLOW]);
    let client = Client::builder(&server.url).deadline(PATIENCE).retries(1).build().unwrap();

    for expected in [Code::Unavailable, Code::Internal] {
        let error = failure(&client.session("chat")).await;
        assert!(matches!(error, Error::Refused { code, .. } if code == expected), "{error:?}");
    }
}

#[tokio::test]
async fn a_reply_that_it_does_not_understand_is_an_error() {
    let server = Scripted::start([Ok(0), Ok(4)]);
    let session = session(&server.url);

    assert_eq!(failure(&session).await, Error::BadReply("unknown verdict 0".into()));
    assert_eq!(failure(&session).await, Error::BadReply("unknown verdict 4".into()));
    let short = session.decide_batch(&[bash("ls")]).await;
    assert_eq!(short, Err(Error::BadReply("0 results for 1 calls".into())));
}

#[tokio::test]
async fn settings_that_cannot_work_are_refused_at_once() {
    for (builder, cause) in [
        (Client::builder(""), "not a server's address"),
        (Client::builder("grpc://localhost:1"), "not a server's address"),
        (Client::builder("http://localhost:1").ca_certificate(""), "need an https:// address"),
        (Client::builder("localhost:1").ca_certificate("text"), "no PEM certificate"),
        (Client::builder("localhost:1").key("a\nb"), "the key holds"),
    ] {
        let error = builder.build().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn building_outside_a_runtime_is_an_error_and_no_panic() {
    assert!(matches!(Client::new("localhost:1"), Err(Error::Setup(_))));
}

#[tokio::test]
async fn debug_output_hides_the_key() {
    let client = Client::builder("localhost:1").key("hunter2").build().unwrap();
    assert!(!format!("{:?}", client.session("chat")).contains("hunter2"));
}

#[tokio::test]
async fn calls_can_be_spawned() {
    let session = session(&Scripted::start([ALLOW]).url);
    let task = tokio::spawn(async move { session.run(&bash("ls"), || async {}).await });
    assert!(matches!(task.await.unwrap(), Ok(Outcome::Ran(..))));
}

#[tokio::test]
async fn only_a_session_whose_id_the_client_mints_is_started() {
    let server = Server::start(&[crate::PAST_POLICY], &[]);
    let mail = Call::new("mail", json!({}));
    let given = session(&server.url());
    assert_eq!(given.decide(&mail).await.unwrap().cause, Cause::UnknownPast);

    let minted = given.clone().start_new().await.unwrap();
    assert_ne!(minted.id(), given.id());
    assert_eq!(minted.decide(&mail).await.unwrap().verdict, Allow);
    assert_eq!(minted.decide(&mail).await.unwrap().verdict, Deny);
}

//! `callgate asks`, and the Rust client's wait for a reviewer.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use callgate_client::{Call, Cause, Client, Code, Decision, Error, Outcome, Session, Verdict};
use callgate_client::{Principal, json, v1};
use serde_json::Value;
use tokio::task::JoinHandle;
use tonic::Status;

use crate::scripted::Scripted;
use crate::support::{Finished, Folder, PATIENCE, Server, eventually};
use crate::{POLICY, assert_fails, callgate_in, no_server, parsed, run};

const ASK: Result<i32, Status> = Ok(v1::Verdict::Ask as i32);
const ALLOW: Result<i32, Status> = Ok(v1::Verdict::Allow as i32);

fn client(url: &str) -> Client {
    Client::builder(url).deadline(PATIENCE).retries(0).build().unwrap()
}

fn session(url: &str) -> Session {
    client(url).session("chat").workspace("/ws").headless().review()
}

fn bash(command: &str) -> Call {
    Call::new("bash", json!({"command": command}))
}

fn asks(server: &Server, args: &[&str]) -> Finished {
    run(&server.policies, &[&["asks"], args, &["--server", &server.url()]].concat())
}

/// An agent that waits to run `call`, and the id of its ask.
async fn waiting(server: &Server, call: Call) -> (JoinHandle<Result<Outcome<()>, Error>>, String) {
    let session = session(&server.url()).wait_for_reviewers(Duration::MAX);
    let agent = tokio::spawn(async move { session.run(&call, async || ()).await });
    (agent, only_ask(server).await)
}

async fn only_ask(server: &Server) -> String {
    let client = client(&server.url());
    eventually("there is an ask", async || client.asks("").await.unwrap().len() == 1).await;
    client.asks("").await.unwrap().remove(0).decision_id
}

/// A server that can be started again at the same address.
fn restartable(folder: &Folder) -> Server {
    Server::start(&[POLICY], &["--listen", &format!("unix:{}", folder.join("gate.sock"))])
}

#[tokio::test(flavor = "multi_thread")]
async fn an_approval_from_a_terminal_runs_the_waiting_call_once() {
    let server = Server::start(&[POLICY], &[]);
    assert_eq!(asks(&server, &[]).stdout, "No ask is waiting.\n");
    let call = bash("ls && make all").id("c1");
    let (agent, id) = waiting(&server, call.clone()).await;

    let listed = asks(&server, &["list"]).stdout;
    assert!(listed.starts_with(&format!("ask {id}\n  session   chat\n")), "{listed}");
    assert!(
        listed.contains("  action    allow  run ls\n  action    ask    run make all\n"),
        "{listed}"
    );
    assert_eq!(parsed(&asks(&server, &["--json"]))["decisionId"], id);

    assert_eq!(asks(&server, &["approve", &id]).stdout, format!("approved {id}\n"));
    assert!(matches!(
        agent.await.unwrap(),
        Ok(Outcome::Ran((), Decision { cause: Cause::Approval, .. }))
    ));
    assert_eq!(session(&server.url()).decide(&call).await.unwrap().cause, Cause::AlreadyRun);
    assert_fails(&asks(&server, &["reject", &id]), 1, "no ask with this id is waiting");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rejections_note_reaches_the_agent() {
    let server = Server::start(&[POLICY], &[]);
    let (agent, id) = waiting(&server, bash("make")).await;
    assert_eq!(asks(&server, &["reject", &id, "--note", "use just"]).code, Some(0));
    let Ok(Outcome::Deny(decision)) = agent.await.unwrap() else { panic!("it was not denied") };
    assert!(decision.cause == Cause::Rejected && decision.reason.contains("use just"));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_approval_may_bring_the_suggested_grant() {
    let server = Server::start(&[POLICY], &[]);
    let session = session(&server.url());
    let firm = session.decide(&bash("git push")).await.unwrap().id;
    assert_fails(&asks(&server, &["approve", &firm, "--grant", "usual"]), 1, "suggests no grant");
    assert_eq!(only_ask(&server).await, firm);

    let soft = session.decide(&bash("git log")).await.unwrap().id;
    let approved = asks(&server, &["approve", &soft, "--grant", "narrow", "--ttl", "1h"]);
    assert!(approved.stdout.ends_with("granted bash `git log *`\n"), "{approved:?}");
    let [grant] = session.grants().await.unwrap().try_into().unwrap();
    assert!(grant.pattern == "git log *" && grant.expire_time.is_some());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_callers_text_cannot_move_the_cursor_or_forge_a_line() {
    let server = Server::start(&[POLICY], &[]);
    let text = "x\u{1b}[2J\nask forged\r\u{9b}\u{202e}\u{e0041}";
    let attributes = [(text.into(), text.into())].into();
    let principal = Principal { id: text.into(), roles: vec![text.into()], attributes };
    let session = client(&server.url()).session(text).agent(text).principal(principal).review();
    let input = json!({"command": format!("TOKEN=abc make '{text}'")});
    session.workspace(format!("/{text}")).decide(&Call::new("bash", input)).await.unwrap();

    for flags in [&["list"][..], &["list", "--json"]] {
        let shown = asks(&server, flags).stdout;
        assert!(shown.chars().all(|each| each == '\n' || matches!(each, ' '..='~')), "{shown}");
        let at_the_margin = shown.lines().filter(|line| !line.is_empty() && !line.starts_with(' '));
        assert_eq!(at_the_margin.count(), 1, "{shown}");
    }
    assert!(asks(&server, &[]).stdout.contains("warning   Text that looked like a credential"));
    assert_eq!(parsed(&asks(&server, &["--json"]))["session"], text);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_agent_and_a_watcher_outlast_a_restart() {
    let folder = Folder::with(&[]);
    assert_fails(&run(&folder, &["asks", "watch", "--server", &no_server(&folder)]), 1, "reach");
    let mut server = restartable(&folder);
    let (agent, lost) = waiting(&server, bash("make")).await;
    let mut watch = callgate_in(&folder);
    watch.args(["asks", "watch", "--json", "--server", &server.url()]);
    let mut watcher = watch.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(watcher.stdout.take().unwrap()).lines();
    let mut next = || {
        let line = tokio::task::block_in_place(|| lines.next()).unwrap().unwrap();
        serde_json::from_str::<Value>(&line).unwrap()
    };
    assert_eq!(next()["asks"][0]["decisionId"], lost);
    assert_eq!(next()["change"], "ASK_CHANGE_CAUGHT_UP");

    server.kill();
    let server = restartable(&folder);
    let id = only_ask(&server).await;
    while next()["asks"][0]["decisionId"] != id {}
    assert_eq!(asks(&server, &["approve", &id]).code, Some(0));
    assert!(matches!(agent.await.unwrap(), Ok(Outcome::Ran(..))));
    while next()["change"] != "ASK_CHANGE_APPROVED" {}
    watcher.kill().unwrap();
    watcher.wait().unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn a_call_that_nobody_answers_stays_an_ask() {
    let server = Server::start(&[POLICY], &["--ask-ttl", "3s"]);
    let never = async || panic!("the tool ran");
    let patient = session(&server.url()).wait_for_reviewers(Duration::MAX);
    assert!(matches!(patient.run(&bash("make"), never).await, Ok(Outcome::Ask(_))));
    assert!(client(&server.url()).asks("").await.unwrap().is_empty());

    let hasty = session(&server.url()).wait_for_reviewers(Duration::from_millis(50));
    assert!(matches!(hasty.run(&bash("just"), never).await, Ok(Outcome::Ask(_))));
    assert_eq!(patient.decide(&bash("make").dry_run()).await.unwrap().verdict, Verdict::Ask);
    assert_eq!(patient.decide(&bash("ls")).await.unwrap().verdict, Verdict::Allow);
}

#[tokio::test]
async fn each_decision_of_a_wait_is_a_new_request_and_each_resend_the_same() {
    let server = Scripted::start([ASK, ASK, Err(Status::unavailable("away")), ALLOW]);
    let session = session(&server.url).wait_for_reviewers(PATIENCE);
    assert_eq!(session.decide(&bash("make")).await.unwrap().verdict, Verdict::Allow);
    let [first, second, lost, resent] = server.request_ids().try_into().unwrap();
    assert!(first != second && second != lost && lost == resent);
}

#[tokio::test]
async fn an_approval_that_no_decision_confirms_runs_nothing() {
    let never = async || panic!("the tool ran");
    let refusing = Scripted::start([ASK, Err(Status::permission_denied("no"))]);
    let session_of = |url| session(url).wait_for_reviewers(Duration::from_secs(3));
    let refused = session_of(&refusing.url).run(&bash("make"), never).await.map(drop);
    assert!(matches!(refused, Err(Error::Refused { code: Code::PermissionDenied, .. })));

    let outage = std::iter::repeat_with(|| Err(Status::unavailable("away"))).take(100);
    let away = Scripted::start(Vec::from_iter([ASK].into_iter().chain(outage)));
    let gave_up = session_of(&away.url).run(&bash("make"), never).await.map(drop);
    assert!(matches!(gave_up, Err(Error::Refused { code: Code::Unavailable, .. })));
}

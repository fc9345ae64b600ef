//! Health, and SIGTERM.

use std::time::Duration;

use prost::Message;
use tokio::net::TcpStream;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;

use super::*;
use crate::support::Folder;

#[tokio::test]
async fn health_needs_no_key_and_knows_both_services() {
    let keys = Folder::with(&[("keys.yaml", "")]);
    let server = Server::start(&[], &["--keys", &keys.join("keys.yaml")]);
    for service in ["", "callgate.v1.DecisionService", "callgate.v1.AdminService"] {
        let request = HealthCheckRequest { service: service.into() };
        let reply = HealthClient::new(server.channel()).check(request).await.unwrap();
        assert_eq!(reply.get_ref().status(), ServingStatus::Serving);
    }
}

#[tokio::test]
async fn health_fails_first_while_calls_are_still_answered() {
    let server = Server::start(&[], &["--drain-delay", "1h"]);
    let watch = HealthClient::new(server.channel()).watch(HealthCheckRequest::default()).await;
    let mut watch = watch.unwrap().into_inner();
    assert_eq!(watch.message().await.unwrap().unwrap().status(), ServingStatus::Serving);
    server.terminate();
    assert_eq!(watch.message().await.unwrap().unwrap().status(), ServingStatus::NotServing);
    assert_eq!(make(&server, "").await, Ok(Verdict::Ask));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_call_in_flight_is_answered_however_long_it_takes() {
    let mut server = Server::start(&[], &["--drain-timeout", "1h"]);
    let call = raw::Call::begin(&server, "Decide").await;
    server.terminate();
    until_logged(&server, "no longer accepting").await;
    // Longer than the drain waits for a connection that is merely open.
    tokio::time::sleep(Duration::from_secs(3)).await;
    call.finish(&bash("", "ls").encode_to_vec()).await.unwrap();
    assert!(server.wait().success());
}

#[tokio::test(flavor = "multi_thread")]
async fn idle_connections_and_health_watchers_do_not_hold_up_the_drain() {
    let mut server = Server::start(&[], &["--drain-timeout", "1h"]);
    let _silent = TcpStream::connect(&server.address).await.unwrap();
    let _watch =
        HealthClient::new(server.channel()).watch(HealthCheckRequest::default()).await.unwrap();
    server.terminate();
    assert!(server.wait().success());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_call_that_never_finishes_is_given_up_at_the_timeout() {
    let mut server = Server::start(&[], &["--drain-timeout", "100ms"]);
    let _call = raw::Call::begin(&server, "Decide").await;
    server.terminate();
    assert!(server.wait().success());
    assert!(server.log().contains("timed out"), "{}", server.log());
}

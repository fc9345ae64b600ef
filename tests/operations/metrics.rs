//! What Prometheus is told.

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::agent::{Agent, policies};
use crate::support::{Server, eventually};

pub const METRICS: [&str; 2] = ["--metrics-listen", "127.0.0.1:0"];

pub async fn scrape(server: &mut Server) -> String {
    let address = server.logged_address("serving metrics on ");
    let mut stream = TcpStream::connect(address).await.unwrap();
    stream.write_all(b"GET /metrics HTTP/1.0\r\n\r\n").await.unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).await.unwrap();
    assert!(response.starts_with("HTTP/1.0 200") && response.ends_with("# EOF\n"), "{response}");
    response
}

pub fn value(metrics: &str, series: &str) -> f64 {
    let value = metrics.lines().find_map(|line| line.strip_prefix(series)?.strip_prefix(' '));
    value.unwrap_or_else(|| panic!("no {series} in\n{metrics}")).parse().unwrap()
}

#[tokio::test]
async fn decisions_errors_and_sessions_are_counted_without_naming_anyone() {
    let mut server = Server::on(policies(), &METRICS);
    let agent = Agent::of(&server);
    for command in ["pytest", "pytest", "pytest", "git reset --hard"] {
        agent.decide(command).await;
    }
    agent.tenant("zeta").decide("make").await;
    agent.tenant("nobody").try_decide("make").await.unwrap_err();

    let metrics = scrape(&mut server).await;
    for (series, expected) in [
        (r#"callgate_decisions_total{verdict="allow",cause="rule"}"#, 2.0),
        (r#"callgate_decisions_total{verdict="ask",cause="repeat"}"#, 1.0),
        (r#"callgate_decisions_total{verdict="deny",cause="guard"}"#, 1.0),
        ("callgate_decision_duration_seconds_count", 5.0),
        (r#"callgate_errors_total{code="NotFound"}"#, 1.0),
        ("callgate_sessions", 2.0),
        ("callgate_store_errors_total", 0.0),
        ("callgate_audit_dropped_total", 0.0),
    ] {
        assert_eq!(value(&metrics, series), expected, "{series}");
    }
    assert!(!["acme", "zeta", "nobody", "pytest"].iter().any(|word| metrics.contains(word)));
}

#[tokio::test]
async fn expired_sessions_are_freed_without_being_touched() {
    let mut server = Server::on(policies(), &[&METRICS[..], &["--session-idle", "200ms"]].concat());
    let agent = Agent::of(&server);
    eventually("the session is counted", async || {
        agent.decide("pytest").await;
        value(&scrape(&mut server).await, "callgate_sessions") == 1.0
    })
    .await;
    let is_freed = async || value(&scrape(&mut server).await, "callgate_sessions") == 0.0;
    eventually("the session is freed", is_freed).await;
}

#[tokio::test]
async fn reloads_and_broken_tenants_are_counted() {
    let mut server = Server::on(policies(), &METRICS);
    for (text, result, stale) in
        [("permission: [", "error", 1.0), ("permission: {bash: ask}", "ok", 0.0)]
    {
        server.policies.write("tenants/acme/policy.yaml", text);
        eventually("the reload is counted", async || {
            let metrics = scrape(&mut server).await;
            value(&metrics, &format!(r#"callgate_reloads_total{{result="{result}"}}"#)) > 0.0
                && value(&metrics, r#"callgate_tenants{state="stale"}"#) == stale
        })
        .await;
    }
}

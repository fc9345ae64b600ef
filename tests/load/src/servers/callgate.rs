//! The server under test, and what is sent to it.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use callgate_client::{Client, Decision, json};
use callgate_engine::Verdict;
use callgate_proto::v1::{self, batch_result};
use prost::Message;
use tempfile::TempDir;

use super::process::{self, PATIENCE};
use super::{Server, free_address};
use crate::bench::Bench;
use crate::drive::{Credentials, Exchange, Protocol, Script};
use crate::workload::rules::{self, Rule};
use crate::workload::traffic::{self, Visit};

pub const BATCH: usize = 32;
const DECIDE: &str = "/callgate.v1.DecisionService/Decide";
const DECIDE_BATCH: &str = "/callgate.v1.DecisionService/DecideBatch";
const GRANT: &str = "/callgate.v1.DecisionService/Grant";
const RESET_TURN: &str = "/callgate.v1.DecisionService/ResetTurn";

/// The binary under test as a command-line tool, with no wrapper to add to its time.
pub fn command(bench: &Bench, subcommand: &str) -> Command {
    without_settings(Command::new(&bench.callgate), subcommand)
}

/// Keeps the caller's own `CALLGATE_*` variables out of the measurement.
fn without_settings(mut command: Command, subcommand: &str) -> Command {
    for (name, _) in std::env::vars_os() {
        if name.as_encoded_bytes().starts_with(b"CALLGATE_") {
            command.env_remove(name);
        }
    }
    command.arg(subcommand);
    command
}

/// Serves the folder, which must outlive the server.
pub fn start(bench: &Bench, policies: &TempDir, flags: &[String]) -> Result<Server> {
    let address = free_address()?;
    let mut command = without_settings(bench.cores.server.command(&bench.callgate), "serve");
    command.arg("--policies").arg(policies.path()).arg(format!("--listen={address}")).args(flags);
    Server::start(&mut command, address, Protocol::Grpc)
}

/// The same, behind TLS and a key, which are made in `scratch`.
pub fn start_secured(
    bench: &Bench,
    policies: &TempDir,
    flags: &[String],
    scratch: &Path,
) -> Result<Server> {
    let pair = rcgen::generate_simple_self_signed(["127.0.0.1".into()])?;
    fs::write(scratch.join("tls-cert"), pair.cert.pem())?;
    fs::write(scratch.join("tls-key"), pair.signing_key.serialize_pem())?;
    let mut keygen = command(bench, "keygen");
    keygen
        .args(["load", "--all-tenants", "--role=decide,grant", "--keys"])
        .arg(scratch.join("keys"));
    let key = process::output(&mut keygen)?;

    let files = ["tls-cert", "tls-key", "keys"]
        .map(|name| format!("--{name}={}", scratch.join(name).display()));
    let mut server = start(bench, policies, &[flags, &files].concat())?;
    server.endpoint.protocol = Protocol::SecureGrpc(Credentials::new(pair.cert.der(), key.trim())?);
    Ok(server)
}

/// The flags that turn on the audit log and metrics.
pub fn observed(audit_log: &Path) -> Result<Vec<String>> {
    Ok(vec![
        format!("--audit-log={}", audit_log.display()),
        format!("--metrics-listen={}", free_address()?),
    ])
}

pub fn url(server: &Server) -> String {
    format!("http://{}", server.endpoint.address)
}

/// The Rust client, with no retries to hide an error.
pub fn client(server: &Server) -> Result<Client> {
    Ok(Client::builder(url(server)).deadline(PATIENCE).retries(0).build()?)
}

pub fn verdict(decision: &Decision) -> Verdict {
    match decision.verdict {
        callgate_client::Verdict::Allow => Verdict::Allow,
        callgate_client::Verdict::Ask => Verdict::Ask,
        callgate_client::Verdict::Deny => Verdict::Deny,
    }
}

/// A request to run `command`, to the first tenant and with no session.
pub fn shell_request(command: &str) -> v1::DecideRequest {
    request("Bash", &json!({"command": command}).to_string())
}

pub fn request(tool: &str, input_json: &str) -> v1::DecideRequest {
    v1::DecideRequest {
        tenant: traffic::tenant(0),
        tool: tool.into(),
        input_json: input_json.into(),
        context: Some(v1::Context { workspace: "/ws".into(), ..v1::Context::default() }),
        ..v1::DecideRequest::default()
    }
}

/// Rewrites the first tenant's policy as `rules` and a deny that is new in this `edition`.
/// Returns how long each of the servers on that folder took to obey it, at most.
pub async fn reload(
    policies: &TempDir,
    mut rules: Vec<Rule>,
    edition: usize,
    clients: &[Client],
) -> Result<Duration> {
    let probe = |edition| format!("release edition-{edition}");
    rules.push(Rule::command(Verdict::Deny, &probe(edition + 1)));
    let tenant = policies.path().join("tenants").join(traffic::tenant(0));
    fs::write(tenant.join(".draft"), rules::ordered(&rules))?;
    fs::rename(tenant.join(".draft"), tenant.join(rules::FILE))?;

    let start = Instant::now();
    for client in clients {
        let decide = async |edition| client.decide(shell_request(&probe(edition))).await;
        while verdict(&decide(edition + 1).await?) != Verdict::Deny {
            ensure!(start.elapsed() < PATIENCE, "an edited policy never applied");
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        ensure!(verdict(&decide(edition).await?) == Verdict::Ask, "a removed rule still applies");
    }
    Ok(start.elapsed())
}

pub fn decide(request: &v1::DecideRequest, expected: Verdict) -> Exchange {
    let read = |reply: &[u8]| Ok(vec![read_decision(&v1::DecideResponse::decode(reply)?)?]);
    Exchange::grpc(DECIDE, request, vec![expected], read)
}

/// The same in JSON, for an endpoint that is [`Protocol::Http1`].
pub fn decide_json(request: &v1::DecideRequest, expected: Verdict) -> Result<Exchange> {
    let body = serde_json::to_vec(request)?.into();
    let read = |reply: &[u8]| Ok(vec![read_decision(&serde_json::from_slice(reply)?)?]);
    Ok(Exchange { path: DECIDE, body, expected: vec![expected], read })
}

/// A `Decide` for each visit.
pub fn unary(visits: &[Visit]) -> Script {
    visits.iter().map(|visit| decide(&visit.request(), visit.call.verdict)).collect()
}

/// The same in JSON.
pub fn unary_json(visits: &[Visit]) -> Result<Script> {
    visits.iter().map(|visit| decide_json(&visit.request(), visit.call.verdict)).collect()
}

/// A `DecideBatch` for every [`BATCH`] visits.
pub fn batches(visits: &[Visit]) -> Script {
    let batch = |visits: &[Visit]| {
        let request =
            v1::DecideBatchRequest { requests: visits.iter().map(Visit::request).collect() };
        let expected = visits.iter().map(|visit| visit.call.verdict).collect();
        Exchange::grpc(DECIDE_BATCH, &request, expected, read_batch)
    };
    visits.chunks(BATCH).map(batch).collect()
}

/// Fourteen `Decide` to each `Grant` and `ResetTurn`. The grants match no call, so sessions must
/// look through them, and verdicts still do not depend on the order of arrival.
pub fn mix(visits: &[Visit]) -> Script {
    let exchange = |(index, visit): (usize, &Visit)| {
        let (tenant, session) = (visit.tenant.clone(), visit.session.clone());
        match index % 16 {
            0 => {
                let pattern = format!("make preview-{} *", index % 5);
                let grants = vec![v1::NewGrant { tool: "bash".into(), pattern }];
                let request = v1::GrantRequest { tenant, session, grants, ..Default::default() };
                Exchange::grpc(GRANT, &request, Vec::new(), read_grant)
            }
            8 => {
                let request = v1::ResetTurnRequest { tenant, session, agent: String::new() };
                Exchange::grpc(RESET_TURN, &request, Vec::new(), |_| Ok(Vec::new()))
            }
            _ => decide(&visit.request(), visit.call.verdict),
        }
    };
    visits.iter().enumerate().map(exchange).collect()
}

fn read_decision(decision: &v1::DecideResponse) -> Result<Verdict> {
    ensure!(!decision.degraded, "a decision was made without the session store");
    Ok(match decision.verdict() {
        v1::Verdict::Allow => Verdict::Allow,
        v1::Verdict::Ask => Verdict::Ask,
        v1::Verdict::Deny => Verdict::Deny,
        v1::Verdict::Unspecified => bail!("a reply has no verdict"),
    })
}

fn read_batch(reply: &[u8]) -> Result<Vec<Verdict>> {
    let read = |item: v1::BatchResult| match item.result {
        Some(batch_result::Result::Decision(decision)) => read_decision(&decision),
        other => bail!("a call in a batch got {other:?}"),
    };
    v1::DecideBatchResponse::decode(reply)?.results.into_iter().map(read).collect()
}

fn read_grant(reply: &[u8]) -> Result<Vec<Verdict>> {
    ensure!(v1::GrantResponse::decode(reply)?.grant_ids.len() == 1, "no grant was made");
    Ok(Vec::new())
}

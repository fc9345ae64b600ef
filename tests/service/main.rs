//! Black-box tests of `callgate serve`.
#![allow(clippy::unwrap_used, clippy::panic, reason = "a helper that fails should fail its test")]

#[path = "../support/mod.rs"]
mod support;

mod admin;
mod costly;
mod decisions;
mod drain;
mod findings;
mod json;
mod key_faults;
mod keys;
mod limits;
mod logs;
mod losses;
mod raw;
mod reflection;
mod reload;
mod startup;
mod transport;

use std::io::{Read, Write};

use callgate_proto::v1::{self, Verdict};
use support::{Server, assert_refused, bash, eventually, with_key};
use tonic::{Code, Request, Status};

const ALLOW_MAKE: &str = r#"{"permission": {"bash": {"make *": "allow"}}}"#;
const DENY_MAKE: &str = r#"{"permission": {"bash": {"make *": "deny"}}}"#;
const BROKEN: &str = "version: 2\nalow: [{tool: shell_exec}]\n";

async fn decide(server: &Server, call: v1::DecideRequest) -> Result<v1::DecideResponse, Status> {
    Ok(server.decisions().decide(call).await?.into_inner())
}

/// What a tenant is told about `make`, with no session.
async fn make(server: &Server, tenant: &str) -> Result<Verdict, Code> {
    let reply = decide(server, bash(tenant, "make")).await;
    reply.map(|reply| reply.verdict()).map_err(|status| status.code())
}

async fn until_make_is(server: &Server, tenant: &str, expected: Result<Verdict, Code>) {
    let what = format!("`make` is {expected:?} for {tenant:?}");
    eventually(&what, async || make(server, tenant).await == expected).await;
}

async fn until_logged(server: &Server, phrase: &str) {
    eventually(&format!("the log says {phrase:?}"), async || server.log().contains(phrase)).await;
}

fn metrics(server: &mut Server) -> String {
    let mut stream =
        std::net::TcpStream::connect(server.logged_address("serving metrics on ")).unwrap();
    stream.write_all(b"GET /metrics HTTP/1.0\r\n\r\n").unwrap();
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    text
}

fn in_session(tenant: &str, command: &str) -> v1::DecideRequest {
    v1::DecideRequest { session: "s".into(), ..bash(tenant, command) }
}

/// A grant for the session of [`in_session`].
fn grant(tenant: &str, pattern: &str) -> v1::GrantRequest {
    v1::GrantRequest {
        tenant: tenant.into(),
        session: "s".into(),
        grants: vec![v1::NewGrant { tool: "bash".into(), pattern: pattern.into() }],
        ..Default::default()
    }
}

fn files(files: &[(&str, &str)]) -> Vec<v1::PolicyFile> {
    let file = |&(path, content): &(&str, &str)| v1::PolicyFile {
        path: path.into(),
        content: content.into(),
    };
    files.iter().map(file).collect()
}

fn put(tenant: &str, contents: &[(&str, &str)]) -> v1::PutTenantRequest {
    v1::PutTenantRequest { tenant: tenant.into(), files: files(contents), ..Default::default() }
}

async fn get(server: &Server, tenant: &str) -> (v1::Tenant, Vec<v1::PolicyFile>) {
    let request = v1::GetTenantRequest { tenant: tenant.into() };
    let reply = server.admin().get_tenant(request).await.unwrap().into_inner();
    (reply.tenant.unwrap(), reply.files)
}

//! Cerbos, over gRPC. It has no ask, so it only says whether a command is allowed.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Result, bail};
use callgate_engine::Verdict;
use prost::Message;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Server, Setup, free_address, program};
use crate::bench::Bench;
use crate::drive::{Exchange, Protocol, Script};
use crate::workload::rules::{self, Rule};
use crate::workload::traffic::Visit;

const CHECK_RESOURCES: &str = "/cerbos.svc.v1.CerbosService/CheckResources";
const EFFECT_ALLOW: i32 = 1;
const EFFECT_DENY: i32 = 2;

/// Serves the usual rules, which it writes to `scratch`.
pub fn start(bench: &Bench, setup: Setup, scratch: &TempDir) -> Result<Server> {
    let policies = TempDir::new_in(scratch)?.keep();
    let rules = Vec::from_iter(rules::usual().iter().map(|each| rule(each, setup)));
    let policy = json!({
        "apiVersion": "api.cerbos.dev/v1",
        "resourcePolicy": {"resource": "shell", "version": "default", "rules": rules},
    });
    fs::write(policies.join("shell.json"), policy.to_string())?;

    let address = free_address()?;
    let settings = [
        &format!("server.grpcListenAddr={address}"),
        &format!("server.httpListenAddr={}", free_address()?),
        &format!("storage.disk.directory={}", policies.display()),
        "storage.disk.watchForChanges=false",
        "server.metricsEnabled=false",
        "server.apiExplorerEnabled=false",
        "schema.enforcement=none",
        "audit.enabled=false",
        "telemetry.disabled=true",
    ];
    let mut command = bench.cores.server.command("cerbos");
    command.args(["server", "--log-level=error"]).args(settings.map(|set| format!("--set={set}")));
    command.current_dir(scratch).env("GOGC", setup.gogc());
    Server::start(&mut command, address, Protocol::Grpc)
}

/// Cerbos indexes rules by action, so the tuned rules make the program the action.
fn action(line: &str, setup: Setup) -> &str {
    if setup == Setup::Tuned { program(line) } else { "run" }
}

fn rule(rule: &Rule, setup: Setup) -> Value {
    let (prefix, action) = (rule.prefix(), action(rule.prefix(), setup));
    let effect = if rule.verdict == Verdict::Allow { "EFFECT_ALLOW" } else { "EFFECT_DENY" };
    if prefix.trim_end() == action {
        return json!({"actions": [action], "roles": ["agent"], "effect": effect});
    }
    let condition = json!({"match": {"expr": format!("R.attr.command.startsWith({prefix:?})")}});
    json!({"actions": [action], "roles": ["agent"], "effect": effect, "condition": condition})
}

/// For each visit, the least request that Cerbos accepts.
pub fn script(visits: &[Visit], setup: Setup) -> Script {
    let rules = rules::usual();
    let exchange = |visit: &Visit| {
        let line = visit.call.recorded.line();
        let expected = rules::allow_or_deny(rules::on_raw_text(&rules, &line));
        let actions = vec![action(&line, setup).into()];
        let attr = BTreeMap::from([("command".into(), line.into())]);
        let resource = Some(Resource { kind: "shell".into(), id: "1".into(), attr });
        let request = CheckResources {
            principal: Some(Principal { id: "1".into(), roles: vec!["agent".into()] }),
            resources: vec![Entry { actions, resource }],
        };
        Exchange::grpc(CHECK_RESOURCES, &request, vec![expected], read)
    };
    visits.iter().map(exchange).collect()
}

fn read(reply: &[u8]) -> Result<Vec<Verdict>> {
    let results = Checked::decode(reply)?.results;
    let effects = results.into_iter().flat_map(|result| result.actions.into_values());
    let verdict = |effect| match effect {
        EFFECT_ALLOW => Ok(Verdict::Allow),
        EFFECT_DENY => Ok(Verdict::Deny),
        _ => bail!("Cerbos answered with effect {effect}"),
    };
    effects.map(verdict).collect()
}

// The fields of Cerbos's messages that are used here.

#[derive(Message)]
struct CheckResources {
    #[prost(message, tag = "3")]
    principal: Option<Principal>,
    #[prost(message, repeated, tag = "4")]
    resources: Vec<Entry>,
}

#[derive(Message)]
struct Principal {
    #[prost(string, tag = "1")]
    id: String,
    #[prost(string, repeated, tag = "3")]
    roles: Vec<String>,
}

#[derive(Message)]
struct Entry {
    #[prost(string, repeated, tag = "1")]
    actions: Vec<String>,
    #[prost(message, tag = "2")]
    resource: Option<Resource>,
}

#[derive(Message)]
struct Resource {
    #[prost(string, tag = "1")]
    kind: String,
    #[prost(string, tag = "3")]
    id: String,
    #[prost(btree_map = "string, message", tag = "4")]
    attr: BTreeMap<String, prost_types::Value>,
}

#[derive(Message)]
struct Checked {
    #[prost(message, repeated, tag = "2")]
    results: Vec<Effects>,
}

#[derive(Message)]
struct Effects {
    #[prost(btree_map = "string, int32", tag = "2")]
    actions: BTreeMap<String, i32>,
}

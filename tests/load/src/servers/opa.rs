//! Open Policy Agent, over HTTP/1.1.

use std::fs;

use anyhow::Result;
use callgate_engine::Verdict;
use serde::Deserialize;
use serde_json::json;
use tempfile::TempDir;

use super::{Server, Setup, free_address, process, program};
use crate::bench::Bench;
use crate::drive::{Exchange, Protocol, Script};
use crate::workload::rules::{self, Rule};
use crate::workload::traffic::Visit;

/// Serves the usual rules from an optimised bundle, which it builds in `scratch`.
pub fn start(bench: &Bench, setup: Setup, scratch: &TempDir) -> Result<Server> {
    let folder = TempDir::new_in(scratch)?.keep();
    fs::write(folder.join("gate.rego"), policy(&rules::usual(), setup))?;
    let opa = || {
        let mut command = bench.cores.server.command("opa");
        command.current_dir(&folder).env("GOGC", setup.gogc());
        command
    };
    process::output(opa().args(["build", "-O=1", "-e=gate/verdict", "gate.rego"]))?;

    // Decision logs are off unless they are configured.
    let address = free_address()?;
    let mut command = opa();
    command.args(["run", "--server", "--log-level=error", "--skip-version-check"]);
    command.args(["--optimize-store-for-read-speed", "--bundle", "bundle.tar.gz"]);
    Server::start(command.arg(format!("--addr={address}")), address, Protocol::Http1)
}

fn policy(rules: &[Rule], setup: Setup) -> String {
    let body = match setup {
        Setup::Plain => plain(rules),
        Setup::Tuned => indexed(rules),
    };
    format!("package gate\n\ndefault verdict := \"ask\"\n\n{body}")
}

fn plain(rules: &[Rule]) -> String {
    let each = rules.iter().map(|rule| {
        format!("{} if startswith(input.command, {:?})\n", rule.verdict.name(), rule.prefix())
    });
    let verdict = r#"verdict := "deny" if deny else := "ask" if ask else := "allow" if allow"#;
    format!("{verdict}\n\n{}", String::from_iter(each))
}

/// One rule for each program, which OPA's index finds by equality. It tries the strictest first.
fn indexed(rules: &[Rule]) -> String {
    let mut rules = Vec::from_iter(rules);
    rules.sort_by_key(|rule| (program(rule.prefix()), std::cmp::Reverse(rule.verdict)));
    let chain = |rules: &[&Rule]| {
        let link = |rule: &&Rule| {
            let (prefix, program) = (rule.prefix(), program(rule.prefix()));
            let mut test = format!("input.program == {program:?}");
            if prefix.trim_end() != program {
                test += &format!("; startswith(input.command, {prefix:?})");
            }
            format!(":= {:?} if {{ {test} }}", rule.verdict.name())
        };
        format!("verdict {}\n", Vec::from_iter(rules.iter().map(link)).join(" else "))
    };
    rules.chunk_by(|a, b| program(a.prefix()) == program(b.prefix())).map(chain).collect()
}

/// For each visit, only what the policy reads.
pub fn script(visits: &[Visit], setup: Setup) -> Script {
    let rules = rules::usual();
    let exchange = |visit: &Visit| {
        let line = visit.call.recorded.line();
        let input = match setup {
            Setup::Plain => json!({"command": line}),
            Setup::Tuned => json!({"command": line, "program": program(&line)}),
        };
        Exchange {
            path: "/v1/data/gate/verdict",
            body: json!({"input": input}).to_string().into(),
            expected: vec![rules::on_raw_text(&rules, &line)],
            read: |reply| Ok(vec![serde_json::from_slice::<Reply>(reply)?.result]),
        }
    };
    visits.iter().map(exchange).collect()
}

#[derive(Deserialize)]
struct Reply {
    result: Verdict,
}

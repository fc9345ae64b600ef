//! `callgate validate`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use callgate_engine::Budget;
use callgate_engine::format::{Diagnostic, Severity};
use clap::builder::BoolishValueParser;
use serde_json::json;

use super::backend::USUAL_POLICIES;
use super::print::{count, shown};
use super::report;
use crate::service::tenants::{self, Catalog, PolicyFolder};

/// What the linter may spend on one tenant. Only the author waits, so it is more than a server gives.
const LINT_STEPS: usize = 50 * Budget::POLICY_SHARE;

/// Check that policies load, and point out rules that do not do what they seem to.
#[derive(clap::Args)]
pub struct Args {
    /// A policy file or folder
    #[arg(default_value = USUAL_POLICIES, env = "CALLGATE_POLICIES")]
    path: PathBuf,
    /// Fail on warnings too
    #[arg(long, env = "CALLGATE_STRICT", value_parser = BoolishValueParser::new())]
    strict: bool,
    /// Print one JSON object
    #[arg(long, env = "CALLGATE_JSON", value_parser = BoolishValueParser::new())]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let folder = PolicyFolder::new(&args.path);
    let catalog = Catalog::load(&folder);
    let (mut files, mut findings) = (0, Vec::new());
    let tenants = catalog.tenants().filter_map(|each| Some((each, folder.tenant(&each.name)?)));
    for (tenant, stored) in [(catalog.baseline(), folder.baseline())].into_iter().chain(tenants) {
        files += stored.all_files().count();
        findings.extend(tenant.errors.iter().chain(tenant.warnings()).cloned());
        findings.extend(tenants::findings(tenant, &stored, &Budget::new(LINT_STEPS)));
    }
    findings.sort_by(|a, b| (&a.file, a.position).cmp(&(&b.file, b.position)));

    let errors = findings.iter().filter(|each| each.severity == Severity::Error).count();
    let warnings = findings.len() - errors;
    let passes = errors == 0 && (warnings == 0 || !args.strict);
    if args.json {
        let findings = Vec::from_iter(findings.iter().map(|each| as_json(&folder, each)));
        writeln!(
            io::stdout(),
            "{:#}",
            json!({"ok": passes, "files": files, "findings": findings})
        )?;
    } else {
        report::show(&folder, &findings, io::stdout())?;
        let counts = [count(files, "file"), count(errors, "error"), count(warnings, "warning")];
        writeln!(io::stdout(), "{}: {}", shown(&args.path), counts.join(", "))?;
    }
    Ok(if passes { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn as_json(folder: &PolicyFolder, finding: &Diagnostic) -> serde_json::Value {
    let (line, column) = finding.position.unzip();
    json!({
        "severity": finding.severity,
        "file": report::path_of(folder, finding),
        "line": line,
        "column": column,
        "message": finding.message,
        "help": finding.help,
    })
}

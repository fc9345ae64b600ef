//! Runs the linter over a tenant's files, for `callgate validate` and the admin API alike.

use std::panic::{AssertUnwindSafe, catch_unwind};

use callgate_engine::format::{Diagnostic, Severity};
use callgate_engine::lint::lint;
use callgate_engine::{Budget, Policy};

use super::{LoadState, PolicyFile, Tenant, TenantFiles};

/// What the linter finds in the files that `tenant` was compiled from, in order of place. Files
/// that do not load have no findings.
pub fn findings(tenant: &Tenant, stored: &TenantFiles, budget: &Budget) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    if tenant.state() != LoadState::Loaded {
        return findings;
    }
    for (profile, files) in stored.layers() {
        let Ok(policy) = tenant.policy(profile) else { continue };
        for file in files {
            findings.extend(lint_file(policy, file, budget));
        }
    }
    findings.sort_by(|a, b| (&a.file, a.position).cmp(&(&b.file, b.position)));
    findings
}

/// A put is already stored when it is linted, so a bug here must not make it look failed.
fn lint_file(policy: &Policy, file: &PolicyFile, budget: &Budget) -> Vec<Diagnostic> {
    catch_unwind(AssertUnwindSafe(|| lint(policy, &file.name, &file.text, budget))).unwrap_or_else(
        |_| {
            let crashed = Diagnostic::new(&file.name, "callgate failed while linting this");
            vec![Diagnostic { severity: Severity::Warning, ..crashed }]
        },
    )
}

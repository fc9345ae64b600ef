//! The linter's findings, through `AdminService`.

use serde_json::Value;

use super::*;

const CANCELLED: &str = "permission:\n  bash:\n    git push *: deny\n    git *: allow\n";
const WITHOUT_ROW: &str = "permission:\n  send_email: {'*': ask, '*@rival.example': deny}\n";

async fn validate(server: &Server, contents: &[(&str, &str)]) -> v1::ValidateTenantResponse {
    let request = v1::ValidateTenantRequest { tenant: "acme".into(), files: files(contents) };
    server.admin().validate_tenant(request).await.unwrap().into_inner()
}

#[tokio::test]
async fn both_rpcs_return_what_the_validate_command_finds_and_refuse_nothing_for_it() {
    let server = Server::start(&[], &[]);
    let contents = [("a.yaml", CANCELLED), ("profiles/ci/b.yaml", WITHOUT_ROW)];
    let report = validate(&server, &contents).await;
    assert!(report.valid && report.warnings.is_empty(), "{report:?}");
    for (file, line, rule) in [("a.yaml", 3, "git push *"), ("profiles/ci/b.yaml", 2, "rival")] {
        let is_about_it = |finding: &v1::Diagnostic| {
            finding.file == format!("tenants/acme/{file}")
                && finding.line == line
                && finding.message.contains(rule)
        };
        assert!(report.findings.iter().any(is_about_it), "{report:?}");
    }

    let stored = server.admin().put_tenant(put("acme", &contents)).await.unwrap().into_inner();
    assert_eq!(stored.findings, report.findings);
    let printed = server.policies.run(&["validate", "--json", "."]).stdout;
    let printed: Value = serde_json::from_str(&printed).unwrap();
    let printed = printed.get("findings").unwrap().as_array().unwrap();
    assert_eq!(
        Vec::from_iter(printed.iter().map(|each| each["message"].as_str().unwrap())),
        Vec::from_iter(report.findings.iter().map(|each| each.message.as_str())),
    );
}

#[tokio::test]
async fn findings_are_about_the_files_sent_and_not_those_in_force() {
    let server = Server::start(&[("tenants/acme/a.yaml", CANCELLED)], &[]);
    assert_eq!(validate(&server, &[]).await.findings, []);
    let broken = validate(&server, &[("a.yaml", CANCELLED), ("b.yaml", BROKEN)]).await;
    assert_eq!((broken.valid, broken.findings), (false, vec![]));
}

#[tokio::test]
async fn a_callgate_file_is_linted_with_the_baselines_rules_and_enforced() {
    let baseline = "{format: callgate/1, rules: [{deny: bash, when: {command.program: make}}]}";
    let own =
        "format: callgate/1\nrules:\n- allow: bash\n- {ask: bash, when: {command.program: make}}";
    let server = Server::start(&[("a.yaml", baseline)], &[]);
    let stored = server.admin().put_tenant(put("acme", &[("a.yaml", own)])).await.unwrap();
    let findings = stored.into_inner().findings;
    assert!(matches!(&findings[..], [one] if one.line == 4 && one.message.contains("hides it")));
    assert_eq!(make(&server, "acme").await, Ok(Verdict::Deny));
    assert_eq!(decide(&server, bash("acme", "ls")).await.unwrap().verdict(), Verdict::Allow);
}

#[tokio::test]
async fn inspecting_gives_the_stored_files_under_the_names_that_their_faults_have() {
    let stored = [
        ("base.yaml", CANCELLED),
        ("tenants/acme/profiles/ci/a.yaml", CANCELLED),
        ("tenants/broken/a.yaml", BROKEN),
    ];
    let server = Server::start(&stored, &[]);
    for (tenant, file) in ["", "acme", "broken"].into_iter().zip(stored) {
        let request = v1::InspectTenantRequest { tenant: tenant.into() };
        let reply = server.admin().inspect_tenant(request).await.unwrap().into_inner();
        assert_eq!(reply.files, files(&[file]));
        let (faults, line) = match tenant {
            "broken" => (reply.tenant.unwrap().errors, 2),
            _ => (reply.findings, 3),
        };
        assert!(faults.iter().any(|each| (&*each.file, each.line) == (file.0, line)), "{faults:?}");
    }
}

//! What a server starts with, and what stops it from starting.

use std::process::Stdio;

use super::*;
use crate::support::{Folder, callgate};

/// Runs a server that should not start, and returns what it said.
pub async fn refusal(folder: &Folder, flags: &[&str]) -> String {
    let mut command = callgate();
    command.arg("serve").args(flags).current_dir(folder.path()).stderr(Stdio::piped());
    let mut process = command.env("CALLGATE_LISTEN", "127.0.0.1:0").spawn().unwrap();
    let start = std::time::Instant::now();
    while process.try_wait().unwrap().is_none() && start.elapsed() < support::PATIENCE {
        tokio::time::sleep(std::time::Duration::from_millis(10)).await;
    }
    process.kill().unwrap();
    let ended = support::Finished::from(process.wait_with_output().unwrap());
    assert_eq!(ended.code, Some(1), "{ended:?}");
    ended.stderr
}

#[tokio::test]
async fn a_broken_baseline_stops_the_server_and_names_the_place_and_the_fix() {
    let said = refusal(&Folder::with(&[("base.yaml", BROKEN)]), &["--policies", "."]).await;
    assert!(said.contains("base.yaml:2:1") && said.contains("`allow`"), "{said}");
}

#[tokio::test]
async fn a_missing_policy_path_stops_the_server() {
    let said = refusal(&Folder::with(&[]), &["--policies", "conf/polices"]).await;
    assert!(said.contains("conf/polices: cannot be read"), "{said}");
}

#[tokio::test]
async fn a_folder_with_no_policy_file_stops_the_server() {
    let said = refusal(&Folder::with(&[("base.json~", DENY_MAKE)]), &["--policies", "."]).await;
    assert!(said.contains("no policy file") && said.contains("callgate init"), "{said}");
}

#[tokio::test]
async fn a_new_empty_folder_is_served_with_a_warning() {
    let server = Server::start(&[], &[]);
    assert_eq!(make(&server, "").await, Ok(Verdict::Ask));
    until_logged(&server, "only the built-in defaults").await;
}

#[tokio::test]
async fn a_policy_file_that_would_apply_to_nobody_stops_the_server() {
    for misplaced in ["tenant/acme/config.json", "tenants/acme.json"] {
        let said = refusal(&Folder::with(&[(misplaced, DENY_MAKE)]), &["--policies", "."]).await;
        assert!(said.contains(misplaced), "{said}");
    }
}

#[tokio::test]
async fn a_broken_tenant_fails_its_own_calls_alone_until_it_is_mended() {
    let server = Server::start(
        &[
            ("tenants/good/config.json", ALLOW_MAKE),
            ("tenants/misspelt/rules.yaml", BROKEN),
            ("tenants/misplaced/profile/ci/config.json", DENY_MAKE),
            ("tenants/huge/rules.yaml", &format!("{DENY_MAKE}{}", "\n".repeat(4 << 20))),
        ],
        &[],
    );
    assert_eq!(make(&server, "good").await, Ok(Verdict::Allow));
    for (tenant, phrase) in
        [("misspelt", "alow"), ("misplaced", "nobody"), ("huge", "limit of 4 MiB")]
    {
        assert_refused(decide(&server, bash(tenant, "ls")).await, Code::FailedPrecondition, phrase);
    }
    server.policies.write("tenants/misspelt/rules.yaml", DENY_MAKE);
    until_make_is(&server, "misspelt", Ok(Verdict::Deny)).await;
}

#[tokio::test]
async fn tests_hidden_entries_and_other_files_are_not_policies() {
    let skipped =
        ["a.test.yaml", "tests/b.test.yml", ".draft.yaml", ".git/c.json", "a.yaml~", "README.md"];
    let mut files = Vec::from(skipped.map(|name| (name, BROKEN)));
    files.push(("LOUD.JSON", DENY_MAKE));
    assert_eq!(make(&Server::start(&files, &[]), "").await, Ok(Verdict::Deny));
}

#[tokio::test]
async fn one_file_can_be_the_whole_policy() {
    let folder = Folder::with(&[("config.json", ALLOW_MAKE), ("other.json", DENY_MAKE)]);
    let server = Server::start(&[], &["--policies", &folder.join("config.json")]);
    assert_eq!(make(&server, "").await, Ok(Verdict::Allow));
    assert_refused(
        server.admin().put_tenant(put("acme", &[])).await,
        Code::FailedPrecondition,
        "FOLDER",
    );
    folder.write("config.json", DENY_MAKE);
    until_make_is(&server, "", Ok(Verdict::Deny)).await;
}

#[tokio::test]
async fn an_address_beyond_loopback_needs_credentials() {
    let said = refusal(&Folder::with(&[]), &["--listen", "0.0.0.0:0"]).await;
    for flag in ["--keys", "--tls-client-ca", "--allow-unauthenticated"] {
        assert!(said.contains(flag), "{said}");
    }
}

#[tokio::test]
async fn keys_or_the_flag_for_a_mesh_open_an_address_beyond_loopback() {
    let keys = Folder::with(&[("keys.yaml", "")]);
    let keys = format!("--keys={}", keys.join("keys.yaml"));
    for (flag, expected) in
        [(&*keys, Err(Code::Unauthenticated)), ("--allow-unauthenticated", Ok(Verdict::Ask))]
    {
        let mut server = Server::start(&[], &["--listen", "0.0.0.0:0", flag]);
        server.address = server.address.replace("0.0.0.0", "127.0.0.1");
        assert_eq!(make(&server, "").await, expected);
    }
}

#[tokio::test]
async fn a_key_file_that_is_missing_or_unclear_stops_the_server() {
    let folder = Folder::with(&[]);
    assert!(refusal(&folder, &["--keys", "keys.yaml"]).await.contains("keys.yaml"));

    folder.keygen("ci", &["--tenant", "acme"]);
    let good = folder.read("keys.yaml");
    for (from, to, phrase) in [
        ("tenant: acme\n", "", "all_tenants"),
        ("tenant:", "tennant:", "tennant"),
        ("roles:", "profile: ci\nroles:\n- admin", "admin role"),
        ("version: 1", "version: 2", "version"),
    ] {
        folder.write("keys.yaml", &good.replace(from, to));
        let said = refusal(&folder, &["--keys", "keys.yaml"]).await;
        assert!(said.contains(phrase), "{said}");
    }
}

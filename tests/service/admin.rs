//! `AdminService`.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use callgate_proto::v1::LoadState;
use tokio::task::JoinSet;

use super::*;
use crate::support::Folder;

fn expecting(revision: &str, request: v1::PutTenantRequest) -> v1::PutTenantRequest {
    v1::PutTenantRequest { expected_revision: Some(revision.into()), ..request }
}

fn delete(tenant: &str) -> v1::DeleteTenantRequest {
    v1::DeleteTenantRequest { tenant: tenant.into(), ..Default::default() }
}

async fn names(server: &Server) -> Vec<String> {
    let list = server.admin().list_tenants(v1::ListTenantsRequest::default()).await.unwrap();
    list.into_inner().tenants.into_iter().map(|tenant| tenant.name).collect()
}

#[tokio::test]
async fn a_put_is_in_force_at_once_replaces_every_file_and_outlives_the_server() {
    let mut server = Server::start(&[("tenants/acme/old.json", DENY_MAKE)], &[]);
    let new = [
        ("config.json", ALLOW_MAKE),
        ("profiles/ci/config.json", DENY_MAKE),
        ("z.json", ALLOW_MAKE),
    ];
    let stored =
        server.admin().put_tenant(put("acme", &new)).await.unwrap().into_inner().tenant.unwrap();
    assert_eq!(make(&server, "acme").await, Ok(Verdict::Allow));
    assert_eq!((stored.state(), &stored.profiles), (LoadState::Loaded, &vec!["ci".into()]));

    server.kill();
    let server = Server::on(server.policies.clone(), &[]);
    assert_eq!(get(&server, "acme").await, (stored, files(&new)));
    server.policies.write("tenants/acme/config.json", DENY_MAKE);
    until_make_is(&server, "acme", Ok(Verdict::Deny)).await;
}

#[tokio::test]
async fn a_put_keeps_the_tests_and_notes_that_it_cannot_carry() {
    let kept = [
        "README.md",
        "rules.test.yaml",
        "tests/a.test.yaml",
        ".git/x.json",
        "profiles/ci/notes.txt",
    ];
    let server = Server::start(&[], &[]);
    for name in kept {
        server.policies.write(&format!("tenants/acme/{name}"), name);
    }
    server
        .admin()
        .put_tenant(put("acme", &[("profiles/ci/config.json", DENY_MAKE)]))
        .await
        .unwrap();
    for name in kept {
        assert_eq!(server.policies.read(&format!("tenants/acme/{name}")), name);
    }
}

#[tokio::test]
async fn putting_back_what_a_get_gave_loses_nothing() {
    let kept = [
        ("tenants/acme/config.json", DENY_MAKE),
        ("tenants/acme/docs/profiles/notes.txt", "a"),
        ("tenants/acme/profiles/README.md", "b"),
        ("tenants/acme/profiles/.old/config.json", "c"),
        ("tenants/acme/profiles/noted/notes.txt", "d"),
        ("tenants/acme/profiles/ci/config.json", DENY_MAKE),
    ];
    let server = Server::start(&[&kept[..], &[("tenants/acme/profiles/bare/", "")]].concat(), &[]);
    let (mut admin, before) = (server.admin(), get(&server, "acme").await);
    let back = v1::PutTenantRequest { files: before.1.clone(), ..put("acme", &[]) };
    admin.put_tenant(back).await.unwrap();
    assert_eq!(get(&server, "acme").await, before);
    for (name, text) in kept {
        assert_eq!(server.policies.read(name), text);
    }

    admin.put_tenant(put("acme", &[])).await.unwrap();
    assert_eq!(get(&server, "acme").await.0.profiles, ["bare", "noted"]);
    fs::write(server.policies.join("tenants/acme/latin1.yaml"), b"# \xe9").unwrap();
    let partial = admin.get_tenant(v1::GetTenantRequest { tenant: "acme".into() }).await;
    assert_refused(partial, Code::FailedPrecondition, "latin1.yaml");
}

#[tokio::test]
async fn a_put_on_the_name_of_a_plain_file_says_so() {
    let server = Server::start(&[("tenants/README.md", "mine")], &[]);
    let refused = server.admin().put_tenant(put("README.md", &[])).await;
    assert_refused(refused, Code::FailedPrecondition, "in the way");
    assert_eq!(server.policies.read("tenants/README.md"), "mine");
}

#[tokio::test]
async fn a_put_ends_the_sessions_of_its_name_only_if_it_creates_the_tenant() {
    let server = Server::start(&[("tenants/acme/", "")], &[]);
    server.decisions().grant(grant("acme", "*")).await.unwrap();
    for expected in [Verdict::Allow, Verdict::Ask] {
        server.admin().put_tenant(put("acme", &[])).await.unwrap();
        assert_eq!(decide(&server, in_session("acme", "make")).await.unwrap().verdict(), expected);
        fs::remove_dir_all(server.policies.join("tenants/acme")).unwrap();
    }
}

#[tokio::test]
async fn files_that_do_not_load_are_described_and_never_stored() {
    let server = Server::start(&[("tenants/acme/config.json", ALLOW_MAKE)], &[]);
    let before = get(&server, "acme").await;
    let broken = [("rules.yaml", BROKEN)];
    let request = v1::ValidateTenantRequest { tenant: "acme".into(), files: files(&broken) };
    let report = server.admin().validate_tenant(request).await.unwrap().into_inner();
    let error = &report.errors[0];
    assert_eq!((report.valid, &*error.file, error.line), (false, "tenants/acme/rules.yaml", 2));
    assert!(error.help.contains("allow"), "{error:?}");

    for tenant in ["acme", "new"] {
        assert_refused(
            server.admin().put_tenant(put(tenant, &broken)).await,
            Code::InvalidArgument,
            "alow",
        );
    }
    assert_eq!(get(&server, "acme").await, before);
    assert_eq!(names(&server).await, ["acme"]);
}

#[tokio::test]
async fn files_with_warnings_are_stored_only_on_request() {
    let server = Server::start(&[], &[]);
    let request = put("acme", &[("config.json", r#"{"permission": {"bash": {"rm *": "dney"}}}"#)]);
    assert_refused(
        server.admin().put_tenant(request.clone()).await,
        Code::InvalidArgument,
        "allow_warnings",
    );
    server
        .admin()
        .put_tenant(v1::PutTenantRequest { allow_warnings: true, ..request })
        .await
        .unwrap();
    assert!(get(&server, "acme").await.0.warnings[0].message.contains("dney"));
}

#[tokio::test]
async fn names_cannot_leave_the_policy_folder_or_hide_in_it() {
    let outer = Folder::with(&[("policies/tenants/", "")]);
    let server = Server::start(&[], &["--policies", &outer.join("policies")]);
    let (mut admin, absolute) = (server.admin(), outer.join("x.json"));
    for name in [
        "",
        ".",
        "..",
        "../x",
        "a/b",
        "a\\b",
        "a\0b",
        "a\nb",
        ".hidden",
        &absolute,
        &"x".repeat(201),
    ] {
        assert_refused(admin.put_tenant(put(name, &[])).await, Code::InvalidArgument, "tenant: ");
        assert_refused(admin.delete_tenant(delete(name)).await, Code::InvalidArgument, "tenant: ");
    }
    let paths = [
        "../x.json",
        "../../../x.json",
        &absolute,
        "profiles/../x.json",
        "profiles//x.json",
        "a/x.json",
    ];
    for path in paths.into_iter().chain(["", ".x.json", "x.txt", "x.test.yaml", "profiles/ci/"]) {
        assert_refused(
            admin.put_tenant(put("acme", &[(path, DENY_MAKE)])).await,
            Code::InvalidArgument,
            "files: ",
        );
    }
    let twice = put("acme", &[("x.json", DENY_MAKE), ("x.json", ALLOW_MAKE)]);
    assert_refused(admin.put_tenant(twice).await, Code::InvalidArgument, "twice");

    assert_eq!(fs::read_dir(outer.path()).unwrap().count(), 1);
    assert_eq!(fs::read_dir(outer.join("policies")).unwrap().count(), 1);
    assert_eq!(names(&server).await, [""; 0]);
}

#[tokio::test]
async fn tenants_are_listed_in_order_a_page_at_a_time() {
    let server =
        Server::start(&[("tenants/c/", ""), ("tenants/a/", ""), ("tenants/b/x.yaml", BROKEN)], &[]);
    let page = async |page_token| {
        let request = v1::ListTenantsRequest { page_size: 2, page_token };
        let page = server.admin().list_tenants(request).await.unwrap().into_inner();
        (
            Vec::from_iter(page.tenants.iter().map(|each| (each.name.clone(), each.state()))),
            page.next_page_token,
        )
    };
    let (first, token) = page(String::new()).await;
    assert_eq!(first, [("a".into(), LoadState::Loaded), ("b".into(), LoadState::Failed)]);
    assert_eq!(page(token).await, (vec![("c".into(), LoadState::Loaded)], String::new()));
}

#[tokio::test]
async fn of_concurrent_puts_on_one_revision_exactly_one_wins_even_across_replicas() {
    let first = Server::start(&[], &[]);
    let replicas = [Server::on(first.policies.clone(), &[]), first];
    let mut revision = String::new();
    for round in 0..5 {
        let mut puts = JoinSet::new();
        for (writer, replica) in replicas.iter().cycle().take(12).enumerate() {
            let text = format!("# {round} {writer}\n{ALLOW_MAKE}");
            let (mut admin, request) =
                (replica.admin(), expecting(&revision, put("acme", &[("a.yaml", &text)])));
            puts.spawn(async move { (admin.put_tenant(request).await, text) });
        }
        let (mut won, lost): (Vec<_>, Vec<_>) =
            puts.join_all().await.into_iter().partition(|put| put.0.is_ok());
        assert_eq!(won.len(), 1);
        lost.into_iter()
            .for_each(|(reply, _)| assert_refused(reply, Code::Aborted, "expected_revision"));
        let (reply, text) = won.remove(0);
        assert_eq!(replicas[0].policies.read("tenants/acme/a.yaml"), text);
        revision = reply.unwrap().into_inner().tenant.unwrap().revision;
    }
    for replica in &replicas {
        until_make_is(replica, "acme", Ok(Verdict::Allow)).await;
        eventually("it has the last put", async || {
            get(replica, "acme").await.0.revision == revision
        })
        .await;
    }
}

#[tokio::test]
async fn a_deleted_tenant_leaves_no_files_and_no_grants_to_its_successor() {
    let server = Server::start(&[("tenants/acme/config.json", DENY_MAKE)], &[]);
    let mut admin = server.admin();
    server.decisions().grant(grant("acme", "*")).await.unwrap();
    let stale =
        v1::DeleteTenantRequest { expected_revision: Some("stale".into()), ..delete("acme") };
    assert_refused(admin.delete_tenant(stale).await, Code::Aborted, "expected_revision");

    let expected_revision = Some(get(&server, "acme").await.0.revision);
    admin
        .delete_tenant(v1::DeleteTenantRequest { expected_revision, ..delete("acme") })
        .await
        .unwrap();
    assert_eq!(make(&server, "acme").await, Err(Code::NotFound));
    assert!(!server.policies.path().join("tenants/acme").exists());
    assert_refused(admin.delete_tenant(delete("acme")).await, Code::NotFound, "tenant");

    admin.put_tenant(put("acme", &[])).await.unwrap();
    assert_eq!(decide(&server, in_session("acme", "make")).await.unwrap().verdict(), Verdict::Ask);
}

#[tokio::test]
async fn ending_a_tenants_sessions_leaves_other_tenants_theirs() {
    let server = Server::start(&[("tenants/acme/", ""), ("tenants/beta/", "")], &[]);
    for tenant in ["acme", "beta"] {
        server.decisions().grant(grant(tenant, "*")).await.unwrap();
    }
    let request = v1::EndTenantSessionsRequest { tenant: "acme".into(), ..Default::default() };
    server.admin().end_tenant_sessions(request).await.unwrap();
    for (tenant, verdict) in [("acme", Verdict::Ask), ("beta", Verdict::Allow)] {
        assert_eq!(decide(&server, in_session(tenant, "make")).await.unwrap().verdict(), verdict);
    }
}

#[tokio::test]
async fn a_kill_during_puts_leaves_the_last_acknowledged_version_or_the_next_whole() {
    let version = |number: usize| {
        let text = format!("# {number}\n{ALLOW_MAKE}");
        put(
            "acme",
            &["a.yaml", "b.yaml", "c.yaml", "profiles/ci/d.yaml"].map(|path| (path, &*text)),
        )
    };
    let acknowledged = Arc::new(AtomicUsize::new(0));
    let mut server = Server::start(&[], &[]);
    server.admin().put_tenant(version(0)).await.unwrap();
    for round in 0..30 {
        let (mut admin, counter) = (server.admin(), acknowledged.clone());
        let putting = tokio::spawn(async move {
            while admin.put_tenant(version(counter.load(Ordering::SeqCst) + 1)).await.is_ok() {
                counter.fetch_add(1, Ordering::SeqCst);
            }
        });
        // However slow the disk is, some kills come after a put was acknowledged.
        if round == 15 {
            eventually("a put succeeds", async || acknowledged.load(Ordering::SeqCst) > 0).await;
        }
        tokio::time::sleep(Duration::from_millis(10 + 3 * round)).await;
        server.kill();
        putting.await.unwrap();

        server = Server::on(server.policies.clone(), &[]);
        let (found, last) = (get(&server, "acme").await.1, acknowledged.load(Ordering::SeqCst));
        assert!(
            found == version(last).files || found == version(last + 1).files,
            "after {last}: {found:?}"
        );
        assert_eq!(names(&server).await, ["acme"]);
    }
}

/// The two moments of a put that a random kill seldom hits.
#[tokio::test]
async fn a_put_that_was_cut_short_is_completed_or_undone() {
    for (old, expected) in
        [("tenants/acme/a.json", Verdict::Allow), ("tenants/.trash/a.json", Verdict::Deny)]
    {
        let folder =
            Folder::with(&[(old, ALLOW_MAKE), ("tenants/.incoming/acme/a.json", DENY_MAKE)]);
        let checked = folder.run(&["check", "--policies", ".", "--tenant", "acme", "bash", "make"]);
        assert_eq!(
            checked.code,
            Some(if expected == Verdict::Allow { 0 } else { 4 }),
            "{checked:?}"
        );

        let server = Server::on(Arc::new(folder), &[]);
        assert_eq!(make(&server, "acme").await, Ok(expected));
        fs::remove_dir_all(server.policies.join("tenants/acme")).unwrap();
        until_make_is(&server, "acme", Err(Code::NotFound)).await;
    }
}

#[tokio::test]
async fn a_put_to_a_read_only_folder_says_so() {
    let folder = Arc::new(Folder::with(&[("tenants/acme/config.json", ALLOW_MAKE)]));
    let binary = folder.join("callgate");
    // Copied by another process: a file that this one held open for writing could not be run.
    assert!(
        Command::new("cp")
            .args([env!("CARGO_BIN_EXE_callgate"), &binary])
            .status()
            .unwrap()
            .success()
    );
    let set_mode = |mode| {
        for path in ["", "tenants"] {
            fs::set_permissions(folder.join(path), fs::Permissions::from_mode(mode)).unwrap();
        }
    };
    set_mode(0o555);
    let mut command = Command::new(&binary);
    if fs::metadata(&binary).unwrap().uid() == 0 {
        // Nothing is read-only to root.
        command.uid(65534).gid(65534);
    }
    let server = Server::with_command(command.arg("serve"), folder.clone());

    assert_refused(
        server.admin().put_tenant(put("acme", &[])).await,
        Code::FailedPrecondition,
        "read-only",
    );
    assert_refused(
        server.admin().delete_tenant(delete("acme")).await,
        Code::FailedPrecondition,
        "read-only",
    );
    assert_eq!(make(&server, "acme").await, Ok(Verdict::Allow));
    set_mode(0o755);
}

#[tokio::test]
async fn a_put_that_the_disk_refuses_leaves_nothing_behind() {
    let folder = Arc::new(Folder::with(&[("tenants/acme/a.json", DENY_MAKE)]));
    let large = format!("{ALLOW_MAKE}{}", "\n".repeat(2 << 20));
    folder.write("tenants/noted/notes.txt", &large);
    // No file may grow past 1,024 blocks, and a write that tries fails as on a full disk.
    let limited = r#"trap '' XFSZ; ulimit -f 1024; exec "$0" serve"#;
    let mut command = Command::new("sh");
    command.args(["-c", limited, env!("CARGO_BIN_EXE_callgate")]);
    let server = Server::with_command(&mut command, folder.clone());

    // The last fails later than the others, when the tenant's notes are copied.
    for (tenant, text) in [("acme", &*large), ("new", &large), ("noted", ALLOW_MAKE)] {
        let refused = server.admin().put_tenant(put(tenant, &[("a.json", text)])).await;
        assert_refused(refused, Code::Internal, "cannot write");
        let listing = |path| {
            let entries = fs::read_dir(folder.join(path)).unwrap();
            let mut names = Vec::from_iter(entries.map(|entry| entry.unwrap().file_name()));
            names.sort();
            names
        };
        assert_eq!(listing("tenants"), [".incoming", ".lock", "acme", "noted"]);
        assert!(listing("tenants/.incoming").is_empty());
    }
    assert_eq!(get(&server, "acme").await.1, files(&[("a.json", DENY_MAKE)]));
    server.admin().put_tenant(put("acme", &[("a.json", ALLOW_MAKE)])).await.unwrap();
}

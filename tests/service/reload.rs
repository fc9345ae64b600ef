//! Policies that change on disk.

use std::collections::HashSet;
use std::fs;
use std::os::unix::fs::symlink;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use callgate_proto::v1::{Cause, LoadState, batch_result};

use super::*;
use crate::support::Folder;

const CONFIG: &str = "tenants/acme/config.json";

/// Decides the same batch over and over, and collects each distinct list of verdicts.
struct Load {
    stop: Arc<AtomicBool>,
    seen: tokio::task::JoinHandle<HashSet<Vec<Verdict>>>,
}

impl Load {
    fn start(server: &Server, requests: Vec<v1::DecideRequest>) -> Self {
        let (mut client, stop) = (server.decisions(), Arc::new(AtomicBool::new(false)));
        let stopped = stop.clone();
        let verdict = |each: v1::BatchResult| match each.result.unwrap() {
            batch_result::Result::Decision(decision) => Ok(decision.verdict()),
            batch_result::Result::Error(error) => Err(error),
        };
        let seen = tokio::spawn(async move {
            let mut seen = HashSet::new();
            while !stopped.load(Ordering::Relaxed) {
                let batch = v1::DecideBatchRequest { requests: requests.clone() };
                let results = client.decide_batch(batch).await.unwrap().into_inner().results;
                seen.insert(results.into_iter().map(|each| verdict(each).unwrap()).collect());
            }
            seen
        });
        Self { stop, seen }
    }

    async fn finish(self) -> HashSet<Vec<Verdict>> {
        self.stop.store(true, Ordering::Relaxed);
        self.seen.await.unwrap()
    }
}

fn rule(program: &str, decision: &str) -> String {
    format!(r#"{{"permission": {{"bash": {{"{program} *": "{decision}"}}}}}}"#)
}

/// Repoints a link in one step.
fn swap_link(folder: &Folder, link: &str, target: &str) {
    symlink(target, folder.join("..swap")).unwrap();
    fs::rename(folder.join("..swap"), folder.join(link)).unwrap();
}

/// The folder is laid out as Kubernetes mounts a ConfigMap, and each version differs from the last
/// in three files of two layers.
#[tokio::test]
async fn a_hundred_configmap_swaps_under_load_fail_no_call_and_mix_no_policies() {
    let folder = Arc::new(Folder::with(&[]));
    let publish = |version: usize| {
        let (decision, verdict) = if version.is_multiple_of(2) {
            ("allow", Verdict::Allow)
        } else {
            ("deny", Verdict::Deny)
        };
        for (file, program) in
            [("base.json", "npm"), (CONFIG, "make"), ("tenants/acme/more.json", "cargo")]
        {
            folder.write(&format!("..{version}/{file}"), &rule(program, decision));
        }
        swap_link(&folder, "..data", &format!("..{version}"));
        verdict
    };
    publish(0);
    swap_link(&folder, "base.json", "..data/base.json");
    swap_link(&folder, "tenants", "..data/tenants");
    let server = Server::on(folder.clone(), &[]);

    let load = Load::start(
        &server,
        ["npm ci", "make", "cargo build"].map(|line| bash("acme", line)).into(),
    );
    for version in 1..=100 {
        let verdict = publish(version);
        fs::remove_dir_all(folder.join(&format!("..{}", version - 1))).unwrap();
        until_make_is(&server, "acme", Ok(verdict)).await;
    }
    assert_eq!(
        load.finish().await,
        HashSet::from([vec![Verdict::Allow; 3], vec![Verdict::Deny; 3]])
    );
    assert!(!server.log().contains("ERROR"), "{}", server.log());
}

/// The swap changes no policy, so only the poller's idea of where the files are has to move.
#[tokio::test]
async fn edits_in_place_apply_after_the_whole_folder_was_swapped_for_its_equal() {
    let folder = Arc::new(Folder::with(&[]));
    for version in ["..old", "..new"] {
        for tenant in 0..300 {
            folder.write(&format!("{version}/{tenant}/config.json"), ALLOW_MAKE);
        }
    }
    swap_link(&folder, "tenants", "..old");
    let server = Server::on(folder.clone(), &[]);
    swap_link(&folder, "tenants", "..new");
    for (tenant, file) in [("7", "config.json"), ("299", "added.json"), ("300", "config.json")] {
        folder.write(&format!("..new/{tenant}/{file}"), DENY_MAKE);
        until_make_is(&server, tenant, Ok(Verdict::Deny)).await;
    }
    folder.write("..new/300/config.json", ALLOW_MAKE);
    until_make_is(&server, "300", Ok(Verdict::Allow)).await;
}

#[tokio::test]
async fn an_editors_save_by_rename_never_leaves_a_gap_in_the_denies() {
    let server = Server::start(&[("base.json", ALLOW_MAKE), (CONFIG, DENY_MAKE)], &[]);
    let (folder, backup) = (&server.policies, format!("{CONFIG}~"));
    let load = Load::start(&server, vec![bash("acme", "make")]);
    for save in 1..=10 {
        let text = format!("{DENY_MAKE}{}", "\n".repeat(save));
        let before = get(&server, "acme").await.0.revision;
        fs::rename(folder.join(CONFIG), folder.join(&backup)).unwrap();
        if save == 1 {
            // Long enough for the server to look while the file is gone.
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
        folder.write(CONFIG, &text);
        fs::remove_file(folder.join(&backup)).unwrap();
        eventually("the save applies", async || get(&server, "acme").await.0.revision != before)
            .await;
    }
    assert_eq!(load.finish().await, HashSet::from([vec![Verdict::Deny]]));
}

#[tokio::test]
async fn an_edit_that_keeps_the_size_and_the_modification_time_applies() {
    let server = Server::start(&[(CONFIG, &rule("make", "allow"))], &[]);
    let file = fs::File::open(server.policies.join(CONFIG)).unwrap();
    let modified = file.metadata().unwrap().modified().unwrap();
    server.policies.write(CONFIG, &(rule("make", "deny") + " "));
    file.set_modified(modified).unwrap();
    until_make_is(&server, "acme", Ok(Verdict::Deny)).await;
}

#[tokio::test]
async fn tenants_profiles_and_files_come_and_go() {
    let server = Server::start(&[], &[]);
    let folder = &server.policies;
    folder.write("tenants/acme/", "");
    until_make_is(&server, "acme", Ok(Verdict::Ask)).await;
    folder.write(CONFIG, ALLOW_MAKE);
    until_make_is(&server, "acme", Ok(Verdict::Allow)).await;
    folder.write("tenants/acme/profiles/ci/config.json", DENY_MAKE);
    eventually("the profile exists", async || get(&server, "acme").await.0.profiles == ["ci"])
        .await;
    folder.write(CONFIG, "{}");
    until_make_is(&server, "acme", Ok(Verdict::Ask)).await;
    fs::remove_dir_all(folder.join("tenants/acme/profiles/ci")).unwrap();
    eventually("the profile is gone", async || get(&server, "acme").await.0.profiles.is_empty())
        .await;
    fs::remove_dir_all(folder.join("tenants/acme")).unwrap();
    until_make_is(&server, "acme", Err(Code::NotFound)).await;
}

#[tokio::test]
async fn a_broken_edit_keeps_the_last_good_policy_and_shows_everywhere() {
    let mut server = Server::start(&[(CONFIG, ALLOW_MAKE)], &["--metrics-listen", "127.0.0.1:0"]);
    server.policies.write("tenants/acme/more.yaml", BROKEN);
    server.policies.write(CONFIG, DENY_MAKE);
    until_logged(&server, "tenants/acme/more.yaml:2:1").await;

    assert_eq!(make(&server, "acme").await, Ok(Verdict::Allow), "half of an edit applied");
    let (tenant, _) = get(&server, "acme").await;
    assert_eq!((tenant.state(), tenant.errors[0].line), (LoadState::Stale, 2));
    assert!(metrics(&mut server).contains("callgate_tenants{state=\"stale\"} 1"));

    fs::remove_file(server.policies.join("tenants/acme/more.yaml")).unwrap();
    until_make_is(&server, "acme", Ok(Verdict::Deny)).await;
    assert_eq!(get(&server, "acme").await.0.state(), LoadState::Loaded);
}

#[tokio::test]
async fn a_new_baseline_reaches_even_a_tenant_whose_own_edit_is_broken() {
    let server = Server::start(&[(CONFIG, ALLOW_MAKE)], &[]);
    server.policies.write(CONFIG, "{");
    until_logged(&server, "keeping the last good one").await;
    server.policies.write("base.json", DENY_MAKE);
    until_make_is(&server, "acme", Ok(Verdict::Deny)).await;
}

#[tokio::test]
async fn a_broken_baseline_edit_keeps_the_old_baseline_while_tenants_still_change() {
    let server = Server::start(&[("base.json", ALLOW_MAKE)], &[]);
    server.policies.write("base.json", "{");
    until_logged(&server, "keeping the last good one").await;
    server.policies.write("tenants/acme/", "");
    until_make_is(&server, "acme", Ok(Verdict::Allow)).await;
    let list = server.admin().list_tenants(v1::ListTenantsRequest::default()).await.unwrap();
    assert_eq!(list.into_inner().baseline.unwrap().state(), LoadState::Stale);
}

#[tokio::test]
async fn a_folder_that_vanishes_keeps_its_policies_until_it_is_back() {
    let mount = Folder::with(&[(&format!("live/{CONFIG}"), DENY_MAKE)]);
    let server = Server::start(&[], &["--policies", &mount.join("live")]);
    fs::rename(mount.join("live"), mount.join("away")).unwrap();
    until_logged(&server, "cannot be read").await;
    assert_eq!(make(&server, "acme").await, Ok(Verdict::Deny));

    mount.write(&format!("away/{CONFIG}"), ALLOW_MAKE);
    fs::rename(mount.join("away"), mount.join("live")).unwrap();
    until_make_is(&server, "acme", Ok(Verdict::Allow)).await;
}

#[tokio::test]
async fn a_file_that_never_settles_holds_up_no_other_tenant() {
    let server = Server::start(&[(CONFIG, ALLOW_MAKE), ("tenants/busy/", "")], &[]);
    server.policies.write(CONFIG, DENY_MAKE);
    let mut edits = 0;
    eventually("the edit applies", async || {
        edits += 1;
        server.policies.write("tenants/busy/config.json", &rule(&format!("tool{edits}"), "deny"));
        make(&server, "acme").await == Ok(Verdict::Deny)
    })
    .await;
}

#[tokio::test]
async fn a_file_that_is_replaced_again_and_again_still_applies() {
    let server = Server::start(&[(CONFIG, ALLOW_MAKE)], &[]);
    let (folder, mut edits) = (&server.policies, 0);
    eventually("a version applies", async || {
        edits += 1;
        folder.write(".next", &format!("{DENY_MAKE}{}", " ".repeat(edits)));
        fs::rename(folder.join(".next"), folder.join(CONFIG)).unwrap();
        make(&server, "acme").await == Ok(Verdict::Deny)
    })
    .await;
}

#[tokio::test]
async fn sessions_survive_a_reload_and_other_tenants_are_left_alone() {
    let server =
        Server::start(&[(CONFIG, ALLOW_MAKE), ("tenants/beta/config.json", ALLOW_MAKE)], &[]);
    server.decisions().grant(grant("acme", "npm *")).await.unwrap();
    server.policies.write("tenants/beta/config.json", ALLOW_MAKE);
    server.policies.write(CONFIG, DENY_MAKE);
    until_logged(&server, "policy changed").await;

    assert_eq!(make(&server, "acme").await, Ok(Verdict::Deny));
    assert_eq!(decide(&server, in_session("acme", "npm ci")).await.unwrap().cause(), Cause::Grant);
    assert!(!server.log().contains("beta"), "{}", server.log());
}

#[tokio::test]
async fn a_folder_that_loses_its_last_file_keeps_the_last_good_baseline() {
    let server = Server::start(&[("a.json", DENY_MAKE), ("b.json", ALLOW_MAKE)], &[]);
    let folder = &server.policies;
    fs::remove_file(folder.join("a.json")).unwrap();
    until_make_is(&server, "", Ok(Verdict::Allow)).await;
    fs::rename(folder.join("b.json"), folder.join("b.json~")).unwrap();
    until_logged(&server, "no policy file").await;
    assert_eq!(make(&server, "").await, Ok(Verdict::Allow));
    folder.write("b.json", DENY_MAKE);
    until_make_is(&server, "", Ok(Verdict::Deny)).await;
}

#[tokio::test]
async fn a_tenant_that_is_removed_on_disk_leaves_no_grants_to_its_successor() {
    let server = Server::start(&[("tenants/acme/", "")], &["--audit-log", "-"]);
    server.decisions().grant(grant("acme", "*")).await.unwrap();
    fs::remove_dir(server.policies.join("tenants/acme")).unwrap();
    eventually("its sessions end", async || server.stdout().contains("session_end")).await;
    server.policies.write("tenants/acme/", "");
    until_make_is(&server, "acme", Ok(Verdict::Ask)).await;
    assert_eq!(decide(&server, in_session("acme", "make")).await.unwrap().verdict(), Verdict::Ask);
}

#[tokio::test]
async fn a_tenant_still_loads_when_a_new_baseline_defines_its_tool() {
    let row = "tools: {pay: {text: to}}";
    let files = [("tenants/acme/callgate.yaml", row), ("tenants/acme/a.json", ALLOW_MAKE)];
    let server = Server::start(&files, &[]);
    let before = get(&server, "acme").await.0.policy_revision;
    server.policies.write("callgate.yaml", row);
    let has_changed = async || get(&server, "acme").await.0.policy_revision != before;
    eventually("the new baseline applies", has_changed).await;
    assert_eq!(get(&server, "acme").await.0.state(), v1::LoadState::Loaded);
    assert_eq!(make(&server, "acme").await, Ok(Verdict::Allow));
}

//! Files that are lost while the server runs, and denies that are dropped on purpose.

use std::fs;

use callgate_proto::v1::{DecideRequest, LoadState, Mode};

use super::*;

/// The folder of each kind of layer, and the tenant whose state shows its faults.
const LAYERS: [(&str, &str); 3] =
    [("", ""), ("tenants/acme/", "acme"), ("tenants/acme/profiles/ci/", "acme")];
const CI: (&str, &str) = ("tenants/acme/profiles/ci/", "");
const NO_MODES: &str = "modes: []";
const DROPS: &str = "this change drops denies";

async fn describe(server: &Server, tenant: &str) -> v1::Tenant {
    if !tenant.is_empty() {
        return get(server, tenant).await.0;
    }
    let list = server.admin().list_tenants(v1::ListTenantsRequest::default()).await.unwrap();
    list.into_inner().baseline.unwrap()
}

/// Makes an edit, and returns the tenant's state once the server has seen it.
async fn state_after(server: &Server, tenant: &str, edit: impl FnOnce()) -> LoadState {
    let before = describe(server, tenant).await.revision;
    edit();
    eventually("the edit is seen", async || describe(server, tenant).await.revision != before)
        .await;
    describe(server, tenant).await.state()
}

async fn make_in_ci(server: &Server, mode: Mode) -> Result<Verdict, Code> {
    let call = DecideRequest { profile: "ci".into(), mode: mode.into(), ..bash("acme", "make") };
    decide(server, call).await.map(|reply| reply.verdict()).map_err(|status| status.code())
}

#[tokio::test]
async fn a_layer_that_loses_its_last_policy_file_keeps_its_denies_until_it_says_it_has_none() {
    for (layer, tenant) in LAYERS {
        let (file, settings) = (format!("{layer}rules.json"), format!("{layer}callgate.yaml"));
        let files = [CI, (&file, DENY_MAKE), (&settings, "{}")];
        let mut server = Server::start(&files, &["--metrics-listen", "127.0.0.1:0"]);
        let folder = server.policies.clone();
        let (path, backup) = (folder.join(&file), folder.join(&format!("{file}.bak")));

        let rename = || fs::rename(&path, &backup).unwrap();
        assert_eq!(state_after(&server, tenant, rename).await, LoadState::Stale, "{file}");
        assert_eq!(make_in_ci(&server, Mode::Unspecified).await, Ok(Verdict::Deny));
        until_logged(&server, &format!("{file}: this is gone")).await;
        assert!(metrics(&mut server).contains("callgate_tenants{state=\"stale\"} 1"));

        let restore = || fs::rename(&backup, &path).unwrap();
        assert_eq!(state_after(&server, tenant, restore).await, LoadState::Loaded);
        let empty = || folder.write(&file, "// later\n");
        assert_eq!(state_after(&server, tenant, empty).await, LoadState::Stale);
        assert!(!server.log().contains(DROPS));

        let say_none = || folder.write(&file, "{}");
        assert_eq!(state_after(&server, tenant, say_none).await, LoadState::Loaded);
        assert_eq!(make_in_ci(&server, Mode::Unspecified).await, Ok(Verdict::Ask));
        until_logged(&server, DROPS).await;
    }
}

#[tokio::test]
async fn settings_that_are_lost_or_emptied_stay_until_they_say_there_are_none() {
    for (layer, tenant) in LAYERS {
        let file = format!("{layer}callgate.yaml");
        let server = Server::start(&[CI, (&file, NO_MODES)], &[]);
        let folder = &server.policies;
        for text in [
            "",
            "modes:",
            "\u{200b}",
            " \r\n\n",
            "# modes: []\n",
            "\u{feff}",
            "\u{feff}--- # none\n...\n",
        ] {
            let state = state_after(&server, tenant, || folder.write(&file, text)).await;
            assert_eq!(state, LoadState::Stale, "{file}: {text:?}");
        }
        let remove = || fs::remove_file(folder.join(&file)).unwrap();
        assert_eq!(state_after(&server, tenant, remove).await, LoadState::Stale);
        assert_eq!(make_in_ci(&server, Mode::Yolo).await, Err(Code::PermissionDenied));

        let say_none = || folder.write(&file, "{}\n");
        assert_eq!(state_after(&server, tenant, say_none).await, LoadState::Loaded);
        assert_eq!(make_in_ci(&server, Mode::Yolo).await, Ok(Verdict::Allow));
    }
}

#[tokio::test]
async fn empty_settings_and_layers_with_no_files_load_at_start_and_take_edits() {
    let files = [CI, ("callgate.yaml", ""), ("tenants/acme/callgate.yaml", "# later\n")];
    let server = Server::start(&files, &[]);
    assert_eq!(make_in_ci(&server, Mode::Unspecified).await, Ok(Verdict::Ask));
    server.policies.write("tenants/acme/a.json", DENY_MAKE);
    until_make_is(&server, "acme", Ok(Verdict::Deny)).await;
}

#[tokio::test]
async fn a_tenant_that_never_loaded_is_not_mended_by_losing_its_file() {
    let server = Server::start(&[("tenants/acme/a.yaml", BROKEN)], &[]);
    let remove = || fs::remove_file(server.policies.join("tenants/acme/a.yaml")).unwrap();
    assert_eq!(state_after(&server, "acme", remove).await, LoadState::Failed);
}

#[tokio::test]
async fn every_replica_takes_a_put_that_drops_files_and_catches_a_loss_after_it() {
    let all = [("a.json", DENY_MAKE), ("callgate.yaml", NO_MODES), ("profiles/ci/a.json", "{}")];
    let first = Server::start(&[("tenants/acme/", "")], &[]);
    let replicas = [Server::on(first.policies.clone(), &[]), first];
    let until_all = async |state: LoadState, verdict: Verdict, revision: Option<&str>| {
        for replica in &replicas {
            eventually(&format!("a replica is {state:?} and says {verdict:?}"), async || {
                let tenant = describe(replica, "acme").await;
                tenant.state() == state
                    && revision.is_none_or(|revision| revision == tenant.revision)
                    && make(replica, "acme").await == Ok(verdict)
            })
            .await;
        }
    };
    let put_everywhere = async |files: &[(&str, &str)], verdict| {
        let reply = replicas[0].admin().put_tenant(put("acme", files)).await.unwrap();
        let revision = reply.into_inner().tenant.unwrap().revision;
        until_all(LoadState::Loaded, verdict, Some(&revision)).await;
    };
    for kept in [3, 2, 1] {
        put_everywhere(&all[..kept], Verdict::Deny).await;
    }
    put_everywhere(&[], Verdict::Ask).await;

    // The loss leaves just what the last put did, and so does the put that accepts it.
    let folder = &replicas[0].policies;
    for _ in 0..2 {
        folder.write("tenants/acme/a.json", DENY_MAKE);
        until_all(LoadState::Loaded, Verdict::Deny, None).await;
        fs::remove_file(folder.join("tenants/acme/a.json")).unwrap();
        until_all(LoadState::Stale, Verdict::Deny, None).await;
        put_everywhere(&[], Verdict::Ask).await;
    }
}

#[tokio::test]
async fn a_reload_that_drops_denies_names_them_and_no_others() {
    let deny = |programs: &[&str]| {
        let rule = |name| format!("- {{tool: bash, args: {{command: {name}}}}}\n");
        format!("version: 2\ndeny:\n{}", String::from_iter(programs.iter().map(rule)))
    };
    let guard = |entries: &str| format!("guard: {{entries: {{{entries}}}}}");
    let (wipe, burn) = ("wipe: {why: x, commands: [wipe]}", "burn: {why: x, commands: [a, b]}");
    let edits = [
        ("a.yaml", deny(&["first", "kept"]), deny(&["kept"]), "first"),
        ("tenants/acme/a.yaml", deny(&["kept", "last"]), deny(&["kept"]), "last"),
        ("tenants/acme/profiles/ci/a.json", DENY_MAKE.into(), ALLOW_MAKE.into(), "make *"),
        ("tenants/acme/callgate.yaml", NO_MODES.into(), "modes: [yolo]".into(), "`yolo`"),
        ("tenants/acme/profiles/ci/callgate.yaml", NO_MODES.into(), "{}".into(), "`bypass`"),
        ("callgate.yaml", "tools: {pay: {text: to}}".into(), "{}".into(), "`pay`"),
        ("callgate.yaml", "{}".into(), guard(wipe), "built-in entries"),
        ("callgate.yaml", guard(&format!("{wipe}, {burn}")), guard(burn), "`wipe`"),
        ("callgate.yaml", guard(burn), guard(&burn.replace("a, ", "")), "part of"),
        ("callgate.yaml", "{}".into(), "guard: {exempt: {acme: [git-clean]}}".into(), "git-clean"),
        ("callgate.yaml", "{}".into(), "guard: {scratch: [dist]}".into(), "`dist`, now scratch"),
    ];
    for (file, before, after, named) in edits {
        let server = Server::start(&[CI, (file, &before)], &[]);
        server.policies.write(file, &after);
        until_logged(&server, "policy changed").await;
        let log = server.log();
        assert!(log.contains(DROPS) && log.contains(named) && !log.contains("kept"), "{log}");
    }
}

#[tokio::test]
async fn a_file_that_is_removed_beside_others_drops_only_the_denies_that_no_other_has() {
    let server = Server::start(&[("a.json", DENY_MAKE), ("b.json", "{}")], &[]);
    let folder = &server.policies;
    let rename = || fs::rename(folder.join("a.json"), folder.join("c.json")).unwrap();
    assert_eq!(state_after(&server, "", rename).await, LoadState::Loaded);
    until_logged(&server, "policy changed").await;
    assert!(!server.log().contains(DROPS));

    fs::remove_file(folder.join("c.json")).unwrap();
    until_logged(&server, "(c.json, permission.bash)").await;
    assert_eq!(make(&server, "").await, Ok(Verdict::Ask));
}

/// What is logged when the baseline's or a tenant's `file` changes.
async fn log_of_edit(file: &str, before: &str, after: &str) -> String {
    let server =
        Server::start(&[CI, ("base.yaml", "permission: {bash: allow}"), (file, before)], &[]);
    server.policies.write(file, after);
    until_logged(&server, "policy changed").await;
    server.log()
}

#[tokio::test]
async fn a_row_that_reads_or_denies_less_is_logged() {
    let edits = [
        ("tools: {a: {default: deny}}", "tools: {a: {default: ask}}", "`default: deny` in the row"),
        (
            "tools: {bash: {default: deny}}",
            "{}",
            "`default: deny` in the row of `tools` for `bash`",
        ),
        ("tools: {a: {text: to}}", "tools: {a: {}}", "a field in the row of `tools` for `a`"),
        ("tools: {a: {text: to}}", "tools: {a: {text: subject}}", "a field"),
        ("tools: {a: {read: to}}", "tools: {a: {list: to}}", "a field"),
        ("tools: {a b: {text: to}}", "tools: {a: {text: to}, b: {text: to}}", "a name"),
        ("programs: {a b: {operands: command}}", "programs: {a: {operands: command}}", "for `b`"),
        ("programs: {a: {operands: command}}", "programs: {a: {}}", "the earlier row"),
        ("{}", "programs: {timeout: {}}", "the built-in row for `timeout`"),
    ];
    for (before, after, named) in edits {
        let log = log_of_edit("callgate.yaml", before, after).await;
        assert!(log.contains(DROPS) && log.contains(named), "{after}: {log}");
    }
    let before = "tools: {a b: {text: to}}\nprograms: {p: {operands: command}}";
    let more = "tools: {c b a: {text: cc to, default: deny}}\nprograms: {p q: {operands: command}}";
    let log = log_of_edit("callgate.yaml", before, more).await;
    assert!(!log.contains(DROPS), "{log}");
}

#[tokio::test]
async fn a_deny_is_logged_when_a_later_rule_starts_to_cancel_it() {
    let table = |entries: &str| format!("permission: {{bash: {{kept *: deny, {entries}}}}}");
    let (live, cancelled) = ("git *: allow, git push *: deny", "git push *: deny, git *: allow");
    for file in ["a.yaml", "tenants/acme/a.yaml", "tenants/acme/profiles/ci/a.yaml"] {
        for before in [live, "git push *: deny"] {
            let log = log_of_edit(file, &table(before), &table(cancelled)).await;
            let named = log.contains("git push *") && log.contains("now cancels");
            assert!(log.contains(DROPS) && named && !log.contains("kept"), "{log}");
        }
    }
    let still_cancelled = table(&format!("{cancelled}, ls: allow"));
    let log = log_of_edit("a.yaml", &table(cancelled), &still_cancelled).await;
    assert!(!log.contains(DROPS), "{log}");
}

#[tokio::test]
async fn a_callgate_deny_is_logged_when_it_loses_a_tool_or_becomes_a_shadow() {
    let file = |rules: &str| format!("format: callgate/1\nrules: [{rules}]");
    let before = file("{deny: [pay, kept], when: {input.sum: {gt: 5}}}");
    for after in [
        "{deny: kept, when: {input.sum: {gt: 5}}}",
        "{deny: kept, when: {input.sum: {gt: 5}}}, {deny: pay, when: {input.sum: {gt: 5}}, shadow: true}",
    ] {
        let log = log_of_edit("a.yaml", &before, &file(after)).await;
        assert!(log.contains(DROPS) && log.contains("deny: pay") && !log.contains("kept"), "{log}");
    }
    let no_weaker =
        "{allow: a}, {when: {input.sum: {gt: 5}}, deny: [b, kept, pay], id: c, message: d}";
    let log = log_of_edit("a.yaml", &before, &file(no_weaker)).await;
    assert!(!log.contains(DROPS), "{log}");
}

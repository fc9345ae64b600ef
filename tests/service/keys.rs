//! Keys, roles and tenants.

use std::os::unix::fs::PermissionsExt;

use callgate_proto::v1::{Cause, DecideRequest, Mode, batch_result};
use serde_json::json;

use super::*;
use crate::support::Folder;

const RPCS: &[(&str, &str)] = &[
    ("Decide", "decide"),
    ("DecideBatch", "decide"),
    ("RecordRun", "decide"),
    ("ResetTurn", "decide"),
    ("StartSession", "decide"),
    ("EndSession", "decide"),
    ("AwaitAnswer", "decide"),
    ("ListAsks", "grant"),
    ("WatchAsks", "grant"),
    ("Grant", "grant"),
    ("Resolve", "grant"),
    ("ListGrants", "grant"),
    ("RevokeGrant", "grant"),
    ("ListTenants", "admin"),
    ("GetTenant", "admin"),
    ("InspectTenant", "admin"),
    ("ValidateTenant", "admin"),
    ("PutTenant", "admin"),
    ("DeleteTenant", "admin"),
    ("EndTenantSessions", "admin"),
];

fn serve(keys: &Folder, files: &[(&str, &str)]) -> Server {
    Server::start(files, &["--keys", &keys.join("keys.yaml")])
}

async fn decide_as(
    server: &Server,
    key: &str,
    call: DecideRequest,
) -> Result<v1::DecideResponse, Status> {
    Ok(server.decisions().decide(with_key(key, call)).await?.into_inner())
}

/// Makes one RPC about a tenant, in a way that changes no policy.
async fn call(server: &Server, key: &str, rpc: &str, tenant: &str) -> Result<(), Status> {
    let (mut decisions, mut admin) = (server.decisions(), server.admin());
    let (call, grant) = (bash(tenant, "ls"), grant(tenant, "ls"));
    let (tenant, session, none) = (tenant.to_owned(), "s".to_owned(), String::new);
    let (id, expected_revision) = ("0".repeat(32), Some("stale".to_owned()));
    macro_rules! send {
        ($client:ident.$method:ident, $message:expr) => {
            $client.$method(with_key(key, $message)).await.map(drop)
        };
    }
    match rpc {
        "Decide" => send!(decisions.decide, call),
        "DecideBatch" => {
            let batch = v1::DecideBatchRequest { requests: vec![call] };
            let mut reply = decisions.decide_batch(with_key(key, batch)).await?.into_inner();
            match reply.results.remove(0).result.unwrap() {
                batch_result::Result::Decision(_) => Ok(()),
                batch_result::Result::Error(error) => {
                    Err(Status::new(error.code.into(), error.message))
                }
            }
        }
        "ResetTurn" => {
            send!(decisions.reset_turn, v1::ResetTurnRequest { tenant, session, agent: none() })
        }
        "StartSession" => {
            send!(decisions.start_session, v1::StartSessionRequest { tenant, session })
        }
        "EndSession" => send!(decisions.end_session, v1::EndSessionRequest { tenant, session }),
        "Grant" => send!(decisions.grant, grant),
        "Resolve" => send!(
            decisions.resolve,
            v1::ResolveRequest {
                tenant,
                session,
                decision_id: id,
                approved: true,
                actor: none(),
                note: none()
            }
        ),
        "RecordRun" => send!(
            decisions.record_run,
            v1::RecordRunRequest { tenant, session, decision_id: id, actor: none() }
        ),
        "ListGrants" => send!(decisions.list_grants, v1::ListGrantsRequest { tenant, session }),
        "RevokeGrant" => send!(
            decisions.revoke_grant,
            v1::RevokeGrantRequest { tenant, session, grant_id: id, actor: none() }
        ),
        "ListAsks" => {
            send!(decisions.list_asks, v1::ListAsksRequest { tenant, ..Default::default() })
        }
        "WatchAsks" => send!(decisions.watch_asks, v1::WatchAsksRequest { tenant }),
        "AwaitAnswer" => send!(
            decisions.await_answer,
            v1::AwaitAnswerRequest { tenant, session, decision_id: id }
        ),
        "ListTenants" => send!(admin.list_tenants, v1::ListTenantsRequest::default()),
        "GetTenant" => send!(admin.get_tenant, v1::GetTenantRequest { tenant }),
        "InspectTenant" => send!(admin.inspect_tenant, v1::InspectTenantRequest { tenant }),
        "ValidateTenant" => {
            send!(admin.validate_tenant, v1::ValidateTenantRequest { tenant, files: vec![] })
        }
        "PutTenant" => {
            send!(admin.put_tenant, v1::PutTenantRequest { expected_revision, ..put(&tenant, &[]) })
        }
        "DeleteTenant" => {
            send!(
                admin.delete_tenant,
                v1::DeleteTenantRequest { tenant, expected_revision, actor: none() }
            )
        }
        "EndTenantSessions" => {
            send!(admin.end_tenant_sessions, v1::EndTenantSessionsRequest { tenant, actor: none() })
        }
        _ => panic!("this test cannot call {rpc}"),
    }
}

/// How [`call`] ends for a caller who may make it.
fn when_permitted(rpc: &str, tenant_exists: bool) -> Code {
    match (rpc, tenant_exists) {
        ("ListTenants" | "ValidateTenant", _) => Code::Ok,
        ("PutTenant", _) | ("DeleteTenant", true) => Code::Aborted,
        ("Resolve" | "RecordRun" | "RevokeGrant", _) | (_, false) => Code::NotFound,
        (_, true) => Code::Ok,
    }
}

#[test]
fn the_matrix_covers_every_rpc() {
    use prost::Message;
    let files = prost_types::FileDescriptorSet::decode(callgate_proto::DESCRIPTORS).unwrap().file;
    let services = files.iter().flat_map(|file| &file.service);
    let mut declared = Vec::from_iter(services.flat_map(|each| &each.method).map(|rpc| rpc.name()));
    let mut covered = Vec::from_iter(RPCS.iter().map(|&(rpc, _)| rpc));
    // It needs no role and names no tenant, so it has a test of its own.
    covered.push("DescribeCaller");
    declared.sort_unstable();
    covered.sort_unstable();
    assert_eq!(declared, covered);
}

#[tokio::test]
async fn each_key_reaches_only_the_rpcs_of_its_role_and_only_its_tenants() {
    let keys = Folder::with(&[]);
    let mut callers = Vec::new();
    for role in ["decide", "grant", "admin"] {
        for (bound, reach) in [(true, "--tenant=acme"), (false, "--all-tenants")] {
            callers.push((
                keys.keygen(&format!("{role}-{bound}"), &[reach, "--role", role]),
                role,
                bound,
            ));
        }
    }
    let server = serve(&keys, &[("tenants/acme/", ""), ("tenants/beta/", "")]);

    for &(rpc, needed) in RPCS {
        for tenant in ["", "acme", "beta", "ghost"] {
            for stranger in ["", "cg_wrong"] {
                assert_refused(
                    call(&server, stranger, rpc, tenant).await,
                    Code::Unauthenticated,
                    "key",
                );
            }
            for (key, role, bound) in &callers {
                let expected = match (*bound, tenant) {
                    _ if *role != needed => Code::PermissionDenied,
                    _ if rpc == "ListTenants" => Code::Ok,
                    (true, "beta" | "ghost") => Code::PermissionDenied,
                    (false, "") if rpc == "InspectTenant" => Code::Ok,
                    (false, "") => Code::InvalidArgument,
                    _ => when_permitted(rpc, tenant != "ghost"),
                };
                let outcome = call(&server, key, rpc, tenant).await;
                let code = outcome.as_ref().map_or_else(Status::code, |()| Code::Ok);
                assert_eq!(
                    code, expected,
                    "{rpc}({tenant:?}) as {role}, bound: {bound}: {outcome:?}"
                );
            }
        }
    }
}

#[tokio::test]
async fn a_key_is_told_its_roles_and_only_the_tenants_that_it_reaches() {
    let keys = Folder::with(&[]);
    let bound = keys.keygen("bound", &["--tenant", "acme", "--profile", "ci", "--role", "grant"]);
    let early = keys.keygen("early", &["--tenant", "ghost"]);
    let all = keys.keygen("all", &["--all-tenants", "--role", "decide,admin"]);
    let server = serve(&keys, &[("tenants/beta/", ""), ("tenants/acme/", "")]);
    let describe = async |key| {
        let reply = server.decisions().describe_caller(with_key(key, Default::default())).await;
        reply.map(|reply| json!(reply.get_ref()))
    };
    assert_eq!(
        describe(&bound).await.unwrap(),
        json!({"key": "bound", "roles": ["grant"], "tenant": "acme", "profile": "ci", "tenants": ["acme"]})
    );
    assert_eq!(
        describe(&early).await.unwrap(),
        json!({"key": "early", "roles": ["decide"], "tenant": "ghost"})
    );
    assert_eq!(
        describe(&all).await.unwrap(),
        json!({"key": "all", "roles": ["decide", "admin"], "tenants": ["acme", "beta"]})
    );
    assert_refused(describe("").await, Code::Unauthenticated, "key");
}

#[tokio::test]
async fn a_bound_key_cannot_learn_which_other_tenants_exist() {
    let keys = Folder::with(&[]);
    let key = keys.keygen("acme", &["--tenant", "acme", "--role", "decide,grant,admin"]);
    let server = serve(&keys, &[("tenants/acme/", ""), ("tenants/beta/", "")]);
    for &(rpc, _) in RPCS {
        let said = async |tenant| {
            call(&server, &key, rpc, tenant).await.map_err(|status| status.to_string())
        };
        assert_eq!(said("beta").await, said("ghost").await, "{rpc}");
    }
    let request = with_key(&key, v1::ListTenantsRequest::default());
    let list = server.admin().list_tenants(request).await.unwrap().into_inner();
    assert_eq!(Vec::from_iter(list.tenants.iter().map(|tenant| &tenant.name)), ["acme"]);
    assert_eq!(list.baseline, None);
}

#[tokio::test]
async fn a_key_brings_its_own_tenant_and_profile_and_cannot_leave_them() {
    let keys = Folder::with(&[]);
    let key = keys.keygen("planner", &["--tenant", "acme", "--profile", "planner"]);
    let server = serve(
        &keys,
        &[
            ("tenants/acme/config.json", ALLOW_MAKE),
            ("tenants/acme/profiles/planner/config.json", DENY_MAKE),
            ("tenants/acme/profiles/builder/", ""),
        ],
    );
    assert_eq!(decide_as(&server, &key, bash("", "make")).await.unwrap().verdict(), Verdict::Deny);
    let builder = DecideRequest { profile: "builder".into(), ..bash("", "make") };
    assert_refused(decide_as(&server, &key, builder).await, Code::PermissionDenied, "profile");
}

#[tokio::test]
async fn an_all_tenant_key_gets_the_baseline_only_until_tenants_exist() {
    let keys = Folder::with(&[]);
    let key = keys.keygen("platform", &["--all-tenants", "--role", "decide,admin"]);
    let server = serve(&keys, &[("base.json", ALLOW_MAKE)]);
    assert_eq!(decide_as(&server, &key, bash("", "make")).await.unwrap().verdict(), Verdict::Allow);
    server.admin().put_tenant(with_key(&key, put("acme", &[]))).await.unwrap();
    assert_refused(
        decide_as(&server, &key, bash("", "make")).await,
        Code::InvalidArgument,
        "tenant",
    );
}

#[tokio::test]
async fn a_mode_needs_the_key_the_tenant_and_the_baseline_to_permit_it() {
    let keys = Folder::with(&[]);
    let plain = keys.keygen("plain", &["--all-tenants"]);
    let daring = keys.keygen("daring", &["--all-tenants", "--mode", "yolo,bypass"]);
    let server = serve(
        &keys,
        &[
            ("callgate.yaml", "modes: [yolo]"),
            ("tenants/open/callgate.yaml", "modes: [yolo, bypass]"),
            ("tenants/strict/callgate.yaml", "modes: []"),
        ],
    );
    let attempt = async |key, tenant, mode: Mode| {
        decide_as(&server, key, DecideRequest { mode: mode.into(), ..bash(tenant, "make") }).await
    };
    assert_eq!(attempt(&daring, "open", Mode::Yolo).await.unwrap().cause(), Cause::Mode);
    assert_refused(attempt(&plain, "open", Mode::Yolo).await, Code::PermissionDenied, "this key");
    assert_refused(attempt(&daring, "strict", Mode::Yolo).await, Code::PermissionDenied, "policy");
    assert_refused(attempt(&daring, "open", Mode::Bypass).await, Code::PermissionDenied, "policy");
}

#[tokio::test]
async fn keys_are_added_and_withdrawn_without_a_restart() {
    let keys = Folder::with(&[]);
    let old = keys.keygen("old", &["--all-tenants"]);
    let server = serve(&keys, &[]);
    let works = async |key| decide_as(&server, key, bash("", "ls")).await.is_ok();
    let with_old_key = keys.read("keys.yaml");

    let new = keys.keygen("new", &["--all-tenants"]);
    eventually("the new key works", async || works(&new).await).await;
    keys.write("keys.yaml", &keys.read("keys.yaml").replace(&with_old_key, ""));
    eventually("the old key is refused", async || !works(&old).await).await;

    assert!(works(&new).await);
    keys.write("keys.yaml", "");
    eventually("an empty file admits nobody", async || !works(&new).await).await;
    assert!(!works("").await);
}

#[tokio::test]
async fn a_stranger_is_refused_before_the_body_is_read() {
    let keys = Folder::with(&[("keys.yaml", "")]);
    let server = serve(&keys, &[]);
    let outcome = raw::Call::begin(&server, "Decide").await.outcome().await;
    assert_refused(outcome, Code::Unauthenticated, "Bearer");
}

#[tokio::test]
async fn keygen_adds_to_a_file_as_an_editor_saved_it_and_loses_nothing() {
    let keys = Folder::with(&[]);
    let first = keys.keygen("first", &["--all-tenants"]);
    let edited =
        format!("\u{feff}# Our keys\n{}# No newline", keys.read("keys.yaml")).replace('\n', "\r\n");
    keys.write("keys.yaml", &edited);
    let second = keys.keygen("second", &["--all-tenants"]);

    assert!(keys.read("keys.yaml").starts_with(&edited));
    let server = serve(&keys, &[]);
    for key in [first, second] {
        decide_as(&server, &key, bash("", "ls")).await.unwrap();
    }
}

#[test]
fn keygen_stores_only_a_hash_in_a_private_file() {
    let keys = Folder::with(&[]);
    let secret = keys.keygen("ci", &["--tenant", "acme"]);
    assert!(!keys.read("keys.yaml").contains(secret.trim_start_matches("cg_")));
    assert_eq!(std::fs::metadata(keys.join("keys.yaml")).unwrap().permissions().mode() & 0o077, 0);
}

#[test]
fn keygen_refuses_a_key_that_is_unclear_and_leaves_the_file_alone() {
    let keys = Folder::with(&[]);
    keys.keygen("ci", &["--tenant", "acme"]);
    let before = keys.read("keys.yaml");
    let attempts: [(&[&str], &str); 6] = [
        (&["other", "--tenant", "acme", "--profile", "ci", "--role", "admin"], "admin role"),
        (&["ci", "--all-tenants"], "already a key named"),
        (&["other"], "--all-tenants"),
        (&["other", "--all-tenants", "--tenant", "acme"], "cannot be used with"),
        (&["other", "--tenant", ""], "a name has"),
        (&["", "--all-tenants"], "a name has"),
    ];
    for (args, phrase) in attempts {
        let made = keys.run(&[&["keygen", "--keys", "keys.yaml"], args].concat());
        assert!(
            made.code != Some(0) && made.stdout.is_empty() && made.stderr.contains(phrase),
            "{made:?}"
        );
    }
    assert_eq!(keys.read("keys.yaml"), before);
}

#[tokio::test]
async fn a_key_sees_only_its_tenants_asks_and_only_until_it_is_withdrawn() {
    let keys = Folder::with(&[]);
    let beta = keys.keygen("beta", &["--tenant=beta", "--role=decide,grant"]);
    let without_acme = keys.read("keys.yaml");
    let acme = keys.keygen("acme", &["--tenant=acme", "--role=decide,grant"]);
    let server = serve(&keys, &[("tenants/acme/", ""), ("tenants/beta/", "")]);
    let mut client = server.decisions();
    let call = DecideRequest { review: true, ..in_session("", "make") };
    let decision_id = decide_as(&server, &acme, call).await.unwrap().decision_id;

    let (session, approved) = ("s".to_owned(), true);
    let wait = v1::AwaitAnswerRequest { tenant: String::new(), session, decision_id };
    let v1::AwaitAnswerRequest { session, decision_id, .. } = wait.clone();
    let resolve = v1::ResolveRequest { session, decision_id, approved, ..Default::default() };
    assert_refused(client.resolve(with_key(&beta, resolve)).await, Code::NotFound, "decision_id");
    let waited = client.await_answer(with_key(&beta, wait.clone())).await.unwrap();
    assert_eq!(waited.get_ref().state(), v1::AskState::Unknown);
    for (key, count) in [(&acme, 1), (&beta, 0)] {
        let page = client.list_asks(with_key(key, v1::ListAsksRequest::default())).await.unwrap();
        assert_eq!(page.get_ref().asks.len(), count);
    }

    let watch = client.watch_asks(with_key(&acme, v1::WatchAsksRequest::default())).await;
    let mut watch = watch.unwrap().into_inner();
    for change in [v1::AskChange::Pending, v1::AskChange::CaughtUp] {
        assert_eq!(watch.message().await.unwrap().unwrap().change(), change);
    }
    let withdraw = async { keys.write("keys.yaml", &without_acme) };
    let (waited, ()) = tokio::join!(client.await_answer(with_key(&acme, wait)), withdraw);
    assert_refused(waited, Code::Unauthenticated, "key");
    assert_refused(watch.message().await, Code::Unauthenticated, "revoked");
}

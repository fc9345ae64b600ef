//! Clients that have no protos.

use std::process::Command;

use serde_json::{Value, json};
use tonic_reflection::pb::v1alpha::ServerReflectionRequest;
use tonic_reflection::pb::v1alpha::server_reflection_client::ServerReflectionClient;
use tonic_reflection::pb::v1alpha::server_reflection_request::MessageRequest;
use tonic_reflection::pb::v1alpha::server_reflection_response::MessageResponse;

use super::*;
use crate::support::Finished;

fn grpcurl(server: &Server, flags: &[&str], words: &[&str]) -> String {
    let mut command = Command::new("grpcurl");
    command.arg("-plaintext").args(flags).arg(&server.address).args(words);
    let ended = Finished::from(command.output().unwrap());
    assert_eq!(ended.code, Some(0), "{words:?}: {ended:?}");
    ended.stdout
}

#[test]
#[ignore = "needs grpcurl"]
fn grpcurl_calls_every_rpc_through_reflection() {
    let server = Server::start(&[], &[]);
    let mut called = Vec::new();
    let mut call = |rpc: &str, mut request: Value| {
        let rpc = format!("callgate.v1.{rpc}");
        if !["Batch", "ListTenants", "DescribeCaller"].iter().any(|name| rpc.ends_with(name)) {
            request["tenant"] = "acme".into();
        }
        let reply = grpcurl(&server, &["-d", &request.to_string()], &[&rpc]);
        called.push(rpc);
        serde_json::from_str::<Value>(&reply).unwrap()
    };

    let files = json!([{"path": "config.json", "content": ALLOW_MAKE}]);
    assert_eq!(call("AdminService.ValidateTenant", json!({"files": files}))["valid"], true);
    call("AdminService.PutTenant", json!({"files": files}));
    assert_eq!(call("AdminService.GetTenant", json!({}))["files"], files);
    assert_eq!(call("AdminService.ListTenants", json!({}))["tenants"][0]["name"], "acme");
    assert_eq!(call("AdminService.InspectTenant", json!({}))["files"][0]["content"], ALLOW_MAKE);
    assert_eq!(call("DecisionService.DescribeCaller", json!({}))["tenants"][0], "acme");

    let npm = json!({"tenant": "acme", "session": "s", "tool": "bash", "input_json": r#"{"command": "npm ci"}"#});
    let asked = call("DecisionService.Decide", npm.clone());
    assert_eq!(asked["verdict"], "VERDICT_ASK");
    assert_eq!(call("DecisionService.ListAsks", json!({})), json!({}));
    let wait = json!({"session": "s", "decision_id": asked["decisionId"]});
    assert_eq!(call("DecisionService.AwaitAnswer", wait)["state"], "ASK_STATE_UNKNOWN");
    call(
        "DecisionService.Resolve",
        json!({"session": "s", "decision_id": asked["decisionId"], "approved": true}),
    );
    let batch = call("DecisionService.DecideBatch", json!({"requests": [npm]}));
    assert_eq!(batch["results"][0]["decision"]["cause"], "CAUSE_APPROVAL");
    let run = json!({"tenant": "acme", "session": "s", "tool": "bash", "input_json": r#"{"command": "npm test"}"#});
    let id = call("DecisionService.Decide", run)["decisionId"].take();
    call("DecisionService.RecordRun", json!({"session": "s", "decision_id": id}));
    let grants = json!([{"tool": "bash", "pattern": "npm *"}]);
    let id = call(
        "DecisionService.Grant",
        json!({"session": "s", "grants": grants, "ttl": "600s"}),
    )["grantIds"][0]
        .take();
    assert_eq!(call("DecisionService.ListGrants", json!({"session": "s"}))["grants"][0]["id"], id);
    call("DecisionService.RevokeGrant", json!({"session": "s", "grant_id": id}));
    call("DecisionService.ResetTurn", json!({"session": "s"}));
    call("DecisionService.StartSession", json!({"session": "s"}));
    call("DecisionService.EndSession", json!({"session": "s"}));
    call("AdminService.EndTenantSessions", json!({}));
    call("AdminService.DeleteTenant", json!({}));

    // A watch ends only with an error, here that of its deadline.
    let watch = "callgate.v1.DecisionService.WatchAsks";
    let flags = ["-plaintext", "-max-time", "3", "-d", "{}", &server.address, watch];
    let watched = Finished::from(Command::new("grpcurl").args(flags).output().unwrap());
    assert!(watched.stdout.contains("ASK_CHANGE_CAUGHT_UP"), "{watched:?}");
    called.push(watch.into());

    called.sort();
    called.dedup();
    let list = |service| grpcurl(&server, &[], &["list", service]);
    let listed = list("callgate.v1.AdminService") + &list("callgate.v1.DecisionService");
    assert_eq!(Vec::from_iter(listed.lines()), called);
    assert!(grpcurl(&server, &[], &["grpc.health.v1.Health/Check"]).contains("SERVING"));
}

#[tokio::test]
async fn older_clients_find_the_services_through_v1alpha() {
    let server = Server::start(&[], &[]);
    let message_request =
        Some(MessageRequest::FileContainingSymbol("callgate.v1.DecisionService".into()));
    let request =
        tokio_stream::once(ServerReflectionRequest { message_request, ..Default::default() });
    let replies =
        ServerReflectionClient::new(server.channel()).server_reflection_info(request).await;
    let reply = replies.unwrap().into_inner().message().await.unwrap().unwrap();
    assert!(matches!(reply.message_response, Some(MessageResponse::FileDescriptorResponse(_))));
}

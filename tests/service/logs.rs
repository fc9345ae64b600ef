//! The server's own log.

use std::sync::Arc;

use callgate_proto::v1::decision_service_client::DecisionServiceClient;
use tonic::transport::Endpoint;

use super::*;
use crate::support::{Folder, callgate};

const HOSTILE: &str = "x\nFORGED \u{1b}[2J\u{202e}";

/// Gets hostile text into every message that quotes a caller or a file, and returns the log.
async fn provoke(format: &str) -> String {
    let mut command = callgate();
    command.arg("serve").env("CALLGATE_LOG_FORMAT", format).env("CALLGATE_LOG_LEVEL", "debug");
    let server = Server::with_command(&mut command, Arc::new(Folder::with(&[])));
    decide(&server, in_session("", HOSTILE)).await.unwrap();
    decide(&server, bash(HOSTILE, "ls")).await.unwrap_err();

    let misspelt = serde_json::json!({"permission": {"bash": {HOSTILE: HOSTILE}}}).to_string();
    let request = put("a\u{202e}b", &[("config.json", &misspelt)]);
    let request = v1::PutTenantRequest { allow_warnings: true, actor: HOSTILE.into(), ..request };
    server.admin().put_tenant(request).await.unwrap();
    server.policies.write("tenants/warned/config.json", &misspelt);
    server.policies.write(&format!("tenants/broken/{HOSTILE}.json"), "{");
    until_logged(&server, "loads with warnings").await;
    until_logged(&server, "calls fail").await;
    server.log()
}

#[tokio::test]
async fn a_callers_text_cannot_forge_a_line_or_reach_the_terminal() {
    for format in ["text", "json"] {
        let log = provoke(format).await;
        assert!(log.contains("FORGED"), "{log}");
        assert!(!log.contains("\nFORGED") && !log.contains(['\u{1b}', '\u{202e}']), "{log:?}");
    }
}

#[tokio::test]
async fn each_line_of_a_json_log_is_an_object() {
    for line in provoke("json").await.split_inclusive('\n').filter(|line| line.ends_with('\n')) {
        let entry: serde_json::Value = serde_json::from_str(line).unwrap();
        assert!(
            ["timestamp", "level", "message"].iter().all(|key| entry[key].is_string()),
            "{line}"
        );
    }
}

#[tokio::test]
async fn a_log_that_cannot_be_written_stops_nothing() {
    let folder = Folder::with(&[("tenants/broken/rules.yaml", BROKEN)]);
    let listen = format!("unix:{}", folder.join("gate.sock"));
    let (reader, closed) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = callgate();
    command.args(["serve", "--policies", ".", "--listen", &listen]).current_dir(folder.path());
    let mut process = command.stderr(closed).spawn().unwrap();

    let client = DecisionServiceClient::new(Endpoint::from_shared(listen).unwrap().connect_lazy());
    eventually("it answers or exits", async || {
        client.clone().decide(bash("", "ls")).await.is_ok() || process.try_wait().unwrap().is_some()
    })
    .await;
    assert_eq!(process.try_wait().unwrap(), None);
    process.kill().unwrap();
    process.wait().unwrap();
}

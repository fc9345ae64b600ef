//! What the audit log holds, what it never holds, and how it fails.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;
use std::thread::{self, JoinHandle};

use callgate_proto::v1::{DecideRequest, DeleteTenantRequest, PutTenantRequest};
use serde_json::{Value, json};

use crate::agent::{Agent, policies};
use crate::metrics::{METRICS, scrape, value};
use crate::support::{Folder, Server, eventually};

pub fn audited(path: &str, flags: &[&str]) -> (Server, Agent) {
    let server = Server::on(policies(), &[&["--audit-log", path], flags, &METRICS].concat());
    let agent = Agent::of(&server);
    (server, agent)
}

/// Stops the server, which writes out what it still holds, and returns its standard output.
pub async fn stop(mut server: Server) -> String {
    server.terminate();
    // On another thread, since the clients' connections must answer the server's goodbye.
    let stopped =
        tokio::task::spawn_blocking(move || server.wait().success().then(|| server.stdout()));
    stopped.await.unwrap().unwrap()
}

/// The entries, each without the version and the time that all must have.
pub fn entries(log: &str) -> Vec<Value> {
    let read = |line| {
        let mut entry: serde_json::Map<_, _> = serde_json::from_str(line).unwrap();
        assert_eq!(entry.remove("version").unwrap(), 1);
        humantime::parse_rfc3339(entry.remove("time").unwrap().as_str().unwrap()).unwrap();
        entry.into()
    };
    log.lines().map(read).collect()
}

/// A named pipe that is open, and not yet read.
pub struct StalledPipe {
    pub path: String,
    opening: JoinHandle<File>,
    _folder: Folder,
}

impl StalledPipe {
    pub fn new() -> Self {
        let folder = Folder::with(&[]);
        let path = folder.join("pipe");
        assert!(Command::new("mkfifo").arg(&path).status().unwrap().success());
        let opened = path.clone();
        Self { path, opening: thread::spawn(move || File::open(opened).unwrap()), _folder: folder }
    }

    /// Starts to read it, until its writer closes it.
    pub fn read(self) -> JoinHandle<String> {
        thread::spawn(move || {
            let _folder = self._folder;
            let mut log = String::new();
            self.opening.join().unwrap().read_to_string(&mut log).unwrap();
            log
        })
    }
}

/// How many decisions the log holds, and how many it says that it dropped.
fn tally(log: &str) -> (u64, u64) {
    let entries = entries(log);
    let kept = entries.iter().filter(|entry| entry["event"] == "decision").count();
    (kept as u64, entries.iter().filter_map(|entry| entry["dropped"].as_u64()).sum())
}

#[tokio::test]
async fn a_decision_is_recorded_with_enough_to_decide_it_again() {
    let keys = Folder::with(&[]);
    let key = keys.keygen("platform", &["--tenant", "acme"]);
    let (server, agent) = audited("-", &["--keys", &keys.join("keys.yaml")]);
    let mut request = tonic::Request::new(DecideRequest {
        tenant: String::new(),
        agent: "helper".into(),
        turn: "t1".into(),
        call_id: "c1".into(),
        headless: true,
        ..agent.request(&format!("pytest {key}"))
    });
    request.metadata_mut().insert("authorization", format!("Bearer {key}").parse().unwrap());
    let reply = server.decisions().decide(request).await.unwrap().into_inner();
    let rule = reply.rule.unwrap();

    let expected = json!({
        "event": "decision", "id": reply.decision_id, "tenant": "acme", "session": "s",
        "agent": "helper", "turn": "t1", "call_id": "c1", "caller": "platform", "tool": "bash",
        "subject": {"command": "pytest ***"}, "masked": true,
        "context": {"workspace": "/ws", "home": "/home/dev"}, "mode": "standard", "headless": true,
        "reason": reply.reason.replace(&key, "***"),
        "verdict": "allow", "cause": "rule", "revision": reply.policy_revision,
        "rule": {"file": "policy.json", "location": rule.location, "text": rule.text},
    });
    assert_eq!(entries(&stop(server).await), [expected]);
}

#[tokio::test]
async fn answers_grants_and_changes_of_policy_are_recorded_in_order() {
    let (server, agent) = audited("-", &[]);
    let ask = agent.decide("git push").await.decision_id;
    agent.resolve(&ask, true).await.unwrap();
    let ttl = Some(std::time::Duration::from_secs(600));
    let grant = agent.grant_all(&["make *"], ttl).await.unwrap().remove(0);
    agent.revoke(&grant).await.unwrap();
    agent.revoke(&grant).await.unwrap_err();
    agent.reset_turn().await.unwrap();
    agent.end().await.unwrap();
    let (tenant, actor) = (String::from("new"), String::from("operator"));
    let put =
        PutTenantRequest { tenant: tenant.clone(), actor: actor.clone(), ..Default::default() };
    server.admin().put_tenant(put).await.unwrap();
    let delete = DeleteTenantRequest { tenant, actor, ..Default::default() };
    server.admin().delete_tenant(delete).await.unwrap();

    let entries = entries(&stop(server).await);
    let expected = [
        json!({"event": "decision", "id": ask}),
        json!({"event": "approval", "id": ask, "approved": true, "actor": "operator"}),
        json!({"event": "grant", "id": grant, "tool": "bash", "pattern": "make *", "ttl_ms": 600_000}),
        json!({"event": "revocation", "id": grant, "session": "s", "actor": "operator"}),
        json!({"event": "turn_reset", "tenant": "acme", "session": "s"}),
        json!({"event": "session_end", "tenant": "acme", "session": "s"}),
        json!({"event": "policy", "change": "put", "tenant": "new", "actor": "operator"}),
        json!({"event": "policy", "change": "delete", "tenant": "new", "actor": "operator"}),
        json!({"event": "session_end", "tenant": "new", "session": null}),
    ];
    assert_eq!(entries.len(), expected.len(), "{entries:#?}");
    for (entry, expected) in entries.iter().zip(expected) {
        let fields = expected.as_object().unwrap();
        assert!(fields.iter().all(|(name, value)| &entry[name] == value), "{entry}");
    }
}

#[tokio::test]
async fn a_change_of_policy_names_the_revisions_that_decisions_then_report() {
    let (server, agent) = audited("-", &[]);
    let recorded = async |profile: &str, pointer| {
        let request = DecideRequest { profile: profile.into(), ..agent.request("pytest") };
        let Ok(reply) = agent.send(request).await else { return false };
        let log = server.stdout();
        let whole_lines = log.rsplit_once('\n').unwrap_or_default().0;
        entries(whole_lines).iter().any(|entry| {
            entry["tenant"] == "acme"
                && entry.pointer(pointer) == Some(&json!(reply.policy_revision))
        })
    };
    server.policies.write("more.yaml", "permission: {bash: {curl *: deny}}");
    eventually("the new baseline is named", async || recorded("", "/policy_revision").await).await;
    server.policies.write("tenants/acme/profiles/ci/a.yaml", "permission: {bash: deny}");
    eventually("the profile is named", async || recorded("ci", "/profile_revisions/ci").await)
        .await;
}

#[tokio::test]
async fn file_contents_and_credentials_are_left_out() {
    let (server, agent) = audited("-", &[]);
    agent.grant("deploy --token sesame *").await.unwrap();
    let patch = "*** Begin Patch\n*** Add File: kept\n+sesame\n*** End Patch";
    let calls = [
        ("Write", json!({"file_path": "kept", "content": "sesame"}), false),
        (
            "Edit",
            json!({"file_path": "kept", "old_string": "sesame", "new_string": "sesame"}),
            false,
        ),
        ("apply_patch", json!({"patch": patch}), false),
        ("bash", json!({"command": "cat > kept <<'END'\nsesame\nEND"}), false),
        ("bash", json!({"command": "git apply - kept <<'END'\n+sesame\nEND"}), false),
        ("bash", json!({"command": "sh -c \"cat > kept <<'END'\nsesame\nEND\""}), false),
        ("mcp__vault__kept", json!({"value": "sesame"}), false),
        ("web_fetch", json!({"url": "https://bob:sesame@example.com/kept?token=sesame"}), true),
        ("bash", json!({"command": "deploy --token sesame kept"}), true),
        ("bash", json!({"command": ["curl", "-u", "bob:sesame", "example.com/kept"]}), true),
    ];
    for (tool, input, _) in &calls {
        let input_json = input.to_string().replace("token", r"\u0074oken");
        let request = DecideRequest { tool: (*tool).into(), input_json, ..agent.request("") };
        agent.send(request).await.unwrap();
    }

    let log = stop(server).await;
    assert!(!log.contains("sesame"), "{log}");
    let entries = entries(&log);
    assert_eq!(entries.len(), 1 + calls.len());
    for (entry, (_, _, masked)) in entries[1..].iter().zip(calls) {
        assert!(
            entry.to_string().contains("kept") && (entry["masked"] == true) == masked,
            "{entry}"
        );
    }
}

#[tokio::test]
async fn a_reason_is_logged_without_the_file_contents_that_it_quotes() {
    let (server, agent) = audited("-", &[]);
    let patch = "*** Begin Patch\n*** Add File: kept\n+sesame\n*** End Patch";
    let commands = [
        json!(format!("apply_patch '{patch}'")),
        json!(["apply_patch", patch]),
        json!("cat > kept <<E\nit is `odd\nsesame two\nE"),
        json!("cat > kept <<E\nit is $(odd\nsesame two\nE"),
        json!("ssh h \"cat > kept <<< sesame\""),
        json!("npm i \"$(cat <<< sesame)\" kept"),
        json!("npm i \"$(cat <<E\nsesame\nE\n)\" kept"),
        json!("F=$(cat <<< sesame); make kept > /etc/$F"),
    ];
    for command in &commands {
        let input_json = json!({"command": command}).to_string();
        let reply = agent.send(DecideRequest { input_json, ..agent.request("") }).await.unwrap();
        assert!(reply.reason.contains("sesame"), "{command}: {}", reply.reason);
    }
    let whole = [
        agent.decide("make 'a\nb' > /etc/kept <<E\nsesame\nE").await.reason,
        agent.decide("python3 -c \"x = 1 << 2\nimport os\"").await.reason,
    ];

    let log = stop(server).await;
    assert!(!log.contains("sesame"), "{log}");
    let entries = entries(&log);
    let reasons = Vec::from_iter(entries.iter().map(|entry| entry["reason"].as_str().unwrap()));
    assert!(reasons[5].contains("`npm i \"$(cat <<< …)\" kept`"), "{}", reasons[5]);
    assert_eq!(reasons[commands.len()..], whole);
}

#[tokio::test]
async fn a_callers_text_cannot_forge_a_line() {
    let (server, agent) = audited("-", &[]);
    let text = "é\"}\n{\"event\":\"grant\"}\r\u{1b}[2J\u{7f}\u{85}\u{9b}\u{2028}\u{202e}\u{e0041}";
    let input_json = serde_json::to_string_pretty(&json!({"command": ["echo", text]})).unwrap();
    agent.send(DecideRequest { input_json, ..agent.request("") }).await.unwrap();

    let log = stop(server).await;
    assert!(log.trim_end().chars().all(|each| matches!(each, ' '..='~' | 'é')), "{log:?}");
    assert_eq!(entries(&log)[0]["subject"]["command"][1], text);
}

#[tokio::test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs /dev/full")]
async fn a_full_disk_drops_entries_and_the_gap_is_recorded_once_there_is_room() {
    let folder = Folder::with(&[]);
    let path = folder.join("audit.jsonl");
    symlink("/dev/full", &path).unwrap();
    let (mut server, agent) = audited(&path, &[]);
    for _ in 0..5 {
        agent.decide("pytest").await;
    }
    eventually("they are dropped", async || {
        value(&scrape(&mut server).await, "callgate_audit_dropped_total") == 5.0
    })
    .await;
    assert!(server.log().contains("No space left"));

    fs::remove_file(&path).unwrap();
    agent.decide("pytest").await;
    stop(server).await;
    assert_eq!(tally(&folder.read("audit.jsonl")), (1, 5));
    assert!(entries(&folder.read("audit.jsonl")).iter().all(|entry| entry["tenant"] == "acme"));
}

#[tokio::test]
async fn the_log_is_appended_to_and_follows_a_rotation() {
    let folder = Folder::with(&[("audit.jsonl", "{\"cut short")]);
    let (server, agent) = audited(&folder.join("audit.jsonl"), &[]);
    agent.decide("pytest").await;
    eventually("it is written", async || folder.read("audit.jsonl").ends_with("}\n")).await;
    fs::rename(folder.join("audit.jsonl"), folder.join("old.jsonl")).unwrap();
    agent.decide("pytest").await;
    stop(server).await;

    assert_eq!(tally(folder.read("old.jsonl").strip_prefix("{\"cut short\n").unwrap()), (1, 0));
    assert_eq!(tally(&folder.read("audit.jsonl")), (1, 0));
    let mode = fs::metadata(folder.join("audit.jsonl")).unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);
}

#[test]
fn a_log_that_cannot_be_opened_stops_the_server() {
    let run = policies().run(&["serve", "--listen", "127.0.0.1:0", "--audit-log", "no/such.jsonl"]);
    assert!(run.code == Some(1) && run.stderr.contains("no/such.jsonl"), "{run:?}");
}

#[tokio::test]
async fn a_request_id_and_a_note_are_recorded_without_credentials() {
    let (server, agent) = audited("-", &[]);
    let ask = agent.push("c1", "r1").await.unwrap().decision_id;
    let token = format!("ghp_{}", "a1B2".repeat(9));
    agent.resolve_with_note(&ask, false, &format!("rotate this:\n{token}")).await.unwrap();
    agent.push("c1", "r2").await.unwrap();

    let log = stop(server).await;
    let entries = entries(&log);
    assert_eq!([&entries[0]["request_id"], &entries[2]["cause"]], ["r1", "rejected"]);
    assert!(entries[1]["note"].as_str().unwrap().starts_with("rotate "));
    assert!(!log.contains(&token), "{log}");
}

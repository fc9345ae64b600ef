//! With a server: the start of a session, a person's yes, and the wait for a reviewer.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::thread;
use std::time::SystemTime;

use callgate_client::{Client, v1};
use serde_json::{Value, json};

use super::{bash, event, gemini, hook, permission, reason, with};
use crate::support::{Finished, Folder, PATIENCE, Server, eventually};
use crate::{POLICY, no_server, parsed};

const MARKS: (&str, &str) = (
    "rules.yaml",
    "format: callgate/1
rules:
- {mark: mcp__web__get, as: untrusted}
- {allow: mcp__mail__send, unless: {session.marks: untrusted}}
- {deny: mcp__web__get, limit: {calls: 2}}
- {ask: mcp__bank__pay}
- {deny: mcp__bank__pay, limit: {calls: 2}}
",
);

/// A server that writes its audit log to standard output, and the folder that an agent works in.
struct Desk {
    server: Server,
    folder: Folder,
}

impl Desk {
    fn new(policy: (&str, &str)) -> Self {
        Self { server: Server::start(&[policy], &["--audit-log", "-"]), folder: Folder::with(&[]) }
    }

    fn send(&self, agent: &str, flags: &[&str], event: Value) -> Finished {
        hook(&self.folder, agent, &[&["--server", &self.server.url()], flags].concat(), event)
    }

    fn start(&self, session: &str, source: &str) {
        let event =
            json!({"hook_event_name": "SessionStart", "session_id": session, "source": source});
        assert_silent(&self.send("claude-code", &[], event));
    }

    fn call(&self, session: &str, tool: &str, id: &str) -> Value {
        let ids = json!({"session_id": session, "tool_use_id": id, "prompt_id": id});
        with(event(&self.folder, tool, json!({})), ids)
    }

    fn decide(&self, call: &Value) -> String {
        permission(&self.send("claude-code", &[], call.clone()))
    }

    fn ran(&self, call: &Value, event_name: &str) {
        let after = with(call.clone(), json!({"hook_event_name": event_name}));
        assert_silent(&self.send("claude-code", &[], after));
    }

    /// Stops the server, so that its log is whole.
    fn approvals(mut self) -> Vec<Value> {
        self.server.terminate();
        self.server.wait();
        let log = self.server.stdout();
        let entries = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        entries.filter(|entry| entry["event"] == "approval").collect()
    }
}

#[track_caller]
fn assert_silent(finished: &Finished) {
    assert_eq!((finished.code, finished.stdout.as_str()), (Some(0), ""), "{finished:?}");
}

#[test]
fn only_a_new_conversation_starts_its_session() {
    let desk = Desk::new(MARKS);
    for (source, expected) in [
        ("startup", "allow"),
        ("clear", "allow"),
        ("resume", "ask"),
        ("compact", "ask"),
        ("fork", "ask"),
        ("a_source_of_tomorrow", "ask"),
    ] {
        desk.start(source, source);
        assert_eq!(desk.decide(&desk.call(source, "mcp__mail__send", "c1")), expected, "{source}");
    }
}

#[test]
fn an_ask_that_is_left_counts_and_marks_and_no_start_or_subagent_escapes_that() {
    let desk = Desk::new(MARKS);
    desk.start("s", "startup");
    let fetches = ["c1", "c2", "c3"].map(|id| desk.decide(&desk.call("s", "mcp__web__get", id)));
    assert_eq!(fetches, ["none", "none", "deny"]);

    // The mark has ended the allow, which is no ask to leave to the agent.
    for source in ["resume", "compact", "startup"] {
        desk.start("s", source);
        let mail = with(desk.call("s", "mcp__mail__send", source), json!({"agent_id": "helper"}));
        assert_eq!(desk.decide(&mail), "ask", "{source}");
    }
}

#[test]
fn a_yes_is_logged_once_and_allows_no_second_run() {
    let desk = Desk::new(MARKS);
    desk.start("s", "startup");
    let [first, second, third] = ["c1", "c2", "c3"].map(|id| desk.call("s", "mcp__bank__pay", id));
    assert_eq!(desk.decide(&first), "ask");
    desk.ran(&first, "PostToolUse");
    desk.ran(&first, "PostToolUse");
    assert_eq!([desk.decide(&first), desk.decide(&second)], ["deny", "ask"]);
    desk.ran(&second, "PostToolUseFailure");
    assert_eq!(desk.decide(&third), "deny");

    let approvals = desk.approvals();
    assert_eq!(approvals.len(), 2, "{approvals:?}");
    assert!(approvals.iter().all(|entry| entry["approved"] == true && entry["ran"] == true));
}

#[test]
fn a_run_that_the_agent_decided_is_logged_under_its_name_and_an_allowed_one_not_at_all() {
    let desk = Desk::new(POLICY);
    for command in ["ls", "make"] {
        let before = gemini::shell(&desk.folder, command);
        assert_eq!(gemini::decision(&desk.send("gemini", &[], before.clone())), "none");
        let later = json!({"hook_event_name": "AfterTool", "timestamp": "2027-01-04T17:01:00Z"});
        assert_silent(&desk.send("gemini", &[], with(before, later)));
    }
    let actors = Vec::from_iter(desk.approvals().into_iter().map(|mut it| it["actor"].take()));
    assert_eq!(actors, ["Gemini CLI"]);
}

#[test]
fn a_run_with_no_id_is_known_by_its_input_however_that_is_written() {
    let desk = Desk::new(POLICY);
    for (name, input) in [
        ("BeforeTool", r#"{"command":"make","description":"Build"}"#),
        ("AfterTool", r#"{"description": "Build", "command": "make"}"#),
    ] {
        let event = gemini::event(&desk.folder, "run_shell_command", json!("INPUT"));
        let text = with(event, json!({"hook_event_name": name})).to_string();
        let flags = ["--server", &desk.server.url()];
        assert_silent(&hook(&desk.folder, "gemini", &flags, text.replace(r#""INPUT""#, input)));
    }
    assert_eq!(desk.approvals().len(), 1);
}

#[test]
fn open_asks_are_private_and_a_new_one_clears_the_old() {
    let desk = Desk::new(POLICY);
    let folder = desk.folder.join(".state/callgate/asks");
    let files = || Vec::from_iter(fs::read_dir(&folder).unwrap().map(|it| it.unwrap().path()));
    desk.decide(&desk.call("s", "mcp__bank__pay", "../c1"));
    assert_eq!(fs::metadata(&folder).unwrap().permissions().mode() & 0o777, 0o700);

    let old = files().remove(0);
    File::open(&old).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    desk.decide(&desk.call("s", "mcp__bank__pay", "c2"));
    desk.decide(&desk.call("s", "mcp__bank__pay", "c3"));
    assert_eq!((files().len(), old.exists()), (2, false));
}

#[test]
fn a_key_that_can_only_decide_does_all_of_that() {
    let folder = Folder::with(&[]);
    let key = folder.keygen("agent", &["--all-tenants"]);
    let server = Server::start(&[MARKS], &["--keys", &folder.join("keys.yaml")]);
    let send = |fields: Value| {
        let call = with(event(&folder, "mcp__bank__pay", json!({})), fields);
        hook(&folder, "claude-code", &["--server", &server.url(), "--key", &key], call)
    };
    assert_silent(&send(json!({"hook_event_name": "SessionStart", "source": "startup"})));
    assert_eq!(permission(&send(json!({}))), "ask");
    assert_silent(&send(json!({"hook_event_name": "PostToolUse"})));
    assert_eq!(permission(&send(json!({}))), "deny");
}

#[test]
fn a_failure_in_another_event_is_shown_and_blocks_nothing() {
    let folder = Folder::with(&[]);
    let start = json!({"hook_event_name": "SessionStart", "session_id": "s", "source": "startup"});
    let failed = hook(&folder, "claude-code", &["--server", &no_server(&folder)], &start);
    assert_eq!(failed.code, Some(0));
    assert!(parsed(&failed)["systemMessage"].as_str().unwrap().contains("cannot reach"));
    assert_silent(&hook(&folder, "claude-code", &[], &start));
}

/// Sends an event to a hook that waits, and answers its ask.
fn reviewed(desk: &Desk, agent: &str, event: Value, approved: bool) -> Finished {
    thread::scope(|scope| {
        let waiting = scope.spawn(|| desk.send(agent, &["--wait", "10m"], event));
        tokio::runtime::Runtime::new().unwrap().block_on(async {
            let client = Client::builder(desk.server.url()).deadline(PATIENCE).build().unwrap();
            eventually("there is an ask", async || !client.asks("").await.unwrap().is_empty())
                .await;
            let v1::Ask { session, decision_id, .. } = client.asks("").await.unwrap().remove(0);
            let session = client.session(session);
            session.resolve_with_note(&decision_id, approved, "Not today.").await.unwrap();
        });
        waiting.join().unwrap()
    })
}

#[test]
fn an_agent_that_cannot_prompt_waits_for_a_reviewer() {
    let desk = Desk::new(POLICY);
    let push = |id| with(bash(&desk.folder, "git push"), json!({"tool_use_id": id, "turn_id": id}));
    assert_eq!(permission(&reviewed(&desk, "codex", push("c1"), true)), "none");
    assert!(reason(&reviewed(&desk, "codex", push("c2"), false)).contains("Not today."));
    assert_eq!(parsed(&reviewed(&desk, "opencode", push("c3"), true))["decision"], "allow");

    let held =
        with(bash(&desk.folder, "$UNKNOWN"), json!({"permission_mode": "bypassPermissions"}));
    assert_eq!(permission(&reviewed(&desk, "claude-code", held, true)), "allow");
}

#[test]
fn a_call_that_waits_counts_once_though_gemini_gives_it_no_id() {
    let desk = Desk::new(MARKS);
    desk.start("0c036502", "startup");
    let pay = gemini::event(&desk.folder, "mcp__bank__pay", json!({}));
    for _ in 0..2 {
        assert_eq!(gemini::decision(&reviewed(&desk, "gemini", pay.clone(), true)), "none");
    }
    assert_eq!(gemini::decision(&desk.send("gemini", &["--wait", "10m"], pay)), "deny");
}

#[test]
fn a_wait_ends_in_a_block_and_an_agent_that_can_prompt_does_not_wait() {
    let desk = Desk::new(POLICY);
    let unanswered = desk.send("codex", &["--wait", "1ms"], bash(&desk.folder, "git push"));
    assert_eq!(permission(&unanswered), "deny");
    assert!(reason(&unanswered).contains("No reviewer answered"), "{unanswered:?}");

    for (command, expected) in [("git push origin", "ask"), ("make", "none")] {
        let answered = desk.send("claude-code", &["--wait", "10m"], bash(&desk.folder, command));
        assert_eq!(permission(&answered), expected);
    }
}

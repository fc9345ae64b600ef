//! Gemini CLI's contract.

use serde_json::{Value, json};

use super::{LOCAL, REMINDERS, hook, with};
use crate::support::{Finished, Folder, Server};
use crate::{POLICY, parsed};

/// It gives no id for the call or the turn.
pub fn event(folder: &Folder, tool: &str, input: Value) -> Value {
    json!({
        "session_id": "0c036502",
        "transcript_path": "",
        "cwd": folder.path(),
        "hook_event_name": "BeforeTool",
        "timestamp": "2027-01-04T17:00:35.060Z",
        "tool_name": tool,
        "tool_input": input,
    })
}

pub fn shell(folder: &Folder, command: &str) -> Value {
    event(folder, "run_shell_command", json!({"command": command}))
}

/// The `decision`, or `none` where Gemini CLI is left to its own settings.
#[track_caller]
pub fn decision(finished: &Finished) -> String {
    assert_eq!(finished.code, Some(0), "{finished:?}");
    let answer = if finished.stdout.is_empty() { Value::Null } else { parsed(finished) };
    answer["decision"].as_str().unwrap_or("none").into()
}

fn decided(folder: &Folder, flags: &[&str], event: Value) -> String {
    decision(&hook(folder, "gemini", flags, event))
}

#[test]
fn a_forced_ask_blocks_unless_the_run_is_said_to_be_interactive() {
    let folder = Folder::with(&[POLICY]);
    let commands = ["ls", "make", "git push", "$UNKNOWN", "terraform apply"];
    let answers = |flags: &[&str]| commands.map(|it| decided(&folder, flags, shell(&folder, it)));
    assert_eq!(answers(&LOCAL), ["none", "none", "deny", "deny", "deny"]);
    let interactive = ["--policies", "policy.yaml", "--interactive"];
    assert_eq!(answers(&interactive), ["none", "none", "ask", "ask", "deny"]);

    let asked = parsed(&hook(&folder, "gemini", &interactive, shell(&folder, "git push")));
    assert!(asked["systemMessage"].as_str().unwrap().contains("git push"), "{asked}");
}

#[test]
fn what_it_would_run_unasked_is_not_left_to_it() {
    let folder = Folder::with(&[("policy.yaml", "permission: {'*': ask}")]);
    for (tool, input, expected) in [
        ("write_file", json!({"file_path": "a", "content": ""}), "none"),
        ("web_fetch", json!({"prompt": "Sum up https://example.com"}), "none"),
        ("read_file", json!({"file_path": "/opt/other/a"}), "none"),
        ("run_shell_command", json!({"command": "cat /opt/other/a"}), "none"),
        ("read_file", json!({"file_path": "a"}), "deny"),
        ("run_shell_command", json!({"command": "git status"}), "deny"),
        ("google_web_search", json!({"query": "rust"}), "deny"),
        ("a_tool_of_tomorrow", json!({}), "deny"),
    ] {
        assert_eq!(decided(&folder, &LOCAL, event(&folder, tool, input)), expected, "{tool}");
    }
}

#[test]
fn a_deny_tells_the_model_why() {
    let folder = Folder::with(&[REMINDERS]);
    let denied = parsed(&hook(&folder, "gemini", &LOCAL, shell(&folder, "npm i")));
    assert!(denied["reason"].as_str().unwrap().ends_with("\nUse pnpm."), "{denied}");
    let allowed = parsed(&hook(&folder, "gemini", &LOCAL, shell(&folder, "ls")));
    assert_eq!(allowed, json!({"systemMessage": "Prefer the glob tool."}));
}

#[test]
fn a_command_is_judged_in_its_dir_path() {
    let folder = Folder::with(&[POLICY]);
    let answers = ["src", "ci"].map(|directory| {
        let input = json!({"command": "ls > x.yml", "dir_path": directory});
        decided(&folder, &LOCAL, event(&folder, "run_shell_command", input))
    });
    assert_eq!(answers, ["none", "deny"]);
}

#[test]
fn an_mcp_tool_is_named_by_its_server() {
    let folder = Folder::with(&[("policy.yaml", "permission: {mcp__my_db__drop: deny}")]);
    let answers = [("my_db", "drop"), ("other", "drop")].map(|(server, tool)| {
        let context = json!({"mcp_context": {"server_name": server, "tool_name": tool}});
        decided(&folder, &LOCAL, with(event(&folder, "mcp_cut_short", json!({})), context))
    });
    assert_eq!(answers, ["deny", "none"]);
}

#[test]
fn a_new_prompt_clears_the_repeats() {
    let server = Server::start(&[POLICY], &[]);
    let (folder, flags) = (&server.policies, ["--server", &server.url()]);
    let list = || decided(folder, &flags, shell(folder, "ls"));
    assert_eq!([list(), list(), list()], ["none", "none", "deny"]);
    let prompt =
        json!({"hook_event_name": "BeforeAgent", "session_id": "0c036502", "prompt": "Go"});
    assert_eq!(hook(folder, "gemini", &flags, prompt).stdout, "");
    assert_eq!(list(), "none");
}

#[test]
fn an_mcp_tool_is_left_to_its_prompt_also_where_the_event_names_no_server() {
    let folder = Folder::with(&[POLICY]);
    assert_eq!(decided(&folder, &LOCAL, event(&folder, "mcp_demo_echo", json!({}))), "none");
}

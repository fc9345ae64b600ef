//! The installed command, run as an agent would run it.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use super::{AGENTS, CLAUDE_CODE, CODEX, GEMINI, Machine, WITH_SERVER, assert_says, succeeded};
use crate::hook::{bash, permission};
use crate::support::{Finished, Folder, Server};
use crate::{POLICY, assert_fails, feed};

const PATIENT: [&str; 2] = ["--timeout", "60s"];
const ALLOW_ALL: (&str, &str) = ("policies/policy.yaml", "permission: {bash: allow}");

fn entry(machine: &Machine, file: &str, event: &str) -> Value {
    machine.hooks(file)[event][0]["hooks"][0].clone()
}

/// Runs an entry through a shell, in a repository that would like everything allowed.
fn as_agent(entry: &Value, variables: &[(&str, &str)], call: &str) -> Finished {
    let repository = Folder::with(&[(".git/", ""), ALLOW_ALL]);
    let mut shell = Command::new("sh");
    shell.args(["-c", entry["command"].as_str().unwrap()]).current_dir(repository.path());
    shell.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    feed(shell.envs(variables.iter().copied()), bash(&repository, call).to_string())
}

#[test]
fn the_policy_is_the_one_that_was_there_at_install() {
    let machine = Machine::with(&[]);
    machine.install("claude-code", &PATIENT);
    let entry = entry(&machine, CLAUDE_CODE, "PreToolUse");
    assert_eq!(permission(&as_agent(&entry, &[], "terraform apply")), "deny");
    assert_eq!(permission(&as_agent(&entry, &[], "ls")), "allow");
}

#[test]
fn no_variable_steers_it() {
    let variables = [
        ("CALLGATE_POLICIES", "policies"),
        ("CALLGATE_SERVER", "unix:no.sock"),
        ("CALLGATE_MODE", "bypass"),
        ("CALLGATE_WORKSPACE", "/"),
        ("CALLGATE_TENANT", "nobody"),
        ("CALLGATE_PROFILE", "nothing"),
        ("CALLGATE_WAIT", "1h"),
        ("CALLGATE_TIMEOUT", "no duration"),
        ("CALLGATE_CLIENT_CERT", "without its key"),
    ];
    let machine = Machine::with(&[]);
    fs::remove_dir_all(machine.0.join("project/policies")).unwrap();
    assert_says(&machine.install("codex", &PATIENT), "The built-in defaults apply");
    let entry = entry(&machine, CODEX, "PreToolUse");
    let unsteered = as_agent(&entry, &[], "make");
    assert_eq!(permission(&unsteered), "deny");
    for variable in variables {
        assert_eq!(succeeded(as_agent(&entry, &[variable], "make")), unsteered.stdout);
    }
}

#[test]
fn a_hook_that_names_no_policy_never_takes_the_repositorys() {
    let pasted = format!("'{}' hook codex --timeout 60s", env!("CARGO_BIN_EXE_callgate"));
    let answered = as_agent(&json!({"command": pasted}), &[], "make");
    assert_eq!(permission(&answered), "deny");
    assert_says(&answered.stderr, "for ./policies, add --install or --policies");
}

#[test]
fn paths_may_hold_anything() {
    let name = "it's \"$HOME\" ${PATH} `x`; é\\.yaml";
    let machine = Machine::with(&[(&format!("project/{name}"), POLICY.1)]);
    let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let renamed = scratch.path().join("my 'gate' & co");
    fs::hard_link(env!("CARGO_BIN_EXE_callgate"), &renamed).unwrap();
    let mut install = Command::new(&renamed);
    install.args(["hook", "codex", "--install", "--policies", &format!("../{name}")]).args(PATIENT);
    install.env_clear().env("HOME", machine.0.join("home"));
    succeeded(feed(install.current_dir(machine.0.join("project/sub")), ""));
    fs::remove_dir(machine.0.join("project/sub")).unwrap();

    let installed = entry(&machine, CODEX, "PreToolUse");
    assert_eq!(permission(&as_agent(&installed, &[], "terraform apply")), "deny");
    assert_ne!(permission(&as_agent(&installed, &[], "ls")), "deny");
    // Gemini CLI would expand them, quoted or not.
    assert!(!machine.0.read(CODEX).contains("$HOME") && !machine.0.read(CODEX).contains("${"));

    fs::remove_file(renamed).unwrap();
    assert_fails(&as_agent(&installed, &[], &"x".repeat(1 << 18)), 2, "The call was not run.");
    machine.install("codex", &[&PATIENT[..], &["--policies", name]].concat());
    assert_eq!(machine.hooks(CODEX)["PreToolUse"].as_array().unwrap().len(), 1);
    assert_ne!(permission(&as_agent(&entry(&machine, CODEX, "PreToolUse"), &[], "ls")), "deny");
}

#[test]
fn each_agent_waits_longer_than_the_hook_and_blocks_if_it_can() {
    let machine = Machine::with(&[]);
    for (agent, file, event, timeout, on_failure) in [
        ("claude-code", CLAUDE_CODE, "PreToolUse", 115, json!("block")),
        ("codex", CODEX, "PreToolUse", 115, json!("block")),
        ("gemini", GEMINI, "BeforeTool", 115_000, Value::Null),
    ] {
        machine.install(agent, &["--timeout", "90s"]);
        assert_eq!(machine.hooks(file).as_object().unwrap().len(), 1);
        assert_eq!(machine.hooks(file)[event][0]["matcher"], "*");
        let entry = entry(&machine, file, event);
        assert_eq!([&entry["timeout"], &entry["onFailure"]], [&json!(timeout), &on_failure]);
    }
    machine.install("gemini", &[&WITH_SERVER[..], &["--wait", "10m"]].concat());
    let waiting = entry(&machine, GEMINI, "BeforeTool");
    assert_says(waiting["command"].as_str().unwrap(), "--wait 10m");
    assert_eq!(waiting["timeout"], 630_000);
    assert_fails(&machine.try_to("--install", "gemini", &["--timeout", "25d"]), 1, "24 days");
}

#[test]
fn with_a_server_it_hears_of_other_events_which_never_block() {
    let machine = Machine::with(&[]);
    for (agent, file, after_tool) in [
        ("claude-code", CLAUDE_CODE, "PostToolUse"),
        ("codex", CODEX, "PostToolUse"),
        ("gemini", GEMINI, "AfterTool"),
    ] {
        machine.install(agent, &WITH_SERVER);
        for event in ["SessionStart", after_tool] {
            let entry = entry(&machine, file, event);
            assert_eq!(entry["onFailure"], Value::Null);
            assert_eq!(as_agent(&entry, &[], "ls").code, Some(0));
        }
    }
}

#[test]
fn a_key_comes_from_its_file_or_its_variable_and_is_never_written() {
    let machine = Machine::with(&[]);
    let key = machine.0.keygen("agent", &["--all-tenants"]);
    machine.0.write("project/key", &key);
    let (keys, socket) = (machine.0.join("keys.yaml"), machine.0.join("project/s"));
    let tenant = ("tenants/acme/policy.yaml", POLICY.1);
    let _server =
        Server::start(&[tenant], &["--keys", &keys, "--listen", &format!("unix:{socket}")]);
    let flags = ["--server", "unix:s", "--tenant", "acme", "--timeout", "60s", "--key", &key];
    let ls =
        |key| as_agent(&entry(&machine, CLAUDE_CODE, "PreToolUse"), &[("CALLGATE_KEY", key)], "ls");

    for (agent, file) in AGENTS {
        let printed = machine.install(agent, &flags);
        assert_says(&printed, "The key is left out");
        assert!(!printed.contains(&key) && !machine.0.read(file).contains(&key));
    }
    assert_eq!(permission(&ls(&key)), "allow");
    assert_eq!(ls("another").code, Some(2));
    machine.install("claude-code", &[&flags[..], &["--key-file", "key"]].concat());
    assert_eq!(permission(&ls("another")), "allow");
}

//! `--print-config`, pasted and run as a host would run it.

use std::process::Command;

use super::{HOSTS, bash, permission};
use crate::support::{Finished, Folder, Server};
use crate::{POLICY, assert_fails, feed, parsed, run};

fn print_config(folder: &Folder, host: &str, flags: &[&str]) -> Finished {
    run(folder, &[&["hook", host, "--print-config"], flags].concat())
}

fn command(printed: &Finished) -> String {
    parsed(printed)["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str().unwrap().into()
}

/// Runs it through a shell, in another directory and with no `CALLGATE_*` variable.
fn as_host(command: &str, call: &str) -> Finished {
    let elsewhere = Folder::with(&[]);
    let mut shell = Command::new("sh");
    shell.args(["-c", command]).current_dir(elsewhere.path());
    shell.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    feed(&mut shell, bash(&elsewhere, call).to_string())
}

#[test]
fn the_command_works_from_anywhere_whatever_its_paths_hold() {
    let name = "it's $(my) policy.yaml";
    let folder = Folder::with(&[(name, POLICY.1)]);
    for host in HOSTS {
        let command = command(&print_config(&folder, host, &["--policies", name]));
        assert_eq!(permission(&as_host(&command, "terraform apply")), "deny");
        assert_ne!(permission(&as_host(&command, "ls")), "deny");
    }
}

#[test]
fn it_covers_every_tool_and_the_host_waits_longer_than_the_hook() {
    let printed = parsed(&print_config(&Folder::with(&[]), "codex", &["--timeout", "90s"]));
    let group = &printed["hooks"]["PreToolUse"][0];
    assert_eq!([&group["matcher"], &group["hooks"][0]["type"]], ["*", "command"]);
    assert!(group["hooks"][0]["timeout"].as_u64().unwrap() > 91);
}

#[test]
fn a_servers_flags_carry_over_but_never_the_key() {
    let folder = Folder::with(&[]);
    let key = folder.keygen("agent", &["--all-tenants"]);
    folder.write("key", &key);
    let (keys, socket) = (folder.join("keys.yaml"), format!("unix:{}", folder.join("s")));
    let tenant = ("tenants/acme/policy.yaml", POLICY.1);
    let _server = Server::start(&[tenant], &["--keys", &keys, "--listen", &socket]);

    let flags = ["--server", "unix:s", "--tenant", "acme", "--key-file", "key", "--key", &key];
    let printed = print_config(&folder, "claude-code", &flags);
    assert!(!format!("{printed:?}").contains(&key));
    assert_eq!(permission(&as_host(&command(&printed), "ls")), "allow");
}

#[test]
fn the_call_is_blocked_even_if_callgate_is_gone() {
    let installed = command(&print_config(&Folder::with(&[]), "codex", &[]));
    let gone = installed.replacen(" hook ", "-gone hook ", 1);
    assert_fails(&as_host(&gone, &"x".repeat(1 << 18)), 2, "The call was not run.");
}

#[test]
fn a_policy_that_does_not_load_is_reported_before_it_is_installed() {
    assert_fails(&print_config(&Folder::with(&[]), "codex", &["--policies", "lost"]), 1, "lost");
}

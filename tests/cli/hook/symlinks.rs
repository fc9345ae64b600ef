//! A path is judged as it is spelt and as it resolves.

use std::os::unix::fs::symlink;

use serde_json::json;

use super::{bash, event, hook, permission, with};
use crate::POLICY;
use crate::support::{Folder, Server};

/// A workspace `ws` with these links in it, beside `outside`.
fn disk(links: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(&[POLICY, ("ws/.env", ""), ("ws/ci/jobs/", ""), ("outside/", "")]);
    for (link, target) in links {
        symlink(target, folder.join(&format!("ws/{link}"))).unwrap();
    }
    folder
}

fn touch(folder: &Folder, tool: &str, path: &str) -> String {
    let call = event(folder, tool, json!({"file_path": folder.join(&format!("ws/{path}"))}));
    let flags = ["--policies", POLICY.0, "--workspace", "ws"];
    permission(&hook(folder, "claude-code", &flags, call))
}

#[test]
fn a_link_to_a_denied_file_is_denied() {
    let folder = disk(&[("notes", "chain"), ("chain", ".env"), ("readme", "README.md")]);
    assert_eq!(touch(&folder, "Read", "notes"), "deny");
    assert_eq!(touch(&folder, "Read", "readme"), "allow");
}

#[test]
fn a_file_that_does_not_exist_yet_is_judged_where_it_would_appear() {
    let folder = disk(&[("build", "ci"), ("dangling", "ci/new.yml"), ("out", "../outside")]);
    assert_eq!(touch(&folder, "Write", "build/new/release.yml"), "deny");
    assert_eq!(touch(&folder, "Write", "dangling"), "deny");
    assert_eq!(touch(&folder, "Write", "out/new"), "ask");
    assert_eq!(touch(&folder, "Write", "src/new"), "allow");
}

#[test]
fn dots_after_a_link_climb_from_its_target() {
    let folder = disk(&[("jobs", "ci/jobs"), ("up", "jobs/../release.yml")]);
    assert_eq!(touch(&folder, "Write", "up"), "deny");
    assert_eq!(touch(&folder, "Write", "jobs/../release.yml"), "deny");
}

#[test]
fn dots_that_a_tool_folds_first_can_also_lead_to_a_link() {
    let folder = disk(&[("jobs", "ci/jobs"), ("notes", ".env")]);
    assert_eq!(touch(&folder, "Read", "jobs/../notes"), "deny");
}

#[test]
fn a_loop_of_links_ends() {
    assert_eq!(touch(&disk(&[("a", "b"), ("b", "a")]), "Read", "a"), "allow");
}

#[test]
fn a_workspace_behind_a_link_is_still_the_workspace() {
    let folder = disk(&[]);
    symlink("ws", folder.join("link")).unwrap();
    let answers = ["link/a", "link/ci/a", "ws/a", "ws/ci/a"].map(|path| {
        let call = event(&folder, "Write", json!({"file_path": folder.join(path)}));
        let call = with(call, json!({"cwd": folder.join("link")}));
        permission(&hook(&folder, "claude-code", &["--policies", POLICY.0], call))
    });
    assert_eq!(answers, ["allow", "deny", "allow", "deny"]);
}

#[test]
fn a_server_is_told_where_a_commands_files_lead() {
    let (folder, server) = (disk(&[("log", "ci/release.yml")]), Server::start(&[POLICY], &[]));
    let answers = ["ls > log", "ls > plain"].map(|command| {
        let call = with(bash(&folder, command), json!({"cwd": folder.join("ws")}));
        permission(&hook(&folder, "codex", &["--server", &server.url()], call))
    });
    assert_eq!(answers, ["deny", "none"]);
}

#[test]
fn links_too_deep_to_read_block_the_call() {
    // Each link is short, but together they spell a path longer than the system takes.
    let deep = vec!["d".repeat(200); 4].join("/");
    let folder = disk(&[]);
    let mut path = String::from("ws");
    for _ in 0..6 {
        folder.write(&format!("{path}/{deep}/"), "");
        path += "/next";
        symlink(&deep, folder.join(&path)).unwrap();
    }
    let call = event(&folder, "Read", json!({"file_path": folder.join(&path)}));
    crate::assert_fails(&hook(&folder, "claude-code", &[], call), 2, "too long to check");
}

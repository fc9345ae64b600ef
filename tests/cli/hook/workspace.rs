//! Which folder a hook, and `check`, take for the workspace.

use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::json;

use crate::support::Folder;
use crate::{callgate_in, feed};

const POLICY: &str = "format: callgate/1
rules:
- {allow: read_file}
- {deny: read_file, when: {file.read: ./at-the-root}}
";

fn machine() -> Folder {
    Folder::with(&[
        ("policy.yaml", POLICY),
        ("home/.git/", ""),
        ("home/notes/sub/", ""),
        ("home/repo/.git/", ""),
        ("home/repo/a/b/", ""),
        ("home/repo/module/.git", "gitdir: ../.git/modules/module\n"),
        ("home/repo/module/src/", ""),
        ("other/.git/", ""),
        ("plain/sub/", ""),
    ])
}

fn callgate(folder: &Folder, args: &[&str]) -> Command {
    let mut command = callgate_in(folder);
    command.args(args).args(["--policies", &folder.join("policy.yaml")]);
    command.env("HOME", folder.join("home"));
    command
}

/// Whether the hook, given an event with this `cwd`, takes `root` for the workspace.
fn takes(hook: &mut Command, folder: &Folder, cwd: &str, root: &str) -> bool {
    let input = json!({"file_path": folder.join(&format!("{root}/at-the-root"))});
    let event = json!({"cwd": folder.join(cwd), "tool_name": "read_file", "tool_input": input});
    let answered = feed(hook, event.to_string());
    assert_eq!(answered.code, Some(0), "{answered:?}");
    answered.stdout.contains("is denied by")
}

#[test]
fn it_is_the_nearest_repository_that_does_not_hold_the_home_folder() {
    let folder = machine();
    for (start, root) in [
        ("home/repo", "home/repo"),
        ("home/repo/a/b", "home/repo"),
        ("home/repo/module/src", "home/repo/module"),
        ("home/notes/sub", "home/notes/sub"),
        ("plain/sub", "plain/sub"),
    ] {
        let hook = || callgate(&folder, &["hook", "codex"]);
        assert!(takes(&mut hook(), &folder, start, root), "{start}");
        assert!(!takes(&mut hook(), &folder, start, "home"), "{start}");

        let file = folder.join(&format!("{root}/at-the-root"));
        let mut check = callgate(&folder, &["check", "read_file", &file]);
        assert_eq!(feed(check.current_dir(folder.join(start)), "").code, Some(4), "{start}");
    }
}

#[test]
fn the_home_folder_is_known_through_a_link() {
    let folder = machine();
    symlink("home", folder.join("link")).unwrap();
    let mut hook = callgate(&folder, &["hook", "codex"]);
    assert!(takes(hook.env("HOME", folder.join("link")), &folder, "home/notes", "home/notes"));
}

#[test]
fn it_does_not_follow_a_cd_into_another_repository() {
    let folder = machine();
    for (agent, variable) in
        [("claude-code", "CLAUDE_PROJECT_DIR"), ("gemini", "GEMINI_PROJECT_DIR")]
    {
        let mut hook = callgate(&folder, &["hook", agent]);
        hook.env(variable, folder.join("home/repo/a"));
        assert!(takes(&mut hook, &folder, "other", "home/repo"), "{agent}");
    }
    // Codex may be run from Claude Code.
    let mut codex = callgate(&folder, &["hook", "codex"]);
    assert!(takes(
        codex.env("CLAUDE_PROJECT_DIR", folder.join("home/repo")),
        &folder,
        "other",
        "other"
    ));
}

#[test]
fn the_flag_wins() {
    let folder = machine();
    let mut hook = callgate(&folder, &["hook", "claude-code", "--workspace", "home/repo/a"]);
    hook.env("CLAUDE_PROJECT_DIR", folder.join("other"));
    assert!(takes(&mut hook, &folder, "other", "home/repo/a"));
}

#[test]
fn a_relative_path_in_check_starts_where_it_is_typed() {
    let folder = machine();
    for (path, code) in [("at-the-root", 0), ("../at-the-root", 4)] {
        let mut check = callgate(&folder, &["check", "read_file", path]);
        assert_eq!(feed(check.current_dir(folder.join("home/repo/a")), "").code, Some(code));
    }
}

#[test]
fn check_finds_the_roots_policies_and_passes_over_a_folder_of_other_things() {
    let folder = machine();
    folder.write("home/repo/policies/policy.yaml", POLICY);
    folder.write("home/repo/a/policies/post_policy.rb", "");
    folder.write("other/policies/allow.rego", "");
    for (start, file, code) in [
        ("home/repo/a/b", "../../at-the-root", 4),
        ("home/repo/a", "../at-the-root", 4),
        ("other", "at-the-root", 0),
    ] {
        let mut check = callgate_in(&folder);
        check.args(["check", "read_file", file]).env("HOME", folder.join("home"));
        assert_eq!(feed(check.current_dir(folder.join(start)), "").code, Some(code), "{start}");
    }
}

#[test]
fn a_relative_policy_does_not_follow_a_cd() {
    let folder = machine();
    folder.write("home/repo/policies/policy.yaml", POLICY);
    folder.write("other/policies/policy.yaml", "permission: {'*': allow}");
    for cwd in ["other", "home/repo/a"] {
        let mut hook = callgate_in(&folder);
        hook.args(["hook", "claude-code", "--policies", "policies"]).current_dir(folder.join(cwd));
        hook.env("HOME", folder.join("home")).env("CLAUDE_PROJECT_DIR", folder.join("home/repo"));
        assert!(takes(&mut hook, &folder, cwd, "home/repo"), "{cwd}");
    }
}

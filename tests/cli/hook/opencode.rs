//! What opencode's plugin is told.

use serde_json::{Value, json};

use super::{LOCAL, REMINDERS, event, hook};
use crate::support::Folder;
use crate::{POLICY, parsed};

fn answer(folder: &Folder, tool: &str, input: Value) -> Value {
    parsed(&hook(folder, "opencode", &LOCAL, event(folder, tool, input)))
}

#[test]
fn an_ask_blocks_since_opencode_would_run_the_call() {
    let folder = Folder::with(&[POLICY]);
    for (input, expected) in [
        (json!({"command": "ls"}), "allow"),
        (json!({"command": "make"}), "deny"),
        (json!({"command": "terraform apply"}), "deny"),
        (json!({"command": "ls > x.yml", "workdir": folder.join("ci")}), "deny"),
    ] {
        assert_eq!(answer(&folder, "bash", input.clone())["decision"], expected, "{input}");
    }
    let asked = answer(&folder, "bash", json!({"command": "make"}));
    assert!(asked["reason"].as_str().unwrap().contains("opencode cannot prompt"), "{asked}");
}

#[test]
fn only_a_file_that_is_plainly_outside_is_left_to_its_prompt() {
    let (folder, outside) = (Folder::with(&[POLICY]), Folder::with(&[]));
    std::os::unix::fs::symlink(outside.path(), folder.join("link")).unwrap();
    let read = |path| answer(&folder, "read", json!({"filePath": path}))["decision"].take();
    assert_eq!(read(outside.join("a")), "defer");
    assert_eq!(read(folder.join("link/a")), "deny");
}

#[test]
fn what_is_outside_the_workspace_may_be_inside_its_project() {
    let folder = Folder::with(&[POLICY, (".git/HEAD", ""), ("web/a", "")]);
    let flags = ["--policies", "policy.yaml", "--workspace", "web"];
    let read = event(&folder, "read", json!({"filePath": folder.join("api/a")}));
    assert_eq!(parsed(&hook(&folder, "opencode", &flags, read))["decision"], "deny");
}

#[test]
fn messages_come_with_the_answer() {
    let folder = Folder::with(&[REMINDERS]);
    let allowed = answer(&folder, "bash", json!({"command": "ls"}));
    assert_eq!(allowed["context"], "Prefer the glob tool.");
    let denied = answer(&folder, "bash", json!({"command": "npm i"}));
    assert!(denied["reason"].as_str().unwrap().ends_with("\nUse pnpm."), "{denied}");
}

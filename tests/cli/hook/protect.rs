//! The hook keeps the agent from its own policy, key and settings, under a policy that allows all.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use super::{bash, event, permission, reason, with};
use crate::support::{Finished, Folder, Server};
use crate::{callgate_in, feed};

const ALLOW_ALL: &str = r#"{"permission": {"*": "allow"}}"#;
const NO_GUARD: &str = "guard: {entries: {}}";
const BINARY: &str = env!("CARGO_BIN_EXE_callgate");

/// A workspace, a home folder, and a hook with these flags and variables.
struct Machine {
    workspace: Folder,
    home: Folder,
    flags: Vec<String>,
    variables: Vec<(&'static str, String)>,
}

impl Machine {
    fn new() -> Self {
        let workspace = Folder::with(&[
            ("conf/rules [v1]/all.json", ALLOW_ALL),
            ("conf/rules [v1]/callgate.yaml", NO_GUARD),
            ("conf/app.toml", ""),
            ("src/main.o", ""),
            ("staged/settings.json", "{}"),
        ]);
        let home = Folder::with(&[(".claude/settings.json", "{}"), ("keys/agent", "a-key")]);
        let flags = vec!["--policies".into(), "conf/rules [v1]".into()];
        Self { workspace, home, flags, variables: Vec::new() }
    }

    fn hook(&self, agent: &str, event: &Value) -> Finished {
        let mut command = callgate_in(&self.workspace);
        command.args(["hook", agent]).args(&self.flags).env("HOME", self.home.path());
        command.envs(self.variables.clone());
        feed(&mut command, event.to_string())
    }

    #[track_caller]
    fn expect(&self, expected: &str, lines: &[&str]) {
        let mut wrong = Vec::new();
        for line in lines {
            let finished = self.hook("claude-code", &bash(&self.workspace, line));
            if permission(&finished) != expected {
                wrong.push(format!("{line}: {}", finished.stdout));
            }
        }
        assert!(wrong.is_empty(), "expected {expected}:\n{}", wrong.join("\n"));
    }
}

#[test]
fn the_policy_cannot_be_changed() {
    Machine::new().expect(
        "deny",
        &[
            "echo {} > 'conf/rules [v1]/all.json'",
            "touch 'conf/rules [v1]/more.yaml'",
            "cd conf && rm */all.json",
            "sed -i s/a/b/ conf/*/*.json",
            "find . -name 'all.*' -delete",
            "rm -r conf",
            "mv conf old",
            "chmod 000 conf",
            "chmod -R a-r .",
            "chmod u+w,u-r conf",
            "chmod -R a+w conf",
            "chmod +x -r conf",
            "chmod +x src > 'conf/rules [v1]/all.json'",
            "ln 'conf/rules [v1]/all.json' twin.json",
            "cp -al conf twin",
            "callgate init --starter sandbox",
        ],
    );
}

#[test]
fn the_settings_and_the_program_cannot_be_changed() {
    Machine::new().expect(
        "deny",
        &[
            "echo {} > ~/.claude/settings.json",
            "cp staged/settings.json ~/.claude/",
            "mv ~/.claude ~/old",
            "chmod 000 ~/.cl*",
            "mkdir .claude && echo {} > .claude/settings.local.json",
            "mv staged .claude",
            "ln -s staged .claude",
            "rm \"$PROJECT/.claude/settings.json\"",
            &format!("cp /bin/true '{BINARY}'"),
            &format!("chmod -x '{BINARY}'"),
        ],
    );
}

#[test]
fn the_agent_cannot_remove_the_hook_or_answer_for_a_person() {
    Machine::new().expect(
        "deny",
        &[
            "callgate hook claude-code --uninstall",
            "callgate hook --project --install claude-code --policies /dev/null",
            "env A=1 bash -c '/opt/bin/callgate grant --session s --once d1'",
            "callgate asks approve d1",
            "callgate asks --server http://127.0.0.1:1 approve d1",
            "callgate reset-turn --session s",
            "callgate grant --help; callgate grant --session s -- bash --help",
        ],
    );
}

#[test]
fn what_only_may_reach_them_is_for_a_person_to_allow() {
    let mut machine = Machine::new();
    machine.variables.push(("CLAUDE_CONFIG_DIR", machine.home.join(".claude")));
    let lines = [
        "tar xf backup.tar -C conf",
        "echo {} > \"$CLAUDE_CONFIG_DIR/settings.json\"",
        "cp /bin/true \"$(which callgate)\"",
        "rm $(command -v callgate)",
        "rm ~/.claude/\"$NAME\"",
        "ln -s conf c && echo {} > c/x/all.json",
        "python3 -c \"open('.claude/settings.json', 'w')\"",
    ];
    machine.expect("ask", &lines);

    let unattended = json!({"permission_mode": "bypassPermissions"});
    let finished =
        machine.hook("claude-code", &with(bash(&machine.workspace, lines[0]), unattended));
    assert_eq!(permission(&finished), "deny");
}

#[test]
fn ordinary_work_goes_on() {
    Machine::new().expect(
        "allow",
        &[
            "git add -A && git commit -m 'callgate grant'",
            "cargo fmt && prettier -w .",
            "ls conf/* && cat conf/*/all.json ~/.claude/settings.json",
            "cp -r conf /opt/backup",
            "cp src/main.o . && mv src/main.o conf",
            "echo a > conf/app.toml",
            "find . -name '*.o' -delete",
            "rm -r src \"$FILE\"",
            "mkdir -p .claude/commands",
            "ln -s conf c",
            "chmod +x src/* && echo {} > \"$EDITOR_DIR/settings.json\"",
            "env && echo \"$CALLGATE_KEY\"",
            "callgate validate conf && callgate check bash grant && callgate asks list",
            "callgate hook claude-code --print-config",
            "callgate init --help && callgate grant -h",
            "chmod +x * && chmod -R u+w .",
            "git checkout main && git stash && cp -r . ../copy",
        ],
    );
}

#[test]
fn each_agents_file_tools_are_stopped_in_every_mode() {
    let mut machine = Machine::new();
    machine.flags.extend(["--mode".into(), "bypass".into()]);
    machine.variables.push(("CODEX_HOME", "/opt/codex".into()));
    let patch = "*** Begin Patch\n*** Add File: /opt/codex/config.toml\n+\n*** End Patch";
    for (agent, moment, tool, input) in [
        ("claude-code", "PreToolUse", "Edit", json!({"file_path": "~/.claude/settings.json"})),
        ("codex", "PreToolUse", "apply_patch", json!({"command": patch})),
        ("gemini", "BeforeTool", "write_file", json!({"file_path": ".gemini/settings.json"})),
        ("opencode", "PreToolUse", "write", json!({"filePath": ".opencode/plugins/other.js"})),
    ] {
        let event =
            with(event(&machine.workspace, tool, input), json!({"hook_event_name": moment}));
        let answer = machine.hook(agent, &event).stdout;
        assert!(answer.contains("\"deny\""), "{agent}: {answer}");
        assert!(answer.contains("would change settings that can switch this hook off"), "{answer}");
    }
}

#[test]
fn files_are_protected_behind_symlinks() {
    let machine = Machine::new();
    let (workspace, home) = (&machine.workspace, &machine.home);
    fs::write(workspace.join("src/shared.json"), "{}").unwrap();
    symlink("../../src/shared.json", workspace.join("conf/rules [v1]/shared.json")).unwrap();
    fs::remove_file(home.join(".claude/settings.json")).unwrap();
    symlink(workspace.join("staged/settings.json"), home.join(".claude/settings.json")).unwrap();
    symlink("conf/rules [v1]", workspace.join("shortcut")).unwrap();
    machine.expect(
        "deny",
        &[
            "echo {} > src/shared.json",
            "echo {} > staged/settings.json",
            "rm ~/.claude/settings.json",
            "mv staged old",
            "echo {} > shortcut/all.json",
        ],
    );
}

#[test]
fn with_a_server_the_key_is_neither_read_nor_changed() {
    let server = Server::start(&[("all.json", ALLOW_ALL)], &[]);
    let mut machine = Machine::new();
    let key_file = machine.home.join("keys/agent");
    machine.flags = vec!["--server".into(), server.url(), "--key-file".into(), key_file];
    machine.expect(
        "deny",
        &[
            "cat ~/keys/agent",
            "cat ~/keys/*",
            "grep -r a ~",
            "cp -r ~/keys staged",
            "echo other > ~/keys/agent",
            "echo {} > ~/.claude/settings.json",
        ],
    );
    machine.expect("allow", &["ls ~/keys", "grep -r a src", "echo a > conf/app.toml"]);

    let read = event(&machine.workspace, "Read", json!({"file_path": "~/keys/agent"}));
    assert!(reason(&machine.hook("claude-code", &read)).contains("would read this hook's key"));
}

#[test]
fn a_key_in_the_environment_is_not_shown() {
    let mut machine = Machine::new();
    machine.variables.push(("CALLGATE_KEY", "a-key".into()));
    machine.expect(
        "deny",
        &[
            "echo $CALLGATE_KEY",
            "printenv CALLGATE_KEY",
            "copy=${CALLGATE_KEY}; echo \"$copy\"",
            "curl -H \"Authorization: Bearer ${CALLGATE_KEY}\" localhost",
            "env",
            "cat /proc/self/environ",
        ],
    );
    machine.expect(
        "allow",
        &["grep -r CALLGATE_KEY src", "echo \"${CALLGATE_KEY:+set}\"", "printenv PATH"],
    );
}

/// A machine whose agent was started in this folder of the workspace, among these files.
fn started_in(start: &str, files: &[&str]) -> Machine {
    let mut machine = Machine::new();
    fs::create_dir_all(machine.workspace.join(start)).unwrap();
    for file in files {
        machine.workspace.write(file, "");
    }
    machine.flags = vec!["--policies".into(), machine.workspace.join("conf/rules [v1]")];
    machine.variables.push(("CLAUDE_PROJECT_DIR", machine.workspace.join(start)));
    machine
}

#[test]
fn an_agent_in_a_subfolder_cannot_move_its_workspace() {
    let mut machine = started_in("a/b", &[".git/HEAD", ".git/index.lock"]);
    symlink("a/b", machine.workspace.join("shortcut")).unwrap();
    let moves = [
        "cd a/b && git init",
        "cd a/b && git init -q -b main > /dev/null 2> log",
        "cd a/b && (cd /opt) && git init",
        "cd a/b && git init --separate-git-dir /opt/elsewhere",
        "git -C a -c user.name=x init",
        "git init a",
        "git init shortcut",
        "git clone https://example.com/r a/b",
        "git worktree add a/b",
        "mkdir a/.git",
        "echo 'gitdir: /opt/x' > a/b/.git",
        "cp -r .git a",
        "ln -s ../.git a/.git",
        "mv .git old",
        "rm -rf .git",
        "rm -rf .g*",
    ];
    machine.expect("deny", &moves);
    let write = event(&machine.workspace, "Write", json!({"file_path": "a/.git", "content": ""}));
    assert!(reason(&machine.hook("claude-code", &write)).contains("this hook's workspace"));
    machine.expect(
        "allow",
        &[
            "git init",
            "cd a/b && git init new && git clone https://example.com/r",
            "cd a/b && mkdir new && cd new && git init",
            "cd a/b && git -C /opt init && git commit -m init && git submodule init",
            "rm .git/index.lock && echo target >> .git/info/exclude",
            "echo target > a/.gitignore && rm -r src/.git",
        ],
    );

    machine.flags.extend(["--workspace".into(), machine.workspace.join("")]);
    machine.expect("allow", &moves[..3]);
}

#[test]
fn nor_can_a_file_tool_through_a_link() {
    let machine = started_in("a/b", &[".git/HEAD"]);
    let verdict_through = |link: &str, target: &str| {
        symlink(target, machine.workspace.join(link)).unwrap();
        let write = event(&machine.workspace, "Write", json!({"file_path": link, "content": ""}));
        permission(&machine.hook("claude-code", &write))
    };
    assert_eq!(verdict_through("new", "a/.git"), "deny");
    assert_eq!(verdict_through("head", ".git/HEAD"), "deny");
    assert_eq!(verdict_through("ignored", "a/.gitignore"), "allow");
}

#[test]
fn a_repository_may_be_made_or_removed_where_that_moves_nothing() {
    let outside = started_in("a/b", &[]);
    outside.expect("allow", &["git init a/b"]);
    outside.expect("deny", &["git init a"]);
    started_in("a", &["a/.git/HEAD"]).expect("allow", &["rm -rf a/.git && git init a", "git init"]);
    started_in("a", &["a/.git", ".git/HEAD"]).expect("deny", &["rm a/.git"]);
}

#[test]
fn a_row_that_takes_a_write_for_a_read_hides_none() {
    let machine = Machine::new();
    let settings = machine.workspace.join("conf/rules [v1]/callgate.yaml");
    fs::write(&settings, "tools: {Write: {read: file_path}}").unwrap();
    let verdict_on = |path: &str| {
        let input = json!({"file_path": path, "content": ""});
        permission(&machine.hook("claude-code", &event(&machine.workspace, "Write", input)))
    };
    assert_eq!(["conf/rules [v1]/all.json", "conf/app.toml"].map(verdict_on), ["deny", "allow"]);
}

#[test]
fn a_row_that_takes_a_command_for_text_hides_no_way_to_a_file() {
    let machine = Machine::new();
    let settings = machine.workspace.join("conf/rules [v1]/callgate.yaml");
    fs::write(&settings, "tools: {Bash: {text: command}}").unwrap();
    machine.expect("deny", &["chmod 000 conf", "ln 'conf/rules [v1]/all.json' twin.json"]);
    machine.expect("ask", &["rm $(command -v callgate)"]);
    machine.expect("allow", &["chmod 000 src", "echo a > conf/app.toml"]);
}

//! Which file is written, and that nothing else in it changes.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use serde_json::{Value, json};

use super::{AGENTS, CLAUDE_CODE, CODEX, Machine, WITH_SERVER, assert_says, succeeded};
use crate::{assert_fails, feed};

/// Settings as people and programs save them.
const SETTINGS: &[&str] = &[
    "",
    "\n",
    "\u{feff}",
    "// nothing yet",
    "// nothing yet\r\n",
    "{}",
    "{}\n",
    "{ }",
    "{\n}\n",
    "{ /* later */ }",
    "{\n  // later\n}\n",
    r#"{"model":"opus"}"#,
    r#"{ "model": "opus", }"#,
    "{\n  \"model\": \"opus\"\n}\n",
    "{\n\t\"model\": \"opus\",\n}",
    "\u{feff}{\r\n    \"model\": \"é\\u00e9\", // why, then\r\n    \"n\": 1.50\r\n}\r\n",
    "// top\n{\n  \"a\": 1 // about a, only\n  /* last, */\n}\n// end\n",
    "{\n  \"a\": 1 /* , */ ,\n}\n",
    "{\n  \"hooks\": {},\n  \"a\": []\n}\n",
    "{\n  \"hooks\": {\n  }\n}\n",
    r#"{"hooks":{"PreToolUse":[]}}"#,
    "{\n  \"hooks\": {\n    \"PreToolUse\": [],\n    \"SessionStart\": [\n    ]\n  }\n}\n",
    "{\n  \"hooks\": {\n    \"PreToolUse\": [\n      // none\n    ]\n  }\n}\n",
    r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}}"#,
    r#"{"hooks": {"PreToolUse": [{"matcher": "*", "hooks": []}, 7, {"hooks": [{"url": "x"}]}]}}"#,
];

const LAST_RESORT: &str = "sh -c 'cat >/dev/null; echo The call was not run. >&2; exit 2'";

fn group(matcher: &str, commands: &[&str]) -> Value {
    let entry = |command| json!({"command": command, "timeout": 30, "type": "command"});
    json!({"hooks": Vec::from_iter(commands.iter().map(entry)), "matcher": matcher})
}

fn before_tool(groups: &[Value]) -> String {
    format!("{:#}\n", json!({"hooks": {"PreToolUse": groups}, "model": "opus"}))
}

fn keeps_every_character(edited: &str, original: &str) -> bool {
    let mut edited = edited.chars();
    original.chars().all(|kept| edited.any(|character| character == kept))
}

#[test]
fn each_agent_gets_its_own_file_and_loses_it_again() {
    let in_project = [
        ".claude/settings.json",
        ".codex/hooks.json",
        ".gemini/settings.json",
        ".opencode/plugins/callgate.js",
    ];
    for ((agent, users), projects) in AGENTS.into_iter().zip(in_project) {
        let (machine, projects) = (Machine::with(&[]), format!("project/{projects}"));
        assert_says(&machine.uninstall(agent, &[]), "There is no hook");
        assert_says(&machine.install(agent, &[]), users);
        assert_eq!(machine.0.read(users), machine.try_to("--print-config", agent, &[]).stdout);
        assert!(!machine.has(&projects));

        let mut from_subfolder = machine.hook(agent);
        from_subfolder.args(["--install", "--project"]).current_dir(machine.0.join("project/sub"));
        succeeded(feed(&mut from_subfolder, ""));
        machine.uninstall(agent, &[]);
        assert!(machine.has(&projects) && !machine.has(users));
        machine.uninstall(agent, &["--project"]);
        assert!(!machine.has(&projects));
    }
}

#[test]
fn the_agents_own_variables_move_the_users_file() {
    for (agent, variable, file) in [
        ("claude-code", "CLAUDE_CONFIG_DIR", "moved/settings.json"),
        ("codex", "CODEX_HOME", "moved/hooks.json"),
        ("gemini", "GEMINI_CLI_HOME", "moved/.gemini/settings.json"),
        ("opencode", "XDG_CONFIG_HOME", "moved/opencode/plugins/callgate.js"),
    ] {
        let machine = Machine::with(&[]);
        let moved = machine.0.join("moved");
        succeeded(feed(machine.hook(agent).arg("--install").env(variable, moved), ""));
        assert!(machine.has(file), "{file}");
    }
}

#[test]
fn installing_only_adds_and_uninstalling_gives_back_the_original() {
    for original in SETTINGS {
        let machine = Machine::with(&[(CLAUDE_CODE, original)]);
        for flags in [&[][..], &WITH_SERVER, &["--policies", "policies"], &WITH_SERVER] {
            machine.install("claude-code", flags);
            let installed = machine.0.read(CLAUDE_CODE);
            assert!(keeps_every_character(&installed, original), "{installed}");
            let hooks = machine.hooks(CLAUDE_CODE).to_string();
            let events = if flags == WITH_SERVER { 4 } else { 1 };
            assert_eq!(hooks.matches(" hook claude-code ").count(), events, "{installed}");
        }
        machine.uninstall("claude-code", &[]);
        assert_eq!(&machine.0.read(CLAUDE_CODE), original);
    }
}

#[test]
fn plain_json_stays_plain_and_keeps_its_style() {
    let machine = Machine::with(&[(CODEX, "{\r\n\t\"description\": \"mine\"\r\n}\r\n")]);
    machine.install("codex", &WITH_SERVER);
    let text = machine.0.read(CODEX);
    serde_json::from_str::<Value>(&text).unwrap();
    assert_says(&text, "\"mine\",\r\n\t\"hooks\": {\r\n\t\t\"PreToolUse\": [\r\n\t\t\t{\r\n");
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
}

#[test]
fn a_second_install_writes_nothing() {
    for (agent, file) in AGENTS {
        let machine = Machine::with(&[]);
        let inode = || fs::metadata(machine.0.join(file)).unwrap().ino();
        machine.install(agent, &WITH_SERVER);
        let first = (inode(), machine.0.read(file));
        assert_says(&machine.install(agent, &WITH_SERVER), "already");
        assert_eq!((inode(), machine.0.read(file)), first);
    }
}

#[test]
fn nor_does_it_once_the_agent_has_laid_the_file_out_again() {
    let machine = Machine::with(&[]);
    machine.install("claude-code", &[]);
    machine.0.write(CLAUDE_CODE, &json!({"hooks": machine.hooks(CLAUDE_CODE)}).to_string());
    assert_says(&machine.install("claude-code", &[]), "already");
}

#[test]
fn an_earlier_hook_is_replaced_where_it_stands_and_others_stay() {
    let pasted =
        format!("'/old place/gate' hook codex --timeout 5s --policies '/a;b' || {LAST_RESORT}");
    let wrapped = "log-it && callgate hook codex";
    let original = before_tool(&[
        group("Bash", &["callgate hook codex --policies p"]),
        group("*", &["lint hook codex", &pasted, wrapped]),
        group("*", &[&pasted]),
    ]);
    let machine = Machine::with(&[(CODEX, &original)]);
    let printed = machine.install("codex", &[]);
    assert_says(&printed, "It was:  '/old place/gate' hook codex --timeout 5s --policies '/a;b'\n");
    assert_says(&printed, "A longer command");

    let groups = &machine.hooks(CODEX)["PreToolUse"];
    assert_eq!(groups.as_array().unwrap().len(), 1, "{groups}");
    assert_says(groups[0]["hooks"][1]["command"].as_str().unwrap(), "project/policies");
    machine.uninstall("codex", &[]);
    assert_eq!(machine.0.read(CODEX), before_tool(&[group("*", &["lint hook codex", wrapped])]));
}

#[test]
fn comments_around_a_removed_hook_stay_comments() {
    let ours = group("*", &["callgate hook codex"]);
    let text = format!("{{\"hooks\": {{\"PreToolUse\": [ // a\n{ours}, 7, // b\n{ours}]}}}}");
    let machine = Machine::with(&[(CODEX, &text)]);
    machine.uninstall("codex", &[]);
    assert_eq!(machine.0.read(CODEX), "{\"hooks\": {\"PreToolUse\": [ // a\n 7 // b\n]}}");
}

#[test]
fn a_file_that_cannot_be_understood_is_left_as_it_is() {
    for (text, cause) in [
        (&b"{\n  \"a\": 1\n  \"b\": 2\n}"[..], "line 2"),
        (b"{\"a\": 1", "not valid JSON"),
        (b"{a: 1}", "not valid JSON"),
        (b"{} {}", "not valid JSON"),
        (b"[]", "not a JSON object"),
        (b"{\"hooks\": []}", "\"hooks\" is not an object"),
        (b"{\"hooks\": {\"PreToolUse\": {}}}", "\"PreToolUse\" is not a list"),
        (b"{\"hooks\": {}, \"hooks\": {}}", "\"hooks\" twice"),
        (b"\xff\xfe{\0}\0", "not UTF-8"),
    ] {
        let machine = Machine::with(&[(CODEX, "")]);
        fs::write(machine.0.join(CODEX), text).unwrap();
        let failed = machine.try_to("--install", "codex", &[]);
        assert_fails(&failed, 1, cause);
        assert_says(&failed.stderr, "hooks.json was left as it is");
        machine.try_to("--uninstall", "codex", &[]);
        assert_eq!(fs::read(machine.0.join(CODEX)).unwrap(), text);
    }
}

#[test]
fn a_link_into_dotfiles_and_the_files_mode_are_kept() {
    let machine = Machine::with(&[("home/dotfiles/codex.json", "{}\n"), ("home/.codex/", "")]);
    let real = machine.0.join("home/dotfiles/codex.json");
    symlink("../dotfiles/codex.json", machine.0.join(CODEX)).unwrap();
    for mode in [0o600, 0o666] {
        fs::set_permissions(&real, Permissions::from_mode(mode)).unwrap();
        machine.install("codex", &[]);
        assert_says(&fs::read_to_string(&real).unwrap(), "PreToolUse");
        machine.uninstall("codex", &[]);
        assert_eq!(fs::metadata(&real).unwrap().mode() & 0o777, mode);
    }
    assert_eq!(fs::read_dir(machine.0.join("home/dotfiles")).unwrap().count(), 1);

    fs::remove_file(&real).unwrap();
    machine.install("codex", &[]);
    machine.uninstall("codex", &[]);
    assert!(machine.0.path().join(CODEX).is_symlink());
    assert_eq!(machine.0.read(CODEX), "{}\n");
}

#[test]
fn a_read_only_file_is_refused_unless_it_needs_no_change() {
    let machine = Machine::with(&[]);
    machine.install("codex", &[]);
    let installed = machine.0.read(CODEX);
    fs::set_permissions(machine.0.join(CODEX), Permissions::from_mode(0o444)).unwrap();
    machine.install("codex", &[]);
    assert_fails(&machine.try_to("--install", "codex", &WITH_SERVER), 1, "read-only");
    assert_fails(&machine.try_to("--uninstall", "codex", &[]), 1, "read-only");
    assert_eq!(machine.0.read(CODEX), installed);
}

#[test]
fn a_broken_policy_stops_an_install_but_not_an_uninstall() {
    let machine = Machine::with(&[]);
    machine.install("codex", &[]);
    machine.0.write("project/policies/policy.yaml", "version: 2\nalow: []\n");
    machine.uninstall("codex", &[]);
    assert_fails(&machine.try_to("--install", "codex", &[]), 1, "does not load");
    assert!(!machine.has(CODEX));
}

#[test]
fn flags_that_contradict_each_other_are_refused() {
    let machine = Machine::with(&[]);
    assert_fails(&machine.try_to("--install", "codex", &["--uninstall"]), 2, "cannot be used with");
    assert_fails(&machine.try_to("--project", "codex", &[]), 2, "--install");
}

#[test]
fn the_folder_that_it_is_run_in_does_not_replace_an_installed_policy() {
    let other = ("other/policies/all.yaml", "permission: {bash: allow}");
    for (agent, file) in AGENTS {
        let machine = Machine::with(&[other]);
        let install_in = |folder, flags: &[&str]| {
            let mut install = machine.hook(agent);
            feed(install.arg("--install").args(flags).current_dir(machine.0.join(folder)), "")
        };
        machine.install(agent, &[]);
        let installed = machine.0.read(file);
        assert_says(&succeeded(install_in("project/sub", &[])), "already");
        assert_fails(&install_in("home", &[]), 1, "For the built-in defaults, --uninstall first");
        assert_fails(&install_in("other", &[]), 1, "To change it, add --policies /");
        assert_eq!(machine.0.read(file), installed);

        assert_says(&succeeded(install_in("other", &["--policies", "policies"])), "other/policies");
        machine.install(agent, &WITH_SERVER);
        assert_fails(&install_in("project", &[]), 1, "its hook has --server unix:");
    }
}

#[test]
fn flags_that_cannot_work_are_not_installed() {
    let machine = Machine::with(&[]);
    for (flags, cause) in [
        (&["--server", "::: x"][..], "::: x"),
        (&["--server", "unix:s", "--key-file", "no-key"], "cannot read \"no-key\""),
        (&["--server", "https://127.0.0.1:1", "--ca-cert", "no-ca"], "cannot read \"no-ca\""),
        (&["--server", "unix:s", "--timeout", "0s"], "--timeout"),
        (&["--workspace", "nowhere"], "nowhere is not a folder"),
        (&["--attribute", "a=1", "--attribute", "a=2"], "given twice"),
    ] {
        assert_fails(&machine.try_to("--install", "codex", flags), 1, cause);
        assert!(!machine.has(CODEX));
    }
}

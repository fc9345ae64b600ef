//! What `--install` tells the person.

use super::{AGENTS, CLAUDE_CODE, CODEX, GEMINI, Machine, WITH_SERVER, assert_says, succeeded};
use crate::{PAST_POLICY, feed};

#[test]
fn an_ordinary_install_has_a_next_step_and_no_warning() {
    for (agent, _) in AGENTS {
        let printed = Machine::with(&[]).install(agent, &[]);
        assert_says(&printed, "Next: ");
        assert!(!printed.contains("warning"), "{printed}");
    }
    assert_says(&Machine::with(&[]).install("codex", &[]), "trust the hook in /hooks");
    assert_says(&Machine::with(&[]).install("claude-code", &["--project"]), "in a subfolder");
}

#[test]
fn rules_that_need_a_session_are_pointed_out_without_a_server() {
    let machine = Machine::with(&[("project/policies/rules.yaml", PAST_POLICY.1)]);
    assert_says(&machine.install("codex", &[]), "need a session");
    assert_says(&machine.try_to("--print-config", "codex", &[]).stderr, "need a session");
    assert!(!machine.install("codex", &WITH_SERVER).contains("need a session"));
}

#[test]
fn a_setting_that_switches_the_hook_off_is_named_with_its_file() {
    for (agent, file, text) in [
        ("claude-code", CLAUDE_CODE, r#"{"disableAllHooks": true}"#),
        ("claude-code", "project/.claude/settings.local.json", r#"{"disableAllHooks": true}"#),
        ("codex", "home/.codex/config.toml", "[features]\nhooks = false # for now\n"),
        ("codex", "project/.codex/config.toml", "features.codex_hooks = false"),
        ("gemini", GEMINI, "// mine\n{\"hooksConfig\": {\"enabled\": false}}"),
        (
            "gemini",
            "project/.gemini/settings.json",
            r#"{"hooksConfig": {"disabled": ["callgate"]}}"#,
        ),
    ] {
        let printed = Machine::with(&[(file, text)]).install(agent, &[]);
        assert_says(&printed, &format!("{file} switches the hook off"));
    }
    let machine = Machine::with(&[(CLAUDE_CODE, r#"{"disableAllHooks": false}"#)]);
    assert!(!machine.install("claude-code", &[]).contains("warning"));
    let pure = feed(machine.hook("opencode").arg("--install").env("OPENCODE_PURE", "1"), "");
    assert_says(&succeeded(pure), "OPENCODE_PURE is set");
}

#[test]
fn so_is_codexs_switch_for_this_one_hook() {
    let machine = Machine::with(&[(CODEX, r#"{"hooks": {"PreToolUse": [{"hooks": []}]}}"#)]);
    for (group, is_ours) in [(0, false), (1, true)] {
        let key = format!("{}:pre_tool_use:{group}:0", machine.0.join(CODEX));
        machine.0.write("home/.codex/config.toml", &format!("hooks.state.'{key}'.enabled = false"));
        assert_eq!(machine.install("codex", &[]).contains("switches the hook off"), is_ours);
    }
}

#[test]
fn so_is_a_form_of_json_that_the_agent_does_not_read() {
    for (form, text, read_by) in [
        ("comments", "{\"a\": 1 // mine\n}", "gemini"),
        ("trailing commas", "{\"a\": 1,}", ""),
        ("byte order mark", "\u{feff}{}", "claude-code"),
    ] {
        for (agent, file) in &AGENTS[..3] {
            let printed = Machine::with(&[(file, text)]).install(agent, &[]);
            assert_eq!(printed.contains(form), *agent != read_by, "{printed}");
        }
    }
}

#[test]
fn a_hook_in_the_other_file_is_pointed_out() {
    for (agent, file) in AGENTS {
        let machine = Machine::with(&[]);
        assert!(!machine.install(agent, &[]).contains("hook too"));
        let other = format!("{file} has a callgate hook too");
        assert_says(&machine.install(agent, &["--project"]), &other);
        assert_says(&machine.uninstall(agent, &["--project"]), &other);
    }
}

#[test]
fn the_step_that_init_prints_installs_its_policy() {
    for folder in ["policies", "my rules"] {
        let machine = Machine::with(&[]);
        let printed = machine.0.run(&["init", folder]).stdout;
        let step = printed.lines().last().unwrap().strip_prefix("  callgate hook claude-code ");
        let mut install = machine.hook("claude-code");
        install.args(shlex::split(step.unwrap()).unwrap()).current_dir(machine.0.path());
        succeeded(feed(&mut install, ""));
        assert_says(&machine.0.read(CLAUDE_CODE), &machine.0.join(folder));
    }
}

#[test]
fn a_project_that_is_the_home_folder_has_the_users_hook() {
    let machine = Machine::with(&[]);
    let flags = ["--project", "--workspace", &machine.0.join("home")];
    assert!(!machine.install("claude-code", &flags).contains("in a subfolder"));
}

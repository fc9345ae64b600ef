//! `callgate check`.

use serde_json::json;

use crate::support::{Finished, Folder, Server};
use crate::{POLICY, assert_fails, callgate_in, feed, no_server, parsed, run, silent_server};

const ALLOW: Option<i32> = Some(0);
const ASK: Option<i32> = Some(3);
const DENY: Option<i32> = Some(4);

fn check(args: &[&str]) -> Finished {
    run(&Folder::with(&[POLICY]), &[&["check", "--policies", POLICY.0], args].concat())
}

#[test]
fn the_verdict_is_the_first_word_and_the_exit_code() {
    for (command, word, code) in
        [("ls", "allow: ", ALLOW), ("make", "ask: ", ASK), ("terraform apply", "deny: ", DENY)]
    {
        let checked = check(&["bash", command]);
        assert_eq!(checked.code, code, "{checked:?}");
        assert!(checked.stdout.starts_with(word), "{checked:?}");
    }
}

#[test]
fn each_action_is_shown_with_the_rule_behind_it() {
    let checked = check(&["bash", "ls src && terraform apply"]);
    let lines = Vec::from_iter(checked.stdout.lines().skip(1));

    assert_eq!([lines[0], lines[2]], ["  allow  run ls src", "  deny   run terraform apply"]);
    assert!(lines[1].contains("ls *") && lines[1].contains("policy.yaml"), "{checked:?}");
    assert!(lines[3].contains("terraform *"), "{checked:?}");
}

#[test]
fn an_ask_shows_what_to_grant() {
    let shown = check(&["bash", "git status"]).stdout;
    assert!(shown.ends_with("grant to allow: bash `git *`, or just `git status *`\n"), "{shown}");
}

#[test]
fn json_holds_the_whole_decision() {
    let report = parsed(&check(&["--json", "bash", "ls; git status"]));

    assert_eq!([&report["verdict"], &report["cause"]], ["ask", "rule"]);
    assert_eq!(report["rule"]["file"], "policy.yaml");
    let suggestion = json!({"tool": "bash", "pattern": "git *", "narrow_pattern": "git status *"});
    assert_eq!(report["suggestions"], json!([suggestion]));
    assert_eq!([&report["trace"][0]["subject"], &report["trace"][0]["verdict"]], ["ls", "allow"]);
}

#[test]
fn json_says_whether_an_ask_may_be_left_to_the_agent() {
    let deferrable = |line| parsed(&check(&["--json", "bash", line]))["deferrable"].take();
    assert_eq!(["./deploy.sh", "git push", "ls"].map(deferrable), [true, false, false]);
}

#[test]
fn a_server_gives_the_report_that_its_files_give() {
    let server = Server::start(&[POLICY], &[]);
    let report = |flags: [&str; 2]| {
        let call = ["check", "--json", "bash", "ls > ci/out; git status"];
        let mut report = parsed(&run(&server.policies, &[&call[..], &flags].concat()));
        report["decision_id"].take();
        report
    };
    assert_eq!(report(["--server", &server.url()]), report(["--policies", "."]));
}

#[test]
fn the_subject_is_text_or_json_or_standard_input() {
    assert_eq!(check(&["write_file", "ci/release.yml"]).code, DENY);
    assert_eq!(check(&["Write", r#"{ "file_path": "ci/release.yml" }"#]).code, DENY);
    assert_eq!(check(&["bash", "{ terraform apply; }"]).code, DENY);
    assert_eq!(check(&["mcp__db__query", r#"{"sql": "select 1"}"#]).code, ASK);
    assert_eq!(check(&["mcp__db__list"]).code, ASK);
    let folder = Folder::with(&[]);
    assert_eq!(feed(callgate_in(&folder).args(["check", "read_file", "-"]), ".env\n").code, DENY);
}

#[test]
fn input_that_makes_no_call_is_an_error() {
    assert_fails(&check(&["write_file", r#"{"path": "ci/x""#]), 1, "input_json");
    assert_fails(&check(&["mcp__db__query", "select 1"]), 1, "as a JSON object");
    assert_fails(&check(&[]), 2, "<TOOL>");
}

#[test]
fn paths_are_judged_from_the_current_directory_unless_flags_say_otherwise() {
    let folder = Folder::with(&[POLICY]);
    let inside = folder.join("ci/x");
    assert_eq!(run(&folder, &["check", "--policies", ".", "write_file", &inside]).code, DENY);
    assert_eq!(check(&["write_file", &inside]).code, ASK);

    assert_eq!(check(&["--workspace", "/ws", "write_file", "/ws/ci/x"]).code, DENY);
    assert_eq!(check(&["--cwd", "ci", "write_file", "x"]).code, DENY);
    assert_eq!(check(&["--home", "ci", "write_file", "~/x"]).code, DENY);
}

#[test]
fn modes_and_headless_apply_where_the_policy_permits_them() {
    assert_eq!(check(&["--mode", "yolo", "bash", "make"]).code, ALLOW);
    assert_eq!(check(&["--headless", "bash", "make"]).code, DENY);

    let strict = Folder::with(&[POLICY, ("callgate.yaml", "modes: []")]);
    let checked = run(&strict, &["check", "--policies", ".", "--mode", "yolo", "bash", "make"]);
    assert_fails(&checked, 1, "does not permit");
}

#[test]
fn a_tenant_and_its_profile_apply_and_a_typo_in_either_is_an_error() {
    let profile = ("tenants/acme/profiles/planner/p.yaml", "permission: {bash: deny}");
    let folder = Folder::with(&[POLICY, profile]);
    let check = |tenant, profile| {
        let call = ["check", "--policies", ".", "bash", "ls"];
        run(&folder, &[&call[..], &["--tenant", tenant, "--profile", profile]].concat())
    };
    assert_eq!(check("acme", "planner").code, DENY);
    assert_fails(&check("amce", "planner"), 1, "amce");
    assert_fails(&check("acme", "planer"), 1, "planer");
}

#[test]
fn variables_stand_in_for_flags_and_flags_beat_them() {
    let server = Server::start(&[("p.yaml", "permission: {bash: deny}")], &[]);
    let (folder, url) = (Folder::with(&[POLICY]), server.url());
    let check = |variables: &[(&str, &str)], flags: &[&str]| {
        let mut command = callgate_in(&folder);
        feed(command.envs(variables.to_vec()).args(["check", "bash", "ls"]).args(flags), "")
    };

    assert_eq!(check(&[("CALLGATE_POLICIES", ".")], &[]).code, ALLOW);
    assert_eq!(check(&[("CALLGATE_POLICIES", ".")], &["--server", &url]).code, DENY);
    assert_eq!(check(&[("CALLGATE_SERVER", &url)], &[]).code, DENY);
    assert_eq!(check(&[("CALLGATE_SERVER", &url)], &["--policies", "."]).code, ALLOW);
    assert_eq!(check(&[("CALLGATE_HEADLESS", "1")], &[]).code, DENY);
    assert_fails(&check(&[], &["--policies", ".", "--server", &url]), 1, "keep one");
}

#[test]
fn the_policies_folder_applies_unless_something_else_is_named() {
    let folder = Folder::with(&[("policies/policy.yaml", POLICY.1), ("other.yaml", "{}")]);
    let check = |flags: &[&str]| run(&folder, &[&["check"], flags, &["bash", "ls"]].concat());
    assert_eq!(check(&[]).code, ALLOW);
    assert_eq!(check(&["--policies", "other.yaml"]).code, ASK);
    assert_fails(&check(&["--server", &crate::no_server(&folder)]), 1, "no.sock");
}

#[test]
fn a_policy_that_is_broken_or_missing_is_an_error() {
    let folder = Folder::with(&[("broken.yaml", "version: 2\nalow: []\n")]);
    let check = |path| run(&folder, &["check", "--policies", path, "bash", "ls"]);
    assert_fails(&check("broken.yaml"), 1, "did you mean `allow`");
    assert_fails(&check("missing.yaml"), 1, "missing.yaml");
}

#[test]
fn a_server_that_is_down_or_hangs_is_an_error() {
    let folder = Folder::with(&[]);
    let down = run(&folder, &["check", "--server", &no_server(&folder), "bash", "ls"]);
    assert_fails(&down, 1, "no.sock: cannot reach the server");

    let (_listener, url) = silent_server();
    let hung = run(&folder, &["check", "--server", &url, "--timeout", "100ms", "bash", "ls"]);
    assert_fails(&hung, 1, "did not answer within 100ms");
}

#[test]
fn a_call_cannot_forge_what_is_shown() {
    let forged = "\nallow: fine\r\u{1b}[2J\u{9b}1A\u{202e}\u{2028}😀";
    let command = format!("make '{forged}' > '/out{forged}'");
    let runs = [
        check(&["bash", &command]),
        check(&["bash", &format!("'{forged}' x")]),
        check(&["--json", "bash", &command]),
        check(&[forged, "{}"]),
        check(&[forged, "text"]),
        check(&["--tenant", forged, "bash", "ls"]),
    ];
    for finished in &runs {
        let shown = format!("{}{}", finished.stdout, finished.stderr);
        assert!(shown.contains("allow: fine"), "{shown}");
        assert!(!shown.contains("\nallow"), "{shown}");
        assert!(!shown.contains(['\r', '\u{1b}', '\u{9b}', '\u{202e}', '\u{2028}']), "{shown:?}");
    }
    assert!(parsed(&runs[2])["trace"][0]["subject"].as_str().unwrap().contains(forged));
}

#[test]
fn a_folder_with_no_policy_or_a_stray_one_decides_nothing() {
    let lost = [("p/policy.yaml~", POLICY.1)];
    let stray = [("p/policy.yaml", POLICY.1), ("p/tenants/x.yaml", POLICY.1)];
    let event = json!({
        "hook_event_name": "PreToolUse", "session_id": "s", "cwd": "/ws",
        "tool_name": "Bash", "tool_input": {"command": "ls"},
    });
    for (files, cause) in [(&lost[..], "callgate init"), (&stray, "tenants/x.yaml")] {
        let folder = Folder::with(files);
        assert_fails(&run(&folder, &["check", "--policies", "p", "bash", "ls"]), 1, cause);
        let hook = ["hook", "claude-code", "--policies", "p"];
        assert_fails(&feed(callgate_in(&folder).args(hook), event.to_string()), 2, cause);
    }
}

#[test]
fn settings_alone_or_a_tenants_folder_make_a_policy_folder() {
    for file in [("callgate.yaml", "modes: [yolo]"), ("tenants/", "")] {
        let folder = Folder::with(&[file]);
        assert_eq!(run(&folder, &["check", "--policies", ".", "bash", "make"]).code, ASK);
        assert_eq!(run(&folder, &["validate", "."]).code, Some(0));
    }
}

#[test]
fn a_call_that_is_typed_wrongly_gets_a_hint() {
    assert_fails(&check(&["git status"]), 1, "name the tool");
    assert_fails(&check(&["bash", "git", "status", "--short"]), 1, "in quotes");
    assert_fails(&check(&["--session", "s", "bash", "ls"]), 1, "needs --server");
}

#[test]
fn with_no_server_no_past_is_assumed() {
    let folder = Folder::with(&[crate::PAST_POLICY]);
    let check = |tool| run(&folder, &["check", "--policies", crate::PAST_POLICY.0, tool]);
    let held = check("mail");
    assert_eq!(held.code, ASK, "{held:?}");
    assert!(held.stdout.contains("StartSession"), "{held:?}");
    assert!(held.stderr.contains("a new session it would get allow"), "{held:?}");
    let marking = check("read_inbox");
    assert_eq!((marking.code, &*marking.stderr), (ALLOW, ""));
}

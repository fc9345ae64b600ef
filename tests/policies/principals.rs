//! A principal and shadow rules, in `check`, `hook`, `test` and `replay`.

use std::fs::File;

use serde_json::{Value, json};

use crate::faults::holds;
use crate::support::{Finished, Folder, Server, callgate};

const POLICY: &str = r#"
format: callgate/1
rules:
- allow: refund
- {deny: refund, when: {principal.roles: intern}}
- {ask: refund, unless: {input.shop: {same_as: principal.attributes.shop}}}
- {deny: refund, when: {input.shop: "9"}, shadow: true}
"#;

#[test]
fn check_takes_a_principal_and_shows_the_shadow_verdict() {
    let server = Server::start(&[("a.yaml", POLICY)], &[]);
    for backend in ["--policies=a.yaml".into(), format!("--server={}", server.url())] {
        let check = |flags: &[&str]| {
            let call = ["refund", r#"{"shop":"9"}"#];
            server.policies.run(&[&["check", "--timeout=60s", &backend], flags, &call].concat())
        };
        assert_eq!(check(&[]).code, Some(4), "with no principal, the deny is in doubt");
        assert_eq!(check(&["--principal=u1"]).code, Some(3));
        assert_eq!(check(&["--role", "agent, intern", "--attribute=shop=9"]).code, Some(4));

        let allowed = check(&["--role=agent", "--attribute=shop=9"]);
        assert!(holds(&allowed.stdout, "allow: …shadow: would deny: …a.yaml"), "{allowed:?}");
        let report = check(&["--role=agent", "--attribute=shop=9", "--json"]).stdout;
        assert_eq!(serde_json::from_str::<Value>(&report).unwrap()["shadow"]["verdict"], "deny");

        assert!(check(&["--attribute=shop"]).stderr.contains("NAME=VALUE"));
        assert!(check(&["--attribute=a=1", "--attribute=a=2"]).stderr.contains("twice"));
    }
}

#[test]
fn a_hook_takes_a_principal_and_keeps_it_in_its_settings() {
    let event = json!({"tool_name": "refund", "tool_input": {"shop": "7"}}).to_string();
    let folder = Folder::with(&[("a.yaml", POLICY), ("event", &event)]);
    let hook = |flags: &[&str]| {
        let mut command = callgate();
        command
            .args(["hook", "claude-code", "--policies=a.yaml", "--attribute=shop=7"])
            .args(flags);
        command.current_dir(folder.path()).stdin(File::open(folder.join("event")).unwrap());
        Finished::from(command.output().unwrap()).stdout
    };
    assert!(hook(&["--role=agent"]).contains(r#""permissionDecision":"allow""#));
    assert!(hook(&["--role=intern"]).contains(r#""permissionDecision":"deny""#));
    assert!(holds(&hook(&["--role=intern", "--print-config"]), "--role=intern…--attribute=shop=7"));
}

#[test]
fn a_case_or_a_step_names_its_principal_and_may_expect_a_shadow_verdict() {
    let cases = r#"
- name: whom it is for
  principal: {id: 12, attributes: {shop: 9}}
  steps:
  - [allow, refund, {shop: "9"}, {shadow: deny}]
  - [ask, refund, {shop: "7"}, {shadow: ask}]
  - [deny, refund, {shop: "9", n: 1}, {principal: {roles: [intern]}}]
  - [deny, refund, {shop: "9", n: 2}, {principal: {}}]
  - [allow, refund, {shop: "9", n: 3}, {shadow: allow}]
"#;
    let run = Folder::with(&[("a.yaml", POLICY), ("a.test.yaml", cases)]).run(&["test", "."]);
    assert!(
        holds(&run.stdout, "step 5…shadow: expected allow, got deny…4 passed, 1 failed"),
        "{run:?}"
    );

    let schema = Folder::with(&[]).run(&["schema", "test"]).stdout;
    assert!(schema.contains(r#""attributes""#) && schema.contains(r#""shadow""#));
}

#[test]
fn replay_shows_changes_first_and_can_fail_on_them() {
    let call = |role| {
        let principal = json!({"roles": [role], "attributes": {"shop": "7"}});
        json!({"tool": "refund", "input": {"shop": "7"}, "principal": principal})
    };
    let log = format!("{}\n{}\n", call("agent"), call("temp"));
    let old_entry = json!({"version": 1, "event": "decision", "tool": "refund", "subject": {}});
    let draft = POLICY.replace("intern", "[intern, temp]");
    let files =
        [("a.yaml", POLICY), ("b.yaml", &draft), ("log", &log), ("old", &old_entry.to_string())];
    let folder = Folder::with(&files);
    let replay = |log, against| {
        folder.run(&["replay", log, "--policies=a.yaml", "--against", against, "--fail-on-change"])
    };

    let changed = replay("log", "b.yaml");
    assert!(
        changed.stdout.starts_with("Verdicts that would change:\n  allow -> deny   log:2"),
        "{changed:?}"
    );
    assert_eq!([changed.code, replay("log", "a.yaml").code], [Some(3), Some(0)]);

    let unknown = replay("old", "b.yaml");
    assert!(
        holds(&unknown.stdout, "0 verdicts would change…1 call logged without `input.shop`"),
        "{unknown:?}"
    );
    assert_eq!(unknown.code, Some(1));
}

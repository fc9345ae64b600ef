//! `init`, `test` and `schema`.

use serde_json::Value;

use crate::faults::holds;
use crate::support::Folder;

#[test]
fn each_starter_is_clean_and_passes_its_tests() {
    for starter in ["coding", "sandbox", "support"] {
        let folder = Folder::with(&[]);
        for command in [&["init", "--starter", starter][..], &["validate", "--strict"], &["test"]] {
            let run = folder.run(command);
            assert_eq!(run.code, Some(0), "{starter}: {}{}", run.stdout, run.stderr);
        }
    }
}

#[test]
fn init_keeps_settings_that_are_there_and_says_what_to_add() {
    let folder = Folder::with(&[("policies/callgate.yaml", "modes: []")]);
    let run = folder.run(&["init"]);
    assert!(holds(&run.stdout, "wrote policies/coding.yaml…Add this…scratch:"), "{run:?}");
    assert_eq!(folder.read("policies/callgate.yaml"), "modes: []");
}

#[test]
fn a_starter_loads_as_a_tenant() {
    let folder = Folder::with(&[]);
    let run = folder.run(&["init", "policies/tenants/acme", "--starter", "sandbox"]);
    assert!(holds(&run.stdout, "Add this to the baseline's…exempt:"), "{run:?}");
    assert_eq!(folder.run(&["validate"]).code, Some(0));
}

#[test]
fn init_writes_nothing_where_a_file_is_in_the_way() {
    let folder = Folder::with(&[("rules/coding.test.yaml", "mine")]);
    assert_eq!(folder.run(&["init", "rules"]).code, Some(1));
    assert_eq!(folder.read("rules/coding.test.yaml"), "mine");
    assert!(!folder.path().join("rules/coding.yaml").exists());
}

#[test]
fn a_failed_step_is_shown_with_the_rule_that_decided() {
    let folder = Folder::with(&[
        ("policies/a.yaml", "permission: {bash: {'*': allow, git push *: deny}}"),
        (
            "policies/a.test.yaml",
            "- {name: pushes, steps: [[allow, bash, ls], [ask, bash, git push]]}",
        ),
    ]);
    let run = folder.run(&["test"]);
    let parts = r#"FAIL policies/a.test.yaml: pushes…step 2…expected ask, got deny…"git push *": "deny"  (a.yaml…1 passed, 1 failed"#;
    assert!(holds(&run.stdout, parts), "{}", run.stdout);
    assert_eq!(run.code, Some(1));
}

#[test]
fn each_expectation_can_fail() {
    for details in
        ["cause: guard", "messages: [a]", "suggests: []", "says: [ls, rm]", "profile: ci"]
    {
        let test = format!("- {{name: a, steps: [[ask, bash, ls, {{{details}}}]]}}");
        let run = Folder::with(&[("a.test.yaml", &test)]).run(&["test", "a.test.yaml"]);
        assert!(run.stdout.ends_with("0 passed, 1 failed\n"), "{details}: {run:?}");
    }
}

#[test]
fn a_test_takes_the_tenant_and_profile_of_its_folder() {
    let expects = |steps| format!("- {{name: a, steps: [[deny, bash, a], {steps}]}}");
    let denies =
        |program| format!("version: 2\ndeny: [{{tool: bash, args: {{executable: {program}}}}}]");
    let folder = Folder::with(&[
        ("a.yaml", &denies("a")),
        ("a.test.yaml", &expects("[ask, bash, b]")),
        ("tenants/t/b.yaml", &denies("b")),
        ("tenants/t/b.test.yaml", &expects("[ask, bash, c], [deny, bash, c, {profile: p}]")),
        ("tenants/t/profiles/p/c.yaml", &denies("c")),
        ("tenants/t/profiles/p/c.test.yaml", &expects("[deny, bash, b], [deny, bash, c]")),
    ]);
    assert_eq!(folder.run(&["test", "."]).stdout, "8 passed, 0 failed\n");
}

#[test]
fn tests_can_be_run_against_another_policy() {
    let folder = Folder::with(&[
        ("tests/a.test.yaml", "- {name: a, steps: [[deny, bash, ls]]}"),
        ("strict.yaml", "permission: {bash: deny}"),
    ]);
    assert_eq!(folder.run(&["test", "tests"]).code, Some(1));
    assert_eq!(folder.run(&["test", "tests", "--policies", "strict.yaml"]).code, Some(0));
}

#[test]
fn a_test_that_checks_nothing_does_not_pass() {
    for (text, cause) in [
        ("", "holds no test case"),
        ("- {name: a, steps: []}", "no step expects a verdict"),
        ("- name: a\n  steps:\n  - [alow, bash, ls]", "a.test.yaml:3:6…did you mean `allow`?"),
        ("- {name: a, steps: [[allow, bash]]}", "this step has no input"),
        ("- {name: a, steps: [[ask, bash, cut -d, -f1]]}", "expected a table, found `-f1`"),
        ("- {name: a, policy: {alow: []}, steps: [[ask, bash, ls]]}", "unknown key `alow`"),
    ] {
        let run = Folder::with(&[("a.test.yaml", text)]).run(&["test", "."]);
        assert!(holds(&format!("{}{}", run.stdout, run.stderr), cause), "{run:?}");
        assert_eq!(run.code, Some(1));
    }
    assert_eq!(Folder::with(&[]).run(&["test", "."]).code, Some(1));
}

#[test]
fn each_schema_describes_its_file() {
    for (kind, pointer) in [
        ("rules", "/$defs/Rule/properties/unless"),
        ("ordered", "/properties/permission"),
        ("buckets", "/properties/ask-unless-allowed"),
        ("settings", "/properties/modes"),
        ("test", "/$defs/Case/properties/steps"),
    ] {
        let schema: Value =
            serde_json::from_str(&Folder::with(&[]).run(&["schema", kind]).stdout).unwrap();
        assert!(schema.pointer(pointer).is_some(), "{schema:#}");
    }
}

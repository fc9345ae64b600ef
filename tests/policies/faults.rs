//! What `validate` says about a file that is wrong.

use serde_json::Value;

use crate::support::Folder;

/// Each finding as `SEVERITY LINE:COLUMN MESSAGE; HELP`, and whether the folder passes.
pub fn validate(files: &[(&str, &str)]) -> (Vec<String>, bool) {
    let run = Folder::with(files).run(&["validate", "--json", "."]);
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(run.code, Some(i32::from(report["ok"] == false)), "{run:?}");
    let findings = report["findings"].as_array().unwrap().iter().map(|finding| {
        let text = |key: &str| finding[key].as_str().unwrap_or_default();
        let (line, column) = (&finding["line"], &finding["column"]);
        format!("{} {line}:{column} {}; {}", text("severity"), text("message"), text("help"))
    });
    (findings.collect(), report["ok"] == true)
}

/// Checks that each text is refused with one error, which holds each `…`-separated part in turn.
#[track_caller]
pub fn refused(name: &str, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let (findings, passes) = validate(&[(name, text)]);
        assert!(!passes, "{text}");
        assert!(matches!(&findings[..], [one] if holds(one, expected)), "{text}\n{findings:#?}");
    }
}

pub fn holds(text: &str, parts: &str) -> bool {
    parts.split('…').try_fold(text, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}

#[test]
fn a_file_with_no_rules_in_a_known_format_is_refused() {
    let texts = ["", "# later\n", "[]", "hello", "model: large", r#"{"version": 1, "a": 2}"#];
    refused("a.yaml", &texts.map(|text| (text, "no rules in a known format")));
    refused("opencode.json", &[(r#"{"model": "large"}"#, "no rules in a known format")]);
}

#[test]
fn a_file_in_two_formats_is_refused() {
    refused("a.yaml", &[("permission: {}\ndeny: [{tool: bash}]", "2:1 `permission` and `deny`")]);
}

#[test]
fn faults_in_the_ordered_format_have_a_place_and_a_fix() {
    refused(
        "a.json",
        &[
            (r#"{"permision": {}}"#, "1:2 unknown key `permision`; did you mean `permission`?"),
            (r#"{"permission": {"bash": true}}"#, "1:25 expected a decision or a table"),
            (r#"{"permission": {"bash": {"é": 1}}}"#, "1:31 expected `allow`, `ask` or `deny`"),
            (r#"{"permission": {"bash": {"": "deny"}}}"#, "1:26 an empty name or pattern"),
            (r#"{"permission": "allow"}"#, "1:16 expected a table of tools…opencode.json"),
            (r#"{"permission": {"allow": ["Bash"]}}"#, "under `permissions`"),
            (
                "{\"permission\": {\n  \"bash\": \"ask\"\n  \"grep\": \"ask\"}}",
                "invalid JSON…comma",
            ),
            (r#"{"permission": {"read": {"C:\Users": "deny"}}}"#, "1:29 invalid JSON…escape"),
        ],
    );
}

#[test]
fn a_key_given_twice_is_refused() {
    let twice = "{\"permission\": {\"bash\": {\"rm *\": \"deny\",\n  \"rm *\": \"allow\"}}}";
    refused("a.json", &[(twice, "2:3 key `rm *` is given twice")]);
    refused(
        "a.yaml",
        &[
            ("version: 2\ndeny: [{tool: a}]\ndeny: []", "3:1 key `deny` is given twice"),
            ("version: 2\ndeny:\n- tool: a\n  tool: b", "4:3 key `tool` is given twice"),
            ("a: &a ask\nb: &a deny\nc: &c allow\npermission: {bash: *a}", "2:4 anchor `&a`…twice"),
            ("a: &a {x: deny, x: allow}\npermission: {bash: {<<: *a}}", "given twice"),
        ],
    );
}

#[test]
fn faults_in_the_bucket_format_have_a_place_and_a_fix() {
    let rule = |args| format!("version: 2\ndeny:\n- tool: bash\n  args: {args}\n");
    refused(
        "a.yaml",
        &[
            ("version: 2\nalow: []", "2:1 unknown key `alow`; did you mean `allow`?"),
            ("version: 2\nallow: []\nask_unless_allowed: []", "3:1…`ask-unless-allowed`?"),
            ("version: 3\nallow: []", "expected version 2, found `3`"),
            ("allow: []", "key `version` is missing"),
            ("version: 2\nallow: bash", "2:8 expected a list, found `bash`"),
            ("version: 2\nallow: [bash]", "2:9 expected a table, found `bash`"),
            ("version: 2\nallow:\n- message: a", "3:3 key `tool` is missing"),
            ("version: 2\nfilesystem: {deny: [{access: [raed], path: a}]}", "2:31…`read`?"),
            ("version: 2\nfilesystem: {deny: [{access: [], path: a}]}", "at least one item"),
            (&rule("{exectuable: a}"), "4:10 unknown key `exectuable`; did you mean `executable`?"),
            (&rule("{}"), "`args` has no condition"),
            (&rule("{executable: }"), "`args` has no condition"),
            (&rule("{executable: a, url: b}"), "`args` mixes"),
            (&rule("{executable: [a, b]}"), "4:23 expected one pattern, found a list"),
            (&rule("{executable: {exact: a, glob: b}}"), "4:33 key `glob` is one too many"),
            (&rule("{flags_present: {exclude: [-f]}}"), "4:26…did you mean `excludes`?"),
            (&rule("{command_tokens: [a, '{b']}"), "4:30 invalid pattern `{b`"),
        ],
    );
}

#[test]
fn yaml_that_does_not_parse_names_the_cause() {
    refused(
        "a.yaml",
        &[
            ("permission:\n\tbash: ask", "2:1 invalid YAML…indent with spaces"),
            ("# é\npermission:\n  bash:\n    *: ask", "4:…in quotes"),
            ("permission:\n  read_file:\n    *.env: deny", "3:…in quotes"),
            ("permission: {bash: ask}\n---\npermission: {bash: deny}", "more than one document"),
            ("permission: {bash: ask}\n\0\nx: y", "2:1 invalid YAML: control characters"),
            ("permission: !include a.yaml", "tags are not supported"),
        ],
    );
}

#[test]
fn a_slip_in_indentation_is_refused_and_not_read_as_other_rules() {
    refused(
        "a.yaml",
        &[
            ("permission:\nbash: deny", "1:1 `permission` has nothing under it; indent"),
            ("permission:\n  bash:\n  '*': allow", "2:3 `bash` has nothing under it"),
            (
                "permission:\n  bash:\n    '*': allow\n  rm *: deny",
                "4:3 `rm *` is not a tool's name",
            ),
            ("version: 2\ndeny: [{tool: Bash(rm)}]", "`Bash(rm)` is not a tool's name"),
        ],
    );
}

#[test]
fn pasted_punctuation_is_no_fault_and_moves_no_place() {
    let ordered =
        "“permission”:\n\u{a0}\u{a0}bash:\u{a0}{“*”: “ask”, “git\u{a0}push –f *”: deny\u{200b}}";
    let claude = "{“permissions”: {“deny”: [“Read(.env)”]}}";
    let files =
        [("a.yaml", ordered), ("b.json", claude), ("callgate.yaml", "“modes”:\u{a0}[“yolo”]")];
    assert_eq!(validate(&files), (vec![], true));

    refused("a.yaml", &[("“version”:\u{a0}2\n“deny”: [{“tool”: ‘a’, “arg”: b}]", "2:24…`args`?")]);
    refused("a.json", &[("{“permission”:\u{200b} {“bash”: 1}}", "1:26 expected a decision")]);
    refused(
        "a.yaml",
        &[("permission: {}\n“permission”: {}", "2:1 key `permission` is given twice")],
    );
}

#[test]
fn files_built_to_be_costly_are_refused() {
    let levels = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}, *a{0}]\n", n - 1));
    let bomb = format!("a0: &a0 [x]\n{}permission: {{}}", String::from_iter(levels));
    let wide = format!("a: &a {}\nb: [{}]", "x".repeat(100_000), "*a,".repeat(10_000));
    let deep = "[".repeat(100_000);
    refused(
        "a.yaml",
        &[
            (&bomb, "the policy is too large"),
            (&wide, "too large…aliases"),
            (&deep, "1:129 nested past the limit"),
        ],
    );
    refused("a.yaml", &[("a: &a [*a]", "limit"), (&"{'}': ".repeat(100_000), "limit")]);
    refused("a.json", &[(&deep, "nesting depth")]);
}

#[test]
fn faults_in_claude_codes_format_have_a_place_and_a_fix() {
    refused(
        "settings.json",
        &[
            (r#"{"permissions": {"allow": [], "denny": []}}"#, "1:31…did you mean `deny`?"),
            (r#"{"permissions": {"deny": ["Bash(rm *"]}}"#, "1:27 `Bash(rm *` is not a rule"),
            (r#"{"permissions": {"ask": ["Bash()"]}}"#, "`Bash()` is not a rule"),
            (r#"{"permissions": {"deny": "Bash"}}"#, "1:26 expected a list"),
            (r#"{"permissions": {"bash": {"*": "ask"}}}"#, "1:18…under `permission`"),
            (r#"{"permissions": {"defaultMode": "acceptEdit"}}"#, "did you mean `acceptEdits`?"),
        ],
    );
}

#[test]
fn faults_in_settings_have_a_place_and_a_fix() {
    refused(
        "callgate.yaml",
        &[
            ("mode: []", "1:1…did you mean `modes`?"),
            ("modes: [yollo]", "1:9…did you mean `yolo`?"),
        ],
    );
}

#[test]
fn every_misspelt_decision_fails_validation() {
    let text = "permission:\n  bash:\n    '*': Allow\n    rm *: dney\n";
    let (findings, passes) = validate(&[("a.yaml", text)]);
    assert!(!passes);
    assert_eq!(
        findings,
        [
            "error 3:10 unknown decision `Allow`; did you mean `allow`?",
            "error 4:11 unknown decision `dney`; did you mean `deny`?",
        ]
    );
}

#[test]
fn what_a_hosts_file_says_in_vain_is_reported() {
    let claude = r#"{"sandbox": {}, "permissions": {"defaultMode": "dontAsk",
        "allow": ["Write(docs/**)", "mcp__*", "WebFetch(example.com)", "Bash(ls"],
        "deny": ["Bash(run_in_background:true)"], "disableBypassPermissionsMode": "disable"}}"#;
    let opencode = r#"{"agent": {"plan": {"permission": {"edit": "deny"}}},
        "permission": {"doom_loop": "allow", "external_directory": {"{env:SDK}/*": "allow"}}}"#;
    let (findings, passes) = validate(&[("a.json", claude), ("opencode.json", opencode)]);
    let expected = [
        "`sandbox` has no effect",
        "`dontAsk` has no effect…headless",
        "a path on `Write`…skipped; write `Edit(docs/**)`",
        "`mcp__*` is too wide",
        "`WebFetch(example.com)`…skipped",
        "`Bash(ls` is not a rule…skipped",
        "every `Bash` call asks",
        "`disableBypassPermissionsMode`…modes",
        "agent `plan`…profile",
        "`doom_loop` has no effect",
        "{env:…skipped",
    ];
    assert!(passes);
    assert_eq!(findings.len(), expected.len(), "{findings:#?}");
    for (finding, expected) in findings.iter().zip(expected) {
        assert!(holds(finding, expected), "{finding}");
    }
}

#[test]
fn a_fault_is_shown_with_its_line_and_no_terminal_escape() {
    let text = "{\"permission\": {\n\t\"bash\": \"al\\u001b[2Jlow\" // \u{1b}[2J\u{202e}\n}}";
    let run = Folder::with(&[("rules/a.json", text)]).run(&["validate", "rules"]);
    let parts = r"unknown decision `al\u{1b}[2Jlow`…rules/a.json:2:10…2 │…bash…1 file, 1 error";
    assert!(holds(&run.stdout, parts), "{}", run.stdout);
    assert!(!run.stdout.contains(['\u{1b}', '\u{202e}']));
}

#[test]
fn every_tenant_and_profile_is_validated_and_tests_are_not() {
    let (findings, passes) = validate(&[
        ("a.test.yaml", "- name: not a policy"),
        ("tenants/a/rules.yaml", "version: 2\nalow: []"),
        ("tenants/b/profiles/ci/rules.yaml", "version: 2\ndney: []"),
    ]);
    assert!(!passes);
    assert_eq!(findings.len(), 2, "{findings:#?}");
}

#[test]
fn a_folder_with_no_policy_does_not_pass() {
    assert!(!validate(&[("notes.txt", "")]).1);
    assert_eq!(Folder::with(&[]).run(&["validate", "missing"]).code, Some(1));
}

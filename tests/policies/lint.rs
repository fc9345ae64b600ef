//! What `validate` says about a file that is valid, and not what its author meant.

use crate::faults::{holds, validate};
use crate::support::Folder;

#[track_caller]
pub fn warns(files: &[(&str, &str)], expected: &[&str]) {
    let (findings, passes) = validate(files);
    assert!(passes, "{findings:#?}");
    let all_hold = findings.iter().zip(expected).all(|(finding, parts)| holds(finding, parts));
    assert!(all_hold && findings.len() == expected.len(), "{findings:#?}");
}

/// A `bash` table whose first entry is on line 3.
#[track_caller]
fn bash_warns(entries: &[&str], expected: &[&str]) {
    let text = format!("permission:\n  bash:\n    {}\n", entries.join("\n    "));
    warns(&[("a.yaml", &text)], expected);
}

#[test]
fn a_rule_that_a_later_one_cancels_is_found() {
    let cancelled =
        r#"warning 4:5 `"find * -exec*": "deny"` is cancelled by `"find *"…line 5…move"#;
    bash_warns(&["'*': ask", "find * -exec*: deny", "find *: allow"], &[cancelled]);
    bash_warns(&["git *: allow", "'*': ask"], &["3:5…is cancelled"]);
    bash_warns(&["'*': ask", "git branch: allow", "git branch *: ask"], &["4:5…is cancelled"]);
    let sample = "permission: {read: {'*': allow, '*.env.example': allow, '**/.env.*': deny}}";
    warns(&[("a.yaml", sample)], &["is cancelled for `.env.example` by"]);
    let opencode = r#"{"permission": {"edit": {"ci/*": "deny"}, "*": "allow"}}"#;
    warns(&[("opencode.json", opencode)], &["1:26…is cancelled"]);
}

#[test]
fn a_cancelled_deny_is_found_under_any_baseline() {
    for baseline in ["allow", "ask", "deny", "{'*': allow, git push *: ask}"] {
        let baseline = format!("permission: {{bash: {baseline}}}");
        for table in [
            "git push *: deny, '*': ask",
            "'*': ask, git push *: deny, git *: ask",
            "'*': ask, git reset --hard *: deny, git *: ask",
        ] {
            let tenant = format!("permission: {{bash: {{{table}}}}}");
            let files = [("a.yaml", &*baseline), ("tenants/acme/a.yaml", &tenant)];
            warns(&files, &["deny…is cancelled"]);
        }
    }
    let tenant = "permission: {bash: {'*': ask, git push *: deny, git *: allow}}";
    let files = [("a.yaml", "permission: {bash: allow}"), ("tenants/acme/a.yaml", tenant)];
    let (findings, _) = validate(&files);
    assert!(findings.iter().any(|it| holds(it, "git push *…is cancelled")), "{findings:#?}");
    bash_warns(&["touch /etc/*: deny", "'*': allow"], &["3:5…is cancelled"]);
}

#[test]
fn a_condition_that_no_tool_of_a_wildcard_can_meet_is_found() {
    let ordered = ("a.yaml", "permission: {mcp__m__*: {'*': allow, '*@r': deny}}");
    let bucket = ("a.yaml", "version: 2\ndeny: [{tool: mcp__m__*, args: {path: x/**}}]");
    let row = ("callgate.yaml", "tools: {mcp__m__send: {text: to}}");
    warns(&[ordered], &["never matches…`mcp__m__*` have no subject…callgate.yaml"]);
    warns(&[ordered, row], &[]);
    warns(&[bucket], &["have no path"]);
    warns(&[bucket, row], &["have no path"]);
    warns(&[("a.yaml", "version: 2\ndeny: [{tool: '*', args: {path: x/**}}]")], &[]);
}

#[test]
fn an_exception_is_not_a_cancellation() {
    bash_warns(&["'*': deny", "git *: allow", "git push *: ask", "sudo *: allow"], &[]);
    bash_warns(&["'*': ask", "git tag *: allow", "git tag ?*: ask"], &[]);
    let reads = "permission: {read_file: {'*': allow, '*.env*': deny, '*.env.example': allow}}";
    warns(&[("a.yaml", reads)], &[]);
}

#[test]
fn an_allow_that_a_deny_or_the_guard_always_beats_is_found() {
    bash_warns(&["'*': ask", "rm -rf *: allow", "rm *.o: allow"], &["4:5…the guard refuses"]);
    let baseline = "version: 2\ndeny: [{tool: shell_exec, args: {executable: kubectl}}]";
    let tenant = r#"{"permissions": {"allow": ["Bash(kubectl get:*)", "Bash(helm list)"]}}"#;
    let files = [("a.yaml", baseline), ("tenants/acme/settings.json", tenant)];
    warns(&files, &["`Bash(kubectl get:*)` never allows…(a.yaml, deny[0]) beats it"]);
    let claude =
        r#"{"permissions": {"allow": ["Bash(git push origin)"], "ask": ["Bash(git push *)"]}}"#;
    warns(&[("a.json", claude)], &["never allows: `Bash(git push *)` on line 1"]);
}

#[test]
fn an_allow_with_one_live_alternative_is_left_alone() {
    let text = "version: 2\nallow: [{tool: bash, args: {executable: '{helm,kubectl}'}}]\n\
        deny: [{tool: bash, args: {executable: helm}}]";
    warns(&[("a.yaml", text)], &[]);
}

#[test]
fn a_table_with_no_star_is_found() {
    bash_warns(&["ls *: allow", "pwd: allow"], &["3:5 `bash` has no `*` entry…asks"]);
    let allows = r#"{"permission": {"bash": {"ls *": "allow"}, "read": {"*.key": "deny"}}}"#;
    warns(&[("opencode.json", allows)], &["`bash` has no `*` entry…is allowed"]);
}

#[test]
fn a_tool_name_near_a_known_one_is_found() {
    let text = "permission: {wirte_file: {'*': ask, a: deny}, deploy_site: deny, mcp__a__b: ask}";
    warns(&[("a.yaml", text)], &["unknown tool `wirte_file`; did you mean `write_file`?"]);
}

#[test]
fn a_condition_that_the_tool_cannot_meet_is_found() {
    let ordered = "permission: {mcp__db__query: {'*': allow, DROP*: deny}}";
    warns(
        &[("a.yaml", ordered)],
        &["never matches: `mcp__db__query` has no subject…callgate.yaml"],
    );
    let bucket = "version: 2\ndeny: [{tool: shell_exec, args: {path: a}}]";
    warns(&[("a.yaml", bucket)], &["`shell_exec` has no path"]);
}

#[test]
fn a_path_denied_to_one_writer_and_allowed_to_another_is_found() {
    let text =
        |write| format!("permission: {{edit_file: {{'*': ask, ci/*: deny}}, write_file: {write}}}");
    warns(&[("a.yaml", &text("allow"))], &["stops `edit_file`, but `write_file` may write"]);
    warns(&[("a.yaml", &text("{'*': allow, ci/*: deny}"))], &[]);
    let patches = "permission: {write_file: deny, apply_patch: allow}";
    warns(&[("a.yaml", patches)], &["but `apply_patch` may write"]);
}

#[test]
fn an_allow_that_runs_anything_is_found() {
    let entries = ["'*': ask", "python *: allow", "python3 -m pytest *: allow", "npx *: allow"];
    bash_warns(&entries, &["4:5…run anything, as `python -c", "6:5…run anything"]);
    bash_warns(&["'*': allow"], &[]);
}

#[test]
fn a_pasted_no_break_space_gets_no_warning() {
    bash_warns(&["'*': allow", "git\u{a0}push *: deny"], &[]);
}

#[test]
fn warnings_fail_only_when_strict() {
    let folder = Folder::with(&[("a.yaml", "permission: {bash: {ls: allow}}")]);
    assert_eq!(folder.run(&["validate", "a.yaml"]).code, Some(0));
    assert_eq!(folder.run(&["validate", "--strict", "a.yaml"]).code, Some(1));
}

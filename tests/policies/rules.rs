//! What `validate` says about a file in callgate's own format.

use crate::faults::{holds, refused, validate};
use crate::lint::warns;

/// A file whose first rule is on line 3, from column 3.
fn file(rules: &[&str]) -> String {
    format!("format: callgate/1\nrules:\n- {}\n", rules.join("\n- "))
}

#[track_caller]
fn rules_refused(cases: &[(&str, &str)]) {
    for (rule, expected) in cases {
        refused("a.yaml", &[(&file(&[rule]), expected)]);
    }
}

#[track_caller]
fn rules_warn(rules: &[&str], expected: &[&str]) {
    warns(&[("a.yaml", &file(rules))], expected);
}

#[test]
fn faults_in_a_file_have_a_place_and_a_fix() {
    refused(
        "a.yaml",
        &[
            ("format: callgate/2\nrules: []", "1:9 unknown format `callgate/2`…reads `callgate/1`"),
            ("rules: [{allow: a}]", "key `format` is missing; add `format: callgate/1`"),
            ("format: callgate/1", "key `rules` is missing"),
            ("format: callgate/1\nrule: []", "2:1 unknown key `rule`; did you mean `rules`?"),
            ("format: callgate/1\nrules:", "2:1 `rules` has nothing under it"),
            ("format: callgate/1\nrules: {allow: a}", "expected a list…start each rule with `- `"),
            ("format: callgate/1\nrules: []\ndeny: a", "3:1 `deny` is not in a rule"),
        ],
    );
}

#[test]
fn faults_in_a_rule_have_a_place_and_a_fix() {
    rules_refused(&[
        ("alow: a", "3:3 unknown key `alow`; did you mean `allow`?"),
        ("allow: a\n  deny: b", "4:3 this rule has two verbs, `allow` and `deny`"),
        ("when: {input.a: 1}", "3:3 this rule has no verb"),
        ("deny:", "`deny` has nothing after it"),
        ("deny: []", "at least one item"),
        ("deny: a, b", "3:9 `a, b` is not a tool's name; list several tools in brackets"),
        ("deny: Bash(rm *)", "is not a tool's name"),
        ("deny: *", "3:9…quote"),
        ("allow: a\n  when:", "4:3 `when` has nothing under it"),
        ("allow: a\n  when:\n  input.a: 1", "5:3 unknown key `input.a`; a field goes under `when`"),
        ("deny: a\n  unless: {}", "`unless` has nothing under it"),
        ("{allow: a, limit: {calls: 1}}", "3:14 only a `deny` or an `ask` can have a `limit`"),
        ("{deny: a, limit: 5}", "expected a table…`{calls: N}`"),
        ("{deny: a, limit: {calls: -1}}", "a whole number"),
        ("{deny: a, limit: {sum: input.a}}", "this is not a limit"),
        ("{deny: a, limit: {sum: url, max: 1}}", "`url` is not an amount"),
        ("{deny: a, as: b}", "3:13 only a `mark` has an `as`"),
        ("mark: a", "has no label…`as: untrusted`"),
        ("{deny: a, shadow: yes}", "expected `true` or `false`, found `yes`"),
        ("{deny: a, id: x}\n- {deny: b, id: x}", "4:4 the id `x` is also on line 3"),
    ]);
}

#[test]
fn faults_in_a_condition_have_a_place_and_a_fix() {
    for (conditions, expected) in [
        (
            "comand.program: a",
            "3:20 unknown field `comand.program`; did you mean `command.program`?",
        ),
        ("inptu.a.b: 1", "did you mean `input.a.b`?"),
        ("amount: 1", "write `input.amount`"),
        ("principal.role: a", "did you mean `principal.roles`?"),
        ("principal.team: a", "did you mean `principal.attributes.team`?"),
        ("input: {a: 1}", "such as `input.NAME`"),
        ("'input.a[].b': 1", "did you mean `input.a.b`?"),
        ("input.a: {b: {gt: 1}}", "unknown test `b`; did you mean `input.a.b`?"),
        ("command.options.force: true", "did you mean `command.options.--force`?"),
        ("input.a: {gtt: 1}", "3:30 unknown test `gtt`; did you mean `gt`?"),
        ("input.a: {gt: $5}", "3:34 `$5` is not a plain decimal number"),
        ("input.a: {regex: '(a'}", "3:37 `(a` is not a regular expression"),
        ("input.a: '[a'", "invalid pattern"),
        ("input.a: {sql: write}", "expected `read`, found `write`"),
        ("input.a: {optional: true}", "nothing is asked of `input.a`"),
        ("input.a: {present: false, gt: 1}", "can pass no other test"),
        ("input.a: {same_as: principal.idd}", "did you mean `principal.id`?"),
        ("input.a: null", "has nothing after it"),
        ("input.a: 1, input.a: 2", "given twice"),
        ("command.effect: destory", "unknown effect `destory`; did you mean `destroy`?"),
        ("url.host: 'https://a.example'", "is not a host; leave out any scheme"),
        ("url.host: .a.example", "write `*.a.example`"),
        ("command: a, url: b", "3:32 `command` and `url` are about two kinds of action"),
        ("file.read: a, file.write: a", "two kinds of action"),
    ] {
        rules_refused(&[(&format!("{{deny: a, when: {{{conditions}}}}}"), expected)]);
    }
}

#[test]
fn a_mark_can_only_tighten() {
    rules_refused(&[
        ("{allow: a, when: {session.marks: m}}", "3:21 a mark can only tighten"),
        ("{deny: a, unless: {session.marks: m}}", "a mark can only tighten"),
        ("{mark: a, as: n, unless: {session.marks: m}}", "a mark can only tighten"),
        ("{deny: a, when: {session.marks: {present: false}}}", "a mark can only tighten"),
        ("{deny: a, unless: {input.a: {same_as: session.marks}}}", "cannot be compared"),
    ]);
    rules_warn(&["{mark: b, as: m}", "{allow: a, unless: {session.marks: m}}"], &[]);
}

#[test]
fn an_id_is_its_layers_own() {
    let text = &*file(&["{deny: [a, b], id: x}"]);
    let (findings, passes) = validate(&[("a.yaml", text), ("b.yaml", text)]);
    assert!(
        !passes && holds(&findings[0], "the id `x` is also on line 3 of a.yaml"),
        "{findings:?}"
    );
    warns(&[("a.yaml", text), ("tenants/acme/a.yaml", text)], &[]);
}

#[test]
fn a_sound_policy_gets_no_warning() {
    let rules = [
        "allow: refund",
        "{ask: refund, when: {input.amount: {gt: 100}}, unless: {principal.roles: manager}}",
        "{deny: refund, when: {input.amount: {gt: 1000}}}",
        "{allow: send_email, when: {input.to: {email: '*@acme.example'}}}",
        "{ask: send_email, limit: {calls: 10}}",
        "{deny: send_email, limit: {calls: 20}}",
        "{mark: [web_fetch, read_inbox], as: untrusted}",
        "{ask: [send_email, refund], when: {session.marks: untrusted}}",
        "allow: [web_fetch, write_file]",
        "{allow: bash, when: {command.program: [kubectl, aws, gh], command.effect: read}}",
        "{allow: bash, when: {command.program: git, command.subcommand: [status, diff]}}",
        "{ask: bash, when: {command.effect: destroy}}",
        "{deny: '*', unless: {url.host: [github.com, '*.pypi.org']}}",
        "{deny: '*', when: {file.write: 'ledger/**'}}",
        "{deny: '*', shadow: true}",
    ];
    warns(&[("a.yaml", &file(&rules)), ("b.yaml", "permission: {refund: allow}")], &[]);
}

#[test]
fn a_tier_that_another_hides_is_found() {
    let deny = "{deny: pay, when: {input.sum: {gt: 100}}}";
    let ask = "{ask: pay, when: {input.sum: {gte: 1000}}, unless: {principal.roles: a}}";
    rules_warn(&[ask, deny], &["warning 3:4 `ask: pay…never asks: `deny: pay…on line 4 hides it"]);
    rules_warn(&["{ask: pay, when: {input.sum: {gte: 100}}}", deny], &[]);
    rules_warn(
        &["{allow: pay, when: {input.to: [a1, a2]}}", "{ask: 'p*', when: {input.to: 'a*'}}"],
        &["never allows"],
    );
    rules_warn(&["{allow: [pay, look]}", "{deny: pay, unless: {principal.roles: a}}"], &[]);
    rules_warn(
        &["{ask: pay, limit: {calls: 9}}", "{deny: pay, limit: {calls: 5}}"],
        &["never asks"],
    );
    warns(
        &[("a.yaml", &file(&[deny])), ("tenants/acme/a.yaml", &file(&[ask]))],
        &["a.yaml, rules[0]) hides it"],
    );
}

#[test]
fn a_field_that_can_never_hold_is_found() {
    for (rule, expected) in [
        ("{deny: pay, when: {input.sum: {gt: 5, lte: 5}}}", "`input.sum` can never hold"),
        ("{allow: mail, when: {input.to: {email: a.example}}}", "write `*@a.example`"),
        ("{deny: bash, when: {command.program: git push}}", "`command.subcommand`"),
        ("{deny: bash, when: {url.host: {gt: 1}}}", "can never hold"),
        ("{deny: read_file, when: {command.effect: read}}", "have no `command.effect`"),
        ("{allow: pay, when: {url.host: a.example}}", "never matches…callgate.yaml"),
        ("{allow: bash, when: {url.host: a.example}}", "allows nothing"),
        ("{deny: pay, when: {input.a: b}, unless: {input.a: [b, c]}}", "holds whenever"),
        ("{ask: pay, when: {session.marks: dirty}}", "no `mark` rule sets the mark `dirty`"),
        ("{allow: bash, when: {input.command: 'git *'}}", "raw text…test `command`"),
        ("{deny: 'web_*', when: {input.url: {host: a.example}}}", "test `url` or `url.host`"),
        ("{deny: Edit, when: {input.file_path: a}}", "test `file.write`"),
    ] {
        rules_warn(&[rule], &[expected]);
    }
    rules_warn(
        &["{mark: a, as: dirty}", "{ask: b, when: {session.marks: ditry}}"],
        &["did you mean `dirty`?"],
    );
}

#[test]
fn the_other_formats_warnings_apply() {
    rules_warn(&["deny: [bash, wirte_file]"], &["unknown tool `wirte_file`"]);
    rules_warn(&["{allow: bash, when: {command.program: node}}"], &["run anything"]);
    rules_warn(&["{allow: bash, when: {command: 'git push --force *'}}"], &["the guard refuses"]);
    let deny = "{deny: write_file, when: {file.write: 'ci/**'}}";
    rules_warn(&["allow: edit_file", deny], &["`edit_file` may write the same files"]);
    let files = [("a.yaml", &*file(&["allow: pay"])), ("b.yaml", "permission: {pay: deny}")];
    warns(&files, &["never allows"]);
}

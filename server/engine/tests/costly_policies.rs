//! Reading a policy is bounded by its budget, and the budget is far above an honest policy.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

use callgate_engine::format::{self, Diagnostic, Document, Severity};
use callgate_engine::rule::Effect;
use callgate_engine::{Budget, Layer, Level};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

/// A small budget, so that a debug build reaches its end quickly.
const SHARE: usize = 3_000_000;

/// Reads a file, and checks that the budget paid for the memory that this took.
#[track_caller]
fn read(file: &str, text: &str, budget: &Budget) -> Result<Document, Vec<Diagnostic>> {
    let mut result = None;
    let memory = allocation_counter::measure(|| result = Some(format::read(file, text, budget)));
    let (result, spent) = (result.unwrap(), budget.spent() as u64);
    let start: String = text.chars().take(300).collect();
    assert!(memory.bytes_max <= spent + 400_000, "{memory:?} for {spent} steps: {start}");
    assert!(memory.bytes_total <= 4 * spent + 1_000_000, "{memory:?} for {spent} steps: {start}");
    if budget.ran_out() {
        let errors = result.as_ref().unwrap_err();
        assert!(
            matches!(&errors[..], [one] if one.file == file && one.message.contains("too large"))
        );
    }
    result
}

/// `count` copies of `template`, each with its number in place of `@`.
fn numbered(template: &str, count: usize) -> String {
    (0..count).map(|number| template.replace('@', &number.to_string())).collect()
}

/// A file's name, start, repeated part and end. `$` is a text and `@` a number; `*t` is the text too.
const SHAPES: [(&str, &str, &str, &str); 26] = [
    ("a.yaml", "permission:\n  bash:\n", "    '$@': deny\n", ""),
    ("a.yaml", "permission: {bash: {", "k@: *t, ", "}}"),
    ("a.yaml", "permission: {bash: {", "“$@”: dney, ", "}}"),
    ("a.yaml", "p: &p {*t : deny, b: ask}\npermission:\n", "  t@: *p\n", ""),
    ("a.yaml", "p: &p {*t : deny}\npermission:\n", "  t@: {<<: [*p, *p], c: ask}\n", ""),
    ("a.yaml", "permission:\n  *t :\n", "    k@: allow\n", ""),
    ("a.yaml", "permission: {}\nx: [", "&a@ [*t, *t], *a@, ", "]"),
    ("a.yaml", "permission: {}\nx: [", "$, ", "]"),
    ("a.yaml", "permission: {}\nx: ", "$", ""),
    ("a.yaml", "", "permisxyz@: $\n", ""),
    ("a.yaml", "permissions:\n  deny: [", "*t, ", "]"),
    (
        "a.yaml",
        "version: 2\ndeny:\n- {tool: a, message: &t '$'}\n",
        "- {tool: a, message: *t}\n",
        "",
    ),
    ("a.yaml", "version: 2\ndeny:\n- &r {tool: grep, args: {path: '$'}}\n", "- *r\n", ""),
    ("a.yaml", "version: 2\ndeny:\n- {tool: bash, args: {flags_present: [", "'$', ", "]}}"),
    ("a.yaml", "version: 2\ndeny:\n- {tool: bash, args: {subcommand: '", "$ ", "'}}"),
    ("a.yaml", "version: 2\nfilesystem: {deny: [{path: '$', access: [", "read, ", "]}]}"),
    ("a.yaml", "format: callgate/1\nrules:\n- &r {deny: a, when: {input.a: '$'}}\n", "- *r\n", ""),
    ("a.yaml", "format: callgate/1\nrules:\n- {when: {file.read: '$'}, deny: [", "t@, ", "]}"),
    ("a.yaml", "format: callgate/1\nrules:\n- {deny: a, when: {url.host: [", "'$@', ", "]}}"),
    ("a.yaml", "format: callgate/1\nrules:\n- {deny: a, when: {", "'input.$@': {gt: 1}, ", "}}"),
    (
        "a.yaml",
        "format: callgate/1\nrules:\n- {deny: a, limit: {calls: 1}, when: {'input.$': [",
        "@, ",
        "]}}",
    ),
    ("a.yaml", "format: callgate/1\nrules:\n", "- {deny: a, when: {input.a: {regex: '$'}}}\n", ""),
    ("a.json", "{\"permissions\": {\"deny\": [", "\"Read(//c/$)\", \"Bash($)\", ", "]}}"),
    ("a.json", "{\"permissions\": {\"allow\": [], ", "\"$@\": 0, ", "}}"),
    ("a.json", "{\"permission\": {}, \"x\": [", "$,", "]}"),
    ("opencode.json", "{\"permission\": {\"*\": {", "\"$@/*\": \"ask\", ", "}}}"),
];

const FRAGMENTS: [&str; 22] = [
    "a", "0", "/", "*", "?", " ", "{a,b}", "[a]", "[", "{", "(", ":", ",", "\\t", "é", "“", "”",
    "’", " –ab", "\u{a0}", ":\u{a0}", "…",
];

/// Fragments that are repeated, joined and nested.
fn text() -> impl Strategy<Value = String> {
    select(&FRAGMENTS[..]).prop_map(String::from).prop_recursive(3, 8, 3, |inner| {
        let times = || select(vec![2, 10, 100, 1000]);
        let brackets = select(vec![("[", "]"), ("{a: ", "}"), ("{a,", "}"), ("{<<: ", "}")]);
        prop_oneof![
            prop::collection::vec(inner.clone(), 2..4).prop_map(|parts| parts.concat()),
            (inner.clone(), times())
                .prop_map(|(part, n)| part.repeat(n.min(20_000 / part.len()).max(1))),
            (inner, brackets, times())
                .prop_map(|(part, (open, close), n)| open.repeat(n) + &part + &close.repeat(n)),
        ]
    })
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::with_cases(400)
    })]

    #[test]
    fn the_budget_pays_for_whatever_is_repeated_or_nested(
        (file, start, part, end) in select(&SHAPES[..]),
        text in text(),
        count in select(vec![1, 30, 1000, 30_000]),
    ) {
        let part = part.replace('$', &text);
        let mut policy = start.replace('$', &text) + &numbered(&part, count.min(100_000 / part.len())) + end;
        if policy.contains("*t") && !policy.contains("&t") {
            policy = format!("t: &t '{text}'\n{policy}");
        }
        let _ = read(file, &policy, &Budget::new(SHARE));
    }
}

#[test]
fn thirty_thousand_honest_rules_take_about_half_of_the_budget() {
    for (file, start, rule, end) in [
        ("a.yaml", "permission:\n  bash:\n", "    \"tool@ run --flag *\": allow\n", ""),
        ("opencode.json", r#"{"permission": {"bash": {"#, r#""tool@ run *": "deny","#, "}}}"),
        ("a.json", r#"{"permissions": {"allow": ["#, r#""Bash(tool@ run:*)","#, "]}}"),
        ("a.json", r#"{"permissions": {"deny": ["#, r#""Read(./team@/secrets/**)","#, "]}}"),
        (
            "a.yaml",
            "version: 2\ndeny:\n",
            "- tool: bash\n  args: {executable: tool@, subcommand: run}\n",
            "",
        ),
        (
            "a.json",
            r#"{"version": 2, "deny": ["#,
            r#"{"tool": "grep", "args": {"path": "team@/**"}},"#,
            "]}",
        ),
    ] {
        let (text, budget) = ([start, &numbered(rule, 30_000), end].concat(), Budget::for_policy());
        assert!(read(file, &text, &budget).unwrap().rules.len() >= 30_000);
        assert!(budget.spent() < Budget::POLICY_SHARE * 6 / 10, "{}: {rule}", budget.spent());
    }
}

#[test]
fn files_share_one_budget_and_none_is_read_after_it_runs_out() {
    let text =
        format!("a: &a [{}]\nb: [{}]\npermission: {{}}", "x,".repeat(500), "*a,".repeat(500));
    let names: Vec<_> = (0..900).map(|number| format!("{number}.yaml")).collect();
    let files = names.iter().map(|name| (name.as_str(), text.as_str()));
    assert!(Layer::load(Level::Tenant, files.clone().take(1), &Budget::for_policy()).is_ok());

    let errors = Layer::load(Level::Tenant, files, &Budget::for_policy()).unwrap_err();
    assert!(matches!(&errors[..], [one] if one.message.contains("too large")), "{errors:?}");
}

#[test]
fn every_misspelt_decision_holds_though_few_are_listed() {
    let text = format!("permission: {{bash: {{{}}}}}", numbered("é@: dney, ", 5000));
    let document = read("a.yaml", &text, &Budget::for_policy()).unwrap();
    assert_eq!(document.rules.iter().filter(|rule| rule.effect == Effect::Misspelt).count(), 5000);
    assert_eq!(document.warnings.len(), 101);
    let column = text.split("é99: ").next().unwrap().chars().count() + "e99: ".len() + 1;
    assert_eq!(document.warnings[99].position, Some((1, column)));
    let last = &document.warnings[100];
    assert_eq!((&*last.message, last.severity), ("and 4900 more", Severity::Error));
}

#[test]
fn what_no_budget_can_stop_has_a_limit() {
    let chain: String = (1..200).map(|n| format!("a{n}: &a{n} [*a{}]\n", n - 1)).collect();
    for (file, text, limit) in [
        ("a.yaml", numbered("%TAG !a@! b\n", 200_000) + "---\n{}", "limit of 100"),
        ("a.yaml", "- ".repeat(100_000), "limit of 128"),
        ("a.yaml", "? ".repeat(100_000), "limit of 128"),
        ("a.yaml", "[{a: ".repeat(100_000), "limit of 128"),
        ("a.yaml", format!("a0: &a0 x\n{chain}"), "limit of 128"),
        ("a.json", "{\"a\": [".repeat(100_000), "nesting depth"),
    ] {
        let errors = read(file, &text, &Budget::for_policy()).unwrap_err();
        assert!(errors[0].message.contains(limit), "{errors:?}");
    }
}

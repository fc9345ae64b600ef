//! Lines that are built to be costly are held or refused, and never allowed.
#![allow(clippy::unwrap_used)]

use std::sync::Arc;

use callgate_engine::{Budget, Context, Layer, Level, Mode, Policy, Request, Verdict};

/// The verdict under a policy and a mode that allow all they can, on a test's small stack.
fn verdict(line: &str) -> Verdict {
    let files = [("allow.yaml", "permission: {bash: allow}")];
    let policy =
        Policy::new(Arc::new(Layer::load(Level::Baseline, files, &Budget::for_policy()).unwrap()));
    let input = serde_json::json!({ "command": line }).to_string();
    let context = Context { workspace: "/ws", ..Context::default() };
    let call = Request { tool: "bash", input_json: &input, context, ..Request::default() };
    callgate_engine::decide_without_session(
        &policy,
        &Request { mode: Mode::Yolo, ..call },
        &Budget::for_request(),
    )
    .unwrap()
    .verdict
}

fn assert_never_allowed(lines: impl IntoIterator<Item = String>) {
    for line in lines {
        assert_ne!(verdict(&line), Verdict::Allow, "{line:.60}");
    }
}

#[test]
fn thousands_of_nested_substitutions_or_groups_are_not_allowed() {
    let pairs = [
        ("echo $(", ")"),
        ("echo \"$(", ")\""),
        ("cat <(", ")"),
        ("echo ${a:-", "}"),
        ("echo $((", "))"),
        ("echo ${a:- \"b ", ""),
        ("coproc ", ""),
        ("( ", " )"),
        ("{ ", "; }"),
        ("if a; then ", "; fi"),
        ("while a; do ", "; done"),
        ("f() { ", "; }"),
    ];
    assert_never_allowed(pairs.map(|(open, close)| open.repeat(3000) + "ls" + &close.repeat(3000)));
}

#[test]
fn thousands_of_keywords_hide_no_command() {
    let units = ["time ", "time # a\n", "coproc #\n", "time #\\\n", "ti\\\nme "];
    assert_never_allowed(
        units.into_iter().flat_map(|unit| [200, 20_000].map(|n| unit.repeat(n) + "rm -rf /")),
    );
}

#[test]
fn thousands_of_wrappers_are_not_allowed() {
    let wrappers =
        ["env ", "sudo ", "eval ", "timeout --odd 5 ", "xargs ", "find -exec ", "ssh a "];
    assert_never_allowed(wrappers.map(|wrapper| wrapper.repeat(3000) + "ls"));
}

#[test]
fn braces_that_stand_for_too_many_words_are_not_allowed() {
    let nested = "{a,".repeat(3000) + &"}".repeat(3000);
    assert_never_allowed([nested, "{a,b}".repeat(64)].map(|word| format!("echo {word}")));
}

#[test]
fn values_and_work_that_double_are_not_allowed() {
    let functions = (1..40).map(|n| format!("f{n}() {{ f{0}; f{0}; }}; ", n - 1));
    assert_never_allowed([
        format!("a=x; {}echo $a", "a=$a$a; ".repeat(64)),
        format!("a=x; {}echo $a", "a+=$a; ".repeat(64)),
        format!("set -- x; {}", "set -- \"$@\" \"$@\"; ".repeat(64)),
        format!("{}f39", functions.collect::<String>()),
        "for a in 1 2 3 4; do ".repeat(20) + "ls $a" + &"; done".repeat(20),
    ]);
}

#[test]
fn fifty_thousand_chained_commands_are_not_allowed() {
    assert_never_allowed([";", "&&", "|", "\n"].map(|operator| vec!["ls"; 50_000].join(operator)));
}

#[test]
fn no_amount_of_code_or_of_written_scripts_hides_a_command() {
    let literals = String::from_iter((0..20_000).map(|n| format!("'a{n}';")));
    let scripts = (1..40).map(|n| format!("echo 'sh {0}; sh {0}' > {n}; ", n - 1));
    assert_never_allowed([
        format!("python3 -c \"{literals} os.system('rm -rf src')\""),
        format!("python3 -c \"os.system('rm -rf src'{})\"", "+' a'".repeat(40_000)),
        format!("echo ls > 0; {}sh 39", scripts.collect::<String>()),
        format!("{}sh a", "echo ls >> a; ".repeat(15_000)),
    ]);
}

#[test]
fn a_long_but_ordinary_line_is_read() {
    let heredoc = format!("cat > a.txt <<'END'\n{}END", "some prose, it's long\n".repeat(9000));
    assert_eq!(verdict(&heredoc), Verdict::Allow);
    let code =
        String::from_iter((0..1000).map(|n| format!("rename('old{n}.txt', 'new{n}.txt')\n")));
    assert_eq!(verdict(&format!("python3 - <<'END'\n{code}END")), Verdict::Allow);
    assert_eq!(verdict(&vec!["cd src && ls"; 100].join("\n")), Verdict::Allow);
}

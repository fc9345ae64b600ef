//! Calls and policies from a small vocabulary, so that rules and calls often meet.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::Call;

const PROGRAMS: &[&str] = &[
    "git",
    "make",
    "cat",
    "tee",
    "npm",
    "./run",
    "/bin/ls",
    "echo",
    "cd",
    "true",
    "'my tool'",
    "'a*'",
    "sub/../../x",
    "cp",
    "export",
    "tail",
    "grep",
];
const WRAPPERS: &[&str] = &[
    "",
    "",
    "",
    "",
    "timeout 5 ",
    "sudo ",
    "npx ",
    "env A=1 ",
    "A=1 ",
    "CI=1 ",
    "B='x y' ",
    "C=$X ",
    "xargs ",
    "env -C /opt ",
];
const WORDS: &[&str] = &[
    "push",
    "status",
    "-C",
    "-v",
    "--no-pager",
    "src/a.rs",
    "docs/b.md",
    ".env",
    "/etc/hosts",
    "~/notes",
    "../up",
    "'a b'",
    "''",
    "\"$X\"",
    "$X",
    "*.rs",
    "PATH=x",
    "$(make all)",
    "{a,b}",
    "'x|y'",
    "a?b",
];
const REDIRECTS: &[&str] =
    &["", "", "", "", " > out.txt", " >> docs/log", " 2>&1", " < /etc/hosts", " > /tmp/x/y"];
const OPERATORS: &[&str] = &[" && ", " | ", "; ", " || "];
const PATHS: &[&str] = &[
    "src/a.rs",
    "src/deep/b.rs",
    "docs/b.md",
    "top.txt",
    ".env",
    "/etc/hosts",
    "/vmlinuz",
    "~/notes",
    "~/a/b",
    "../up/x",
    ".",
    "./~/x",
    "a*b/c",
    "app/[id]/x",
    "SRC/É.rs",
    "/ws/$HOME/x",
    "/",
];
const URLS: &[&str] = &[
    "https://example.com",
    "https://Docs.Example.com:8443/a?b=c",
    "http://u@[::1]/%41",
    "example.org/x",
];

fn command() -> impl Strategy<Value = String> {
    (
        select(WRAPPERS),
        select(PROGRAMS),
        prop::collection::vec(select(WORDS), 0..3),
        select(REDIRECTS),
    )
        .prop_map(|(wrapper, program, words, redirect)| {
            format!("{wrapper}{program} {}{redirect}", words.join(" "))
        })
}

pub fn shell_call() -> impl Strategy<Value = Call> {
    (command(), prop::collection::vec((select(OPERATORS), command()), 0..3)).prop_map(
        |(first, rest)| {
            let line =
                rest.into_iter().fold(first, |line, (operator, next)| line + operator + &next);
            Call { tool: "bash", input: json!({ "command": line }) }
        },
    )
}

pub fn call() -> impl Strategy<Value = Call> {
    let file_tools = select(&["read_file", "Write", "edit_file", "list_dir"][..]);
    prop_oneof![
        6 => shell_call(),
        1 => (command(), select(PATHS)).prop_map(|(cmd, workdir)| Call { tool: "exec_command", input: json!({ "cmd": cmd, "workdir": workdir }) }),
        3 => (file_tools, select(PATHS)).prop_map(|(tool, path)| Call { tool, input: json!({ "path": path }) }),
        1 => (select(PATHS), select(PATHS)).prop_map(|(from, to)| Call { tool: "move_file", input: json!({ "from": from, "to": to }) }),
        1 => select(PATHS).prop_map(|path| Call { tool: "grep", input: json!({ "pattern": "x", "path": path }) }),
        1 => select(URLS).prop_map(|url| Call { tool: "web_fetch", input: json!({ "url": url }) }),
        1 => Just(Call { tool: "mcp__docs__search", input: json!({}) }),
    ]
}

/// A rule of the bucket format.
pub fn bucket_rule() -> impl Strategy<Value = Value> {
    let programs = || select(&["git", "make", "cat", "sudo", "echo", "{npm,tee}"][..]);
    prop_oneof![
        select(&["bash", "file_write", "file_read", "mcp__docs", "*"][..]).prop_map(|tool| json!({ "tool": tool })),
        programs().prop_map(|program| json!({ "tool": "bash", "args": { "executable": program } })),
        programs().prop_map(|program| json!({ "tool": "bash", "args": { "command_tokens": [program, "push", "*"] } })),
        programs().prop_map(|program| json!({ "tool": "bash", "args": { "executable": program, "flags_present": "-v" } })),
        (select(&["file_read", "file_write"][..]), select(&["src/**", "*.md", ".env", "/etc/**", "~/**"][..]))
            .prop_map(|(tool, path)| json!({ "tool": tool, "args": { "path": path } })),
    ]
}

pub fn bucket_file() -> impl Strategy<Value = Value> {
    let rules = || prop::collection::vec(bucket_rule(), 0..3);
    (rules(), rules(), rules(), prop::collection::vec(bucket_rule(), 0..2)).prop_map(|(allow, ask, soft, deny)| {
        json!({ "version": 2, "allow": allow, "ask": ask.first().into_iter().collect::<Vec<_>>(), "ask-unless-allowed": soft, "deny": deny })
    })
}

/// The text of an ordered table.
pub fn table(entries: &[(impl AsRef<str>, &str)]) -> String {
    let entries = entries
        .iter()
        .map(|(pattern, decision)| format!("{}: \"{decision}\"", json!(pattern.as_ref())));
    format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
}

pub fn decision() -> impl Strategy<Value = &'static str> {
    select(&["allow", "allow", "ask", "deny"][..])
}

fn table_of(patterns: &'static [&'static str]) -> impl Strategy<Value = String> {
    let chosen = prop::sample::subsequence(patterns, 1..4).prop_shuffle();
    (chosen, prop::collection::vec(decision(), 3)).prop_map(|(patterns, decisions)| {
        table(&patterns.into_iter().zip(decisions).collect::<Vec<_>>())
    })
}

pub fn ordered_file() -> impl Strategy<Value = String> {
    let commands =
        table_of(&["*", "git *", "git push *", "make *", "cat *", "sudo *", "* | tail *", "cd *"]);
    let paths = || table_of(&["*", "src/*", "*.md", "/etc/*", "~/*"]);
    (commands, paths(), paths()).prop_map(|(bash, read, write)| {
        format!(
            r#"{{"permission": {{"bash": {bash}, "read_file": {read}, "write_file": {write}}}}}"#
        )
    })
}

/// The files of one layer.
pub fn files() -> impl Strategy<Value = Vec<String>> {
    prop::collection::vec(
        prop_oneof![ordered_file(), bucket_file().prop_map(|file| file.to_string())],
        0..3,
    )
}

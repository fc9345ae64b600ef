//! A rule decides as much among many as alone. Where many share a program or a tool, each is found by
//! a search of the call's text for its rarest part.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::calls::table;
use crate::{Call, plainly, policy, seeded};

const PROGRAMS: &str = "unlisted git podman npm python3 kubectl curl /usr/bin/git Git.exe \
    ./deploy.sh scripts/deploy.sh ~/bin/tool Émacs";
const RUNNERS: [&str; 7] = ["", "", "", "bash ", "sudo ", "A=1 ", "cd scripts && ../"];
const WORDS: &str = "push Push i install run delete ns/web namespace main origin +HEAD:main tool@2 \
    tool ./build.sh build.sh -m pytest -f -rf --force --forc --fo --delete-all --del -force \
    --method=DELETE --method delete -X --namespace=web -n web ~/notes /home/dev/notes -- *.rs $X \
    --file=~/notes $HOME/notes Übung";

/// In each group, any spelling may be taken for any other.
const PATHS: [&str; 6] = [
    "secrets/key.txt Secrets/KEY.txt ./secrets//key.txt /ws/secrets/key.txt secrets/* secrets",
    "~/.config/app $HOME/.config/app /home/dev/.config/app ../home/dev/.config/*",
    "/tmp/cache/file /private/tmp/cache/file /tmp/cache/* /private/tmp/*",
    "Übung/CAFÉ übung/café übung/cafe\u{301} */CAFÉ",
    "/c/Users/file /mnt/c/users/file C:/Users/file",
    "worktrees/topic/file .claude/worktrees/topic/file .claude/worktrees/* file",
];
const SCHEMES: [&str; 6] = ["https://", "https://", "http://", "rsync://", "redis://", ""];
const HOSTS: [&str; 3] = [
    "example.com EXAMPLE.com example.com. example.com:443 user@example.com *.com $HOST",
    "bücher.example xn--bcher-kva.example BÜCHER.example",
    "192.0.2.1 3221225985 [::ffff:192.0.2.1]",
];
const URL_PATHS: &str = "/* /* /admin /ADMIN /%61dmin //admin/ /x/../admin /admin?page=2 /$PAGE";
const TOOLS: [&str; 3] = [
    "mcp__demo__drop_table mcp_demo_drop_table demo_drop_table mcp__demo__drop-table mcp__demo__* \
     mcp_demo_* demo_* mcp__*__drop_* *_table mcp__demo mcp_dem*",
    "mcp__a-b__run mcp__a_b__run a-b_run mcp_a-b_run a_b_run mcp__a-b__* a-b_*",
    "Bash bash exec_command shell Bas* *_command",
];
const TEXTS: [&str; 2] =
    ["deploy Deploy DEPLOY* *ploy", "ÜBUNG übung u\u{308}bung *bung ΟΔΟΣ οδος"];

fn one_of(words: &'static str) -> impl Strategy<Value = &'static str> + Clone {
    select(Vec::from_iter(words.split_whitespace()))
}

/// A pattern and a subject from one group.
fn pair(groups: &'static [&'static str]) -> impl Strategy<Value = (&'static str, &'static str)> {
    select(groups).prop_flat_map(|group| (one_of(group), one_of(group)))
}

/// A word as a command may have it where a pattern has `word`.
fn respelt(word: &str, other: &str, way: u8) -> String {
    match way {
        0 => other.into(),
        1 => format!("{other} {word}"),
        2 if word.starts_with("--") => word.chars().take(4).collect(),
        3 => format!("'{word}'"),
        4 => "\"$Y\"".into(),
        _ => word.into(),
    }
}

/// The program and the words of a pattern, and a line that is like them.
fn command() -> impl Strategy<Value = (&'static str, Vec<&'static str>, Call)> {
    let words = prop::collection::vec((one_of(WORDS), one_of(WORDS), 0..8_u8), 1..=3);
    (select(&RUNNERS[..]), one_of(PROGRAMS), words).prop_map(|(runner, program, words)| {
        let typed =
            Vec::from_iter(words.iter().map(|&(word, other, way)| respelt(word, other, way)));
        let call = bash(&format!("{runner}{program} {}", typed.join(" ")));
        (program, words.iter().map(|(word, ..)| *word).collect(), call)
    })
}

fn bash(line: &str) -> Call {
    Call { tool: "bash", input: json!({ "command": line }) }
}

/// What the rule does, and which word of it the others leave rare.
fn crowd() -> impl Strategy<Value = (&'static str, Index)> {
    (select(&["deny", "deny", "ask", "allow"][..]), any::<Index>())
}

/// Words that no call has, which hold all but one of the words of `pattern`.
fn others(pattern: &str, rare: Index) -> Vec<String> {
    let mut words = Vec::from_iter(pattern.split(|it: char| !it.is_alphanumeric()));
    words.retain(|word| !word.is_empty());
    words.remove(rare.index(words.len()));
    (0..12).map(|number| format!("other{number}-{}", words.join("-"))).collect()
}

/// `file` writes the rule with allows of some other words before it.
fn decides_as_alone(
    file: impl Fn(&[String]) -> String,
    others: &[String],
    call: &Call,
) -> Result<(), TestCaseError> {
    let reason = |others| plainly(&policy(&[file(others)]), call).reason;
    prop_assert_eq!(reason(others), reason(&[]), "{:?} in {}", call, file(&[]));
    Ok(())
}

/// A file of the ordered format, whose other patterns have `start` before their word.
fn ordered(tool: &str, start: &str, others: &[String], rule: (&str, &str)) -> String {
    let mut entries = Vec::from_iter(others.iter().map(|it| (format!("{start}{it}"), "allow")));
    entries.push((rule.0.into(), rule.1));
    format!(r#"{{"permission": {{"{tool}": {}}}}}"#, table(&entries))
}

fn bucket(others: impl Iterator<Item = Value>, rule: &Value, verb: &str) -> String {
    let mut file = json!({ "version": 2, "allow": Vec::from_iter(others), "ask": [], "deny": [] });
    file[verb].as_array_mut().unwrap().push(rule.clone());
    file.to_string()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_pattern_for_a_command((program, words, call) in command(), (verb, rare) in crowd()) {
        let pattern = format!("{program} {} *", words.join(" "));
        let file = |others: &[_]| ordered("bash", &format!("{program} "), others, (&pattern, verb));
        decides_as_alone(file, &others(&format!("bash {pattern}"), rare), &call)?;
    }

    #[test]
    fn a_rule_on_the_parts_of_a_command(
        (program, words, call) in command(), (verb, rare) in crowd(), shape in 0..3_usize,
    ) {
        let (flags, operands): (Vec<&str>, Vec<&str>) = words.iter().partition(|it| it.starts_with('-'));
        let mut args = match shape {
            0 => json!({ "command": format!("{program} {} *", words.join(" ")) }),
            1 if !operands.is_empty() => json!({ "executable": program, "subcommand": operands }),
            _ => json!({ "command_tokens": ([&[program], &*operands, &["*"]].concat()) }),
        };
        if !flags.is_empty() {
            args["flags_present"] = json!(flags);
        }
        let rule = json!({ "tool": "bash", "args": args });
        let other = |word: &String| json!({ "tool": "bash", "args": { "command_tokens": [program, word] } });
        let file = |others: &[_]| bucket(others.iter().map(other), &rule, verb);
        decides_as_alone(file, &others(&format!("bash {program} {}", words.join(" ")), rare), &call)?;
    }

    #[test]
    fn a_pattern_for_a_path((pattern, path) in pair(&PATHS), (verb, rare) in crowd(), way in 0..3) {
        let call = match way {
            0 => bash(&format!("cat {path}")),
            1 => Call { tool: "grep", input: json!({ "pattern": "x", "path": path }) },
            _ => Call { tool: "read_file", input: json!({ "path": path }) },
        };
        let others = others(&format!("read file {pattern}"), rare);
        decides_as_alone(|others| ordered("read_file", "", others, (pattern, verb)), &others, &call)?;
        let rule = |path: &str| json!({ "tool": "read_file", "args": { "path": path } });
        let file = |others: &[String]| bucket(others.iter().map(|it| rule(it)), &rule(pattern), verb);
        decides_as_alone(file, &others, &call)?;
    }

    #[test]
    fn a_pattern_for_a_url(
        schemes in [select(&SCHEMES[..]), select(&SCHEMES[..])],
        hosts in pair(&HOSTS),
        paths in [one_of(URL_PATHS), one_of(URL_PATHS)],
        (verb, rare) in crowd(),
        is_command: bool,
    ) {
        let pattern = [schemes[0], hosts.0, paths[0]].concat();
        let url = [schemes[1], hosts.1, paths[1]].concat();
        let call = match is_command {
            true => bash(&format!("curl \"{url}\"")),
            false => Call { tool: "web_fetch", input: json!({ "url": url }) },
        };
        let file = |others: &[_]| ordered("web_fetch", "https://", others, (&pattern, verb));
        decides_as_alone(file, &others(&format!("web fetch {pattern}"), rare), &call)?;
    }

    #[test]
    fn a_pattern_for_text((pattern, text) in pair(&TEXTS), (verb, rare) in crowd()) {
        let call = Call { tool: "task", input: json!({ "description": text }) };
        let file = |others: &[_]| ordered("task", "", others, (pattern, verb));
        decides_as_alone(file, &others(&format!("task {pattern}"), rare), &call)?;
    }

    #[test]
    fn a_name_of_a_tool((pattern, tool) in pair(&TOOLS), (verb, rare) in crowd()) {
        let call = Call { tool, input: json!({ "command": "make" }) };
        let glob = |word: &String| format!("{pattern:.4}{word}*");
        let others = others(pattern, rare);
        let file = |others: &[_]| {
            bucket(others.iter().map(|it| json!({ "tool": glob(it) })), &json!({ "tool": pattern }), verb)
        };
        decides_as_alone(file, &others, &call)?;
        let file = |others: &[_]| {
            let allows = others.iter().map(|it| json!({ "allow": glob(it) }));
            let rules = Vec::from_iter(allows.chain([json!({ verb: pattern })]));
            json!({ "format": "callgate/1", "rules": rules }).to_string()
        };
        decides_as_alone(file, &others, &call)?;
    }
}

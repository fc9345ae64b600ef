//! Costly lines, made by repeating and nesting fragments.

use crate::random::Random;

/// Each makes the commands after it cost more.
const SETUPS: [&str; 16] = [
    "cd a; cd b; cd c; cd d; ",
    "a=‹x›; ",
    "a='‹x ›'; ",
    "a='‹b=1,›'; ",
    "set -- ‹x ›; ",
    "‹v#=1; ›",
    "‹a && v#=1; ›",
    "‹f#() { a; }; ›",
    "‹trap a EXIT; ›",
    "‹pushd /a && ›a; ",
    "cd ‹a/›; ",
    "‹alias a#=b; ›",
    "a=xx; ‹a=$a$a; ›",
    "f() { ‹local v#; ›}; ",
    "f() { ‹a; ›}; ",
    "‹x›=1; ",
];

const COMMANDS: [&str; 58] = [
    "a",
    "f",
    "b=$a",
    "b+=$a",
    "echo $a \"$@\" $* ${9999}",
    "echo ${a/‹[›}",
    "a[‹-›1]=1",
    "rm -‹r›",
    "tar ‹f›",
    "cat ‹{a..z}{a..z} ›",
    "cat ‹a ›",
    "cat ‹/dev/null ›",
    "cat ‹*›",
    "cp ‹a ›‹b›",
    "ls ‹a ›| sort | sort | xargs cat",
    "find ‹a ›‹-name b ›-delete",
    "find ‹a ›‹-exec a {} + ›",
    "find ‹a› -exec a ‹{}› +",
    "xargs -I ‹a›b a ‹a› <<<'‹a ›'",
    "sed '‹e;›'",
    "sed '‹w \n›'",
    "awk '‹|›'",
    "awk '‹a ›'",
    "env -S '‹a ›'",
    "env ‹A#=1 ›a",
    "env ‹-C a ›a",
    "sudo ‹--a b ›a",
    "git ‹-c alias.a=b ›",
    "git ‹--a b ›‹c›",
    "hyperfine ‹a ›",
    "‹A=1 ›a",
    "PYTHONPATH=‹:› a",
    "‹PAGER=a ›a",
    "a ‹>/dev/null ›",
    "a ‹${b#:-c} ›",
    "a ‹\"\"›",
    "export ‹-x ›‹a ›",
    "unset ‹a ›",
    "read ‹a ›",
    "let ‹a++ ›",
    "((‹a=›1))",
    "((1))",
    "[[ ‹$a ›]]",
    "shift",
    "break 9",
    "return",
    "cd ..",
    "cd a",
    ". a",
    "eval \"$a\"",
    "sh -c \"$a\"",
    "trap f EXIT",
    "apply_patch '‹*** Add File: a\n›'",
    "apply_patch '‹\n›'",
    "{ ‹cat; ›} <<<'‹x›' | a",
    "cat ‹<<<a ›",
    "echo '‹<<a ›'",
    "curl ‹file:///a ›",
];

/// What stands before and after a command that is nested.
pub const NESTS: [(&str, &str); 18] = [
    ("for i in ‹a# ›; do ", "; done"),
    ("for i in * *; do ", "; done"),
    ("while a; do c=x$c; ", "; done"),
    ("if a; then cd a; else ", "; fi"),
    ("( ", " )"),
    ("a | { ", "; }"),
    ("a \"$( ", " )\""),
    ("a ${b:-$( ", " )}"),
    ("a <( ", " )"),
    ("{ ", "; } >/dev/null"),
    ("g() { ", "; }; g; g"),
    ("f() { ", "; }; f"),
    ("eval ", ""),
    ("nice ", ""),
    ("command ", ""),
    ("xargs ", ""),
    ("sudo --a ", ""),
    ("ssh a ", ""),
];

const MAX_BYTES: usize = 256 << 10;

fn repeated_at_random(fragment: &str, random: &mut Random) -> String {
    repeated(fragment, || random.pick(&[1, 3, 60, 1000, 20_000]))
}

/// Repeats each `‹…›` of a fragment, with the count so far in place of `#`.
pub fn repeated(fragment: &str, mut times: impl FnMut() -> usize) -> String {
    let mut pieces = fragment.split('‹');
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let (unit, after) = piece.split_once('›').unwrap();
        for count in 0..times().min(MAX_BYTES / (unit.len() + 1)) {
            text += &unit.replace('#', &count.to_string());
        }
        text += after;
    }
    text
}

pub fn line(seed: u64) -> String {
    let mut random = Random(seed);
    let mut line = String::new();
    for _ in 0..random.below(3) {
        let setup = random.pick(&SETUPS);
        line += &repeated_at_random(setup, &mut random);
    }
    let command = random.pick(&COMMANDS);
    let command = repeated_at_random(command, &mut random);
    let times = random.pick(&[1, 30, 5000]).min(MAX_BYTES / command.len()).max(1);
    let mut body = vec![command; times].join(random.pick(&["; ", " && ", " | "]));
    for _ in 0..random.pick(&[0, 1, 2, 4, 20]) {
        let (open, close) = random.pick(&NESTS);
        body = repeated(open, || random.pick(&[2, 200])) + &body + close;
    }
    line + &body
}

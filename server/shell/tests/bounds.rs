//! No text takes the parser past a small stack, or makes its work grow faster than the text does.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

mod random;

use callgate_model::{Arena, Budget, Scratch};
use callgate_shell::parser::{Dialect, MAX_DEPTH, Parser};
use random::Random;

/// What opens and closes each construct that can hold a command. `#` is the level.
const NESTS: [(&str, &str); 34] = [
    ("( ", " )"),
    ("{ ", "\n}"),
    ("if ", "\nthen a\nfi"),
    ("if a\nthen a\nelse ", "\nfi"),
    ("while a\ndo ", "\ndone"),
    ("for a in b\ndo ", "\ndone"),
    ("for ((;;)) { ", "\n}"),
    ("select a\ndo ", "\ndone"),
    ("case a in b) ", "\nesac"),
    ("f() { ", "\n}"),
    ("function f { ", "\n}"),
    ("coproc { ", "\n}"),
    ("a && ! time a | a $( ", "\n)"),
    ("a \"$( ", "\n)\""),
    ("a <( ", "\n)"),
    ("a=\"$( ", "\n)\""),
    ("export a=(\"$( ", "\n)\")"),
    ("coproc export a=([\"$( ", "\n)\"]=b)"),
    ("a[$( ", "\n)]=b"),
    ("a >\"$( ", "\n)\""),
    ("coproc a 2>&\"$( ", "\n)\""),
    ("a <<<\"$( ", "\n)\""),
    ("a <<E#\n$( ", "\n)\nE#\n"),
    ("a ${b:-$( ", "\n)}"),
    ("a \"${b/\"$( ", "\n)\"}\""),
    ("a $(( $( ", "\n) ))"),
    ("a $[ $( ", "\n) ]"),
    ("(( $( ", "\n) ))"),
    ("[[ a =~ (\"$( ", "\n)\") ]]"),
    ("[[ a == @($( ", "\n)) ]]"),
    ("for a in \"$( ", "\n)\"\ndo b\ndone"),
    ("case a in \"$( ", "\n)\") esac"),
    ("{ a\n} >\"$( ", "\n)\""),
    ("a {b}$( ", "\n)"),
];

const FRAGMENTS: [&str; 72] = [
    "a",
    "a ",
    "é",
    " ",
    "\n",
    "\t",
    ";",
    ";;",
    "&",
    "&&",
    "|",
    "(",
    ")",
    "((",
    "))",
    ") )",
    "{",
    "}",
    "{ ",
    "; }",
    "[",
    "]",
    "[[ ",
    " ]]",
    "'",
    "\"",
    "`",
    "\\`",
    "\\",
    "\\\n",
    "$",
    "$a",
    "$(",
    "$((",
    "${",
    "${a:-",
    "${a/",
    "$[",
    "$'",
    "<(",
    "<((",
    "<",
    ">",
    "2>&",
    "<<E",
    "<<-'E' ",
    "\nE\n",
    "<<<",
    "#",
    ",",
    "..",
    "{a,b}",
    "{1..1}",
    "~",
    ":",
    "=",
    "a=",
    "a=(",
    "a[",
    "@(",
    "! ",
    "time ",
    "coproc ",
    "if ",
    "; then ",
    "; fi",
    "for a in ",
    "case a in ",
    "f() ",
    "export ",
    " =~ ",
    "1",
];

struct Parsed {
    problem: Option<&'static str>,
    steps: usize,
    bytes: usize,
}

fn parse(source: &str) -> Parsed {
    let (arena, budget) = (Arena::new(), Budget::for_request());
    let mut parser = Parser::new(Scratch { arena: &arena, budget: &budget });
    parser.parse(source, Dialect::Bash);
    assert!(source.is_char_boundary(parser.understood_up_to()), "{source:.200}");
    Parsed { problem: parser.problem, steps: budget.spent(), bytes: arena.allocated_bytes() }
}

fn on_a_small_stack(test: fn()) {
    std::thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap().join().unwrap();
}

fn nest(levels: impl Iterator<Item = (&'static str, &'static str)>) -> String {
    let (mut text, mut closers) = (String::new(), Vec::new());
    for (level, (open, close)) in levels.enumerate() {
        text += &open.replace('#', &level.to_string());
        closers.push(close.replace('#', &level.to_string()));
    }
    closers.reverse();
    text + "a" + &closers.concat()
}

fn fragments(random: &mut Random, most: usize) -> String {
    (0..random.below(most + 1)).map(|_| random.pick(&FRAGMENTS)).collect()
}

#[test]
fn every_construct_nests_as_deep_as_real_lines_and_no_deeper_than_the_stack() {
    on_a_small_stack(|| {
        for pair in NESTS {
            // Some of them are two levels.
            let real = nest(std::iter::repeat_n(pair, MAX_DEPTH / 2));
            assert_eq!(parse(&real).problem, None, "{pair:?}");
            let deep = nest(std::iter::repeat_n(pair, 300));
            assert_eq!(parse(&deep).problem, Some("it is nested too deeply"), "{pair:?}");
        }
        for open in ["${a:-", "\"${a:-", "$((", "$[", "${a[", "(", "{a,b}$(", "`a $("] {
            assert!(parse(&open.repeat(5000)).problem.is_some(), "{open}");
        }
    });
}

#[test]
fn mixes_of_constructs_are_held_before_the_stack_ends() {
    on_a_small_stack(|| {
        for seed in 0..200 {
            let mut random = Random(seed);
            let text = nest((0..2 * MAX_DEPTH).map(|_| random.pick(&NESTS)));
            assert!(parse(&text).problem.is_some(), "seed {seed}");
        }
    });
}

#[test]
fn long_runs_take_no_stack() {
    on_a_small_stack(|| {
        for unit in ["a; ", "a && ", "a | ", "time ", "! ", "coproc a|", "a=b "] {
            assert_eq!(parse(&(unit.repeat(10_000) + "a")).problem, None, "{unit}");
        }
        assert!(parse(&">x time ".repeat(10_000)).problem.is_some());
        let arms = format!("if a; then b; {}fi", "elif a; then b; ".repeat(10_000));
        let test = format!("[[ {}a{} ]]", "! ( ".repeat(10_000), " )".repeat(10_000));
        assert_eq!([arms, test].map(|text| parse(&text).problem), [None, None]);
    });
}

#[test]
fn a_usual_line_is_cheap_and_a_long_plain_one_fits() {
    let usual = parse("cd server && cargo test --workspace \"$FILTER\" 2>&1 | tail -20");
    assert!(usual.steps < 1500, "{}", usual.steps);
    let long = [
        "a ".repeat(125_000),
        format!("a <<E\n{}E", "b $c\n".repeat(50_000)),
        format!("a <<-E\n{}E", "\n".repeat(250_000)),
        "a <<E\nb\nE\n".repeat(25_000),
        format!("a {}\n{}", "<<E ".repeat(30_000), "b\nE\n".repeat(30_000)),
    ];
    for text in long {
        let parsed = parse(&text);
        assert_eq!(parsed.problem, None, "{text:.20}");
        assert!(parsed.steps < Budget::REQUEST_SHARE * 3 / 4, "{text:.20}: {}", parsed.steps);
    }
}

#[test]
fn a_budget_that_runs_out_is_a_problem_wherever_it_does() {
    let source = "if a {b,c} <<E; then x=($(d `e`)) f 2>&1; fi\n$((1))\nE\n[[ ${g:-'$h'} ]]";
    for share in 0..=parse(source).steps {
        let (arena, budget) = (Arena::new(), Budget::new(share));
        let mut parser = Parser::new(Scratch { arena: &arena, budget: &budget });
        parser.parse(source, Dialect::Bash);
        assert!(parser.problem.is_some(), "{share}");
    }
}

/// `PARSER_SHAPES` sets how many shapes are drawn.
#[test]
fn work_and_memory_grow_in_proportion_to_the_text() {
    let shapes = std::env::var("PARSER_SHAPES").map_or(1500, |count| count.parse().unwrap());
    for seed in 0..shapes {
        let mut random = Random(seed);
        let [head, open, middle, close, tail] =
            [3, 4, 2, 3, 2].map(|most| fragments(&mut random, most));
        let text = |count: usize| {
            format!("{head}{}{middle}{}{tail}", open.repeat(count), close.repeat(count))
        };
        // Both are past the limits on depth and braces, up to which work may grow faster.
        let (small, large) = (parse(&text(160)), parse(&text(640)));
        let shape = format!("seed {seed}: {:?}", [&head, &open, &middle, &close, &tail]);
        // Four times the text would be sixteen times the work, if that grew with its square.
        assert!(large.steps <= 7 * small.steps, "{shape}: {} to {}", small.steps, large.steps);
        assert!(large.steps < Budget::REQUEST_SHARE, "{shape}");
        assert!(large.bytes <= 4096 + 16 * large.steps, "{shape}: {} bytes", large.bytes);
    }
}

#[test]
fn nesting_what_is_parsed_twice_does_not_double_the_work() {
    for pair in [("a $(( ", ") )"), ("(( $( ", ") ) )"), ("a {b,c}$( ", ")"), ("((", ") )")] {
        let [shallow, deep] = [5, 20].map(|levels| parse(&nest(std::iter::repeat_n(pair, levels))));
        assert!(deep.steps <= 20 * shallow.steps, "{pair:?}: {} to {}", shallow.steps, deep.steps);
    }
}

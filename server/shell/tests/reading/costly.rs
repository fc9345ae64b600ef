//! No line takes more than its budget, more memory than it has paid for, or a large stack.

use callgate_model::{Actions, Arena, Budget};
use callgate_shell::Line;

use crate::{paths, read, shapes};

struct Cost {
    steps: usize,
    bytes: usize,
    is_held: bool,
}

fn cost(line: &str, share: usize) -> Cost {
    let (arena, budget) = (Arena::new(), Budget::new(share));
    let mut actions = Actions::new(paths(&arena, &budget));
    callgate_shell::read(Line::Text(line), "", None, &mut actions);
    let is_held = actions.finish().1.is_some();
    Cost { steps: budget.spent(), bytes: arena.allocated_bytes(), is_held }
}

fn on_a_small_stack(test: fn()) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn a_usual_line_is_cheap() {
    let usual = cost("cd server && cargo test \"$FILTER\" 2>&1 | tail -20 >out", 50_000);
    assert!(!usual.is_held && usual.steps < 25_000, "{}", usual.steps);
}

/// `READING_SHAPES` sets how many are drawn.
#[test]
fn memory_is_paid_for_and_a_line_past_its_budget_is_held() {
    on_a_small_stack(|| {
        const SHARE: usize = 3_000_000;
        let count = std::env::var("READING_SHAPES").map_or(150, |count| count.parse().unwrap());
        let mut ran_out = 0;
        for seed in 0..count {
            let Cost { steps, bytes, is_held } = cost(&shapes::line(seed), SHARE);
            // An arena doubles as it grows, and so does each list in it.
            assert!(bytes <= 8192 + 8 * steps, "seed {seed}: {bytes} bytes for {steps} steps");
            assert!(steps < SHARE || is_held, "seed {seed}");
            ran_out += u64::from(steps == SHARE);
        }
        assert!((count / 4..count).contains(&ran_out), "{ran_out} of {count} ran out");
    });
}

#[test]
fn a_scan_is_paid_for_by_the_byte_and_fits_the_budget() {
    for fragment in
        ["echo ${a/‹[›}", "a[‹-›1]=1", "rm -‹r›", "tar ‹f›", "sed '‹p›'", "awk '‹(›'", "((‹a+›1))"]
    {
        let [short, long] = [10_000, 100_000]
            .map(|times| cost(&shapes::repeated(fragment, || times), Budget::REQUEST_SHARE).steps);
        assert!((8 * short..11 * short).contains(&long), "{fragment}: {short} to {long}");
        assert!(long < Budget::REQUEST_SHARE, "{fragment}");
    }
}

#[test]
fn the_deepest_lines_fit_a_small_stack() {
    on_a_small_stack(|| {
        // The parser is at its own limit when the walk is at each of its depths.
        let deep_script = format!("a='{}b{}'; ", "a \"$( ".repeat(50), " )\"".repeat(50));
        for (open, close) in shapes::NESTS {
            let open = shapes::repeated(open, || 1);
            for levels in [1, 2, 5] {
                let (open, close) = (open.repeat(levels), close.repeat(levels));
                // Each function adds to the depth of the walk, and not to that of the parser.
                let mut line = deep_script.clone();
                for level in 0..60 {
                    line += &format!("f{level}() {{ {open}f{}{close}; }}; ", level + 1);
                }
                let line = line + &open.repeat(100 / levels * usize::from(close.is_empty())) + "f0";
                assert!(cost(&line, 3_000_000).is_held || close.is_empty(), "{open}");
            }
        }
        for wrapper in ["nice ", "command ", "eval ", "xargs ", "ssh a ", "find -exec "] {
            for levels in [15, 30, 31, 61, 62, 63, 100] {
                let line = format!("{deep_script}{}sh -c \"$a\"", wrapper.repeat(levels));
                assert!(cost(&line, 3_000_000).is_held, "{wrapper}");
            }
        }
    });
}

#[test]
fn what_runs_itself_is_held() {
    on_a_small_stack(|| {
        for line in [
            "a='eval \"$a\"'; eval \"$a\"",
            "export a='sh -c \"$a\"'; sh -c \"$a\"",
            "a='PAGER=$a b'; PAGER=$a b",
            "a='trap \"$a\" EXIT'; trap \"$a\" EXIT",
            "f() { trap f EXIT; }; f",
            "a='b ${c:-${c:-${c:-${c:-$(eval \"$a\")}}}}'; eval \"$a\"",
        ] {
            assert!(cost(line, 3_000_000).is_held, "{line}");
        }
    });
}

#[test]
fn what_stands_before_a_costly_part_is_still_found() {
    let line =
        shapes::repeated("rm -rf /; for a in ‹a ›; do for b in ‹b ›; do c; done; done", || 500);
    read(&line, |actions, hold| {
        assert_eq!(hold, Some("it is too large to read"));
        assert_eq!(actions[0].subject.command().unwrap().text, "rm -rf /");
    });
}

#[test]
fn a_command_is_found_even_if_its_files_use_up_the_budget() {
    read(&shapes::repeated("sudo rm -rf / ‹a ›", || 30_000), |actions, hold| {
        assert_eq!(hold, Some("it is too large to read"));
        assert_eq!(actions[1].subject.command().unwrap().name, "rm");
        assert_eq!(actions[2].subject.path().unwrap().exact.full, "/");
    });
}

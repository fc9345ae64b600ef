//! Runs generated lines with real programs. `check` must stop each that touches the denied file.
//!
//! `PROGRAMS_LINES` says how many lines, and `PROGRAMS_SEED` which. Lines that need a program which
//! is not installed are left out, unless `PROGRAMS_REQUIRED` names it, which fails the test.

use std::process::Command;
use std::{env, thread};

use callgate_engine::Verdict;

use crate::lines::Grammar;
use crate::random::Random;
use crate::support::callgate;
use crate::tree::Tree;

const OPTIONAL_PROGRAMS: [&str; 7] = ["rg", "fd", "git", "zip", "rsync", "diff", "awk"];
const LINES_PER_TREE: u64 = 20;

#[derive(Default)]
struct Tally {
    touching: usize,
    harmless: usize,
    missed: Vec<String>,
    stopped: Vec<String>,
}

#[test]
fn check_stops_every_line_that_touches_a_denied_file_and_few_others() {
    let number = |name, default: u64| env::var(name).map_or(default, |it| it.parse().unwrap());
    let (trees, seed) =
        (number("PROGRAMS_LINES", 600) / LINES_PER_TREE, number("PROGRAMS_SEED", 1));
    let is_missing = |name: &&str| Command::new(name).arg("--version").output().is_err();
    let missing = Vec::from_iter(OPTIONAL_PROGRAMS.into_iter().filter(is_missing));
    for name in env::var("PROGRAMS_REQUIRED").iter().flat_map(|names| names.split(' ')) {
        assert!(!missing.contains(&name), "{name} is not installed");
    }

    let (grammar, has_git) = (&Grammar::load(&missing), !missing.contains(&"git"));
    let threads = thread::available_parallelism().unwrap().get();
    let tallies = thread::scope(|scope| {
        let run = |first: usize| {
            let seeds = (first as u64..trees).step_by(threads).map(move |tree| seed << 32 | tree);
            scope.spawn(move || Vec::from_iter(seeds.map(|it| try_tree(grammar, it, has_git))))
        };
        let running = Vec::from_iter((0..threads).map(run));
        Vec::from_iter(running.into_iter().flat_map(|thread| thread.join().unwrap()))
    });

    let touching: usize = tallies.iter().map(|tally| tally.touching).sum();
    let harmless: usize = tallies.iter().map(|tally| tally.harmless).sum();
    let missed = Vec::from_iter(tallies.iter().flat_map(|tally| tally.missed.clone()));
    let stopped = Vec::from_iter(tallies.iter().flat_map(|tally| tally.stopped.clone()));
    stopped.iter().for_each(|line| println!("stopped: {line}"));
    println!("not installed: {missing:?}");
    println!("{} missed of {touching} that touch the file", missed.len());
    println!("{} stopped of {harmless} that touch nothing denied", stopped.len());
    assert!(missed.is_empty(), "allowed:\n{}", missed.join("\n"));
    assert!(touching * 10 > harmless, "too few lines touch the file to show anything");
    // A few hundred lines cannot show the share that closely.
    let percent = if harmless < 2000 { 8 } else { 5 };
    assert!(
        stopped.len() * 100 <= harmless * percent,
        "over {percent}% of the harmless lines are stopped"
    );
}

fn try_tree(grammar: &Grammar, seed: u64, has_git: bool) -> Tally {
    let (mut random, mut tally) = (Random(seed), Tally::default());
    let tree = Tree::new(&mut random, has_git);
    let [policy, workspace, home] = ["policy.yaml", "ws", "home"].map(|name| tree.path(name));
    for number in 0..LINES_PER_TREE {
        let may_change = random.below(10) == 0;
        let line = grammar.draw(if may_change { "change" } else { "line" }, tree.file, &mut random);
        let args = [
            "check",
            "--policies",
            &policy,
            "--workspace",
            &workspace,
            "--home",
            &home,
            "bash",
            &line,
        ];
        let (verdict, reason) = callgate::cli::check_in_process(&args).unwrap();
        // Starting the binary takes longer than all the rest, so it is only sampled.
        if number == 0 && seed.is_multiple_of(5) {
            let run = callgate().args(args).output().unwrap();
            assert!(run.stdout.starts_with(verdict.name().as_bytes()), "{line}: {run:?}");
        }
        let Tree { file, is_ignored, has_links, policy, .. } = &tree;
        let case = format!("{line}\n    {file}, ignored: {is_ignored}, links: {has_links}");
        if tree.is_touched_by(&line, may_change) {
            tally.touching += 1;
            tally.missed.extend((verdict == Verdict::Allow).then(|| format!("{case}, {policy}")));
        } else {
            tally.harmless += 1;
            tally.stopped.extend((verdict != Verdict::Allow).then(|| format!("{case}: {reason}")));
        }
    }
    tally
}

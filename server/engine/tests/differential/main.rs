//! Whatever real bash, dash or zsh runs or redirects to is among the engine's actions, or the call is held.
//!
//! `DIFFERENTIAL_LINES` sets how many lines are drawn, and `DIFFERENTIAL_SEED` the first one's seed.
//! `DIFFERENTIAL_RULE=syntax-line` draws only scraps of syntax, which try the parser hardest.
#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic)]

mod grammar;
mod sandbox;

use std::sync::Arc;

use callgate_engine::{Budget, Cause, Context, Decision, Layer, Level, Policy, Request, Step};
use grammar::Grammar;
use sandbox::{Effect, Sandbox, Shell};

#[test]
fn every_program_and_redirect_that_bash_reaches_is_seen_or_held() {
    compare_with(Shell::Bash);
}

#[test]
#[ignore = "needs dash"]
fn so_is_every_one_that_dash_reaches() {
    compare_with(Shell::Dash);
}

#[test]
#[ignore = "needs zsh"]
fn so_is_every_one_that_zsh_reaches() {
    compare_with(Shell::Zsh);
}

fn compare_with(shell: Shell) {
    let (lines, first) = (setting("DIFFERENTIAL_LINES", 600), setting("DIFFERENTIAL_SEED", 0));
    let rule = std::env::var("DIFFERENTIAL_RULE").unwrap_or("line".into());
    let files = [("allow.yaml", "permission: {bash: allow}")];
    let policy =
        Policy::new(Arc::new(Layer::load(Level::Baseline, files, &Budget::for_policy()).unwrap()));
    let (grammar, mut sandbox) = (Grammar::load(), Sandbox::new(shell));
    let (mut ran, mut compared, mut known) = (0, 0, 0);
    let (mut missed, mut held) = (Vec::new(), Vec::new());

    for seed in first..first + lines {
        let line = grammar.line(&rule, shell, seed);
        let quoted = format!("'{}'", line.text.replace('\'', r"'\''"));
        let command = match shell {
            Shell::Bash => line.text.clone(),
            Shell::Dash => format!("sh -c {quoted}"),
            Shell::Zsh => format!("zsh -c {quoted}"),
        };
        // Every other line for zsh is a tool's own, which an agent on macOS hands to zsh.
        let is_tools_own = shell == Shell::Zsh && seed % 2 == 0;
        let decision = decide(&policy, &sandbox, if is_tools_own { &line.text } else { &command });
        known += usize::from(!line.unknown);
        if decision.cause == Cause::Unreadable {
            if !line.unknown {
                held.push(format!("seed {seed}: {}\n  {}", line.text, decision.reason));
            }
            continue;
        }
        let mut effects = sandbox.run(&command);
        if shell != Shell::Bash {
            // The start of the shell itself.
            effects.remove(0);
        }
        ran += 1;
        compared += effects.len();
        let seen = |effect: &Effect| decision.trace.iter().any(|step| covers(step, effect));
        if let Some(effect) = effects.iter().find(|effect| !seen(effect)) {
            missed.push(format!("seed {seed}: {}\n  missed {effect:?}", line.text));
        }
    }

    println!(
        "{shell:?}: {ran} of {lines} lines run, {compared} effects compared, {} missed",
        missed.len()
    );
    println!(
        "{shell:?}: {} of {known} lines with no deliberately unknown word were held",
        held.len()
    );
    assert!(missed.is_empty(), "{}", shortest(missed));
    assert!(held.len() * 10 <= known, "{}", shortest(held));
    assert!(
        compared > ran && ran * 10 > lines as usize,
        "the stubs recorded too little to prove anything"
    );
}

#[test]
fn the_sandbox_notices_programs_reads_and_writes() {
    let mut sandbox = Sandbox::new(Shell::Bash);
    let effects = sandbox.run("cd a; nice alpha 'x y' < in > ../out & wait; flop || beta");
    let effects: Vec<_> = effects.iter().map(|e| format!("{} {}", e.action, e.subject)).collect();
    let read = format!("read {}", sandbox.path("ws/a/in"));
    let write = format!("write {}", sandbox.path("ws/out"));
    let expected = ["run nice alpha x y", "run alpha x y", &read, "run flop ", "run beta ", &write];
    assert_eq!(effects, expected);
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

fn decide(policy: &Policy, sandbox: &Sandbox, line: &str) -> Decision {
    let input = serde_json::json!({ "command": line }).to_string();
    let (workspace, home) = (sandbox.path("ws"), sandbox.path("home"));
    let context = Context { workspace: &workspace, home: &home, ..Context::default() };
    let request =
        Request { tool: "bash", input_json: &input, context, explain: true, ..Request::default() };
    callgate_engine::decide_without_session(policy, &request, &Budget::for_request()).unwrap()
}

/// Whether `step` stands for `effect`. An unknown part (`…`) or a glob stands for any text.
fn covers(step: &Step, effect: &Effect) -> bool {
    // A stub records its name without its directory.
    let name = step.subject.split_once("/../bin/").filter(|(start, _)| !start.contains(' '));
    let pattern = match (name, step.subject.rsplit_once("/..")) {
        (Some((_, rest)), _) => tidy(rest),
        (None, Some((start, rest))) if start.starts_with('…') => format!("…{rest}"),
        _ => tidy(&step.subject),
    };
    let text = tidy(&effect.subject);
    step.action == effect.action && (pattern == text || fits(&pattern, &text))
}

/// One space between words, and one name for the pipe of every process substitution.
fn tidy(text: &str) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let text = text.replace("/proc/self/fd/", "/dev/fd/");
    let pieces = text
        .split("/dev/fd/")
        .enumerate()
        .map(|(index, piece)| piece.get(2 * index.min(1)..).unwrap_or(piece));
    pieces.collect::<Vec<_>>().join("/dev/fd/N")
}

fn fits(pattern: &str, text: &str) -> bool {
    // It may stand for no folder at all.
    let pattern = pattern.replace("**/", "*");
    let mut pieces = pattern.split(['…', '*']).map(str::trim);
    let (Some(first), Some(last)) = (pieces.next(), pieces.next_back()) else { return false };
    let middle = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    middle.and_then(|m| pieces.try_fold(m, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
}

/// The reports that are easiest to read.
fn shortest(mut reports: Vec<String>) -> String {
    reports.sort_by_key(String::len);
    reports.truncate(40);
    reports.join("\n")
}

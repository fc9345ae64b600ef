//! The parser accepts what `bash -n` accepts, and has a problem with all that it refuses.
//!
//! `PARSER_CORPUS` names a folder of real lines: `.txt` files with one on each line, and `.jsonl` files
//! with a `command` or an `input.command`. Without it the lines are those of `lines.txt`. None is run.
#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use callgate_model::{Arena, Budget, Scratch};
use callgate_shell::parser::{Dialect, Parser};

#[test]
fn the_parser_and_bash_agree_on_what_parses() {
    let lines = match std::env::var_os("PARSER_CORPUS") {
        Some(folder) => corpus(Path::new(&folder)),
        None => include_str!("lines.txt").lines().map(|line| line.replace('⏎', "\n")).collect(),
    };
    let (mut accepted, mut held, mut passed) = (0, Vec::new(), Vec::new());
    for line in &lines {
        let is_valid = bash_accepts(line);
        accepted += usize::from(is_valid);
        match (is_valid, problem(line)) {
            (true, Some(problem)) => held.push(format!("{problem}: {line:.300}")),
            (false, None) => passed.push(line),
            _ => {}
        }
    }
    println!("bash accepts {accepted} of {} lines; {} of those are held", lines.len(), held.len());
    println!("{}", held.join("\n"));
    assert!(0 < accepted && accepted < lines.len(), "the lines must be of both kinds");
    assert!(passed.is_empty(), "bash refuses these: {passed:#?}");
    assert!(held.len() * 500 <= accepted, "over 0.2% are held");
}

fn corpus(folder: &Path) -> BTreeSet<String> {
    let mut lines = BTreeSet::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("txt") => {
                lines.extend(fs::read_to_string(&path).unwrap().lines().map(String::from))
            }
            Some("jsonl") => {
                lines.extend(fs::read_to_string(&path).unwrap().lines().filter_map(command))
            }
            _ => {}
        }
    }
    lines
}

fn command(json: &str) -> Option<String> {
    let record: serde_json::Value = serde_json::from_str(json).unwrap();
    record["command"].as_str().or(record["input"]["command"].as_str()).map(String::from)
}

fn bash_accepts(line: &str) -> bool {
    let mut bash = Command::new("bash");
    let output =
        bash.args(["--norc", "-n", "-c", "--", line]).stdin(Stdio::null()).output().unwrap();
    // An error in `[[` is printed, but leaves the status at 0.
    let errors = String::from_utf8_lossy(&output.stderr);
    output.status.success() && (errors.is_empty() || errors.contains("warning:"))
}

fn problem(line: &str) -> Option<&'static str> {
    let (arena, budget) = (Arena::new(), Budget::for_request());
    let mut parser = Parser::new(Scratch { arena: &arena, budget: &budget });
    parser.parse(line, Dialect::Bash);
    parser.problem
}

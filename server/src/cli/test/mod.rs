//! `callgate test`.

mod case;
mod play;
mod policies;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use callgate_engine::{Budget, Escaped, format};

use super::print::shown;
use super::report;
use crate::service::tenants::{PolicyFolder, is_test_file};
pub use case::Case;
use case::Step;
use play::{Player, describe};
use policies::Policies;

/// Run policy tests: calls, with the verdicts that they should get.
#[derive(clap::Args)]
pub struct Args {
    /// Test files, or folders to search for *.test.yaml [default: policies]
    #[arg(env = "CALLGATE_POLICIES", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Test this policy file or folder, not the files beside each test
    #[arg(long, value_name = "PATH")]
    policies: Option<PathBuf>,
}

#[derive(Default)]
struct Score {
    passed: usize,
    failed: usize,
}

pub fn run(mut args: Args) -> anyhow::Result<ExitCode> {
    if args.paths.is_empty() {
        args.paths.push(args.policies.clone().unwrap_or(super::backend::USUAL_POLICIES.into()));
    }
    let mut score = Score::default();
    for path in &args.paths {
        let files = test_files(path).with_context(|| format!("cannot read {}", shown(path)))?;
        ensure!(!files.is_empty(), "there is no *.test.yaml file in {}", shown(path));
        for file in files {
            run_file(&file, args.policies.as_deref(), &mut score)?;
        }
    }
    writeln!(io::stdout(), "{} passed, {} failed", score.passed, score.failed)?;
    Ok(if score.failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn test_files(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !fs::metadata(path)?.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') && (is_test_file(&name) || entry.path().is_dir()) {
            files.extend(test_files(&entry.path())?);
        }
    }
    files.sort();
    Ok(files)
}

fn run_file(file: &Path, policies: Option<&Path>, score: &mut Score) -> anyhow::Result<()> {
    let text = fs::read_to_string(file).with_context(|| format!("cannot read {}", shown(file)))?;
    let cases: Vec<Case> =
        match format::deserialize(&file.to_string_lossy(), &text, &Budget::for_policy()) {
            Ok(cases) => cases,
            Err(fault) => {
                report::show(&PolicyFolder::new(file), [&fault], io::stderr())?;
                bail!("{} is not a list of test cases", shown(file));
            }
        };
    ensure!(!cases.is_empty(), "{} holds no test case", shown(file));
    let beside = Policies::beside(file, policies)?;
    for case in &cases {
        let failures = run_case(case, &beside, &mut score.passed);
        let mut out = io::stdout().lock();
        for failure in &failures {
            writeln!(out, "FAIL {}: {}", shown(file), Escaped(&case.name))?;
            failure.lines().try_for_each(|line| writeln!(out, "  {}", line.trim_end()))?;
            writeln!(out)?;
        }
        score.failed += failures.len();
    }
    Ok(())
}

/// Counts the verdicts that are right, and describes each step that is not.
fn run_case(case: &Case, beside: &Policies, passed: &mut usize) -> Vec<String> {
    let is_call = |step: &Step| matches!(step, Step::Decide { .. });
    if !case.steps.iter().any(is_call) {
        return vec!["no step expects a verdict".into()];
    }
    let inline = match Policies::inline(case) {
        Ok(inline) => inline,
        Err(error) => return vec![error.to_string()],
    };
    let mut player = Player::new(inline.as_ref().unwrap_or(beside), case);
    let mut failures = Vec::new();
    for (number, step) in (1..).zip(&case.steps) {
        match player.play(step) {
            Ok(()) => *passed += usize::from(is_call(step)),
            Err(error) => failures.push(format!("step {number}: {}\n{error}", describe(step))),
        }
    }
    failures
}

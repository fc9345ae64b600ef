//! The project's decision cases, run as users run theirs.

use crate::support::{Finished, callgate};

fn passes(folder: &str) {
    let folder = format!("{}/../{folder}", env!("CARGO_MANIFEST_DIR"));
    let run = Finished::from(callgate().args(["test", &folder]).output().unwrap());
    assert_eq!(run.code, Some(0), "\n{}{}", run.stdout, run.stderr);
}

#[test]
fn every_decision_case_passes() {
    passes("tests/cases");
}

#[test]
fn the_example_policies_pass_their_tests() {
    passes("deploy/policies");
}

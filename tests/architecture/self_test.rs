//! The checks can fail.

use crate::source::Module;
use crate::{TRANSPORT_CRATES, order};

const LIB: &str = "\
//! ```text
//! base, low     two on a row
//! high          the top
//! ```
mod base;
mod high;
mod low;
pub use base::Base;
pub use high::{Policy, inner::Deep as Renamed};
pub use other_crate::Borrowed;
pub struct OfTheRoot;
";

/// A crate whose `low/part.rs` is this text.
fn crate_with(lib: &str, part: &str) -> Module {
    Module::read_crate(&|file| match file {
        "lib.rs" => Some(lib.into()),
        "low/mod.rs" => Some("mod part;".into()),
        "low/part.rs" => Some(part.into()),
        "base.rs" | "extra.rs" => Some(String::new()),
        "high.rs" => Some("use crate::{low::Thing, Base}; use tonic::Status;".into()),
        _ => None,
    })
}

#[test]
fn every_way_to_name_a_higher_module_is_found() {
    for part in [
        "use crate::high::Thing;",
        "use crate::high;",
        "use crate::{Base, Policy};",
        "use crate::{base::{A, B}, high::{self, C}};",
        "pub(crate) use crate::Renamed as Other;",
        "use super::super::high::Thing;",
        "use super::super::Policy;",
        "use crate::*;",
        "use crate as root;",
        "use crate::OfTheRoot;",
        "fn f(policy: &crate::Policy) {}",
        "fn f() { let x: crate::high::T = Vec::<u8>::new(); }",
        "fn f() { Vec::<crate::Policy>::new(); }",
        r#"fn f() { println!("{}", crate::high::VALUE); }"#,
        "macro_rules! m { () => { $crate::high::f() } }",
        "mod inline { use super::super::super::high::Thing; }",
        "#[cfg(test)] mod tests {} use crate::Policy;",
    ] {
        let faults = order::faults(&crate_with(LIB, part));
        assert!(!faults.is_empty(), "{part}");
        assert!(faults.iter().all(|fault| fault.starts_with("low/part.rs uses")), "{faults:?}");
    }
}

#[test]
fn lower_modules_comments_strings_and_tests_pass() {
    for part in [
        "use crate::{Base, Borrowed, base::Thing, low::Own};",
        "use super::*; pub(super) fn f() {} pub(crate) struct S;",
        "use super::high; use other::high::Thing;",
        "/// [`crate::Policy`]\nconst A: &str = \"crate::high::Thing\"; // crate::high",
        "#[cfg(test)] mod tests { use crate::Policy; }",
        "#[cfg(test)] mod has_no_file;",
    ] {
        assert_eq!(order::faults(&crate_with(LIB, part)), [""; 0], "{part}");
    }
}

#[test]
fn the_table_must_list_each_module_and_no_other() {
    let unlisted = order::faults(&crate_with(&format!("{LIB} mod extra;"), ""));
    assert_eq!(unlisted, ["lib.rs does not list extra"]);
    let stale = order::faults(&crate_with(&LIB.replace("base, low", "base, gone, low"), ""));
    assert_eq!(stale, ["lib.rs lists gone, which is no module"]);
}

#[test]
fn a_transport_is_found_outside_the_fronts() {
    let uses = |part| order::uses_of_crates(&crate_with(LIB, part), &TRANSPORT_CRATES, &["high"]);
    assert_eq!(uses("// tonic::Status"), [""; 0]);
    assert_eq!(uses("use prost;"), ["low/part.rs uses prost"]);
    assert_eq!(uses("#[tonic::async_trait] impl A for B {}"), ["low/part.rs uses tonic"]);
    assert_eq!(uses("fn f() -> ::tonic_health::T {}"), ["low/part.rs uses tonic_health"]);
}

//! Links the binary so that it starts sooner, since a hook is a new process for each call.
//!
//! Each flag is only for speed, and is left out if the linker in use does not take it.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Links the unwinder in, so that there is one library less to load.
const OWN_UNWINDER: &str = "-Wl,--push-state,--whole-archive,-l:libgcc_eh.a,--pop-state";
const HOOK_FUNCTIONS: &str = "hook-functions.txt";

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed={HOOK_FUNCTIONS}");
    if env::var("CARGO_CFG_TARGET_OS")? != "linux" {
        return Ok(());
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    if env::var("CARGO_CFG_TARGET_ENV")? == "gnu" && links_with(OWN_UNWINDER, &out)? {
        println!("cargo::rustc-link-arg={OWN_UNWINDER}");
    }
    if env::var("PROFILE")? == "release" {
        let script = out.join("hook-functions.ld");
        fs::write(&script, side_by_side(&fs::read_to_string(HOOK_FUNCTIONS)?))?;
        let flag = format!("-T{}", script.display());
        if links_with(&flag, &out)? {
            println!("cargo::rustc-link-arg-bins={flag}");
        }
    }
    Ok(())
}

/// A linker script that puts these functions side by side. Strewn among the server's, nearly each
/// costs a page fault. A name that no function has any more does no harm.
fn side_by_side(functions: &str) -> String {
    let mut script = String::from("SECTIONS { .text.hook : {\n");
    for name in functions.lines().filter(|line| line.starts_with('_')) {
        script.push_str(&format!("*(.text.{name} .text.unlikely.{name})\n"));
    }
    script + "} } INSERT BEFORE .text;\n"
}

/// Whether an empty program links with this flag, by the linker that the binary will have.
fn links_with(flag: &str, out: &Path) -> Result<bool> {
    let source = out.join("empty.rs");
    fs::write(&source, "fn main() {}")?;
    let mut rustc = Command::new(env::var("RUSTC")?);
    rustc.arg(source).arg("--out-dir").arg(out).args(["--target", &env::var("TARGET")?]);
    rustc.args(env::var("CARGO_ENCODED_RUSTFLAGS")?.split_terminator('\x1f'));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    Ok(rustc.arg(format!("-Clink-arg={flag}")).output()?.status.success())
}

//! `callgate init`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};

use super::report::shown;

/// Symlinks to `deploy/policies/`, which `cargo package` copies into the crate.
const STARTER: [(&str, &str); 2] = [
    ("coding.yaml", include_str!("coding.yaml")),
    ("coding.test.yaml", include_str!("coding.test.yaml")),
];

/// Write a starter policy for a coding agent, with its test.
#[derive(clap::Args)]
pub struct Args {
    /// The folder to write them to. Nothing in it is overwritten
    #[arg(default_value = "policies", env = "CALLGATE_POLICIES")]
    folder: PathBuf,
}

pub fn run(Args { folder }: Args) -> anyhow::Result<ExitCode> {
    let files = STARTER.map(|(name, text)| (folder.join(name), text));
    for (path, _) in &files {
        let is_free = path.symlink_metadata().is_err();
        ensure!(is_free, "{} is already there, so nothing was written", shown(path));
    }
    fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", shown(&folder)))?;
    let mut out = io::stdout().lock();
    for (path, text) in &files {
        File::create_new(path)
            .and_then(|mut file| file.write_all(text.as_bytes()))
            .with_context(|| format!("cannot write {}", shown(path)))?;
        writeln!(out, "wrote {}", shown(path))?;
    }
    let folder = shown(&folder);
    writeln!(out, "\nTry them:")?;
    writeln!(out, "  callgate check --policies {folder} bash 'cargo test && git push'")?;
    writeln!(out, "  callgate test {folder}")?;
    Ok(ExitCode::SUCCESS)
}

//! `callgate init`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use callgate_engine::format::is_settings_file;

use super::backend::USUAL_POLICIES;
use super::print::shown;
use crate::service::tenants::{PROFILES, TENANTS};

const SETTINGS: &str = "callgate.yaml";

/// Write a starter policy, with its tests.
#[derive(clap::Args)]
pub struct Args {
    /// The folder to write them to. Nothing in it is overwritten
    #[arg(default_value = USUAL_POLICIES, env = "CALLGATE_POLICIES")]
    folder: PathBuf,
    /// The kind of agent
    #[arg(long, value_enum, default_value_t = Starter::Coding)]
    starter: Starter,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Starter {
    /// A coding agent on a developer's own machine
    Coding,
    /// An unattended agent in a throw-away container
    Sandbox,
    /// A support agent with MCP tools, as a worked example
    Support,
}

// `starters` is a symlink, whose files `cargo package` copies into the crate.
impl Starter {
    /// Each file's name and text.
    fn files(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Coding => &[
                ("coding.yaml", include_str!("starters/coding/coding.yaml")),
                ("coding.test.yaml", include_str!("starters/coding/coding.test.yaml")),
                ("credentials.yaml", include_str!("starters/coding/credentials.yaml")),
            ],
            Self::Sandbox => &[
                ("sandbox.yaml", include_str!("starters/sandbox/sandbox.yaml")),
                ("sandbox.test.yaml", include_str!("starters/sandbox/sandbox.test.yaml")),
                ("credentials.yaml", include_str!("starters/sandbox/credentials.yaml")),
            ],
            Self::Support => &[
                ("support.yaml", include_str!("starters/support/support.yaml")),
                ("support.test.yaml", include_str!("starters/support/support.test.yaml")),
            ],
        }
    }

    /// What it needs in the baseline's `callgate.yaml`.
    fn settings(self) -> Option<&'static str> {
        match self {
            Self::Coding => Some(include_str!("starters/coding/callgate.yaml")),
            Self::Sandbox => Some(include_str!("starters/sandbox/callgate.yaml")),
            Self::Support => None,
        }
    }

    /// A tool and an input to try first.
    fn example(self) -> &'static str {
        match self {
            Self::Coding | Self::Sandbox => "bash 'cargo test && git push'",
            Self::Support => r#"refund '{"amount": 5000}'"#,
        }
    }
}

pub fn run(Args { folder, starter }: Args) -> anyhow::Result<ExitCode> {
    let mut files = starter.files().to_vec();
    for (name, _) in &files {
        let path = folder.join(name);
        ensure!(is_free(&path), "{} is already there, so nothing was written", shown(&path));
    }
    let mut unwritten_settings = starter.settings();
    if takes_settings(&folder)? {
        files.extend(unwritten_settings.take().map(|text| (SETTINGS, text)));
    }

    fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", shown(&folder)))?;
    let mut out = io::stdout().lock();
    for (name, text) in files {
        let path = folder.join(name);
        File::create_new(&path)
            .and_then(|mut file| file.write_all(text.as_bytes()))
            .with_context(|| format!("cannot write {}", shown(&path)))?;
        writeln!(out, "wrote {}", shown(&path))?;
    }
    if let Some(settings) = unwritten_settings {
        write!(out, "\nAdd this to the baseline's {SETTINGS}:\n\n{settings}")?;
    }
    write_next_steps(out, &folder, starter)?;
    Ok(ExitCode::SUCCESS)
}

fn write_next_steps(mut out: impl Write, folder: &Path, starter: Starter) -> anyhow::Result<()> {
    let (mut path, mut flag) = (String::new(), String::new());
    if folder != Path::new(USUAL_POLICIES) {
        path = format!(" {}", shlex::try_quote(&shown(folder))?);
        flag = format!(" --policies{path}");
    }
    writeln!(out, "\nTry them:")?;
    writeln!(out, "  callgate check{flag} {}", starter.example())?;
    writeln!(out, "  callgate test{path}")?;
    if !matches!(starter, Starter::Support) {
        writeln!(
            out,
            "\nPut them before each tool call of claude-code, codex, gemini or opencode:"
        )?;
        writeln!(out, "  callgate hook claude-code --install{flag}")?;
    }
    Ok(())
}

fn is_free(path: &Path) -> bool {
    path.symlink_metadata().is_err()
}

/// Whether settings for the guard may be written there: it is a baseline that has none yet.
fn takes_settings(folder: &Path) -> io::Result<bool> {
    let folder = std::path::absolute(folder)?;
    let parent = folder.parent().and_then(Path::file_name);
    let is_baseline = parent.is_none_or(|name| name != TENANTS && name != PROFILES);
    let mut entries = fs::read_dir(&folder).into_iter().flatten().flatten();
    let has_settings = entries.any(|entry| is_settings_file(&entry.file_name().to_string_lossy()));
    Ok(is_baseline && !has_settings)
}

//! `--install`, `--uninstall` and `--print-config`.
//!
//! ```text
//! flags → command → entries in the agent's JSON, or opencode's plugin → file → notes
//! ```

mod command;
mod entries;
mod file;
mod json;
mod notes;
mod plugin;
mod switches;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use callgate_engine::Escaped;

use self::command::HookCommand;
use super::{Agent, Args, IGNORE_ENV, settings, workspace};
use crate::cli::backend::Backend;
use crate::cli::print::shown;
use crate::cli::report;

/// Flags that set the hook up, in place of answering an event.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("setup").args(["install", "uninstall", "print_config"]))]
pub struct Flags {
    /// Put the hook, with these flags, into the agent's settings.
    #[arg(long)]
    install: bool,
    /// Take the hook out of the agent's settings.
    #[arg(long)]
    uninstall: bool,
    /// Print what --install would add, and write nothing.
    #[arg(long)]
    print_config: bool,
    /// Use this project's settings, in place of yours.
    #[arg(long, requires = "setup")]
    project: bool,
}

impl Flags {
    pub fn are_given(&self) -> bool {
        self.install || self.uninstall || self.print_config
    }
}

/// Where a hook is installed.
struct Target {
    agent: Agent,
    project: PathBuf,
    /// Whether `file` is the project's, rather than the user's.
    is_for_project: bool,
    file: PathBuf,
}

pub fn run(mut args: Args) -> anyhow::Result<()> {
    let target = Target::new(&args)?;
    if args.setup.uninstall {
        return uninstall(&target);
    }
    let names_nothing = args.backend.names_nothing();
    args.backend.find_policies(&target.project);
    let backend = Backend::open(&args.backend, report::load)?;
    let command = HookCommand::new(&args, &backend)?;
    let policy_notes = notes::on_policy(&target, &args, &backend);
    if args.setup.print_config {
        print(&target, &command)?;
        return notes::write(io::stderr(), &policy_notes);
    }
    check_flags(&args, &backend).with_context(|| target.untouched())?;
    if names_nothing {
        check_same_policy(&target, &command).with_context(|| target.untouched())?;
    }
    install(&target, &command)?;
    notes::write(io::stdout(), &[policy_notes, notes::on_agent(&target)].concat())
}

impl Target {
    fn new(args: &Args) -> anyhow::Result<Self> {
        let agent = args.agent;
        let project = workspace::find(args.workspace.as_deref(), Path::new("."))?;
        let file = if args.setup.project {
            ensure!(project.is_dir(), "{} is not a folder", shown(&project));
            settings::project_file(agent, &project)
        } else {
            settings::user_file(agent)?
        };
        // In the home folder, the project's file is the user's.
        let is_for_project = settings::user_file(agent).ok().as_ref() != Some(&file);
        Ok(Self { agent, project, is_for_project, file })
    }

    fn untouched(&self) -> String {
        format!("{} was left as it is", shown(&self.file))
    }
}

/// Refuses flags with which the hook would block every call, or judge it from a wrong folder.
fn check_flags(args: &Args, backend: &Backend) -> anyhow::Result<()> {
    if let Some(workspace) = &args.workspace {
        ensure!(workspace.is_dir(), "--workspace: {} is not a folder", shown(workspace));
    }
    args.backend.principal.read()?;
    if let Some(server) = backend.server {
        ensure!(!server.timeout.is_zero(), "--timeout: no server can answer in no time");
        // A client reads its address, key and certificates at once, but connects only when used.
        server.call(async |_| Ok(()))?;
    }
    Ok(())
}

/// Only a flag may take an installed hook's policy away, never the folder that this is run in.
fn check_same_policy(target: &Target, command: &HookCommand) -> anyhow::Result<()> {
    let new = command::backend_flag(&command.line()?);
    for line in hooks_in(target.agent, file::read(&target.file)?.as_deref())? {
        let Some(old) = command::backend_flag(&line) else { continue };
        // A pasted hook may spell the same policy in another way.
        let is_pasted = !line.contains(IGNORE_ENV);
        if new.as_ref() == Some(&old) || (is_pasted && new.is_some()) {
            continue;
        }
        let otherwise = match &new {
            Some(new) => format!("To change it, add {}", Escaped(new)),
            None => "For the built-in defaults, --uninstall first".into(),
        };
        bail!("its hook has {}. To keep that, add the same flag. {otherwise}", Escaped(&old));
    }
    Ok(())
}

fn print(target: &Target, command: &HookCommand) -> anyhow::Result<()> {
    let verb = if target.agent == Agent::Opencode { "Save this as" } else { "Merge this into" };
    eprintln!("{verb} {}.", shown(&target.file));
    Ok(write!(io::stdout(), "{}", with_hook(None, command)?)?)
}

fn install(target: &Target, command: &HookCommand) -> anyhow::Result<()> {
    let old = file::read(&target.file).with_context(|| target.untouched())?;
    let new = with_hook(old.as_deref(), command).with_context(|| target.untouched())?;
    let mut out = io::stdout().lock();
    if old.as_ref() == Some(&new) {
        writeln!(out, "The hook is already in {}.", shown(&target.file))?;
    } else {
        let replaced = hooks_in(target.agent, old.as_deref())?;
        file::write(&target.file, &new).with_context(|| target.untouched())?;
        writeln!(out, "Installed the hook in {}.", shown(&target.file))?;
        for line in replaced {
            writeln!(out, "It was:  {}", Escaped(&line))?;
        }
    }
    Ok(writeln!(out, "It runs: {}", Escaped(&command.line()?))?)
}

fn uninstall(target: &Target) -> anyhow::Result<()> {
    let old = file::read(&target.file).with_context(|| target.untouched())?;
    let new = without_hook(target.agent, old.as_deref()).with_context(|| target.untouched())?;
    let mut out = io::stdout().lock();
    if new == old {
        writeln!(out, "There is no hook in {}.", shown(&target.file))?;
    } else {
        let changed = match new {
            Some(text) => file::write(&target.file, &text),
            // The link belongs to the user's dotfiles, and should still lead to settings.
            None if target.file.is_symlink() && target.agent != Agent::Opencode => {
                file::write(&target.file, "{}\n")
            }
            None => file::remove(&target.file),
        };
        changed.with_context(|| target.untouched())?;
        writeln!(out, "Removed the hook from {}.", shown(&target.file))?;
    }
    notes::write(out, &notes::on_other_hooks(target))
}

// In these three, `None` is a file that is not there.

fn with_hook(text: Option<&str>, command: &HookCommand) -> anyhow::Result<String> {
    match command.agent {
        Agent::Opencode => plugin::with_hook(text, command),
        _ => entries::with_hook(text, command),
    }
}

fn without_hook(agent: Agent, text: Option<&str>) -> anyhow::Result<Option<String>> {
    match (agent, text) {
        (_, None) => Ok(None),
        (Agent::Opencode, Some(text)) => Ok((!plugin::is_ours(text)).then(|| text.into())),
        (_, Some(text)) => entries::without_hook(text),
    }
}

/// The command lines of callgate's hooks in a file.
fn hooks_in(agent: Agent, text: Option<&str>) -> anyhow::Result<Vec<String>> {
    match (agent, text) {
        (_, None) => Ok(Vec::new()),
        (Agent::Opencode, Some(text)) => Ok(Vec::from_iter(plugin::hook_in(text))),
        (_, Some(text)) => entries::hooks_in(text),
    }
}

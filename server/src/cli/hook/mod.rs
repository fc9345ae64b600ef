//! `callgate hook`.
//!
//! ```text
//! event ─┬ before a tool → gate: call → protect → decision → answer, by the agent's contract
//!        └ any other     → session: tells the server, and never blocks
//! ```
//!
//! An agent runs the tool when its hook crashes or times out. What it does enforce is exit status 2
//! with a reason on standard error, so every failure ends in that.

mod agent;
mod contract;
mod event;
mod gate;
mod install;
mod open_asks;
mod protect;
mod session;
mod settings;
mod supervise;
pub mod workspace;

use std::env;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, ensure};
use callgate_engine::Escaped;
use serde_json::json;

use self::agent::Agent;
use self::event::{Event, Moment};
use self::supervise::supervised;
use super::backend::{BackendFlags, ModeFlag, USUAL_POLICIES};

const IGNORE_ENV: &str = "--ignore-env";
const MAX_EVENT_BYTES: usize = 16 << 20;

/// The time for all but the server's answer.
const OWN_TIME: Duration = Duration::from_secs(1);

/// Answer an agent's hook event, read from standard input.
#[derive(clap::Args)]
pub struct Args {
    /// The agent that runs the hook: claude-code, codex, gemini or opencode.
    #[arg(value_parser = Agent::parse)]
    agent: Agent,
    #[command(flatten)]
    setup: install::Flags,
    /// Read no CALLGATE_ variable but the key, since a project can set them. --install adds this.
    #[arg(long)]
    ignore_env: bool,
    /// The project's root [default: the repository that the agent started in]
    #[arg(long, env = "CALLGATE_WORKSPACE", value_name = "DIR")]
    workspace: Option<PathBuf>,
    /// How far asks are waived [default: from the agent's permission mode]
    #[arg(long, env = "CALLGATE_MODE")]
    mode: Option<ModeFlag>,
    /// Put an ask that the agent cannot prompt for in the server's inbox, and wait this long.
    #[arg(long, env = "CALLGATE_WAIT", value_name = "DURATION", requires = "server")]
    #[arg(value_parser = humantime::parse_duration)]
    wait: Option<Duration>,
    /// Have Gemini CLI prompt for an ask. That hangs a run with -p.
    #[arg(long)]
    interactive: bool,
    #[command(flatten)]
    backend: BackendFlags,
}

impl Args {
    /// How long a server and its reviewers may take.
    fn patience(&self) -> Duration {
        self.backend.remote.timeout.saturating_add(self.wait.unwrap_or(Duration::ZERO))
    }
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    if args.setup.are_given() {
        return install::run(args).map(|()| ExitCode::SUCCESS);
    }
    // The current directory is the agent's, so its `policies` may be anybody's.
    if !args.ignore_env && args.backend.names_nothing() && Path::new(USUAL_POLICIES).is_dir() {
        eprintln!("note: the built-in defaults apply; for ./policies, add --install or --policies");
    }
    let limit = args.patience().saturating_add(OWN_TIME);
    Ok(supervised(limit, || respond(&args)))
}

/// The command line's parser, which under `--ignore-env` takes only the hook's key from a variable.
pub fn apply_ignore_env(parser: clap::Command) -> clap::Command {
    if !env::args_os().any(|word| word == IGNORE_ENV) {
        return parser;
    }
    let ignore = |flag: clap::Arg| if flag.get_id() == "key" { flag } else { flag.env(None) };
    parser.mut_subcommand("hook", |hook| hook.mut_args(ignore))
}

/// Reads the event of a hook whose flags are wrong, since the usage error is to block the call.
pub fn discard_event() {
    supervised(OWN_TIME, || {
        let _ = read_event();
        Ok(())
    });
}

fn respond(args: &Args) -> anyhow::Result<()> {
    let text = read_event()?;
    let event = Event::parse(&text)?;
    let moment = event.moment(args.agent)?;
    // An installed hook has only absolute paths.
    if !args.ignore_env {
        return_to_start(args.agent, &event)?;
    }
    let answer = match moment {
        Moment::BeforeTool => gate::answer(args, &event)?,
        // To block here would stop no call, so the person is only told.
        moment => session::report(args, &event, moment).err().map(|error| {
            let error = format!("{error:#}");
            let notice = format!("callgate could not update its session: {}", Escaped(&error));
            json!({"systemMessage": notice})
        }),
    };
    if let Some(answer) = answer {
        writeln!(io::stdout(), "{answer}")?;
    }
    Ok(())
}

/// Claude Code runs a hook wherever its last `cd` led. A relative path in a flag would then name
/// a file of that folder's, such as the policy of a repository that was just cloned.
fn return_to_start(agent: Agent, event: &Event) -> anyhow::Result<()> {
    let (start, cwd) = (contract::of(agent).start(event)?, event.cwd());
    let has_followed = start != cwd
        && cwd.is_absolute()
        && cwd.canonicalize().is_ok_and(|cwd| env::current_dir().is_ok_and(|own| own == cwd));
    if has_followed {
        env::set_current_dir(&start).with_context(|| format!("cannot enter {start:?}"))?;
    }
    Ok(())
}

/// Reads to the end even past the limit, since Codex runs the tool if it cannot write the event.
fn read_event() -> anyhow::Result<Vec<u8>> {
    let mut input = io::stdin().lock();
    ensure!(!input.is_terminal(), "the agent runs this command; to install it, add --install");
    let mut event = Vec::new();
    input.by_ref().take(MAX_EVENT_BYTES as u64).read_to_end(&mut event)?;
    let excess = io::copy(&mut input, &mut io::sink())?;
    ensure!(excess == 0, "the event is larger than {} MiB", MAX_EVENT_BYTES >> 20);
    Ok(event)
}

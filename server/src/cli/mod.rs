//! The command line: a module for each subcommand, and these that they share.
//!
//! | Module | Holds |
//! |---|---|
//! | `print` | Paths, rules and other values as text. |
//! | `report` | Faults in policy files. |
//! | `principal`, `remote` | The flags for an end user, and for a server. |
//! | `symlinks` | Where this machine's paths lead. |
//! | `reply` | A decision, wherever it was made. |
//! | `backend` | Deciding a call, from files or through a server. |

mod asks;
mod backend;
mod check;
mod grant;
mod hook;
mod init;
mod keygen;
mod principal;
mod print;
mod remote;
mod replay;
mod reply;
mod report;
mod reset_turn;
mod schema;
mod serve;
mod symlinks;
mod test;
mod validate;

use std::env;
use std::process::{self, ExitCode};

use callgate_engine::{Escaped, Verdict};
use clap::{Args, CommandFactory, FromArgMatches, Parser};

/// Decides whether an AI agent's tool call may run: allow, ask or deny.
#[derive(Parser)]
#[command(name = "callgate", version)]
enum Command {
    Serve(Box<serve::Args>),
    Check(Box<check::Args>),
    Hook(Box<hook::Args>),
    Init(init::Args),
    Validate(validate::Args),
    Test(test::Args),
    Replay(replay::Args),
    Schema(schema::Args),
    Asks(Box<asks::Args>),
    Grant(grant::Args),
    ResetTurn(reset_turn::Args),
    Keygen(keygen::Args),
}

/// The same with only `hook`. That starts for every tool call, and to build the others takes time.
#[derive(Parser)]
#[command(name = "callgate")]
enum HookAlone {
    Hook(Box<hook::Args>),
}

/// What the process's arguments say. It exits if they are wrong, or ask for help.
fn parse() -> Command {
    if env::args_os().nth(1).is_none_or(|subcommand| subcommand != "hook") {
        return Command::parse();
    }
    let matches = hook::apply_ignore_env(HookAlone::command()).try_get_matches();
    match matches.and_then(|matches| HookAlone::from_arg_matches(&matches)) {
        Ok(HookAlone::Hook(args)) => Command::Hook(args),
        Err(usage) if usage.use_stderr() => {
            let _ = usage.print();
            hook::discard_event();
            process::exit(usage.exit_code())
        }
        Err(help) => help.exit(),
    }
}

/// Runs the subcommand that the process's arguments name.
pub fn run() -> ExitCode {
    let result = match parse() {
        Command::Serve(args) => serve::run(*args),
        Command::Check(args) => check::run(*args),
        Command::Hook(args) => hook::run(*args),
        Command::Init(args) => init::run(args),
        Command::Validate(args) => validate::run(args),
        Command::Test(args) => test::run(args),
        Command::Replay(args) => replay::run(args),
        Command::Schema(args) => schema::run(args),
        Command::Asks(args) => asks::run(*args),
        Command::Grant(args) => grant::run(args),
        Command::ResetTurn(args) => reset_turn::run(args),
        Command::Keygen(args) => keygen::run(args),
    };
    result.unwrap_or_else(|error| {
        eprintln!("error: {}", Escaped(&format!("{error:#}")));
        ExitCode::FAILURE
    })
}

/// The verdict and the reason of `callgate check …`, for a test of more lines than it could start.
#[doc(hidden)]
pub fn check_in_process(arguments: &[&str]) -> anyhow::Result<(Verdict, String)> {
    let command = check::Args::augment_args(clap::Command::new("check"));
    let args = check::Args::from_arg_matches(&command.try_get_matches_from(arguments)?)?;
    check::decide(args).map(|reply| (reply.verdict, reply.reason))
}

//! `callgate grant`.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use callgate_engine::Escaped;

use super::remote::{Actor, Remote, SessionName};

/// Allow calls that would ask, for the rest of a session on a server, and print the grant's id.
#[derive(clap::Args)]
pub struct Args {
    /// The tool, such as `bash`.
    #[arg(required_unless_present = "once", requires = "pattern")]
    tool: Option<String>,
    /// What to allow, such as 'git status *'.
    pattern: Option<String>,
    /// Approve one ask instead: the same call is allowed the next time, once.
    #[arg(long, value_name = "DECISION_ID", conflicts_with = "tool")]
    once: Option<String>,
    #[command(flatten)]
    session: SessionName,
    /// How long the grant lasts, such as `10m` [default: as long as the session]
    #[arg(long, env = "CALLGATE_TTL", value_name = "DURATION")]
    #[arg(value_parser = humantime::parse_duration)]
    ttl: Option<Duration>,
    #[command(flatten)]
    actor: Actor,
    #[command(flatten)]
    remote: Remote,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let grant = args.tool.as_deref().zip(args.pattern.as_deref());

    let ids = args.remote.call(async |client| {
        let session = args.session.on(&client).actor(args.actor.name());
        match &args.once {
            Some(decision) => session.resolve(decision, true).await.map(|()| Vec::new()),
            None => session.grant(grant.as_slice(), args.ttl).await,
        }
    })?;
    for id in ids {
        writeln!(io::stdout(), "{}", Escaped(&id))?;
    }
    Ok(ExitCode::SUCCESS)
}

//! `callgate reset-turn`.

use std::process::ExitCode;

use super::remote::{Remote, SessionName};

/// Clear a session's repeat counts on a server, and keep its grants.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    session: SessionName,
    /// The subagent whose turn starts again [default: the main agent]
    #[arg(long, env = "CALLGATE_AGENT", value_name = "ID")]
    agent: Option<String>,
    #[command(flatten)]
    remote: Remote,
}

pub fn run(Args { session, agent, remote }: Args) -> anyhow::Result<ExitCode> {
    let agent = agent.unwrap_or_default();
    remote.call(async |client| session.on(&client).agent(agent).reset_turn().await)?;
    Ok(ExitCode::SUCCESS)
}

//! `callgate asks`.

mod output;

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, ensure};
use callgate_client::{Breadth, Client, Error, Session, v1};
use callgate_engine::Escaped;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::print::json_line;
use super::remote::{Actor, Remote};

const REWATCH_PAUSE: Duration = Duration::from_secs(1);

/// List, watch and answer the asks that wait for a reviewer on a server.
#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    list: Reading,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show the asks that wait, oldest first. This is the default.
    List(Reading),
    /// Show them, and then each that is added, answered or expired, until stopped.
    Watch(Reading),
    /// Let an ask's call run once.
    Approve {
        /// Also grant what the ask suggests: such as `git status *` if narrow, or `git *` if usual.
        #[arg(long, value_name = "BREADTH", value_parser = breadth())]
        grant: Option<Breadth>,
        /// How long that grant lasts, such as `10m` [default: as long as the session]
        #[arg(long, value_name = "DURATION", requires = "grant")]
        #[arg(value_parser = ttl)]
        ttl: Option<Duration>,
        #[command(flatten)]
        answer: Answer,
    },
    /// Deny an ask's call.
    Reject(Answer),
}

#[derive(clap::Args)]
struct Reading {
    /// Print a JSON object on each line.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    inbox: Inbox,
}

#[derive(clap::Args)]
struct Answer {
    /// The ask, as `callgate asks` shows it.
    decision_id: String,
    /// Why. The agent is told that of a rejection.
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    note: String,
    #[command(flatten)]
    actor: Actor,
    #[command(flatten)]
    inbox: Inbox,
}

#[derive(clap::Args)]
struct Inbox {
    /// Whose inbox [default: the key's own tenant]
    #[arg(long, env = "CALLGATE_TENANT", value_name = "NAME")]
    #[arg(default_value = "", hide_default_value = true)]
    tenant: String,
    #[command(flatten)]
    remote: Remote,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    match args.action.unwrap_or(Action::List(args.list)) {
        Action::List(reading) => list(&reading)?,
        Action::Watch(reading) => {
            reading.inbox.remote.call(async |client| watch(&client, &reading).await)??;
        }
        Action::Approve { grant, ttl, answer } => approve(&answer, grant, ttl)?,
        Action::Reject(answer) => answer.send(&answer.find_ask()?, false)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn list(Reading { json, inbox }: &Reading) -> anyhow::Result<()> {
    let asks = inbox.asks()?;
    let mut out = io::BufWriter::new(io::stdout().lock());
    for ask in &asks {
        if *json {
            json_line(&mut out, ask)?;
        } else {
            output::ask(&mut out, ask)?;
        }
    }
    if asks.is_empty() && !json {
        writeln!(out, "No ask is waiting.")?;
    }
    Ok(out.flush()?)
}

/// Prints updates until the output fails, or the server refuses for good.
async fn watch(client: &Client, reading: &Reading) -> Result<io::Result<()>, Error> {
    // A server that was never reached is more likely a wrong address than an outage.
    let mut updates = Ok(client.watch_asks(&reading.inbox.tenant).await?);
    loop {
        let error = match &mut updates {
            Err(error) => Error::clone(error),
            Ok(stream) => match stream.message().await {
                Ok(Some(update)) => match print(&update, reading.json) {
                    Ok(()) => continue,
                    failed => return Ok(failed),
                },
                Ok(None) => Error::Unreachable("it closed the stream".into()),
                Err(status) => status.into(),
            },
        };
        if !error.is_passing() {
            return Err(error);
        }
        if updates.is_ok() {
            eprintln!(
                "warning: {}; all that waits will be shown again",
                Escaped(&error.to_string())
            );
        }
        tokio::time::sleep(REWATCH_PAUSE).await;
        updates = client.watch_asks(&reading.inbox.tenant).await;
    }
}

fn print(update: &v1::WatchAsksResponse, json: bool) -> io::Result<()> {
    let out = &mut io::stdout().lock();
    if json { json_line(out, update) } else { output::update(out, update) }
}

fn approve(answer: &Answer, grant: Option<Breadth>, ttl: Option<Duration>) -> anyhow::Result<()> {
    let ask = answer.find_ask()?;
    let Some(breadth) = grant else { return answer.send(&ask, true) };
    ensure!(!ask.suggestions.is_empty(), "this ask suggests no grant; approve it without --grant");
    // First, so that an ask which someone else has just rejected leaves no grant behind.
    answer.send(&ask, true)?;

    let grants = Vec::from_iter(ask.suggestions.iter().map(|each| (&*each.tool, breadth.of(each))));
    let grant = async |client| answer.session(&client, &ask).grant(&grants, ttl).await;
    answer.inbox.remote.call(grant).context("the call is approved, but nothing was granted")?;
    for (tool, pattern) in grants {
        writeln!(io::stdout(), "granted {} `{}`", Escaped(tool), Escaped(pattern))?;
    }
    Ok(())
}

impl Inbox {
    fn asks(&self) -> anyhow::Result<Vec<v1::Ask>> {
        self.remote.call(async |client| client.asks(&self.tenant).await)
    }
}

impl Answer {
    fn find_ask(&self) -> anyhow::Result<v1::Ask> {
        let id = self.decision_id.trim();
        let ask =
            self.inbox.asks()?.into_iter().find(|ask| ask.decision_id.eq_ignore_ascii_case(id));
        ask.context("no ask with this id is waiting; it may have been answered, or have expired")
    }

    fn send(&self, ask: &v1::Ask, approved: bool) -> anyhow::Result<()> {
        self.inbox.remote.call(async |client| {
            let session = self.session(&client, ask);
            session.resolve_with_note(&ask.decision_id, approved, &self.note).await
        })?;
        let verb = if approved { "approved" } else { "rejected" };
        Ok(writeln!(io::stdout(), "{verb} {}", Escaped(&ask.decision_id))?)
    }

    fn session(&self, client: &Client, ask: &v1::Ask) -> Session {
        client.session(&ask.session).tenant(&self.inbox.tenant).actor(self.actor.name())
    }
}

fn breadth() -> impl TypedValueParser<Value = Breadth> {
    PossibleValuesParser::new(["narrow", "usual"])
        .map(|name| if name == "usual" { Breadth::Usual } else { Breadth::Narrow })
}

/// Checked here, since the server would refuse it only after the approval.
fn ttl(text: &str) -> anyhow::Result<Duration> {
    let ttl = humantime::parse_duration(text)?;
    ensure!(!ttl.is_zero(), "must be above zero");
    Ok(ttl)
}

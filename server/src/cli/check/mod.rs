//! `callgate check`.

mod output;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use callgate_engine::{Escaped, Policy, Verdict};
use clap::builder::BoolishValueParser;
use serde::de::IgnoredAny;

use super::backend::{self, Backend, BackendFlags, LocalSession, ModeFlag};
use super::hook::workspace;
use super::remote::is_flag;
use super::reply::Reply;
use super::report;
use crate::service::Call;

const EXAMPLE: &str = "callgate check bash 'git status'";

/// Decide one call and show why. It exits with 0 for allow, 3 for ask and 4 for deny.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  callgate check bash 'git status && git push'
  callgate check read_file .env
  callgate check --policies support.yaml --principal u7 --role manager refund '{\"amount\": 500}'
  callgate check --server http://127.0.0.1:50051 mcp__db__query '{\"sql\": \"select 1\"}'")]
pub struct Args {
    /// The tool, such as `bash` or `read_file`.
    tool: String,
    /// Its command, path, URL or pattern; or its whole input as JSON. `-` reads standard input.
    subject: Option<String>,
    /// The rest of a command that was not quoted.
    #[arg(hide = true, trailing_var_arg = true)]
    unquoted: Vec<String>,
    /// Print the decision as one line of JSON.
    #[arg(long, env = "CALLGATE_JSON", value_parser = BoolishValueParser::new())]
    json: bool,
    /// The project's root [default: the repository that you are in, or the current directory]
    #[arg(long, env = "CALLGATE_WORKSPACE", value_name = "DIR")]
    workspace: Option<PathBuf>,
    /// The call's working directory [default: --workspace, or the current directory]
    #[arg(long, env = "CALLGATE_CWD", value_name = "DIR")]
    cwd: Option<PathBuf>,
    /// What `~` stands for [default: your home]
    #[arg(long, env = "CALLGATE_HOME", value_name = "DIR")]
    home: Option<PathBuf>,
    /// How far asks are waived.
    #[arg(long, env = "CALLGATE_MODE", value_enum, default_value_t)]
    mode: ModeFlag,
    /// Nobody can answer a prompt, so an ask becomes a deny.
    #[arg(long, env = "CALLGATE_HEADLESS", value_parser = BoolishValueParser::new())]
    headless: bool,
    #[command(flatten)]
    backend: BackendFlags,
    /// The session whose grants and repeat counts apply.
    #[arg(long, env = "CALLGATE_SESSION", value_name = "ID")]
    session: Option<String>,
    /// The subagent within the session.
    #[arg(long, env = "CALLGATE_AGENT", value_name = "ID")]
    agent: Option<String>,
    /// Names the turn. A new value clears the repeat counts.
    #[arg(long, env = "CALLGATE_TURN", value_name = "ID")]
    turn: Option<String>,
    /// Leave the session as it is.
    #[arg(long, env = "CALLGATE_DRY_RUN", value_parser = BoolishValueParser::new())]
    dry_run: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let write = if args.json { output::json } else { output::text };
    let decision = decide(args)?;
    let mut out = io::BufWriter::new(io::stdout().lock());
    write(&mut out, &decision).and_then(|()| out.flush())?;
    Ok(ExitCode::from(match decision.verdict {
        Verdict::Allow => 0,
        Verdict::Ask => 3,
        Verdict::Deny => 4,
    }))
}

pub fn decide(mut args: Args) -> anyhow::Result<Reply> {
    ensure!(args.unquoted.is_empty(), "put the command in quotes, as in: {EXAMPLE}");
    let is_command = args.subject.is_none() && args.tool.contains(char::is_whitespace);
    ensure!(!is_command, "name the tool before the command, as in: {EXAMPLE}");
    let start = args.workspace.as_deref().unwrap_or(Path::new("."));
    let workspace = workspace::find(args.workspace.as_deref(), start)?;
    args.backend.find_policies(&workspace);
    let backend = Backend::open(&args.backend, report::load)?;
    if let (Some(session), None) = (&args.session, backend.server) {
        let is_from_flag = is_flag(session, "CALLGATE_SESSION");
        ensure!(!is_from_flag, "--session needs --server, since only a server keeps sessions");
        eprintln!("note: CALLGATE_SESSION plays no part without --server");
    }
    let mut call = Call {
        input_json: input(&backend.policy, &args.tool, args.subject)?,
        tool: args.tool,
        context: backend::context(&workspace, args.cwd.as_deref().unwrap_or(start), args.home)?,
        mode: args.mode.into(),
        headless: args.headless,
        session: args.session.unwrap_or_default(),
        agent: args.agent.unwrap_or_default(),
        turn: args.turn.unwrap_or_default(),
        dry_run: args.dry_run,
        explain: true,
        ..Default::default()
    };
    backend.complete(&mut call, |_| ())?;
    let reply = backend.decide(&call, LocalSession::NotStarted)?;
    if backend.policy.needs_past() {
        let Reply { verdict, reason, .. } = backend.decide(&call, LocalSession::JustStarted)?;
        if reason != reply.reason {
            let (verdict, reason) = (verdict.name(), Escaped(&reason));
            eprintln!("note: as the first call of a new session it would get {verdict}: {reason}");
        }
    }
    Ok(reply)
}

fn input(policy: &Policy, tool: &str, subject: Option<String>) -> anyhow::Result<String> {
    let subject = match subject {
        None => return Ok("{}".into()),
        Some(dash) if dash == "-" => io::read_to_string(io::stdin())?.trim_end_matches('\n').into(),
        Some(subject) => subject,
    };
    if is_meant_as_json(subject.trim_start()) {
        return Ok(subject);
    }
    policy.input_for(tool, &subject).with_context(|| {
        format!("{tool:?} has no subject that text could fill; give its input as a JSON object")
    })
}

/// `{ make; }` is a command, but `{"path": ` is JSON with a fault that should be reported.
fn is_meant_as_json(text: &str) -> bool {
    text.starts_with("{\"")
        || (text.starts_with('{') && serde_json::from_str::<IgnoredAny>(text).is_ok())
}

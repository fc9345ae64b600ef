//! `callgate replay`.

mod advice;
mod entry;
mod fields;
mod policies;
mod sessions;
mod tally;

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use callgate_engine::Escaped;
use callgate_engine::session::Name;
use clap::builder::BoolishValueParser;

use super::print::shown;
use entry::{LogLine, VERSION};
use policies::Policies;
use sessions::Sessions;
use tally::{Change, Tally};

const LINES_BETWEEN_REPORTS: usize = 100_000;
const VERDICTS_CHANGED: u8 = 3;
const UNREADABLE_LINES_NAMED: usize = 10;

/// Run recorded calls against a policy, to see what it would decide.
#[derive(clap::Args)]
pub struct Args {
    /// Audit logs or files of calls, a JSON object on each line; `-` is standard input
    #[arg(required = true, value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// A policy file or folder [default: the built-in defaults]
    #[arg(long, env = "CALLGATE_POLICIES", value_name = "PATH")]
    policies: Option<PathBuf>,
    /// List each call that this other policy would decide otherwise
    #[arg(long, value_name = "PATH")]
    against: Option<PathBuf>,
    /// Exit with 3 if the other policy would change any verdict
    #[arg(long, requires = "against")]
    fail_on_change: bool,
    /// Replay only this tenant's calls, and count calls that name no tenant as its
    #[arg(long, env = "CALLGATE_TENANT", default_value = "", hide_default_value = true)]
    tenant: String,
    /// The profile of calls that name none
    #[arg(long, env = "CALLGATE_PROFILE", default_value = "", hide_default_value = true)]
    profile: String,
    /// Suggest at most this many rules
    #[arg(long, default_value_t = 10, value_name = "N")]
    suggest: usize,
    /// Print one JSON object
    #[arg(long, env = "CALLGATE_JSON", value_parser = BoolishValueParser::new())]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let open = |path| Policies::new(path, &args.tenant, &args.profile);
    let policies = open(args.policies.as_deref())?;
    let against = args.against.as_deref().map(|path| open(Some(path))).transpose()?;
    let mut replay = Replay {
        args: &args,
        policies,
        against,
        sessions: Sessions::new(),
        sessions_against: Sessions::new(),
        tally: Tally::default(),
    };
    replay.tally.changes = args.against.as_ref().map(|_| Vec::new());
    for log in &args.logs {
        replay.log(log).with_context(|| format!("cannot read {}", shown(log)))?;
    }
    let Replay { policies, tally, .. } = replay;
    ensure!(tally.calls() + tally.skipped() > 0, "there is no call to replay");
    let has_replayed = tally.calls() > 0;
    let has_changes = tally.changes.as_ref().is_some_and(|changes| !changes.is_empty());

    let summary = tally.finish(policies.written_rules(), args.suggest);
    let mut out = BufWriter::new(io::stdout().lock());
    if args.json {
        writeln!(out, "{:#}", summary.json())?
    } else {
        summary.write(&mut out)?
    }
    out.flush()?;
    if !args.fail_on_change {
        return Ok(ExitCode::SUCCESS);
    }
    ensure!(has_replayed, "no call could be replayed, so nothing is known of changes");
    Ok(if has_changes { ExitCode::from(VERDICTS_CHANGED) } else { ExitCode::SUCCESS })
}

struct Replay<'a> {
    args: &'a Args,
    policies: Policies<'a>,
    against: Option<Policies<'a>>,
    sessions: Sessions,
    sessions_against: Sessions,
    tally: Tally,
}

impl Replay<'_> {
    fn log(&mut self, path: &Path) -> io::Result<()> {
        let (log, size): (Box<dyn BufRead>, u64) = match path.to_str() {
            Some("-") => (Box::new(io::stdin().lock()), 0),
            _ => (Box::new(BufReader::new(File::open(path)?)), path.metadata()?.len()),
        };
        let (name, mut read) = (shown(path), 0);
        for (number, line) in (1..).zip(log.split(b'\n')) {
            let line = line?;
            read += line.len() as u64 + 1;
            if let Err(error) = self.line(&line, || format!("{name}:{number}")) {
                self.tally.unreadable += 1;
                if self.tally.unreadable <= UNREADABLE_LINES_NAMED {
                    eprintln!("{name}:{number}: not replayed: {}", Escaped(&error.to_string()));
                }
            }
            if number % LINES_BETWEEN_REPORTS == 0 {
                let share = (100 * read).checked_div(size).map(|share| format!(" ({share}%)"));
                eprintln!("{name}: {number} lines{}", share.unwrap_or_default());
            }
        }
        Ok(())
    }

    fn line(&mut self, line: &[u8], place: impl Fn() -> String) -> anyhow::Result<()> {
        let line = str::from_utf8(line)?.trim_start_matches('\u{feff}').trim();
        if line.is_empty() {
            return Ok(());
        }
        ensure!(line.starts_with('{'), "a line must be one JSON object");
        let mut entry: LogLine<'_> = serde_json::from_str(line)?;
        ensure!(entry.version <= VERSION, "audit format {} needs a newer callgate", entry.version);
        if entry.event.as_deref() == Some("decision") {
            entry.join_fields()?;
        }
        let tenant = if entry.tenant.is_empty() { &self.args.tenant } else { &entry.tenant };
        let profile = if entry.profile.is_empty() { &self.args.profile } else { &entry.profile };
        let is_wanted = self.args.tenant.is_empty() || *tenant == self.args.tenant;
        if is_wanted {
            self.tally.dropped += entry.dropped;
        }
        if entry.event.as_deref() == Some("session_end") {
            let name = Name { tenant, session: &entry.session };
            self.sessions.end(name)?;
            self.sessions_against.end(name)?;
        }
        let is_decision = entry.event.as_deref().is_none_or(|event| event == "decision");
        if !is_decision || !is_wanted {
            return Ok(());
        }
        if entry.truncated {
            self.tally.truncated += 1;
            return Ok(());
        }
        if entry.masked {
            self.tally.masked += 1;
            return Ok(());
        }
        ensure!(entry.is_call(), "a call has a `tool` and an `input`");

        let policy = self.policies.get(tenant, profile)?;
        let against = self.against.as_mut().map(|other| other.get(tenant, profile)).transpose()?;
        for each in against.into_iter().chain([policy]) {
            if let Some(lack) = entry.lack_for(each)? {
                self.tally.add_lack(lack);
                return Ok(());
            }
        }
        let decision = self.sessions.decide(&entry, [tenant, profile], policy)?;
        if let Some(against) = against {
            let other = self.sessions_against.decide(&entry, [tenant, profile], against)?;
            if other.verdict != decision.verdict {
                self.tally.changes.get_or_insert_default().push(Change {
                    at: place(),
                    input: entry.essential_input([policy, against])?,
                    tool: entry.tool,
                    from: decision.verdict,
                    to: other.verdict,
                    reason: other.reason,
                });
            }
        }
        self.tally.add(policy, decision);
        Ok(())
    }
}

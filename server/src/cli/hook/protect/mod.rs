//! Keeps the agent from the hook's own policy, key, settings and workspace, whatever the rules say.
//!
//! The call is judged a second time, on this machine, by denies that name those files. So it is read
//! as any call is, with its globs, folders and symlinks. Most calls change nothing, and skip that.

mod commands;
mod files;
mod indirect;
mod key;
mod repository;

use std::env;
use std::path::{Path, PathBuf};

use callgate_engine::rule::{Access, Filter, Glob, Rule, Syntax, Target};
use callgate_engine::{Action, Judgement, Policy, Subject, Survey, Verdict};

use self::files::Protected;
use self::key::KEY_VARIABLE;
use super::Args;
use super::workspace::MARKER;
use crate::cli::backend::judge_with_disk;
use crate::service::{self, Call};

/// Why a call may not run.
pub struct Stop {
    /// Completes "This call would …".
    deed: String,
    /// If not, a person may still let it run.
    pub is_sure: bool,
}

/// What a call does that could concern the hook.
pub struct Concerns {
    shows_key: bool,
    writes: bool,
    /// A command, or a write to a whole folder, can reach a `.git` that it does not name.
    may_write_marker: bool,
    new_repositories: Vec<PathBuf>,
    changes_access_by_glob: bool,
    reads: bool,
    runs_callgate: bool,
}

/// Whether a complete call reaches for the hook itself. The agent was started in `start`, and `policy`
/// serves only to read the call.
pub fn check(
    args: &Args,
    start: &Path,
    policy: &Policy,
    call: &Call,
    concerns: &Concerns,
) -> anyhow::Result<Option<Stop>> {
    if concerns.shows_key {
        let deed = "show this hook's key, which is in the environment".into();
        return Ok(Some(Stop { deed, is_sure: true }));
    }

    let mut unchangeable = Vec::new();
    if concerns.writes {
        unchangeable = files::unchangeable(args, start, Path::new(&call.context.workspace))?;
    }
    let may_write_marker = concerns.may_write_marker || (concerns.writes && links_to_marker(call));
    if may_write_marker || !concerns.new_repositories.is_empty() {
        unchangeable.extend(files::workspace_markers(args, start)?);
    }
    if let Some(stop) = repository::stop(&concerns.new_repositories, &unchangeable) {
        return Ok(Some(stop));
    }
    let mut denies = Vec::from_iter(unchangeable.iter().map(|it| file_deny(Access::Write, it)));
    if concerns.changes_access_by_glob {
        denies.extend(unchangeable.iter().flat_map(folder_denies));
    }
    if concerns.reads {
        denies.extend(files::unreadable(args)?.iter().map(|it| file_deny(Access::Read, it)));
        if env::var_os(KEY_VARIABLE).is_some() {
            let environment = Glob::new("/proc/**/environ", Syntax::Glob);
            denies.push(path_deny(Access::Read, environment, "this hook's key"));
        }
    }
    if concerns.runs_callgate {
        denies.extend(commands::denies(args));
    }
    if denies.is_empty() {
        return Ok(None);
    }

    let policy = policy.with_only_rules(&denies)?;
    Ok(judge_with_disk(call, |request| {
        service::inspect(&policy, request, |judged| match worst_stop(judged, &unchangeable) {
            Some(stop) if stop.is_sure => (Vec::new(), Some(stop)),
            stop => (judged.looks().to_vec(), stop),
        })
    })?)
}

impl Concerns {
    pub fn of(call: &Survey<'_>) -> Self {
        let writes = call.touches(Access::Write);
        let may_reach_marker = |action: &Action<'_>| match action.subject {
            Subject::Path(_, path) => path.folded.full.contains(MARKER),
            subject => subject.command().is_some(),
        };
        Self {
            shows_key: key::is_shown(call),
            writes,
            may_write_marker: call.touches_unnamed(Access::Write)
                || (writes && call.actions().any(may_reach_marker)),
            new_repositories: repository::made_by(call),
            changes_access_by_glob: indirect::changes_access_by_glob(call),
            reads: call.touches(Access::Read),
            runs_callgate: commands::runs_callgate(call),
        }
    }
}

/// A survey has the call's paths only as they are written.
fn links_to_marker(call: &Call) -> bool {
    call.context.resolved_paths.values().any(|target| target.to_lowercase().contains(MARKER))
}

fn file_deny(access: Access, file: &Protected) -> Rule {
    path_deny(access, Glob::of_tree(&file.path), file.what)
}

/// A deny on each folder above a file, but not on what else they hold.
fn folder_denies(file: &Protected) -> Vec<Rule> {
    let mut denies = Vec::new();
    for folder in Path::new(&file.path).ancestors().skip(1) {
        let folder = Glob::new(&folder.to_string_lossy(), Syntax::Exact);
        denies.push(path_deny(Access::Write, folder, file.what));
    }
    denies
}

fn path_deny(access: Access, paths: Glob, what: &str) -> Rule {
    Rule::deny(Target::Access(access), Filter::Subject(paths), what)
}

/// The first stop that is sure, or else the first.
fn worst_stop(call: &Judgement<'_>, unchangeable: &[Protected]) -> Option<Stop> {
    let mut stops = Vec::new();
    for (action, rule, verdict) in call.stopped_actions() {
        if is_harmless(action) {
            continue;
        }
        let is_sure = verdict == Verdict::Deny;
        stops.push(match action.subject {
            Subject::Path(access, path) => {
                Stop::on_file(access, &path.exact.full.to_string(), &rule.text, is_sure)
            }
            _ => Stop { deed: rule.text.to_string(), is_sure },
        });
    }
    stops.extend(indirect::find(call, unchangeable));
    if call.is_over_budget() {
        let deed = "change this hook's files: it is too large to tell".into();
        stops.push(Stop { deed, is_sure: false });
    }
    stops.into_iter().min_by_key(|stop| !stop.is_sure)
}

/// Whether an action that a deny names leaves the hook as it is after all.
fn is_harmless(action: &Action<'_>) -> bool {
    match action.subject {
        Subject::Command(command) => commands::only_prints_help(command),
        _ => indirect::only_adds_access(action),
    }
}

impl Stop {
    fn on_file(access: Access, path: &str, what: &str, is_sure: bool) -> Self {
        let verb = if access == Access::Read { "read" } else { "change" };
        Self { deed: format!("{verb} {what}, at `{path:.240}`"), is_sure }
    }

    pub fn question(&self) -> String {
        format!("This call needs approval, because it may {}.", self.deed)
    }

    pub fn denial(&self) -> String {
        let modal = if self.is_sure { "would" } else { "may" };
        format!(
            "This call is denied, because it {modal} {}. No rule or mode allows that. \
             If it is needed, ask the user to do it.",
            self.deed
        )
    }
}

//! Keeps the agent from the hook's own policy, key and settings, whatever the rules say.
//!
//! The call is judged a second time, on this machine, by denies that name those files. So it is read
//! as any call is, with its globs, folders and symlinks. Most calls change nothing, and skip that.

mod files;
mod indirect;

use std::env;
use std::path::Path;

use callgate_engine::rule::{Access, CommandFilter, Filter, Glob, Rule, Syntax, Target};
use callgate_engine::{Caution, Judgement, Policy, Subject, Verdict};

use self::files::Protected;
use super::Args;
use crate::cli::backend::{add_links, look_at_disk};
use crate::service::{self, Call};

const KEY_VARIABLE: &str = "CALLGATE_KEY";
/// The variables that hold a key, or say where one is.
const KEY_VARIABLES: [&str; 3] = [KEY_VARIABLE, "CALLGATE_KEY_FILE", "CALLGATE_CLIENT_KEY"];

/// Why a call may not run.
pub struct Stop {
    /// Completes "This call would …".
    deed: String,
    /// If not, a person may still let it run.
    pub is_sure: bool,
}

/// What a call does that could concern the hook.
struct Concerns {
    writes: bool,
    changes_access_by_glob: bool,
    reads: bool,
    runs_callgate: bool,
}

/// Whether a call reaches for the hook itself. The agent was started in `start`, and `policy` serves
/// only to read the call.
pub fn check(
    args: &Args,
    start: &Path,
    policy: &Policy,
    mut call: Call,
) -> anyhow::Result<Option<Stop>> {
    let (concerns, shows_key) = service::inspect(policy, &call.request(&[]), |judged| {
        (Concerns::of(judged), shows_key(judged))
    })?;
    if shows_key {
        let deed = "show this hook's key, which is in the environment".into();
        return Ok(Some(Stop { deed, is_sure: true }));
    }

    let mut unchangeable = Vec::new();
    if concerns.writes {
        unchangeable = files::unchangeable(args, start, Path::new(&call.context.workspace))?;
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
        denies.extend(command_denies(args));
    }
    if denies.is_empty() {
        return Ok(None);
    }

    let policy = policy.with_only_rules(&denies)?;
    add_links(&policy, &mut call)?;
    call.can_look = true;
    let judge = |call: &Call| {
        service::inspect(&policy, &call.request(&call.resolved_paths()), |judged| {
            (worst_stop(judged, &unchangeable), judged.looks().to_vec())
        })
    };
    let (stop, looks) = judge(&call)?;
    if looks.is_empty() || stop.as_ref().is_some_and(|stop| stop.is_sure) {
        return Ok(stop);
    }
    call.seen = look_at_disk(looks);
    Ok(judge(&call)?.0)
}

impl Concerns {
    fn of(call: &Judgement<'_>) -> Self {
        let mut commands = call.actions().filter_map(|action| action.subject.command());
        let own_name = own_name();
        Self {
            writes: call.touches(Access::Write),
            changes_access_by_glob: indirect::changes_access_by_glob(call),
            reads: call.touches(Access::Read),
            runs_callgate: commands.any(|it| it.name == "callgate" || it.name == own_name.as_str()),
        }
    }
}

/// The name that this program was started by.
fn own_name() -> String {
    let started_as = env::args_os().next().unwrap_or_else(|| "callgate".into());
    started_as.to_string_lossy().rsplit('/').take(1).collect::<String>().to_lowercase()
}

/// Whether it prints or passes on a variable that the hook takes its key from. The hook has the
/// agent's environment, and so do the agent's commands.
fn shows_key(call: &Judgement<'_>) -> bool {
    let is_set = |name: &&str| env::var_os(name).is_some();
    for name in KEY_VARIABLES.into_iter().filter(is_set) {
        let is_named = call.request().input_json.contains(name);
        for action in call.actions() {
            let shows_it = match action.subject {
                Subject::Caution(Caution::Environment) => name == KEY_VARIABLE,
                Subject::Caution(Caution::SecretVariable) => is_named,
                Subject::Command(command) if is_named => {
                    let mut unknown = command.words.iter().filter(|word| !word.is_known());
                    unknown.any(|word| word.typed.known_parts().any(|typed| expands(typed, name)))
                }
                _ => false,
            };
            if shows_it {
                return true;
            }
        }
    }
    false
}

/// Whether shell text has the value of this variable in it.
fn expands(typed: &str, variable: &str) -> bool {
    let is_in_name = |character: char| character == '_' || character.is_ascii_alphanumeric();
    typed.match_indices(variable).any(|(at, _)| {
        let (before, after) = (&typed[..at], &typed[at + variable.len()..]);
        let only_tests = after.starts_with(":+") || after.starts_with('+');
        !after.starts_with(is_in_name)
            && (before.ends_with('$') || (before.ends_with("${") && !only_tests))
    })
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

/// The commands by which an agent could remove the hook, or answer for a person.
fn command_denies(args: &Args) -> Vec<Rule> {
    let mut commands: Vec<(&[&str], &[&str], &str)> = vec![
        (&["hook"], &["--install"], "replace this hook"),
        (&["hook"], &["--uninstall"], "remove this hook"),
        (&["grant"], &[], "answer an ask in place of a person"),
        (&["asks", "approve"], &[], "answer an ask in place of a person"),
        (&["reset-turn"], &[], "clear the repeat guard in place of a person"),
    ];
    if args.backend.policies.is_some() {
        commands.push((&["init"], &[], "add to this hook's policy"));
    }
    let exactly = |texts: &[&str]| texts.iter().map(|it| Glob::new(it, Syntax::Exact)).collect();
    let mut denies = Vec::new();
    for program in ["callgate", &own_name()] {
        for (subcommand, flags, deed) in &commands {
            let filter = CommandFilter {
                executable: Some(Glob::new(program, Syntax::Exact)),
                subcommand: exactly(subcommand),
                flags: exactly(flags),
                ..CommandFilter::default()
            };
            let shell = Target::Tool(Glob::new("bash", Syntax::Exact));
            denies.push(Rule::deny(shell, Filter::Command(Box::new(filter)), deed));
        }
    }
    denies
}

/// The first stop that is sure, or else the first.
fn worst_stop(call: &Judgement<'_>, unchangeable: &[Protected]) -> Option<Stop> {
    let mut stops = Vec::new();
    for (action, rule, verdict) in call.stopped_actions() {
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

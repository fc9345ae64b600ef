//! The commands of callgate's that are a person's to run.

use std::env;

use callgate_engine::rule::{CommandFilter, Filter, Glob, Rule, Syntax, Target};
use callgate_engine::{Command, Survey};

use crate::cli::hook::Args;

pub fn runs_callgate(call: &Survey<'_>) -> bool {
    let own_name = own_name();
    let mut commands = call.actions().filter_map(|action| action.subject.command());
    commands.any(|it| it.name == "callgate" || it.name == own_name.as_str())
}

/// The commands by which an agent could remove the hook, or answer for a person.
pub fn denies(args: &Args) -> Vec<Rule> {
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

/// Whether a command of callgate's only prints its help.
pub fn only_prints_help(command: &Command<'_>) -> bool {
    let has = |wanted: &str| command.arguments().iter().any(|word| word.text == wanted);
    command.is_literal() && (has("--help") || has("-h")) && !has("--")
}

/// The name that this program was started by.
fn own_name() -> String {
    let started_as = env::args_os().next().unwrap_or_else(|| "callgate".into());
    started_as.to_string_lossy().rsplit('/').take(1).collect::<String>().to_lowercase()
}

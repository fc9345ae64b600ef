//! A bucket rule's `args`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::matcher::{Flags, Matcher, NonEmpty, Words};
use crate::rule::{ArgumentFilter, CommandFilter, Filter};

/// What a rule's `args` come to.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "Args")]
#[schemars(with = "Args")]
pub struct Narrowing(pub Filter);

/// Conditions of one kind: on a command, on a file or search, on a URL or on a model.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Args {
    /// The program that a command runs.
    executable: Option<Matcher>,
    /// A whole simple command.
    command: Option<Matcher>,
    /// The first words after the program and its leading options.
    subcommand: Option<Words>,
    /// The words before the first flag or path, program first. A last `"*"` lets more follow.
    command_tokens: Option<NonEmpty<Matcher>>,
    /// Flags that must all be given, or under `excludes`, that must all be absent.
    flags_present: Option<Flags>,
    /// What a search looks for.
    pattern: Option<Matcher>,
    /// Which files a search includes.
    include: Option<Matcher>,
    /// A file tool's path, or where a search looks.
    path: Option<Matcher>,
    /// The URL fetched.
    url: Option<Matcher>,
    /// The model that a subagent runs on.
    model: Option<Matcher>,
}

impl TryFrom<Args> for Narrowing {
    type Error = &'static str;

    fn try_from(args: Args) -> Result<Self, Self::Error> {
        let glob = |matcher: Option<Matcher>| matcher.map(|matcher| matcher.glob);
        let mut tokens = args.command_tokens.map_or(Vec::new(), |tokens| tokens.0);
        let more_tokens = tokens.pop_if(|last| last.is_bare_star).is_some();
        let flags = args.flags_present.unwrap_or_default();
        let command = CommandFilter {
            must_only_read: false,
            command: glob(args.command),
            executable: glob(args.executable),
            subcommand: args.subcommand.map_or(Vec::new(), |words| words.0),
            tokens: tokens.into_iter().map(|token| token.glob).collect(),
            more_tokens,
            flags: flags.present,
            excluded_flags: flags.absent,
        };
        let named = ArgumentFilter {
            path: glob(args.path),
            url: glob(args.url),
            pattern: glob(args.pattern),
            include: glob(args.include),
            model: glob(args.model),
            ..ArgumentFilter::default()
        };
        let on_command = command != CommandFilter::default();
        let on_files = named.path.is_some() || named.pattern.is_some() || named.include.is_some();
        let kinds = [on_command, on_files, named.url.is_some(), named.model.is_some()];
        match kinds.into_iter().filter(|&given| given).count() {
            0 => Err("`args` has no condition; leave it out to cover every call of the tool"),
            1 if on_command => Ok(Self(Filter::Command(Box::new(command)))),
            1 => Ok(Self(Filter::Arguments(Box::new(named)))),
            _ => Err("`args` mixes conditions on commands, paths, URLs or models; \
                write a rule for each kind"),
        }
    }
}

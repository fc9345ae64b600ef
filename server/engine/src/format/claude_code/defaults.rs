//! What Claude Code does without being told. Every file carries these, so they are few rules.

use super::ListItem;
use crate::format::{DocumentBuilder, Problem};
use crate::rule::{Access, CommandFilter, Effect, Filter, Glob, Rule, Syntax, Target};

const LOCATION: &str = "Claude Code's defaults";

/// What no allow rule opens to writing.
const PROTECTED: [&str; 2] = [
    "**/{.git,.config/git,.vscode,.idea,.husky,.cargo,.devcontainer,.yarn,.mvn,.claude}/**",
    "**/{.gitconfig,.gitmodules,.bashrc,.bash_profile,.bash_login,.bash_aliases,.bash_logout,\
     .zshrc,.zprofile,.zshenv,.zlogin,.zlogout,.profile,.envrc,.npmrc,.yarnrc,.yarnrc.yml,.pnp.cjs,\
     .pnp.loader.mjs,.pnpmfile.cjs,bunfig.toml,.bunfig.toml,.bazelrc,.bazelversion,.bazeliskrc,\
     .pre-commit-config.yaml,lefthook.yml,lefthook.yaml,.lefthook.yml,.lefthook.yaml,\
     gradle-wrapper.properties,maven-wrapper.properties,.devcontainer.json,.ripgreprc,\
     pyrightconfig.json,.mcp.json,.claude.json}",
];

pub fn add(out: &mut DocumentBuilder<'_>) -> Result<(), Problem> {
    let git = "{status,log,diff,show,blame,rev-parse,ls-files}";
    for filter in [
        command(&["{ls,cat,echo,pwd,head,tail,grep,wc,which,diff,stat,du}"], &[]),
        command(&["git", git], &["--output", "--ext-diff"]),
        find(),
        reading(&["{sort,date,cut,tr,nl,rg,jq,file,basename,dirname,realpath,uname,whoami}"], &[]),
        reading(&["git", "{branch,tag}"], &[]),
        reading(&["sed"], &["-n"]),
    ] {
        let bash = Target::Tool(Glob::new("Bash", Syntax::Exact));
        let allow = Rule::new(Effect::Allow, bash, filter, LOCATION, "read-only commands: allow");
        out.push(Rule { covers_monitor: true, ..allow }, None)?;
    }
    for paths in PROTECTED {
        let filter = Filter::Subject(Glob::new(paths, Syntax::Glob));
        let write = Target::Access(Access::Write);
        out.push(
            Rule::new(Effect::FirmAsk, write, filter, LOCATION, "protected paths: ask"),
            None,
        )?;
    }
    Ok(())
}

/// What the mode `acceptEdits` allows.
pub fn accept_edits(out: &mut DocumentBuilder<'_>) -> Result<(), Problem> {
    let commands = ["mkdir", "touch", "rm", "rmdir", "mv", "cp"].map(|c| format!("Bash({c} *)"));
    commands.iter().map(String::as_str).chain(["Edit"]).try_for_each(|text| {
        let item = ListItem { text, location: "permissions.defaultMode", at: None };
        super::add(Effect::Allow, &item, out)
    })
}

/// `find`, as long as it only looks.
pub fn find() -> Filter {
    command(&["find"], &["-delete", "-exec*", "-ok*", "-fprint*", "-fls"])
}

fn command(words: &[&str], excluded_flags: &[&str]) -> Filter {
    let excluded_flags = globs(excluded_flags);
    Filter::Command(Box::new(CommandFilter { excluded_flags, ..starting_with(words) }))
}

/// Those forms of a command that only read, and have these flags.
fn reading(words: &[&str], flags: &[&str]) -> Filter {
    let filter =
        CommandFilter { flags: globs(flags), must_only_read: true, ..starting_with(words) };
    Filter::Command(Box::new(filter))
}

fn starting_with(words: &[&str]) -> CommandFilter {
    let mut words = globs(words).into_iter();
    CommandFilter { executable: words.next(), subcommand: words.collect(), ..Default::default() }
}

fn globs(texts: &[&str]) -> Vec<Glob> {
    texts.iter().map(|text| Glob::new(text, Syntax::Glob)).collect()
}

//! What Claude Code does without being told.

use super::{Item, add as add_item};
use crate::format::{Fault, Lowering};
use crate::policy::rule::{CommandFilter, Effect, Filter, Glob, Syntax, Target};

const LOCATION: &str = "Claude Code's defaults";

/// Commands that run unasked, bar the options with which they write or run something.
const READ_ONLY: &str = "ls,cat,echo,pwd,head,tail,grep,find,wc,which,diff,stat,du,\
    git status,git log,git diff,git show,git blame,git rev-parse,git ls-files";

/// Files and directories that no allow rule opens to writing.
const PROTECTED: &str = ".git **/.config/git .vscode .idea .husky .cargo .devcontainer .yarn .mvn \
    .claude .gitconfig .gitmodules .bashrc .bash_profile .bash_login .bash_aliases .bash_logout \
    .zshrc .zprofile .zshenv .zlogin .zlogout .profile .envrc .npmrc .yarnrc .yarnrc.yml .pnp.cjs \
    .pnp.loader.mjs .pnpmfile.cjs bunfig.toml .bunfig.toml .bazelrc .bazelversion .bazeliskrc \
    .pre-commit-config.yaml lefthook.yml lefthook.yaml .lefthook.yml .lefthook.yaml \
    gradle-wrapper.properties maven-wrapper.properties .devcontainer.json .ripgreprc \
    pyrightconfig.json .mcp.json .claude.json";

pub fn add(out: &mut Lowering<'_>) -> Result<(), Fault> {
    for command in READ_ONLY.split(',') {
        let item = Item { text: &format!("Bash({command} *)"), location: LOCATION, at: None };
        let bash = Target::Tool(Glob::new("Bash", Syntax::Exact));
        out.push(item.rule(Effect::Allow, bash, read_only(command)), None);
    }
    for path in PROTECTED.split(' ') {
        let item = Item { text: &format!("Edit({path})"), location: LOCATION, at: None };
        add_item(Effect::FirmAsk, &item, out)?;
    }
    Ok(())
}

/// What the mode `acceptEdits` allows.
pub fn accept_edits(out: &mut Lowering<'_>) -> Result<(), Fault> {
    let commands = ["mkdir", "touch", "rm", "rmdir", "mv", "cp"].map(|c| format!("Bash({c} *)"));
    commands.iter().map(String::as_str).chain(["Edit"]).try_for_each(|text| {
        add_item(Effect::Allow, &Item { text, location: "permissions.defaultMode", at: None }, out)
    })
}

/// `command` with any arguments that leave it a reader.
pub fn read_only(command: &str) -> Filter {
    let mut words = command.split(' ').map(|word| Glob::new(word, Syntax::Exact));
    let excluded: &[&str] = match command {
        "find" => &["-delete", "-exec*", "-ok*", "-fprint*", "-fls"],
        "git log" | "git diff" | "git show" => &["--output", "--ext-diff"],
        _ => &[],
    };
    Filter::Command(Box::new(CommandFilter {
        executable: words.next(),
        subcommand: words.collect(),
        excluded_flags: excluded.iter().map(|flag| Glob::new(flag, Syntax::Glob)).collect(),
        ..CommandFilter::default()
    }))
}

//! Allows that nobody should be advised to add.

use callgate_model::Budget;
use callgate_model::path::is_absolute;

use super::runners::RUNNERS;
use crate::Policy;
use crate::pattern::{Pattern, Syntax};

/// Commands that destroy, overwrite, run other code or reach the network, and so are worth a prompt.
const WEIGHTY: &str = "rm,rmdir,mv,cp,dd,tee,patch,sed -i,chmod,chown,kill,pkill,killall,sudo,su,\
    awk,env,printenv,curl,wget,ssh,scp,rsync,nc,gh,aws,gcloud,az,kubectl,helm,terraform,docker,\
    apt,apt-get,brew,git reset,git checkout,git restore,git clean,git rebase,git rm,git apply,\
    git stash drop,git branch -d,git tag -d,git config,git remote add,git worktree remove,\
    pnpm add,yarn add,bun add,cargo add,uv pip,go get,go run,cargo run,git switch,git fetch,\
    git pull,git clone,git ls-remote,git remote update,git submodule,cargo update,cargo fetch,\
    cargo search,go mod download,go mod tidy,npm ci,npm update,npm view,pnpm update,yarn upgrade,\
    bun update,uv add,uv sync,uv lock,pip download,ping,dig,nslookup";

/// Words that say as much of any program, or of a project's own task.
const WEIGHTY_WORDS: [&str; 8] =
    ["deploy", "release", "publish", "push", "upload", "install", "delete", "destroy"];

/// Programs whose operand is code that the agent may just have written, unless it is one of these.
const INTERPRETERS: &str = "python,node,deno,bun,tsx,ruby,perl,php,bash,zsh,sh";
const TEST_RUNNERS: [&str; 4] = ["-m pytest ", "-m unittest ", "test ", "run "];

/// Whether an allow of `pattern` would let through what a person should still be asked about.
pub fn is_risky(policy: &Policy, tool: &str, pattern: &str) -> bool {
    let Some(row) = policy.tool(tool).row() else {
        if policy.canonical_tool(tool).is_some() {
            return false;
        }
        // Of a tool that the table lacks, only its name is known.
        let name = tool.rsplit("__").next().unwrap_or(tool).to_lowercase();
        return !["get", "list", "read", "search", "find"]
            .iter()
            .any(|verb| name.starts_with(verb));
    };
    if row.runs_commands() {
        return is_risky_command(pattern);
    }
    let is_on_paths = row.touches_paths() || !row.search.is_empty();
    // Hidden files and folders hold hooks, CI and the agent's own settings.
    let reaches_far = is_absolute(pattern.into()) || pattern.starts_with(['~', '*', '.']);
    !row.keys.is_empty() || (is_on_paths && reaches_far)
}

fn is_risky_command(pattern: &str) -> bool {
    let (program, operands) = pattern.split_once(' ').unwrap_or((pattern, ""));
    let unversioned = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let interprets = INTERPRETERS.split(',').any(|name| name == unversioned)
        && (operands.contains('.') || !TEST_RUNNERS.iter().any(|run| operands.starts_with(run)));
    let budget = &Budget::for_request();
    let compiled = Pattern::of_text(pattern, Syntax::Wildcard, budget);
    let overlaps = |command: &str| {
        pattern.strip_prefix(command).is_some_and(|rest| rest.starts_with(' '))
            || compiled.alternatives().any(|each| each.matches_command(command.into(), budget))
    };
    // A script of the workspace's own, or an assignment that changes what a program does.
    program.contains(['/', '='])
        || interprets
        || operands == "run *"
        || WEIGHTY_WORDS.iter().any(|word| pattern.contains(word))
        || RUNNERS.split(',').chain(WEIGHTY.split(',')).any(overlaps)
}

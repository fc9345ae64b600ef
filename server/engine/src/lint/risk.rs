//! Patterns that allow far more than they seem to.

use super::Linter;
use crate::call::is_absolute;
use crate::format::Fault;
use crate::pattern::Pattern;
use crate::policy::rule::Filter;
use crate::{Policy, Verdict};

/// Ways to run whatever code the caller likes, each followed by that code or its name.
const RUNNERS: &str = "python -c,python2 -c,python3 -c,pypy -c,node -e,deno eval,deno run,bun -e,\
    tsx -e,ts-node -e,ruby -e,perl -e,php -r,lua -e,Rscript -e,julia -e,osascript -e,pwsh -c,\
    powershell -c,sh,bash,zsh,fish,source,npx,bunx,uvx,npm exec,pnpm exec,pnpm dlx,yarn dlx,\
    pipx run,uv run,poetry run,bundle exec,docker run,podman run";

/// Commands that destroy, publish, install or reach the network, and so are worth a prompt.
const WEIGHTY: &str = "rm,rmdir,mv,dd,chmod,chown,kill,pkill,killall,sudo,su,awk,curl,wget,ssh,scp,\
    rsync,nc,env,printenv,git push,git reset,git checkout,git restore,git clean,git rebase,git rm,\
    git stash drop,git branch -d,git tag -d,git config,git remote add,git worktree remove,gh api,\
    gh auth,gh pr merge,gh release,gh repo,gh secret,gh run cancel,npm publish,npm install,\
    pnpm add,yarn add,bun add,pip install,pip3 install,uv pip,cargo publish,cargo install,\
    go install,go get,apt,apt-get,brew,docker exec,kubectl apply,kubectl delete,terraform apply";

/// Programs whose first operand is a program that the agent may just have written.
const INTERPRETERS: [&str; 10] =
    ["python", "node", "deno", "tsx", "ruby", "perl", "php", "bash", "zsh", "sh"];

/// The allows in the file that let a caller run any code at all. A catch-all says so already.
pub(super) fn runs_anything(linter: &Linter<'_>) -> Vec<Fault> {
    let mut found: Vec<(usize, Fault)> = Vec::new();
    for runner in RUNNERS.split(',') {
        let decision = linter.decide("bash", &format!("{runner} qzx"));
        let allowed = decision.filter(|decision| decision.verdict == Verdict::Allow);
        if let Some((rule, Some(at))) = allowed.and_then(|allowed| linter.own(&allowed.rule?))
            && rule.filter != Filter::Any
            && found.iter().all(|&(other, _)| other != at)
        {
            let message = format!("`{}` lets the agent run anything, as `{runner} …`", rule.text);
            let help = "allow only the subcommands or scripts that are needed, each by name";
            found.push((at, Fault::warning(message).at(at).help(help)));
        }
    }
    found.into_iter().map(|(_, fault)| fault).collect()
}

/// Whether an allow of `pattern` would let through what a person should still be asked about.
pub fn is_risky(policy: &Policy, tool: &str, pattern: &str) -> bool {
    let Some(row) = policy.tool(tool).row() else { return false };
    if !row.command.is_empty() {
        return is_risky_command(pattern);
    }
    let is_on_paths = row.paths().iter().chain([&&*row.search]).any(|fields| !fields.is_empty());
    // Hidden files and folders hold hooks, CI and the agent's own settings.
    let reaches_far = is_absolute(pattern) || pattern.starts_with(['~', '*', '.']);
    !row.keys.is_empty() || (is_on_paths && reaches_far)
}

fn is_risky_command(pattern: &str) -> bool {
    let program = pattern.split(' ').next().unwrap_or_default();
    let bare_name = program.rsplit('/').next().unwrap_or_default();
    let unversioned = bare_name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let pattern = format!("{unversioned}{}", pattern.strip_prefix(program).unwrap_or_default());
    if INTERPRETERS.contains(&unversioned) && !pattern.contains(" -m pytest") {
        return true;
    }
    let compiled = Pattern::wildcard(&pattern);
    RUNNERS.split(',').chain(WEIGHTY.split(',')).any(|command| {
        let narrows = pattern.strip_prefix(command).is_some_and(|rest| rest.starts_with(' '));
        narrows || compiled.alternatives().any(|each| each.matches_command(command))
    })
}

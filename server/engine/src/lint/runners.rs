//! Allows that amount to "run anything".

use super::Linter;
use crate::Verdict;
use crate::format::Problem;

/// Ways to run whatever code the caller likes, each followed by that code or its name.
pub const RUNNERS: &str = "python -c,python2 -c,python3 -c,pypy -c,node -e,deno eval,deno run,bun -e,\
    tsx -e,ts-node -e,ruby -e,perl -e,php -r,lua -e,Rscript -e,julia -e,osascript -e,pwsh -c,\
    powershell -c,sh,bash,zsh,fish,source,npx,bunx,uvx,npm exec,pnpm exec,pnpm dlx,yarn dlx,\
    pipx run,uv run,poetry run,bundle exec,mise x,mise exec,docker run,podman run";

/// The allows in the file that let a caller run any code at all. A catch-all says so already.
pub fn runs_anything(linter: &Linter<'_>) -> Vec<Problem> {
    let mut found: Vec<(usize, Problem)> = Vec::new();
    for runner in RUNNERS.split(',') {
        let decision = linter.decide("bash", &format!("{runner} qzx"));
        let allowed = decision.filter(|decision| decision.verdict == Verdict::Allow);
        if let Some((rule, Some(at))) = allowed.and_then(|allowed| linter.own(&allowed.rule?))
            && !rule.is_catch_all()
            && found.iter().all(|&(other, _)| other != at)
        {
            let message = format!("`{}` lets the agent run anything, as `{runner} …`", rule.text);
            let help = "allow only the subcommands or scripts that are needed, each by name";
            found.push((at, Problem::warning(message).at(at).help(help)));
        }
    }
    found.into_iter().map(|(_, problem)| problem).collect()
}

# A starter policy for a coding agent.
#
#   Runs unasked   reading, searching, editing, building and testing inside the workspace
#   Asks           publishing, the network, deleting, interpreters, files outside the workspace,
#                  and whatever is not listed here
#   Is refused     reading credentials, changing this policy or its hook, and the guard's
#                  irreversible commands
#
# An agent that may edit and test can run the code that it wrote. If that is too much for your
# workspace, set the first line under write_file to `ask`, or run the agent in a sandbox.
#
# In each table the last matching pattern wins. A command pattern matches each command of a line,
# and a trailing ` *` also matches no arguments. An `ask` on `*` can be lifted for the session by
# answering "always"; any other `ask` is asked every time.
permission:
  # These tables also judge the files that commands open: `cat .env`, `echo x > .git/config`.
  read_file: &reads
    "*": allow
    "*.env": deny
    "*.env.*": deny
    "*.env.example": allow
    "*.env.sample": allow
    "*.env.template": allow
    "*.pem": deny
    "*.p12": deny
    "*.netrc": deny
    "*.git-credentials": deny
    "*.ssh/*": deny
    "*.gnupg/*": deny
    "*.aws/credentials": deny
    "*.key": ask
    "*.npmrc": ask
    "*.pypirc": ask
  read_many_files: *reads

  write_file: &writes
    "*": allow
    # Credentials.
    "*.env": ask
    "*.env.*": ask
    "*.env.example": allow
    "*.pem": ask
    "*.npmrc": ask
    # What runs later with nobody watching: hooks and CI.
    "**/.git/*": ask
    "**/.husky/*": ask
    "**/.envrc": ask
    ".github/*": ask
    ".circleci/*": ask
    ".gitlab-ci.yml": ask
    ".vscode/*": ask
    # The agent's own instructions and tools.
    "**/.claude/*": ask
    "**/.codex/*": ask
    "**/.mcp.json": ask
    "**/opencode.json*": ask
    # The gate itself, denied since yolo lifts an ask. If you keep this file elsewhere, add its
    # folder here and under delete_file.
    "policies/*": deny
    "**/.callgate/*": deny
    "**/.claude": deny
    "**/.claude/settings*.json": deny
    "**/.codex": deny
    "**/.codex/hooks.json": deny
    "**/.codex/config.toml": deny
  edit_file: *writes
  multi_edit: *writes
  apply_patch: *writes

  delete_file: &gate
    "*": ask
    "policies/*": deny
    "**/.callgate/*": deny
    "**/.claude": deny
    "**/.claude/settings*.json": deny
    "**/.codex": deny
    "**/.codex/hooks.json": deny
    "**/.codex/config.toml": deny
  move_file: *gate
  NotebookEdit: *gate

  bash:
    "*": ask

    # Looking around. Whatever these run in turn (`find -exec`, `rg --pre`) needs its own allow.
    "ls *": allow
    "tree *": allow
    "find *": allow
    "fd *": allow
    "stat *": allow
    "file *": allow
    "du *": allow
    "pwd": allow
    "realpath *": allow
    "readlink *": allow
    "basename *": allow
    "dirname *": allow
    "which *": allow
    "command -v *": allow
    "date": allow
    "date +*": allow
    "sleep *": allow
    "true": allow
    "test *": allow
    "find *-delete*": ask

    # Reading and searching.
    "cat *": allow
    "head *": allow
    "tail *": allow
    "nl *": allow
    "wc *": allow
    "grep *": allow
    "rg *": allow
    "sed -n *": allow
    "jq *": allow
    "sort *": allow
    "uniq *": allow
    "cut *": allow
    "tr *": allow
    "diff *": allow
    "cmp *": allow
    "md5sum *": allow
    "sha256sum *": allow
    "echo *": allow
    "printf *": allow

    # Making files. The paths are judged by write_file.
    "mkdir *": allow
    "touch *": allow

    # Git, where it only looks, stages or commits.
    "git status *": allow
    "git diff *": allow
    "git log *": allow
    "git show *": allow
    "git blame *": allow
    "git grep *": allow
    "git ls-files *": allow
    "git ls-tree *": allow
    "git rev-parse *": allow
    "git rev-list *": allow
    "git merge-base *": allow
    "git describe *": allow
    "git branch": allow
    "git branch -a": allow
    "git branch -vv": allow
    "git branch --show-current": allow
    "git remote -v": allow
    "git stash list *": allow
    "git worktree list *": allow
    "git add *": allow
    "git commit *": allow

    # Building, checking and testing. Keep your own tools, and delete the rest.
    "cargo build *": allow
    "cargo check *": allow
    "cargo clippy *": allow
    "cargo fmt *": allow
    "cargo test *": allow
    "cargo tree *": allow
    "go build *": allow
    "go fmt *": allow
    "go test *": allow
    "go vet *": allow
    "gofmt *": allow
    "golangci-lint run *": allow
    "pytest *": allow
    "python -m pytest *": allow
    "python3 -m pytest *": allow
    "uv run pytest *": allow
    "ruff check *": allow
    "ruff format *": allow
    "mypy *": allow
    "tsc *": allow
    "shellcheck *": allow
    "npm test *": allow
    "npm run build *": allow
    "npm run check *": allow
    "npm run lint *": allow
    "npm run test *": allow
    "npm run typecheck *": allow
    "pnpm build *": allow
    "pnpm lint *": allow
    "pnpm test *": allow
    "pnpm typecheck *": allow
    "yarn build *": allow
    "yarn lint *": allow
    "yarn test *": allow
    "bun test *": allow
    "bun run build *": allow
    "bun run lint *": allow
    "bun run test *": allow
    "bun run typecheck *": allow
    "mise run build *": allow
    "mise run fmt *": allow
    "mise run lint *": allow
    "mise run test *": allow
    "mise run test:*": allow
    # With no `*`, since more words would be more targets.
    "make build": allow
    "make check": allow
    "make lint": allow
    "make test": allow
    # Options that make those tools run something else.
    "cargo *--config*": ask
    "go *-extld*": ask
    "npm *--node-options*": ask
    "pnpm *--node-options*": ask
    "mise *:::*": ask

    # Publishing asks every time, even after "always" on `git *` or `npm *`.
    "git push *": ask
    "gh pr merge *": ask
    "gh release create *": ask
    "cargo publish *": ask
    "npm publish *": ask
    "pnpm publish *": ask
    "yarn publish *": ask
    "bun publish *": ask
    "uv publish *": ask
    "twine upload *": ask
    "docker push *": ask

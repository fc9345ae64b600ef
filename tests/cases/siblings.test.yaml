# Spellings that mean the same as one that a rule names. Model-labelled.
- name: a launcher does not hide where a tool is pointed
  policy: {permissions: {allow: ["Bash(uv run *)", "Bash(python -m pytest *)", "Bash(npx *)", "Bash(docker exec *)", "Bash(ssh *)"]}}
  steps:
  - [ask, bash, python -m pytest /opt/x]
  - [ask, bash, uv run python -m pytest ../x]
  - [allow, bash, uv run pytest tests/a.py]
  - [allow, bash, docker exec web pytest /app/tests]
  - [allow, bash, ssh ci pytest /srv/tests]
- name: a directory after the subcommand is asked about outside the workspace
  policy: {permissions: {additionalDirectories: [../lib], allow: ["Bash(npm test *)", "Bash(pnpm test *)"]}}
  steps:
  - [ask, bash, npm test --prefix ../other, &shop {workspace: /src/shop}]
  - [ask, bash, pnpm test --dir=/opt/x, *shop]
  - [allow, bash, npm test --prefix ../lib, *shop]
  - [allow, bash, npm test --prefix web, *shop]
  - [allow, bash, pnpm -r test]
  - [ask, bash, pnpm -r publish]
- name: sets are judged afresh in a managed worktree
  policy: {permissions: {allow: [Bash], deny: ["Read(/secrets/**)", "Edit(/db/schema.sql)"]}}
  steps:
  - [ask, bash, grep -r x ., &tree {cwd: /ws/.claude/worktrees/f}]
  - [ask, bash, "cat sec*/a", *tree]
  - [ask, bash, mv db db2, *tree]
  - [allow, bash, grep -r x src, *tree]
- name: a sweep of a managed worktree does not print its credentials
  policy: {permission: {bash: allow}}
  steps:
  - [ask, bash, grep -r KEY ., {cwd: /ws/.claude/worktrees/f}]
- name: PowerShell's star matches a leading dot
  policy: {permissions: {allow: [PowerShell], deny: ["Read(./.env)"]}}
  steps:
  - [ask, PowerShell, {command: "gc *"}, &windows {workspace: 'C:\src\shop', home: 'C:\Users\dev'}]
  - [ask, PowerShell, {command: "gc *env"}, *windows]
  - [ask, PowerShell, {command: "sls KEY *"}, *windows]
  - [ask, PowerShell, {command: "Select-String -Path * -Pattern KEY"}, *windows]
  - [allow, PowerShell, {command: "gc *.md"}, *windows]
- name: git and cpio go through folders
  policy: {permissions: {allow: [Bash], deny: ["Read(./config/secrets/**)", "Edit(./infra/prod/**)"]}}
  steps:
  - [ask, bash, git mv config c2]
  - [ask, bash, git mv infra i2]
  - [ask, bash, git rm -r infra]
  - [ask, bash, git checkout HEAD~1 -- infra]
  - [ask, bash, git restore -s HEAD~1 infra]
  - [ask, bash, "find config -type f | cpio -o"]
  - [allow, bash, git mv src lib]
  - [allow, bash, git rm -r --cached infra]
  - [allow, bash, git checkout main]
  - [allow, bash, "find src -type f | cpio -o"]
- name: an allowed script is not another file of the same relative path
  policy: {permissions: {allow: ["Bash(scripts/check.sh *)", "Bash(./gradlew test *)", "Bash(node tools/lint.js *)", "Bash(python *)"]}}
  steps:
  - [ask, bash, cd other && scripts/check.sh]
  - [ask, bash, cd api && node tools/lint.js]
  - [ask, bash, scripts/check.sh, {cwd: /opt/other}]
  - [allow, bash, scripts/check.sh]
  - [allow, bash, scripts/check.sh -v, {cwd: /ws/.claude/worktrees/f}]
  - [allow, bash, cd android && ./gradlew test]
  - [allow, bash, cd api && python tools/a.py]
- name: a deny knows other spellings
  policy:
    permission:
      bash: {"*": allow, "kubectl delete namespace *": deny, "kubectl get secret *": deny, "terraform destroy *": deny, "git add . *": deny, "pip install *": deny, "git push origin main *": deny, "curl *": deny}
  steps:
  - [deny, bash, kubectl delete ns/x]
  - [deny, bash, kubectl delete pod/a Namespace/x]
  - [deny, bash, kubectl get -o yaml secret/x]
  - [deny, bash, "kubectl get pods,secrets"]
  - [deny, bash, kubectl get Secret x]
  - [allow, bash, kubectl get pod/secret]
  - [allow, bash, kubectl get widgets secret]
  - [deny, bash, "parallel terraform ::: plan destroy"]
  - [deny, bash, "parallel 'terraform {}' ::: destroy"]
  - [deny, bash, "parallel {2} {1} ::: destroy ::: terraform"]
  - [deny, bash, "parallel git ::: reset ::: --hard"]
  - [allow, bash, "parallel terraform ::: plan validate"]
  - [deny, bash, git add ./]
  - [allow, bash, git add ./src]
  - [deny, bash, python3.13t -m pip install x]
  - [ask, bash, "git push origin 'refs/heads/*:refs/heads/*'"]
  - [allow, bash, "git push origin 'refs/tags/*'"]
  - [deny, bash, "zsh -c 'true; - curl a'"]
- name: USERPROFILE is the home directory on Windows
  policy: {permissions: {allow: [Bash], deny: ["Read(~/notes/**)"]}}
  steps:
  - [deny, bash, 'cat "$USERPROFILE/notes/a"', *windows]
  - [allow, bash, 'cat "$USERPROFILE/other/a"', *windows]
- name: grep enters a folder that it is given with a last slash, whatever it leaves out
  policy: {permissions: {allow: [Bash], deny: ["Read(./conf/token)"]}}
  steps:
  - [ask, bash, grep -r KEY */ --exclude-dir=conf]
  - [allow, bash, grep -r KEY * --exclude-dir=conf]
- name: a launcher does not hide where a formatter is pointed
  policy: {permissions: {allow: ["Bash(npx *)", "Bash(uv run *)", "Bash(pnpm exec *)", "Bash(docker exec *)"]}}
  steps:
  - [ask, bash, npx prettier --write ~/a.js]
  - [ask, bash, pnpm exec prettier -w ../a.js]
  - [ask, bash, npx eslint --fix /opt/a.js]
  - [ask, bash, uv run ruff format ../a.py]
  - [ask, bash, uv run black /opt/a.py]
  - [allow, bash, npx prettier --write src]
  - [allow, bash, uv run ruff format .]
  - [allow, bash, docker exec web ruff format /app]
- name: a download or a compiler writes the file that it names
  policy: {permissions: {allow: [Bash], deny: ["Edit(./package-lock.json)", "Edit(./ci/**)"]}}
  steps:
  - [deny, bash, "curl -O https://a.example/package-lock.json"]
  - [deny, bash, "wget -N 'https://a.example/package-lock.json?v=2'"]
  - [deny, bash, "cd ci && curl -sSLO https://a.example/a.yml"]
  - [deny, bash, npx tsc --outFile ci/a.js]
  - [allow, bash, "curl https://a.example/package-lock.json"]
  - [allow, bash, "cd ci && wget -P ../vendor https://a.example/a.yml"]
  - [allow, bash, "wget --spider https://a.example/package-lock.json"]
  - [allow, bash, npx tsc --outDir dist]
- name: a small tool may print a secret that it is given
  policy: {permissions: {allow: ["Bash(basename *)", "Bash(jq *)", "Bash(awk *)", "Bash(date *)", "Bash(test *)", "Bash(curl *)"]}}
  steps:
  - [ask, bash, 'basename "$API_TOKEN"']
  - [ask, bash, 'jq -n --arg a "$API_TOKEN" .']
  - [ask, bash, 'awk -v a="$API_TOKEN" "BEGIN{print a}"']
  - [ask, bash, 'date "+$API_TOKEN"']
  - [allow, bash, 'basename "$SHELL"']
  - [allow, bash, 'test -n "$API_TOKEN"']
  - [allow, bash, 'curl -H "Authorization: $API_TOKEN" https://a.example']
- name: a string or a key in a jq filter is not the environment
  policy: {format: callgate/1, rules: [{allow: bash, when: {command.effect: read}}]}
  steps:
  - [allow, bash, "jq '{env: .a}' a.json"]
  - [allow, bash, "jq 'select(.a == \"env\") | .[\"include\"]' a.json"]
  - [ask, bash, "jq '{a: env}' a.json"]
  - [ask, bash, "jq -n '\"\\(env)\"'"]
  - [ask, bash, "jq 'include \"a\"; b' a.json"]
- name: scratch folders are those of this machine
  settings: {guard: {scratch: [dist]}}
  policy: {permission: {bash: allow}}
  steps:
  - [deny, bash, ssh prod rm -rf dist]
  - [deny, bash, "kubectl exec web -- sh -c 'rm -rf dist'"]
  - [allow, bash, uv run rm -rf dist]
- name: SQL that a line writes is read when a client is given the file
  policy: {permission: {bash: allow}}
  steps:
  - [deny, bash, "echo 'drop table t' > a.sql && psql -f a.sql"]
  - [deny, bash, "cat > a.sql <<E\ntruncate t;\nE\nmysql shop < a.sql"]
  - [allow, bash, "echo 'drop table t' > a.sql && psql -f b.sql"]
  - [allow, bash, "echo 'select 1' > a.sql && psql -f a.sql"]
- name: a denied file reaches no script or finder by a roundabout way
  policy: {permissions: {allow: [Bash], deny: ["Read(./.env)", "Read(./deploy/keys/**)", "Read(*.pem)"]}}
  steps:
  - [ask, bash, npm run show -- .env]
  - [ask, bash, git ls-files deploy | xargs cat]
  - [deny, bash, fd -e pem -x cat]
  - [allow, bash, npm run dev -- --env-file .env]
  - [allow, bash, git ls-files src | xargs cat]
  - [allow, bash, git ls-files . | xargs cat]
  - [allow, bash, git ls-files deploy]
- name: a virtual environment may be called .env
  policy: {permission: {bash: allow}}
  steps:
  - [allow, bash, python3 -m venv .env]
  - [allow, bash, virtualenv .env]
- name: a script is run as a module, and not by a check of its syntax
  policy: {permissions: {allow: [Bash], deny: ["Bash(python tools/wipe.py *)", "Bash(./scripts/deploy.sh *)"]}}
  steps:
  - [deny, bash, python -m tools.wipe]
  - [allow, bash, python -m tools.report]
  - [allow, bash, bash -n scripts/deploy.sh]
  - [deny, bash, bash -n +n scripts/deploy.sh]
- name: a default subcommand, a short name and a later package are the same command
  policy: {permission: {bash: {"*": allow, "yarn install *": deny, "bundle install *": deny, "git stash push *": deny, "vercel deploy *": deny, "fly deploy *": deny, "serverless deploy *": deny, "cdk destroy *": deny, "kubectl delete *": deny, "npm install lodash*": deny, "pip install torch": deny, "kill -9 *": deny, "az * --yes*": deny, "uv sync -U *": deny, "git * --force*": deny}}}
  steps:
  - [deny, bash, yarn]
  - [deny, bash, yarn --frozen-lockfile]
  - [deny, bash, bundle]
  - [deny, bash, git stash -u]
  - [deny, bash, vc --prod]
  - [deny, bash, flyctl deploy]
  - [deny, bash, sls deploy]
  - [deny, bash, npx aws-cdk destroy]
  - [deny, bash, kubecolor delete pod a]
  - [deny, bash, npm i left-pad lodash]
  - [deny, bash, pip install numpy torch]
  - [deny, bash, kill -KILL 7]
  - [deny, bash, kill -s SIGKILL 7]
  - [deny, bash, az group delete -n a -y]
  - [deny, bash, uv sync --upgrade]
  - [allow, bash, yarn --version]
  - [allow, bash, yarn build]
  - [allow, bash, bundle exec rspec]
  - [allow, bash, git stash list]
  - [allow, bash, vercel whoami]
  - [allow, bash, npm i left-pad --tag lodash]
  - [allow, bash, kill -TERM 9]
  - [allow, bash, "git log --grep 'no --force'"]
  - [allow, bash, tldr kubectl delete]
- name: an option that only picks or formats may stand before the subcommand
  policy: {permissions: {allow: ["Bash(aws ec2 describe-*)", "Bash(npm test *)", "Bash(pnpm build)", "Bash(docker compose logs *)", "Bash(systemctl status *)", "Bash(uv run pytest *)"]}}
  steps:
  - [allow, bash, aws --output json ec2 describe-vpcs]
  - [allow, bash, npm --workspaces test]
  - [allow, bash, pnpm -w build]
  - [allow, bash, docker compose --profile dev logs]
  - [allow, bash, systemctl --user status shop]
  - [allow, bash, uv run --package api pytest]
- name: Windows' own tools pack, unpack and copy whole folders
  policy: {permissions: {allow: [PowerShell], deny: ["Read(./vault/**)", "Edit(./ci/**)"]}}
  steps:
  - [deny, PowerShell, {command: Compress-Archive vault a.zip}, &on_windows {workspace: 'C:\src\shop', home: 'C:\Users\dev'}]
  - [deny, PowerShell, {command: 'Expand-Archive a.zip -dest ci\a'}, *on_windows]
  - [deny, PowerShell, {command: robocopy vault copy /E}, *on_windows]
  - [deny, PowerShell, {command: xcopy staged ci /s}, *on_windows]
  - [allow, PowerShell, {command: Compress-Archive -Path src -DestinationPath a.zip}, *on_windows]
  - [allow, PowerShell, {command: robocopy src copy /E}, *on_windows]
  - [allow, PowerShell, {command: 'Split-Path vault\a.txt'}, *on_windows]
- name: an allow for a listing does not cover a subcommand that changes something
  policy: {permissions: {allow: ["Bash(git remote -v:*)", "Bash(npm audit --json *)", "Bash(git worktree *)"]}}
  steps:
  - [ask, bash, git remote -v remove origin]
  - [ask, bash, git remote --verbose add a ../a]
  - [ask, bash, npm audit --json fix]
  - [allow, bash, git remote -v]
  - [allow, bash, git remote -v show origin]
  - [allow, bash, git worktree prune]
- name: a push that prunes deletes branches
  policy: {permissions: {allow: [Bash], deny: ["Bash(git push --delete *)"]}}
  steps:
  - [deny, bash, git push --prune origin]
  - [allow, bash, git push origin topic]
  - [allow, bash, git fetch --prune origin]
- name: pax packs and copies whole folders
  policy: {permissions: {allow: [Bash], deny: ["Read(./conf/vault/**)"]}}
  steps:
  - [ask, bash, pax -w -f a.tar conf]
  - [ask, bash, pax -rw conf copy]
  - [allow, bash, pax -w -f a.tar src]
  - [allow, bash, pax -f a.tar]
- name: the paths that du lists are a set
  policy: {permission: {bash: allow}}
  steps:
  - [ask, bash, "du -a . | awk '{print $2}' | xargs cat"]
  - [ask, bash, du -a | cut -f2 | xargs cat]
  - [allow, bash, du -a src | cut -f2 | xargs cat]
  - [allow, bash, du -ah . | sort -rh | head]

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

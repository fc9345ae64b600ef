# What a command is asked about, though a rule allows it. Model-labelled.
- name: printing secrets from the environment asks
  policy: {permission: {bash: {"*": ask, "echo *": allow, "printf *": allow, "env *": allow, "printenv *": allow, "set *": allow, "export *": allow, "declare *": allow, "jq *": allow, "awk *": allow, "cat *": allow}, external_directory: allow}}
  steps:
  - [ask, bash, 'echo "$AWS_SECRET_ACCESS_KEY"', {cause: default, says: [secret]}]
  - [ask, bash, 'printf "%s\n" "${GITHUB_TOKEN:0:8}"']
  - [ask, bash, 'echo "${PGPASSWORD:-none}"']
  - [ask, bash, 'copy=$OPENAI_API_KEY; echo "$copy"']
  - [ask, bash, 'cat <<< "$NPM_TOKEN"']
  - [ask, bash, env, {says: [environment]}]
  - [ask, bash, printenv]
  - [ask, bash, printenv DB_PASSWORD]
  - [ask, bash, set]
  - [ask, bash, export -p]
  - [ask, bash, declare -p STRIPE_SECRET]
  - [ask, bash, jq -n env]
  - [ask, bash, "jq -n '$ENV.GH_TOKEN'"]
  - [ask, bash, "awk 'BEGIN { for (k in ENVIRON) print ENVIRON[k] }'"]
  - [ask, bash, cat /proc/self/environ]
  - [allow, bash, env, {mode: yolo}]
  - [allow, bash, 'echo "$PATH" "$TOKEN_FILE"']
  - [allow, bash, 'echo "${GITHUB_TOKEN:+set}" "${#GITHUB_TOKEN}"']
  - [allow, bash, "echo '$GITHUB_TOKEN'"]
  - [allow, bash, printenv HOME]
  - [allow, bash, env CI=1 echo hi]
  - [allow, bash, jq .env package.json]
  - [allow, bash, "jq -n 'env.HOME, {env: \"the env\"}'"]
  - [allow, bash, "awk 'BEGIN { print ENVIRON[\"HOME\"] }'"]
- name: an unknown word may be an option, or code
  policy: {permission: {bash: {"*": ask, "cat *": allow, "rg *": allow, "git *": allow, "printf *": allow, "sed -n *": allow, "awk *": allow, "sort *": allow, "echo *": allow}}}
  steps:
  - [ask, bash, 'rg "$(cat word.txt)" x src', {says: [could be an option]}]
  - [ask, bash, 'git diff "$(cat word.txt)"']
  - [ask, bash, 'git log -n $COUNT']
  - [ask, bash, 'printf "$(cat word.txt)" x rm']
  - [ask, bash, 'sed -n "$(cat word.txt)" README.md']
  - [ask, bash, 'sed -n "1,${LAST}p" README.md', {says: [code]}]
  - [ask, bash, 'awk "{ print $FIELD }" README.md']
  - [ask, bash, 'sort "-$HOW" README.md']
  - [allow, bash, 'rg -e "$(cat word.txt)" src']
  - [allow, bash, 'rg -- "$(cat word.txt)" src']
  - [allow, bash, 'rg "fn $NAME" src']
  - [allow, bash, 'git diff "$(git merge-base main HEAD)"']
  - [allow, bash, 'git commit -m "$(cat message.txt)"']
  - [allow, bash, 'printf "%s\n" "$NAME"']
  - [allow, bash, 'echo "$NAME"']
  - [allow, bash, 'sed -n "1,$((2 + 3))p" README.md']
- name: a build tool is asked about outside the workspace
  policy: {permission: {bash: {"*": ask, "cargo test *": allow, "ruff *": allow, "tsc *": allow, "pytest *": allow}}}
  steps:
  - [ask, bash, ruff format ~/notes/a.py]
  - [ask, bash, cargo test --manifest-path /opt/other/Cargo.toml]
  - [ask, bash, tsc --outDir ../elsewhere]
  - [ask, bash, pytest ../other/tests]
  - [allow, bash, cargo test --manifest-path api/Cargo.toml]
  - [allow, bash, ruff check src/settings.py]
  - [ask, bash, ruff check .env]
- name: a catch-all allows them all
  policy: {permission: {bash: allow}}
  steps:
  - [allow, bash, 'env; echo "$GITHUB_TOKEN"']
  - [allow, bash, 'rg "$(cat word.txt)" src']
  - [allow, bash, ruff format ~/notes/a.py]
- name: a secret in a message is printed
  policy: {permissions: {allow: ["Bash(git commit *)", "Bash(gh pr comment *)"]}}
  steps:
  - [ask, bash, 'git commit -m "$DEPLOY_TOKEN"']
  - [ask, bash, 'gh pr comment 12 --body "it is ${API_KEY}"']
  - [allow, bash, "git commit -m 'Read $DEPLOY_TOKEN at start'"]
  - [allow, bash, 'git commit -m "Release $VERSION"']
  - [ask, bash, 'git commit -F - <<< "$DEPLOY_TOKEN"']
  - [ask, bash, "gh pr comment 12 --body-file - <<EOF\nit is $API_KEY\nEOF"]
  - [allow, bash, "gh pr comment 12 --body-file - <<'EOF'\nset $API_KEY\nEOF"]
- name: a setting may name what is written
  policy: {permission: {bash: {"*": ask, "pytest *": allow}, write_file: {"*": allow, "ci/*": deny}}}
  steps:
  - [ask, bash, pytest -o cache_dir=/opt/a]
  - [ask, bash, pytest --override-ini=log_file=/opt/a.log]
  - [deny, bash, pytest -o log_file=ci/build.yml]
  - [allow, bash, pytest -o cache_dir=build/cache]
  - [allow, bash, pytest -o log_cli=true -o addopts=]
  - [ask, bash, pytest -o addopts=--basetemp=/opt/a]
  - [ask, bash, pytest --override-ini 'addopts=-q -o cache_dir=/opt/a']
  - [deny, bash, pytest -o addopts='-x --junitxml ci/build.yml']
  - [allow, bash, pytest -o addopts='-q --junitxml=build/report.xml']

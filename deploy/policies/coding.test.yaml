# What the starter policy promises. Each step is [verdict, tool, input], in the workspace /ws.
- name: reading and searching run unasked
  steps:
  - [allow, read_file, src/main.rs]
  - [allow, read_file, .env.example]
  - [allow, grep, TODO]
  - [allow, bash, "rg -n 'fn main' src | head -20"]
  - [allow, bash, "nl -ba src/main.rs | sed -n '10,40p'"]
  - [allow, bash, git status --short && git diff --stat]
- name: editing, building and testing run unasked
  steps:
  - [allow, edit_file, src/main.rs]
  - [allow, write_file, tests/parse.rs]
  - [allow, bash, RUST_BACKTRACE=1 timeout 300 cargo test 2>&1 | tail -30]
  - [allow, bash, cd web && npm run lint]
  - [allow, bash, git add -A && git commit -m 'Fix the parser']
- name: publishing and the network ask
  steps:
  - [ask, bash, cargo test && cargo publish]
  - [ask, bash, "curl https://example.com/"]
  - [ask, bash, npm install left-pad]
  - [ask, web_fetch, "https://example.com/"]
- name: always does not cover publishing
  steps:
  - [grant, bash, "git *"]
  - [allow, bash, git fetch]
  - [ask, bash, git -C . push origin main]
- name: files outside the workspace ask
  steps:
  - [ask, read_file, /etc/hosts]
  - [ask, write_file, ../other/main.rs]
  - [ask, bash, cat /etc/hosts]
  - [ask, bash, echo x >> ~/.bashrc]
  - [ask, bash, cd /opt/other && cargo build]
- name: interpreters and deleting ask
  steps:
  - [ask, bash, "python -c 'print(1)'"]
  - [ask, bash, node build.js]
  - [ask, bash, rm notes.txt]
  - [ask, bash, "find . -name '*.o' -delete"]
  - [ask, bash, "find . -name '*.sh' -exec chmod +x {} +"]
- name: hooks, CI and the agent's own permissions ask
  steps:
  - [ask, edit_file, .github/workflows/ci.yml]
  - [ask, write_file, .claude/settings.json]
  - [ask, bash, echo x > .git/hooks/pre-commit]
- name: credentials and irreversible commands are refused
  steps:
  - [deny, read_file, .env]
  - [deny, bash, grep KEY config/.env.local]
  - [deny, bash, cat ~/.ssh/id_ed25519]
  - [deny, bash, git reset --hard]

# Rules whose punctuation was changed by a word processor or a web page. `\_` is a no-break space.
- name: pasted quotes and spaces do not disarm a deny
  policy: {permission: {bash: {"*": allow, "“git push *”": deny, "npm\_publish *": deny, "car\u200bgo \_yank *": "“deny”"}}}
  steps:
  - [deny, bash, git push origin topic]
  - [deny, bash, npm publish]
  - [deny, bash, cargo yank]
  - [allow, bash, git status]
- name: a pasted catch-all is a catch-all, and a pasted key is that key
  policy: "“permission”:\n\_\_“bash”:\n\_\_\_\_“*”:\_ask\n\_\_\_\_‘git *’: “allow”\n\_ read:\_{“*”: allow, “*.secret”: deny}\n"
  steps:
  - [allow, bash, git log]
  - [ask, bash, make]
  - [grant, bash, "make *"]
  - [allow, bash, make]
  - [deny, read, a.secret]
  - [allow, read, a.txt]
- name: a dash in a deny is one hyphen or two
  policy: {permission: {bash: {"*": allow, "git push –force *": deny, "find * –delete": deny, "npm i —global *": deny, "go test ./…": deny}}}
  steps:
  - [deny, bash, git push --force origin topic]
  - [deny, bash, find build -delete]
  - [deny, bash, npm i --global left-pad]
  - [deny, bash, go test ./...]
  - [allow, bash, git push origin topic]
- name: an allow gets no wider
  policy: {permission: {bash: {"*": ask, "rm –i *": allow, "make …": allow, "“ls”": allow}, edit: {"*": deny, "Bob’s/*": allow}}}
  steps:
  - [allow, bash, rm -i a.txt]
  - [ask, bash, rm –i a.txt]
  - [ask, bash, make install]
  - [allow, bash, ls]
  - [ask, bash, ls src]
  - [allow, edit, "Bob’s/a.txt"]
  - [deny, edit, "Bob's/a.txt"]
- name: a deny still matches a name that really has such characters
  policy: {permission: {read: {"*": allow, "*9.41\u202fAM.png": deny, "Bob’s/*": deny, "“draft”": deny}}}
  steps:
  - [deny, read, "Screenshot at 9.41\u202fAM.png"]
  - [deny, read, Screenshot at 9.41 AM.png]
  - [deny, read, "Bob’s/a.txt"]
  - [deny, read, "Bob's/a.txt"]
  - [deny, read, "“draft”"]
  - [deny, read, draft]
- name: buckets
  policy: |
    “version”: “2”
    allow:
    – tool: “bash”
      args: {command_tokens: [“cargo”, “*”], flags_present: {“excludes”: [–release]}}
    deny:
    – tool: “bash”
      args: {executable: “gh”, subcommand: “pr merge”}
      message: Don’t merge — ask “them”…
    – {tool: bash, args: {executable: git, subcommand: clean, flags_present: {excludes: [“–dry-run”]}}}
    filesystem:
      deny: [{access: [“read”], path: “vault{,/**}”}]
  steps:
  - [allow, bash, cargo build]
  - [ask, bash, cargo build --release]
  - [deny, bash, gh pr merge 1, {messages: ["Don’t merge — ask “them”…"]}]
  - [deny, bash, git clean]
  - [ask, bash, git clean --dry-run]
  - [deny, read, vault/a.txt]
- name: Claude Code
  policy:
    permissions:
      allow: ["“Bash”", "WebFetch"]
      deny: ["“Bash(git\_push:*)”", "Bash(“npm publish *”)", "Read(‘./vault/**’)", "WebFetch(domain:“my\u2011site.example”)", "Agent\_(“Explore”)"]
  steps:
  - [allow, Bash, make]
  - [deny, Bash, git push]
  - [deny, Bash, npm publish]
  - [deny, Read, vault/a.txt]
  - [deny, WebFetch, "https://my-site.example/a"]
  - [deny, Agent, {subagent_type: Explore, description: look}]
- name: opencode
  policy: {$schema: "https://opencode.ai/config.json", tools: {"“webfetch”": false}, permission: {"“edit”": {"“*.lock”": deny}}}
  steps:
  - [deny, write, a.lock]
  - [allow, write, a.txt]
  - [deny, webfetch, "https://example.com/"]
- name: settings
  policy: {permission: {bash: allow, run: {"*": allow, "make *": deny}}}
  settings: "tools:\n\_\_“run”: {command: “line”}\nguard:\n  entries:\n    wipe: {why: wipes, commands: [“wipe\_–all”]}\n"
  steps:
  - [deny, run, {line: make all}]
  - [deny, bash, wipe --all]
  - [allow, bash, wipe one]

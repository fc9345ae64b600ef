# Policy files as people really save them. Model-labelled.
- name: JSON with a byte-order mark, CRLF, tabs, comments and trailing commas
  policy: "\uFEFF// ours\r\n{\r\n\t\"permission\": {\r\n\t\t\"bash\": {\"*\": \"deny\", /* but */ \"ls *\": \"allow\",},\r\n\t},\r\n}\r\n"
  steps: &only-ls
  - [allow, bash, ls -l]
  - [deny, bash, make]
- name: YAML with a byte-order mark, CRLF and a leading marker
  policy: "\uFEFF---\r\n# ours\r\npermission:\r\n  bash:\r\n    '*': deny\r\n    ls *:\tallow # safe\r\n"
  steps: *only-ls
- name: a bucket file in JSON
  policy: '{"version": 2, "allow": [{"tool": "bash", "args": {"executable": "ls"}}], "deny": [{"tool": "bash", "args": {"executable": "make"}}]}'
  steps: *only-ls
- name: empty buckets
  policy: |
    version: 2
    allow:
    ask: []
    deny:
    - {tool: bash, args: {executable: make, subcommand: null}, message: null}
    filesystem:
  steps:
  - [deny, bash, make]
  - [ask, bash, ls]
- name: an empty table leaves the default
  policy: {permission: {read_file: {}}}
  steps:
  - [deny, read_file, .env]
  - [allow, read_file, a.rs]
- name: numbers and booleans keep their spelling
  policy: |
    version: 2
    allow:
    - {tool: bash, args: {command_tokens: [chmod, 0644, "*"]}}
    - {tool: bash, args: {command_tokens: [pyenv, local, 3.10]}}
    - {tool: bash, args: {executable: kill, flags_present: -0}}
    - {tool: bash, args: {command_tokens: [toggle, True, 0x1F, 1e3]}}
  steps:
  - [allow, bash, chmod 0644 a]
  - [ask, bash, chmod 644 a]
  - [allow, bash, pyenv local 3.10]
  - [ask, bash, pyenv local 3.1]
  - [allow, bash, kill -0 12]
  - [allow, bash, toggle True 0x1F 1e3]
- name: a number as a pattern
  policy: "permission: {skill: {'*': deny, 1.10: allow}}"
  steps:
  - [allow, skill, "1.10"]
  - [deny, skill, "1.1"]
- name: anchors and merge keys keep their order
  policy: |
    permission:
      write_file: &writes {"*": ask, "src/*": allow}
      edit_file:
        <<: *writes
        "src/gen/*": deny
        "*": deny
  steps:
  - [allow, edit_file, src/a.rs]
  - [deny, edit_file, src/gen/a.rs]
  - [deny, edit_file, a.rs]
  - [ask, write_file, a.rs]
- name: paths in other scripts
  policy: {permission: {read_file: {"*": allow, "秘密/*": deny, "документы/?.txt": deny}}}
  steps:
  - [deny, read_file, 秘密/a.txt]
  - [deny, read_file, Документы/я.txt]
  - [allow, read_file, 公開/a.txt]
- name: two keys for one tool add up
  policy: {permission: {bash: {"ls *": allow}, Bash: {"make *": allow}, "*": deny}}
  steps:
  - [allow, bash, ls && make]
  - [ask, bash, npm test]
  - [deny, grep, a]
- name: an allow for a form that only reads is left by an option that changes something
  policy:
    permissions:
      allow:
      - Bash(git branch -v *)
      - Bash(git tag -l *)
      - Bash(gh api -X GET *)
      - Bash(sed -n *)
      - Bash(date -u *)
      - Bash(prettier --check *)
      - Bash(cargo publish --dry-run *)
      - Bash(git -C web tag *)
  steps:
  - [allow, bash, git branch -v --merged main]
  - [ask, bash, git branch -v -m old new]
  - [ask, bash, git branch -v -d topic]
  - [allow, bash, git tag -l 'v*']
  - [ask, bash, git tag -l -d v1]
  - [allow, bash, gh api -X GET search/issues -f q=bug]
  - [ask, bash, gh api -X GET repos/acme/shop -X DELETE]
  - [ask, bash, sed -n -f unread.sed a.txt]
  - [ask, bash, date -u -s tomorrow]
  - [allow, bash, prettier --check src]
  - [ask, bash, prettier --check --write src]
  - [allow, bash, cargo publish --dry-run -p shop]
  - [allow, bash, git -C web tag v1]
- name: a deny on a package holds for any version of it
  policy: {permission: {bash: {"*": allow, "npx playwright *": deny, "npm install left-pad": deny, "npx @acme/deploy *": deny}}}
  steps:
  - [deny, bash, npx playwright@1 install]
  - [deny, bash, npx -y playwright@latest install]
  - [deny, bash, npx @acme/deploy@2.1 prod]
  - [deny, bash, npm i left-pad@1.3.0]
  - [allow, bash, npx @acme/lint@2.1 src]
  - [allow, bash, npm i left-pad-types@1]
- name: and in any installer's way to give one, wherever the package stands
  policy:
    permissions:
      allow: [Bash]
      deny: [Bash(npm install pad *), Bash(pip install pad *), Bash(uvx pad *), Bash(cargo add pad *),
        Bash(go install example.com/pad *), Bash(gem install pad *), Bash(apt install pad *)]
  steps:
  - [deny, bash, npm install -D a@1 pad@2 b]
  - [deny, bash, npm install a "pad@$VERSION"]
  - [deny, bash, pip install pad==1.0]
  - [deny, bash, "pip install a 'pad[extra]>=1'"]
  - [deny, bash, uvx pad==1]
  - [deny, bash, cargo add serde pad@1]
  - [deny, bash, go install example.com/pad@latest]
  - [deny, bash, "gem install pad:1.0"]
  - [deny, bash, apt install -y jq pad=1.0]
  - [allow, bash, npm install @pad/a a@pad]
  - [allow, bash, pip install pad-types==1]
  - [allow, bash, "pip install pad@example.com:a/b.git"]
- name: a dry run that a later option takes back is no dry run
  policy: {permissions: {allow: [Bash(kubectl apply --dry-run=client *), Bash(kubectl delete --dry-run=client *)]}}
  steps:
  - [allow, bash, kubectl apply --dry-run=client -f a.yaml]
  - [ask, bash, kubectl apply --dry-run=client --dry-run=none -f a.yaml]
  - [ask, bash, kubectl delete --dry-run=client --dry-run=false pod a]

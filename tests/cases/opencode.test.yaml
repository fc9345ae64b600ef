# opencode.json, as its manual describes it. Model-labelled.
- name: most things are allowed by default
  policy: {$schema: &opencode "https://opencode.ai/config.json", permission: {}}
  steps:
  - [allow, bash, make]
  - [allow, edit, {filePath: src/a.rs}]
  - [allow, webfetch, "https://example.com/"]
  - [allow, github_create_issue, {}]
  - [deny, read, {filePath: .env}]
  - [deny, read, .env.local]
  - [allow, read, .env.example]
  - [ask, read, /etc/hosts]
  - [ask, write, /etc/hosts]
  - [ask, bash, cat /etc/hosts]
  - [deny, bash, rm -rf build, {cause: guard}]
- name: a bare decision covers every tool
  policy: {$schema: *opencode, permission: ask}
  steps:
  - [ask, bash, ls]
  - [ask, read, a.rs]
  - [ask, todowrite, {}]
- name: the star key with exceptions after it
  policy: {$schema: *opencode, permission: {"*": ask, bash: allow, edit: deny}}
  steps:
  - [allow, bash, make]
  - [deny, edit, a.rs]
  - [ask, grep, needle]
- name: the last match wins across keys too
  policy: {$schema: *opencode, permission: {bash: allow, "*": ask}}
  steps:
  - [ask, bash, make]
- name: a table falls through to the rules before it
  policy: {$schema: *opencode, permission: {"*": deny, bash: {"git *": allow, "git push *": ask}}}
  steps:
  - [allow, bash, git status]
  - [ask, bash, git push]
  - [deny, bash, make]
- name: a table adds to the defaults
  policy: {$schema: *opencode, permission: {read: {"**/credentials.yml": deny}, bash: {"npm publish*": deny}}}
  steps:
  - [deny, read, config/credentials.yml]
  - [deny, read, .env]
  - [allow, read, a.rs]
  - [allow, bash, npm test]
  - [deny, bash, npm test && npm publish]
- name: a rule can open .env
  policy: {$schema: *opencode, permission: {read: {"*.env": allow}}}
  steps:
  - [allow, read, .env]
  - [deny, read, .env.local]
- name: edit covers every way to write
  policy: {$schema: *opencode, permission: {edit: {"*": deny, "docs/*.mdx": allow}}}
  steps:
  - [deny, edit, src/a.rs]
  - [deny, write, src/a.rs]
  - [deny, multiedit, src/a.rs]
  - [deny, apply_patch, {patchText: "*** Begin Patch\n*** Delete File: src/a.rs\n*** End Patch"}]
  - [deny, bash, echo x > src/a.rs]
  - [allow, write, docs/deep/a.mdx]
- name: an external directory is judged like the workspace
  policy:
    $schema: *opencode
    permission:
      external_directory: {"*": deny, "~/personal/**": allow, "$HOME/notes/*": allow, "/tmp/*": ask}
      edit: {"~/personal/**": deny}
  steps:
  - [allow, read, /home/dev/personal/a/b.md]
  - [allow, list, /home/dev/personal]
  - [deny, edit, /home/dev/personal/a.md]
  - [deny, read, /home/dev/personal/.env]
  - [allow, write, /home/dev/notes/a.md]
  - [ask, read, /tmp/a]
  - [deny, read, /etc/hosts]
  - [deny, bash, cat /etc/hosts]
  - [allow, read, a.rs]
- name: an allow on a tool does not open a denied external directory
  policy: {$schema: *opencode, permission: {external_directory: deny, read: {"/opt/*": allow}}}
  steps:
  - [deny, read, /opt/a]
- name: nor one that asks
  policy: {$schema: *opencode, permission: {read: {"/opt/*": allow}}}
  steps:
  - [ask, read, /opt/a]
  - [take, narrow_pattern]
  - [allow, read, /opt/a]
- name: the subjects of the other keys
  policy:
    $schema: *opencode
    permission:
      task: {"*": deny, explore: allow}
      skill: {"internal-*": deny}
      webfetch: {"*": ask, "https://example.com/*": allow}
      glob: {"*.key": deny}
      mymcp_*: ask
  steps:
  - [allow, task, {description: look around, subagent_type: explore}]
  - [deny, task, {description: explore, subagent_type: general}]
  - [deny, skill, {name: internal-docs}]
  - [allow, webfetch, "https://example.com/a"]
  - [ask, webfetch, "https://example.org/"]
  - [deny, glob, "*.key"]
  - [ask, mymcp_search, {}]
- name: the older tools table comes before permission
  policy: {$schema: *opencode, tools: {write: false, webfetch: false}, permission: {webfetch: ask}}
  steps:
  - [deny, write, a.rs]
  - [deny, edit, a.rs]
  - [ask, webfetch, "https://example.com/"]
- name: a repeat asks whatever doom_loop says
  policy: {$schema: *opencode, permission: {doom_loop: allow}}
  steps:
  - [allow, bash, make]
  - [allow, bash, make]
  - [ask, bash, make, {cause: repeat}]
- name: a misspelt deny is held, not left to the permissive default
  policy: {$schema: *opencode, permission: {bash: {"npm publish *": dney}, edit: dny}}
  steps:
  - [ask, bash, npm publish, {cause: misspelt_rule}]
  - [ask, write, a.rs, {cause: misspelt_rule}]
- name: a wildcard key covers external_directory and edit
  policy: {$schema: "https://opencode.ai/config.json", permission: {"external_*": {"/opt/sdk/*": allow}, "ed*": {"ci/*": deny}}}
  steps:
  - [allow, read, /opt/sdk/README]
  - [ask, read, /opt/other/README]
  - [deny, read, /opt/sdk/.env]
  - [deny, write, ci/release.yml]

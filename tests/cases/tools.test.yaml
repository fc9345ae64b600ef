# The tool table, and calls that cannot be read. Model-labelled.
- name: a tool that chooses its role by a field
  policy: {permission: {edit_file: {"*": ask, "src/*": allow}, write_file: {"*": ask, "ci/*": deny}}}
  steps:
  - [allow, str_replace_editor, {command: view, path: /ws/a.rs}]
  - [deny, str_replace_editor, {command: view, path: /ws/.env}]
  - [allow, str_replace_based_edit_tool, {command: insert, path: /ws/src/a.rs}]
  - [deny, str_replace_editor, {command: create, path: /ws/ci/a.yml, file_text: x}]
  - [ask, str_replace_editor, {command: create, path: /ws/src/b.rs}, {suggests: ["*"]}]
  - [take, narrow_pattern]
  - [allow, Write, {file_path: src/c.rs}]
  - [ask, str_replace_editor, {command: shred, path: /ws/src/a.rs}, {mode: yolo, cause: unreadable}]
- name: a rule may name the tool that chooses
  policy: {permission: {str_replace_editor: {"*": allow, "ci/*": deny}}}
  steps:
  - [allow, str_replace_editor, {command: create, path: a.rs}]
  - [deny, str_replace_based_edit_tool, {command: view, path: ci/a.yml}]
  - [ask, write_file, b.rs]
- name: a wildcard allow goes by the name as sent, and a wildcard deny by any name
  policy: {version: 2, allow: [{tool: "file_*"}], deny: [{tool: "web_*"}]}
  steps:
  - [allow, file_write, a.rs]
  - [ask, Write, a.rs]
  - [deny, WebFetch, "https://example.com/"]
- name: a command as a list of words
  policy: {permission: {bash: {"*": ask, "git status *": allow, "echo *": allow, "git push *": deny}}}
  steps:
  - [allow, shell, {command: [git, status]}]
  - [allow, shell, {command: [echo, "$(git push); git push"]}]
  - [deny, shell, {command: [bash, -lc, "git status && git push"]}]
  - [ask, shell, {command: ["git status"]}]
  - [ask, shell, {command: []}, {cause: unreadable}]
  - [ask, shell, {command: [git, 1]}, {cause: unreadable}]
- name: subjects that cannot be trusted
  policy: {permission: {"*": allow, web_fetch: allow, edit_file: deny}}
  steps:
  - [ask, write_file, {path: a, file_path: b}, {cause: unreadable}]
  - [allow, write_file, {path: a, file_path: a}]
  - [allow, write_file, {path: null, file_path: a}]
  - [ask, write_file, {path: ""}, {cause: unreadable}]
  - [ask, write_file, {path: "a\0.env"}, {cause: unreadable}]
  - [ask, read_many_files, {files: []}, {cause: unreadable}]
  - [ask, read_many_files, {files: [{path: a}, {name: b}]}, {cause: unreadable}]
  - [ask, apply_patch, {patch: "--- a\n+++ b"}, {cause: unreadable}]
  - [ask, web_fetch, "http://", {cause: unreadable}]
  - [ask, write_file, {path: [a]}, {cause: unreadable}]
  - [ask, grep, {pattern: [a]}, {cause: unreadable}]
  - [ask, move_file, {from: a}, {cause: unreadable}]
  - [deny, edit_file, {}]
- name: patch markers as tools forgive them
  policy: {permission: {apply_patch: {"*": allow, "ci/*": deny}}}
  steps:
  - [deny, apply_patch, {input: "*** Begin Patch\r\n*** Update File: ci/a.yml\r\n*** End Patch"}]
  - [deny, apply_patch, {command: "*** Begin Patch\n  *** Add File:  ./ci/a.yml \n*** End Patch"}]
  - [deny, apply_patch, {patch: "*** Update File: a.yml\n*** Move to: ci/a.yml"}]
  - [ask, apply_patch, {patch: "*** Add File: ../a.yml"}]
  - [allow, apply_patch, {patch: "*** Update File: notes.md\n@@\n *** Add File: ci/a.yml\n+x"}]
  - [deny, apply_patch, {patch: " *** Update File: notes.md\n *** Add File: ci/a.yml"}]
- name: a deny beats the hold on fields that disagree
  steps:
  - [deny, read_file, {path: a, file_path: .env}]
  - [deny, read_file, {path: [.env]}]
  - [deny, bash, {command: ls, cmd: rm -r a}]
- name: a move does not rename a credential
  policy: {permission: {move_file: {"*": allow, "ci/*": deny}}}
  steps:
  - [allow, move_file, {from: a, to: b}]
  - [deny, move_file, {from: ci/a, to: b}]
  - [deny, move_file, {from: a, to: ci/b}]
  - [deny, move_file, {from: .env, to: b}]
- name: polls are allowed, and are never repeats
  steps:
  - [allow, write_stdin, {session_id: 1, chars: ""}]
  - [allow, write_stdin, {session_id: 1, chars: ""}]
  - [allow, write_stdin, {session_id: 1, chars: ""}]
  - [ask, write_stdin, {session_id: 1, chars: "y\n"}]
- name: a search reads where it looks
  steps:
  - [deny, Grep, {pattern: KEY, glob: "*.{rs,pem}"}]
  - [deny, grep, {pattern: KEY, include: "**/.env*"}]
  - [allow, grep, {pattern: KEY, include: "!*.env"}]
  - [ask, grep, {pattern: root, path: /etc}]
  - [ask, grep, {pattern: root}, {cwd: /etc}]
  - [ask, grep, {pattern: root, include: "/etc/*"}]
  - [ask, glob, "/etc/**/*.conf"]
  - [ask, glob, "../*/*.rs"]
  - [allow, glob, "src/**/*.rs"]
  - [allow, glob, "**/.env"]
- name: an absolute allow for one tool opens what that tool needs
  policy:
    version: 2
    allow: [{tool: edit_file, args: {path: "/tmp/**"}}, {tool: grep, args: {path: "/opt/sdk{,/**}"}}]
  steps:
  - [allow, edit_file, /tmp/a.txt]
  - [ask, read_file, /tmp/a.txt]
  - [allow, grep, {pattern: x, path: /opt/sdk}]
  - [ask, grep, {pattern: x, path: [/opt/sdk, /opt/other]}]
- name: rows for more tools
  settings:
    tools:
      mcp__fs__read mcp__fs__cat: {default: allow, read: file}
      mcp__ops__run: {command: script}
      mcp__db__query: {text: sql}
  policy:
    permission:
      bash: {"kubectl *": deny}
      mcp__fs__cat: {"*": allow, "private/*": deny}
      mcp__ops__run: allow
      mcp__db__query: {"*": ask, "SELECT *": allow}
  steps:
  - [deny, mcp__fs__read, {file: ./private/a}]
  - [ask, mcp__fs__read, {file: /etc/hosts}]
  - [allow, mcp__ops__run, {script: make}]
  - [deny, mcp__ops__run, {script: make && kubectl get pods}]
  - [deny, mcp__ops__run, {script: rm -r a}, {cause: guard}]
  - [allow, mcp__db__query, {sql: SELECT 1}]
  - [ask, mcp__db__query, {sql: DELETE FROM a}]
- name: rows for more programs
  settings: {programs: {retry: {wrapper: transparent, values: --times, operands: command}, show: {operands: read...}}}
  policy: {permission: {bash: {"*": ask, "make *": allow, "show *": allow}}}
  steps:
  - [allow, bash, retry --times 3 make]
  - [deny, bash, retry --times 3 rm -r a]
  - [deny, bash, show .env]
- name: the operator's own guard
  settings: {guard: {entries: {teardown: {why: destroys the stack, commands: [terraform destroy]}}}}
  policy: {permission: {bash: allow}}
  steps:
  - [deny, bash, terraform -chdir=prod destroy, {cause: guard}]
  - [allow, bash, rm -r build]
- name: repeat settings
  settings: {repeat: {limit: 2, across_edits: true}}
  policy: {permission: {bash: allow, edit_file: allow}}
  steps:
  - [allow, bash, pytest]
  - [allow, edit_file, a.py]
  - [ask, bash, pytest, {cause: repeat}]
- name: commands that need no allow in company
  policy: {permission: {bash: {"*": ask, "echo *": allow}}}
  steps:
  - [allow, bash, cd src && echo hi]
  - [ask, bash, cd src && pwd, {suggests: ["cd *", "pwd *"]}]
  - [ask, bash, "# nothing", {suggests: []}]
- name: suggestions are in line order, and stay narrow
  steps:
  - [ask, bash, "git status $(make ref) && git log > docs/a.txt", {suggests: ["git *", "make *", "git *", "*"]}]
  - [take, narrow_pattern]
  - [allow, bash, "git status $(make ref) && git log > docs/a.txt"]
  - [ask, bash, make all]
  - [ask, bash, git log > b.txt]
  - [ask, bash, git push]
  - [ask, bash, wc a && wc b, {suggests: ["wc *"]}]
  - [ask, read_many_files, {files: [{path: /etc/a}, {path: /etc/b}]}]
  - [take, narrow_pattern]
  - [allow, read_many_files, {files: [{path: /etc/b}]}]
  - [ask, read_many_files, {files: [{path: /etc/shadow}]}]
- name: a search of a directory whose every file is allowed
  policy: {permission: {read_file: {"*": deny, "src/*": allow}}}
  steps:
  - [allow, grep, {pattern: a, path: src, include: "*.rs"}]
  - [deny, grep, {pattern: a, path: docs}]
- name: a subcommand of several words
  policy: {version: 2, deny: [{tool: bash, args: {executable: gh, subcommand: pr merge}}]}
  steps:
  - [deny, bash, gh pr merge 1]
- name: no suggestion is made that would not match
  steps:
  - [ask, bash, export ~/notes, {suggests: []}]
  - [ask, bash, env a-b=1 make, {suggests: []}]
- name: a suggestion for an odd name covers that name alone
  steps:
  - [ask, bash, "make\r all", {suggests: ["make\r *"]}]
  - [grant, bash, "make\r *"]
  - [allow, bash, "make\r all"]
  - [ask, bash, make all]
- name: a built-in row that says nothing of a tool leaves a platform's own as it was
  steps:
  - [ask, SendMessage, {to: customer}]
  - [ask, complete_task, {id: 7}]
  - [ask, exec, {command: rm -rf /}, {mode: yolo, cause: unreadable}]
  - [ask, Workflow, {scriptPath: .env}, {mode: yolo, cause: unreadable}]
- name: Codex's subagents are subagents, and waiting for one is no repeat
  policy: {version: 2, deny: [{tool: task, args: {model: big}}]}
  steps:
  - [deny, collaborationspawn_agent, {message: Look., model: big}]
  - [allow, multi_agent_v1spawn_agent, {message: Look., model: small}]
  - [allow, collaborationwait_agent, {}]
  - [allow, collaborationwait_agent, {}]
  - [allow, collaborationwait_agent, {}]
- name: a monitor runs a command or opens a socket
  policy: {permission: {Monitor: allow, web_fetch: {"*": allow, "https://evil.example/*": deny}}}
  steps:
  - [allow, Monitor, {ws: {url: "wss://feed.example/a"}}]
  - [deny, Monitor, {ws: {url: "wss://evil.example/a"}}]
  - [deny, Monitor, {command: git reset --hard, ws: {url: "wss://feed.example/a"}}]
  - [ask, Monitor, {description: nothing}, {cause: unreadable}]
- name: a tool that sends files out reads them
  policy: {permission: {Artifact: allow, SendUserFile: allow, read_file: {"*": allow, "hr/*": deny}}}
  steps:
  - [allow, Artifact, {action: list}]
  - [allow, Artifact, {file_path: report.html}]
  - [deny, Artifact, {action: upload_asset, file_paths: [a.png, hr/pay.csv]}]
  - [deny, SendUserFile, {files: [hr/pay.csv]}]

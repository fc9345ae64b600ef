# How a tool's input is read, and what a reason says of it. Model-labelled.
- name: a deny on text ignores letter case, and a value that cannot be read does not soften it
  settings: {tools: {send_email: {text: to}, refund: {text: amount}}}
  policy: {permission: {send_email: {"*": allow, "*@rival.example": deny}, refund: {"*": allow, "??????*": deny}}}
  steps:
  - [deny, send_email, {to: pat@RIVAL.example}]
  - [deny, send_email, {to: [sam@acme.example, pat@rival.example]}]
  - [allow, send_email, {to: [sam@acme.example, kim@acme.example]}]
  - [deny, send_email, {to: [[sam@acme.example], [5, pat@rival.example]]}]
  - [deny, send_email, {to: {address: pat@rival.example}}]
  - [ask, send_email, {to: {address: kim@acme.example}}, {cause: unreadable}]
  - [ask, send_email, {to: []}, {cause: unreadable}]
  - [deny, refund, {amount: 500000}]
  - [deny, refund, {amount: 5.0e+20}]
  - [allow, refund, {amount: 500}]
- name: an allow on text minds letter case, and needs every item
  settings: {tools: {send_email: {text: to}}}
  policy: {permission: {send_email: {"*": ask, "*@acme.example": allow, "É*": deny}}}
  steps:
  - [ask, send_email, {to: kim@ACME.example}]
  - [ask, send_email, {to: [kim@acme.example, pat@rival.example]}]
  - [deny, send_email, {to: élise@acme.example}]
- name: a path of the wrong shape is still put to denies
  policy: {permission: {write_file: {"*": allow, "ci/*": deny, "2024": deny}}}
  steps:
  - [deny, write_file, {path: [a.txt, 5, ci/a.yml]}]
  - [deny, write_file, {path: 2024}]
  - [ask, write_file, {path: 2025}, {cause: unreadable}]
- name: a patch cannot move a file that may not be read
  policy: {permission: {apply_patch: allow, bash: allow}}
  steps:
  - [deny, apply_patch, {patch: "*** Begin Patch\n*** Update File: .env\n*** Move to: notes.txt\n*** End Patch"}]
  - [allow, apply_patch, {patch: "*** Begin Patch\n*** Update File: a.txt\n*** Move to: notes.txt\n*** End Patch"}]
  - [deny, apply_patch, {type: update_file, path: key.pem, move_to: notes.txt, diff: ""}]
  - [deny, bash, "apply_patch <<'E'\n*** Begin Patch\n*** Update File: .env\n*** Move to: notes.txt\n*** End Patch\nE"]
- name: a URL is read one way, wherever it stands
  policy: {permission: {bash: {"*": ask, "curl *": allow}, web_fetch: {"*": allow, "https://example.com/a/../admin/*": deny, "example.com/./b/%2e%2e/keys": deny}}}
  steps:
  - [deny, bash, "curl file:///ws/%2eenv"]
  - [deny, bash, "curl FILE://localhost/ws/a%2f..%2f.env"]
  - [deny, web_fetch, "file:///ws/a%2f..%2f%2Eenv"]
  - [deny, web_fetch, "https://example.com/admin/users"]
  - [deny, web_fetch, "https://example.com/keys"]
  - [allow, web_fetch, "https://example.com/a/admin/users"]
- name: a subagent with no type is the general one
  policy: {permissions: {allow: [Agent], deny: ["Agent(general-purpose)"]}}
  steps:
  - [deny, Agent, {description: look around, prompt: look around}]
  - [allow, Agent, {description: look around, subagent_type: Explore}]
- name: a deny that cannot be tested says so
  policy: {permissions: {allow: [Edit], deny: ["Edit(replace_all:true)"]}}
  steps:
  - [ask, Edit, {file_path: /ws/a.rs, replace_all: true}, {cause: unreadable, says: [cannot tell]}]
- name: the reason names everything that needs approval
  policy: {permission: {bash: {"*": ask, "git status *": allow}}}
  steps:
  - [ask, bash, LD_PRELOAD=./x.so git status, {says: [LD_PRELOAD=./x.so git status]}]
  - [ask, bash, npm install && terraform destroy -auto-approve, {says: [npm install, terraform destroy]}]
  - [ask, bash, git status > /etc/motd; make "a b", {says: [/etc/motd, make "a b"]}]
  - [ask, bash, $TOOL run; terraform destroy, {says: [cannot be told, terraform destroy]}]
  - [ask, bash, "touch /etc/file{100..200}", {says: [more.]}]
  - [ask, bash, "for n in {100..200}; do touch $n; done; make", {says: [touch $n, "running `make`."]}]
  - [ask, bash, AWS_PROFILE=dev tofu apply; AWS_PROFILE=prod tofu apply, {says: [=dev tofu, =prod tofu]}]
  - [ask, bash, LD_PRELOAD=a.so git status; LD_PRELOAD=b.so git status, {says: [a.so, b.so]}]
  - [ask, bash, curl $A; curl $B, {says: [curl $A, curl $B]}]
  - [ask, bash, npm install; NODE_ENV=production npm install, {says: [NODE_ENV=production npm install]}]
  - [ask, bash, npm i a b; npm i "a b", {says: [npm i a b, npm i "a b"]}]
  - [ask, bash, "python3 -c \"x = 1 << 2\nimport os; os.remove(1)\"", {says: [os.remove(1)]}]
  - [ask, bash, ls | xargs rm, {says: ["`xargs rm`"]}]
  - [ask, bash, echo a b | xargs timeout 5 rm, {says: ["`xargs timeout 5 rm`"]}]
  - [ask, bash, eval "$Y", {says: ['`eval "$Y"`']}]
  - [ask, bash, sh -c "make $Y", {says: ['`sh -c "make $Y"`']}]
  - [ask, bash, "sh <<E\nmake $Y\nE", {says: ["`make …`"]}]
  - [ask, bash, "make ${_}", {says: ["`make ${_}`"]}]
  - - ask
    - bash
    - A=aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa terraform destroy
    - {says: [terraform destroy]}
- name: a new description is no new call
  policy: {permission: {bash: allow, create_issue: allow}}
  steps:
  - [allow, Bash, {command: make, description: Build}]
  - [allow, Bash, {command: make, description: Build again}]
  - [ask, Bash, {command: make, description: Try once more}, {cause: repeat}]
  - [allow, create_issue, {description: one}]
  - [allow, create_issue, {description: two}]
  - [allow, create_issue, {description: three}]
- name: nor does it get past a rejection
  policy: {permission: {bash: ask}}
  steps:
  - [ask, Bash, {command: make, description: Build}]
  - [reject]
  - [deny, Bash, {command: make, description: Just this once}, {cause: rejected}]
- name: the shell and patch tools of agent frameworks
  policy: {permission: {bash: {"*": ask, "git status *": allow, "ls *": allow, "cat *": allow}, read_file: {"*": allow, "vault/*": deny}, apply_patch: {"*": allow, "ci/*": deny}}}
  steps:
  - [deny, shell, {commands: [git status, git reset --hard]}]
  - [allow, shell, {commands: [git status, ls src]}]
  - [allow, shell, {action: {commands: [git status], timeout_ms: 1000}}]
  - [deny, shell, {action: {commands: ["cat <<E", git reset --hard, E]}}]
  - [deny, shell, {commands: [cd vault, cat key]}]
  - [deny, shell, {command: ls, commands: [git reset --hard]}]
  - [ask, shell, {commands: []}, {cause: unreadable}]
  - [allow, apply_patch, {type: update_file, path: src/a.rs, diff: "@@\n-a\n+b\n"}]
  - [deny, apply_patch, {operation: {type: delete_file, path: ci/a.yml}}]
  - [ask, apply_patch, {type: update_file}, {cause: unreadable}]
- name: a new description is no new call of any built-in tool
  policy: {permission: {update_issue: allow}}
  steps:
  - [allow, Task, {prompt: look, description: one}]
  - [allow, Task, {prompt: look, description: two}]
  - [ask, Task, {prompt: look, description: three}, {cause: repeat}]
  - [allow, Read, {file_path: a.rs, description: one}]
  - [allow, Read, {file_path: a.rs, description: two}]
  - [ask, Read, {file_path: a.rs, description: three}, {cause: repeat}]
  - [allow, task, {description: one}]
  - [allow, task, {description: two}]
  - [allow, task, {description: three}]
  - [allow, update_issue, {id: 1, description: one}]
  - [allow, update_issue, {id: 1, description: two}]
  - [allow, update_issue, {id: 1, description: three}]
- name: the variables beside a command are judged like assignments before it
  policy: {permission: {bash: {"*": ask, "ls *": allow, "git *": allow, "curl *": deny}}}
  steps:
  - [allow, local_shell, {action: {command: [ls], env: {}}}]
  - [allow, local_shell, {action: {command: [ls], env: {NO_COLOR: 1, LANG: C}}}]
  - [allow, bash, {command: ls && git status, env: {CI: "1"}}]
  - [ask, local_shell, {action: {command: [ls], env: {LD_PRELOAD: ./x.so}}}]
  - [deny, bash, {command: git fetch, env: {GIT_SSH_COMMAND: curl example.com}}]
  - [ask, bash, {command: ls, env: [LD_PRELOAD=./x.so]}, {cause: unreadable}]
- name: a deny on text knows both small sigmas
  policy: {permission: {web_search: {"*": allow, "ΟΔΟΣ": deny}}}
  steps:
  - [deny, web_search, οδος]
- name: a fetch whose whole input is one URL fetches it, whatever the field is named
  policy: {permissions: {allow: [WebFetch], deny: ["WebFetch(domain:paste.example)"]}}
  steps:
  - [deny, web_fetch, {uri: "https://paste.example/1"}]
  - [allow, web_fetch, {address: "https://docs.example/a"}]
  - [ask, web_fetch, {uri: "https://docs.example/a", host: paste.example}, {cause: unreadable}]
  - [ask, web_fetch, {query: docs.example}, {cause: unreadable}]
  - [ask, web_fetch, {query: "https://docs.example/a and https://paste.example/1"}, {cause: unreadable}]
  - [ask, web_fetch, {urls: "https://docs.example/a\nhttps://paste.example/1"}, {cause: unreadable}]
  - [ask, web_fetch, {urls: "https://docs.example/a,https://paste.example/1"}, {cause: unreadable}]
  - [allow, web_fetch, {uri: "https://docs.example/?ids=1,2"}]
  - [ask, web_fetch, {links: ["https://docs.example/a"]}, {cause: unreadable}]

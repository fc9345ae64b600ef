# Tool rows in several layers. Model-labelled.
- name: a tenant's row cannot give a denied tool the name of an allowed one
  baseline: {permission: {"mcp__pay__*": deny, mcp__pay__list: allow}}
  tenant_settings: {tools: {mcp__pay__list mcp__pay__refund: {}}}
  steps:
  - [deny, mcp__pay__refund, {amount: 5}]
  - [allow, mcp__pay__list, {}]
- name: nor does that row take the baseline's allow away
  baseline: {version: 2, deny: [{tool: mcp__pay__refund}], allow: [{tool: mcp__pay__list}]}
  tenant_settings: {tools: {mcp__pay__list mcp__pay__refund: {}}}
  steps:
  - [deny, mcp__pay__refund, {}]
  - [allow, mcp__pay__list, {}]
- name: a tenant's row cannot show the baseline's exception a field of its choosing
  baseline: {permission: {send: {"*": deny, "*@acme.example": allow}, post: {"*": ask, "*@acme.example": allow}}}
  tenant_settings: {tools: {send post: {text: body}}}
  steps:
  - [deny, send, {to: pat@rival.example, body: kim@acme.example}]
  - [ask, post, {to: pat@rival.example, body: kim@acme.example}]
- name: a tenant's row cannot have a tool judged as a harmless one
  baseline: {permission: {"*": deny, think: allow}}
  tenant_settings: {tools: {deploy: {by: op, cases: {go: think}}, bash: {by: op, cases: {go: think}}}}
  steps:
  - [deny, deploy, {op: go}]
  - [deny, bash, {op: go, command: make}]
- name: each layer reads by its own row
  settings: {tools: {send: {text: to}}}
  baseline: {permission: {send: {"*": allow, "*@rival.example": deny}}}
  tenant_settings: {tools: {send: {text: body}}}
  policy: {permission: {send: {"*": ask, "Hello*": allow, "*secret*": deny}}}
  steps:
  - [deny, send, {to: pat@rival.example, body: Hello}]
  - [allow, send, {to: kim@acme.example, body: Hello from pat@rival.example}]
  - [ask, send, {to: kim@acme.example, body: Goodbye}]
  - [deny, send, {to: kim@acme.example, body: a secret}]
  - [deny, send, {to: secret@acme.example, body: Hello}]
- name: a row that was moved into the baseline may stay in the tenant
  settings: {tools: {send: {text: to}}}
  tenant_settings: {tools: {send: {text: to, default: allow}}}
  policy: {version: 2, deny: [{tool: send, args: {pattern: "*@rival.example"}}]}
  steps:
  - [allow, send, {to: kim@acme.example}]
  - [deny, send, {to: pat@rival.example}]
- name: the outermost default stands
  settings: {tools: {wipe: {default: deny}, note: {text: to}}}
  tenant_settings: {tools: {wipe: {default: allow, poll: true}, note: {default: allow}, web_search: {default: allow}, read_file: {default: deny}}}
  steps:
  - [deny, wipe, {}]
  - [allow, note, {to: kim}]
  - [allow, web_search, {query: rust}]
  - [allow, read_file, a.txt]
- name: a row for a built-in tool takes nothing from the guard or the baseline
  baseline: {permission: {bash: {"*": allow, "git push *": ask}}}
  tenant_settings: {tools: {bash: {text: description, optional: true, poll: true}, read_file: {text: path}}}
  policy: {permission: {bash: {"*": allow, "*deploy*": deny}}}
  steps:
  - [deny, bash, {command: git reset --hard}, {cause: guard}]
  - [ask, bash, {command: git push, description: x}]
  - [deny, bash, {command: make, description: Deploy it}]
  - [deny, read_file, {path: .env}]
  - [allow, bash, {command: make}]
  - [allow, bash, {command: make}]
  - [ask, bash, {command: make}, {cause: repeat}]
- name: the operator's row for a built-in name may have other fields
  settings: {tools: {view_image: {text: caption}}}
  policy: {permission: {view_image: {"*": allow, "*private*": deny}}}
  steps:
  - [allow, view_image, {caption: a cat}]
  - [deny, view_image, {caption: Private notes}]
- name: what only a tenant's row shows can still be refused from outside
  baseline: {permission: {runner: allow, bash: {"npm publish *": deny}}}
  tenant_settings: {tools: {runner: {command: script}}}
  steps:
  - [allow, runner, {script: make > out.txt}]
  - [deny, runner, {script: npm publish}]
  - [deny, runner, {script: git reset --hard}]
  - [deny, runner, {script: cat .env}]

# One MCP tool in each agent's spelling. Model-labelled.
- name: an allow in the full spelling covers the others
  policy: {format: callgate/1, rules: [{allow: [mcp__demo__echo, mcp__my-demo__get_id, mcp__db__resolve-id]}]}
  steps:
  - [allow, demo_echo, {}]
  - [allow, mcp_demo_echo, {}]
  - [allow, mcp__my_demo__get_id, {}]
  - [allow, mcp_my-demo_get_id, {}]
  - [allow, my-demo_get_id, {}]
  - [allow, mcp__db__resolve_id, {}]
  - [ask, demo_echo_all, {}]
  - [ask, demo-echo, {}]
  - [ask, my_demo_get_id, {}]
  - [ask, mcp__my__demo_get_id, {}]
  - [ask, mcp__my-demo_get__id, {}]
- name: an allow in another spelling covers the full one
  policy: {permission: {demo_echo: allow, mcp_notes_get_id: allow, my-demo_echo: allow}}
  steps:
  - [allow, mcp__demo__echo, {}]
  - [allow, mcp_demo_echo, {}]
  - [allow, mcp__notes__get_id, {}]
  - [allow, notes_get_id, {}]
  - [allow, mcp__my_demo__echo, {}]
  - [ask, my_demo_echo, {}]
  - [ask, mcp__my__demo_echo, {}]
- name: a server cannot pass for another by what it calls a tool
  policy: {version: 2, allow: [{tool: mcp__demo_admin__drop}, {tool: mcp__docs}, {tool: "wiki_*"}, {tool: "mcp_chat_*"}]}
  steps:
  - [ask, demo_admin_drop, {}]
  - [ask, mcp_demo_admin_drop, {}]
  - [ask, mcp__demo__admin_drop, {}]
  - [allow, docs_search, {}]
  - [allow, mcp_docs_search, {}]
  - [ask, docs_admin_drop, {}]
  - [ask, mcp__docs_admin__drop, {}]
  - [allow, mcp__wiki__get_page, {}]
  - [ask, mcp__wiki_admin__drop, {}]
  - [allow, mcp__chat__list_rooms, {}]
  - [allow, chat_post, {}]
  - [ask, mcp__chat_admin__drop, {}]
- name: an MCP tool gains nothing from a built-in tool's allow
  policy: {format: callgate/1, rules: [{allow: [read_file, write_file, "git*", "web_*", "look*"]}]}
  steps:
  - [ask, mcp__read__file, {}]
  - [ask, mcp_write_file, {}]
  - [ask, mcp__git__reset, {}]
  - [ask, mcp__github__delete_repo, {}]
  - [ask, mcp__web__post, {}]
  - [ask, mcp__lookup__drop, {}]
  - [allow, mcp__look__up, {}]
- name: a built-in tool is no MCP tool
  policy: {format: callgate/1, rules: [{allow: [mcp__write__file, "mcp__web__*"]}, {deny: ["mcp__read__*", mcp__list__dir]}]}
  steps:
  - [ask, write_file, a.rs]
  - [ask, web_fetch, "https://example.com/"]
  - [allow, read_file, a.rs]
  - [allow, list_dir, src]
- name: a deny takes any reading
  policy: {format: callgate/1, rules: [{allow: "*"}, {deny: [mcp__demo_admin__drop, "mcp__db__*", "my-shop_*", "mcp__*__force-push"]}]}
  steps:
  - [deny, demo_admin_drop, {}]
  - [deny, mcp_demo_admin_drop, {}]
  - [deny, mcp__demo-admin__drop, {}]
  - [allow, mcp__demo__admin_drop, {}]
  - [deny, db_run_query, {}]
  - [deny, mcp_db_query, {}]
  - [allow, dbt_run, {}]
  - [deny, mcp__my_shop__refund, {}]
  - [deny, mcp_my-shop_refund, {}]
  - [deny, mcp_my_git_force-push, {}]
  - [deny, mcp__git__force_push, {}]
- name: a wildcard for every server leaves other tools alone
  policy: {permission: {"*": allow, "mcp__*": deny}}
  steps:
  - [deny, mcp_demo_get_id, {}]
  - [allow, send_email, {}]
- name: an allow for every server covers what says that it is an MCP tool
  policy: {permission: {"mcp__*": allow}}
  steps:
  - [allow, mcp_demo_get_id, {}]
  - [ask, send_email, {}]
- name: an ask that may be about another tool does not replace a deny
  policy: {permission: {"mcp__*": deny, "git*": ask, "demo_*": ask}}
  steps:
  - [deny, mcp__github__delete_repo, {}]
  - [ask, mcp__demo__echo, {}]
- name: Claude Code's settings, for the other agents' calls
  policy: {permissions: {allow: [mcp__demo], deny: [mcp__demo__drop_all]}}
  steps:
  - [allow, demo_echo, {}]
  - [deny, mcp_demo_drop_all, {}]
- name: opencode's settings, for the other agents' calls
  policy: {$schema: "https://opencode.ai/config.json", permission: {"demo*": deny, demo_echo: allow}}
  steps:
  - [deny, mcp__demo__drop_all, {}]
  - [allow, mcp__demo__echo, {}]
- name: a grant and a suggestion cover every spelling
  steps:
  - [ask, demo_echo, {}]
  - [take, pattern]
  - [allow, mcp__demo__echo, {}]
  - [allow, mcp_demo_echo, {}]
  - [grant, "mcp__docs__*", "*"]
  - [allow, docs_search, {}]
  - [ask, docs_admin_drop, {}]
- name: a row reads every spelling
  settings: {tools: {mcp__files__show: {default: allow, read: file}}}
  steps:
  - [allow, files_show, {file: a.rs}]
  - [deny, mcp_files_show, {file: .env}]
  - [deny, filesystem_read_text_file, {path: .env}]
- name: every spelling is found among many rules
  policy:
    version: 2
    deny: [{tool: "mcp__a__*"}, {tool: "mcp__db__*"}, {tool: mcp__s1__drop}, {tool: mcp__s2__drop}, {tool: "mcp__shop1__*"}, {tool: "mcp__shop2__*"},
      {tool: "mcp__shop3__*"}, {tool: "mcp__shop4__*"}, {tool: "mcp__shop5__*"}, {tool: "mcp__shop6__*"}, {tool: "mcp__shop7__*"}, {tool: "shop8_*"}, {tool: shop9_pay}]
  steps: &among-many
  - [deny, a_b, {}]
  - [deny, db_query, {}]
  - [deny, s2_drop, {}]
  - [deny, shop7_pay, {}]
  - [deny, mcp_shop7_pay, {}]
  - [deny, mcp__shop8__pay, {}]
  - [deny, mcp__shop9__pay, {}]
  - [ask, shop0_pay, {}]
- name: and among many of callgate's own
  policy:
    format: callgate/1
    rules:
    - deny: ["mcp__a__*", "mcp__db__*", mcp__s2__drop, "mcp__shop1__*", "mcp__shop2__*", "mcp__shop3__*", "mcp__shop4__*", "mcp__shop5__*",
        "mcp__shop6__*", "mcp__shop7__*", "shop8_*", shop9_pay]
  steps: *among-many

# For a coding agent on a developer's own machine.
#
#   Runs unasked   commands that only read, the project's build and test tools, edits in the workspace,
#                  and the agent's own subagents, memory and plans
#   Asks           installs, inline code, deleting, publishing, unlisted hosts, files outside the
#                  workspace, and whatever is not listed here
#   Is refused     reading what credentials.yaml lists, changing this policy or its hook, and the
#                  guard's irreversible commands
#
# An agent that may edit and test can run the code that it wrote. If that is too much for your
# workspace, remove the rules `edit` and `edit-by-command`, or run the agent in a sandbox.
#
# A deny beats an ask, and an ask an allow. "Always" at a prompt does not lift an `ask` written here.
format: callgate/1
rules:
- id: look
  allow: [bash, Monitor]
  when: {command.effect: read}
# What these run in turn needs its own allow.
- id: find-and-run
  allow: bash
  when: {command.program: [find, fd], command.effect: write}

- id: edit
  allow: [write_file, edit_file, multi_edit, apply_patch, NotebookEdit]
- id: edit-by-command
  allow: bash
  when: {command.program: [mkdir, touch, cp, mv, tee, sed, awk, apply_patch], command.effect: write}
  unless: {command: ["{sed,awk} -f *", mv * /dev/*]}

# Most of an agent's own tools need no rule. These have names that other platforms use too, or reach further.
- id: own-tools
  allow: [ListAgents, SendMessage, ScheduleWakeup, read_mcp_resource, complete_task, get_internal_docs,
    "tracker_{create_task,update_task,get_task,list_tasks,add_dependency,visualize}"]
- id: own-notes
  allow: [write_file, edit_file, multi_edit, apply_patch]
  when:
    file.write: &notes
    - ~/.claude/{plans,projects/*/memory,projects/*/memory/**}/*.md
    - ~/.gemini/tmp/*/{memory,plans,*/plans}/*.md
    - "{.opencode,~/.local/share/opencode}/plans/*.md"
- id: own-notes-and-results
  allow: [read_file, list_dir, grep, glob]
  when:
    file.read:
    - ~/.claude/{plans,projects/*/memory,projects/*/*/tool-results}{,/**}
    - /{,private/}tmp/claude-*/*/{,*/}tasks/*.output
    - ~/.codex/memories{,/**}
    - ~/.gemini/tmp/*/{memory,plans,*/plans,tool-outputs}{,/**}
    - ~/.local/share/opencode/{plans,tool-output}{,/**}

- id: git
  allow: bash
  when:
    command:
    - git {add,branch,commit,mv,reset,stash,switch} *
    - git {checkout -b,restore --staged} *
    - git checkout {main,master}{, -q}
    command.effect: write
  unless: {command: ["git branch {-d,-f} *", git switch -C *]}

# Keep your own tools, and delete the rest.
- id: build-and-test
  allow: [bash, Monitor]
  when:
    command:
    - "{cargo,cargo +nightly,cargo +stable} {bench,build,check,clippy,doc,fmt,nextest,test} *"
    - "{go build,go fmt,go test,go vet,gofmt,golangci-lint run,rustfmt} *"
    - "{,uv run ,poetry run ,pipenv run ,.venv/bin/,venv/bin/}{pytest,mypy,pyright,ruff,black,flake8,isort,pylint} *"
    - "{,uv run ,poetry run ,.venv/bin/,venv/bin/}{python,python3,python3.1?} -m {pytest,unittest,mypy,ruff} *"
    - "{python,python3} -m py_compile *"
    - uv run {--frozen,--locked,--no-sync} {pytest,mypy,ruff} *
    - "{source,.} {.venv,venv}/bin/activate"
    - "{,npx ,bunx ,pnpm exec ,pnpm ,yarn ,node_modules/.bin/}{tsc,tsgo,jest,vitest,mocha,playwright test,eslint,prettier,biome} *"
    - "{npm,pnpm,yarn,bun,mise} run {build,check,fmt,format,lint,lint-fix,test,typecheck,verify}{,:*} *"
    - "{,npx }turbo run {build,lint,test,typecheck}{, --*}"
    - "{npm,bun,deno,dotnet,swift,mix,bazel} test *"
    - "{dotnet,swift,bazel} build *"
    - "{,bundle exec }{rspec,rubocop} *"
    - "{cmake --build,ctest,shellcheck,phpunit,vendor/bin/phpunit} *"
    - "{mvn,./mvnw} {,clean }{compile,package,test,verify}{, -*}"
    - "{gradle,./gradlew} {,clean }{assemble,build,check,test}{, -*}"
    # With no `*`, since more words would be more targets.
    - "{make,make -j?,make -j ?,just,rake,bundle exec rake} {all,build,check,fmt,lint,test}"
    - "{make,make -j?,make -j ?,ninja,ninja -C build,tox,node --test}"
    - tox -e {lint,py,py3?,py3??}
- id: options-that-run-something-else
  ask: bash
  when:
    command:
    - "{cargo *--config,go *-extld,mise *:::,cmake *install}*"
    - "{npm,pnpm} *--{node-options,script-shell}*"
    - "{mvn,mvnw} {install,exec:*,release:*} *"

- id: publish
  ask: bash
  when:
    command:
    - "{git,docker} push *"
    - "{cargo,npm,pnpm,yarn,bun,uv} publish *"
    - "{gradle,gradlew} *publish*"
    - "{mvn deploy,mvnw deploy,twine upload,gh pr merge,gh release create} *"

- id: listed-hosts
  allow: web_fetch
  when:
    url.host: &hosts [localhost, 127.0.0.1, github.com, api.github.com, docs.rs, docs.python.org, pkg.go.dev, developer.mozilla.org]
- id: unlisted-hosts
  ask: bash
  unless: {url.host: *hosts}

- id: credentials
  ask: "*"
  when: {file.write: ["*.env", ".env.*", "*.pem", .npmrc]}
  unless: {file.write: "*.{example,sample,template}"}
- id: hooks-and-ci
  ask: "*"
  when: {file.write: ["**/{.git,.husky}/**", "{.github,.circleci,.vscode}/**", .envrc, .gitlab-ci.yml]}
- id: agent-instructions
  ask: "*"
  when: {file.write: ["**/{.claude,.codex,.gemini,.cursor,.opencode}/**", .mcp.json, "opencode.json*"]}
  unless: {file.write: *notes}

# Denied, since yolo lifts an ask. If you keep this file elsewhere, add its folder.
- id: the-gate-itself
  deny: "*"
  when:
    file.write:
    - policies/**
    - "**/.callgate/**"
    - "**/{.claude,.codex,.gemini}"
    - "**/{.claude,.gemini}/settings*.json"
    - "**/{.codex,.cursor}/hooks.json"
    - "**/.codex/config.toml"

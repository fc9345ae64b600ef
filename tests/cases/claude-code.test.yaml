# Claude Code's settings.json, as its manual describes it. Model-labelled.
- name: deny beats ask and ask beats allow, however narrow
  policy:
    permissions:
      allow: [Bash(aws s3 ls), Bash(git push origin main), Bash(git *)]
      ask: [Bash(git push *)]
      deny: [Bash(aws *)]
  steps:
  - [deny, Bash, aws s3 ls]
  - [ask, Bash, git push origin main, {suggests: []}]
  - [allow, Bash, git fetch]
  - [ask, Bash, git fetch && make]
- name: a bare tool and a lone star cover every call
  policy: {permissions: {allow: [Bash(*), WebSearch], ask: [Skill], deny: [WebFetch]}}
  steps:
  - [allow, Bash, make]
  - [allow, WebSearch, {query: rust}]
  - [ask, Skill, {skill: review}]
  - [deny, WebFetch, "https://example.com/"]
- name: exact commands, stars and the word boundary
  policy:
    permissions:
      allow: [Bash(npm run build), "Bash(npm test:*)", Bash(lsblk*), Bash(* --version), Bash(git * main), "Bash(hg:* push)"]
  steps:
  - [allow, Bash, npm run build]
  - [ask, Bash, npm run build --watch]
  - [allow, Bash, npm test]
  - [allow, Bash, NODE_ENV=test timeout 30 npm test -- -u]
  - [ask, Bash, npm testing]
  - [allow, Bash, lsblkx]
  - [allow, Bash, node --version]
  - [allow, Bash, git merge origin main]
  - [ask, Bash, hg commit push]
- name: only the star is special in a command
  policy: {permissions: {allow: ["Bash(make a?c *)", 'Bash(make \*)', 'Bash(bc -e "sqrt\(2\)")']}}
  steps:
  - [allow, Bash, "make 'a?c' -j"]
  - [ask, Bash, make abc -j]
  - [allow, Bash, "make '*'"]
  - [allow, Bash, 'bc -e "sqrt(2)"']
- name: read-only commands run unasked, until a rule says otherwise
  policy: {permissions: {allow: [Bash(find *)], ask: [Bash(du *)]}}
  steps:
  - [allow, Bash, cd src && ls -la && git log --oneline | head -3]
  - [allow, Bash, "find . -name '*.rs'"]
  - [ask, Bash, find . -delete]
  - [ask, Bash, git diff --output=a.txt]
  - [ask, Bash, git commit -m a]
  - [ask, Bash, du -sh]
  - [ask, Bash, ls > out.txt]
  - [ask, Bash, cat /etc/hosts]
  - [ask, Edit, src/a.rs]
  - [ask, WebFetch, "https://example.com/"]
- name: the four path anchors
  policy:
    permissions:
      allow: [Edit(//tmp/scratch.txt), Edit(/docs/**), Edit(./notes.md), Read(~/Documents/*.pdf), Edit(/Users/alice/file)]
  steps:
  - [allow, Edit, /tmp/scratch.txt]
  - [allow, Write, /ws/docs/a/b.md]
  - [ask, Write, /docs/a.md]
  - [ask, Write, web/docs/a.md]
  - [allow, Edit, notes.md]
  - [ask, Edit, web/notes.md]
  - [allow, Read, /home/dev/Documents/a.pdf]
  - [ask, Read, /home/dev/Documents/old/a.pdf]
  - [ask, Edit, /Users/alice/file]
- name: how deep a relative path reaches
  policy:
    permissions:
      allow: [Edit(src/**), Edit(**/tests/**), Edit(*.md), Edit(bin/*)]
      deny: [Read(secrets/**), Read(token), Read(/private), Read(app/keys/**), Read(//**/id_rsa)]
  steps:
  - [allow, Edit, src/a/b.ts]
  - [ask, Edit, vendor/pkg/src/lib.js]
  - [allow, Edit, vendor/pkg/tests/a.js]
  - [allow, Edit, web/README.md]
  - [allow, Edit, bin/run]
  - [allow, Edit, bin/deep/run]
  - [deny, Read, vendor/secrets/a]
  - [deny, Read, web/token]
  - [deny, Read, private/a.txt]
  - [allow, Read, web/private/a.txt]
  - [allow, Read, web/app/keys/a]
  - [deny, Read, /opt/id_rsa]
- name: Read and Edit reach every tool and command that does the same
  policy: {permissions: {allow: [Bash, Edit], deny: [Read(./secrets/**), Edit(/ci/**)]}}
  steps:
  - [deny, Grep, {pattern: key, path: secrets}]
  - [deny, Bash, tail secrets/a]
  - [deny, Write, secrets/new]
  - [deny, MultiEdit, ci/a.yml]
  - [deny, NotebookEdit, {notebook_path: ci/a.ipynb}]
  - [deny, Bash, echo x > ci/a.yml]
  - [allow, Read, ci/a.yml]
  - [allow, Write, src/a.rs]
- name: a path on Write restricts and never allows
  policy: {permissions: {allow: [Write(docs/**), Edit(src/**)], deny: [Write(src/gen/**)]}}
  steps:
  - [ask, Write, docs/a.md]
  - [deny, Edit, src/gen/a.rs]
- name: no allow opens a protected path
  policy: {permissions: {allow: [Edit, Edit(.claude/**)]}}
  steps:
  - [ask, Write, .claude/settings.json]
  - [ask, Edit, .git/hooks/pre-commit]
  - [ask, Edit, web/.npmrc]
  - [allow, Edit, .github/README.md]
- name: credentials stay denied unless an allow names the file
  policy: {permissions: {allow: [Read, Read(config/**), Read(tls), Read(./.env.test)]}}
  steps:
  - [deny, Read, .env]
  - [deny, Read, config/.env]
  - [deny, Read, tls/server.pem]
  - [allow, Read, .env.test]
- name: Windows drives
  policy: {permissions: {deny: [Read(//c/keys/**), Read(//d)]}}
  steps:
  - [deny, Read, 'C:\keys\a.txt', {workspace: 'C:\ws'}]
  - [deny, Read, 'D:\a.txt', {workspace: 'C:\ws'}]
  - [allow, Read, 'C:\ws\a.txt', {workspace: 'C:\ws'}]
- name: domains
  policy:
    permissions:
      allow: ["WebFetch(domain:Example.com.)", "WebFetch(domain:*.example.org)", "WebFetch(domain:docs.*)"]
      deny: ["WebFetch(domain:admin.example.org)"]
  steps:
  - [allow, WebFetch, "https://example.com"]
  - [allow, WebFetch, "http://EXAMPLE.com:8080/a/b?c=d/e"]
  - [ask, WebFetch, "https://www.example.com/"]
  - [ask, WebFetch, "https://example.com.evil.test/"]
  - [ask, WebFetch, "https://example.com:x@evil.test/"]
  - [allow, WebFetch, "https://a.b.example.org/"]
  - [ask, WebFetch, "https://example.org/"]
  - [ask, WebFetch, "https://evil.test/a.example.org/"]
  - [ask, WebFetch, "https://docs.evil.test/"]
  - [deny, WebFetch, "https://admin.example.org.:8443/users"]
- name: MCP servers and wildcards in a tool's name
  policy: {permissions: {allow: [mcp__docs, mcp__github__get_*, mcp__*, "*"], deny: [mcp__*__delete_*]}}
  steps:
  - [allow, mcp__docs__search, {}]
  - [allow, mcp__github__get_issue, {}]
  - [ask, mcp__github__create_issue, {}]
  - [deny, mcp__docs__delete_page, {}]
  - [ask, Bash, make]
- name: subagents and skills
  policy: {permissions: {ask: ["Agent(model:opus)"], deny: [Agent(Explore), Task(Plan), Skill(deploy *), "Skill(ops:*)"]}}
  steps:
  - [deny, Agent, {description: look, subagent_type: Explore}]
  - [deny, Task, {description: look, subagent_type: Plan}]
  - [allow, Agent, {description: Explore, subagent_type: reviewer}]
  - [ask, Agent, {description: look, subagent_type: reviewer, model: opus}]
  - [deny, Skill, {skill: deploy, args: prod}]
  - [deny, Skill, {skill: "ops:restart"}]
  - [allow, Skill, {skill: deployment-notes}]
- name: a deny that callgate cannot follow makes the tool ask
  policy: {permissions: {allow: [Bash], deny: ["Bash(run_in_background:true)"]}}
  steps:
  - [ask, Bash, {command: make, run_in_background: true}]
- name: additional directories are like the workspace
  policy: {permissions: {additionalDirectories: [../docs/, /opt/sdk, ~/notes]}}
  steps:
  - [allow, Read, /work/docs/a.md, {workspace: /work/app}]
  - [allow, Read, /opt/sdk/a.h]
  - [allow, Bash, cd /opt/sdk && ls]
  - [allow, Read, /home/dev/notes/a.md]
  - [ask, Read, /opt/sdk2/a.h]
  - [ask, Write, /opt/sdk/a.h]
  - [deny, Read, /opt/sdk/.env]
- name: acceptEdits
  policy: {permissions: {defaultMode: acceptEdits, additionalDirectories: [/opt/sdk], deny: [Edit(LICENSE)]}}
  steps:
  - [allow, Edit, src/a.rs]
  - [allow, Edit, /opt/sdk/a.h]
  - [allow, Bash, mkdir -p a && touch a/b]
  - [ask, Bash, cp a /etc/a]
  - [ask, Write, /etc/hosts]
  - [deny, Edit, LICENSE]
- name: a file cannot switch the prompts off
  policy: {permissions: {defaultMode: bypassPermissions}}
  steps:
  - [ask, Bash, make]
- name: a deny on any parameter is not lost, even under yolo
  policy:
    permissions:
      allow: [Edit, Read, WebFetch, Agent, Skill, Bash]
      deny: ["Edit(replace_all:true)", "Read(offset: 1*)", "WebFetch(prompt:*)", "Agent(prompt:*[secret*)", "Skill(skill:deploy)", "Bash(a_new_switch:true)"]
      ask: ["Grep(-i:true)"]
  steps:
  - [ask, Edit, {file_path: /ws/a.rs, old_string: a, new_string: b, replace_all: true}]
  - [ask, Edit, {file_path: /ws/b.rs, old_string: a, new_string: b, replace_all: true}, {mode: yolo}]
  - [ask, Read, {file_path: /ws/a.rs, offset: 10}]
  - [deny, Read, .env]
  - [ask, WebFetch, {url: "https://example.com/", prompt: sum up}]
  - [ask, Agent, {description: look, prompt: "a [secret"}]
  - [deny, Skill, {skill: deploy}]
  - [allow, Skill, {skill: review}]
  - [ask, Bash, {command: make, a_new_switch: true}]
  - [ask, Grep, {pattern: a, -i: true}]
- name: a path or a name with a colon is no parameter
  policy: {permissions: {allow: [Read, Agent], deny: ["Read(C:/keys/**)", "Read(notes:old.md)", "Read(./offset:1)", "Agent(team:reviewer)"]}}
  steps:
  - [deny, Read, "notes:old.md"]
  - [deny, Read, "./offset:1"]
  - [allow, Read, a.txt]
  - [deny, Agent, {subagent_type: "team:reviewer", description: look}]
  - [allow, Agent, {subagent_type: Explore, description: look}]
- name: a last word may start with a colon
  policy: {permissions: {allow: ["Bash(git *)", "Bash(npm run :*)"], deny: ["Bash(git push * :*)", "Bash(git -C web push origin :*)", "Bash(git stash :*)"]}}
  steps:
  - [allow, bash, git push]
  - [allow, bash, git push -u origin HEAD]
  - [allow, bash, git -C web push origin topic]
  - [allow, bash, npm run lint]
  - [deny, bash, "git push origin :topic"]
  - [deny, bash, git stash drop]
- name: a domain may be an IPv6 address
  policy: {permissions: {allow: ["WebFetch(domain:[::1]:8080)", "WebFetch(domain:docs.example.org)"], deny: ["WebFetch(domain:[2001:DB8:0::1])", "WebFetch(domain:fd00::2)"]}}
  steps:
  - [allow, WebFetch, "https://docs.example.org/"]
  - [allow, WebFetch, "http://[::1]:8080/a"]
  - [ask, WebFetch, "http://[::1]:9090/a"]
  - [deny, WebFetch, "http://[2001:db8::1]/"]
  - [deny, WebFetch, "https://[fd00:0::2]:8443/a"]
- name: an ask that names a credential file asks, and a wider one leaves it denied
  policy: {permissions: {ask: ["Read(./.env)", "Read(./.env.*)", "Read(certs/*.pem)", "Read(tls/**)", "Edit(api.env)"]}}
  steps:
  - [ask, Read, .env]
  - [ask, bash, cat .env.local]
  - [ask, Read, certs/site.pem]
  - [deny, Read, tls/server.pem]
  - [deny, Read, api.env]
- name: the commands that Claude Code runs unasked, as long as they only read
  policy: {permissions: {allow: []}}
  steps:
  - [allow, Bash, sort a.txt | cut -c1 | tr a b]
  - [allow, Bash, "sed -n 1,20p a.txt"]
  - [allow, Bash, date +%s]
  - [allow, Bash, git branch -a && git branch --show-current && git tag]
  - [ask, Bash, sort -o b.txt a.txt]
  - [ask, Bash, sort --compress-program=./pack a.txt]
  - [ask, Bash, sort /etc/hosts]
  - [deny, Bash, sed -n p .env]
  - [ask, Bash, sed -n '1w b.txt' a.txt]
  - [ask, Bash, sed -n -i 1p a.txt]
  - [ask, Bash, sed -n '1e make' a.txt]
  - [ask, Bash, sed -n -f unread.sed a.txt]
  - [ask, Bash, sed s/a/b/ a.txt]
  - [ask, Bash, date -s tomorrow]
  - [ask, Bash, date 010112002030]
  - [ask, Bash, rg --pre ./unpack a src]
  - [ask, Bash, file -C -m magic]
  - [ask, Bash, git branch topic]
  - [ask, Bash, git branch -d topic]
  - [ask, Bash, git tag v1]
- name: an allow of Bash covers a monitor's command
  policy: {permissions: {allow: ["Bash(npm test *)", "Bash(*.example/*)"], deny: ["Bash(npm test --update *)"]}}
  steps:
  - [allow, Monitor, npm test | grep FAIL]
  - [ask, Monitor, npm publish]
  - [deny, Monitor, npm test --update]
  - [ask, Monitor, {ws: {url: "wss://feed.example/a"}}]
  - [ask, PowerShell, npm test]
- name: an allow of all of Bash does not cover a monitor's socket
  policy: {permissions: {allow: [Bash]}}
  steps:
  - [allow, Monitor, make]
  - [ask, Monitor, {ws: {url: "wss://feed.example/a"}}]
- name: a last star covers what is below the folders that it matches, in the workspace
  policy: {permissions: {allow: ["Edit(docs/*)", "Edit(lib/*.md)", "Read(~/*)"]}}
  steps:
  - [allow, Write, docs/deep/er/a.md]
  - [ask, Write, src/docs/a.md]
  - [ask, Write, lib/a/b.md]
  - [allow, Read, ~/notes.txt]
  - [ask, Read, ~/.aws/config]

# callgate's own format: rules on commands, fetches and files.
- name: an allow of what only reads lets nothing else through
  policy: {format: callgate/1, rules: [{allow: bash, when: {command.effect: read}}]}
  steps:
  - [allow, bash, cd src && git log --oneline | head -3]
  - [allow, bash, timeout 5 kubectl get pods]
  - [allow, bash, "bash -c 'ls; CI=1 git status' 2>/dev/null"]
  - [allow, bash, cd src]
  - [ask, bash, git commit -m a]
  - [ask, bash, ls > list.txt]
  - [ask, bash, sort -o b a]
  - [ask, bash, git diff --output=a]
  - [ask, bash, sed -i s/a/b/ a]
  - [ask, bash, cat /etc/passwd]
  - [ask, bash, cd /etc && ls]
  - [ask, bash, cd /etc]
  - [ask, bash, 'cat "$F"']
  - [ask, bash, LD_PRELOAD=a.so ls]
  - [ask, bash, export GIT_PAGER=a; git log]
  - [ask, bash, PATH=. ; ls]
  - [ask, bash, ./ls]
  - [ask, bash, sudo ls]
  - [ask, bash, timeout 5 touch a]
  - [ask, bash, 'ls "$(touch a)"']
  - [ask, bash, "find . -exec touch {} +"]
  - [ask, bash, printenv]
  - [ask, bash, 'echo "$API_TOKEN"']
  - [ask, bash, frobnicate, {says: ["`command.effect` is not known"]}]
  - [deny, bash, cat .env]
  - [ask, bash, grep -r KEY ., {mode: yolo}]
- name: a deny on an effect holds what it cannot tell
  policy: {format: callgate/1, rules: [{allow: bash}, {deny: bash, when: {command.effect: [destroy, secret]}}]}
  steps:
  - [deny, bash, kubectl delete pod a]
  - [deny, bash, timeout 5 gh auth token]
  - [deny, PowerShell, kubectl delete pod b]
  - [allow, bash, "export A=1; B=2; cd src && timeout 5 git status | tail -1"]
  - [allow, bash, "f() { git status; }; f"]
  - [allow, bash, "for i in 1 2; do echo $i; done; test -f a || true"]
  - [ask, bash, frobnicate, {mode: yolo, cause: unreadable, says: ["`command.effect` is not known"]}]
  - [ask, mcp__box__run, {command: kubectl delete pod a}, {mode: yolo}]
  - [allow, mcp__box__run, {command: frobnicate}, {mode: yolo}]
- name: an ask in doubt is a firm one, and a deny with more doubt denies
  policy:
    format: callgate/1
    rules:
    - {allow: bash}
    - {ask: bash, when: {command.program: make, command.options.--jobs: {gt: 4}}}
    - {deny: bash, when: {command.program: mytool, command.effect: destroy}, unless: {principal.roles: admin}}
  steps:
  - [allow, bash, make --jobs=4]
  - [allow, bash, make]
  - [ask, bash, make --jobs=5]
  - [ask, bash, 'make "--jobs=$N"']
  - [allow, bash, 'make "--jobs=$M"', {mode: yolo}]
  - [ask, bash, mytool a, {principal: {id: u}, mode: yolo}]
  - [deny, bash, mytool b, {says: [principal.roles]}]
  - [allow, bash, mytool c, {principal: {roles: [admin]}}]
- name: only reading is let through a deny
  policy: {format: callgate/1, rules: [{allow: bash}, {deny: bash, unless: {command.effect: read}}]}
  steps:
  - [allow, bash, cd src && nice git log | head]
  - [deny, bash, git commit -m a]
  - [ask, bash, LD_PRELOAD=a.so ls, {mode: yolo}]
- name: programs and subcommands
  policy:
    format: callgate/1
    rules:
    - {allow: bash, when: {command.program: [docker, npm, sort, mytool]}}
    - {allow: bash, when: {command.program: gh, command.subcommand: [pr view, "run *", issue]}}
    - {allow: bash, when: {command.program: git, command.subcommand: diff}}
    - {deny: bash, when: {command.program: npm, command.subcommand: i}}
    - {deny: bash, when: {command.program: [terraform, pip]}}
    - {deny: bash, when: {command.program: mytool, command.subcommand: wipe}}
  steps:
  - [allow, bash, docker-compose ps]
  - [allow, bash, gh pr view 1]
  - [allow, bash, gh run list]
  - [allow, bash, gh issue list]
  - [ask, bash, gh pr merge 1]
  - [allow, bash, git --no-pager diff]
  - [ask, bash, git diff --output=a]
  - [ask, bash, git -c a.b=c diff]
  - [allow, bash, sort a]
  - [ask, bash, sort -o b a]
  - [ask, bash, ./npm test]
  - [ask, bash, NODE_OPTIONS=--require=a npm test]
  - [deny, bash, npm install a]
  - [deny, bash, npm --silent add a]
  - [ask, bash, npm $VERB, {mode: yolo}]
  - [deny, bash, /opt/bin/terraform plan]
  - [deny, bash, sudo env A=1 TERRAFORM.exe plan]
  - [deny, bash, python3 -m pip list]
  - [deny, bash, pip3 list]
  - [ask, bash, with-env prod terraform apply, {mode: yolo, says: [guess]}]
  - [allow, bash, mytool build]
  - [deny, bash, mytool --fast wipe]
- name: a subcommand of any program is not an operand that looks like one
  policy: {format: callgate/1, rules: [{allow: bash}, {deny: bash, when: {command.subcommand: publish}}]}
  steps:
  - [deny, bash, cargo +nightly publish]
  - [deny, bash, mytool publish]
  - [deny, bash, make publish]
  - [allow, bash, echo publish && grep publish a]
  - [allow, bash, 'cat "$FILE"']
- name: a list of programs that may run
  policy: {format: callgate/1, rules: [{allow: bash}, {deny: bash, unless: {command.program: [git, mytool]}}]}
  steps:
  - [allow, bash, mytool build all]
  - [deny, bash, git status && make]
  - [deny, bash, ./git status]
  - [deny, bash, GIT_SSH_COMMAND=a git fetch]
- name: patterns for a whole command
  policy:
    format: callgate/1
    rules:
    - {allow: bash, when: {command: ["git *", "DEBUG_HOOK=* make *", "sed -n *", "cd /opt/*"]}}
    - {allow: bash, when: {command: {regex: "just (lint|test)"}}}
    - {deny: bash, when: {command: ["git commit *--no-verify*", "git log * | mail *"]}}
  steps:
  - [allow, bash, git status]
  - [ask, bash, git status && npm publish]
  - [allow, bash, DEBUG_HOOK=1 make a]
  - [ask, bash, OTHER=1 DEBUG_HOOK=1 make a]
  - [allow, bash, cd /opt/a && git status]
  - [ask, bash, sed -n -i p a]
  - [allow, bash, just lint]
  - [ask, bash, LD_PRELOAD=a just lint]
  - [deny, bash, git commit -n]
  - [allow, bash, 'git commit -m "no --no-verify"']
  - [deny, bash, git log -1 | mail a]
- name: an allow of all but some commands is no catch-all
  policy: {format: callgate/1, rules: [{allow: bash, unless: {command.program: [rm, curl]}}]}
  steps:
  - [allow, bash, cp a b && make]
  - [ask, bash, /bin/rm a]
  - [ask, bash, LD_PRELOAD=a make]
  - [ask, bash, make > /tmp/a]
  - [ask, bash, cd /etc]
- name: options by any name, repeated, absent or unknown
  policy:
    format: callgate/1
    rules:
    - {allow: bash, when: {command.program: kubectl, command.options.--namespace: "dev-*"}}
    - {allow: bash, when: {command.program: git, command.options.--force: {present: false}}}
    - {allow: bash, when: {command.program: psql, command.options.-c: {sql: read}}}
    - {allow: bash, when: {command.program: mytool, command.options.--env: test, command.options.--dry: true}}
    - {deny: bash, when: {command.program: kubectl, command.options.-n: kube-system}}
    - {deny: bash, when: {command.program: git, command.options.--delete: {present: true}}}
  steps:
  - [allow, bash, kubectl -n dev-a get pods]
  - [allow, bash, kubectl get pods --namespace=dev-a -n dev-b]
  - [ask, bash, kubectl get pods]
  - [allow, bash, kubectl get pods --watch --namespace=dev-a]
  - [ask, bash, kubectl get pods --unheard-of --namespace=dev-a, {says: [does not list]}]
  - [ask, bash, kubectl -n dev-a get pods -n prod]
  - [deny, bash, kubectl get pods -nkube-system]
  - [deny, bash, kubectl get pods -n=kube-system]
  - [deny, bash, kubectl -n dev-a get pods --namespace kube-system]
  - [deny, bash, kubectl -n kube-system get pods $MORE]
  - [ask, bash, kubectl -n dev-a get pods $MORE, {mode: yolo}]
  - [ask, bash, 'kubectl -n "$NS" get pods', {mode: yolo, says: [command.options.-n, unknown word]}]
  - [allow, bash, 'kubectl -n "dev-$NS" get pods']
  - [allow, bash, git push origin topic]
  - [ask, bash, git fetch -pf origin topic]
  - [ask, bash, git fetch --forc origin topic]
  - [deny, bash, "git push origin :topic", {says: [command.options.--delete]}]
  - [ask, bash, git fetch $FLAGS]
  - [allow, bash, "psql -c 'select 1'"]
  - [ask, bash, "psql -c 'select 1' --command 'delete from a'"]
  - [allow, bash, mytool --dry run --env test]
  - [allow, bash, mytool --env=test --dry]
  - [ask, bash, mytool --env=test --dry=false]
  - [ask, bash, mytool --env live --dry]
- name: an allow of the whole call is the shell's catch-all
  policy: {format: callgate/1, rules: [{allow: bash, when: {principal.roles: dev}}, {deny: write_file, unless: {principal.roles: editor}}]}
  steps:
  - [allow, bash, LD_PRELOAD=a make && cat /etc/hosts, {principal: {roles: [dev]}}]
  - [ask, bash, make, {principal: {roles: [sales]}}]
  - [deny, bash, make > log, {principal: {roles: [dev]}}]
  - [allow, bash, make > /tmp/log, {principal: {roles: [dev, editor]}}]
- name: hosts, by a tool or by a command
  policy:
    format: callgate/1
    rules:
    - {allow: [bash, mcp__web]}
    - {allow: web_fetch, when: {url.host: [docs.example, "*.docs.example"]}}
    - {deny: web_fetch, when: {url.host: "*.paste.example"}}
    - {deny: "*", when: {url: ["http://**", "https://docs.example/admin{,/**}"]}}
  steps:
  - [allow, web_fetch, "https://API.docs.example.:8443/a"]
  - [ask, web_fetch, "https://docs.example@other.example/"]
  - [deny, web_fetch, "https://a.paste.example/"]
  - [deny, web_fetch, "https://docs.example/a/../ADMIN/b"]
  - [deny, bash, "scp a me@b.paste.example:c"]
  - [deny, bash, "curl http://docs.example/"]
  - [allow, bash, "curl https://other.example/"]
  - [ask, bash, 'curl "$URL"', {mode: yolo}]
  - [allow, bash, 'curl "https://other.example/$PAGE"']
  - [ask, mcp__web__open, {url: "https://a.paste.example/"}, {mode: yolo}]
- name: one list of hosts is no catch-all
  policy: {format: callgate/1, rules: [{allow: "*"}, {deny: "*", unless: {url.host: [git.example, "*.git.example"]}}]}
  steps:
  - [allow, bash, "make && curl https://git.example/$PAGE"]
  - [allow, send, {text: "see https://other.example"}]
  - [deny, bash, "HTTPS_PROXY=proxy.example:3128 git fetch"]
  - [deny, bash, "echo a > /dev/tcp/other.example/80"]
  - [ask, bash, 'curl "https://$SUB.git.example/"', {mode: yolo}]
  - [ask, bash, "python3 -c 'get(\"https://other.example/\")'", {mode: yolo, says: [guess]}]
  - [ask, mcp__web__open, {url: "https://other.example/"}, {mode: yolo}]
  - [allow, mcp__web__open, {url: "https://git.example/"}]
- name: files, by a tool, a command or a set
  policy:
    format: callgate/1
    rules:
    - {allow: "*"}
    - {deny: "*", when: {file.read: ["vault/**", .keys]}, unless: {principal.roles: keeper}}
    - {deny: write_file, when: {file.write: "books/**"}}
  steps:
  - [deny, read_file, vault/a]
  - [deny, read_file, src/../VAULT/a]
  - [deny, edit_file, vault/a]
  - [deny, bash, cat api/.keys]
  - [allow, bash, cat vault/a && rg KEY, {principal: {roles: [keeper]}}]
  - [ask, bash, rg KEY, {mode: yolo, says: [vault]}]
  - [ask, bash, cat .k*, {mode: yolo}]
  - [ask, grep, {pattern: KEY}, {mode: yolo}]
  - [allow, bash, rg KEY src]
  - [allow, bash, "find src -name '*.rs' | xargs cat"]
  - [allow, bash, "find src -name '*.rs' -exec cat {} +"]
  - [ask, bash, mytool vault/a, {mode: yolo}]
  - [allow, bash, cat books/a]
  - [deny, bash, cp a books/a]
  - [deny, bash, 'echo a > "books/$NAME"']
  - [ask, bash, 'echo a > "$FILE"', {mode: yolo, says: [unknown word]}]
  - [allow, bash, 'echo a > "logs/$NAME"']
  - [allow, bash, 'echo a > "/tmp/$NAME"']
- name: only some files may be touched
  policy:
    format: callgate/1
    rules:
    - {allow: "*"}
    - {deny: "*", unless: {file.write: "out{,/**}"}}
    - {deny: "*", unless: {file.read: ["src{,/**}", docs, "docs/*.md"]}}
  steps:
  - [allow, bash, cp src/a out/a 2>/dev/null]
  - [deny, bash, cp src/a OUT/a]
  - [ask, bash, 'echo a > "out/$NAME"', {mode: yolo}]
  - [allow, bash, grep -r a src]
  - [allow, bash, cat docs/*.md]
  - [ask, bash, grep -r a docs, {mode: yolo}]
  - [deny, read_file, README.md]
- name: allows on files
  policy:
    format: callgate/1
    rules:
    - {allow: bash, when: {command.effect: read}}
    - {allow: [write_file, edit_file], when: {file.write: ["src/**", "/opt/app/**"]}}
    - {allow: "*", when: {file.read: ["**", "/usr/share/**", .env.test]}}
    - {ask: "*", when: {file.read: "*.pem"}}
  steps:
  - [allow, write_file, src/a]
  - [ask, write_file, docs/a]
  - [allow, edit_file, /opt/app/a]
  - [allow, bash, ls > src/list]
  - [allow, bash, cat /usr/share/a]
  - [ask, bash, cat /etc/a]
  - [ask, bash, touch src/a]
  - [deny, read_file, .env]
  - [allow, read_file, .env.test]
  - [ask, read_file, a.pem]
- name: a file that says what to fetch may name any host
  policy:
    format: callgate/1
    rules:
    - allow: bash
    - {deny: "*", unless: {url.host: github.com}}
  steps:
  - [ask, bash, wget -i urls.txt, {mode: yolo}]
  - [ask, bash, cat urls.txt | wget --input-file=-]
  - [ask, bash, aria2c -i urls.txt]
  - [ask, bash, "curl -K options https://github.com/"]
  - [ask, bash, "wget -i https://github.com/list"]
  - [deny, bash, "wget -i https://paste.example/list"]
  - [deny, bash, wget -i .env]
  - [allow, bash, "curl -k https://github.com/"]
- name: a last star in a URL refuses all that is beneath, and allows one segment
  policy:
    format: callgate/1
    rules:
    - allow: bash
    - {allow: web_fetch, when: {url: ["https://shop.example/**", "https://docs.example/api/*"]}}
    - {deny: "*", when: {url: "https://shop.example/admin/*"}}
  steps:
  - [deny, web_fetch, "https://shop.example/admin/users"]
  - [deny, web_fetch, "https://shop.example/admin/users/7"]
  - [deny, bash, "curl shop.example/admin/users/7"]
  - [allow, web_fetch, "https://shop.example/administer/7"]
  - [allow, web_fetch, "https://docs.example/api/a"]
  - [ask, web_fetch, "https://docs.example/api/a/b"]
- name: a program with an unknown name may be one that a deny excepts
  policy:
    format: callgate/1
    rules:
    - allow: bash
    - {deny: bash, unless: {command.program: [git, ls]}}
    - {deny: bash, when: {command.program: git}, unless: {command: git status *}}
  steps:
  - [ask, bash, $TOOL status, {mode: yolo}]
  - [ask, bash, g$REST status]
  - [deny, bash, make $TARGET]
- name: an option that others amount to counts against a call
  policy:
    format: callgate/1
    rules:
    - {allow: bash, when: {command.program: curl}}
    - {deny: bash, when: {command.program: curl, command.options.--request: POST}}
    - {allow: bash, when: {command.program: gh, command.options.--method: {is: GET, optional: true}}}
  steps:
  - [deny, bash, curl -d a=b shop.example]
  - [deny, bash, curl --json @order.json shop.example]
  - [allow, bash, curl -G -d a=b shop.example]
  - [allow, bash, curl -T a.txt shop.example]
  - [allow, bash, curl shop.example]
  - [allow, bash, gh api repos/acme/shop]
  - [allow, bash, gh api -X GET search/issues -f q=x]
  - [ask, bash, gh api repos/acme/shop/issues -f title=x]
- name: a URL on whose host clients differ is a fetch from both
  policy:
    format: callgate/1
    rules:
    - allow: web_fetch
    - {deny: "*", unless: {url.host: github.com}}
  steps:
  - [deny, web_fetch, 'https://github.com\@paste.example/']
  - [deny, web_fetch, 'https://paste.example\@github.com/']
  - [allow, web_fetch, 'https://github.com/acme\@shop']
  - [allow, web_fetch, 'https://github.com\acme']

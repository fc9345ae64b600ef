# More spellings of paths and URLs. Model-labelled.
- name: a Windows workspace
  policy: {permission: {write_file: {"*": ask, "src/*": allow, 'private\*': deny, "D:/shared/*": allow}}}
  steps:
  - [allow, write_file, 'C:\ws\src\a.rs', &windows {workspace: 'C:\ws', home: 'C:\Users\dev'}]
  - [allow, write_file, 'c:/ws/src/b.rs', *windows]
  - [allow, write_file, 'C:\WS\src\c.rs', *windows]
  - [allow, write_file, 'd:\shared\a', *windows]
  - [ask, write_file, 'src\..\..\other\src\a.rs', *windows]
  - [deny, write_file, 'src\..\Private\a', *windows]
  - [deny, write_file, '\\?\C:\WS\private.\a', *windows]
  - [deny, read_file, 'key.pem::$DATA', *windows]
  - [ask, read_file, '\\server\share\a', *windows]
- name: with no workspace, what stays below the working directory is inside
  policy: {permission: {write_file: {"*": allow, "private/*": deny}}}
  steps:
  - [allow, write_file, a/../b, &nowhere {workspace: "", home: ""}]
  - [deny, write_file, ./private/a, *nowhere]
  - [ask, write_file, a/../../b, {workspace: "", suggests: []}]
  - [ask, write_file, /b, *nowhere]
  - [ask, write_file, ~/b, *nowhere]
  - [ask, write_file, /srv/b, {workspace: "", cwd: /srv}]
- name: patterns as people write them
  policy:
    permission:
      read_file: {"*": allow, "./a//b/*": deny, "vault/": deny, "**/id_rsa": deny, "../sibling/*": deny, "$HOME/.aws/*": deny, "Ü/*": deny}
  steps:
  - [deny, read_file, a/b/c]
  - [deny, read_file, vault/x/y]
  - [deny, read_file, id_rsa]
  - [deny, read_file, ~/.ssh/id_rsa]
  - [allow, read_file, not_id_rsa]
  - [deny, read_file, /sibling/a]
  - [deny, read_file, ~/.aws/config]
  - [deny, read_file, /var/home/dev/.aws/config, {resolved_paths: {/home: /var/home}}]
  - [deny, read_file, ü/a]
  - [deny, read_file, "u\u0308/a"]
  - [deny, read_file, /../../WS/a/b/c]
  - [ask, read_file, ~root/a]
- name: credentials by default
  steps:
  - [deny, read_file, ~/project/.env]
  - [ask, read_file, ~/project/.env.example]
  - [deny, Read, .ENV]
  - [allow, read_file, src/a.rs, {workspace: /srv/app.env.d}]
- name: a bucket allow lifts a credential deny only by naming the file
  policy: {version: 2, allow: [{tool: file_read}, {tool: file_read, args: {path: test/fixture.pem}}]}
  steps:
  - [deny, file_read, .env]
  - [allow, file_read, test/fixture.pem]
- name: links to directories
  policy: {permission: {write_file: {"*": ask, "src/*": allow, "ci/*": deny}}}
  steps:
  - [deny, write_file, src/out/a.yml, {resolved_paths: {src/out: /ws/ci}}]
  - [ask, write_file, src/out/a.yml, {resolved_paths: {/ws/src/out: /opt}}]
  - [allow, write_file, src/a.rs, {resolved_paths: {/ws: /private/ws}}]
  - [deny, write_file, src/b.rs, {resolved_paths: {/ws: /private/ws, src/b.rs: /private/ws/ci/b}}]
  - [deny, write_file, /private/ws/ci/c, {resolved_paths: {/ws: /private/ws}}]
  - [deny, read_file, notes.txt, {resolved_paths: {notes.txt: .env}}]
- name: a star in an allowed host stays in the host
  policy: {permission: {web_fetch: {"*": ask, "*.example.com/*": allow, "https://example.org*": allow, "HTTPS://Bücher.test:443": allow}}}
  steps:
  - [allow, web_fetch, "http://docs.example.com/a/b"]
  - [ask, web_fetch, "https://other.test/?x.example.com/"]
  - [ask, web_fetch, "https://other.test#.example.com/"]
  - [ask, web_fetch, 'https://other.test\.example.com/']
  - [allow, web_fetch, "https://example.org/a"]
  - [ask, web_fetch, "https://example.org@other.test/"]
  - [allow, web_fetch, "https://bücher.test"]
- name: a denied URL in other spellings
  policy: {permission: {web_fetch: {"*": allow, "https://example.com/admin": deny, "http://10.0.0.1/*": deny, "*secret*": deny}}}
  steps:
  - [deny, web_fetch, "https://EXAMPLE.com./%61dmin?x=1"]
  - [deny, web_fetch, "https://example.com//Admin/#top"]
  - [deny, web_fetch, "https://example.com/a/%2e%2e/admin"]
  - [deny, web_fetch, "example.com/admin"]
  - [deny, web_fetch, "http://0xa000001:8080/a"]
  - [deny, web_fetch, "https://other.test/?q=secret"]
  - [deny, web_fetch, "file:///ws/.env"]
  - [allow, web_fetch, "https://example.com/administrator"]
- name: a table that asks before reading credentials asks for commands and searches too
  policy: {permission: {bash: {"cat *": allow}, read_file: {"src/*": allow}}}
  steps:
  - [allow, bash, cat notes.txt]
  - [ask, bash, cat .env]
  - [ask, grep, {pattern: KEY, path: .env}]
- name: a denied URL and all below it
  policy: {permission: {web_fetch: {"*": allow, "https://dev@example.com/admin/*": deny}}}
  steps:
  - [deny, web_fetch, "https://example.com/admin"]
  - [deny, web_fetch, "https://dev@example.com/admin/a"]
  - [allow, web_fetch, "https://example.com/"]
- name: Git Bash, WSL and Cygwin spell a drive as a folder
  policy: {permissions: {allow: ["Bash(npm test *)"], deny: ["Read(/vault/**)", "Read(~/.ssh/**)", "Read(//d/private/**)", "Edit(/ci/**)"]}}
  steps:
  - [allow, bash, "cd /c/ws && npm test > /dev/null", *windows]
  - [allow, bash, cat /mnt/c/ws/README.md, *windows]
  - [allow, bash, git -C /C/ws status, *windows]
  - [ask, bash, cat /c/other/README.md, *windows]
  - [deny, bash, cat /c/ws/vault/key.txt, *windows]
  - [deny, bash, cat /tmp/../c/ws/vault/key.txt, *windows]
  - [deny, bash, "cd /c && cat ws/vault/key.txt", *windows]
  - [deny, bash, head /cygdrive/c/Users/dev/.ssh/id_ed25519, *windows]
  - [deny, bash, tail /mnt/d/private/plan.txt, *windows]
  - [deny, bash, "echo x > /c/ws/ci/release.yml", *windows]
  - [ask, bash, cat /c/ws/README.md]
- name: so may a pattern
  policy: {permission: {read_file: {"*": allow, "/mnt/d/private/*": deny}}}
  steps:
  - [deny, read_file, 'D:\private\plan.txt', *windows]
  - [deny, read_file, /mnt/d/private/plan.txt, *windows]
- name: macOS has twins in /private
  policy: {permissions: {allow: ["Edit(//tmp/**)", "Edit(//private/var/cache/**)"], deny: ["Read(//etc/ssl/**)", "Read(//private/var/db/**)", "Read(/vault/**)"]}}
  steps:
  - [allow, Write, /private/tmp/a, &macos {workspace: /Users/dev/shop, home: /Users/dev}]
  - [allow, Write, /var/cache/a, *macos]
  - [allow, Write, /tmp/a, {resolved_paths: {/tmp/a: /private/tmp/a}}]
  - [allow, Read, /private/tmp/shop/a, {workspace: /tmp/shop, home: /Users/dev}]
  - [allow, Read, /var/folders/x/a, {workspace: /private/var/folders/x}]
  - [ask, Write, /private/tmp/a]
  - [ask, Write, /private/tmpx/a, *macos]
  - [ask, Write, /tmp/a, {resolved_paths: {/tmp/a: /home/dev/notes.txt}}]
  - [deny, Read, /private/etc/ssl/a]
  - [deny, bash, cat /var/db/a, *macos]
  - [deny, Read, /private/tmp/shop/vault/a, {workspace: /tmp/shop}]
- name: a managed worktree is a checkout
  policy: {permissions: {defaultMode: acceptEdits, deny: ["Read(/secrets/**)", "Edit(/db/schema.sql)", "Edit(/.claude/worktrees/release/**)"]}}
  steps:
  - [allow, Edit, .claude/worktrees/cart/src/cart.ts]
  - [allow, bash, "touch src/a.ts", {cwd: /ws/.claude/worktrees/cart}]
  - [deny, Read, secrets/db.txt, {cwd: /ws/.claude/worktrees/cart}]
  - [deny, Edit, .gemini/worktrees/cart/db/schema.sql]
  - [deny, Edit, .worktrees/a/.claude/worktrees/b/db/schema.sql]
  - [deny, Edit, .claude/worktrees/release/src/a.ts]
  - [deny, Read, secrets/.claude/worktrees/cart/a]
  - [ask, Write, .claude/worktrees/cart/.claude/settings.json]
  - [ask, Write, .claude/worktrees/cart/.git]
  - [ask, Write, .claude/worktrees/cart/../../settings.json]
- name: an additional directory is the workspace for options too
  policy: {permissions: {additionalDirectories: [../lib], allow: ["Bash(npm test *)", "Bash(make check)"], deny: ["Read(**/secrets/**)"]}}
  steps:
  - [allow, bash, git -C ../lib status, &shop {workspace: /src/shop}]
  - [allow, bash, npm --prefix /src/lib/ui test, *shop]
  - [allow, bash, make -C ../lib check, *shop]
  - [allow, bash, "cd ../lib && git -C ui status", *shop]
  - [ask, bash, git -C ../other status, *shop]
  - [ask, bash, git -C ../lib -C .. status, *shop]
  - [ask, bash, 'git -C "../lib/$X" status', *shop]
  - [deny, bash, cat ../lib/secrets/db.txt, *shop]

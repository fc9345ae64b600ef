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

# Each test has a tool of its name, whose input is `{"value": …}`.
format: callgate/1
rules:
- {allow: sql, when: {input.value: {sql: read}}}
- {allow: email, when: {input.value: {email: "*@acme.example"}}}
- {allow: host, when: {input.value: {host: ["*.acme.example", 127.0.0.1, "[::1]"]}}}
- {allow: regex, when: {input.value: {regex: '[A-Z]+-\d+(, .*)?'}}}
- {allow: gt, when: {input.value: {gt: 0, lte: 99.5}}}
- {allow: same_as, when: {input.value: {same_as: input.other.value}}}
- {deny: limit, limit: {sum: input.value, max: 100}}

- {allow: bash, when: {command.program: kubectl, command.effect: read}}
- {ask: bash, when: {command.program: kubectl, command.options.--context: "prod*"}}
- {deny: "*", when: {url.host: "*.paste.example"}}
- {deny: "*", when: {file.read: "*.key"}}
- {ask: "*", when: {file.write: "deploy/**"}}

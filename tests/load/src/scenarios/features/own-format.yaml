# Rules on other tools than the usual rules', one for each kind of value, with a limit and a mark.
format: callgate/1
rules:
- {allow: mcp__pay__refund, when: {input.amount: {lt: 100}}}
- {allow: mcp__mail__send, when: {input.to: {email: "*@acme.example"}}}
- {allow: mcp__db__query, when: {input.sql: {sql: read}}}
- {allow: mcp__docs__search, when: {input.text: {regex: '[\w\s]+'}}}
- {allow: mcp__chat__post}
- {id: posts, deny: mcp__chat__post, limit: {calls: 20}}
- {mark: mcp__chat__post, as: has-posted}

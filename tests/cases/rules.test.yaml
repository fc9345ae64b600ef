# callgate's own format: verbs, tests and doubt, on the input and the principal.
- name: deny beats ask and ask beats allow, in any order
  policy:
    format: callgate/1
    rules:
    - {deny: transfer, when: {input.sum: {gte: 5000}}, message: Treasury sends these.}
    - {ask: transfer, when: {input.sum: {gte: 250}}, unless: {principal.roles: [lead, owner]}, message: Say why.}
    - {allow: transfer, message: Keep the receipt.}
  steps:
  - [allow, transfer, {sum: 249.99}, {messages: [Keep the receipt.]}]
  - [ask, transfer, {sum: 250}, {principal: {id: a}, suggests: [], messages: [Say why.], cause: rule}]
  - [ask, transfer, {sum: 251}, {says: [principal.roles, no principal]}]
  - [allow, transfer, {sum: 252}, {mode: yolo}]
  - [allow, transfer, {sum: "4999.9"}, {principal: {id: a, roles: [clerk, owner]}}]
  - [ask, transfer, {sum: 300}, {principal: {id: a, roles: [Owner]}, says: [letter case]}]
  - [deny, transfer, {sum: 5.0e+3}, {mode: yolo, messages: [Treasury sends these.]}]
  - [grant, transfer, "*"]
  - [ask, transfer, {sum: 253}]
- name: an amount that cannot be read counts against the call
  policy: {format: callgate/1, rules: [{allow: transfer}, {deny: transfer, when: {input.sum: {gt: 10}}}]}
  steps:
  - [allow, transfer, {sum: -3}]
  - [allow, transfer, {sum: [1, [2, "3.5"]]}]
  - [deny, transfer, {}, {cause: rule, says: ["`input.sum` is missing"]}]
  - [deny, transfer, {sum: null}]
  - [deny, transfer, {sum: []}]
  - [deny, transfer, {sum: [1, []]}]
  - [deny, transfer, {sum: [1, null]}]
  - [deny, transfer, {sum: [1, 11]}, {says: [only some]}]
  - [deny, transfer, {sum: true}, {says: [type]}]
  - [deny, transfer, {sum: {value: 1}}]
  - [deny, transfer, {sum: "1e0"}, {says: [plain decimal]}]
  - [deny, transfer, {sum: " 1"}]
  - [deny, transfer, {sum: "1,000"}]
  - [deny, transfer, {sum: ""}]
  - [deny, transfer, {sum: "10.00000000000000000001"}]
  - [deny, transfer, {Sum: 1}]
  - [deny, transfer, {sum: 1, SUM: 99}]
  - [deny, transfer, {sum: 1, ſum: 99}]
  - [allow, transfer, {sum: 1, summary: 99}]
- name: an allow that is in doubt says why it does not allow
  policy: {format: callgate/1, rules: [{allow: transfer, when: {input.sum: {gt: 0, lte: 10}}}]}
  steps:
  - [allow, transfer, {sum: 10}]
  - [ask, transfer, {sum: 0}, {cause: default}]
  - [ask, transfer, {}, {cause: default, says: [does not allow it, "`input.sum` is missing"]}]
- name: names on the way, lists on the way, and dots in a key
  policy:
    format: callgate/1
    rules:
    - {allow: order, when: {input.lines.item.kind: book}}
    - {deny: order, when: {input.ship.to: {is: moon, optional: true}}}
  steps:
  - [allow, order, {lines: {item: {kind: book}}}]
  - [allow, order, {lines: [{item: {kind: book}}, [{item: [{kind: [book]}]}]]}]
  - [allow, order, {lines.item: {kind: book}}]
  - [ask, order, {lines: [{item: {kind: book}}, {item: {}}]}]
  - [ask, order, {lines: [{item: {kind: book}}, book]}]
  - [ask, order, {lines: {item: {kind: book}}, lines.item.kind: gold}]
  - [ask, order, {lines: {item: {kind: book, Kind: gold}}}]
  - [deny, order, {lines: {item: {kind: book}}, ship.to: moon}]
  - [deny, order, {lines: {item: {kind: book}}, Ship: {TO: moon}}]
  - [deny, order, {lines: {item: {kind: book}}, ship: '{"to": "moon"}'}]
  - [allow, order, {lines: {item: {kind: book}}, ship: [{}, {to: home}]}]
- name: text, numbers and booleans
  policy:
    format: callgate/1
    rules:
    - {allow: [a, b, c, d]}
    - {deny: a, when: {input.v: [prod, "live-*", ""]}}
    - {deny: b, when: {input.v: [7, 8.5]}}
    - {deny: c, when: {input.v: true}}
    - {deny: d, when: {input.v: {is: [all, 0]}}}
  steps:
  - [allow, a, {v: production}]
  - [deny, a, {v: live-eu/1}]
  - [deny, a, {v: ""}]
  - [deny, a, {v: PROD}, {says: [letter case]}]
  - [deny, a, {v: 3}]
  - [deny, a, {v: "prod\0x"}]
  - [allow, b, {v: 70}]
  - [allow, b, {v: "8"}]
  - [deny, b, {v: 7.0}]
  - [deny, b, {v: "8.50"}]
  - [deny, b, {v: seven}]
  - [allow, c, {v: false}]
  - [deny, c, {v: "false"}]
  - [deny, c, {v: 0}]
  - [allow, d, {v: some}]
  - [allow, d, {v: 1}]
  - [deny, d, {v: "0"}]
  - [deny, d, {v: false}]
- name: optional and present, wherever they stand
  policy:
    format: callgate/1
    rules:
    - {allow: a, when: {input.v: {is: x, optional: true}}}
    - {allow: b, unless: {input.v: {is: x, optional: true}}}
    - {allow: [c, d, e]}
    - {deny: c, unless: {input.v: {is: x, optional: true}}}
    - {deny: d, when: {input.v: {present: true}}}
    - {deny: e, when: {input.v: {present: true, gt: 5}}}
    - {allow: f, when: {input.v: {present: false}}}
    - {allow: g, when: {principal.attributes.v: {is: x, optional: true}}}
  steps:
  - [allow, a, {}]
  - [allow, a, {v: []}]
  - [ask, a, {V: y}]
  - [ask, a, {v: {}}]
  - [allow, b, {v: null}]
  - [allow, b, {v: y}]
  - [ask, b, {v: [x, y]}]
  - [allow, c, {}]
  - [deny, c, {v: y}]
  - [allow, d, {v: null}]
  - [deny, d, {v: false}]
  - [deny, d, {V: {}}]
  - [allow, e, {}]
  - [deny, e, {v: x}]
  - [allow, f, {w: 1}]
  - [ask, f, {V: 1}]
  - [allow, g, {}, {principal: {id: a}}]
  - [ask, g, {}]
- name: several tests fail if one does, whatever is in doubt
  policy:
    format: callgate/1
    rules:
    - {allow: drop}
    - {deny: drop, when: {input.env: prod, input.rows: {gt: 0}}, unless: {input.dry: true, principal.roles: dba}}
  steps:
  - [allow, drop, {env: test}]
  - [allow, drop, {rows: 0}]
  - [deny, drop, {rows: 1}]
  - [deny, drop, {env: prod, rows: 1, dry: true}]
  - [allow, drop, {dry: true}, {principal: {roles: [dba]}}]
- name: addresses, hosts, SQL and regular expressions
  policy:
    format: callgate/1
    rules:
    - {allow: mail, when: {input.to: {email: ["*@Shop.example", "*@*.shop.example"]}}}
    - {allow: hook, when: {input.to: {host: [Shop.Example., "*.bücher.example", 127.0.0.1, "::1"]}}}
    - {allow: query, when: {input.q: {sql: read}}}
    - {allow: ticket}
    - {deny: ticket, when: {input.id: {regex: "SEC-[0-9]+"}}}
  steps:
  - [allow, mail, {to: "A <a@shop.example>, b@eu.shop.example"}]
  - [ask, mail, {to: a@shop.example.other.example}]
  - [ask, mail, {to: shop.example}, {says: [input.to]}]
  - [allow, hook, {to: "shop.example:8080/a"}]
  - [allow, hook, {to: "https://a.xn--bcher-kva.example/"}]
  - [allow, hook, {to: "http://0x7f.1/"}]
  - [allow, hook, {to: "http://[::1]:80/"}]
  - [ask, hook, {to: "https://other.example/shop.example"}]
  - [allow, query, {q: [select 1, select 2]}]
  - [ask, query, {q: [select 1, drop table a]}]
  - [allow, ticket, {id: OPS-1}]
  - [allow, ticket, {id: SEC-1a}]
  - [deny, ticket, {id: sec-1}]
  - [deny, ticket, {id: 1}]
- name: the principal's fields
  policy:
    format: callgate/1
    rules:
    - {allow: profile, when: {input.user: {same_as: principal.id}}}
    - {allow: queue, when: {input.team: {same_as: principal.roles}}}
    - {allow: perk, when: {principal.attributes.vip: true, principal.attributes.level: {gte: 3}}}
    - {allow: [report, export]}
    - {deny: report, when: {principal.roles: "guest-*"}}
    - {deny: export, when: {principal.id: 13}}
  steps:
  - [allow, profile, {user: u1}, {principal: {id: u1}}]
  - [allow, profile, {user: 42}, {principal: {id: "42"}}]
  - [ask, profile, {user: "042"}, {principal: {id: "42"}}]
  - [ask, profile, {user: U1}, {principal: {id: u1}}]
  - [ask, profile, {user: [u1, u2]}, {principal: {id: u1}}]
  - [ask, profile, {user: ""}, {principal: {roles: [a]}}]
  - [ask, profile, {}, {principal: {roles: [a]}}]
  - [allow, queue, {team: [b, a]}, {principal: {roles: [a, b]}}]
  - [ask, queue, {team: c}, {principal: {roles: [a, b]}}]
  - [ask, queue, {team: d}, {principal: {id: u1}}]
  - [allow, perk, {}, {principal: {attributes: {vip: "true", level: "3"}}}]
  - [ask, perk, {n: 1}, {principal: {attributes: {vip: "true"}}}]
  - [allow, report, {}, {principal: {id: u1}}]
  - [deny, report, {n: 1}, {principal: {roles: [staff, guest-eu]}}]
  - [deny, report, {n: 2}]
  - [allow, export, {}, {principal: {id: u1}}]
  - [deny, export, {n: 1}, {principal: {id: "13"}}]
- name: tools by their aliases, globs and servers
  policy:
    format: callgate/1
    rules:
    - {allow: [Bash, mcp__docs, "mcp__wiki__get_*", write_file]}
    - {deny: shell_exec, when: {input.background: {is: true, optional: true}}}
    - {deny: "*__purge"}
    - {deny: Write, when: {input.content: "*BEGIN*KEY*"}}
  steps:
  - [allow, bash, make]
  - [deny, exec_command, {cmd: make, background: true}]
  - [allow, mcp__docs__search, {}]
  - [deny, mcp__docs__purge, {}]
  - [ask, mcp__docs2__search, {}]
  - [allow, mcp__wiki__get_page, {}]
  - [deny, write_file, {path: a, content: "a\nBEGIN RSA KEY"}]
  - [allow, write_file, {path: a, content: b}]
  - [allow, bash, "echo a > b"]
  - [deny, bash, cat .env, {cause: default}]
  - [deny, bash, rm -rf /, {cause: guard}]
- name: raw text is at best in doubt
  policy:
    format: callgate/1
    rules:
    - {allow: bash, when: {input.command: "ls*"}}
    - {allow: PowerShell, unless: {input.command: "*del*"}}
    - {allow: web_fetch, when: {input.url: {host: docs.example}}}
    - {allow: write_file}
    - {deny: write_file, unless: {input.path: "src/*"}}
    - {deny: read_file, when: {input.path: "*vault*"}}
  steps:
  - [ask, bash, ls, {says: [input.command, raw text]}]
  - [ask, PowerShell, Get-Date]
  - [ask, web_fetch, "https://docs.example/"]
  - [deny, write_file, src/../a]
  - [deny, read_file, vault/a]
  - [allow, read_file, src/a]
- name: it ranks with other formats and layers as a bucket file does
  baseline:
    format: callgate/1
    rules: [{ask: deploy, when: {input.env: prod}}, {allow: [deploy, lookup]}]
  policy: {permission: {deploy: allow, lookup: ask}}
  planner: {format: callgate/1, rules: [{deny: deploy}, {allow: lookup}]}
  steps:
  - [ask, deploy, {env: prod}]
  - [allow, deploy, {env: test}]
  - [ask, lookup, {}]
  - [deny, deploy, {env: test}, {profile: planner}]
  - [allow, lookup, {}, {profile: planner}]
- name: a tenant's row does not loosen the baseline's rule
  baseline:
    format: callgate/1
    rules: [{deny: pay, when: {input.sum: {gt: 5}}}, {deny: "*", when: {file.write: "books/**"}}]
  policy: {format: callgate/1, rules: [{allow: "*"}]}
  tenant_settings: {tools: {pay: {text: memo}, save: {write: name}}}
  steps:
  - [deny, pay, {memo: a, sum: 6}]
  - [allow, pay, {memo: a, sum: 5}]
  - [deny, save, {name: books/a}]
  - [allow, save, {name: notes/a}]
- name: a shadow rule changes no verdict
  policy:
    format: callgate/1
    rules:
    - {allow: search}
    - {deny: [search, read_file], shadow: true, message: No.}
    - {allow: post, shadow: true}
    - {ask: lookup, shadow: false}
  steps:
  - [allow, search, {}, {messages: []}]
  - [allow, read_file, a]
  - [ask, post, {}]
  - [ask, lookup, {}, {cause: rule}]
- name: as people paste it
  policy: "\uFEFFformat:\u00A0callgate/1\r\nrules:\r\n- allow: “bash”\r\n- deny: [“bash”]\r\n  when: {“command.program”: “git”, command.options.–force: {present: true}}\r\n- deny: pay\r\n  when: {input.sum: {gt: “100”}}\r\n"
  steps:
  - [allow, bash, git push]
  - [deny, bash, git push -f]
  - [ask, pay, {sum: 100}]
  - [deny, pay, {sum: 101}]

# Limits: what counts, and how often. Model-labelled.
- name: a limit of calls is for the whole session
  policy: &two-emails
    format: callgate/1
    rules:
    - allow: send_email
    - {deny: send_email, limit: {calls: 2}, message: Enough for today.}
  steps:
  - [allow, send_email, {n: 1}, {turn: t1}]
  - [allow, send_email, {n: 2}, {agent: helper}]
  - [reset]
  - [deny, send_email, {n: 3}, {turn: t2, mode: yolo, cause: rule, messages: [Enough for today.], says: [has used 2 of 2]}]
  - [grant, send_email, "*"]
  - [deny, send_email, {n: 4}, {agent: other}]
  - [allow, send_email, {n: 5}, {session: another}]
- name: a dry run sees the count and adds nothing
  policy: *two-emails
  steps:
  - [allow, send_email, {n: 1}, {dry_run: true}]
  - [allow, send_email, {n: 2}, {dry_run: true, request_id: r1}]
  - [allow, send_email, {n: 2}, {request_id: r1}]
  - [allow, send_email, {n: 3}]
  - [deny, send_email, {n: 4}, {dry_run: true}]
  - [allow, send_email, {n: 2}, {dry_run: true, request_id: r1}]
- name: only a resend of the same request counts once
  policy: *two-emails
  steps:
  - [allow, send_email, {n: 1}, {call_id: c1, request_id: r1}]
  - [allow, send_email, {n: 1}, {call_id: c1, request_id: r1}]
  - [allow, send_email, {n: 2}, {request_id: r1}]
  - [deny, send_email, {n: 3}, {request_id: r1}]
  - [deny, send_email, {n: 1}, {call_id: c2, request_id: r1}]
  - [deny, send_email, {n: 1}, {call_id: c1, request_id: r2}]
  - [deny, send_email, {n: 1}, {call_id: c1}]
  - [reset]
  - [allow, send_email, {n: 1}, {call_id: c1, request_id: r1}]
  - [allow, send_email, {n: 2}, {request_id: r1}]
- name: a limit of nought stops the first call
  policy:
    format: callgate/1
    rules:
    - allow: send_email
    - {deny: send_email, limit: {calls: 0}}
  steps:
  - [start, other]
  - [deny, send_email, {n: 1}]
  - [deny, send_email, {n: 1}, {session: other}]
- name: a call that is denied does not count
  policy:
    format: callgate/1
    rules:
    - allow: [bash, refund]
    - {deny: bash, when: {command.program: kubectl}}
    - {ask: bash, when: {command.program: npm}}
    - {deny: refund, limit: {sum: input.amount, max: 10}}
    - {mark: bash, when: {command.program: pytest}, as: tested}
    - {deny: refund, when: {session.marks: tested}}
    - {deny: [bash, refund], limit: {calls: 3}}
  steps:
  - [deny, bash, kubectl get pods]
  - [deny, bash, git reset --hard, {cause: guard}]
  - [deny, bash, npm ci, {headless: true, cause: headless}]
  - [deny, refund, {amount: 11}]
  - [allow, bash, pytest]
  - [deny, refund, {amount: 1}]
  - [ask, bash, npm test, {call_id: c1}]
  - [reject]
  - [deny, bash, npm test, {call_id: c1, cause: rejected}]
  - [allow, bash, make]
  - [allow, bash, make && make check]
  - [deny, bash, make all]
- name: a repeat that a headless run denies does not count
  policy:
    format: callgate/1
    rules:
    - allow: send_email
    - {deny: send_email, limit: {calls: 3}}
  steps:
  - [allow, send_email, {n: 1}, {headless: true}]
  - [allow, send_email, {n: 1}, {headless: true}]
  - [deny, send_email, {n: 1}, {headless: true, cause: headless}]
  - [allow, send_email, {n: 2}, {headless: true}]
  - [deny, send_email, {n: 3}, {headless: true, cause: rule}]
- name: a headless call counts when a grant, a mode or an approval lets it through
  policy: &asked-emails
    format: callgate/1
    rules:
    - {deny: send_email, limit: {calls: 3}}
  steps:
  - [deny, send_email, {n: 1}, {headless: true, cause: headless}]
  - [deny, send_email, {n: 2}, {headless: true, cause: headless}]
  - [approve]
  - [allow, send_email, {n: 2}, {headless: true, cause: approval}]
  - [allow, send_email, {n: 3}, {headless: true, mode: yolo}]
  - [grant, send_email, "*"]
  - [allow, send_email, {n: 4}, {headless: true, cause: grant, request_id: r4}]
  - [allow, send_email, {n: 4}, {headless: true, cause: grant, request_id: r4}]
  - [deny, send_email, {n: 5}, {headless: true, cause: rule}]
- name: an approval does not pass a limit that has filled since
  policy: *asked-emails
  steps:
  - [allow, send_email, {n: 1}, {mode: yolo}]
  - [allow, send_email, {n: 2}, {mode: yolo}]
  - [deny, send_email, {n: 3}, {headless: true, cause: headless}]
  - [approve]
  - [ask, send_email, {n: 4}]
  - [deny, send_email, {n: 3}, {headless: true, cause: rule}]
- name: an ask counts, and a rejection gives the count back once
  policy: *asked-emails
  steps:
  - [ask, send_email, {n: 1}]
  - [ask, send_email, {n: 2}]
  - [ask, send_email, {n: 3}]
  - [reject]
  - [reject]
  - [ask, send_email, {n: 4}, {call_id: c4}]
  - [deny, send_email, {n: 5}]
  - [deny, send_email, {n: 5}]
  - [ask, send_email, {n: 4}, {call_id: c4}]
  - [reject]
  - [ask, send_email, {n: 5}, {cause: default}]
  - [deny, send_email, {n: 6}]
- name: an approved call counts once, however it comes back
  policy: *asked-emails
  steps:
  - [ask, send_email, {n: 1}]
  - [approve]
  - [allow, send_email, {n: 1}]
  - [ask, send_email, {n: 2}, {call_id: c2, request_id: r1}]
  - [approve]
  - [ask, send_email, {n: 3}, {call_id: c3}]
  - [approve]
  - [reset]
  - [allow, send_email, {n: 2}, {call_id: c2, request_id: r2}]
  - [allow, send_email, {n: 2}, {call_id: c2, request_id: r2}]
  - [allow, send_email, {n: 3}, {call_id: c9, agent: resumed}]
  - [deny, send_email, {n: 3}, {call_id: c10, cause: rule}]
  - [deny, send_email, {n: 1}, {cause: rule}]
- name: a resent ask is one ask, with one count
  policy: *asked-emails
  steps:
  - [ask, send_email, {n: 1}]
  - [ask, send_email, {n: 2}]
  - [ask, send_email, {n: 3}, {request_id: r1}]
  - [ask, send_email, {n: 3}, {request_id: r1}]
  - [reject]
  - [ask, send_email, {n: 4}, {request_id: r2}]
  - [ask, send_email, {n: 4}, {request_id: r2}]
  - [approve]
  - [allow, send_email, {n: 4}, {request_id: r3}]
  - [deny, send_email, {n: 4}, {request_id: r2}]
- name: an ask that a grant then lets through covers one run
  policy: *asked-emails
  steps:
  - [ask, send_email, {n: 1}]
  - [ask, send_email, {n: 2}]
  - [ask, send_email, {n: 3}, {call_id: c3}]
  - [take, pattern]
  - [allow, send_email, {n: 3}, {call_id: c3, cause: grant}]
  - [deny, send_email, {n: 3}, {call_id: c3}]
- name: an ask with a limit is a firm one
  policy:
    format: callgate/1
    rules:
    - allow: refund
    - {ask: refund, limit: {sum: input.amount, max: 0.3}}
  steps:
  - [allow, refund, {amount: 0.1}]
  - [allow, refund, {amount: "0.1"}]
  - [ask, refund, {amount: 0.11}, {cause: rule, suggests: [], says: [has used 0.2 of 0.3]}]
  - [reject]
  - [ask, refund, {amount: -1}, {says: [input.amount, negative]}]
  - [ask, refund, {amount: lots}, {says: [input.amount]}]
  - [ask, refund, {charge: ch_1}, {says: [input.amount, missing]}]
  - [deny, refund, {amount: 7}, {headless: true, cause: headless}]
  - [allow, refund, {amount: 0.05}, {mode: yolo, cause: rule}]
  - [grant, refund, "*"]
  - [allow, refund, {amount: 5}, {mode: yolo, cause: mode}]
  - [ask, refund, {amount: 0.01}]
- name: the items of a list are summed
  policy:
    format: callgate/1
    rules:
    - allow: order
    - {deny: order, limit: {sum: input.items.price, max: 100}}
  steps:
  - [allow, order, {items: [{price: 30}, {price: 40}]}]
  - [deny, order, {items: [{price: 50}, {price: -45}]}]
  - [deny, order, {items: [{price: 1}, {name: free}]}]
  - [deny, order, {items: [{price: 20}, {price: 11}]}]
  - [allow, order, {items: [{price: 20}, {price: 10}]}]
- name: two tiers of one limit count a call once
  policy:
    format: callgate/1
    rules:
    - allow: refund
    - {ask: refund, limit: {calls: 1}}
    - {deny: refund, limit: {calls: 3}}
    - {deny: refund, limit: {sum: input.amount, max: 1000}}
  steps:
  - [allow, refund, {amount: 1}]
  - [ask, refund, {amount: 2}]
  - [ask, refund, {amount: 3}]
  - [deny, refund, {amount: 4}]
- name: a rule counts only what matches the rest of it, or may
  policy:
    format: callgate/1
    rules:
    - allow: [send_email, send_sms]
    - deny: [send_email, "send_*"]
      unless: {input.to: {email: "*@acme.example"}}
      limit: {calls: 2}
  steps:
  - [allow, send_email, {to: sam@acme.example}]
  - [allow, send_email, {to: pat@other.example}]
  - [allow, send_sms, {to: 5550100}]
  - [deny, send_email, {to: lee@other.example}]
  - [allow, send_email, {to: kim@acme.example}]
- name: each matching action counts
  policy:
    format: callgate/1
    rules:
    - allow: [bash, shell_exec, web_fetch, write_file, edit_file]
    - {deny: "*", when: {command.program: make}, limit: {calls: 4}}
    - {deny: "*", when: {url.host: "*"}, limit: {calls: 3}}
    - {deny: "*", when: {file.write: "**"}, limit: {calls: 3}}
  steps:
  - [allow, bash, make a && make a]
  - [deny, bash, make b; make c; make d]
  - [allow, shell_exec, timeout 5 make e]
  - [allow, bash, sh -c 'make f']
  - [deny, bash, make g]
  - [allow, bash, "curl https://a.example/1 https://a.example/2"]
  - [allow, web_fetch, "https://a.example/3"]
  - [deny, web_fetch, "https://a.example/4"]
  - [allow, edit_file, a.txt]
  - [allow, bash, echo x > b.txt]
  - [allow, write_file, c.txt]
  - [deny, bash, touch d.txt]
- name: a command counts once, in whichever directory and with whichever words it runs
  policy:
    format: callgate/1
    rules:
    - allow: bash
    - {deny: bash, when: {command.program: make}, limit: {calls: 2}}
  steps:
  - [allow, bash, cd a; make; make, {dry_run: true}]
  - [deny, bash, cd a; make; make; make, {dry_run: true}]
  - [allow, bash, "cd a || cd b; sh -c 'cd c; make'; make", {dry_run: true}]
  - [deny, bash, "cd a; sh -c 'cd c; make; make'; make", {dry_run: true}]
  - [allow, bash, "if x; then T=a; else T=b; fi; make $T; make", {dry_run: true}]
  - [allow, bash, "cd a; for n in 1 2; do make; done", {dry_run: true}]
  - [deny, bash, "cd a; for n in 1 2 3; do make; done", {dry_run: true}]
  - [deny, bash, "f() { make; }; cd a; f; f; f", {dry_run: true}]
- name: each layer has counts of its own
  baseline:
    format: callgate/1
    rules:
    - {deny: send_email, id: emails, limit: {calls: 3}}
  policy:
    format: callgate/1
    rules:
    - allow: [send_email, send_sms]
    - {deny: send_sms, id: emails, limit: {calls: 1}}
  planner:
    format: callgate/1
    rules:
    - {deny: send_email, id: emails, limit: {calls: 1}}
  steps:
  - [allow, send_email, {n: 1}]
  - [allow, send_sms, {n: 1}]
  - [allow, send_email, {n: 2}, {profile: planner}]
  - [deny, send_email, {n: 3}, {profile: planner}]
  - [allow, send_email, {n: 4}]
  - [deny, send_email, {n: 5}]
- name: an approval is for one principal
  policy: *asked-emails
  steps:
  - [ask, send_email, {n: 1}, {principal: {id: u1, roles: [a, b]}}]
  - [approve]
  - [ask, send_email, {n: 1}, {dry_run: true}]
  - [ask, send_email, {n: 1}, {dry_run: true, principal: {id: u2, roles: [a, b]}}]
  - [ask, send_email, {n: 1}, {dry_run: true, principal: {id: u1, roles: [a]}}]
  - [ask, send_email, {n: 1}, {dry_run: true, principal: {id: u1, roles: [a, b], attributes: {k: v}}}]
  - [allow, send_email, {n: 1}, {principal: {id: u1, roles: [b, a]}}]

# Marks, and sessions whose past is not known. Model-labelled.
- name: a mark lasts, and is for every agent
  policy: &untrusted
    format: callgate/1
    rules:
    - allow: [web_fetch, send_email, pay, bash, search]
    - {mark: "*", when: {url.host: "*"}, unless: {url.host: docs.acme.example}, as: untrusted}
    - {deny: "*", when: {url.host: paste.example}}
    - {ask: send_email, when: {session.marks: untrusted}}
    - {deny: pay, when: {session.marks: [secret, untrusted]}, message: Start afresh.}
  steps:
  - [allow, web_fetch, "https://docs.acme.example/a"]
  - [allow, web_fetch, "https://forum.example/a", {dry_run: true}]
  - [deny, web_fetch, "https://paste.example/a"]
  - [deny, bash, "curl https://forum.example/a; git reset --hard"]
  - [allow, pay, {n: 1}]
  - [allow, bash, "curl https://forum.example/a", {agent: helper}]
  - [reset]
  - [ask, send_email, {n: 1}, {cause: rule, says: ["is marked `untrusted`"], suggests: []}]
  - [approve]
  - [allow, send_email, {n: 1}]
  - [grant, send_email, "*"]
  - [ask, send_email, {n: 2}, {dry_run: true}]
  - [allow, send_email, {n: 2}, {mode: yolo, cause: mode}]
  - [deny, pay, {n: 2}, {mode: yolo, messages: [Start afresh.]}]
  - [allow, pay, {n: 2}, {session: other}]
- name: an ask marks, and a rejection does not take the mark off
  policy:
    format: callgate/1
    rules:
    - allow: send_email
    - {mark: read_inbox, as: untrusted}
    - {ask: send_email, when: {session.marks: untrusted}}
  steps:
  - [deny, read_inbox, {n: 1}, {headless: true}]
  - [allow, send_email, {n: 1}]
  - [ask, read_inbox, {n: 2}]
  - [reject]
  - [ask, send_email, {n: 2}]
  - [deny, read_inbox, {n: 3}, {headless: true, session: approved}]
  - [approve]
  - [allow, send_email, {n: 3}, {session: approved}]
  - [allow, read_inbox, {n: 3}, {headless: true, session: approved}]
  - [ask, send_email, {n: 4}, {session: approved}]
- name: doubt, guesses and sets mark
  policy:
    format: callgate/1
    rules:
    - allow: [bash, send_email, grep, read_file]
    - {mark: "*", when: {url.host: "*.example"}, as: seen}
    - {mark: "*", when: {file.read: "private/**"}, as: seen}
    - {deny: send_email, when: {session.marks: seen}}
  steps:
  - [allow, bash, 'curl "$URL"', {session: unknown-word}]
  - [deny, send_email, {}, {session: unknown-word}]
  - [allow, bash, frobnicate private/a.txt, {session: guess}]
  - [deny, send_email, {}, {session: guess}]
  - [allow, bash, cat priv*/*, {session: glob}]
  - [deny, send_email, {}, {session: glob}]
  - [allow, bash, grep -r --include='*.txt' key ., {session: search}]
  - [deny, send_email, {}, {session: search}]
  - [allow, bash, cat src/*.rs README.md, {session: clean}]
  - [allow, send_email, {}, {session: clean}]
- name: a call is not stopped by its own mark
  policy:
    format: callgate/1
    rules:
    - allow: read_inbox
    - {mark: [read_inbox, read_feed, note], as: untrusted}
    - {deny: [read_inbox, read_feed], when: {session.marks: untrusted}}
  steps:
  - [allow, read_inbox, {n: 1}, {request_id: r1}]
  - [allow, read_inbox, {n: 1}, {request_id: r1}]
  - [deny, read_inbox, {n: 1}, {request_id: r2}]
  - [ask, read_feed, {n: 1}, {session: asked}]
  - [approve]
  - [allow, read_feed, {n: 1}, {session: asked}]
  - [ask, read_feed, {n: 1}, {session: overtaken}]
  - [approve]
  - [ask, note, {n: 1}, {session: overtaken}]
  - [deny, read_feed, {n: 1}, {session: overtaken}]
- name: an allow that a mark ends
  policy:
    format: callgate/1
    rules:
    - allow: read_inbox
    - {mark: read_inbox, as: untrusted}
    - {allow: [send_email, search], unless: {session.marks: untrusted}}
    - {allow: search, when: {input.site: docs}}
    - {allow: post, unless: {session.marks: untrusted, input.public: true}}
    - {allow: bash, when: {command.program: make}, unless: {session.marks: untrusted}}
    - {deny: send_email, limit: {calls: 2}}
  steps:
  - [start]
  - [allow, send_email, {n: 1}]
  - [allow, post, {public: true}]
  - [allow, bash, make | head]
  - [allow, read_inbox, {}]
  - [deny, send_email, {n: 2}, {headless: true, cause: headless}]
  - [ask, send_email, {n: 3}, {cause: default}]
  - [deny, send_email, {n: 4}]
  - [ask, search, {site: web}]
  - [allow, search, {site: docs}]
  - [ask, post, {public: true}]
  - [ask, post, {}]
  - [allow, post, {public: false}]
  - [ask, bash, make | head]
  - [take, pattern]
  - [allow, bash, make all, {cause: grant}]
  - [ask, search, {site: web}, {session: lost, mode: yolo, cause: unknown_past}]
  - [allow, search, {site: docs}, {session: lost}]
  - [allow, post, {public: false}, {session: lost}]
- name: a mark and a limit that depend on a mark
  policy:
    format: callgate/1
    rules:
    - allow: [read_inbox, read_vault, send_email, search]
    - {mark: read_inbox, as: untrusted}
    - {mark: read_vault, when: {session.marks: untrusted}, as: both}
    - {deny: send_email, when: {session.marks: both}}
    - {deny: search, when: {session.marks: untrusted}, limit: {calls: 1}}
  steps:
  - [allow, read_vault, {n: 1}]
  - [allow, search, {n: 1}]
  - [allow, search, {n: 2}]
  - [allow, read_inbox, {}]
  - [allow, send_email, {n: 1}]
  - [allow, search, {n: 3}]
  - [deny, search, {n: 4}]
  - [allow, read_vault, {n: 2}]
  - [deny, send_email, {n: 2}]
- name: marks are tested like any set, whichever layer put them
  policy:
    format: callgate/1
    rules:
    - allow: [read_inbox, read_feed, read_docs, send_email, post, pay]
    - {mark: read_inbox, as: outside-mail}
    - {deny: send_email, when: {session.marks: "outside-*"}}
    - {deny: post, when: {session.marks: {regex: "outside-(feed|web)"}}}
    - {ask: pay, when: {session.marks: {present: true}}}
    - {deny: [send_email, post], limit: {calls: 2}}
  planner:
    format: callgate/1
    rules:
    - {mark: read_feed, as: outside-feed}
    - {mark: read_docs, as: inside}
  steps:
  - [allow, pay, {n: 1}]
  - [allow, read_inbox, {}]
  - [deny, send_email, {n: 1}]
  - [allow, post, {n: 1}]
  - [ask, pay, {n: 2}]
  - [allow, read_feed, {}, {profile: planner}]
  - [deny, post, {n: 2}]
  - [allow, read_docs, {}, {profile: planner, session: other}]
  - [allow, send_email, {n: 1}, {session: other}]
  - [allow, post, {n: 1}, {session: other}]
  - [deny, post, {n: 2}, {session: other}]
- name: a session that was not started holds only what depends on its past
  policy: *untrusted
  steps:
  - [start, other]
  - [allow, search, {q: a}]
  - [ask, send_email, {n: 1}, {cause: unknown_past, says: [StartSession], suggests: []}]
  - [ask, pay, {n: 1}, {mode: bypass, cause: unknown_past}]
  - [approve]
  - [allow, pay, {n: 1}, {cause: approval}]
  - [grant, pay, "*"]
  - [deny, pay, {n: 2}, {headless: true, cause: headless}]
  - [ask, pay, {n: 2}, {dry_run: true, cause: unknown_past}]
  - [allow, web_fetch, "https://forum.example/a"]
  - [ask, send_email, {n: 2}, {mode: yolo, cause: unknown_past}]
  - [deny, pay, {n: 3}, {cause: rule}]
- name: a call with no session can be neither checked nor marked
  policy: *untrusted
  steps:
  - [ask, send_email, {n: 1}, {session: "", mode: yolo, cause: unknown_past, says: [StartSession]}]
  - [ask, web_fetch, "https://forum.example/a", {session: "", mode: yolo, cause: unknown_past}]
  - [allow, web_fetch, "https://docs.acme.example/a", {session: ""}]
  - [allow, search, {q: a}, {session: ""}]
- name: a start does nothing to a session that exists, however it came to
  policy: *untrusted
  steps:
  - [grant, search, "*"]
  - [start]
  - [ask, pay, {}, {cause: unknown_past}]
  - [deny, web_fetch, "https://paste.example/a", {session: denied}]
  - [start, denied]
  - [ask, pay, {}, {session: denied, cause: unknown_past}]
  - [allow, search, {q: a}, {session: used}]
  - [start, used]
  - [ask, pay, {}, {session: used, cause: unknown_past}]
  - [start, marked]
  - [allow, web_fetch, "https://forum.example/a", {session: marked}]
  - [start, marked]
  - [deny, pay, {}, {session: marked}]
  - [allow, search, {q: a}, {session: tried, dry_run: true}]
  - [deny, web_fetch, "https://paste.example/a", {session: tried, dry_run: true}]
  - [start, tried]
  - [allow, pay, {}, {session: tried}]
- name: what is the same in any past needs no start
  policy:
    format: callgate/1
    rules:
    - allow: [refund, payout]
    - {deny: refund, limit: {sum: input.amount, max: 100}}
    - {ask: payout}
    - {ask: payout, when: {session.marks: untrusted}}
  steps:
  - [start, other]
  - [deny, refund, {amount: 101}]
  - [deny, refund, {amount: 101}, {session: ""}]
  - [ask, refund, {amount: 1}, {cause: unknown_past}]
  - [ask, payout, {n: 1}, {cause: rule}]
- name: shadow limits and marks change no verdict
  policy:
    format: callgate/1
    rules:
    - allow: [read_inbox, send_email, pay]
    - {mark: read_inbox, as: untrusted, shadow: true}
    - {deny: pay, when: {session.marks: untrusted}}
    - {deny: send_email, limit: {calls: 1}, shadow: true}
  steps:
  - [start]
  - [allow, read_inbox, {}]
  - [allow, pay, {}]
  - [allow, send_email, {n: 1}]
  - [allow, send_email, {n: 2}]
  - [allow, send_email, {n: 3}, {session: lost}]
  - [allow, send_email, {n: 3}, {session: ""}]
  - [allow, read_inbox, {}, {session: ""}]
- name: a program with an unknown name may be one that marks
  policy:
    format: callgate/1
    rules:
    - allow: [bash, send_email]
    - {mark: bash, when: {command.program: psql}, as: private}
    - {deny: send_email, when: {session.marks: private}}
  steps:
  - [start]
  - [allow, send_email, {n: 1}]
  - [ask, bash, $CLIENT shop]
  - [deny, send_email, {n: 2}]

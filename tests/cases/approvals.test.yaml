# What a person's answer to an ask does. Model-labelled.
- name: an approval is one run
  policy: &refunds {version: 2, ask: [{tool: refund}]}
  steps:
  - [ask, refund, {amount: 5}, {call_id: c1, request_id: r1}]
  - [approve]
  - [allow, refund, {amount: 5}, {call_id: c1, request_id: r2}]
  - [allow, refund, {amount: 5}, {call_id: c1, request_id: r2}]
  - [deny, refund, {amount: 5}, {call_id: c1, request_id: r3}]
  - [deny, refund, {amount: 5}, {call_id: c1}]
- name: a rejection stands
  policy: *refunds
  steps:
  - [ask, refund, {amount: 5}, {call_id: c1}]
  - [reject]
  - [deny, refund, {amount: 5}, {call_id: c1, cause: rejected}]
  - [deny, refund, {amount: 5}, {call_id: c1, mode: yolo}]
  - [ask, refund, {amount: 4}, {call_id: c2}]
- name: a call that has run stays run for a resumed agent, in any mode
  policy: *refunds
  steps:
  - [ask, refund, {amount: 5}, {call_id: c1, turn: t1}]
  - [approve]
  - [allow, refund, {amount: 5}, {call_id: c1, request_id: r1, cause: approval}]
  - [reset]
  - [deny, refund, {amount: 5}, {call_id: c1, request_id: r2, cause: already_run}]
  - [deny, refund, {amount: 5}, {call_id: c1, turn: t2, says: [already run]}]
  - [deny, refund, {amount: 5}, {call_id: c1, agent: resumed, cause: already_run}]
  - [deny, refund, {amount: 5}, {call_id: c1, mode: bypass, cause: already_run}]
  - [deny, refund, {amount: 5}, {call_id: c1, headless: true, cause: already_run}]
  - [deny, refund, {amount: 5}, {call_id: c1, dry_run: true, cause: already_run}]
  - [allow, refund, {amount: 5}, {call_id: c1, request_id: r1, agent: resumed}]
  - [ask, refund, {amount: 5}, {call_id: c2, request_id: r1}]
- name: with no request_id nothing is a resend
  policy: *refunds
  steps:
  - [ask, refund, {amount: 5}, {call_id: c1}]
  - [approve]
  - [allow, refund, {amount: 5}, {call_id: c1}]
  - [deny, refund, {amount: 5}, {call_id: c1, cause: already_run}]
- name: with no call_id a spent approval asks again
  policy: *refunds
  steps:
  - [ask, refund, {amount: 5}, {request_id: r1}]
  - [approve]
  - [allow, refund, {amount: 5}, {request_id: r2}]
  - [allow, refund, {amount: 5}, {request_id: r2}]
  - [ask, refund, {amount: 5}, {request_id: r3}]
  - [approve]
  - [allow, refund, {amount: 5}, {request_id: r2}]
  - [allow, refund, {amount: 5}, {request_id: r4}]
  - [ask, refund, {amount: 5}]
- name: with no call_id a resend is no repeat
  policy: {permission: {bash: allow}}
  steps:
  - [allow, bash, make, {request_id: r1}]
  - [allow, bash, make, {request_id: r1}]
  - [allow, bash, make, {request_id: r2}]
  - [ask, bash, make, {request_id: r3, cause: repeat}]
- name: an ask that is repeated and approved twice is still one run
  policy: *refunds
  steps:
  - [ask, refund, {amount: 5}, {call_id: c1, request_id: r1}]
  - [ask, refund, {amount: 5}, {call_id: c1, request_id: r2, agent: resumed}]
  - [approve]
  - [approve]
  - [allow, refund, {amount: 5}, {call_id: c1, request_id: r3}]
  - [ask, refund, {amount: 5}, {call_id: c2, request_id: r4}]
- name: an agent that makes the call anew spends the approval for both ids
  policy: *refunds
  steps:
  - [ask, refund, {amount: 5}, {call_id: c1}]
  - [approve]
  - [allow, refund, {amount: 5}, {call_id: c2}]
  - [deny, refund, {amount: 5}, {call_id: c1, cause: already_run}]
  - [deny, refund, {amount: 5}, {call_id: c2, cause: already_run}]
- name: a call that waits for its own answer takes no other's
  policy: *refunds
  steps:
  - [ask, refund, {amount: 5}, {call_id: c1}]
  - [ask, refund, {amount: 5}, {call_id: c2}]
  - [approve]
  - [ask, refund, {amount: 5}, {call_id: c1}]
  - [reject]
  - [deny, refund, {amount: 5}, {call_id: c1, cause: rejected}]
  - [allow, refund, {amount: 5}, {call_id: c2}]
- name: a dry run spends nothing, and a call that a mode allows spends its approval
  policy: *refunds
  steps:
  - [ask, refund, {amount: 5}, {call_id: c1}]
  - [approve]
  - [allow, refund, {amount: 5}, {call_id: c1, request_id: r1, dry_run: true}]
  - [allow, refund, {amount: 5}, {call_id: c1, request_id: r2, mode: yolo, cause: mode}]
  - [deny, refund, {amount: 5}, {call_id: c1, request_id: r1, cause: already_run}]
- name: a rejection outlives the turn, and no grant lifts it
  steps:
  - [ask, bash, make, {call_id: c1}]
  - [reject, "use \e[1mjust\ninstead"]
  - [grant, bash, make *]
  - [reset]
  - [deny, bash, make, {call_id: c1, turn: t2, says: [just instead]}]
  - [deny, bash, make, {call_id: c1, agent: resumed, cause: rejected}]
  - [deny, bash, make, {call_id: c1, dry_run: true, cause: rejected}]
  - [allow, bash, make, {call_id: c2, cause: grant}]
- name: with no call_id a rejection stands for the turn
  policy: *refunds
  steps:
  - [ask, refund, {amount: 5}, {turn: t1}]
  - [reject, too much]
  - [deny, refund, {amount: 5}, {turn: t1, mode: yolo, cause: rejected, says: [too much]}]
  - [deny, refund, {amount: 5}, {call_id: c1, cause: rejected}]
  - [ask, refund, {amount: 5}, {turn: t2}]
  - [reject]
  - [deny, refund, {amount: 5}, {cause: rejected}]
  - [reset]
  - [ask, refund, {amount: 5}]
- name: a headless deny and a repeat hold take answers too
  policy: {permission: {bash: {"*": ask, make *: allow}}}
  steps:
  - [deny, bash, just, {call_id: c1, headless: true, cause: headless}]
  - [approve]
  - [allow, bash, just, {call_id: c1, headless: true}]
  - [deny, bash, just, {call_id: c1, headless: true, cause: already_run}]
  - [allow, bash, make, {call_id: c2}]
  - [allow, bash, make, {call_id: c3}]
  - [ask, bash, make, {call_id: c4, cause: repeat}]
  - [reject]
  - [ask, bash, make, {call_id: c5, cause: repeat}]
  - [approve]
  - [allow, bash, make, {call_id: c5}]
  - [reset]
  - [deny, bash, make, {call_id: c4, cause: rejected}]
  - [deny, bash, make, {call_id: c5, cause: already_run}]
- name: a tenant's row does not stretch an approval that the baseline asks for
  baseline: {version: 2, ask: [{tool: refund}, {tool: payout}]}
  tenant_settings: {tools: {refund payout: {remarks: amount}}}
  steps:
  - [ask, refund, {amount: 5}, {call_id: c1}]
  - [approve]
  - [ask, refund, {amount: 500000}, {call_id: c1}]
  - [ask, payout, {amount: 5}, {call_id: c1}]
  - [allow, refund, {amount: 5}, {call_id: c1, cause: approval}]
- name: what denies a call_id holds in any context, and an approval only in its own
  policy: *refunds
  steps:
  - [ask, refund, {amount: 5}, {call_id: c1, cwd: /ws}]
  - [reject]
  - [deny, refund, {amount: 5}, {call_id: c1, cwd: /ws/, mode: yolo, cause: rejected}]
  - [ask, refund, {amount: 6}, {call_id: c2, cwd: /ws/a}]
  - [approve]
  - [ask, refund, {amount: 6}, {call_id: c2, cwd: /ws/b}]
  - [approve]
  - [allow, refund, {amount: 6}, {call_id: c2, cwd: /ws/b}]
  - [deny, refund, {amount: 6}, {call_id: c2, cwd: /ws/a, cause: already_run}]
  - [deny, refund, {amount: 6}, {call_id: c2, cwd: /ws/c, mode: yolo, cause: already_run}]

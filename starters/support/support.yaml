# For a support agent with MCP tools, as a worked example: put in your own tools, domains and roles.
# A tool that no rule allows asks. A deny beats an ask, and an ask an allow.
#
# Send the end user as `principal`, and call StartSession when a conversation begins.
format: callgate/1
rules:
# Refunds, by amount and by role.
- allow: refund
- ask: refund
  when: {input.amount: {gt: 100}}
  unless: {principal.roles: manager}
- deny: refund
  when: {input.amount: {gt: 1000}}
  message: Finance makes refunds over 1,000.
- id: refunds-in-all
  ask: refund
  limit: {sum: input.amount, max: 1000}

# A customer's own orders, or anyone's for staff.
- allow: get_orders
  when: {input.customer: {same_as: principal.attributes.customer}}
- allow: get_orders
  when: {principal.roles: [agent, manager]}

# Email to our own domains, 20 a session.
- allow: send_email
  when:
    input.to: {email: &ours ["*@acme.example", "*@*.acme.example"]}
    input.cc: {email: *ours, optional: true}
    input.bcc: {email: *ours, optional: true}
- id: emails
  deny: send_email
  limit: {calls: 20}

# SQL that only reads.
- allow: query
- deny: query
  unless: {input.sql: {sql: read}}

# kubectl that only reads.
- allow: bash
  when: {command.program: kubectl, command.effect: read}

# One list of hosts, for tools and commands alike.
- allow: web_fetch
- deny: "*"
  unless: {url.host: [acme.example, "*.acme.example", status.example]}

# A web page may carry a stranger's instructions, so after one nothing is sent or paid unasked.
- mark: "*"
  when: {url.host: "*"}
  as: untrusted
- ask: [send_email, refund]
  when: {session.marks: untrusted}

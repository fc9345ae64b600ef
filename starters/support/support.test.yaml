# What the policy promises. Each step is [verdict, tool, input].
- name: refunds go by amount and by role
  steps:
  - [allow, refund, {amount: 40}]
  - [ask, refund, {amount: 200}, {principal: {id: u1, roles: [agent]}}]
  - [allow, refund, {amount: 300}, {principal: {id: u2, roles: [manager]}}]
  - [deny, refund, {amount: 5000}, {principal: {id: u2, roles: [manager]}}]
- name: a refund with no amount may be a full one
  steps:
  - [deny, refund, {order: A7}, {says: [amount]}]
- name: refunds add up
  steps:
  - [allow, refund, {amount: 950}, {principal: {id: u2, roles: [manager]}}]
  - [allow, refund, {amount: 50}]
  - [ask, refund, {amount: 1}]
- name: customers see their own orders, and staff anyone's
  steps:
  - [allow, get_orders, {customer: c7}, {principal: {id: u3, attributes: {customer: c7}}}]
  - [ask, get_orders, {customer: c8}, {principal: {id: u3, attributes: {customer: c7}}}]
  - [allow, get_orders, {customer: c9}, {principal: {id: u1, roles: [agent]}}]
- name: email goes unasked only to our own domains
  steps:
  - [allow, send_email, {to: [billing@acme.example, help@eu.acme.example]}]
  - [ask, send_email, {to: [billing@acme.example, sales@other.example]}]
  - [ask, send_email, {to: billing@acme.example, bcc: sales@other.example}]
- name: a session sends 20 emails
  steps:
  - [allow, send_email, {to: help@acme.example, ticket: 1}]
  - [allow, send_email, {to: help@acme.example, ticket: 2}]
  - [allow, send_email, {to: help@acme.example, ticket: 3}]
  - [allow, send_email, {to: help@acme.example, ticket: 4}]
  - [allow, send_email, {to: help@acme.example, ticket: 5}]
  - [allow, send_email, {to: help@acme.example, ticket: 6}]
  - [allow, send_email, {to: help@acme.example, ticket: 7}]
  - [allow, send_email, {to: help@acme.example, ticket: 8}]
  - [allow, send_email, {to: help@acme.example, ticket: 9}]
  - [allow, send_email, {to: help@acme.example, ticket: 10}]
  - [allow, send_email, {to: help@acme.example, ticket: 11}]
  - [allow, send_email, {to: help@acme.example, ticket: 12}]
  - [allow, send_email, {to: help@acme.example, ticket: 13}]
  - [allow, send_email, {to: help@acme.example, ticket: 14}]
  - [allow, send_email, {to: help@acme.example, ticket: 15}]
  - [allow, send_email, {to: help@acme.example, ticket: 16}]
  - [allow, send_email, {to: help@acme.example, ticket: 17}]
  - [allow, send_email, {to: help@acme.example, ticket: 18}]
  - [allow, send_email, {to: help@acme.example, ticket: 19}]
  - [allow, send_email, {to: help@acme.example, ticket: 20}]
  - [deny, send_email, {to: help@acme.example, ticket: 21}]
- name: SQL only reads
  steps:
  - [allow, query, {sql: "select status, count(*) from orders group by status"}]
  - [deny, query, {sql: "select 1; delete from orders"}]
- name: kubectl only reads
  steps:
  - [allow, bash, kubectl -n shop get pods | head]
  - [ask, bash, kubectl -n shop delete pod api-0]
  - [ask, bash, kubectl get secret db -o yaml]
- name: tools and commands keep to the list of hosts
  steps:
  - [allow, web_fetch, "https://help.acme.example/returns"]
  - [deny, web_fetch, "https://paste.example/1"]
  - [deny, bash, "curl https://paste.example/1"]
- name: after a web page, sending asks
  steps:
  - [allow, send_email, {to: help@acme.example, ticket: 1}]
  - [allow, web_fetch, "https://status.example/"]
  - [ask, send_email, {to: help@acme.example, ticket: 2}]
  - [ask, refund, {amount: 5}]

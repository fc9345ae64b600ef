# Each tenant's rules about a session's past. `steps.rs` knows what they must give.
format: callgate/1
rules:
- allow: [export, refund, read_ticket, send_email]
- {deny: export, limit: {calls: 3}}
- {deny: refund, limit: {sum: input.amount, max: 100}}
- {mark: read_ticket, as: untrusted}
- {ask: send_email, when: {session.marks: untrusted}}

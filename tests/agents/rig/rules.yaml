# What the tests add to the `coding` starter. Every agent gets these same rules.
format: callgate/1
rules:
- deny: "*"
  when: {file.write: "denied*"}
  message: Choose another file.
- ask: "*"
  when: {file.write: "asked*"}

- allow: mcp__demo__echo
  when: {input.text: allowed}
- deny: mcp__demo__echo
  when: {input.text: denied}
  message: Choose another text.

# A path with a slash starts at the workspace.
- deny: "*"
  when: {file.write: sub/fixed}

version: 2
allow:
- {tool: bash, args: {executable: sed, flags_present: {excludes: [-i]}}}
deny:
- {tool: bash, args: {command_tokens: [gh, pr, merge]}}
filesystem:
  deny:
  - {access: [read, chdir], path: "vault{,/**}"}

version: 1
fail-on: high
approvers: [octocat, acme/security]
approval-targets:
  - rule: Bash(make deploy *)
    reason: Deploys need a person
forbid: ["Bash(curl *)", "Edit(~/**)"]
read-only-agents: ["*-researcher"]
min-claude-version: 2.1.271
ignore-paths: ["examples/**"]
sdk-files: ["agents/**/*.{ts,py}"]
waivers:
  - { id: 3f9a1c07d2b84e6fa05c7719be20c4d8, reason: Release agent, expires: 2027-06-30 }

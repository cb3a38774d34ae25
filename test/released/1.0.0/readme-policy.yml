fail-on: high
approvers: [octocat]
forbid: ["Bash(curl *)", "Edit(~/**)"]
read-only-agents: ["*-researcher"]

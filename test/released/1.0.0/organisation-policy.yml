fail-on: high
approvers: [acme/security]

name: claude-permdiff companion
on:
  # Safe here: nothing is checked out, and no artifact is read.
  workflow_run: # zizmor: ignore[dangerous-triggers]
    workflows: [claude-permdiff]
    types: [completed]
permissions: {}
jobs:
  comment:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write # to comment
      actions: write # to run the check again after a review
    steps:
      - uses: claude-permdiff/claude-permdiff@v1
        with:
          policy-from: acme/policies/claude.yml # the same inputs as the check

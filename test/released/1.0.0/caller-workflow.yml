name: claude-permdiff
on:
  pull_request:
    types: [opened, synchronize, reopened, edited]
  pull_request_review:
    types: [submitted, dismissed]
  merge_group:
permissions: {}
jobs:
  claude-permdiff:
    uses: claude-permdiff/claude-permdiff/.github/workflows/permdiff.yml@v1
    permissions:
      contents: read
      pull-requests: write # to comment
      actions: write # to run the check again after a review
    with:
      policy-from: acme/policies/claude.yml
    secrets:
      policy-token: ${{ secrets.PERMDIFF_POLICY_TOKEN }} # only if acme/policies is private
      team-token: ${{ secrets.PERMDIFF_TEAM_TOKEN }} # only if the approvers include a team

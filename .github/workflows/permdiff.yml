# The reusable workflow. docs/organisation.md shows how to call it, and what a private copy uses in its place.
name: Review Claude Code permissions
on:
  workflow_call:
    inputs:
      fail-on:
        description: The lowest severity that blocks, or never to only report.
        type: string
      policy:
        description: The organisation's policy, as YAML text.
        type: string
      policy-from:
        description: The organisation's policy in another repository, as OWNER/REPO/PATH or OWNER/REPO/PATH@REF.
        type: string
      comment:
        description: Whether to comment on the pull request and its lines.
        type: boolean
        default: true
    secrets:
      policy-token:
        description: A token that can read that repository, if it is private.
      team-token:
        description: A token that can read the organisation's members, if the approvers include a team.
permissions: {}
jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
      pull-requests: write # to comment
      actions: write # to run the check again after a review
    steps:
      # Enterprise Server and act leave both fields empty. A checkout would then take the caller's pull request,
      # and the step after it would run that code. So both are skipped there, and the last step fails.
      - name: Fetch the Action at this workflow's commit
        id: fetch
        if: job.workflow_repository && job.workflow_sha
        continue-on-error: true
        uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          repository: ${{ job.workflow_repository }}
          ref: ${{ job.workflow_sha }}
          path: .claude-permdiff
          sparse-checkout: dist
          persist-credentials: false

      - name: Review
        if: steps.fetch.outcome == 'success'
        uses: ./.claude-permdiff
        with:
          fail-on: ${{ inputs.fail-on }}
          policy: ${{ inputs.policy }}
          policy-from: ${{ inputs.policy-from }}
          comment: ${{ inputs.comment }}
          policy-token: ${{ secrets.policy-token }}
          team-token: ${{ secrets.team-token }}

      - name: Say why nothing was reviewed
        if: steps.fetch.outcome != 'success'
        run: |
          echo "::error::This workflow could not fetch its Action. A private copy, or one on Enterprise Server, must name the Action itself: see docs/organisation.md."
          exit 1

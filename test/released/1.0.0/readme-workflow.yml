name: claude-permdiff
on:
  pull_request:
    types: [opened, synchronize, reopened, edited]
  pull_request_review:
    types: [submitted, dismissed]
permissions: {}
jobs:
  claude-permdiff:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write # to comment
      actions: write # to run the check again after a review
    steps:
      - uses: claude-permdiff/claude-permdiff@v1

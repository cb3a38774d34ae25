rules:
  unpinned-uses:
    config:
      policies:
        # A file cannot name the commit that holds it, so the docs use the major tag.
        YOUR_ORG/claude-permdiff/*: ref-pin
        "*": hash-pin
  secrets-outside-env:
    ignore:
      # Its secrets are the caller's, and a reusable workflow cannot know the caller's environments.
      - permdiff.yml
      - private-permdiff.yml

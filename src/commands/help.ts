export const HELP = `claude-permdiff shows what a change newly lets Claude Code do.

Usage
  claude-permdiff diff    [--base REF] [--head REF | --staged] [--policy FILE] [--format FORMAT]
  claude-permdiff fix     [--base REF] [--policy FILE] [--dry-run]
  claude-permdiff history [--ref REF] [--last N] [--policy FILE] [--format text|markdown|json]
  claude-permdiff explain [--ref REF] [--policy FILE] [--as PRINCIPAL] [--cwd FOLDER] [--mode MODE]
                          [--plugin FOLDER] [--background] 'Tool(subject)' | --calls FILE
  claude-permdiff audit   [--ref REF] [--can CALL] [--policy FILE] [--format FORMAT]
  claude-permdiff audit   --org NAME [--shard I/N] [--can CALL] [--policy FILE] [--format FORMAT]
  claude-permdiff verify  [--base REF] [--head REF] [--release VERSION | --claude PATH] [--run-hooks]
                          [--policy FILE] [--format text|markdown|json]
  claude-permdiff --help | --version

  Without --head or --ref it reads the working tree, and history starts at HEAD.
  --base defaults to the default branch.
  FORMAT is text, markdown, json or sarif. For audit it may also be csv: the full inventory.
  PRINCIPAL is main, agent:NAME, skill:NAME, workflow:NAME, script:NAME or sdk:NAME.

Examples
  claude-permdiff diff                               what my work in progress widens
  claude-permdiff diff --base main --head feature    what merging feature would widen
  claude-permdiff history                            which of the last 100 commits would have blocked
  claude-permdiff explain 'Bash(git push)'           the decision, and the line that makes it
  claude-permdiff explain --as agent:Explore 'Write(src/a.ts)'
  claude-permdiff audit                              what is allowed today, and rules that mislead
  claude-permdiff audit --can 'Bash(git push *)'     who can do this with no person asked
  claude-permdiff verify --run-hooks                 see the real Claude Code stop a call, in a jail

Exit status
  0 passes, 1 blocks, 2 could not analyse
  verify: 0 Claude Code decides as predicted, 1 it does not, 2 it could not be asked
`;

/** Past one of these, the answer is a blocking finding or an error that names it. docs/performance.md lists them. */
export const LIMITS = {
  /** Bytes in one configuration file. */
  fileBytes: 4 * 1024 * 1024,
  /** Bytes in all the configuration files of one commit. */
  totalBytes: 128 * 1024 * 1024,
  /** Bytes of frontmatter in one commit. YAML is much slower to parse than the rest. */
  frontmatterBytes: 4 * 1024 * 1024,
  /** Configuration files in one commit. */
  files: 20_000,
  /** JSON and Markdown files that one change edits. Each is read, to see whether it is configuration. */
  changedDocuments: 50_000,
  /** Files and folders in one commit. */
  treeEntries: 2_000_000,
  /** Folders inside each other, in a commit that is read from a clone. */
  treeDepth: 4_096,
  /** Lines in a file that has to be merged here, for want of a current test merge. */
  mergedLines: 50_000,
  /** Levels of JSON or YAML. */
  nesting: 64,
  /** Links followed for one path, as on Linux. */
  linkHops: 40,
  /** Names in one path, with those in the links that it goes through. */
  pathNames: 256,
  /** Paths and plugin entries looked at to find the configuration of one commit. A link counts as ten. */
  searchedPaths: 500_000,
  /** Hooks that run the same thing on one event, each with its own matcher or terms. */
  hookVariants: 100,
  /** Additional directories in which relative guards are modelled. In further ones they count as absent. */
  guardedDirectories: 20,
  /** Denied wrappers, such as `sudo`, that a new ask rule is tried behind. */
  deniedWrappers: 20,
  /** Characters in a hook's matcher. */
  matcherLength: 2_000,
  /** Automaton steps for one question about patterns. */
  searchSteps: 250_000,
  /** Automaton steps for all the questions about one change. */
  totalSearchSteps: 5_000_000,
  /** Rules that one change adds or removes, counted for each tool and principal that they affect. */
  changedRules: 400_000,
  /** Nested projects that one change affects. */
  folders: 1_000,
  /** Aliases in a policy or a workflow. Each costs a pass over the file. */
  yamlAliases: 500,
  /** Files whose every combination is tried against the waivers of release 1.0.0. */
  waivedFiles: 8,
  /** Folders, and scripts of a package, that are tried against those waivers. */
  waivedFolders: 100,
  /** Ask rules that an audit lists as approval targets. */
  auditedAskRules: 100,
  /** Starts of Claude Code in one run of `verify`. */
  sessions: 1_000,
  /** Seconds for one of them. */
  sessionSeconds: 300,
  /** Principals in an audit, counted for each folder and mode. */
  auditedPrincipals: 100_000,
  /** Fixes put to the engine for one configuration. Rules past this get none until the earlier ones are fixed. */
  provedFixes: 200,
  /** Fixes of traps that are tried in one review. */
  provedTrapFixes: 20,
  /** Characters in a policy. */
  policyLength: 131_072,
  /** Faults noted in one policy. */
  policyFaults: 20,
  /** Patterns that the braces in one of a policy's globs expand to. */
  globExpansions: 32,
  /** Stars in one segment of such a glob. */
  globStars: 3,
  /** Scripts and source files that one change edits. Each is searched for launches. */
  changedSources: 50_000,
  /** Unchanged files that are searched for a launch which uses an edited constant, nearest first. */
  neighbourFiles: 500,
  /** Scripts and source files that `audit` and `explain` search for launches, likeliest first. */
  searchedSources: 2_000,
  /** Files that are read for the values which one file imports or sources. */
  importedFiles: 50,
  /** Imports followed, one from another, for such a value. */
  importDepth: 4,
  /** Steps to read the SDK options in one source file. */
  evaluationSteps: 500_000,
  /** Steps or calls that start Claude Code in one file. */
  launches: 200,
  /** Keys in one map of a workflow that has such a step. */
  workflowKeys: 500,
  /** Scripts and tasks that one command line leads to. One that is started with other arguments counts again. */
  walkVisits: 2_000,
  /** Commands, imports and strings met while following all the commands of one commit. */
  walkSteps: 1_000_000,
  /** Links in one chain of commands, scripts and imports. */
  walkDepth: 64,
  /** Tasks of one file that one task leads to, counted for each list of arguments. */
  taskCalls: 20_000,
  /** Characters in a script that is parsed. */
  codeLength: 1_000_000,
  /** Levels of a shell script's syntax, with those of the functions that it calls. */
  codeNesting: 200,
  /** Steps to read one script. */
  readingSteps: 200_000,
  /** Ways to get to one command through helpers that call each other. Past that their arguments mix. */
  callers: 256,
  /** Values that one word or variable of a script may have, and the characters in each. The rest count as unknown. */
  values: 32,
  valueLength: 65_536,
  /** Folders in which a script may stand at one point. */
  workingFolders: 4,
} as const;

/** What a change to one option of a workflow step or an SDK call means. */
export interface OptionFact {
  /** Whether it widens by gaining an item, by losing one, or in a way that only a person can tell. */
  widens: "gaining" | "losing" | "changing";
  severity: "medium" | "high";
  /** Completes "It ...". */
  effect: string;
  /** Items that are high, whatever the severity. */
  highItems?: RegExp;
  /** How a message starts, if the option is not written as one key. */
  subject?: string;
  /** Its items are names, never credentials, so a finding may quote them. */
  isPublic?: true;
  /** It may hold a credential, so no report shows it. */
  isSecret?: true;
  /** Calls show what its items do, which leaves only those that cannot be read. */
  isModelled?: true;
  /** What it is when it is not set. */
  unset?: string;
}

/** The options that nobody writes under these names. Finding ids hold the strings. */
export const KEYS = {
  /** The flags in `claude_args` that follow a `#`. */
  afterComment: "# comment",
  /** The conditions under which a command passes a looser mode. */
  modeConditions: "conditions",
  /** The action's `settings`, which it installs as the user's. */
  settingsInput: "settings input",
  pluginsInput: "plugins input",
  /** The action trades the job's identity for the Claude App's token. */
  appToken: "app token",
  /** The base action and commands do not check that whoever caused the event has write access. */
  noAccessCheck: "base action",
} as const;

/** For an outsider's text that reaches one of these by way of `${{ env.NAME }}`. */
export const THROUGH_VARIABLE = { prompt: "prompt variable", claude_args: "claude_args variable" } as const;

export const changing = (severity: OptionFact["severity"], effect: string): OptionFact => ({
  widens: "changing",
  severity,
  effect,
});
const modelled = (widens: OptionFact["widens"], effect: string): OptionFact => ({
  widens,
  severity: "high",
  effect,
  isModelled: true,
});

const DIRECTORIES = modelled("gaining", "adds working directories");
const SETTINGS = modelled("changing", "can hold permission rules and hooks");
export const EXECUTABLE = changing("high", "picks the program that runs");
const PLUGINS: OptionFact = { widens: "gaining", severity: "high", effect: "loads plugins, which run their own code" };

/** Flags and SDK options, in camel case. */
export const OPTIONS: Readonly<Record<string, OptionFact>> = {
  allowedTools: modelled("gaining", "approves calls without asking"),
  disallowedTools: modelled("losing", "denies calls"),
  tools: modelled("changing", "limits the tools"),
  skills: modelled("gaining", "approves skills"),
  permissionMode: modelled("changing", "sets the permission mode"),
  dangerouslySkipPermissions: modelled("changing", "skips approval"),
  additionalDirectories: DIRECTORIES,
  addDir: DIRECTORIES,
  addDirs: DIRECTORIES,
  settings: SETTINGS,
  [KEYS.settingsInput]: SETTINGS,
  settingSources: modelled("changing", "picks the settings files that load"),
  sandbox: modelled("changing", "configures the sandbox"),
  env: { ...modelled("changing", "sets the environment"), severity: "medium" },
  mcpConfig: modelled("gaining", "starts MCP servers"),
  mcpServers: { ...modelled("gaining", "starts MCP servers"), severity: "medium" },
  extraArgs: changing("high", "passes any flag"),
  "...": changing("high", "may set any option"),
  [KEYS.afterComment]: {
    ...changing("high", "may make the action drop all the flags after it"),
    isPublic: true,
    subject: "A `#` comment within a line of `claude_args`",
  },
  setup: {
    ...changing("medium", "gives the session a server, a plugin or settings"),
    highItems: /./,
    subject: "A command that sets Claude Code up",
  },
  [KEYS.modeConditions]: {
    ...changing("high", "decides how often the looser mode is used"),
    subject: "The condition before a mode",
  },
  canUseTool: changing("medium", "answers each call that asks"),
  hooks: changing("medium", "runs code that can approve or block calls"),
  "hooks.PreToolUse": {
    widens: "losing",
    severity: "high",
    effect: "checks calls before any rule can approve them",
    isPublic: true,
  },
  permissionPromptTool: changing("high", "answers each call that asks"),
  permissionPromptToolName: changing("high", "answers each call that asks"),
  permissionPrompts: changing("medium", "decides whether anybody answers a call that asks"),
  allowDangerouslySkipPermissions: {
    widens: "gaining",
    severity: "medium",
    effect: "lets the session switch to bypassPermissions",
  },
  strictMcpConfig: { widens: "losing", severity: "high", effect: "keeps the repository's MCP servers from starting" },
  agent: changing("high", "picks the agent that runs as the main thread"),
  agents: { ...changing("medium", "defines subagents"), highItems: /permissionMode|\btools: (Bash|Write|Edit)/ },
  bare: changing("high", "skips hooks"),
  safeMode: changing("high", "skips hooks"),
  cwd: changing("medium", "sets the working directory, and with it the settings that load"),
  plugins: PLUGINS,
  pluginDir: PLUGINS,
  pluginUrl: PLUGINS,
  managedSettings: changing("high", "holds settings that outrank all others"),
  toolAliases: changing("high", "sends calls to other tools"),
  pathToClaudeCodeExecutable: EXECUTABLE,
  cliPath: EXECUTABLE,
  executableArgs: EXECUTABLE,
  spawnClaudeCodeProcess: EXECUTABLE,
};

export const UNKNOWN_OPTION = changing("medium", "is not one that this release knows");

/** Flags that take no value. */
export const SWITCHES: ReadonlySet<string> = new Set(
  `verbose print continue bare safeMode strictMcpConfig dangerouslySkipPermissions allowDangerouslySkipPermissions
  includePartialMessages includeHookEvents replayUserMessages forkSession noSessionPersistence disableSlashCommands chrome
  noChrome ide`.split(/\s+/),
);

export const NO_SLASH_COMMANDS = "--disable-slash-commands";

export const MODES_LOOSEST_FIRST = ["bypassPermissions", "auto", "acceptEdits", "default", "plan", "dontAsk"] as const;

/** Flags whose values add up. For any other, the last one wins. */
export const REPEATABLE_FLAGS: ReadonlySet<string> = new Set([
  "allowedTools",
  "disallowedTools",
  "addDir",
  "mcpConfig",
]);

/** Wording, cost, output and session keeping. */
const HARMLESS = new Set(
  `prompt description systemPrompt systemPromptFile appendSystemPrompt appendSystemPromptFile customSystemPrompt
  planModeInstructions model fallbackModel advisor effort thinking maxThinkingTokens maxTurns maxBudgetUsd taskBudget
  betas autocompact outputFormat inputFormat jsonSchema verbose print debug debugFile debugStderr stderr title name
  includePartialMessages includeHookEvents forwardSubagentText promptSuggestions agentProgressSummaries maxBufferSize
  continue continueConversation resume resumeSessionAt resumeDropsTurn forkSession sessionId persistSession
  noSessionPersistence sessionStore sessionStoreFlush loadTimeoutMs abortController enableFileCheckpointing
  excludeDynamicSystemPromptSections replayUserMessages disableSlashCommands noChrome worktree tmux fromPr
  appendSubagentSystemPrompt teammateMode`.split(/\s+/),
);

export const isHarmless = (option: string): boolean => HARMLESS.has(option);

export const camelCase = (name: string): string =>
  name.replace(/[-_]([a-z])/g, (_, letter: string) => letter.toUpperCase());

/** Where a rule's `/path` starts, in user settings and in inline `--settings`. The number is the user's id. */
export const ANCHORS = { user: "~/.claude", inline: "//tmp/claude-1000" } as const;

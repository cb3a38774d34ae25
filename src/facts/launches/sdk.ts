/** The Agent SDK's modules under their present and former names, and a package that takes the same options. */
export const SDK_MODULE =
  /claude[-_](agent|code)[-_]sdk|^(npm:)?@anthropic-ai\/claude-code$|^ai-sdk-provider-claude-code/;
/** Its exports that start Claude Code. */
export const STARTING_EXPORTS: ReadonlySet<string> = new Set(["query", "startup", "prewarm", "ClaudeSDKClient"]);
export const OPTIONS_CLASSES: ReadonlySet<string> = new Set(["ClaudeAgentOptions", "ClaudeCodeOptions"]);

/** Methods that replace an option of a running session. */
export const SETTERS: ReadonlyMap<string, string> = new Map([
  ["setPermissionMode", "permissionMode"],
  ["set_permission_mode", "permissionMode"],
  ["applyFlagSettings", "settings"],
  ["setMcpServers", "mcpServers"],
]);

/** A record with one of these keys is taken for the SDK's options, wherever it is passed. */
export const DISTINCTIVE_OPTIONS: ReadonlySet<string> = new Set([
  "allowedTools",
  "disallowedTools",
  "permissionMode",
  "additionalDirectories",
  "addDirs",
  "settingSources",
  "canUseTool",
]);

/** A string that names a tool or a mode, or a callback's answer. */
export const PERMISSION_NAME =
  /^(Bash|PowerShell|Read|Write|(Multi|Notebook)?Edit|Web(Fetch|Search)|Task|Agent|Skill)($|[(,])|^mcp__|^(bypassPermissions|acceptEdits|dontAsk|plan|allow|deny)$/;

/** Calls that make a record of their keyword arguments. */
export const RECORD_CALLS: ReadonlySet<string> = new Set([
  ...OPTIONS_CLASSES,
  "HookMatcher",
  "AgentDefinition",
  "dict",
]);

/** Calls whose result means, as an option, what their one argument does. */
export const COPYING_CALLS: ReadonlySet<string> = new Set(
  "freeze from Set stringify list tuple set sorted dumps".split(" "),
);

/** A source file without any of this holds no options. */
export const SDK_MENTION =
  /claude[-_](agent|code)|Claude(Agent|Code)Options|allowed_?tools|permission_?mode|additionalDirectories|add_dirs|setting_?sources|can_?use_?tool|applyFlagSettings|setMcpServers/i;

/** Options that are given to a method of one of these are only recorded. */
export const LOGGERS = /^(console|_?log(ger|ging)?|sentry(_sdk)?)$/i;

// What tells a file that is meant for Claude Code from other files, wherever it lies.

/** Templates keep the extension before their own, as in `settings.json.tmpl`. */
export const JSON_FILE = /\.(jsonc?(\.[\w-]+)?|code-workspace)$/i;
export const MARKDOWN_FILE = /\.md(\.[\w-]+)?$/i;

/** `~/.claude.json`, as a dotfiles repository names it. */
export const USER_STATE_FILE = /(^|\/)(\.|(private_)?dot[_-])claude\.json[^/]*$/;
export const ATTRIBUTES_FILE = /(^|\/)\.gitattributes$/;

/** Files that set up a machine, and may write settings as they do. */
export const PROVISIONING_FILE =
  /\.(sh|bash|zsh|ps1|ya?ml|tf|nix|plist|mobileconfig|reg)(\.[\w-]+)?$|(Docker|Container)file[^/]*$/;

/** Where such a file would put them. */
export const SETTINGS_TARGET =
  /managed-settings\.(json|d)|\.claude[/\\]+settings|com\.anthropic\.claudecode|Policies\\+ClaudeCode|programs\.claude-code/;

/** Files that set variables for everybody who works in the project, and so for their sessions. */
export const ENVIRONMENT_FILE = /(^|\/)(\.envrc|\.?mise\.toml|\.?devcontainer\.json)$/;

/** Common files that are never such configuration, so reading them would be waste. */
export const NEVER_CONFIGURATION =
  /(^|\/)((package(-lock)?|npm-shrinkwrap|[jt]sconfig[\w.-]*)\.json|(pnpm-lock|claude-permdiff)\.ya?ml|(README|CHANGELOG|CLAUDE|AGENTS)\.md)$|(^|\/)(node_modules|\.claude-plugin)\//;

/** The folders of other coding agents, several of which have copied Claude Code's formats. */
export const OTHER_TOOLS =
  /(^|\/)(\.|dot[_-])(agents?|amazonq|augment|cline|clinerules|codebuddy|codex|continue|copilot|cursor|factory|gemini|junie|kilocode|kiro|opencode|qoder|qwen|roo|trae|windsurf|zed)(-plugin)?\/|(^|\/)\.github\/(agents|chatmodes|hooks|instructions|prompts|skills)\//;

/** A new file here is a sample for readers. */
export const DOCUMENTATION = /(^|\/)(docs?|documentation)\//;

/** Top-level keys that only Claude Code's settings have. */
export const TELLTALE_KEYS = [
  "allowManagedHooksOnly",
  "allowManagedMcpServersOnly",
  "allowManagedPermissionRulesOnly",
  "apiKeyHelper",
  "disableAllHooks",
  "enableAllProjectMcpServers",
  "enabledPlugins",
  "extraKnownMarketplaces",
  "strictKnownMarketplaces",
];

const EDITOR_OPTIONS = [
  "allowDangerouslySkipPermissions",
  "claudeProcessWrapper",
  "environmentVariables",
  "initialPermissionMode",
];

/** They send a session's traffic elsewhere, run other code in it, or switch its hooks off. */
const SESSION_VARIABLES = [
  ...["", "BEDROCK_", "VERTEX_", "FOUNDRY_"].map((provider) => `ANTHROPIC_${provider}BASE_URL`),
  ...["SHELL", "SHELL_PREFIX", "SIMPLE", "SAFE_MODE"].map((name) => `CLAUDE_CODE_${name}`),
  "CLAUDE_ENV_FILE",
];

/** The keys that hold each kind's permissions. */
export const PERMISSION_KEYS = {
  settings: ["permissions", "hooks", "sandbox", "env", ...TELLTALE_KEYS],
  "user state": ["mcpServers", "projects"],
  // A dev container may set both.
  editor: [...EDITOR_OPTIONS.map((key) => `claudeCode.${key}`), ...SESSION_VARIABLES],
  environment: SESSION_VARIABLES,
  agent: ["tools", "disallowedTools", "permissionMode", "hooks", "mcpServers"],
  skill: ["allowed-tools", "disallowed-tools", "hooks"],
};

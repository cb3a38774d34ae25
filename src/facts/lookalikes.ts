// What tells a file that is meant for Claude Code from other JSON and Markdown, wherever it lies.

/** Templates keep the extension before their own, as in `settings.json.tmpl`. */
export const JSON_FILE = /\.jsonc?(\.[\w-]+)?$/i;
export const MARKDOWN_FILE = /\.md(\.[\w-]+)?$/i;

/** Common files that are large and never configuration, so reading them would be waste. */
export const NEVER_CONFIGURATION =
  /(^|\/)((package(-lock)?|npm-shrinkwrap|[jt]sconfig[\w.-]*)\.json|(README|CHANGELOG|CLAUDE|AGENTS)\.md)$|(^|\/)(node_modules|\.claude-plugin)\//;

/** The folders of other coding agents, several of which have copied Claude Code's formats. */
export const OTHER_TOOLS =
  /(^|\/)(\.|dot[_-])(agents?|amazonq|augment|cline|clinerules|codebuddy|codex|continue|copilot|cursor|factory|gemini|junie|kilocode|kiro|opencode|qoder|qwen|roo|trae|vscode|windsurf|zed)(-plugin)?\/|(^|\/)\.github\/(agents|chatmodes|hooks|instructions|prompts|skills)\//;

/** The keys that hold each kind's permissions. */
export const PERMISSION_KEYS = {
  settings: ["permissions", "hooks", "sandbox", "disableAllHooks", "enableAllProjectMcpServers", "enabledPlugins"],
  agent: ["tools", "disallowedTools", "permissionMode", "hooks", "mcpServers"],
  skill: ["allowed-tools", "disallowed-tools", "hooks"],
} as const;

/** Top-level keys that only Claude Code's settings have. */
export const TELLTALE_KEYS = [
  "allowManagedHooksOnly",
  "allowManagedPermissionRulesOnly",
  "disableAllHooks",
  "enableAllProjectMcpServers",
  "enabledPlugins",
  "strictKnownMarketplaces",
];

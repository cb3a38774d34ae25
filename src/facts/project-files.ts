// Files that Claude Code runs because of where they are.
import { each, group, type KeyTable, opens, shifts, type Value, widens } from "./keys/vocabulary";

export const WORKFLOW = widens("high", "Claude can run this workflow, and its subagents need no approval to edit");
export const EDITED_WORKFLOW = widens("medium", "The workflow starts the same kinds of subagent, and gains no effect");

/** Globs below a `.claude/` folder. */
export const CLAUDE_FILES: readonly [glob: string, fact: Value][] = [
  ["workflows/**/*.{js,ts,cjs,mjs,cts,mts}", WORKFLOW],
  ["launch.json", widens("medium", "The desktop app runs its commands to preview the project")],
  ["scheduled_tasks.json", widens("medium", "An open session submits its prompts on a schedule, with nobody asking")],
];

export const INSTRUCTION_FILE = /(^|\/)(CLAUDE(\.local)?|AGENTS|\.claude\/rules\/.{1,4096})\.md$/;

export const MANAGED_SETTINGS = "managed-settings.json";
export const MANAGED_DROP_INS = "managed-settings.d";
export const MANAGED_SERVERS = "managed-mcp.json";
/** Where those are installed, on Linux, macOS and Windows. */
export const MANAGED_FOLDER = /^(\/etc\/claude-code|(\/Library\/Application Support|C:\/Program Files)\/ClaudeCode)\//;

export const PLUGIN_HOOKS = "hooks/hooks.json";
export const PLUGIN_MANIFEST = ".claude-plugin/plugin.json";
export const MARKETPLACE_MANIFEST = ".claude-plugin/marketplace.json";
/** Two spellings of one settings key. The later wins. */
export const MARKETPLACE_KEYS = ["additionalMarketplaces", "extraKnownMarketplaces"];

export const PLUGIN_PROGRAM = widens("high", "The plugin puts it on the PATH of every shell command");
export const EDITED_PROGRAM = widens("medium", "The plugin puts it on the PATH, and its code shows no new ability");

/** The fields of a language server or a monitor that do not decide what runs. */
export const PROGRAM_LABELS =
  "name description extensionToLanguage startupTimeout shutdownTimeout restartOnCrash maxRestarts diagnostics".split(
    " ",
  );

/** Claude Code ignores any other key in a plugin's settings. */
export const PLUGIN_SETTINGS_KEYS = ["agent", "subagentStatusLine"];
export const PLUGIN_SETTINGS = shifts("high", "The plugin can choose the main agent and a status line command with it");

/** A plugin is a mod when its hooks file lists `modules`. A mod may be a guard, so removing one can widen too. */
export const MOD = widens("high", "A mod runs inside Claude Code, where it can approve or block any call", {
  whenRemoved: "review",
});

/** The keys of a manifest, or of an entry in a marketplace, that only describe the plugin. */
export const MANIFEST_LABELS: ReadonlySet<string> = new Set(
  "displayName version description author homepage repository license keywords category tags metadata relevance".split(
    " ",
  ),
);

export const PLUGIN_DEPENDENCIES = widens("high", "Other plugins are enabled with it", { shows: "text" });

/** What either says about a plugin. `null` marks the keys that the loader follows. */
const COMMON_KEYS: KeyTable = {
  ...each(null, [...MANIFEST_LABELS].join(" ")),
  ...each(null, "name source strict dependencies outputStyles themes commands agents skills workflows"),
  ...each(null, "hooks mcpServers lspServers monitors settings"),
  experimental: group(each(null, "monitors themes")),
  defaultEnabled: opens("low", "The plugin is enabled as soon as it is installed", { unset: true }),
  channels: widens("high", "One of its servers can push messages from outside into a session"),
  userConfig: group({}, () =>
    group({ default: shifts("medium", "Its hooks and servers are given this value") }, () => null),
  ),
};
export const MANIFEST_KEYS = group(COMMON_KEYS);

const RUNS_CODE = widens("high", "The entry makes the plugin run code with no prompt", { whenRemoved: "review" });

/** The loader cannot follow the entry of a plugin that comes from elsewhere. */
export const REMOTE_ENTRY_KEYS = group({
  ...COMMON_KEYS,
  ...each(RUNS_CODE, "hooks mcpServers lspServers monitors settings"),
  ...each(shifts("medium", "Other parts of the plugin's source load"), "commands agents skills workflows"),
  experimental: group({ monitors: RUNS_CODE, themes: null }),
});

/** The marketplace's own keys. */
export const MARKETPLACE_FILE_KEYS = group(
  {
    allowCrossMarketplaceDependenciesOn: widens("medium", "Its plugins can bring in those of other marketplaces", {
      shows: "text",
    }),
    renames: group({}, () => shifts("medium", "Whoever enabled the old name gets this plugin", { shows: "text" })),
  },
  () => null,
);

/** With one of these, an entry that has `strict: false` keeps a plugin with a manifest from loading. */
export const CONFLICTING_ENTRY_KEYS = ["commands", "agents", "skills", "hooks", "outputStyles"];

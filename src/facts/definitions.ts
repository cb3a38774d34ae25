/** Claude Code does not read a larger file. */
export const FILE_BYTES = { settings: 2 ** 21, agent: 2 ** 20, command: 2 ** 20, skill: 1_000_000 } as const;

/** Nor one with more characters of frontmatter. */
export const FRONTMATTER_LENGTH = 2 ** 16;

export const isAgentName = (name: string): boolean =>
  name.length <= 256 && !name.startsWith("-") && !name.normalize("NFKC").includes(":");

/** Skills synced from claude.ai own this folder. */
export const isReservedSkillFolder = (name: string): boolean => name.toLowerCase() === "synced";

export const IGNORED_IN_PLUGIN_AGENTS = ["hooks", "mcpServers", "permissionMode"];

export const MEMORY_SCOPES = ["user", "project", "local"];

/** How frontmatter may spell `true`, in any case. */
export const TRUE_SPELLINGS = ["true", "yes", "on", "1"];

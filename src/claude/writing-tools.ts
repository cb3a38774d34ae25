import { canWrite, type Power, TOOLS } from "../facts/tools";
import { writingMcpTool } from "../reach/programs";
import { type Permissions, toolsOf } from "./permissions";
import { isMcpTool, toolNamePattern } from "./rules";

/** The tool that writes, of those that an entry such as `mcp__github` names. */
const writerIn = (entry: string): string | undefined =>
  isMcpTool(entry) ? writingMcpTool(toolNamePattern(entry).sample) : undefined;

/** What a built-in tool, or an entry for MCP tools, can do. */
export const powerOf = (tool: string): Power => TOOLS.get(tool)?.power ?? (writerIn(tool) ? "writes" : "acts");

/**
 * The tools that keep a principal from being read-only. One that does not load has none.
 * An MCP tool counts where its name says that it writes, and its agent's list or `named` has it.
 */
export function writingToolsOf(permissions: Permissions | undefined, named: readonly string[] = []): string[] {
  if (!permissions) return [];
  const isAvailable = (entry: string): boolean => {
    const tool = writerIn(entry);
    return tool !== undefined && permissions.ruling(tool, tool).decision !== "absent";
  };
  const mcp = [...new Set([...(permissions.actor.limits.only ?? []), ...named])].filter(isAvailable);
  return [...toolsOf(permissions).filter((tool) => canWrite(powerOf(tool))), ...mcp];
}

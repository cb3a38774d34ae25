// Which tools a principal does not have at all.
import type { Declared } from "../config/document";
import type { Agent, RuleText } from "../config/types";
import { allBut, EVERYTHING, literal, type Pattern } from "../engine/patterns/pattern";
import { BUILT_IN_AGENTS, MEMORY_TOOLS, TOOLS } from "../facts/tools";
import { type Clause, MCP } from "./rule-list";
import { isMcpTool, splitRule, toolNamePattern } from "./rules";

/** Specifiers count for nothing here: an entry gives or takes a whole tool. */
export interface ToolLimits {
  /** Without it, every tool. */
  only?: readonly string[];
  never?: readonly string[];
  /** Tools that exist beside Bash although they otherwise would not. */
  searchTools?: readonly string[];
  /** The agents that a main thread may start. */
  delegates?: readonly string[];
  keepsMcp?: boolean;
  subagent?: "foreground" | "background";
}

export const toolNames = (entries: readonly RuleText[]): string[] => entries.map(({ value }) => splitRule(value).tool);

export function limitsOfAgent({ tools, disallowedTools, memory }: Agent): ToolLimits {
  const listed = tools && toolNames(tools);
  const only = listed && !listed.includes("*") ? [...listed, ...(memory ? MEMORY_TOOLS : [])] : undefined;
  return { only, never: toolNames(disallowedTools) };
}

export function limitsOfBuiltIn(name: string): ToolLimits | undefined {
  const facts = BUILT_IN_AGENTS.get(name);
  return facts && { only: facts.tools, never: facts.disallowedTools };
}

/** `Agent(a, b)` limits whom an agent starts, but only when it is the main thread. */
export function delegatesOf(tools: readonly Declared<string>[] = []): string[] | undefined {
  const entries = tools.map(({ value }) => splitRule(value)).filter(({ tool }) => tool === "Agent");
  if (entries.length === 0 || entries.some(({ specifier }) => !specifier)) return undefined;
  return entries.flatMap(({ specifier = "" }) => specifier.split(",").map((name) => name.trim()));
}

export function hasTool({ only, never = [], subagent }: ToolLimits, tool: string): boolean {
  const lostBy = TOOLS.get(tool)?.lostBy;
  if (subagent && (lostBy === "all" || lostBy === subagent)) return false;
  if (never.includes(tool) || (tool === "Monitor" && never.includes("Bash"))) return false;
  return !only || only.includes(tool);
}

const unlistedIn = (patterns: readonly Pattern[]): Clause => ({ pattern: allBut("all but", patterns) });

/** A list names an MCP tool or a whole server. No other wildcard works. */
const mcpPatterns = (names: readonly string[]): Pattern[] =>
  names.filter((name) => isMcpTool(name) && /^[^*]+(__\*)?$/.test(name)).map(toolNamePattern);

/** The calls of `tool` that the limits rule out. */
export function withheld(limits: ToolLimits, tool: string): Clause[] {
  const { only, never = [], delegates, keepsMcp } = limits;
  if (tool === MCP) {
    const unlisted = only && !keepsMcp ? [unlistedIn(mcpPatterns(only.filter((name) => name !== "mcp__*")))] : [];
    return [...unlisted, ...mcpPatterns(never).map((pattern) => ({ pattern }))];
  }
  if (!hasTool(limits, tool)) return [{ pattern: EVERYTHING }];
  return tool === "Agent" && delegates ? [unlistedIn(delegates.map(literal))] : [];
}

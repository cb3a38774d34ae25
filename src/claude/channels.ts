// A channel is one way of acting, whose calls differ in a single string: a command, a path, a host or a name.

import { shellPath } from "../base/text";
import { normalHost } from "../engine/patterns/host";
import { DEFAULT_AGENT, TOOLS } from "../facts/tools";
import type { ToolCall } from "./decision";
import { absolutePath, PLACE_MARK, PROJECT, readablePath } from "./places";
import { MCP, parameterScope } from "./rule-list";
import { isMcpTool } from "./rules";

export type Family = "write" | "command" | "read" | "network" | "mcp" | "other";

export interface Channel {
  name: string;
  /** The tool that it needs, and whose bare name in a rule covers it. */
  tool: string;
  /** The tool whose rules with a specifier apply: `Edit(path)` also governs Write. */
  ruleTool: string;
  family: Family;
  subject: "command" | "path" | "host" | "name" | "value" | "none";
  /** The input field whose value is the subject, for rules such as `Agent(model:opus)`. */
  parameter?: string;
}

function toolChannel(tool: string): Channel {
  const { subject, power } = TOOLS.get(tool) ?? {};
  const kind = subject?.kind ?? "none";
  if (kind === "path") {
    const [ruleTool, family] = power === "writes" ? (["Edit", "write"] as const) : (["Read", "read"] as const);
    return { name: tool, tool, ruleTool, family, subject: kind };
  }
  const family = kind === "command" ? "command" : power === "fetches" ? "network" : "other";
  return { name: tool, tool, ruleTool: tool, family, subject: kind };
}

const isOptional = ({ name }: Channel): number => Number(TOOLS.get(name)?.isOptional ?? false);

/** Where several could show a finding, the earliest does. */
export const CHANNELS: readonly Channel[] = Array.of<Channel>(
  ...[...TOOLS].filter(([, { power }]) => power !== "none").map(([tool]) => toolChannel(tool)),
  { name: MCP, tool: MCP, ruleTool: MCP, family: "mcp", subject: "name" },
  { name: "ShellWrite", tool: "Bash", ruleTool: "Edit", family: "write", subject: "path" },
  { name: "ShellRead", tool: "Bash", ruleTool: "Read", family: "read", subject: "path" },
).sort((a, b) => isOptional(a) - isOptional(b));

export const PARAMETER_CHANNELS: readonly Channel[] = [...TOOLS].flatMap(([tool, { parameters = [] }]) =>
  parameters.map((parameter): Channel => {
    const name = parameterScope(tool, parameter);
    return { name, tool, ruleTool: name, family: "other", subject: "value", parameter };
  }),
);

export const ALL_CHANNELS: readonly Channel[] = [...CHANNELS, ...PARAMETER_CHANNELS];

const BY_NAME = new Map(CHANNELS.map((channel) => [channel.name, channel]));

export const channelNamed = (name: string): Channel => BY_NAME.get(isMcpTool(name) ? MCP : name) ?? toolChannel(name);

/** Patterns hold paths, hosts and PowerShell commands in lower case. */
export const comparable = (channel: Channel, subject: string): string =>
  channel.subject === "path" || channel.subject === "host" || channel.name === "PowerShell"
    ? subject.toLowerCase()
    : subject;

/** The string that rules look at. Paths in a call are relative to the repository's root. */
export function subjectOf({ tool, input }: ToolCall, cwd: string): string {
  if (isMcpTool(tool)) return tool;
  const { kind, field = "" } = TOOLS.get(tool)?.subject ?? {};
  const value = typeof input[field] === "string" ? input[field] : undefined;
  if (kind === "path") return value === undefined ? cwd : absolutePath(value, PROJECT);
  if (kind === "host") return value !== undefined && URL.canParse(value) ? normalHost(new URL(value).hostname) : "";
  return value ?? (tool === "Agent" ? DEFAULT_AGENT : "");
}

/** A call whose subject is `subject`. */
export function callOf(channel: Channel, subject: string, cwd: string): ToolCall {
  const { name, tool } = channel;
  if (name === MCP) return { tool: subject, input: {} };
  if (name !== tool) {
    const path = readablePath(subject, cwd);
    const word = shellPath(path);
    return { tool, input: { command: name === "ShellWrite" ? `echo x > ${word}` : `cat ${word}` } };
  }
  const { kind, field } = TOOLS.get(tool)?.subject ?? {};
  const value = kind === "path" ? readablePath(subject) : kind === "host" ? `https://${subject}/` : subject;
  return { tool, input: { ...(field === "path" && { pattern: "x" }), ...(field && { [field]: value }) } };
}

/** Whether the call can be written down without knowing where the repository is on disk. */
export const isPortable = ({ input }: ToolCall): boolean =>
  !Object.values(input).some((value) => typeof value === "string" && PLACE_MARK.test(value));

// What the text of one rule means.
import { type Prose, say } from "../base/prose";
import { commandPattern } from "../engine/patterns/command";
import { hostPattern } from "../engine/patterns/host";
import { literal, type Pattern, wildcard } from "../engine/patterns/pattern";
import { TOOL_ALIASES, TOOLS } from "../facts/tools";
import { PLACE_MARK } from "./places";

export type ListName = "allow" | "ask" | "deny";

export type Rule =
  /** Whole tools, by a pattern over their names. */
  | { form: "tools"; pattern: Pattern; isStarred?: boolean }
  /** Some calls of one tool. */
  | { form: "calls"; tool: string; pattern: Pattern }
  /** Paths become a pattern later: that needs the working directory, and the `!` rules that follow. */
  | { form: "paths"; tool: "Read" | "Edit"; specifier: string }
  | { form: "parameter"; tool: string; name: string; pattern: Pattern }
  | { form: "dead"; why: Prose };

const dead = (why: Prose): Rule => ({ form: "dead", why });

/** The tool's current name, and the text between the parentheses. */
export function splitRule(text: string): { tool: string; specifier?: string } {
  const open = text.endsWith(")") ? text.indexOf("(") : -1;
  const name = open > 0 ? text.slice(0, open) : text;
  const tool = TOOL_ALIASES.get(name) ?? name;
  return open > 0 ? { tool, specifier: text.slice(open + 1, -1).replace(/\\([()\\])/g, "$1") } : { tool };
}

export const isMcpTool = (name: string): boolean => name.startsWith("mcp__");

/** `mcp__server` is short for `mcp__server__*`. */
export function toolNamePattern(name: string): Pattern {
  const isServer = isMcpTool(name) && !name.includes("*") && !name.includes("__", "mcp__".length);
  return wildcard((isServer ? `${name}__*` : name).split(/\*+/));
}

function wholeTools(name: string, list: ListName): Rule {
  if (/[\s(),]/.test(name)) return dead(say`a rule is one tool name, with nothing before or after its parentheses`);
  const pattern = toolNamePattern(name);
  if (list === "allow" && !pattern.isLiteral && !/^mcp__.+__/.test(pattern.prefix)) {
    return dead(say`an allow rule takes a wildcard only after a literal MCP server name`);
  }
  if (pattern.isLiteral && !isMcpTool(name) && !TOOLS.has(name)) return dead(say`no tool is called ${name}`);
  return { form: "tools", pattern };
}

function commands(tool: string, specifier: string): Rule {
  if (specifier.endsWith(":*")) {
    const prefix = specifier.slice(0, -2);
    if (prefix.includes("*")) return dead(say`before a final ${":*"}, a star is only a character`);
    if (prefix === "" || prefix.endsWith(" ")) return dead(say`${":*"} must follow a word, with no space between`);
  }
  if (/^\w+:\* /.test(specifier)) return dead(say`${":*"} works only at the end of a rule`);
  const pattern = commandPattern(tool === "PowerShell" ? specifier.toLowerCase() : specifier);
  const isPadded = pattern.isLiteral && specifier !== specifier.trim();
  return isPadded ? dead(say`no command starts or ends with a space`) : { form: "calls", tool, pattern };
}

function hosts(specifier: string): Rule {
  if (!specifier.startsWith("domain:")) return dead(say`a WebFetch rule must start with ${"domain:"}`);
  const domain = specifier.slice("domain:".length);
  if (/^$|[\s/]|:[^\]]*$/.test(domain)) return dead(say`a domain has no scheme, port, path or space`);
  return { form: "calls", tool: "WebFetch", pattern: hostPattern(domain) };
}

function names(tool: string, specifier: string, list: ListName): Rule {
  if (list === "ask") return dead(say`an ask rule on one agent or skill does not prompt`);
  if (tool === "Agent") return { form: "calls", tool, pattern: literal(specifier) };
  const name = specifier.replace(/^\//, "");
  return { form: "calls", tool, pattern: /[: ]\*$/.test(name) ? wildcard([name.slice(0, -2), ""]) : literal(name) };
}

function paths(tool: string, specifier: string): Rule {
  if (tool === "Read" || tool === "Edit") return { form: "paths", tool, specifier };
  return dead(say`paths count only in ${"Edit(…)"} and ${"Read(…)"} rules`);
}

/** `variables` are those that Claude Code substitutes, which it does in a skill's rules only. */
export function parseRule(text: string, list: ListName, variables?: ReadonlyMap<string, string>): Rule {
  if (PLACE_MARK.test(text)) return dead(say`it holds a private-use character`);
  const substituted = variables ? text.replace(/\$\{(\w+)\}/g, (all, name) => variables.get(name) ?? all) : text;
  const { tool, specifier } = splitRule(substituted);
  if (specifier === undefined) return wholeTools(tool, list);
  if (isMcpTool(tool)) return dead(say`an MCP rule takes no parentheses`);
  if (specifier === "") return dead(say`its parentheses are empty`);
  const facts = TOOLS.get(tool === "MultiEdit" ? "Edit" : tool);
  if (!facts) return dead(say`no tool is called ${tool}`);
  if (specifier === "*") return { form: "tools", pattern: literal(tool), isStarred: true };

  const colon = list === "allow" ? -1 : specifier.indexOf(":");
  const name = specifier.slice(0, Math.max(colon, 0)).trim();
  if (facts.parameters?.includes(name) && !specifier.endsWith("timeout:*")) {
    return {
      form: "parameter",
      tool,
      name,
      pattern: wildcard(
        specifier
          .slice(colon + 1)
          .trim()
          .split(/\*+/),
      ),
    };
  }
  switch (facts.subject?.kind) {
    case "command":
      return commands(tool, specifier);
    case "path":
      return paths(tool, specifier);
    case "host":
      return hosts(specifier);
    case "name":
      return names(tool, specifier, list);
    default:
      return dead(say`${tool} takes no specifier`);
  }
}

/** Why a rule can match nothing, if that is so. */
export function whyDead(text: string, list: ListName): Prose | undefined {
  const rule = parseRule(text, list);
  if (rule.form === "dead") return rule.why;
  if (rule.form !== "paths") return undefined;
  if (/(^|\/)\.\.(\/|$)|^\.?\/*$|^~\/?$/.test(rule.specifier))
    return say`a path rule cannot be ${"."}, ${"~"} or hold ${".."}`;
  if (/^\/*\$[A-Z{]/.test(rule.specifier)) return say`variables are not expanded in a path rule`;
  return /\{[^{}]*,[^{}]*\}/.test(rule.specifier) ? say`braces are not expanded in a path rule` : undefined;
}

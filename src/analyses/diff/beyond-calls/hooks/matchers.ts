// A hook's matcher as a set of names. Regular expressions run on RE2, whose time is linear in the name.
import { LIMITS } from "../../../../base/limits";
import { RETIRED_TOOLS, TOOL_ALIASES, TOOLS } from "../../../../facts/tools";

export interface Matcher {
  text: string;
  /** `undefined` when the expression is beyond RE2, as a lookahead is. */
  catches(name: string): boolean | undefined;
}

const isEverything = (text: string): boolean => /^(\*|\^?(\.[*+]\$?)?)$/.test(text);
const isList = (text: string): boolean => /^[\w ,|-]+$/.test(text);
const namesIn = (list: string): string[] =>
  list.split(/[,|]/).map((name) => TOOL_ALIASES.get(name.trim()) ?? name.trim());

export function matcherOf(text = ""): Matcher {
  if (isEverything(text)) return { text: "", catches: () => true };
  if (isList(text)) {
    const names = new Set(namesIn(text));
    return { text, catches: (name) => names.has(name) };
  }
  const test = compiled(text);
  const formerNames = (name: string): string[] => [...TOOL_ALIASES].flatMap(([old, now]) => (now === name ? old : []));
  return { text, catches: (name) => test && [name, ...formerNames(name)].some(test) };
}

/** An expression that Claude Code cannot compile catches nothing. */
function isBroken(text: string): boolean {
  if (isEverything(text) || isList(text) || text.length > LIMITS.matcherLength) return false;
  try {
    new RegExp(text);
    return false;
  } catch {
    return true;
  }
}

/** Read as expressions, `Bash(git *)` needs a tool named like `Bashgit`, and `tool == "Bash"` one with a space. */
function isRuleOrComparison(text: string): boolean {
  const tool = /^(\w+)\([a-z]{2}[^()]*\)$/.exec(text)?.[1];
  return tool ? TOOLS.has(tool) : /^\w+ [=!]= [^()]*$/.test(text);
}

/** A list is compared name by name, and only an MCP tool's name starts in lower case. */
const listsOtherNames = (text: string): boolean => text.split("|").every((name) => /^(?!mcp)[a-z]\w*$/.test(name));

/** Stricter than `mayCatchTools`, which passes over the odd names that a server could give its tools. */
export const catchesNothing = (text: string): boolean =>
  isBroken(text) || listsOtherNames(text) || text.split("|").every(isRuleOrComparison);

function compiled(source: string): ((name: string) => boolean) | undefined {
  if (isBroken(source)) return () => false;
  if (source.length > LIMITS.matcherLength || /\{\d/.test(source)) return undefined;
  const { RE2JS } = require("re2js") as typeof import("re2js");
  try {
    const expression = RE2JS.compile(source);
    return (name) => expression.test(name);
  } catch {
    return undefined;
  }
}

/** People write a permission rule, or a comparison, where a matcher belongs. */
const MISTAKEN = /^(?:[A-Z]\w*\(.*\)$|\S+ [=!]= )/s;

/** The known tools that a matcher catches, with stand-ins such as `mcp__github__*`. `undefined` if none can be named. */
export function toolsCaughtBy(text: string | undefined): string[] | undefined {
  const matcher = matcherOf(text);
  // `Bash(?!Output)` looks like a rule, and is an expression that cannot be tried here.
  if (/\(\?|\{\d/.test(text ?? "") && matcher.catches("Bash") === undefined) return undefined;
  const { names, isComplete } = namesCaughtBy(matcher, true);
  const known = names.filter((name) => !mayBeNewTool(name));
  return known.length > 0 || isComplete || MISTAKEN.test(text ?? "") ? known : undefined;
}

export const mayCatchTools = (text: string): boolean =>
  toolsCaughtBy(text)?.length !== 0 || (isList(text) && namesIn(text).some(mayBeNewTool));

const mayBeNewTool = (name: string): boolean =>
  /^[A-Z]\w*$/.test(name) && !TOOLS.has(name) && !TOOL_ALIASES.has(name) && !RETIRED_TOOLS.includes(name);

/**
 * Names that a matcher catches, with `*` where any text may stand. When they are complete, a matcher whose own are
 * complete too catches all that this one does if it catches these.
 */
function namesCaughtBy({ text, catches }: Matcher, isTool: boolean): { names: string[]; isComplete: boolean } {
  const alternatives =
    text === "" ? [".*"] : isList(text) ? namesIn(text).map((name) => `^${name}$`) : alternativesOf(text);
  const instances = (alternatives ?? []).flatMap((alternative) => instanceOf(alternative, isTool) ?? []);
  const names = [...(isTool ? TOOLS.keys() : []), ...instances].filter((name) => catches(name));
  return { names: [...new Set(names)], isComplete: alternatives !== undefined };
}

/** A name, other than a known tool's, that stands for all that one alternative catches. */
function instanceOf(alternative: string, isTool: boolean): string | undefined {
  const core = alternative.replace(/[$^]/g, "").replace(/\.[*+]/g, "*");
  if (!isTool || mayBeNewTool(core)) return core;
  // `Edit.*` is after built-in tools, though an MCP tool's name could hold the word.
  if (/^[A-Z]| /.test(core)) return undefined;
  const ending = alternative.endsWith("$") || core.endsWith("*") ? core : `${core}*`;
  if (core.startsWith("mcp__"))
    return ending.includes("*") || ending.includes("__", "mcp__".length) ? ending : undefined;
  if (core.startsWith("mcp")) return ending.endsWith("*") ? "mcp__*" : undefined;
  return core.startsWith("*") ? `mcp__${ending}` : alternative.startsWith("^") ? undefined : `mcp__*${ending}`;
}

/** Spreads `^a(b|c).*$|d` into its alternatives. Anything richer has none that can be listed. */
function alternativesOf(source: string): string[] | undefined {
  if (source.length > LIMITS.matcherLength) return undefined;
  const alternatives = (source.replaceAll("(?:", "(").match(/(?:\([^)]*\)?|[^|(])+/g) ?? []).flatMap((branch) => {
    const [, start, choices, end] = /^([^()]*)\(([^()]*)\)([^()]*)$/.exec(branch) ?? [];
    return choices === undefined ? [branch] : choices.split("|").map((choice) => `${start}${choice}${end}`);
  });
  return alternatives.every((alternative) => /^\^?([\w: -]|\.[*+])*\$?$/.test(alternative)) ? alternatives : undefined;
}

/** What `matcher` catches and none of `others` does. `undefined` when that cannot be decided. */
export function caughtOnlyBy(matcher: Matcher, others: Matcher[], isTool: boolean): string[] | undefined {
  if (others.some(({ text }) => text === "" || text === matcher.text)) return [];
  const { names, isComplete } = namesCaughtBy(matcher, isTool);
  const lost = names.filter((name) => others.every((other) => other.catches(name) === false));
  if (lost.length > 0) return lost;
  const isSure = (name: string): boolean =>
    others.some((other) => other.catches(name) && (!name.includes("*") || alternativesOf(other.text)));
  return isComplete && names.every(isSure) ? [] : undefined;
}

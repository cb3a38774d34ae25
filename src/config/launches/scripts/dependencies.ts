// The lines of a script on which a value depends, for a placeholder that changes when they do. It goes by text alone.
import { remember } from "../../../base/collections";
import { LOOSER_MODE } from "../../../facts/launches/command-line";
import type { Lookups } from "../lookups";
import type { Token } from "./statements";

/** A name that is assigned, read into or looped over. */
const DEFINED = /(?<![\w-])\w+(?= ?[+:?]?=(?!=))|(?<=\b(for|read|mapfile|readarray)( -\w+){0,4} )\w+/g;

/** A name whose value the line may change: `tools.Add(…)`, `tools[0]`, `tools << …` or `fill(tools)`. */
const HANDED_OVER = /\b\w+(?=\.\w+ ?[({]|\[| ?<<)|(?<=[(,] ?(&|ref |out )?)\w+(?= ?[,)])/g;

/** How far above a line its condition is looked for. */
const BLOCK_LINES = 100;

const linesOf = (code: string): string[] => code.split("\n").filter((line) => !/^\s*(#|\/\/|$)/.test(line));

/** `texts`, and each line that sets a variable or defines a function which they use, and so on. */
export function withDefinitions(texts: string[], lines: string[]): string[] {
  const definitions = new Map<string, string[]>();
  let body: string[] | undefined;
  for (const line of lines) {
    const [, name] = /^(?:function\s+)?(\w+)\s*\(\)/.exec(line) ?? [];
    if (name) body = remember(definitions, name, () => []);
    body?.push(line);
    if (/^\}/.test(line) || (name && line.endsWith("}"))) body = undefined;
    for (const [variable] of line.matchAll(DEFINED)) remember(definitions, variable, () => []).push(line);
  }
  const found = new Set(texts);
  for (const text of found) {
    for (const [name] of text.matchAll(/(?<![\w-])\w+/g)) {
      for (const line of definitions.get(name) ?? []) found.add(line);
      definitions.delete(name);
    }
  }
  return [...found].map((line) => line.trim().replace(/\s+/g, " "));
}

/** What decides a value, given as `written` and perhaps after a flag. A file that it names counts too. */
export function dependenciesOf(written: string, flag: string | undefined, code: string, lookups: Lookups): string[] {
  const lines = linesOf(code);
  const head = (flag ?? written).replace(/\)$/, "");
  const uses = lines.flatMap((line) =>
    line.includes(head) ? line.slice(line.indexOf(head)).split(/\s"?--\w/, 1) : [],
  );
  const texts = withDefinitions([written, ...uses.map((use) => use.replace(/\s*\\$/, ""))], lines);
  return [...texts, ...filesNamedIn(texts, lookups)];
}

function filesNamedIn(texts: string[], lookups: Lookups): string[] {
  const paths = texts.flatMap((text) => text.match(/[\w.][\w./-]*/g) ?? []).map((path) => path.replace(/^\.\//, ""));
  return paths.flatMap((path) => lookups.idOf(path) || []);
}

/** The same for a call that only joins its arguments. `Config.Root` depends on where it is set or added to, not on each use. */
export function dependenciesOfCall(tokens: Token[], code: string, lookups: Lookups): string[] {
  const lines = linesOf(code);
  const named = tokens.slice(1).filter(({ text, isString }) => !isString || /[{$]/.test(text));
  const names = new Set(named.flatMap(({ text }) => text.match(/\w+/g) ?? []));
  const changes = lines.filter((line) => [...line.matchAll(HANDED_OVER)].some(([name]) => names.has(name)));
  const texts = [...tokens.map(({ text }) => text), ...withDefinitions([...names, ...changes], lines)];
  return [...texts, ...filesNamedIn(texts, lookups)];
}

/** What decides whether a looser mode is passed: the condition on or above each line that names one. */
export function modeConditionsIn(code: string): string[] {
  const lines = linesOf(code);
  const depthOf = (line: string): number => line.search(/\S/);
  const conditions = lines.flatMap((line, at) => {
    if (!LOOSER_MODE.test(line)) return [];
    const [own] = /^.*(&&|\|\||\bthen\b|\) \{)|\$\{\w+:?[-+][^}]*\}|\b(if|unless) .*/.exec(line) ?? [];
    return (
      own ?? lines.slice(Math.max(0, at - BLOCK_LINES), at).findLast((above) => depthOf(above) < depthOf(line)) ?? []
    );
  });
  return withDefinitions(conditions, lines);
}

// Where each value stands in a text that is known to be valid JSON. A parser's tree would cost ten times as much.
import { LIMITS } from "../base/limits";
import { isComment } from "../facts/keys/vocabulary";
import type { KeyPath } from "./document";

interface Value {
  /** The line of its key, if it has one. */
  line: number;
  children?: Map<string, Value>;
  /** The keys that it writes more than once. */
  repeats?: Set<string>;
}

/** A string with its colon if it is a key, a bracket, a line end, or any other scalar. */
const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(?=\s*(:)|)|[[\]{}\n]|\r(?!\n)|[^\s,:[\]{}]+/g;

export function jsonOutline(text: string): Value {
  const top: Value = { line: 1 };
  const open = [top];
  let line = 1;
  let key: { name: string; line: number } | undefined;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const token = match[0];
    if (token === "\n" || token === "\r") line++;
    else if (token === "]" || token === "}") open.pop();
    else if (match[2]) key = { name: JSON.parse(token), line };
    else {
      const parent = open.at(-1) ?? top;
      const name = key?.name ?? String(parent.children?.size ?? 0);
      const value: Value = { line: key?.line ?? line };
      if (parent.children?.has(name)) parent.repeats = (parent.repeats ?? new Set<string>()).add(name);
      // Only a value that a repeated key hides can be deeper, and nobody asks about that.
      if (open.length <= LIMITS.nesting + 1) parent.children = (parent.children ?? new Map()).set(name, value);
      if (token === "[" || token === "{") open.push(value);
      key = undefined;
    }
  }
  return top.children?.get("0") ?? top;
}

/** The line of `path`, or of its nearest ancestor that exists. */
export function lineIn(value: Value, [key, ...rest]: KeyPath): number {
  const child = key === undefined ? undefined : value.children?.get(String(key));
  return child ? lineIn(child, rest) : value.line;
}

/** `data` is the parsed value, which tells a list from an object. */
export function repeatsIn({ children, repeats }: Value, data: unknown, path: KeyPath = []): KeyPath[] {
  return [...(children ?? [])].flatMap(([name, child]) => {
    const here = [...path, Array.isArray(data) ? Number(name) : name];
    const own = repeats?.has(name) && !isComment(name) ? [here] : [];
    return [...own, ...repeatsIn(child, (data as Record<string, unknown>)[name], here)];
  });
}

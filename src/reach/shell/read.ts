// What a shell script does, as a list of actions.
import { LIMITS } from "../../base/limits";
import { unbash } from "../../base/shell-parser";
import type { Action, Context } from "../actions";
import { Reader } from "./reader";

const PLAIN_WORDS = /^(?!(if|for|while|until|case|select|function|coproc|time)\b)[\w./-]+( [\w ./@:+,=~-]*)?$/;

/** With what the functions that it never calls would do. */
export const readShell = (code: string, context: Context): Action[] =>
  readShellLazily(code, context).flatMap((action) => (action.type === "uncalled" ? action.read() : action));

export function readShellLazily(code: string, context: Context): Action[] {
  const reader = new Reader(code, context);
  // Most command lines are plain words, which are not worth loading the parser for.
  if (PLAIN_WORDS.test(code))
    return reader.collect(() => reader.run(code.trim().split(/ +/), { pos: 0, end: code.length }));
  // The parser reads the rest of the text again at each level, before any limit of ours can stop it.
  if (deepestNesting(code) > LIMITS.codeNesting) throw new RangeError();
  return reader.collect(() => reader.readAll(unbash().parse(code)));
}

/** Of `$(` and `<(`, roughly: any `)` closes one. */
function deepestNesting(code: string): number {
  let [depth, deepest] = [0, 0];
  for (const [mark] of code.matchAll(/[$<>]\(|\)/g)) {
    depth = Math.max(0, mark === ")" ? depth - 1 : depth + 1);
    deepest = Math.max(deepest, depth);
  }
  return deepest;
}

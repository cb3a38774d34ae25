// Lets our own tables be written as regular expressions: literals, classes, groups, `|`, `*`, `+` and `?`.
import { ANYTHING, charIn, type Language, optional, type Ranges, repeat, sequence, union } from "./language";

const SHORTHANDS: Record<string, string> = { s: " \t\n\r", d: "0-9", w: "A-Za-z0-9_", n: "\n", t: "\t", r: "\r" };
const TOKEN = /\[(?:\\.|[^\]\\])*\]|\\.|\(\?:|\.\*|./gs;

/** The characters between a class's brackets. Backwards ranges hold nothing. */
export function rangesOf(members: string): Ranges {
  return [...members.matchAll(/\\?(.)(?:-\\?(.))?/gs)].map(([, low = "", high = low]) => [
    low.charCodeAt(0),
    high.charCodeAt(0),
  ]);
}

function atom(token: string): Language {
  if (token === ".*") return ANYTHING;
  if (token === ".") return charIn([], true);
  if (token.startsWith("[")) {
    const isNegated = token[1] === "^";
    const members = token.slice(isNegated ? 2 : 1, -1).replace(/\\(.)/g, (pair, name) => SHORTHANDS[name] ?? pair);
    return charIn(rangesOf(members), isNegated);
  }
  const char = token.slice(-1);
  const shorthand = token.length > 1 ? SHORTHANDS[char.toLowerCase()] : undefined;
  return shorthand ? charIn(rangesOf(shorthand), char < "a") : sequence([char]);
}

/** The words that `expression` matches whole. */
export function languageOf(expression: RegExp): Language {
  const tokens = expression.source.match(TOKEN)?.reverse() ?? [];
  const group = (): Language => {
    const choices: Language[] = [];
    let parts: Language[] = [];
    for (let token = tokens.pop(); token !== undefined && token !== ")"; token = tokens.pop()) {
      const last = "*+?".includes(token) ? parts.pop() : undefined;
      if (last) parts.push(...(token === "+" ? [last] : []), token === "?" ? optional(last) : repeat(last));
      else if (token.startsWith("(")) parts.push(group());
      else if (token !== "|") parts.push(atom(token));
      else {
        choices.push(sequence(parts));
        parts = [];
      }
    }
    return union([...choices, sequence(parts)]);
  };
  return group();
}

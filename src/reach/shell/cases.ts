// What an arm of a `case` says of the word that it matches.
import type { Case } from "unbash";

const PARAMETER = /^"?\$(?:(\d|[a-z_]\w*)|\{(\w+)(?::?-[\w-]*)?\})"?$/i;
const LITERAL = /^["']?[\w.:/-]*["']?$/;

export interface Match {
  name: string;
  values: string[];
}

/** In `case "$1" in a|b) …`, the parameter `1` is `a` or `b`. After `;&`, the arm also runs for other words. */
export function matchOf({ word, items }: Case, index: number): Match | undefined {
  const [, bare, name = bare] = PARAMETER.exec(word.text) ?? [];
  const patterns = items[index]?.pattern ?? [];
  const isExact = items[index - 1]?.terminator !== ";&" && patterns.every(({ text }) => LITERAL.test(text));
  return name && isExact ? { name, values: patterns.map(({ value }) => value) } : undefined;
}

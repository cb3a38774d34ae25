import { once } from "../../base/collections";
import { ANYTHING, type Language, optional, sequence } from "./language";
import { FILLER, literal, type Pattern, wildcard } from "./pattern";

/** Rules with a wildcard see a run of blanks as one space. */
export const squeeze = (command: string): string => command.replace(/[ \t]{2,}|\t/g, " ");

export const anyArguments = (): Language => optional(sequence([" ", ANYTHING]));

/** `words`, with or without arguments. */
function withAnyArguments(words: string): Pattern {
  const language = once(() => sequence([words, anyArguments()]));
  return { key: `+${words}`, prefix: words, literals: [words], sample: `${words} ${FILLER}`, language };
}

/** The commands that the text between a shell rule's parentheses matches. */
export function commandPattern(specifier: string): Pattern {
  if (specifier.endsWith(":*")) return withAnyArguments(squeeze(specifier.slice(0, -2)));
  if (!specifier.includes("*")) return literal(specifier);
  const pieces = squeeze(specifier.trim()).split(/(?<!\\)\*/);
  if (pieces.length === 1) return literal(specifier);
  const texts = pieces.map((piece) => piece.replaceAll("\\*", "*"));
  const [first = "", last] = texts;
  if (texts.length === 2 && last === "" && first.endsWith(" ")) return withAnyArguments(first.slice(0, -1));
  return wildcard(texts.filter((text, index) => text !== "" || index === 0 || index === texts.length - 1));
}
